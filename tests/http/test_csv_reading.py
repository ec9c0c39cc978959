"""CSV files as people have them: which cells are the coordinates, and how they are written."""

import csv
import io
import random
import struct
from fractions import Fraction
from urllib.parse import quote, unquote

import pytest

from shapes import box, collection, feature, polygon, world_points
from test_csv import line_of, parse

FRANCE, USA = "France", "United States of America"
WKB = struct.pack("<BIdd", 1, 1, 4.84, 45.76).hex()
BIG_ENDIAN_EWKB = struct.pack(">BIIddd", 0, 0xA0000001, 4326, 4.84, 45.76, 170).hex().upper()


@pytest.fixture(scope="module", autouse=True)
def layers(server):
    shapes = {
        "projected": box(500_000, 4_000_000, 600_000, 5_000_000),
        "pacific": box(170, -20, 260, 20),
        "floor": box(0, 0, 50, 50),
        "site": box(0, 0, 500, 500),
    }
    for name, ring in shapes.items():
        server.put(f"/v1/layers/{name}", collection(feature(polygon(ring), name=name))).json(201)
    labels = ["Côte", "Łódź", "東京", "-03:30"]
    strips = [feature(polygon(box(at, 0, at + 1, 1)), name=label) for at, label in enumerate(labels)]
    server.put("/v1/layers/labels", collection(*strips)).json(201)


def send(server, body, query="", layer="world", charset=None):
    media_type = "text/csv" + (f"; charset={charset}" if charset else "")
    target = f"/v1/layers/{layer}/locate?select=properties.name&{query}"
    return server.post(target, body, {"Content-Type": media_type})


def names_in(reply, separator=","):
    """The appended names below the header."""
    assert reply.status == 200, reply.body
    rows = parse(reply.body.decode(), separator)
    header = next(at for at, row in enumerate(rows) if "region_name" in row)
    return [row[rows[header].index("region_name")] for row in rows[header + 1 :]]


def answer(server, body, query="", layer="world"):
    reply = send(server, body, query, layer)
    return names_in(reply), reply.headers["Trigon-Warnings"]


def short(value):
    return repr(value)[:40]


@pytest.mark.parametrize(
    "body, columns",
    [
        ("name,lon,lat\nLyon,4.84,45.76,checked\n", "lon, lat"),
        ("name,lon,lat,height\nLyon,4.84,45.76,17,\n", "lon, lat"),
        ("name,lon,lat,height,note\nLyon,4.84,45.76,170,big, old\n", "lon, lat"),
        ("lon,lat,x\n4.84,45.76,1\n", "lon, lat"),
        ("x,stop_lon,stop_lat,long_term_beds\n1,4.84,45.76,24\n", "stop_lon, stop_lat"),
        ("X,Y,site_lat,site_lon\n4.84,45.76,45.7601,4.8401\n", "X, Y"),
        ("X,Y,site_lat,site_lon\n842000,6519000,45.76,4.84\n", "site_lon, site_lat"),
        ("x,y,lat,lon\n842000,6519000,45.76,4.84\n", "lon, lat"),
        ("x,y,lat_band,long_name\n4.84,45.76,T,Lyon\n", "x, y"),
        ("X,Y,geom\n842000,6519000,POINT (4.84 45.76)\n", "geom"),
        ("Lat_Y,Long_X\n45.76,4.84\n", "Long_X, Lat_Y"),
        ("lat_n,lon_e\n45.76,4.84\n", "lon_e, lat_n"),
        ("lat_s,lon_s\n45.76,4.84\n", "lon_s, lat_s"),
        ("south_lat,south_lon\n45.76,4.84\n", "south_lon, south_lat"),
        ("lat (store's),lon (w/ offset)\n45.76,4.84\n", "lon (w/ offset), lat (store's)"),
        ("lat (U.S. Census),lon\n45.76,4.84\n", "lon, lat (U.S. Census)"),
        ("lat,lon (E/W)\n45.76,4.84\n", "lon (E/W), lat"),
        ("lat,lon (negative west)\n45.76,4.84\n", "lon (negative west), lat"),
        ("lat,lon (positive west)\n45.76,-4.84\n", "lon (positive west), lat"),
        ("# Columns: name, lat, lon\nname,lat,lon\nLyon,45.76,4.84\n", "lon, lat"),
        ("# lon, lat\n# rows, 1\nname,lat,lon\nLyon,45.76,4.84\n", "lon, lat"),
        ("# lon,lat\n4.84,45.76\n", "# lon, lat"),
        ("Longitude, latitude\nstop_lat,stop_lon\n45.76,4.84\n", "stop_lon, stop_lat"),
        (
            ",".join(f"x_{at},y_{at}" for at in range(99)) + ",lon,lat\n" + "1," * 198 + "4.84,45.76\n",
            "lon, lat",
        ),
        ('WKT,name\n"POINT (4.84 45.76)",Lyon\n', "WKT"),
        ("Stops\nname,place\nLyon,SRID=4326;point z(4.84 45.76 170)\n", "place"),
        ("Stops,,\nid,name,place\n1,Lyon,POINT(4.84 45.76)\n", "place"),
        (",geometry\n0,POINT (4.84 45.76)\n", "geometry"),
        ("wkt\nPOINT (4.84 45.76)\n", "wkt"),
        (f"id,geom,text\n1,{WKB},POINT(4.84 45.76)\n", "geom"),
        (f"id,geom\n1,{BIG_ENDIAN_EWKB}\n", "geom"),
        ('name,lat_lon\nLyon,"45.76, 4.84"\n', "lat_lon"),
        ('name,LngLat\nLyon,"[4.84,45.76]"\n', "LngLat"),
        ('name,latlong\nLyon,"45,76 4,84"\n', "latlong"),
        ('name,"Place (lat, lon)"\nLyon,45°45′36″N 4°50′24″E\n', "Place (lat%2C lon)"),
    ],
    ids=short,
)
def test_lyon_is_found_in_france(server, body, columns):
    reply = send(server, body)
    assert names_in(reply) == [FRANCE]
    assert (reply.headers["Coordinate-Columns"], reply.headers["Trigon-Warnings"]) == (columns, None)


@pytest.mark.parametrize(
    "body",
    [
        "Latitude (N),Longitude (W)\n41.88,-87.63\n",
        "Latitude (N),Longitude (W)\n41.88,87.63\n",
        "Lat °N,Long °W\n41.88,87.63\n",
        "lat_north,lon_west\n41.88,87.63\n",
        "lat,lon\ndegrees_north,degrees_west\n41.88,87.63\n",
        "lat,NS,lon,EW\n41.88,N,87.63,W\n",
        "lat,lon\n41 52 48,-87:37:48\n",
        "y,x\nN41.88,w 87.63\n",
        "lat,lon\n41d52m48s,87d37m48sW\n",
        "lat,lon\n41-52-48N,087-37-48W\n",
    ],
    ids=short,
)
def test_chicago_is_not_in_china(server, body):
    names, warnings = answer(server, body)
    assert (names[-1], warnings) == (USA, None)


@pytest.mark.parametrize(
    "body, status, line, cause",
    [
        (
            "name,zone,lat,lon\nLyon, Part-Dieu,7,45.76,4.84\nMadrid,2,40.4,-3.7\n",
            400,
            2,
            "moved to the right",
        ),
        ("name,zone,lat,lon\nLyon, Part-Dieu,7,45.76,4.84\n", 400, 2, "moved"),
        ("name,zone,lat,lon,note\nMadrid,2,40.4,-3.7,\nLyon, Part-Dieu,7,45.76,4.84,\n", 400, 3, "moved"),
        ("name,lat,lon\nMadrid,40.4,-3.7\nLyon, Part-Dieu,45.76,4.84\n", 400, 3, "moved"),
        ("lat,name,zone,lon\n45.76,Lyon, Part-Dieu,7,4.84\n", 400, 2, "moved"),
        ("lon,lat\n1,4.84,45.76\n2,-3.7,40.4\n", 400, 2, "moved"),
        ("X,Y,site,site_lat,site_lon\n8,10,Lyon,45.76,4.84\n", 400, 1, "`X` and `site_lon`"),
        ("size_x,size_y,wkt\n8,10,POINT (4.84 45.76)\n", 400, 1, "`size_x` and `wkt`"),
        ("name,lat,longtitude,long_term_beds\nLyon,45.76,4.84,24\n", 400, 1, "`long_term_beds` and `lat`"),
        ("lat,longtitude,days_long\n45.76,4.84,24\n", 400, 1, "`days_long`"),
        ("pickup_lat,dropoff_lon\n45.76,4.84\n", 400, 1, "`x_column`"),
        ("lat,longtitude,lat_error,lon_error\n45.76,4.84,0.1,0.1\n", 400, 1, "`lat` and `lat_error`"),
        ("a,b\nPOINT(1 2),POINT(3 4)\n", 400, 1, "`a` and `b`"),
        ('name,place\nLyon,"45.76, 4.84"\n', 400, 1, "`x_column`"),
        ("lat,lon (W)\n41.88,-87.63\n45.76,4.84\n", 400, 3, "both signs"),
        ("lat,lon\n45.76,east\n40.4,west\n", 400, 2, "`lon` has text and no number"),
        ("lat,lon\n4.84 E,45.76 N\n", 400, 2, "swapped"),
        ("lat,NS,lon,EW\n" + "1,N,1,E\n" * 100 + "1,N,1,O\n", 400, 102, "not E or W"),
        *(
            (f"lat,lon\n1,1\n1,{cell}\n", 400, 3, "not a number")
            for cell in [
                "4°61'",
                "4.5°30'",
                "-4 E",
                "E4W",
                "4 O",
                "50'",
                "4530.5E",
                "4.8 or 4.9",
                "４.８",
                "٤٫٨",
            ]
        ),
        *(
            (f'wkt\nPOINT(1 2)\n"{cell}"\n', 400, 3, "not a point")
            for cell in ["POINT(1)", "POINT(1,2 3)", "LINESTRING(1 2,3 4)", WKB[:-2], "1, 2"]
        ),
        ('lat_lon\n"1, 2"\n"45,76,4"\n', 400, 3, "not two coordinates"),
        ("name,lat,lon\nDenver,-104.99,39.74\nTokyo,139.69,35.69\nLyon,4.84,45.76\n", 422, 2, "swapped"),
        ("x,y\n45.76,4.84\n-999,-999\n39.74,-104.99\n", 422, 4, "swapped"),
    ],
    ids=short,
)
def test_a_file_that_may_be_misread_is_refused_with_the_cause(server, body, status, line, cause):
    problem = send(server, body).problem(status)
    assert problem["line"] == line and cause in problem["detail"]


@pytest.mark.parametrize(
    "body, warning",
    [
        ("lat,stop_lon\n45.76,4.84\n", "odd_columns"),
        ("y_gps,x_coord\n45.76,4.84\n", "odd_columns"),
        ("lat,long_dd\n45.76,4.84\n", "odd_columns"),
        ("name,lon,lat\nLyon,4.84,45.76,17\n", "long_rows"),
        ("id,name,lon,lat\n1,Lyon,4.84,45.76,17\n", "long_rows"),
    ],
)
def test_a_reading_that_is_likely_but_not_certain_gets_a_warning(server, body, warning):
    assert answer(server, body) == ([FRANCE], warning)


def test_a_copy_of_the_coordinates_with_a_gap_is_no_rival(server):
    body = "X,Y,site_lon,site_lat\n" + "4.84,45.76,4.84,45.76\n" * 2 + "4.84,45.76,0,0\n"
    assert answer(server, body) == ([FRANCE] * 3, None)


def test_named_columns_settle_what_is_ambiguous(server):
    trips = "from_lon,from_lat,to_lon,to_lat\n-87.63,41.88,4.84,45.76\n"
    assert answer(server, trips, "x_column=to_lon") == ([FRANCE], None)
    points = "a,b\nPOINT(1 2),POINT(4.84 45.76)\n"
    assert answer(server, points, "x_column=b&y_column=b") == ([FRANCE], None)
    assert "same column" in send(server, trips, "x_column=to_lon&y_column=to_lon").problem(400)["detail"]


def test_cells_with_no_digit_have_no_coordinate(server):
    marks = ["#N/A", "<Null>", "-", "?", "inf", "#DIV/0!", "не задано"]
    body = "station,longitude,latitude\n,degrees_east,degrees_north\nLyon,4.84,45.76\n"
    body += "".join(f"b,{mark},{mark}\n" for mark in marks)
    assert answer(server, body) == (["", FRANCE] + [""] * len(marks), None)
    assert answer(server, "stop_lon,stop_lat\ndegrees_east,degrees_north\n4.84,45.76\n")[0] == ["", FRANCE]
    assert answer(server, "id,wkt\n1,\n2,POINT EMPTY\n3,POINT(4.84 45.76)\n")[0] == ["", "", FRANCE]


@pytest.mark.parametrize("query", ["", "nearest_m=1e7", "nearest=2000"])
@pytest.mark.parametrize("row", ["-999,-999", "91,181", "45,999", "99,9"])
def test_degrees_that_cannot_be_match_nothing(server, query, row):
    body = "lat,lon\n" + "45.76,4.84\n" * 20 + f"{row}\n"
    assert answer(server, body, query) == ([FRANCE] * 20 + [""], "out_of_range")


@pytest.mark.parametrize(
    "layer, body, query",
    [
        ("pacific", "lon,lat\n250,10\n", ""),
        ("pacific", "lon,lat\n261,10\n", "nearest_m=200000"),
        ("projected", "lon,lat\n0,0\n0,0\n512345,4123456\n", ""),
        ("projected", "X,Y,site_lon,site_lat\n512345,4123456,3.1,37.2\n", ""),
        ("projected", "x,y,lon,lat\n512345,4123456,3.1,37.2\n", ""),
        ("site", "lon,lat\n10,10\n20,20\n30,120\n", ""),
        ("floor", "x,y\n10,10\n10,120\n", "nearest=100"),
        ("floor", "x,y,site_lat,site_lon\n8,10,41.88,-87.63\n", ""),
    ],
)
def test_values_beyond_the_usual_degrees_still_match_a_layer_that_has_them(server, layer, body, query):
    names, warnings = answer(server, body, query, layer)
    assert (names[-1], warnings) == (layer, None)


def test_rows_that_cannot_be_read_are_skipped_on_request(server):
    faults = ["Odd,4.8 or 4.9,45.76", "Huge,1e99,1", '"Joe "Best" Cafe",4.84,45.76', "Lyon, Est,4.84,45.76"]
    rows = [row for fault in faults for row in (fault, "Lyon,4.84,45.76")] * 5000
    reply = send(server, "\r\n".join(["name,lon,lat", *rows]), "on_error=skip")
    wanted = [row + ("" if "Est" in row else ",") + ("," if row in faults else ",France") for row in rows]
    assert reply.body.decode().split("\r\n")[1:] == wanted
    assert (reply.headers["Rows-Skipped"], reply.headers["Trigon-Warnings"]) == ("20000", "skipped_rows")
    clean = send(server, "lon,lat\n1,1\n", "on_error=skip").headers
    assert (clean["Rows-Skipped"], clean["Trigon-Warnings"]) == ("0", None)
    assert send(server, 'n,lon,lat\n"a,1,1\n"b",1,1\n', "on_error=skip").problem(400)["line"] == 2


def test_formulas_are_escaped_unless_that_is_turned_off(server):
    for query, cell in (
        ("", "'-03:30"),
        ("escape_formulas=true", "'-03:30"),
        ("escape_formulas=false", "-03:30"),
    ):
        assert answer(server, "x,y\n3.5,0.5\n", query, "labels")[0] == [cell]


@pytest.mark.parametrize("name", ["a\r\nSet-Cookie: b", "100%, é", "Долгота " * 10 + "x"])
def test_a_columns_name_stays_text_in_the_header(server, name):
    reply = send(server, line_of([name, "lat"]) + "\n1,1\n", f"x_column={quote(name)}")
    x, y = (unquote(part, errors="strict") for part in reply.headers["Coordinate-Columns"].split(", "))
    assert y == "lat" and "Set-Cookie" not in reply.headers
    assert x == name if len(name) < 40 else x.endswith("...") and name.startswith(x[:-3]) and len(x) > 20


def random_angle(chance, hemispheres, most):
    """Its text, and its exact value."""
    parts = [chance.randrange(most), chance.randrange(60), chance.randrange(60)][: chance.randint(1, 3)]
    texts = [chance.choice(["%d", "%02d"]) % part for part in parts]
    texts[-1] += chance.choice(["", f".{chance.randrange(1000):03}"])
    value = sum(Fraction(text) / 60**at for at, text in enumerate(texts))
    signs = chance.choice(["°'\"", "º′″", "°’”", ["°", "'", "''"]])
    space, is_negative = chance.choice(["", " "]), chance.random() < 0.5
    text, letter = space.join(map("".join, zip(texts, signs))), hemispheres[is_negative]
    forms = [text + space + letter, letter + space + text, "-" * is_negative + text]
    return chance.choice(forms), -value if is_negative else value


@pytest.mark.parametrize("seed", range(3))
def test_degrees_minutes_and_seconds_have_their_exact_values(server, seed):
    """The distances to two layers tell where each point was taken to be."""
    chance = random.Random(seed)
    rows = [(random_angle(chance, "EW", 180), random_angle(chance, "NS", 90)) for _ in range(500)]
    body = "\n".join(["lon,lat", *(line_of([x[0], y[0]]) for x, y in rows)])
    points = [[float(x[1]), float(y[1])] for x, y in rows]
    for layer in "labels", "pacific":
        wanted = server.post(f"/v1/layers/{layer}/locate?nearest=999", {"points": points}).json()["distances"]
        found = [float(row[-1]) for row in parse(send(server, body, "nearest=999", layer).body.decode())[1:]]
        assert found == pytest.approx(wanted, abs=1e-12)


@pytest.mark.parametrize("seed", range(20))
def test_a_missing_pair_of_quotes_never_moves_a_point_in_silence(server, seed):
    """Python's csv module writes each file, and one cell then loses its quotes."""
    chance = random.Random(seed)
    for _ in range(15):
        names = chance.sample(["name", "zone", "area", "note", "lon", "lat"], 6)
        points = world_points(200).round(4).tolist()
        points = chance.sample(points, 5)
        rows = [
            dict(
                name="Lyon",
                zone=chance.randrange(80),
                area=chance.random(),
                note=chance.choice(["", "a"]),
                lon=x,
                lat=y,
            )
            for x, y in points
        ]
        broken = chance.randrange(len(rows))
        rows[broken]["name"] = chance.choice(["Lyon, Est", "Rue Neuve,12", "a,b,c"])
        out = io.StringIO()
        csv.writer(out).writerows([names] + [[row[name] for name in names] for row in rows])
        wanted = server.post("/v1/layers/world/locate?select=properties.name", {"points": points}).json()
        wanted = [match or "" for match in wanted["matches"]]
        assert answer(server, out.getvalue()) == (wanted, None)
        reply = send(server, out.getvalue().replace('"', ""))
        if reply.status == 200:
            assert names.index("name") > max(names.index("lon"), names.index("lat"))
            assert names_in(reply) == wanted
        else:
            assert reply.problem(400, "malformed_csv")["line"] == broken + 2

"""Whole jobs in the playground: a file goes in, and the answer comes out."""

import csv
import gzip
import io
import json
from xml.etree import ElementTree

import numpy
import pyproj
import pytest
from shapely.geometry import LineString, Point, Polygon, box, shape
from shapely.ops import unary_union

import files
from contract import DOCUMENT, ROOT
from harness import WORLD, Server
from playground import BACKSPACE, BLANK, ENTER, HOME, feature, in_both_browsers
from shapes import collection

pytestmark = pytest.mark.playground

EXAMPLES = ROOT / "docs" / "examples"
HALVES = collection(feature(box(0, 0, 400, 100), name="West"), feature(box(400, 0, 1000, 100), name="East"))
HILL = [[x, y, max(0, 40 - numpy.hypot(x, y))] for x in range(-60, 61, 10) for y in range(-60, 61, 10)]


def rows_of(download):
    return list(csv.reader(io.StringIO(download[1].decode("utf-8-sig"))))


def area_of(mesh):
    return unary_union(
        [Polygon([mesh["vertices"][at][:2] for at in corners]) for corners in mesh["triangles"]]
    )


@in_both_browsers
def test_a_csv_file_gives_a_table_totals_and_the_tagged_file(visit, server):
    page = visit(server)
    page.open("points", EXAMPLES / "stops.csv")
    table = page.table()
    assert table[0] == ["region", "x", "y", "stop", "lon", "lat", "riders"]
    assert [row[0] for row in table[1:]] == ["France", "Spain", "Switzerland", "", ""]
    assert page.facts()["With no coordinates"] == "1" and page.text("samples") == ""
    sent = (EXAMPLES / "stops.csv").read_bytes()
    tagged = server.post("/v1/layers/world/locate?select=properties.name", sent, {"Content-Type": "text/csv"})
    assert page.download("The tagged file") == ("stops-tagged.csv", tagged.body)
    page.choose("colouring", "sum riders")
    assert [page.facts()[name] for name in ("France", "Switzerland", "Spain")] == ["1,200", "940", "860"]
    assert (
        page.colour_at([2, 46]) == page.swatch("France") != page.swatch("Spain") == page.colour_at([-2, 41])
    )
    assert ["France", "1", "1200"] in rows_of(page.download("The totals, as CSV"))


@pytest.mark.parametrize(
    "content",
    [
        "Stops\n\nName;Longitude;Latitude\nZürich;8,54;47,38\n;;\n".encode("cp1252"),
        "Name\tLAT\tLON\r\nZürich\t47.38\t8.54\r\n".encode("utf-16"),
        'Name,geometry\nZürich,"POINT (8.54 47.38)"\n'.encode(),
    ],
    ids=["windows-1252", "utf-16", "wkt"],
)
def test_a_csv_file_opens_as_people_save_it(visit, server, save, content):
    page = visit(server)
    page.drop(save(content, "stops.CSV"))
    assert page.table()[1][:4] == ["Switzerland", "8.54", "47.38", "Zürich"], page.problem()


@pytest.mark.parametrize("maker", files.MAKERS)
def test_every_format_opens_on_a_server_that_takes_no_writes(
    visit, server_for_reading, save, tmp_path, maker
):
    page = visit(server_for_reading)
    content = files.MAKERS[maker](tmp_path)
    page.drop(save(json.dumps(content) if isinstance(content, dict) else content, "zones"))
    page.enter([21, 1])
    assert page.text("headline") == "Côte", page.problem()
    assert server_for_reading.get("/v1/layers").json() == {"layers": []}


@pytest.fixture(scope="module")
def server_for_reading(tmp_path_factory):
    running = Server(tmp_path_factory.mktemp("server"), "--write-token", "a-token-for-writing")
    yield running
    running.stop()


def test_regions_and_points_in_different_systems_are_dropped_together(visit, server, save):
    page = visit(server)
    points = save("place,lon,lat\nCentral Park,-73.968,40.785\nSea,-73.8,40.5\n", "places.csv")
    page.drop(EXAMPLES / "boroughs.zip", points)
    assert [row[0] for row in page.table()[1:]] == ["Manhattan", ""]
    park = pyproj.Transformer.from_crs(4326, 2263, always_xy=True).transform(-73.968, 40.785)
    assert page.colour_at(park) == "e0384fff"
    assert rows_of(page.download("The tagged file"))[1][-1] == "Manhattan"


def test_a_feature_with_no_geometry_keeps_its_place_and_its_digits(visit, server, save):
    page = visit(server)
    nowhere = {"type": "Feature", "properties": {"n": "=1+1"}, "geometry": None}
    document = collection(nowhere, feature(Point(139.69, 35.69), n=2**63 + 1))
    page.drop(save(gzip.compress(json.dumps(document).encode()), "points.geojson.gz"))
    assert page.reply()["matches"] == [None, "Japan"]
    tagged = json.loads(page.download("The tagged file, as GeoJSON")[1])["features"]
    assert [each["properties"] for each in tagged] == [
        {"n": "=1+1", "region": None},
        {"n": 2**63 + 1, "region": "Japan"},
    ]
    assert [row[3] for row in rows_of(page.download("The table, as CSV"))] == ["n", "'=1+1", str(2**63 + 1)]


def test_a_request_opens_as_its_points_and_a_long_table_has_pages(visit, server, save):
    page = visit(server)
    page.drop(save({"points": [[-30, 0]] * 100 + [None, [139.69, 35.69, 40]]}))
    assert len(page.table()) == 101
    page.press("later")
    assert [row[0] for row in page.table()] == ["region", "", "Japan"]
    page.open("points", save([[139.69, 35.69], [2.35, 48.85], [-30, 0]]))
    assert page.reply()["matches"] == ["Japan", "France", None]


@pytest.mark.parametrize(
    "content, name, cause",
    [
        (files.zipped({"zones.shp": files.shapefile_parts()["zones.shp"]}), "bad.zip", "lacks its .shx"),
        (b"a,b\n1,2\n", "bad.csv", "column"),
        (b'{"type":"Polygon"', "bad.json", "JSON"),
        (b'{"type":"FeatureCollection","features":[]}', "bad.json", "no geometry"),
        (b" " * (2**25 + 1), "bad.txt", "up to 32 MiB"),
    ],
    ids=["zip", "csv", "json", "empty", "large"],
)
def test_a_bad_file_gets_its_cause_in_a_box_that_closes(visit, server, save, content, name, cause):
    page = visit(server, "decompose")
    before = page.picture()
    page.drop(save(content, name))
    assert name in page.problem() and cause in page.problem()
    page.press("close-problem")
    assert not page["problem"].is_displayed() and (page.picture() == before).all()


@in_both_browsers
def test_a_drawn_route_gives_its_events_and_lengths(visit, start):
    server = start()
    server.put("/v1/layers/halves", HALVES).json(201)
    page = visit(server, "route")
    page.draw("route", [100, 50], [700, 50], [700, 200])
    assert [row[:4] for row in page.table()[1:]] == [
        ["West", "enter", "100", "50"],
        ["West", "exit", "400", "50"],
        ["East", "enter", "400", "50"],
        ["East", "exit", "700", "100"],
    ]
    assert rows_of(page.download("The totals, as CSV"))[1:] == [["West", "300"], ["East", "350"]]


@pytest.mark.parametrize("separator, mark", [(",", "."), (";", ",")])
def test_a_gps_log_gives_the_events_of_each_vehicle(visit, server, save, separator, mark):
    page = visit(server, "route")
    text = (EXAMPLES / "fixes.csv").read_text().replace(",", separator).replace(".", mark)
    page.drop(save(text, "fixes.csv"))
    entries = [(row[4], row[0]) for row in page.table() if row[1] == "enter"]
    assert entries[:4] == [
        ("van", "France"),
        ("van", "Belgium"),
        ("van", "Netherlands"),
        ("lorry", "Germany"),
    ]
    countries = {
        f["properties"]["name"]: shape(f["geometry"]) for f in json.loads(WORLD.read_text())["features"]
    }
    driven = LineString([(2.35, 48.85), (4.35, 50.85), (4.9, 52.37)]).intersection(countries["Netherlands"])
    kilometres = pyproj.Geod(ellps="WGS84").geometry_length(driven) / 1000
    assert float(page.facts()["Netherlands"].removesuffix(" km")) == pytest.approx(kilometres, rel=1e-3)


@in_both_browsers
def test_a_shape_gives_its_shares(visit, start, save):
    page = visit(start(), "shares")
    page.open("regions", save(HALVES))
    page.draw("parcel", [300, 20], [700, 20], [700, 60], [300, 60])
    assert (page.facts()["West"], page.facts()["East"]) == ("25% · 4,000", "75% · 12,000")
    assert page.colour_at([350, 40]) == page.swatch("West") != page.colour_at([350, 80])
    page.open("parcel", EXAMPLES / "parcels.geojson")
    assert [row[-1] for row in page.table()[1:]] == ["12-A", "12-B", "Mill Road"]
    assert rows_of(page.download("The shares, as CSV"))[1][:3] == ["12-A", "West", "800"]


def test_a_sweep_stops_at_a_thin_wall(visit, server):
    page = visit(server, "collide")
    page.draw("a", [5, -9], [5.01, -9], [5.01, 9], [5, 9])
    page.draw("b", [-1, -1], [1, -1], [1, 1], [-1, 1])
    page.press("sweep")
    page.enter([16, 0])
    assert (page.text("headline"), page.facts()["After"]) == ("It hits", "25% of the move")
    page.enter([-16, 0])
    assert page.text("headline") == "It misses"


@in_both_browsers
def test_the_pieces_of_a_level_are_downloaded(visit, server):
    page = visit(server, "decompose")
    page.open("shape", EXAMPLES / "level.geojson")
    page.choose("corners", "8")
    name, content = page.download("The pieces, as GeoJSON")
    level = (EXAMPLES / "level.geojson").read_bytes()
    assert content == server.post("/v1/decompose?max_vertices=8&format=geojson", level).body
    assert name == "level-pieces.geojson"


def test_the_plate_is_meshed_as_its_file_asks_and_downloaded_in_each_format(visit, server):
    page = visit(server, "mesh")
    page.drop(EXAMPLES / "plate.json")
    formats = DOCUMENT["components"]["schemas"]["MeshFormat"]["enum"]
    plate = (EXAMPLES / "plate.json").read_bytes()
    labels = [option.text for option in page["format"].find_elements("tag name", "option")]
    expected = {server.post(f"/v1/triangulate?format={each}", plate).body for each in formats}
    assert {page.download(label)[1] for label in labels} == expected


@in_both_browsers
def test_a_hill_has_colours_contours_and_its_points(visit, server, save):
    page = visit(server, "mesh")
    page.open("surface", save({"points": HILL}))
    facts = page.facts()
    assert (facts["Heights"], facts["Contours every"], facts["Given points"]) == (
        "0 to 40",
        "5",
        str(len(HILL)),
    )
    assert page.colour_at([-53, 46]) == page.swatch("0 to 5")
    assert page.colour_at([2, 1]) == page.swatch("35 to 40") != page.swatch("0 to 5")
    assert page.colour_at([30, -40]) == page.swatch("Given points")
    across, down = page.pixel_of([5, 0]).astype(int)  # where the height is 35
    assert page.picture()[down - 3 : down + 4, across - 3 : across + 4, 0].min() < 120


def test_a_survey_is_read_with_options_and_given_a_hole(visit, server):
    page = visit(server, "mesh")
    page.drop(EXAMPLES / "site.csv")
    assert "columns" in page.problem()
    page.type("reading-options", "columns=PNEZD", ENTER)
    assert page.text("headline") == "96 triangles" and not page["problem"].is_displayed()
    whole, hole = area_of(page.reply()), box(612320, 5432120, 612340, 5432140)
    page.draw("hole", *hole.exterior.coords[:4])
    assert area_of(page.reply()).symmetric_difference(whole - hole).area < 1e-6
    assert page.colour_at(hole.centroid.coords[0]) == BLANK
    assert ElementTree.fromstring(page.download("LandXML")[1]).findall(".//{*}F")
    assert "metres" in page["notice"].text


@pytest.mark.parametrize(
    "document",
    [
        {"outline": [[0, 0], [9, 0], [9, 9], [0, 9]]},
        {"geometry": "POLYGON((0 0,9 0,9 9,0 9,0 0))"},
        {"points": [[0, 0], [9, 0], [9, 9], [0, 9], [3, 3]]},
        collection(feature(box(0, 0, 6, 9)), feature(box(0, 0, 9, 9))),
    ],
    ids=["outline", "wkt", "points", "overlapping"],
)
def test_a_hole_is_cut_unless_it_would_add_ground(visit, server, save, document):
    page = visit(server, "mesh")
    page.drop(save(document))
    page.type("angle", HOME)
    page.draw("hole", [2, 2], [4, 2], [4, 4], [2, 4])
    assert area_of(page.reply()).equals(box(0, 0, 9, 9) - box(2, 2, 4, 4))
    for corners in ([[7, 7], [12, 7], [7, 8]], [[1, 1], [5, 1], [5, 5], [1, 5]]):
        page.draw("hole", *corners)
        assert "must lie inside" in page.problem() and page["finish"].is_displayed()
        page.press("cancel")


def test_a_header_with_brackets_and_commas_is_a_table_s(visit, server, save):
    page = visit(server)
    page.drop(save('Riders (2020),"fare, net",lon,lat\n5,7,2.35,48.85\n5,4,2.4,48.8\n', "stops.csv"))
    assert rows_of(page.download("The tagged file"))[1] == ["5", "7", "2.35", "48.85", "France"]
    page.choose("colouring", "sum fare, net")
    assert page.facts()["France"] == "11"


def test_an_option_is_used_or_refused(visit, server, save):
    page = visit(server, "route")
    page.drop(save("time,lon,lat\n0,2.35,48.85\n,3,49\n60,4.35,50.85\n", "log.csv"))
    page.type("reading-options", "on_error=skip&dwell=5", ENTER)
    assert "dwell is not used here" in page.problem()
    page.type("reading-options", BACKSPACE * len("&dwell=5"), ENTER)
    assert [row[0] for row in page.table()[1:]] == ["France", "France", "Belgium"]

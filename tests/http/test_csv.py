"""CSV in and out. Python's csv module writes the files and reads the replies."""

import csv
import io
import json
import random
import re

import pytest

import oracle
from contract import ROOT
from harness import WORLD
from shapes import box, collection, feature, polygon, world_points

CSV = {"Content-Type": "text/csv"}
ZONES = collection(
    feature(polygon(box(0, 0, 4, 4)), "a", name='Ça "va",\n bien', rate=-1.5, tags=["x", 1]),
    feature(polygon(box(2, 2, 6, 6)), 7, name="b|c\\", open=True, rate=None),
    feature(polygon(box(512_000, 0, 513_000, 9_000_000)), "far"),
)
NOTES = ["plain", "a, b", "a; b", 'say "hi"', "two\nlines", "two\r\nlines", "=1+1", " padded ", "", "é\t|"]


@pytest.fixture(scope="module", autouse=True)
def zones(server):
    server.put("/v1/layers/zones", ZONES).json(201)


def send(server, body, query="", layer="zones"):
    return server.post(f"/v1/layers/{layer}/locate?{query}", body, CSV)


def located(server, body, query="", layer="zones"):
    reply = send(server, body, query, layer)
    assert reply.status == 200, reply.body
    assert reply.headers.get_content_type() == "text/csv"
    return reply.body.decode(errors="surrogateescape")


def parse(text, separator=","):
    return list(csv.reader(io.StringIO(text, newline=""), delimiter=separator, strict=True))


def line_of(row, separator=",", quoting=csv.QUOTE_MINIMAL):
    out = io.StringIO()
    csv.writer(out, delimiter=separator, quoting=quoting).writerow(row)
    return out.getvalue().removesuffix("\r\n")


@pytest.fixture(scope="module")
def world_sample():
    points = world_points(60).tolist()
    matches, _ = oracle.expected(oracle.places(json.loads(WORLD.read_text()), points), "first", "include")
    assert 5 < matches.count(None) < 55
    return points, ["" if match is None else str(match) for match in matches]


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("mark", ".,")
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_each_dialect_comes_back_byte_for_byte_with_the_oracles_matches(
    server, world_sample, separator, mark, line_end
):
    for seed in range(8):
        chance = random.Random(f"{seed}{separator}{mark}{line_end}")
        quoting = chance.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
        order, pad = chance.sample(range(3), 3), chance.choice(["", " "])
        case = chance.choice([str.lower, str.upper, str.title])
        names = [
            "note",
            chance.choice(["lon", "lng", "longitude", "x"]),
            chance.choice(["lat", "latitude", "y"]),
        ]
        titles = [[], [f"sep={separator}"], ['"Stops" of 2024, by longitude, latitude', ""], ["", "Stops;;"]]
        sent = chance.choice(titles)
        wanted = list(sent)
        rows = [(list(map(case, names)), "region_index")]
        for point, match in zip(*world_sample):
            rows.append(([chance.choice(NOTES), *(repr(value).replace(".", mark) for value in point)], match))
            rows += chance.choice(
                [[], [], [], [(None, None)], [(["", "", ""], "")], [(["half", "1", ""], "")]]
            )
        for cells, match in rows:
            line = line_of([pad + cells[at] + pad for at in order], separator, quoting) if cells else ""
            sent.append(line)
            wanted.append(line + separator + match if cells else "")
        start, end = chance.choice(["", "\ufeff"]), chance.choice(["", line_end])
        reply = located(server, start + line_end.join(sent) + end, "select=index", "world")
        assert reply == start + line_end.join(wanted) + end


@pytest.mark.parametrize("notes", [["a", "b,c"], ["a", '1,1\n"x"\n' * 9]], ids=["lines", "quoted newlines"])
def test_a_file_of_many_slices_agrees_with_json(server, notes):
    points = world_points(40_000).tolist()
    rows = [["note", "lon", "lat"]] + [[notes[at % 2], *map(repr, point)] for at, point in enumerate(points)]
    rows[-1].append("wide")
    body = "".join(line_of(row) + "\r\n" for row in rows)
    matches = server.post("/v1/layers/world/locate?select=properties.name", {"points": points}).json()[
        "matches"
    ]
    wanted = [(row + [""])[:4] + [match or ""] for row, match in zip(rows, ["region_name", *matches])]
    assert parse(located(server, body, "select=properties.name", "world")) == wanted
    problem = send(server, body + "last,1,0ops\r\n", layer="world").problem(400, "malformed_csv")
    assert problem["line"] == body.count("\n") + 1


@pytest.mark.parametrize(
    "header, query",
    [
        ("Easting (m),Northing [m]", ""),
        ("stop_lon,stop_lat", ""),
        ("POINT_X,POINT_Y", ""),
        ("decimalLongitude,decimalLatitude", ""),
        ("Long.,LaT.", ""),
        ("\u00a0lon , lat\u00a0", ""),
        ("lon,lat,lon_error,lat_error", ""),
        ("Stops by longitude, latitude\nstop_lon,stop_lat", ""),
        ("Länge,Breite Grad", "x_column=l%C3%A4nge&y_column=Breite%20Grad"),
        ("a,lat,lon", "x_column=a"),
        ("lon,lat,x,y", "x_column=lon&y_column=lat"),
        ("A,b,a", "x_column=A&y_column=b"),
    ],
)
def test_columns_are_found_by_name(server, header, query):
    assert parse(located(server, f"{header}\n512500,5\n", query))[-1][-1] == "far"


@pytest.mark.parametrize(
    "cell, query, distance",
    [
        ("+5.125e5", "", "0"),
        ("5,125E5", "", "0"),
        ("512,500.0", "", "0"),
        ("512.500,0", "", "0"),
        ("512 500", "", "0"),
        ("512'500.25", "", "0"),
        ("512,500", "decimal=point", "0"),
        ("512.500", "decimal=comma", "0"),
        ("1,000,000", "", "487000"),
        ("6.500", "", "0.5"),
        ("6,500", "decimal=comma", "0,5"),
        ("006,5", "", "0,5"),
        ("\u2212.5", "", "0.5"),
        ("NA", "", ""),
        ("nan", "", ""),
        ("\\N", "", ""),
    ],
)
def test_numbers_are_read_and_distances_written_in_the_files_style(server, cell, query, distance):
    header, row = parse(located(server, f'x,y\n"{cell}",3\n', f"nearest=1e6&{query}"))
    assert (header[-1], row[-1]) == ("region_distance", distance)


@pytest.mark.parametrize("body", ["x;y\n6,500;3\n", 'lon,lat\n"6,500",3\n', 'x,y\n"1,5",1\n"6,500",3\n'])
def test_three_decimals_after_a_comma_are_read_where_the_file_settles_it(server, body):
    assert parse(located(server, body, "nearest=1"), ";" if ";" in body else ",")[-1][-2:] == ["7", "0,5"]


def test_metres_agree_with_json(server):
    query = "nearest_m=200000&select=properties.name"
    (wanted,) = server.post(f"/v1/layers/world/locate?{query}", {"points": [[-5.25, 44.5]]}).json()[
        "distances"
    ]
    header, near, far = parse(located(server, "lon;lat\n-5,25;44,5\n-30;0\n", query, "world"), ";")
    assert header[2:] == ["region_name", "region_distance_m"]
    assert near[2:] == ["Spain", repr(wanted).replace(".", ",")]
    assert far[2:] == ["", ""]
    problem = send(server, "x,y\n1,1\n1,95\n", query, "world").problem(422, "bad_coordinate")
    assert problem["line"] == 3 and "pole" in problem["detail"]


def test_ragged_rows_line_up_under_the_new_header(server):
    assert located(server, "n,x,y,z\na,1,1\nb\n \nc,5,5,z,more,\n") == (
        "n,x,y,z,,,region_id\na,1,1,,,,a\nb,,,,,,\n \nc,5,5,z,more,,7\n"
    )


def test_bytes_of_other_encodings_and_loose_quotes_come_back(server):
    body = b'n\xe4me,x,y\nK\xf6ln\x00\xff,1,1\n5" pipe, "5" ,5\n'
    assert send(server, body).body == b'n\xe4me,x,y,region_id\nK\xf6ln\x00\xff,1,1,a\n5" pipe, "5" ,5,7\n'


def test_a_header_alone_comes_back(server):
    assert located(server, "lon,lat") == "lon,lat,region_id"


def test_all_properties_become_columns(server):
    assert parse(located(server, "x;y\n1,5;1\n5;5\n9;9\n", "select=properties"), ";") == [
        ["x", "y", "region_name", "region_rate", "region_tags", "region_open"],
        ["1,5", "1", 'Ça "va",\n bien', "-1,5", '["x",1]', ""],
        ["5", "5", "b|c\\", "", "", "true"],
        ["9", "9", "", "", "", ""],
    ]


def test_match_all_lists_the_regions_in_one_cell(server):
    def column(query):
        return [
            row[2] for row in parse(located(server, "x,y\n3,3\n4,3\n9,9\n1,1\n", f"match=all&{query}"))[1:]
        ]

    assert column("") == ["a|7", "a|7", "", "a"]
    assert column("select=index&boundary=exclude") == ["0|1", "1", "", "0"]
    assert column("select=properties.name")[0] == 'Ça "va",\n bien|b\\|c\\\\'


def test_a_revised_layer_gives_its_present_positions_and_properties(server):
    server.put("/v1/layers/revised", ZONES).json(201)
    assert server.delete("/v1/layers/revised/regions/a").status == 204
    server.put("/v1/layers/revised/regions/new", feature(polygon(box(0, 0, 2, 2)), "new", distance=3)).json(
        201
    )
    assert located(server, "x,y\n1,1\n", "select=index", "revised") == "x,y,region_index\n1,1,2\n"
    assert located(server, "x,y\n1,1\n", "select=properties&prefix=&nearest=1", "revised") == (
        "x,y,name,open,rate,distance,distance_\n1,1,,,,3,0\n"
    )


def test_appended_text_is_never_a_formula_and_numbers_stay_numbers(server):
    guarded = ["=1+1", "+1", "-1+1", "@SUM(A1)", "\tx", "\rx", " =1", '=A("b,c")', "\uff1d1", "-", "-1.-1"]
    kept = [-5, -2.5, -1e-30, "-99", "-0.5", "a=b"]
    properties = {f"={at}": value for at, value in enumerate(guarded + kept)}
    server.put("/v1/layers/risky", feature(polygon(box(0, 0, 2, 2)), -1, **properties)).json(201)
    header, row = parse(located(server, "x,y\n1,1\n", "select=properties&prefix=", "risky"))
    assert header[2:] == ["'" + name for name in properties]
    assert row[2:] == ["'" + text for text in guarded] + list(map(str, kept))
    assert located(server, "x,y\n1,1\n", "prefix=@", "risky") == "x,y,'@id\n1,1,-1\n"


def test_a_new_column_never_repeats_a_name(server):
    once = send(server, "x,y,Region_ID\n1,1,mine\n")
    assert (once.body, once.headers["Column-Prefix"]) == (
        b"x,y,Region_ID,region2_id\n1,1,mine,a\n",
        "region2_",
    )
    assert once.headers["Layer-Version"] == server.get("/v1/layers/zones").json()["version"]
    assert parse(located(server, once.body))[0][-1] == "region3_id"
    assert "`Region_ID`" in send(server, once.body, "prefix=region_").problem(400, "bad_option")["detail"]


@pytest.mark.parametrize(
    "body, query, code, line, cause",
    [
        ("T\r\rlon,lat\r1,1\r1,ab1\r", "", "malformed_csv", 5, "`ab1` in column `lat`"),
        ('n,x,y\r\n"a\r\nb",1,1\r\nc,1.2.3,1\r\n', "", "malformed_csv", 4, "`1.2.3`"),
        *(
            (f"x;y\n{cell};1\n", "", "malformed_csv", 2, "not a number")
            for cell in ["0x1", "--1", "1 or 2", "12:30"]
        ),
        *(
            (f"x;y\n{cell};1\n", "", "malformed_csv", 2, "not a number")
            for cell in ["1\0", "1,23,4", "1" * 101]
        ),
        ("x;y\n1.5;1\n", "decimal=comma", "malformed_csv", 2, "such as -2,35"),
        ("x,y\n1e999,1\n", "", "bad_coordinate", 2, "2^120"),
        ('x,y\n1,1\n"512,500",1\n', "", "malformed_csv", 3, "decimal=point"),
        ("x;y\n1,5;1\n512.500;1\n", "", "malformed_csv", 3, "thousands"),
        ("n,lon,lat\na,2,35,48,85\n", "", "malformed_csv", 2, "decimal commas"),
        ("T\nlon,lat,x,y\n1,1,2,2\n", "", "malformed_csv", 2, "`lon` and `x`"),
        ("lon,lat,lat\n1,1,1\n", "", "malformed_csv", 1, "rename"),
        ("from_lon,from_lat,to_lon,to_lat\n", "", "malformed_csv", 1, "`from_lon` and `to_lon`"),
        ("T\na,b\n1,1\n", "", "malformed_csv", 2, "`x_column`"),
        ("T\n" * 100 + "x,y\n1,1\n", "", "malformed_csv", 1, "first 100 lines"),
        ("T\nlon,lat\n1,1\n", "y_column=up", "bad_option", 2, "`up`"),
        ('n,x,y\na,1,1\n"b,1,1\nc,1,1\n', "", "malformed_csv", 3, "never closed"),
        ('n,x,y\n"b,1,1\n"c",1,1\n', "", "malformed_csv", 2, "closing quote"),
        ("x,y\n1,1" + "," * 16383 + "\n", "", "over_limit", 2, "16384"),
        ("", "", "malformed_csv", 1, "empty"),
        ("lon,lat,namea,1,1", "", "malformed_csv", 1, "--data-binary"),
        (b"PK\3\4\x14\0\n", "", "malformed_csv", 1, "workbook"),
        *(("x,y\n".encode(name), "", "malformed_csv", 1, "UTF-16") for name in ["utf-16be", "utf-16le"]),
    ],
    ids=lambda value: repr(value)[:24],
)
def test_errors_name_the_line_and_the_cause(server, body, query, code, line, cause):
    problem = send(server, body, query).problem(
        422 if code in ("bad_coordinate", "over_limit") else 400, code
    )
    assert problem["line"] == line and "pointer" not in problem
    assert problem["detail"].startswith(f"line {line}: ") and cause in problem["detail"]


def test_padding_that_would_outgrow_a_reply_is_refused(server):
    send(server, "x,y" + "," * 16_000 + "\n" + "1,1\n" * 70_000).problem(422, "over_limit")


@pytest.mark.parametrize("target", ["/v1/layers/zones/locate?x_column=a", "/v1/locate"])
@pytest.mark.parametrize("body", ["lon,lat\n1,1\n", '\ufeff"lon";"lat"\n1;1\n', "lon,lat1,1"])
def test_csv_without_its_content_type_gets_a_hint(server, target, body):
    assert "Content-Type: text/csv" in server.post(target, body).problem(400)["detail"]


def test_the_manuals_example_gives_the_file_shown(server):
    (shown,) = re.findall(r"```csv\n(.*?)```", (ROOT / "docs" / "csv.md").read_text(), re.S)
    body = (ROOT / "docs" / "examples" / "stops.csv").read_bytes()
    assert located(server, body, "select=properties.name", "world") == shown

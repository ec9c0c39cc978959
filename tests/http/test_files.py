"""Files in other people's formats give the features that were put in them."""

import datetime
import gzip
import io
import json
import math
import struct
import zipfile

import pytest
from shapely.geometry import Point, box, shape

import files
from files import GEOMETRIES, MAKERS, zipped
from harness import OCTETS, run

LAYER = "/v1/layers/file"
SQUARE = {"type": "Polygon", "coordinates": files.YARD[:1]}


def upload(server, body, query="", headers=None, warnings=None):
    reply = server.put(f"{LAYER}?{query}", body, headers)
    assert reply.status in (200, 201), reply.body
    assert reply.headers["Trigon-Warnings"] == warnings
    return server.get(f"{LAYER}/regions").json()["features"]


def properties_of(features):
    return [feature["properties"] for feature in features]


def assert_are_the_samples(features):
    names = [feature["properties"].get("name") or feature["properties"]["Name"] for feature in features]
    assert names == list(GEOMETRIES)
    for feature, expected in zip(features, GEOMETRIES.values()):
        # A File Geodatabase keeps coordinates on a grid.
        assert shape(feature["geometry"]).symmetric_difference(shape(expected)).area < 1e-7


@pytest.mark.parametrize("kind", MAKERS)
def test_each_format_is_known_by_its_contents(server, tmp_path, kind):
    form = {"Content-Type": "application/x-www-form-urlencoded"}  # as curl says
    assert_are_the_samples(upload(server, MAKERS[kind](tmp_path), headers=form))
    points = {"points": [[1, 1], [5, 5], [31, 1], [21, 1]]}
    assert server.post(f"{LAYER}/locate", points).json()["matches"] == [0, None, 1, 1]


@pytest.mark.parametrize(
    "kind", ["shapefile from a Mac", "geodatabase", "geodatabase with no folder", "zipped geopackage", "kmz"]
)
def test_an_archive_too_large_for_the_readers_memory_is_read_in_place(start, tmp_path, kind):
    archive = io.BytesIO(MAKERS[kind](tmp_path))
    with zipfile.ZipFile(archive, "a", zipfile.ZIP_DEFLATED, compresslevel=1) as writer:
        writer.writestr("ballast", bytes(64 << 20))
    assert_are_the_samples(upload(start("--import-memory", "60M"), archive.getvalue()))


def test_a_file_gives_the_very_layer_that_its_geojson_does(server):
    text = json.dumps(files.collection(), ensure_ascii=False)
    version = server.put("/v1/layers/plain", text).json(201)["version"]
    assert server.put("/v1/layers/shapes", zipped(files.shapefile_parts())).json(201)["version"] == version


@pytest.mark.parametrize("headers", [{}, {"Content-Encoding": "gzip"}], ids=["plain", "gzip"])
def test_a_file_that_is_spooled_to_disk_streams_through_a_small_budget(start, headers):
    rows = [(box(x, 0, x + 1, 1, ccw=False).__geo_interface__, f"{x:0200}") for x in range(60_000)]
    body = zipped(files.shapefile_parts(fields=[("name", "C", 200)], rows=rows), method=0)
    server = start("--max-memory", "16M")
    assert len(body) > 16 << 20
    assert (
        server.put(LAYER, gzip.compress(body, 1) if headers else body, headers).json(201)["regions"] == 60_000
    )
    assert server.get(f"{LAYER}/locate?x=59999.5&y=0.5&select=properties.name").json()["match"] == rows[-1][1]


def test_a_shapefile_keeps_its_types(server):
    fields = [("big", "N", 19), ("real", "N", 12, 3), ("flag", "L"), ("day", "D"), ("code", "C", 20)]
    rows = [
        (SQUARE, 2**62 + 1, 0.125, True, datetime.date(1999, 12, 31), '007 "a\\b"\t\1.'),
        (SQUARE, -5, -3, False, None, "NaN"),
        (None, None, None, None, None, ""),
    ]
    features = upload(server, zipped(files.shapefile_parts(fields=fields, rows=rows)))
    assert properties_of(features) == [
        {"big": 2**62 + 1, "real": 0.125, "flag": True, "day": "1999-12-31", "code": '007 "a\\b"\t\1.'},
        {"big": -5, "real": -3, "flag": False, "day": None, "code": "NaN"},
        dict.fromkeys(["big", "real", "flag", "day", "code"]),
    ]
    assert features[2]["geometry"] is None


def test_a_geopackage_keeps_its_types_heights_and_keys(server, tmp_path):
    columns = "big INTEGER, flag BOOLEAN, small FLOAT, huge REAL, seen DATETIME, bytes BLOB, empty TEXT"
    row = Point(1, 2, 3).wkb, -(2**63), 1, 0.1, math.inf, "2020-02-29T01:02:03.250Z", b"\0\xff", None
    (feature,) = upload(server, files.geopackage(tmp_path, {"zones": (columns, [row])}))
    assert feature["geometry"] == {"type": "Point", "coordinates": [1, 2, 3]}
    assert feature["properties"] == {
        "fid": 1,
        "big": -(2**63),
        "flag": True,
        "small": 0.1,
        "huge": None,
        "seen": "2020-02-29T01:02:03.250Z",
        "bytes": "00FF",
        "empty": None,
    }


def test_lists_and_zones_of_time_survive(server, tmp_path):
    lists = {"tags": ["a", "é"], "counts": [1, 2], "shares": [0.5, 1.5]}
    assert upload(server, files.gml("<app:n>1</app:n><app:n>2</app:n>"))[0]["properties"]["n"] == [1, 2]
    topology = files.topojson()
    topology["objects"]["zones"]["geometries"][0].update(id="04", properties={**lists, "more": {"a": [1]}})
    feature = upload(server, topology)[0]
    assert feature["id"] == "04" and feature["properties"] == {"id": "04", **lists, "more": {"a": [1]}}
    moment = {"seen": "2020-01-02T03:04:05-03:30"}
    body = files.converted(tmp_path, "FlatGeobuf", "timed.fgb", properties=moment).read_bytes()
    assert upload(server, body)[0]["properties"]["seen"] == moment["seen"]


@pytest.mark.parametrize(
    "text, encoding, cpg, driver, warning",
    [
        ("Москва", "cp1251", "1251", 0, None),
        ("Москва", "cp1251", "ANSI 1251", 0, None),
        ("Москва", "cp1251", "windows-1251\r\n", 0, None),
        ("Łódź", "iso8859-2", "88592", 0, None),
        ("東京", "shift_jis", "SJIS", 0, None),
        ("北京", "gbk", "GBK", 0, None),
        ("Москва", "cp866", None, 0x65, None),
        ("Zürich", "latin-1", None, 0x57, None),
        ("Zürich", "utf-8", None, 0, None),
        ("Œuvre", "cp1252", None, 0, "unknown_encoding"),
    ],
)
def test_a_shapefile_is_read_in_its_own_encoding(server, text, encoding, cpg, driver, warning):
    parts = files.shapefile_parts(rows=[(SQUARE, text)], encoding=encoding, cpg=cpg)
    parts["zones.dbf"] = parts["zones.dbf"][:29] + bytes([driver]) + parts["zones.dbf"][30:]
    assert properties_of(upload(server, zipped(parts), warnings=warning)) == [{"name": text}]


def test_doubts_about_a_file_are_warnings(server):
    upload(server, zipped({**files.shapefile_parts(), "zones.prj": "PROJCS[oops"}), warnings="unreadable_crs")
    upload(server, files.esri_json(exceededTransferLimit=True), warnings="partial_file")
    upload(server, files.esri_json(exceededTransferLimit=False, spatialReference={"wkid": 102100}))
    upload(server, files.esri_json(spatialReference={"wkid": 999999}), warnings="unreadable_crs")
    upload(server, files.gml().replace("ogc:def:crs:EPSG::4326", "ours"), warnings="unreadable_crs")


def test_gml_with_no_schema_keeps_a_code_as_text(server):
    assert upload(server, files.gml("<app:zip>01234</app:zip>"))[0]["properties"]["zip"] == "01234"


def test_kml_keeps_its_data_and_drops_its_styling(server):
    assert properties_of(upload(server, files.kml()))[0] == {"Name": "yard", "label": "yard"}


def test_a_curve_becomes_straight_edges(server, tmp_path):
    circle = struct.pack("<BII", 1, 10, 1) + struct.pack("<BII6d", 1, 8, 3, 1, 0, -1, 0, 1, 0)
    (feature,) = upload(server, files.geopackage(tmp_path, {"zones": ("name TEXT", [(circle, "disc")])}))
    assert shape(feature["geometry"]).area == pytest.approx(math.pi, rel=1e-3)


DRAWING = files.dxf(
    files.dxf_polyline("plots", [(0, 0), (4, 0), (4, 4), (0, 4)]),
    files.dxf_polyline("plots", [(10, 0, 1), (12, 0)]),
    files.dxf_polyline("roads", [(0, 5), (9, 5), (9, 9)], closed=False),
    [(0, "CIRCLE"), (8, "wells"), (10, 20), (20, 20), (40, 2)],
    [(0, "TEXT"), (8, "plots"), (10, 1), (20, 1), (40, 1), (1, "Plot 1")],
)


def test_closed_lines_of_a_drawing_are_polygons_and_its_text_is_left_out(server):
    features = upload(server, DRAWING)
    assert [feature["properties"]["Layer"] for feature in features] == ["plots", "plots", "roads", "wells"]
    areas = [shape(feature["geometry"]).area for feature in features]
    assert areas == pytest.approx([16, math.pi / 2, 0, 4 * math.pi], rel=2e-3)
    assert len(upload(server, DRAWING, "source_layer=plots")) == 2
    assert "plots, roads, wells" in server.put(f"{LAYER}?source_layer=x", DRAWING).problem(422)["detail"]


def test_a_drawing_is_read_in_its_code_page(server):
    header = [(9, "$DWGCODEPAGE"), (3, "ANSI_1251")]
    drawing = files.dxf(files.dxf_polyline("Участки", [(0, 0), (4, 0), (4, 4)]), header=header)
    assert upload(server, drawing.encode("cp1251"))[0]["properties"]["Layer"] == "Участки"


WELLS = files.shapefile_parts("wells", rows=[({"type": "Point", "coordinates": [1, 2]}, "well")])


def test_the_one_layer_with_polygons_needs_no_name(server, tmp_path):
    archive = zipped({**WELLS, **files.shapefile_parts()})
    assert_are_the_samples(upload(server, archive))
    assert properties_of(upload(server, archive, "source_layer=WELLS")) == [{"name": "well"}]
    tables = {
        "wells": ("name TEXT", [(Point(1, 2).wkb, "well")]),
        "empty": ("name TEXT", []),
        "zones": ("name TEXT", [(Point(1, 2).wkb, "gate"), (box(0, 0, 1, 1).wkb, "yard")]),
    }
    assert len(upload(server, files.geopackage(tmp_path, tables))) == 2


@pytest.mark.parametrize(
    "stems, names",
    [(["parks", "zones"], ["parks", "zones"]), (["a/zones", "b/zones"], ["a/zones.shp", "b/zones.shp"])],
)
def test_several_layers_with_polygons_are_listed(server, stems, names):
    first = files.shapefile_parts(stems[0], rows=[(SQUARE, "park")])
    archive = zipped({**first, **WELLS, **files.shapefile_parts(stems[1])})
    detail = server.put(LAYER, archive).problem(422, "unusable")["detail"]
    assert detail.endswith(f"`source_layer`: {', '.join(names)}")
    assert_are_the_samples(upload(server, archive, f"source_layer={names[1]}"))
    assert "wells" in server.put(f"{LAYER}?source_layer=lakes", archive).problem(422, "unusable")["detail"]


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("header", ["WKT", "the_geom", "Polygon"])
def test_a_csv_has_its_geometry_in_any_column(server, separator, header):
    text = files.csv_text(separator, header)
    assert_are_the_samples(
        upload(server, "\ufeffZones of 2020\r\n\r\n" + text.replace("\n", "\r\n") + "\r\n")
    )
    if separator != ",":
        assert_are_the_samples(upload(server, text.replace('"', "").replace("POLYGON", "polygon")))


def test_a_csv_column_has_one_type(server):
    ring = Point(0, 0).buffer(1, 20_000)
    text = (
        "polygon_id,,zip,big,open,note,geom\n"
        '1,0,01234,9007199254740993,TRUE,"a, ""b""\nc",\n'
        f"2,1,75001,-1.5e3,false,,{ring.wkb_hex}\n"
        f'3,2,,,,NaN,"{ring.wkt}"\n'
    )
    features = upload(server, text, "id_property=polygon_id")
    assert [list(properties.values()) for properties in properties_of(features)] == [
        [1, 0, "01234", 9007199254740993, True, 'a, "b"\nc'],
        [2, 1, "75001", -1500, False, None],
        [3, 2, None, None, None, "NaN"],
    ]
    assert list(features[0]["properties"])[:2] == ["polygon_id", "field_2"]
    assert features[0]["geometry"] is None and shape(features[1]["geometry"]).equals_exact(ring, 0)
    assert shape(features[2]["geometry"]).equals_exact(ring, 1e-12)


def test_a_separator_at_the_end_of_each_line_adds_no_property(server):
    assert properties_of(upload(server, "name;wkt;\na;POINT(1 2);\n")) == [{"name": "a"}]


def test_what_only_resembles_csv_is_read_as_what_it_is(server):
    assert upload(server, '" POLYGON ( (0 0, 4 0, 0 4, 0 0) )"')[0]["geometry"]["type"] == "Polygon"
    doubles = b"x,y\n\xff\xff\xf0?" + struct.pack("<5d", 1.1, 2.1, 1.1, 1.1, 2.1)
    assert len(server.post("/v1/triangulate", doubles, OCTETS).body) == 3 * 4


def test_a_csv_with_two_geometries_needs_a_name(server):
    text = 'centre,outline\nPOINT(1 1),"POLYGON((0 0,4 0,0 4,0 0))"\n'
    assert '"centre" and "outline"' in server.put(LAYER, text).problem(422, "unusable")["detail"]
    assert properties_of(upload(server, text, "source_layer=outline")) == [{"centre": "POINT(1 1)"}]


@pytest.mark.parametrize(
    "text, position",
    [
        ("name,Latitude,Longitude\nLyon,45.76,4.84\n\nlost,,\n", [4.84, 45.76]),
        ("name;x;y\nLyon;4,84;45,76\n;;\nlost\n", [4.84, 45.76]),
        ("name,x,y,Z\nLyon,4.84,45.76,170\nlost,,,\n", [4.84, 45.76, 170]),
    ],
)
def test_a_csv_of_coordinates_gives_points(server, text, position):
    features = upload(server, text, "id_property=name")
    assert [(feature["id"], feature["geometry"]) for feature in features] == [
        ("Lyon", {"type": "Point", "coordinates": position}),
        ("lost", None),
    ]


def test_each_row_of_a_long_csv_keeps_its_own_point(server):
    features = upload(server, "n,x,y\n" + "".join(f"{n},{n}.5,1\n" + "\n" * (n % 3) for n in range(60_000)))
    assert [feature["geometry"]["coordinates"][0] - feature["properties"]["n"] for feature in features] == [
        0.5
    ] * 60_000


@pytest.mark.parametrize(
    "text, cause",
    [
        ('name,wkt\na,"POINT(1 2)"\nb,"POLYGON((0 0,1"\n', "line 3: WKT, at character"),
        ('name,wkt\na,"POINT(1 2)"\nb,"POLYGON((0 0,1', "line 3: a quote opens a cell"),
        ("name,wkt\na,POINT(1 2)\nb,POLYGON((0 0,1 0,0 1))\n", "line 3: the row has 4 cells"),
        ("name,wkt\na,POINT(1 2)\nb,POINT(1 2) or so\n", "line 3: more text"),
        ("name,wkt\nCôte,POINT(1 2)\n".encode("cp1252"), "line 2: a cell is not UTF-8"),
        ("a,POINT(1 2)\nb,POINT(3 4)\n", "needs a header"),
        ("name,size\na,1\n", "a column of WKT"),
        ("name,lon,lata,1,2", "--data-binary"),
    ],
)
def test_a_faulty_csv_is_refused_with_its_line(server, text, cause):
    assert cause in server.put(LAYER, text).problem(400)["detail"]


def test_a_region_is_put_from_a_file_of_one_feature(server):
    upload(server, files.collection())
    one = zipped({**WELLS, **files.shapefile_parts(rows=[(SQUARE, "park")])})
    server.put(f"{LAYER}/regions/park?source_layer=zones", one).json(201)
    region = server.get(f"{LAYER}/regions/park").json()
    assert (region["geometry"], region["properties"]) == (SQUARE, {"name": "park"})
    assert "has 2 Features" in server.put(f"{LAYER}/regions/park", files.kml()).problem(422)["detail"]


BODIES = {
    "geojson": json.dumps(files.collection()),
    "geojson with its type last": json.dumps(files.collection(), sort_keys=True),
    "features": json.dumps(files.collection()["features"]),
    "lines": "\n".join(json.dumps(feature, sort_keys=True) for feature in files.collection()["features"]),
    "wkt": "\n".join(shape(geometry).wkt for geometry in GEOMETRIES.values()),
    "wkb": "\n".join(shape(geometry).wkb_hex for geometry in GEOMETRIES.values()),
    "csv": files.csv_text(),
    "esri json": files.esri_json(),
    "shapefile": zipped(files.shapefile_parts()),
}


@pytest.mark.parametrize("headers", [{}, OCTETS], ids=["unlabelled", "binary"])
@pytest.mark.parametrize("kind", BODIES)
def test_a_file_as_the_body_is_as_its_geometry_under_a_name(server, kind, headers):
    wrapped = {"geometry": files.collection()}
    for target in "/v1/decompose?max_vertices=4", "/v1/triangulate?max_area=2&size=3":
        assert server.post(target, BODIES[kind], headers).json() == server.post(target, wrapped).json()
    replies = [
        server.put("/v1/meshes/file?max_area=2", *request)
        for request in [(wrapped,), (BODIES[kind], headers)]
    ]
    assert replies[1].json()["version"] == json.loads(replies[0].body)["version"]


def test_pieces_of_a_file_carry_its_properties(server):
    archive = zipped({**files.shapefile_parts("parks", rows=[(SQUARE, "park")]), **files.shapefile_parts()})
    pieces = server.post("/v1/decompose?format=geojson&source_layer=zones", archive).json()["features"]
    assert {(piece["properties"]["name"], piece["properties"]["region"]) for piece in pieces} == {
        ("yard", 0),
        ("Côte", 1),
    }
    assert server.post("/v1/decompose?max_vertices=2", archive).problem(400, "bad_option")


def test_a_layer_flag_takes_any_format_with_options(start, tmp_path):
    for name, part in files.shapefile_parts().items():
        (tmp_path / name).write_bytes(part)
    (tmp_path / "both.zip").write_bytes(
        zipped({**files.shapefile_parts(), **files.shapefile_parts("my parks")})
    )
    (tmp_path / "what?.kml").write_text(files.kml())
    sources = {
        "a": "zones.shp?id_property=name",
        "b": "both.zip?source_layer=my%20parks&id_property=name",
        "c": "what?.kml",
    }
    server = start(*(f"--layer={name}={tmp_path}/{source}" for name, source in sources.items()))
    assert [server.get(f"/v1/layers/{name}/locate?x=31&y=1").json()["match"] for name in sources] == [
        "Côte",
        "Côte",
        1,
    ]
    (tmp_path / "zones.dbf").unlink()
    for source, cause in ("zones.shp", "lacks its .dbf"), ("both.zip?colour=red", "unknown option `colour`"):
        failed = run("--port=0", f"--layer=a={tmp_path}/{source}")
        assert failed.returncode == 1 and cause in failed.stderr


def strictly(reply):
    assert reply.status == 200, reply.body
    return json.loads(reply.body, parse_constant=pytest.fail)


def test_nan_from_python_is_null(server):
    properties = {"pop": math.nan, "range": [-math.inf, {"top": math.inf}], "NaN": 'a "NaN'}
    expected = {"pop": None, "range": [None, {"top": None}], "NaN": 'a "NaN'}
    feature = {
        "type": "Feature",
        "id": -math.inf,
        "properties": properties,
        "geometry": {**SQUARE, "area": math.nan},
    }
    upload(server, feature, "id_property=NaN")
    upload(server, feature)
    (stored,) = strictly(server.get(f"{LAYER}/regions"))["features"]
    assert (stored["id"], stored["properties"], stored["geometry"]["area"]) == (0, expected, None)
    query = {
        "points": [[5, 5], [math.nan, math.nan], [None, None], [None, math.nan, None]],
        "select": "properties",
    }
    assert strictly(server.post(f"{LAYER}/locate", query))["matches"] == [expected, None, None, None]
    assert strictly(server.post("/v1/locate", {**query, "regions": feature}))["matches"][0] == expected
    (piece,) = strictly(server.post("/v1/decompose?format=geojson", feature))["features"]
    assert piece["properties"] == {**expected, "region": 0}
    server.post("/v1/decompose", {"geometry": SQUARE, "max_vertices": math.nan}).problem(400)


@pytest.mark.parametrize(
    "charset, media_type", [("utf-16", None), ("cp1252", "text/csv; charset=windows-1252")]
)
def test_a_csv_of_features_is_read_in_its_charset(server, charset, media_type):
    text = "name\twkt\r\nBouaké\tPOLYGON((0 0,1 0,0 1,0 0))\r\n"
    features = upload(server, text.encode(charset), headers=media_type and {"Content-Type": media_type})
    assert properties_of(features) == [{"name": "Bouaké"}]

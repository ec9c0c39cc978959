"""Geometry as WKT, WKB, and GeoJSON in the forms that tools save. GEOS writes and reads the samples."""

import json
import math
import random
import struct

import pytest
import shapely.geometry
import shapely.wkb
import shapely.wkt

LAYER = "/v1/layers/formats"
SQUARE = "POLYGON((0 0,4 0,4 4,0 4,0 0))"
RING = [[0, 0], [4, 0], [4, 4], [0, 4], [0, 0]]
CODES = "Point LineString Polygon MultiPoint MultiLineString MultiPolygon GeometryCollection".split()


def regions(server, body, headers=None):
    reply = server.put(LAYER, body, headers)
    assert reply.status in (200, 201), reply.body
    return server.get(f"{LAYER}/regions").json()["features"]


def geometry(server, body):
    (feature,) = regions(server, body)
    return feature["geometry"]


def random_geometry(rng, size, depth=0):
    def position():
        return [rng.uniform(-1, 1) * 10 ** rng.randint(-9, 9) for _ in range(size)]

    def ring():
        line = [position() for _ in range(rng.randint(3, 6))]
        return line + line[:1]

    def several(make):
        return [make() for _ in range(rng.randint(1, 3))]

    kind = rng.choice(CODES[: 7 if depth < 2 else 6])
    if kind == "GeometryCollection":
        return {"type": kind, "geometries": several(lambda: random_geometry(rng, size, depth + 1))}
    part = [position, ring, lambda: several(ring)][CODES.index(kind) % 3]
    return {"type": kind, "coordinates": several(part) if kind.startswith("Multi") else part()}


def as_geojson(shape):
    return json.loads(json.dumps(shapely.geometry.mapping(shape)))


def features_of(geometries):
    return {"type": "FeatureCollection", "features": [{"type": "Feature", "geometry": g} for g in geometries]}


def read_all(server, geometries):
    return [feature["geometry"] for feature in regions(server, features_of(geometries))]


@pytest.mark.parametrize("size", [2, 3])
def test_what_geos_writes_gives_the_doubles_that_geos_reads(server, size):
    rng = random.Random(size)
    shapes = [shapely.geometry.shape(random_geometry(rng, size)) for _ in range(150)]
    texts = [text for shape in shapes for text in (shape.wkt, shapely.wkt.dumps(shape).lower())]
    assert read_all(server, texts) == [as_geojson(shapely.wkt.loads(text)) for text in texts]
    for options in ({}, {"big_endian": True}, {"srid": 4326}, {"srid": 3857, "big_endian": True}):
        digits = [shapely.wkb.dumps(shape, hex=True, **options) for shape in shapes]
        assert read_all(server, digits) == list(map(as_geojson, shapes))
    summary = server.get(LAYER).json()
    assert server.put(f"{LAYER}?crs=3857", features_of(map(as_geojson, shapes))).json() == summary


def test_what_psql_prints_is_a_layer(server, postgres):
    rng = random.Random(4)
    originals = [random_geometry(rng, 3) for _ in range(40)]
    rows = ",".join(f"(ST_GeomFromGeoJSON('{json.dumps(original)}'))" for original in originals)
    writers = ["{}", "ST_AsBinary({})", "ST_AsEWKB({}, 'XDR')", "ST_AsText({}, 30)", "ST_AsEWKT({}, 30)"]
    columns = [writer.format(shape) for writer in writers for shape in ("g", "ST_Force4D(g)")]
    queries = "".join(f"SELECT {column} FROM (VALUES {rows}) AS shapes(g);" for column in columns)
    printed = postgres.sql(f"BEGIN; CREATE EXTENSION postgis; {queries} ROLLBACK;")
    assert [feature["geometry"] for feature in regions(server, printed)] == originals * len(columns)


def pack(order, code, *rest, layout=""):
    return struct.pack(f"{order}BI{layout}", order == "<", code, *rest).hex()


@pytest.mark.parametrize("order", "<>")
@pytest.mark.parametrize(
    "extra, numbers, kept",
    [(0, 2, 2), (1000, 3, 3), (2000, 3, 2), (3000, 4, 3), (1 << 31, 3, 3), (1 << 30, 3, 2), (3 << 30, 4, 3)],
)
def test_wkb_has_z_and_m_by_iso_code_or_by_flag(server, order, extra, numbers, kept):
    values = [0.1, -2.5, 7.0, 9.0]
    other = "<" if order == ">" else ">"
    points = [pack(each, 1 + extra, *values[:numbers], layout="d" * numbers) for each in (order, other)]
    digits = pack(order, 4 + extra, 2, layout="I") + "".join(points)
    assert geometry(server, digits) == {"type": "MultiPoint", "coordinates": [values[:kept]] * 2}


@pytest.mark.parametrize(
    "text, kind, contents",
    [
        ("SRID=4326;POINT(1 2)", "Point", [1, 2]),
        ("srid=-1 ; point\t( +1.  .5E1 )", "Point", [1, 5]),
        ("POINT(1 2 3)", "Point", [1, 2, 3]),
        ("POINT(1 2 3 4)", "Point", [1, 2, 3]),
        ("PointZ (1 2 3)", "Point", [1, 2, 3]),
        ("POINT Z (1 2 NaN)", "Point", [1, 2]),
        ("POINTM(1 2 3)", "Point", [1, 2]),
        ("POINT M (1 2 -1e38)", "Point", [1, 2]),
        ("PointZM (1 2 3 nan)", "Point", [1, 2, 3]),
        ("POINT Z EMPTY", "Point", []),
        (pack("<", 1, math.nan, math.nan, layout="dd"), "Point", []),
        ("MULTIPOINT(1 2,EMPTY,3 4)", "MultiPoint", [[1, 2], [3, 4]]),
        ("MULTIPOINT ((1 2), EMPTY, (3 4))", "MultiPoint", [[1, 2], [3, 4]]),
        ("LINEARRING (0 0, 1 0, 0 1, 0 0)", "LineString", [[0, 0], [1, 0], [0, 1], [0, 0]]),
        ("polygon empty", "Polygon", []),
        ("MultiPolygon (EMPTY,\r\n ((0 0, 1 0, 0 1)))", "MultiPolygon", [[[[0, 0], [1, 0], [0, 1], [0, 0]]]]),
        ("TIN(((0 0,1 0,0 1)))", "MultiPolygon", [[[[0, 0], [1, 0], [0, 1], [0, 0]]]]),
        ("GEOMETRYCOLLECTION EMPTY", "GeometryCollection", []),
        (pack(">", 7, 0, layout="I"), "GeometryCollection", []),
        (
            "GEOMETRYCOLLECTIONM(POINT(1 2 3))",
            "GeometryCollection",
            [{"type": "Point", "coordinates": [1, 2]}],
        ),
    ],
)
def test_each_dialect_is_read_bare_and_in_a_string(server, text, kind, contents):
    expected = {"type": kind, "geometries" if kind == "GeometryCollection" else "coordinates": contents}
    for body in (text, f"\ufeff {text}\r\n", json.dumps(text), json.dumps(text).replace("1", "\\u0031")):
        assert geometry(server, body) == expected


@pytest.mark.parametrize("prefix", ["", "\\x", "\\\\x", "0x"])
def test_rows_of_hex_are_one_region_each(server, prefix):
    shapes = [shapely.geometry.box(x, 0, x + 1, 1) for x in range(3)]
    rows = [prefix + shape.wkb.hex() for shape in shapes]
    for separator in ("\n", "\r\n", ""):
        found = regions(server, separator.join(rows) + separator)
        assert [feature["geometry"] for feature in found] == list(map(as_geojson, shapes))
    assert read_all(server, rows) == list(map(as_geojson, shapes))


@pytest.mark.parametrize("write", [lambda shape: shape.wkt, lambda shape: shape.wkb_hex])
def test_every_route_answers_as_it_does_for_geojson(server, write):
    area = shapely.wkt.loads("POLYGON((0 0,8 0,8 8,4 5,0 8,0 0),(1 1,2 1,2 2,1 1))")
    points = shapely.geometry.MultiPoint([(1, 3, 0), (4, 7, 0), (7, 1, 2)])
    mesh = {"vertices": [[0, 0, 0], [9, 0, 0], [0, 9, 0]], "triangles": [[0, 1, 2]]}

    def answers(form):
        requests = [
            ("locate", {"regions": form(area), "points": form(points)}),
            ("layers/world/locate", {"points": form(points)}),
            ("layers/world/locate", {"points": features_of(map(form, points.geoms))}),
            ("decompose", {"geometry": form(area)}),
            ("collide", {"shapes": [{"geometry": form(area)}, {"geometry": form(points)}]}),
            ("triangulate", {"geometry": form(area)}),
            ("triangulate", {"points": form(points)}),
            ("sample", {**mesh, "points": form(points)}),
            ("sample", {**mesh, "points": form(points), "space": "3d"}),
        ]
        return [{**server.post(f"/v1/{path}", body).json(), "version": None} for path, body in requests]

    assert answers(write) == answers(as_geojson)


def test_an_empty_point_keeps_its_place_and_lines_are_not_points(server):
    reply = server.post("/v1/locate", {"regions": SQUARE, "points": "MULTIPOINT(EMPTY,1 1,9 9)"}).json()
    assert reply["matches"] == [None, 0, None]
    for points in (SQUARE, "LINESTRING(0 0,1 1)"):
        problem = server.post("/v1/locate", {"regions": SQUARE, "points": points}).problem(422, "unusable")
        assert problem["pointer"] == "/points"


def test_a_file_and_a_single_region_may_be_wkt(start, tmp_path):
    (tmp_path / "square.wkt").write_text(SQUARE + "\n")
    server = start("--layer", f"square={tmp_path / 'square.wkt'}")
    assert server.get("/v1/layers/square/locate?x=1&y=1").json()["match"] == 0
    regions(server, "POINT(0 0)")
    server.put(f"{LAYER}/regions/7", SQUARE).json(201)
    assert server.get(f"{LAYER}/regions/7").json()["geometry"] == {"type": "Polygon", "coordinates": [RING]}


@pytest.mark.parametrize(
    "text, code, character, cause",
    [
        ("POLYGN((0 0))", "bad_geometry", 1, "POLYGN"),
        ("POLYGON(0 0,1 1)", "bad_geometry", 9, "`(` or EMPTY"),
        ("POLYGON((0 0,1 0,1 1)", "bad_geometry", 22, "the text ends"),
        ("POLYGON((0 0,1 0 1 1,0 1))", "bad_geometry", 14, "4 numbers"),
        ("POINT(1,5 2,5)", "bad_geometry", 8, "number for y"),
        ("POINT(1 2x)", "bad_geometry", 9, "2x"),
        ("POINT Z (1 2)", "bad_geometry", 10, "2 numbers"),
        ("SRID=4326 POINT(1 2)", "bad_geometry", 11, "`;`"),
        ("POINT(1 inf)", "bad_coordinate", 7, "2^120"),
        ("LINESTRING(nan nan,1 1)", "bad_coordinate", 12, "nan"),
        ("CurvePolygonZ (CircularString (0 0 0))", "unusable", 1, "CURVEPOLYGON"),
        ("GEOMETRYCOLLECTION(CIRCULARSTRING EMPTY)", "unusable", 20, "CIRCULARSTRING"),
        ("GEOMETRYCOLLECTION(" * 33, "too_deep", 19 * 32 + 1, "32"),
        (pack("<", 7, 1, layout="I") * 40, "too_deep", 18 * 32 + 1, "32"),
        (pack("<", 1012, 0, layout="I"), "unusable", 1, "MULTISURFACE"),
        (pack("<", 99), "bad_geometry", 3, "99"),
        (pack("<", 2, 2**32 - 1, layout="I"), "bad_geometry", 11, "4294967295"),
        (pack("<", 6, 1, layout="I") + pack("<", 2, 0, layout="I"), "bad_geometry", 19, "LINESTRING"),
        (pack("<", 1, 1, 2, layout="dd")[:-1], "bad_geometry", 42, "the digits end"),
        (pack("<", 1, 1, 2, layout="dd")[:-1] + "g", "bad_geometry", 42, "`g`"),
    ],
)
def test_an_error_says_what_and_where(server, text, code, character, cause):
    status = 422 if code in ("unusable", "bad_coordinate") else 400
    bare = server.put(LAYER, text).problem(status, code)
    quoted = server.post("/v1/decompose", {"geometry": text}).problem(status, code)
    assert f"at character {character}:" in bare["detail"] and cause in bare["detail"]
    assert (bare["column"], quoted["pointer"], quoted["detail"]) == (character, "/geometry", bare["detail"])


def test_a_geometry_cut_short_anywhere_is_refused(server):
    text = "GEOMETRYCOLLECTION(MULTIPOINT Z(1 2 3),MULTIPOLYGON(((0 0,1 0,0 1,0 0))),LINESTRING EMPTY)"
    for whole in (text, shapely.wkt.loads(text).wkb_hex):
        for part in [whole[:size] for size in range(len(whole))] + [whole + " 00"]:
            server.post("/v1/decompose", {"geometry": part}).problem(400, "bad_geometry")


FEATURES = [
    {"type": "Feature", "id": 2**64 + 1, "properties": {"a": "é"}, "geometry": None},
    {
        "type": "Feature",
        "id": "b",
        "properties": None,
        "geometry": {"type": "Polygon", "coordinates": [RING]},
    },
    {"type": "Feature", "id": 3, "properties": {}, "geometry": {"type": "Point", "coordinates": [1, 2]}},
]
LINES = [json.dumps(feature) for feature in FEATURES]


def test_geojson_is_read_as_tools_save_it(server):
    features = [{"bbox": [0, 0, 4, 4], **feature} for feature in FEATURES]
    crs = {"type": "name", "properties": {"name": "urn:ogc:def:crs:OGC:1.3:CRS84"}}
    saved = {"type": "FeatureCollection", "name": "a", "crs": crs, "bbox": [0, 0, 4, 4], "features": features}
    text = json.dumps(saved, sort_keys=True, indent="\t", ensure_ascii=False)
    assert regions(server, "\ufeff" + text.replace("\n", "\r\n")) == FEATURES


@pytest.mark.parametrize(
    "body",
    [
        "\n".join(LINES),
        "".join(LINES),
        json.dumps(FEATURES),
        "\ufeff\r\n" + "\r\n\r\n".join(LINES) + "\r\n",
        "".join(f"\x1e{line}\n" for line in LINES),
        "\n".join(json.dumps(feature, indent=2) for feature in FEATURES),
    ],
)
def test_a_sequence_of_features_is_a_collection(server, body):
    for media_type in ("application/json", "application/x-ndjson", "application/geo+json-seq", "text/plain"):
        assert regions(server, body, {"Content-Type": media_type}) == FEATURES


@pytest.mark.parametrize(
    "line, code",
    [
        (LINES[1][:-1], "malformed_json"),
        (LINES[1][:12], "malformed_json"),
        (LINES[1] + ",", "malformed_json"),
        (LINES[1].replace("Polygon", "Blob"), "bad_geometry"),
        (LINES[1].replace('"b"', "true"), "wrong_type"),
    ],
)
def test_a_fault_in_a_sequence_names_its_line(server, line, code):
    assert server.put(LAYER, "\r\n".join([LINES[0], "", line, LINES[2]])).problem(400, code)["line"] == 3


@pytest.mark.parametrize(
    "route, form",
    [
        ("layers/world/locate", '{"points": ...}'),
        ("locate", '{"regions": ...}'),
        ("collide", '{"shapes": [{"geometry": ...}]}'),
    ],
)
def test_a_geometry_sent_as_the_whole_body_is_told_how_to_wrap(server, route, form):
    feature_first = json.dumps(FEATURES[1], sort_keys=True)
    for body in (features_of([SQUARE]), feature_first, "\n".join(LINES), RING, SQUARE, json.dumps(SQUARE)):
        assert form in server.post(f"/v1/{route}", body).problem(400, "missing_option")["detail"]
    server.post(f"/v1/{route}", {"type": "fast"}).problem(400, "unknown_option")


@pytest.mark.parametrize(
    "route, form", [("decompose", '{"geometry": ...}'), ("triangulate", '{"points": ...}')]
)
def test_positions_are_no_file_and_must_be_wrapped(server, route, form):
    assert form in server.post(f"/v1/{route}", RING).problem(400, "missing_option")["detail"]
    server.post(f"/v1/{route}", {"type": "fast"}).problem(400, "unknown_option")


@pytest.mark.parametrize(
    "target, rest",
    [
        ("/v1/layers/world/locate", {}),
        ("/v1/triangulate", {}),
        ("/v1/sample", {"vertices": [[0, 0], [90, 0], [0, 90]], "triangles": [[0, 1, 2]]}),
        (
            "/v1/sample",
            {"vertices": [[0, 0, 0], [9, 0, 0], [0, 90, 0]], "triangles": [[0, 1, 2]], "space": "3d"},
        ),
    ],
)
def test_points_may_be_a_plain_array_of_features_or_points(server, target, rest):
    positions = [[2.35, 48.85, 0], [-30, 0, 0], [13.4, 52.5, 0]]
    points = [{"type": "Point", "coordinates": position} for position in positions]
    features = [{"type": "Feature", "properties": {}, "geometry": point} for point in points]
    expected = server.post(target, {"points": positions, **rest}).json()
    for form in points, features:
        assert server.post(target, {"points": form, **rest}).json() == expected
    problem = server.post(target, {"points": [{"lon": 1, "lat": 2}], **rest}).problem(400)
    assert problem["pointer"] == "/points/0"

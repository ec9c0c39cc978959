"""Coordinate systems: what a layer declares, converting uploads, queries and replies, and metres on a map."""

import json
import math
import os
import random
import struct
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import quote

import numpy as np
import pyproj
import pytest
import shapely.geometry
import shapely.wkb

from harness import OCTETS, wait_until
from shapes import box, feature, packed, polygon

CSV = {"Content-Type": "text/csv"}
LONDON = polygon(box(-30000, 6690000, 10000, 6730000))
MANHATTAN = polygon(box(980000, 200000, 1000000, 220000))
EARTH = pyproj.Geod(ellps="WGS84")


def mercator(lon, lat):
    """By the formula, so that not every test rests on PROJ."""
    return [6378137 * math.radians(lon), 6378137 * math.asinh(math.tan(math.radians(lat)))]


def transformer(source, target):
    return pyproj.Transformer.from_crs(source, target, always_xy=True)


def named(name):
    return {"type": "name", "properties": {"name": name}}


def collection(*features, **members):
    return {"type": "FeatureCollection", **members, "features": list(features)}


def codes(reply):
    listed = [code for code in reply.headers.get("Trigon-Warnings", "").split(", ") if code]
    if reply.headers.get_content_type() == "application/json":
        assert set(listed) <= {warning["code"] for warning in json.loads(reply.body).get("warnings", [])}
    return listed


@pytest.fixture(scope="module")
def london(server):
    server.put("/v1/layers/london?crs=EPSG:3857", {**feature(LONDON), "id": "london"}).json(201)
    return "/v1/layers/london"


def upload(server, body, query=""):
    reply = server.put(f"/v1/layers/a{query}", body)
    assert reply.status in (200, 201), reply.body
    return json.loads(reply.body)


SHAPE = shapely.geometry.shape(MANHATTAN)
DECLARATIONS = {
    "urn": collection(feature(MANHATTAN), crs=named("urn:ogc:def:crs:EPSG::2263")),
    "code": collection(feature(MANHATTAN), crs=named("epsg:2263")),
    "url": collection(feature(MANHATTAN), crs=named("http://www.opengis.net/def/crs/EPSG/0/2263")),
    "with heights": collection(feature(MANHATTAN), crs=named("EPSG:2263+6360")),
    "draft": collection(feature(MANHATTAN), crs={"type": "EPSG", "properties": {"code": 2263}}),
    "after the features": {**collection(feature(MANHATTAN)), "crs": named("EPSG:2263")},
    "on the feature": {**feature(MANHATTAN), "crs": named("EPSG:2263")},
    "on the geometry": {"crs": named("EPSG:2263"), **MANHATTAN},
    "twice": collection(
        feature({**MANHATTAN, "crs": named("EPSG:2263")}), crs=named("urn:ogc:def:crs:EPSG::2263")
    ),
    "Esri's WKT": collection(feature(MANHATTAN), crs=named(pyproj.CRS(2263).to_wkt("WKT1_ESRI"))),
    "PROJJSON": collection(feature(MANHATTAN), crs=pyproj.CRS(2263).to_json_dict()),
    "EWKT": f"SRID=2263;{SHAPE.wkt}",
    "EWKB": shapely.wkb.dumps(SHAPE, hex=True, srid=2263),
}


@pytest.mark.parametrize("body", DECLARATIONS.values(), ids=DECLARATIONS)
def test_a_declared_system_is_kept_and_converts(server, body):
    summary = upload(server, body)
    assert (summary["crs"], summary["warnings"]) == ("EPSG:2263", [])
    assert summary["bbox"] == [980000, 200000, 1000000, 220000]
    assert server.get("/v1/layers/a/locate?lon=-73.9857&lat=40.7484").json()["match"] == 0
    assert upload(server, body, "?to_crs=4326")["crs"] == "EPSG:4326"
    regions = server.get("/v1/layers/a/regions").json()
    expected = [transformer(2263, 4326).transform(*point) for point in MANHATTAN["coordinates"][0]]
    assert np.allclose(regions["features"][0]["geometry"]["coordinates"][0], expected, rtol=0, atol=1e-9)
    assert "2263" not in json.dumps(regions) and "crs" not in regions


def test_the_option_overrides_the_file_and_changes_the_version(server):
    body = collection(feature(MANHATTAN), crs=named("urn:ogc:def:crs:OGC:1.3:CRS84"))
    wrong = upload(server, body)
    assert (wrong["crs"], [warning["code"] for warning in wrong["warnings"]]) == (
        "EPSG:4326",
        ["out_of_range"],
    )
    right = upload(server, body, "?crs=EPSG:2263")
    assert (right["crs"], right["warnings"]) == ("EPSG:2263", [])
    assert len({wrong["version"], right["version"], upload(server, feature(MANHATTAN))["version"]}) == 3


@pytest.mark.parametrize(
    "name", ["EPSG:999999", "foo", "a:b", "EPSG:5703", "EPSG:4978", "+proj=nope", "GEOGCS["]
)
def test_an_unknown_system_is_refused_as_an_option_and_warned_of_in_a_file(server, london, name):
    for reply in (
        server.put(f"/v1/layers/b?crs={quote(name)}", LONDON),
        server.put(f"/v1/layers/b?to_crs={quote(name)}", LONDON),
        server.post(f"{london}/locate", {"points": [], "crs": name}),
        server.get(f"{london}/regions?to_crs={quote(name)}"),
    ):
        assert name in reply.problem(400, "bad_option")["detail"]
    body = collection(feature(LONDON), crs=named(name))
    assert name in server.put("/v1/layers/b?to_crs=4326", body).problem(422, "unusable")["detail"]
    server.get("/v1/layers/b").problem(404)
    summary = upload(server, body)
    assert (summary["crs"], [warning["code"] for warning in summary["warnings"]]) == (None, ["unknown_crs"])


def test_two_systems_in_one_file_are_refused(server):
    body = f"SRID=2263;{SHAPE.wkt}\nSRID=3857;{SHAPE.wkt}"
    detail = server.put("/v1/layers/b", body).problem(422, "unusable")["detail"]
    assert "EPSG:2263" in detail and "EPSG:3857" in detail
    assert upload(server, body, "?crs=2263")["regions"] == 2


@pytest.mark.parametrize("target", [4326, 3857])
def test_a_projected_file_with_no_system_is_not_converted_as_degrees(server, target):
    assert "`crs`" in server.put(f"/v1/layers/b?to_crs={target}", MANHATTAN).problem(422)["detail"]


def test_a_system_with_no_code_comes_back_as_wkt_and_uploads_again(server):
    definition = "+proj=aeqd +lat_0=12.5 +lon_0=33.25 +datum=WGS84"
    first = upload(server, polygon(box(-1000, -1000, 1000, 1000)), f"?crs={quote(definition)}")
    assert pyproj.CRS(first["crs"]) == pyproj.CRS(definition)
    assert upload(server, server.get("/v1/layers/a/regions").body)["version"] == first["version"]
    assert server.get("/v1/layers/a/locate?lon=33.251&lat=12.501").json()["match"] == 0


def test_regions_are_downloaded_in_a_system_with_no_code(server):
    definition = "+proj=aeqd +lat_0=12.5 +lon_0=33.25 +datum=WGS84"
    wkt = upload(server, polygon(box(0, 0, 1, 1)), f"?crs={quote(definition)}")["crs"]
    upload(server, polygon(box(33.25, 12.5, 34, 13)))
    (converted,) = server.get(f"/v1/layers/a/regions?to_crs={quote(wkt)}").json()["features"]
    assert min(math.hypot(*at) for at in converted["geometry"]["coordinates"][0]) < 1e-6
    server.get(f"/v1/layers/a/regions?to_crs={'x' * (2**14 + 1)}").problem(400, "bad_option")


def test_a_definition_cannot_make_the_server_open_a_file(server, london, tmp_path):
    """Opening a pipe that nobody writes to would hang the request."""
    os.mkfifo(pipe := tmp_path / "grid")
    for definition in (
        f"+proj=longlat +ellps=clrk66 +nadgrids={pipe}",
        f"+proj=longlat +ellps=clrk66 +nadgrids=/usr/share/proj/../../..{pipe}",
        f"+proj=longlat +init={pipe}:1",
    ):
        reply = server.post(f"{london}/locate", {"points": [[-0.12, 51.5]], "crs": definition})
        assert reply.status in (400, 422), reply.body


def test_every_format_of_points_converts_as_the_formula_does(server, london):
    rng = random.Random(1)
    points = [[rng.uniform(-0.4, 0.2), rng.uniform(51.3, 51.7)] for _ in range(40000)]
    inside = [-30000 < x < 10000 and 6690000 < y < 6730000 for x, y in (mercator(*point) for point in points)]
    assert 0.2 < np.mean(inside) < 0.8
    reply = server.post(f"{london}/locate", {"points": [*points, None], "crs": "EPSG:4326"})
    assert [match == "london" for match in reply.json()["matches"]] == [*inside, False] and not codes(reply)
    reply = server.post(f"{london}/locate?crs=WGS84", packed(points), OCTETS)
    assert [index == 0 for (index,) in struct.iter_unpack("<i", reply.body)] == inside
    rows = "".join(f"{x!r},{y!r}\n" for x, y in points)
    for target, header in (f"{london}/locate?crs=4326", "x,y\n"), (f"{london}/locate", "lon,lat\n"):
        lines = server.post(target, header + rows, CSV).body.decode().splitlines()[1:]
        assert [line.endswith("london") for line in lines] == inside


def test_x_is_east_though_the_authority_puts_north_first(server):
    """EPSG:31468 lists the northing first."""
    x, y = transformer(4326, 31468).transform(11.58, 48.14)
    assert 4e6 < x < 5e6 < y
    upload(server, polygon(box(x - 50, y - 50, x + 50, y + 50)), "?crs=EPSG:31468")
    assert server.get("/v1/layers/a/locate?lon=11.58&lat=48.14").json()["match"] == 0
    reply = server.get(f"/v1/layers/world/locate?x={x}&y={y}&crs=EPSG:31468&select=properties.name")
    assert reply.json()["match"] == "Germany"


def test_points_that_declare_a_system_are_converted(server, london):
    multipoint = {"type": "MultiPoint", "coordinates": [[-0.12, 51.5]]}
    point = feature({"type": "Point", "coordinates": [-0.12, 51.5]})
    crs = named("EPSG:4326")
    for points in "SRID=4326;POINT(-0.12 51.5)", {**multipoint, "crs": crs}, collection(point, crs=crs):
        assert server.post(f"{london}/locate", {"points": points}).json()["matches"] == ["london"]


def test_a_declaration_changes_nothing_where_layer_and_points_may_share_a_small_plane(server):
    upload(server, polygon(box(0, 0, 10, 10)))
    assert server.post("/v1/layers/a/locate", {"points": "SRID=3857;POINT(20 20)"}).json()["matches"] == [
        None
    ]


def test_degrees_sent_to_a_projected_layer_get_a_warning(server, london):
    upload(server, MANHATTAN)
    for layer in london, "/v1/layers/a":
        assert codes(server.post(f"{layer}/locate", {"points": [[-0.12, 51.5], None]})) == [
            "looks_like_degrees"
        ]
        assert codes(server.post(f"{layer}/locate", packed([[-0.12, 51.5]]), OCTETS)) == [
            "looks_like_degrees"
        ]
        assert codes(server.get(f"{layer}/locate?x=-0.12&y=51.5")) == ["looks_like_degrees"]
        shapes = {"shapes": [{"geometry": "LINESTRING(-0.12 51.5,0 51)"}]}
        assert codes(server.post(f"{layer}/collide", shapes)) == ["looks_like_degrees"]
        assert codes(server.post(f"{layer}/locate", {"points": [[-0.12, 51.5], [5000, 5000]]})) == []
        assert codes(server.post(f"{layer}/locate", {"points": []})) == []
    assert codes(server.get("/v1/layers/a/locate?lon=-73.98&lat=40.75")) == ["looks_like_degrees"]
    assert "upload" in server.get("/v1/layers/a/locate?x=0&y=0&crs=4326").problem(422, "unusable")["detail"]
    assert codes(server.put("/v1/layers/a/regions/b", polygon(box(0, 0, 1, 1)))) == ["looks_like_degrees"]
    for other in polygon(box(500, 500, 900, 900)), "POINT(1 2)":
        upload(server, other)
        assert codes(server.get("/v1/layers/a/locate?x=5&y=5")) == []


def test_names_of_degrees_with_projected_values_are_not_converted(server, london):
    assert server.get(f"{london}/locate?lon=-13358&lat=6710219").json()["match"] == "london"
    assert server.post(f"{london}/locate", "lon,lat\n-13358,6710219\n", CSV).body.endswith(b"london\n")


def test_degrees_that_cannot_be_get_a_warning(server):
    assert codes(server.get("/v1/layers/world/locate?lat=139.69&lon=35.69")) == ["out_of_range"]
    upload(server, polygon(box(0, 0, 10, 10)), "?crs=4326")
    assert codes(server.post("/v1/layers/a/locate", {"points": [[5, 5], [980000, 200000]]})) == [
        "out_of_range"
    ]
    assert codes(server.post("/v1/layers/a/locate", {"points": [[5, 5], [350, -90], None]})) == []


def test_a_point_that_cannot_be_converted_is_named(server, london):
    points = [[0, 0]] * 20000 + [[35, 139]]
    problem = server.post(f"{london}/locate", {"points": points, "crs": "4326"}).problem(
        422, "bad_coordinate"
    )
    assert problem["pointer"] == "/points/20000" and "[35,139]" in problem["detail"]
    problem = server.post(f"{london}/locate?crs=4326", packed(points), OCTETS).problem(422, "bad_coordinate")
    assert problem["detail"].startswith("point 20000:")
    rows = "x,y\n500000,0\n1e30,1e30\n"
    assert server.post(f"{london}/locate?crs=32618", rows, CSV).problem(422, "bad_coordinate")["line"] == 3
    reply = server.post(f"{london}/locate?crs=32618&on_error=skip", rows, CSV)
    assert reply.body.endswith(b"1e30,1e30,\n") and "out_of_range" in codes(reply)
    body = collection(feature(polygon(box(0, 0, 1, 1))), feature(polygon(box(0, 0, 1, 95))))
    assert server.put("/v1/layers/b?to_crs=3857", body).problem(422)["pointer"] == "/features/1"


def test_a_place_off_the_layers_map_matches_nothing(server):
    upload(server, polygon(box(-1e5, -1e5, 1e5, 1e5)), "?crs=" + quote("+proj=ortho +datum=WGS84"))
    reply = server.post("/v1/layers/a/locate", "lon,lat\n0,0\n170,0\n", CSV)
    assert reply.body.splitlines()[1:] == [b"0,0,0", b"170,0,"] and codes(reply) == ["out_of_range"]


def test_datums_with_no_known_shift_get_a_warning(server, london):
    odd = "+proj=longlat +ellps=clrk66"
    assert codes(server.post(f"{london}/locate", {"points": [[0, 0]], "crs": odd})) == ["unknown_datum_shift"]
    reply = server.put(f"/v1/layers/a?crs={quote(odd)}&to_crs=4326", polygon(box(0, 0, 1, 1)))
    assert codes(reply) == ["unknown_datum_shift"]


def test_a_planar_distance_after_converting_says_whose_units_it_has(server, london):
    reply = server.get(f"{london}/locate?lon=0.1&lat=51.5&nearest=5000")
    assert reply.json()["distance"] == pytest.approx(mercator(0.1, 51.5)[0] - 10000)
    assert codes(reply) == ["distance_in_layer_units"]


def test_downloads_name_their_system_and_convert_every_kind_of_geometry(server):
    line = {"type": "LineString", "coordinates": [[1, 2, 30], [3, 4, 40]], "bbox": [1, 2, 3, 4], "note": 1}
    mixed = {"type": "GeometryCollection", "geometries": [polygon(box(0, 0, 1, 1)), line]}
    upload(server, collection(feature(mixed), feature(polygon([[0, 0, 7], [2, 0, 8], [0, 2, 9], [0, 0, 7]]))))
    regions = server.get("/v1/layers/a/regions?to_crs=EPSG:3857").json()
    assert regions["crs"] == named("urn:ogc:def:crs:EPSG::3857")
    converted = regions["features"][0]["geometry"]["geometries"][1]
    assert sorted(converted) == ["coordinates", "note", "type"]
    assert np.allclose(converted["coordinates"], [[*mercator(1, 2), 30], [*mercator(3, 4), 40]])
    one = server.get("/v1/layers/a/regions/1?to_crs=EPSG:3857").json()
    assert one == {**regions["features"][1], "crs": regions["crs"]}
    assert np.allclose(one["geometry"]["coordinates"][0][1], [*mercator(2, 0), 8])
    assert upload(server, regions)["crs"] == "EPSG:3857"
    assert server.get("/v1/layers/a/regions").json() == regions
    upload(server, regions, "?to_crs=4326")
    back = server.get("/v1/layers/a/regions/0").json()["geometry"]["geometries"][1]
    assert np.allclose(back["coordinates"], line["coordinates"])


def test_a_region_and_shapes_come_into_the_layers_system(server):
    upload(server, LONDON, "?crs=3857")
    paris = shapely.geometry.box(2.2, 48.8, 2.5, 48.9)
    for name, query, body in ("b", "?crs=4326", paris.wkt), ("c", "", f"SRID=4326;{paris.wkt}"):
        server.put(f"/v1/layers/a/regions/{name}{query}", body).json(201)
        stored = server.get(f"/v1/layers/a/regions/{name}").json()["geometry"]["coordinates"][0]
        assert np.allclose(stored, [mercator(*point) for point in paris.exterior.coords])
    shapes = [
        {"geometry": "LINESTRING(-0.12 51.5,2.35 48.85)"},
        {"geometry": "LINESTRING(0 0,1 0)", "angle": math.pi / 2, "position": [2.35, 48]},
        {"circle": {"center": [-0.12, 51.5], "radius": 0}},
    ]
    reply = server.post("/v1/layers/a/collide", {"shapes": shapes, "crs": "EPSG:4326"})
    assert reply.json()["matches"] == [[0, "b", "c"], ["b", "c"], [0]] and not codes(reply)
    declared = [{"geometry": "SRID=4326;POINT(-0.12 51.5)"}, {"geometry": "POINT(0 6700000)"}]
    assert server.post("/v1/layers/a/collide", {"shapes": declared}).json()["matches"] == [[0], [0]]
    circle = {"shapes": [{"circle": {"radius": 1}}], "crs": "EPSG:4326"}
    assert server.post("/v1/layers/a/collide", circle).problem(422, "unusable")["pointer"] == "/shapes/0"


def test_inline_regions_have_a_system_too(server):
    body = {"regions": {**LONDON, "crs": named("EPSG:3857")}, "points": [[-0.12, 51.5]], "crs": "EPSG:4326"}
    assert server.post("/v1/locate", body).json()["matches"] == [0]


@pytest.mark.parametrize(
    "code, centre, size",
    [
        (3857, (20, 70), 3e4),  # three times as large on the map
        (3857, (0, 50), 2e6),
        (2263, (-74, 40.7), 3e4),  # in feet
        (6933, (10, 60), 3e4),  # equal area, and three times as wide as high
        (3031, (0, -90), 1e5),
        (4807, (2.3, 48.8), 0.3),  # grads from Paris
    ],
)
@pytest.mark.parametrize("edits", [0, 3])
def test_metres_on_a_projected_layer_are_geodesics(server, code, centre, size, edits):
    rng = np.random.default_rng(code)
    middle = np.array(transformer(4326, code).transform(*centre))
    triangles = [middle + size * (rng.uniform(-1, 1, 2) + rng.uniform(-0.2, 0.2, (3, 2))) for _ in range(8)]
    features = [feature(polygon([*corners.tolist(), corners[0].tolist()])) for corners in triangles]
    upload(server, collection(*features[: 8 - edits]), f"?crs={code}")
    for index in range(8 - edits, 8):
        server.put(f"/v1/layers/a/regions/{index}", features[index]).json(201)
    to_degrees = transformer(code, 4326).transform

    def metres(point, a, b):
        """The least over the edge, by sampling ever more closely."""
        low, high = 0, 1
        for _ in range(5):
            shares = np.linspace(low, high, 41)
            lons, lats = to_degrees(*(a + shares[:, None] * (b - a)).T)
            distances = EARTH.inv(*np.broadcast_arrays(*to_degrees(*point), lons, lats))[2]
            best = distances.argmin()
            low, high = shares[max(best - 1, 0)], shares[min(best + 1, 40)]
        return distances.min()

    points = middle + size * rng.uniform(-1.5, 1.5, (12, 2))
    expected = [
        [min(metres(point, corners[side - 1], corners[side]) for side in range(3)) for corners in triangles]
        for point in points
    ]
    limit = float(np.median(np.min(expected, axis=1)))
    for reach in 2e7, limit:
        reply = server.post("/v1/layers/a/locate", {"points": points.tolist(), "nearest_m": reach}).json()
        for distances, match, distance in zip(expected, reply["matches"], reply["distances"]):
            if min(distances) > reach and distance != 0:
                assert (match, distance) == (None, None)
            elif distance != 0:
                assert match == np.argmin(distances)
                assert distance == pytest.approx(min(distances), abs=0.002, rel=1e-6)


def test_the_system_outlasts_edits_and_restarts_and_reaches_replicas(start, store):
    writer, replica = start("--store", store.where), start("--store", store.where)
    writer.put("/v1/layers/a", DECLARATIONS["urn"]).json(201)
    version = writer.put("/v1/layers/a/regions/b?crs=4326", polygon(box(-74.2, 40.5, -74.1, 40.6))).json(201)
    wait_until(lambda: replica.get("/v1/layers/a").status == 200)
    for reader in replica, start("--store", store.where):
        summary = reader.get("/v1/layers/a", {"If-Match": f'"{version["version"]}"'}).json()
        assert summary["crs"] == "EPSG:2263"
        assert reader.get("/v1/layers/a/locate?lon=-74.15&lat=40.55").json()["match"] == "b"


@pytest.mark.concurrent
def test_many_systems_at_once_each_give_their_own_answer(server):
    def ask(zone):
        lon = 6 * (zone % 40) - 177
        x, y = transformer(4326, 32601 + zone % 40).transform(lon, 45)
        projected = server.post(
            "/v1/layers/world/locate", {"points": [[x, y]], "crs": f"{32601 + zone % 40}"}
        )
        return projected.json()["matches"], server.post("/v1/layers/world/locate", {"points": [[lon, 45]]})

    with ThreadPoolExecutor(4) as pool:
        answers = list(pool.map(ask, range(80)))
    assert all(matches == plain.json()["matches"] for matches, plain in answers)
    assert len({matches[0] for matches, _ in answers}) > 3


def test_a_csv_file_with_both_kinds_of_columns_suits_every_layer(server):
    upload(server, {**feature(MANHATTAN), "id": "ny"}, "?crs=2263")
    rows = "x,y,lon,lat\n988000,211000,-73.9857,40.7484\n"
    reply = server.post("/v1/layers/a,world/locate?fields=id,name", rows, CSV)
    assert reply.body.decode().splitlines()[1].split(",")[4::2] == ["ny", "United States of America"]
    other_map = "x,y,lon,lat\n585600,4511300,-73.9857,40.7484\n"
    assert server.post("/v1/layers/a/locate", other_map, CSV).body.endswith(b",ny\n")


def test_swapped_degrees_and_placeholders_are_noticed_on_a_map_that_holds_its_origin(server):
    upload(server, polygon(box(-3e6, -3e6, 3e6, 3e6)), "?crs=5070")
    problem = server.post("/v1/layers/a/locate", "lon,lat\n37.77,-122.42\n", CSV).problem(422)
    assert "swapped" in problem["detail"]
    reply = server.get("/v1/layers/a/locate?lon=37.77&lat=-122.42")
    assert (reply.json()["match"], codes(reply)) == (None, ["out_of_range"])
    reply = server.post("/v1/layers/a/locate", "lon,lat\n-122.42,37.77\n" + "-9999,-9999\n" * 2, CSV)
    assert [line.split(b",")[2] for line in reply.body.splitlines()[1:]] == [b"0", b"", b""]


def test_swapped_points_get_a_warning_on_a_layer_of_unknown_system(server):
    assert codes(server.post("/v1/layers/world/locate", {"points": [[35.6, 139.7]]})) == ["out_of_range"]
    upload(server, polygon(box(0, 0, 10, 10)))
    assert codes(server.post("/v1/layers/a/locate", {"points": [[5, 500]]})) == []


def test_one_features_system_is_not_taken_for_anothers_in_a_patch(server):
    upload(server, polygon(box(0, 0, 1, 1)), "?crs=4326")
    puts = [feature(f"SRID=3857;{SHAPE.wkt}", "a"), feature(polygon(box(5, 5, 6, 6)), "b")]
    assert server.patch("/v1/layers/a", {"put": puts}).problem(422, "unusable")["pointer"] == "/put/1"
    assert (
        server.patch("/v1/layers/a", {"put": collection(*puts, crs=named("EPSG:3857"))}).json()["regions"]
        == 3
    )


@pytest.mark.parametrize(
    "query, ids",
    [
        ("bbox=-180,-85,180,85&crs=4326", [0, 1]),
        ("bbox=0,-85,180,85&crs=4326", [1]),
        ("bbox=-2e7,-2e7,2e7,2e7&crs=3857", [0, 1]),
    ],
)
def test_a_box_may_cross_the_seam_of_the_layers_map(server, query, ids):
    places = feature(polygon(box(-100, 30, -90, 40))), feature(polygon(box(144, 13, 145, 14)))
    upload(server, collection(*places), "?to_crs=5070")
    assert [one["id"] for one in server.get(f"/v1/layers/a/regions?{query}").json()["features"]] == ids

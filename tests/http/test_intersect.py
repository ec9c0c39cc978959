"""Intersect, against GEOS in the plane, and against PROJ and PostGIS on the ellipsoid."""

import csv
import io
import json
import math
import random
from collections import Counter

import numpy as np
import pyproj
import pytest
import shapely.wkt
from pytest import approx
from shapely.geometry import LineString, Point, mapping, shape
from shapely.ops import transform

import files
from harness import WORLD, wait_until
from shapes import box, collection, feature, multipolygon, polygon, star

EARTH = pyproj.Geod(ellps="WGS84")
LAYER = "/v1/layers/zones"
ROUTE = LAYER + "/intersect"


def upload(server, features, query="", path=LAYER):
    server.delete(path)
    return server.put(path + query, collection(*features)).json(201)


def pairs(server, features, query=""):
    return server.post(ROUTE + query, collection(*features)).json()["pairs"]


def square(*sides, id=None, **properties):
    return feature(polygon(box(*sides)), id, **properties)


def line(*points, id=None):
    return feature({"type": "LineString", "coordinates": list(points)}, id)


def circle(centre, id=None, **member):
    return {**feature({"type": "Point", "coordinates": list(centre)}, id), **member}


def blob(draw, centre, size, corners=9):
    """A valid polygon of about that radius."""
    angles = [2 * math.pi * (step + draw.random() / 2) / corners for step in range(corners)]
    ring = [(size * draw.uniform(0.4, 1), angle) for angle in angles]
    return shape(polygon([[centre[0] + r * math.cos(a), centre[1] + r * math.sin(a)] for r, a in ring]))


def dense(ring, steps):
    ring = np.array(ring)
    return np.vstack([*(np.linspace(a, b, steps, endpoint=False) for a, b in zip(ring, ring[1:])), ring[-1:]])


def ground_size(geometry, crs, steps):
    """Of edges that are straight in their coordinates, as short geodesics. Each adds PROJ's rounding."""
    to_degrees = pyproj.Transformer.from_crs(crs, "EPSG:4326", always_xy=True).transform
    if hasattr(geometry, "geoms"):
        return sum(ground_size(part, crs, steps) for part in geometry.geoms)
    if geometry.geom_type == "LineString":
        return EARTH.line_length(*to_degrees(*dense(geometry.coords, steps).T))
    rings = [geometry.exterior, *geometry.interiors]
    shell, *holes = (
        abs(EARTH.polygon_area_perimeter(*to_degrees(*dense(ring.coords, steps).T))[0]) for ring in rings
    )
    return shell - sum(holes)


def size_of(pair):
    return pair.get("area", pair.get("length"))


def test_parcels_and_a_road(server):
    version = upload(server, [square(0, 0, 10, 10, id="AE")])["version"]
    body = collection(
        square(8, 0, 12, 2, id="p1"), square(10, 4, 12, 6, id="p2"), line([5, -5], [5, 5], id="road")
    )
    expected = [
        {"feature": "p1", "match": "AE", "area": 4, "share": 0.5},
        {"feature": "road", "match": "AE", "length": 5, "share": 0.5},
    ]
    upload(server, body["features"], path="/v1/layers/parcels")
    for sent in body, {"geometry": body}, {"layer": "parcels"}:
        assert server.post(ROUTE, sent).json() == {"pairs": expected, "version": version}
    assert server.post(ROUTE + "?layer=parcels", b"").json()["pairs"] == expected
    assert server.post(ROUTE, collection()).json()["pairs"] == []


def test_square_metres(server):
    upload(server, [square(0, 0, 5, 5)])
    (pair,) = server.post(ROUTE + "?units=m", polygon(box(-1, -1, 1, 1))).json()["pairs"]
    assert pair == {
        "feature": 0,
        "match": 0,
        "area": approx(12308463893.975, abs=0.01),
        "share": approx(0.25),
    }


def test_the_world_agrees_with_geos(start):
    server, draw = start("--layer", f"zones={WORLD}"), random.Random(1)
    countries = [shape(one["geometry"]) for one in json.loads(WORLD.read_text())["features"]]
    shapes = [
        blob(draw, (draw.uniform(-150, 150), draw.uniform(-50, 70)), 10 ** draw.uniform(-2, 1.3))
        for _ in range(200)
    ]
    shapes = [one.difference(one.centroid.buffer(one.length / 40, 2)) for one in shapes[:50]] + shapes[50:]
    shapes += [LineString(one.exterior.coords[:5]) for one in shapes[100:]]
    expected = {
        (number, region): overlap
        for number, one in enumerate(shapes)
        for region, country in enumerate(countries)
        if country.is_valid and one.intersects(country) and (overlap := one.intersection(country))
    }
    found = pairs(server, [feature(mapping(one)) for one in shapes], "?select=index&clip=true")
    found = [pair for pair in found if countries[pair["match"]].is_valid]
    assert [(pair["feature"], pair["match"]) for pair in found] == list(expected) and len(found) > 200
    for pair, overlap in zip(found, expected.values()):
        whole, clipped = shapes[pair["feature"]], shape(pair["geometry"])
        assert size_of(pair) == approx(overlap.area or overlap.length, rel=1e-8)
        assert pair["share"] == approx(size_of(pair) / (whole.area or whole.length), rel=1e-8)
        assert clipped.is_valid and clipped.geom_type == overlap.geom_type
        assert clipped.hausdorff_distance(overlap) < 1e-10


def test_a_layer_against_itself_has_no_pair_of_neighbours(start):
    server = start("--layer", f"zones={WORLD}")
    found = server.post(ROUTE, {"layer": "zones", "units": "m"}).json()["pairs"]
    own = [pair for pair in found if pair["feature"] == pair["match"]]
    assert len(own) == server.get(LAYER).json()["regions"] and {pair["share"] for pair in own} == {1}
    assert all(pair["share"] < 1e-3 for pair in found if pair not in own)


def test_a_line_along_a_boundary(server):
    upload(server, [square(0, 0, 4, 4), square(4, 0, 8, 4)])
    lines = [line([4, -2], [4, 2], [5, 2]), line([8, 4], [9, 9])]
    assert [(pair["match"], pair["length"]) for pair in pairs(server, lines)] == [(0, 2), (1, 3)]
    assert [(pair["match"], pair["length"]) for pair in pairs(server, lines, "?boundary=exclude")] == [(1, 1)]


def test_invalid_polygons_are_even_odd_and_united(server):
    upload(server, [feature(multipolygon(box(0, 0, 3, 4), box(1, 0, 4, 4)))])
    bow_tie = feature(polygon([[0, 0], [8, 4], [8, 0], [0, 4]]))
    doubled = feature(multipolygon(box(2, 0, 6, 2), box(2, 0, 6, 2)))
    reply = server.post(ROUTE, collection(bow_tie, doubled, circle([1, 1]), feature(None))).json()
    assert [(pair["area"], pair["share"]) for pair in reply["pairs"]] == [(8, 0.5), (4, 0.5)]
    codes = [(warning["region"], warning["code"]) for warning in reply["warnings"]]
    assert codes == [(0, "self_intersection"), (1, "overlapping_parts"), (2, "no_size"), (3, "no_size")]
    table = server.post(ROUTE + "?format=csv", collection(bow_tie))
    assert table.headers["Trigon-Warnings"] == "self_intersection"


def test_formats_carry_the_same_pairs(server):
    upload(
        server,
        [square(0, 0, 4, 4, id="a", zone="=A, 1", depth=2), square(0, 0, 9, 9, id="b", zone="X", depth=0)],
    )
    both = {
        "type": "GeometryCollection",
        "geometries": [polygon(box(3, 3, 5, 5)), line([0, 1], [8, 1])["geometry"]],
    }
    features = [square(2, 2, 6, 3, lot='=1"'), feature(both, lot=7), line([1, 1], [1, 5], [2, 5], [2, 1])]
    query = "?fields=zone&where.depth.gt=1&id_property=lot&clip=true"
    reply = server.post(ROUTE + query, collection(*features)).json()
    found = reply["pairs"]
    assert [warning["code"] for warning in reply["warnings"]] == ["missing_id"]
    assert [pair["feature"] for pair in found] == ['=1"', 7, 2]
    assert found[0]["match"] == {"id": "a", "properties": {"zone": "=A, 1"}}
    assert [pair["geometry"]["type"] for pair in found] == [
        "Polygon",
        "GeometryCollection",
        "MultiLineString",
    ]
    text = server.post(ROUTE + query + "&format=csv", collection(*features)).body.decode()
    header, *rows = csv.reader(io.StringIO(text))
    assert header == ["feature", "region_zone", "area", "length", "share", "wkt"]
    assert [row[:5] for row in rows] == [
        ["'=1\"", "'=A, 1", "2", "", "0.5"],
        ["7", "'=A, 1", "1", "4", "0.25"],
        ["2", "'=A, 1", "", "6", str(6 / 9)],
    ]
    assert [shapely.wkt.loads(row[5]) for row in rows] == [shape(pair["geometry"]) for pair in found]
    drawn = server.post(ROUTE + query + "&format=geojson", collection(*features)).json()["features"]
    assert [one["geometry"] for one in drawn] == [pair["geometry"] for pair in found]
    assert drawn[0]["properties"] == {"feature": '=1"', "zone": "=A, 1", "area": 2, "share": 0.5}
    upload(server, features, path="/v1/layers/parcels")
    assert server.post(ROUTE + query, {"layer": "parcels"}).json() == reply


def test_files_keep_their_attributes(server):
    upload(server, [square(-100, -100, 100, 100, id="all")])
    expected = [(name, shape(geometry).area) for name, geometry in files.GEOMETRIES.items()]
    for body in files.zipped(files.shapefile_parts()), files.csv_text():
        found = server.post(ROUTE + "?id_property=name", body).json()["pairs"]
        assert [(pair["feature"], pair["area"]) for pair in found] == expected
    assert server.post(ROUTE, b"LINESTRING(0 0,3 4)").json()["pairs"][0]["length"] == 5


@pytest.mark.parametrize(
    "crs, centre, size, steps",
    [
        ("EPSG:4326", (20, 60), 12, 2000),
        ("EPSG:4326", (-70, -33), 0.001, 4),
        ("EPSG:3857", (1e6, 8e6), 3e5, 2000),
        ("EPSG:2263", (1e6, 2e5), 300, 4),
        ("EPSG:3031", (1e4, 2e4), 5e5, 2000),
    ],
)
def test_metres_are_on_the_ground(server, crs, centre, size, steps):
    draw = random.Random(2)
    zone, parcel = blob(draw, centre, size), blob(draw, np.add(centre, size / 8), size)
    shapes = [parcel, LineString(parcel.exterior.coords)]
    upload(server, [feature(mapping(zone))], f"?crs={crs}")
    found = pairs(server, [feature(mapping(one)) for one in shapes], "?units=m")
    assert len(found) == 2
    for pair, one in zip(found, shapes):
        assert size_of(pair) == approx(ground_size(one.intersection(zone), crs, steps), rel=2e-7)
        assert size_of(pair) / pair["share"] == approx(ground_size(one, crs, steps), rel=2e-7)


def test_metres_agree_with_postgis_geography(server, cluster):
    database, draw = cluster.create_store(), random.Random(3)
    schema = database.sql(
        "CREATE EXTENSION IF NOT EXISTS postgis;"
        "SELECT extnamespace::regnamespace FROM pg_extension WHERE extname = 'postgis'"
    )
    for latitude, size in (0, 3), (45, 0.01), (-70, 1):
        zone, parcel = blob(draw, (10, latitude), size), blob(draw, (10 + size / 4, latitude), size)
        upload(server, [feature(mapping(zone))])
        for one, measure in (parcel, "ST_Area"), (LineString(parcel.exterior.coords), "ST_Length"):
            overlap = (
                f"ST_Segmentize(ST_Intersection('{zone.wkb_hex}'::geometry, '{one.wkb_hex}'), {size / 1000})"
            )
            expected = database.sql(f"SET search_path = {schema}; SELECT {measure}({overlap}::geography)")
            (pair,) = pairs(server, [feature(mapping(one))], "?units=m")
            assert size_of(pair) == approx(float(expected), rel=1e-6)
    if schema == database.sql("SELECT current_schema()"):
        database.sql("DROP EXTENSION postgis")


def test_features_are_converted_to_the_layers_system(server):
    to_feet = pyproj.Transformer.from_crs("EPSG:4326", "EPSG:2263", always_xy=True).transform
    zone, parcel = shape(polygon(box(98e4, 19e4, 99e4, 2e5))), shape(polygon(box(-74, 40.7, -73.9, 40.71)))
    upload(server, [feature(mapping(zone))], "?crs=EPSG:2263")
    overlap = transform(to_feet, parcel).intersection(zone)
    (pair,) = pairs(server, [feature(mapping(parcel))], "?crs=EPSG:4326&clip=true")
    assert pair["area"] == approx(overlap.area)
    assert transform(to_feet, shape(pair["geometry"])).hausdorff_distance(overlap) < 1e-4
    for query in "", "?to_crs=EPSG:32618&crs=EPSG:4326":
        upload(server, [feature(mapping(parcel))], query, "/v1/layers/parcels")
        reply = server.post(ROUTE, {"layer": "parcels", "format": "geojson"}).json()
        assert shape(reply["features"][0]["geometry"]).hausdorff_distance(overlap) < 1e-4
        assert "2263" in reply["crs"]["properties"]["name"]
    assert server.post(ROUTE, mapping(parcel)).json()["warnings"][0]["code"] == "looks_like_degrees"
    upload(server, [feature(mapping(parcel))])
    assert server.post(ROUTE, mapping(zone)).json()["warnings"][0]["code"] == "out_of_range"


def lens(distance, one, other):
    def segment(near, far):
        angle = 2 * math.acos((distance**2 + near**2 - far**2) / (2 * distance * near))
        return near**2 * (angle - math.sin(angle)) / 2

    return segment(one, other) + segment(other, one)


def test_circles_in_the_plane(server):
    upload(server, [circle([100, 50], radius=5), circle([100, 50], radius=0)])
    features = [
        square(103, 40, 120, 60),
        square(0, 0, 200, 200),
        square(99, 49, 101, 51),
        line([90, 53], [110, 53]),
        circle([106, 51], radius=3),
        circle([100, 50], radius=5),
        square(105, 40, 110, 60),
        circle([106, 58], radius=5),
        line([107, 51], [99, 57]),
    ]
    cap = 25 * math.acos(0.6) - 12
    expected = [cap, 25 * math.pi, 4, 8, lens(math.sqrt(37), 5, 3), 25 * math.pi]
    found = pairs(server, features, "?clip=true")
    assert [size_of(pair) for pair in found] == approx(expected, rel=1e-7)
    assert [shape(pair["geometry"]).area for pair in found] == approx([pair.get("area", 0) for pair in found])
    upload(server, features[:1])
    for body in collection(circle([100, 50], radius=5)), {"geometry": "POINT(100 50)", "radius": "5"}:
        (pair,) = server.post(ROUTE, body).json()["pairs"]
        assert (pair["area"], pair["share"]) == approx((cap, cap / 25 / math.pi), rel=1e-7)


def geodesic_circle(centre, radius):
    azimuths = np.linspace(0, 360, 20000, endpoint=False)
    return EARTH.fwd(
        *np.broadcast_to(centre, (len(azimuths), 2)).T, azimuths, np.full(len(azimuths), radius)
    )[:2]


@pytest.mark.parametrize(
    "centre, radius", [((10, 60), 200), ((179.9, -20), 5e4), ((30, 88), 1e6), ((0, -89), 3e5)]
)
def test_circles_in_metres_on_either_side(server, centre, radius):
    whole = abs(EARTH.polygon_area_perimeter(*geodesic_circle(centre, radius))[0])
    disc = circle(centre, radius_m=radius)
    west = centre[0] - 180 if centre[0] > 0 else 180
    meridians = sorted({-180, west, centre[0], 180})
    strips = [square(left, -90, right, 90) for left, right in zip(meridians, meridians[1:])]
    for layer, features in ([disc], strips), (strips, [disc]):
        upload(server, layer)
        areas = [pair["area"] for pair in pairs(server, features, "?units=m")]
        assert sum(areas) == approx(whole, rel=1e-6) and max(areas) == approx(whole / 2, rel=1e-6)


def test_a_circle_in_metres_on_a_projected_layer(server):
    disc, half = circle([0, 8e6], radius_m=3000), square(0, 7e6, 1e6, 9e6)
    for layer, features in ([disc], [half]), ([half], [disc]):
        upload(server, layer, "?crs=EPSG:3857")
        assert pairs(server, features, "?units=m")[0]["area"] == approx(math.pi * 3000**2 / 2, rel=1e-6)


def test_features_wrap_on_a_layer_that_does(server):
    across = feature(polygon([[170, 0], [-170, 0], [-170, 10], [170, 10]]))
    upload(server, [across, square(-175, 0, -160, 2)], "?antimeridian=wrap")
    features = [
        feature(polygon([[175, -2], [-165, -2], [-165, 2], [175, 2]])),
        square(535, -2, 555, 2),
        line([160, 1], [-160, 1]),
    ]
    found = pairs(server, features, "?clip=true")
    expected = [(30, 3 / 8), (20, 1 / 4)] * 2 + [(20, 1 / 2), (15, 3 / 8)]
    assert [(size_of(pair), pair["share"]) for pair in found] == expected
    assert shape(found[0]["geometry"]).equals(shape(multipolygon(box(175, 0, 180, 2), box(-180, 0, -170, 2))))
    upload(server, [across], "?antimeridian=wrap", "/v1/layers/parcels")
    upload(server, [square(-180, 0, 0, 90)])
    assert server.post(ROUTE, {"layer": "parcels"}).json()["pairs"][0]["area"] == 100
    assert server.post(ROUTE, across).json()["warnings"][0]["code"] == "antimeridian"


def test_edits_keep_the_order_of_regions_and_of_features(start, tmp_path):
    flags = "--store", str(tmp_path / "store.db")
    server = start(*flags)
    upload(server, [square(0, 0, 9, 1 + step, id=step) for step in range(40)])
    for step in 30, 2, 17:
        server.put(f"{LAYER}/regions/{step}", square(0, 0, 1, 100, id=step)).json()
    server.delete(LAYER + "/regions/5")
    ids = [step for step in range(40) if step != 5]
    before = server.post(ROUTE, {"layer": "zones"}).json()
    assert [(pair["feature"], pair["match"]) for pair in before["pairs"]] == [
        (a, b) for a in ids for b in ids
    ]
    assert [pair["area"] for pair in before["pairs"][39:43]] == [9, 18, 2, 18]
    server.stop()
    again = start(*flags)
    wait_until(lambda: again.get(LAYER).status == 200)
    assert again.post(ROUTE, {"layer": "zones"}).json() == before


@pytest.mark.concurrent
def test_threads_give_the_same_bytes_and_shares_add_up(start):
    draw = random.Random(4)
    tiles = [square(x, y, x + 1, y + 1) for x in range(-2, 22) for y in range(-2, 22)]
    rings = [np.add(star(draw, 5), [draw.uniform(0, 20), draw.uniform(0, 20)]) for _ in range(6000)]
    rings = [ring[[1, 0, 2, 3, 4]] if number % 7 == 0 else ring for number, ring in enumerate(rings)]
    body, replies = collection(*(feature(polygon(ring.tolist())) for ring in rings)), []
    for threads in "1", "3":
        server = start("--threads", threads)
        upload(server, tiles)
        with server.connect() as connection:
            connection.send("POST", ROUTE + "?format=csv&units=m", body)
            replies.append(connection.receive("POST", ROUTE).body)
    assert replies[0] == replies[1]
    shares = Counter()
    for row in csv.DictReader(io.StringIO(replies[0].decode())):
        shares[int(row["feature"])] += float(row["share"])
    assert list(shares) == list(range(len(rings))) and list(shares.values()) == approx(
        [1] * len(rings), abs=1e-9
    )


@pytest.mark.parametrize(
    "query, body, status, code",
    [
        ("", {}, 400, "missing_option"),
        ("", {"layer": "zones", "geometry": box(0, 0, 1, 1)}, 400, "bad_option"),
        ("?layer=zones", polygon(box(0, 0, 1, 1)), 400, "bad_option"),
        ("", {"layer": "nowhere"}, 404, "layer_not_found"),
        ("?radius=3", {"layer": "zones"}, 400, "bad_option"),
        ("?format=geojson&clip=false", {"layer": "zones"}, 400, "bad_option"),
        ("?format=geojson&fields=area", {"layer": "zones"}, 400, "bad_option"),
        ("?units=m", {"layer": "zones"}, 422, "unusable"),
        ("", circle([1, 1], radius_m=5), 422, "unusable"),
        ("", circle([1, 1], radius=-5), 422, "unusable"),
    ],
)
def test_refusals(server, query, body, status, code):
    upload(server, [square(0, 0, 1e5, 1e5, area=1)])
    server.post(ROUTE + query, body).problem(status, code)


def test_a_refusal_points_at_the_feature(server):
    upload(server, [square(0, 0, 1, 1)])
    features = [mapping(Point(0, 0).buffer(1, 5000)), polygon(box(0, 0, 1, 100))]
    problem = server.post(ROUTE + "?units=m", collection(*map(feature, features))).problem(422, "unusable")
    assert problem["pointer"] == "/features/1"

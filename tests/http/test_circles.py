"""Circles in layers, against rational arithmetic in the plane and GeographicLib on the ellipsoid."""

import math
import random
from fractions import Fraction

import numpy as np
import pyproj
import pytest
import shapely.geometry

from harness import wait_until
from shapes import box, collection, feature, polygon

EARTH = pyproj.Geod(ellps="WGS84")
LAYER = "/v1/layers/circles"


def point(centre):
    return {"type": "Point", "coordinates": list(centre)}


def circle(centre, id=None, **member):
    return {**feature(point(centre), id), **member}


def upload(server, features, query=""):
    server.delete(LAYER)
    return server.put(LAYER + query, collection(*features)).json(201)


def locate(server, points, **options):
    return server.post(LAYER + "/locate", {"points": points, **options}).json()


def collide(server, shapes):
    return server.post(LAYER + "/collide", {"shapes": shapes}).json()["matches"]


def squared(a, b):
    return sum((Fraction(p) - Fraction(q)) ** 2 for p, q in zip(a, b))


def metres(origin, places):
    return EARTH.inv(*np.broadcast_to(origin, np.shape(places)).T, *np.transpose(places))[2]


def test_a_circle_in_metres_is_round_on_the_ground(server):
    assert upload(server, [circle([10, 60], "depot", radius_m=200)])["warnings"] == []
    assert locate(server, [[10.0035, 60], [10, 60.0019]])["matches"] == ["depot", None]
    inline = {"regions": circle([10, 60], "depot", radius_m=200), "points": [[10.0035, 60], [10, 60.0019]]}
    assert server.post("/v1/locate", inline).json()["matches"] == ["depot", None]


@pytest.mark.parametrize("step", [1, 0.1])
def test_the_plane_is_exact_among_polygons_and_after_edits(server, step):
    draw = random.Random(1)

    def spot():
        return [draw.randrange(60) * step, draw.randrange(60) * step]

    discs = {id: (spot(), draw.choice([0, 1, 2, 5]) * step) for id in range(70) if id != 30}
    square = feature(polygon(box(0, 0, 20 * step, 20 * step)), 30)
    upload(
        server, [circle(discs[id][0], id, radius=discs[id][1]) if id in discs else square for id in range(70)]
    )
    for id in range(0, 28, 4):
        discs[id] = spot(), 5 * step
        server.put(f"{LAYER}/regions/{id}?radius={5 * step}", point(discs[id][0])).json()
        del discs[id + 1]
        assert server.delete(f"{LAYER}/regions/{id + 1}").status == 204
    points = [spot() for _ in range(250)]
    squares = [{id: squared(centre, at) for id, (centre, _) in discs.items()} for at in points]
    gaps = [{id: row[id] - Fraction(discs[id][1]) ** 2 for id in row} for row in squares]
    for at, row in zip(points, gaps):
        row[30] = max(max(at) - 20 * step, -min(at))
    closed = [sorted(id for id in row if row[id] <= 0) for row in gaps]
    found = locate(server, points, match="all")
    assert found["matches"] == closed
    assert found["on_boundary"] == [i for i, row in enumerate(gaps) if 0 in row.values()] != []
    assert locate(server, points)["matches"] == [min(ids, default=None) for ids in closed]
    inside = [min((id for id in row if row[id] < 0), default=None) for row in gaps]
    assert locate(server, points, boundary="exclude")["matches"] == inside
    assert collide(server, [{"geometry": point(at)} for at in points]) == closed

    server.delete(f"{LAYER}/regions/30")
    reach = Fraction(3 * step)
    met = [sorted(id for id in row if row[id] <= (Fraction(discs[id][1]) + reach) ** 2) for row in squares]
    assert collide(server, [{"circle": {"center": at, "radius": 3 * step}} for at in points]) == met
    found = locate(server, points, nearest=1000)
    for row, match, distance in zip(squares, found["matches"], found["distances"]):
        within = [id for id in row if row[id] <= (Fraction(discs[id][1]) + Fraction(distance)) ** 2]
        assert match == min(within)
        less = Fraction(math.nextafter(distance, 0))
        assert distance == 0 or all(row[id] > (Fraction(discs[id][1]) + less) ** 2 for id in row)


def test_rims_are_within_a_millimetre_at_any_size_and_place(server):
    draw = random.Random(2)
    centres = [[180, 0], [-179.999, 50], [0, 90], [30, -89.99], [350, 10]] * 4
    centres += [[draw.uniform(-180, 180), draw.uniform(-90, 90)] for _ in range(60)]
    radii = np.array([1e7] + [10 ** draw.uniform(-1, 7) for _ in centres[1:]])
    upload(server, [circle(at, radius_m=radius) for at, radius in zip(centres, radii.tolist())])
    points = [
        list(EARTH.fwd(*at, draw.uniform(0, 360), radius + gap)[:2])
        for at, radius in zip(centres, radii)
        for gap in (-0.001, 0.001) * 4
    ]
    expected = [np.flatnonzero(metres(at, centres) < radii).tolist() for at in points]
    assert locate(server, points, match="all")["matches"] == expected
    assert locate(server, points)["matches"] == [min(ids, default=None) for ids in expected]
    assert collide(server, [{"geometry": point(at)} for at in points]) == expected


@pytest.mark.parametrize("option", ["radius=0", "radius_m=0", "radius_m=properties.r"])
def test_the_nearest_place_is_that_of_brute_force(server, option):
    draw = np.random.default_rng(3)
    places, points = (draw.uniform([-180, -90], [180, 90], (count, 2)).tolist() for count in (600, 150))
    radii = draw.uniform(0, 1e5, len(places)) * option.endswith("r")
    upload(server, [feature(point(at), r=r) for at, r in zip(places, radii.tolist())], "?" + option)
    found = locate(server, points, nearest_m=600_000)
    for at, match, distance in zip(points, found["matches"], found["distances"]):
        gaps = np.maximum(0, metres(at, places) - radii)
        assert match == (gaps.argmin() if gaps.min() <= 600_000 else None)
        assert match is None or abs(distance - gaps.min()) <= 0.001
    if radii.any():
        assert b"nearest_m" in server.post(LAYER + "/locate", {"points": points, "nearest": 1}).body
    else:
        expected = [np.hypot(*(np.array(places) - at).T).argmin() for at in points]
        assert locate(server, points, nearest=400)["matches"] == expected


@pytest.mark.parametrize("radius", [50, 3_000_000])
def test_shapes_meet_a_circle_in_metres_at_its_rim(server, radius):
    upload(server, [circle([179.9999, 20], radius_m=radius)])
    near, far = (EARTH.fwd(179.9999, 20, 0, radius + gap)[1] for gap in (-0.001, 0.001))
    shapes = [polygon(box(170, near, 187, 80)), polygon(box(170, far, 187, 80))]
    shapes += [polygon(box(-187, near, -170, 80)), polygon(box(100, -80, 260, 80))]
    assert collide(server, [{"geometry": shape} for shape in shapes]) == [[0], [], [0], [0]]


def test_polygons_meet_circles_as_geos_says(server):
    draw = np.random.default_rng(4)
    centres, radii = draw.uniform(0, 30, (40, 2)).tolist(), draw.uniform(0, 3, 40).tolist()
    upload(server, [circle(at, radius=radius) for at, radius in zip(centres, radii)])
    shapes = [shapely.geometry.Polygon(draw.uniform(0, 30, (3, 2))) for _ in range(30)]
    expected = [
        [id for id, at in enumerate(centres) if shape.distance(shapely.geometry.Point(at)) <= radii[id]]
        for shape in shapes
    ]
    assert collide(server, [{"geometry": shape.wkt} for shape in shapes]) == expected


@pytest.mark.parametrize("code", [3857, 32631])
def test_metres_on_a_map_are_on_the_ground(server, code):
    project = pyproj.Transformer.from_crs(4326, code, always_xy=True).transform
    upload(server, [circle([2, 60], "a", radius_m=50_000)], f"?to_crs={code}")
    server.put(LAYER + "/regions/b?radius_m=100", point(project(4, 50))).json(201)
    points = [
        list(project(*EARTH.fwd(*centre, bearing, radius + gap)[:2]))
        for centre, radius in (((2, 60), 50_000), ((4, 50), 100))
        for gap in (-0.002, 0.002)
        for bearing in range(0, 360, 45)
    ]
    expected = ["a"] * 8 + [None] * 8 + ["b"] * 8 + [None] * 8
    assert locate(server, points)["matches"] == expected
    assert collide(server, [{"geometry": point(at)} for at in points]) == [
        [id] if id else [] for id in expected
    ]
    assert locate(server, points, nearest_m=1)["distances"] == [0 if id else 0.002 for id in expected]
    back = server.get(LAYER + "/regions/a?to_crs=4326").json()
    assert (back["geometry"]["coordinates"], back["radius_m"]) == (pytest.approx([2, 60]), 50_000)


def test_a_download_gives_the_same_layer_and_a_radius_changes_the_version(server):
    features = [circle([1, 2, 3], "a", radius=4), circle([5, 6], "b", radius_m=0)]
    summary = upload(server, features)
    assert (summary["bbox"], summary["vertices"]) == ([-3, -2, 5, 6], 2)
    assert server.get(LAYER + "/regions").json()["features"] == features
    assert "round" in server.get(LAYER + "/regions?to_crs=3857").json(422)["detail"]
    assert upload(server, features, "?radius=9")["version"] == summary["version"]
    assert upload(server, [circle([1, 2, 3], "a", radius=5), features[1]])["version"] != summary["version"]
    assert upload(server, [circle([1, 2, 3], "a", radius_m=4), features[1]])["version"] != summary["version"]


@pytest.mark.parametrize(
    "bad, query",
    [
        (circle([0, 0], "bad", radius=-1), ""),
        (circle([0, 0], "bad", radius="wide"), ""),
        (circle([0, 0], "bad", radius_m=1e7 + 1), ""),
        (circle([0, 0], "bad", radius=1, radius_m=1), ""),
        (circle([5e5, 5e5], "bad", radius_m=1), ""),
        (circle([0, 0], "bad"), "?radius=properties.r"),
        (circle([0, 0], "bad", radius=1), "?to_crs=3857"),
        (circle([179, 0], "bad", radius=2), "?antimeridian=wrap"),
    ],
)
def test_a_bad_radius_names_its_feature(server, bad, query):
    reply = server.put("/v1/layers/refused" + query, collection(bad))
    assert reply.status in (400, 422) and 'Feature "bad"' in reply.json(reply.status)["detail"]


def test_a_point_with_no_radius_is_told_of_the_option(server):
    (warning,) = upload(server, [circle([0, 0])])["warnings"]
    assert warning["code"] == "no_polygon" and "radius_m=" in warning["detail"]
    server.put(LAYER + "?radius=far", point([0, 0])).problem(400, "bad_option")


def test_circles_outlast_restarts_and_reach_replicas(start, store):
    writer, replica = start("--store", store.where), start("--store", store.where)
    upload(writer, [circle([id / 100, 0], id, radius_m=10) for id in range(1000)])
    version = writer.put(LAYER + "/regions/new", circle([0, 5], radius=1)).json(201)["version"]
    wait_until(lambda: replica.get(LAYER).status == 200)
    for reader in replica, start("--store", store.where):
        assert reader.get(LAYER, {"If-Match": f'"{version}"'}).json()["regions"] == 1001
        assert locate(reader, [[7.00005, 0], [0, 6], [7.005, 0]])["matches"] == [700, "new", None]

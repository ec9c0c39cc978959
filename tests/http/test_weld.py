"""`snap` and the warning `near_miss`, on meshes and decompositions."""

import math
import random

import numpy
import pytest
from shapely.geometry import LineString, Point, Polygon
from shapely.ops import unary_union

from shapes import box, collection, feature, polygon
from test_triangulate import TRIANGULATE, checked_area, corners

DECOMPOSE = "/v1/decompose"
SLOPE = [[0, 0], [3, 0], [3, 1], [0, 0]]


def materials(left=0.333334, right=0.666667):
    block = [[1, left], [2, right], [2, 2], [1, 2], [1, left]]
    return collection(feature(polygon(SLOPE)), feature(polygon(block)))


def arc(count, start=0, end=2 * math.pi, radius=10, centre=(0, 0)):
    turns = numpy.linspace(start, end, count)
    return (numpy.column_stack([numpy.cos(turns), numpy.sin(turns)]) * radius + centre).tolist()


def misses(reply):
    return [warning["at"] for warning in reply["warnings"] if warning["code"] == "near_miss"]


@pytest.mark.parametrize("left, right", [(0.333334, 0.666667), (0.333333, 0.666666), (0.333333, 0.666667)])
def test_materials_a_hair_apart_are_reported_and_then_share_their_border(server, left, right):
    body = {"geometry": materials(left, right)}
    apart = server.post(TRIANGULATE, body).json()
    assert misses(apart) == [[1, left], [2, right]]
    assert {warning["region"] for warning in apart["warnings"]} == {1}
    mesh = server.post(TRIANGULATE, {**body, "snap": 1e-5}).json()
    assert sorted(mesh["triangle_tags"]) == [0, 0, 0, 1, 1] and mesh["warnings"] == []
    sides = zip(mesh["segments"], mesh["segment_tags"], mesh["segment_sides"])
    assert [ends for ends, tag, side in sides if (tag, side) == (0, 2)] == [[2, 4], [4, 3], [3, 0]]
    fine = server.post(TRIANGULATE, {**body, "snap": 1e-5, "min_angle": 28}).json()
    assert fine["quality"]["complete"] and len(fine["triangles"]) < 100


@pytest.mark.parametrize("route", [TRIANGULATE, DECOMPOSE])
def test_a_circle_that_closes_a_hair_off_is_reported_once(server, route):
    assert len(misses(server.post(route, {"geometry": arc(33)}).json())) == 1
    assert server.post(route, {"geometry": arc(33), "snap": 1e-9}).json()["warnings"] == []


def test_a_welded_circle_is_refined(server):
    mesh = server.post(TRIANGULATE, {"geometry": arc(33), "snap": 1e-9, "min_angle": 25}).json()
    assert mesh["quality"]["complete"] and mesh["warning_count"] == 0 and len(mesh["triangles"]) < 200


@pytest.mark.parametrize("gap, count", [(0, 0), (0.9e-4, 1), (-0.9e-4, 1), (1.1e-4, 0)])
def test_a_miss_is_under_a_hundred_thousandth_of_the_edge(server, gap, count):
    body = {"points": [[0, 0], [10, 0], [4, gap], [5, 5], [5, -5]], "segments": [[0, 1]]}
    assert misses(server.post(TRIANGULATE, body).json()) == [[4, gap]] * count


def test_a_sliver_from_a_shared_corner_is_a_miss(server):
    wedge = [[0, 0], [1, 0.333334], [0, 2]]
    body = {"geometry": collection(feature(polygon(SLOPE)), feature(polygon(wedge)))}
    assert misses(server.post(TRIANGULATE, body).json()) == [[1, 0.333334]]


def test_a_finely_sampled_border_along_a_long_edge_is_a_miss(server):
    upper = [[round(x / 100, 6), round(x / 300, 6)] for x in range(301)] + [[0, 2]]
    body = {"geometry": collection(feature(polygon(SLOPE)), feature(polygon(upper)))}
    assert misses(server.post(TRIANGULATE, body).json())


CLEAN = {
    "circle": arc(50001)[:-1],
    "fillet after long sides": [[0, 0], [1000, 0], *arc(2000, 0, math.pi / 2, 1, (999, 999)), [0, 1000]],
    "half disc": arc(200001, 0, math.pi),
    "cusp": [[10, -10], *arc(2000, 0, -math.pi / 2)],
    "straight runs": [[x / 10, x / 30] for x in range(1000)] + [[0, 50]],
}


@pytest.mark.parametrize("name", CLEAN)
@pytest.mark.parametrize("route", [TRIANGULATE, DECOMPOSE + "?method=triangles"])
def test_finely_sampled_outlines_are_no_misses(server, route, name):
    assert server.post(route, {"geometry": CLEAN[name]}).json()["warnings"] == []


def test_crossing_segments_are_no_misses(server):
    points = numpy.random.default_rng(3).random((24, 2)).tolist()
    body = {"points": points, "segments": [[i, i + 1] for i in range(0, 24, 2)]}
    mesh = server.post(TRIANGULATE, body).json()
    assert len(mesh["vertices"]) > 30 and mesh["warnings"] == []


def test_welds_do_not_chain(server):
    points = [[0.6 * i, 0] for i in range(6)] + [[0, 9]]
    mesh = server.post(TRIANGULATE, {"points": points, "snap": 1}).json()
    assert mesh["duplicates"] == [[1, 0], [3, 2], [5, 4]]
    assert mesh["vertices"] == [points[i] for i in (0, 0, 2, 2, 4, 4, 6)]


def test_a_breakline_bends_through_a_point_beside_it(server):
    points = [[0, 0, 0], [10, 0, 0], [5, 0.001, 3], [5, 5, 0], [5, -5, 0]]
    mesh = server.post(TRIANGULATE + "?snap=0.01", {"points": points, "segments": [[0, 1]]}).json()
    assert mesh["segments"] == [[0, 2], [2, 1]] and mesh["segment_tags"] == [0, 0]
    assert mesh["vertices"] == points


def bricks(seed):
    """A turned wall of staggered bricks, with each corner off by up to a millionth."""
    generator = random.Random(seed)

    def place(x, y):
        return [value + generator.uniform(-1e-6, 1e-6) for value in (0.8 * x - 0.6 * y, 0.6 * x + 0.8 * y)]

    starts = [(2 * i + j % 2, j) for i in range(4) for j in range(5)]
    return [[place(*corner) for corner in box(x, y, x + 2, y + 1)[:-1]] for x, y in starts]


@pytest.mark.parametrize("seed", range(4))
def test_a_welded_wall_has_no_gap_or_overlap(server, seed):
    body = {"geometry": collection(*(feature(polygon(ring)) for ring in bricks(seed))), "snap": 1e-5}
    mesh, cut = server.post(TRIANGULATE, body).json(), server.post(DECOMPOSE, body).json()
    assert mesh["warnings"] == cut["warnings"] == [] and mesh["quality"]["min_angle"] > 20
    assert checked_area(mesh) == pytest.approx(40, abs=1e-4)
    for rings in corners(mesh), cut["pieces"]:
        whole = unary_union([Polygon(ring) for ring in rings])
        assert whole.geom_type == "Polygon" and not whole.interiors
        assert whole.area == pytest.approx(sum(Polygon(ring).area for ring in rings), abs=1e-11)
    for a, b in mesh["segments"]:
        line = LineString([mesh["vertices"][a], mesh["vertices"][b]])
        assert sum(line.distance(Point(vertex)) < 0.1 for vertex in mesh["vertices"]) == 2


@pytest.mark.parametrize("route", [TRIANGULATE, DECOMPOSE])
def test_a_snap_that_swallows_a_ring_says_so_and_a_bad_one_is_refused(server, route):
    reply = server.post(route, {"geometry": SLOPE, "snap": 10}).json()
    assert "short_ring" in [warning["code"] for warning in reply["warnings"]]
    for snap in 0, -1:
        problem = server.post(route, {"geometry": SLOPE, "snap": snap}).problem(400, "bad_option")
        assert problem["pointer"] == "/snap"


def test_a_stored_mesh_keeps_its_warnings_and_its_welds(start, sqlite):
    server = start("--store", sqlite.where)
    assert len(misses(server.put("/v1/meshes/apart", {"geometry": materials()}).json(201))) == 2
    server.put("/v1/meshes/welded?snap=1e-5", {"geometry": materials()}).json(201)
    server.patch("/v1/meshes/welded", {"move": [[3, 1, 0.5]]}).json()
    before = [server.get(f"/v1/meshes/{name}").json() for name in ("apart", "welded")]
    server.stop()
    server = start("--store", sqlite.where)
    assert [server.get(f"/v1/meshes/{name}").json() for name in ("apart", "welded")] == before
    assert len(misses(before[0])) == 2
    assert unary_union([Polygon(ring) for ring in corners(before[1])]).geom_type == "Polygon"

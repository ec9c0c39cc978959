"""Meshes are checked in rational arithmetic: they tile their area, and every free edge is Delaunay."""

import json
import math
import random
import re
from collections import defaultdict
from fractions import Fraction

import numpy
import pytest

import oracle
from harness import OCTETS, WORLD
from shapes import box, collection, feature, packed, polygon, star

TRIANGULATE = "/v1/triangulate"
SQUARE = [[0, 0], [4, 0], [4, 4], [0, 4]]
FRAME = polygon(box(0, 0, 9, 9), box(2, 2, 7, 7))


def edges(ring):
    return zip(ring, ring[1:] + ring[:1])


def exact(points):
    return [(Fraction(point[0]), Fraction(point[1])) for point in points]


def turn(a, b, c):
    return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])


def in_circle(a, b, c, point):
    return sum(
        ((p[0] - point[0]) ** 2 + (p[1] - point[1]) ** 2) * turn(point, q, r)
        for p, q, r in ((a, b, c), (b, c, a), (c, a, b))
    )


def area(ring):
    return sum(turn((0, 0), a, b) for a, b in edges(exact(ring))) / 2


def hull(points):
    def half(ordered):
        chain = []
        for point in ordered:
            while len(chain) > 1 and turn(*chain[-2:], point) <= 0:
                chain.pop()
            chain.append(point)
        return chain[:-1]

    ordered = sorted(set(exact(points)))
    return half(ordered) + half(ordered[::-1])


def corners(mesh):
    return [[mesh["vertices"][index][:2] for index in triangle] for triangle in mesh["triangles"]]


def angles(triangle):
    sides = [math.dist(a, b) for a, b in edges(triangle)]
    cosines = [(sum(side**2 for side in sides) / 2 - side**2) * side / math.prod(sides) for side in sides]
    return [math.degrees(math.acos(cosine)) for cosine in cosines]


def checked_area(mesh, delaunay=True):
    vertices, apex = exact(mesh["vertices"]), {}
    for i, j, k in mesh["triangles"]:
        assert turn(vertices[i], vertices[j], vertices[k]) > 0
        for a, b, c in ((i, j, k), (j, k, i), (k, i, j)):
            assert (a, b) not in apex
            apex[a, b] = c
    kept = {frozenset(segment) for segment in mesh["segments"]}
    assert len(kept) == len(mesh["segments"]) == len(mesh["segment_tags"]) == len(mesh["segment_sides"])
    assert all((a, b) in apex or (b, a) in apex for a, b in kept)
    for (a, b), c in apex.items():
        if delaunay and a < b and (b, a) in apex and frozenset((a, b)) not in kept:
            assert in_circle(*(vertices[index] for index in (a, b, c, apex[b, a]))) <= 0
    return sum(map(area, corners(mesh)))


def check_covers_hull(mesh, points):
    assert mesh["vertices"][: len(points)] == points
    assert checked_area(mesh) == area(hull(points))
    firsts = [points.index(point) for point in points]
    assert sorted(mesh["duplicates"]) == [
        [index, first] for index, first in enumerate(firsts) if index != first
    ]
    assert {index for triangle in mesh["triangles"] for index in triangle if index < len(points)} == set(
        firsts
    )


def check_joined(mesh, start, end):
    """A path of segments runs from one point to the other, within rounding of the straight line."""
    vertices, neighbours = mesh["vertices"], defaultdict(list)
    for a, b in mesh["segments"]:
        neighbours[a].append(b)
        neighbours[b].append(a)
    reached = [vertices.index(start)]
    for index in reached:
        for other in neighbours[index]:
            if other not in reached and abs(turn(start, end, vertices[other])) < 1e-12 * math.dist(
                start, end
            ):
                reached.append(other)
    assert vertices.index(end) in reached


def lengths_by(mesh, *keys):
    lengths = defaultdict(float)
    for (a, b), *key in zip(mesh["segments"], *(mesh[key] for key in keys)):
        lengths[tuple(key)] += math.dist(mesh["vertices"][a][:2], mesh["vertices"][b][:2])
    return lengths


def scatter(count, seed=1):
    return numpy.random.default_rng(seed).random((count, 2)).tolist()


def mesh_of(server, **body):
    return server.post(TRIANGULATE, body).json()


POINT_SETS = {
    "random": scatter(300),
    "grid": [[x, y] for x in range(12) for y in range(9)],
    "one circle": [[x, y] for x in range(-65, 66) for y in range(-65, 66) if x * x + y * y == 65 * 65],
    "duplicates": [[round(4 * x), round(4 * y)] for x, y in scatter(80)],
    "far from the origin": [[5e5 + x / 1e3, 5e6 + y / 1e3] for x, y in scatter(100)],
    "one ulp apart": [[0, 0], [0.09, 0], [0.04, 0.11], [0.031, 0.017]]
    + [[0.031000000000000003, 0.017], [0.031, 0.017000000000000005], [0.07, 0.02]],
    "thin hull triangle": [[0, 0], [3, 0], [3, 41], [1.5, 41], [1.5, 9000], [0, 9000]],
}


@pytest.mark.parametrize("name", POINT_SETS)
def test_points_give_their_delaunay_triangles_in_json_and_in_binary(server, name):
    points = POINT_SETS[name]
    mesh = mesh_of(server, points=points)
    check_covers_hull(mesh, points)
    assert len(mesh["vertices"]) == len(points)
    binary = numpy.frombuffer(server.post(TRIANGULATE, packed(points), OCTETS).body, "<u4").reshape(-1, 3)
    check_covers_hull({**mesh, "triangles": binary.tolist()}, points)
    assert sorted(map(sorted, binary.tolist())) == sorted(map(sorted, mesh["triangles"]))


@pytest.mark.parametrize("points", [[], [[1, 1]], [[1, 1]] * 3, [[i, 2 * i] for i in range(9)]])
def test_points_on_one_line_give_no_triangles(server, points):
    mesh = mesh_of(server, points=points)
    assert (mesh["vertices"], mesh["triangles"]) == (points, [])
    assert mesh["warning_count"] == len(mesh["warnings"]) >= bool(points)
    reply = server.post(TRIANGULATE, packed(points), OCTETS)
    assert (reply.status, reply.body) == (200, b"")


CONSTRAINED = {
    "nearly parallel and crossing": (
        [[0.1, 0.2], [9.7, 3.1], [0.1, 0.20000000000000004], [9.7, 3.0999999999999996]]
        + [[-1, -2], [11, -2], [11, 6], [-1, 6], [4.3, -1], [5.1, 5]],
        [[0, 1], [2, 3], [8, 9]],
    ),
    "between duplicates": (
        [[0, 0], [8, 1], [7, 6], [3, 4], [3, 4], [-1, 7]],
        [[0, 1], [1, 2], [2, 3], [3, 4], [4, 5], [5, 0]],
    ),
    "overlapping and through points": (POINT_SETS["grid"], [[0, 80], [10, 60], [8, 72], [3, 102], [5, 5]]),
    "random": (scatter(40) + [[-1, -1], [2, -1], [2, 2], [-1, 2]], [[i, i + 1] for i in range(0, 30, 2)]),
}


@pytest.mark.parametrize("name", CONSTRAINED)
def test_every_segment_is_kept(server, name):
    points, segments = CONSTRAINED[name]
    mesh = mesh_of(server, segments=segments, points=points)
    check_covers_hull(mesh, points)
    for a, b in segments:
        if points[a] != points[b]:
            check_joined(mesh, points[a], points[b])


def test_geojson_points_are_read_as_positions_are(server):
    points = [[x, y, x + y] for x, y in scatter(20)]
    features = collection(*(feature({"type": "Point", "coordinates": point}) for point in points))
    expected = mesh_of(server, points=points, segments=[[0, 1]])
    for given in (features, {"type": "MultiPoint", "coordinates": points}):
        assert mesh_of(server, points=given, segments=[[0, 1]]) == expected


def test_a_geometry_s_lines_and_points_follow_the_given_ones(server):
    line = feature({"type": "LineString", "coordinates": [[1, 3], [2, 3], [3, 2]]})
    dot = feature({"type": "Point", "coordinates": [3, 3]})
    given = {"points": [[1, 1], [3, 1]], "segments": [[0, 1]]}
    mesh = mesh_of(server, geometry=collection(line, feature(None), feature(polygon(SQUARE)), dot), **given)
    points = [[1, 1], [3, 1], [1, 3], [2, 3], [3, 2], [3, 3]]
    assert mesh["vertices"][:6] == points and sorted(mesh["vertices"][6:]) == sorted(SQUARE)
    assert checked_area(mesh) == 16 and set(mesh["triangle_tags"]) == {2}
    assert lengths_by(mesh, "segment_tags") == {(0,): 2, (1,): 1, (2,): math.sqrt(2), (3,): 16}
    check_covers_hull(mesh_of(server, geometry=collection(line, dot), **given), points)


def test_features_are_meshed_conformingly_with_tags(server):
    parts = [FRAME, polygon(box(2, 2, 7, 5)), polygon(box(9, 3, 12, 6))]
    mesh = mesh_of(server, geometry=collection(*map(feature, parts)), min_angle=25, max_area=1)
    assert checked_area(mesh) == 56 + 15 + 9
    for triangle, tag in zip(corners(mesh), mesh["triangle_tags"], strict=True):
        centre = [sum(axis) / 3 for axis in zip(*triangle)]
        assert oracle.place_in_polygon(centre, parts[tag]["coordinates"]) == oracle.INSIDE
    sides = {side for triangle in mesh["triangles"] for side in edges(triangle)}
    rim = [math.dist(mesh["vertices"][a], mesh["vertices"][b]) for a, b in sides if (b, a) not in sides]
    assert sum(rim) == pytest.approx(36 + 6 + 14)
    assert lengths_by(mesh, "segment_tags") == pytest.approx({(0,): 36, (1,): 20, (2,): 5, (3,): 9})


def test_sides_name_the_edges_of_a_ring(server):
    ring = [[0, 0], [8, 0], [8, 3], [4, 6], [0, 6]]
    lengths = lengths_by(mesh_of(server, geometry=ring, size=1), "segment_tags", "segment_sides")
    assert lengths == pytest.approx({(0, side): math.dist(*edge) for side, edge in enumerate(edges(ring))})


def test_an_invalid_polygon_is_meshed_even_odd_with_a_warning(server):
    mesh = mesh_of(server, geometry=[[0, 0], [4, 4], [4, 0], [0, 4]])
    assert checked_area(mesh) == 8
    assert [(warning["code"], warning["at"]) for warning in mesh["warnings"]] == [
        ("self_intersection", [2, 2])
    ]


@pytest.mark.parametrize("member", ["points", "geometry"])
def test_heights_on_a_plane_stay_on_it(server, member):
    mesh = mesh_of(server, **{member: [[x, y, 2 * x - y + 5] for x, y in SQUARE]}, max_area=0.3, smooth=2)
    assert len(mesh["vertices"]) > 30
    assert all(z == pytest.approx(2 * x - y + 5) for x, y, z in mesh["vertices"])


def test_a_missing_height_is_interpolated(server):
    mesh = mesh_of(server, points=[[1, 2], *([x, y, x + y] for x, y in SQUARE), [3, 1, None]])
    assert [z for _, _, z in mesh["vertices"]] == pytest.approx([3, 0, 4, 8, 4, 4])


def test_heights_given_only_along_a_line_hold_across_it(server):
    ridge = [[0, 0, 0], [2, 0, 10], [4, 0, 6], [8, 0, 2]]
    mesh = mesh_of(server, points=[*ridge, [1, 3], [3, -2], [7, 1], [9, 5], [-1, 2]])
    assert [z for _, _, z in mesh["vertices"]] == pytest.approx([0, 10, 6, 2, 5, 8, 3, 2, 0])


@pytest.mark.parametrize("min_angle", [20, 30, 34])
def test_refinement_meets_its_bounds_and_reports_them(server, min_angle):
    rings = [box(-2, -2, 2, 2), [[0, 0], [1, 0.1], [1.1, 1], [0.5, 1.01], [0.49, 1.02], [-0.2, 0.9]]]
    mesh = mesh_of(server, geometry=polygon(*rings), min_angle=min_angle, max_area=0.2)
    assert float(checked_area(mesh)) == pytest.approx(float(16 - area(rings[1])), rel=1e-13)
    assert max(map(area, corners(mesh))) <= 0.2
    found, quality = [angle for triangle in corners(mesh) for angle in angles(triangle)], mesh["quality"]
    assert min(found) >= min_angle - 1e-9
    assert (quality["min_angle"], quality["max_angle"]) == pytest.approx((min(found), max(found)))
    assert quality["max_skewness"] == pytest.approx(max((max(found) - 60) / 120, (60 - min(found)) / 60))
    assert (quality["complete"], quality["exempt"], sum(quality["angle_histogram"])) == (True, 0, len(found))


def test_a_corner_of_one_degree_is_exempt(server):
    wedge = [[0, 0], [10, 0], [10, 10 * math.tan(math.radians(1))]]
    mesh = mesh_of(server, geometry=wedge, min_angle=30)
    assert float(checked_area(mesh)) == pytest.approx(float(area(wedge)))
    assert (mesh["quality"]["complete"], mesh["quality"]["exempt"]) == (True, 1)


def test_edges_follow_the_size_field(server):
    sources = [{"at": [2, 2], "size": 0.1}, {"at": [9, 9], "size": 0.2, "growth": 0.5}]
    mesh = mesh_of(server, geometry=FRAME, size={"default": 1.5, "boundary": 0.7, "sources": sources})
    assert checked_area(mesh) == 56 and len(mesh["triangles"]) < 3000
    for triangle in corners(mesh):
        centre = [sum(axis) / 3 for axis in zip(*triangle)]
        sizes = [
            source["size"] + source.get("growth", 0.3) * math.dist(centre, source["at"]) for source in sources
        ]
        assert max(math.dist(*edge) for edge in edges(triangle)) <= min(1.5, *sizes) * (1 + 1e-12)
    assert (
        max(math.dist(mesh["vertices"][a], mesh["vertices"][b]) for a, b in mesh["segments"]) <= 0.7 + 1e-12
    )


def test_a_number_as_size_is_its_default(server):
    expected = mesh_of(server, geometry=SQUARE, size={"default": 0.9, "boundary": None})
    assert len(expected["triangles"]) > 40
    assert mesh_of(server, geometry=SQUARE, size=0.9) == expected
    assert server.post(TRIANGULATE + "?size=0.9", {"geometry": SQUARE}).json() == expected


def test_smoothing_keeps_the_boundary_and_the_smallest_angle(server):
    rough, smooth = (mesh_of(server, geometry=FRAME, min_angle=20, max_area=0.2, smooth=n) for n in (0, 5))
    assert checked_area(smooth, delaunay=False) == 56 and smooth["vertices"] != rough["vertices"]
    assert smooth["segments"] == rough["segments"] and smooth["vertices"][:8] == rough["vertices"][:8]
    least = [min(min(angles(triangle)) for triangle in corners(mesh)) for mesh in (rough, smooth)]
    assert least[1] >= least[0] - 1e-9


def test_max_vertices_stops_refinement_and_says_so(server):
    mesh = mesh_of(server, geometry=FRAME, max_area=1e-9, max_vertices=200)
    assert checked_area(mesh) == 56 and 100 < len(mesh["vertices"]) <= 200
    assert not mesh["quality"]["complete"] and mesh["warning_count"] == 1


@pytest.mark.parametrize("bound", [{"size": 1e-4}, {"max_area": 1e-8}])
def test_a_mesh_that_would_be_too_large_is_refused_with_an_estimate(start, bound):
    """The server has too little memory to find this out by trying."""
    reply = start("--max-memory", "32M").post(TRIANGULATE, {"geometry": SQUARE, **bound})
    detail = reply.problem(422, "over_limit")["detail"].replace(",", "")
    assert any(4e8 < float(number) < 2e10 for number in re.findall(r"\d[\d.]*(?:e\+?\d+)?", detail)), detail


def test_bulges_make_arcs_within_their_tolerance(server):
    slot = [[0, -2], [6, -2, 1], [6, 2], [0, 2, 1]]
    mesh = mesh_of(server, outline=[slot, [[2, 0, 1], [4, 0, 1]]], arc_tolerance=0.002, min_angle=25)
    assert float(checked_area(mesh)) == pytest.approx(24 + 4 * math.pi - math.pi, abs=0.03)
    hole = [segment for segment, tag in zip(mesh["segments"], mesh["segment_tags"]) if tag == 1]
    assert len(hole) >= math.pi / math.acos(1 - 0.002)
    for ends in numpy.array(mesh["vertices"])[hole]:
        for place in (*ends, ends.mean(axis=0)):
            assert -1e-12 <= 1 - math.dist(place, [3, 0]) <= 0.002
    assert mesh_of(server, outline=slot) == mesh_of(server, outline=[slot])


def test_a_negative_bulge_bends_the_other_way(server):
    mesh = mesh_of(server, outline=[[0, 0, -1], [4, 0], [4, 4], [0, 4]])
    assert float(checked_area(mesh)) == pytest.approx(16 - 2 * math.pi, abs=0.02)


@pytest.mark.parametrize(
    "options, element",
    [("", "CPE3"), ("&element=plane_stress", "CPS3"), ("&order=2", "CPE6")]
    + [("&element=plane_stress&order=2", "CPS6")],
)
def test_element_and_order_reach_the_export(server, options, element):
    assert element.encode() in server.post(f"{TRIANGULATE}?format=inp{options}", {"geometry": SQUARE}).body


def test_one_thread_and_two_give_the_same_bytes(server, start):
    single = start("--threads", 1)
    world = json.loads(WORLD.read_text())
    for body, headers in [
        (packed(scatter(200_000)), OCTETS),
        ({"points": scatter(40_000)}, None),
        ({"geometry": world}, None),
        ({"geometry": star(random.Random(1), 60), "min_angle": 30, "size": 0.02, "smooth": 2}, None),
    ]:
        one, two = (running.post(TRIANGULATE, body, headers) for running in (single, server))
        assert one.status == 200 and one.body == two.body


def sourced(**source):
    return {"size": {"sources": [source]}}


@pytest.mark.parametrize(
    "members, status, code, pointer",
    [
        ({"points": None}, 400, "missing_option", ""),
        ({"points": 0}, 400, "wrong_type", "/points"),
        ({"points": "0 0"}, 400, "bad_geometry", "/points"),
        ({"points": [[0, 0], None]}, 400, "wrong_type", "/points/1"),
        ({"points": [[0, 0], [1]]}, 400, "bad_geometry", "/points/1"),
        ({"points": [[0, 1e40]]}, 422, "bad_coordinate", "/points/0/1"),
        ({"points": FRAME}, 422, "unusable", "/points"),
        ({"points": collection(feature(None), feature(None))}, 422, "unusable", "/points/features/0"),
        ({"segments": [[0, 1], [2, 4]]}, 400, "bad_option", "/segments/1/1"),
        ({"segments": [[-1, 1]]}, 400, "bad_option", "/segments/0/0"),
        ({"segments": [[0.5, 1]]}, 400, "bad_option", "/segments/0/0"),
        ({"segments": [[0, 1, 2]]}, 400, "bad_geometry", "/segments/0"),
        ({"segments": [0, 1]}, 400, "wrong_type", "/segments/0"),
        ({"geometry": SQUARE, "outline": SQUARE}, 400, "bad_option", "/outline"),
        ({"outline": FRAME}, 400, "wrong_type", "/outline"),
        ({"outline": [[0, 0], [1, 0, 0, 0, 1]]}, 400, "bad_geometry", "/outline/1"),
        ({"outline": [SQUARE, [[1, 1, "1"]]]}, 400, "wrong_type", "/outline/1/0/2"),
        ({"outline": [[0, 0, 1e40], [1, 0]]}, 422, "bad_coordinate", "/outline/0/2"),
        ({"min_angle": 34.5}, 400, "bad_option", "/min_angle"),
        ({"min_angle": -1}, 400, "bad_option", "/min_angle"),
        ({"max_area": 0}, 400, "bad_option", "/max_area"),
        ({"arc_tolerance": -1}, 400, "bad_option", "/arc_tolerance"),
        ({"smooth": 101}, 400, "bad_option", "/smooth"),
        ({"smooth": 1.5}, 400, "bad_option", "/smooth"),
        ({"max_vertices": 2}, 400, "bad_option", "/max_vertices"),
        ({"order": 3}, 400, "bad_option", "/order"),
        ({"element": "shell"}, 400, "bad_option", "/element"),
        ({"format": "stl"}, 400, "bad_option", "/format"),
        ({"holes": []}, 400, "unknown_option", "/holes"),
        ({"size": -1}, 400, "bad_option", "/size"),
        ({"size": "fine"}, 400, "wrong_type", "/size"),
        ({"size": {"boundary": 0}}, 400, "bad_option", "/size/boundary"),
        ({"size": {"max": 1}}, 400, "unknown_option", "/size/max"),
        (sourced(at=[0, 0]), 400, "missing_option", "/size/sources/0"),
        (sourced(at=[0, 0], size=1, growth=-1), 400, "bad_option", "/size/sources/0/growth"),
        ({"size": {"sources": [{"at": [0, 0], "size": 9}] * 1001}}, 422, "over_limit", "/size/sources/1000"),
    ],
)
def test_a_bad_request_is_pointed_at(server, members, status, code, pointer):
    assert server.post(TRIANGULATE, {"points": SQUARE, **members}).problem(status, code)["pointer"] == pointer


def test_a_size_given_twice_is_refused(server):
    for target, body in [("?size=1", '{"points":[],"size":1}'), ("", '{"size":{"default":1,"default":2}}')]:
        assert "twice" in server.post(TRIANGULATE + target, body).problem(400, "bad_option")["detail"]


def test_a_bad_binary_request_says_what_is_wrong(server):
    server.post(TRIANGULATE, packed(SQUARE)[:-8], OCTETS).problem(400, "malformed_binary")
    reply = server.post(TRIANGULATE + "?min_angle=20", packed(SQUARE), OCTETS)
    assert "min_angle" in reply.problem(400, "unknown_option")["detail"]
    for bad in (math.nan, math.inf, 1e40):
        reply = server.post(TRIANGULATE, packed(SQUARE + [[1, bad]]), OCTETS)
        assert "point 4 " in reply.problem(422, "bad_coordinate")["detail"]

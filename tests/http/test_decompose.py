"""Pieces are checked in rational arithmetic: each is convex, and together they tile their region."""

import json
import math
import random
from fractions import Fraction

import pytest

import oracle
from harness import WORLD
from shapes import box, collection, feature, multipolygon, polygon, star

DECOMPOSE = "/v1/decompose"
METHODS = ["merge", "optimal", "extend", "triangles"]
NOTCH = [[0, 0], [4, 0], [4, 4], [2, 1], [0, 4]]
FRAME = polygon(box(0, 0, 9, 9), box(2, 2, 7, 7))


def edges(ring):
    return zip(ring, ring[1:] + ring[:1])


def exact(ring):
    return [(Fraction(x), Fraction(y)) for x, y in ring]


def turn(a, b, c):
    return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])


def area(ring):
    return sum(turn((0, 0), a, b) for a, b in edges(exact(ring))) / 2


def lies_beyond(piece, other):
    return any(all(turn(a, b, point) <= 0 for point in other) for a, b in edges(piece))


def check_tiling(pieces, geometry, expected_area, rounded=False, max_vertices=None):
    """`rounded` is for pieces with vertices that the input does not have."""
    rings = [exact(piece) for piece in pieces]
    for ring in rings:
        assert len(set(ring)) == len(ring) and area(ring) > 0
        assert all(turn(a, b, point) >= 0 for a, b in edges(ring) for point in ring), ring
        if max_vertices:
            assert len(ring) <= max_vertices
            assert all(turn(ring[i - 2], ring[i - 1], ring[i]) > 0 for i in range(len(ring)))
    total = sum(map(area, pieces))
    if rounded:
        assert float(total) == pytest.approx(float(expected_area), rel=1e-12)
    else:
        assert total == expected_area
        assert all(lies_beyond(a, b) or lies_beyond(b, a) for i, a in enumerate(rings) for b in rings[:i])
    solid = [ring for ring in rings if not rounded or area(ring) > total / 10**9]
    centres = [[sum(axis) / len(ring) for axis in zip(*ring)] for ring in solid]
    assert all(row == [oracle.INSIDE] for row in oracle.places(geometry, centres))


TRAPS = {
    "clockwise": (polygon([[2, 1], [0, 6], [1, 13], [7, 16], [14, 15], [17, 9], [13, 2], [8, 0]]), 204),
    "repeats": (polygon([[0, 0], [9, -4], [14, 2], [14, 2], [25, 1], [19, 17], [19, 17], [4, 12]]), 302),
    "hole touches an edge": (
        polygon(
            [[0, 0], [12, 0], [16, 8], [9, 8], [7, 6], [5, 8], [0, 8]], [[14, 4], [10, 2], [8, 3], [10, 5]]
        ),
        99,
    ),
    "bowtie": (polygon([[0, 0], [7, 1], [2, 5], [10, 7], [0, 0]]), Fraction("18.66")),
    "hole": (FRAME, 56),
    "overlapping parts": (multipolygon(box(0, 0, 4, 4), box(2, 2, 6, 6)), 28),
    "straight angles": (polygon([[0, 0], [2, 0], [4, 0], [4, 2], [2, 2], [2, 4], [0, 4], [0, 2]]), 12),
}


@pytest.mark.parametrize("max_vertices", [None, 3, 8])
@pytest.mark.parametrize(
    "name, method", [(name, m) for name in TRAPS for m in METHODS if m != "optimal" or "hole" not in name]
)
def test_awkward_polygons_are_tiled(server, name, method, max_vertices):
    geometry, expected = TRAPS[name]
    reply = server.post(
        DECOMPOSE, {"geometry": geometry, "method": method, "max_vertices": max_vertices}
    ).json()
    check_tiling(reply["pieces"], geometry, expected, method == "extend" or name == "bowtie", max_vertices)
    assert reply["convex"] == (name == "clockwise")
    assert reply["regions"] == [0] * len(reply["pieces"])


@pytest.mark.parametrize("seed", range(6))
def test_each_method_keeps_its_promise_on_a_random_star(server, seed):
    ring = star(random.Random(seed), 24)
    reflex = [b for a, b, c in zip(ring[-1:] + ring, ring, ring[1:] + ring) if turn(*exact([a, b, c])) < 0]
    counts = {}
    for method in METHODS:
        reply = server.post(f"{DECOMPOSE}?method={method}", {"geometry": ring}).json()
        check_tiling(reply["pieces"], polygon(ring), area(ring), method == "extend")
        assert reply["reflex_vertices"] == reflex
        assert method == "extend" or all(point in ring for piece in reply["pieces"] for point in piece)
        counts[method] = len(reply["pieces"])
    assert len(reflex) / 2 < counts["optimal"] <= counts["merge"] < counts["triangles"] == 22
    assert counts["extend"] <= len(reflex) + 1


def width(ring):
    return min(max(turn(a, b, point) for point in ring) / math.dist(a, b) for a, b in edges(ring))


ALMOST_IN_LINE = [[2.78, 1.51], [3.77, 1.68], [3.24, 4.63], [5.21, 4.98], [5.56, 3.01], [4.58, 2.84]]
ALMOST_IN_LINE += [[4.75, 1.85], [1.97, 0.35], [1.8, 1.33]]
HEIGHTS = [1.28, 1.6, 1.92, 2.24, 2.24, 2.08, 1.92, 2.08, 2.24, 2.4, 2.56]
TILE_SLOPE = [[0, 0], [3.2, 0]] + [[32 * i / 100, y] for i, y in enumerate(HEIGHTS)][::-1]
SPIKE = [[0, 0], [4, 0], [4, 2], [9, 2.005], [4, 2.01], [4, 4], [0, 4]]


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("max_vertices", [None, 4, 8])
@pytest.mark.parametrize("ring", [ALMOST_IN_LINE, TILE_SLOPE])
def test_no_sliver_is_made_that_another_cut_avoids(server, ring, max_vertices, method):
    body = {"geometry": ring, "method": method, "max_vertices": max_vertices}
    pieces = server.post(DECOMPOSE, body).json()["pieces"]
    check_tiling(pieces, polygon(ring), abs(area(ring)), method == "extend", max_vertices)
    assert min(map(width, pieces)) > 0.02


@pytest.mark.parametrize("seed", range(8))
def test_extend_splits_no_sliver_off_where_rays_barely_miss_vertices(server, seed):
    generator = random.Random(seed)
    heights = [generator.randint(1, 4) for _ in range(16)]
    skyline = [(x + side, y) for x, y in enumerate(heights) for side in (0, 1)] + [(16, 0), (0, 0)]
    ring = [[(3 * x - y) / 10, (x + 3 * y) / 10] for x, y in skyline]
    reply = server.post(DECOMPOSE, {"geometry": ring, "method": "extend", "max_vertices": 4}).json()
    assert min(map(width, reply["pieces"])) > 1e-3


@pytest.mark.parametrize("method", METHODS)
def test_min_width_sets_thin_pieces_aside_in_every_format(server, method):
    features = collection(feature(polygon(box(0, 9, 5, 9.01)), "wire"), feature(polygon(SPIKE), "post"))
    body = {"geometry": features, "method": method}
    assert "slivers" not in server.post(DECOMPOSE, body).json()
    reply = server.post(f"{DECOMPOSE}?min_width=0.02", body).json()
    assert max(map(width, reply["slivers"])) < 0.02 <= min(map(width, reply["pieces"]))
    assert set(reply["regions"]) == {1} and set(reply["sliver_regions"]) == {0, 1}
    post = reply["pieces"] + reply["slivers"][reply["sliver_regions"].index(1) :]
    check_tiling(post, polygon(SPIKE), area(SPIKE), method == "extend")
    geojson = server.post(f"{DECOMPOSE}?min_width=0.02&format=geojson", body).json()
    for member, rings in ("features", reply["pieces"]), ("slivers", reply["slivers"]):
        assert [item["geometry"]["coordinates"][0][:-1] for item in geojson[member]] == rings
    assert geojson["slivers"][0]["properties"] == {"region": 0, "region_id": "wire"}
    svg = server.post(f"{DECOMPOSE}?min_width=0.02&format=svg", body).body.decode()
    assert svg.count("<polygon") == len(reply["pieces"]) and "<title>wire</title>" in svg
    assert svg.count("<polyline") == sum(map(len, reply["slivers"]))


def neighbors_by_search(pieces):
    owners = {(*a, *b): index for index, piece in enumerate(pieces) for a, b in edges(piece)}
    return [[owners.get((*b, *a)) for a, b in edges(piece)] for piece in pieces]


@pytest.mark.parametrize("options", ["", "max_vertices=4", "method=triangles", "min_width=0.02"])
def test_neighbors_lie_across_each_edge_even_in_another_feature(server, options):
    shapes = FRAME, polygon(box(2, 2, 7, 7)), polygon([[x + 9, y] for x, y in SPIKE])
    body = {"geometry": collection(*map(feature, shapes)), "neighbors": True}
    reply = server.post(f"{DECOMPOSE}?{options}", body).json()
    assert reply["neighbors"] == neighbors_by_search(reply["pieces"])
    assert None not in reply["neighbors"][reply["regions"].index(1)]
    assert (
        server.post(f"{DECOMPOSE}?format=geojson&{options}", body).json()["neighbors"] == reply["neighbors"]
    )


def test_features_that_overlap_keep_their_own_neighbors(server):
    body = {"geometry": collection(feature(FRAME), feature(FRAME)), "neighbors": True}
    reply = server.post(DECOMPOSE, body).json()
    half = reply["regions"].index(1)
    first = neighbors_by_search(reply["pieces"][:half])
    assert reply["neighbors"] == first + [[None if i is None else i + half for i in row] for row in first]


def test_extend_cuts_a_long_staircase_and_an_annulus(server):
    stairs = [[(i + 1) // 2, i // 2] for i in range(8001)] + [[0, 4000]]
    circle = [[math.cos(i * math.pi / 2500), math.sin(i * math.pi / 2500)] for i in range(5000)]
    outer = [[2 * x, 2 * y] for x, y in circle]
    for rings, expected in ([stairs], area(stairs)), ([outer, circle], area(outer) - area(circle)):
        reply = server.post(DECOMPOSE, {"geometry": polygon(*rings), "method": "extend"}).json()
        assert len(reply["pieces"]) <= len(reply["reflex_vertices"]) + 1
        assert float(sum(map(area, reply["pieces"]))) == pytest.approx(float(expected), rel=1e-12)


def test_max_vertices_splits_a_convex_polygon(server):
    ring = [[x, x * x] for x in range(20)]
    assert len(server.post(DECOMPOSE, {"geometry": ring}).json()["pieces"]) == 1
    reply = server.post(f"{DECOMPOSE}?max_vertices=8", {"geometry": ring}).json()
    check_tiling(reply["pieces"], polygon(ring), area(ring), max_vertices=8)
    assert reply["convex"]


def test_features_keep_their_places_and_repairs_are_reported(server):
    bowtie = polygon([[0, 0], [4, 4], [4, 0], [0, 4]])
    features = collection(feature(polygon(box(0, 0, 1, 1))), feature(None), feature(bowtie))
    reply = server.post(DECOMPOSE, {"geometry": features}).json()
    assert reply["regions"] == [0, 2, 2]
    assert [(item["code"], item["region"], item.get("at")) for item in reply["warnings"]] == [
        ("no_polygon", 1, None),
        ("self_intersection", 2, [2, 2]),
    ]


@pytest.mark.parametrize("geometry", [collection(), [], [[0, 0], [1, 1], [2, 2]]])
def test_nothing_to_cut_gives_no_pieces(server, geometry):
    assert server.post(DECOMPOSE, {"geometry": geometry}).json()["pieces"] == []
    assert server.post(f"{DECOMPOSE}?format=geojson", {"geometry": geometry}).json()["features"] == []


def test_geojson_has_the_same_pieces_with_their_features_properties(server):
    features = collection(
        feature(polygon(NOTCH), 'a "b"', name="x { y"), feature(FRAME, 7, region="north"), feature(FRAME)
    )
    properties = [
        {"name": "x { y", "region": 0, "region_id": 'a "b"'},
        {"region": "north", "region_id": 7},
        {"region": 2},
    ]
    body = json.dumps({"geometry": features}, indent=1)
    plain = server.post(DECOMPOSE, body).json()
    reply = server.post(f"{DECOMPOSE}?format=geojson", body)
    assert reply.headers.get_content_type() == "application/geo+json"
    assert reply.json()["features"] == [
        feature(polygon(piece + piece[:1])) | {"properties": properties[region]}
        for piece, region in zip(plain["pieces"], plain["regions"])
    ]


@pytest.mark.parametrize("query", ["method=merge", "method=extend", "method=triangles&format=geojson"])
def test_the_world_gives_the_same_bytes_on_one_and_two_threads(server, start, query):
    body = '{"geometry":%s}' % WORLD.read_text()
    reply = server.post(f"{DECOMPOSE}?{query}", body)
    assert len(reply.json()["reflex_vertices"]) > 1000
    assert start("--threads", 1).post(f"{DECOMPOSE}?{query}", body).body == reply.body


def test_a_reply_of_many_chunks_is_whole(server):
    ring = star(random.Random(1), 10_000)
    reply = server.post(DECOMPOSE, {"geometry": ring, "method": "triangles"}).json()
    assert len(reply["pieces"]) == len(reply["regions"]) == 9_998
    assert sum(map(area, reply["pieces"])) == area(ring)


def test_optimal_works_up_to_its_limit(server):
    ring = star(random.Random(2), 600)
    reply = server.post(DECOMPOSE, {"geometry": ring, "method": "optimal"}).json()
    assert sum(map(area, reply["pieces"])) == area(ring)


@pytest.mark.parametrize(
    "geometry, code", [(FRAME, "unusable"), (polygon(star(random.Random(2), 601)), "over_limit")]
)
def test_optimal_refuses_what_merge_takes(server, geometry, code):
    body = {"geometry": collection(feature(polygon(NOTCH)), feature(geometry))}
    problem = server.post(f"{DECOMPOSE}?method=optimal", body).problem(422, code)
    assert "merge" in problem["detail"]
    assert (problem["pointer"], problem["region"]) == ("/geometry/features/1", 1)
    assert server.post(DECOMPOSE, body).status == 200


def test_a_reply_over_its_limit_is_refused(server):
    ring = [[math.cos(i / 100), math.sin(i / 100)] for i in range(600)]
    body = {"geometry": feature(polygon(ring), note="x" * (2 << 20)), "method": "triangles"}
    assert "reply" in server.post(f"{DECOMPOSE}?format=geojson", body).problem(422, "over_limit")["detail"]


@pytest.mark.parametrize(
    "options, code, pointer",
    [
        ({"geometry": None}, "missing_option", ""),
        ({"geometry": [[0, 0], [1, "1"]]}, "wrong_type", "/geometry/1/1"),
        ({"method": "best"}, "bad_option", "/method"),
        ({"format": "dxf"}, "bad_option", "/format"),
        ({"max_vertices": 2}, "bad_option", "/max_vertices"),
        ({"max_vertices": 4.5}, "bad_option", "/max_vertices"),
        ({"max_vertices": 2**32}, "bad_option", "/max_vertices"),
        ({"max_vertices": "8"}, "wrong_type", "/max_vertices"),
        ({"min_width": 0}, "bad_option", "/min_width"),
        ({"min_width": "1"}, "wrong_type", "/min_width"),
        ({"neighbors": 1}, "wrong_type", "/neighbors"),
        ({"neighbors": True, "method": "extend"}, "bad_option", "/neighbors"),
        ({"neighbors": True, "format": "svg"}, "bad_option", "/neighbors"),
        ({"maxVertices": 8}, "unknown_option", "/maxVertices"),
    ],
)
def test_a_bad_option_is_pointed_at(server, options, code, pointer):
    assert server.post(DECOMPOSE, {"geometry": NOTCH, **options}).problem(400, code)["pointer"] == pointer


@pytest.mark.parametrize("query", ["max_vertices=-8", "max_vertices=eight", "max_vertices=", "geometry=[]"])
def test_a_bad_option_in_the_url_is_named(server, query):
    problem = server.post(f"{DECOMPOSE}?{query}", {"geometry": NOTCH}).problem(400, "bad_option")
    assert query.partition("=")[0] in problem["detail"]

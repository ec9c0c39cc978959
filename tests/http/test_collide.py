"""Collisions are checked against GEOS, through Shapely, and circles against rational arithmetic."""

import itertools
import json
import math
import random
from fractions import Fraction

import pytest
from shapely import affinity
from shapely.geometry import Point, shape

from harness import WORLD
from shapes import box, collection, feature, polygon, star

COLLIDE = "/v1/collide"
SQUARE = {"geometry": box(0, 0, 4, 4)}
BOWTIE = {"geometry": [[0, 0], [4, 4], [4, 0], [0, 4]]}


def circle(x, y, radius):
    return {"circle": {"center": [x, y], "radius": radius}}


def line(*points):
    return {"type": "LineString", "coordinates": list(points)}


def point(x, y):
    return {"type": "Point", "coordinates": [x, y]}


def collisions(server, shapes, **options):
    return server.post(COLLIDE, {"shapes": shapes, **options}).json()["collisions"]


def relations(server, shapes, **options):
    return [(item["a"], item["b"], item["touching"]) for item in collisions(server, shapes, **options)]


def placed(item):
    turned = affinity.rotate(shape(item["geometry"]), item.get("angle", 0), (0, 0), use_radians=True)
    return affinity.translate(turned, *item.get("position", (0, 0)))


def relations_by_geos(shapes):
    pairs = itertools.combinations(enumerate(map(placed, shapes)), 2)
    return [(a, b, one.touches(other)) for (a, one), (b, other) in pairs if one.intersects(other)]


def lattice_geometry(generator):
    """Small whole coordinates, so that shapes often touch."""
    while True:
        corners = [[generator.randint(0, 5), generator.randint(0, 5)] for _ in range(generator.randint(3, 6))]
        frame = polygon(box(0, 0, 6, 6), box(1, 1, 5, 5))
        geometry = generator.choice(
            [polygon(corners)] * 6 + [frame, line(*corners[:2]), line(*corners[:3]), point(*corners[0])]
        )
        if shape(geometry).is_valid and shape(geometry).is_simple:
            return geometry


def turned_stars(seed, count, side):
    generator = random.Random(seed)
    return [
        {
            "geometry": polygon(star(generator, 12)),
            "angle": generator.uniform(-7, 7),
            "position": [generator.uniform(0, side), generator.uniform(0, side)],
        }
        for _ in range(count)
    ]


@pytest.mark.parametrize("seed", range(4))
def test_polygons_lines_and_points_meet_and_touch_as_in_geos(server, seed):
    generator = random.Random(seed)
    shapes = [
        {
            "geometry": lattice_geometry(generator),
            "position": [generator.randint(0, 9), generator.randint(0, 9)],
        }
        for _ in range(100)
    ]
    expected = relations_by_geos(shapes)
    assert {touching for *_, touching in expected} == {True, False}
    assert relations(server, shapes) == expected


def test_shapes_are_turned_and_then_moved(server):
    shapes = turned_stars(1, 120, 9)
    assert relations(server, shapes) == relations_by_geos(shapes) != []
    arm = {**circle(3, 0, 1), "angle": math.pi / 2, "position": [10, 0]}
    assert relations(server, [arm, {"geometry": point(10, 3)}, {"geometry": point(13, 0)}]) == [(0, 1, False)]


def test_circles_are_decided_for_the_doubles_given(server):
    generator = random.Random(1)
    discs = [[generator.randint(1, 12) / scale for _ in range(3)] for scale in (1, 10) for _ in range(50)]
    expected = []
    for (a, one), (b, other) in itertools.combinations(enumerate(discs), 2):
        x, y, radius, other_x, other_y, other_radius = map(Fraction, one + other)
        gap = (x - other_x) ** 2 + (y - other_y) ** 2 - (radius + other_radius) ** 2
        expected += [(a, b, gap == 0)] * (gap <= 0)
    assert any(touching for *_, touching in expected)
    assert relations(server, [circle(*disc) for disc in discs]) == expected


def test_a_circle_touches_a_corner_at_exactly_its_radius(server):
    radii = [math.nextafter(5, 0), 5, math.nextafter(5, 6)]
    shapes = [SQUARE, *(circle(7, 8, radius) for radius in radii)]
    assert relations(server, shapes, pairs=[[0, 1], [0, 2], [0, 3]]) == [(0, 2, True), (0, 3, False)]


U = [[0, 0], [10, 0], [10, 10], [6, 10], [6, 2], [4, 2], [4, 10], [0, 10]]
HEXAGRAM = [[0, 0], [12, 0], [6, 10]], [[0, 7], [6, -3], [12, 7]]
TRAPS = {
    "slanted edge": ([[1, 2], [22, 11], [19, 18], [-2, 9]], [[8, 5], [11, -2], [18, 1], [15, 8]], [True]),
    "pocket": (
        [[0, 0], [30, 0], [30, 14], [22, 6], [9, 6], [1, 16]],
        [[12, 7], [19, 7.5], [18, 11], [13, 10]],
        [],
    ),
    "no vertex inside": (*HEXAGRAM, [False]),
    "sliver of one ulp": (
        [[500100.1, 4200200.3], [500171.7, 4200243.9], [500100.1, 4200290.5]],
        [[500100.1, 4200200.3], [500171.7, 4200180.1], [500171.7, 4200243.9], [500131.3, 4200219.298882682]],
        [False],
    ),
}


@pytest.mark.parametrize("name", TRAPS)
def test_awkward_pairs_are_right_in_either_order(server, name):
    *rings, touching = TRAPS[name]
    for order in (rings, rings[::-1]):
        assert [item["touching"] for item in collisions(server, [{"geometry": r} for r in order])] == touching


@pytest.mark.parametrize("rings, depth", [((U, box(3.5, 5, 6.5, 6)), 5), (HEXAGRAM, 78 / math.hypot(6, 10))])
def test_the_depth_is_that_of_the_whole_shapes(server, rings, depth):
    found = collisions(server, [{"geometry": ring} for ring in rings], pairs=[[0, 1], [1, 0]], contacts=True)
    assert [item["depth"] for item in found] == pytest.approx([depth, depth], rel=1e-12)


def test_a_push_parts_the_shapes_and_no_shorter_one_does(server):
    shapes = turned_stars(2, 14, 2)
    found = collisions(server, shapes, contacts=True)
    assert len(found) > 20
    for item in found:
        a, b = placed(shapes[item["a"]]), placed(shapes[item["b"]])
        depth, normal = item["depth"], item["normal"]
        assert item["minimal"] and math.hypot(*normal) == pytest.approx(1, rel=1e-12)
        assert max(a.distance(Point(item["point"])), b.distance(Point(item["point"]))) < 1e-12
        assert a.intersection(affinity.translate(b, depth * normal[0], depth * normal[1])).area < 1e-12
        for step in range(32):
            move = 0.999 * depth * math.cos(step * math.pi / 16), 0.999 * depth * math.sin(
                step * math.pi / 16
            )
            assert a.intersects(affinity.translate(b, *move))


def test_given_pairs_are_answered_as_given(server):
    shapes = [SQUARE, {**SQUARE, "position": [4, 0]}, circle(9, 2, 2)]
    pairs = [[2, 1], [0, 2], [0, 1], [2, 1]]
    assert relations(server, shapes, pairs=pairs) == [(2, 1, False), (0, 1, True), (2, 1, False)]
    assert relations(server, shapes, pairs=[]) == relations(server, []) == []
    assert len(server.post(COLLIDE, {"pairs": pairs, "shapes": shapes}).json()["collisions"]) == 3


@pytest.mark.parametrize("word, wanted", [("true", True), ("True", True), ("1", True), ("false", False)])
def test_contacts_may_be_asked_for_in_the_url(server, word, wanted):
    reply = server.post(f"{COLLIDE}?contacts={word}", {"shapes": [SQUARE, circle(5, 2, 2)]}).json()
    assert reply["collisions"][0].get("depth") == (pytest.approx(1) if wanted else None)


def test_a_feature_collection_is_the_union_of_its_features(server):
    halves = collection(
        feature(polygon(box(0, 0, 2, 4))), feature(polygon(box(2, 0, 4, 4))), feature(point(9, 9))
    )
    probes = [{"geometry": point(*at)} for at in [(2, 2), (4, 2), (9, 9), (7, 7)]]
    assert relations(server, [{"geometry": halves}, *probes]) == [(0, 1, False), (0, 2, True), (0, 3, False)]


@pytest.mark.parametrize("target", [COLLIDE, "/v1/layers/world/collide"])
def test_warnings_name_each_shape_even_if_its_geometry_was_cached(server, target):
    reply = server.post(
        target, {"shapes": [SQUARE, BOWTIE, {"geometry": feature(None)}, *[BOWTIE] * 120]}
    ).json()
    assert [(item["code"], item["region"]) for item in reply["warnings"][:3]] == [
        ("self_intersection", 1),
        ("empty_shape", 2),
        ("self_intersection", 3),
    ]
    assert (len(reply["warnings"]), reply["warning_count"]) == (100, 122)


@pytest.mark.parametrize("member", ["radius", "radius_m"])
def test_a_radius_inside_a_geometry_is_warned_of(server, member):
    dot, square = ({**feature(each), member: 2} for each in (point(9, 9), polygon(box(0, 0, 1, 1))))
    for target, geometry in [(COLLIDE, dot), (COLLIDE, square), ("/v1/layers/world/collide", square)]:
        reply = server.post(target, {"shapes": [SQUARE, {"geometry": geometry}]}).json()
        assert [(item["code"], item["region"]) for item in reply["warnings"]] == [("radius_ignored", 1)]


def test_a_layer_lists_the_regions_that_geos_finds(server):
    generator = random.Random(3)
    geometries = [lattice_geometry(generator) for _ in range(300)]
    shapes = [
        {"geometry": g, "position": [generator.randint(0, 30), generator.randint(0, 30)]} for g in geometries
    ]
    regions = [placed(item) for item in shapes[:100] if item["geometry"]["type"] == "Polygon"]
    layer = collection(
        *(feature(region.__geo_interface__, f"r{i}", n=-i) for i, region in enumerate(regions))
    )
    version = server.put("/v1/layers/lattice", layer).json(201)["version"]
    expected = [[i for i, region in enumerate(regions) if region.intersects(s)] for s in map(placed, shapes)]
    for select, label in [(None, "r{}".format), ("index", int), ("properties.n", lambda i: -i)]:
        reply = server.post("/v1/layers/lattice/collide", {"shapes": shapes, "select": select}).json()
        assert reply["matches"] == [list(map(label, row)) for row in expected]
        assert reply["version"] == version


@pytest.mark.parametrize("target", [f"{COLLIDE}?contacts=true", "/v1/layers/world/collide"])
def test_a_large_scene_gives_the_same_bytes_on_one_and_two_threads_and_without_a_cache(server, start, target):
    body = json.dumps({"shapes": turned_stars(4, 4500, 90)})
    reply = server.post(target, body)
    assert len(next(iter(reply.json().values()))) > 4096
    alone = start("--threads", 1, "--cache-size", 0, "--layer", f"world={WORLD}")
    assert alone.post(target, body).body == reply.body


def test_too_many_collisions_are_refused(server):
    problem = server.post(COLLIDE, {"shapes": [circle(0, 0, 1)] * 4500}).problem(422, "over_limit")
    assert "10000000" in problem["detail"]


@pytest.mark.parametrize(
    "bad, status, code, pointer",
    [
        (circle(0, 0, -1), 400, "bad_option", "/circle/radius"),
        (circle(0, 0, 1e40), 422, "bad_coordinate", "/circle/radius"),
        (circle(0, 0, "1"), 400, "wrong_type", "/circle/radius"),
        ({"circle": {"center": [0, 0]}}, 400, "missing_option", "/circle"),
        ({"circle": {"radius": 1, "x": 0}}, 400, "unknown_option", "/circle/x"),
        ({**SQUARE, **circle(0, 0, 1)}, 400, "bad_option", ""),
        ({"position": [0, 0]}, 400, "missing_option", ""),
        ({**SQUARE, "rotation": 1}, 400, "unknown_option", "/rotation"),
        ({**SQUARE, "angle": 10**400}, 400, "bad_option", "/angle"),
        ({**SQUARE, "position": [1]}, 400, "bad_geometry", "/position"),
        ({"geometry": {"type": "Blob"}}, 400, "bad_geometry", "/geometry/type"),
        ({"geometry": box(0, 0, 1e36, 1), "position": [1e36, 0]}, 422, "bad_coordinate", ""),
        (box(0, 0, 1, 1), 400, "wrong_type", ""),
    ],
)
def test_a_bad_shape_is_pointed_at(server, bad, status, code, pointer):
    for target in (COLLIDE, "/v1/layers/world/collide"):
        problem = server.post(target, {"shapes": [SQUARE, bad]}).problem(status, code)
        assert problem["pointer"] == f"/shapes/1{pointer}"


@pytest.mark.parametrize(
    "pair, code, pointer",
    [
        ([0, 2], "bad_option", "/1"),
        ([-1, 0], "bad_option", "/0"),
        ([0.5, 1], "bad_option", "/0"),
        ([2**32, 1], "bad_option", "/0"),
        ([1, 1], "bad_option", ""),
        ([0], "bad_option", ""),
        ([0, 1, 0], "bad_option", ""),
        ([0, "1"], "wrong_type", "/1"),
        (1, "wrong_type", ""),
    ],
)
def test_a_bad_pair_is_pointed_at(server, pair, code, pointer):
    problem = server.post(COLLIDE, {"shapes": [SQUARE] * 2, "pairs": [[0, 1], pair]}).problem(400, code)
    assert problem["pointer"] == f"/pairs/1{pointer}"


@pytest.mark.parametrize(
    "target, body, status, code",
    [
        (COLLIDE, "{}", 400, "missing_option"),
        (COLLIDE, '{"shapes":[],"pairs":[] []}', 400, "malformed_json"),
        (COLLIDE, '{"shapes":[{"circle":{"radius":1,"radius":2}}]}', 400, "bad_option"),
        (COLLIDE, '{"shapes":[],"contacts":"yes"}', 400, "wrong_type"),
        (f"{COLLIDE}?contacts=yes", '{"shapes":[]}', 400, "bad_option"),
        ("/v1/layers/world/collide", '{"shapes":[],"select":"name"}', 400, "bad_option"),
        ("/v1/layers/world/collide", '{"shapes":[],"pairs":[]}', 400, "unknown_option"),
        ("/v1/layers/absent/collide", '{"shapes":[]}', 404, "layer_not_found"),
    ],
)
def test_a_bad_request_is_refused(server, target, body, status, code):
    server.post(target, body).problem(status, code)


def test_a_shape_of_many_pieces_meets_what_geos_says(server):
    generator = random.Random(5)
    teeth = [[x, 1 if x % 2 else 20] for x in range(120, -1, -1)]
    shapes = [{"geometry": polygon([[0, 0], [120, 0], *teeth]), "angle": 0.1, "position": [3, -2]}]
    for _ in range(150):
        place = [generator.uniform(0, 125), generator.uniform(0, 30)]
        shapes.append({"geometry": polygon(box(0, 0, 0.3, 0.3)), "position": place})
    expected = relations_by_geos(shapes)
    assert 20 < len(expected) < 130
    assert relations(server, shapes) == expected


FAR = 2.0**52  # from here on, every double is a whole number
ROUND = [[15 + 9.3 * math.cos(i * math.pi / 16), 15 + 9.3 * math.sin(i * math.pi / 16)] for i in range(32)]


@pytest.mark.parametrize(
    "geometry, rounded",
    [
        (polygon(ROUND), polygon([[round(x), round(y)] for x, y in ROUND])),
        (polygon(box(3, 4.1, 9, 4.3)), line([3, 4], [9, 4])),
        (polygon(box(3.1, 4.1, 3.3, 4.3)), point(3, 4)),
        (line([3.1, 4.1], [3.3, 4.3]), point(3, 4)),
    ],
    ids=["dented", "flattened", "shrunk", "shortened"],
)
def test_a_shape_that_rounding_deforms_is_met_where_its_rounded_vertices_are(server, geometry, rounded):
    places = list(itertools.product(range(27), repeat=2))
    shapes = [{"geometry": geometry, "position": [FAR, FAR]}]
    shapes += [{"geometry": point(FAR + x, FAR + y)} for x, y in places]
    expected = [index for index, place in enumerate(places, 1) if shape(rounded).intersects(Point(place))]
    assert expected
    assert [item["b"] for item in collisions(server, shapes)] == expected

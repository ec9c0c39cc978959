"""Shapes that move, are rounded or nearly meet, checked against GEOS."""

import itertools
import math
import random

import pytest
from shapely import affinity
from shapely.geometry import Point, shape

from shapes import box, collection, feature, polygon, star
from sweeping import (
    KINDS,
    bisect_time,
    core_of,
    lattice_geometry,
    lattice_hit,
    least_distance,
    radius_of,
    step_between,
)

SQUARE = polygon(box(0, 0, 1, 1))


def collisions(server, shapes, **options):
    return server.post("/v1/collide", {"shapes": shapes, **options}).json()["collisions"]


def by_pair(server, shapes, **options):
    return {(hit["a"], hit["b"]): hit for hit in collisions(server, shapes, **options)}


def pairs_of(shapes):
    return [((i, j), a, b) for (i, a), (j, b) in itertools.combinations(enumerate(shapes), 2)]


def check_contact(a, b, hit):
    """The points lie on the shapes at that time, and the normal is the way that parts them."""
    time = hit.get("time", 0)
    one, other = core_of(a, time), core_of(b, time)
    ends = hit.get("closest") or [hit["point"]] * 2
    assert math.hypot(*hit["normal"]) == pytest.approx(1)
    assert one.distance(Point(ends[0])) <= radius_of(a) + 1e-7, (a, b, hit)
    assert other.distance(Point(ends[1])) <= radius_of(b) + 1e-7, (a, b, hit)
    gap = [hit.get("distance", 0) * part for part in hit["normal"]]
    assert [q - p for p, q in zip(*ends)] == pytest.approx(gap, abs=1e-7), (a, b, hit)
    if time > 0 and not hit["touching"] and not hit.get("distance"):
        assert sum(p * q for p, q in zip(hit["normal"], step_between(a, b))) <= 1e-7, (a, b, hit)


def test_a_bullet_hits_a_wall_that_it_is_clear_of_before_and_after(server):
    shapes = [{"geometry": box(5, -1, 5.1, 1)}, {"geometry": "POINT(0 0)", "translation": [10, 0]}]
    assert collisions(server, shapes, contacts=True) == [
        {
            "a": 0,
            "b": 1,
            "touching": False,
            "time": 0.5,
            "depth": 0,
            "normal": [-1, 0],
            "point": [5, 0],
            "minimal": True,
        }
    ]


def test_shapes_that_miss_have_a_distance_an_axis_and_closest_points(server):
    shapes = [{"geometry": SQUARE}, {"geometry": [[4, 0.5], [6, 0], [6, 1]]}]
    assert collisions(server, shapes, within=5, contacts=True) == [
        {"a": 0, "b": 1, "touching": False, "distance": 3, "normal": [1, 0], "closest": [[1, 0.5], [4, 0.5]]}
    ]
    assert len(collisions(server, shapes, within=3)) == 1
    assert collisions(server, shapes, within=math.nextafter(3, 0)) == []


def test_an_end_is_boundary_where_its_line_also_passes(server):
    shapes = [{"geometry": "POINT(2 0)"}, {"geometry": "LINESTRING(0 0,4 0,2 3,2 0)"}]
    assert collisions(server, shapes) == [{"a": 0, "b": 1, "touching": True}]


@pytest.mark.parametrize("side", [2, 3, 4])
def test_touching_is_as_in_geos_for_every_pair_of_types(server, side):
    generator = random.Random(side)
    geometries = [lattice_geometry(generator, kind, side) for kind in KINDS * 20]
    pairs = pairs_of([shape(geometry) for geometry in geometries])
    found = by_pair(server, [{"geometry": geometry} for geometry in geometries])
    assert {pair: hit["touching"] for pair, hit in found.items()} == {
        pair: a.touches(b) for pair, a, b in pairs if a.intersects(b)
    }


@pytest.mark.parametrize(
    "mix, other, touching",
    [
        ("POINT(0 0),LINESTRING(0 0,2 0)", "POINT(0 0)", True),
        ("POINT(1 0),LINESTRING(0 0,2 0)", "POINT(1 0)", False),
        ("POINT(1 0),POLYGON((0 0,2 0,0 2,0 0))", "POINT(1 0)", True),
        ("LINESTRING(-2 0,4 0),POLYGON((0 0,2 0,0 2,0 0))", "LINESTRING(0 0,2 0)", True),
        ("LINESTRING(-2 0,4 0),POLYGON((0 0,2 0,0 2,0 0))", "LINESTRING(0 0,3 0)", False),
        ("LINESTRING(1 -1,1 1),POLYGON((0 0,3 0,0 3,0 0))", "POINT(1 0)", True),
    ],
)
def test_a_mix_has_the_boundary_of_its_highest_dimension(server, mix, other, touching):
    shapes = [{"geometry": f"GEOMETRYCOLLECTION({mix})"}, {"geometry": other}]
    assert collisions(server, shapes) == [{"a": 0, "b": 1, "touching": touching}]


def lattice_scene(generator, count):
    def whole(most):
        return [generator.randint(-most, most) for _ in range(2)]

    steps = [[0, 0], [6, 0], [0, -6], [4, 4]]
    return [
        {
            "geometry": lattice_geometry(generator, KINDS[index % len(KINDS)], 3),
            "position": whole(3),
            "translation": generator.choice([*steps, whole(5), whole(5)]),
        }
        for index in range(count)
    ]


@pytest.mark.parametrize("seed", range(3))
def test_sweeps_on_a_lattice_are_exact(server, seed):
    shapes = lattice_scene(random.Random(seed), 32)
    found = by_pair(server, shapes, contacts=True)
    for pair, a, b in pairs_of(shapes):
        expected, hit = lattice_hit(core_of(a), core_of(b), step_between(a, b)), found.get(pair)
        assert (hit and (hit["touching"], pytest.approx(hit["time"], abs=1e-14))) == expected, (a, b)
        if hit:
            check_contact(a, b, hit)
    assert {hit["touching"] for hit in found.values() if hit["time"] > 0} == {False, True}


def loose_scene(generator, count):
    def near(most):
        return [generator.uniform(-most, most) for _ in range(2)]

    def one():
        ring = star(generator, generator.randint(4, 9))
        return generator.choice(
            [
                {"geometry": polygon(ring)},
                {"geometry": polygon(box(-2, -2, 2, 2), ring)},
                {"geometry": polygon(ring), "radius": 0.25},
                {
                    "geometry": {"type": "LineString", "coordinates": ring[:3]},
                    "radius": generator.choice([0, 0.3]),
                },
                {"geometry": {"type": "Point", "coordinates": ring[0]}},
                {"circle": {"center": ring[0], "radius": 0.5}},
            ]
        )

    return [
        {**one(), "position": near(5), "angle": generator.random(), "translation": near(5)}
        for _ in range(count)
    ]


def rounded_lattice_scene(generator, count):
    return [{**item, "radius": generator.choice([0.5, 1])} for item in lattice_scene(generator, count)]


@pytest.mark.parametrize("scene", [loose_scene, rounded_lattice_scene])
@pytest.mark.parametrize("moves", [False, True])
def test_times_and_distances_are_as_geos_finds_by_bisection(server, scene, moves):
    shapes = scene(random.Random(7), 20 if moves else 40)
    shapes = [{name: item[name] for name in item if moves or name != "translation"} for item in shapes]
    found = by_pair(server, shapes, within=1, contacts=True)
    for pair, a, b in pairs_of(shapes):
        sweep, radius = (core_of(a), core_of(b), step_between(a, b)), radius_of(a) + radius_of(b)
        gap, hit = least_distance(*sweep) - radius, found.get(pair)
        assert (hit is not None) == (gap <= 1 + 1e-12), (a, b)
        if hit:
            assert hit["distance"] == pytest.approx(max(gap, 0), abs=1e-12)
            assert hit["touching"] == (radius > 0 and abs(gap) < 1e-12), (a, b)
            check_contact(a, b, hit)
        if hit and moves:
            reach = radius - 1e-12 if gap < -1e-12 else radius + gap + 1e-12
            assert hit["time"] == pytest.approx(
                bisect_time(*sweep, reach), abs=1e-5 if reach > 1e-9 else 1e-8
            ), (a, b)
    assert {hit["distance"] > 0 for hit in found.values()} == {False, True}


def test_the_push_parts_rounded_shapes(server):
    shapes = [{**item, "translation": [0, 0]} for item in rounded_lattice_scene(random.Random(1), 24)]
    hits = collisions(server, shapes, contacts=True)
    assert len(hits) > 50
    for hit in hits:
        a, b = shapes[hit["a"]], shapes[hit["b"]]
        pushed = affinity.translate(core_of(b), *(hit["depth"] * part for part in hit["normal"]))
        assert core_of(a).distance(pushed) == pytest.approx(radius_of(a) + radius_of(b), abs=1e-9)


@pytest.mark.parametrize("thickness", [1e-3, 1e-15, 1e-30])
def test_no_wall_is_too_thin(server, thickness):
    generator = random.Random(2)
    movers = [
        {"geometry": "POINT(0 0)"},
        {"geometry": SQUARE},
        {"circle": {"radius": 1e-9}},
        {"geometry": "LINESTRING(0 0,1 1)"},
    ]
    shapes = [{"geometry": box(0, -1e9, thickness, 1e9)}]
    for mover in movers * 25:
        start = 10 ** generator.uniform(1, 8)
        shapes.append(
            {**mover, "position": [-start, 0], "translation": [3 * start, generator.uniform(-1e8, 1e8)]}
        )
    hits = collisions(server, shapes, pairs=[[0, index] for index in range(1, 101)], contacts=True)
    assert [(hit["touching"], hit["normal"]) for hit in hits] == [(False, [-1, 0])] * 100


@pytest.mark.parametrize("mover", [{"geometry": "POINT(0 0)"}, {"geometry": [[0, 0], [2, 1], [-1, 2]]}])
@pytest.mark.parametrize("sideways", [-3, 0, 1])
def test_a_cut_inside_a_shape_gives_no_normal(server, mover, sideways):
    floor = [[-4, 0], [-4, -5], [0, -1], [5, -5], [4, 0], [0, 0]]
    shapes = [{"geometry": floor}, {**mover, "position": [-sideways, 8], "translation": [2 * sideways, -16]}]
    [hit] = collisions(server, shapes, contacts=True)
    assert (hit["time"], hit["normal"], hit["point"]) == (0.5, [0, 1], [0, 0])


@pytest.mark.parametrize(
    "member, status", [({"translation": [1]}, 400), ({"translation": [1e40, 0]}, 422), ({"radius": -1}, 400)]
)
def test_a_bad_member_is_pointed_at(server, member, status):
    reply = server.post("/v1/collide", {"shapes": [{"geometry": SQUARE, **member}]})
    assert reply.problem(status)["pointer"].startswith(f"/shapes/0/{next(iter(member))}")


@pytest.mark.parametrize("within", [-1, 1e40])
def test_a_bad_distance_is_refused(server, within):
    assert server.post("/v1/collide", {"shapes": [], "within": within}).problem(400)["pointer"] == "/within"


def test_features_are_shapes(server):
    capsule = {
        **feature({"type": "LineString", "coordinates": [[0, 0], [0, 1]]}),
        "radius": 1,
        "position": [6, 0],
    }
    features = collection(feature(SQUARE), feature(None), {**capsule, "translation": [-8, 0]})
    assert collisions(server, features) == [{"a": 0, "b": 2, "touching": False, "time": 0.5}]

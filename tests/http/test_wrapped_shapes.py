"""Shapes sent to a layer that wraps. GEOS gets them unrolled, at every turn of the globe."""

import random

import pytest
import shapely.geometry as geos
from shapely.affinity import translate

from shapes import box, collection, feature, polygon


def matches(server, layer, *shapes):
    return server.post(f"/v1/layers/{layer}/collide", {"shapes": shapes}).json()["matches"]


def wrapped(points, turns=lambda: 0):
    return [[(x + 180) % 360 - 180 + 360 * turns(), y] for x, y in points]


def random_shape(generator):
    """As it is sent, and as a figure in the plane with a radius round it."""
    x, y = generator.uniform(140, 220), generator.uniform(-20, 20)
    points = [[x + generator.uniform(-30, 30), y + generator.uniform(-9, 9)] for _ in range(3)]
    turn = generator.choice([0, 0, 1, -3])
    sent = wrapped(points, generator.choice([lambda: turn, lambda: generator.randint(-2, 2)]))
    radius = generator.choice([generator.uniform(0, 25), generator.uniform(150, 200)])
    moved = {"type": "LineString", "coordinates": [[a - x, b] for a, b in points]}
    return generator.choice(
        [
            ({"geometry": polygon(sent)}, geos.Polygon(points), 0),
            ({"geometry": {"type": "LineString", "coordinates": sent}}, geos.LineString(points), 0),
            ({"geometry": {"type": "MultiPoint", "coordinates": sent}}, geos.MultiPoint(points), 0),
            ({"geometry": moved, "position": [x, 0]}, geos.LineString(points), 0),
            ({"circle": {"center": sent[0], "radius": radius}}, geos.Point(points[0]), radius),
            ({"circle": {"radius": radius}, "position": sent[0]}, geos.Point(points[0]), radius),
        ]
    )


def test_shapes_meet_what_geos_finds_at_some_turn(server):
    generator = random.Random(1)
    corners = [(generator.uniform(130, 230), generator.uniform(-25, 20)) for _ in range(30)] + [(0, 0)]
    rings = [box(x, y, x + 8, y + 8) for x, y in corners]
    regions = [feature(polygon(wrapped(ring)), id) for id, ring in enumerate(rings)]
    server.put("/v1/layers/isles?antimeridian=wrap", collection(*regions[:20])).json(201)
    server.patch("/v1/layers/isles", {"put": regions[20:] + regions[:3]}).json()
    copies = [[translate(geos.Polygon(ring), 360 * turn) for turn in (-1, 0, 1)] for ring in rings]
    shapes = [random_shape(generator) for _ in range(200)]
    for (sent, figure, radius), found in zip(
        shapes, matches(server, "isles", *(shape[0] for shape in shapes))
    ):
        assert found == [
            id for id, laid in enumerate(copies) if min(map(figure.distance, laid)) <= radius
        ], sent


@pytest.mark.parametrize("rule, trip", [("wrap", ["isles"]), ("planar", ["inland", "isles"])])
def test_a_trip_across_the_antimeridian_stays_in_the_pacific(server, rule, trip):
    regions = feature(polygon(box(25, -18, 30, -15)), "inland"), feature(
        polygon(box(179, -18, 179.95, -16)), "isles"
    )
    server.put(f"/v1/layers/{rule}?antimeridian={rule}", collection(*regions)).json(201)
    assert matches(server, rule, {"geometry": "LINESTRING(179.9 -17,-179.9 -17)"}) == [trip]
    for whole in "LINESTRING(-180 -17,180 -17)", box(-180, -90, 180, 90), box(-999, -999, 999, 999):
        assert matches(server, rule, {"geometry": whole}) == [["inland", "isles"]]


def test_a_shape_within_the_hole_of_a_band_misses_it(server):
    shell, hole = ([[x, y] for x in range(-175, 180, 10)] for y in (60, 80))
    server.put("/v1/layers/band?antimeridian=wrap", polygon(shell, hole)).json(201)
    shapes = [{"geometry": box(150, south, -150, 86)} for south in (84, 79)]
    assert matches(server, "band", *shapes) == [[], [0]]

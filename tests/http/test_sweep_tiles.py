"""A level of tiles is one wall to what sweeps through it, however it is cut."""

import random
from fractions import Fraction

import pytest
from shapely.geometry import box as rectangle
from shapely.geometry import mapping
from shapely.ops import unary_union

from shapes import box, collection, feature
from test_sweep_layers import LAYER, block, load, sweep

SIDE = 8
CUTS = ["tiles", "parts", "union", "merge", "triangles", "edited"]


def load_level(server, cut, generator):
    tiles = {(x, y) for x in range(SIDE) for y in range(SIDE) if generator.random() < 0.4}
    blocks = [block(number, x, y, x + 1, y + 1) for number, (x, y) in enumerate(sorted(tiles))]
    parts = {"type": "MultiPolygon", "coordinates": [each["geometry"]["coordinates"] for each in blocks]}
    union = feature(mapping(unary_union([rectangle(x, y, x + 1, y + 1) for x, y in tiles])))
    if cut in ("merge", "triangles"):
        load(
            server,
            *server.post(f"/v1/decompose?format=geojson&method={cut}", collection(union)).json()["features"],
        )
    elif cut == "edited":
        load(server, *blocks[::2], block(1, -9, -9, 9, 9))
        for each in blocks[1::2]:
            assert server.put(f"{LAYER}/regions/{each['id']}", each).status in (200, 201)
    else:
        load(server, *{"tiles": blocks, "parts": [feature(parts)], "union": [union]}[cut])
    return tiles


def sides_at(tiles, point, step):
    """On which sides of a line through a point the tiles that hold that point reach."""
    return {
        side > 0
        for x, y in tiles
        if x <= point[0] <= x + 1 and y <= point[1] <= y + 1
        for corner in box(x, y, x + 1, y + 1)
        if (side := step[0] * (corner[1] - point[1]) - step[1] * (corner[0] - point[0]))
    }


def first_stop(tiles, start, step):
    """When a ray between lattice points first has tiles on both sides, other than at its ends alone."""
    count = 2 * max(1, abs(step[0])) * max(1, abs(step[1]))
    for tick in range(1, count):
        point = [at + Fraction(tick, count) * ahead for at, ahead in zip(start, step)]
        if len(sides_at(tiles, point, step)) == 2:
            return (tick - tick % 2) / count
    return None


@pytest.mark.parametrize("cut", CUTS)
def test_a_ray_stops_where_it_has_tiles_on_both_sides(server, cut):
    generator = random.Random(cut)
    tiles = load_level(server, cut, generator)
    steps = [(4 * x, 4 * y) for x in (-1, 0, 1) for y in (-1, 0, 1) if x or y] + [(4, -2), (-1, 3)]
    rays = [((x, y), step) for x in range(-1, SIDE + 2) for y in range(-1, SIDE + 2) for step in steps]
    shapes = [{"geometry": "POINT(0 0)", "position": start, "translation": step} for start, step in rays]
    reply = sweep(server, shapes, match="first", contacts=True)
    for (start, step), contact in zip(rays, reply["contacts"]):
        assert (contact and contact["time"]) == pytest.approx(first_stop(tiles, start, step)), (start, step)
        if contact:
            assert contact["point"] == pytest.approx([a + contact["time"] * b for a, b in zip(start, step)])
    stopped = [bool(regions) for regions in sweep(server, shapes, boundary="exclude")["matches"]]
    assert stopped == [contact is not None for contact in reply["contacts"]]


@pytest.mark.parametrize("mover", ["POINT(0 0)", "LINESTRING(0 0,-1 0,-3 0)", "MULTIPOINT(0 0,0 9)"])
def test_a_seam_stops_what_has_no_width_at_the_face_of_the_wall(server, mover):
    slopes = [[[3, -1], [6, -1], [6, 0], [4, 0], [3, -1]], [[4, 0], [6, 0], [6, 1], [5, 1], [4, 0]]]
    load(server, *(feature({"type": "Polygon", "coordinates": [ring]}, i) for i, ring in enumerate(slopes)))
    shapes = [{"geometry": mover, "translation": [length, 0]} for length in (8, 4, -8)]
    reply = sweep(server, shapes, contacts=True)
    assert [[hit["touching"] for hit in hits] for hits in reply["contacts"]] == [[False] * 2, [True] * 2, []]
    for hit in reply["contacts"][0]:
        assert (hit["time"], hit["point"]) == (0.5, [4, 0])
        assert hit["normal"] == pytest.approx([-(0.5**0.5), 0.5**0.5])


def test_a_ray_along_the_floor_is_stopped_by_the_wall_that_stands_on_it(server):
    load(server, *(block(x, x, -1, x + 2, 0) for x in (0, 2, 4)), block("wall", 4, 0, 5, 3))
    shapes = [{"geometry": "POINT(0 0)", "translation": [8, 0]}]
    assert sweep(server, shapes, boundary="exclude")["matches"] == [["wall"]]
    hit = sweep(server, shapes, match="first", contacts=True)["contacts"][0]
    assert (hit["time"], hit["normal"]) == (0.5, [-1, 0])


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("height", [0, 1])
@pytest.mark.parametrize("step", [(4, -0.125), (2, -2), (0.25, -2), (-4, -0.125), (-2, -2)])
def test_a_corner_that_lands_on_a_seam_gets_the_normal_of_the_floor(server, order, height, step):
    load(server, *(block(x, x, -1, x + 1, 0) for x in range(-4, 4)[::order]))
    movers = [box(0, 0, 1, 1), "POINT(0 0)", "LINESTRING(0 0,1 0)", "LINESTRING(0 0,0 1)"]
    start = [-height * each / 2 for each in step]
    shapes = [{"geometry": mover, "position": start, "translation": step} for mover in movers]
    time = height / 2
    firsts = sweep(server, shapes, match="first", contacts=True)["contacts"]
    assert [(hit["time"], hit["normal"]) for hit in firsts] == [(time, [0, 1])] * len(movers)
    for hits in sweep(server, shapes, boundary="exclude", contacts=True)["contacts"]:
        assert {tuple(hit["normal"]) for hit in hits if hit["time"] == time} == {(0, 1)}


@pytest.mark.parametrize("length", [16, 2.0**60])
def test_a_seam_stops_a_ray_before_it_would_enter_the_regions_themselves(server, length):
    hooks = [[(4, 0), (8, 0), (8, -y), (9, -y), (9, y), (4, y), (4, 0)] for y in (1, -1)]
    load(server, *(feature({"type": "Polygon", "coordinates": [ring]}, i) for i, ring in enumerate(hooks)))
    shapes = [{"geometry": "POINT(0 0)", "translation": [length, 0]}]
    hit = sweep(server, shapes, match="first", contacts=True)["contacts"][0]
    assert (hit["time"], hit["point"]) == (4 / length, [4, 0])

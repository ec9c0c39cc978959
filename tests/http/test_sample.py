"""Samples of a request's own triangles are checked against planes and against rational arithmetic."""

import json
import random
from fractions import Fraction

import pytest

SAMPLE = "/v1/sample"
SQUARE = {"vertices": [[0, 0, 0], [4, 0, 4], [4, 4, 12], [0, 4, 8]], "triangles": [[0, 1, 2], [0, 3, 2]]}
FLOORS = {
    "vertices": [[x, y, z] for z in (0, 3) for x, y in ((0, 0), (4, 0), (0, 4))],
    "triangles": [[0, 1, 2], [3, 4, 5]],
    "space": "3d",
}


def sample(server, mesh, points, **options):
    return server.post(SAMPLE, {**mesh, "points": points, **options}).json()


def grid(size, place):
    triangles = []
    for corner in (row * (size + 1) + column for row in range(size) for column in range(size)):
        triangles += [
            [corner, corner + 1, corner + size + 1],
            [corner + 1, corner + size + 1, corner + size + 2],
        ]
    vertices = [place(column, row) for row in range(size + 1) for column in range(size + 1)]
    return {"vertices": vertices, "triangles": triangles}


def rational_weights(corners, point):
    a, b, c = ([Fraction(corner[axis]) - Fraction(point[axis]) for axis in (0, 1)] for corner in corners)
    areas = [p[0] * q[1] - p[1] * q[0] for p, q in ((b, c), (c, a), (a, b))]
    weights = [area / sum(areas) for area in areas] if sum(areas) else [-1]
    return weights if min(weights) >= 0 else None


def test_corners_keep_their_order_and_the_first_triangle_wins(server):
    assert sample(server, SQUARE, [[1, 3], [2, 2], [0, 4], [5, 5], None]) == {
        "triangles": [[0, 3, 2], [0, 1, 2], [0, 3, 2], None, None],
        "weights": [[0.25, 0.5, 0.25], [0.5, 0, 0.5], [0, 1, 0], None, None],
        "z": [7, 6, 8, None, None],
    }


def test_overlapping_and_degenerate_triangles_agree_with_rationals(server):
    rng = random.Random(1)
    vertices = [[rng.randrange(5) / 10, rng.randrange(5) / 10] for _ in range(12)]
    triangles = [rng.choices(range(12), k=3) for _ in range(25)]
    points = [[x / 20, y / 20] for x in range(-1, 10) for y in range(-1, 10)]
    reply = sample(server, {"vertices": vertices, "triangles": triangles}, points)
    assert any(reply["triangles"]) and reply["z"] == [None] * len(points)
    for point, corners, weights in zip(points, reply["triangles"], reply["weights"], strict=True):
        found = ((each, rational_weights([vertices[i] for i in each], point)) for each in triangles)
        first, expected = next((pair for pair in found if pair[1]), (None, None))
        assert corners == first
        assert weights == (expected and pytest.approx(list(map(float, expected)), abs=1e-12))


@pytest.mark.parametrize("space", ["2d", "3d"])
def test_a_plane_at_a_utm_offset_comes_back_alike_on_any_thread_count(server, start, space):
    def place(x, y):
        return [500000 + x, 5400000 + y, 100 + 0.3 * x - 0.7 * y]

    rng = random.Random(2)
    points = [
        place(rng.uniform(0, 30), rng.choice([rng.uniform(0, 30), rng.randrange(31)])) for _ in range(9000)
    ]
    body = {**grid(30, place), "points": points, "space": space}
    reply = server.post(SAMPLE, body)
    assert reply.json()["z"] == pytest.approx([point[2] for point in points], rel=1e-9)
    assert len(reply.json()["triangles"]) == len(reply.json()["weights"]) == len(points)
    assert start("--threads", 1).post(SAMPLE, body).body == reply.body


def test_a_missing_height_and_an_unused_null_vertex_are_fine(server):
    mesh = {**SQUARE, "vertices": [*SQUARE["vertices"][:3], [0, 4], None]}
    assert sample(server, mesh, [[3, 1], [1, 3]])["z"] == [5, None]


@pytest.mark.parametrize("space", ["2d", "3d"])
def test_empty_lists_are_fine(server, space):
    assert sample(server, SQUARE, [], space=space) == {"triangles": [], "weights": [], "z": []}
    assert sample(server, {"vertices": [], "triangles": []}, [[0, 0, 0]], space=space)["triangles"] == [None]


def test_the_nearest_plane_within_the_tolerance_wins(server):
    points = [[1, 1, z] for z in (1, 2, 1.5, 5, 5.001)] + [[3, 3, 0], None]
    assert sample(server, FLOORS, points, tolerance=2)["z"] == [0, 3, 0, 3, None, None, None]


def test_the_default_tolerance_is_a_millionth_of_the_longest_side(server):
    assert sample(server, FLOORS, [[1, 1, 3.9e-6], [1, 1, -4.1e-6]])["z"] == [0, None]
    assert sample(server, FLOORS, [[1, 1, 3.9e-6], [1, 1, 0]], tolerance=0)["z"] == [None, 0]


def test_the_cache_tells_spaces_vertices_and_triangles_apart(server):
    wall = {"vertices": [[0, 0, 0], [4, 0, 0], [0, 0, 4]], "triangles": [[0, 1, 2]]}
    taller = {**wall, "vertices": [[0, 0, 0], [4, 0, 0], [0, 0, 8]]}
    for _ in range(2):
        assert sample(server, wall, [[1, 0, 2]])["weights"] == [None]
        for mesh, weights in [
            (wall, [0.25, 0.25, 0.5]),
            ({**wall, "triangles": [[2, 1, 0]]}, [0.5, 0.25, 0.25]),
            (taller, [0.5, 0.25, 0.25]),
        ]:
            assert sample(server, mesh, [[1, 0, 2]], space="3d")["weights"] == [weights]


@pytest.mark.parametrize("space", ["2d", "3d"])
def test_geojson_and_any_layout_give_the_same_reply(server, space):
    points = [[3, 1, 5], [1, 3, 7], None]
    geometries = [point and {"type": "Point", "coordinates": point} for point in points]
    features = [{"type": "Feature", "properties": {}, "geometry": geometry} for geometry in geometries]
    mesh = {**SQUARE, "space": space}
    expected = sample(server, mesh, points)
    assert expected["z"] == [5, 7, None]
    assert sample(server, mesh, {"type": "FeatureCollection", "features": features}) == expected
    assert sample(server, mesh, {"type": "MultiPoint", "coordinates": points[:2]})["z"] == [5, 7]
    assert sample(server, mesh, geometries[0])["z"] == [5]
    text = "\ufeff" + json.dumps({**SQUARE, "points": points}, indent=2, sort_keys=True).replace("\n", "\r\n")
    assert server.post(f"{SAMPLE}?space={space}", text).json() == expected


@pytest.mark.parametrize(
    "change, status, code, pointer",
    [
        ({"triangles": [[0, 1, 2], [0, 4, 2]]}, 400, "bad_option", "/triangles/1/1"),
        ({"triangles": [[-1, 1, 2]]}, 400, "bad_option", "/triangles/0/0"),
        ({"triangles": [[0, 1, 1.5]]}, 400, "bad_option", "/triangles/0/2"),
        ({"triangles": [[0, 1, "2"]]}, 400, "wrong_type", "/triangles/0/2"),
        ({"triangles": [[0, 1]]}, 400, "bad_geometry", "/triangles/0"),
        ({"triangles": [[0, 1, 2, 3]]}, 400, "bad_geometry", "/triangles/0"),
        ({"triangles": [0, 1, 2]}, 400, "wrong_type", "/triangles/0"),
        ({"triangles": None}, 400, "missing_option", ""),
        ({"vertices": [[0, 0], None, [1, 1], [0, 1]]}, 400, "bad_option", "/triangles/0/1"),
        ({"vertices": [[0, 0], [1e40, 0]]}, 422, "bad_coordinate", "/vertices/1/0"),
        ({"vertices": [[0, 0, 0], [1, 0]], "space": "3d"}, 400, "bad_geometry", "/vertices/1"),
        ({"points": [[0, 0, 0], [1, 0]], "space": "3d"}, 400, "bad_geometry", "/points/1"),
        ({"points": [[0, 1e40]]}, 422, "bad_coordinate", "/points/0/1"),
        ({"space": "4d"}, 400, "bad_option", "/space"),
        ({"tolerance": -1}, 400, "bad_option", "/tolerance"),
        ({"tolerance": -1, "space": "3d"}, 400, "bad_option", "/tolerance"),
    ],
)
def test_bad_input_is_pointed_at(server, change, status, code, pointer):
    problem = server.post(SAMPLE, {**SQUARE, "points": [[1, 1, 3]], **change}).problem(status, code)
    assert problem["pointer"] == pointer


@pytest.mark.parametrize("name", ["vertices", "triangles", "points"])
@pytest.mark.parametrize("ending", ["]],[1]", "],]", "]"])
def test_a_malformed_array_is_refused(server, name, ending):
    members = {key: json.dumps(value) for key, value in {**SQUARE, "points": [[1, 1, 3]]}.items()}
    members[name] = members[name].removesuffix("]]") + ending
    text = "{" + ",".join(f'"{key}":{value}' for key, value in members.items()) + "}"
    for space in ("2d", "3d"):
        server.post(f"{SAMPLE}?space={space}", text).problem(400, "malformed_json")


def test_too_many_points_are_refused(server):
    text = '{"vertices":[],"triangles":[],"points":[' + "null," * 10_000_000 + "null]}"
    server.post(SAMPLE, text).problem(422, "over_limit")

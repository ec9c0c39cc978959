"""Edits of breaklines, and refinement after an edit, are held against exact checks of the whole mesh."""

import json
import math
import random
import shutil

import numpy as np
import pytest
from shapely.geometry import Point, Polygon

from contract import ROOT
from shapes import box, collection, feature, polygon
from stores import contents
from test_heights import BOUNDARY, FLAT, heights_in, hills, probes, warnings_of
from test_meshes import MESH, no_meshes, replay, sample, tagged  # noqa: F401
from test_triangulate import checked_area

LINE = {"points": FLAT + [[5, 5, 9], [8, 5, 1]], "geometry": "LINESTRING Z(5 5 9,8 5 1)"}
STAR = FLAT + [[1, 5, 0], [9, 5, 8], [5, 1, 7], [5, 9, 7]]


def edit(server, **body):
    """Also checks that a client's copy can follow."""
    before = server.get(MESH).json()
    delta = server.patch(MESH, body).json()
    mesh, copy = server.get(MESH).json(), tagged(before)
    replay(copy, delta)
    assert copy == tagged(mesh)
    added = list(enumerate(mesh["vertices"]))[len(before["vertices"]) + len(body.get("insert", [])) :]
    assert delta.get("added_vertices", []) == [[number, *vertex] for number, vertex in added]
    return delta, mesh


def read(server, version):
    reply = server.get(MESH, {"If-Match": f'"{version}"'})
    assert reply.status == 200
    return reply.body


def area_of(mesh):
    return checked_area({**mesh, "vertices": [(vertex or [0, 0])[:2] for vertex in mesh["vertices"]]})


def longest_edge(mesh):
    at = mesh["vertices"]
    return max(math.dist(at[one[i]][:2], at[one[i - 1]][:2]) for one in mesh["triangles"] for i in range(3))


@pytest.mark.parametrize(
    "body, twin",
    [
        ({"move": [[4, 3, 5, 1]]}, [3, 5, 1]),
        ({"move": [[6, 3, 5, 1]]}, [3, 5, 1]),
        ({"move": [[6, 3, 5, 1], [4, 3, 5, 1]]}, [3, 5, 1]),
        ({"move": [[4, 1, 1, 7], [4, 3, 5, 1]]}, [3, 5, 1]),
        ({"move": [[4, 3, 5, 1]], "remove": [6]}, None),
        ({"move": [[4, 3, 5, 1], [6, 1, 9, 0]]}, [1, 9, 0]),
    ],
)
def test_a_line_moves_with_the_point_that_it_is_drawn_through(server, body, twin):
    server.put(MESH, LINE).json(201)
    delta, mesh = edit(server, **body)
    assert mesh["vertices"][4:] == [[3, 5, 1], [8, 5, 1], twin, [8, 5, 1]] and "warnings" not in delta
    assert mesh["segments"] == [[4, 5]] and ([6, 4] in mesh["duplicates"]) == (twin == [3, 5, 1])
    assert sample(server, [[5, 5]])["z"] == [1]


def test_no_ghost_appears_once_the_line_is_gone(server):
    server.put(MESH, LINE).json(201)
    assert edit(server, remove_segments=[[6, 7]])[1]["segments"] == []
    assert edit(server, move=[[4, 3, 3]], remove=[5])[1]["vertices"][4:] == [[3, 3, 9], None, [3, 3, 9], None]


def test_a_repeated_point_that_no_line_has_still_takes_the_place(server):
    server.put(MESH, {"points": FLAT + [[5, 5, 2], [5, 5, 2]]}).json(201)
    assert edit(server, move=[[4, 3, 3]])[1]["vertices"][4:] == [[3, 3, 2], [5, 5, 2]]


def test_edits_from_before_lines_moved_with_their_points_read_back_as_they_did(start, sqlite):
    fixture = ROOT / "tests" / "fixtures" / "store-2-meshes"
    shutil.copyfile(fixture / "store.db", sqlite.where)
    server = start("--store", sqlite.where)
    assert contents(server) == json.loads((fixture / "answers.json").read_bytes())
    assert server.get(MESH).json()["vertices"][4:7:2] == [[3, 5, 1], [5, 5, 9]]
    assert edit(server, move=[[5, 9, 6, 2]])[1]["vertices"][7] == [9, 6, 2]
    refusal = server.patch("/v1/meshes/refined", {"insert": [[1, 1]], "refine": True}).problem(
        422, "unusable"
    )
    assert refusal["pointer"] == "/refine"
    assert contents(start("--store", sqlite.where)) == contents(server)


def test_crossing_segments_are_joined_at_the_older_one_s_height(server):
    server.put(MESH, {"points": STAR, "segments": [[4, 5]]}).json(201)
    delta, mesh = edit(server, add_segments=[[6, 7]])
    assert (delta["added_vertices"], delta["segment_tags"]) == ([[8, 5, 5, 4]], [1])
    assert warnings_of(delta, "height_conflict") == [{"at": [5, 5], "heights": [4, 7], "kept": 4}]
    assert (mesh["segments"], mesh["segment_tags"]) == ([[4, 8], [8, 5], [6, 8], [8, 7]], [0, 0, 1, 1])
    assert edit(server, remove_segments=[[5, 4]])[1]["segments"] == [[6, 8], [8, 7]]
    assert edit(server, remove_segments=[[6, 7]], remove=[8, 6])[1]["segments"] == []


def test_a_segment_that_is_added_over_a_refined_one_follows_it(server):
    server.put(MESH, {"points": hills(1).tolist(), "segments": [[10, 11], [0, 2], [1, 3]], "size": 5}).json(
        201
    )
    before = server.get(MESH).json()
    assert len(edit(server, remove_segments=[[10, 11]])[1]["segments"]) < len(before["segments"]) - 3
    delta, mesh = edit(server, add_segments=[[10, 11], [10, 11]])
    assert delta["added_vertices"] == [] and sorted(mesh["segments"]) == sorted(before["segments"])


def test_a_vertex_on_a_segment_at_another_height_gets_a_warning(server):
    server.put(MESH, {"points": STAR, "segments": [[4, 5]]}).json(201)
    assert "warnings" not in edit(server, insert=[[2, 5], [3, 5, 2]])[0]
    assert warnings_of(edit(server, insert=[[5, 5, 1]])[0], "height_conflict")[0]["heights"] == [1, 4]
    assert warnings_of(edit(server, add_segments=[[6, 7]])[0], "height_conflict")[0]["heights"] == [1, 7]
    assert edit(server, remove_segments=[[8, 10]])[1]["segments"][:2] == [[4, 8], [10, 5]]


def test_a_new_breakline_may_end_at_new_vertices_and_cross_a_border(server):
    plots = collection(feature(polygon(box(0, 0, 4, 8))), feature(polygon(box(4, 0, 8, 8))))
    server.put(MESH, {"points": [[1, 1, 0]], "geometry": plots}).json(201)
    delta, mesh = edit(server, insert=[[1, 3, 6], [7, 5, 2]], add_segments=[[7, 8]])
    assert (delta["added_vertices"], delta["segment_tags"]) == ([[9, 4, 4, 4]], [2])
    assert area_of(mesh) == 64 and mesh["segments"][-2:] == [[7, 9], [9, 8]]
    for triangle, tag in tagged(mesh).items():
        assert tag == (sum(mesh["vertices"][corner][0] for corner in triangle) > 12)


@pytest.mark.parametrize("rise, conflicts", [(0, []), (3, [{"at": [8, 4], "heights": [7, 4], "kept": 7}])])
def test_a_new_breakline_that_crosses_a_border_at_another_height_gets_a_warning(server, rise, conflicts):
    server.put(MESH, {"geometry": "POLYGON Z((0 0 0,8 0 0,8 8 8,0 8 8,0 0 0))"}).json(201)
    delta = edit(server, insert=[[5, 3, 3 + rise], [11, 5, 5 + rise]], add_segments=[[4, 5]])[0]
    assert warnings_of(delta, "height_conflict") == conflicts


@pytest.mark.parametrize(
    "body, status, pointer",
    [
        ({"remove_segments": [[4, 5], [6, 7]]}, 409, "/remove_segments/1"),
        ({"remove_segments": [[4, 5], [4, 5]]}, 409, "/remove_segments/1"),
        ({"remove_segments": [[8, 9]]}, 409, "/remove_segments/0"),
        ({"add_segments": [[6, 7], [4, 99]]}, 422, "/add_segments/1"),
        ({"add_segments": [[6, 7], [0, 6]], "remove": [0]}, 409, "/add_segments/1"),
        ({"remove_segments": [[4, 5]], "insert": [[5, 1]], "refine": True}, 409, "/insert/0"),
        ({"add_segments": [[6, 7, 4]]}, 400, "/add_segments/0"),
        ({"add_segments": [[6, -1]]}, 400, "/add_segments/0/1"),
        ({"refine": "yes"}, 400, "/refine"),
    ],
)
def test_a_refused_edit_says_where_and_changes_nothing(server, body, status, pointer):
    server.put(MESH, {"points": STAR, "segments": [[4, 5]], "geometry": box(-1, -1, 11, 11)}).json(201)
    before = contents(server)
    assert server.patch(MESH, body).problem(status)["pointer"] == pointer
    assert contents(server) == before


@pytest.mark.parametrize(
    "outline", [{"geometry": BOUNDARY}, {"points": [[0, 3], [97, 0], [100, 91], [7, 100]]}]
)
def test_refinement_restores_the_bounds_near_the_edit_only(server, outline):
    server.put(MESH, {**outline, "min_angle": 28, "size": 4}).json(201)
    places = [[30, 30], [30.01, 30], [47, 11.6 if "geometry" in outline else 1.6]]
    delta, mesh = edit(server, insert=places, refine=True)
    assert mesh["quality"]["complete"] and mesh["quality"]["min_angle"] >= 28 and longest_edge(mesh) <= 4
    assert all(min(math.dist(vertex[1:], at) for at in places) < 15 for vertex in delta["added_vertices"])
    expected = Polygon(outline.get("geometry") or outline["points"]).area
    assert delta["added_vertices"] and area_of(mesh) == pytest.approx(expected)

    assert not edit(server, insert=[[70, 30], [70, 30.01]])[1]["quality"]["complete"]
    mesh = edit(server, insert=[[20, 70]], refine=True)[1]
    assert not mesh["quality"]["complete"] and mesh["quality"]["min_angle"] < 5
    delta, mesh = edit(server, refine=True)
    assert mesh["quality"]["complete"] and mesh["quality"]["min_angle"] >= 28
    assert edit(server, refine=True)[0]["version"] == delta["version"]


def test_refinement_keeps_to_arcs_and_to_the_sizes_of_regions_and_fields(start, sqlite):
    regions = [
        {"name": "disc", "outline": [[-10, 0, 1], [10, 0, 1]]},
        {"name": "key", "outline": box(-3, -3, 3, 3), "size": 0.5},
    ]
    field = {"points": [[-10, -10, 3], [-10, 10, 3], [10, -10, 1], [10, 10, 1]]}
    start("--store", sqlite.where).put(
        MESH, {"regions": regions, "min_angle": 25, "size": {"field": field}}
    ).json(201)
    server = start("--store", sqlite.where)
    vertices = server.get(MESH).json()["vertices"]
    gone = [i for i, at in enumerate(vertices) if math.hypot(*at) < 2 or math.dist(at, [6.5, 0]) < 2]
    delta, mesh = edit(server, remove=gone, insert=[[6, 7.95], [-6, -7.95]], refine=True)
    assert mesh["quality"]["complete"] and mesh["quality"]["min_angle"] >= 25
    for triangle, tag in tagged(mesh).items():
        x = sum(mesh["vertices"][corner][0] for corner in triangle) / 3
        assert longest_edge({**mesh, "triangles": [triangle]}) <= (0.5 if tag else 2 - x / 10) + 1e-9
    on_rim = {end for ends, tag in zip(mesh["segments"], mesh["segment_tags"]) if tag == 0 for end in ends}
    assert max(on_rim) >= len(vertices)
    assert [math.hypot(*mesh["vertices"][vertex]) for vertex in on_rim] == pytest.approx(
        [10] * len(on_rim), abs=1e-12
    )
    assert read(start("--store", sqlite.where), delta["version"]) == read(server, delta["version"])


def test_refining_again_leaves_exempt_angles_alone(server):
    wedge = {
        "points": box(0, 0, 100, 100)[:4] + [[10, 50], [90, 50.5], [90, 49.5]],
        "segments": [[4, 5], [4, 6]],
    }
    assert server.put(MESH, {**wedge, "min_angle": 25, "size": 10}).json(201)["quality"]["exempt"] == 1
    edit(server, move=[[0, 0, 0]])
    delta, mesh = edit(server, refine=True)
    assert delta["added_vertices"] == [] and mesh["quality"]["complete"]


def test_refinement_fills_what_an_edit_adds_and_keeps_to_max_vertices(server):
    field = {
        "points": box(0, 0, 40, 40)[:4],
        "size": {"default": 2, "sources": [{"at": [60, 20], "size": 0.2}]},
    }
    count = server.put(MESH, field).json(201)["vertices"]
    mesh = edit(server, insert=[[70, 20]], refine=True)[1]
    assert longest_edge(mesh) <= 2 and area_of(mesh) == pytest.approx(2200)
    assert sum(math.dist(vertex, [60, 20]) < 1 for vertex in mesh["vertices"]) > 20
    server.put(MESH, {**field, "max_vertices": count + 10}).json()
    delta, mesh = edit(server, insert=[[70, 20]], refine=True)
    assert len(mesh["vertices"]) == count + 10 and warnings_of(delta, "vertex_limit")
    server.put(MESH, field).json()
    server.patch(MESH, {"insert": [[1e8, 20]], "refine": True}).problem(422, "over_limit")


@pytest.mark.parametrize("keep", [False, True])
def test_refinement_after_an_edit_keeps_the_surface_or_says_that_it_did_not(server, keep):
    body = {"points": hills(1).tolist(), "geometry": BOUNDARY, "min_angle": 25, "keep_surface": keep}
    change = {"insert": [[40, 30, 50], [40.5, 30, 40]], "add_segments": [[10, 11]]}
    server.put(MESH, body).json(201)
    edited = heights_in(edit(server, **change)[1], probes())
    server.put(MESH, body).json()
    delta, mesh = edit(server, **change, refine=True)
    moved = np.nanmax(abs(heights_in(mesh, probes()) - edited))
    distances = [warning["distance"] for warning in warnings_of(delta, "surface_changed")]
    assert (moved < 1e-9 and not distances) if keep else 0.01 < moved <= distances[0]


@pytest.mark.parametrize("keep", [False, True])
def test_a_replica_and_a_restart_have_the_same_mesh(start, store, keep):
    first, second = (start("--store", store.where) for _ in range(2))
    points = hills(2, 30).tolist()
    bounds = {"size": 25} if keep else {"min_angle": 20}
    lines = {"type": "LineString", "coordinates": points[4:8]}
    first.put(MESH, {"points": points, "geometry": lines, **bounds, "keep_surface": keep}).json(201)
    rng, added = random.Random(1), []
    for step in range(12):
        body = {"refine": step % 3 > 0, "insert": [[rng.uniform(0, 100), rng.uniform(0, 100), step]]}
        if step % 4 == 0:
            body["move"] = [[5, points[5][0] + step * 1e-3, points[5][1], step]]
        if step % 4 == 1:
            added += body.setdefault("add_segments", [rng.sample(range(8, 34), 2)])
        if step % 8 == 3:
            body["remove_segments"] = [added.pop(0)]
        writer, reader = (first, second) if step % 5 else (second, first)
        version = writer.patch(MESH, body).json()["version"]
        assert read(reader, version) == read(writer, version)
    assert read(start("--store", store.where), version) == read(first, version)


def test_equal_triangles_have_equal_quality_whatever_edits_made_them(start, sqlite):
    writer, reader = (start("--store", sqlite.where) for _ in range(2))
    for seed in range(12):
        points, replies = hills(seed, 20).tolist(), set()
        for given in (4, 20):
            writer.put(MESH, {"points": points[:given]})
            version = writer.patch(MESH, {"insert": points[given:]}).json()["version"]
            replies |= {read(writer, version), read(reader, version)}
        assert len(replies) == 1


@pytest.mark.parametrize("origin", [0, 5e6])
def test_a_point_near_the_mesh_takes_its_nearest_triangle(server, origin):
    rings = [np.add(ring, origin).tolist() for ring in (BOUNDARY + BOUNDARY[:1], box(30, 25, 50, 45))]
    points = (hills(3) + [origin, origin, 0]).tolist()
    server.put(MESH, {"points": points, "geometry": polygon(*rings)}).json(201)
    mesh = server.get(MESH).json()
    asked = {"points": (probes(2000) * 1.2 - 10 + origin).tolist() + [None], "tolerance": 7}
    own = {"vertices": mesh["vertices"], "triangles": mesh["triangles"]}
    area, vertices = Polygon(rings[0], rings[1:]), np.array(mesh["vertices"])
    for reply in server.post(f"{MESH}/sample", asked).json(), server.post("/v1/sample", asked | own).json():
        assert reply["triangles"].pop() is None
        for at, triangle, weights, z in zip(
            asked["points"], reply["triangles"], reply["weights"], reply["z"]
        ):
            distance = area.distance(Point(at))
            assert (triangle is None) == (distance > 7)
            if triangle:
                *place, height = weights @ vertices[triangle]
                assert min(weights) >= 0 and z == pytest.approx(height)
                assert math.dist(place, at) == pytest.approx(distance, abs=1e-7)


def test_the_tolerance_is_exact_and_a_tie_goes_to_the_first_triangle(server):
    server.put(MESH, {"points": FLAT + [[5, 5, 1]]}).json(201)
    own = {name: server.get(MESH).json()[name] for name in ("vertices", "triangles")}
    asked = {"points": [[13, -4], [13, -4.000000000000001], [5, -5]]}
    for target, body in (f"{MESH}/sample", asked), ("/v1/sample", asked | own):
        assert server.post(f"{target}?tolerance=5", body).json()["triangles"] == [[0, 1, 4], None, [0, 1, 4]]
        assert server.post(target, body).json()["triangles"] == [None] * 3
        server.post(target, body | {"tolerance": -1}).problem(400, "bad_option")

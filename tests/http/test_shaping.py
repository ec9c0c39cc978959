"""`max_edge`, `max_error` and `conforming`."""

import math

import numpy
import pytest
from matplotlib.tri import LinearTriInterpolator, Triangulation
from shapely.geometry import Polygon
from shapely.ops import unary_union

from harness import wait_until
from shapes import box, collection, feature, polygon
from test_triangulate import TRIANGULATE, check_joined, checked_area, corners, edges, exact, in_circle


def hills(count, seed=1):
    x, y = numpy.random.default_rng(seed).uniform(0, 100, (2, count))
    return numpy.column_stack([x, y, 5 * numpy.sin(x / 15) * numpy.cos(y / 20)])


def horseshoe(count, seed=1):
    """Has a bay that is open to the north, and a gap that is closed in."""
    points = hills(count, seed)
    x, y = points[:, 0], points[:, 1]
    return points[~((abs(x - 50) < 15) & (y > 50)) & (numpy.hypot(x - 50, y - 25) > 10)]


def names(mesh):
    return {frozenset(triangle) for triangle in mesh["triangles"]}


def used(mesh):
    return sorted({vertex for triangle in mesh["triangles"] for vertex in triangle})


def covered(mesh):
    return unary_union([Polygon(ring) for ring in corners(mesh)])


def peeled(mesh, longest):
    """Removes exposed triangles with a long edge, layer by layer."""
    left = {tuple(triangle) for triangle in mesh["triangles"]}
    while True:
        present = {edge for triangle in left for edge in edges(triangle)}
        going = {
            triangle
            for triangle in left
            if any((b, a) not in present for a, b in edges(triangle))
            and max(math.dist(*(mesh["vertices"][end][:2] for end in edge)) for edge in edges(triangle))
            > longest
        }
        if not going:
            return set(map(frozenset, left))
        left -= going


def errors(mesh, points):
    """Masked outside the mesh."""
    vertices = numpy.array([vertex or [0, 0, 0] for vertex in mesh["vertices"]])
    surface = LinearTriInterpolator(Triangulation(*vertices.T[:2], mesh["triangles"]), vertices[:, 2])
    return abs(surface(points[:, 0], points[:, 1]) - points[:, 2])


@pytest.mark.parametrize("longest", [4, 9, 40, 1000])
def test_peeling_matches_a_removal_layer_by_layer(server, longest):
    body = {"points": horseshoe(2000).tolist()}
    mesh = server.post(TRIANGULATE, {**body, "max_edge": longest}).json()
    assert names(mesh) == peeled(server.post(TRIANGULATE, body).json(), longest)
    assert mesh["vertices"] == body["points"] and mesh["segments"] == []


def test_peeling_opens_a_bay_but_no_hole_and_stops_at_a_segment(server):
    bay, gap = Polygon(box(45, 60, 55, 90)), Polygon(box(45, 20, 55, 30))
    points = [[33, 95], [67, 95]] + horseshoe(2000)[:, :2].tolist()
    area = covered(server.post(TRIANGULATE, {"points": points, "max_edge": 9}).json())
    assert area.disjoint(bay) and area.contains(gap)
    barred = server.post(TRIANGULATE, {"points": points, "max_edge": 9, "segments": [[0, 1]]}).json()
    assert covered(barred).contains(bay) and barred["segments"] == [[0, 1]]


def test_peeling_starts_at_rings_and_keeps_the_tags(server):
    halves = collection(feature(polygon(box(-20, -20, 20, 120))), feature(polygon(box(20, -20, 120, 120))))
    body = {"points": horseshoe(1000).tolist(), "geometry": halves}
    mesh = server.post(TRIANGULATE, {**body, "max_edge": 12}).json()
    assert names(mesh) == peeled(server.post(TRIANGULATE, body).json(), 12)
    assert mesh["triangle_tags"] == [int(ring[0][0] > 20) for ring in corners(mesh)]


def test_a_peeled_mesh_is_refined_within_its_outline(server):
    body = {"points": horseshoe(600).tolist(), "max_edge": 15}
    fine = server.post(TRIANGULATE, {**body, "max_area": 4, "min_angle": 25}).json()
    assert fine["quality"]["complete"] and max(Polygon(ring).area for ring in corners(fine)) <= 4
    assert checked_area(fine) == pytest.approx(checked_area(server.post(TRIANGULATE, body).json()))


@pytest.mark.parametrize("most", [0.02, 0.2, 1])
def test_thinning_keeps_every_height_within_the_error(server, most):
    points = hills(5000)
    mesh = server.post(TRIANGULATE, {"points": points.tolist(), "max_error": most}).json()
    found = errors(mesh, points)
    assert found.count() == len(points) and 0.9 * most < found.max() <= most + 1e-12
    assert len(used(mesh)) < 40 + 35 / most and mesh["vertices"] == points.tolist()
    assert checked_area(mesh) == pytest.approx(Polygon(points).convex_hull.area)


def test_no_point_that_thinning_keeps_could_go(server):
    points = hills(600)
    kept = used(server.post(TRIANGULATE, {"points": points.tolist(), "max_error": 0.5}).json())
    for vertex in kept:
        others = points[[other for other in kept if other != vertex]]
        surface = LinearTriInterpolator(Triangulation(*others.T[:2]), others[:, 2])
        found = abs(surface(*points.T[:2]) - points[:, 2])
        assert found.count() < len(points) or found.max() > 0.5


@pytest.mark.parametrize(
    "height, count", [(lambda x, y: x + 2 * y, 4), (lambda x, y: 20 - max(abs(x), abs(y)), 5)]
)
def test_a_gridded_plane_or_pyramid_thins_to_its_corners(server, height, count):
    points = [[x, y, height(x, y)] for x in range(-20, 21) for y in range(-20, 21)]
    assert len(used(server.post(TRIANGULATE, {"points": points, "max_error": 1e-6}).json())) == count


def test_widening_furrows_are_thinned(server):
    """The furthest point is always at the edge of what is left, so the greedy order's budget runs out."""
    points = numpy.array([[x, y, (-1) ** x * (1 + x / 100)] for x in range(1500) for y in range(3)])
    mesh = server.post(TRIANGULATE, {"points": points.tolist(), "max_error": 0.1}).json()
    assert errors(mesh, points).max() <= 0.1 and len(used(mesh)) < len(points)


def test_thinning_keeps_breaklines_rings_and_tags(server):
    points, segments = hills(3000), [[0, 1], [1, 2], [3, 4]]
    halves = collection(feature(polygon(box(5, 5, 50, 95))), feature(polygon(box(50, 5, 95, 95))))
    body = {"points": points.tolist(), "segments": segments, "geometry": halves}
    full, mesh = (server.post(TRIANGULATE, {**body, **more}).json() for more in ({}, {"max_error": 0.3}))
    for member in "vertices", "segments", "segment_tags", "segment_sides":
        assert mesh[member] == full[member]
    assert checked_area(mesh) == 8100 and len(used(mesh)) < len(used(full)) / 3
    assert errors(mesh, points).max() <= 0.3 + 1e-12
    assert mesh["triangle_tags"] == [int(sum(x for x, _ in ring) > 150) for ring in corners(mesh)]


def test_a_ring_that_encloses_nothing_is_thinned_to_nothing(server):
    body = {"points": hills(30).tolist(), "geometry": polygon([[5, 5]] * 4), "max_error": 0.1}
    assert server.post(TRIANGULATE, body).json()["triangles"] == []


def test_a_survey_file_is_trimmed_and_thinned(server):
    points, query = horseshoe(500), "?max_edge=15&max_error=0.3"
    text = "x,y,z\n" + "".join(f"{x!r},{y!r},{z!r}\n" for x, y, z in points.tolist())
    mesh = server.post(TRIANGULATE + query, text, {"Content-Type": "text/csv"}).json()
    assert mesh == server.post(TRIANGULATE + query, {"points": points.tolist()}).json()
    assert len(used(mesh)) < len(points) / 2


def test_points_left_out_do_not_count_against_max_vertices(server):
    body = {"points": hills(3000).tolist(), "max_error": 1, "max_area": 20, "max_vertices": 2000}
    assert server.post(TRIANGULATE, body).json()["quality"]["complete"]


def check_delaunay(mesh):
    vertices, sites = exact(mesh["vertices"]), numpy.array(used(mesh))
    places = numpy.array(mesh["vertices"])[:, :2]
    for triangle in mesh["triangles"]:
        a, b, c = (places[corner] - places[sites] for corner in triangle)
        terms = [(p**2).sum(1) * numpy.cross(q, r) for p, q, r in ((a, b, c), (b, c, a), (c, a, b))]
        for site in sites[sum(terms) > -1e-6 * sum(map(abs, terms))]:
            assert site in triangle or in_circle(*(vertices[index] for index in (*triangle, site))) <= 0


def tangle(seed):
    points = numpy.random.default_rng(seed).uniform(0, 10, (60, 2)).tolist()
    return {"points": points, "segments": [[0, 1], [0, 2], [0, 3], [4, 5], [6, 7], [8, 9]]}


SLIT = {"geometry": [[0, 0], [9, 0], [9, 1], [1, 1], [1, 1.1], [4, 1.1], [7, 1.1], [7, 3], [0, 3]]}


@pytest.mark.parametrize("more", [{}, {"min_angle": 25}, {"min_angle": 20, "size": 1.5, "smooth": 5}])
@pytest.mark.parametrize("body", [SLIT, *map(tangle, range(3))])
def test_a_conforming_mesh_has_empty_circumcircles(server, body, more):
    plain = server.post(TRIANGULATE, body).json()
    with pytest.raises(AssertionError):
        check_delaunay(plain)
    mesh = server.post(TRIANGULATE, {**body, **more, "conforming": True}).json()
    check_delaunay(mesh)
    assert mesh["quality"]["complete"] and checked_area(mesh) == pytest.approx(checked_area(plain))
    for a, b in body.get("segments", []):
        check_joined(mesh, body["points"][a], body["points"][b])


@pytest.mark.parametrize("diagonal", [[0, 2], [1, 3]])
def test_a_delaunay_mesh_conforms_as_it_is(server, diagonal):
    body = {"points": box(0, 0, 1, 1)[:4], "segments": [diagonal], "conforming": True}
    assert server.post(TRIANGULATE, body).json()["vertices"] == body["points"]


def test_conforming_says_when_it_cannot_finish(server):
    lines = [[0, 0], [9, 0], [0.37, 1e-3], [9.11, 1e-3], [0.71, 2e-3], [8.53, 2e-3], [4, 5], [4, -5]]
    body = {"points": lines, "segments": [[0, 1], [2, 3], [4, 5]], "conforming": True}
    mesh = server.post(TRIANGULATE, {**body, "max_vertices": 40}).json()
    assert len(mesh["vertices"]) == 40 and not mesh["quality"]["complete"]
    assert [warning["code"] for warning in mesh["warnings"]] == ["vertex_limit"]
    assert server.post(TRIANGULATE, body).json()["quality"]["complete"]


@pytest.mark.parametrize(
    "options, status, words",
    [
        ({"max_edge": 0.5}, 422, "none would be left"),
        ({"max_error": 1}, 422, "needs heights"),
        ({"max_edge": 0}, 400, "above 0"),
        ({"max_error": -1}, 400, "above 0"),
        ({"conforming": 1}, 400, "true or false"),
    ],
)
def test_refusals_name_the_cause(server, options, status, words):
    assert words in server.post(TRIANGULATE, {"points": box(0, 0, 1, 1), **options}).problem(status)["detail"]


SHAPINGS = [
    {"max_edge": 9},
    {"max_error": 0.2},
    {"conforming": True},
    {"max_edge": 9, "max_error": 0.2, "conforming": True, "snap": 0.01},
    {"max_edge": 9, "min_angle": 20},
]


def survey():
    lines = [[10, 10, 1], [25, 80, 2], [80, 10, 0], [85, 70, -1]]
    points = lines + horseshoe(1500).tolist()
    return {"points": points + points[100:140], "segments": [[0, 1], [2, 3]]}


@pytest.mark.parametrize("options", SHAPINGS)
def test_a_stored_mesh_is_the_same_and_survives_edits_and_a_restart(start, sqlite, options):
    server, body = start("--store", sqlite.where), {**survey(), **options}
    direct = server.post(TRIANGULATE, body).json()
    server.put("/v1/meshes/site", body).json(201)
    stored = server.get("/v1/meshes/site").json()
    assert names(stored) == names(direct) and stored["segments"] == direct["segments"]
    assert (None in stored["vertices"]) == ("max_error" in options)
    server.patch("/v1/meshes/site", {"insert": [[50, 25, 9], [50, 80, 9]]}).json()
    samples = server.post("/v1/meshes/site/sample", {"points": [[50, 25], [50, 80]]}).json()
    assert samples["z"] == [9, None if "max_edge" in options else 9]
    edited = server.get("/v1/meshes/site").json()
    assert covered(edited).area == pytest.approx(covered(direct).area)
    assert edited["quality"]["complete"] == (not {"conforming", "min_angle"} & set(options))
    server.stop()
    assert start("--store", sqlite.where).get("/v1/meshes/site").json() == edited


@pytest.mark.concurrent
def test_a_replica_has_the_same_shaped_mesh(start, store):
    writer, other = start("--store", store.where), start("--store", store.where)
    writer.put("/v1/meshes/site", {**survey(), **SHAPINGS[3]}).json(201)
    writer.patch("/v1/meshes/site", {"insert": [[50, 25, 9]]}).json()
    for query in "neighbors=true&worst=5", "format=voronoi":
        expected = writer.get(f"/v1/meshes/site?{query}").body
        wait_until(lambda: other.get(f"/v1/meshes/site?{query}").body == expected)

"""Neighbours, the poorest triangles, and Voronoi cells, which are compared with GEOS's."""

import numpy
import pytest
from shapely.geometry import MultiPoint, Point, Polygon, shape
from shapely.ops import unary_union, voronoi_diagram

from shapes import box, polygon
from test_triangulate import FRAME, TRIANGULATE, angles, corners, edges

SCATTER = numpy.random.default_rng(5).uniform(0, 9, (150, 2)).tolist()
GRID = [[x / 10, y / 10] for x in range(8) for y in range(8)]
COMB = polygon([[0, 0], [9, 0], [9, 1], [1, 1], [1, 1.2], [5, 1.2], [9, 1.2], [9, 3], [0, 3]])


@pytest.fixture(params=["direct", "stored"])
def mesh_of(request, server):
    def get(body, query=""):
        if request.param == "direct":
            return server.post(f"{TRIANGULATE}?{query}", body).json()
        assert server.put("/v1/meshes/dual", body).status in (200, 201)
        return server.get(f"/v1/meshes/dual?{query}").json()

    return get


def test_neighbors_lie_across_each_edge(mesh_of):
    body = {"points": SCATTER, "geometry": FRAME}
    mesh = mesh_of(body, "neighbors=true")
    owner = {edge: index for index, triangle in enumerate(mesh["triangles"]) for edge in edges(triangle)}
    expected = [[owner.get((b, a)) for a, b in edges(triangle)] for triangle in mesh["triangles"]]
    assert mesh["neighbors"] == mesh_of(body, "neighbors=true&format=geojson")["neighbors"] == expected
    assert not {"neighbors", "worst"} & set(mesh_of(body))


@pytest.mark.parametrize("count", [1, 7, 200, 10**6])
def test_the_worst_triangles_come_poorest_first(mesh_of, count):
    mesh = mesh_of({"points": SCATTER}, f"worst={count}")
    rings = corners(mesh)
    ranked = sorted(range(len(rings)), key=lambda index: min(angles(rings[index])))
    assert [poor["triangle"] for poor in mesh["worst"]] == ranked[:count]
    assert mesh["worst"][0]["min_angle"] == pytest.approx(mesh["quality"]["min_angle"])
    for poor in mesh["worst"]:
        ring = rings[poor["triangle"]]
        expected = [min(angles(ring)), max(angles(ring)), *numpy.mean(ring, 0)]
        assert [poor["min_angle"], poor["max_angle"], *poor["at"]] == pytest.approx(expected)


def test_no_triangles_have_no_neighbors_and_no_cells(mesh_of):
    body = {"points": [[0, 0], [1, 1]]}
    mesh, cells = mesh_of(body, "neighbors=true&worst=3"), mesh_of(body, "format=voronoi")
    assert mesh["neighbors"] == mesh["worst"] == cells["features"] == []
    assert cells["warnings"][0]["code"] == "collinear"


def check_cells(reply, sites, area):
    """`sites` has the place of each vertex."""
    # Shapely crashes on an envelope that nothing else refers to.
    expected, envelope = {}, area.buffer(50)
    for cell in voronoi_diagram(MultiPoint(list(sites.values())), envelope=envelope).geoms:
        if cell.intersection(area).area > 0:
            vertex = next(vertex for vertex, at in sites.items() if cell.contains(Point(at)))
            expected[vertex] = cell.intersection(area)
    assert [cell["properties"]["vertex"] for cell in reply["features"]] == sorted(expected)
    for cell in reply["features"]:
        properties, found = cell["properties"], shape(cell["geometry"])
        assert found.is_valid and found.hausdorff_distance(expected[properties["vertex"]]) < 1e-7
        assert properties["area"] == pytest.approx(expected[properties["vertex"]].area)
        assert [properties["x"], properties["y"]] == sites[properties["vertex"]]


@pytest.mark.parametrize(
    "body",
    [
        {"points": SCATTER + SCATTER[:5]},
        {"points": SCATTER, "segments": [[0, 1], [2, 3]]},
        {"points": SCATTER, "geometry": FRAME},
        {"points": SCATTER, "max_edge": 1.3},
        {"geometry": COMB},
    ],
)
def test_cells_are_those_of_geos_cut_to_the_meshed_area(mesh_of, body):
    mesh = mesh_of(body)
    sites = {vertex: mesh["vertices"][vertex] for triangle in mesh["triangles"] for vertex in triangle}
    check_cells(mesh_of(body, "format=voronoi"), sites, unary_union(list(map(Polygon, corners(mesh)))))


@pytest.mark.parametrize("points", [SCATTER, [[1, 1], [3, 3], [4, 4]]])
@pytest.mark.parametrize("bounds", [(-20, -10, 30, 15), (2, 3, 5, 4), (20, 20, 21, 21)])
def test_cells_are_cut_to_a_box(mesh_of, points, bounds):
    reply = mesh_of({"points": points}, "format=voronoi&bbox=" + ",".join(map(str, bounds)))
    check_cells(reply, dict(enumerate(points)), Polygon(box(*bounds)))


@pytest.mark.parametrize("east, north", [(0, 0), (500000, 6000000)])
def test_a_grid_has_square_cells_that_share_their_corners(server, east, north):
    points = [[x + east, y + north, 7] for x, y in GRID]
    bounds = [east - 0.05, north - 0.05, east + 0.75, north + 0.75]
    cells = server.post(TRIANGULATE, {"points": points, "format": "voronoi", "bbox": bounds}).json()[
        "features"
    ]
    rings = [cell["geometry"]["coordinates"][0] for cell in cells]
    assert [len(ring) for ring in rings] == [5] * 64
    assert len({tuple(corner) for ring in rings for corner in ring}) == 81
    assert [(cell["properties"]["area"], cell["properties"]["z"]) for cell in cells] == [
        (pytest.approx(0.01), 7)
    ] * 64


def test_a_removed_vertex_has_no_cell(server):
    server.put("/v1/meshes/cells", {"points": SCATTER}).json(201)
    server.patch("/v1/meshes/cells", {"remove": [3]}).json()
    sites = {vertex: at for vertex, at in enumerate(SCATTER) if vertex != 3}
    reply = server.get("/v1/meshes/cells?format=voronoi&bbox=0,0,9,9").json()
    check_cells(reply, sites, Polygon(box(0, 0, 9, 9)))


@pytest.mark.parametrize(
    "options, words",
    [
        ({"bbox": [0, 0, 1, 1]}, "format=voronoi"),
        ({"format": "voronoi", "bbox": [0, 0, 1]}, "four numbers"),
        ({"format": "voronoi", "bbox": 4}, "four numbers"),
        ({"format": "voronoi", "bbox": [1, 0, 1, 1]}, "west below east"),
        ({"format": "obj", "neighbors": True}, "json or geojson"),
        ({"format": "voronoi", "worst": 2}, "json or geojson"),
        ({"worst": 0}, "whole number"),
    ],
)
def test_options_that_cannot_apply_are_refused(server, options, words):
    assert words in server.post(TRIANGULATE, {"points": GRID, **options}).problem(400, "bad_option")["detail"]


def test_a_put_sends_these_options_to_the_get(server):
    assert "GET" in server.put("/v1/meshes/never?worst=3", {"points": GRID}).problem(400)["detail"]

"""Meshes for analysis: regions, their sizes and names, arcs, size fields and narrow gaps."""

import json
import math
import random
import re
import subprocess
from collections import Counter

import meshio
import numpy
import pytest
import scipy.interpolate
import shapely.geometry
import shapely.ops

from contract import ROOT
from harness import PATIENCE, wait_until
from shapes import collection, feature, polygon

TRIANGULATE = "/v1/triangulate"
BRACKET = json.loads((ROOT / "docs" / "examples" / "bracket.json").read_text())
STYLE = {name: BRACKET.pop(name) for name in ("element", "order")}


def square(left, bottom, right, top):
    return [[left, bottom], [right, bottom], [right, top], [left, top]]


def circle(x, y, radius, start=0.0, arcs=2, turn=1):
    angles = [start + turn * 2 * math.pi * index / arcs for index in range(arcs)]
    bulge = turn * math.tan(math.pi / 2 / arcs)
    return [[x + radius * math.cos(angle), y + radius * math.sin(angle), bulge] for angle in angles]


class Mesh:
    def __init__(self, reply):
        self.reply = reply
        self.vertices = numpy.array([(vertex or [math.nan] * 2)[:2] for vertex in reply["vertices"]])
        self.corners = self.vertices[reply["triangles"]]
        self.tags = numpy.array(reply["triangle_tags"])
        edges = numpy.roll(self.corners, -1, axis=1) - self.corners
        self.areas = numpy.cross(edges[:, 0], edges[:, 1]) / 2
        self.longest = numpy.linalg.norm(edges, axis=2).max(axis=1)
        self.segments = self.vertices[reply["segments"]]
        self.codes = [warning["code"] for warning in reply["warnings"]]

    def area(self, tag):
        return self.areas[self.tags == tag].sum()

    def boundary(self, name):
        return self.segments[self.reply["boundaries"][name]]

    def open_edges(self):
        """The edges that have a triangle on one side alone."""
        edges = [frozenset(pair) for a, b, c in self.reply["triangles"] for pair in ((a, b), (b, c), (c, a))]
        return self.vertices[[list(edge) for edge, count in Counter(edges).items() if count == 1]]


def length(edges):
    return numpy.linalg.norm(edges[:, 1] - edges[:, 0], axis=1).sum()


def radii(points, x=0, y=0):
    return numpy.hypot(points[..., 0] - x, points[..., 1] - y)


def mesh_of(server, body):
    return Mesh(server.post(TRIANGULATE, body).json())


def read_deck(reply, tmp_path, suffix):
    assert reply.status == 200, reply.body
    path = tmp_path / f"mesh.{suffix}"
    path.write_bytes(reply.body)
    return meshio.read(path, "gmsh" if suffix == "msh" else None)


@pytest.mark.parametrize("seed", range(12))
def test_later_regions_cut_into_earlier_ones_as_geos_has_it(server, seed):
    chance = random.Random(seed)
    number = (lambda: chance.randrange(8)) if seed % 2 else (lambda: chance.uniform(0, 8))
    rings = []
    while len(rings) < 5:
        ring = [[number(), number()] for _ in range(3)]
        rings += [ring] if shapely.geometry.Polygon(ring).area > 1 else []
    shapes = list(map(shapely.geometry.Polygon, rings))
    regions = [{"outline" if index % 2 else "geometry": ring} for index, ring in enumerate(rings)]
    mesh = mesh_of(server, {"regions": regions, "size": 1})
    left = [shape.difference(shapely.ops.unary_union(shapes[at + 1 :])) for at, shape in enumerate(shapes)]
    assert [mesh.area(tag) for tag in range(5)] == pytest.approx([shape.area for shape in left], abs=1e-9)
    borders = shapely.ops.unary_union([shape.boundary for shape in left if shape.area > 1e-9]).buffer(1e-9)
    assert all(borders.contains(shapely.geometry.Point(*middle)) for middle in mesh.segments.mean(axis=1))


def test_a_covered_corner_leaves_no_vertex(server):
    mesh = mesh_of(server, {"regions": [{"outline": square(0, 0, 4, 4)}, {"outline": square(3, 3, 6, 6)}]})
    assert len(mesh.vertices) == 9 and [4, 4] not in mesh.vertices.tolist()


def test_each_region_has_its_own_size_in_place_of_the_default(server):
    regions = [
        {"outline": square(0, 0, 30, 10), "size": 3},
        {"outline": square(10, 0, 20, 10)},
        {"outline": circle(25, 5, 2), "size": 0.1},
    ]
    mesh = mesh_of(server, {"regions": regions, "size": 1, "min_angle": 25})
    for tag, size in enumerate([3, 1, 0.1]):
        assert 0.7 * size < mesh.longest[mesh.tags == tag].max() <= size * (1 + 1e-9)


@pytest.mark.parametrize("member, hidden", [("geometry", 1), ("regions", 0)])
def test_a_region_with_no_triangle_gets_a_warning(server, member, hidden):
    rings = [ring + ring[:1] for ring in (square(0, 0, 10, 10), square(4, 4, 6, 6))]

    def warnings(rings):
        shapes = list(map(polygon, rings))
        given = {"geometry": collection(*map(feature, shapes)), "regions": [{"geometry": s} for s in shapes]}
        return server.post(TRIANGULATE, {member: given[member]}).json()["warnings"]

    (warning,) = warnings(rings if hidden else rings[::-1])
    assert (warning["code"], warning["region"], warning["at"]) == ("hidden_region", hidden, [4, 4])
    assert warnings(rings[::-1] if hidden else rings) == []


def test_heights_lines_and_features_go_with_outlines(server):
    slab = "POLYGON Z((0 0 5,4 0 5,4 4 5,0 4 5,0 0 5))"
    parts = collection(
        feature(polygon(square(4, 0, 6, 2) + [[4, 0]])), feature(polygon(square(7, 0, 8, 1) + [[7, 0]]))
    )
    regions = [
        {"outline": circle(-5, 0, 1)},
        {"geometry": slab},
        {"geometry": parts, "boundaries": {"far": [[1]]}},
    ]
    body = {"regions": regions, "points": [[1, 1], [2, 2]], "segments": [[0, 1]]}
    mesh = mesh_of(server, body)
    assert {vertex[2] for vertex in mesh.reply["vertices"]} == {5}
    assert (mesh.area(1), mesh.area(2), length(mesh.boundary("far"))) == (16, 5, 4)
    assert mesh.boundary("far")[..., 0].min() == 7


STACK = {
    "regions": [
        {"name": "base", "outline": square(0, 0, 10, 2), "boundaries": {"held": [0], "top": [2]}},
        {"name": "post", "outline": square(3, 2, 7, 6), "boundaries": {"joint": [0], "held": [2]}},
        {"name": "base", "outline": square(8, 1, 12, 5)},
    ],
    "size": 0.7,
}


def test_a_boundary_is_what_the_mesh_has_of_its_sides_whichever_ring_lists_them(server):
    mesh = mesh_of(server, STACK)
    assert mesh.reply["region_names"] == ["base", "post", "base"]
    for name, total, levels in [("held", 14, {0, 6}), ("top", 8, {2}), ("joint", 4, {2})]:
        assert length(mesh.boundary(name)) == pytest.approx(total)
        assert set(mesh.boundary(name)[..., 1].flat) == levels
    assert (mesh.boundary("joint")[..., 0].min(), mesh.boundary("joint")[..., 0].max()) == (3, 7)


def test_names_are_the_sets_of_each_deck(server, tmp_path):
    mesh = mesh_of(server, STACK)
    reply = server.post(TRIANGULATE, {**STACK, "format": "inp", "element": "plane_stress"})
    deck = read_deck(reply, tmp_path, "inp")
    assert deck.cell_sets["base"][0].tolist() == numpy.flatnonzero(mesh.tags != 1).tolist()
    for name in mesh.reply["boundaries"]:
        assert set(map(tuple, deck.points[deck.point_sets[name]])) == set(
            map(tuple, mesh.boundary(name).reshape(-1, 2))
        )
    for name, tag in [("joint", 1), ("top", 0)]:
        faces = re.search(rf"NAME={name}_FACES, TYPE=ELEMENT\n([^*]*)", reply.body.decode())[1]
        assert {mesh.tags[int(element) - 1] for element in re.findall(r"(\d+), S", faces)} == {tag}
    for suffix, pattern in [("bdf", r"^\$ ([a-z]+)\nSET3"), ("cdb", r"^CMBLOCK,([a-z]+),")]:
        text = server.post(TRIANGULATE, {**STACK, "format": suffix}).body.decode()
        assert re.findall(pattern, text, re.M) == ["base", "post", "held", "top", "joint"]


def test_gmsh_finds_the_named_groups(gmsh, server, tmp_path):
    (tmp_path / "in.msh").write_bytes(server.post(TRIANGULATE, {**STACK, "format": "msh"}).body)
    log = subprocess.check_output([gmsh, "in.msh", "-0", "-o", "out.msh"], cwd=tmp_path, timeout=PATIENCE)
    assert b"Warning" not in log and b"Error" not in log
    deck = meshio.read(tmp_path / "out.msh", "gmsh")
    numbers = {name: number for name, (number, _) in deck.field_data.items()}
    assert numbers == {"base": 1, "post": 2, "held": 4, "top": 5, "joint": 6}
    for name, total in [("held", 14), ("top", 8), ("joint", 4)]:
        lines = [
            line for block, members in zip(deck.cells, deck.cell_sets[name]) for line in block.data[members]
        ]
        assert length(deck.points[numpy.array(lines)]) == pytest.approx(total)


UNIT = square(0, 0, 1, 1)


@pytest.mark.parametrize(
    "regions, status, pointer, words",
    [
        ([], 400, "", "at least one"),
        ([{"name": "a"}], 400, "/0", "needs an `outline`"),
        ([{"geometry": "POINT(1 2)"}], 400, "/0", "with a polygon"),
        ([{"outline": UNIT, "geometry": UNIT}], 400, "/0", "not both"),
        ([{"outline": UNIT, "size": 0}], 400, "/0/size", "above 0"),
        ([{"outline": UNIT, "name": "a\n*STEP"}], 400, "/0/name", "a letter"),
        ([{"outline": UNIT, "name": "a" * 33}], 400, "/0/name", "at most 32"),
        ([{"outline": UNIT, "name": "Region_1"}], 400, "/0/name", "own sets"),
        ([{"outline": UNIT, "boundaries": {"a_faces": [0]}}], 400, "/0/boundaries/a_faces", "own sets"),
        ([{"outline": UNIT, "name": "a", "boundaries": {"A": [0]}}], 400, "/0/boundaries/A", "both"),
        ([{"outline": UNIT, "boundaries": {"a": [0], "A": [1]}}], 400, "/0/boundaries/A", "letter case"),
        ([{"outline": UNIT, "boundaries": {"a": [4]}}], 400, "/0/boundaries/a/0", "4 vertices"),
        ([{"outline": UNIT, "boundaries": {"a": [[1, 0]]}}], 400, "/0/boundaries/a/0/0", "1 loops"),
        ([{"outline": UNIT, "boundaries": {"a": [[0, 1, 2]]}}], 400, "/0/boundaries/a/0/2", "[loop, s]"),
        ([{"outline": UNIT, "boundaries": {"a": []}}], 422, "/0/boundaries/a", "no edge"),
        (
            [{"outline": UNIT, "boundaries": {"a": [1]}}, {"outline": square(0.5, -1, 2, 2)}],
            422,
            "/0/boundaries/a",
            "cover",
        ),
    ],
)
def test_a_bad_region_is_refused_at_its_place(server, regions, status, pointer, words):
    problem = server.post(TRIANGULATE, {"regions": regions}).problem(status)
    assert words in problem["detail"] and problem["pointer"] == "/regions" + pointer


@pytest.mark.parametrize(
    "options",
    [
        {"min_angle": 30},
        {"size": {"boundary": 0.02}, "smooth": 3},
        {"max_area": 0.002},
        {"size": 0.2, "arc_tolerance": 0.1},
    ],
)
def test_every_node_on_an_arc_lies_on_it(server, tmp_path, options):
    body = {"outline": [circle(0, 0, 2, 0.3), circle(0.9, 0, 1, arcs=3, turn=-1)], "min_angle": 20, **options}
    deck = read_deck(server.post(TRIANGULATE, {**body, "format": "inp", "order": 2}), tmp_path, "inp")
    assert radii(deck.points[deck.point_sets["BOUNDARY_0"]]) == pytest.approx(2, abs=1e-12)
    assert radii(deck.points[deck.point_sets["BOUNDARY_1"]], 0.9) == pytest.approx(1, abs=1e-12)


def test_no_midside_node_folds_an_element(server, tmp_path):
    body = {"outline": [square(-1.05, -9, 9, 9), circle(0, 0, 1)], "arc_tolerance": 0.3, "order": 2}
    deck = read_deck(server.post(TRIANGULATE + "?format=inp", body), tmp_path, "inp")
    nodes = deck.points[deck.cells[0].data]
    for at, after, before in [(0, 1, 2), (1, 2, 0), (2, 0, 1)]:
        one = 4 * nodes[:, 3 + at] - 3 * nodes[:, at] - nodes[:, after]
        other = 4 * nodes[:, 3 + before] - 3 * nodes[:, at] - nodes[:, before]
        assert (numpy.cross(one, other) > 0).all()


@pytest.mark.parametrize(
    "insert",
    [
        circle(0, 0, 3),
        circle(0, 0, 3, turn=-1),
        circle(0, 0, 3, 0.4, 3),
        [[*at[:2], 0.41421356] for at in circle(0, 0, 3, 1, 4)],
    ],
)
def test_an_insert_shares_the_nodes_of_its_hole_however_the_circle_is_drawn(server, insert):
    regions = [
        {"outline": [square(-5, -5, 5, 5), circle(0, 0, 3)]},
        {"outline": insert, "size": 0.1, "boundaries": {"fit": [[0]]}},
    ]
    mesh = mesh_of(server, {"regions": regions, "min_angle": 28})
    assert mesh.codes == [] and mesh.reply["quality"]["min_angle"] >= 28
    assert length(mesh.open_edges()) == pytest.approx(40)
    assert length(mesh.boundary("fit")) == pytest.approx(6 * math.pi, rel=1e-4)


@pytest.mark.parametrize("seed", range(8))
def test_arcs_cross_edges_and_arcs_at_points_of_both(server, seed):
    chance = random.Random(seed)
    discs = [(chance.uniform(-1, 1), y + chance.uniform(-0.5, 0.5), chance.uniform(2, 3)) for y in (0, 1)]
    regions = [{"outline": square(-6, -6, 6, 0)}] + [
        {"outline": circle(*disc, chance.uniform(0, 6)), "boundaries": {f"rim{index}": [[0]]}}
        for index, disc in enumerate(discs)
    ]
    body = {"regions": regions, "min_angle": 25, "points": [[-5, -1], [0, -0.5]], "segments": [[0, 1]]}
    mesh = mesh_of(server, body)
    assert mesh.reply["quality"]["complete"]
    for index, (x, y, radius) in enumerate(discs):
        assert radii(mesh.boundary(f"rim{index}"), x, y) == pytest.approx(radius, abs=1e-12)
    assert mesh.area(2) == pytest.approx(math.pi * discs[1][2] ** 2, rel=2e-3)


@pytest.mark.parametrize("y", [1, -1])
def test_a_disc_that_touches_an_edge_shares_a_node_with_it(server, y):
    regions = [{"outline": square(-4, -4, 4, 0)}, {"outline": circle(0, y, 1, 0.3)}]
    mesh = mesh_of(server, {"regions": regions, "min_angle": 25})
    assert mesh.reply["quality"]["complete"] and len(mesh.vertices) < 2000
    assert set(mesh.tags[(radii(mesh.corners) < 1e-12).any(axis=1)]) == {0, 1}


@pytest.mark.parametrize("inner", [circle(0, 0, 9.997, 0.3, 3), circle(5, 0, 5)])
def test_a_thin_coat_or_a_cusp_keeps_its_core_inside(server, inner):
    regions = [{"outline": circle(0, 0, 10)}, {"outline": inner}]
    mesh = mesh_of(server, {"regions": regions, "size": 1})
    assert radii(mesh.open_edges()) == pytest.approx(10, abs=1e-12)


def test_a_disc_that_barely_crosses_an_edge_keeps_its_tip(server):
    regions = [{"outline": square(-4, -4, 4, 0)}, {"outline": circle(0, -0.9995, 1, 0.3)}]
    assert mesh_of(server, {"regions": regions}).vertices[:, 1].max() == pytest.approx(0.0005)


def test_an_arc_that_ends_a_rounding_from_an_edge_joins_it(server):
    regions = [{"outline": circle(2, 3, 1, arcs=4)}, {"outline": square(2, 1, 4, 3)}]
    assert mesh_of(server, {"regions": regions, "min_angle": 30}).codes == []


def test_a_mesh_conforms_round_a_cusp_outside_it(server):
    regions = [{"outline": circle(0, 3, 1, math.pi / 2, 3, -1)}, {"outline": square(1, 3, 4, 5)}]
    mesh = mesh_of(server, {"regions": regions, "conforming": True, "min_angle": 20, "max_vertices": 5000})
    assert mesh.reply["quality"]["complete"]


def test_an_arc_does_not_grow_into_a_neighbour_across_a_gap(server):
    regions = [
        {"outline": circle(0, 0, 1, arcs=4), "size": 0.1},
        {"outline": [[0.7072, 0.7072], [3, 2], [2, 3]]},
    ]
    mesh = mesh_of(server, {"regions": regions, "arc_tolerance": 0.5})
    pieces = list(map(shapely.geometry.Polygon, mesh.corners))
    assert shapely.ops.unary_union(pieces).area == pytest.approx(mesh.areas.sum(), rel=1e-12)


def test_a_size_field_is_interpolated(server):
    points = numpy.array(
        square(0, 0, 20, 10) + numpy.random.default_rng(1).uniform([0, 0], [20, 10], (30, 2)).tolist()
    )
    sizes = 0.5 + 0.4 * numpy.sin(points[:, 0] / 3) * numpy.cos(points[:, 1] / 4)
    field = {"points": numpy.column_stack([points, sizes]).tolist()}
    mesh = mesh_of(
        server, {"outline": square(0, 0, 20, 10), "size": {"field": field}, "min_angle": 25, "smooth": 2}
    )
    shares = mesh.longest / scipy.interpolate.LinearNDInterpolator(points, sizes)(mesh.corners.mean(axis=1))
    assert shares.max() <= 1 + 1e-9 and numpy.median(shares) > 0.7


@pytest.mark.parametrize(
    "points",
    [
        [[1, 1, 0.3]],
        [[0, 9, 0.3], [9, 9, 0.3], [0, 9, 5]],
        [[9, 9, 0.3], [9, 8, 0.3], [10, 9, 0.6], [9, 8, 7]],
    ],
)
def test_beyond_a_field_the_size_is_that_of_its_nearest_place(server, points):
    mesh = mesh_of(server, {"outline": square(0, 0, 4, 4), "size": {"field": {"points": points}}})
    assert 0.25 < mesh.longest.max() <= 0.3 * (1 + 1e-9)


def test_one_fine_point_of_a_field_is_not_missed(server):
    points = [[x / 4, y / 4, 0.01 if (x, y) == (13, 17) else 20] for x in range(41) for y in range(41)]
    mesh = mesh_of(server, {"outline": square(0, 0, 10, 10), "size": {"field": {"points": points}}})
    assert numpy.sort(radii(mesh.vertices, 13 / 4, 17 / 4))[2] < 0.03


@pytest.mark.parametrize(
    "points, words", [([], "at least one"), ([[0, 0]], "[x, y, size]"), ([[0, 0, 0]], "above 0")]
)
def test_a_bad_field_is_refused(server, points, words):
    body = {"outline": UNIT, "size": {"field": {"points": points}}}
    assert words in server.post(TRIANGULATE, body).problem(400)["detail"]


@pytest.mark.parametrize(
    "body, vertices",
    [
        ({"regions": [{"outline": square(-9, -9, 9, 9)}, {"outline": UNIT, "size": 1e-4}]}, 2.3e8),
        ({"outline": UNIT, "size": {"field": {"points": [[0, 0, 1e-5], [1, 0, 1e-3]]}}}, 2.3e8),
        ({"outline": circle(0, 0, 1), "size": 1e-6}, 7e12),
        (
            {"outline": circle(0, 0, 1), "size": {"sources": [{"at": [0, 0], "size": 1e-8, "growth": 0}]}},
            7e16,
        ),
        ({"outline": UNIT, "size": 7e-4, "format": "cdb", "order": 2}, 4.7e6),
        ({"outline": UNIT, "size": 7e-4, "format": "geojson", "max_vertices": 9000000}, 4.7e6),
    ],
)
def test_sizes_that_imply_too_much_are_refused_with_the_estimate(server, body, vertices):
    detail = server.post(TRIANGULATE, body).problem(422, "over_limit")["detail"]
    assert float(re.search(r"about (\S+) vertices", detail)[1]) == pytest.approx(vertices, rel=0.3)
    assert server.post(TRIANGULATE, {**body, "max_vertices": 100}).status == 200


@pytest.mark.parametrize("member", ["geometry", "outline"])
@pytest.mark.parametrize("count, radius, x", [(33, 10, 0), (100, 1, 0), (50, 0.3, 7), (17, 1e4, -3)])
def test_a_circle_from_linspace_refines(server, member, count, radius, x):
    ring = [[x + radius * math.cos(t), radius * math.sin(t)] for t in numpy.linspace(0, 2 * math.pi, count)]
    assert ring[0] != ring[-1]
    mesh = mesh_of(server, {member: ring, "min_angle": 25})
    assert mesh.codes == ["near_miss"]
    assert mesh.reply["quality"]["min_angle"] >= 25 and len(mesh.vertices) < 3 * count


@pytest.mark.parametrize("gap", [1e-11, 1e-12, 1e-13, 2e-14])
@pytest.mark.parametrize("angle", [20, 33])
def test_a_gap_of_some_ulps_is_refined(server, gap, angle):
    mesh = mesh_of(
        server, {"outline": [square(0, 0, 10, 10), [[10 - gap, 5.3], [7, 7], [7, 3]]], "min_angle": angle}
    )
    assert mesh.reply["quality"]["min_angle"] >= angle and len(mesh.vertices) < 1200


@pytest.mark.parametrize("gap", [1e-12, 1e-13, 1e-14])
def test_a_long_hairline_is_given_up_at_once(server, gap):
    mesh = mesh_of(server, {"outline": [square(0, 0, 10, 10), square(7, 3, 10 - gap, 7)], "min_angle": 25})
    assert "unrefinable" in mesh.codes and len(mesh.vertices) < 1000


def test_smoothing_slides_nodes_along_straight_sides_alone(server):
    before, after = (mesh_of(server, {**BRACKET, "smooth": rounds}) for rounds in (0, 5))
    assert (before.boundary("wall") != after.boundary("wall")).any()
    assert not after.boundary("wall")[..., 0].any()
    assert (before.boundary("load") == after.boundary("load")).all()
    assert [after.area(0), after.area(1)] == pytest.approx([before.area(0), before.area(1)], rel=1e-12)


def cusp(diameter, **options):
    """A disc inside one of radius 4, which it touches at the origin."""
    return {"regions": [{"outline": [[0, 0, 1], [width, 0, 1]]} for width in (8, diameter)], **options}


@pytest.mark.parametrize(
    "diameter, tolerance, point", [(2, 0.1, [0.012526, 0.1]), (4, 0.01, [0.001875, 0.05])]
)
def test_an_edit_is_refined_where_one_arc_crosses_the_chord_of_another(server, diameter, tolerance, point):
    target = f"/v1/meshes/cusp{diameter}"
    server.put(target, cusp(diameter, min_angle=32, arc_tolerance=tolerance)).json(201)
    assert server.patch(target, {"insert": [point], "refine": True}).json()["added_vertices"]
    mesh = Mesh(server.get(target).json())
    assert mesh.reply["quality"]["complete"] and mesh.areas.min() > 0
    assert mesh.area(1) == pytest.approx(math.pi * diameter**2 / 4, rel=0.1)


def test_a_near_miss_of_a_covered_edge_is_told(server):
    outlines = [square(0, 0, 4, 4), square(-1, -1, 5, 2), square(1, 1, 4.0000001, 5)]
    mesh = mesh_of(server, {"regions": [{"outline": outline} for outline in outlines]})
    assert ("near_miss", [4.0000001, 1]) in [(item["code"], item["at"]) for item in mesh.reply["warnings"]]


def test_a_corner_that_misses_an_edge_by_rounding_beside_an_arc_is_told(server):
    slot = [[3.8850341525723797, 3.7291432840997416], [7.528590666454237, 2.07853856759458, 1]]
    slot += [[8.353893024706817, 3.9003168245355093], [4.710336510824961, 5.550921541040671, 1]]
    block = [[2.5614938449756255, 3.2309053347555676], [6.205050358857482, 1.5803006182504067]]
    block += [[7.443003896236354, 4.312968003661799], [3.7994473823544963, 5.963572720166961]]
    body = {"regions": [{"outline": slot}, {"outline": block}]}
    assert [(item["code"], item["at"]) for item in mesh_of(server, body).reply["warnings"]] == [
        ("near_miss", block[2])
    ]
    assert mesh_of(server, {**body, "snap": 1e-9}).areas.min() > 1e-6


def test_a_mesh_conforms_across_a_gap_after_an_edit(server):
    regions = [{"outline": square(0, 0, 4, 4)}, {"outline": square(5, 1, 7, 3)}]
    server.put("/v1/meshes/gap", {"regions": regions, "conforming": True}).json(201)
    server.patch("/v1/meshes/gap", {"insert": [[3.9, 2.1]], "refine": True}).json()
    mesh = Mesh(server.get("/v1/meshes/gap").json())
    assert mesh.reply["quality"]["complete"]
    offsets = mesh.corners[:, None] - mesh.vertices[None, :, None]
    assert (
        numpy.linalg.det(
            numpy.concatenate([offsets, (offsets**2).sum(axis=3, keepdims=True)], axis=3)
        ).max()
        < 1e-9
    )


def strays(mesh, diameter):
    """The vertices of a cusp's circles that are off them."""
    radius = numpy.where(numpy.array(mesh.reply["segment_tags"]) == 0, 4, diameter / 2)[:, None]
    off = numpy.hypot(mesh.segments[..., 0] - radius, mesh.segments[..., 1]) - radius
    return mesh.segments[abs(off) > 1e-9].tolist()


def test_a_vertex_that_is_left_off_its_arc_is_told(start, store):
    server = start("--store", store.where)
    server.put("/v1/meshes/tight", cusp(6, min_angle=32)).json(201)
    server.put("/v1/meshes/wide", cusp(2, min_angle=32, arc_tolerance=0.1)).json(201)
    server.stop()
    server = start("--store", store.where)
    tight, wide = (Mesh(server.get(f"/v1/meshes/{name}").json()) for name in ("tight", "wide"))
    assert set(tight.codes) == {"off_arc"} and all(
        item["at"] in strays(tight, 6) for item in tight.reply["warnings"]
    )
    assert not wide.codes and not strays(wide, 2)
    warning = server.patch("/v1/meshes/wide", {"insert": [[0.012526, 0.1]], "refine": True}).json()[
        "warnings"
    ][0]
    assert warning["code"] == "off_arc" and warning["at"] in strays(
        Mesh(server.get("/v1/meshes/wide").json()), 2
    )


@pytest.mark.parametrize("body, radius", [(cusp(4, min_angle=28), 2), (cusp(8, min_angle=28), 4)])
def test_a_deck_counts_the_midside_nodes_that_are_off_their_arcs(server, tmp_path, body, radius):
    reply = server.post(TRIANGULATE + "?format=inp&order=2", body)
    deck = read_deck(reply, tmp_path, "inp")
    circles = [
        (deck.points[deck.point_sets.get(f"BOUNDARY_{tag}", [])], size)
        for tag, size in enumerate([4, radius])
    ]
    count = sum((abs(radii(nodes, size) - size) > 1e-9).sum() for nodes, size in circles)
    assert (count > 0) == (radius < 4)
    assert re.findall(rb"midside nodes off arcs: (\d+)", reply.body) == ([b"%d" % count] if count else [])
    assert reply.headers["Trigon-Warnings"] == ("straight_midside" if count else None)


def test_a_stored_mesh_keeps_its_names_and_arcs(start, store, tmp_path):
    writer, replica = (start("--store", store.where) for _ in range(2))
    target = "/v1/meshes/part?format=inp&order=2"
    version = writer.put("/v1/meshes/part", BRACKET).json(201)["version"]
    renamed = json.loads(json.dumps(BRACKET).replace("steel", "bronze"))
    assert writer.put("/v1/meshes/other", renamed).json(201)["version"] != version
    writer.patch("/v1/meshes/part", {"insert": [[0, 0.0123]]}).json()
    reply = writer.get(target)
    deck = read_deck(reply, tmp_path, "inp")
    assert {"aluminium", "steel"} < set(deck.cell_sets)
    assert [0, 0.0123] in deck.points[deck.point_sets["wall"]].tolist()
    load = deck.points[deck.point_sets["load"]]
    assert radii(load, 90, 70) == pytest.approx(3, abs=1e-12) and load[:, 1].max() == 70
    wait_until(lambda: replica.get(target).body == reply.body)
    writer.stop()
    assert start("--store", store.where).get(target).body == reply.body


def test_a_shared_boundary_follows_edits(server):
    planned = mesh_of(server, STACK)
    server.put("/v1/meshes/stack", STACK).json(201)
    corner = planned.vertices.tolist().index([3, 2])
    server.patch("/v1/meshes/stack", {"insert": [[5.01, 2]], "move": [[corner, 3, 2.05]]}).json()
    joint = Mesh(server.get("/v1/meshes/stack").json()).boundary("joint")
    assert len(joint) == len(planned.boundary("joint")) + 1 and [3, 2.05] in joint.reshape(-1, 2).tolist()


SQUEEZE = """*INCLUDE, INPUT=mesh.inp
*MATERIAL, NAME=SOFT
*ELASTIC
1000., 0.
*MATERIAL, NAME=HARD
*ELASTIC
5000., 0.
*SOLID SECTION, ELSET=sleeve, MATERIAL=SOFT
0.01
*SOLID SECTION, ELSET=core, MATERIAL=HARD
0.01
*BOUNDARY
left, 1, 1
bottom, 2, 2
*STEP
*STATIC
*DSLOAD
rim_FACES, P, 1.
*NODE PRINT, NSET=rim
U
*END STEP
"""


def test_calculix_squeezes_a_sleeved_core_as_lame_has_it(ccx, server, tmp_path):
    def quarter(radius):
        return [[0, 0], [radius, 0, math.tan(math.pi / 8)], [0, radius]]

    regions = [
        {"name": "sleeve", "outline": quarter(2), "boundaries": {"bottom": [0], "rim": [1], "left": [2]}},
        {"name": "core", "outline": quarter(1)},
    ]
    body = {"regions": regions, "size": 0.3, "min_angle": 28, "arc_tolerance": 0.1, **STYLE}
    (tmp_path / "mesh.inp").write_bytes(server.post(TRIANGULATE + "?format=inp", body).body)
    (tmp_path / "job.inp").write_text(SQUEEZE)
    subprocess.check_output([ccx, "job"], cwd=tmp_path, timeout=PATIENCE)
    # The sleeve moves by a r + b / r. Its stress is -1 at r = 2, and that of the core at r = 1.
    a, b = numpy.linalg.solve([[1000, -1000 / 4], [1000 - 5000, -1000 - 5000]], [-1, 0])
    moves = numpy.loadtxt(tmp_path / "job.dat", skiprows=2)[:, 1:3]
    assert len(moves) > 10 and radii(moves) == pytest.approx(-(2 * a + b / 2), rel=1e-3)

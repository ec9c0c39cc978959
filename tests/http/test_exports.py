"""Each export is read by another project's reader, and must hold the mesh of the JSON reply."""

import json
import re
import subprocess
from collections import defaultdict

import meshio
import numpy
import pytest
import shapely.geometry

from harness import PATIENCE
from shapes import collection, feature, polygon

TRIANGULATE = "/v1/triangulate"
EAST, NORTH = 583960.1234567891, 4507523.987654321


def utm(*points):
    return [[EAST + x, NORTH + y, x / 3 + y] for x, y in points]


def block(left, bottom, right, top):
    return utm((left, bottom), (right, bottom), (right, top), (left, top), (left, bottom))


REQUESTS = {
    # Two materials, a hole, a clockwise ring, an inner segment, a duplicate and a point outside.
    "site": {
        "points": utm((-5, -5), (11, 2), (11, 2), (14, 7)),
        "segments": [[1, 3]],
        "geometry": collection(
            feature(polygon(block(0, 0, 9, 9), block(3, 3, 6, 6))), feature(polygon(block(9, 0, 16, 9)[::-1]))
        ),
        "min_angle": 25,
        "size": 2,
    },
    "bare": {"points": [[0, 0], [-4, 0], [0, 0], [-4, 3], [1, 5], [-1, 1]]},
}


class Expected:
    """What docs/exports.md promises, worked out from the JSON reply. Everything counts from 0."""

    def __init__(self, mesh, order):
        self.order = order
        self.vertices = sorted({vertex for triangle in mesh["triangles"] for vertex in triangle})
        node = {vertex: index for index, vertex in enumerate(self.vertices)}
        self.nodes = [(mesh["vertices"][vertex] + [0])[:3] for vertex in self.vertices]
        self.middles = {}
        self.elements = []
        for triangle in mesh["triangles"]:
            a, b, c = map(node.get, triangle)
            self.elements.append([a, b, c, *self.middle(a, b), *self.middle(b, c), *self.middle(c, a)])
        self.tags = mesh["triangle_tags"]
        self.regions, self.edges = defaultdict(list), defaultdict(list)
        for element, tag in enumerate(self.tags):
            self.regions[f"REGION_{tag}"].append(element)
        for ends, tag, side in zip(mesh["segments"], mesh["segment_tags"], mesh["segment_sides"]):
            a, b = map(node.get, ends)
            for name in (f"BOUNDARY_{tag}", f"SIDE_{tag}_{side}"):
                self.edges[name].append([a, b, *self.middle(a, b)])
        self.boundaries = {name: sorted(set(sum(edges, []))) for name, edges in self.edges.items()}
        self.flat_nodes = [[x, y, 0] for x, y, _ in self.nodes]

    def middle(self, a, b):
        if self.order == 1:
            return []
        if (b, a) not in self.middles and (a, b) not in self.middles:
            self.middles[a, b] = self.middles[b, a] = len(self.nodes)
            self.nodes.append([(p + q) / 2 for p, q in zip(self.nodes[a], self.nodes[b])])
        return [self.middles[a, b]]


@pytest.fixture(params=[(name, order) for name in REQUESTS for order in (1, 2)], ids=str)
def body(request):
    name, order = request.param
    return {**REQUESTS[name], "order": order}


@pytest.fixture
def expected(server, body):
    return Expected(server.post(TRIANGULATE, body).json(), body["order"])


@pytest.fixture
def export(server, body, tmp_path):
    def save(suffix, **options):
        reply = server.post(TRIANGULATE, {**body, "format": suffix, **options})
        assert reply.status == 200, reply.body
        path = tmp_path / f"mesh.{suffix}"
        path.write_bytes(reply.body)
        return path

    return save


def cells(mesh, kind):
    return [cell for block in mesh.cells if block.type.startswith(kind) for cell in block.data.tolist()]


def through_gmsh(gmsh, path):
    output = path.with_name("gmsh.msh")
    log = subprocess.check_output([gmsh, path, "-0", "-o", output], text=True, timeout=PATIENCE)
    assert "Warning" not in log and "Error" not in log, log
    return meshio.read(output, "gmsh")


def placed(nodes, members):
    """Cells as rounded positions, in no order: Gmsh renumbers, and writes 16 digits."""
    return sorted(numpy.round(numpy.array(nodes)[numpy.array(members)], 6).tolist())


def test_geojson_has_each_triangle_and_its_region(server, body, export):
    mesh = server.post(TRIANGULATE, body).json()
    features = json.loads(export("geojson").read_text())["features"]
    assert len(features) == len(mesh["triangles"])
    for found, triangle, tag in zip(features, mesh["triangles"], mesh["triangle_tags"]):
        ring = shapely.geometry.shape(found["geometry"]).exterior
        assert ring.is_ccw and list(map(list, ring.coords))[:3] == [mesh["vertices"][at] for at in triangle]
        assert found["properties"] == {"region": tag, "vertices": triangle}


def test_meshio_reads_obj(export, expected):
    path = export("obj")
    mesh = meshio.read(path)
    assert mesh.points.tolist() == expected.nodes[: len(expected.vertices)]
    groups = [sorted(members) for _, members in sorted(expected.regions.items())]
    assert cells(mesh, "triangle") == [expected.elements[element][:3] for element in sum(groups, [])]
    assert numpy.concatenate(mesh.cell_data["obj:group_ids"]).tolist() == sorted(expected.tags)
    assert re.findall(r"^g (.*)", path.read_text(), re.M) == sorted(expected.regions)


def test_meshio_reads_inp(export, expected):
    # Of the four element types, meshio knows CPS3 and CPE6.
    mesh = meshio.read(export("inp", element="plane_stress" if expected.order == 1 else "plane_strain"))
    assert mesh.points.tolist() == [node[:2] for node in expected.nodes]
    assert cells(mesh, "triangle") == expected.elements
    assert {name: nodes.tolist() for name, nodes in mesh.point_sets.items()} == expected.boundaries
    everything = {"EALL": list(range(len(expected.elements)))}
    assert {name: sets[0].tolist() for name, sets in mesh.cell_sets.items()} == expected.regions | everything


def test_inp_surfaces_are_the_faces_on_their_edges(export, expected):
    surfaces = re.findall(r"\*SURFACE, NAME=(\w+)_FACES, TYPE=ELEMENT\n([^*]*)", export("inp").read_text())
    assert {name for name, _ in surfaces} == set(expected.edges)
    for name, lines in surfaces:
        faces = [
            {expected.elements[int(element) - 1][corner % 3] for corner in (int(face) - 1, int(face))}
            for element, face in re.findall(r"(\d+), S(\d)", lines)
        ]
        assert sorted(map(sorted, faces)) == sorted(sorted(edge[:2]) for edge in expected.edges[name])


STRETCH = """*INCLUDE, INPUT=mesh.inp
*MATERIAL, NAME=SOFT
*ELASTIC
1000., 0.25
*SOLID SECTION, ELSET=REGION_0, MATERIAL=SOFT
0.01
*BOUNDARY
SIDE_0_3, 1, 1
SIDE_0_0, 2, 2
*STEP
*STATIC
*DSLOAD
SIDE_0_1_FACES, P, -10.
*NODE PRINT, NSET=SIDE_0_1
U
*END STEP
"""


@pytest.mark.parametrize("order", [1, 2])
@pytest.mark.parametrize(
    "element, strain", [("plane_stress", 0.01), ("plane_strain", 0.01 * (1 - 0.25**2))]
)
def test_calculix_stretches_each_element_type_by_hookes_law(ccx, server, tmp_path, element, strain, order):
    bar = {"geometry": [[0, 0], [4, 0], [4, 2], [0, 2]], "size": 1, "element": element, "order": order}
    (tmp_path / "mesh.inp").write_bytes(server.post(TRIANGULATE + "?format=inp", bar).body)
    (tmp_path / "job.inp").write_text(STRETCH)
    subprocess.check_output([ccx, "job"], cwd=tmp_path, timeout=PATIENCE)
    moves = numpy.loadtxt(tmp_path / "job.dat", skiprows=2)[:, 1]
    assert len(moves) > 2 and moves == pytest.approx(4 * strain, rel=1e-4)


def test_meshio_reads_bdf(export, expected):
    mesh = meshio.read(export("bdf"))
    assert mesh.points == pytest.approx(numpy.array(expected.flat_nodes), rel=0, abs=1e-8)
    assert cells(mesh, "triangle") == expected.elements
    assert (mesh.cell_data["nastran:ref"][0] - 1).tolist() == expected.tags


def test_gmsh_reads_bdf(gmsh, export, expected):
    mesh = through_gmsh(gmsh, export("bdf"))
    assert len(mesh.points) == len(expected.nodes)
    assert placed(mesh.points, cells(mesh, "triangle")) == placed(expected.flat_nodes, expected.elements)


@pytest.mark.parametrize("element, bending", [("plane_strain", ["-1"]), ("plane_stress", [])])
def test_bdf_sets_and_properties_lie_in_fields_of_eight(export, expected, element, bending):
    text = export("bdf", element=element).read_text()
    assert max(map(len, text.splitlines())) <= 72

    def fields(card):
        return [line[at:][:8].strip() for line in card.splitlines() for at in range(8, len(line), 8)]

    sets = {name: fields(card) for name, card in re.findall(r"^\$ (\w+)\n(SET3.*\n(?:\+.*\n)*)", text, re.M)}
    assert [int(card[0]) for card in sets.values()] == list(range(1, len(sets) + 1))
    for kind, wanted in [("ELEM", expected.regions), ("GRID", expected.boundaries)]:
        found = {name: [int(label) - 1 for label in card[2:]] for name, card in sets.items() if kind in card}
        assert found == wanted
    properties = [[str(tag + 1), str(tag + 1), "1.", *bending] for tag in sorted(set(expected.tags))]
    assert list(map(fields, re.findall(r"^PSHELL.*", text, re.M))) == properties


READ_CDB = """
import json, sys
from ansys.mapdl.reader import Archive
deck = Archive(sys.argv[1], parse_vtk=False)
print(json.dumps({
    "nodes": deck.nodes, "labels": deck.nnum, "elements": deck.elem, "materials": deck.material_type,
    "types": deck.ekey, "options": deck.key_option,
    "boundaries": deck.node_components, "regions": deck.element_components,
}, default=lambda array: array.tolist()))
"""


def test_the_ansys_reader_reads_cdb(mapdl_python, export, expected):
    linear = expected.order == 1
    path = export("cdb", element="plane_strain" if linear else "plane_stress")
    deck = json.loads(subprocess.check_output([mapdl_python, "-I", "-c", READ_CDB, path], timeout=PATIENCE))
    assert deck["labels"] == list(range(1, len(expected.nodes) + 1))
    # The reader's own conversion of decimals is a few units off in the last place.
    assert numpy.array(deck["nodes"]) == pytest.approx(numpy.array(expected.flat_nodes), rel=2e-15, abs=0)
    assert [[label - 1 for label in element[10:]] for element in deck["elements"]] == [
        element + element[2:] if linear else element for element in expected.elements
    ]
    assert [material - 1 for material in deck["materials"]] == expected.tags
    assert deck["types"] == [[1, 182 if linear else 183]]
    assert deck["options"] == {"1": [[3, 2]] if linear else [[1, 1], [3, 0]]}
    for kind in ("regions", "boundaries"):
        found = {name: [label - 1 for label in labels] for name, labels in deck[kind].items()}
        assert found == getattr(expected, kind)


def group(mesh, name):
    return [cell for block, members in zip(mesh.cells, mesh.cell_sets[name]) for cell in block.data[members]]


def check_physical_groups(mesh, expected):
    assert len(mesh.points) == len(expected.nodes)
    regions = {name: [expected.elements[at] for at in members] for name, members in expected.regions.items()}
    assert set(mesh.field_data) == set(regions | expected.edges)
    for name, wanted in (regions | expected.edges).items():
        assert placed(mesh.points, group(mesh, name)) == placed(expected.nodes, wanted), name


def test_meshio_finds_the_physical_groups_of_msh(export, expected):
    check_physical_groups(meshio.read(export("msh"), "gmsh"), expected)


def test_gmsh_finds_the_physical_groups_of_msh(gmsh, export, expected):
    check_physical_groups(through_gmsh(gmsh, export("msh")), expected)


def test_msh_keeps_nodes_exact_and_in_order(export, expected):
    assert meshio.read(export("msh"), "gmsh").points.tolist() == expected.nodes


def test_meshio_reads_vtk(export, expected):
    mesh = meshio.read(export("vtk"))
    assert mesh.points.tolist() == expected.nodes
    assert cells(mesh, "triangle") == expected.elements
    assert mesh.point_data["vertex"].tolist() == expected.vertices + [-1] * (len(expected.middles) // 2)
    field = {name: numpy.concatenate(blocks).tolist() for name, blocks in mesh.cell_data.items()}
    lines = cells(mesh, "line")
    assert field["region"] == expected.tags + [-1] * len(lines)
    edges = defaultdict(list)
    for cell, tag, side in zip(expected.elements + lines, field["boundary"], field["side"]):
        if (tag, side) != (-1, -1):
            edges[f"BOUNDARY_{tag}"].append(cell)
            edges[f"SIDE_{tag}_{side}"].append(cell)
    assert {name: sorted(found) for name, found in edges.items()} == {
        name: sorted(wanted) for name, wanted in expected.edges.items()
    }


@pytest.mark.parametrize("scale", [1e-25, 1e-7, 1, 1e15, 1e30])
@pytest.mark.parametrize("suffix, error", [("inp", 1e-12), ("bdf", 1e-8), ("obj", 0), ("vtk", 0)])
def test_numbers_of_any_size_fit_their_fields(server, tmp_path, suffix, error, scale):
    points = numpy.array([[-1 / 3, -2 / 7], [1, 0], [0, 5 / 3]]) * scale
    request = {"points": points.tolist(), "format": suffix, "element": "plane_stress"}
    (tmp_path / f"mesh.{suffix}").write_bytes(server.post(TRIANGULATE, request).body)
    assert meshio.read(tmp_path / f"mesh.{suffix}").points[:, :2] == pytest.approx(points, rel=error, abs=0)


def test_a_deck_sent_in_many_pieces_is_whole(server, tmp_path):
    request = {**REQUESTS["site"], "size": 0.15, "order": 2}
    expected = Expected(server.post(TRIANGULATE, request).json(), 2)
    assert (tmp_path / "mesh.inp").write_bytes(
        server.post(TRIANGULATE + "?format=inp", request).body
    ) > 2**20
    mesh = meshio.read(tmp_path / "mesh.inp")
    assert mesh.points.tolist() == [node[:2] for node in expected.nodes]
    assert cells(mesh, "triangle") == expected.elements


@pytest.mark.parametrize("suffix", ["obj", "inp", "bdf", "cdb", "msh", "vtk"])
def test_a_file_tells_of_an_unfinished_mesh_and_is_never_empty(server, suffix):
    target = f"{TRIANGULATE}?format={suffix}"
    assert b"stopped short" not in server.post(target, REQUESTS["site"]).body
    assert b"stopped short" in server.post(target, {**REQUESTS["site"], "max_vertices": 20}).body
    assert "no triangles" in server.post(target, {"points": [[0, 0], [1, 1], [2, 2]]}).problem(422)["detail"]


@pytest.mark.parametrize("name", ["formt", "x" * 100])
def test_a_refusal_lists_every_option(server, name):
    detail = server.post(TRIANGULATE, {name: "inp"}).problem(400, "unknown_option")["detail"]
    assert name[:20] in detail and "takes points, " in detail and detail.endswith("z_column, decimal")

"""A LandXML surface keeps its own triangles, and the terrain exports are read by other programs."""

import json
import random
import struct
import subprocess
from xml.etree import ElementTree

import numpy
import pytest

from harness import PATIENCE, wait_until
from test_point_files import codes

TRIANGULATE = "/v1/triangulate"
NAMESPACE = "http://www.landxml.org/schema/LandXML-1.2"
EAST, NORTH = 583960.125, 4507523.875
KITE = [(0, 0, 9), (5, -1, 0), (10, 0, 9), (5, 1, 0)]


def numbers(points):
    return " ".join(" ".join(map(repr, (y, x, *z))) for x, y, *z in points)


def surface(points, faces, source="", name="ground"):
    """A face is its corners' indexes, and then perhaps its attributes."""
    nodes = "".join(f'<P id="{3 * index + 5}">{numbers([point])}</P>\n' for index, point in enumerate(points))
    listed = "".join(
        f"<F {''.join(rest)}>{' '.join(str(3 * corner + 5) for corner in corners)}</F>\n"
        for corners, *rest in faces
    )
    return (
        f'<Surface name="{name}"><SourceData>{source}</SourceData><Definition surfType="TIN">\n'
        f"<Pnts>{nodes}</Pnts><Faces>{listed}</Faces></Definition></Surface>"
    )


def landxml(*surfaces):
    return f'<LandXML xmlns="{NAMESPACE}" version="1.2"><Surfaces>{"".join(surfaces)}</Surfaces></LandXML>'


def triangles(points, faces):
    return sorted(sorted(tuple(points[corner]) for corner in face) for face in faces)


def triangles_of(mesh):
    return triangles(mesh["vertices"], mesh["triangles"])


def random_surface(seed, hidden, side=9):
    """A grid with random diagonals. Hiding faces leaves holes, islands and corners that touch."""
    generator = random.Random(seed)
    shake = 0.2 * (seed % 2)
    points = [
        (
            EAST + 3 * x + generator.uniform(-shake, shake),
            NORTH + y + generator.uniform(-shake, shake),
            x * y % 7,
        )
        for y in range(side)
        for x in range(side)
    ]
    faces = []
    for a in (side * y + x for y in range(side - 1) for x in range(side - 1)):
        b, c, d = a + 1, a + side + 1, a + side
        for corners in generator.choice([[(a, b, c), (a, c, d)], [(a, b, d), (b, c, d)]]):
            faces.append((generator.sample(corners, 3), 'i="1"' if generator.random() < hidden else ""))
    return landxml(surface(points, faces)), triangles(
        points, [corners for corners, hide in faces if not hide]
    )


RIDGE = landxml(surface(KITE, [((0, 1, 2),), ((0, 2, 3),)]))
RIDGE_TRIANGLES = triangles(KITE, [(0, 1, 2), (0, 2, 3)])


@pytest.mark.parametrize("hidden", [0, 0.1, 0.3, 0.6])
def test_the_visible_faces_are_the_mesh_and_come_back_from_an_export(server, hidden):
    for seed in range(12):
        body, expected = random_surface(seed, hidden)
        mesh = server.post(TRIANGULATE, body).json()
        assert (triangles_of(mesh), mesh["warnings"]) == (expected, [])
        assert server.put("/v1/meshes/own", body).status < 300
        assert triangles_of(server.get("/v1/meshes/own").json()) == expected
        exported = server.get("/v1/meshes/own?format=landxml").body
        assert triangles_of(server.post(TRIANGULATE, exported).json()) == expected


def test_a_stored_surface_keeps_its_triangles_on_a_replica_and_after_a_restart(start, store):
    body, expected = random_surface(1, 0.2)
    first, replica = start("--store", store.where), start("--store", store.where)
    first.put("/v1/meshes/own", body).json(201)
    wait_until(lambda: replica.get("/v1/meshes/own").status == 200)
    assert triangles_of(replica.get("/v1/meshes/own").json()) == expected
    first.stop()
    assert triangles_of(start("--store", store.where).get("/v1/meshes/own").json()) == expected


def test_breaklines_are_segments_and_other_delaunay_edges_are_free(server):
    points = [(0, 0, 0), (10, 0, 0), (10, 10, 0), (0, 10, 0), (5, 5, 4), (2, 1, 99)]
    faces = [((0, 1, 4), 'b="2"'), ((1, 2, 4),), ((2, 3, 4),), ((3, 0, 4),)]
    line = f"<PntList2D>{numbers([(0, 10), (5, 5), (7, 30)])}</PntList2D>"
    body = landxml(surface(points, faces, f"<Breaklines><Breakline>{line}</Breakline></Breaklines>"))
    mesh = server.post(TRIANGULATE, body).json()
    assert mesh["vertices"] == list(map(list, points[:5]))
    assert sorted(map(sorted, mesh["segments"])) == [[1, 4], [3, 4]]
    assert codes(mesh) == ["stray_breaklines"]


@pytest.mark.parametrize("step", [1, -1])
@pytest.mark.parametrize("beyond, warnings", [(0, []), (5, ["stray_breaklines"])])
def test_a_breakline_over_several_rounded_edges_holds_after_an_edit(server, step, beyond, warnings):
    def place(x, y, z):
        return EAST + x, NORTH + y + x / 7, z

    crest = [place(x, 0, 9) for x in (0, 10, 20)]
    points = numpy.round(crest + [place(10, 30, 0), place(10, -30, 0)], 3).tolist()
    faces = [((0, 1, 3),), ((1, 2, 3),), ((1, 0, 4),), ((2, 1, 4),)]
    line = f"<PntList3D>{numbers([crest[0], place(20 + beyond, 0, 9)][::step])}</PntList3D>"
    body = landxml(surface(points, faces, f"<Breaklines><Breakline>{line}</Breakline></Breaklines>"))
    target = f"/v1/meshes/crest{step}{beyond}"
    assert codes(server.put(target, body).json(201)) == warnings
    assert sorted(map(sorted, server.get(target).json()["segments"])) == [[0, 1], [1, 2]]
    server.patch(target, {"insert": [place(5, 1, 0), place(5, -1, 0)]}).json()
    assert server.post(f"{target}/sample", {"points": [place(5, 0, 0)]}).json()["z"] == [
        pytest.approx(9, abs=0.01)
    ]


def test_a_face_of_four_corners_is_cut_along_a_diagonal_inside_it(server):
    dart = [(0, 0, 0), (4, 1, 1), (8, 0, 0), (4, 5, 2)]
    mesh = server.post(TRIANGULATE, landxml(surface(dart, [((0, 1, 2, 3),)]))).json()
    assert triangles_of(mesh) == triangles(dart, [(0, 1, 3), (1, 2, 3)])


@pytest.mark.parametrize(
    "points, extra, code",
    [
        ([(0, 0, 9)], (0, 4, 1), "flat_faces"),
        ([], (0, 1, 3), "overlapping_parts"),
        ([], (2, 1, 0), "overlapping_parts"),
    ],
)
def test_faces_that_are_no_surface_get_a_warning(server, points, extra, code):
    body = landxml(surface(KITE + points, [((0, 1, 2),), ((0, 2, 3),), (extra,)]))
    assert code in [warning["code"] for warning in server.post(TRIANGULATE, body).json()["warnings"]]


def test_faces_that_cross_get_a_warning(server):
    star = [(0, 0, 0), (6, 0, 0), (3, 6, 0), (0, 4, 1), (3, -2, 1), (6, 4, 1)]
    mesh = server.post(TRIANGULATE, landxml(surface(star, [((0, 1, 2),), ((3, 4, 5),)]))).json()
    assert "overlapping_parts" in [warning["code"] for warning in mesh["warnings"]]


def test_a_surface_without_faces_is_meshed_from_its_source_data(server):
    outer, void = [(0, 0, 0), (20, 0, 0), (20, 20, 0), (0, 20, 0)], [(1, 1, 0), (4, 1, 0), (1, 4, 0)]
    breakline = numbers([(5, 10, 2), (15, 10, 4)])
    source = f"""<Boundaries>
        <Boundary bndType="void" edgeTrim="true"><PntList3D>{numbers(void)}</PntList3D></Boundary>
        <Boundary bndType="outer" edgeTrim="true"><PntList3D>{numbers(outer)}</PntList3D></Boundary>
        </Boundaries>
        <Breaklines><Breakline><PntList3D>{breakline}</PntList3D></Breakline></Breaklines>
        <Contours><Contour elev="7"><PntList2D>{numbers([(5, 15), (15, 15)])}</PntList2D></Contour></Contours>
        <DataPoints><PntList3D>{numbers([(10, 9, 50), (10, 11, 60)])}</PntList3D></DataPoints>"""
    server.put("/v1/meshes/source", landxml(surface([], [], source))).json(201)
    places = [[10, 10], [10, 15], [10, 9], [2, 2], [21, 5]]
    assert server.post("/v1/meshes/source/sample", {"points": places}).json()["z"] == [3, 7, 50, None, None]


@pytest.mark.parametrize(
    "source",
    [
        '<PointFiles><PointFile fileName="shots.csv"/></PointFiles>',
        "<Chain>1 2</Chain>",
        "<Breaklines><RetWall/></Breaklines>",
        "<DataPoints><PntRefList>1 2</PntRefList></DataPoints>",
        '<Boundaries><Boundary bndType="hide"><PntList2D>0 4 0 6 0.5 5</PntList2D></Boundary></Boundaries>',
    ],
)
def test_source_data_that_is_not_read_gets_a_warning_unless_there_are_faces(server, source):
    mesh = server.post(TRIANGULATE, landxml(surface(KITE, [], source))).json()
    assert (codes(mesh), triangles_of(mesh)) == (["unread_data"], triangles(KITE, [(0, 1, 3), (1, 2, 3)]))
    assert codes(server.post(TRIANGULATE, landxml(surface(KITE, [((0, 1, 2),)], source))).json()) == []


def test_a_point_with_no_height_gets_a_warning(server):
    assert "missing_heights" in codes(server.post(TRIANGULATE, RIDGE.replace("-1 5 0", "-1 5")).json())


def test_a_file_without_a_surface_gives_its_points(server):
    points = "".join(f"<CgPoint>{numbers([point])}</CgPoint>" for point in KITE)
    body = f'<LandXML><CgPoints>{points}<CgPoint pntRef="1"/></CgPoints></LandXML>'
    assert server.post(TRIANGULATE, body).json() == server.post(TRIANGULATE, {"points": KITE}).json()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "windows-1251", "Shift_JIS"])
def test_one_of_several_surfaces_is_chosen_by_name_in_any_encoding(server, encoding):
    text = landxml(surface(KITE, [((0, 1, 3),)], name="a"), surface(KITE, [((1, 2, 3),)], name="Я"))
    body = f'<?xml version="1.0" encoding="{encoding.removesuffix("-sig")}"?>\r\n{text}'.encode(encoding)
    assert "`source_layer`: `a`, `Я`" in server.post(TRIANGULATE, body).problem(422)["detail"]
    assert (
        "no surface is named `b`" in server.post(f"{TRIANGULATE}?source_layer=b", body).problem(422)["detail"]
    )
    assert triangles_of(server.post(f"{TRIANGULATE}?source_layer=%D0%AF", body).json()) == triangles(
        KITE, [(1, 2, 3)]
    )


def test_prefixes_and_blank_lines_before_the_declaration_do_no_harm(server):
    body = RIDGE.replace("<", "<x:").replace("<x:/", "</x:").replace("xmlns", "xmlns:x")
    assert triangles_of(server.post(TRIANGULATE, '\n<?xml version="1.0"?>' + body).json()) == RIDGE_TRIANGLES


@pytest.mark.parametrize(
    "body, status, words",
    [
        (RIDGE[:-20], 400, "cut short"),
        (RIDGE.replace("</Pnts>", "</Points>"), 400, "line 6: the XML cannot be read: mismatched tag"),
        (RIDGE.replace("-1 5 0", "-1,5 5 0"), 400, "line 3: `-1,5` is not a number"),
        (RIDGE.replace("-1 5 0", "-1"), 400, "1 of its 2 numbers"),
        (RIDGE.replace("-1 5 0", "-1 5 0 0"), 400, "more than 3"),
        (RIDGE.replace("-1 5 0", "-1 5 1e99"), 422, "over 2^120"),
        (RIDGE.replace('id="8"', 'id="5"'), 400, "an id of its own"),
        (RIDGE.replace("5 8 11", "5 8 12"), 400, "names the point `12`"),
        (RIDGE.replace("5 8 11", "5 8"), 400, "3 or 4 points"),
        (RIDGE.replace("<F ", '<F i="1"'), 422, "no visible face"),
        (landxml(), 422, "no faces, points or breaklines"),
        (landxml("<a>" * 300), 400, "256 deep"),
        ('<!DOCTYPE LandXML [<!ENTITY n "-1">]>' + RIDGE.replace("-1", "&n;"), 400, "DOCTYPE"),
        ('<?xml version="1.0" encoding="runes"?>' + RIDGE, 400, "unknown encoding"),
    ],
)
def test_a_faulty_file_is_refused(server, body, status, words):
    assert words in server.put("/v1/meshes/refused", body).problem(status)["detail"]
    assert server.get("/v1/meshes/refused").status == 404


@pytest.fixture(scope="module")
def site(server):
    """A slope with a hole and a breakline, in UTM. It falls 1 in 2 to the west, and 1 in 4 to the south."""

    def place(*points):
        return [[EAST + x, NORTH + y, 2000 + x / 2 + y / 4] for x, y in points]

    rings = [place((0, 0), (16.01, 0), (16.01, 9.01), (0, 9.01)), place((3, 3), (6, 3), (6, 6))]
    body = {"points": place((-5, -5), (11, 2), (14, 7)), "segments": [[1, 2]], "size": 3}
    server.put("/v1/meshes/site", {**body, "geometry": {"type": "Polygon", "coordinates": rings}}).json(201)
    return server.get("/v1/meshes/site").json()


def test_an_xml_parser_reads_the_landxml(server, site):
    reply = server.get("/v1/meshes/site?format=landxml&linear_unit=USSurveyFoot")
    root, names = ElementTree.fromstring(reply.body), {"": NAMESPACE}
    assert root.find("Units/Imperial", names).get("linearUnit") == "USSurveyFoot"
    assert root.find("Surfaces/Surface", names).get("name") == "site"
    for node in root.iterfind(".//Definition/Pnts/P", names):
        north, east, height = map(float, node.text.split())
        assert site["vertices"][int(node.get("id")) - 1] == [east, north, height]
    faces = [[int(word) - 1 for word in face.text.split()] for face in root.iterfind(".//Faces/F", names)]
    assert faces == site["triangles"]
    edges = []
    for line in root.iterfind(".//SourceData/Breaklines/Breakline/PntList3D", names):
        points = numpy.array(line.text.split(), float).reshape(-1, 3)[:, [1, 0, 2]].tolist()
        edges += zip(points, points[1:])
    assert sorted(sorted(map(tuple, edge)) for edge in edges) == triangles(site["vertices"], site["segments"])
    assert "Trigon-Warnings" not in reply.headers
    assert server.get("/v1/meshes/site?format=landxml").headers["Trigon-Warnings"] == "assumed_unit"


def run(*command):
    return subprocess.run(command, check=True, capture_output=True, timeout=PATIENCE).stdout


def test_gdal_reads_the_dxf(server, site, tmp_path):
    (tmp_path / "site.dxf").write_bytes(server.get("/v1/meshes/site?format=dxf").body)
    features = json.loads(run("ogr2ogr", "-f", "GeoJSON", "/vsistdout/", tmp_path / "site.dxf"))["features"]
    assert {feature["properties"]["Layer"] for feature in features} == {"REGION_0"}
    read = numpy.array([feature["geometry"]["coordinates"][0][:3] for feature in features])
    assert read == pytest.approx(numpy.array(site["vertices"])[site["triangles"]], abs=1e-8, rel=0)


def test_assimp_reads_the_gltf(server, site, tmp_path):
    body = server.get("/v1/meshes/site?format=glb").body
    (tmp_path / "site.glb").write_bytes(body)
    run("assimp", "dump", tmp_path / "site.glb", tmp_path / "site.assxml")
    mesh = ElementTree.parse(tmp_path / "site.assxml").find(".//Mesh")
    faces = [list(map(int, face.text.split())) for face in mesh.iterfind("FaceList/Face")]

    def read(name):
        lines = mesh.find(name).text.strip().splitlines()
        return numpy.array([line.split() for line in lines], float)[faces]

    length, size = struct.unpack_from("<II", body, 8)
    document = json.loads(body[20:][:size])
    assert (length, size % 4) == (len(body), 0)
    corners = numpy.array(site["vertices"])[site["triangles"]]
    expected = corners[..., [0, 2, 1]] * [1, 1, -1]
    positions = read("Positions")
    assert positions + document["nodes"][0]["translation"] == pytest.approx(expected, abs=1e-5, rel=0)
    assert document["accessors"][0]["min"] == pytest.approx(positions.min((0, 1)), abs=1e-6)
    assert document["accessors"][0]["max"] == pytest.approx(positions.max((0, 1)), abs=1e-6)
    assert abs(read("Normals") - numpy.array([-2, 4, 1]) / 21**0.5).max() < 1e-5
    # Assimp counts v from the bottom of an image, and glTF from the top.
    assert abs(read("TextureCoords") - (corners[..., :2] - [EAST, NORTH]) / [16.01, 9.01]).max() < 1e-5


def test_a_mesh_near_the_origin_is_not_moved_in_gltf(server):
    body = server.post(f"{TRIANGULATE}?format=glb", {"points": KITE}).body
    document = json.loads(body[20:][: struct.unpack_from("<I", body, 12)[0]])
    assert document["nodes"][0]["translation"] == [0, 0, 0]

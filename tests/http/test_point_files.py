"""A point file, however it was saved, gives the mesh of the same points as JSON, or a message."""

import random

import numpy
import pytest

TRIANGULATE = "/v1/triangulate"
CSV = {"Content-Type": "text/csv"}
BINARY = {"Content-Type": "application/octet-stream"}
POINTS = [[1200.5, 5000.25, 10.5], [1300.75, 5000.5, 11], [1200, 5100.5, 30.25], [1310.5, 5120.5, -2.5]]


def rows(pattern, header=None, end="\n"):
    lines = [pattern.format(p=index + 1, e=e, n=n, z=z) for index, (e, n, z) in enumerate(POINTS)]
    return end.join(([header] if header else []) + lines) + end


def codes(mesh):
    return [warning["code"] for warning in mesh["warnings"]]


PNEZD = rows("{p},{n},{e},{z},GND")
SAVED = {
    "letters": ("columns=PNEZD", PNEZD),
    "small letters": ("columns=penz", rows("{p},{e},{n},{z}")),
    "separators in the description": ("columns=PNEZD", rows("{p},{n},{e},{z},PIPE 12 3 4, OLD")),
    "no description": ("columns=PNEZD", rows("{p},{n},{e},{z}")),
    "separator at the end": ("columns=NEZ", rows("{n},{e},{z},")),
    "spaces after commas": ("columns=PNEZD", rows("{p}, {n}, {e}, {z}, GND")),
    "quotes": ("columns=PNEZD", rows('"{p}","{n}","{e}","{z}","a, b"')),
    "title and comments": ("columns=PNEZD", 'Lot "7\n# 9,1,2,3,OLD\n\n' + PNEZD + "# shot 5\n,,,,\nEND\n"),
    "overruled header": ("columns=PNEZD", "Pt,X,Y,Z,Code\n" + PNEZD),
    "byte order mark": ("columns=NEZ", "\ufeff" + rows("{n},{e},{z}", end="\r\n")),
    "decimal commas": ("columns=PNEZD", rows("{p};{n};{e};{z};GND").replace(".", ",")),
    "decimal commas between spaces": ("columns=XYZ", rows("{e} {n} {z}").replace(".", ",")),
    "aligned": ("columns=PNEZD", rows("{p:5} {n:12} {e:12} {z:8}  TOP OF BANK", end="\r")),
    "runs of tabs": ("columns=XYZ", rows("{e}\t\t{n}\t \t{z}")),
    "empty cell between tabs": ("columns=PDXYZ", rows("{p}\t\t{e}\t{n}\t{z}")),
    "colours": ("columns=XYZD", rows("{e} {n} {z} 255 0 0")),
    "header": ("", rows("{p},{n},{e},{z},GND", "Point,Northing,Easting,Elevation,Description")),
    "header of letters": ("", rows("{p};{n};{e};{z};GND", "Lot 7\n\nP;N;E;Z;D")),
    "units below": ("", rows("{e},{n},{z}", "x,y,z\nm,m,m")),
    "height of a pole": ("", rows("{e},{n},1.8,{z}", "x,y,height,elev")),
    "named columns": ("x_column=Y&y_column=X&z_column=Kote", rows("{n},{e},{z}", "X,Y,Kote")),
    "header between spaces": ("", rows(" {n}  {e}  {z} A B", "Northing (m)  Easting (m)  Height (m) Code")),
    "header as a comment": ("", rows("{e} {n} {z}", "# X Y Z")),
    "header between runs of tabs": ("", rows("{e}\t{n}\t{z}", "x\t\ty\t\tz")),
    "UTF-16": ("", rows("{e}\t{n}\t{z}", "x\ty\tHöhe").encode("utf-16")),
    "Latin-1": ("", rows("{e};{n};{z};Böschung", "x;y;Höhe;Art").encode("latin-1")),
}


@pytest.mark.parametrize("headers", [CSV, {}])
@pytest.mark.parametrize("name", SAVED)
def test_a_point_file_gives_the_mesh_of_its_points(server, name, headers):
    query, body = SAVED[name]
    expected = server.post(TRIANGULATE, {"points": POINTS}).json()
    assert server.post(f"{TRIANGULATE}?{query}", body, headers).json() == expected


@pytest.mark.parametrize("body", ["#9,1,2,3,OLD\n" + PNEZD, "\ufeff#9,1,2,3\n" + PNEZD, PNEZD + " #9,1,2,3"])
def test_a_comment_that_may_be_a_point_is_a_warning(server, body):
    mesh = server.post(f"{TRIANGULATE}?columns=PNEZD", body, CSV).json()
    assert (codes(mesh), mesh["vertices"]) == (["commented_rows"], POINTS)
    assert (
        codes(server.post(f"{TRIANGULATE}?columns=PNEZD", PNEZD.replace("GND", "#4 REBAR"), CSV).json()) == []
    )


def test_northing_comes_first_in_a_stored_mesh(server):
    body = "1,5000,100,10,GND\n2,5000,200,10,GND\n3,5100,100,30,TOP\n"
    server.put("/v1/meshes/lot?columns=PNEZD", body, CSV).json(201)
    assert server.post("/v1/meshes/lot/sample", {"points": [[100, 5050]]}).json()["z"] == [20]


@pytest.mark.parametrize(
    "body, code, vertices",
    [
        (rows("{e} {n} {z}"), "assumed_columns", POINTS),
        (rows("{n},{e},{z},TREE, OAK", "north,east,RL (m),note"), "long_rows", POINTS),
        (rows("{e},{n},{z}", "x,y,Kote"), "no_heights", [point[:2] for point in POINTS]),
        (rows("{e},{n},{z}", "x,y,z") + ",5000,3\n", "skipped_rows", POINTS),
        (
            "x,y,z\n0,0,0\n4,0,4\n0,4,0\n1,1,n/a\n",
            "missing_heights",
            [[0, 0, 0], [4, 0, 4], [0, 4, 0], [1, 1, 1]],
        ),
        ("x,y,z\n0,0,1\n4,0,-9999.00\n0,4,3\n", "odd_heights", [[0, 0, 1], [4, 0, -9999], [0, 4, 3]]),
    ],
)
def test_a_doubt_is_a_warning(server, body, code, vertices):
    mesh = server.post(TRIANGULATE, body).json()
    assert (codes(mesh), mesh["vertices"]) == ([code], vertices)
    assert codes(server.put(f"/v1/meshes/{code}", body).json(201)) == [code]


@pytest.mark.parametrize(
    "query, body, words",
    [
        ("", PNEZD, "line 1: no header says which numbers are easting and northing"),
        ("", rows("{n},{e},{z}"), "columns=PNEZD"),
        ("", rows("{p} {n} {e} {z}"), "columns=PNEZD"),
        ("", rows("{p} {n} {e} {z}", "Point Number Northing Easting Elevation"), "more words"),
        ("", rows("{e},{n},{z}", "x,y,z") + "1,2,3m\n", "line 6: the height `3m` in column `z`"),
        ("", "x,y,z\n1.5,2.5,3\n4.5,1.5,10,3\n", "line 3: the row has 4 cells"),
        ("", "x\ty\tz\n1.5\t2.5\t3,125\n4.5\t1.5\t10\n", "decimals or thousands"),
        ("columns=PNEZD", "1,5OOO,100,10,GND\n" + PNEZD, "line 1: `5OOO` in column `N`"),
        ("columns=PNEZD", PNEZD + "5,5000,100\n", "line 5: the row has 3 cells"),
        ("columns=PNEZD", PNEZD + "5,5000,5,100,2,10,3,GND\n", "line 5: the row has 8 cells"),
        ("columns=NEZ", rows("{p},{n},{e},{z}"), "line 1: the row has 4 cells"),
        ("columns=PNEZD", rows("{n},{e},{z}"), "numbers where `columns=PNEZD`"),
        ("columns=PNEZD", PNEZD.replace("\n", ""), "--data-binary"),
        ("columns=PNNZ", PNEZD, "one E or X"),
        ("columns=", PNEZD, "one E or X"),
        ("columns=PNEZD&z_column=h", PNEZD, "not both"),
        ("z_column=h", rows("{e},{n},{z}", "x,y,z"), "no column is named `h`"),
        ("columns=XYZ", '{"points":[]}', "only for a body of points as CSV"),
        ("dimensions=3", PNEZD, "only for a body of application/octet-stream"),
    ],
)
def test_a_file_that_could_be_misread_is_refused(server, query, body, words):
    assert words in server.put(f"/v1/meshes/refused?{query}", body).problem(400)["detail"]
    assert server.get("/v1/meshes/refused").status == 404


def test_a_file_of_many_slices_keeps_its_order_and_takes_options(server):
    generator = random.Random(5)
    points = [[round(generator.uniform(0, 900), 3) + 1000 for _ in "xyz"] for _ in range(20000)]
    body = "".join(f"{index}  {y}  {x}  {z}  GROUND SHOT\n" for index, (x, y, z) in enumerate(points))
    expected = server.post(f"{TRIANGULATE}?max_area=60", {"points": points}).body
    assert server.post(f"{TRIANGULATE}?max_area=60&columns=PNEZD", body).body == expected


def test_a_binary_body_may_have_heights(server):
    body = numpy.array(POINTS, "<f8").tobytes()
    flat = numpy.array(POINTS, "<f8")[:, :2].tobytes()
    assert (
        server.post(f"{TRIANGULATE}?dimensions=3", body, BINARY).body
        == server.post(TRIANGULATE, flat, BINARY).body
    )
    expected = server.post(TRIANGULATE, {"points": POINTS, "size": 50}).json()
    assert server.post(f"{TRIANGULATE}?dimensions=3&size=50&format=json", body, BINARY).json() == expected
    server.put("/v1/meshes/shots?dimensions=3&size=50", body, BINARY).json(201)
    assert server.get("/v1/meshes/shots").json()["vertices"] == expected["vertices"]


def test_a_binary_body_that_does_not_fit_is_refused(server):
    def send(query, values):
        return server.post(f"{TRIANGULATE}?{query}", numpy.array(values, "<f8").tobytes(), BINARY)

    assert "takes 24" in send("dimensions=3", [1, 2, 3, 4]).problem(400, "malformed_binary")["detail"]
    assert "2 or 3" in send("dimensions=4", [1, 2, 3, 4]).problem(400, "bad_option")["detail"]
    assert (
        "point 1" in send("dimensions=3", [1, 2, 3, 4, 5, numpy.inf]).problem(422, "bad_coordinate")["detail"]
    )
    assert "format=json" in send("dimensions=3&size=1", [1, 2, 3]).problem(400, "unknown_option")["detail"]


def test_a_boundary_beside_a_file_is_refused_with_the_way_to_add_one(server):
    reply = server.post(f"{TRIANGULATE}?columns=PNEZD&geometry=POINT(0%200)", PNEZD)
    assert "`vertices` as `points`" in reply.problem(400, "bad_option")["detail"]

"""Contours against matplotlib, and profiles and volumes against known surfaces and GEOS."""

import io
import itertools
import json
import random
import re
import subprocess
from concurrent.futures import ThreadPoolExecutor
from xml.etree import ElementTree

import ezdxf
import numpy as np
import pytest
from matplotlib.figure import Figure
from pytest import approx
from shapely.geometry import LineString, MultiLineString, Point, Polygon, shape
from shapely.ops import unary_union

from harness import wait_until
from shapes import box, collection, feature, polygon

PYRAMID = {"points": [[0, 0, 0], [100, 0, 0], [100, 100, 0], [0, 100, 0], [50, 50, 20]]}
FAR = (612345.0, 5432109.0)
SEEDS = range(6)


def store(server, body, name="ground"):
    assert server.put(f"/v1/meshes/{name}", body).status in (200, 201)


def contours(server, query, name="ground"):
    return server.get(f"/v1/meshes/{name}/contours?{query}").json()["features"]


def lines_of(server, query):
    return [(one["properties"]["z"], one["geometry"]["coordinates"]) for one in contours(server, query)]


def profiles(server, geometry):
    return server.post("/v1/meshes/ground/profile", {"geometry": geometry}).json()["profiles"]


def volume(server, name="ground", **options):
    reply = server.post(f"/v1/meshes/{name}/volume", options).json()
    return reply["cut"], reply["fill"], reply["area"]


def line(*points):
    return {"type": "LineString", "coordinates": list(points)}


def grid(rows):
    return {"points": [[x, y, z] for y, row in enumerate(rows) for x, z in enumerate(row)]}


def site(seed, kind, origin=(0, 0)):
    """On a lattice with whole heights, vertices, edges and flats lie at the levels and on the lines."""
    rng = random.Random(seed)
    if kind == "lattice":
        places = rng.sample(list(itertools.product(range(9), repeat=2)), 55)
        points = [[x, y, rng.randrange(4)] for x, y in places]
    else:
        points = [
            [rng.randrange(8192) / 1024, rng.randrange(8192) / 1024, rng.uniform(0, 3)] for _ in range(55)
        ]
    body = {"points": moved(points, origin)}
    if seed % 2:
        rings = [[0, 1], [8, 0], [5, 4], [8, 8], [1, 7], [0, 1]], box(2, 3, 4, 5)
        body["geometry"] = polygon(
            *(moved([[x, y, rng.randrange(4)] for x, y in ring[:-1]], origin) for ring in rings)
        )
    return body


def moved(points, origin):
    return [[x + origin[0], y + origin[1], *rest] for x, y, *rest in points]


def edit(server, seed, name="ground", origin=(0, 0)):
    inserted = moved([[1.5, 2.25, 2], [6.25, 6.5, 1], [7.5, 3.75, seed]], origin)
    server.patch(f"/v1/meshes/{name}", {"insert": inserted}).json()
    server.patch(f"/v1/meshes/{name}", {"remove": [seed]})  # refused if the vertex ends a ring's edge


def read_back(server, name="ground", origin=(0, 0)):
    mesh = server.get(f"/v1/meshes/{name}").json()
    vertices = np.array([vertex or [*origin, 0] for vertex in mesh["vertices"]], float) - [*origin, 0]
    return vertices, np.array(mesh["triangles"])


def facets(server, name="ground", origin=(0, 0)):
    """Each triangle, with the coefficients of x, y and 1 in its height."""
    vertices, triangles = read_back(server, name, origin)
    return [
        (Polygon(corners[:, :2]), np.linalg.solve(np.c_[corners[:, :2], np.ones(3)], corners[:, 2]))
        for corners in vertices[triangles]
    ]


def same_steps(lines, others):
    """Whether both have the same directed segments of some length, to within rounding."""
    ours, theirs = (np.vstack([np.c_[one[:-1], one[1:]] for one in each]) for each in (lines, others))
    theirs = theirs[abs(theirs[:, :2] - theirs[:, 2:]).max(axis=1) > 1e-12]
    close = abs(ours[:, None] - theirs).max(axis=2) < 1e-8
    return (close.sum(axis=0) == 1).all() and (close.sum(axis=1) == 1).all()


def test_the_pyramid(server):
    store(server, PYRAMID)
    assert volume(server, level=10) == approx((25000 / 3, 125000 / 3, 10000), rel=1e-15)
    (ring,) = contours(server, "levels=10")
    assert ring["properties"] == {"z": 10, "length": 200}
    assert ring["geometry"] == line([25, 25], [75, 25], [75, 75], [25, 75], [25, 25])
    assert profiles(server, "LINESTRING(-10 50,100 50)") == [
        {"stations": [10, 60, 110], "points": [[0, 50, 0], [50, 50, 20], [100, 50, 0]]}
    ]


@pytest.mark.parametrize("kind", ["scattered", "lattice"])
@pytest.mark.parametrize("seed", SEEDS)
def test_contours_are_matplotlibs_and_are_joined_and_never_cross(server, seed, kind):
    origin = FAR if seed > 3 else (0, 0)
    store(server, site(seed, kind, origin))
    if seed > 1:
        edit(server, seed, origin=origin)
    vertices, triangles = read_back(server, origin=origin)
    rim = unary_union([Polygon(corners) for corners in vertices[triangles][:, :, :2]]).boundary
    levels = [0.5, 1, 1.5, 2, 2.5]
    peer = Figure().add_subplot().tricontour(*vertices.T[:2], triangles, vertices[:, 2], levels=levels)
    found = contours(server, "interval=0.5")
    drawn = []
    for level, expected in zip(levels, peer.allsegs):
        ours = [one for one in found if one["properties"]["z"] == level]
        lines = [np.array(one["geometry"]["coordinates"]) - origin for one in ours]
        assert same_steps(lines, expected)
        assert [one["properties"]["length"] for one in ours] == approx(
            [LineString(one).length for one in lines]
        )
        assert all(np.diff(one, axis=0).any(axis=1).all() for one in lines)
        loose = [one for one in lines if (one[0] != one[-1]).any()]
        assert all(rim.distance(Point(one[end])) < 1e-8 for one in loose for end in (0, -1))
        assert not {tuple(one[0]) for one in loose} & {tuple(one[-1]) for one in loose}
        drawn.append(MultiLineString([one.tolist() for one in lines]))
    assert not any(a.intersects(b) for a, b in itertools.combinations(drawn, 2))


def test_a_contour_bounds_the_ground_at_its_level_or_higher(server):
    store(server, grid([[0, 0, 0, 0], [0, 2, 2, 0], [0, 2, 2, 0], [0, 0, 0, 0]]))
    assert lines_of(server, "levels=0,2") == [(2, [[1, 1], [2, 1], [2, 2], [1, 2], [1, 1]])]
    store(server, PYRAMID)
    assert lines_of(server, "levels=20") == []
    store(server, grid([[5, 5], [5, 5]]))
    assert lines_of(server, "interval=1") == []


def test_a_contour_that_touches_the_boundary_stays_one_line(server):
    store(server, {"points": [[0, 0, 0], [2, 0, 1], [4, 0, 0], [4, 4, 0], [0, 4, 0], [2, 2, 2]]})
    assert lines_of(server, "levels=1") == [(1, [[1, 1], [2, 0], [3, 1], [3, 3], [1, 3], [1, 1]])]


@pytest.mark.parametrize(
    "query, levels",
    [
        ("interval=5", [5, 10, 15]),
        ("interval=5&base=-102", [3, 8, 13, 18]),
        ("interval=0.1", [k / 10 for k in range(1, 200)]),
        ("interval=6.1&base=1000.15", [5.85, 11.95, 18.05]),
        ("levels=12.5,+3,%203e0%20,99", [3, 12.5]),
    ],
)
def test_levels_are_the_decimals_that_were_meant(server, query, levels):
    store(server, PYRAMID)
    assert [z for z, _ in lines_of(server, query)] == levels


def test_too_fine_an_interval_is_refused_with_the_estimate(server):
    store(server, grid([[x % 2 * 10 for x in range(11)]] * 11))
    for query, estimate in [
        ("interval=0.00005", "about 40000000 points"),
        ("interval=0.000125&format=dxf", "about 16000000 points"),
        ("interval=1e-9", "about 1e+10 levels and 2e+12 points"),
        ("interval=1e-300", "about 1e+301 levels"),
    ]:
        assert (
            estimate in server.get(f"/v1/meshes/ground/contours?{query}").problem(422, "over_limit")["detail"]
        )


def test_other_programs_read_the_contours_back(server, tmp_path):
    store(server, site(0, "scattered", FAR))
    expected = lines_of(server, "interval=0.5")
    assert {points[0] == points[-1] for _, points in expected} == {True, False}
    dxf = server.get("/v1/meshes/ground/contours?interval=0.5&format=dxf").body
    drawing = ezdxf.read(io.StringIO(dxf.decode()))
    assert not drawing.audit().has_errors
    for entity, (z, points) in zip(drawing.modelspace(), expected, strict=True):
        read = [[point.x, point.y] for point in entity.points()]
        assert (entity.dxf.elevation.z, read + read[: entity.is_closed]) == (z, points)
    (tmp_path / "contours.dxf").write_bytes(dxf)
    converted = subprocess.check_output(
        ["ogr2ogr", "-f", "GeoJSON", "/vsistdout/", tmp_path / "contours.dxf"]
    )
    for one, (z, points) in zip(json.loads(converted)["features"], expected, strict=True):
        assert np.allclose(one["geometry"]["coordinates"], [[*point, z] for point in points], 0, 1e-8)
    picture = ElementTree.fromstring(server.get("/v1/meshes/ground/contours?interval=0.5&format=svg").body)
    left, top, scale = (float(picture.get(f"data-{name}")) for name in ("left", "top", "scale"))
    for element, (z, points) in zip(picture.findall("{*}polyline"), expected, strict=True):
        page = np.array(re.split("[ ,]", element.get("points")), float).reshape(-1, 2)
        assert float(element[0].text) == z and np.allclose(
            page * [1, -1] / scale + [left, top], points, 0, 1e-5
        )


@pytest.mark.parametrize("kind", ["scattered", "lattice"])
@pytest.mark.parametrize("seed", SEEDS)
def test_profiles_agree_with_geos(server, seed, kind):
    origin = FAR if seed > 3 else (0, 0)
    store(server, site(seed, kind, origin))
    if seed > 1:
        edit(server, seed, origin=origin)
    surface, rng = facets(server, origin=origin), random.Random(seed)
    ground = unary_union([triangle for triangle, _ in surface])
    edges = unary_union([triangle.boundary for triangle, _ in surface])
    for _ in range(25):
        ends = rng.sample(list(itertools.product(range(-1, 10), repeat=2)), 2)
        if rng.random() < 0.4:
            ends = [(-1, ends[0][1]), (9, ends[0][1])][:: rng.choice([1, -1])]
        path, found = LineString(ends), profiles(server, line(*moved(ends, origin)))
        spans = [(one["stations"][0], one["stations"][-1]) for one in found]
        assert sum(end - start for start, end in spans) == approx(ground.intersection(path).length, abs=1e-7)
        assert all(before[1] < after[0] for before, after in zip(spans, spans[1:]))
        for one in found:
            points = np.array(one["points"]) - [*origin, 0]
            assert one["stations"] == sorted(set(one["stations"]))
            assert np.allclose(
                [path.interpolate(at).coords[0] for at in one["stations"]], points[:, :2], 0, 1e-8
            )
            assert all(edges.distance(Point(point[:2])) < 1e-8 for point in points[1:-1])
            for x, y, z in [*points, *(points[1:] + points[:-1]) / 2]:
                _, plane = min(surface, key=lambda facet: facet[0].distance(Point(x, y)))
                assert z == approx(plane @ [x, y, 1], abs=1e-6)


def test_a_profile_follows_bends_and_boundaries_and_breaks_at_holes(server):
    rings = [[[x, y, x] for x, y in ring] for ring in (box(0, 0, 9, 9), box(3, 3, 6, 6))]
    store(server, {"geometry": polygon(*rings)})
    (one,) = profiles(server, line([-2, 0], [4, 0], [4, 0], [9, 0], [9, 12]))
    assert one == {"stations": [2, 6, 11, 20], "points": [[0, 0, 0], [4, 0, 4], [9, 0, 9], [9, 9, 9]]}
    ends = [
        (one["stations"][0], one["stations"][-1]) for one in profiles(server, line([1, 4], [5, 4], [8, 4]))
    ]
    assert ends == [(0, 2), (5, 7)]
    several = profiles(server, "MULTILINESTRING((20 0,30 0),(0 0,3 0),(0 10,0 5))")
    assert [(one["line"], one["stations"]) for one in several] == [(1, [0, 3]), (2, [1, 5])]
    for missing in line([-1, 1], [1, -1]), line([4, 4], [5, 5]), line([-3, 4], [0, 4]), line([1, 1], [1, 1]):
        reply = server.post("/v1/meshes/ground/profile", {"geometry": missing}).json()
        assert (reply["profiles"], reply["warnings"][0]["code"]) == ([], "no_overlap")


def brute_force(upper, lower, within):
    cut = fill = area = 0
    for (one, top), (other, bottom) in itertools.product(upper, lower):
        piece = one.intersection(other).intersection(within) if one.intersects(other) else Polygon()
        if piece.area < 1e-13:
            continue
        depth, above = top - bottom, piece
        if (slope := np.hypot(*depth[:2])) > 1e-9:
            up = depth[:2] / slope
            foot, along = -depth[2] / slope * up, np.array([-up[1], up[0]])
            reach = 99 + np.hypot(*foot)
            above = piece.intersection(
                Polygon([foot + reach * (a * along + b * up) for a, b in [(-1, 0), (1, 0), (1, 2), (-1, 2)]])
            )
        elif depth[2] < 0:
            above = Polygon()
        net, over = (
            part.area and part.area * depth @ [*part.centroid.coords[0], 1] for part in (piece, above)
        )
        cut, fill, area = cut + over, fill + over - net, area + piece.area
    return cut, fill, area


@pytest.mark.parametrize("kind", ["scattered", "lattice"])
@pytest.mark.parametrize("seed", SEEDS)
def test_volumes_agree_with_geos(server, seed, kind):
    origin = FAR if seed > 3 else (0, 0)
    store(server, site(seed, kind, origin))
    store(server, site(seed // 2 + 10, kind, (origin[0] + seed % 3, origin[1])), "design")
    if seed > 1:
        edit(server, seed, origin=origin)
    ground, design = facets(server, origin=origin), facets(server, "design", origin)
    everywhere = Polygon(box(-20, -20, 20, 20))
    parts = [[[[1, -2], [7, 2], [4, 4], [6, 9], [1, 6], [1, -2]], box(2, 2, 3, 4)], [box(3.5, 5, 12, 6)]]
    within = collection(*(feature(polygon(*(moved(ring, origin) for ring in part))) for part in parts))
    union = unary_union([shape(polygon(*part)) for part in parts])
    for options, bounds in ({}, everywhere), ({"within": within}, union):
        cut, fill, area = brute_force(ground, design, bounds)
        assert min(cut, fill) > 0.1
        assert volume(server, against="design", **options) == approx((cut, fill, area), rel=1e-8)
        assert volume(server, "design", against="ground", **options) == approx((fill, cut, area), rel=1e-8)
        expected = brute_force(ground, [(everywhere, np.array([0, 0, 1]))], bounds)
        assert volume(server, level=1, **options) == approx(expected, rel=1e-10)


def test_two_planes_of_any_density_make_two_wedges(server):
    def plane(count, height):
        rng = random.Random(count)
        places = box(0, 0, 60, 40)[:4] + [[rng.uniform(0, 60), rng.uniform(0, 40)] for _ in range(count)]
        return {"points": [[x, y, height(x - FAR[0])] for x, y in moved(places, FAR)]}

    store(server, plane(3000, lambda x: 300 + x / 10))
    for count in 0, 40, 5000:
        store(server, plane(count, lambda x: 302), "design")
        assert volume(server, against="design") == approx((40 * 40 * 4 / 2, 40 * 20 * 2 / 2, 2400), rel=1e-12)


def test_a_mesh_has_no_volume_against_itself_or_its_copy(server):
    for name in "ground", "copy":
        store(server, site(1, "scattered", FAR), name)
    area = volume(server, level=0)[2]
    assert volume(server, against="ground") == volume(server, against="copy") == (0, 0, area)


def test_no_area_in_common_and_a_repaired_boundary_get_warnings(server):
    def codes(**options):
        reply = server.post("/v1/meshes/ground/volume", options).json()
        return reply["area"], [warning["code"] for warning in reply.get("warnings", [])]

    store(server, PYRAMID)
    store(server, {"points": moved(PYRAMID["points"], (100, 0))}, "design")
    store(server, {"points": [[0, 0, 1], [1, 1, 1], [2, 2, 5]]}, "row")
    assert codes(against="design") == codes(against="row") == (0, ["no_overlap"])
    assert codes(level=0, within=box(200, 0, 300, 9)) == (0, ["no_overlap"])
    assert codes(level=0, within=[[0, 0], [8, 8], [8, 0], [0, 8]]) == (approx(32), ["self_intersection"])
    mixed = collection(feature(polygon(box(0, 0, 2, 2))), feature(line([0, 0], [5, 5])))
    assert codes(level=0, within=mixed) == (approx(4), ["no_polygon"])
    assert contours(server, "interval=1", "row") == [] and volume(server, "row", level=0) == (0, 0, 0)


@pytest.mark.parametrize(
    "target, body, status, code, words",
    [
        ("ground/contours", None, 400, "missing_option", "`interval` or `levels`"),
        ("ground/contours?interval=0", None, 400, "bad_option", "above 0"),
        ("ground/contours?interval=inf", None, 400, "bad_option", "finite"),
        ("ground/contours?interval=1&levels=2", None, 400, "bad_option", "either"),
        ("ground/contours?levels=1,,2", None, 400, "bad_option", "commas"),
        ("ground/contours?levels=1,2m", None, 400, "bad_option", "`2m`"),
        ("ground/contours?levels=nan", None, 400, "bad_option", "`nan`"),
        ("plan/contours?interval=1", None, 422, "unusable", "`plan` has no heights"),
        ("absent/contours?interval=1", None, 404, "mesh_not_found", "`absent`"),
        ("ground/profile", {}, 400, "missing_option", "`geometry`"),
        ("ground/profile", {"geometry": "POINT(1 1)"}, 422, "unusable", "LineString"),
        ("ground/profile", {"geometry": [[0, 0], [5, 5], [9, 0]]}, 422, "unusable", "LineString"),
        ("ground/profile", {"geometry": "LINESTRING EMPTY"}, 422, "unusable", "no line"),
        ("plan/profile", {"geometry": "LINESTRING(0 0,1 1)"}, 422, "unusable", "`plan` has no heights"),
        ("ground/volume", {}, 400, "missing_option", "`level` or `against`"),
        ("ground/volume", {"level": 1, "against": "plan"}, 400, "bad_option", "either"),
        ("ground/volume", {"level": 1e300}, 400, "bad_option", "magnitude"),
        ("ground/volume", {"against": "absent"}, 404, "mesh_not_found", "`absent`"),
        ("ground/volume", {"against": "a/b"}, 400, "bad_name", "`a/b`"),
        ("ground/volume", {"against": "plan"}, 422, "unusable", "`plan` has no heights"),
        ("ground/volume", {"level": 1, "within": "LINESTRING(0 0,1 1)"}, 422, "unusable", "no polygon"),
    ],
)
def test_refusals_say_why(server, target, body, status, code, words):
    store(server, PYRAMID)
    store(server, {"points": box(0, 0, 9, 9)}, "plan")
    reply = server.request("GET" if body is None else "POST", f"/v1/meshes/{target}", body)
    assert words in reply.problem(status, code)["detail"]


QUESTIONS = [
    ("GET", "/v1/meshes/ground/contours?interval=0.5", None),
    ("POST", "/v1/meshes/ground/profile", {"geometry": "LINESTRING(-1 0.3,9 7.7,0 4)"}),
    ("POST", "/v1/meshes/ground/volume", {"against": "design", "within": box(1, 1, 7.3, 6)}),
]


def test_answers_name_their_version_and_honour_conditions(server):
    store(server, PYRAMID)
    store(server, site(0, "lattice"), "design")
    tag = server.get("/v1/meshes/ground").headers["ETag"]
    assert server.request(*QUESTIONS[0], {"If-None-Match": tag}).status == 304
    reply = server.request(*QUESTIONS[2]).json()
    assert f'"{reply["version"]}"' == tag
    assert f'"{reply["against_version"]}"' == server.get("/v1/meshes/design").headers["ETag"]
    for question in QUESTIONS:
        assert server.request(*question, {"If-Match": tag}).status == 200
        server.request(*question, {"If-Match": '"0"'}).problem(412)


def test_a_restart_gives_the_same_bytes(start, tmp_path):
    flags = "--store", tmp_path / "store.db"
    server = start(*flags)
    store(server, site(3, "scattered"))
    store(server, site(4, "lattice"), "design")
    edit(server, 3)
    before = [server.request(*question).body for question in QUESTIONS]
    server.stop()
    server = start(*flags)
    assert [server.request(*question).body for question in QUESTIONS] == before


@pytest.mark.concurrent
def test_volumes_in_both_orders_go_on_while_both_meshes_are_edited(server):
    names = "ground", "design"
    for name in names:
        store(server, grid([[0] * 40] * 40), name)

    def ask(one, other):
        return {round(volume(server, one, against=other)[2], 6) for _ in range(40)}

    def lift(name):
        return {server.patch(f"/v1/meshes/{name}", {"move": [[41, 1, 1, z]]}).status for z in range(80)}

    with ThreadPoolExecutor(6) as pool:
        asked = [pool.submit(ask, *pair) for pair in itertools.product(names, repeat=2)]
        assert list(pool.map(lift, names)) == [{200}] * 2
        assert [job.result() for job in asked] == [{39 * 39}] * 4


def test_replicas_give_the_same_contours_profiles_and_volumes(start, store):
    """The writer edits its mesh and the others replay the edits, so they lay it out differently."""
    writer, reader = (start("--store", store.where) for _ in range(2))
    rng = np.random.default_rng(0)

    def shots(count):
        return (rng.uniform(0, 100, (count, 3)) + [*FAR, 0]).tolist()

    def answers(server):
        ground, within = "/v1/meshes/ground", [shot[:2] for shot in route[:3]]
        replies = [
            server.get(f"{ground}/contours?interval=7"),
            server.post(f"{ground}/profile", {"geometry": line(*route)}),
            server.post(f"{ground}/volume", {"level": 50, "within": within}),
            server.post(f"{ground}/volume", {"against": "design"}),
            server.post("/v1/meshes/design/volume", {"against": "ground", "within": within}),
        ]
        assert [reply.status for reply in replies] == [200] * len(replies)
        return [reply.body for reply in replies]

    route, seen = shots(6), []
    writer.put("/v1/meshes/design", {"points": shots(30)}).json(201)
    writer.put("/v1/meshes/ground", {"points": shots(60), "size": 20}).json(201)
    for step in range(3):
        edit = {"insert": shots(5), "add_segments": [[step, 10 + step], [20, 30 + step]], "refine": True}
        version = writer.patch("/v1/meshes/ground", edit).json()["version"]
        wait_until(
            lambda: [mesh["version"] for mesh in reader.get("/v1/meshes").json()["meshes"]].count(version)
        )
        seen.append(answers(writer))
        assert answers(reader) == seen[-1]
    assert all(len(set(bodies)) == len(seen) for bodies in zip(*seen))
    assert answers(start("--store", store.where)) == seen[-1]

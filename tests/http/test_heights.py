"""Heights are held against SciPy's Delaunay surface, and against matplotlib's reading of the triangles."""

import numpy as np
import pytest
from matplotlib.tri import LinearTriInterpolator, Triangulation
from scipy.interpolate import LinearNDInterpolator
from scipy.spatial import Delaunay

from shapes import polygon
from test_meshes import MESH, tagged

FLAT = [[0, 0, 0], [10, 0, 0], [10, 10, 0], [0, 10, 0]]
RIDGE = {"points": FLAT + [[5, 0, 10], [5, 10, 10]], "geometry": [[2, 2], [8, 2], [8, 8], [2, 8]]}
BOUNDARY = [[11, 14], [83, 9], [91, 77], [52, 51], [17, 88]]


def hills(seed, count=60):
    rng = np.random.default_rng(seed)
    places = np.vstack([[[0, 0], [100, 0], [100, 100], [0, 100]], rng.uniform(1, 99, (count, 2))])
    return np.column_stack([places, rng.uniform(0, 20, len(places))])


def heights_in(mesh, places):
    """NaN outside the mesh."""
    x, y, z = np.array([vertex or [0, 0, 0] for vertex in mesh["vertices"]], float).T
    return LinearTriInterpolator(Triangulation(x, y, mesh["triangles"]), z)(*np.transpose(places)).filled(
        np.nan
    )


def probes(count=20000):
    return np.random.default_rng(0).uniform(0, 100, (count, 2))


def warnings_of(reply, code):
    found = [warning for warning in reply.get("warnings", []) if warning["code"] == code]
    return [{name: value for name, value in one.items() if name not in ("code", "detail")} for one in found]


def test_a_boundary_flattens_a_ridge_with_a_warning_unless_the_surface_is_kept(server):
    summary = server.put("/v1/meshes/ridge", RIDGE).json(201)
    (warning,) = warnings_of(summary, "surface_changed")
    assert (warning["at"][0], warning["distance"], warning["before"], warning["after"]) == (5, 6, 10, 4)
    assert server.get("/v1/meshes/ridge").json()["warnings"] == summary["warnings"]
    assert server.put("/v1/meshes/ridge", {**RIDGE, "keep_surface": True}).json()["warnings"] == []
    reply = server.post("/v1/meshes/ridge/sample", {"points": [[5, 5], [3, 5], [1, 1]]}).json()
    assert reply["z"] == [10, 6, None]


OPTIONS = [
    {"geometry": BOUNDARY},
    {"min_angle": 28},
    {
        "geometry": polygon(BOUNDARY + BOUNDARY[:1], [[30, 30], [40, 30], [35, 42], [30, 30]]),
        "size": 6,
        "smooth": 3,
    },
    {"geometry": "LINESTRING(3 4,60 70,95 20)"},
    {"geometry": BOUNDARY, "conforming": True},
]


@pytest.mark.parametrize("options", OPTIONS)
@pytest.mark.parametrize("seed", [1, 2])
def test_a_kept_surface_is_the_delaunay_surface_of_the_points(server, options, seed):
    points = hills(seed)
    body = {"points": points.tolist(), **options, "keep_surface": True}
    mesh = server.post("/v1/triangulate", body).json()
    assert mesh["warnings"] == [] and mesh["quality"]["complete"]
    found, truth = heights_in(mesh, probes()), LinearNDInterpolator(points[:, :2], points[:, 2])(probes())
    loose = server.post("/v1/triangulate", {**body, "keep_surface": False}).json()
    assert (np.isnan(found) == np.isnan(heights_in(loose, probes()))).all()
    assert np.nanmax(abs(found - truth)) < 1e-9
    assert set(zip(mesh["segment_tags"], mesh["segment_sides"])) == set(
        zip(loose["segment_tags"], loose["segment_sides"])
    )

    assert server.put(MESH, body).status in (200, 201)
    stored = server.get(MESH).json()
    assert tagged(stored) == tagged(mesh)
    assert all(stored[name] == mesh[name] for name in ("vertices", "segments", "segment_tags"))


@pytest.mark.parametrize("options", OPTIONS)
def test_the_warning_gives_the_greatest_change(server, options):
    points = hills(3)
    surface = LinearNDInterpolator(points[:, :2], points[:, 2])
    mesh = server.post("/v1/triangulate", {"points": points.tolist(), **options}).json()
    (warning,) = warnings_of(mesh, "surface_changed")
    assert warning["before"] == pytest.approx(surface(*warning["at"]))
    assert warning["distance"] == pytest.approx(abs(warning["after"] - warning["before"]))
    near = warning["at"] + np.random.default_rng(0).uniform(-1e-6, 1e-6, (100, 2))
    assert np.nanmean(heights_in(mesh, near)) == pytest.approx(warning["after"], abs=1e-3)
    assert np.nanmax(abs(heights_in(mesh, probes()) - surface(probes()))) <= warning["distance"]


@pytest.mark.parametrize("seed", range(12))
def test_the_change_is_found_along_edges_that_start_outside_the_points(server, seed):
    points = hills(seed, 5)[4:]
    ring = np.random.default_rng(seed).uniform(-30, 30, (3, 2)) + [[-20, 10], [120, 10], [50, 90]]
    mesh = server.post("/v1/triangulate", {"points": points.tolist(), "geometry": ring.tolist()}).json()
    at, flat = np.array(mesh["vertices"]), Delaunay(points[:, :2])
    distances = [0]
    for ends in {(one[i], one[i - 1]) for one in mesh["triangles"] for i in range(3)}:
        for other in {(one[i], one[i - 1]) for one in flat.simplices for i in range(3)}:
            (a, b), (c, d) = at[list(ends)], points[list(other)]
            if not set(ends) & set(other):
                s, t = np.linalg.solve(np.transpose([b - a, c - d])[:2], (c - a)[:2])
                distances += [abs(a + s * (b - a) - c - t * (d - c))[2]] * int(0 < s < 1 and 0 < t < 1)
    found = [warning["distance"] for warning in warnings_of(mesh, "surface_changed")]
    assert (found or [0]) == pytest.approx([max(distances)])


@pytest.mark.parametrize("origin", [(0, 0), (512345.678, 5412345.678)])
def test_breaklines_are_part_of_the_kept_surface(server, origin):
    points = hills(4) + [*origin, 300]
    given = {"points": points.tolist(), "segments": [[0, 2], [1, 3], [10, 11], [12, 13], [14, 15]]}
    options = {"geometry": (np.array(BOUNDARY) + origin).tolist(), "min_angle": 22, "keep_surface": True}
    plain, kept = (server.post("/v1/triangulate", body).json() for body in (given, given | options))
    assert kept["quality"]["complete"] and sorted(kept["warnings"], key=str) == sorted(
        plain["warnings"], key=str
    )
    assert kept["vertices"][: len(points) + 5] == points.tolist() + [
        [*corner, pytest.approx(z)]
        for corner, z in zip(options["geometry"], heights_in(plain, options["geometry"]))
    ]
    assert np.nanmax(abs(heights_in(kept, probes() + origin) - heights_in(plain, probes() + origin))) < 1e-5


def test_a_boundary_through_survey_points_is_no_breakline_unless_it_has_heights(server):
    points = FLAT + [[5, 1, 8], [5, 9, 8], [1, 3, 0], [9, 3, 0], [5, 4, 8]]
    for ring, height in ([[1, 3], [9, 3], [5, 9]], 8), ([[1, 3, 0], [9, 3, 0], [5, 9, 8]], 0):
        mesh = server.post(
            "/v1/triangulate", {"points": points, "geometry": ring, "keep_surface": True}
        ).json()
        assert heights_in(mesh, [[5, 3]]) == pytest.approx([height])


@pytest.mark.parametrize("keep", [False, True])
def test_a_plane_is_refined_freely_and_does_not_change(server, keep):
    points = [[x, y, 300 + 0.1 * x - 0.3 * y] for x, y, _ in hills(5)]
    body = {"points": points, "geometry": BOUNDARY, "min_angle": 30}
    mesh = server.post("/v1/triangulate", {**body, "keep_surface": keep}).json()
    assert mesh["warnings"] == [] and mesh["quality"]["min_angle"] >= 30


def test_a_kept_surface_may_be_trimmed_but_not_thinned(server):
    points = hills(6, 300)
    body = {"points": points.tolist(), "max_edge": 25, "size": 4, "keep_surface": True}
    assert server.put(MESH, body).status in (200, 201)
    found = heights_in(server.get(MESH).json(), probes())
    assert 0 < np.isnan(found).mean() < 0.5
    assert np.nanmax(abs(found - LinearNDInterpolator(points[:, :2], points[:, 2])(probes()))) < 1e-9
    assert "max_error" in server.post("/v1/triangulate", {**body, "max_error": 1}).problem(400)["detail"]
    assert (
        server.post("/v1/triangulate", {"points": points.tolist(), "max_error": 5}).json()["warnings"] == []
    )


@pytest.mark.parametrize(
    "body, conflicts",
    [
        ({"points": FLAT + [[5, 5, 0], [5, 5, 104]]}, [([5, 5], 0, 104)]),
        ({"points": FLAT + [[5, 5], [5, 5, 3], [5, 5, 4], [5, 5, 9], [5, 5, 3]]}, [([5, 5], 3, 9)]),
        ({"points": FLAT + [[5, 5, 2], [5, 5, 2], [5, 5]]}, []),
        ({"points": FLAT, "geometry": "MULTILINESTRING Z((1 5 0,9 5 8),(5 1 7,5 9 7))"}, [([5, 5], 4, 7)]),
        ({"points": FLAT, "geometry": "MULTILINESTRING Z((1 1 1.1,8 9 8.1),(1 7 1.1,9 2 9.1))"}, []),
        ({"points": FLAT + [[5, 5, 2]], "segments": [[0, 2]]}, [([5, 5], 2, 0)]),
        ({"points": FLAT + [[5, 5, 2]], "geometry": "LINESTRING(1 5,9 5)"}, []),
        ({"points": FLAT, "geometry": [[0, 0, 1], [9, 1, 1], [1, 9, 1]]}, [([0, 0], 0, 1)]),
        ({"points": FLAT, "segments": [[0, 2]], "geometry": [[1, 2, 3], [9, 2, 3], [1, 1.5, 3]]}, None),
        ({"points": FLAT + [[5, 5, 1], [5, 5.0001, 2]], "snap": 0.001}, [([5, 5], 1, 2)]),
    ],
)
@pytest.mark.parametrize("keep", [False, True])
def test_two_heights_at_one_place_get_a_warning(server, body, conflicts, keep):
    mesh = server.post("/v1/triangulate", {**body, "keep_surface": keep}).json()
    found = warnings_of(mesh, "height_conflict")
    if conflicts is None:
        assert [warning["heights"] for warning in found] == [[0, 3], [0, 3]]
    else:
        assert found == [{"at": at, "heights": [kept, other], "kept": kept} for at, kept, other in conflicts]
    for warning in found:
        assert [*warning["at"], warning["kept"]] in mesh["vertices"]
    assert server.put(MESH, {**body, "keep_surface": keep}).status in (200, 201)
    assert server.get(MESH).json()["warnings"] == mesh["warnings"]


def test_many_conflicts_are_counted_and_hide_no_other_warning(start, sqlite):
    points = hills(7, 150)
    body = {"points": np.vstack([points, points + [0, 0, 1]]).tolist(), "geometry": BOUNDARY}
    summary = start("--store", sqlite.where).put(MESH, body).json(201)
    assert summary["warning_count"] == 155 and summary["warnings"][0]["code"] == "surface_changed"
    assert [warning["kept"] for warning in summary["warnings"][1:]] == points[:99, 2].tolist()
    assert start("--store", sqlite.where).get(MESH).json()["warnings"] == summary["warnings"]


def test_a_kept_surface_holds_along_arcs_and_under_regions_that_cut(server):
    points = hills(8)
    regions = [
        {"name": "site", "outline": [[10, 50, 1], [90, 50, 1]]},
        {"name": "pad", "outline": BOUNDARY[:3], "size": 3},
    ]
    body = {
        "points": points.tolist(),
        "regions": regions,
        "size": 6,
        "arc_tolerance": 1,
        "keep_surface": True,
    }
    assert server.put(MESH, body).status in (200, 201)
    mesh = server.get(MESH).json()
    assert mesh["warnings"] == [] and set(mesh["triangle_tags"]) == {0, 1}
    truth = LinearNDInterpolator(points[:, :2], points[:, 2])(probes())
    assert np.nanmax(abs(heights_in(mesh, probes()) - truth)) < 1e-9


@pytest.mark.parametrize("seed", range(4))
def test_a_kept_surface_has_one_vertex_where_a_breakline_crosses_a_ring_with_heights(server, seed):
    points = hills(seed) + [612000, 4052000, 0]
    ring = [[612000 + x, 4052000 + y, x / 7] for x, y in BOUNDARY + BOUNDARY[:1]]
    segments = [[0, 2], [1, 3], [0, 4], [1, 5]]
    body = {"points": points.tolist(), "segments": segments, "geometry": polygon(ring), "keep_surface": True}
    mesh = server.post("/v1/triangulate", body).json()
    corners = np.array(mesh["vertices"])[mesh["triangles"], :2]
    assert np.linalg.norm(corners - np.roll(corners, 1, axis=1), axis=2).min() > 1e-5
    assert server.post("/v1/triangulate", {**body, "min_angle": 15}).json()["quality"]["complete"]

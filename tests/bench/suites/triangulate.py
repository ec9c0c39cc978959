"""Delaunay triangles beside CGAL, and quality meshes beside Triangle"""

from functools import partial

import numpy as np
from numpy.typing import NDArray

from .. import datasets
from ..native_library import NativeLibrary
from ..points import MILLION
from ..regions import Points, Regions, regular_ring
from ..report import Report
from ..server import BINARY, post, serve
from ..triangulators import (
    CgalMesh,
    CgalSites,
    Corners,
    TriangleMesh,
    TrigonMesh,
    cgal_name,
    triangle_library,
)

KERNEL_RATIO, HTTP_RATIO = 2, 2.2
REFINEMENT_RATIO = 1.5
MOST_OVER_UNIFORM = 2
MOST_BYTES_PER_POINT = 120
DEGREES = 30
CHARTED_BOROUGH = "Queens"  # the outline with the most vertices
MOST_OVER_TRIANGLE = 0.85
ROUNDING = 1e-9  # degrees


def uniform(count: int) -> Points:
    return np.random.default_rng(1).random((count, 2))


def distributions() -> dict[str, Points]:
    random, even = np.random.default_rng(2), uniform(MILLION)
    return {
        "uniform": even,
        "grid": np.column_stack(np.divmod(np.arange(MILLION, dtype=np.float64), 1000)),
        "Gaussian": random.normal(size=(MILLION, 2)),
        "circle": random.permutation(regular_ring(MILLION, 1)),
        "sorted": even[np.argsort(even[:, 0])],
    }


def delaunay(points: Points, threads: int = 1) -> TrigonMesh:
    return TrigonMesh("measured_delaunay", points, len(points), threads=threads)


def in_order(corners: Corners) -> NDArray[np.complex128]:
    """The same array for any order of the same triangles and of their corners."""
    rows = np.sort(corners[..., 0] + 1j * corners[..., 1], axis=1)
    ordered: NDArray[np.complex128] = rows[np.lexsort(rows.T)]
    return ordered


def compare(report: Report, name: str, ours: Corners, peer: Corners, unique: bool) -> None:
    """Where four points lie on one circle, several answers are right and only their sizes agree."""
    differences = abs(len(ours) - len(peer))
    if unique and not differences:
        differences = np.count_nonzero((in_order(ours) != in_order(peer)).any(axis=1))
    report.check(f"{name}, triangles against CGAL's", differences, quiet=True)


def million_points(report: Report) -> None:
    sets = distributions()
    report.table("Delaunay, a million points", cgal_name())
    sites = CgalSites(sets["uniform"])
    with serve() as server:
        exchange = partial(server.exchange, post("/v1/triangulate", BINARY, sets["uniform"].tobytes()))
        peer, kernel, http = report.race(
            partial(CgalMesh, sites), partial(delaunay, sets["uniform"]), exchange
        )
        served = np.frombuffer(exchange(), "<u4").reshape(-1, 3)
    mesh, expected = delaunay(sets["uniform"]), CgalMesh(sites).corners()
    compare(report, "kernel", sets["uniform"][mesh.triangles()], expected, unique=True)
    compare(report, "HTTP", sets["uniform"][served], expected, unique=True)
    report.versus(
        "uniform, kernel", kernel * 1e3, peer * 1e3, "ms", KERNEL_RATIO, f"{mesh.count:,} triangles"
    )
    report.versus("uniform, HTTP, binary", http * 1e3, peer * 1e3, "ms", HTTP_RATIO)
    report.headline("Delaunay of a million points, kernel", kernel, peer)
    report.headline("Delaunay of a million points, HTTP", http, peer)
    report.amount("uniform, peak memory a point", mesh.peak_bytes / MILLION, "B", MOST_BYTES_PER_POINT)
    even = sets.pop("uniform")
    for name, points in sets.items():
        sites = CgalSites(points)
        peer, kernel, usual = report.race(
            partial(CgalMesh, sites), partial(delaunay, points), partial(delaunay, even), slow=True
        )
        ours = points[delaunay(points).triangles()]
        compare(report, name, ours, CgalMesh(sites).corners(), unique=name not in ("grid", "circle"))
        report.versus(f"{name}, kernel", kernel * 1e3, peer * 1e3, "ms", KERNEL_RATIO)
        report.amount(f"{name}, against uniform", kernel / usual, "times", MOST_OVER_UNIFORM)


def turns(at: NDArray[np.float64], first: NDArray[np.float64], second: NDArray[np.float64]) -> Points:
    """The degrees, from 0 to 360, by which `first` turns counter-clockwise round `at` to face `second`."""
    one, other = first - at, second - at
    degrees: Points = np.degrees(np.arctan2(np.cross(one, other), (one * other).sum(axis=-1))) % 360
    return degrees


def doubled_area(rings: NDArray[np.float64]) -> float:
    """Summed over the rings, and positive counter-clockwise."""
    local = rings - rings[:, :1]
    return float(np.cross(local, np.roll(local, -1, axis=1)).sum())


def on_edge(points: Points, start: Points, end: Points) -> NDArray[np.bool_]:
    """To within the rounding of a point that was put there."""
    along = end - start
    share = np.clip((points - start) @ along / (along @ along), 0, 1)
    near: NDArray[np.bool_] = (
        np.hypot(*(points - start - np.outer(share, along)).T) <= 1e-14 * abs(start).max()
    )
    return near


def unexcused_angles(ring: Points, corners: Corners) -> NDArray[np.float64]:
    """Each triangle's smallest angle, unless the side facing it spans an input corner under DEGREES."""
    angles = turns(corners, np.roll(corners, -1, axis=1), np.roll(corners, 1, axis=1))
    rows, sharpest = np.arange(len(corners)), angles.argmin(axis=1)
    one, other = corners[rows, (sharpest + 1) % 3], corners[rows, (sharpest + 2) % 3]
    if doubled_area(ring[None]) < 0:
        ring = ring[::-1]
    following, previous = np.roll(ring, -1, axis=0), np.roll(ring, 1, axis=0)
    excused = np.zeros(len(corners), bool)
    for sharp in np.flatnonzero(turns(ring, following, previous) < DEGREES):
        leaving, arriving = (ring[sharp], following[sharp]), (ring[sharp], previous[sharp])
        excused |= on_edge(one, *leaving) & on_edge(other, *arriving)
        excused |= on_edge(other, *leaving) & on_edge(one, *arriving)
    smallest: NDArray[np.float64] = angles.min(axis=1)[~excused]
    return smallest


def borough(report: Report, name: str, ring: Points, library: NativeLibrary | None) -> None:
    regions = Regions([[[ring]]])
    refine = partial(TrigonMesh, "measured_refined", regions.view, DEGREES)
    ours = refine().corners()
    gap = abs(doubled_area(ours) / abs(doubled_area(ring[None])) - 1)
    report.check(f"{name}, area", int(gap > 1e-10), quiet=True)
    angles = unexcused_angles(ring, ours)
    note = f"least {angles.min():.2f}"
    if library is None:
        report.amount(f"{name}, time", report.race(refine)[0] * 1e3, "ms", note=f"{len(ours):,} triangles")
    else:
        edges = (np.arange(len(ring))[:, None] + [0, 1]) % len(ring)
        rival = partial(TriangleMesh, library, ring, edges.astype(np.intc), DEGREES)
        peer_seconds, seconds = report.race(rival, refine)
        peer = rival().corners()
        size = f"{len(ring):,} vertices"
        report.versus(f"{name}, time", seconds * 1e3, peer_seconds * 1e3, "ms", REFINEMENT_RATIO, size)
        if name == CHARTED_BOROUGH:
            report.headline(f"Quality mesh of {name}, kernel", seconds, peer_seconds)
        counts = f"{len(ours):,} to {len(peer):,}"
        report.amount(f"{name}, triangles", len(ours) / len(peer), "times", MOST_OVER_TRIANGLE, counts)
        note += f" to {unexcused_angles(ring, peer).min():.2f}"
    under = np.count_nonzero(angles < DEGREES - ROUNDING)
    report.amount(f"{name}, under {DEGREES} and not exempt", under, "", 0, note)


def boroughs(report: Report) -> None:
    library = triangle_library()
    if library is None:
        print("\nTriangle is skipped: ./dev bench takes it from conda-forge, which needs micromamba.")
    report.table(f"largest outlines at {DEGREES} degrees", "Triangle" if library else "")
    for name, ring in datasets.borough_outlines().items():
        borough(report, name, ring, library)


def run(report: Report) -> None:
    million_points(report)
    boroughs(report)

"""convex pieces, beside CGAL: how many, how fast, and growth to a million vertices"""

import weakref
from collections.abc import Callable
from ctypes import c_char_p, c_size_t, c_void_p
from functools import partial

import numpy as np

from .. import datasets
from ..native_library import NativeLibrary
from ..regions import Points, Regions, regular_ring
from ..report import Report, figure

MERGE, OPTIMAL, EXTEND = 0, 1, 2  # of trigon_decompose_method
MOST_PIECES = {"optimal": (OPTIMAL, 4300), "merge": (MERGE, 4553)}
SIZES = (100_000, 1_000_000)
EXTEND_SIZES = (20_000, 200_000)
MOST_GROWTH = {MERGE: 15, EXTEND: 20}

_trigon = NativeLibrary("trigon_decomposer")
_cgal = NativeLibrary("cgal_decomposer")


class TrigonPieces:
    def __init__(self, regions: Regions, method: int, threads: int = 1) -> None:
        self._handle = c_void_p(_trigon.call("pieces_create", c_void_p, regions.view, method, threads))
        if not self._handle:
            raise RuntimeError("Trigon could not decompose the regions")
        weakref.finalize(self, _trigon.call, "pieces_destroy", None, self._handle)
        self.count: int = _trigon.call("pieces_count", c_size_t, self._handle)

    def faults(self, regions: Regions) -> int:
        """Counts the corners that turn clockwise beyond rounding, and one more if the areas differ.

        Shells are anticlockwise, and holes clockwise."""
        starts = np.empty(self.count + 1, np.intp)
        _trigon.call("pieces_copy_starts", None, self._handle, starts)
        points = np.empty((starts[-1], 2))
        _trigon.call("pieces_copy_points", None, self._handle, points)
        following = np.arange(1, len(points) + 1)
        following[starts[1:] - 1] = starts[:-1]
        edges = points[following] - points
        lengths = np.hypot(*edges.T)
        concave = np.cross(edges, edges[following]) < -1e-14 * lengths * lengths[following]
        area = np.cross(points - np.repeat(points[starts[:-1]], np.diff(starts), axis=0), edges).sum()
        expected = sum(np.cross(ring - ring[0], np.roll(ring, -1, 0) - ring).sum() for ring in regions.rings)
        return int(np.count_nonzero(concave) + (abs(area - expected) > 1e-11 * expected))


class CgalPieces:
    def __init__(self, regions: Regions) -> None:
        handle = c_void_p(_cgal.call("partition_create", c_void_p, regions.view))
        weakref.finalize(self, _cgal.call, "partition_destroy", None, handle)
        self.count: int = _cgal.call("partition_count", c_size_t, handle)


def coastline(vertices: int) -> Points:
    """A random Koch island. Each edge grows within a triangle of its own, so the ring stays simple."""
    random = np.random.default_rng(1)
    starts = regular_ring(6, 1) @ np.array([1, 1j])
    apexes = starts + (np.roll(starts, -1) - starts) * (0.5 - 0.27j)
    while 2 * len(starts) < vertices:
        ends = np.roll(starts, -1)
        children = []
        for near, far in ((starts, ends), (ends, starts)):
            apex = (apexes - near) / (far - near)
            equidistant = abs(apex) ** 2 / (2 * apex.real)
            share = np.clip(equidistant * random.uniform(0.85, 1.15, len(near)), 0.15, 0.48)
            children.append(near + share * (far - near))
        starts, apexes = np.column_stack([starts, apexes]).ravel(), np.column_stack(children).ravel()
    grown = random.choice(len(starts), vertices - len(starts), replace=False)
    ring = np.insert(starts, grown + 1, apexes[grown])
    return np.column_stack([ring.real, ring.imag])


def spiky_star(vertices: int) -> Points:
    """Each vertex lies at random from half of the radius to all of it."""
    return regular_ring(vertices, 1) * np.random.default_rng(2).uniform(0.5, 1, (vertices, 1))


def staircase(vertices: int) -> Points:
    steps = np.arange(vertices - 1)
    return np.vstack([np.column_stack([(steps + 1) // 2, steps // 2]), [0, steps[-1] // 2]]).astype(float)


def annulus(vertices: int) -> list[Points]:
    return [regular_ring(vertices // 2, 2), regular_ring(vertices // 2, 1)[::-1]]


def comb(vertices: int) -> Points:
    """Teeth stand on a back whose far side is one edge."""
    corners = np.arange(vertices)[::-1]
    ring = np.column_stack([corners // 2, np.where((corners + 1) % 4 < 2, 0.0, 10.0)])
    ring[[0, -1], 1] = -1
    return ring


def regular_star(vertices: int) -> Points:
    ring = regular_ring(vertices, 1)
    ring[1::2] /= 2
    return ring


def checked_count(report: Report, name: str, regions: Regions, method: int) -> int:
    pieces = TrigonPieces(regions, method)
    report.check(name, pieces.faults(regions), quiet=True)
    return pieces.count


def outlines(report: Report) -> None:
    regions = Regions([[[ring]] for ring in datasets.outlines()])
    version = _cgal.call("partition_version", c_char_p).decode()
    report.table(f"{len(regions.rings)} outlines, {len(regions.points):,} vertices", f"CGAL {version}")
    peer_count = CgalPieces(regions).count
    for name, (method, most) in MOST_PIECES.items():
        count = checked_count(report, name, regions, method)
        report.amount(f"{name}, pieces", count, "", most, f"CGAL makes {peer_count:,}")
    peer, merge, optimal = report.race(
        partial(CgalPieces, regions),
        partial(TrigonPieces, regions, MERGE),
        partial(TrigonPieces, regions, OPTIMAL),
    )
    report.versus("merge, time", merge * 1e3, peer * 1e3, "ms", 1)
    report.amount("optimal, time", optimal * 1e3, "ms")


def growth(report: Report, name: str, method: int, make_rings: Callable[[int], list[Points]]) -> None:
    sizes = EXTEND_SIZES if method == EXTEND else SIZES
    polygons = [Regions([[make_rings(size)]]) for size in sizes]
    times = report.race(*(partial(TrigonPieces, polygon, method) for polygon in polygons))
    for size, polygon, seconds in zip(sizes, polygons, times):
        row = f"{name}, {size:,} vertices"
        count = checked_count(report, row, polygon, method)
        report.amount(row, seconds * 1e3, "ms", note=f"{figure(count)} pieces")
    report.amount(f"{name}, growth", times[1] / times[0], "times", MOST_GROWTH[method])


def run(report: Report) -> None:
    outlines(report)
    report.table("merge on one large polygon", "")
    growth(report, "coastline", MERGE, lambda size: [coastline(size)])
    growth(report, "spiky star", MERGE, lambda size: [spiky_star(size)])
    report.table("extend on one large polygon", "")
    growth(report, "staircase", EXTEND, lambda size: [staircase(size)])
    growth(report, "annulus", EXTEND, annulus)
    growth(report, "comb", EXTEND, lambda size: [comb(size)])
    growth(report, "regular star", EXTEND, lambda size: [regular_star(size)])
    growth(report, "spiky star", EXTEND, lambda size: [spiky_star(size)])

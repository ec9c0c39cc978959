"""Contours beside matplotlib, the volume between two meshes beside building one, and ten times the size"""

from collections.abc import Callable
from functools import partial
from typing import Any

import matplotlib
import numpy as np
from matplotlib import _tri
from matplotlib.tri import Triangulation
from numpy.typing import NDArray

from ..points import MILLION
from ..regions import Points
from ..report import Report
from ..terrains import TrigonTerrain

CONTOUR_RATIO, MOST_OVER_BUILD, MOST_OVER_TENTH = 3, 2, 12
SIDE = 1000  # metres
ORIGIN = np.array([500_000, 5_000_000])
LEVELS = {count: np.linspace(70, 130, count) for count in (10, 100)}

Values = NDArray[np.float64]


class Site:
    """Random points on rolling hills, with 5 cm of noise. The four corners make the hull a square."""

    def __init__(self, count: int, seed: int) -> None:
        random = np.random.default_rng(seed)
        shares = np.concatenate([[[0, 0], [1, 0], [1, 1], [0, 1]], random.random((count - 4, 2))])
        x, y = shares.T
        self.points: Points = ORIGIN + SIDE * shares
        hills = 100 + 25 * np.sin(9 * x) * np.cos(7 * y) + 8 * np.sin(31 * x + 23 * y)
        self.heights: Values = hills + random.normal(0, 0.05, count)
        self.mesh = self.build()

    def build(self) -> TrigonTerrain:
        return TrigonTerrain(self.points, self.heights)

    def triangulate(self) -> Any:
        """By Qhull, which needs the offset taken away."""
        return Triangulation(*(self.points - ORIGIN).T)

    def integral(self, triangulation: Any) -> float:
        corners = self.points[triangulation.triangles]
        areas = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]) / 2
        return float(areas @ self.heights[triangulation.triangles].mean(axis=1))


def peer_contours(triangulation: Any, heights: Values, levels: Values) -> list[list[Points]]:
    """The C++ part of tricontour, which draws nothing. The triangulation keeps its neighbours."""
    generator = _tri.TriContourGenerator(triangulation.get_cpp_triangulation(), heights)
    return [generator.create_contour(level)[0] for level in levels]


def contours(report: Report, site: Site, triangulation: Any) -> None:
    report.table("contours, a million points", f"matplotlib {matplotlib.__version__}")
    for count, levels in LEVELS.items():
        rival = partial(peer_contours, triangulation, site.heights, levels)
        peer, ours = report.race(rival, partial(site.mesh.contour, levels), slow=True)
        lengths, points = site.mesh.contour(levels)
        expected = [sum(np.hypot(*np.diff(line, axis=0).T).sum() for line in lines) for lines in rival()]
        differences = np.count_nonzero(~np.isclose(lengths, expected, rtol=1e-6))
        report.check(f"{count} levels, lengths against matplotlib's", differences, quiet=True)
        report.versus(f"{count} levels", ours * 1e3, peer * 1e3, "ms", CONTOUR_RATIO, f"{points:,} points")


def volumes(report: Report, site: Site, other: Site, triangulation: Any) -> None:
    """The two surveys are of the same hills, so their surfaces cross everywhere."""
    report.table("cut and fill, a million points each", "")
    build, overlay = report.race(site.build, partial(site.mesh.volume, other.mesh), slow=True)
    cut, fill, area = site.mesh.volume(other.mesh)
    net = site.integral(triangulation) - other.integral(other.triangulate())
    wrong = int(abs(cut - fill - net) > 1e-6 * cut) + int(abs(area - SIDE**2) > 1e-6)
    report.check("the area, and cut less fill against the meshes' own volumes", wrong, quiet=True)
    report.amount("building one mesh", build * 1e3, "ms")
    report.amount("the volume between two", overlay * 1e3, "ms")
    report.amount("the volume against the build", overlay / build, "times", MOST_OVER_BUILD)


def growth(report: Report, site: Site, other: Site) -> None:
    report.table("ten million points against one million", "")
    large, large_other = Site(10 * MILLION, 1), Site(10 * MILLION, 2)
    jobs: dict[str, list[Callable[[], object]]] = {
        "contours, 100 levels": [partial(one.mesh.contour, LEVELS[100]) for one in (large, site)],
        "volume": [partial(large.mesh.volume, large_other.mesh), partial(site.mesh.volume, other.mesh)],
    }
    for name, contenders in jobs.items():
        more, less = report.race(*contenders, slow=True)
        report.amount(name, more / less, "times", MOST_OVER_TENTH, f"{more * 1e3:,.0f} ms")


def run(report: Report) -> None:
    site, other = Site(MILLION, 1), Site(MILLION, 2)
    triangulation = site.triangulate()
    contours(report, site, triangulation)
    volumes(report, site, other, triangulation)
    growth(report, site, other)

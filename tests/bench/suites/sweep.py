"""rays into countries and pairs within a distance, beside GEOS; moving concave bodies, beside Box2D"""

import weakref
from ctypes import c_size_t, c_void_p
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .. import datasets, points
from ..locators import geos_name
from ..native_library import NativeLibrary
from ..regions import Regions
from ..report import Report
from .collide import NODE_CAPACITIES, SHAPES, VERTICES, scene

RAYS = 1_000_000
GEOS_RAYS = 10_000  # the first of them, since it is slow
RAY_DEGREES = 1.0
SPARSE_AREA = 12  # for each shape, at which most pairs that meet begin apart
STEP = 3.0  # the longest translation along each axis; a shape is 2 wide
WITHIN = 1.5
BOX2D_SKIN = 0.02

Rows = NDArray[np.float64]

_trigon = NativeLibrary("trigon_sweeper")
_geos = NativeLibrary("geos_sweeper")
_box2d = NativeLibrary("box2d_sweeper")


class Sweeper:
    def __init__(self, library: NativeLibrary, constructor: str, *arguments: object) -> None:
        self._library = library
        self._handle = c_void_p(library.call(constructor, c_void_p, *arguments))
        weakref.finalize(self, library.call, "sweeper_destroy", None, self._handle)

    def call(self, name: str, *arguments: object) -> Any:
        return self._library.call(f"sweeper_{name}", c_size_t, self._handle, *arguments)

    def run(self, translations: Rows | None, within: float = 0) -> Any:
        """Trigon's timed call."""
        return self.call("run", translations, np.array([within], np.float64))

    def hits(self, translations: Rows | None, within: float = 0) -> Rows:
        rows = np.empty((self.run(translations, within), 3))
        self.call("copy_hits", rows)
        return rows

    def peer_hits(self, name: str, *arguments: object) -> Rows:
        """A peer's timed call. The pages that it leaves alone cost nothing."""
        rows = np.empty((20 * max(SHAPES, GEOS_RAYS), 3))
        return rows[: self.call(name, *arguments, rows)]


def by_pair(rows: Rows) -> dict[tuple[float, float], float]:
    return {(a, b): number for a, b, number in rows.tolist()}


def differences(ours: Rows, theirs: Rows) -> int:
    one, other = by_pair(ours), by_pair(theirs)
    return sum(not abs(one.get(pair, -1) - other.get(pair, -1)) < 1e-9 for pair in one.keys() | other.keys())


def cast_rays(report: Report, name: str, countries: Regions, starts: Rows) -> None:
    angles = np.random.default_rng(4).uniform(0, 2 * np.pi, RAYS)
    steps = RAY_DEGREES * np.stack([np.cos(angles), np.sin(angles)], axis=-1)
    rays = np.stack([starts, starts + steps], axis=1)
    trigon = Sweeper(_trigon, "sweeper_of_rays", countries.view, starts, RAYS)
    peers = [Sweeper(_geos, "sweeper_create", countries.view, capacity) for capacity in NODE_CAPACITIES]
    timed = partial(peers[0].peer_hits, "cast", rays, GEOS_RAYS, 1)
    plain = [partial(peer.peer_hits, "cast", rays, 5 * GEOS_RAYS, 0) for peer in peers]
    ours, theirs, *untimed = report.race(partial(trigon.run, steps), timed, *plain, slow=True)
    hits, nanoseconds = trigon.hits(steps), ours / RAYS * 1e9
    note = f"{np.count_nonzero(hits[:, 2]) / RAYS:.2f} entries a ray"
    report.versus(f"{name}: regions and times", nanoseconds, theirs / GEOS_RAYS * 1e9, "ns", 20, note)
    report.versus(f"{name}: GEOS without the times", nanoseconds, min(untimed) / (5 * GEOS_RAYS) * 1e9, "ns")
    report.check(f"the hits of rays {name}", differences(hits[hits[:, 1] < GEOS_RAYS], timed()), quiet=True)


def sweep_bodies(report: Report, shapes: Regions) -> None:
    steps = np.random.default_rng(5).uniform(-STEP, STEP, (SHAPES, 2))
    trigon = Sweeper(_trigon, "sweeper_of_shapes", shapes.view)
    pieces, corners = np.zeros((SHAPES * VERTICES, 2), np.uint32), np.zeros((3 * SHAPES * VERTICES, 2))
    count = trigon.call("copy_pieces", pieces, corners)
    box2d = Sweeper(_box2d, "sweeper_create", pieces, count, corners, len(corners), steps)
    peers = [partial(box2d.peer_hits, "run", casts) for casts in (0, 1)]
    ours, *theirs = report.race(partial(trigon.run, steps), *peers)
    hits = by_pair(trigon.hits(steps))
    report.table(f"{SHAPES:,} concave {VERTICES}-gons that move", "Box2D")
    note = f"each meets {2 * len(hits) / SHAPES:.1f} others"
    report.versus("all pairs, with times", ours * 1e3, min(theirs) * 1e3, "ms", 1, note)
    found, near = by_pair(peers[0]()), by_pair(trigon.hits(steps, BOX2D_SKIN))
    late = sum(found.get(pair, 2) > time + 1e-3 for pair, time in hits.items())
    report.check("the times of impact", late + len(found.keys() - near.keys()), quiet=True)


def measure_pairs(report: Report, name: str, shapes: Regions) -> None:
    trigon = Sweeper(_trigon, "sweeper_of_shapes", shapes.view)
    peers = [
        partial(peer.peer_hits, "measure", np.array([WITHIN]), is_prepared)
        for peer in (Sweeper(_geos, "sweeper_create", shapes.view, capacity) for capacity in NODE_CAPACITIES)
        for is_prepared in (0, 1)
    ]
    ours, *theirs = report.race(partial(trigon.run, None, WITHIN), *peers, slow=True)
    hits = trigon.hits(None, WITHIN)
    note = f"each is near {2 * len(hits) / SHAPES:.1f} others"
    report.versus(f"{name}: all pairs, with distances", ours * 1e3, min(theirs) * 1e3, "ms", 5, note)
    report.check(f"the distances of the {name} scene", differences(hits, peers[0]()), quiet=True)


def run(report: Report) -> None:
    countries = datasets.layer("countries")
    report.table(f"A ray of {RAY_DEGREES:g} degree into countries, of {RAYS:,}", geos_name())
    cast_rays(report, "from cities", countries, points.city(RAYS))
    cast_rays(report, "from anywhere", countries, points.uniform(countries, RAYS))
    shapes = scene(SHAPES, SPARSE_AREA)
    sweep_bodies(report, shapes)
    report.table(f"{SHAPES:,} concave {VERTICES}-gons within {WITHIN:g}", geos_name())
    measure_pairs(report, "sparse", shapes)
    measure_pairs(report, "crowded", scene())

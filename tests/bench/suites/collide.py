"""all pairs among 10,000 concave shapes, beside GEOS, from coordinates to answers"""

import weakref
from ctypes import c_size_t, c_void_p
from functools import partial

import numpy as np

from ..locators import geos_name
from ..native_library import NativeLibrary
from ..regions import Regions
from ..report import Report

SHAPES = 10_000
VERTICES = 12
AREA_PER_SHAPE = 1.58  # at which each meets about five others
NODE_CAPACITIES = (4, 10)
TARGET = 7

_trigon = NativeLibrary("trigon_collider")
_geos = NativeLibrary("geos_collider")


class Collisions:
    """`setting` is Trigon's number of threads, or the capacity of GEOS's tree nodes."""

    def __init__(self, library: NativeLibrary, regions: Regions, setting: int) -> None:
        self._library = library
        self._handle = c_void_p(library.call("collider_create", c_void_p, regions.view, setting))
        if not self._handle:
            raise RuntimeError("the shapes could not be tested")
        weakref.finalize(self, library.call, "collider_destroy", None, self._handle)

    def pairs(self) -> set[tuple[int, int]]:
        rows = np.empty((self._library.call("collider_count", c_size_t, self._handle), 2), np.uint32)
        self._library.call("collider_copy_pairs", None, self._handle, rows)
        return {(a, b) for a, b in rows.tolist()}


def scene(count: int = SHAPES, area: float = AREA_PER_SHAPE) -> Regions:
    """Six-pointed stars, no two alike, strewn over a square. Their rings are closed."""
    random = np.random.default_rng(3)
    steps = np.arange(VERTICES) + random.uniform(-0.25, 0.25, (count, VERTICES))
    turns = steps / VERTICES + random.random((count, 1))
    radii = np.tile([1, 0.5], VERTICES // 2) * random.uniform(0.8, 1.1, (count, VERTICES))
    centres = random.uniform(0, np.sqrt(count * area), (count, 1, 2))
    rings = centres + radii[..., None] * np.stack(
        [np.cos(2 * np.pi * turns), np.sin(2 * np.pi * turns)], axis=-1
    )
    return Regions([[[np.vstack([ring, ring[:1]])]] for ring in rings])


def collide(shapes: Regions, threads: int = 1) -> Collisions:
    return Collisions(_trigon, shapes, threads)


def run(report: Report) -> None:
    shapes = scene()
    trigon = partial(collide, shapes)
    peers = [partial(Collisions, _geos, shapes, capacity) for capacity in NODE_CAPACITIES]
    ours, *theirs = report.race(trigon, *peers)
    pairs = trigon().pairs()
    report.table(f"{SHAPES:,} concave {VERTICES}-gons", geos_name())
    note = f"each meets {2 * len(pairs) / SHAPES:.1f} others"
    report.versus("all pairs, preparation included", ours * 1e3, min(theirs) * 1e3, "ms", TARGET, note)
    report.headline("Collide 10,000 concave shapes", ours, min(theirs))
    report.check("the pairs that meet", len(pairs ^ peers[0]().pairs()), quiet=True)

"""Trigon's index and its GEOS counterpart, in this process."""

import itertools
import weakref
from ctypes import c_bool, c_char_p, c_double, c_size_t, c_void_p
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from .native_library import NativeLibrary
from .regions import Points, Regions

Indices: TypeAlias = NDArray[np.int32]
Flags: TypeAlias = NDArray[np.bool_]
Distances: TypeAlias = NDArray[np.float64]

MOST_HITS_PER_POINT = 4  # on average; real maps overlap only along borders

_trigon = NativeLibrary("trigon_locator")
_geos = NativeLibrary("geos_locator")


def simd_paths() -> dict[str, int]:
    """The paths that this processor has, with the one that Trigon picks by itself first."""
    best = _trigon.call("locator_best_path_name", c_char_p)
    names = itertools.takewhile(
        lambda name: name is not None,
        (_trigon.call("locator_path_name", c_char_p, number) for number in itertools.count()),
    )
    paths = {name.decode(): number for number, name in enumerate(names) if name not in (b"", b"auto")}
    return {best.decode(): 0} | {name: paths[name] for name in reversed(paths) if name != best.decode()}


def geos_name() -> str:
    return f"GEOS {_geos.call('locator_version', c_char_p).decode().split('-')[0]}"


class TrigonLocator:
    def __init__(self, regions: Regions, threads: int = 1, triangles: bool = False) -> None:
        self._handle = c_void_p(_trigon.call("locator_create", c_void_p, regions.view, threads))
        if not self._handle:
            raise RuntimeError("Trigon could not prepare the regions")
        weakref.finalize(self, _trigon.call, "locator_destroy", None, self._handle)
        if triangles:
            self._locate("locator_add_triangles")
        self.bytes: int = _trigon.call("locator_bytes", c_size_t, self._handle)
        self.peak_bytes: int = _trigon.call("locator_peak_bytes", c_size_t, self._handle)

    def first(
        self, points: Points, found: Indices, path: int, exclude: bool = False, flags: Flags | None = None
    ) -> None:
        """Fills `found` with each point's lowest region, and `flags` with whether it is on its boundary."""
        self._locate("locator_first", path, exclude, points, len(points), found, flags)

    def all(self, points: Points, path: int, exclude: bool, flags: Flags) -> Indices:
        """A row (point, region) for each match, sorted."""
        starts = np.empty(len(points) + 1, np.intp)
        regions = np.empty(MOST_HITS_PER_POINT * len(points), np.int32)
        self._locate("locator_all", path, exclude, points, len(points), starts, regions, len(regions), flags)
        owners = np.repeat(np.arange(len(points), dtype=np.int32), np.diff(starts))
        return np.column_stack([owners, regions[: len(owners)]])

    def nearest(self, points: Points, found: Indices, distances: Distances, metres: bool = False) -> None:
        self._locate("locator_nearest", metres, points, len(points), found, distances)

    def _locate(self, function: str, *arguments: object) -> None:
        if not _trigon.call(function, c_bool, self._handle, *arguments):
            raise RuntimeError(f"{function} failed")


class GeosLocator:
    def __init__(self, regions: Regions, points: Points, node_capacity: int = 10) -> None:
        self._points = points
        self._handle = c_void_p(_geos.call("locator_create", c_void_p, regions.view, node_capacity))
        weakref.finalize(self, _geos.call, "locator_destroy", None, self._handle)
        _geos.call("locator_load_points", None, self._handle, points, len(points))
        self.found: Indices = np.empty(len(points), np.int32)

    def first(self) -> None:
        """Fills `found` with each point's lowest region."""
        _geos.call("locator_first", None, self._handle, self.found)

    def prepare_rings(self) -> None:
        """Makes `nearest` measure to prepared lines in place of prepared polygons."""
        _geos.call("locator_prepare_rings", None, self._handle)

    def nearest(self, distances: Distances) -> None:
        """Fills `found` with a nearest region of each point."""
        _geos.call("locator_nearest", None, self._handle, self.found, distances)

    def distance(self, point: int, region: int) -> float:
        return float(_geos.call("locator_distance", c_double, self._handle, point, region))

    def hits(self) -> Indices:
        """A row (point, region, 1 if strictly inside) for each polygon that holds a point, sorted."""
        rows = np.empty((MOST_HITS_PER_POINT * len(self._points), 3), np.int32)
        count = _geos.call("locator_hits", c_size_t, self._handle, rows, len(rows))
        if count > len(rows):
            raise RuntimeError("the regions overlap more than expected")
        return rows[:count]

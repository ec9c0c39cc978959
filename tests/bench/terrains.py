"""Trigon's editable mesh, CGAL's triangulation of the same points, and the edits to make."""

import weakref
from ctypes import c_bool, c_size_t, c_void_p

import numpy as np
from numpy.typing import NDArray

from .native_library import NativeLibrary
from .regions import Points

NONE = 2**32 - 1
INSERT, MOVE, REMOVE = range(3)
# The layouts of `trigon_sample` and `terrain_step`.
SAMPLE = np.dtype([("corners", "u4", 3), ("weights", "f8", 3), ("height", "f8")], align=True)
STEP = np.dtype([("at", "f8", 2), ("probe", "f8", 2), ("height", "f8"), ("kind", "u4"), ("id", "u4")])

Records = NDArray[np.void]

_trigon = NativeLibrary("trigon_mesh")
_cgal = NativeLibrary("cgal_mesh")


def plane(points: Points) -> NDArray[np.float64]:
    """The height of every terrain here."""
    heights: NDArray[np.float64] = 400 + 30 * points[:, 0] - 20 * points[:, 1]
    return heights


class TrigonTerrain:
    def __init__(self, vertices: Points, heights: NDArray[np.float64]) -> None:
        flags = np.zeros(len(vertices), np.uint8)
        self._handle = c_void_p(
            _trigon.call("terrain_create", c_void_p, vertices, heights, flags, len(flags))
        )
        if not self._handle:
            raise RuntimeError("Trigon could not create the mesh")
        weakref.finalize(self, _trigon.call, "terrain_destroy", None, self._handle)
        self.bytes: int = _trigon.call("terrain_bytes", c_size_t, self._handle)

    def sample(self, points: Points, samples: Records) -> None:
        if not _trigon.call("terrain_sample", c_bool, self._handle, points, len(points), samples):
            raise RuntimeError("Trigon could not sample the mesh")

    def take_steps(self, steps: Records, samples: Records) -> None:
        if not _trigon.call("terrain_take_steps", c_bool, self._handle, steps, len(steps), samples):
            raise RuntimeError("Trigon refused an edit")

    def contour(self, levels: NDArray[np.float64]) -> tuple[NDArray[np.float64], int]:
        """The length of the contours at each of some ascending levels, and the number of their points."""
        lengths = np.zeros(len(levels))
        points: int = _trigon.call("terrain_contour", c_size_t, self._handle, levels, len(levels), lengths)
        if not points:
            raise RuntimeError("Trigon traced no contour")
        return lengths, points

    def volume(self, other: "TrigonTerrain") -> NDArray[np.float64]:
        """The cut, the fill and the area."""
        measures = np.zeros(3)
        if not _trigon.call("terrain_volume", c_bool, self._handle, other._handle, measures):
            raise RuntimeError("Trigon could not measure the volume")
        return measures


class CgalTerrain:
    def __init__(self, vertices: Points) -> None:
        self._handle = c_void_p(_cgal.call("terrain_create", c_void_p, vertices, len(vertices)))
        weakref.finalize(self, _cgal.call, "terrain_destroy", None, self._handle)

    def locate(self, points: Points, corners: NDArray[np.uint32]) -> None:
        _cgal.call("terrain_locate", None, self._handle, points, len(points), corners)


def plan_steps(vertices: Points, count: int) -> tuple[Records, Points, NDArray[np.uint32]]:
    """Insertions, moves and removals in turn, each of any vertex and to anywhere in the unit square.

    Also gives the vertices that are left, and their ids.
    """
    random = np.random.default_rng(3)
    steps = np.zeros(count, STEP)
    steps["at"], steps["probe"] = random.random((2, count, 2))
    steps["height"], steps["kind"] = plane(steps["at"]), np.arange(count) % 3
    places, live, next_id = np.concatenate([vertices, steps["at"]]), list(range(len(vertices))), len(vertices)
    for step, share in zip(steps, random.random(count)):
        if step["kind"] == INSERT:
            live.append(next_id)
            next_id += 1
        slot = -1 if step["kind"] == INSERT else int(share * len(live))
        step["id"] = live[slot]
        places[live[slot]] = step["at"]
        if step["kind"] == REMOVE:
            live[slot] = live[-1]
            live.pop()
    return steps, places[live], np.array(live, np.uint32)

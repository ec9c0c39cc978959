"""Regions in the flat layout of `trigon_regions`, and the shapes that are hardest on an index."""

import ctypes
import itertools
import json
from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

Points: TypeAlias = NDArray[np.float64]  # one row of x, y for each point


def compact_json(document: object) -> bytes:
    """The document may hold arrays."""
    return json.dumps(document, separators=(",", ":"), default=np.ndarray.tolist).encode()


class RegionsView(ctypes.Structure):
    _fields_ = [
        ("points", ctypes.c_void_p),
        ("ring_starts", ctypes.c_void_p),
        ("polygon_starts", ctypes.c_void_p),
        ("region_starts", ctypes.c_void_p),
        ("region_count", ctypes.c_size_t),
    ]


class Regions:
    """Made from one list of polygons for each region, each polygon a list of rings."""

    def __init__(self, regions: Sequence[Sequence[Sequence[ArrayLike]]]) -> None:
        polygons = [polygon for region in regions for polygon in region]
        self.rings = [np.asarray(ring, np.float64) for polygon in polygons for ring in polygon]
        self.points: Points = np.concatenate(self.rings)
        sizes = [map(len, self.rings), map(len, polygons), map(len, regions)]
        self._starts = [np.cumsum([0, *level], dtype=np.uint32) for level in sizes]
        addresses = (starts.ctypes.data for starts in self._starts)
        self.view = RegionsView(self.points.ctypes.data, *addresses, len(regions))

    def nested_rings(self) -> list[list[list[Points]]]:
        """In the form that the constructor takes."""
        _, polygon_starts, region_starts = self._starts
        polygons = [self.rings[start:end] for start, end in itertools.pairwise(polygon_starts)]
        return [polygons[start:end] for start, end in itertools.pairwise(region_starts)]

    def geometries(self) -> list[dict[str, Any]]:
        """A GeoJSON geometry for each region, for `compact_json`."""
        return [{"type": "MultiPolygon", "coordinates": region} for region in self.nested_rings()]

    def geojson(self) -> bytes:
        features = [{"type": "Feature", "properties": {}, "geometry": one} for one in self.geometries()]
        return compact_json({"type": "FeatureCollection", "features": features})

    def midpoints(self) -> Points:
        """Of every edge; the rings must be closed."""
        return np.concatenate([(ring[:-1] + ring[1:]) / 2 for ring in self.rings])


def regular_ring(vertices: int, radius: float) -> Points:
    angles = np.arange(vertices) * (2 * np.pi / vertices)
    return np.column_stack([radius * np.cos(angles), radius * np.sin(angles)])


def circle(vertices: int) -> Regions:
    return Regions([[[regular_ring(vertices, 1)]]])


def comb(vertices: int, angle: float = 0) -> Regions:
    """A square comb whose teeth run nearly its whole height, turned by `angle` radians."""
    teeth = vertices // 4
    x = np.repeat(np.arange(2 * teeth), 2) / (2 * teeth)
    y = np.tile([0.01, 1, 1, 0.01], teeth)
    y[[0, -1]] = 0
    cosine, sine = np.cos(angle), np.sin(angle)
    return Regions([[[np.column_stack([x * cosine - y * sine, x * sine + y * cosine])]]])


def diagonal_strips(count: int) -> Regions:
    """Parallelograms side by side in a field of 20 by 10 degrees. Each is as wide as the gap to the next."""
    width = 5 / count
    ring = np.array([[0, 40], [width, 40], [10 + width, 50], [10, 50], [0, 40]])
    return Regions([[[ring + [2 * width * number, 0]]] for number in range(count)])


def nested(count: int, vertices_each: int) -> Regions:
    return Regions([[[regular_ring(vertices_each, radius)]] for radius in range(1, count + 1)])

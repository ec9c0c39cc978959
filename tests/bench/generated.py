"""Layers of many small polygons, written as GeoJSON by arithmetic on arrays: ten million take seconds."""

import math
from pathlib import Path
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from .locators import GeosLocator, Indices
from .regions import Points, Regions, regular_ring

# In millionths of a degree, from 10 to 90 degrees, so that every coordinate has eight digits.
Microdegrees: TypeAlias = NDArray[np.int32]

MICRO = 1_000_000
ORIGIN = np.array([10 * MICRO, 45 * MICRO])
VERTICES_AT_A_TIME = 200_000


def _features(rings: Microdegrees) -> bytes:
    """A Feature for each ring, each after a comma."""
    positions = ",".join(["[##.######,##.######]"] * rings.shape[1])
    template = ',{"type":"Feature","properties":{},"geometry":{"type":"Polygon","coordinates":[[%s]]}}'
    row = np.frombuffer((template % positions).encode(), np.uint8)
    digits = rings.reshape(len(rings), -1, 1) // 10 ** np.arange(7, -1, -1, dtype=np.int32) % 10 + ord("0")
    text = np.tile(row, (len(rings), 1))
    text[:, row == ord("#")] = digits.reshape(len(rings), -1)
    return text.tobytes()


def _closed(centres: Points, offsets: Points) -> Microdegrees:
    rings: Microdegrees = (centres[:, np.newaxis] + offsets).round().astype(np.int32)
    return np.concatenate([rings, rings[:, :1]], axis=1)


def _geos_first(rings: Microdegrees, queries: Points) -> Indices:
    geos = GeosLocator(Regions([[[ring]] for ring in rings / MICRO]), queries)
    geos.first()
    return geos.found


class GeneratedLayer:
    """One closed ring for each region, with no ids or properties."""

    def __init__(self, count: int, ring_size: int) -> None:
        self.count, self.ring_size, self.vertices = count, ring_size, count * ring_size

    def rings(self, numbers: NDArray[np.int64]) -> Microdegrees:
        raise NotImplementedError

    def probe(self, count: int) -> tuple[Points, Indices]:
        """Points all over the layer, and the lowest region of each by GEOS."""
        raise NotImplementedError

    def write(self, path: Path) -> Path:
        step = VERTICES_AT_A_TIME // self.ring_size
        with path.open("wb") as file:
            file.write(b'{"type":"FeatureCollection","features":[')
            for start in range(0, self.count, step):
                text = _features(self.rings(np.arange(start, min(start + step, self.count))))
                file.write(text if start else text[1:])
            file.write(b"]}")
        return path


class Footprints(GeneratedLayer):
    """Buildings: a turned rectangle within each plot of a square town, in random spatial order."""

    PLOT = 300  # microdegrees

    def __init__(self, count: int, seed: int = 1) -> None:
        super().__init__(count, 5)
        self._random = np.random.default_rng(seed)
        self._plots = self._random.permutation(count)
        self._shapes = self._random.random((count, 3), np.float32)

    def _centres(self, numbers: NDArray[np.int64]) -> Points:
        places = np.column_stack(np.divmod(self._plots[numbers], math.isqrt(self.count)))
        centres: Points = ORIGIN + (places + 0.5) * self.PLOT
        return centres

    def rings(self, numbers: NDArray[np.int64]) -> Microdegrees:
        """No corner is further from the centre than 0.48 of a plot."""
        size, squareness, turn = self._shapes[numbers].astype(np.float64).T[..., np.newaxis]
        angles = np.pi * (turn + [0, 0, 1, 1] + (0.125 + squareness / 8) * [-1, 1, -1, 1])
        radii = self.PLOT * (0.24 + 0.24 * size)
        return _closed(self._centres(numbers), np.stack([radii * np.cos(angles), radii * np.sin(angles)], -1))

    def probe(self, count: int) -> tuple[Points, Indices]:
        """A footprint stays within its plot, so GEOS needs only those whose plots have a point."""
        numbers = self._random.choice(self.count, min(count, self.count), replace=False)
        queries = (
            self._centres(numbers) + self._random.uniform(-0.4, 0.4, (len(numbers), 2)) * self.PLOT
        ) / MICRO
        found = _geos_first(self.rings(numbers), queries)
        return queries, np.where(found < 0, -1, numbers[found]).astype(np.int32)


class Zones(GeneratedLayer):
    """Delivery areas: ragged discs of 64 corners, so crowded that a point lies in about 50."""

    CORNERS, DEPTH = 64, 50

    def __init__(self, count: int) -> None:
        super().__init__(count, self.CORNERS + 1)
        self._random = np.random.default_rng(2)
        radii = self._random.uniform(0.05, 0.2, (count, 1)) * MICRO
        self._side = math.sqrt(np.pi * float((radii**2).sum()) / self.DEPTH)
        self._centres = ORIGIN + MICRO + self._random.uniform(0, self._side, (count, 2))
        self._radii = radii * self._random.uniform(0.95, 1.05, (count, self.CORNERS))

    def rings(self, numbers: NDArray[np.int64]) -> Microdegrees:
        return _closed(
            self._centres[numbers], self._radii[numbers, :, np.newaxis] * regular_ring(self.CORNERS, 1)
        )

    def probe(self, count: int) -> tuple[Points, Indices]:
        queries = (ORIGIN + MICRO + self._random.uniform(0, self._side, (count, 2))) / MICRO
        return queries, _geos_first(self.rings(np.arange(self.count)), queries)

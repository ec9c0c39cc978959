"""locate gives GEOS's answers on a million points, every vertex and edge midpoint among them"""

import json
from typing import NamedTuple

import numpy as np

from .. import datasets, points
from ..locators import Flags, GeosLocator, Indices, TrigonLocator, geos_name, simd_paths
from ..regions import Points, Regions
from ..report import Report
from ..server import BINARY, JSON, points_json, post, serve


class Expected(NamedTuple):
    first: Indices
    on_first_boundary: Flags
    pairs: Indices  # a row (point, region) for each match
    on_any_boundary: Flags


def hard_points(layer: Regions) -> Points:
    """Vertices and midpoints; the rest are one ulp from those, near borders, or anywhere."""
    exact = np.concatenate([layer.points, layer.midpoints()])
    third = (points.MILLION - len(exact)) // 3
    random = np.random.default_rng(4)
    chosen = exact[random.integers(len(exact), size=third)]
    nudged = np.nextafter(chosen, chosen + random.integers(-1, 2, chosen.shape))
    nudged[np.abs(nudged) < 2.0**-120] = 0  # as Trigon reads them, and GEOS does not
    rest = points.MILLION - len(exact) - 2 * third
    return np.concatenate([exact, nudged, points.border(layer, third), points.uniform(layer, rest)])


def expect(hits: Indices, count: int, exclude: bool) -> Expected:
    """Turns GEOS's hits on polygons into answers about regions: inside any polygon is inside the region."""
    starts = np.flatnonzero(np.diff(hits[:, :2], axis=0, prepend=-1).any(axis=1))
    pairs, inside = hits[starts, :2], np.maximum.reduceat(hits[:, 2], starts) == 1
    if exclude:
        pairs, inside = pairs[inside], inside[inside]
    expected = Expected(np.full(count, -1, np.int32), np.zeros(count, bool), pairs, np.zeros(count, bool))
    matched, lowest = np.unique(pairs[:, 0], return_index=True)
    expected.first[matched] = pairs[lowest, 1]
    expected.on_first_boundary[matched] = ~inside[lowest]
    expected.on_any_boundary[pairs[~inside, 0]] = True
    return expected


def differing_pairs(found: Indices, expected: Indices) -> int:
    if np.array_equal(found, expected):
        return 0
    unshared = set(map(tuple, found.tolist())) ^ set(map(tuple, expected.tolist()))
    return len(unshared) or 1  # the same pairs, but repeated or out of order


def check_library(report: Report, name: str, trigon: TrigonLocator, queries: Points, hits: Indices) -> None:
    for exclude in (False, True):
        expected = expect(hits, len(queries), exclude)
        for path_name, path in simd_paths().items():
            label = f"{name}, {path_name}, boundary={'exclude' if exclude else 'include'}"
            found, flags = np.full(len(queries), -2, np.int32), ~expected.on_first_boundary
            trigon.first(queries, found, path, exclude, flags)
            wrong = (found != expected.first) | (flags != expected.on_first_boundary)
            report.check(f"{label}, match=first", np.count_nonzero(wrong))

            flags = ~expected.on_any_boundary
            wrong_pairs = differing_pairs(trigon.all(queries, path, exclude, flags), expected.pairs)
            wrong_flags = np.count_nonzero(flags != expected.on_any_boundary)
            report.check(f"{label}, match=all", wrong_pairs + wrong_flags)


def check_server(report: Report, name: str, queries: Points, expected: Expected) -> None:
    """With two threads, so that the batch is split."""
    route = f"/v1/layers/{name}/locate?select=index"
    with serve("--layer", f"{name}={datasets.path(name)}", threads=2) as server:
        found = np.frombuffer(server.exchange(post(route, BINARY, queries.tobytes())), "<i4")
        report.check(f"{name}, HTTP, binary", np.count_nonzero(found != expected.first))
        reply = json.loads(bytes(server.exchange(post(route, JSON, points_json(queries)))))
    found = np.array([-1 if match is None else match for match in reply["matches"]])
    flags = np.zeros(len(queries), bool)
    flags[reply["on_boundary"]] = True
    wrong = (found != expected.first) | (flags != expected.on_first_boundary)
    report.check(f"{name}, HTTP, JSON", np.count_nonzero(wrong))


def run(report: Report) -> None:
    for name in ("countries", "boroughs"):
        layer = datasets.layer(name)
        queries = hard_points(layer)
        hits = GeosLocator(layer, queries).hits()
        expected = expect(hits, len(queries), exclude=False)
        print(
            f"\n{name}: of {len(queries):,} points, {geos_name()} matches"
            f" {np.count_nonzero(expected.first >= 0):,},"
            f" {np.count_nonzero(expected.on_any_boundary):,} of them on a boundary"
        )
        check_library(report, f"{name}, edges", TrigonLocator(layer), queries, hits)
        check_library(report, f"{name}, triangles", TrigonLocator(layer, triangles=True), queries, hits)
        check_server(report, name, queries, expected)

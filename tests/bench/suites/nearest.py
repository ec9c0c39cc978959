"""the nearest region for points that match none, beside GEOS's STRtree"""

import itertools
from functools import partial

import numpy as np

from .. import datasets, points, regions
from ..locators import Distances, GeosLocator, Indices, TrigonLocator, geos_name
from ..regions import Points, Regions
from ..report import Report, figure

COUNT = 20_000
NODE_CAPACITIES = (2, 4, 10)
TARGET = 8
MOST_FOR_METRES = 2  # times the search in the plane
MOST_FOR_MORE_STRIPS = 3  # times as long, for ten times the strips
FAR = 2  # degrees from any land
TOLERANCE = 1e-11  # degrees; GEOS rounds at the scale of the coordinates


def unmatched(trigon: TrigonLocator, candidates: Points, beyond: float) -> Points:
    """The first COUNT that are in no region, and further than `beyond` from all."""
    found, distances = np.empty(len(candidates), np.int32), np.empty(len(candidates))
    trigon.first(candidates, found, 0)
    outside = candidates[(found < 0) & (np.abs(candidates[:, 1]) <= 90)]
    trigon.nearest(outside, found, distances)
    chosen: Points = outside[distances[: len(outside)] > beyond][:COUNT]
    if len(chosen) < COUNT:
        raise RuntimeError("too few points match nothing")
    return chosen


def arrange_geos(layer: Regions, queries: Points, capacity: int, as_lines: bool) -> GeosLocator:
    geos = GeosLocator(layer, queries, capacity)
    if as_lines:
        geos.prepare_rings()
    return geos


def tuned_geos(report: Report, layer: Regions, queries: Points) -> tuple[GeosLocator, str]:
    """GEOS in whichever arrangement is fastest on a sample of the points, and a note of it."""
    sample = queries[:1000]
    arrangements = list(itertools.product(NODE_CAPACITIES, (False, True)))
    trials = [
        partial(arrange_geos(layer, sample, *arrangement).nearest, np.empty(len(sample)))
        for arrangement in arrangements
    ]
    capacity, as_lines = arrangements[np.argmin(report.race(*trials))]
    note = f"{'lines' if as_lines else 'polygons'}, nodes of {capacity}"
    return arrange_geos(layer, queries, capacity, as_lines), note


def differences(geos: GeosLocator, expected: Distances, found: Indices, distances: Distances) -> int:
    """GEOS breaks ties anyhow, so another region than its own must be as near by its measure."""
    wrong = ~(np.abs(distances - expected) <= TOLERANCE)
    for point in np.flatnonzero(found != geos.found):
        wrong[point] |= geos.distance(int(point), int(found[point])) > expected[point] + TOLERANCE
    return int(np.count_nonzero(wrong))


def strips(report: Report) -> None:
    """A point lies in the boxes of half the strips, and no grid of bounded size parts their edges."""
    report.table("long diagonal strips, 100,000 over 10,000", "")
    x, y = np.random.default_rng(3).uniform(0, 10, (2, COUNT))
    queries = np.column_stack([x + y, 40 + y])
    found, distances = np.empty(COUNT, np.int32), np.empty(COUNT)
    layers = [regions.diagonal_strips(count) for count in (10_000, 100_000)]
    cold, hot = ([TrigonLocator(layer, triangles=is_hot) for layer in layers] for is_hot in (False, True))
    for name, runs in {
        "locate": [partial(one.first, queries, found, 0) for one in hot],
        "locate, no triangles": [partial(one.first, queries, found, 0) for one in cold],
        "nearest": [partial(one.nearest, queries, found, distances) for one in cold],
        "nearest in metres": [partial(one.nearest, queries, found, distances, True) for one in cold],
    }.items():
        few, many = report.race(*runs)
        expected = np.where(x * 10_000 % 1 < 0.5, x * 10_000 // 1, -1)
        if name.startswith("nearest"):
            expected = np.minimum((x * 10_000 + 0.25) // 1, 99_999)
        clear = np.abs(x * 10_000 % 1 - 0.75) > 1e-3  # of a tie to the millimetre
        report.check(name, np.count_nonzero((found != expected) & clear), quiet=True)
        report.amount(
            name, many / few, "times", MOST_FOR_MORE_STRIPS, f"{figure(many * 1e6 / COUNT)} µs a point"
        )


def run(report: Report) -> None:
    layer = datasets.layer("countries")
    trigon = TrigonLocator(layer)
    sets = {
        "just off a coast": unmatched(trigon, points.border(layer, 5 * COUNT), 0),
        "far out at sea": unmatched(trigon, points.uniform(layer, 5 * COUNT), FAR),
    }
    report.table(f"countries, each of {COUNT:,} points", geos_name())
    each = 1e6 / COUNT
    for name, queries in sets.items():
        geos, note = tuned_geos(report, layer, queries)
        found, distances, expected = np.empty(COUNT, np.int32), np.empty(COUNT), np.empty(COUNT)
        search = partial(trigon.nearest, queries, found, distances)
        peer, ours = report.race(partial(geos.nearest, expected), search)
        report.check(name, differences(geos, expected, found, distances), quiet=True)
        report.versus(name, ours * each, peer * each, "µs", TARGET, note)
        plane, metres = report.race(search, partial(search, metres=True))
        note = f"{figure(metres * each)} µs, median {np.median(distances):,.0f} m"
        report.amount(f"{name}, in metres", metres / plane, "times", MOST_FOR_METRES, note)
    strips(report)

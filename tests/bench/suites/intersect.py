"""the areas of 100,000 parcels in countries and in boroughs, beside GEOS; and ten times as many parcels"""

import json
import weakref
from ctypes import c_size_t, c_void_p
from functools import partial

import numpy as np

from .. import datasets, points
from ..locators import geos_name
from ..native_library import NativeLibrary
from ..regions import Points, Regions, compact_json
from ..report import Report, figure
from ..server import JSON, post, serve

PARCELS, BORDER_PARCELS, FACTOR = 100_000, 5_000, 10
KERNEL_TARGET, HTTP_TARGET, CLIP_TARGET, MOST_GROWTH = 20, 10, 2, 12
PIECE_VERTICES = (64, 512, 1 << 30)  # the last leaves GEOS's polygons whole
ROUTE = "/v1/layers/bench/intersect"

_trigon = NativeLibrary("trigon_intersector")
_geos = NativeLibrary("geos_intersector")


class Intersector:
    def __init__(self, library: NativeLibrary, layer: Regions, features: Regions, setting: int = 0) -> None:
        self._library, self._features = library, features
        self._handle = c_void_p(
            library.call("intersector_create", c_void_p, layer.view, features.view, setting)
        )
        weakref.finalize(self, library.call, "intersector_destroy", None, self._handle)

    def sums(self, clip: bool = False) -> Points:
        """For each feature, its overlaps' areas, each times one more than its region."""
        sums = np.zeros(self._features.view.region_count)
        self._library.call("intersector_run", None, self._handle, int(clip), sums)
        return sums

    def peak_bytes(self) -> int:
        return int(self._library.call("intersector_peak_bytes", c_size_t, self._handle))


def parcels(centres: Points, radius: float, decimals: int) -> Regions:
    """Of four to eight corners, about 50 metres across, and not all convex."""
    random = np.random.default_rng(5)
    corners = random.integers(4, 9, (len(centres), 1))
    steps = np.arange(8) + random.uniform(-0.3, 0.3, (len(centres), 8))
    angles = 2 * np.pi * (steps / corners + random.random((len(centres), 1)))
    offsets = (
        radius * random.uniform(0.6, 1, (len(centres), 8, 1)) * np.stack([np.cos(angles), np.sin(angles)], -1)
    )
    rings = (centres[:, None] + offsets).round(decimals)
    return Regions([[[ring[[*range(count), 0]]]] for ring, count in zip(rings, corners[:, 0].tolist())])


def differences(found: Points, expected: Points) -> int:
    return int(np.count_nonzero(np.abs(found - expected) > 1e-7 * np.median(expected[expected > 0])))


def in_kernel(
    report: Report, name: str, layer: Regions, features: Regions, has_targets: bool
) -> tuple[Points, list[float]]:
    """Returns GEOS's answer, and its best seconds without and with clipping."""
    ours = Intersector(_trigon, layer, features)
    peers = [Intersector(_geos, layer, features, most) for most in PIECE_VERTICES]
    expected, best = peers[-1].sums(), []
    for clip, target in (False, KERNEL_TARGET), (True, CLIP_TARGET):
        mine, *theirs = report.race(*(partial(one.sums, clip) for one in [ours, *peers]), slow=True)
        most = PIECE_VERTICES[int(np.argmin(theirs))]
        note = "GEOS's polygons whole" if most == PIECE_VERTICES[-1] else f"GEOS in pieces of {most}"
        label = f"{name}, {'clipped' if clip else 'areas'}"
        report.versus(label, mine * 1e3, min(theirs) * 1e3, "ms", target if has_targets else None, note)
        report.check(label, differences(ours.sums(clip), expected), quiet=True)
        best.append(min(theirs))
    return expected, best


def over_http(report: Report, layer: Regions, features: Regions, expected: Points, peer: list[float]) -> None:
    """The peer's time is still its kernel's, with nothing to read or write."""
    body = features.geojson()
    with serve("--store", ":memory:") as server:
        server.exchange(post("/v1/layers/bench", JSON, layer.geojson(), "PUT"))
        server.exchange(post("/v1/layers/parcels", JSON, body, "PUT"))
        stored = compact_json({"layer": "parcels"})
        for name, query, sent, theirs, target in (
            ("HTTP, a stored layer", "", stored, peer[0], HTTP_TARGET),
            ("HTTP, GeoJSON", "", body, peer[0], HTTP_TARGET),
            ("HTTP, GeoJSON, clipped", "&clip=true", body, peer[1], CLIP_TARGET),
        ):
            request = post(f"{ROUTE}?select=index{query}", JSON, sent)
            (seconds,) = report.race(partial(server.exchange, request))
            report.versus(name, seconds * 1e3, theirs * 1e3, "ms", target)
            found = np.zeros(len(expected))
            for pair in json.loads(bytes(server.exchange(request)))["pairs"]:
                found[pair["feature"]] += pair["area"] * (pair["match"] + 1)
            report.check(name, differences(found, expected), quiet=True)


def growth(report: Report, layer: Regions, sets: list[Regions]) -> None:
    report.table(f"{PARCELS:,} parcels in boroughs, and {FACTOR * PARCELS:,}", "")
    kernels = [Intersector(_trigon, layer, features) for features in sets]
    costs = [("kernel, time", report.race(*(one.sums for one in kernels), slow=True), 1e3, "ms")]
    costs.append(("kernel, memory", [one.peak_bytes() for one in kernels], 1e-6, "MB"))
    requests = [post(ROUTE, JSON, features.geojson()) for features in sets]
    with serve("--store", ":memory:") as usual, serve("--store", ":memory:") as large:
        runs = list(zip((usual, large), requests))
        for server, _ in runs:
            server.exchange(post("/v1/layers/bench", JSON, layer.geojson(), "PUT"))
        costs.append(("HTTP, memory", [server.peak_growth(request) for server, request in runs], 1e-6, "MB"))
        seconds = report.race(*(partial(server.exchange, request) for server, request in runs), slow=True)
        costs.append(("HTTP, time", seconds, 1e3, "ms"))
    for name, (small, big), scale, unit in costs:
        report.amount(
            name,
            big / small,
            "times",
            MOST_GROWTH,
            f"{figure(small * scale)} to {figure(big * scale)} {unit}",
        )


def run(report: Report) -> None:
    countries, boroughs = datasets.layer("countries"), datasets.layer("boroughs")
    for name, layer, centres, radius, decimals in (
        ("countries", countries, points.city(PARCELS), 0.0003, 7),
        ("boroughs", boroughs, points.new_york(boroughs, PARCELS), 100, 2),
    ):
        report.table(f"{PARCELS:,} parcels in {name}", geos_name())
        features = parcels(centres, radius, decimals)
        over_http(report, layer, features, *in_kernel(report, "kernel", layer, features, True))
        vertices = layer.points[np.random.default_rng(6).integers(len(layer.points), size=BORDER_PARCELS)]
        in_kernel(
            report,
            f"kernel, {BORDER_PARCELS:,} on borders",
            layer,
            parcels(vertices, radius, decimals),
            False,
        )
    sets = [parcels(points.new_york(boroughs, count), 100, 2) for count in (PARCELS, FACTOR * PARCELS)]
    growth(report, boroughs, sets)

"""points in polygons, beside GEOS: the kernel, HTTP, preparation and memory"""

import csv
import io
import json
from functools import partial
from itertools import product

import numpy as np

from .. import ROOT, datasets, points, regions
from ..locators import GeosLocator, Indices, TrigonLocator, geos_name, simd_paths
from ..regions import Points, Regions
from ..report import Report, figure
from ..server import BINARY, CSV, JSON, points_json, post, post_chunked, serve

ROUTE = "/v1/layers/bench/locate?select=index"
NODE_CAPACITIES = (4, 6, 10)
# Points, offsets and index. A layer's ids and keys come on top, which matters most for footprints.
BYTES_PER_VERTEX = {"map": 46, "footprints": 56, "crowded": 62, "with triangles": 200}

# The least ratios to GEOS: by kind of points for the kernel, and by content type for HTTP.
TARGETS = {"uniform": 40, "city": 40, "border": 12, JSON: 6, BINARY: 15}
# Higher ones for the charted layer, by kind of points or by the body's label.
CHARTED_TARGETS = {"border": 40, "JSON, 6 decimals": 25, "CSV, 6 decimals": 10, "binary": 50}
TARGETS_WITHOUT_TRIANGLES = {"city": 30, "border": 15}
PREPARATION_TARGETS = {"countries": 1}
CHARTED_LAYER = "countries"


def tuned_geos(report: Report, layer: Regions, queries: Points) -> GeosLocator:
    """GEOS with whichever size of tree node is fastest on a sample of the points."""
    trials = [GeosLocator(layer, queries[:50_000], capacity).first for capacity in NODE_CAPACITIES]
    return GeosLocator(layer, queries, NODE_CAPACITIES[np.argmin(report.race(*trials))])


def geos_answers(layer: Regions, queries: Points) -> Indices:
    geos = GeosLocator(layer, queries)
    geos.first()
    return geos.found


def compare(report: Report, name: str, found: Indices, expected: Indices) -> str:
    """Checks a timed answer against GEOS's, and returns a note of the hits."""
    report.check(name, np.count_nonzero(found != expected), quiet=True)
    return f"{np.count_nonzero(found >= 0):,} hits"


def kernel(report: Report, name: str, layer: Regions, kind: str, queries: Points) -> float:
    """Times every SIMD path with triangles and without, and returns GEOS's seconds.

    The targets are for the path chosen by default.
    """
    geos, cases = tuned_geos(report, layer, queries), list(product((True, False), simd_paths().items()))
    answers = [np.empty(len(queries), np.int32) for _ in cases]
    # Each case has its own index and points, so that none finds them cached by the one before.
    runs = [
        partial(TrigonLocator(layer, triangles=triangles).first, queries.copy(), found, path)
        for found, (triangles, (_, path)) in zip(answers, cases)
    ]
    peer, *times = report.race(geos.first, *runs)
    for (triangles, (path_name, path)), seconds, found in zip(cases, times, answers):
        row = f"kernel, {kind} points, {path_name}{'' if triangles else ', no triangles'}"
        target = None if path else (TARGETS if triangles else TARGETS_WITHOUT_TRIANGLES).get(kind)
        if name == CHARTED_LAYER and triangles and not path:
            target = CHARTED_TARGETS.get(kind, target)
        report.versus(row, seconds * 1e3, peer * 1e3, "ms", target, compare(report, row, found, geos.found))
    if name == CHARTED_LAYER:
        report.headline(f"Locate {kind} points, kernel", times[0], peer)
    return peer


def points_csv(queries: Points) -> bytes:
    rows = (f"{number},{x!r},{y!r}\n" for number, (x, y) in enumerate(queries.tolist()))
    return ("id,x,y\n" + "".join(rows)).encode()


def bodies(queries: Points) -> list[tuple[str, str, Points, bytes]]:
    """Each way to send the points: a label, the content type, the points as sent, and the body."""
    rounded = queries.round(6)
    return [
        ("JSON, 6 decimals", JSON, rounded, points_json(rounded)),
        ("JSON, all digits", JSON, queries, points_json(queries)),
        ("CSV, 6 decimals", CSV, rounded, points_csv(rounded)),
        ("binary", BINARY, queries, queries.tobytes()),
    ]


def read_reply(content_type: str, body: memoryview) -> Indices:
    if content_type == BINARY:
        return np.frombuffer(body, "<i4")
    if content_type == CSV:
        rows = csv.DictReader(io.StringIO(str(body, "utf-8")))
        return np.array([int(row["region_index"] or -1) for row in rows], np.int32)
    return np.array(
        [-1 if match is None else match for match in json.loads(bytes(body))["matches"]], np.int32
    )


def floor(report: Report, body: bytes, peer: float) -> None:
    """The time only to send the body. Past --max-body, a chunked one is read to its end and dropped.

    One sent to an unknown path is first gathered in memory, as for any route.
    """
    with serve("--max-body", "1K") as dropping, serve() as keeping:
        dropped, kept = report.race(
            partial(dropping.exchange, post_chunked(ROUTE, body), "413"),
            partial(keeping.exchange, post("/v1/nowhere", BINARY, body), "404"),
        )
    note = f"{figure(kept * 1e3)} ms if kept in memory"
    report.versus("floor: the same bytes, discarded", dropped * 1e3, peer * 1e3, "ms", note=note)


def http(report: Report, name: str, layer: Regions, kind: str, queries: Points) -> None:
    with serve("--layer", f"bench={datasets.path(name)}") as server:
        server.warm_up("bench", queries)
        for label, content_type, sent, body in bodies(queries):
            geos = tuned_geos(report, layer, sent)
            exchange = partial(server.exchange, post(ROUTE, content_type, body))
            peer, seconds = report.race(geos.first, exchange)
            row = f"HTTP, {kind} points, {label}"
            hits = compare(report, row, read_reply(content_type, exchange()), geos.found)
            target = (name == CHARTED_LAYER and CHARTED_TARGETS.get(label)) or TARGETS.get(content_type)
            report.versus(row, seconds * 1e3, peer * 1e3, "ms", target, f"{hits}, {len(body) / 1e6:.1f} MB")
            if name == CHARTED_LAYER:
                report.headline(f"Locate {kind} points, HTTP, {label}", seconds, peer)
            floor(report, body, peer)


def speed(report: Report, name: str, layer: Regions, sets: dict[str, Points]) -> None:
    report.table(f"{name}, a million points", geos_name())
    peer = min(kernel(report, name, layer, kind, queries) for kind, queries in sets.items())
    http(report, name, layer, "city", sets["city"])
    (seconds,) = report.race(partial(TrigonLocator, layer))
    row = "preparing, against GEOS's fastest million"
    report.versus(row, seconds * 1e3, peer * 1e3, "ms", PREPARATION_TARGETS.get(name))


def scattered(count: int, corners: int, radius: float) -> Regions:
    """Closed rings of uneven radius, strewn so that there is one to each unit of area."""
    random = np.random.default_rng(5)
    rings = regions.regular_ring(corners, radius) * random.uniform(0.8, 1, (count, corners, 1))
    rings = rings * random.uniform(0.5, 1, (count, 1, 1)) + random.uniform(0, count**0.5, (count, 1, 2))
    return Regions([[[ring]] for ring in np.concatenate([rings, rings[:, :1]], axis=1)])


def index_memory(
    report: Report, name: str, layer: Regions, at_most: float | None, triangles: bool = False
) -> None:
    prepare = partial(TrigonLocator, layer, triangles=triangles)
    (seconds,) = report.race(prepare, slow=len(layer.points) > points.MILLION)
    trigon, vertices = prepare(), len(layer.points)
    note = f"{figure(seconds * 1e3)} ms, peak {figure(trigon.peak_bytes / vertices)} B"
    report.amount(f"{name}, {vertices:,} vertices", trigon.bytes / vertices, "B", at_most, note)


def request_memory(report: Report, queries: Points) -> None:
    """Each body meets a new server with a small layer, whose heap has no freed room to hide growth in."""
    for label, content_type, _, body in bodies(queries):
        with serve("--layer", f"bench={ROOT / 'docs/examples/world-110m.geojson'}") as server:
            growth = server.peak_growth(post(ROUTE, content_type, body))
        target = 3 if content_type == JSON else None
        report.amount(f"city points, {label}", growth / len(body), "bodies", target, f"{growth / 1e6:.1f} MB")


def run(report: Report) -> None:
    countries, boroughs, city = datasets.layer("countries"), datasets.layer("boroughs"), points.city()
    sets = {"uniform": points.uniform(countries), "city": city, "border": points.border(countries)}
    speed(report, "countries", countries, sets)
    sets = {
        "uniform": points.uniform(boroughs),
        "city": points.new_york(boroughs),
        "border": points.border(boroughs),
    }
    speed(report, "boroughs", boroughs, sets)

    report.table("index memory per vertex", "")
    for name, layer in {"countries": countries, "boroughs": boroughs}.items():
        index_memory(report, name, layer, BYTES_PER_VERTEX["map"])
        index_memory(report, f"{name}, triangles", layer, BYTES_PER_VERTEX["with triangles"], triangles=True)
    index_memory(report, "footprints", scattered(points.MILLION, 4, 0.4), BYTES_PER_VERTEX["footprints"])
    index_memory(report, "overlapping zones", scattered(100_000, 40, 5), BYTES_PER_VERTEX["crowded"])
    for name, layer in {
        "circle": regions.circle(100_000),
        "comb": regions.comb(100_000),
        "slanted comb": regions.comb(100_000, angle=0.7),
        "1,000 nested squares": regions.nested(1000, 4),
        "1,000 nested 100-gons": regions.nested(1000, 100),
    }.items():
        index_memory(report, name, layer, BYTES_PER_VERTEX["crowded"])
        most = 3 * BYTES_PER_VERTEX["with triangles"]
        index_memory(report, f"{name}, triangles", layer, most, triangles=True)

    report.table("peak memory of a request", "")
    request_memory(report, city)

"""two threads beside one, with the same output: locate, preparation, collisions and Delaunay"""

import os
from functools import partial

import numpy as np

from .. import datasets, points
from ..locators import TrigonLocator
from ..regions import Points, Regions, compact_json
from ..report import Report
from ..server import BINARY, JSON, Server, points_json, post, serve
from .collide import SHAPES, collide, scene
from .locate import ROUTE, compare, geos_answers, read_reply
from .triangulate import delaunay, uniform

TARGET, DELAUNAY_TARGET = 1.7, 1.4
BATCH = 2 * points.MILLION
THREADS = (1, 2)


def show(report: Report, name: str, seconds: list[float], same: bool, at_least: float) -> None:
    one, two = seconds
    report.versus(name, two * 1e3, one * 1e3, "ms", at_least)
    report.check(f"{name}, the same output", int(not same), quiet=True)


def http(report: Report, name: str, servers: list[Server], request: bytes, at_least: float) -> memoryview:
    """The target is for the time between the request and the reply: no thread makes a client send faster."""
    seconds = report.race(*(partial(server.exchange, request) for server in servers))
    answering = report.turns(*(partial(server.answer_seconds, request) for server in servers))
    one, two = (server.exchange(request) for server in servers)
    show(report, f"{name}, answering", [min(times) for times in answering], one == two, at_least)
    report.versus(f"{name}, with transfer", seconds[1] * 1e3, seconds[0] * 1e3, "ms")
    return two


def locating(report: Report, servers: list[Server], layer: Regions) -> None:
    report.table(f"locating {BATCH:,} city points", "one thread")
    queries = points.city(BATCH).round(6)
    expected, found = geos_answers(layer, queries), [np.empty(BATCH, np.int32) for _ in THREADS]
    runs = [
        partial(TrigonLocator(layer, threads, triangles=True).first, queries.copy(), answers, 0)
        for threads, answers in zip(THREADS, found)
    ]
    show(report, "kernel", report.race(*runs), np.array_equal(found[0], found[1]), TARGET)
    for server in servers:
        server.warm_up("bench", queries)
    for name, content_type, body in (
        ("JSON", JSON, points_json(queries)),
        ("binary", BINARY, queries.tobytes()),
    ):
        reply = http(report, f"HTTP, {name}", servers, post(ROUTE, content_type, body), TARGET)
        compare(report, f"HTTP, {name}, against GEOS", read_reply(content_type, reply), expected)


def fingerprint(locator: TrigonLocator, queries: Points) -> tuple[int, bytes]:
    found = np.empty(len(queries), np.int32)
    locator.first(queries, found, 0)
    return locator.bytes, found.tobytes()


def preparing(report: Report, layers: dict[str, Regions]) -> None:
    report.table("preparing a layer", "one thread")
    for name, layer in layers.items():
        runs, queries = [partial(TrigonLocator, layer, threads) for threads in THREADS], points.border(layer)
        one, two = (fingerprint(prepare(), queries) for prepare in runs)
        show(report, f"{name}, kernel", report.race(*runs), one == two, TARGET)


def colliding(report: Report, servers: list[Server]) -> None:
    report.table(f"all pairs among {SHAPES:,} concave shapes", "one thread")
    shapes = scene()
    runs = [partial(collide, shapes, threads) for threads in THREADS]
    one, two = (find().pairs() for find in runs)
    show(report, "kernel", report.race(*runs), one == two, TARGET)
    body = compact_json({"shapes": [{"geometry": geometry} for geometry in shapes.geometries()]})
    http(report, "HTTP, JSON", servers, post("/v1/collide", JSON, body), TARGET)


def triangulating(report: Report, servers: list[Server]) -> None:
    report.table("Delaunay, a million points", "one thread")
    sites = uniform(points.MILLION)
    runs = [partial(delaunay, sites, threads) for threads in THREADS]
    one, two = (triangulate().triangles() for triangulate in runs)
    show(report, "kernel", report.race(*runs), np.array_equal(one, two), DELAUNAY_TARGET)
    http(report, "HTTP, binary", servers, post("/v1/triangulate", BINARY, sites.tobytes()), DELAUNAY_TARGET)


def run(report: Report) -> None:
    if len(os.sched_getaffinity(0)) < 2:
        print("\nSkipped: it needs two cores.")
        return
    layers = {name: datasets.layer(name) for name in ("countries", "boroughs")}
    flags = "--layer", f"bench={datasets.path('countries')}"
    with serve(*flags, threads=1) as one, serve(*flags, threads=2) as two:
        locating(report, [one, two], layers["countries"])
    preparing(report, layers)
    # With no cache, each request prepares its shapes anew.
    with serve("--cache-size", "0", threads=1) as one, serve("--cache-size", "0", threads=2) as two:
        colliding(report, [one, two])
        triangulating(report, [one, two])

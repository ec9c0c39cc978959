"""one point a request under wrk, beside /healthz and PostGIS's prepared statement under pgbench"""

import contextlib
import json
import os
import threading
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np

from .. import datasets, points
from ..generators import CONNECTIONS, Rate, pgbench, pinned, wrk
from ..load import square
from ..locators import Indices
from ..postgis import Postgis, checksum, postgis, probes, region_at
from ..regions import Points, compact_json
from ..report import Report, figure
from ..server import JSON, Server, post, serve
from .locate import ROUTE, compare, geos_answers

POINTS = 4096
SAMPLE = 10_000
HEALTHZ_RATIO, POSTGIS_RATIO = 0.9, 2.5
TRIANGLES = 1_000_000  # at least, in the mesh that is built meanwhile


def served_answers(server: Server, paths: list[str]) -> Indices:
    matches = (json.loads(bytes(server.exchange(post(path, JSON, b"", "GET"))))["match"] for path in paths)
    return np.array([-1 if match is None else match for match in matches], np.int32)


def prepared_answers(database: Postgis, size: int, queries: Points) -> Indices:
    calls = "".join(f"EXECUTE locate({x}, {y});\n" for x, y in queries.tolist())
    query = f"SELECT coalesce(({region_at(size, 'ST_Point($1, $2)')}), -1)"
    return np.array(database.sql(f"PREPARE locate AS {query};\n{calls}").split(), np.int32)


@contextlib.contextmanager
def meshing(report: Report, server: Server) -> Iterator[None]:
    """Keeps a compute thread busy, with requests and replies too small to occupy the sockets."""
    job = {"geometry": square(0, 0), "min_angle": 30, "max_area": 1 / TRIANGLES}
    request, stop = post("/v1/meshes/large", JSON, compact_json(job), "PUT"), threading.Event()

    def build() -> list[int]:
        counts = []
        while not stop.is_set():
            counts.append(json.loads(bytes(server.exchange(request)))["triangles"])
        return counts

    with ThreadPoolExecutor(1) as executor:
        builder = executor.submit(build)
        try:
            yield
        finally:
            stop.set()
    report.check("a large mesh was built", int(min(builder.result(), default=0) < TRIANGLES), quiet=True)


def median(report: Report, name: str, runs: list[Rate]) -> Rate:
    """Of each figure over the runs. Any error in any run fails."""
    report.check(f"{name}, failed requests", sum(run.errors for run in runs), quiet=True)
    return Rate(*np.median(runs, axis=0))


def show(report: Report, name: str, ours: Rate, peer: Rate, at_least: float | None = None) -> None:
    rates = f"{figure(ours.per_second)} to {figure(peer.per_second)} a second"
    report.versus(
        f"{name}, time a request", 1e6 / ours.per_second, 1e6 / peer.per_second, "µs", at_least, rates
    )
    report.versus(f"{name}, p50", ours.p50, peer.p50, "µs")
    report.versus(f"{name}, p99", ours.p99, peer.p99, "µs")
    if peer.server_microseconds:
        report.versus(
            f"{name}, server's CPU a request", ours.server_microseconds, peer.server_microseconds, "µs"
        )


def measure(report: Report, server: Server, database: Postgis, queries: Points, size: int) -> None:
    paths = [f"{ROUTE}&x={x:.6f}&y={y:.6f}" for x, y in queries.tolist()]
    expected = geos_answers(datasets.layer("countries"), queries)
    compare(report, "Trigon's regions", served_answers(server, paths), expected)
    compare(report, "PostGIS's regions", prepared_answers(database, size, queries), expected)
    locate = partial(wrk, server, paths)
    runs = report.turns(
        locate,
        partial(wrk, server, ["/healthz"]),
        partial(pgbench, database, region_at(size, "ST_Point(:x, :y)"), queries),
        slow=True,
    )
    ours, health, peer = (median(report, *named) for named in zip(("locate", "/healthz", "PostGIS"), runs))
    with meshing(report, server):
        (busy,) = report.turns(locate, slow=True)

    title = f"one city point, {CONNECTIONS} connections"
    report.table(title, "/healthz")
    show(report, "GET", ours, health, HEALTHZ_RATIO)
    report.table(f"{title}, pieces of {size}", database.name)
    show(report, "GET", ours, peer, POSTGIS_RATIO)
    report.headline("Locate one point a request", 1 / ours.per_second, 1 / peer.per_second)
    report.table("while a large mesh is built on the same core", "otherwise")
    show(report, "GET", median(report, "while meshing", busy), ours._replace(server_microseconds=0))


def run(report: Report) -> None:
    """Both servers keep to one core, and both clients to another if there is one."""
    cores, queries = os.sched_getaffinity(0), points.city(SAMPLE).round(6)
    flags = "--store", ":memory:", "--layer", f"bench={datasets.path('countries')}"
    with pinned({min(cores)}), postgis(datasets.layer("countries")) as database, serve(*flags) as server:
        database.load_points("sample", queries)
        size = database.fastest_size(lambda size: checksum(probes("sample", size)), report.rounds)
        with pinned({max(cores)}):
            server.warm_up("bench", points.city())
            measure(report, server, database, queries[:POINTS], size)

"""small requests while every thread is on a long job, and while the store is locked"""

import contextlib
import itertools
import json
import socket
import sqlite3
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np

from .. import ROOT
from ..report import Report
from ..server import BINARY, JSON, PATIENCE, Server, points_json, post, serve

THREADS = 2
REQUESTS = 200  # of each kind, in each round
PAUSE = 0.001  # seconds between requests, so that each finds the server's threads asleep
WAITING_WRITERS = 6
MOST_OVER_IDLE = 10
WORLD = ROOT / "docs" / "examples" / "world-110m.geojson"
LONG_JOB = b'{"geometry":[[0,0],[1,0],[1,1],[0,1]],"max_area":1e-6,"min_angle":30}'

Requests = dict[str, Callable[[], bytes]]


def always(request: bytes) -> Callable[[], bytes]:
    return lambda: request


def queries(count: int) -> bytes:
    points = np.random.default_rng(count).uniform((-180, -90), (180, 90), (count, 2))
    return post("/v1/layers/world/locate", JSON, points_json(points))


def small_reads() -> Requests:
    return {
        "a one-point GET": always(post("/v1/layers/world/locate?x=2&y=48", JSON, b"", "GET")),
        "a 250-point locate": always(queries(250)),
        "a one-point sample": always(post("/v1/meshes/field/sample", JSON, b'{"points":[[0.5,0.5]]}')),
        "a GET of one region": always(post("/v1/layers/world/regions/7", JSON, b"", "GET")),
    }


def region_put(size: int) -> bytes:
    ring = json.dumps([[0, 0], [size, 0], [0, size]]).encode()
    return post("/v1/layers/fences/regions/yard", JSON, ring, "PUT")


def keep_sending(address: tuple[str, int], request: bytes, stop: threading.Event) -> None:
    """Sends the request again each time that its reply begins, and leaves once it is told to stop."""
    while not stop.is_set():
        with socket.create_connection(address, PATIENCE) as connection:
            connection.sendall(request)
            connection.settimeout(0.2)
            while not stop.is_set():
                with contextlib.suppress(TimeoutError):
                    connection.recv(1)
                    break


@contextlib.contextmanager
def clients(server: Server, request: bytes, count: int) -> Iterator[None]:
    stop = threading.Event()
    senders = [
        threading.Thread(target=keep_sending, args=(server.address, request, stop)) for _ in range(count)
    ]
    for sender in senders:
        sender.start()
    try:
        time.sleep(0.1)
        yield
    finally:
        stop.set()
        for sender in senders:
            sender.join()
        time.sleep(0.5)  # for the server to notice, and cancel their jobs


@contextlib.contextmanager
def locked(server: Server, store: Path) -> Iterator[None]:
    with contextlib.closing(sqlite3.connect(store, PATIENCE, isolation_level=None)) as holder:
        holder.execute("BEGIN IMMEDIATE")
        with clients(server, region_put(1), WAITING_WRITERS):
            yield


def compare(
    report: Report,
    server: Server,
    requests: Requests,
    trouble: Callable[[], contextlib.AbstractContextManager[None]],
) -> None:
    idle: dict[str, list[float]] = {name: [] for name in requests}
    troubled: dict[str, list[float]] = {name: [] for name in requests}

    def measure(times: dict[str, list[float]]) -> None:
        for name, request in list(requests.items()) * REQUESTS:
            time.sleep(PAUSE)
            times[name].append(server.seconds(request()) * 1e3)

    for _ in range(report.rounds):
        measure(idle)
        with trouble():
            measure(troubled)
    for name in requests:
        calm, worst = (float(np.percentile(times[name], 99)) for times in (idle, troubled))
        report.amount(name, worst / calm, "times", MOST_OVER_IDLE, f"{worst:.2f} ms, idle {calm:.2f}")


def run(report: Report) -> None:
    with tempfile.TemporaryDirectory() as folder:
        store = Path(folder, "stalls.db")
        with serve("--store", str(store), threads=THREADS) as server:
            for layer in "world", "fences":
                server.upload(layer, WORLD)
            field = np.random.default_rng(1).random((100_000, 2)).tobytes()
            server.exchange(post("/v1/meshes/field", BINARY, field, "PUT"))
            sizes = itertools.count(2)

            report.table("p99 over idle, with every thread on a long job", "")
            long_job = post("/v1/triangulate", JSON, LONG_JOB)
            requests = {**small_reads(), "a region PUT": lambda: region_put(next(sizes))}
            compare(report, server, requests, lambda: clients(server, long_job, 2 * THREADS))

            report.table("p99 over idle, with the store locked", "")
            requests = {**small_reads(), "a 20,000-point locate": always(queries(20_000))}
            compare(report, server, requests, lambda: locked(server, store))

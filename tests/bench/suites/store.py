"""Durable edits of a large mesh, through HTTP with an SQLite store"""

import json
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

import numpy as np

from ..points import MILLION
from ..report import Report
from ..server import BINARY, JSON, post, serve

SMALL = 10_000
PATCHES = 200  # in each round
MOST_OVER_SMALL = 3


def stored_bytes(store: Path) -> int:
    with closing(sqlite3.connect(store)) as database:
        return int(database.execute("SELECT sum(length(bytes)) FROM trigon_pieces").fetchone()[0])


def meshes(report: Report, store: Path) -> None:
    report.table("a PATCH that inserts one vertex", "")
    generator = np.random.default_rng(2)
    seconds: dict[int, list[float]] = {MILLION: [], SMALL: []}
    added = dict.fromkeys(seconds, 0)
    with serve("--store", str(store)) as server:
        for count in seconds:
            server.exchange(
                post(f"/v1/meshes/{count}", BINARY, generator.random((count, 2)).tobytes(), "PUT")
            )
        for count in list(seconds) * report.rounds:
            before = stored_bytes(store)
            for point in generator.random((PATCHES, 2)).tolist():
                body = json.dumps({"insert": [point]}).encode()
                seconds[count].append(server.seconds(post(f"/v1/meshes/{count}", JSON, body, "PATCH")))
            added[count] += stored_bytes(store) - before
    for count, times in seconds.items():
        note = f"mean {np.mean(times) * 1e3:.2f}, worst {max(times) * 1e3:.1f}"
        report.amount(f"{count:,} vertices, median", float(np.median(times)) * 1e3, "ms", note=note)
        report.amount(
            f"{count:,} vertices, added to the store", added[count] / len(times), "B", note="rows' contents"
        )
    ratio = float(np.median(seconds[MILLION]) / np.median(seconds[SMALL]))
    report.amount(f"a million against {SMALL:,}", ratio, "times", MOST_OVER_SMALL)


def run(report: Report) -> None:
    with tempfile.TemporaryDirectory() as folder:
        meshes(report, Path(folder, "meshes.db"))

"""A generated layer's upload to an SQLite store, and the restarts after it."""

import contextlib
import shutil
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from . import BUILD, baseline
from .generated import Footprints
from .report import Report
from .server import BINARY, JSON, Server, points_json, post, serve

PROBES = 20_000


class Upload(NamedTuple):
    summary: dict[str, Any]
    seconds: float
    anonymous_bytes: int  # the peak of RssAnon, through the upload and a query


@contextlib.contextmanager
def serve_build(build: Path, store: Path | str, *flags: str) -> Iterator[Server]:
    """Today's server or the first release's, on one thread."""
    own_flags = baseline.FLAGS if build == baseline.BUILD else ()
    with serve("--store", str(store), *own_flags, *flags, build=build) as server:
        yield server


class StoredFootprints:
    """One build's store, with the layer `town` in it."""

    def __init__(self, report: Report, folder: Path, count: int, build: Path = BUILD, *flags: str) -> None:
        self._report, self._build, self._flags = report, build, flags
        self._name = f"{count:,} footprints{'' if build == BUILD else f', {baseline.COMMIT}'}"
        self._store = folder / f"{build.name}-{count}.db"
        self._segments = Path(f"{self._store}-segments")
        self._layer = Footprints(count)
        self._queries, self._expected = self._layer.probe(PROBES)
        file = self._layer.write(folder / "town.json")
        self.file_bytes = file.stat().st_size
        with serve_build(build, self._store, *flags) as server, server.anonymous_samples() as samples:
            started = time.perf_counter()
            summary = server.upload("town", file)
            seconds = time.perf_counter() - started
            if "code" in summary:
                raise RuntimeError(f"{self._name} were refused: {summary['detail']}")
            self._check(server, "uploaded", len(self._queries))
        file.unlink()
        self.upload = Upload(summary, seconds, max(samples))

    def restart(self) -> float:
        """Seconds from starting the process to its answer for ten points. The files are in the page cache."""
        with serve_build(self._build, self._store, *self._flags) as server:
            self._check(server, "the first answer", 10)
            seconds = time.perf_counter() - server.launched
            self._check(server, "after a restart", len(self._queries))
        return seconds

    def start_new_replica(self) -> float:
        """As `restart`, with no segment files."""
        shutil.rmtree(self._segments)
        return self.restart()

    def disk_bytes(self) -> tuple[int, int]:
        """Of the store, and of the segment files."""
        return self._store.stat().st_size, sum(file.stat().st_size for file in self._segments.iterdir())

    def locate(self, count: int) -> tuple[list[float], int]:
        """Seconds for so many points, as binary and as JSON; and the anonymous memory before them."""
        points, expected = self._layer.probe(count)
        bodies = (BINARY, points.tobytes()), (JSON, points_json(points))
        requests = [post("/v1/layers/town/locate?select=index", *body) for body in bodies]
        with serve_build(self._build, self._store, *self._flags) as server:
            self._check(server, "the first answer", 10)
            idle = server.memory("RssAnon")
            differences = np.count_nonzero(server.locate("town", points) != expected)
            self._report.check(f"{self._name}, {count:,} points", differences, quiet=True)
            return self._report.race(*(partial(server.exchange, one) for one in requests), slow=True), idle

    def _check(self, server: Server, when: str, count: int) -> None:
        differences = np.count_nonzero(server.locate("town", self._queries[:count]) != self._expected[:count])
        self._report.check(f"{self._name}, {when}", differences, quiet=True)

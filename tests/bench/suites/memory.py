"""resident memory with --max-memory full, and a CSV file far larger than it"""

import itertools
import socket
import tempfile
import time

from .. import ROOT
from ..report import Report
from ..server import JSON, Server, post, serve

MEBIBYTE = 1 << 20
BUDGET_MEBIBYTES = 512
CSV_BUDGET_MEBIBYTES = 200
CSV_BYTES = 2200 * MEBIBYTE
CSV_HEADER = b"trip,lon,lat,note\n"


def padded_layer(size: int) -> bytes:
    geometry = b'{"type":"Polygon","coordinates":[[[0,0],[1,0],[1,1],[0,0]]]}'
    return b'{"type":"Feature","geometry":%s,"properties":{"note":"%s"}}' % (geometry, b"x" * size)


def fill(server: Server, prefix: str, size: int) -> list[str]:
    """Stores layers until one is refused, and returns their paths."""
    paths = (f"/v1/layers/{prefix}{count}" for count in itertools.count())
    body = padded_layer(size)

    def is_stored(path: str) -> bool:
        return b"out_of_memory" not in bytes(server.exchange(post(path, JSON, body, "PUT"), status=""))

    return list(itertools.takewhile(is_stored, paths))


def measure_full_budget(report: Report) -> None:
    """Small layers leave holes in the heap, and the large ones end just past a huge page."""
    flags = "--store", ":memory:", "--index-dir", "/dev/null/none", "--max-memory", f"{BUDGET_MEBIBYTES}M"
    with serve(*flags, threads=2) as server, server.anonymous_samples() as samples:
        for path in fill(server, "small", 500_000)[::3]:
            server.exchange(post(path, JSON, padded_layer(0), "PUT"))
        fill(server, "large", 2 * MEBIBYTE + 50_000)
    report.table(f"--max-memory {BUDGET_MEBIBYTES}M, filled with layers in memory", "")
    report.amount("peak anonymous memory", max(samples) / MEBIBYTE, "MiB", 1.1 * BUDGET_MEBIBYTES)


def count_tagged_lines(server: Server, rows: bytes, repeats: int) -> int:
    head = "POST /v1/layers/world/locate HTTP/1.1\r\nHost: localhost\r\nContent-Type: text/csv\r\n"
    head += f"Connection: close\r\nContent-Length: {len(CSV_HEADER) + len(rows) * repeats}\r\n\r\n"
    with socket.create_connection(server.address) as connection, connection.makefile("rb") as reply:
        connection.sendall(head.encode() + CSV_HEADER)
        for _ in range(repeats):
            connection.sendall(rows)
        while reply.readline().strip():
            pass
        return sum(piece.count(b"\n") for piece in iter(lambda: reply.read(MEBIBYTE), b""))


def measure_large_csv(report: Report) -> None:
    count = 100_000
    rows = b"".join(
        b'%d,%.6f,%.6f,"%s"\n' % (row, row * 0.618034 % 360 - 180, row * 0.414214 % 180 - 90, b"a, b" * 16)
        for row in range(count)
    )
    repeats = CSV_BYTES // len(rows)
    world = ROOT / "docs" / "examples" / "world-110m.geojson"
    flags = "--store", ":memory:", "--max-memory", f"{CSV_BUDGET_MEBIBYTES}M", "--layer", f"world={world}"
    with tempfile.TemporaryDirectory() as folder, serve(*flags, "--index-dir", folder, threads=2) as server:
        with server.anonymous_samples() as samples:
            started = time.perf_counter()
            lines = count_tagged_lines(server, rows, repeats)
            seconds = time.perf_counter() - started
    report.table(f"a CSV of {len(rows) * repeats / 1e9:.1f} GB, --max-memory {CSV_BUDGET_MEBIBYTES}M", "")
    report.amount("upload, tagging and download", seconds, "s", note=f"{count * repeats:,} rows, once")
    report.amount("peak anonymous memory", max(samples) / MEBIBYTE, "MiB", CSV_BUDGET_MEBIBYTES)
    report.check("lines of the tagged file", abs(lines - 1 - count * repeats))


def run(report: Report) -> None:
    measure_full_budget(report)
    measure_large_csv(report)

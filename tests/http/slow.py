"""A job that is cheap to send and takes far longer than any test waits."""

import json
import os
from pathlib import Path

from harness import OCTETS, wait_until
from shapes import box, collection, feature, packed, polygon

TARGET = "/v1/layers/stack/locate?boundary=exclude"
# Every point is on the boundary of every region, so each must be ruled out by each.
STACK = collection(*[feature(polygon(box(0, 0, 1 + i, 1 + i))) for i in range(2000)])
POINTS = packed([[0, 0]]) * 1_000_000
# Quick, but with too large a body to be tried on an event loop.
QUEUED = json.dumps({"regions": box(0, 0, 2, 2), "points": [[1, 1]]}).ljust(100_000)


def cpu_seconds(server):
    fields = Path(f"/proc/{server.process.pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def begin(server):
    """Returns the job's connection once the job is running."""
    connection = server.connect()
    connection.send("POST", TARGET, POINTS, OCTETS)
    before = cpu_seconds(server)
    wait_until(lambda: cpu_seconds(server) > before + 0.15)
    return connection

"""what gzip costs a million-point locate, beside the same request without it"""

import gzip
import time
from functools import partial

from .. import datasets, points
from ..report import Report, figure
from ..server import post, serve
from .locate import ROUTE, bodies

MOST_FOR_GZIP_REPLY = {"JSON, 6 decimals": 1.3, "CSV, 6 decimals": 1.8}


def with_header(request: bytes, header: str) -> bytes:
    return request.replace(b"\r\n", f"\r\n{header}\r\n".encode(), 1)


def run(report: Report) -> None:
    report.table("countries, a million city points, against no gzip", "")
    with serve("--layer", f"bench={datasets.path('countries')}") as server:
        server.warm_up("bench", points.city())
        for label, content_type, _, body in bodies(points.city()):
            request, packed = post(ROUTE, content_type, body), gzip.compress(body, 1)
            plain, deflated, inflated = (
                partial(server.exchange, request),
                partial(server.exchange, with_header(request, "Accept-Encoding: gzip, identity;q=0")),
                partial(
                    server.exchange, with_header(post(ROUTE, content_type, packed), "Content-Encoding: gzip")
                ),
            )
            peer, out, into = (seconds * 1e3 for seconds in report.race(plain, deflated, inflated))
            expected, reply, started = bytes(plain()), bytes(deflated()), time.perf_counter()
            report.check(f"{label}, gzip reply", int(gzip.decompress(reply) != expected), quiet=True)
            client = figure((time.perf_counter() - started) * 1e3)
            report.check(f"{label}, gzip body", int(inflated() != expected), quiet=True)
            note = f"{len(expected) / 1e6:.1f} to {len(reply) / 1e6:.1f} MB, inflated in {client} ms"
            report.amount(f"{label}, gzip reply", out / peer, "times", MOST_FOR_GZIP_REPLY.get(label), note)
            note = f"{len(body) / 1e6:.1f} to {len(packed) / 1e6:.1f} MB"
            report.amount(f"{label}, gzip body", into / peer, "times", note=note)

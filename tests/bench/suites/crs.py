"""what converting a million query points adds to a request, beside PROJ alone"""

import ctypes
from functools import partial

import numpy as np

from .. import datasets
from ..native_library import NativeLibrary
from ..points import MILLION
from ..regions import Points
from ..report import Report
from ..server import BINARY, post, serve

TARGET, THREADS_TARGET = 1 / 1.2, 1.7
SYSTEMS = {"EPSG:2263": "Lambert", "EPSG:32618": "UTM", "EPSG:3857": "Web Mercator"}


def convert(proj: NativeLibrary, operation: ctypes.c_void_p, degrees: Points, into: Points) -> None:
    into[:] = degrees
    proj.call("converter_run", None, operation, into, len(into))


def run(report: Report) -> None:
    proj = NativeLibrary("proj_converter")
    degrees = np.random.default_rng(1).uniform((-74.26, 40.49), (-73.7, 40.92), (MILLION, 2))
    projected, regions = degrees.copy(), datasets.path("boroughs").read_bytes()
    report.table("boroughs, a million points as binary", "PROJ alone")
    with serve(threads=1) as one, serve(threads=2) as two:
        for code, name in SYSTEMS.items():
            for server in one, two:
                server.exchange(post(f"/v1/layers/bench?crs=EPSG:2263&to_crs={code}", BINARY, regions, "PUT"))
            operation = ctypes.c_void_p(proj.call("converter_create", ctypes.c_void_p, code.encode()))
            alone = partial(convert, proj, operation, degrees, projected)
            alone()
            plain = post("/v1/layers/bench/locate", BINARY, projected.tobytes())
            converting = post("/v1/layers/bench/locate?crs=EPSG:4326", BINARY, degrees.tobytes())
            peer, without, single, double = report.race(
                alone,
                partial(one.exchange, plain),
                partial(one.exchange, converting),
                partial(two.exchange, converting),
            )
            expected = np.frombuffer(one.exchange(plain), "<i4").copy()
            found = np.frombuffer(two.exchange(converting), "<i4")
            report.check(name, int(np.count_nonzero(found != expected)), quiet=True)
            note = f"the request takes {single * 1e3:.0f} ms"
            report.versus(f"to {name}", (single - without) * 1e3, peer * 1e3, "ms", TARGET, note)
            report.at_least(f"to {name}, two threads", single / double, "times", THREADS_TARGET)
            proj.call("converter_destroy", None, operation)

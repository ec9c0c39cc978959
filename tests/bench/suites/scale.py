"""time and memory at ten times the usual size: points to locate and to triangulate, vertices and fences"""

from collections.abc import Sequence
from functools import partial

import numpy as np

from .. import ROOT, datasets, points
from ..locators import Flags, TrigonLocator
from ..regions import Points, Regions
from ..report import Report, clock, figure
from ..server import BINARY, JSON, points_json, post, serve
from ..triangulators import CgalMesh, CgalSites
from . import triangulate
from .collide import scene
from .locate import ROUTE, compare, geos_answers, read_reply

FACTOR = 10
MOST_TIME, MOST_MEMORY = 13, 11
MOST_DELAUNAY_TIME = 12
FENCES = 10_000
SAMPLE = 100_000
SMALL_LAYER = ROOT / "docs/examples/world-110m.geojson"


def show(
    report: Report, name: str, seconds: Sequence[float], sizes: Sequence[int], most_time: float = MOST_TIME
) -> None:
    """Each sequence has the usual size's cost, then the large one's."""
    for cost, (usual, large), scale, unit, most in (
        ("time", seconds, 1e3, "ms", most_time),
        ("memory", sizes, 1e-6, "MB", MOST_MEMORY),
    ):
        note = f"{figure(usual * scale)} to {figure(large * scale)} {unit}"
        report.amount(f"{name}, {cost}", large / usual, "times", most, note)


def request_memory(request: bytes, *flags: str) -> int:
    """In a new server, whose heap has no freed room to hide growth in."""
    with serve("--store", ":memory:", *flags) as server:
        return server.peak_growth(request)


def locating(report: Report, layer: Regions) -> None:
    """The large batch is the usual one ten times over."""
    report.table("locating a million city points, and ten", "")
    queries = points.city().round(6)
    expected, text = np.tile(geos_answers(layer, queries), FACTOR), points_json(queries)
    positions = text.removeprefix(b'{"points":[').removesuffix(b"]}")
    for name, content_type, bodies in (
        ("JSON", JSON, (b'{"points":[%b]}' % b",".join([positions] * times) for times in (1, FACTOR))),
        ("binary", BINARY, (queries.tobytes() * times for times in (1, FACTOR))),
    ):
        requests = [post(ROUTE, content_type, body) for body in bodies]
        with serve("--layer", f"bench={datasets.path('countries')}") as server:
            server.warm_up("bench", queries)
            seconds = report.race(*(partial(server.exchange, request) for request in requests), slow=True)
            compare(report, name, read_reply(content_type, server.exchange(requests[1])), expected)
        sizes = [request_memory(request, "--layer", f"bench={SMALL_LAYER}") for request in requests]
        show(report, f"HTTP, {name}", seconds, sizes)


def within(places: Points, margin: float) -> Flags:
    """Whether each is this close to the middle of the unit square, in both x and y."""
    near: Flags = (np.abs(places - 0.5) < margin).all(axis=-1)
    return near


def triangulating(report: Report) -> None:
    """Delaunay triangles are local, so CGAL needs only the points around those that are compared."""
    report.table("triangulating a million points, and ten", "")
    usual, large = (triangulate.uniform(times * points.MILLION) for times in (1, FACTOR))
    sizes = [triangulate.delaunay(usual).peak_bytes]
    mesh = triangulate.delaunay(large)
    sizes.append(mesh.peak_bytes)
    triangles = mesh.triangles()
    ours = large[triangles[within(large, 0.05)[triangles].all(axis=1)]]
    around = CgalMesh(CgalSites(large[within(large, 0.06)])).corners()
    peer = around[within(around, 0.05).all(axis=1)]
    triangulate.compare(report, "the middle of ten million points", ours, peer, unique=True)
    del mesh, triangles
    runs = (partial(triangulate.delaunay, sites) for sites in (usual, large))
    seconds = report.race(*runs, slow=True)
    show(report, "kernel", seconds, sizes, MOST_DELAUNAY_TIME)


def preparing(report: Report, title: str, layers: list[Regions]) -> None:
    report.table(title, "")
    seconds = report.race(*(partial(TrigonLocator, layer) for layer in layers), slow=True)
    show(report, "kernel", seconds, [TrigonLocator(layer).peak_bytes for layer in layers])
    requests = [post("/v1/layers/bench", JSON, layer.geojson(), "PUT") for layer in layers]
    # Each has a server of its own, so that the usual one's time has no freeing of the large one in it.
    with serve("--store", ":memory:") as usual, serve("--store", ":memory:") as large:
        uploads = list(zip((usual, large), requests))
        sizes = [server.peak_growth(request) for server, request in uploads]
        runs = report.turns(
            *(partial(clock, partial(server.exchange, request)) for server, request in uploads), slow=True
        )
        queries = np.vstack([points.uniform(layers[1], SAMPLE), points.border(layers[1], SAMPLE)])
        found = read_reply(BINARY, large.exchange(post(ROUTE, BINARY, queries.tobytes())))
    compare(report, title, found, geos_answers(layers[1], queries))
    show(report, "HTTP, PUT of GeoJSON", [min(times) for times in runs], sizes)


def side_by_side(layer: Regions) -> Regions:
    """Ten copies, in five rows of two."""
    shifts = [np.ptp(layer.points, axis=0).round(-1) * 1.25 * divmod(copy, 5) for copy in range(FACTOR)]
    return Regions(
        [
            [[(ring + shift).round(7) for ring in polygon] for polygon in region]
            for shift in shifts
            for region in layer.nested_rings()
        ]
    )


def run(report: Report) -> None:
    countries = datasets.layer("countries")
    locating(report, countries)
    triangulating(report)
    worlds = side_by_side(countries)
    preparing(
        report,
        f"a layer of {len(countries.points):,} vertices, and {len(worlds.points):,}",
        [countries, worlds],
    )
    preparing(report, f"{FENCES:,} fences, and {FACTOR * FENCES:,}", [scene(FENCES), scene(FACTOR * FENCES)])

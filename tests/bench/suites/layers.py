"""what a layer costs to make, hold, query, restart and edit, beside GEOS and the first release"""

import tempfile
from functools import partial
from pathlib import Path
from statistics import fmean, median

import numpy as np

from .. import BUILD, baseline, datasets, fences, points
from ..baseline import COMMIT, BaselineLocator
from ..generated import Footprints, Zones
from ..locators import GeosLocator, Indices, TrigonLocator, geos_name
from ..regions import Points, Regions, regular_ring
from ..report import Report, clock, figure
from ..restarts import StoredFootprints, serve_build
from ..server import BINARY, JSON, points_json, post
from .locate import NODE_CAPACITIES, ROUTE, compare, geos_answers, read_reply, tuned_geos

BUILDS = BUILD, baseline.BUILD
FOOTPRINTS, ZONES, NESTED_RINGS = points.MILLION, 100_000, 1000
PROBES = 5000
FEW_POINTS = 30_000
# Without a limit, the first release would take all the machine's memory for the zones.
SIZES_BUDGET = "4G"
SMALL_BUDGET, SMALL_LAYER = 64 << 20, 20_000

# The most bytes for each vertex.
COUNTRIES_BYTES, OTHER_BYTES = 48, 64
# The least ratios to the first release, to GEOS with the cache off, and of an upload to an edit.
PREPARING, PUTTING, PUT_MEMORY, RESTARTING = 4, 2.5, 2, 10
UNCACHED = {"city": 30, "border": 15}
EDITING = {"median": 100, "mean": 100, "worst": 20}


def size_row(
    report: Report, name: str, file: Path, vertices: int, probe: tuple[Points, Indices], most: int
) -> None:
    summaries = []
    for build in BUILDS:
        with serve_build(build, ":memory:", "--max-memory", SIZES_BUDGET) as server:
            summaries.append(server.upload("sized", file))
            if "bytes" in summaries[-1]:
                compare(report, f"{name}, {build.name}", server.locate("sized", probe[0]), probe[1])
    ours, old = summaries
    if "bytes" not in ours:
        report.check(f"{name} load ({ours['detail']})", 1)
        return
    before = f"{figure(old['bytes'] / vertices)} B" if "bytes" in old else f"{old['code']} in {SIZES_BUDGET}"
    report.amount(name, ours["bytes"] / vertices, "B", most, f"{COMMIT}: {before}")


def sizes(report: Report, folder: Path, countries: Regions) -> None:
    """A vertex is a position of the file, so a ring's closing one counts."""
    report.table("bytes a vertex, with no properties or cache", "")
    file = folder / "sized.json"
    closed = [*range(100), 0]
    nested = Regions([[[regular_ring(100, radius + 1)[closed]]] for radius in range(NESTED_RINGS)])
    for name, layer, most in (
        ("countries", countries, COUNTRIES_BYTES),
        (f"{NESTED_RINGS:,} nested 100-gons", nested, OTHER_BYTES),
    ):
        file.write_bytes(layer.geojson())
        queries = points.border(layer, PROBES)
        size_row(report, name, file, len(layer.points), (queries, geos_answers(layer, queries)), most)
    for name, generated in (
        (f"{FOOTPRINTS:,} footprints", Footprints(FOOTPRINTS)),
        (f"{ZONES:,} overlapping zones", Zones(ZONES)),
    ):
        size_row(
            report, name, generated.write(file), generated.vertices, generated.probe(PROBES), OTHER_BYTES
        )


def first_put(
    report: Report, build: Path, request: bytes, probe: tuple[Points, Indices]
) -> tuple[float, int]:
    """Seconds and peak memory, in a new server with a new store, so that nothing is left to reuse."""
    with tempfile.TemporaryDirectory() as folder, serve_build(build, Path(folder, "store.db")) as server:
        before = server.memory("VmRSS")
        seconds = server.seconds(request)
        growth = server.memory("VmHWM") - before
        compare(report, f"after a PUT, {build.name}", server.locate("bench", probe[0]), probe[1])
    return seconds, growth


def loading(report: Report, countries: Regions) -> None:
    report.table("loading countries", COMMIT)
    ours, old = report.race(partial(TrigonLocator, countries), partial(BaselineLocator, countries))
    report.versus("preparing", ours * 1e3, old * 1e3, "ms", PREPARING)
    request = post("/v1/layers/bench", JSON, datasets.path("countries").read_bytes(), "PUT")
    queries = points.border(countries, PROBES)
    probe = queries, geos_answers(countries, queries)
    runs = report.turns(*(partial(first_put, report, build, request, probe) for build in BUILDS))
    (ours, our_peak), (old, old_peak) = np.min(runs, axis=1)
    report.versus("PUT of GeoJSON to SQLite", ours * 1e3, old * 1e3, "ms", PUTTING)
    report.versus("its peak resident memory", our_peak / 1e6, old_peak / 1e6, "MB", PUT_MEMORY)


def geos_from_nothing(layer: Regions, queries: Points, capacity: int) -> float:
    """GEOS builds its indexes during the first queries. Making its point objects is not counted."""
    preparing = clock(partial(GeosLocator, layer, queries[:0], capacity))
    return preparing + clock(GeosLocator(layer, queries, capacity).first)


def from_nothing(
    kind: type[TrigonLocator] | type[BaselineLocator], layer: Regions, queries: Points, found: Indices
) -> object:
    locator = kind(layer)
    locator.first(queries, found, 0)
    return locator


def one_off(report: Report, countries: Regions) -> None:
    report.table(f"preparing countries and locating {FEW_POINTS:,} points", geos_name())
    for kind, queries in ("city", points.city(FEW_POINTS)), ("border", points.border(countries, FEW_POINTS)):
        found, old_found = np.empty((2, FEW_POINTS), np.int32)
        runs = report.turns(
            partial(clock, partial(from_nothing, TrigonLocator, countries, queries, found)),
            partial(clock, partial(from_nothing, BaselineLocator, countries, queries, old_found)),
            *(partial(geos_from_nothing, countries, queries, capacity) for capacity in NODE_CAPACITIES),
        )
        ours, old, *peers = (min(times) * 1e3 for times in runs)
        compare(report, f"{FEW_POINTS:,} {kind} points", found, geos_answers(countries, queries))
        report.versus(f"{kind} points", ours, min(peers), "ms", 1, f"{COMMIT}: {figure(old)} ms")


def hot(report: Report, countries: Regions, sets: dict[str, Points]) -> None:
    report.table("countries with their triangles, a million points", COMMIT)
    locators = TrigonLocator(countries, triangles=True), BaselineLocator(countries)
    for kind, queries in sets.items():
        found, old_found = np.empty((2, len(queries)), np.int32)
        ours, old = report.race(
            partial(locators[0].first, queries.copy(), found, 0),
            partial(locators[1].first, queries.copy(), old_found, 0),
        )
        row = f"kernel, {kind} points"
        report.versus(row, ours * 1e3, old * 1e3, "ms", 1, compare(report, row, found, old_found))
    flags, city = ("--layer", f"bench={datasets.path('countries')}"), sets["city"].round(6)
    with serve_build(BUILD, ":memory:", *flags) as new, serve_build(
        baseline.BUILD, ":memory:", *flags
    ) as first:
        new.warm_up("bench", city)
        for label, content_type, body in ("JSON", JSON, points_json(city)), (
            "binary",
            BINARY,
            city.tobytes(),
        ):
            exchanges = [partial(server.exchange, post(ROUTE, content_type, body)) for server in (new, first)]
            ours, old = report.race(*exchanges)
            row = f"HTTP, city points, {label}"
            hits = compare(report, row, *(read_reply(content_type, exchange()) for exchange in exchanges))
            report.versus(row, ours * 1e3, old * 1e3, "ms", 1, hits)


def uncached(report: Report, countries: Regions, sets: dict[str, Points]) -> None:
    report.table("countries with the cache off, a million points", geos_name())
    locator = TrigonLocator(countries)
    with serve_build(
        BUILD, ":memory:", "--cache-size", "0", "--layer", f"bench={datasets.path('countries')}"
    ) as server:
        for kind, least in UNCACHED.items():
            queries = sets[kind]
            geos, found = tuned_geos(report, countries, queries), np.empty(len(queries), np.int32)
            exchange = partial(server.exchange, post(ROUTE, BINARY, queries.tobytes()))
            peer, kernel, http = report.race(
                geos.first, partial(locator.first, queries.copy(), found, 0), exchange
            )
            for row, seconds, answers, target in (
                (f"kernel, {kind} points", kernel, found, least),
                (f"HTTP, {kind} points, binary", http, read_reply(BINARY, exchange()), None),
            ):
                hits = compare(report, f"cache off, {row}", answers, geos.found)
                report.versus(row, seconds * 1e3, peer * 1e3, "ms", target, hits)


def restarting(report: Report, folder: Path) -> None:
    report.table(f"{FOOTPRINTS:,} footprints in SQLite", COMMIT)
    new, first = (StoredFootprints(report, folder, FOOTPRINTS, build) for build in BUILDS)
    report.versus(
        "upload", new.upload.seconds, first.upload.seconds, "s", note=f"{new.file_bytes / 1e6:.0f} MB, once"
    )
    report.versus(
        "its peak anonymous memory",
        new.upload.anonymous_bytes / 1e6,
        first.upload.anonymous_bytes / 1e6,
        "MB",
    )
    ours, old = (min(times) for times in report.turns(new.restart, first.restart, slow=True))
    report.versus("restart, to the first answer", ours * 1e3, old * 1e3, "ms", RESTARTING)


def fill(build: Path, store: Path, file: Path) -> list[int]:
    """The bytes of different layers, uploaded until they total ten budgets or one is refused."""
    held: list[int] = []
    with serve_build(build, store, "--max-memory", str(SMALL_BUDGET)) as server:
        while sum(held) < 10 * SMALL_BUDGET:
            summary = server.upload(f"town{len(held)}", Footprints(SMALL_LAYER, len(held)).write(file))
            if "bytes" not in summary:
                break
            held.append(summary["bytes"])
    return held


def beyond_the_budget(report: Report, folder: Path) -> None:
    report.table(f"stored layers, with --max-memory {SMALL_BUDGET >> 20}M", "")
    ours, old = (fill(build, folder / f"{build.name}-many.db", folder / "small.json") for build in BUILDS)
    note = f"{len(ours)} layers; {COMMIT}: {figure(sum(old) / SMALL_BUDGET)}"
    report.at_least("their bytes", sum(ours) / SMALL_BUDGET, "budgets", 10, note)
    with serve_build(BUILD, folder / f"{BUILD.name}-many.db", "--max-memory", str(SMALL_BUDGET)) as server:
        with server.anonymous_samples() as samples:
            for number in range(len(ours)):
                queries, expected = Footprints(SMALL_LAYER, number).probe(500)
                compare(
                    report,
                    f"layer {number} after a restart",
                    server.locate(f"town{number}", queries),
                    expected,
                )
    report.amount("anonymous memory, restarted and queried", max(samples) / SMALL_BUDGET, "budgets")


def editing(report: Report, folder: Path) -> None:
    report.table(f"one fence of {fences.FENCES:,}, {fences.EDITS:,} edits", "uploading")
    (load, seconds, answers), (old_load, old_seconds, old_answers) = (
        fences.edit(report, build, folder / f"{build.name}-fences.db") for build in BUILDS
    )
    report.check(f"edited fences against {COMMIT}", int(answers != old_answers), quiet=True)
    ours, old = ((median(times), fmean(times), max(times)) for times in (seconds, old_seconds))
    for (name, least), cost, old_cost in zip(EDITING.items(), ours, old):
        note = f"{COMMIT}: {figure(old_cost * 1e3)} of {figure(old_load * 1e3)} ms"
        report.versus(name, cost * 1e3, load * 1e3, "ms", least, note)


def run(report: Report) -> None:
    if not baseline.prepare():
        return
    countries = datasets.layer("countries")
    sets = {"uniform": points.uniform(countries), "city": points.city(), "border": points.border(countries)}
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        sizes(report, folder, countries)
        loading(report, countries)
        one_off(report, countries)
        hot(report, countries, sets)
        uncached(report, countries, sets)
        restarting(report, folder)
        beyond_the_budget(report, folder)
        editing(report, folder)

"""a million city points as JSON, beside one PostGIS backend that has them in a table"""

from functools import partial

import numpy as np

from .. import datasets, points
from ..locators import Indices
from ..postgis import Postgis, checksum, postgis, probes
from ..report import Report
from ..server import JSON, points_json, post, serve
from .locate import ROUTE, compare, geos_answers, read_reply

TARGET = 100
SAMPLE = 10_000


def sweep(size: int) -> str:
    """Searches the points once for each piece, which PostGIS then prepares only once.

    OFFSET 0 keeps the planner from turning the join round, as it otherwise does for some sizes.
    """
    return checksum(
        f"""SELECT id, min(region) region FROM pieces_{size} piece,
            LATERAL (SELECT id FROM points WHERE ST_Intersects(piece.shape, points.shape) OFFSET 0) found
            GROUP BY id"""
    )


def peer_seconds(report: Report, name: str, runs: list[tuple[float, str]], expected: Indices) -> float:
    total = int(np.arange(1, len(expected) + 1) @ (expected + 1))
    report.check(f"{name}, PostGIS's checksum", sum(int(found) != total for _, found in runs), quiet=True)
    return min(seconds for seconds, _ in runs)


def arrangements(report: Report, database: Postgis, expected: Indices) -> list[tuple[str, int, float]]:
    """The name, the best size of piece and the seconds of each. The first is too slow to repeat."""
    plain, indexed = "a plain table", "an indexed table"
    size = database.fastest_size(lambda size: checksum(probes("sample", size)), report.rounds)
    first = peer_seconds(report, plain, [database.timed(checksum(probes("points", size)))], expected)
    database.index("points")
    sweep_size = database.fastest_size(sweep, 1)
    (runs,) = report.turns(partial(database.timed, sweep(sweep_size)), slow=True)
    return [(plain, size, first), (indexed, sweep_size, peer_seconds(report, indexed, runs, expected))]


def run(report: Report) -> None:
    layer, queries = datasets.layer("countries"), points.city().round(6)
    expected = geos_answers(layer, queries)
    with postgis(layer) as database:
        report.table("countries, a million city points", database.name)
        database.load_points("sample", queries[:SAMPLE])
        database.load_points("points", queries)
        peers = arrangements(report, database, expected)
    with serve("--layer", f"bench={datasets.path('countries')}") as server:
        server.warm_up("bench", queries)
        exchange = partial(server.exchange, post(ROUTE, JSON, points_json(queries)))
        (ours,) = report.race(exchange)
        compare(report, "Trigon's regions", read_reply(JSON, exchange()), expected)
    for name, size, peer in peers:
        report.versus(f"JSON, against {name}", ours * 1e3, peer * 1e3, "ms", TARGET, f"pieces of {size}")
        report.headline(f"Locate as JSON, against {name}", ours, peer)

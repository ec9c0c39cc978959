"""the nearest of a million places in metres, beside PostGIS, and circles beside polygons"""

from functools import partial

import numpy as np
import pyproj

from .. import points
from ..locators import Indices
from ..postgis import Postgis, checksum, postgis
from ..regions import Points, compact_json
from ..report import Report
from ..server import JSON, Server, post, serve
from .locate import read_reply

PLACES = 1_000_000
QUERIES = 50_000
CIRCLES = 100_000
TARGET = 10
ANYWHERE = 20_000_000  # metres
EARTH = pyproj.Geod(ellps="WGS84")
NEAREST = """SELECT queries.id, found.id region FROM queries,
    LATERAL (SELECT id FROM places ORDER BY places.shape <-> queries.shape LIMIT 1) found"""


def load(database: Postgis, table: str, rows: Points) -> None:
    """As geography, in the order of its index. The queries too, which spares PostGIS's caches."""
    database.load_points(table, rows)
    database.sql(f"ALTER TABLE {table} ALTER shape TYPE geography USING shape::geography")
    database.index(table)


def differences(places: Points, queries: Points, found: Indices, expected: Indices) -> int:
    """PostGIS ranks on a sphere, so where it names another place, that must be no nearer on the ellipsoid."""
    ours, theirs = (EARTH.inv(*queries.T, *places[chosen].T)[2] for chosen in (found, expected))
    return int(np.count_nonzero((found < 0) | (ours > theirs + 0.001)))


def put(server: Server, target: str, lines: list[str]) -> None:
    server.exchange(post(f"/v1/layers/{target}", "text/plain", "\n".join(lines).encode(), "PUT"))


def as_wkt(places: Points) -> list[str]:
    return [f"POINT({x!r} {y!r})" for x, y in places.tolist()]


def nearest_places(report: Report, places: Points, queries: Points) -> None:
    with postgis() as database:
        report.table(f"{len(places):,} places, each of {len(queries):,} points", database.name)
        load(database, "places", places)
        load(database, "queries", queries)
        expected = np.array(
            database.sql(f"SELECT region FROM ({NEAREST}) answers ORDER BY id").split(), np.int32
        )
        (runs,) = report.turns(partial(database.timed, checksum(NEAREST)), slow=True)
    with serve() as server:
        put(server, "places?radius=0", as_wkt(places))
        bodies = (compact_json({"points": queries, name: ANYWHERE}) for name in ("nearest_m", "nearest"))
        searches = [partial(server.exchange, post("/v1/layers/places/locate", JSON, body)) for body in bodies]
        metres, plane = report.race(*searches)
        found = read_reply(JSON, searches[0]())
    report.check("a place nearer than Trigon's", differences(places, queries, found, expected))
    each, peer = 1e6 / len(queries), min(seconds for seconds, _ in runs)
    note = f"geography and GiST; {np.mean(found == expected):.2%} name the same place"
    report.versus("nearest_m, as JSON", metres * each, peer * each, "µs", TARGET, note)
    report.amount("nearest_m over nearest", metres / plane, "x", at_most=2)


def overlapping_circles(report: Report, centres: Points, queries: Points) -> None:
    turns = np.arange(17) % 16 * np.pi / 8
    rim = 0.01 * np.column_stack([np.cos(turns), np.sin(turns)])
    rings = (",".join(f"{x} {y}" for x, y in (centre + rim).round(6).tolist()) for centre in centres)
    with serve() as server:
        put(server, "polygons", [f"POLYGON(({ring}))" for ring in rings])
        put(server, "plane?radius=0.01", as_wkt(centres))
        put(server, "metres?radius_m=1000", as_wkt(centres))
        report.table(f"{len(centres):,} overlapping circles, each point", "as 16-gons")
        for match in "first", "all":
            body = compact_json({"points": queries, "match": match})
            requests = (
                post(f"/v1/layers/{name}/locate", JSON, body) for name in ("polygons", "plane", "metres")
            )
            polygons, *circles = report.race(*(partial(server.exchange, request) for request in requests))
            for name, seconds in zip(("radius", "radius_m"), circles):
                report.versus(
                    f"{name}, match={match}",
                    seconds * 1e9 / len(queries),
                    polygons * 1e9 / len(queries),
                    "ns",
                )


def run(report: Report) -> None:
    generator = np.random.default_rng(1)
    city = points.city()
    places, queries = (
        (generator.choice(city, count) + generator.normal(0, 0.01, (count, 2)))
        .round(6)
        .clip([-180, -90], [180, 90])
        for count in (PLACES, QUERIES)
    )
    nearest_places(report, places, queries)
    centres, queries = (generator.uniform([0, 0], [3, 3], (CIRCLES, 2)).round(6) for _ in range(2))
    overlapping_circles(report, centres, queries)

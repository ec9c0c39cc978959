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
QUERIES = 5_000
CIRCLES = 100_000
TARGET = 10
ANYWHERE = 20_000_000  # metres
EARTH = pyproj.Geod(ellps="WGS84")
# A table's column, the index's operator class, and the operator. Both rank across the antimeridian.
ARRANGEMENTS = {
    "geography": ("shape::geography", "gist_geography_ops", "<->"),
    "geocentric": (
        "ST_Transform(ST_SetSRID(ST_Force3D(shape), 4979), 4978)",
        "gist_geometry_ops_nd",
        "<<->>",
    ),
}


def arrange(database: Postgis, name: str) -> str:
    """Returns the query. Places and queries are both in the order of their curve, which suits the caches."""
    column, operators, distance = ARRANGEMENTS[name]
    for table in "places", "queries":
        database.sql(
            f"CREATE UNLOGGED TABLE {table}_{name} AS SELECT id, {column} spot FROM {table} ORDER BY shape"
        )
    database.sql(
        f"CREATE INDEX ON places_{name} USING gist (spot {operators}); VACUUM (FREEZE, ANALYZE) places_{name}"
    )
    return f"""SELECT asked.id, found.id region FROM queries_{name} asked,
        LATERAL (SELECT id FROM places_{name} ORDER BY spot {distance} asked.spot LIMIT 1) found"""


def differences(places: Points, queries: Points, found: Indices, expected: Indices) -> int:
    """PostGIS ranks on a sphere or by chords, so a place that it names instead must be no nearer."""
    ours, theirs = (EARTH.inv(*queries.T, *places[chosen].T)[2] for chosen in (found, expected))
    return int(np.count_nonzero((found < 0) | (ours > theirs + 0.001)))


def put(server: Server, target: str, lines: list[str]) -> None:
    server.exchange(post(f"/v1/layers/{target}", "text/plain", "\n".join(lines).encode(), "PUT"))


def as_wkt(places: Points) -> list[str]:
    return [f"POINT({x!r} {y!r})" for x, y in places.tolist()]


def nearest_places(report: Report, places: Points, queries: Points) -> None:
    with postgis() as database:
        report.table(f"{len(places):,} places, each of {len(queries):,} points", database.name)
        database.load_points("places", places)
        database.load_points("queries", queries)
        peers = {name: arrange(database, name) for name in ARRANGEMENTS}
        runs = report.turns(
            *(partial(database.timed, checksum(query)) for query in peers.values()), slow=True
        )
        seconds = {name: min(times)[0] for name, times in zip(peers, runs)}
        best = peers[min(seconds, key=seconds.__getitem__)]
        expected = np.array(
            database.sql(f"SELECT region FROM ({best}) answers ORDER BY id").split(), np.int32
        )
    with serve() as server:
        put(server, "places?radius=0", as_wkt(places))
        bodies = (compact_json({"points": queries, name: ANYWHERE}) for name in ("nearest_m", "nearest"))
        searches = [partial(server.exchange, post("/v1/layers/places/locate", JSON, body)) for body in bodies]
        metres, plane = report.race(*searches)
        found = read_reply(JSON, searches[0]())
    report.check("a place nearer than Trigon's", differences(places, queries, found, expected))
    each, note = 1e6 / len(queries), f"{np.mean(found == expected):.2%} name the same place"
    for name, peer in seconds.items():
        report.versus(f"nearest_m as JSON, against {name}", metres * each, peer * each, "µs", TARGET, note)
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

"""fence events beside PostGIS and beside locate, and at ten times the fixes"""

import json
from functools import partial

import numpy as np
from numpy.typing import NDArray

from .. import datasets
from ..postgis import Postgis, postgis
from ..regions import Points, Regions, compact_json, regular_ring
from ..report import Report
from ..server import JSON, points_json, post, serve

FENCES, CORNERS, TOWNS = 10_000, 12, 50
VEHICLES, FIXES, INTERVAL = 10_000, 100, 10
# In degrees: a town is about 20 km across, a fence 100 to 600 m, and a vehicle goes 100 m between fixes.
TOWN, RADII, STEP = 0.05, (0.0005, 0.003), 0.001
CHECKED = 1000  # vehicles
START = 1_750_000_000
ROUTE = "/v1/layers/bench/track"

# Both give the passages of vehicles through fences, as `entered` and `exited`, with null for no event.
# The first is several times as quick, and is the peer. It adds a few events where a track crosses itself,
# so the second is the oracle.
BY_VEHICLE = f"""
    WITH track AS (SELECT ST_MakeLine(ST_MakePoint(ST_X(shape), ST_Y(shape), t) ORDER BY t) shape
                   FROM fixes GROUP BY vehicle)
    SELECT ST_Z(ST_StartPoint(part.geom)) entered,
           nullif(ST_Z(ST_EndPoint(part.geom)), {(FIXES - 1) * INTERVAL}) exited
    FROM track JOIN parts fence ON ST_Intersects(track.shape, fence.geom),
        ST_Dump(ST_LineMerge(ST_Intersection(track.shape, fence.geom))) part"""
BY_LEG = f"""
    WITH leg AS (SELECT t, ST_MakeLine(lag(shape) OVER (PARTITION BY vehicle ORDER BY t), shape) shape
                 FROM fixes WHERE vehicle < {CHECKED})
    SELECT CASE WHEN low > 0 OR t = {INTERVAL} THEN t - {INTERVAL} * (1 - low) END entered,
           CASE WHEN high < 1 THEN t - {INTERVAL} * (1 - high) END exited
    FROM leg JOIN parts fence ON ST_Intersects(fence.geom, leg.shape),
        ST_Dump(ST_Intersection(leg.shape, fence.geom)) part,
        ST_LineLocatePoint(leg.shape, ST_StartPoint(part.geom)) low,
        ST_LineLocatePoint(leg.shape, ST_EndPoint(part.geom)) high"""


def scene() -> tuple[Regions, NDArray[np.float64]]:
    """The fences, and each vehicle's positions."""
    random = np.random.default_rng(1)
    towns = datasets.cities()[random.choice(len(datasets.cities()), TOWNS)].clip(-170, 170)

    def places(count: int) -> Points:
        found: Points = towns[random.integers(TOWNS, size=count)] + random.normal(0, TOWN, (count, 2))
        return found

    rings = places(FENCES)[:, None] + random.uniform(*RADII, (FENCES, 1, 1)) * regular_ring(CORNERS, 1)
    headings = random.uniform(0, 2 * np.pi, (VEHICLES, 1)) + random.normal(0, 0.2, (VEHICLES, FIXES)).cumsum(
        1
    )
    moves = STEP * np.stack([np.cos(headings), np.sin(headings)], axis=2)
    fences = Regions([[[np.concatenate([ring, ring[:1]])]] for ring in rings])
    return fences, (places(VEHICLES)[:, None] + moves.cumsum(1)).round(6)


def tracks_json(paths: NDArray[np.float64]) -> bytes:
    """The tracks, with commas between them."""
    times = range(START, START + FIXES * INTERVAL, INTERVAL)
    return b",".join(
        compact_json({"id": number, "fixes": [[x, y, time] for (x, y), time in zip(path, times)]})
        for number, path in enumerate(paths.tolist())
    )


def request(tracks: bytes, copies: int = 1) -> bytes:
    return post(ROUTE, JSON, b'{"tracks":[%b]}' % b",".join([tracks] * copies))


def events_in(database: Postgis, query: str) -> tuple[float, int, float]:
    """The seconds that a query takes, how many events it finds, and the sum of their times."""
    seconds, row = database.timed(
        f"SELECT count(entered) + count(exited), sum(entered) + sum(exited) FROM ({query}) passages"
    )
    count, total = row.split("|")
    return seconds, int(count), float(total)


def beside_postgis(
    report: Report, fences: Regions, points: Points, ours: float, times: list[list[float]]
) -> None:
    with postgis(fences, subdivides=False) as database:
        report.table(f"{len(points):,} fixes, {FENCES:,} fences", database.name)
        database.load_points("positions", points)
        database.sql(
            f"""CREATE TABLE fixes AS
                    SELECT id / {FIXES} vehicle, id % {FIXES} * {INTERVAL} t, shape FROM positions;
                CREATE INDEX ON fixes (vehicle, t); CREATE INDEX ON parts USING gist (geom);
                VACUUM (FREEZE, ANALYZE)"""
        )
        peer, found, _ = min(events_in(database, BY_VEHICLE) for _ in range(min(report.rounds, 3)))
        _, count, total = events_in(database, BY_LEG)
    checked = [time for track in times[:CHECKED] for time in track]
    report.check(
        "events, PostGIS's", abs(count - len(checked)) + (abs(total - sum(checked)) > 0.01), quiet=True
    )
    report.versus(
        f"{sum(map(len, times)):,} events, as JSON", ours * 1e3, peer * 1e3, "ms", 30, f"it finds {found:,}"
    )


def scaling(report: Report, upload: bytes, tracks: bytes) -> None:
    costs = []
    for copies in 1, 10:
        body = request(tracks, copies)
        with serve() as server:
            server.exchange(upload)
            costs.append((server.peak_growth(body), *report.race(partial(server.exchange, body), slow=True)))
    (memory, seconds), (more_memory, more_seconds) = costs
    report.amount("ten times the fixes: time", more_seconds / seconds, "x", 12)
    report.amount(
        "ten times the fixes: memory", more_memory / memory, "x", 12, f"{more_memory / 2**20:.0f} MiB"
    )


def run(report: Report) -> None:
    fences, paths = scene()
    points = paths.reshape(-1, 2)
    upload = post("/v1/layers/bench", JSON, compact_json(list(fences.geometries())), "PUT")
    half = tracks_json(paths[: VEHICLES // 2])
    whole = request(half + b"," + tracks_json(paths[VEHICLES // 2 :]))
    locate = post("/v1/layers/bench/locate", JSON, points_json(points))
    with serve() as server:
        server.exchange(upload)
        server.warm_up("bench", points)
        ours, locating = report.race(partial(server.exchange, whole), partial(server.exchange, locate))
        tracks = json.loads(bytes(server.exchange(whole)))["tracks"]
    times = [[event["t"] - START for event in track["events"]] for track in tracks]
    beside_postgis(report, fences, points, ours, times)
    report.amount("time over locate's", ours / locating, "x", 3, f"locate takes {locating * 1e3:.0f} ms")
    scaling(report, upload, half)

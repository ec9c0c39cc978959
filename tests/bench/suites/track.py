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
START = 1_750_000_000
ROUTE = "/v1/layers/bench/track"

# Each way gives the passages of vehicles through fences, as `entered` and `exited`, with null for no event.
CLIPPED = """ST_Dump(CASE WHEN ST_Covers(fence.geom, leg.shape) THEN leg.shape
                ELSE ST_Intersection(leg.shape, fence.geom) END) part"""
WAYS = {
    "a line for each leg": f"""
        WITH leg AS (SELECT vehicle, t, ST_MakeLine(lag(shape) OVER track, shape) shape FROM fixes
                     WINDOW track AS (PARTITION BY vehicle ORDER BY t))
        SELECT CASE WHEN low > 0 OR t = {INTERVAL} THEN t - {INTERVAL} * (1 - low) END entered,
               CASE WHEN high < 1 THEN t - {INTERVAL} * (1 - high) END exited
        FROM leg JOIN parts fence ON ST_Intersects(fence.geom, leg.shape), {CLIPPED},
            ST_LineLocatePoint(leg.shape, ST_StartPoint(part.geom)) low,
            ST_LineLocatePoint(leg.shape, ST_EndPoint(part.geom)) high""",
    "a line for each vehicle": f"""
        WITH track AS (SELECT ST_MakeLine(ST_MakePoint(ST_X(shape), ST_Y(shape), t) ORDER BY t) shape
                       FROM fixes GROUP BY vehicle)
        SELECT ST_Z(ST_StartPoint(part.geom)) entered,
               nullif(ST_Z(ST_EndPoint(part.geom)), {(FIXES - 1) * INTERVAL}) exited
        FROM track JOIN parts fence ON ST_Intersects(track.shape, fence.geom),
            ST_Dump(ST_LineMerge(ST_Intersection(track.shape, fence.geom))) part""",
}


def scene(vehicles: int) -> tuple[Regions, NDArray[np.float64]]:
    """The fences, and each vehicle's positions."""
    random = np.random.default_rng(1)
    towns = datasets.cities()[random.choice(len(datasets.cities()), TOWNS)].clip(-170, 170)

    def places(count: int) -> Points:
        found: Points = towns[random.integers(TOWNS, size=count)] + random.normal(0, TOWN, (count, 2))
        return found

    rings = places(FENCES)[:, None] + random.uniform(*RADII, (FENCES, 1, 1)) * regular_ring(CORNERS, 1)
    headings = random.uniform(0, 2 * np.pi, (vehicles, 1)) + random.normal(0, 0.2, (vehicles, FIXES)).cumsum(1)
    moves = STEP * np.stack([np.cos(headings), np.sin(headings)], axis=2)
    fences = Regions([[[np.concatenate([ring, ring[:1]])]] for ring in rings])
    return fences, (places(vehicles)[:, None] + moves.cumsum(1)).round(6)


def tracks_request(paths: NDArray[np.float64]) -> bytes:
    times = range(START, START + FIXES * INTERVAL, INTERVAL)
    tracks = [
        {"id": number, "fixes": [[x, y, time] for (x, y), time in zip(path, times)]}
        for number, path in enumerate(paths.tolist())
    ]
    return post(ROUTE, JSON, compact_json({"tracks": tracks}))


def time_postgis(database: Postgis, report: Report, points: Points, count: int) -> tuple[float, str, float]:
    """The seconds and name of the quickest way that finds `count` events, and the sum of their times."""
    database.load_points("positions", points)
    database.sql(
        f"""CREATE TABLE fixes AS SELECT id / {FIXES} vehicle, id % {FIXES} * {INTERVAL} t, shape FROM positions;
            CREATE INDEX ON fixes (vehicle, t); CREATE INDEX ON parts USING gist (geom); VACUUM (FREEZE, ANALYZE)"""
    )
    results = []
    for name, query in WAYS.items():
        summary = f"SELECT count(entered) + count(exited), sum(entered) + sum(exited) FROM ({query}) passages"
        seconds, row = min(database.timed(summary) for _ in range(min(report.rounds, 2)))
        found, total = row.split("|")
        print(name, seconds, row, count)
        results.append((int(found) != count, seconds, name, float(total)))
    return min(results)[1:]


def run(report: Report) -> None:
    fences, paths = scene(VEHICLES)
    points = paths.reshape(-1, 2)
    upload = post("/v1/layers/bench", JSON, compact_json(list(fences.geometries())), "PUT")
    whole, tenth = tracks_request(paths), tracks_request(paths[: VEHICLES // 10])
    growths = []
    for request in tenth, whole:
        with serve() as server:
            server.exchange(upload)
            growths.append(server.peak_growth(request))
    with serve() as server:
        server.exchange(upload)
        server.warm_up("bench", points)
        locate = post("/v1/layers/bench/locate", JSON, points_json(points))
        ours, small, locating = report.race(*(partial(server.exchange, one) for one in (whole, tenth, locate)))
        tracks = json.loads(bytes(server.exchange(whole)))["tracks"]
    times = [event["t"] - START for track in tracks for event in track["events"]]
    with postgis(fences, subdivides=False) as database:
        report.table(f"{len(points):,} fixes of {VEHICLES:,} vehicles, {FENCES:,} fences", database.name)
        peer, way, total = time_postgis(database, report, points, len(times))
    report.check("the sum of the events' times, PostGIS's", int(abs(total - sum(times)) > 0.1), quiet=True)
    report.versus(f"{len(times):,} events, as JSON", ours * 1e3, peer * 1e3, "ms", 30, way)
    report.amount("time over locate's", ours / locating, "x", 3, f"locate takes {locating * 1e3:.0f} ms")
    report.amount("ten times the fixes: time", ours / small, "x", 12)
    report.amount("ten times the fixes: memory", growths[1] / growths[0], "x", 12, f"{growths[1] >> 20} MiB")

"""totals beside GeoPandas, four layers beside one, and a filter for each point beside PostGIS"""

import json
import subprocess
import tempfile
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .. import CACHE, ROOT, datasets, points
from ..points import MILLION
from ..postgis import Postgis, checksum, postgis
from ..regions import Points, Regions, compact_json, regular_ring
from ..report import Report
from ..server import CSV, JSON, points_json, post, serve

GEOPANDAS = CACHE / "geopandas" / "bin" / "python"
TRIP_MILLIONS = 10
FENCES, CUSTOMERS, TOWNS, CORNERS = 100_000, 1000, 500, 24
VEHICLES, SAMPLE = 200_000, 5000
INDEXES = {
    "customer and shape": "gist (customer, shape)",
    "shape": "gist (shape)",
    "customer": "btree (customer)",
}


def trip_rows() -> bytes:
    fares = np.random.default_rng(1).integers(300, 9000, MILLION) / 100
    rows = zip(range(MILLION), points.city().tolist(), fares.tolist())
    return "".join(f"{trip},{x:.6f},{y:.6f},{fare:.2f}\n" for trip, (x, y), fare in rows).encode()


def totalling(report: Report) -> None:
    if not GEOPANDAS.exists():
        print("\nSkipped the totals: their peer needs micromamba.")
        return
    rows, countries = trip_rows(), str(datasets.path("countries"))
    target, flags = "/v1/layers/bench/aggregate?sum=fare&select=index&format=json", (
        "--layer",
        f"bench={countries}",
    )
    body = b"trip,lon,lat,fare\n" + rows * TRIP_MILLIONS
    with tempfile.NamedTemporaryFile(suffix=".csv") as file:
        file.write(body)
        file.flush()
        command = [GEOPANDAS, Path(__file__).parents[1] / "geopandas_peer.py", countries, file.name]
        peer = json.loads(
            subprocess.run([str(word) for word in command], capture_output=True, check=True).stdout
        )
    report.table(f"counts and sums of {TRIP_MILLIONS} million rows by country", peer["name"])
    request = post(target, CSV, body)
    with serve(*flags) as server:
        server.warm_up("bench", points.city())
        (ours,) = report.race(partial(server.exchange, request), slow=True)
        reply = bytes(server.exchange(request))
    found = [[one["match"], one["count"], one["sum"]["fare"]] for one in json.loads(reply)["regions"]]
    report.check("totals", int(not np.allclose(found, peer["totals"], rtol=1e-12, atol=0)), quiet=True)
    report.versus("CSV through HTTP", ours, peer["seconds"], "s", 20, f"{len(body) / 1e6:.0f} MB")
    report.headline("Counts and sums of a CSV file", ours, peer["seconds"])
    with serve(*flags, "--max-memory", "128M", threads=2) as server:
        for millions in 2, TRIP_MILLIONS:
            request = post(target, CSV, b"trip,lon,lat,fare\n" + rows * millions)
            with server.anonymous_samples() as samples:
                other = bytes(server.exchange(request))
            report.amount(
                f"{millions} million rows, --max-memory 128M", max(samples) / 1e6, "MB", note="anonymous"
            )
    report.check("the same sums on two threads", int(other != reply), quiet=True)


def fence_rings(count: int, centres: Points, seed: int) -> NDArray[np.float64]:
    random = np.random.default_rng(seed)
    middles = centres[random.integers(len(centres), size=count)] + random.normal(0, 0.1, (count, 2))
    rings = middles[:, None] + random.uniform(0.05, 0.3, (count, 1, 1)) * regular_ring(CORNERS, 1)
    closed: NDArray[np.float64] = np.concatenate([rings, rings[:, :1]], axis=1).round(6)
    return closed


def several_layers(report: Report) -> None:
    report.table("a million city points as JSON", "one layer")
    square = np.array([[0, 0], [5, 0], [5, 5], [0, 5], [0, 0]])
    countries = datasets.path("countries").read_bytes()
    layers = {
        "countries": countries,
        "world": (ROOT / "docs" / "examples" / "world-110m.geojson").read_bytes(),
        "fences": Regions([[[ring]] for ring in fence_rings(10_000, datasets.cities(), 1)]).geojson(),
        "grid": Regions(
            [[[square + (x, y)]] for x in range(-180, 180, 5) for y in range(-90, 90, 5)]
        ).geojson(),
    }
    queries = points.city().round(6)
    body = points_json(queries)
    with serve() as server:
        for name, layer in layers.items():
            server.exchange(post(f"/v1/layers/{name}", JSON, layer, "PUT"))
            server.warm_up(name, queries)
        requests = [
            post(f"/v1/layers/{names}/locate?select=index", JSON, body)
            for names in ("countries", ",".join(layers))
        ]
        one, four = report.race(*(partial(server.exchange, request) for request in requests))
        replies = json.loads(bytes(server.exchange(requests[1])))["layers"]
        for name, reply in replies.items():
            found = np.array([-1 if match is None else match for match in reply["matches"]])
            report.check(name, int(np.count_nonzero(found != server.locate(name, queries))), quiet=True)
    report.versus("countries, world, fences and a grid", four * 1e3, one * 1e3, "ms", 0.5)


def own_fences(table: str) -> str:
    return checksum(
        f"""SELECT id, region FROM {table} point, LATERAL (SELECT min(region) region FROM fences
            WHERE fences.customer = point.customer AND ST_Intersects(fences.shape, point.shape)) found"""
    )


def time_postgis(
    database: Postgis, report: Report, owners: Any, queries: Points, customers: Any
) -> tuple[float, str, str]:
    """The seconds and checksum with the best index, and that index's name."""
    database.load_points("positions", queries)
    database.sql(
        f"""CREATE EXTENSION btree_gist;
            CREATE TABLE fences AS SELECT region, geom shape, customer FROM parts
                JOIN unnest(ARRAY{owners.tolist()}) WITH ORDINALITY owners(customer, place)
                ON place = region + 1;
            CREATE TABLE points AS SELECT id, shape, customer FROM positions
                JOIN unnest(ARRAY{customers.tolist()}) WITH ORDINALITY owners(customer, place)
                ON place = id + 1;
            CREATE TABLE sample AS SELECT * FROM points WHERE id < {SAMPLE}; ANALYZE"""
    )

    def timed(name: str, table: str) -> tuple[float, str]:
        database.sql(
            f"""DROP INDEX IF EXISTS chosen; CREATE INDEX chosen ON fences USING {INDEXES[name]};
                CLUSTER fences USING chosen; VACUUM (FREEZE, ANALYZE) fences"""
        )
        return min(database.timed(own_fences(table)) for _ in range(min(report.rounds, 2)))

    best = min(INDEXES, key=lambda name: timed(name, "sample")[0])
    return *timed(best, "points"), best


def filtering(report: Report) -> None:
    random = np.random.default_rng(2)
    rings = fence_rings(FENCES, datasets.cities()[random.choice(len(datasets.cities()), TOWNS)], 3)
    layer, owners = Regions([[[ring]] for ring in rings]), random.integers(CUSTOMERS, size=FENCES)
    near = random.integers(FENCES, size=VEHICLES)
    queries = (rings[near, 0] + random.normal(0, 0.1, (VEHICLES, 2))).round(6)
    with postgis(layer, subdivides=False) as database:
        report.table(f"{FENCES:,} fences of {CUSTOMERS:,} customers", database.name)
        peer, total, index = time_postgis(database, report, owners, queries, owners[near])
    features = [
        {"type": "Feature", "properties": {"customer": owner}, "geometry": geometry}
        for owner, geometry in zip(owners.tolist(), layer.geometries())
    ]
    body = compact_json({"points": queries, "where_each": {"customer": owners[near].tolist()}})
    with serve() as server:
        server.exchange(post("/v1/layers/bench", JSON, compact_json(features), "PUT"))
        exchange = partial(server.exchange, post("/v1/layers/bench/locate?select=index", JSON, body))
        (ours,) = report.race(exchange)
        matches = json.loads(bytes(exchange()))["matches"]
    found = sum((point + 1) * (match + 1) for point, match in enumerate(matches) if match is not None)
    report.check("where_each, PostGIS's checksum", int(found != int(total)), quiet=True)
    report.versus(
        f"{VEHICLES:,} points with where_each", ours * 1e3, peer * 1e3, "ms", 10, f"index on {index}"
    )


def run(report: Report) -> None:
    totalling(report)
    several_layers(report)
    filtering(report)

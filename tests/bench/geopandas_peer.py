"""Counts and sums a CSV file's rows by region, as GeoPandas and Shapely do it fastest. Runs in their Python.

Takes the layer's and the file's paths, and prints the seconds and the totals as JSON.
"""

import json
import sys
import time
from typing import Any

import geopandas
import numpy as np
import pandas
import shapely

SAMPLE = 200_000


def by_tree_of_parts(parts: Any, x: Any, y: Any) -> tuple[Any, Any]:
    rows, found = shapely.STRtree(parts, 4).query(shapely.points(x, y))
    inside = shapely.intersects_xy(parts[found], x[rows], y[rows])
    return rows[inside], found[inside]


def by_spatial_join(parts: Any, x: Any, y: Any) -> tuple[Any, Any]:
    found, rows = geopandas.GeoSeries(geopandas.points_from_xy(x, y)).sindex.query(parts, "intersects")
    return rows, found


def totals(join: Any, parts: Any, regions: Any, path: str, rows: int | None) -> tuple[float, Any]:
    started = time.perf_counter()
    trips = pandas.read_csv(
        path, nrows=rows, usecols=["lon", "lat", "fare"], engine="c" if rows else "pyarrow"
    )
    matched, found = join(parts, trips.lon.to_numpy(), trips.lat.to_numpy())
    first = np.full(len(trips), len(parts))
    np.minimum.at(first, matched, regions[found])
    sums = trips.fare.groupby(first).agg(["count", "sum"]).drop(len(parts), errors="ignore")
    return time.perf_counter() - started, sums


def main(layer: str, path: str) -> None:
    parts, regions = shapely.get_parts(geopandas.read_file(layer).geometry.to_numpy(), return_index=True)
    shapely.prepare(parts)
    join = min(
        by_tree_of_parts, by_spatial_join, key=lambda one: totals(one, parts, regions, path, SAMPLE)[0]
    )
    seconds, sums = totals(join, parts, regions, path, None)
    name = f"GeoPandas {geopandas.__version__}"
    json.dump(
        {"name": name, "seconds": seconds, "totals": sums.reset_index().to_numpy().tolist()}, sys.stdout
    )


if __name__ == "__main__":
    main(*sys.argv[1:])

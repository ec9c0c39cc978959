"""A PostgreSQL of its own on loopback, with a layer cut up and indexed as PostGIS likes it."""

import contextlib
import importlib
import re
import subprocess
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from . import ROOT
from .regions import Points, Regions, compact_json

PATIENCE = 600  # seconds; one query can take a minute
PIECE_SIZES = (16, 32, 64, 256)  # the most vertices that ST_Subdivide leaves in a piece
SETTINGS = {
    "shared_preload_libraries": "postgis-3",
    "shared_buffers": "512MB",
    "work_mem": "256MB",
    "maintenance_work_mem": "256MB",
    "max_parallel_workers_per_gather": "0",
    "random_page_cost": "1",
    "plan_cache_mode": "force_generic_plan",
    "jit": "off",
    "autovacuum": "off",
    "fsync": "off",
}


def region_at(size: int, point: str) -> str:
    """A query for a region that holds a point, which is an SQL expression. The first hit ends it."""
    return f"SELECT region FROM pieces_{size} WHERE ST_Intersects(shape, {point}) LIMIT 1"


def probes(table: str, size: int) -> str:
    """A query for the `id` and `region` of a table's points, which searches the pieces once for each."""
    return f"SELECT id, region FROM {table}, LATERAL ({region_at(size, f'{table}.shape')}) found"


def checksum(query: str) -> str:
    """Reduces rows of `id` and `region` to one number, so that sending them costs nothing."""
    return f"SELECT sum((id + 1)::bigint * (region + 1)) FROM ({query}) answers"


class Postgis:
    def __init__(self, cluster: Any) -> None:
        self._store = cluster.create_store()
        self.url: str = self._store.where
        self.programs: Path = cluster.programs
        self.name = "PostGIS " + self.sql("CREATE EXTENSION postgis; SELECT postgis_lib_version()")

    def sql(self, statements: str) -> str:
        done = subprocess.run(
            self._store.client, input=statements, capture_output=True, text=True, timeout=PATIENCE
        )
        if done.returncode:
            raise RuntimeError(f"psql failed:\n{done.stderr}")
        return done.stdout.strip()

    def timed(self, query: str) -> tuple[float, str]:
        """A query's seconds by psql's clock, which leaves out connecting, and its result."""
        result, timing = self.sql(f"SELECT postgis_lib_version() \\gset\n\\timing on\n{query}").rsplit(
            "\n", 1
        )
        return float(re.findall(r"[\d.]+", timing)[0]) / 1e3, result

    def load_layer(self, layer: Regions, subdivides: bool) -> None:
        """Makes a table `parts` and, if it subdivides, a table pieces_SIZE for each of PIECE_SIZES."""
        rows = (f"{region}\t{compact_json(one).decode()}" for region, one in enumerate(layer.geometries()))
        self._copy("layer", "region integer, geojson text", rows)
        shape = "ST_CollectionExtract(ST_MakeValid(ST_SetSRID(ST_GeomFromGeoJSON(geojson), 0)), 3)"
        self.sql(f"CREATE TABLE parts AS SELECT region, (ST_Dump({shape})).geom FROM layer")
        for size in PIECE_SIZES if subdivides else ():
            self.sql(
                f"CREATE TABLE pieces_{size} AS SELECT region, ST_Subdivide(geom, {size}) shape FROM parts"
            )
            self.index(f"pieces_{size}")

    def load_points(self, table: str, points: Points) -> None:
        """Each row is `id`, the point's position, and `shape`."""
        rows = (f"{number}\tPOINT({x!r} {y!r})" for number, (x, y) in enumerate(points.tolist()))
        self._copy(table, "id integer, shape geometry", rows)

    def index(self, table: str) -> None:
        """Gives a table a GiST index, and puts its rows in the index's order."""
        self.sql(
            f"""CREATE INDEX {table}_shape ON {table} USING gist (shape) WITH (fillfactor = 100);
                CLUSTER {table} USING {table}_shape; VACUUM (FREEZE, ANALYZE) {table}"""
        )

    def fastest_size(self, query: Callable[[int], str], rounds: int) -> int:
        """The size of piece with which a query is quickest."""
        return min((self.timed(query(size))[0], size) for size in PIECE_SIZES * rounds)[1]

    def _copy(self, table: str, columns: str, rows: Iterator[str]) -> None:
        data = "\n".join(rows)
        self.sql(
            f"CREATE UNLOGGED TABLE {table} ({columns}); COPY {table} FROM STDIN;\n{data}\n\\.\n"
            f"VACUUM (FREEZE, ANALYZE) {table}"
        )


@contextlib.contextmanager
def postgis(layer: Regions | None = None, subdivides: bool = True) -> Iterator[Postgis]:
    # The HTTP tests' modules import each other by their bare names.
    sys.path.append(str(ROOT / "tests" / "http"))
    with importlib.import_module("stores").Cluster() as cluster:
        changes = (f"ALTER SYSTEM SET {name} = '{value}';" for name, value in SETTINGS.items())
        cluster.create_store().sql("\n".join(changes))
        cluster.stop()
        cluster.start()
        database = Postgis(cluster)
        if layer is not None:
            database.load_layer(layer, subdivides)
        yield database

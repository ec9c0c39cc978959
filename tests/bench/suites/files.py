"""a zipped Shapefile of a million footprints, beside ogr2ogr into PostGIS with an index"""

import subprocess
import tempfile
import zipfile
from pathlib import Path

import numpy as np
import shapefile

from ..generated import MICRO, Footprints
from ..points import MILLION
from ..postgis import Postgis, postgis
from ..report import Report, clock
from ..server import serve

LOADING = 3
USES = "house", "shop", "school", "garage", "warehouse"
WGS_84 = (
    'GEOGCS["GCS_WGS_1984",DATUM["D_WGS_1984",SPHEROID["WGS_1984",6378137.0,298.257223563]],'
    'PRIMEM["Greenwich",0.0],UNIT["Degree",0.0174532925199433]]'
)


def write_archive(folder: Path, layer: Footprints) -> Path:
    with shapefile.Writer(str(folder / "footprints")) as writer:
        writer.field("number", "N", 9)
        writer.field("use", "C", 20)
        writer.field("height", "N", 8, 2)
        for number, ring in enumerate(layer.rings(np.arange(layer.count))[:, ::-1] / MICRO):
            writer.poly([ring.tolist()])
            writer.record(number, USES[number % len(USES)], 3 + number % 997 / 20)
    (folder / "footprints.prj").write_text(WGS_84)
    parts = sorted(folder.iterdir())
    with zipfile.ZipFile(folder / "footprints.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for part in parts:
            archive.write(part, part.name)
    return folder / "footprints.zip"


def load_into_postgis(database: Postgis, archive: Path) -> float:
    """With COPY, in one transaction, and the index built after the rows, which is quicker than GDAL's way."""
    database.sql("DROP TABLE IF EXISTS public.footprints; CHECKPOINT")
    command = ["ogr2ogr", "--config", "PG_USE_COPY", "YES", "-gt", "unlimited", "-f", "PostgreSQL"]
    command += [database.url, f"/vsizip/{archive}", "-lco", "SPATIAL_INDEX=NONE"]
    copying = clock(lambda: subprocess.run(command, check=True))
    return copying + clock(
        lambda: database.sql("CREATE INDEX ON public.footprints USING gist (wkb_geometry)")
    )


def run(report: Report) -> None:
    layer = Footprints(MILLION)
    queries, expected = layer.probe(100_000)
    with tempfile.TemporaryDirectory() as name, postgis() as database:
        archive = write_archive(Path(name), layer)

        def upload() -> float:
            with serve(threads=2) as server:
                seconds = clock(lambda: server.upload("footprints", archive))
                differences = np.count_nonzero(server.locate("footprints", queries) != expected)
            report.check("the loaded layer against GEOS", differences, quiet=True)
            return seconds

        runs = report.turns(upload, lambda: load_into_postgis(database, archive), slow=True)
        ours, peer = min(runs[0]), min(runs[1])
        report.check(
            "rows in PostGIS", abs(int(database.sql("SELECT count(*) FROM public.footprints")) - MILLION)
        )
        note = f"{archive.stat().st_size / 1e6:.0f} MB, 3 fields"
    report.table("a zipped Shapefile, stored and indexed", database.name)
    report.versus(f"{MILLION:,} footprints", ours, peer, "s", LOADING, note)
    report.headline("Load a zipped Shapefile", ours, peer)

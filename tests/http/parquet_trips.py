"""Makes and checks the files of the Parquet recipes. It runs in the Python that has pyarrow.

usage: parquet_trips.py write FOLDER | check FOLDER NAME
FOLDER has places.json, a list of [lon, lat, country], from which each row takes one by its number.
"""

import json
import sys
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.dataset as ds
import pyarrow.parquet as pq

GROUPS, GROUP_ROWS, NOTE_BYTES = 90, 100_000, 100


def write(folder, lon, lat):
    """The notes are random, so that the file is as large on disk as in memory."""
    chance, note = np.random.default_rng(1), pa.binary(NOTE_BYTES)
    schema = pa.schema({"row": pa.int64(), "lon": pa.float64(), "lat": pa.float64(), "note": note})
    with pq.ParquetWriter(folder / "trips.parquet", schema) as file:
        for group in range(GROUPS):
            rows = np.arange(GROUP_ROWS) + group * GROUP_ROWS
            notes = pa.py_buffer(chance.bytes(GROUP_ROWS * NOTE_BYTES))
            places = rows % len(lon)
            columns = [rows, lon.take(places), lat.take(places)]
            file.write_table(
                pa.table([*columns, pa.Array.from_buffers(note, GROUP_ROWS, [None, notes])], schema=schema)
            )


def check(path, countries):
    seen, tagged = np.zeros(GROUPS * GROUP_ROWS, np.uint8), ds.dataset(path)
    assert tagged.schema.names == ["row", "lon", "lat", "note", "country"]
    for batch in tagged.to_batches(columns=["row", "country"]):
        rows = batch["row"].to_numpy()
        assert pc.cast(batch["country"], pa.string()).equals(countries.take(rows % len(countries)))
        seen[rows] += 1
    assert (seen == 1).all()


if __name__ == "__main__":
    command, folder = sys.argv[1], Path(sys.argv[2])
    lon, lat, countries = map(pa.array, zip(*json.loads((folder / "places.json").read_text())))
    if command == "write":
        write(folder, lon, lat)
    else:
        check(folder / sys.argv[3], countries)

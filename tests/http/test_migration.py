"""A store of format 1 becomes one of format 2 in the background, and loses nothing if that is cut short."""

import json
import random
import subprocess
import time

import pytest

from harness import BINARY, environment, wait_until
from shapes import box, collection, feature, polygon
from stores import SqliteStore, contents

LAYERS = 4
NESTED = {"z": [1, {"y": None}], "long": 10**30, "a": 0.1}


def entry(header, payload=None):
    """The line is padded to a multiple of 16 bytes, and has no checksum."""
    line = json.dumps(header)
    text = "" if payload is None else json.dumps(payload, separators=(",", ":"))
    return (line + " " * (15 - len(line) % 16) + "\n" + text).encode()


def write_format_1(start, store):
    """Returns what the store holds, as `contents` gives it. Each layer needs several pieces."""
    start("--store", store.where).stop()
    store.sql("UPDATE trigon_format SET version = 1")
    expected = {}
    for number in range(LAYERS):
        hill = polygon([[0, 0, 1.5], [4, 0, 2], [0, 4, number], [0, 0, 1.5]])
        features = [
            feature(polygon(box(i, 0, i + 1, 1)), i, text=f"{number}{i:03}" * 900) for i in range(400)
        ]
        moved, added = feature(hill, 7, **NESTED), feature(None, "new")
        entries = [
            entry({"antimeridian": "planar", "version": "0" * 16}, collection(*features)),
            entry({"region": "7", "version": "1" * 16}, moved),
            entry({"region": "3", "version": "2" * 16}),
            entry({"region": "new", "version": f"{number:016}"}, added),
        ]
        for index, data in enumerate(entries):
            value = f"x'{data.hex()}'" if isinstance(store, SqliteStore) else f"'\\x{data.hex()}'"
            store.sql(
                "INSERT INTO trigon_pieces (kind, name, is_base, is_last, bytes)"
                f" VALUES ('layer', 'old{number}', {index == 0}, true, {value})"
            )
        features = [*features[:3], *features[4:7], moved, *features[8:], added]
        expected[f"/v1/layers/old{number}/regions"] = [f'"{number:016}"', collection(*features)]
    return expected


def converted(store):
    return LAYERS - int(
        store.sql("SELECT count(*) FROM trigon_pieces WHERE kind = 'layer' AND length(bytes) > 9999")
    )


@pytest.mark.concurrent
def test_replicas_that_start_together_convert_every_layer(start, store):
    expected = write_format_1(start, store)
    servers = [start("--store", store.where) for _ in range(2)]
    wait_until(lambda: converted(store) == LAYERS)
    assert store.sql("SELECT version FROM trigon_format") == "2"
    for server in *servers, start("--store", store.where, "--index-dir", "/proc/segments"):
        assert json.dumps(contents(server)) == json.dumps(expected)


@pytest.mark.endurance
def test_kills_at_any_point_of_the_migration_lose_nothing(start, store, tmp_path):
    generator, seen = random.Random(1), set()
    expected = json.dumps(write_format_1(start, store))
    store.sql("CREATE TABLE saved AS SELECT * FROM trigon_pieces")
    for round in range(40):
        with subprocess.Popen(
            [BINARY, "--port", "0", "--store", store.where],
            env=environment(),
            cwd=tmp_path,
            stderr=subprocess.PIPE,
        ) as process:
            next(line for line in process.stderr if b"store loaded" in line)
            time.sleep(generator.uniform(0, 0.002 * 1.15**round))
            process.kill()
        if hasattr(store, "cluster"):
            others = "SELECT count(*) FROM pg_stat_activity WHERE application_name = 'trigon'"
            wait_until(lambda: store.sql(others) == "0")
        seen.add(converted(store))
        server = start("--store", store.where)
        is_whole = json.dumps(contents(server)) == expected  # apart, since the difference would be megabytes
        assert is_whole
        wait_until(lambda: converted(store) == LAYERS)
        server.stop()
        store.sql("DELETE FROM trigon_pieces")
        store.sql("INSERT INTO trigon_pieces SELECT * FROM saved")
        store.sql("UPDATE trigon_format SET version = 1")
    assert 0 in seen and seen & set(range(1, LAYERS)), "no kill fell within the migration"

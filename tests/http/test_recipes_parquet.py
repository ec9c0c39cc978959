"""Runs the Parquet recipes of docs/recipes.md on a file much larger than the memory that they then use."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

import oracle
from contract import ROOT
from harness import WORLD, wait_until
from scrape import metrics
from shapes import world_points
from test_recipes import RECIPE_SECONDS, blocks_of

pytestmark = pytest.mark.recipes

PYTHON = ROOT / ".cache" / "parquet" / "bin" / "python"


def run_helper(*arguments):
    script = Path(__file__).with_name("parquet_trips.py")
    subprocess.run([PYTHON, script, *arguments], check=True, timeout=RECIPE_SECONDS)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """It holds trips.parquet, and the countries that GEOS gives its points."""
    if not PYTHON.exists():
        pytest.skip("./dev recipes installs pyarrow and Dask if micromamba exists")
    folder, world = tmp_path_factory.mktemp("parquet"), json.loads(WORLD.read_text())
    points = world_points(1008).tolist()
    matches, _ = oracle.expected(oracle.places(world, points), "first", "include")
    names = [None if at is None else world["features"][at]["properties"]["name"] for at in matches]
    assert len(set(names)) > 20
    places = [[*point, name] for point, name in zip(points, names)] + [[None, 48.85, None]]
    (folder / "places.json").write_text(json.dumps(places))
    run_helper("write", folder)
    yield folder
    shutil.rmtree(folder)


def run_recipe(title, folder, servers, output):
    """The only change to the code is the servers' ports."""
    ((_, code),) = blocks_of(title)
    for port, server in enumerate(servers, 8080):
        code = code.replace(f"http://127.0.0.1:{port}", server.url.rstrip("/"))
    variables = {**os.environ, "no_proxy": "127.0.0.1"}
    command = ["timeout", str(RECIPE_SECONDS), PYTHON, "-c", code]
    with subprocess.Popen(command, cwd=folder, env=variables) as client:
        _, status, usage = os.wait4(client.pid, 0)
    assert status == 0
    peak, size = usage.ru_maxrss * 1024, (folder / "trips.parquet").stat().st_size
    print(f"{peak >> 20} MiB resident at most, for a file of {size >> 20} MiB")
    assert peak < size / 2
    run_helper("check", folder, output)


def test_pyarrow_tags_a_file_of_over_twice_its_memory(start, folder):
    server = start("--layer", f"world={WORLD}")
    run_recipe("A Parquet file larger than memory", folder, [server], "tagged.parquet")
    (folder / "tagged.parquet").unlink()


def test_dask_shares_such_a_file_among_replicas(start, sqlite, folder):
    replicas = [start("--store", sqlite.where) for _ in range(2)]
    replicas[0].put("/v1/layers/world", WORLD.read_bytes()).json(201)
    wait_until(lambda: replicas[1].get("/v1/layers/world").status == 200)
    run_recipe("Parquet with Dask, across replicas", folder, replicas, "tagged")
    shutil.rmtree(folder / "tagged")
    assert [metrics(replica)["trigon_points_located_total"] for replica in replicas] == [4_500_000] * 2

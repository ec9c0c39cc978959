"""Puts each test in one suite, and has the fixtures for servers and outside programs.

A server's fixture fails its test unless the server then exits cleanly.
"""

import importlib
import json
import os
import sys
from contextlib import ExitStack

import pytest

pytest.register_assert_rewrite("contract", "harness", "oracle", "stores")

import slow  # noqa: E402
from contract import ROOT  # noqa: E402
from harness import WORLD, Server  # noqa: E402
from stores import Cluster, SqliteStore  # noqa: E402

pytest_plugins = ["playground"]

NAMED_SUITES = {"endurance", "playground", "recipes"}
OUTSIDE_FIXTURES = {"ccx", "cluster", "gmsh", "haproxy", "mapdl_python", "promtool", "published"}
OUTSIDE_PROGRAMS = {"ccx", "gmsh", "haproxy", "initdb", "pgbouncer", "promtool", "psql"}
running_suite = None


def suite_of(item):
    for mark in item.iter_markers():
        if mark.name in NAMED_SUITES:
            return mark.name
    # `store` asks for PostgreSQL only as it runs, so its parameter has to tell.
    postgres_store = hasattr(item, "callspec") and item.callspec.params.get("store") == "postgres"
    return "integration" if postgres_store or OUTSIDE_FIXTURES & set(item.fixturenames) else "quick"


@pytest.hookimpl(tryfirst=True)  # before -m selects
def pytest_collection_modifyitems(items):
    for item in items:
        item.add_marker(suite_of(item))


def pytest_runtest_setup(item):
    global running_suite
    running_suite = suite_of(item)
    if running_suite not in NAMED_SUITES and "ThreadPoolExecutor" in item.function.__code__.co_names:
        assert item.get_closest_marker("concurrent"), "a test with threads needs @pytest.mark.concurrent"


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_teardown():
    """A file's fixtures end with its last test, whatever suite that is in."""
    global running_suite
    running_suite = None


def refuse_outside_programs(event, arguments):
    """Fails a quick test that would pass only where the program happens to be installed."""
    if event == "subprocess.Popen" and running_suite == "quick":
        program = os.path.basename(arguments[0])
        assert program not in OUTSIDE_PROGRAMS, f"a test that runs {program} must take its fixture"


sys.addaudithook(refuse_outside_programs)


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """A server with two threads and the read-only layer `world`, shared by one file's tests."""
    running = Server(tmp_path_factory.mktemp("server"), "--threads", 2, "--layer", f"world={WORLD}")
    yield running
    running.stop()


@pytest.fixture
def start(tmp_path_factory):
    """start(*flags, env=None, wrapper=()) gives a server of the test's own."""
    with ExitStack() as stack:

        def start_server(*flags, **options):
            running = Server(tmp_path_factory.mktemp("server"), *flags, **options)
            stack.callback(running.stop)
            return running

        yield start_server


@pytest.fixture
def start_slow(start, tmp_path):
    """As `start`, with the layer that slow.begin needs."""
    (tmp_path / "stack.json").write_text(json.dumps(slow.STACK))
    return lambda *flags: start("--layer", f"stack={tmp_path / 'stack.json'}", *flags)


@pytest.fixture(scope="session")
def cluster():
    """A PostgreSQL server of the tests' own. In a parallel run each worker has one."""
    with Cluster() as running:
        yield running


@pytest.fixture
def postgres(cluster):
    """An empty schema. The test may leave its cluster stopped or frozen."""
    yield cluster.create_store()
    cluster.revive()


@pytest.fixture
def sqlite(tmp_path):
    return SqliteStore(tmp_path / "store.db")


@pytest.fixture(params=["sqlite", "postgres"])
def store(request):
    """An empty store of each kind."""
    return request.getfixturevalue(request.param)


@pytest.fixture
def ccx():
    """CalculiX's solver."""
    return "ccx"


@pytest.fixture
def gmsh():
    return "gmsh"


@pytest.fixture
def haproxy():
    return "/usr/sbin/haproxy"


@pytest.fixture
def promtool():
    return "promtool"


@pytest.fixture
def published(monkeypatch):
    """published(name) is the path of a real file, which is fetched from its package on first use."""
    monkeypatch.syspath_prepend(ROOT / "tests")
    return importlib.import_module("bench.datasets").published


@pytest.fixture
def mapdl_python():
    """A Python that has ansys-mapdl-reader."""
    python = ROOT / ".cache" / "mapdl" / "bin" / "python"
    if not python.exists():
        pytest.skip("./dev integration installs the reader if micromamba exists")
    return python

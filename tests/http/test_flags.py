import json
import os
import re
import socket
import subprocess

import pytest

from contract import DOCUMENT, ROOT
from harness import WORLD, run
from scrape import metrics
from shapes import box


def layer_names(server):
    return sorted(layer["name"] for layer in server.get("/v1/layers").json()["layers"])


def failure_of(*flags):
    """The last log line of a server that does not start."""
    result = run("--port", "0", *flags)
    assert result.returncode == 1, result.stderr
    return json.loads(result.stderr.splitlines()[-1])


def test_the_version_is_that_of_the_description():
    assert run("--version").stdout == f"trigon {DOCUMENT['info']['version']}\n"


def test_help_and_the_manual_list_the_same_flags():
    result = run("--help", env={"TRIGON_PORT": "broken"})
    assert result.returncode == 0
    manual = (ROOT / "docs" / "running.md").read_text()
    assert re.findall(r"^  (--[\w-]+)", result.stdout, re.M) == re.findall(r"^\| `(--[\w-]+)", manual, re.M)


@pytest.mark.parametrize(
    "flags, words",
    [
        (["--colour"], 'unknown flag "--colour"'),
        (["serve"], 'unknown flag "serve"'),
        (["--port"], "--port needs a value"),
        (["--port=65536"], '--port must be a whole number from 0 to 65535, not "65536"'),
        (["--port", "0x50"], "--port must be"),
        (["--threads", "0"], "--threads must be"),
        (["--threads", "1.5"], "--threads must be"),
        (["--max-body", "-1"], "--max-body must be"),
        (["--max-body", "12Q"], "--max-body must be"),
        (["--max-body", "99999999999G"], "--max-body must be"),
        (["--index-dir="], "--index-dir must be a path"),
        (["--timeout", "0"], "--timeout must be"),
        (["--timeout", "nan"], "--timeout must be"),
        (["--simd", "mmx"], "one of auto scalar"),
        (["--layer", "world"], "NAME=FILE"),
        (["--layer", "a=x", "--layer", "a=y"], "no other layer"),
        (["--version=2"], "takes no value"),
    ],
)
def test_a_mistake_in_the_flags_is_explained(flags, words):
    result = run(*flags)
    assert result.returncode == 2 and words in result.stderr


def test_a_mistake_in_the_environment_names_the_variable():
    result = run(env={"TRIGON_MAX_BODY": "lots"})
    assert result.returncode == 2 and "TRIGON_MAX_BODY" in result.stderr


@pytest.mark.parametrize(
    "text, size", [("50000000", 50_000_000), ("65536k", 1 << 26), ("64 MB", 1 << 26), ("1.5Gi", 3 << 29)]
)
def test_sizes_take_units(start, text, size):
    assert start("--max-memory", text).logged("started")["max_memory"] == size


def test_a_cache_size_of_zero_keeps_nothing(start):
    server = start("--cache-size", 0)
    assert server.post("/v1/locate", {"regions": box(0, 0, 2, 2), "points": [[1, 1]]}).json()["matches"] == [
        0
    ]
    assert metrics(server)["trigon_cache_entries"] == 0


def test_a_flag_wins_over_its_variable(start):
    variables = {"TRIGON_THREADS": "3", "TRIGON_LAYER": f"a={WORLD}, b={WORLD}", "TRIGON_TIMEOUT": ""}
    server = start(env=variables)
    assert (server.logged("started")["threads"], layer_names(server)) == (3, ["a", "b"])
    server = start("--threads=1", "--layer", f"c={WORLD}", env=variables)
    assert (server.logged("started")["threads"], layer_names(server)) == (1, ["c"])


def test_the_port_variable_that_kubernetes_injects_is_ignored():
    # The variables are read in order, so the complaint is about the later one only if the first passed.
    result = run(env={"TRIGON_PORT": "tcp://127.0.0.1:80", "TRIGON_THREADS": "0"})
    assert result.stderr.startswith("trigon: TRIGON_THREADS must be")


def test_threads_follow_the_affinity_mask(start):
    cpu = min(os.sched_getaffinity(0))
    assert start(wrapper=["taskset", "-c", str(cpu)]).logged("started")["threads"] == 1


@pytest.mark.parametrize(
    "files",
    [
        {"cpu.max": "50000 100000", "memory.max": 1 << 30},
        {"cpu.cfs_quota_us": 50000, "cpu.cfs_period_us": 100000, "memory.limit_in_bytes": 1 << 30},
    ],
    ids=["v2", "v1"],
)
def test_defaults_follow_the_cgroup(start, tmp_path, files):
    for name, text in files.items():
        (tmp_path / name).write_text(f"{text}\n")
    with open("/proc/self/cgroup") as groups:
        for controllers in {line.split(":")[1] for line in groups} - {""}:
            (tmp_path / controllers).symlink_to(".")
    # The server sees the folder in place of the real hierarchy, in a mount namespace of its own.
    wrapper = ["unshare", "-rm", "sh", "-c", 'mount --bind "$0" /sys/fs/cgroup && exec "$@"', tmp_path]
    if subprocess.run([*wrapper, "true"], capture_output=True).returncode != 0:
        pytest.skip("mount namespaces are not allowed here")
    started = start(wrapper=wrapper).logged("started")
    assert (started["threads"], started["max_memory"]) == (1, 3 << 28)


@pytest.mark.parametrize("host", ["::1", "[::1]"])
def test_ipv6(start, host):
    try:
        socket.create_server(("::1", 0), family=socket.AF_INET6).close()
    except OSError:
        pytest.skip("no IPv6 loopback here")
    server = start("--host", host)
    assert server.url == f"http://[::1]:{server.address[1]}"
    assert server.get("/healthz").status == 200
    assert run("--healthcheck", "--host", host, "--port", str(server.address[1])).returncode == 0


def test_healthcheck_tells_a_running_server_from_a_stopped_one(start):
    server = start()
    variables = {"TRIGON_HOST": "0.0.0.0", "TRIGON_PORT": str(server.address[1])}
    assert run("--healthcheck", env=variables).returncode == 0
    server.stop()
    result = run("--healthcheck", env=variables)
    assert result.returncode == 1 and "refused" in result.stderr


def test_a_port_in_use_is_an_error(start):
    assert "in use" in failure_of("--port", str(start().address[1]))["cause"]


def test_a_layer_that_cannot_be_loaded_stops_the_start(tmp_path):
    path = tmp_path / "broken.json"
    failure = failure_of("--layer", f"zones={path}")
    assert (failure["layer"], failure["file"]) == ("zones", str(path)) and "No such file" in failure["detail"]
    path.write_text('{"type":"Polygon",\n"coordinates":oops}')
    assert failure_of("--layer", f"zones={path}")["line"] == 2
    assert "directory" in failure_of("--layer", f"zones={tmp_path}")["detail"]
    assert "name" in failure_of("--layer", f"two words={WORLD}")["detail"]


def test_a_file_name_stays_text_in_the_log():
    assert failure_of("--layer", b'zones=a"\n\xff')["file"] == 'a"\n?'


def test_a_layer_file_may_have_a_byte_order_mark(start, tmp_path):
    (tmp_path / "a=b.json").write_text(json.dumps(box(0, 0, 2, 2)), encoding="utf-8-sig")
    server = start("--layer", f"zones={tmp_path / 'a=b.json'}")
    assert server.get("/v1/layers/zones/locate?x=1&y=1").json()["match"] == 0

"""--index-dir, and the large bodies that are spooled to it."""

import gzip
import json
import os
import re
import select
import subprocess
import time
from contextlib import ExitStack, suppress
from pathlib import Path

import pytest

import slow
from harness import OCTETS, WORLD, run, wait_until
from scrape import metrics
from shapes import box, collection, feature, packed, polygon, world_points

LAYER = "/v1/layers/zones"
LOCATE = "/v1/layers/world/locate"
GZIP = {"Content-Encoding": "gzip"}
MEBIBYTE = 1 << 20
UNWRITABLE = "cannot write to --index-dir; segments and bodies stay in memory"


def square(size):
    """A layer of this many bytes, whose text is at both ends of the white space."""
    text = json.dumps(collection(feature(polygon(box(0, 0, 2, 2))))).encode()
    return text[:1] + b" " * (size - len(text)) + text[1:]


def has_square(server):
    return server.get(f"{LAYER}/locate?x=1&y=1").json()["match"] == 0


def put_chunked(connection, body):
    connection.send_head("PUT", LAYER, {"Transfer-Encoding": "chunked"})
    for offset in range(0, len(body), 100_003):
        chunk = body[offset : offset + 100_003]
        connection.write(b"%x\r\n%s\r\n" % (len(chunk), chunk))
    connection.write("0\r\n\r\n")
    return connection.receive("PUT", LAYER)


def upload(server, way, body):
    with server.connect() as connection:
        if way == "chunked":
            return put_chunked(connection, body)
        if way == "gzip":
            return connection.request("PUT", LAYER, gzip.compress(body, 1), GZIP)
        if way == "stored gzip":  # as large before it is inflated as after
            return connection.request("PUT", LAYER, gzip.compress(body, 0), GZIP)
        return connection.request("PUT", LAYER, body)


def announce(server, size, method="PUT", target=LAYER, headers=None):
    """The refusal of a body that has not been sent, or None if the server asks for the body."""
    with server.connect() as connection:
        connection.send_head(
            method, target, {"Content-Length": size, "Expect": "100-continue", **(headers or {})}
        )
        asked = connection.stream.peek(12).startswith(b"HTTP/1.1 100")
        return None if asked else connection.receive(method, target)


def spools(server):
    """The size of each open spool, by the path that it had."""
    sizes = {}
    for link in Path(f"/proc/{server.process.pid}/fd").iterdir():
        with suppress(FileNotFoundError):
            if "trigon-spool-" in (path := os.readlink(link)):
                sizes[path] = link.stat().st_size
    return sizes


def begin_upload(server, body, sent):
    """Returns the connection once the first `sent` bytes are on disk."""
    before = sum(spools(server).values())
    connection = server.connect()
    connection.send_head("PUT", LAYER, {"Content-Length": len(body)})
    connection.write(body[:sent])
    wait_until(lambda: sum(spools(server).values()) == before + sent)
    return connection


def on_tmpfs(folder, options):
    """A wrapper that shows the server a file system of its own at the folder."""
    wrapper = ["unshare", "-rm", "sh", "-c", f'mount -t tmpfs -o {options} tmpfs "$0" && exec "$@"', folder]
    if subprocess.run([*wrapper, "true"], capture_output=True).returncode != 0:
        pytest.skip("mount namespaces are not allowed here")
    return wrapper


@pytest.fixture
def start_small(start, tmp_path):
    """As `start`, with a budget that spools bodies over 4 MiB."""
    return lambda *flags, **options: start("--max-memory", "32M", "--index-dir", tmp_path, *flags, **options)


def test_the_folder_is_the_flag_or_beside_the_store_or_temporary(start, tmp_path, postgres):
    store, temporary = tmp_path / "layers.db", {"TMPDIR": str(tmp_path / "temporary")}
    for flags, env, folder in [
        (["--store", store, "--index-dir", tmp_path / "a" / "b"], temporary, tmp_path / "a" / "b"),
        (["--store", store], temporary, tmp_path / "layers.db-segments"),
        (["--store", postgres.where], temporary, tmp_path / "temporary"),
        ([], temporary, tmp_path / "temporary"),
    ]:
        assert start(*flags, env=env).logged("started")["index_dir"] == str(folder)
        assert list(folder.iterdir()) == []
    assert start(env={"TMPDIR": ""}).logged("started")["index_dir"] == "/tmp"


def test_on_a_read_only_file_system_bodies_stay_in_memory(start_small, tmp_path):
    server = start_small(wrapper=on_tmpfs(tmp_path, "ro"))
    assert "Read-only" in server.logged(UNWRITABLE)["cause"]
    assert server.logged("started")["index_dir"] is None
    server.put(LAYER, square(8 * MEBIBYTE)).json(201)
    server.put(LAYER, square(40 * MEBIBYTE)).problem(503, "out_of_memory")
    announce(server, 256 * MEBIBYTE + 1).problem(413, "body_too_large")
    assert has_square(server) and server.log_path.read_text().count(UNWRITABLE) == 1


@pytest.mark.parametrize("way", ["plain", "chunked", "gzip", "stored gzip"])
def test_a_layer_larger_than_the_budget_uploads_and_leaves_nothing(start_small, tmp_path, way):
    server = start_small()
    assert upload(server, way, square(48 * MEBIBYTE)).json(201)["regions"] == 1
    assert has_square(server) and not spools(server) and not list(tmp_path.glob("*spool*"))
    assert "trigon-spool-" not in Path(f"/proc/{server.process.pid}/maps").read_text()


def test_a_layer_may_pass_the_limit_of_other_routes_by_default(start_small):
    server = start_small()
    server.put(LAYER, square(257 * MEBIBYTE)).json(201)
    assert has_square(server) and metrics(server)["trigon_memory_peak_bytes"] < 16 * MEBIBYTE
    assert str(64 << 30) in announce(server, (64 << 30) + 1).problem(413, "body_too_large")["detail"]
    for method, target in ("POST", f"{LAYER}/locate"), ("PUT", f"{LAYER}/regions/a"), ("PUT", "/v1/meshes/a"):
        assert announce(server, 256 * MEBIBYTE, method, target) is None
        announce(server, 256 * MEBIBYTE + 1, method, target).problem(413, "body_too_large")


@pytest.mark.parametrize("way", ["plain", "chunked", "gzip"])
def test_a_max_body_that_is_given_holds_for_layers(start_small, way):
    server = start_small(env={"TRIGON_MAX_BODY": "6M"})
    upload(server, way, square(6 * MEBIBYTE + 1)).problem(413, "body_too_large")
    upload(server, way, square(6 * MEBIBYTE)).json(201)


def test_spooled_bodies_get_the_replies_of_those_in_memory(start_small, server):
    small = start_small("--layer", f"world={WORLD}")
    points = packed(world_points(400_000))
    assert small.post(LOCATE, points, OCTETS).body == server.post(LOCATE, points, OCTETS).body
    chunked = json.dumps(json.loads(WORLD.read_text()), indent=24).encode()
    assert len(chunked) > 5 * MEBIBYTE
    upload(small, "chunked", chunked).json(201)
    assert small.get(f"{LAYER}/regions").json()["features"] == (
        server.get("/v1/layers/world/regions").json()["features"]
    )
    # The first fills its last page, so that a reader which runs on finds only the padding.
    for body in square(5 * MEBIBYTE + 1)[:-1], gzip.compress(square(5 * MEBIBYTE), 0):
        expected = server.put(LAYER, body)
        assert small.put(LAYER, body).problem(expected.status) == json.loads(expected.body)


def test_a_body_that_is_small_beside_the_budget_needs_no_disk(start_small):
    server = start_small("--max-spool", 1)
    server.put(LAYER, square(4 * MEBIBYTE)).json(201)
    announce(server, 4 * MEBIBYTE + 1).problem(507, "store_full")


@pytest.mark.parametrize("way", ["plain", "chunked", "gzip"])
def test_max_spool_bounds_a_body_and_the_layer_stays(start_small, way):
    server = start_small("--max-spool", "8M")
    version = server.put(LAYER, box(0, 0, 9, 9)).json(201)["version"]
    for _ in range(2):
        detail = upload(server, way, square(8 * MEBIBYTE + 1)).problem(507, "store_full")["detail"]
        assert "--max-spool" in detail and "again" not in detail
    assert server.get(LAYER).json()["version"] == version
    upload(server, way, square(8 * MEBIBYTE)).json()


@pytest.mark.concurrent
def test_concurrent_bodies_share_max_spool_until_their_clients_leave(start_small, tmp_path):
    server, body = start_small("--max-spool", "10M"), square(7 * MEBIBYTE)
    with begin_upload(server, body, 6 * MEBIBYTE):
        (path,) = spools(server)
        assert path.startswith(str(tmp_path)) and path.endswith("(deleted)")
        assert "together" in announce(server, len(body)).problem(507, "store_full")["detail"]
        upload(server, "chunked", body).problem(507, "store_full")
    wait_until(lambda: announce(server, len(body)) is None)
    server.put(LAYER, body).json(201)


def test_a_body_that_is_only_announced_takes_no_disk(start_small):
    server = start_small("--max-spool", "10M", "--threads", 1)
    with server.connect() as idler:
        idler.send_head("PUT", LAYER, {"Content-Length": 10 * MEBIBYTE})
        idler.write(bytes(1000))
        server.put(LAYER, square(10 * MEBIBYTE)).json(201)


def test_spools_have_a_share_of_the_open_files(start_small):
    server, body = start_small("--threads", 1, wrapper=["prlimit", "--nofile=80"]), square(5 * MEBIBYTE)
    with ExitStack() as stack:
        waiting = [stack.enter_context(begin_upload(server, body, 2 * MEBIBYTE)) for _ in range(80 // 16)]
        server.put(LAYER, body).problem(503, "busy")
        waiting[0].write(body[2 * MEBIBYTE :])
        waiting[0].receive("PUT", LAYER).json(201)
        server.put(LAYER, body).json()


@pytest.mark.parametrize("way", ["plain", "chunked", "gzip"])
def test_a_spool_leaves_a_tenth_of_the_disk_to_the_store(start_small, tmp_path, way):
    server = start_small("--store", tmp_path / "store.db", wrapper=on_tmpfs(tmp_path, "size=20m"))
    version = server.put(LAYER, box(0, 0, 9, 9)).json(201)["version"]
    assert "kept free" in upload(server, way, square(19 * MEBIBYTE)).problem(507, "store_full")["detail"]
    announce(server, 19 * MEBIBYTE).problem(507, "store_full")
    assert server.get(LAYER).json()["version"] == version
    upload(server, way, square(16 * MEBIBYTE)).json()


def test_a_write_that_the_disk_refuses_gives_its_cause(start_small):
    server = start_small(wrapper=["prlimit", f"--fsize={6 * MEBIBYTE}"])
    assert "too large" in server.put(LAYER, square(7 * MEBIBYTE)).problem(507, "store_full")["detail"]
    server.put(LAYER, square(5 * MEBIBYTE)).json(201)


def test_a_client_without_access_does_not_learn_that_the_disk_is_full(start_small):
    announce(start_small("--max-spool", 1, "--write-token", "secret"), 5 * MEBIBYTE).problem(401)


def test_the_folder_may_be_deleted_while_the_server_runs(start_small, tmp_path):
    server = start_small()
    tmp_path.rmdir()
    server.put(LAYER, square(5 * MEBIBYTE)).json(201)


@pytest.mark.parametrize("pack", [bytes, gzip.compress], ids=["plain", "gzip"])
def test_a_layer_file_is_spooled_too(start_small, tmp_path, pack):
    (tmp_path / "zones").write_bytes(pack(square(48 * MEBIBYTE)))
    layer = f"zones={tmp_path / 'zones'}"
    assert has_square(start_small("--layer", layer))
    result = run("--port=0", "--max-memory=32M", "--max-spool=8M", "--layer", layer)
    assert result.returncode == 1 and "--max-spool" in result.stderr


@pytest.mark.parametrize(
    "flags, rate", [([], MEBIBYTE), (["--timeout", 60], 0), (["--timeout", 5, "--min-body-rate", "2K"], 2048)]
)
def test_deadlines_grow_unless_a_timeout_is_given(start, flags, rate):
    assert start(*flags).logged("started")["min_body_rate"] == rate


def send_slowly(connection, pieces):
    """Sends ten pieces a second, and returns whether the server took them all."""
    with suppress(ConnectionError):
        for piece in pieces:
            if select.select([connection.socket], [], [], 0.1)[0]:
                return False
            connection.write(piece)
        return True
    return False


@pytest.mark.parametrize("flags, taken", [(["--min-body-rate", "1K"], True), ([], False)])
def test_a_body_that_keeps_up_the_rate_outlasts_the_timeout(start, flags, taken):
    body = square(30_000)
    with start("--timeout", 1.5, *flags).connect() as connection:
        connection.send_head("PUT", LAYER, {"Content-Length": len(body)})
        assert send_slowly(connection, re.findall(b".{1000}", body)) == taken
        assert connection.receive("PUT", LAYER).status == 201 if taken else connection.ends()


def test_a_quick_start_earns_no_time_for_a_trickle(start):
    with start("--timeout", 0.5, "--min-body-rate", "1K").connect() as connection:
        connection.send_head("PUT", LAYER, {"Content-Length": 2 * MEBIBYTE})
        connection.write(b" " * MEBIBYTE)
        assert not send_slowly(connection, [" "] * 200)


@pytest.mark.parametrize("headers", [OCTETS, {**OCTETS, **GZIP}], ids=["plain", "gzip"])
def test_a_job_gets_more_time_for_a_large_body(start_slow, headers):
    server = start_slow("--timeout", 1, "--min-body-rate", len(slow.POINTS) // 2)
    body = gzip.compress(slow.POINTS) if "Content-Encoding" in headers else slow.POINTS
    before = time.monotonic()
    server.post(slow.TARGET, body, headers).problem(503, "timed_out")
    assert time.monotonic() - before > 2.5  # a slow machine only makes it later

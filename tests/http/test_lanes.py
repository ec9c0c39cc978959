"""Nothing small waits for something large: for long jobs, for a locked store, or for layers to load."""

import gzip
import json
import os
import select
import signal
import socket
import sqlite3
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager

import pytest

import slow
from harness import BINARY, PATIENCE, WORLD, Connection, environment, wait_until
from scrape import metrics
from shapes import box, polygon, world_points
from stores import strips

SQUARE = polygon(box(0, 0, 1, 1))
FIELD = {"points": [[0, 0, 1], [4, 0, 1], [0, 4, 1], [4, 4, 1]]}
FINE_MESH = {"geometry": box(0, 0, 1, 1), "max_area": 2e-5}
LOCATE = "/v1/layers/world/locate"
GZIP = {"Content-Encoding": "gzip"}
SMALL_REQUESTS = [
    ("POST", LOCATE, {"points": world_points(250).tolist()}),
    ("POST", LOCATE, gzip.compress(b'{"points":[[2,48]]}'), GZIP),
    ("GET", f"{LOCATE}?x=2&y=48", None, {"If-Match": "*"}),
    ("POST", "/v1/meshes/field/sample", {"points": [[1, 1]]}),
    ("GET", "/v1/layers/fences/regions/a0"),
    ("GET", "/v1/layers/fences/regions/a0", None, {"If-Match": "*"}),
    ("PUT", "/v1/layers/fences/regions/a1", SQUARE),
    ("DELETE", "/v1/layers/fences/regions/a2"),
    ("PATCH", "/v1/meshes/field", {"insert": [[1, 2]]}),
    ("PUT", "/v1/layers/other", SQUARE),
    ("GET", "/v1/layers"),
]
LONG_WRITES = {
    "upload": ("PUT", "/v1/layers/large", strips("b", 8000)),
    "gzip upload": ("PUT", "/v1/layers/large", gzip.compress(json.dumps(strips("b", 8000)).encode()), GZIP),
    "mesh build": ("PUT", "/v1/meshes/fine", FINE_MESH),
    "mesh edit": ("PATCH", "/v1/meshes/field", json.dumps({"insert": [[3, 1]]}).ljust(1 << 20)),
    "region": ("PUT", "/v1/layers/fences/regions/long", [[i, i * i % 7] for i in range(60000)] + [[0, -9]]),
}


def unanswered(*connections):
    return not select.select([connection.socket for connection in connections], [], [], 0)[0]


@pytest.fixture
def start_stocked(start_slow, sqlite):
    def start_server(*flags):
        server = start_slow("--store", sqlite.where, "--layer", f"world={WORLD}", *flags)
        assert server.put("/v1/layers/fences", strips("a", 100)).status == 201
        assert server.put("/v1/meshes/field", FIELD).status == 201
        return server

    return start_server


@pytest.mark.concurrent
def test_small_requests_are_answered_concurrently_with_a_long_job_on_every_thread(start_stocked):
    server = start_stocked("--threads", 2, "--max-queue", 0)
    with slow.begin(server) as one, slow.begin(server) as other:
        wait_until(lambda: metrics(server)["trigon_jobs_running"] == 2)
        for request in SMALL_REQUESTS:
            assert server.request(*request).status < 300, request
        assert unanswered(one, other)


@pytest.mark.concurrent
@pytest.mark.parametrize("name", LONG_WRITES)
def test_a_long_write_queues_for_a_thread_while_concurrent_small_ones_go_on(start_stocked, name):
    server = start_stocked("--threads", 1)
    with slow.begin(server) as running, server.connect() as writer:
        writer.send(*LONG_WRITES[name])
        wait_until(lambda: metrics(server)["trigon_queue_depth"] == 1)
        for request in SMALL_REQUESTS:
            assert server.request(*request).status < 300, request
        assert unanswered(running, writer)
        running.close()
        assert writer.receive(*LONG_WRITES[name][:2]).status < 300
    assert metrics(server)["trigon_jobs_running"] == 0


@pytest.mark.concurrent
@pytest.mark.parametrize("name", LONG_WRITES)
def test_a_long_write_that_finds_the_queue_full_is_refused_and_changes_nothing(start_stocked, name):
    server = start_stocked("--threads", 1, "--max-queue", 0)
    before = server.get("/v1/layers").body, server.get("/v1/meshes").json()["meshes"][0]["version"]
    with slow.begin(server):
        assert "--max-queue" in server.request(*LONG_WRITES[name]).problem(503, "busy")["detail"]
    (mesh,) = server.get("/v1/meshes").json()["meshes"]
    assert (server.get("/v1/layers").body, mesh["version"]) == before


@pytest.mark.concurrent
def test_a_write_leaves_the_queue_with_its_client(start_stocked):
    server = start_stocked("--threads", 1)
    with slow.begin(server):
        with server.connect() as writer:
            writer.send("PUT", "/v1/meshes/fine", FINE_MESH)
            wait_until(lambda: metrics(server)["trigon_queue_depth"] == 1)
        wait_until(lambda: metrics(server)["trigon_queue_depth"] == 0)
    server.get("/v1/meshes/fine").problem(404)


@pytest.mark.concurrent
def test_concurrent_requests_of_every_size_share_one_thread(start_stocked):
    server = start_stocked("--threads", 1)
    inline = json.dumps({"regions": strips("c", 2000), "points": [[0.5, 0.5]]}).encode()
    requests = [
        ("POST", "/v1/locate", inline),
        ("POST", "/v1/locate", gzip.compress(inline), GZIP),
        ("PUT", "/v1/meshes/fine", FINE_MESH),
        ("PUT", "/v1/layers/fences/regions/a1", SQUARE),
        *SMALL_REQUESTS[:6],
    ]
    with ThreadPoolExecutor(10) as clients:
        assert {reply.status for reply in clients.map(lambda each: server.request(*each), requests * 3)} == {
            200,
            201,
        }


@contextmanager
def writers_locked_out(server, store, targets):
    """Gives the connection that holds the lock, and those of PUTs that wait for it."""
    with ExitStack() as stack:
        holder = stack.enter_context(
            closing(sqlite3.connect(store.where, timeout=PATIENCE, isolation_level=None))
        )
        holder.execute("BEGIN IMMEDIATE")
        writers = [stack.enter_context(server.connect()) for _ in targets]
        for writer, target in zip(writers, targets):
            writer.send("PUT", target, SQUARE)
        yield holder, writers


@pytest.mark.concurrent
@pytest.mark.parametrize("pattern", ["/v1/layers/new{}", "/v1/layers/fences/regions/{}"])
def test_concurrent_writes_to_a_locked_store_fail_with_the_first(start_stocked, sqlite, pattern):
    server = start_stocked("--threads", 2)
    targets = [pattern.format(number) for number in range(6)]
    with writers_locked_out(server, sqlite, targets) as (holder, writers):
        assert select.select([writer.socket for writer in writers], [], [], PATIENCE)[0]
        holder.execute("ROLLBACK")  # a write that waited for the lock again would now get it
        for writer, target in zip(writers, targets):
            writer.receive("PUT", target).problem(503, "store_unavailable")
    assert server.put(targets[0], SQUARE).status == 201


@pytest.mark.concurrent
def test_writes_that_wait_for_the_store_leave_the_threads_to_concurrent_queries(start_stocked, sqlite):
    server = start_stocked("--threads", 1, "--max-queue", 0)
    body = json.dumps({"points": world_points(20000).tolist()})
    targets = [f"/v1/layers/new{number}" for number in range(6)]
    with writers_locked_out(server, sqlite, targets) as (holder, writers), server.connect() as reader:
        reader.send("POST", LOCATE, body)
        assert reader.read_head()[0] == 200
        holder.execute("ROLLBACK")
        assert [writer.receive("PUT", target).status for writer, target in zip(writers, targets)] == [201] * 6


@pytest.fixture
def loading(tmp_path):
    """A server whose layer comes from a pipe that nothing has been written to, and a way to connect."""
    pipe = tmp_path / "pipe"
    os.mkfifo(pipe)
    with socket.create_server(("127.0.0.1", 0)) as probe:
        address = probe.getsockname()

    def is_open():
        with socket.socket() as client:
            return client.connect_ex(address) == 0

    command = [BINARY, "--port", str(address[1]), "--timeout", "0.3", "--layer", f"slow={pipe}"]
    with subprocess.Popen(command, env=environment(), stderr=subprocess.PIPE, text=True) as process:
        try:
            with pipe.open("w") as feed:
                wait_until(is_open)
                yield process, feed, lambda: Connection(address)
        finally:
            process.kill()


@pytest.mark.concurrent
def test_a_loading_server_is_alive_and_concurrent_queries_wait_for_their_layer(loading):
    process, feed, connect = loading
    target = "/v1/layers/slow/locate"
    with connect() as query, connect() as upload:
        query.send("GET", f"{target}?x=0.5&y=0.5")
        upload.send("POST", target, {"points": [[0.5, 0.5]] * 3000})
        with connect() as leaver:
            leaver.send("GET", "/v1/layers")
        with connect() as probe:
            assert probe.request("GET", "/healthz").status == 200
            probe.request("GET", "/readyz").problem(503, "not_ready")
            wait_until(lambda: b"\ntrigon_connections 3\n" in probe.request("GET", "/metrics").body)
            assert not select.select([query.socket, upload.socket, process.stderr], [], [], 0.6)[0]
            json.dump(SQUARE, feed)
            feed.close()
            assert query.receive("GET", target).json()["match"] == 0
            assert upload.receive("POST", target).json()["matches"] == [0] * 3000
            assert probe.request("GET", "/readyz").status == 200
    process.terminate()
    assert process.wait(PATIENCE) == 0 and '"listening"' in process.stderr.read()


@pytest.mark.concurrent
@pytest.mark.parametrize("stopped", [False, True])
def test_concurrent_queries_are_refused_if_loading_never_ends(loading, stopped):
    process, feed, connect = loading
    with connect() as query, connect() as probe:
        query.send("GET", "/v1/layers")
        wait_until(lambda: b"\ntrigon_connections 2\n" in probe.request("GET", "/metrics").body)
        if stopped:
            process.send_signal(signal.SIGTERM)
        else:
            feed.close()
        query.receive("GET", "/v1/layers").problem(503, "not_ready")
    feed.close()
    assert process.wait(PATIENCE) == (0 if stopped else 1)
    assert '"listening"' not in process.stderr.read()

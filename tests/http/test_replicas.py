"""Servers that share a store, and a database that goes away."""

import signal
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from harness import wait_until
from shapes import box, feature, polygon
from stores import contents, strips

FIELD = {"points": [[0, 0, 0], [100, 0, 0], [100, 100, 0], [0, 100, 0]]}


@pytest.fixture
def start_pair(start):
    """Starts two servers at the same moment, so that both try to create the tables."""

    def start_both(store):
        with ThreadPoolExecutor(2) as threads:
            return list(threads.map(lambda _: start("--store", store.where, "--threads", 2), range(2)))

    return start_both


def converge(writer, other, *seconds):
    expected = contents(writer)
    wait_until(lambda: contents(other) == expected, *seconds)


@pytest.mark.concurrent
def test_each_kind_of_write_reaches_the_other_replica_within_a_second(start_pair, store):
    pair = start_pair(store)
    writes = [
        ("PUT", "/v1/layers/row", strips("a", 3)),
        ("PUT", "/v1/layers/row/regions/a1", feature(polygon(box(0, 5, 1, 6)))),
        ("DELETE", "/v1/layers/row/regions/a0", None),
        ("PUT", "/v1/layers/row", strips("b", 2)),
        ("PUT", "/v1/meshes/field", FIELD),
        ("PATCH", "/v1/meshes/field", {"insert": [[20, 30, 4]]}),
        ("DELETE", "/v1/layers/row", None),
        ("DELETE", "/v1/meshes/field", None),
    ]
    for write in writes:
        assert pair[0].request(*write).status < 300
        converge(*pair, 1)
        pair.reverse()


@pytest.mark.concurrent
def test_concurrent_writers_with_if_match_lose_no_update(start_pair, store):
    pair = start_pair(store)
    path = "/v1/layers/counter/regions/n"
    pair[0].put("/v1/layers/counter", feature(polygon(box(0, 0, 1, 1)), "n", count=0)).json(201)
    converge(*pair)

    def add_ten(server):
        added = 0
        while added < 10:
            read = server.get(path)
            region = read.json()
            region["properties"]["count"] += 1
            status = server.put(path, region, {"If-Match": read.headers["ETag"]}).status
            assert status in (200, 412)
            added += status == 200

    with ThreadPoolExecutor(4) as threads:
        list(threads.map(add_ten, pair * 2))
    wait_until(lambda: [server.get(path).json()["properties"]["count"] for server in pair] == [40, 40])


@pytest.mark.concurrent
def test_concurrent_patches_through_both_replicas_make_one_mesh(start_pair, store):
    pair = start_pair(store)
    pair[0].put("/v1/meshes/field", FIELD).json(201)

    def insert(number):
        point = [1 + number, 1 + number * number % 97, number]
        return pair[number % 2].patch("/v1/meshes/field", {"insert": [point]}).json()["inserted"][0], point

    with ThreadPoolExecutor(4) as threads:
        inserted = dict(threads.map(insert, range(40)))
    expected = FIELD["points"] + [inserted[vertex] for vertex in range(4, 44)]
    wait_until(lambda: all(server.get("/v1/meshes/field").json()["vertices"] == expected for server in pair))
    assert contents(pair[0]) == contents(pair[1])


@pytest.mark.concurrent
def test_concurrent_queries_never_mix_the_versions_of_a_layer(start_pair, store):
    pair = start_pair(store)
    labels = {}
    for label in "ab":
        labels[pair[0].put("/v1/layers/row", strips(label, 50)).headers["ETag"].strip('"')] = label
    converge(*pair)
    body = {"points": [[i + 0.5, 0.5] for i in range(50)] * 20}
    seen = {}

    def replace():
        for label in "ab" * 10:
            version = pair[0].put("/v1/layers/row", strips(label, 50)).json()["version"]
            wait_until(lambda: all(seen.get(server) == version for server in pair))

    with ThreadPoolExecutor(1) as threads:
        writer = threads.submit(replace)
        while not writer.done():
            for server in pair:
                reply = server.post("/v1/layers/row/locate", body).json()
                assert reply["matches"] == [f"{labels[reply['version']]}{i}" for i in range(50)] * 20
                seen[server] = reply["version"]
        writer.result()


def test_if_match_is_judged_by_the_store_and_not_by_a_stale_copy(start, postgres):
    server = start("--store", postgres.where)
    old = server.put("/v1/layers/row", strips("a", 2)).headers["ETag"]
    server.put("/v1/layers/next", strips("b", 2)).json(201)
    # Renaming in the table sends no notification.
    postgres.sql("DELETE FROM trigon_pieces WHERE name = 'row'; UPDATE trigon_pieces SET name = 'row'")
    server.delete("/v1/layers/row", {"If-Match": old}).problem(412)
    assert server.get("/v1/layers/row/locate?x=0.5&y=0.5").json()["match"] == "b0"


@pytest.mark.concurrent
def test_a_replica_that_was_cut_off_catches_up(start_pair, postgres):
    writer, sleeper = start_pair(postgres)
    for name in "replaced", "deleted", "edited", "reborn":
        writer.put(f"/v1/layers/{name}", strips("a", 3)).json(201)
    converge(writer, sleeper)
    sleeper.process.send_signal(signal.SIGSTOP)
    try:
        postgres.cluster.stop()
        postgres.cluster.start()
        writer.put("/v1/layers/replaced", strips("b", 3)).json()
        for path in "deleted", "reborn", "edited/regions/a1":
            assert writer.delete(f"/v1/layers/{path}").status == 204
        writer.put("/v1/layers/reborn", strips("c", 1)).json(201)
        writer.put("/v1/meshes/new", FIELD).json(201)
    finally:
        sleeper.process.send_signal(signal.SIGCONT)
    converge(writer, sleeper)


@pytest.mark.concurrent
def test_more_changes_than_a_replica_notes_singly_all_arrive(start_pair, postgres):
    writer, sleeper = start_pair(postgres)
    sleeper.process.send_signal(signal.SIGSTOP)
    try:
        for number in range(100):
            writer.put(f"/v1/layers/n{number}", strips("a", 1)).json(201)
    finally:
        sleeper.process.send_signal(signal.SIGCONT)
    converge(writer, sleeper)


def test_a_failed_catch_up_is_tried_again(start, postgres):
    writer, other = start("--store", postgres.where), start("--store", postgres.where)
    writer.put("/v1/layers/row", strips("a", 2)).json(201)
    converge(writer, other)
    postgres.sql(
        "UPDATE trigon_format SET version = 3; UPDATE trigon_pieces SET name = 'moved'; NOTIFY trigon"
    )
    wait_until(lambda: other.logged("cannot catch up with the store"))
    postgres.sql("UPDATE trigon_format SET version = 2")
    wait_until(lambda: other.logged("caught up with the store"))
    assert list(contents(other)) == ["/v1/layers/moved/regions"]


@pytest.mark.concurrent
@pytest.mark.parametrize("outage", ["stop", "freeze"])
def test_without_the_database_queries_go_on_and_writes_are_refused(start, postgres, outage):
    server = start("--store", postgres.where, "--threads", 1)
    server.put("/v1/layers/row", strips("a", 3)).json(201)
    kept = contents(server)
    getattr(postgres.cluster, outage)()
    began = time.monotonic()
    for _ in range(20):
        reply = server.put("/v1/layers/row", strips("b", 3))
        assert reply.problem(503, "store_unavailable") and reply.headers["Retry-After"]
        assert server.get("/readyz").status == 200 and contents(server) == kept
    assert time.monotonic() - began < 15  # each waiting out its own 2 s would take 40
    postgres.cluster.revive()
    wait_until(lambda: server.put("/v1/layers/row", strips("c", 3)).status == 200)
    assert contents(start("--store", postgres.where)) == contents(server) != kept


@pytest.mark.parametrize("crash", [False, True])
def test_the_first_write_after_a_database_restart_succeeds(start, postgres, crash):
    server = start("--store", postgres.where)
    server.put("/v1/layers/row", strips("a", 3)).json(201)
    server.process.send_signal(signal.SIGSTOP)
    try:
        postgres.cluster.stop(crash)
        postgres.cluster.start()
    finally:
        server.process.send_signal(signal.SIGCONT)
    server.put("/v1/layers/row", strips("b", 3)).json(200)


@pytest.mark.concurrent
def test_a_write_does_not_fail_with_the_read_before_it_whose_connection_broke(start, postgres):
    server = start("--store", postgres.where)
    server.put("/v1/layers/row", strips("a", 3)).json(201)
    waiting = "FROM pg_locks WHERE relation = 'trigon_pieces'::regclass AND NOT granted"
    with subprocess.Popen(postgres.client, stdin=subprocess.PIPE, text=True) as holder:
        print("BEGIN; LOCK trigon_pieces;", file=holder.stdin, flush=True)
        wait_until(lambda: postgres.sql(f"SELECT count(*) {waiting}") == "1")  # the server's own comparison
        with ThreadPoolExecutor(1) as threads:
            write = threads.submit(server.put, "/v1/layers/row", strips("b", 3))
            time.sleep(0.2)
            print(f"SELECT pg_terminate_backend(pid) {waiting}; COMMIT;", file=holder.stdin, flush=True)
            write.result().json(200)


def test_a_server_stops_cleanly_while_the_database_is_frozen(start, postgres):
    server = start("--store", postgres.where)
    postgres.cluster.freeze()
    server.put("/v1/layers/row", strips("a", 1)).problem(503)
    server.stop()


def test_a_name_that_another_writer_holds_delays_no_other_for_long(start, postgres):
    server = start("--store", postgres.where)
    with subprocess.Popen(
        postgres.client, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as holder:
        print("SELECT pg_advisory_lock(hashtextextended('layer/row', 0));", file=holder.stdin, flush=True)
        holder.stdout.readline()
        assert "locked" in server.put("/v1/layers/row", strips("a", 1)).problem(503)["detail"]
        server.put("/v1/layers/other", strips("a", 1)).json(201)
    server.put("/v1/layers/row", strips("a", 1)).json(201)

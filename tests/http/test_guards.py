"""Limits on size, memory, time, jobs and connections."""

import math
import re
import select
import time
from contextlib import ExitStack
from pathlib import Path

import pytest

import slow
from harness import OCTETS, PATIENCE, WORLD, wait_until
from scrape import metrics
from shapes import box, collection, feature, packed, polygon, unpacked, world_points

LOCATE = "/v1/layers/world/locate"
JOB = {"regions": box(0, 0, 2, 2), "points": [[1, 1]]}
MEBIBYTE = 1 << 20


@pytest.fixture
def small(start):
    return start("--max-body", "1K", "--layer", f"world={WORLD}")


def test_a_body_may_be_as_large_as_the_limit(small):
    assert len(unpacked(small.post(LOCATE, bytes(1024), OCTETS))) == 64


@pytest.mark.parametrize("size", [1025, 30 * MEBIBYTE])
def test_a_client_that_sends_all_of_an_oversized_body_still_sees_the_refusal(small, size):
    detail = small.post(LOCATE, bytes(size), OCTETS).problem(413, "body_too_large")["detail"]
    assert "1024" in detail and "--max-body" in detail
    assert small.get("/healthz").status == 200


@pytest.mark.parametrize("headers", [{}, {"Expect": "100-continue"}])
def test_an_oversized_body_is_refused_before_it_is_sent(small, headers):
    with small.connect() as connection:
        connection.send_head("POST", LOCATE, {"Content-Length": 1 << 40, **headers})
        connection.receive("POST", LOCATE).problem(413, "body_too_large")
        assert connection.ends()


def test_an_oversized_chunked_body_is_refused_and_the_connection_kept(small):
    with small.connect() as connection:
        connection.send_head("POST", LOCATE, {"Transfer-Encoding": "chunked"})
        connection.write((b"3e8\r\n" + bytes(1000) + b"\r\n") * 500 + b"0\r\n\r\n")
        connection.receive("POST", LOCATE).problem(413, "body_too_large")
        assert connection.request("GET", "/healthz").status == 200


def test_an_endless_chunked_body_is_cut_off(small):
    with small.connect() as connection, pytest.raises(ConnectionError):
        connection.send_head("POST", LOCATE, {"Transfer-Encoding": "chunked"})
        for _ in range(400):
            connection.write(b"100000\r\n" + bytes(MEBIBYTE) + b"\r\n")


def test_an_unspooled_body_beyond_the_memory_budget_gets_503_and_frees_its_memory(start):
    server = start("--max-memory", "32M", "--max-spool", 0, "--layer", f"world={WORLD}")
    for _ in range(3):
        reply = server.post(LOCATE, bytes(40 * MEBIBYTE), OCTETS)
        reply.problem(503, "out_of_memory")
        assert server.post(LOCATE, bytes(12 * MEBIBYTE), OCTETS).status == 200


def test_an_announced_body_holds_little_memory_until_it_arrives(start):
    server = start("--max-memory", "32M", "--max-spool", 0, "--threads", 1, "--layer", f"world={WORLD}")
    with server.connect() as idler:
        idler.send_head("POST", LOCATE, {"Content-Length": 20 * MEBIBYTE})
        idler.write(bytes(1000))
        assert server.post(LOCATE, bytes(12 * MEBIBYTE), OCTETS).status == 200


def test_large_blocks_are_reused_and_given_back_when_idle(start):
    server = start("--layer", f"world={WORLD}")

    def resident():
        return (
            int(re.search(r"VmRSS:\s*(\d+)", Path(f"/proc/{server.process.pid}/status").read_text())[1]) << 10
        )

    points = packed(world_points(1000)) * 4000
    first = server.post(LOCATE, points, OCTETS).body
    warm = resident()
    for _ in range(3):
        assert server.post(LOCATE, points, OCTETS).body == first
    busy = resident()
    assert busy < warm + 2 * len(points)
    wait_until(lambda: resident() < busy - len(points))


@pytest.mark.parametrize(
    "opening",
    [
        "",
        "GET /healthz HTTP/1.1\r\nSlow: ",
        "POST /v1/locate HTTP/1.1\r\nHost: trigon\r\nContent-Length: 9999\r\n\r\n",
    ],
)
def test_a_client_that_drips_bytes_is_dropped_at_the_deadline(start, opening):
    with start("--timeout", 0.3).connect() as connection:
        connection.write(opening)
        for _ in range(200):
            if select.select([connection.socket], [], [], 0.05)[0]:
                break
            connection.write("x")
        else:
            pytest.fail("still connected")
        assert connection.ends()


def test_an_idle_connection_outlives_the_request_deadline(start):
    with start("--timeout", 0.3).connect() as connection:
        assert connection.request("GET", "/healthz").status == 200
        time.sleep(0.8)
        assert connection.request("GET", "/healthz").status == 200


def test_a_client_that_does_not_read_is_dropped_at_the_deadline(start):
    server = start("--timeout", 2)
    regions = {
        "type": "Feature",
        "id": "x" * 1000,
        "geometry": {"type": "Polygon", "coordinates": [JOB["regions"]]},
    }
    with server.connect() as connection:
        connection.send("POST", "/v1/locate", {"regions": regions, "points": [[1, 1]] * 40_000})
        status, headers = connection.read_head()
        time.sleep(2.5)
        assert status == 200 and len(connection.stream.read()) < int(headers["Content-Length"])


@pytest.mark.concurrent
def test_a_job_is_stopped_at_the_deadline(start_slow):
    server = start_slow("--timeout", 1, "--threads", 2)
    with slow.begin(server) as connection:
        reply = connection.receive("POST", slow.TARGET)
        reply.problem(503, "timed_out")
        assert int(reply.headers["Retry-After"]) > 0
        assert connection.request("POST", "/v1/locate", slow.QUEUED).json()["matches"] == [0]


@pytest.mark.concurrent
def test_a_job_is_cancelled_when_its_client_leaves(start_slow):
    server = start_slow("--threads", 1, "--timeout", 10 * PATIENCE)
    slow.begin(server).close()
    with server.connect() as connection:
        connection.socket.settimeout(5)
        assert connection.request("POST", "/v1/locate", slow.QUEUED).json()["matches"] == [0]


@pytest.mark.concurrent
def test_a_job_that_is_split_makes_room_for_another(start_slow):
    server = start_slow("--threads", 2)
    with slow.begin(server) as running:
        assert server.post("/v1/locate", slow.QUEUED).json()["matches"] == [0]
        assert not select.select([running.socket], [], [], 0)[0]


@pytest.mark.concurrent
def test_a_full_queue_refuses_jobs_but_not_light_requests(start_slow):
    server = start_slow("--threads", 1, "--max-queue", 1)
    with slow.begin(server) as running, server.connect() as waiting:
        waiting.send("POST", "/v1/locate", slow.QUEUED)
        wait_until(lambda: metrics(server)["trigon_queue_depth"] == 1)
        assert server.get("/v1/layers/stack/locate?x=0.5&y=0.5").json()["match"] == 0
        refused = server.post("/v1/locate", slow.QUEUED)
        refused.problem(503, "busy")
        assert int(refused.headers["Retry-After"]) > 0
        running.close()
        assert waiting.receive("POST", "/v1/locate").json()["matches"] == [0]


ELL = [[0, 0], [2, 0], [2, 1], [1, 1], [1, 2], [0, 2]]
SMALL_JOBS = [
    ("POST", "/v1/locate", JOB),
    ("POST", "/v1/locate", {"regions": "nonsense", "points": []}),
    ("GET", f"{LOCATE}?x=2&y=48&match=all", None),
    ("POST", "/v1/decompose", {"geometry": ELL}),
    ("POST", "/v1/collide", {"shapes": [{"geometry": ELL}, {"geometry": box(0, 0, 1, 3)}], "contacts": True}),
    ("POST", "/v1/layers/world/collide", {"shapes": [{"geometry": box(2, 48, 3, 49)}]}),
    ("POST", "/v1/triangulate", {"geometry": ELL, "min_angle": 25}),
    ("POST", "/v1/sample", {"vertices": ELL, "triangles": [[0, 1, 2]], "points": [[1, 0.1]]}),
]


@pytest.mark.concurrent
def test_small_jobs_get_their_usual_answers_while_every_thread_is_busy(start_slow, server):
    busy = start_slow("--threads", 1, "--max-queue", 0, "--layer", f"world={WORLD}")
    with slow.begin(busy) as running:
        for job in SMALL_JOBS:
            assert busy.request(*job).body == server.request(*job).body
        assert not select.select([running.socket], [], [], 0)[0]


@pytest.mark.concurrent
def test_a_small_request_for_much_work_waits_for_a_thread(start_slow, server):
    busy = start_slow("--threads", 1)
    job = {"geometry": ELL, "max_area": 1e-4}
    with slow.begin(busy) as running, busy.connect() as waiting:
        waiting.send("POST", "/v1/triangulate", job)
        wait_until(lambda: metrics(busy)["trigon_queue_depth"] == 1)
        running.close()
        assert waiting.receive("POST", "/v1/triangulate").body == server.post("/v1/triangulate", job).body


def test_a_small_query_that_proves_slow_leaves_the_event_loop(start_slow):
    server = start_slow()
    quick, costly = (server.post(slow.TARGET, packed([point]) * 100, OCTETS) for point in ([-1, -1], [0, 0]))
    assert unpacked(quick) == unpacked(costly) == [-1] * 100
    assert ["queue" in reply.headers["Server-Timing"] for reply in (quick, costly)] == [False, True]


def star_polygon(count):
    """Each edge crosses nearly every other: count * (count - 3) / 2 crossings, for an odd count."""
    angles = [2 * math.pi * (i * (count // 2) % count) / count for i in range(count)]
    return [[math.cos(angle), math.sin(angle)] for angle in angles]


STAR = star_polygon(20_003)
NESTED = collection(*[feature(polygon(box(-i, -i, i, i))) for i in range(1, 5001)])
BRACKETS = "[" * 10**6 + "]" * 10**6
EXCESSES = {
    "star to decompose": ("POST", "/v1/decompose", {"geometry": STAR}, "over_limit"),
    "star to collide": ("POST", "/v1/collide", {"shapes": [{"geometry": STAR}] * 2}, "over_limit"),
    "star to mesh": ("POST", "/v1/triangulate", {"geometry": STAR}, "over_limit"),
    "tiny area": ("POST", "/v1/triangulate?max_area=1e-9", {"geometry": box(0, 0, 1e3, 1e3)}, "over_limit"),
    "tiny area to store": ("PUT", "/v1/meshes/m?max_area=1e-9", {"geometry": box(0, 0, 9, 9)}, "over_limit"),
    "brackets as a layer": ("PUT", "/v1/layers/deep", BRACKETS, "too_deep"),
    "brackets as points": ("POST", LOCATE, f'{{"points":{BRACKETS}}}', "too_deep"),
    "brackets left open": ("POST", "/v1/decompose", '{"geometry":' + "[" * 10**6, "too_deep"),
    "nested regions": (
        "POST",
        "/v1/locate?match=all",
        {"regions": NESTED, "points": [[0.5, 0.5]] * 200_000},
        "over_limit",
    ),
}


@pytest.mark.parametrize("name", EXCESSES)
def test_an_excessive_job_is_refused_for_its_size_before_time_or_memory_runs_out(start, name):
    server = start("--threads", 2, "--max-memory", "512M", "--timeout", 50, "--layer", f"world={WORLD}")
    method, target, body, code = EXCESSES[name]
    before = metrics(server)["trigon_memory_bytes"]
    server.request(method, target, body).problem(400 if code == "too_deep" else 422, code)
    after = metrics(server)
    assert after["trigon_memory_bytes"] - after["trigon_cache_bytes"] < before + 4096


def test_clients_beyond_the_connection_limit_wait_their_turn(start):
    server = start("--threads", 1, wrapper=["prlimit", "--nofile=80"])
    limit = server.logged("started")["max_connections"]
    with ExitStack() as stack:
        first = [stack.enter_context(server.connect()) for _ in range(limit)]
        assert all(connection.request("GET", "/healthz").status == 200 for connection in first)
        with server.connect() as late:
            late.send("GET", "/healthz")
            assert not select.select([late.socket], [], [], 0.2)[0]
            stack.close()
            assert late.receive("GET", "/healthz").status == 200

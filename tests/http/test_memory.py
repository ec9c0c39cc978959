"""--max-memory: how much is resident once it is full, and what a request that does not fit is told."""

import gzip
import itertools
import json
import math
import re
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import pytest

from harness import BINARY, OCTETS, WORLD, wait_until
from scrape import metrics
from shapes import box, collection, feature, polygon, world_points

MEBIBYTE = 1 << 20
BUDGET = 128 * MEBIBYTE
LOCATE = "/v1/layers/world/locate"
NO_DISK = "--index-dir", "/dev/null/none"

unsanitized = pytest.mark.skipif(
    re.search(b"__[at]san_init", BINARY.read_bytes()) is not None, reason="shadow memory is resident too"
)


@contextmanager
def within_a_tenth(server):
    """Samples RssAnon, since the system keeps no peak of it. The budget must have been filled."""
    status, samples, stop = Path(f"/proc/{server.process.pid}/status"), [], threading.Event()

    def sample():
        while not stop.wait(0.002):
            samples.append(1024 * int(re.search(r"RssAnon:\s*(\d+)", status.read_text())[1]))

    sampler = threading.Thread(target=sample)
    sampler.start()
    try:
        yield
    finally:
        stop.set()
        sampler.join()
    assert metrics(server)["trigon_memory_peak_bytes"] > 0.85 * BUDGET
    assert max(samples) <= 1.1 * BUDGET


def padded_layer(size):
    return json.dumps(collection(feature(polygon(box(0, 0, 1, 1)), note="x" * size))).encode()


def disc(count):
    turns = (2 * math.pi * i / count for i in range(count))
    return json.dumps([[round(math.cos(turn), 9), round(math.sin(turn), 9)] for turn in turns]).encode()


def cloud(count):
    return json.dumps({"points": world_points(count).round(4).tolist()}).encode()


def fill(server, prefix, body):
    """Stores copies until one is refused, and returns their paths."""
    for count in itertools.count():
        reply = server.put(f"{prefix}{count}", body)
        if reply.status != 201:
            reply.problem(503, "out_of_memory")
            return [f"{prefix}{number}" for number in range(count)]


@pytest.fixture
def start_full(start):
    return lambda: start("--max-memory", BUDGET, "--threads", 2, *NO_DISK)


@unsanitized
def test_layers_that_end_just_past_a_huge_page_stay_within_the_margin(start_full):
    server = start_full()
    with within_a_tenth(server):
        fill(server, "/v1/layers/a", padded_layer(2 * MEBIBYTE + 50_000))


@unsanitized
def test_the_holes_that_small_layers_leave_are_given_back_for_large_ones(start_full):
    server = start_full()
    with within_a_tenth(server):
        for path in fill(server, "/v1/layers/a", padded_layer(500_000))[::3]:  # some of each thread's
            assert server.delete(path).status == 204
        assert len(fill(server, "/v1/layers/b", padded_layer(3_900_000))) >= 7


@unsanitized
@pytest.mark.concurrent
def test_meshes_the_cache_and_concurrent_jobs_stay_within_the_margin(start_full):
    server = start_full()
    jobs = [("/v1/triangulate?format=obj", cloud(count)) for count in (30_000, 150_000, 400_000)]
    jobs += [("/v1/locate", b'{"points":[],"regions":%s}' % disc(count)) for count in (50_000, 90_000)]
    with within_a_tenth(server), ThreadPoolExecutor(3) as clients:
        for path in fill(server, "/v1/meshes/a", cloud(35_000))[::2]:
            assert server.delete(path).status == 204
        statuses = set(clients.map(lambda job: server.post(*job).status, jobs * 2))
        assert 200 in statuses and statuses <= {200, 503}
        fill(server, "/v1/layers/a", disc(70_000))


def bytes_needed(reply, budget):
    """The amount in the refusal of a request that can never fit."""
    detail = reply.problem(503, "out_of_memory")["detail"]
    assert f"--max-memory is {budget} bytes" in detail and "Retry-After" not in reply.headers
    return int(re.search(r"needs at least (\d+) bytes", detail)[1])


@pytest.fixture
def small(start):
    return start("--max-memory", "32M", "--max-spool", 0, "--threads", 2, "--layer", f"world={WORLD}")


@contextmanager
def holding(server, size):
    """Another client's unfinished upload, which holds this much of the budget."""
    with server.connect() as connection:
        connection.send_head("POST", LOCATE, {"Content-Length": size, **OCTETS})
        connection.write(bytes(size - 16))
        wait_until(lambda: metrics(server)["trigon_memory_bytes"] > size)
        yield
    wait_until(lambda: metrics(server)["trigon_memory_bytes"] < size)


@pytest.mark.parametrize("headers", [OCTETS, {**OCTETS, "Content-Encoding": "gzip"}], ids=["plain", "gzip"])
def test_a_body_that_can_never_fit_says_so_even_among_other_requests(small, headers):
    body = gzip.compress(bytes(40 * MEBIBYTE)) if len(headers) > 1 else bytes(40 * MEBIBYTE)
    with holding(small, 8 * MEBIBYTE):
        needed = bytes_needed(small.post(LOCATE, body, headers), 32 * MEBIBYTE)
    assert 40 * MEBIBYTE <= needed < 41 * MEBIBYTE


def test_a_job_that_can_never_fit_says_so(small):
    assert bytes_needed(small.post("/v1/triangulate", cloud(500_000)), 32 * MEBIBYTE) > 30 * MEBIBYTE


@pytest.mark.parametrize("kind", ["body", "job"])
def test_a_request_that_loses_to_another_is_told_to_retry_and_then_fits(small, kind):
    request = (LOCATE, bytes(12 * MEBIBYTE), OCTETS) if kind == "body" else ("/v1/triangulate", cloud(80_000))
    with holding(small, 26 * MEBIBYTE):
        reply = small.post(*request)
    assert reply.problem(503, "out_of_memory") and int(reply.headers["Retry-After"]) > 0
    assert small.post(*request).status == 200


def test_a_request_that_stored_objects_leave_no_room_for_is_told_what_they_hold(small):
    paths = fill(small, "/v1/meshes/a", cloud(20_000))
    reply = small.post(LOCATE, bytes(12 * MEBIBYTE), OCTETS)
    assert bytes_needed(reply, 32 * MEBIBYTE) < 13 * MEBIBYTE
    assert int(re.search(r"hold (\d+)", reply.json(503)["detail"])[1]) > 20 * MEBIBYTE
    for path in paths:
        small.delete(path)
    assert small.post(LOCATE, bytes(12 * MEBIBYTE), OCTETS).status == 200

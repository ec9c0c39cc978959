"""Metrics, the access log, request ids and timings."""

import json
import re
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

import slow
from contract import DOCUMENT, ROOT
from harness import OCTETS, WORLD, wait_until
from scrape import metrics, requests
from shapes import box, packed, polygon, world_points

LOCATE = "/v1/layers/world/locate"
TEMPLATE = "/v1/layers/{name}/locate"
JOB = {"regions": box(0, 0, 2, 2), "points": [[1, 1]]}


@pytest.fixture
def fresh(start):
    return start("--threads", 2, "--layer", f"world={WORLD}")


def timings(reply):
    header = reply.headers["Server-Timing"]
    return {name: float(value) for name, value in (item.split(";dur=") for item in header.split(", "))}


def test_every_route_is_counted_under_its_template_in_text_that_promtool_accepts(fresh, promtool):
    with fresh.connect() as connection:
        expected = {}
        for template, item in DOCUMENT["paths"].items():
            for method in {name.upper() for name in item} - {"PARAMETERS"}:
                status = connection.request(method, re.sub(r"\{\w+\}", "x", template)).status
                expected[requests(method, template, status)] = 1
        for method, path in [
            ("GET", '/"odd'),
            ("GET", "/v1/odd"),
            ("POST", "/healthz"),
            ("BREW", "/v1/locate"),
        ]:
            expected[requests("other", "other", connection.request(method, path).status)] = 2
        counted = metrics(connection)
    assert {series: n for series, n in counted.items() if series.startswith("trigon_requests")} == expected
    text = fresh.get("/metrics").body
    result = subprocess.run([promtool, "check", "metrics"], input=text, capture_output=True)
    assert result.returncode == 0, result.stderr


def test_the_manual_lists_every_metric(start, sqlite):
    server = start("--store", sqlite.where)
    served = re.findall(r"^# TYPE (\w+)", server.get("/metrics").body.decode(), re.M)
    listed = re.findall(r"`((?:trigon|process)_\w+)`", (ROOT / "docs" / "production.md").read_text())
    assert set(served) == set(listed)


@pytest.mark.concurrent
def test_no_request_is_lost_between_event_loops(fresh):
    def ask(_):
        with fresh.connect() as connection:
            for _ in range(40):
                connection.request("GET", f"{LOCATE}?x=2&y=48")

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(ask, range(8)))
    wait_until(lambda: metrics(fresh)["trigon_connections"] == 1)
    counted = metrics(fresh)
    assert counted[requests("GET", TEMPLATE, 200)] == counted["trigon_points_located_total"] == 320


def test_points_bytes_and_the_cache_are_counted(fresh):
    binary = packed(world_points(300_000))
    text = json.dumps({"points": world_points(50_000).tolist(), "match": "all"})
    with fresh.connect() as connection:
        replies = [
            connection.request("POST", LOCATE, binary, OCTETS),
            connection.request("POST", LOCATE, text),
        ]
        replies += [connection.request("POST", "/v1/locate", JOB) for _ in range(3)]
        counted = metrics(connection)
    # The second entry is the layer's triangles, which no request asked for.
    later = wait_until(lambda: (now := metrics(fresh))["trigon_cache_entries"] == 2 and now)
    assert counted["trigon_points_located_total"] == 350_003
    assert counted["trigon_received_bytes_total"] == len(binary) + len(text) + 3 * len(json.dumps(JOB))
    assert counted["trigon_sent_bytes_total"] == sum(len(reply.body) for reply in replies)
    assert [later[f"trigon_cache_{name}_total"] for name in ("hits", "misses")] == [2, 1]
    assert 0 < later["trigon_cache_bytes"] < later["trigon_memory_bytes"] < len(binary)
    assert len(binary) < counted["trigon_memory_peak_bytes"]


def test_the_histogram_holds_a_request_as_long_as_it_lasted(fresh):
    with fresh.connect() as connection:
        started = time.monotonic()
        connection.send_head("POST", LOCATE, {"Content-Length": 16, "Expect": "100-continue", **OCTETS})
        assert connection.read_head()[0] == 100
        time.sleep(0.3)
        connection.write(bytes(16))
        connection.receive("POST", LOCATE)
        counted, elapsed = metrics(connection), time.monotonic() - started
    name, labels = "trigon_request_duration_seconds", f'method="POST",route="{TEMPLATE}"'
    assert 0.3 <= counted[f"{name}_sum{{{labels}}}"] <= elapsed
    assert [counted[f'{name}_bucket{{{labels},le="{bound}"}}'] for bound in (0.25, 60, "+Inf")] == [0, 1, 1]


@pytest.mark.concurrent
def test_the_queue_and_a_client_that_leaves_are_seen(start_slow):
    server = start_slow("--threads", 1)
    with slow.begin(server) as running, server.connect() as waiting:
        waiting.send("POST", "/v1/locate", slow.QUEUED)
        wait_until(lambda: metrics(server)["trigon_queue_depth"] == 1)
        assert metrics(server)["trigon_jobs_running"] == 1
        time.sleep(0.1)
        running.close()
        assert timings(waiting.receive("POST", "/v1/locate"))["queue"] >= 100
    counted = metrics(server)
    assert (counted[requests("POST", TEMPLATE, 499)], counted["trigon_queue_depth"]) == (1, 0)


POINTS = world_points(60_000).tolist()
COMB = [[x, 1 + x % 2] for x in range(4000)] + [[3999, 0], [0, 0]]
SHAPES = [{"circle": {"center": point, "radius": 1}} for point in POINTS[:5000]]


@pytest.mark.parametrize(
    "path, body",
    [
        (LOCATE, {"points": POINTS}),
        (LOCATE, {"points": POINTS, "match": "all"}),
        ("/v1/locate", {"regions": COMB, "points": POINTS}),
        ("/v1/decompose", {"geometry": polygon(COMB)}),
        ("/v1/collide", {"shapes": SHAPES}),
        ("/v1/layers/world/collide", {"shapes": SHAPES}),
        ("/v1/triangulate", {"points": POINTS[:9000]}),
        ("/v1/sample", {"vertices": [[0, 0], [90, 0], [0, 90]], "triangles": [[0, 1, 2]], "points": POINTS}),
    ],
)
def test_each_stage_is_timed_and_together_they_fit_in_the_request(server, path, body):
    text = json.dumps(body)
    with server.connect() as connection:
        started = time.monotonic()
        connection.send("POST", path, text)
        connection.stream.peek(1)
        elapsed = time.monotonic() - started
        stages = timings(connection.receive("POST", path))
    assert list(stages) == ["queue", "parse", "compute", "write"]
    assert min(stages["parse"], stages["compute"], stages["write"]) >= 0.01
    assert sum(stages.values()) <= elapsed * 1000


def test_small_and_failed_requests_have_timings_too(server):
    for target in (f"{LOCATE}?x=1&y=1", f"{LOCATE}?x=1", "/v1/nothing"):
        assert list(timings(server.get(target))) == ["parse", "compute", "write"]


@pytest.mark.parametrize("given", ["f47ac10b-58cc-4372", "Root=1-67891233-abcdef;Parent=5", "x" * 128])
def test_a_sane_request_id_is_echoed(server, given):
    for path in ("/healthz", "/v1/layers", "/nothing"):
        assert server.get(path, {"x-request-id": given}).headers["X-Request-Id"] == given


def test_any_other_request_gets_an_id_of_its_own(server, fresh):
    headers = [None] * 20 + [{"X-Request-Id": text} for text in ("", "a b", "<b>", 'a"', "é", "x" * 129)]
    made = [
        each.get("/healthz", sent).headers["X-Request-Id"] for sent in headers for each in (server, fresh)
    ]
    assert len(set(made)) == len(made) and all(re.fullmatch("[0-9a-f]{32}", text) for text in made)


def test_the_access_log_has_a_line_for_each_request(start):
    server = start(env={"TRIGON_ACCESS_LOG": "on"})
    with server.connect() as connection:
        reply = connection.request("POST", "/v1/locate?select=index", JOB)
        connection.write(b'GET /"\\\x1b\xff HTTP/1.1\r\nHost: trigon\r\n\r\n')
        connection.read_head()
    server.stop()
    lines = map(json.loads, server.log_path.read_text().splitlines())
    first, second = [line for line in lines if line["message"] == "request"]
    assert first.pop("time") and first.pop("milliseconds") > 0
    assert first == {
        "level": "info",
        "message": "request",
        "id": reply.headers["X-Request-Id"],
        "client": "127.0.0.1",
        "method": "POST",
        "path": "/v1/locate",
        "status": 200,
        "bytes_received": len(json.dumps(JOB)),
        "bytes_sent": len(reply.body),
    }
    assert second["path"] == '/"\\\x1b?'


def test_requests_are_not_logged_unless_asked(fresh):
    fresh.get("/healthz")
    fresh.stop()
    assert not fresh.logged("request")

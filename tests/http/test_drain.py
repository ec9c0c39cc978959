import json
import signal
import time

import pytest

import slow
from harness import PATIENCE, wait_until
from shapes import box

BODY = json.dumps({"regions": box(0, 0, 2, 2), "points": [[1, 1]]})


def begin_request(server, method, target, size):
    """Returns a connection whose request the server has seen, and whose body is still to come."""
    connection = server.connect()
    connection.send_head(method, target, {"Content-Length": size, "Expect": "100-continue"})
    assert connection.read_head()[0] == 100
    return connection


def refuses_connections(server):
    try:
        server.connect().close()
    except ConnectionError:
        return True
    return False


def drain(server, number=signal.SIGTERM):
    server.process.send_signal(number)
    wait_until(lambda: refuses_connections(server))


@pytest.mark.concurrent
@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT])
def test_a_request_under_way_is_answered_and_idle_clients_are_let_go(start, number):
    server = start("--threads", 2, "--timeout", 10 * PATIENCE)
    with server.connect() as idle, begin_request(server, "POST", "/v1/locate", len(BODY)) as active:
        assert idle.request("GET", "/healthz").status == 200
        drain(server, number)
        assert idle.ends()
        active.write(BODY)
        reply = active.receive("POST", "/v1/locate")
        assert (reply.json()["matches"], reply.headers["Connection"]) == ([0], "close")
        server.wait()
    assert server.logged("stopped")


def test_a_draining_server_is_alive_but_not_ready(start):
    server = start()
    with begin_request(server, "GET", "/readyz", 1) as ready, begin_request(
        server, "GET", "/healthz", 1
    ) as alive:
        drain(server)
        ready.write(" ")
        alive.write(" ")
        ready.receive("GET", "/readyz").problem(503, "not_ready")
        assert alive.receive("GET", "/healthz").status == 200
    server.wait()


@pytest.mark.concurrent
def test_signals_that_keep_coming_do_not_spoil_the_exit(start):
    server = start()
    deadline = time.monotonic() + PATIENCE
    while server.process.poll() is None and time.monotonic() < deadline:
        server.process.send_signal(signal.SIGTERM)
    server.wait()


def test_an_abandoned_upload_does_not_hold_up_the_drain(start):
    server = start("--timeout", 10 * PATIENCE)
    for _ in range(20):
        with begin_request(server, "POST", "/v1/locate", 1000) as connection:
            connection.write("{")
    server.stop()


@pytest.mark.concurrent
def test_the_drain_ends_at_the_deadline(start_slow):
    server = start_slow("--timeout", 1.5)
    with slow.begin(server) as job, begin_request(server, "POST", "/v1/locate", 1) as stalled:
        drain(server)
        job.receive("POST", slow.TARGET).problem(503, "timed_out")
        assert stalled.ends()
        server.wait()


@pytest.mark.concurrent
def test_a_second_signal_cancels_running_and_waiting_jobs(start_slow):
    server = start_slow("--threads", 1, "--timeout", 10 * PATIENCE)
    with slow.begin(server) as running, begin_request(
        server, "POST", "/v1/locate", len(slow.QUEUED)
    ) as waiting:
        waiting.write(slow.QUEUED)
        assert server.get("/healthz").status == 200
        drain(server)
        server.process.send_signal(signal.SIGTERM)
        running.receive("POST", slow.TARGET).problem(503, "timed_out")
        waiting.receive("POST", "/v1/locate").problem(503, "timed_out")
        server.wait()

"""HTTP itself: keep-alive, framing, and the routes about the server."""

import json
import random
import socket
import struct
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

from contract import ROOT, check
from harness import OCTETS, Reply
from shapes import packed, unpacked, world_points

LOCATE = "/v1/layers/world/locate"
PARIS = json.dumps({"points": [[2.35, 48.85]], "select": "properties.name"})


def test_the_probes_and_the_description_are_served(server):
    assert server.get("/healthz").json() == server.get("/readyz").json() == {"status": "ok"}
    assert server.get("/openapi.yaml").body == (ROOT / "openapi.yaml").read_bytes()


@pytest.mark.parametrize("target", ["/openapi.yaml", "/v1/layers/world", "/nowhere"])
def test_head_gives_the_headers_of_get(server, target):
    with server.connect() as connection:
        head, get = connection.request("HEAD", target), connection.request("GET", target)
    assert (head.status, int(head.headers["Content-Length"])) == (get.status, len(get.body))


def test_one_connection_carries_small_large_and_failed_requests(server):
    points = packed(world_points(200_000))
    matches = unpacked(server.post(LOCATE, points, OCTETS))
    with server.connect() as connection:
        for _ in range(3):
            assert connection.request("POST", LOCATE, PARIS).json()["matches"] == ["France"]
            assert unpacked(connection.request("POST", LOCATE, points, OCTETS)) == matches
            connection.request("POST", "/nowhere", points).problem(404)


@pytest.mark.concurrent
def test_pipelined_requests_are_answered_in_order(server):
    inline = {"regions": [[0, 0], [2, 0], [0, 2]], "points": [[0.5, 0.5]]}
    with server.connect() as connection:
        for _ in range(20):
            connection.send("POST", "/v1/locate", inline)
            connection.send("POST", LOCATE, PARIS)
        for _ in range(20):
            assert connection.receive("POST", "/v1/locate").json()["matches"] == [0]
            assert connection.receive("POST", LOCATE).json()["matches"] == ["France"]


def test_a_chunked_body_equals_a_plain_one(server):
    points = packed(world_points(400_000))
    with server.connect() as connection:
        connection.send_head("POST", LOCATE, {**OCTETS, "Transfer-Encoding": "chunked"})
        for offset in range(0, len(points), 100_003):
            chunk = points[offset : offset + 100_003]
            connection.write(b"%x\r\n%s\r\n" % (len(chunk), chunk))
        connection.write("0\r\n\r\n")
        assert unpacked(connection.receive("POST", LOCATE)) == unpacked(server.post(LOCATE, points, OCTETS))


def test_expect_gets_leave_to_continue(server):
    with server.connect() as connection:
        connection.send_head("POST", LOCATE, {"Content-Length": len(PARIS), "Expect": "100-continue"})
        assert connection.read_head()[0] == 100
        connection.write(PARIS)
        assert connection.receive("POST", LOCATE).json()["matches"] == ["France"]


@pytest.mark.parametrize("line", ["GET /healthz HTTP/1.0", "GET http://trigon:8080/healthz HTTP/1.0"])
def test_an_old_client_or_a_proxy_is_answered(server, line):
    with server.connect() as connection:
        connection.write(f"{line}\r\n\r\n")
        assert connection.receive("GET", "/healthz").status == 200
        assert connection.ends()


def test_a_client_that_shuts_its_sending_side_is_answered(server):
    with server.connect() as connection:
        connection.send("POST", "/v1/locate", {"regions": [[0, 0], [3, 0], [0, 3]], "points": [[1, 1]]})
        connection.socket.shutdown(socket.SHUT_WR)
        assert connection.receive("POST", "/v1/locate").json()["matches"] == [0]


@pytest.mark.parametrize(
    "headers, cause",
    [
        ("Content-Length: 5\r\nContent-Length: 6", "disagree"),
        ("Content-Length: 5\r\nTransfer-Encoding: chunked", "both"),
        ("Transfer-Encoding: gzip, chunked", "chunked"),
        ("Transfer-Encoding: chunked\r\nTransfer-Encoding: chunked", "once"),
        ("Content-Length : 5", "white space"),
    ],
)
def test_ambiguous_framing_ends_the_connection(server, headers, cause):
    with server.connect() as connection:
        connection.write(f"POST {LOCATE} HTTP/1.1\r\nHost: trigon\r\n{headers}\r\n\r\n0\r\n\r\n")
        connection.send("GET", "/healthz")
        status, head = connection.read_head()
        reply = Reply(status, head, connection.stream.read(int(head["Content-Length"])))
        if "X-Request-Id" in head:
            check("POST", LOCATE, reply)
            assert cause in reply.problem(400, "bad_framing")["detail"]
        else:  # from 1.0, libmicrohttpd refuses some of these before the server sees them
            assert status == 400
            assert subprocess.run(["pkgconf", "--atleast-version=1.0", "libmicrohttpd"]).returncode == 0
        assert connection.ends()


@pytest.mark.parametrize(
    "head, status",
    [
        ("POST /v1/locate HTTP/1.1\r\nHost: trigon\r\nContent-Length: many", 400),
        ("GET /" + "a" * 40_000 + " HTTP/1.1", 414),
        ("GET /healthz HTTP/1.1\r\nCookie: " + "a" * 40_000, 431),
    ],
    ids=["length", "target", "header"],
)
def test_a_broken_head_is_refused_and_the_server_carries_on(server, head, status):
    with server.connect() as connection:
        connection.write(f"{head}\r\n\r\n")
        assert connection.read_head()[0] == status
    assert server.get("/healthz").status == 200


@pytest.mark.concurrent
def test_clients_that_vanish_at_any_moment_do_not_disturb_the_others(server):
    points = packed(world_points(500_000))
    matches = server.post(LOCATE, points, OCTETS).body

    def visit(seed):
        chance = random.Random(seed)
        count = chance.choice([10, 5000, 100_000, 130_000, 270_000, 500_000])
        body = points[: 16 * count]
        with server.connect() as connection:
            if chance.random() < 0.4:
                same = connection.request("POST", LOCATE, body, OCTETS).body == matches[: 4 * count]
                assert same, f"seed {seed}"
                return
            connection.send_head("POST", LOCATE, {**OCTETS, "Content-Length": len(body)})
            connection.write(body[: chance.choice([len(body), chance.randrange(len(body))])])
            reset = struct.pack("ii", chance.randrange(2), 0)
            connection.socket.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, reset)

    with ThreadPoolExecutor(8) as threads:
        list(threads.map(visit, range(150)))


def test_a_reply_of_hundreds_of_chunks_arrives_whole(server):
    count = 3_000_000
    body = b'{"select":"index","points":[' + b"[2.350000000000000,48.85000000000000]," * count + b"null]}"
    france = server.get(f"{LOCATE}?x=2.35&y=48.85&select=index").json()["match"]
    same = server.post(LOCATE, body).json()["matches"] == [france] * count + [None]
    assert same

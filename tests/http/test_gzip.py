"""gzip in both directions, with Python's own as the other end."""

import gzip
import json
import random
import re
from pathlib import Path

import pytest

import slow
from harness import OCTETS, WORLD, run
from shapes import box, packed

LOCATE = "/v1/layers/world/locate"
REGIONS = "/v1/layers/world/regions"
SENDS = {"Content-Encoding": "gzip"}
ACCEPTS = {"Accept-Encoding": "gzip"}
MEBIBYTE = 1 << 20


def points(count):
    generator = random.Random(count)
    return [[generator.uniform(-180, 180), generator.uniform(-90, 90)] for _ in range(count)]


def query(count):
    return json.dumps({"points": points(count), "select": "properties.name"}).encode()


def inflated(reply):
    assert (reply.headers["Content-Encoding"], reply.headers["Vary"]) == ("gzip", "Accept-Encoding")
    return gzip.decompress(reply.body)


def peak_memory(server):
    return 1024 * int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{server.process.pid}/status").read_text())[1])


@pytest.mark.parametrize("count", [1, 50_000])
@pytest.mark.parametrize("coding", ["gzip", "GZip", "x-gzip", "identity, gzip"])
def test_a_compressed_body_gets_the_same_reply(server, count, coding):
    reply = server.post(LOCATE, gzip.compress(query(count), 1), {"Content-Encoding": coding})
    assert reply.json() == server.post(LOCATE, query(count)).json()


def test_a_compressed_csv_reply_holds_the_plain_one(server):
    body = "lon,lat\n" + "".join(f"{x:.6f},{y:.6f}\n" for x, y in points(50_000))
    csv = {"Content-Type": "text/csv"}
    plain = server.post(LOCATE, body.encode(), csv)
    assert plain.status == 200
    assert inflated(server.post(LOCATE, body.encode(), {**csv, **ACCEPTS})) == plain.body


def test_members_are_joined(server):
    body = packed(points(20_000))
    members = b"".join(gzip.compress(part) for part in [b"", body[:7], body[7:65543], body[65543:], b""])
    reply = server.post(LOCATE, members, {**SENDS, **OCTETS})
    assert (reply.status, reply.body) == (200, server.post(LOCATE, body, OCTETS).body)


def test_a_fault_is_placed_in_the_inflated_text(server):
    body = b'{"points":\n[[1,"2"]]}'
    assert server.post(LOCATE, gzip.compress(body), SENDS).problem(400) == server.post(LOCATE, body).json(400)


def test_a_stream_cut_anywhere_changes_nothing(server):
    whole = gzip.compress(json.dumps(box(0, 0, 1, 1)).encode())
    for size in range(1, len(whole)):
        problem = server.put("/v1/layers/cut", whole[:size], SENDS).problem(400, "malformed_gzip")
        assert f"cut short after {size} bytes" in problem["detail"]
    server.get("/v1/layers/cut").problem(404)


@pytest.mark.parametrize("place", [0, 2, 10, 500, -8, -4, -1])
def test_a_damaged_stream_is_refused(server, place):
    body = bytearray(gzip.compress(query(100)))
    body[place] ^= 0xFF
    server.post(LOCATE, bytes(body), SENDS).problem(400, "malformed_gzip")


@pytest.mark.parametrize(
    "body", [query(1), gzip.compress(query(1), mtime=0) + b"more"], ids=["plain", "tail"]
)
def test_bytes_that_are_not_gzip_are_refused(server, body):
    assert "incorrect header" in server.post(LOCATE, body, SENDS).problem(400, "malformed_gzip")["detail"]


@pytest.mark.parametrize(
    "coding, words",
    [("br", "`br`"), ("deflate", "`deflate`"), ("gzip, gzip", "on top"), ("identity", "needs the header")],
)
def test_other_encodings_are_refused(server, coding, words):
    reply = server.post(LOCATE, gzip.compress(query(1)), {"Content-Encoding": coding})
    assert words in reply.problem(415, "unsupported_encoding")["detail"]
    assert reply.headers["Accept-Encoding"] == "gzip"


def test_a_float_may_begin_as_gzip_does(server):
    assert server.post(LOCATE, b"\x1f\x8b\x08".ljust(16, b"\0"), OCTETS).body == b"\xff" * 4


def test_the_limit_is_on_the_inflated_size(start):
    server = start("--max-body", "1M", "--layer", f"world={WORLD}")
    full = gzip.compress(query(1).ljust(MEBIBYTE))
    assert server.post(LOCATE, full, SENDS).status == 200
    for body in full + gzip.compress(b" "), gzip.compress(query(1).ljust(MEBIBYTE + 1)):
        assert "inflated" in server.post(LOCATE, body, SENDS).problem(413, "body_too_large")["detail"]


def test_a_bomb_is_neither_kept_nor_read_to_its_end(start):
    server = start("--max-body", "64M")
    before = peak_memory(server)
    bomb = gzip.compress(bytes(65 * MEBIBYTE))
    damaged = bomb[:-8] + b"\0\0\0\0" + bomb[-4:]  # only its last bytes would show it
    server.post("/v1/locate", damaged, SENDS).problem(413, "body_too_large")
    assert peak_memory(server) < before + 16 * MEBIBYTE


def test_an_inflated_body_that_is_not_spooled_counts_against_the_memory_budget(start):
    server = start("--max-memory", "16M", "--max-spool", 0, "--layer", f"world={WORLD}")
    for _ in range(3):
        server.post(LOCATE, gzip.compress(query(1).ljust(32 * MEBIBYTE)), SENDS).problem(503, "out_of_memory")
        assert server.post(LOCATE, gzip.compress(query(1).ljust(4 * MEBIBYTE)), SENDS).status == 200


def test_inflating_leaves_the_loop_free_and_stops_at_the_timeout(start):
    server = start("--threads", 1, "--max-body", "3G", "--timeout", 0.5)
    member = gzip.compress(bytes(16 * MEBIBYTE))
    with server.connect() as connection:
        connection.send("POST", "/v1/locate", member * 256 + b"\xff" * 4, SENDS)
        assert server.get("/healthz").status == 200
        assert "inflated" in connection.receive("POST", "/v1/locate").problem(503, "timed_out")["detail"]


@pytest.mark.parametrize("target", [REGIONS, "/openapi.yaml"])
def test_a_reply_inflates_to_the_plain_one(server, target):
    plain, reply = server.get(target), server.get(target, ACCEPTS)
    assert inflated(reply) == plain.body and len(reply.body) < len(plain.body) / 2
    assert (plain.headers["Content-Encoding"], plain.headers["Vary"]) == (None, "Accept-Encoding")
    head = server.request("HEAD", target, None, ACCEPTS)
    assert (head.headers["Content-Encoding"], int(head.headers["Content-Length"])) == (
        "gzip",
        len(reply.body),
    )


@pytest.mark.concurrent
def test_the_bytes_do_not_depend_on_the_threads(server, start):
    alone, body = start("--threads", 1, "--layer", f"world={WORLD}"), query(200_000)
    reply = server.post(LOCATE, body, ACCEPTS)
    assert inflated(reply) == server.post(LOCATE, body).body
    assert reply.body == alone.post(LOCATE, body, ACCEPTS).body


@pytest.mark.parametrize("size", [1023, 1024, 1 << 18, (1 << 18) + 1, 1 << 19])
def test_replies_at_the_edges_of_blocks(server, size):
    def regions_with(text, headers=None):
        feature = {"type": "Feature", "geometry": None, "properties": {"text": text}}
        assert server.put("/v1/layers/sized", feature).status < 300
        return server.get("/v1/layers/sized/regions", headers)

    text = random.Random(size).randbytes(size).hex()[: size - len(regions_with("").body)]
    reply = regions_with(text, ACCEPTS)
    body = inflated(reply) if size >= 1024 else reply.body
    assert len(body) == size and json.loads(body)["features"][0]["properties"]["text"] == text


@pytest.mark.parametrize(
    "accepted, compressed",
    [
        ("gzip, deflate, br, zstd", True),
        ("br;q=1.0 , GZIP ; Q=0.001", True),
        ("x-gzip", True),
        ("*", True),
        ("identity;q=0.5, gzip", True),
        ("br\r\nAccept-Encoding: gzip", True),
        ("", False),
        ("br, gzipped", False),
        ("gzip;q=0", False),
        ("*, gzip; q=0.000", False),
        ("*;q=0", False),
        ("identity, gzip;q=0.5", False),
        (";,;q=,gzip;q=", False),
    ],
)
def test_weights_are_honoured(server, accepted, compressed):
    reply = server.get(REGIONS, {"Accept-Encoding": accepted})
    assert reply.headers["Content-Encoding"] == ("gzip" if compressed else None)


def test_a_binary_reply_is_compressed_only_on_demand(server):
    body = packed(points(10_000))
    plain = server.post(LOCATE, body, {**OCTETS, **ACCEPTS})
    assert len(plain.body) == 40_000 and "Content-Encoding" not in plain.headers
    assert (
        inflated(server.post(LOCATE, body, {**OCTETS, "Accept-Encoding": "gzip, identity;q=0"})) == plain.body
    )


def test_the_etag_of_a_compressed_reply_serves_in_conditions(server):
    server.put("/v1/layers/copy", gzip.compress(WORLD.read_bytes()), SENDS).json(201)
    reply = server.get("/v1/layers/copy/regions", ACCEPTS)
    assert inflated(reply) == server.get(REGIONS).body
    again = server.get("/v1/layers/copy/regions", {**ACCEPTS, "If-None-Match": reply.headers["ETag"]})
    assert (again.status, again.headers["Vary"]) == (304, "Accept-Encoding")
    assert server.delete("/v1/layers/copy", {"If-Match": reply.headers["ETag"]}).status == 204


@pytest.mark.concurrent
def test_a_reply_made_on_the_loop_never_waits_for_a_thread(start_slow):
    server = start_slow("--threads", 1, "--layer", f"world={WORLD}")
    light = {"points": [[2, 48]] * 200, "select": "properties.name"}
    with slow.begin(server):
        assert server.get("/openapi.yaml", ACCEPTS).body == server.get("/openapi.yaml").body
        assert json.loads(inflated(server.post(LOCATE, light, ACCEPTS)))["matches"] == ["France"] * 200


def test_a_layer_file_may_be_compressed(server, start, tmp_path):
    (tmp_path / "world.geojson.gz").write_bytes(gzip.compress(WORLD.read_bytes()))
    other = start("--layer", f"world={tmp_path / 'world.geojson.gz'}")
    assert other.get(REGIONS).body == server.get(REGIONS).body


@pytest.mark.parametrize("end, words", [(b"", "cut short"), (bytes(8), "damaged")])
def test_a_bad_layer_file_stops_the_start(tmp_path, end, words):
    (tmp_path / "bad.gz").write_bytes(gzip.compress(WORLD.read_bytes())[:-8] + end)
    result = run("--port", "0", "--layer", f"world={tmp_path / 'bad.gz'}")
    assert result.returncode == 1 and words in result.stderr

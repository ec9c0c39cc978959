"""Replies that are large beside the budget, and the CSV files and binary points that get them."""

import gzip
import json
import socket
from contextlib import ExitStack

import pytest

from harness import OCTETS, WORLD, wait_until
from scrape import metrics
from shapes import box, collection, feature, packed, polygon, world_points
from test_spool import announce, spools

MEBIBYTE = 1 << 20
LAYER = "/v1/layers/zones"
REGIONS = f"{LAYER}/regions"
LOCATE = "/v1/layers/world/locate"
CSV = {"Content-Type": "text/csv"}
TAKES_GZIP = {"Accept-Encoding": "gzip"}


def features(mebibytes):
    """Their notes differ, and deflate to about half."""
    notes = world_points(mebibytes * 32768).tobytes().hex()
    return [
        feature(polygon(box(id, 0, id + 1, 1)), id, note=notes[id * 65536 : (id + 1) * 65536])
        for id in range(mebibytes * 16)
    ]


@pytest.fixture
def start_small(start, tmp_path):
    flags = "--max-memory", "32M", "--index-dir", tmp_path, "--layer", f"world={WORLD}"
    return lambda *more, **options: start(*flags, *more, **options)


def stall(server):
    """A download of which only the head is read. Returns the connection and the reply's length."""
    connection = server.connect()
    connection.socket.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 65536)
    connection.send("GET", REGIONS)
    status, headers = connection.read_head()
    assert status == 200
    return connection, int(headers["Content-Length"])


def test_stalled_downloads_hold_little_memory_and_leave_nothing(start_small):
    server, stored = start_small(), features(24)
    server.put(LAYER, collection(*stored)).json(201)
    with ExitStack() as stack:
        for _ in range(77):
            connection, size = stall(server)
            stack.enter_context(connection)
        assert metrics(server)["trigon_memory_bytes"] < 8 * MEBIBYTE and len(spools(server)) == 77
        assert server.post(LOCATE, bytes(3 * MEBIBYTE), OCTETS).status == 200
        assert json.loads(connection.stream.read(size))["features"] == stored
    wait_until(lambda: not spools(server))


def test_replies_need_no_disk_until_they_fill_their_share_of_the_budget(start):
    server = start("--max-memory", "256M")
    server.put(LAYER, collection(*features(12))).json(201)
    for _ in range(2):  # the share comes back
        with stall(server)[0], stall(server)[0]:
            assert not spools(server)
            with stall(server)[0]:
                assert len(spools(server)) == 1
        wait_until(lambda: metrics(server)["trigon_memory_bytes"] < 8 * MEBIBYTE and not spools(server))


def test_a_layer_larger_than_the_budget_downloads_plain_and_as_gzip(start_small, server):
    small, stored = start_small(), features(80)
    for each in small, server:
        each.put(LAYER, collection(*stored)).json(201)
    with small.connect() as connection:
        head, plain = connection.request("HEAD", REGIONS), connection.request("GET", REGIONS)
        deflated = connection.request("GET", REGIONS, None, TAKES_GZIP)
    assert plain.json()["features"] == stored and int(head.headers["Content-Length"]) == len(plain.body)
    assert len(deflated.body) > 32 * MEBIBYTE and gzip.decompress(deflated.body) == plain.body
    assert server.get(REGIONS).body == plain.body and server.get(REGIONS, TAKES_GZIP).body == deflated.body


def test_what_the_disk_does_not_take_of_a_reply_stays_in_memory_if_it_fits(start_small):
    server, stored = start_small("--max-spool", "10M"), features(20)
    (first, *_) = stored
    server.put(LAYER, collection(first)).json(201)
    for region in stored[1:]:
        server.put(f"{REGIONS}/{region['id']}", region).json(201)
    assert server.get(REGIONS).json()["features"] == stored


def test_a_reply_that_fits_neither_on_disk_nor_in_memory_names_the_flag(start_small):
    server = start_small("--max-spool", "10M")
    server.put(LAYER, collection(feature(polygon(box(0, 0, 2, 2)), note="x" * 1000))).json(201)
    reply = server.post(
        f"{LAYER}/locate?select=properties.note", b"x,y\n" + (b"1,1" + b" " * 96 + b"\n") * 41_000, CSV
    )
    assert (
        "the reply needs" in (detail := reply.problem(507, "store_full")["detail"])
        and "--max-spool" in detail
    )
    assert not spools(server)


def trips(count, note=lambda row: "x" * 20):
    """The rows of a file, without their line ends."""
    points = world_points(count).tolist()
    return [f"{row},{x:.5f},{y:.5f},{note(row)}" for row, (x, y) in enumerate(points)]


def tagged(server, rows):
    """What a file must come back as, by the binary route."""
    points = [[float(cell) for cell in row.split(",")[1:3]] for row in rows]
    indexes = memoryview(server.post(LOCATE, packed(points), OCTETS).body).cast("i")
    lines = (f"{row},{index if index >= 0 else ''}\r\n" for row, index in zip(rows, indexes))
    return ("id,lon,lat,note,region_index\r\n" + "".join(lines)).encode()


def file_of(rows):
    return "".join(f"{row}\r\n" for row in ["id,lon,lat,note", *rows]).encode()


@pytest.mark.parametrize("threads", [1, 3])
def test_a_csv_larger_than_the_budget_is_tagged_plain_and_as_gzip(start_small, server, threads):
    small, rows = start_small("--threads", threads), trips(800_000)
    body, expected = file_of(rows), tagged(server, rows)
    assert len(body) > 32 * MEBIBYTE
    assert small.post(f"{LOCATE}?select=index", body, CSV).body == expected
    headers = {**CSV, **TAKES_GZIP, "Content-Encoding": "gzip"}
    reply = small.post(f"{LOCATE}?select=index", gzip.compress(body, 1), headers)
    assert gzip.decompress(reply.body) == expected


def test_line_ends_inside_quotes_need_no_more_memory(start_small, server):
    def note(row):
        """Most lines are inside quotes and look like rows. Some cells are longer than a slice."""
        return '"' + "a,1,2,b\r\n" * (70_000 if row % 100_000 == 7 else row % 5) + '"""'

    rows = trips(700_000, note)
    assert start_small().post(f"{LOCATE}?select=index", file_of(rows), CSV).body == tagged(server, rows)


def test_the_last_row_of_a_large_csv_still_decides_its_width_mark_and_faults(start_small):
    server, count = start_small(), 3_000_000
    body = b"x;y\n" + b"-300;0      \n" * count
    lines = server.post(f"{LOCATE}?nearest=0", body + b"2.5;48.5;a;b\n", CSV).body.split(b"\n", 2)
    assert lines[:2] == [b"x;y;;;region_id;region_distance", b"-300;0      ;;;;"]
    for last, mark in (b"2.5;48.5\n", b"."), (b"2,5;48,5\n", b","):
        reply = server.post(
            f"{LOCATE}?nearest=9", b"x;y\n-7;45\n" + b";" * 12 + b"\n" * 36_000_000 + last, CSV
        )
        assert mark in reply.body.split(b"\n", 2)[1]
    assert server.post(LOCATE, body + b"2;4x\n", CSV).problem(400, "malformed_csv")["line"] == count + 2


def test_a_quote_that_is_never_closed_is_named_however_much_follows(start_small):
    body = b'x,y,note\n1,2,"open\n' + b"1,2,a\n" * 7_000_000
    problem = start_small().post(LOCATE, body, CSV).problem(400, "malformed_csv")
    assert problem["line"] == 2 and "never closed" in problem["detail"]


def test_binary_points_whose_reply_is_larger_than_the_budget_are_located(start, server):
    small, points = start("--max-memory", "8M", "--layer", f"world={WORLD}"), world_points(2_500_000)
    assert small.post(LOCATE, packed(points), OCTETS).body == server.post(LOCATE, packed(points), OCTETS).body
    points[2_400_000, 1] = 1e40
    assert "point 2400000," in small.post(LOCATE, packed(points), OCTETS).problem(422)["detail"]


@pytest.mark.parametrize("headers", [CSV, OCTETS], ids=["csv", "binary"])
def test_csv_and_binary_points_may_pass_the_limit_of_other_bodies(start_small, headers):
    server = start_small()
    assert announce(server, 257 * MEBIBYTE, "POST", LOCATE, headers) is None
    announce(server, (64 << 30) + 1, "POST", LOCATE, headers).problem(413, "body_too_large")

"""What RFC 9110 and RFC 9457 ask of conditions, ranges and errors."""

import pytest

from shapes import box

LAYER = "/v1/layers/world"


def test_a_304_has_no_length_and_no_body(server):
    with server.connect() as connection:
        reply = connection.request("GET", LAYER, None, {"If-None-Match": "*"})
        assert reply.status == 304 and "Content-Length" not in reply.headers
        assert connection.ends()


@pytest.mark.parametrize("header, found, missed", [("If-None-Match", 304, 200), ("If-Match", 200, 412)])
@pytest.mark.parametrize("place", [0, 1, 2, None])
def test_repeated_lines_of_a_condition_are_one_list(server, header, found, missed, place):
    tags = [server.get(LAYER).headers["ETag"] if line == place else f'"{line}"' for line in range(3)]
    with server.connect() as connection:
        lines = "".join(f"{header}: {tag}\r\n" for tag in tags)
        connection.write(f"GET {LAYER} HTTP/1.1\r\nHost: trigon\r\n{lines}\r\n")
        assert connection.receive("GET", LAYER).status == (missed if place is None else found)


@pytest.mark.parametrize("method, body", [("PUT", {"points": box(0, 0, 9, 9)}), ("PATCH", {"remove": [0]})])
def test_a_part_of_a_body_changes_nothing(server, method, body):
    version = server.put("/v1/meshes/whole", {"points": box(0, 0, 1, 1)}).headers["ETag"]
    reply = server.request(method, "/v1/meshes/whole", body, {"Content-Range": "bytes 0-18/400"})
    assert "Content-Range" in reply.problem(400, "partial_body")["detail"]
    assert server.get("/v1/meshes/whole").headers["ETag"] == version


def test_a_problem_has_a_type_of_its_own(server):
    assert server.get("/v1/layers/none").problem(404)["type"] == "urn:trigon:problem:layer_not_found"


@pytest.mark.parametrize("header, size", [("Cookie", 15 << 10), ("X-Padding", 30 << 10)])
def test_headers_may_be_as_large_as_the_limits_say(server, header, size):
    assert server.get(f"{LAYER}/locate?x=2&y=48", {header: "a=" + "b" * size}).status == 200

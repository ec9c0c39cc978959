"""Bad input gets a 4xx that names the cause and the place, and the same connection then works."""

import pytest

from harness import OCTETS
from shapes import packed

LOCATE = "/v1/layers/world/locate"


@pytest.fixture
def refuse(server):
    def send(method, target, body=None, headers=None, status=400):
        with server.connect() as connection:
            problem = connection.request(method, target, body, headers).problem(status)
            reply = connection.request(
                "POST", LOCATE, {"points": [[2.35, 48.85]], "select": "properties.name"}
            )
            assert reply.json()["matches"] == ["France"]
        return problem

    return send


@pytest.mark.parametrize(
    "body, line",
    [
        ('{"points":\n[[1,2],\n[3,,4]]}', 3),
        ('{"points":[[1,2]]\n"select":"id"}', 2),
        ('{"points":[[1,2]', 1),
        ('{"points":[[1,2]]}\n\ntrailing', 3),
        ('{"points":[[NaN,2]]}', 1),
        (b'{"points":[],\n"select":"\xff"}', 2),
        (b'{"points":[[1,\x002]]}', 1),
    ],
)
def test_malformed_json_names_its_line(refuse, body, line):
    problem = refuse("POST", LOCATE, body)
    assert (problem["code"], problem["line"]) == ("malformed_json", line)


@pytest.mark.parametrize(
    "body, cause",
    [
        ('{"points":[[1,2]],\n}', "no comma after the last item"),
        ('{"points":[[1,2], ]}', "no comma after the last item"),
        ('{"points":[[1,2,]]}', "no comma after the last item"),
        ('// cities\n{"points":[]}', "no comments"),
        ('{"points":[[1,2] /* Paris */]}', "no comments"),
        ('{"points":[[NaN,2]]}', "no NaN or Infinity"),
        ('{"points":[[1,-Infinity]]}', "no NaN or Infinity"),
    ],
)
def test_a_dialect_of_json_is_named(refuse, body, cause):
    assert cause in refuse("POST", LOCATE, body)["detail"]


READERS = [("POST", "/v1/decompose"), ("POST", "/v1/locate"), ("PUT", "/v1/layers/misfit")]


@pytest.mark.parametrize("method, target", READERS)
@pytest.mark.parametrize("body, cause", [(b"", "is empty"), (packed([[1, 1]]), "zero byte")])
def test_a_body_that_is_not_text_is_malformed(refuse, method, target, body, cause):
    problem = refuse(method, target, body)
    assert problem["code"] == "malformed_json" and cause in problem["detail"]


@pytest.mark.parametrize(
    "body, media_type, cause",
    [
        (b"PK\x03\x04\x14\0\0\0", "application/zip", "ZIP"),
        ((9994).to_bytes(4, "big") + bytes(96), "application/octet-stream", "Shapefile"),
        (b"SQLite format 3\0\x10\0", "application/x-www-form-urlencoded", "GeoPackage"),
        ('<?xml version="1.0"?><kml/>', "text/plain", "KML"),
        ("lon,lat\n1,2\n", "text/csv", "takes text/csv"),
    ],
)
def test_a_file_is_named_by_a_route_that_takes_none(refuse, body, media_type, cause):
    problem = refuse("POST", "/v1/locate", body, {"Content-Type": media_type}, 415)
    assert problem["code"] == "unsupported_format" and cause in problem["detail"]


@pytest.mark.parametrize("method, target", READERS)
@pytest.mark.parametrize(
    "body, media_type, cause",
    [
        ("--cut\r\nContent-Disposition: form-data\r\n", "multipart/form-data; boundary=cut", "-F"),
        (packed([[1, 1]]), "application/octet-stream", "take application/octet-stream"),
    ],
)
def test_another_kind_of_file_is_named(refuse, method, target, body, media_type, cause):
    problem = refuse(method, target, body, {"Content-Type": media_type}, 415)
    assert problem["code"] == "unsupported_format" and cause in problem["detail"]


@pytest.mark.parametrize("body, code", [("[[0,0],[1,0],", "malformed_json"), ("POLYGON((0", "bad_geometry")])
def test_a_mislabelled_body_keeps_its_own_fault(refuse, body, code):
    assert refuse("PUT", "/v1/layers/misfit", body, OCTETS)["code"] == code


@pytest.mark.parametrize(
    "body, pointer",
    [
        ({"points": [[1, 2], [3, "4"]]}, "/points/1/1"),
        ({"points": [[1, 2], [3]]}, "/points/1"),
        ({"points": 7}, "/points"),
        ({"points": [], "select": 7}, "/select"),
        ({"points": [], "match": "some"}, "/match"),
    ],
)
def test_a_wrong_type_or_value_names_its_place(refuse, body, pointer):
    assert refuse("POST", LOCATE, body)["pointer"] == pointer


def test_a_missing_member_is_named(refuse):
    assert "points" in refuse("POST", LOCATE, {})["detail"]
    assert "regions" in refuse("POST", "/v1/locate", {"points": []})["detail"]


@pytest.mark.parametrize("number", ["1e999", "-1e999", "1e37"])
def test_a_number_out_of_range_names_its_place(refuse, number):
    problem = refuse("POST", LOCATE, '{"points":[[1,2],[3,%s]]}' % number, status=422)
    assert problem["pointer"].startswith("/points/1")
    body = '{"regions":[[0,0],[1,0],[%s,1]],"points":[]}' % number
    assert refuse("POST", "/v1/locate", body, status=422)["pointer"].startswith("/regions/2")


@pytest.mark.parametrize(
    "body",
    [
        "[" * 1_000_000,
        '{"points":' + "[" * 100_000 + "]" * 100_000 + "}",
        '{"points":[],"regions":'
        + '{"type":"GeometryCollection","geometries":[' * 30_000
        + "]}" * 30_000
        + "}",
    ],
    ids=["brackets", "points", "collections"],
)
def test_deep_nesting_is_refused(refuse, body):
    problem = refuse("POST", "/v1/locate", body)
    assert "nest" in problem["detail"]
    assert "line" in problem or "pointer" in problem


def test_an_unknown_option_is_named(refuse):
    assert "colour" in refuse("POST", f"{LOCATE}?colour=red", {"points": []})["detail"]
    assert "colour" in refuse("GET", f"{LOCATE}?x=1&y=2&colour")["detail"]
    problem = refuse("POST", LOCATE, {"points": [], "colour": "red"})
    assert (problem["code"], problem["pointer"]) == ("unknown_option", "/colour")


@pytest.mark.parametrize("query", ["x=1", "x=1&y=north", "x=1&y=", "x=1&y=2%003", "x=1&y=%ff", "x=nan&y=1"])
def test_a_bad_single_point_is_refused(refuse, query):
    refuse("GET", f"{LOCATE}?{query}")


def test_a_bad_binary_request_is_refused(refuse):
    assert "16" in refuse("POST", LOCATE, bytes(24), OCTETS)["detail"]
    assert "match" in refuse("POST", f"{LOCATE}?match=all", bytes(16), OCTETS)["detail"]
    assert "point 2" in refuse("POST", LOCATE, packed([[0, 0], [0, 0], [1e300, 0]]), OCTETS, 422)["detail"]


@pytest.mark.parametrize("target", ["/nowhere", "/healthz%00", "/v1%2Flayers", "/v1/layers/world/x", "/%ff"])
def test_an_unknown_route_is_a_404(refuse, target):
    refuse("GET", target, status=404)


def test_an_unknown_layer_is_named(refuse):
    assert "atlantis" in refuse("POST", "/v1/layers/atlantis/locate", {"points": []}, status=404)["detail"]


@pytest.mark.parametrize("target, allowed", [("/v1/locate", "POST"), ("/healthz", "GET, HEAD")])
def test_a_wrong_method_lists_the_right_ones(server, target, allowed):
    reply = server.delete(target)
    reply.problem(405, "method_not_allowed")
    assert reply.headers["Allow"] == allowed

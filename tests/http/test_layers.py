import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from harness import WORLD
from shapes import box, collection, feature, polygon

SQUARE = polygon(box(0, 0, 4, 4))


def matches(server, layer, *points):
    return server.post(f"/v1/layers/{layer}/locate", {"points": points}).json()["matches"]


def test_a_layer_is_created_replaced_and_deleted(server):
    created = server.put("/v1/layers/cycle", SQUARE)
    summary = created.json(201)
    assert [summary[key] for key in ("name", "regions", "triangles", "bbox")] == ["cycle", 1, 2, [0, 0, 4, 4]]
    assert created.headers["ETag"] == f'"{summary["version"]}"'
    assert server.get("/v1/layers/cycle").json() == summary
    assert summary in server.get("/v1/layers").json()["layers"]
    assert matches(server, "cycle", [1, 1], [5, 5]) == [0, None]

    assert server.put("/v1/layers/cycle", box(4.5, 4.5, 6, 6)).json(200)["version"] != summary["version"]
    assert matches(server, "cycle", [1, 1], [5, 5]) == [None, 0]

    assert server.delete("/v1/layers/cycle").status == 204
    server.get("/v1/layers/cycle").problem(404)
    server.delete("/v1/layers/cycle").problem(404)


def test_the_example_map_loads_without_warnings(server):
    assert server.get("/v1/layers/world").json()["warnings"] == []


def test_a_layer_from_a_flag_is_read_only(server):
    before = server.get("/v1/layers/world").json()
    assert before["regions"] == len(json.loads(WORLD.read_text())["features"])
    server.put("/v1/layers/world", SQUARE).problem(409)
    server.delete("/v1/layers/world").problem(409)
    assert server.get("/v1/layers/world").json() == before


def test_a_stale_if_match_changes_nothing(server):
    tag = server.put("/v1/layers/guarded", SQUARE).headers["ETag"]
    newer = server.put("/v1/layers/guarded", box(0, 0, 9, 9), {"If-Match": tag}).json(200)
    server.put("/v1/layers/guarded", SQUARE, {"If-Match": tag}).problem(412)
    server.delete("/v1/layers/guarded", {"if-match": tag}).problem(412)
    assert server.get("/v1/layers/guarded").json() == newer


def test_a_failed_upload_leaves_the_old_layer(server):
    summary = server.put("/v1/layers/kept", SQUARE).json(201)
    broken = collection(feature(SQUARE), feature(polygon([[0, 0], [1, "x"], [1, 1]])))
    problem = server.put("/v1/layers/kept", broken).problem(400)
    assert problem["pointer"].startswith("/features/1/geometry/coordinates/0/1")
    assert server.get("/v1/layers/kept").json() == summary


def test_ids_may_come_from_a_property(server):
    server.put("/v1/layers/coded?id_property=code", collection(feature(SQUARE, "own", code="SQ"))).json(201)
    assert matches(server, "coded", [1, 1]) == ["SQ"]


def test_a_feature_without_area_keeps_its_position_and_gets_a_warning(server):
    line = {"type": "LineString", "coordinates": [[0, 0], [4, 4]]}
    summary = server.put("/v1/layers/mixed", collection(feature(None), feature(line), feature(SQUARE))).json(
        201
    )
    assert {warning["region"] for warning in summary["warnings"]} == {0, 1}
    assert matches(server, "mixed", [1, 1]) == [2]


def test_a_self_crossing_ring_is_accepted_and_reported(server):
    (warning,) = server.put("/v1/layers/bowtie", [[0, 0], [4, 4], [4, 0], [0, 4]]).json(201)["warnings"]
    assert (warning["code"], warning["region"], warning["at"]) == ("self_intersection", 0, [2, 2])
    assert matches(server, "bowtie", [1, 2], [2, 1], [3, 2]) == [0, None, 0]


@pytest.mark.parametrize("name", [".hidden", "a%2Fb", "a%00b", "a%20b", "%ff", "%zz", "n" * 129])
def test_a_bad_name_is_refused(server, name):
    before = server.get("/v1/layers").json()
    assert server.put(f"/v1/layers/{name}", SQUARE).status in (400, 404)
    assert server.get("/v1/layers").json() == before


@pytest.mark.concurrent
def test_a_query_sees_one_whole_version_while_the_layer_is_replaced(server):
    def upload(name):
        strips = [feature(polygon(box(i, 0, i + 1, 1)), f"{name}{i}") for i in range(50)]
        return server.put("/v1/layers/moving", collection(*strips))

    names = {json.loads(upload(name).body)["version"]: name for name in "ab"}
    body = {"points": [[i + 0.5, 0.5] for i in range(50)] * 20}
    with ThreadPoolExecutor(1) as threads:
        writer = threads.submit(lambda: [upload(name).json() for name in "ab" * 20])
        for _ in range(40):
            reply = server.post("/v1/layers/moving/locate", body).json()
            assert reply["matches"] == [f"{names[reply['version']]}{i}" for i in range(50)] * 20
        writer.result()

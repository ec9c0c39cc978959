"""Layers as mapped segments: their files, their upkeep, and what comes back out of them."""

import json
import math
import random
import re
import shutil

import numpy
import pytest

from harness import OCTETS, WORLD, wait_until
from scrape import metrics
from shapes import box, collection, feature, multipolygon, packed, polygon, star, unpacked, world_points
from stores import contents, strips
from test_regions import answers, random_feature, region_path

SQUARE = polygon(box(0, 0, 4, 4))
# Its segments hold 512 KiB, or about 3,000 small regions.
SMALL_BUDGET = "--max-memory", "16M"


def files(sqlite):
    return sorted(sqlite.where.with_name("store.db-segments").glob("*.segment"))


def rows(store, condition="1 = 1"):
    return int(store.sql(f"SELECT count(*) FROM trigon_pieces WHERE {condition}"))


def plots(count, shuffled):
    """Squares that overlap their neighbours, in rows of a hundred."""
    places = [divmod(number, 100) for number in range(count)]
    if shuffled:
        random.Random(1).shuffle(places)
    return [
        feature(polygon(box(x / 8, y / 8, x / 8 + 0.25, y / 8 + 0.25)), f"p{number}", tag=number % 7)
        for number, (x, y) in enumerate(places)
    ]


def feature_in_degrees(generator, id):
    region = random_feature(generator, id)
    return feature_in_degrees(generator, id) if re.search(r"9\d", json.dumps(region["geometry"])) else region


def nearest(server, layer):
    points = numpy.random.default_rng(1).uniform(-3, 16, (300, 2)).round(1).tolist()
    for option in {"nearest": 2}, {"nearest_m": 200_000}:
        reply = server.post(f"/v1/layers/{layer}/locate", {"points": points, **option}).json()
        yield reply["matches"], reply["distances"]
    body = "x,y\n" + "".join(f"{x},{y}\n" for x, y in points)
    yield server.post(f"/v1/layers/{layer}/locate?select=properties", body, {"Content-Type": "text/csv"}).body


def expect_same_answers(one, other, layer):
    with one.connect() as first, other.connect() as second:
        for mine, theirs in zip(answers(first, layer, 1), answers(second, layer, 1)):
            assert mine == theirs
    assert list(nearest(one, layer)) == list(nearest(other, layer))


@pytest.mark.parametrize("shuffled", [False, True])
def test_a_layer_of_many_segments_answers_as_one_of_one(start, server, sqlite, shuffled):
    features = plots(10_000, shuffled)
    features[9000]["id"] = features[17]["id"]
    cut = start("--store", sqlite.where, *SMALL_BUDGET)
    summary = cut.put("/v1/layers/plots", collection(*features)).json(201)
    assert len(files(sqlite)) >= 3
    assert [(warning["code"], warning["region"]) for warning in summary["warnings"]] == [
        ("duplicate_id", 9000)
    ]
    assert (
        json.loads(server.put("/v1/layers/plots", collection(*features)).body)["version"]
        == summary["version"]
    )
    assert cut.get("/v1/layers/plots/regions").json()["features"] == features
    points = numpy.random.default_rng(2).integers(0, 200, (40, 2)) / 16
    squares = [
        one["geometry"]["coordinates"][0][0] + one["geometry"]["coordinates"][0][2] for one in features
    ]
    expected = [
        next((i for i, (a, b, c, d) in enumerate(squares) if a <= x <= c and b <= y <= d), -1)
        for x, y in points
    ]
    assert unpacked(cut.post("/v1/layers/plots/locate", packed(points), OCTETS)) == expected
    expect_same_answers(cut, server, "plots")


@pytest.mark.concurrent
def test_edits_outlast_compactions_checkpoints_and_a_restart(start, server, store, tmp_path):
    flags = "--store", store.where, "--index-dir", tmp_path / "segments", *SMALL_BUDGET
    writer, follower = start(*flags), start("--store", store.where)
    generator = random.Random(3)
    features = plots(4000, True)
    writer.put("/v1/layers/plots", collection(*features)).json(201)
    with writer.connect() as connection:
        for step in range(1500):
            place = generator.randrange(len(features) // (1 + step % 3))
            if step % 5 == 0:
                assert (
                    connection.request("DELETE", region_path("plots", features.pop(place)["id"])).status
                    == 204
                )
                continue
            place = len(features) if step % 5 == 1 else place
            region = feature_in_degrees(generator, f"new{step}" if step % 5 == 1 else features[place]["id"])
            features[place:] = [region, *features[place + 1 :]]
            assert connection.request("PUT", region_path("plots", region["id"]), region).status < 300
    wait_until(lambda: rows(store, "kind = 'layer'") < 700)
    assert '"level":"error"' not in writer.log_path.read_text().replace(" ", "")
    server.put("/v1/layers/plots", collection(*features))
    version = writer.get("/v1/layers/plots").headers["ETag"]
    wait_until(lambda: follower.get("/v1/layers/plots").headers["ETag"] == version)
    expect_same_answers(writer, server, "plots")
    expect_same_answers(follower, server, "plots")
    writer.kill()
    restarted = start(*flags)
    assert restarted.get("/v1/layers/plots").headers["ETag"] == version
    expect_same_answers(restarted, server, "plots")


def test_the_box_follows_deletions_from_its_sides(server):
    features = plots(1000, False)
    server.put("/v1/layers/shrinking", collection(*features)).json(201)
    with server.connect() as connection:
        for step in range(700):
            gone = features.pop(0 if step % 3 else -1)
            assert connection.request("DELETE", region_path("shrinking", gone["id"])).status == 204
            if step % 25 == 0:
                corners = numpy.concatenate([one["geometry"]["coordinates"][0] for one in features])
                expected = [*corners.min(axis=0), *corners.max(axis=0)]
                assert connection.request("GET", "/v1/layers/shrinking").json()["bbox"] == expected


def test_a_few_deleted_regions_that_held_most_of_the_bytes_are_reclaimed(server):
    features = [feature(SQUARE, number, text="x" * (200_000 if number < 10 else 1)) for number in range(100)]
    server.put("/v1/layers/heavy", collection(*features)).json(201)
    for number in range(10):
        assert server.delete(region_path("heavy", number)).status == 204
    wait_until(lambda: server.get("/v1/layers/heavy").json()["bytes"] < 100_000)


def test_edits_stand_while_checkpoints_fail(start, postgres):
    server = start("--store", postgres.where)
    server.put("/v1/layers/row", strips("r", 3)).json(201)
    postgres.sql(
        "CREATE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE disk_full; END';"
        "CREATE TRIGGER refuse BEFORE INSERT ON trigon_pieces FOR EACH ROW WHEN (NEW.is_base)"
        " EXECUTE FUNCTION refuse()"
    )
    for number in range(30):
        server.put(f"/v1/layers/row/regions/n{number}", feature(SQUARE, text="x" * 40_000)).json(201)
    assert wait_until(lambda: server.logged("cannot write a checkpoint"))["layer"] == "row"
    assert contents(start("--store", postgres.where)) == contents(server)
    postgres.sql("DROP TRIGGER refuse ON trigon_pieces")
    wait_until(lambda: rows(postgres, "kind = 'layer'") == 1)
    assert contents(start("--store", postgres.where)) == contents(server)


def flip(path, share):
    data = bytearray(path.read_bytes())
    data[int(share * (len(data) - 1))] ^= 4
    path.write_bytes(data)


DAMAGE = {
    "missing": lambda path: path.unlink(),
    "no folder": lambda path: shutil.rmtree(path.parent),
    "empty": lambda path: path.write_bytes(b""),
    "cut short": lambda path: path.write_bytes(path.read_bytes()[:-8]),
    "header": lambda path: flip(path, 0),
    "contents": lambda path: flip(path, 0.2),
    "index": lambda path: flip(path, 0.9),
    "end": lambda path: flip(path, 1),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_bad_file_is_built_again_from_the_store(start, sqlite, damage):
    server = start("--store", sqlite.where)
    server.put("/v1/layers/world", WORLD.read_bytes()).json(201)
    body = packed(world_points(2000))
    expected = contents(server), unpacked(server.post("/v1/layers/world/locate", body, OCTETS))
    server.stop()
    (path,) = files(sqlite)
    sound = path.read_bytes()
    DAMAGE[damage](path)
    server = start("--store", sqlite.where)
    assert (contents(server), unpacked(server.post("/v1/layers/world/locate", body, OCTETS))) == expected
    assert path.read_bytes() == sound


def test_a_restart_needs_only_the_files(start, sqlite):
    server = start("--store", sqlite.where)
    server.put("/v1/layers/world", WORLD.read_bytes()).json(201)
    kept = contents(server)
    server.stop()
    sqlite.sql("DELETE FROM trigon_pieces WHERE kind <> 'layer'")
    assert contents(start("--store", sqlite.where)) == kept


def test_files_and_pieces_go_once_nothing_needs_them(start, sqlite):
    server = start("--store", sqlite.where)
    for name in "one", "twin":
        server.put(f"/v1/layers/{name}", WORLD.read_bytes()).json(201)
    (shared,) = files(sqlite)
    server.put("/v1/layers/other", strips("a", 1000)).json(201)
    assert server.delete("/v1/layers/one").status == 204
    server.put("/v1/layers/other", SQUARE).json(200)
    wait_until(lambda: files(sqlite) == [shared])
    server.stop()
    needed, notes = rows(sqlite), shared.with_name("notes.txt")
    for left in shared.with_name("new-abcdef.segment"), notes:
        left.write_text("left by a crash")
    for name in "twin", "never":
        sqlite.sql(f"INSERT INTO trigon_pieces VALUES (NULL, 'segment/{'0' * 32}/0', '{name}', 1, 1, x'00')")
    server = start("--store", sqlite.where)
    wait_until(lambda: files(sqlite) == [shared] and rows(sqlite) == needed)
    assert notes.exists()
    for name in "twin", "other":
        assert server.delete(f"/v1/layers/{name}").status == 204
    wait_until(lambda: not files(sqlite))
    assert rows(sqlite) == 0


def test_a_refused_upload_leaves_nothing_in_the_store(start, postgres):
    server = start("--store", postgres.where)
    postgres.sql(
        "CREATE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE disk_full; END';"
        "CREATE TRIGGER refuse BEFORE INSERT ON trigon_pieces FOR EACH ROW WHEN (NEW.kind LIKE '%/2')"
        " EXECUTE FUNCTION refuse()"
    )
    server.put("/v1/layers/big", feature(SQUARE, text="x" * 3_000_000)).problem(507, "store_full")
    assert rows(postgres) == 0


@pytest.mark.parametrize("folder", ["kept", "lost", "unwritable"])
def test_layers_that_were_accepted_until_memory_ran_out_load_again(start, sqlite, tmp_path, folder):
    where = "/proc/segments" if folder == "unwritable" else tmp_path / "segments"
    flags = "--store", sqlite.where, "--index-dir", where, "--max-memory", "6M"
    server = start(*flags)
    server.put("/v1/layers/zones", WORLD.read_bytes()).json(201)
    for number in range(700):
        if server.put(f"/v1/layers/a{number}", strips(f"{number}-", 400)).status != 201:
            break
    before = server.get("/v1/layers").json()["layers"]
    held = sum(layer["bytes"] for layer in before)
    assert held > (2 if folder == "unwritable" else 60) << 20
    server.stop()
    if folder == "lost":
        shutil.rmtree(where)
    assert start(*flags).get("/v1/layers").json()["layers"] == before


@pytest.mark.parametrize("kind", ["layer", "segment/%"])
def test_an_object_that_cannot_be_loaded_says_so_and_can_be_replaced(start, store, tmp_path, kind):
    server = start("--store", store.where)
    for name in "put", "deleted", "sound":
        server.put(f"/v1/layers/{name}", strips("r", 2)).json(201)
    server.put("/v1/meshes/put", {"points": box(0, 0, 1, 1)}).json(201)
    server.stop()
    damaged = f"(kind LIKE '{kind}' OR kind = 'mesh') AND name <> 'sound'"
    store.sql(f"UPDATE trigon_pieces SET bytes = substr(bytes, 1, 99) WHERE {damaged}")
    server = start("--store", store.where)
    assert "damaged" in server.logged("cannot load a stored object")["cause"]
    assert '"layer":"deleted"' in server.log_path.read_text().replace(" ", "")
    assert ["error" in layer for layer in server.get("/v1/layers").json()["layers"]] == [True, True, False]
    assert "damaged" in server.get("/v1/layers/put").json()["error"]
    assert "damaged" in server.get("/v1/meshes").json()["meshes"][0]["error"]
    for request in [
        ("GET", "/v1/layers/put/locate?x=0&y=0"),
        ("GET", "/v1/layers/put/regions"),
        ("PUT", "/v1/layers/put/regions/r0", SQUARE),
        ("GET", "/v1/meshes/put"),
        ("PATCH", "/v1/meshes/put", {"remove": [0]}),
    ]:
        assert "`put` cannot be loaded" in server.request(*request).problem(503, "unavailable")["detail"]
    server.put("/v1/layers/put", SQUARE, {"If-None-Match": "*"}).problem(412)
    server.put("/v1/layers/put", strips("r", 2)).json(200)
    server.put("/v1/meshes/put", {"points": box(0, 0, 1, 1)}).json(200)
    assert server.delete("/v1/layers/deleted").status == 204
    assert len(contents(server)) == 3 and contents(start("--store", store.where)) == contents(server)


def test_a_layer_too_large_for_this_server_does_not_stop_its_start(start, store):
    server = start("--store", store.where)
    server.put("/v1/layers/big", feature(SQUARE, text="x" * 6_000_000)).json(201)
    server.put("/v1/layers/small", SQUARE).json(201)
    server.stop()
    server = start("--store", store.where, "--index-dir", "/proc/segments", "--max-memory", "4M")
    assert "--max-memory" in server.get("/v1/layers/big").json()["error"]
    assert server.get("/v1/layers/small/locate?x=1&y=1").json()["match"] == 0


@pytest.mark.concurrent
def test_a_hot_layer_earns_triangles_which_change_no_answer(start):
    server, uncached = start(), start("--cache-size", 0)
    vertices = numpy.concatenate(
        [
            numpy.reshape(ring, (-1, 2))
            for one in json.loads(WORLD.read_bytes())["features"]
            if one["geometry"]["type"] == "Polygon"
            for ring in one["geometry"]["coordinates"]
        ]
    )
    body = packed(numpy.vstack([vertices, vertices + 1e-9, world_points(30_000)]))

    def locate(one):
        return unpacked(one.post("/v1/layers/world/locate", body, OCTETS))

    for one in server, uncached:
        one.put("/v1/layers/world", WORLD.read_bytes()).json(201)
    assert metrics(server)["trigon_triangle_cache_bytes"] == 0
    wait_until(lambda: locate(server) == locate(uncached) and metrics(server)["trigon_triangle_cache_bytes"])
    assert locate(server) == locate(uncached)
    hit = server.get("/v1/layers/world/locate?x=2&y=48").json()["match"]
    for one in server, uncached:
        assert one.delete(region_path("world", hit)).status == 204
    assert locate(server) == locate(uncached) and metrics(server)["trigon_triangle_cache_bytes"]
    assert metrics(uncached)["trigon_triangle_cache_bytes"] == 0
    assert server.delete("/v1/layers/world").status == 204
    wait_until(lambda: metrics(server)["trigon_cache_bytes"] == 0)


def test_a_ring_that_crosses_itself_millions_of_times_loads_and_answers(server):
    """Each two edges of this star polygon cross, unless they share a vertex."""
    count = 4001
    angles = [2 * math.pi * (index * (count // 2) % count) / count for index in range(count)]
    ring = numpy.array([[math.cos(angle), math.sin(angle)] for angle in angles])
    summary = server.put("/v1/layers/tangle", ring.tolist()).json(201)
    assert {warning["code"] for warning in summary["warnings"]} == {"self_intersection"}
    points = numpy.random.default_rng(1).uniform(-1, 1, (200, 2))
    (ax, ay), (bx, by) = ring.T, numpy.roll(ring, -1, axis=0).T
    odd = [
        (((ay > y) != (by > y)) & (((bx - ax) * (y - ay) > (by - ay) * (x - ax)) == (by > ay))).sum() % 2
        for x, y in points
    ]
    assert unpacked(server.post("/v1/layers/tangle/locate", packed(points), OCTETS)) == [
        one - 1 for one in odd
    ]
    assert 20 < sum(odd) < 180


@pytest.mark.parametrize(
    "given, returned",
    [
        ('{"type":"polygon","coordinates":[[[0,0],[4,0],[0,4]]]}', "Polygon [[[0,0],[4,0],[0,4],[0,0]]]"),
        ("[[0,4],[4,0],[0,0]]", "Polygon [[[0,4],[4,0],[0,0],[0,4]]]"),
        ("[[0,0],[4,0]]", "Polygon [[[0,0],[4,0],[0,0],[0,0]]]"),
        ("[]", "Polygon []"),
        ("[[0,0,1.5],[4,0],[0,4,-2]]", "Polygon [[[0,0,1.5],[4,0],[0,4,-2],[0,0,1.5]]]"),
        ("[[0,0,1],[4,0,1],[0,4,1],[0,0,2]]", "Polygon [[[0,0,1],[4,0,1],[0,4,1],[0,0,2],[0,0,1]]]"),
        ("[[0,0,1,7],[4,0,1,8],[0,4,null]]", "Polygon [[[0,0,1,7],[4,0,1,8],[0,4],[0,0,1,7]]]"),
        ("[[-0.0,1e-300],[4,0],[0,4]]", "Polygon [[[-0.0,1e-300],[4,0],[0,4],[-0.0,1e-300]]]"),
        ('{"type":"Polygon","coordinates":null}', "Polygon []"),
        (
            '{"type":"MULTIPOLYGON","coordinates":[[],[[],[[1,1]]]]}',
            "MultiPolygon [[[[1,1],[1,1],[1,1],[1,1]]]]",
        ),
        ('{"type":"linestring","coordinates":[[1,2]]}', "LineString [[1,2],[1,2]]"),
        ('{"type":"multipoint","coordinates":[null,[1,2],[]]}', "MultiPoint [[1,2]]"),
        (
            '{"bbox":[0, 0,4,4],"type":"polygon","coordinates":[[[0,0],[4,0],[0,4]]],"a":{}}',
            '{"type":"Polygon","bbox":[0,0,4,4],"coordinates":[[[0,0],[4,0],[0,4],[0,0]]],"a":{}}',
        ),
        (
            '{"geometries":[null,"POINT(1 2)",[[0,0],[4,0],[0,4]]],"type":"geometrycollection"}',
            '{"type":"GeometryCollection","geometries":[{"type":"Point","coordinates":[1,2]},'
            '{"type":"Polygon","coordinates":[[[0,0],[4,0],[0,4],[0,0]]]}]}',
        ),
    ],
)
def test_geometry_comes_back_as_rfc_7946_wants_it(server, given, returned):
    if not returned.startswith("{"):
        returned = '{"type":"%s","coordinates":%s}' % tuple(returned.split())
    assert server.put("/v1/layers/valid", given).status < 300
    expected = '{"type":"Feature","id":0,"properties":null,"geometry":%s}\n' % returned
    assert server.get("/v1/layers/valid/regions/0").body.decode() == expected


def test_properties_keep_their_text_through_columns_merges_and_a_restart(start, sqlite):
    texts = [
        '{"b":123456789012345678901234567890,"a":1.10}',
        '{"a":"\\u00e9\\n","b":[1,{"c d":null}],"":true}',
        "{}",
        "null",
        '{"\\u0061":1e999,"a":2,"z":-0}',
    ]
    regions = [
        '{"type":"Feature","id":%d,"properties":%s,"geometry":%s}'
        % (number, text, json.dumps(polygon(box(number, 0, number + 1, 1)), separators=(",", ":")))
        for number, text in enumerate(texts)
    ]
    whole = '{"type":"FeatureCollection","features":[%s]}\n' % ",".join(regions)
    server = start("--store", sqlite.where)
    server.put("/v1/layers/whole", whole.replace(":", " : ")).json(201)
    server.put("/v1/layers/edited", collection()).json(201)
    for number, region in enumerate(regions):
        server.put(f"/v1/layers/edited/regions/{number}", region).json(201)
    body = {"points": [[number + 0.5, 0.5] for number in range(5)], "select": "properties.a"}
    for one in server, start("--store", sqlite.where):
        for layer in "whole", "edited":
            assert one.get(f"/v1/layers/{layer}/regions").body.decode() == whole
            assert b'[1.10,"\\u00e9\\n",null,null,1e999]' in one.post(f"/v1/layers/{layer}/locate", body).body


def test_parts_that_overlap_and_ids_that_repeat_are_reported(server):
    parts = [multipolygon(box(0, 0, 9, 9), inner) for inner in (box(4, 4, 6, 6), box(9, 0, 12, 9))]
    features = [feature(parts[0], 1), feature(parts[1]), feature(SQUARE, "1"), feature(SQUARE, "\u0032")]
    summary = server.put("/v1/layers/doubtful", collection(*features)).json(201)
    found = [(warning["code"], warning["region"]) for warning in summary["warnings"]]
    assert found == [("overlapping_parts", 0), ("duplicate_id", 1), ("duplicate_id", 2)]


def test_a_regions_own_version_outlasts_edits_of_others(server):
    generator = random.Random(1)
    server.put("/v1/layers/fences", strips("f", 50)).json(201)
    path = "/v1/layers/fences/regions/f1"
    first = server.get(path).headers["Region-Version"]
    for number in range(2, 50):
        server.put(f"/v1/layers/fences/regions/f{number}", star(generator, 9)).json(200)
    assert server.get(path, {"If-Match": first}).headers["Region-Version"] == first
    second = server.put(path, SQUARE, {"If-Match": f'"{first}"'}).headers["Region-Version"]
    assert first != second == server.get(path).headers["Region-Version"]
    for method, body in ("GET", None), ("PUT", SQUARE), ("DELETE", None):
        server.request(method, path, body, {"If-Match": first}).problem(412)
    server.put("/v1/layers/fences/regions/f2", SQUARE, {"If-Match": second}).problem(412)
    assert server.delete(path, {"If-Match": second}).status == 204


def test_a_query_with_if_match_answers_from_that_version_or_not_at_all(start, store):
    writer, reader = start("--store", store.where), start("--store", store.where)
    for step in range(5):
        tags = [
            writer.put("/v1/layers/row", strips(f"{step}-", 2)).headers["ETag"],
            writer.put("/v1/meshes/row", {"points": [[0, 0, step], [9, 0, step], [0, 9, step]]}).headers[
                "ETag"
            ],
        ]
        body = {"points": [[0.5, 0.5]]}
        assert reader.post("/v1/layers/row/locate", body, {"If-Match": tags[0]}).json()["matches"] == [
            f"{step}-0"
        ]
        assert reader.post("/v1/meshes/row/sample", body, {"If-Match": tags[1]}).json()["z"] == [
            pytest.approx(step)
        ]
    for method, path, body in [
        ("GET", "/v1/layers/row", None),
        ("GET", "/v1/layers/row/locate?x=0&y=0", None),
        ("GET", "/v1/layers/row/regions", None),
        ("POST", "/v1/layers/row/collide", {"shapes": []}),
        ("GET", "/v1/meshes/row", None),
        ("POST", "/v1/meshes/row/sample", {"points": []}),
    ]:
        reader.request(method, path, body, {"If-Match": '"0000000000000000"'}).problem(412)

import json
import math
import random
from concurrent.futures import ThreadPoolExecutor

import numpy
import pytest

import oracle
from harness import OCTETS, WORLD, run
from shapes import box, collection, feature, multipolygon, packed, polygon, unpacked, world_points

COUNTRIES = json.loads(WORLD.read_text())
LOCATE = "/v1/layers/world/locate"
ZONES = collection(
    feature(polygon(box(0, 0, 4, 4)), "a", name='Ça "va"\n', rate=1.5),
    feature(polygon(box(2, 2, 6, 6)), 7, name="b"),
    feature(polygon(box(8, 8, 9, 9))),
)


def vertices_of(regions):
    polygons = [rings for item in regions["features"] for rings in oracle.polygons_of(item["geometry"])]
    return [vertex for rings in polygons for ring in rings for vertex in ring]


@pytest.fixture(scope="module")
def world_sample():
    """Random points, vertices and their nearest neighbours, with their places in every country."""
    vertices = random.Random(1).sample(vertices_of(COUNTRIES), 60)
    points = world_points(120).tolist() + vertices + [[math.nextafter(x, 0), y] for x, y in vertices]
    return points, oracle.places(COUNTRIES, points)


@pytest.mark.parametrize("match", ["first", "all"])
@pytest.mark.parametrize("boundary", ["include", "exclude"])
def test_json_batch_agrees_with_rational_arithmetic(server, world_sample, match, boundary):
    points, table = world_sample
    reply = server.post(f"{LOCATE}?select=index&match={match}&boundary={boundary}", {"points": points}).json()
    assert (reply["matches"], reply["on_boundary"]) == oracle.expected(table, match, boundary)


@pytest.mark.parametrize("boundary", ["include", "exclude"])
def test_binary_batch_agrees_with_rational_arithmetic(server, world_sample, boundary):
    points, table = world_sample
    matches, _ = oracle.expected(table, boundary=boundary)
    reply = server.post(f"{LOCATE}?boundary={boundary}", packed(points), OCTETS)
    assert unpacked(reply) == [-1 if match is None else match for match in matches]


def test_single_point_agrees_with_rational_arithmetic(server, world_sample):
    points, table = world_sample
    matches, on_boundary = oracle.expected(table)
    with server.connect() as connection:
        for i, (x, y) in enumerate(points):
            reply = connection.request("GET", f"{LOCATE}?x={x!r}&y={y!r}&select=index").json()
            assert (reply["match"], reply["on_boundary"]) == (matches[i], i in on_boundary)


@pytest.mark.parametrize("query", ["x=2.35&y=48.85", "lon=2.35&lat=48.85", "lat=4.885e1&&lng=2%2E35&"])
def test_single_point_takes_the_usual_names(server, query):
    assert server.get(f"{LOCATE}?select=properties.name&{query}").json()["match"] == "France"


@pytest.mark.parametrize("origin", [(0, 0), (500000.25, 5000000.5)])
def test_random_tangled_polygons_agree_with_rational_arithmetic(server, origin):
    chance = random.Random(2)

    def ring():
        return [[origin[0] + chance.randint(0, 5), origin[1] + chance.randint(0, 5)] for _ in range(7)]

    points = [[origin[0] + x / 2, origin[1] + y / 2] for x in range(11) for y in range(11)]
    for _ in range(6):
        regions = collection(feature(polygon(ring(), ring())), feature(multipolygon(ring(), ring())))
        oracle.check_every_option(server, regions, points)


@pytest.mark.parametrize(
    "select, matches",
    [
        ("id", ["a", 7, 2, None]),
        ("index", [0, 1, 2, None]),
        ("properties.rate", [1.5, None, None, None]),
        ("properties", [{"name": 'Ça "va"\n', "rate": 1.5}, {"name": "b"}, {}, None]),
    ],
)
def test_select_chooses_what_is_returned(server, select, matches):
    body = {"regions": ZONES, "points": [[3, 3], [5, 5], [8.5, 8.5], [7, 7]]}
    assert server.post("/v1/locate", {**body, "select": select}).json()["matches"] == matches
    assert server.post(f"/v1/locate?select={select}", body).json()["matches"] == matches


@pytest.mark.parametrize(
    "points, matches",
    [
        ([], []),
        ([[1, 1, 99], None, [5, 5]], ["a", None, 7]),
        ({"type": "MultiPoint", "coordinates": [[1, 1], [7, 7]]}, ["a", None]),
        (collection(feature({"type": "Point", "coordinates": [5, 5]}), feature(None)), [7, None]),
    ],
)
def test_points_come_in_several_forms(server, points, matches):
    assert server.post("/v1/locate", {"regions": ZONES, "points": points}).json()["matches"] == matches


@pytest.mark.parametrize(
    "regions",
    [
        box(0, 0, 2, 2),
        box(0, 0, 2, 2)[-2::-1],
        polygon([[x, y, 5] for x, y in box(0, 0, 2, 2) for _ in range(2)]),
        {**feature(polygon(box(0, 0, 2, 2))), "foreign": {"coordinates": "ignored"}},
        {"type": "GeometryCollection", "geometries": [polygon(box(0, 0, 2, 2))]},
    ],
)
def test_regions_come_in_several_forms(server, regions):
    reply = server.post("/v1/locate", {"regions": regions, "points": [[1, 1], [2, 1], [3, 1]]}).json()
    assert (reply["matches"], reply["on_boundary"]) == ([0, 0, None], [1])


def test_binary_nan_matches_nothing_and_no_points_give_no_bytes(server):
    assert unpacked(server.post(LOCATE, packed([[math.nan, 48], [2, math.nan]]), OCTETS)) == [-1, -1]
    assert unpacked(server.post(LOCATE, b"", OCTETS)) == []


def test_a_large_batch_equals_its_parts_in_either_format(server):
    points = world_points(300_000)
    whole = unpacked(server.post(LOCATE, packed(points), OCTETS))
    parts = [unpacked(server.post(LOCATE, packed(part), OCTETS)) for part in numpy.split(points, 100)]
    assert whole == [match for part in parts for match in part]
    matches = server.post(LOCATE, {"points": points.tolist(), "select": "index"}).json()["matches"]
    assert [-1 if match is None else match for match in matches] == whole


@pytest.mark.concurrent
def test_concurrent_requests_for_the_same_inline_regions_agree(server, world_sample):
    points, table = world_sample
    body = json.dumps({"regions": COUNTRIES, "points": points, "select": "index"})
    with ThreadPoolExecutor(8) as threads:
        replies = list(threads.map(lambda _: server.post("/v1/locate", body), range(16)))
    assert len({reply.body for reply in replies}) == 1
    assert replies[0].json()["matches"] == oracle.expected(table)[0]


def test_inline_regions_work_without_a_cache(start):
    oracle.check_every_option(start("--cache-size", 0), ZONES, [[3, 3], [4, 4], [7, 7]])


def test_every_simd_path_and_thread_count_gives_the_same_bytes(start):
    points = numpy.concatenate([world_points(100_000), vertices_of(COUNTRIES)])
    text = json.dumps({"points": points.tolist()})

    def answers(*flags):
        server = start("--layer", f"world={WORLD}", *flags)
        replies = [server.post(f"{LOCATE}?match={match}", text) for match in ("first", "all")]
        replies += [server.post(LOCATE, packed(points), OCTETS), server.get("/v1/layers/world")]
        assert [reply.status for reply in replies] == [200] * 4
        return [reply.body for reply in replies]

    reference = answers("--simd", "scalar", "--threads", 1)
    paths = [path for path in ("neon", "avx2", "avx512") if run("--simd", path, "--version").returncode == 0]
    for threads, path in enumerate(["scalar", *paths], 2):
        same = answers("--simd", path, "--threads", threads) == reference
        assert same, f"{path} on {threads} threads differs"

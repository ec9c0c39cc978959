"""Several layers, fields, filters and totals, beside brute force over boxes."""

import csv
import io
import json
import math
import operator
import random
from collections import defaultdict
from urllib.parse import quote

import numpy as np
import pytest

from harness import OCTETS, WORLD
from shapes import box, collection, feature, packed, polygon, unpacked, world_points

CSV = {"Content-Type": "text/csv"}
FENCES = collection(
    feature(polygon(box(0, 0, 4, 4)), "a", customer=17, speed=30, name="Depot"),
    feature(polygon(box(2, 2, 6, 6)), "b", customer=42, speed=50, name="Yard"),
)
COMPARISONS = {"lt": operator.lt, "lte": operator.le, "gt": operator.gt, "gte": operator.ge}
LONG = 2**53


@pytest.fixture(scope="module")
def fences(server):
    server.put("/v1/layers/fences", FENCES).json(201)
    return "/v1/layers/fences"


def random_region(rng, id):
    x, y = rng.randrange(90), rng.randrange(90)
    properties = {
        "customer": rng.choice([rng.randrange(60), float(rng.randrange(60))]),
        "kind": rng.choice(["depot", "yard", "café", 'a "b"']),
        "open": rng.random() < 0.5,
        "day": f"2024-0{rng.randint(1, 9)}-15",
        "serial": LONG + rng.randrange(4),
        "speed": rng.choice([rng.randrange(100), None]),
    }
    if rng.random() < 0.2:
        del properties["speed"]
    return feature(polygon(box(x, y, x + rng.randint(1, 30), y + rng.randint(1, 30))), id, **properties)


@pytest.fixture(scope="module")
def regions(server):
    """The layer `random`, with tombstones and several segments. Only its upload escapes letters."""
    rng = random.Random(1)
    regions = {id: random_region(rng, id) for id in range(700)}
    server.put("/v1/layers/random", collection(*regions.values())).json(201)
    for id in rng.sample(range(750), 60):
        if id in regions and rng.random() < 0.4:
            del regions[id]
            assert server.delete(f"/v1/layers/random/regions/{id}").status == 204
        else:
            regions[id] = random_region(rng, id)
            body = json.dumps(regions[id], ensure_ascii=False)
            assert server.put(f"/v1/layers/random/regions/{id}", body).status in (200, 201)
    return list(regions.values())


def passes(region, where):
    for name, test in where.items():
        value = region["properties"].get(name)
        if isinstance(test, dict):
            if value is None or not all(COMPARISONS[word](value, bound) for word, bound in test.items()):
                return False
        elif value not in (test if isinstance(test, list) else [test]):
            return False
    return True


def distance(region, point):
    (left, bottom), _, (right, top), *_ = region["geometry"]["coordinates"][0]
    return math.hypot(max(left - point[0], 0, point[0] - right), max(bottom - point[1], 0, point[1] - top))


def holding(regions, point, where):
    return [region["id"] for region in regions if distance(region, point) == 0 and passes(region, where)]


def random_points(seed, count):
    return np.random.default_rng(seed).integers(-10, 130, (count, 2)).tolist()


def as_query(where):
    pairs = []
    for name, test in where.items():
        if isinstance(test, dict):
            pairs += [(f"{name}.{word}", bound) for word, bound in test.items()]
        else:
            pairs += [(name, value) for value in (test if isinstance(test, list) else [test])]
    return "&".join(f"where.{name}={quote(str(value))}" for name, value in pairs)


FILTERS = [
    {"customer": 17},
    {"customer": [3, 4.0, 999]},
    {"kind": "café"},
    {"kind": ['a "b"', "yard"], "open": True},
    {"speed": {"gte": 30, "lt": 50}},
    {"speed": {"lte": 30}, "customer": {"gt": 40}},
    {"day": {"gte": "2024-03", "lt": "2024-05-15"}},
    {"serial": LONG + 1},
    {"serial": {"gt": LONG, "lte": LONG + 2}},
    {"speed": None},
    {"customer": []},
]


@pytest.mark.parametrize("where", FILTERS, ids=json.dumps)
def test_a_filter_comes_before_first_all_nearest_and_collide(server, regions, where):
    points, route = random_points(2, 150), "/v1/layers/random/locate"
    expected = [holding(regions, point, where) for point in points]
    assert any(expected) == (where != {"customer": []})
    assert (
        server.post(route, {"points": points, "where": where, "match": "all"}).json()["matches"] == expected
    )
    first = [ids[0] if ids else None for ids in expected]
    assert server.post(route, {"points": points, "where": where}).json()["matches"] == first
    admitted = [region for region in regions if passes(region, where)]
    nearest = [min(admitted, key=lambda one: distance(one, point), default={}).get("id") for point in points]
    assert server.post(route, {"points": points, "where": where, "nearest": 999}).json()["matches"] == nearest
    shapes = [{"geometry": f"POINT({x} {y})"} for x, y in points]
    assert (
        server.post("/v1/layers/random/collide", {"shapes": shapes, "where": where}).json()["matches"]
        == expected
    )
    if all(test not in (None, []) for test in where.values()):
        indexes = unpacked(server.post(f"{route}?{as_query(where)}", packed(points), OCTETS))
        assert [regions[index]["id"] if index >= 0 else None for index in indexes] == first


@pytest.mark.parametrize("names", [["customer"], ["kind"], ["open", "kind"], ["kind", "customer"]], ids=str)
def test_each_point_sees_only_the_regions_with_its_values(server, regions, names):
    rng, points, where = random.Random(3), random_points(3, 1100), {"day": {"gt": "2024-02"}}
    values = [{name: rng.choice(regions)["properties"][name] for name in names} for _ in points]
    values[5][names[0]] = None
    expected = [holding(regions, point, {**where, **wanted}) for point, wanted in zip(points, values)]
    each = {name: [wanted[name] for wanted in values] for name in names}
    body = {"points": points, "where": where, "where_each": each}
    assert server.post("/v1/layers/random/locate", {**body, "match": "all"}).json()["matches"] == expected
    reply = server.post("/v1/layers/random/locate", {**body, "nearest": 3}).json()
    for point, wanted, match, found in zip(points, values, reply["matches"], reply["distances"]):
        near = [one for one in regions if distance(one, point) <= 3 and passes(one, {**where, **wanted})]
        best = min(near, key=lambda one: distance(one, point), default=None)
        assert (match, found) == (
            (best["id"], pytest.approx(distance(best, point))) if best else (None, None)
        )
    text = io.StringIO()
    rows = ([*point, *wanted.values()] for point, wanted in zip(points, values))
    csv.writer(text).writerows([["x", "y", *map(str.upper, names)], *rows])
    target = f"/v1/layers/random/locate?where_each={','.join(names)}&{as_query(where)}"
    tagged = csv.DictReader(io.StringIO(server.post(target, text.getvalue(), CSV).body.decode()))
    assert [row["region_id"] for row in tagged] == [str(ids[0]) if ids else "" for ids in expected]


def test_a_value_that_many_regions_have_filters_as_a_rare_one_does(server):
    rng = random.Random(8)
    regions = [random_region(rng, id) for id in range(1500)]
    server.put("/v1/layers/crowd", collection(*regions)).json(201)
    points = random_points(8, 100)
    wanted = [rng.random() < 0.5 for _ in points]
    for boundary in "include", "exclude":
        options = {"points": points, "match": "all", "boundary": boundary}
        for name, values in ("open", wanted), ("kind", ["depot" if one else "yard" for one in wanted]):
            reply = server.post("/v1/layers/crowd/locate", {**options, "where_each": {name: values}}).json()
            for value in set(values):
                whole = server.post("/v1/layers/crowd/locate", {**options, "where": {name: value}}).json()
                for point in (point for point, one in enumerate(values) if one == value):
                    assert reply["matches"][point] == whole["matches"][point]
                    assert (point in reply["on_boundary"]) == (point in whole["on_boundary"])


def test_values_stay_with_their_points_over_many_slices(server, fences):
    rng = random.Random(4)
    points = [rng.choice([None, [3, 3], [3.000001, 3.000001, 7]]) for _ in range(60000)]
    customers = [rng.choice([17, 42, 5]) for _ in points]
    reply = server.post(f"{fences}/locate", {"points": points, "where_each": {"customer": customers}}).json()
    assert reply["matches"] == [
        point and {17: "a", 42: "b"}.get(one) for point, one in zip(points, customers)
    ]


def test_numbers_in_a_url_may_be_listed_with_commas_and_text_is_whole(server, fences):
    assert server.get(f"{fences}/locate?x=3&y=3&where.customer=5,42").json()["match"] == "b"
    reply = server.get(f"{fences}/locate?x=3&y=3&where.name=Yard,Depot").json()
    assert (reply["match"], reply["warnings"][0]["code"]) == (None, "comma_in_filter")


def test_text_with_no_type_matches_digits_stored_as_text(server):
    server.put("/v1/layers/zips", feature(polygon(box(0, 0, 1, 1)), "a", zip="02134")).json(201)
    assert server.get("/v1/layers/zips/locate?x=0&y=0&where.zip=02134").json()["match"] == "a"
    assert server.get("/v1/layers/zips/locate?x=0&y=0&where.zip=2134").json()["match"] is None


@pytest.mark.parametrize(
    "options, pointer, words",
    [
        ({"where": {"costumer": 1}}, "/where/costumer", ["costumer", "customer, speed, name"]),
        ({"where": {"customer": "17"}}, "/where/customer", ["customer", "numbers"]),
        ({"where": {"name": ["a", 1]}}, "/where/name/1", ["name", "text"]),
        ({"where": {"speed": {"above": 1}}}, "/where/speed/above", ["lt, lte, gt and gte"]),
        ({"where": {"speed": {}}}, "/where/speed", ["speed"]),
        ({"where": {"speed": {"gt": None}}}, "/where/speed/gt", ["speed"]),
        ({"where": {"speed": [[1]]}}, "/where/speed/0", ["speed"]),
        ({"where": "speed"}, "/where", ["object"]),
        ({"where_each": {"customer": [1]}}, "/where_each/customer", ["1 values", "2 points"]),
        ({"where_each": {"customer": [1, "x"]}}, "/where_each/customer/1", ["customer", "numbers"]),
        ({"where_each": {"owner": [1, 2]}}, "/where_each/owner", ["owner"]),
        ({"where_each": "customer"}, "/where_each", ["each point"]),
        ({"fields": ["nmae"]}, "/fields", ["nmae", "customer, speed, name"]),
        ({"fields": []}, "/fields", ["nothing"]),
        ({"fields": ["name"], "select": "id"}, "/fields", ["not both"]),
        ({"sum": {"fare": [1, 2, 3]}}, "/sum/fare", ["fare", "3 values"]),
        ({"sum": {"fare": [1, "2"]}}, "/sum/fare/1", ["fare", "not a number"]),
        ({"sum": {"fare": [1, 1e300]}}, "/sum/fare/1", ["fare", "2^120"]),
    ],
)
def test_a_bad_option_is_named(server, fences, options, pointer, words):
    problem = server.post(f"{fences}/aggregate", {"points": [[1, 1], [3, 3]], **options}).problem(400)
    assert problem["pointer"] == pointer and all(word in problem["detail"] for word in words), problem


@pytest.mark.parametrize(
    "query, rows, line, words",
    [
        ("sum=fare", "x,y,fare\n1,1,2\n1,1,free\n", 3, ["free", "fare"]),
        ("sum=fare", "x,y,price\n1,1,2\n", 1, ["fare", "x,y,price"]),
        ("sum=fare", "x,y,fare,fare\n1,1,2,3\n", 1, ["more than one"]),
        ("sum=fare", "x,y,note,fare\n1,1,gate 4,5,20\n", 2, ["quotes"]),
        ("sum=fare", "x;y;fare\n1;1;1.250\n", 2, ["decimal="]),
        ("where_each=customer", "x,y,customer\n1,1,17\n1,1,ACME\n", 3, ["ACME", "numbers"]),
    ],
)
def test_a_bad_cell_is_named(server, fences, query, rows, line, words):
    problem = server.post(f"{fences}/aggregate?{query}", rows, CSV).problem(400)
    assert problem["line"] == line and all(word in problem["detail"] for word in words), problem


def test_bad_cells_can_be_skipped(server, fences):
    rows = "x,y,customer,fare\n1,1,17,2\n1,1,17,free\n1,1,ACME,4\n1 or 2,1,17,8\n"
    reply = server.post(f"{fences}/aggregate?sum=fare&where_each=customer&on_error=skip", rows, CSV)
    assert (reply.body, reply.headers["Points-Unmatched"]) == (b"region_id,count,sum_fare\na,2,2\n", "2")
    assert reply.headers["Trigon-Warnings"] == "skipped_rows, skipped_cells"


def test_a_property_is_found_in_another_case_or_warned_of(server):
    route = "/v1/layers/world/locate?lon=4.84&lat=45.76"
    assert server.get(f"{route}&select=properties.NAME").json().items() >= {"match": "France"}.items()
    assert server.get(f"{route}&fields=Name").json()["match"]["properties"] == {"Name": "France"}
    reply = server.get(f"{route}&select=properties.nmae").json()
    assert (reply["match"], reply["warnings"][0]["code"]) == (None, "unknown_property")
    server.put("/v1/layers/cases", feature(polygon(box(0, 0, 1, 1)), Ab=1, aB=2)).json(201)
    assert server.get("/v1/layers/cases/locate?x=0&y=0&select=properties.aB").json()["match"] == 2
    assert server.get("/v1/layers/cases/locate?x=0&y=0&select=properties.ab").json()["warning_count"] == 1


def test_fields_may_be_limited_to_a_layer(server, fences):
    points = [[1, 1], [4.84, 45.76]]
    body = {"points": points, "fields": ["name", "fences:speed"]}
    layers = server.post("/v1/layers/world,fences/locate", body).json()["layers"]
    assert layers["fences"]["matches"] == [{"id": "a", "properties": {"name": "Depot", "speed": 30}}, None]
    assert layers["world"]["matches"][1]["properties"] == {"name": "France"}
    target = "/v1/layers/world%2Cfences/locate?fields=name,fences:speed,id&where.customer=42"
    assert server.post(target, "x,y,World_Name\n3,3,\n", CSV).body.decode().splitlines() == [
        "x,y,World_Name,world2_name,world2_id,fences_name,fences_speed,fences_id",
        "3,3,,,,Yard,50,b",
    ]
    assert (
        "speed"
        in server.post("/v1/layers/world,fences/locate", {**body, "fields": ["world:speed"]}).problem(400)[
            "detail"
        ]
    )


@pytest.mark.parametrize(
    "options", [{}, {"match": "all", "nearest": 2, "select": "properties.name"}], ids=str
)
@pytest.mark.parametrize("count", [0, 1, 30000])
def test_several_layers_answer_as_each_does(server, fences, options, count):
    server.put("/v1/layers/projected?to_crs=EPSG:3857", FENCES)
    names = ["fences", "world", "projected"]
    points = np.random.default_rng(5).integers(-3, 12, (count, 2)).tolist()
    body = {"points": points, "crs": "EPSG:4326", **options}
    together = server.post(f"/v1/layers/{','.join(names)}/locate", body).json()["layers"]
    assert list(together) == names
    for name in names:
        alone = server.post(f"/v1/layers/{name}/locate", body).json()
        assert together[name] == {key: value for key, value in alone.items() if "warning" not in key}
    reply = server.post(f"/v1/layers/{','.join(names)}/locate?crs=4326", packed(points), OCTETS)
    assert reply.headers["Layer-Version"] == ",".join(together[name]["version"] for name in names)
    for place, name in enumerate(names):
        alone = server.post(f"/v1/layers/{name}/locate?crs=4326", packed(points), OCTETS)
        assert unpacked(reply)[place :: len(names)] == unpacked(alone)


def test_one_point_in_several_layers(server, fences):
    layers = server.get("/v1/layers/fences,world/locate?lon=5&lat=6&fields=name").json()["layers"]
    assert [layer["match"]["properties"]["name"] for layer in layers.values()] == ["Yard", "Nigeria"]


def test_a_list_of_layers_is_checked(server, fences):
    assert "nowhere" in server.get("/v1/layers/world,nowhere/locate?x=0&y=0").problem(404)["detail"]
    assert "twice" in server.get("/v1/layers/world,world/locate?x=0&y=0").problem(400)["detail"]
    server.get("/v1/layers/world,/locate?x=0&y=0").problem(400, "bad_name")
    names = [f"many{number}" for number in range(17)]
    for name in names:
        server.put(f"/v1/layers/{name}", FENCES).json(201)
    reply = server.post(f"/v1/layers/{','.join(names[:16])}/locate", packed([[5, 5]]), OCTETS)
    assert unpacked(reply) == [1] * 16 and len(reply.headers["Layer-Version"]) == 16 * 17 - 1
    server.get(f"/v1/layers/{','.join(names)}/locate?x=0&y=0").problem(422, "over_limit")


@pytest.mark.parametrize("match", ["first", "all"])
def test_totals_are_those_of_the_located_points(server, regions, match):
    rng, points = random.Random(6), [*random_points(6, 2500), None]
    fares = [rng.choice([None, rng.uniform(-50, 50), 1e15, -1e15]) for _ in points]
    options = {"points": points, "match": match, "where": {"kind": "yard"}}
    by_region = defaultdict(list)
    for point, fare in zip(points, fares):
        ids = holding(regions, point, options["where"]) if point else []
        for id in ids[: None if match == "all" else 1] or [None]:
            by_region[id].append(fare or 0)
    expected = [
        {
            "match": id,
            "count": len(by_region[id]),
            "sum": {"fare": pytest.approx(math.fsum(by_region[id]), abs=1e-12, rel=1e-15)},
        }
        for id in (region["id"] for region in regions)
        if id in by_region
    ]
    reply = server.post("/v1/layers/random/aggregate", {**options, "sum": {"fare": fares}}).json()
    assert (reply["regions"], reply["unmatched"]) == (expected, len(by_region[None]))
    target = f"/v1/layers/random/aggregate?match={match}&where.kind=yard"
    counts = server.post(target, packed(points[:-1]), OCTETS).json()["regions"]
    assert counts == [{"match": one["match"], "count": one["count"]} for one in expected]


def test_sums_are_the_same_for_any_threads_memory_and_format(start):
    points = world_points(150000).round(5).tolist()
    fares = np.random.default_rng(7).lognormal(0, 8, len(points)).tolist()
    rows = "lon,lat,fare\n" + "".join(f"{x},{y},{fare!r}\n" for (x, y), fare in zip(points, fares))
    replies = []
    for flags in ("--threads", 1), ("--threads", 3, "--max-memory", "24M"):
        running = start("--layer", f"world={WORLD}", *flags)
        replies.append(running.post("/v1/layers/world/aggregate?sum=fare&format=json", rows, CSV).json())
    body = {"points": points, "sum": {"fare": fares}}
    assert (
        replies[0]
        == replies[1]
        == start("--layer", f"world={WORLD}").post("/v1/layers/world/aggregate", body).json()
    )
    assert sum(region["count"] for region in replies[0]["regions"]) + replies[0]["unmatched"] == len(points)


@pytest.mark.parametrize(
    "rows, expected",
    [
        (
            "x,y,fare\n1,1,10\n3,3,2.5\n5,5,7\n5,5,\n\n5,5\n9,9,1\n",
            "region_id,count,sum_fare\na,2,12.5\nb,3,7\n",
        ),
        ('x,y,Fare\r\n1.5,1,"1,200.50"\r\n1,1, 2 \r\n1,1,NA', "region_id,count,sum_fare\na,3,1202.5\n"),
        ("\ufeffx;y;fare\n1,5;1;1.200,25\n", "\ufeffregion_id;count;sum_fare\na;1;1200,25\n"),
        ("x;y;fare\n1;1;2.5\n1;1;2,5\n", "region_id;count;sum_fare\na;2;5\n"),
        ("x,y,fare\n", "region_id,count,sum_fare\n"),
    ],
)
def test_a_csv_file_gets_totals_in_its_own_style(server, fences, rows, expected):
    assert server.post(f"{fences}/aggregate?sum=fare", rows, CSV).body.decode() == expected


def test_totals_as_geojson_and_for_several_layers(server, fences):
    body = {"points": [[1, 1], [5, 6], [50, 80]], "sum": {"fare": [1, 2, 4]}}
    reply = server.post(f"{fences}/aggregate", {**body, "format": "geojson", "fields": ["name"]}).json()
    assert reply["unmatched"] == 1 and reply["features"] == [
        {**FENCES["features"][0], "properties": {"name": "Depot", "count": 1, "sum_fare": 1}},
        {**FENCES["features"][1], "properties": {"name": "Yard", "count": 1, "sum_fare": 2}},
    ]
    layers = server.post("/v1/layers/fences,world/aggregate", body).json()["layers"]
    assert layers["fences"] == server.post(f"{fences}/aggregate", body).json()
    reply = server.post("/v1/layers/fences,world/aggregate", {**body, "format": "csv", "fields": ["name"]})
    assert reply.body == b"fences_name,world_name,count,sum_fare\nDepot,,1,1\nYard,,1,2\n,Nigeria,1,2\n"
    assert reply.headers["Points-Unmatched"] == "1,2"
    server.post(f"{fences}/aggregate?sum=fare", packed([[1, 1]]), OCTETS).problem(400, "bad_option")


def test_names_stay_text(server):
    name = '=a"b\\'
    server.put("/v1/layers/odd", feature(polygon(box(0, 0, 1, 1)), 0, **{name: "=1+1"})).json(201)
    body = {"points": [[0, 0]], "fields": [name], "sum": {name: [2]}}
    (region,) = server.post("/v1/layers/odd/aggregate", body).json()["regions"]
    assert region == {"match": {"id": 0, "properties": {name: "=1+1"}}, "count": 1, "sum": {name: 2}}
    table = server.post("/v1/layers/odd/aggregate?format=csv", body).body.decode()
    assert list(csv.reader(io.StringIO(table))) == [
        [f"region_{name}", "count", f"sum_{name}"],
        ["'=1+1", "1", "2"],
    ]


def test_a_layer_that_wraps_reads_longitudes_modulo_360(server):
    server.put("/v1/layers/wrapped?antimeridian=wrap", polygon(box(-109, 37, -102, 41))).json(201)
    points = [[255, 39], [-465, 39], [251, 39], [250.99, 39], [615, 39]]
    reply = server.post("/v1/layers/wrapped/locate", {"points": points}).json()
    assert (reply["matches"], reply["on_boundary"]) == ([0, 0, 0, None, 0], [2])


@pytest.mark.parametrize("query", ["", "?to_crs=EPSG:3857"])
def test_circles_take_bulk_edits_filters_totals_and_boxes(server, query):
    def circle(id, customer):
        return {**feature({"type": "Point", "coordinates": [10, 60]}, id, customer=customer), "radius_m": 200}

    route = "/v1/layers/circles"
    server.put(f"{route}{query}", collection(circle("a", 1)))
    assert server.patch(route, {"put": [circle("b", 2)], "crs": "EPSG:4326"}).json()["regions"] == 2
    body = {
        "points": [[10.0035, 60]] * 2 + [[10, 60.0019]],
        "where_each": {"customer": [2, 1, 2]},
        "crs": "4326",
    }
    assert server.post(f"{route}/locate", body).json()["matches"] == ["b", "a", None]
    drawn = server.post(f"{route}/aggregate?format=geojson&where.customer=2", body).json()["features"]
    assert [(one["id"], one["radius_m"], one["properties"]["count"]) for one in drawn] == [("b", 200, 1)]
    for west, ids in (10.0035, ["a", "b"]), (10.0037, []):
        listed = server.get(f"{route}/regions?bbox={west},59,11,61&crs=4326&simplify=0.001").json()[
            "features"
        ]
        assert [(one["id"], one["radius_m"]) for one in listed] == [(id, 200) for id in ids]


def test_marks_for_no_value_units_and_empty_rows_change_no_total(server, fences):
    rows = "x,y,customer,fare\nm,m,id,EUR\n1,1,17,#N/A\n,,,\n1,1,17,-\n1,1,17,2\n1,1,N/A,4\n"
    reply = server.post(f"{fences}/aggregate?sum=fare&where_each=customer", rows, CSV)
    assert (reply.body, reply.headers["Points-Unmatched"]) == (b"region_id,count,sum_fare\na,3,2\n", "2")


def test_doubtful_filters_get_a_warning(server, fences):
    reply = server.post(f"{fences}/locate?where_each=name", b"x,y,name\n1,1,D\xe9p\xf4t\n", CSV)
    assert reply.headers["Trigon-Warnings"] == "mixed_encodings"
    assert (
        server.get(f"{fences}/locate?x=1&y=1&where.name.gt=30").headers["Trigon-Warnings"]
        == "compared_as_text"
    )


def test_a_patch_takes_a_radius_and_a_shape_does_not(server):
    place = feature({"type": "Point", "coordinates": [10, 60]}, "a")
    server.put("/v1/layers/places", collection())
    server.patch("/v1/layers/places?radius_m=200", {"put": [place]}).json()
    assert server.get("/v1/layers/places/locate?lon=10.0035&lat=60").json()["match"] == "a"
    shapes = {"shapes": [{"geometry": {**place, "radius_m": 5}}]}
    assert "circle" in server.post("/v1/layers/places/collide", shapes).problem(422, "unusable")["detail"]

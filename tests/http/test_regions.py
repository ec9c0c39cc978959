"""Single regions. An edited layer is held against the same Features uploaded whole."""

import json
import random
from urllib.parse import quote

import pytest

from harness import OCTETS
from shapes import box, collection, feature, multipolygon, packed, polygon, unpacked

SQUARE = polygon(box(0, 0, 4, 4))
BOWTIE = polygon([[0, 0], [4, 4], [4, 0], [0, 4], [0, 0]])
SIDE = 12
# Corners are whole numbers, so many of these lie on boundaries. There are more than one block of them.
LATTICE = [[x / 2, y / 2] for x in range(-1, 2 * SIDE + 2) for y in range(-1, 2 * SIDE + 2)]
SELECTS = ["id", "index", "properties", "properties.tag"]


def region_path(layer, id):
    return f"/v1/layers/{layer}/regions/{quote(str(id), safe='')}"


def ids_of(server, layer):
    return [region["id"] for region in server.get(f"/v1/layers/{layer}/regions").json()["features"]]


def random_geometry(generator):
    def random_box():
        left, bottom = generator.randrange(SIDE), generator.randrange(SIDE)
        return box(left, bottom, left + generator.randint(1, 3), bottom + generator.randint(1, 3))

    a, b, c, d, _ = random_box()
    far = generator.randrange(-99, 99)
    odd = [
        None,
        {"type": "LineString", "coordinates": [[far, 0], [0, far]]},
        polygon([a, c, b, d, a]),
        polygon([a, [far, far], a, a]),
        polygon([a, b, c, [far, 1], a]),
        polygon(random_box(), random_box()),
        multipolygon(random_box(), random_box()),
    ]
    return generator.choice(
        odd if generator.random() < 0.15 else [polygon([a, b, c, a]), polygon(random_box())]
    )


def random_feature(generator, id):
    properties = {"tag": "t" * generator.randrange(50)} if generator.random() < 0.8 else {}
    return feature(random_geometry(generator), id, **properties)


def answers(connection, layer, seed):
    """Every kind of query, without what may differ between equal layers."""
    generator = random.Random(seed)
    base = f"/v1/layers/{layer}"

    def ask(method, target, body=None):
        reply = connection.request(method, base + target, body).json()
        return {name: reply[name] for name in reply.keys() - {"name", "version", "triangles", "bytes"}}

    yield ask("GET", "")
    yield connection.request("GET", f"{base}/regions").body
    for boundary in ("include", "exclude"):
        target = f"{base}/locate?boundary={boundary}"
        yield unpacked(connection.request("POST", target, packed(LATTICE + [[float("nan"), 1]]), OCTETS))
        for match in ("first", "all"):
            options = f"boundary={boundary}&match={match}&select="
            yield ask("POST", f"/locate?{options}{generator.choice(SELECTS)}", {"points": LATTICE + [None]})
            for select in SELECTS:
                x, y = generator.choice(LATTICE)
                yield ask("GET", f"/locate?{options}{select}&x={x}&y={y}")
    shapes = [{"circle": {"center": at, "radius": 1}} for at in generator.sample(LATTICE, 5)]
    for select in SELECTS:
        yield ask("POST", "/collide", {"shapes": shapes + [{"geometry": SQUARE}], "select": select})


def expect_same_as_uploaded(server, layer, features, seed=0):
    assert server.put("/v1/layers/whole", collection(*features)).status in (200, 201)
    with server.connect() as connection:
        for edited, whole in zip(answers(connection, layer, seed), answers(connection, "whole", seed)):
            assert edited == whole


@pytest.mark.parametrize("size, steps, deletes", [(0, 40, 0.4), (6, 40, 0.6), (40, 90, 0.3), (350, 120, 0.2)])
def test_an_edited_layer_answers_as_one_uploaded_whole(server, size, steps, deletes):
    generator = random.Random(size)
    layer = f"random{size}"
    features = [random_feature(generator, id) for id in range(size)]
    versions = [server.put(f"/v1/layers/{layer}", collection(*features)).headers["ETag"]]
    place = 0
    for step in range(steps):
        # Staying in one place edits regions that were edited before.
        place = generator.choice([place, generator.randrange(1000), len(features) - 1]) % (len(features) or 1)
        if features and generator.random() < deletes:
            reply = server.delete(region_path(layer, features.pop(place)["id"]))
            assert reply.status == 204
        else:
            appends = not features or generator.random() < 0.4
            place = len(features) if appends else place
            region = random_feature(generator, f"new {step}" if appends else features[place]["id"])
            region["properties"]["step"] = step
            features[place:] = [region, *features[place:][1:]]
            reply = server.put(region_path(layer, region["id"]), region)
            assert reply.json(201 if appends else 200)["regions"] == len(features)
            assert server.get(region_path(layer, region["id"])).json() == region
        versions.append(reply.headers["ETag"])
        if step % (steps // 10) == 0 or step == steps - 1:
            expect_same_as_uploaded(server, layer, features, step)
    assert len(set(versions)) == len(versions)
    assert server.get(f"/v1/layers/{layer}").headers["ETag"] == versions[-1]


@pytest.fixture
def layer(server, request):
    """layer(*features) uploads them before enough others that a few edits merge nothing, and gives a name."""
    name = f"case{abs(hash(request.node.name))}"

    def upload(*features, query=""):
        others = [feature(polygon(box(50 + i, 0, 51 + i, 1)), f"other{i}") for i in range(200)]
        server.put(f"/v1/layers/{name}{query}", collection(*features, *others)).json(201)
        return name

    return upload


def test_a_region_that_goes_uncovers_those_beneath_and_takes_its_boundary_along(server, layer):
    name = layer(feature(SQUARE, "top"), feature(polygon(box(0, 0, 8, 8)), "under"))

    def locate(match="first"):
        body = {"points": [[2, 2], [4, 2], [0, 2]], "match": match}
        reply = server.post(f"/v1/layers/{name}/locate", body).json()
        return reply["matches"], reply["on_boundary"]

    assert locate() == (["top"] * 3, [1, 2])
    server.put(region_path(name, "top"), box(2, 2, 3, 3)).json(200)
    assert locate() == (["top", "under", "under"], [0, 2])
    assert server.delete(region_path(name, "top")).status == 204
    assert locate() == (["under"] * 3, [2])
    server.put(region_path(name, "top"), SQUARE).json(201)
    assert locate() == (["under"] * 3, [2])
    assert locate("all") == ([["under", "top"]] * 3, [1, 2])


def test_a_bad_point_is_named_in_an_edited_layer(server, layer):
    name = layer()
    body = packed(LATTICE + [[1e300, 0]])
    before = server.post(f"/v1/layers/{name}/locate", body, OCTETS).problem(422)
    server.put(region_path(name, "new"), SQUARE).json(201)
    assert server.post(f"/v1/layers/{name}/locate", body, OCTETS).problem(422) == before


def test_warnings_past_those_listed_are_counted_exactly(server, layer):
    """Three warnings a region, so that one region has some listed and some not."""
    faulty = multipolygon(*([[x, 0], [x + 4, 4], [x + 4, 0], [x, 4]] for x in (0, 5, 10)))
    name = layer(*(feature(faulty, id) for id in range(60)))
    for gone, id in enumerate([59, 33, 0, 34], 1):
        assert server.put(region_path(name, id), SQUARE).json()["warning_count"] == 3 * (60 - gone)
    assert server.delete(region_path(name, 50)).status == 204
    summary = server.get(f"/v1/layers/{name}").json()
    assert summary["warning_count"] == 3 * 55
    assert {warning["region"] for warning in summary["warnings"]} == set(range(1, 33))


def test_ids_from_a_property_name_regions_and_its_warnings_end_with_the_first_edit(server, layer):
    name = layer(feature(BOWTIE, "own", code="SQ"), query="?id_property=code")
    assert server.get(f"/v1/layers/{name}").json()["warning_count"] == 201
    server.get(region_path(name, "own")).problem(404, "region_not_found")
    assert server.get(region_path(name, "SQ")).json()["id"] == "SQ"
    summary = server.put(region_path(name, "other3"), SQUARE).json(200)
    assert [warning["code"] for warning in summary["warnings"]] == ["self_intersection"]
    assert summary["warning_count"] == 1


@pytest.mark.parametrize(
    "id",
    [7, -7, 1.5, 10**30, "007", "a/b c+d%?#", 'say "\\"\n', "Zürich 🗺", "é" * 127 + "e", '"' * 255],
    ids=lambda id: ascii(id)[:20],
)
def test_any_id_names_its_region(server, layer, id):
    name = layer(feature(SQUARE, id))
    path = region_path(name, id)
    assert server.get(path).json()["id"] == id
    server.put(path, BOWTIE).json(200)
    assert server.get(path).json() == {"type": "Feature", "id": id, "properties": None, "geometry": BOWTIE}
    assert server.delete(path).status == 204
    server.get(path).problem(404, "region_not_found")
    server.delete(path).problem(404, "region_not_found")
    server.put(path, SQUARE).json(201)
    server.put(path, feature(SQUARE, id)).json(200)
    assert ids_of(server, name)[200:] == [id]


def test_a_new_id_of_digits_takes_the_type_of_the_first_id(server, layer):
    name = layer(feature(SQUARE))
    for id in ("5", "05"):
        server.put(region_path(name, id), SQUARE).json(201)
    server.put(region_path(name, 6), feature(SQUARE, "6")).json(201)
    assert server.delete(region_path(name, 0)).status == 204
    server.put(region_path(name, 7), SQUARE).json(201)
    assert ids_of(server, name)[200:] == [5, "05", "6", "7"]


@pytest.mark.parametrize("id", ["%zz", "%ff", "a%00b", "%ed%a0%80", "n" * 256])
def test_a_bad_id_is_refused(server, layer, id):
    server.put(f"/v1/layers/{layer()}/regions/{id}", SQUARE).problem(400, "bad_name")


def test_an_empty_id_is_refused(server, layer):
    server.put(f"/v1/layers/{layer()}/regions//", SQUARE).problem(400, "bad_name")


def test_an_id_that_several_regions_have_is_a_conflict(server, layer):
    name = layer(feature(SQUARE, 7), feature(SQUARE, "7"))
    server.put(region_path(name, "other0"), SQUARE).json(200)
    for method, body in [("GET", None), ("PUT", SQUARE), ("DELETE", None)]:
        server.request(method, region_path(name, 7), body).problem(409, "conflict")
    assert ids_of(server, name)[:2] == [7, "7"]


@pytest.mark.parametrize(
    "body, status, pointer",
    [
        (feature(SQUARE, "b"), 422, "/id"),
        (feature(SQUARE, ["a"]), 422, "/id"),
        (collection(), 422, None),
        (collection(feature(SQUARE), feature(SQUARE)), 422, None),
        (polygon([[0, 0], [1, "x"], [1, 1]]), 400, "/coordinates/0/1/1"),
    ],
)
def test_a_refused_region_changes_nothing(server, layer, body, status, pointer):
    name = layer(feature(SQUARE, "a"))
    before = server.get(f"/v1/layers/{name}").json()
    assert server.put(region_path(name, "a"), body).problem(status).get("pointer") == pointer
    assert server.get(f"/v1/layers/{name}").json() == before


def test_conditions_are_about_the_layers_version(server, layer):
    path = region_path(layer(feature(SQUARE, "a")), "a")
    first = server.get(path).headers["ETag"]
    assert server.get(path, {"If-None-Match": first}).status == 304
    assert server.put(path, feature(SQUARE), {"If-Match": first}).headers["ETag"] == first
    second = server.put(path + "2", SQUARE, {"If-Match": first}).headers["ETag"]
    server.put(path, BOWTIE, {"If-Match": first}).problem(412)
    server.delete(path, {"If-Match": first}).problem(412)
    assert server.get(path, {"If-None-Match": first}).json()["geometry"] == SQUARE
    assert server.delete(path, {"If-Match": second}).status == 204


def test_a_wildcard_condition_is_about_the_region(server, layer):
    path = region_path(layer(feature(SQUARE, "a")), "b")
    server.put(path, SQUARE, {"If-Match": "*"}).problem(412)
    assert server.put(path, SQUARE, {"If-None-Match": "*"}).status == 201
    server.put(path, BOWTIE, {"If-None-Match": "*"}).problem(412)
    assert server.get(path).json()["geometry"] == SQUARE
    assert server.put(path, BOWTIE, {"If-Match": "*"}).status == 200


def test_regions_of_a_read_only_layer_are_only_read(server):
    region = server.get("/v1/layers/world/regions").json()["features"][5]
    path = region_path("world", region["id"])
    server.put(path, SQUARE).problem(409, "read_only")
    server.delete(path).problem(409, "read_only")
    assert server.get(path).json() == region


def test_a_region_needs_its_layer(server):
    for method, body in [("GET", None), ("PUT", SQUARE), ("DELETE", None)]:
        server.request(method, region_path("absent", 1), body).problem(404, "layer_not_found")


@pytest.mark.parametrize("whole", [True, False])
@pytest.mark.parametrize("member", ["properties", "foreign"])
def test_the_deepest_nesting_that_is_accepted_can_be_merged_and_loaded(start, tmp_path, whole, member):
    """The store and a merge wrap what was sent in a FeatureCollection."""
    flags = "--store", tmp_path / "store.db"
    server = start(*flags)
    server.put("/v1/layers/deep", SQUARE).json(201)
    for depth in range(260, 240, -1):
        nest = json.loads('{"a":' * depth + "1" + "}" * depth)
        body = {**feature(SQUARE), member: nest} if member == "properties" else {**SQUARE, member: nest}
        reply = server.put("/v1/layers/deep" if whole else region_path("deep", 0), body)
        if reply.status == 200:
            break
        assert "pointer" in reply.problem(400, "too_deep")
    assert reply.status == 200
    assert start(*flags).get("/v1/layers/deep/regions").body == server.get("/v1/layers/deep/regions").body
    server.put(region_path("deep", 1), SQUARE).json(201)

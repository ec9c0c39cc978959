"""POST /v1/layers: a layer that only the cache holds."""

import pytest
from shapely.geometry import Point, box, mapping

import files
from shapes import collection, feature

ZONES = collection(*(feature(mapping(box(x, 0, x + 1, 1)), name=f"zone {x}") for x in range(3)))
QUERIES = [
    ("/locate", {"points": [[1.5, 0.5], [9, 9]], "where": {"name": "zone 1"}}),
    ("/aggregate", {"points": [[1.5, 0.5]]}),
    ("/track", {"tracks": [{"fixes": [[-1, 0.5, 0], [4, 0.5, 5]]}]}),
    ("/intersect", mapping(box(0.5, 0, 2, 2))),
    ("/collide", {"shapes": [{"circle": {"radius": 1.5}}]}),
    ("/regions?bbox=1.5,0,9,9", None),
    ("/regions/2", None),
]


def upload(server, body=ZONES, query=""):
    return server.post(f"/v1/layers{query}", body).json()["name"]


def without_state(reply):
    """A track's state names its layer."""
    for track in reply.get("tracks", []):
        del track["state"]
    return reply


@pytest.mark.parametrize("route, body", QUERIES)
def test_it_answers_as_a_stored_layer_does(server, route, body):
    version = server.put("/v1/layers/zones", ZONES).headers["ETag"]
    replies = [
        server.request("POST" if body else "GET", f"/v1/layers/{name}{route}", body, {"If-Match": version})
        for name in ("zones", upload(server))
    ]
    assert without_state(replies[1].json()) == without_state(replies[0].json())


def test_it_needs_no_right_to_write_and_is_neither_listed_nor_stored(start, sqlite):
    flags = "--write-token", "a-token-for-writing", "--store", sqlite.where
    first = start(*flags)
    name = upload(first, files.zipped(files.shapefile_parts()), "?id_property=name")
    assert first.get(f"/v1/layers/{name}/locate?x=1&y=1").json()["match"] == "yard"
    assert first.get("/v1/layers").json() == {"layers": []}
    missing = start(*flags).get(f"/v1/layers/{name}").problem(404, "layer_not_found")
    assert "upload it again" in missing["detail"]


def test_its_name_follows_the_body_and_the_options_alone(server, start):
    names = [upload(server), upload(server, query="?id_property=name"), upload(server, ZONES["features"])]
    assert len(set(names)) == 3 and upload(start()) == names[0]


def test_it_serves_among_several_layers_and_as_the_features_of_an_intersection(server):
    name = upload(server)
    assert server.get(f"/v1/layers/world,{name}/locate?x=0.5&y=0.5").json()["layers"][name]["match"] == 0
    pairs = server.post(f"/v1/layers/{name}/intersect", {"layer": name}).json()["pairs"]
    assert [(pair["feature"], pair["match"]) for pair in pairs] == [(0, 0), (1, 1), (2, 2)]


@pytest.mark.parametrize("method, route", [("PUT", ""), ("PATCH", ""), ("DELETE", ""), ("PUT", "/regions/0")])
def test_it_cannot_be_written_to(server, method, route):
    body = None if method == "DELETE" else ZONES["features"][0]
    server.request(method, f"/v1/layers/{upload(server)}{route}", body).problem(400, "bad_name")


def test_the_cache_bounds_them(start):
    server = start("--cache-size", "1M")
    discs = [mapping(Point(x, 0).buffer(1, 2000)) for x in range(10)]
    names = [upload(server, disc) for disc in discs]
    assert [server.get(f"/v1/layers/{name}").status for name in (names[0], names[-1])] == [404, 200]
    refusal = server.post("/v1/layers", collection(*map(feature, discs))).problem(422, "over_limit")
    assert "--cache-size" in refusal["detail"]


def test_a_listing_gives_indexes_as_they_stand_after_an_edit(server):
    server.put("/v1/layers/edited?antimeridian=wrap", ZONES).json(201)
    server.delete("/v1/layers/edited/regions/0")
    (listed,) = server.get("/v1/layers/edited/regions?bbox=2.5,0,9,9&index=true&simplify=0.1").json()[
        "features"
    ]
    assert (listed["id"], listed["index"]) == (2, 1)
    assert server.get("/v1/layers/edited/regions/1?index=true").json()["index"] == 0
    assert server.get("/v1/layers/edited").json()["antimeridian"] == "wrap"

"""Many edits at once. A patched layer is held against the same Features uploaded whole."""

import random

import pytest

from harness import wait_until
from shapes import box, collection, feature, polygon
from test_regions import SQUARE, expect_same_as_uploaded, ids_of, random_feature
from test_segments import expect_same_answers, files, plots, rows


def random_patch(generator, features, new_ids):
    """Applies it to the dictionary of Features too."""
    chosen = generator.sample(list(features), generator.randint(0, len(features)) // generator.choice([1, 4]))
    middle = generator.randint(0, len(chosen))
    ids = chosen[:middle] + [next(new_ids) for _ in range(generator.choice([0, 1, 30]))]
    generator.shuffle(ids)
    patch = {"put": [random_feature(generator, id) for id in ids], "delete": chosen[middle:]}
    features.update({region["id"]: region for region in patch["put"]})
    for id in patch["delete"]:
        del features[id]
    return patch


@pytest.mark.parametrize("size", [0, 5, 400])
def test_a_patched_layer_answers_as_one_uploaded_whole(server, size):
    generator, new_ids = random.Random(size), iter(range(size, 10_000))
    features = {id: random_feature(generator, id) for id in range(size)}
    server.put(f"/v1/layers/p{size}", collection(*features.values())).json(201)
    for step in range(12):
        reply = server.patch(f"/v1/layers/p{size}", random_patch(generator, features, new_ids))
        assert reply.json()["regions"] == len(features)
        assert reply.headers["ETag"] == f'"{reply.json()["version"]}"'
        expect_same_as_uploaded(server, f"p{size}", features.values(), step)


def test_patches_reach_a_replica_and_outlast_a_crash(start, store):
    generator, new_ids, features = random.Random(1), iter(range(10_000)), {}
    writer, replica = start("--store", store.where), start("--store", store.where)
    writer.put("/v1/layers/a", collection()).json(201)
    for _ in range(8):
        version = writer.patch("/v1/layers/a", random_patch(generator, features, new_ids)).headers["ETag"]
    assert replica.get("/v1/layers/a", {"If-Match": version}).status == 200
    writer.kill()
    for server in replica, start("--store", store.where):
        assert server.get("/v1/layers/a").headers["ETag"] == version
        expect_same_as_uploaded(server, "a", features.values())


def test_a_patch_of_several_segments_survives_upkeep_and_a_restart(start, server, sqlite):
    flags = "--store", sqlite.where, "--max-memory", "32M"
    features, writer = plots(12_000, shuffled=True), start(*flags)
    writer.put("/v1/layers/plots", collection(*features[:100])).json(201)
    patch = {"put": features[50:], "delete": [region["id"] for region in features[:50]]}
    version = writer.patch("/v1/layers/plots", patch).headers["ETag"]
    assert len(files(sqlite)) >= 2
    wait_until(lambda: rows(sqlite, "kind = 'layer'") == 1)  # the checkpoint
    server.put("/v1/layers/plots", collection(*features[50:])).json(201)
    expect_same_answers(writer, server, "plots")
    writer.stop()
    again = start(*flags)
    assert again.get("/v1/layers/plots").headers["ETag"] == version
    expect_same_answers(again, server, "plots")


GOOD = feature(SQUARE, "new")
REFUSALS = [
    ({"put": [GOOD, feature(SQUARE)]}, 422, "`id`", "/put/1"),
    ({"put": [GOOD, SQUARE]}, 422, "`id`", "/put/1"),
    ({"put": [GOOD, "POINT(0 0)"]}, 400, "Feature", "/put/1"),
    ({"put": [GOOD, feature(SQUARE, [1])]}, 400, "id", "/put/1/id"),
    ({"put": [GOOD, feature(polygon([[0, "a"]]), 1)]}, 400, "", "/put/1/geometry/coordinates/0/0/1"),
    ({"put": [feature(SQUARE, 7), feature(SQUARE, "7")]}, 422, "`7` is put twice", "/put/1/id"),
    ({"delete": ["a", "a"]}, 422, "`a` is deleted twice", "/delete/1"),
    ({"put": [feature(SQUARE, "a")], "delete": ["a"]}, 422, "`a` is both", "/delete/0"),
    ({"put": [GOOD], "delete": ["a", "gone"]}, 404, "`gone`", "/delete/1"),
    ({"put": [GOOD], "delete": [None]}, 400, "id", "/delete/0"),
    ({"put": [GOOD, feature(SQUARE, "twin")]}, 409, "`twin`", "/put/1/id"),
    ({"delete": ["a", "twin"]}, 409, "`twin`", "/delete/1"),
    ({"put": [GOOD], "remove": ["a"]}, 400, "`remove`", "/remove"),
]


@pytest.mark.parametrize("patch, status, words, pointer", REFUSALS)
def test_a_refused_patch_names_its_fault_and_changes_nothing(server, patch, status, words, pointer):
    before = server.put("/v1/layers/kept", collection(*(feature(SQUARE, id) for id in ["a", "twin", "twin"])))
    problem = server.patch("/v1/layers/kept", patch).json(status)
    assert words in problem["detail"] and problem["pointer"] == pointer
    assert server.get("/v1/layers/kept").headers["ETag"] == before.headers["ETag"]
    assert ids_of(server, "kept") == ["a", "twin", "twin"]


def test_conditions_and_layers_that_cannot_be_patched(server):
    first = server.put("/v1/layers/guarded", feature(SQUARE, "a")).headers["ETag"]
    second = server.patch("/v1/layers/guarded", {"put": [GOOD]}, {"If-Match": first}).headers["ETag"]
    assert second != first
    server.patch("/v1/layers/guarded", {"delete": ["a"]}, {"If-Match": first}).problem(412)
    server.patch("/v1/layers/world", {"put": [GOOD]}).problem(409, "read_only")
    server.patch("/v1/layers/absent", {"put": [GOOD]}).problem(404, "layer_not_found")
    for same in {}, {"put": [], "delete": []}, {"put": collection(GOOD)}:
        assert server.patch("/v1/layers/guarded", same).headers["ETag"] == second


def test_one_edit_gives_the_version_that_the_regions_own_route_does(server):
    for layer in "one", "other":
        server.put(f"/v1/layers/{layer}?crs=EPSG:3857", feature(SQUARE, "a")).json(201)
    put = server.put("/v1/layers/one/regions/new?crs=EPSG:4326", GOOD)
    patch = server.patch("/v1/layers/other?crs=EPSG:4326", {"put": [GOOD]})
    assert patch.headers["ETag"] == put.headers["ETag"]
    assert patch.json()["bbox"][2] == pytest.approx(445277.96)
    deleted = server.delete("/v1/layers/one/regions/a")
    assert server.patch("/v1/layers/other", {"delete": ["a"]}).headers["ETag"] == deleted.headers["ETag"]


def test_puts_wrap_as_the_layer_does(server):
    server.put("/v1/layers/pacific?antimeridian=wrap", collection()).json(201)
    server.patch("/v1/layers/pacific", {"put": [feature(polygon(box(179, 0, -179, 2)), "isle"), GOOD]}).json()
    reply = server.post("/v1/layers/pacific/locate", {"points": [[180, 1], [90, 1]]})
    assert reply.json()["matches"] == ["isle", None]

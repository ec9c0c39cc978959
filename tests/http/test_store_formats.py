"""A store of each format gives the answers that it gave when it was made. Never make one anew."""

import json
import shutil
import sqlite3
from contextlib import closing

import pytest

from contract import ROOT
from shapes import box, feature, polygon
from stores import SqliteStore, contents


def restore(fixture, store, scratch):
    if isinstance(store, SqliteStore):
        shutil.copyfile(fixture / "store.db", store.where)
        return
    with closing(sqlite3.connect(shutil.copyfile(fixture / "store.db", scratch))) as source:
        rows = source.execute("SELECT id, kind, name, is_base, is_last, hex(bytes) FROM trigon_pieces")
        values = ",".join("(%d, '%s', '%s', '%d', '%d', decode('%s', 'hex'))" % row for row in rows)
    store.sql(
        f"{(fixture / 'postgres.sql').read_text()} INSERT INTO trigon_pieces VALUES {values};"
        "SELECT setval('trigon_pieces_id_seq', max(id)) FROM trigon_pieces"
    )


@pytest.mark.parametrize("name", ["store-1", "store-2"])
def test_an_old_store_gives_its_answers_and_takes_edits(start, store, tmp_path, name):
    fixture = ROOT / "tests" / "fixtures" / name
    restore(fixture, store, tmp_path / "scratch.db")
    server = start("--store", store.where)
    assert len(contents(server)) == 5
    for answer in json.loads((fixture / "answers.json").read_bytes()):
        reply = server.request(*answer["request"])
        assert {member: reply.json()[member] for member in answer["reply"]} == answer["reply"]
        assert answer["etag"] in (None, reply.headers["ETag"])

    server.put("/v1/layers/zones/regions/later", feature(polygon(box(0, 0, 1, 1)))).json(201)
    assert server.patch("/v1/meshes/field", {"insert": [[10, 80]]}).json()["inserted"] == [8]
    assert contents(start("--store", store.where)) == contents(server)

"""What one server keeps, and how it meets a store that is full, locked, damaged or not its own."""

import json
import random
import sqlite3
import subprocess
from contextlib import closing
from urllib.parse import quote

import pytest

from harness import WORLD, run, wait_until
from shapes import box, feature, polygon
from stores import PASSWORD, SqliteStore, contents, strips

FIELD = {"points": [[0, 0, 0], [100, 0, 0], [100, 100, 0], [0, 100, 0], [50, 50, 20]]}


def refusal(where, *flags):
    """The cause that a server gives for not starting."""
    result = run("--port", "0", "--store", where, *flags)
    assert result.returncode == 1, result.stderr
    assert "hush" not in result.stderr and "quiet" not in result.stderr
    return json.loads(result.stderr.splitlines()[-1])["cause"]


def padded(size, seed=0):
    """A Feature of about this many bytes, no stretch of which is like another."""
    return feature(polygon(box(0, 0, 1, 1)), "big", text=random.Random(seed).randbytes(size // 2).hex())


def test_a_restart_keeps_every_kind_of_write(start, store):
    server = start("--store", store.where)
    server.put("/v1/layers/world", WORLD.read_bytes()).json(201)
    server.put("/v1/layers/row", strips("old", 9)).json(201)
    server.put("/v1/layers/row", strips("r", 5)).json(200)
    server.put("/v1/layers/row/regions/r1", feature(polygon(box(1, 5, 2, 6)), moved=True)).json(200)
    server.put("/v1/layers/row/regions/new", feature(polygon(box(7, 0, 8, 1)))).json(201)
    assert server.delete("/v1/layers/row/regions/r3").status == 204
    server.put("/v1/meshes/row", FIELD).json(201)
    server.patch("/v1/meshes/row", {"insert": [[50, 10, -5]], "remove": [4]}).json()
    for kind, body in ("layers", box(0, 0, 1, 1)), ("meshes", FIELD):
        server.put(f"/v1/{kind}/gone", body).json(201)
        assert server.delete(f"/v1/{kind}/gone").status == 204
    before = contents(server)
    assert len(before) == 3
    server.kill()

    server = start("--store", store.where)
    assert contents(server) == before
    points = [[0.5, 0.5], [1.5, 0.5], [1.5, 5.5], [3.5, 0.5], [7.5, 0.5]]
    matches = server.post("/v1/layers/row/locate", {"points": points}).json()["matches"]
    assert matches == ["r0", None, "r1", None, "new"]
    assert server.post("/v1/meshes/row/sample", {"points": [[50, 10]]}).json()["z"] == [-5]
    tag = before["/v1/meshes/row"][0]
    assert server.patch("/v1/meshes/row", {"insert": [[9, 60]]}, {"If-Match": tag}).json()["inserted"] == [6]


def test_an_entry_of_several_pieces_comes_back_whole(start, store):
    server = start("--store", store.where)
    first, second = padded(3_500_000), padded(2_200_000, seed=1)
    server.put("/v1/layers/base", first).json(201)
    server.put("/v1/layers/edited", first).json(201)
    server.put("/v1/layers/edited/regions/big", second).json()
    server.stop()
    assert int(store.sql("SELECT count(*) FROM trigon_pieces WHERE length(bytes) = 1048576")) >= 5
    server = start("--store", store.where)
    assert server.get("/v1/layers/base/regions/big").json()["properties"] == first["properties"]
    assert server.get("/v1/layers/edited/regions/big").json()["properties"] == second["properties"]


def test_an_edit_stores_little_more_than_itself(start, store):
    server = start("--store", store.where)
    generator = random.Random(1)
    server.put("/v1/layers/row", strips("r", 5000)).json(201)
    server.put("/v1/meshes/m", {"points": [[generator.random(), generator.random()] for _ in range(5000)]})
    size = "SELECT sum(length(bytes)) FROM trigon_pieces"
    before, newest = int(store.sql(size)), store.sql("SELECT max(id) FROM trigon_pieces")
    server.put("/v1/layers/row/regions/r7", feature(polygon(box(0, 5, 1, 6)))).json()
    server.patch("/v1/meshes/m", {"insert": [[0.5, 0.5]]}).json()
    assert 0 < int(store.sql(f"{size} WHERE id > {newest}")) < before / 100


def test_the_default_store_is_a_file_and_memory_leaves_none(start):
    for variable, files in ("", ["log", "trigon.db", "trigon.db-segments"]), (":memory:", ["log"]):
        server = start(env={"TRIGON_STORE": variable})
        server.put("/v1/layers/row", strips("r", 2)).json(201)
        server.stop()
        assert sorted(path.name for path in server.log_path.parent.iterdir()) == files


def test_a_layer_from_a_flag_hides_a_stored_one_and_is_not_stored(start, sqlite):
    server = start("--store", sqlite.where)
    server.put("/v1/layers/world", strips("r", 2)).json(201)
    stored = contents(server)
    server.stop()
    server = start("--store", sqlite.where, "--layer", f"world={WORLD}", "--layer", f"other={WORLD}")
    assert server.get("/v1/layers/world").json()["read_only"]
    server.stop()
    assert contents(start("--store", sqlite.where)) == stored


def test_a_file_does_not_grow_as_its_layers_are_replaced(start, sqlite):
    server = start("--store", sqlite.where)
    for seed in range(40):
        server.put("/v1/layers/big", padded(1_000_000, seed))
        server.put("/v1/layers/big/regions/big", padded(600_000, seed)).json()
    assert sum(path.stat().st_size for path in sqlite.where.parent.iterdir()) < 10_000_000


def fill(server):
    """Writes until the disk is full, and checks that the failures change nothing."""
    server.put("/v1/meshes/field", FIELD).json(201)
    for number in range(20):
        before = contents(server)
        reply = server.put(f"/v1/layers/big{number}", padded(400_000, number))
        if reply.status != 201:
            break
    reply.problem(507, "store_full")
    assert number > 1
    server.put("/v1/layers/big0", padded(3_000_000)).problem(507, "store_full")
    server.put("/v1/layers/big1/regions/big", padded(3_000_000)).problem(507, "store_full")
    inserted = [[1 + i / 1000, 1 + (i * i % 9973) / 101] for i in range(40_000)]
    server.patch("/v1/meshes/field", {"insert": inserted}).problem(507, "store_full")
    assert contents(server) == before and server.get("/readyz").status == 200
    return before


def test_a_limit_on_the_file_size_refuses_writes_and_loses_nothing(start, sqlite):
    server = start("--store", sqlite.where, wrapper=["prlimit", "--fsize=2000000"])
    kept = fill(server)
    server.kill()
    assert contents(start("--store", sqlite.where)) == kept
    assert sqlite.sql("PRAGMA integrity_check") == "ok"


def test_a_full_disk_refuses_writes_until_there_is_room(start, tmp_path):
    script = 'mount -t tmpfs -o size=4m tmpfs "$0" && head -c 2000000 /dev/zero >"$0/ballast" && exec "$@"'
    wrapper = ["unshare", "-rm", "sh", "-c", script, tmp_path]
    if subprocess.run([*wrapper, "true"], capture_output=True).returncode != 0:
        pytest.skip("mount namespaces are not allowed here")
    server = start("--store", tmp_path / "store.db", wrapper=wrapper)
    fill(server)
    disk = tmp_path.joinpath(f"/proc/{server.process.pid}/root", *tmp_path.parts[1:])
    (disk / "ballast").unlink()
    server.put("/v1/layers/later", padded(400_000)).json(201)
    for name in "store.db", "store.db-wal":
        (tmp_path / name).write_bytes((disk / name).read_bytes())
    assert contents(start("--store", tmp_path / "store.db")) == contents(server)


def test_a_full_database_refuses_writes_and_changes_nothing(start, postgres):
    """A trigger raises the error that PostgreSQL gives on a full disk, after the old base is deleted."""
    server = start("--store", postgres.where)
    server.put("/v1/layers/row", strips("r", 2)).json(201)
    kept = contents(server)
    postgres.sql(
        "CREATE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE disk_full; END';"
        "CREATE TRIGGER refuse BEFORE INSERT ON trigon_pieces EXECUTE FUNCTION refuse()"
    )
    server.put("/v1/layers/row", strips("s", 2)).problem(507, "store_full")
    assert contents(server) == kept == contents(start("--store", postgres.where))
    postgres.sql("DROP TRIGGER refuse ON trigon_pieces")
    server.put("/v1/layers/row", strips("s", 2)).json(200)


def test_a_locked_file_refuses_writes_for_now(start, sqlite):
    server = start("--store", sqlite.where)
    with closing(sqlite3.connect(sqlite.where, isolation_level=None)) as other:
        other.execute("BEGIN IMMEDIATE")
        reply = server.put("/v1/layers/row", strips("r", 2))
        assert str(sqlite.where) not in reply.problem(503, "store_unavailable")["detail"]
        assert reply.headers["Retry-After"]
    server.put("/v1/layers/row", strips("r", 2)).json(201)


def test_a_newer_format_is_refused_and_left_alone(start, store):
    server = start("--store", store.where)
    server.put("/v1/layers/row", strips("r", 2)).json(201)
    kept = contents(server)
    store.sql("UPDATE trigon_format SET version = 3")
    assert "newer format" in server.delete("/v1/layers/row").problem(500, "store_failed")["detail"]
    assert contents(server) == kept
    server.stop()
    assert "format 3, from a newer Trigon" in refusal(store.where)
    assert store.sql("SELECT version FROM trigon_format") == "3"
    store.sql("UPDATE trigon_format SET version = 2")
    assert contents(start("--store", store.where)) == kept


@pytest.mark.parametrize(
    "statement, words",
    [
        (None, "not a Trigon store"),
        ("CREATE TABLE parcels (id)", "not a Trigon store"),
        ("CREATE TABLE trigon_format AS SELECT 7 AS version", "format 7"),
    ],
)
def test_a_file_that_is_refused_keeps_every_byte(sqlite, statement, words):
    if statement:
        sqlite.sql(statement)
    else:
        sqlite.where.write_bytes(WORLD.read_bytes())
    before = sqlite.where.read_bytes()
    assert words in refusal(sqlite.where)
    assert {path: path.read_bytes() for path in sqlite.where.parent.iterdir()} == {sqlite.where: before}


@pytest.mark.parametrize(
    "where", ["", ":memory", "file:a.db", "mysql://a:hush@127.0.0.1/b", "dbname=a password=hush"]
)
def test_a_store_of_no_known_form_is_explained(where):
    assert "--store must be" in refusal(where)


def test_a_missing_folder_is_explained(tmp_path):
    assert "folder must exist" in refusal(tmp_path / "absent" / "store.db")


def test_the_password_is_in_no_log_or_reply(start, postgres):
    encoded = quote(PASSWORD, safe="")
    assert "authentication failed" in refusal(postgres.where.replace(encoded, "hush"))
    for typed in "hush@quiet", "hush/quiet", "hush%quiet":
        assert "malformed" in refusal(postgres.where.replace(encoded, typed))
    server = start("--store", postgres.where.replace("postgresql:", "postgres:"))
    postgres.cluster.stop()
    assert "refused" in refusal(postgres.where)
    detail = server.put("/v1/layers/row", strips("r", 2)).problem(503)["detail"]
    wait_until(lambda: server.logged("cannot follow the store"))
    assert "127.0.0.1" not in detail and "hush" not in detail + server.log_path.read_text()


def test_a_backup_of_a_running_store_holds_its_writes(start, store, tmp_path):
    server = start("--store", store.where)
    server.put("/v1/layers/row", strips("r", 3)).json(201)
    kept, where = contents(server), store.where
    if isinstance(store, SqliteStore):
        where = tmp_path / "backup.db"
        store.sql(f"VACUUM INTO '{where}'")
        server.kill()
    else:
        command = [store.cluster.programs / "pg_dump", "--table=trigon_*", store.where]
        backup = subprocess.run(command, capture_output=True, text=True, check=True).stdout
        server.kill()
        store.sql(f"DROP TABLE trigon_format, trigon_pieces;\n{backup}")
    restored = start("--store", where)
    assert contents(restored) == kept
    restored.put("/v1/layers/next", strips("s", 1)).json(201)

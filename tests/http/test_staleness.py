"""A replica follows the store without news from it, and says when it is behind."""

import os
import re
import signal
import sqlite3
import subprocess
from contextlib import closing, contextmanager

import pytest
import yaml

from contract import ROOT
from harness import OCTETS, wait_until
from scrape import metrics
from shapes import box, feature, packed, polygon
from stores import PASSWORD, SqliteStore, contents, reserve_port, strips

SQUARE = polygon(box(0, 0, 1, 1))


def not_current(kind, name, state):
    return f'trigon_object_not_current{{kind="{kind}",name="{name}",state="{state}"}}'


def test_a_version_that_a_replica_cannot_load_marks_its_replies_and_metrics(start, store):
    writer = start("--store", store.where)
    old = writer.put("/v1/layers/row", strips("a", 2)).json(201)
    small = start("--store", store.where, "--index-dir", "/proc/segments", "--max-memory", "4M")
    assert "Trigon-Warnings" not in small.get("/v1/layers/row").headers
    assert metrics(small)['trigon_layer_bytes{layer="row"}'] == old["bytes"]
    for name in "row", "new":
        new = writer.put(f"/v1/layers/{name}", feature(SQUARE, text="x" * 6_000_000))
    wait_until(lambda: metrics(small)[not_current("layer", "new", "unavailable")])
    wait_until(lambda: '"layer":"row"' in small.log_path.read_text().replace(" ", ""))
    assert metrics(small)[not_current("layer", "row", "stale")]
    small.get("/v1/layers/new/locate?x=0&y=0").problem(503, "unavailable")
    replies = [
        small.get("/v1/layers/row/locate?x=0.5&y=0.5"),
        small.get("/v1/layers/row"),
        small.get("/v1/layers/row/regions/a0"),
        small.post("/v1/layers/row/locate", packed([[0, 0]]), OCTETS),
        small.post("/v1/layers/row/locate", "x,y\n0,0\n", {"Content-Type": "text/csv"}),
    ]
    assert [(reply.status, reply.headers["Trigon-Warnings"]) for reply in replies] == [
        (200, "stale_version")
    ] * 5
    assert [warning["code"] for warning in replies[0].json()["warnings"]] == ["stale_version"]
    summary = replies[1].json()
    assert [warning["code"] for warning in summary["warnings"]] == ["stale_version"]
    assert summary == {**old, "stale": True, "warnings": summary["warnings"], "warning_count": 1}
    small.get("/v1/layers/row/locate?x=0&y=0", {"If-Match": new.headers["ETag"]}).problem(503, "unavailable")
    small.put("/v1/layers/row/regions/a0", SQUARE).problem(503, "unavailable")

    writer.put("/v1/layers/row", strips("b", 2)).json(200)
    assert writer.delete("/v1/layers/new").status == 204
    wait_until(lambda: not any("not_current" in series for series in metrics(small)))
    assert "Trigon-Warnings" not in small.get("/v1/layers/row").headers and contents(small) == contents(
        writer
    )


def test_the_metrics_show_a_store_that_is_down_and_the_lag(start, postgres):
    server = start("--store", postgres.where)
    assert metrics(server)["trigon_store_up"] == 1
    postgres.cluster.stop()
    wait_until(lambda: b"\ntrigon_store_up 0\n" in server.get("/metrics").body)
    lag = wait_until(lambda: max(0, metrics(server)["trigon_store_lag_seconds"] - 3)) + 3
    postgres.cluster.start()
    wait_until(
        lambda: (now := metrics(server))["trigon_store_up"] == 1 and now["trigon_store_lag_seconds"] < lag
    )


def test_the_suggested_alerts_are_valid_and_name_only_metrics_that_exist(start, sqlite, promtool):
    path = ROOT / "docker" / "alerts.yaml"
    subprocess.run([promtool, "check", "rules", path], check=True, capture_output=True)
    text = start("--store", sqlite.where).get("/metrics").body
    subprocess.run([promtool, "check", "metrics"], input=text, check=True, capture_output=True)
    expressions = " ".join(rule["expr"] for rule in yaml.safe_load(path.read_text())["groups"][0]["rules"])
    assert set(re.findall(r"trigon_\w+", expressions)) < set(re.findall(r"# TYPE (\w+)", text.decode()))


@contextmanager
def pgbouncer(cluster):
    reservation, port = reserve_port()
    settings = cluster.folder / "pgbouncer.ini"
    settings.write_text(
        f"[databases]\npostgres = host=127.0.0.1 port={cluster.port} user=pooled password='{PASSWORD}'\n"
        f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\n"
        "auth_type = any\npool_mode = transaction\ndefault_pool_size = 3\n"
    )
    command = ["/usr/sbin/pgbouncer", settings]
    with reservation, subprocess.Popen(command, stderr=subprocess.PIPE, **cluster.options) as process:
        try:
            next(line for line in process.stderr if b"process up" in line)
            yield f"postgresql://pooled@127.0.0.1:{port}/postgres"
        finally:
            process.terminate()


@pytest.mark.concurrent
def test_replicas_follow_each_other_through_a_pooler_in_transaction_mode(start, postgres):
    postgres.sql(
        f"CREATE ROLE pooled LOGIN PASSWORD '{PASSWORD}'; CREATE SCHEMA geo AUTHORIZATION pooled;"
        "ALTER ROLE pooled SET search_path = geo"
    )
    with pgbouncer(postgres.cluster) as url:
        writer, other = start("--store", url), start("--store", url)
        for request in ("PUT", "/v1/layers/row", strips("a", 3)), ("DELETE", "/v1/layers/row/regions/a1"):
            assert writer.request(*request).status < 300
            wait_until(lambda: contents(other) == contents(writer))
        writer.stop()
        other.stop()
    assert postgres.sql("SELECT count(*) FROM geo.trigon_pieces WHERE kind = 'layer'") == "2"


def back_up(store, folder):
    """Returns what restores it."""
    if isinstance(store, SqliteStore):
        store.sql(f"VACUUM INTO '{folder / 'backup.db'}'")

        def restore():
            with closing(sqlite3.connect(folder / "backup.db")) as source:
                with closing(sqlite3.connect(store.where)) as target:
                    source.backup(target)

        return restore
    schema = store.sql("SELECT current_schema()")
    command = [store.cluster.programs / "pg_dump", f"--table={schema}.trigon_*", store.where]
    dump = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    return lambda: store.sql(f"BEGIN; DROP TABLE trigon_format, trigon_pieces;\n{dump}\nCOMMIT")


@pytest.mark.parametrize("later_writes", [0, 1, 2])
def test_a_restore_needs_no_restart_even_if_its_revisions_are_used_again(
    start, store, tmp_path, later_writes
):
    """With one later write the sleeper's revision is the latest again, and with two it is the one before."""
    sleeper = start("--store", store.where)
    sleeper.put("/v1/layers/row", strips("a", 3)).json(201)
    restore = back_up(store, tmp_path)
    sleeper.put("/v1/layers/row/regions/a0", feature(SQUARE, kept=0)).json()
    os.kill(sleeper.process.pid, signal.SIGSTOP)
    try:
        if not isinstance(store, SqliteStore):  # it may have stopped within a transaction
            store.sql(
                "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE application_name = 'trigon'"
            )
        restore()
        writer = start("--store", store.where)
        for number in range(later_writes):
            writer.put(f"/v1/layers/row/regions/a{number}", feature(SQUARE, kept=1)).json()
    finally:
        os.kill(sleeper.process.pid, signal.SIGCONT)
    wait_until(lambda: contents(sleeper) == contents(writer))


def in_namespace(script, *arguments):
    wrapper = ["unshare", "-rm", "sh", "-c", f'{script} && exec "$@"', *arguments]
    if subprocess.run([*wrapper, "true"], capture_output=True).returncode != 0:
        pytest.skip("mount namespaces are not allowed here")
    return wrapper


def test_objects_can_be_deleted_on_a_disk_that_something_else_has_filled(start, tmp_path):
    server = start(
        "--store",
        tmp_path / "store.db",
        wrapper=in_namespace('mount -t tmpfs -o size=24m tmpfs "$0"', tmp_path),
    )
    for name in "abc":
        server.put(f"/v1/layers/{name}", feature(SQUARE, text=name * 700_000)).json(201)
    server.put("/v1/meshes/a", {"points": box(0, 0, 1, 1)}).json(201)
    ballast = tmp_path.joinpath(f"/proc/{server.process.pid}/root", *tmp_path.parts[1:], "ballast")
    for path in "meshes/a", "layers/a", "layers/b":
        with ballast.open("ab", buffering=0) as file, pytest.raises(OSError):
            while True:
                file.write(bytes(4096))
        for number in range(2000):
            reply = server.put("/v1/layers/c/regions/small", feature(SQUARE, number=number))
            if reply.status >= 300:
                break
        reply.problem(507, "store_full")
        assert server.delete(f"/v1/{path}").status == 204
    assert list(contents(server)) == ["/v1/layers/c/regions"]


def test_a_read_only_file_is_served_and_says_why_it_takes_no_writes(start, sqlite):
    server = start("--store", sqlite.where)
    server.put("/v1/layers/row", strips("a", 3)).json(201)
    kept = contents(server)
    server.stop()
    wrapper = in_namespace('mount --bind "$0" "$0" && mount -o remount,bind,ro "$0"', sqlite.where)
    server = start("--store", sqlite.where, wrapper=wrapper)
    assert "read-only" in server.logged("the store takes no writes")["cause"]
    assert "read-only" in server.delete("/v1/layers/row").problem(503, "store_unavailable")["detail"]
    assert contents(server) == kept

"""Real stores to give to --store, a look inside them, and what a server shows of one."""

import itertools
import os
import shutil
import signal
import socket
import sqlite3
import subprocess
import tempfile
from contextlib import closing, suppress
from pathlib import Path
from urllib.parse import quote

from harness import PATIENCE, wait_until
from shapes import box, collection, feature, polygon

PASSWORD = "hush@7f3a/quiet"


def strips(label, count):
    """Unit squares in a row, whose ids all begin with the label."""
    return collection(*(feature(polygon(box(i, 0, i + 1, 1)), f"{label}{i}") for i in range(count)))


def contents(server):
    """Every layer and mesh, with its version; or None if one was deleted meanwhile."""
    paths = [f"/v1/layers/{layer['name']}/regions" for layer in server.get("/v1/layers").json()["layers"]]
    paths += [f"/v1/meshes/{mesh['name']}" for mesh in server.get("/v1/meshes").json()["meshes"]]
    replies = {path: server.get(path) for path in paths}
    if any(reply.status == 404 for reply in replies.values()):
        return None
    return {path: [reply.headers["ETag"], reply.json()] for path, reply in replies.items()}


def reserve_port():
    """A socket and its port. Until it closes, Linux gives the port only to a server that asks by number."""
    reservation = socket.socket()
    reservation.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    reservation.bind(("127.0.0.1", 0))
    return reservation, reservation.getsockname()[1]


class SqliteStore:
    def __init__(self, path):
        self.where = path

    def sql(self, statement):
        """The first value of the result as text, or "" if there is none."""
        with closing(sqlite3.connect(self.where, timeout=PATIENCE, isolation_level=None)) as connection:
            return str((connection.execute(statement).fetchone() or [""])[0])


class PostgresStore:
    def __init__(self, cluster, schema):
        self.cluster = cluster
        self.where = f"postgresql://trigon:{quote(PASSWORD, safe='')}@127.0.0.1:{cluster.port}/postgres"
        self.where += f"?options=-csearch_path%3D{schema}"
        self.client = [cluster.programs / "psql", "-XAtq", "-v", "ON_ERROR_STOP=1", self.where]

    def sql(self, statements):
        result = subprocess.run(
            self.client, input=statements, capture_output=True, text=True, timeout=PATIENCE
        )
        assert result.returncode == 0, result.stderr
        return result.stdout.strip()


class Cluster:
    """Debian's PostgreSQL on a free port of loopback. Root, which it refuses, runs it as nobody."""

    def __enter__(self):
        self.programs = max(Path("/usr/lib/postgresql").glob("*/bin/initdb")).parent
        self.folder = Path(tempfile.mkdtemp(prefix="trigon-postgres-"))
        self.options = {"cwd": self.folder}
        if os.geteuid() == 0:
            shutil.chown(self.folder, "nobody")
            self.options.update(user="nobody", group="nogroup", extra_groups=[])
        (self.folder / "password").write_text(PASSWORD)
        (self.folder / "password").chmod(0o644)
        settings = [
            "--username=trigon",
            "--pwfile=password",
            "--auth=scram-sha-256",
            "--locale=C",
            "--no-sync",
        ]
        subprocess.run(
            [self.programs / "initdb", *settings, "data"],
            check=True,
            stdout=subprocess.DEVNULL,
            **self.options,
        )
        self.reservation, self.port = reserve_port()
        self.names = (f"store{number}" for number in itertools.count())
        self.frozen = []
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()
        self.reservation.close()
        shutil.rmtree(self.folder)

    def start(self):
        command = [
            self.programs / "postgres",
            "-D",
            "data",
            "-h",
            "127.0.0.1",
            "-p",
            str(self.port),
            "-k",
            "",
        ]
        with (self.folder / "log").open("ab") as log:
            self.process = subprocess.Popen(command, stderr=log, **self.options)
        probe = [self.programs / "pg_isready", "-q", "-h", "127.0.0.1", "-p", str(self.port)]
        wait_until(lambda: self.process.poll() is not None or subprocess.run(probe).returncode == 0)
        assert self.process.poll() is None, (self.folder / "log").read_text()

    def stop(self, crash=False):
        """With `crash` there is no checkpoint, and the next start recovers from the log."""
        self.thaw()
        self.process.send_signal(signal.SIGQUIT if crash else signal.SIGINT)
        self.process.wait(PATIENCE)

    def freeze(self):
        """Its sockets stay open, and nothing answers on them."""
        self.process.send_signal(signal.SIGSTOP)
        self.frozen = [self.process.pid]
        for status in Path("/proc").glob("[0-9]*/status"):
            with suppress(FileNotFoundError, ProcessLookupError):
                if f"\nPPid:\t{self.process.pid}\n" in status.read_text():
                    os.kill(int(status.parent.name), signal.SIGSTOP)
                    self.frozen.append(int(status.parent.name))

    def thaw(self):
        while self.frozen:
            os.kill(self.frozen.pop(), signal.SIGCONT)

    def revive(self):
        self.thaw()
        if self.process.poll() is not None:
            self.start()

    def create_store(self):
        schema = next(self.names)
        store = PostgresStore(self, schema)
        store.sql(f"CREATE SCHEMA {schema}")
        return store

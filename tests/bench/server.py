"""The real server on loopback, and a client that does little more than its system calls."""

import contextlib
import json
import os
import re
import socket
import subprocess
import tempfile
import threading
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import BUILD
from .regions import Points, compact_json

PATIENCE = 60  # seconds
UPLOAD_PATIENCE = 3600
SETTLE = 0.05  # seconds for the server to read what the sockets still hold
JSON = "application/json"
CSV = "text/csv"
BINARY = "application/octet-stream"


def post(target: str, content_type: str, body: bytes, method: str = "POST") -> bytes:
    """A whole request, put together ahead of the clock."""
    head = f"{method} {target} HTTP/1.1\r\nHost: localhost\r\nContent-Type: {content_type}\r\n"
    return f"{head}Content-Length: {len(body)}\r\n\r\n".encode() + body


def post_chunked(target: str, body: bytes) -> bytes:
    """The body as one chunk, so that the server cannot know its size beforehand."""
    head = f"POST {target} HTTP/1.1\r\nHost: localhost\r\nTransfer-Encoding: chunked\r\n\r\n{len(body):x}\r\n"
    return head.encode() + body + b"\r\n0\r\n\r\n"


def points_json(points: Points) -> bytes:
    return compact_json({"points": points})


class Server:
    """A running server and one keep-alive connection to it."""

    def __init__(
        self, process_id: int, connection: socket.socket, buffer: bytearray, launched: float
    ) -> None:
        self.launched = launched  # by time.perf_counter
        self._proc = Path(f"/proc/{process_id}")
        self._connection = connection
        self.address: tuple[str, int] = connection.getpeername()
        self._buffer = memoryview(buffer)

    def exchange(self, request: bytes, status: str = "2") -> memoryview:
        """Sends a request and returns the reply's body, which the next exchange overwrites.

        The reply's status must begin with `status`.
        """
        self._connection.sendall(request)
        return self._read_reply(status)

    def seconds(self, request: bytes) -> float:
        started = time.perf_counter()
        self.exchange(request)
        return time.perf_counter() - started

    def locate(self, layer: str, points: Points) -> NDArray[np.int32]:
        reply = self.exchange(post(f"/v1/layers/{layer}/locate", BINARY, points.tobytes()))
        return np.frombuffer(reply, "<i4").copy()

    def upload(self, layer: str, file: Path) -> dict[str, Any]:
        """Streams a file. Returns the layer's summary, or the problem document of a refusal."""
        head = f"PUT /v1/layers/{layer} HTTP/1.1\r\nHost: localhost\r\nContent-Length: {file.stat().st_size}"
        self._connection.settimeout(UPLOAD_PATIENCE)
        self._connection.sendall(f"{head}\r\n\r\n".encode())
        with file.open("rb") as stream:
            self._connection.sendfile(stream)
        reply: dict[str, Any] = json.loads(bytes(self._read_reply("")))
        self._connection.settimeout(PATIENCE)
        return reply

    def warm_up(self, layer: str, points: Points) -> None:
        """Locates the points until the layer is hot and its cache of triangles has stopped growing."""
        deadline, before = time.monotonic() + PATIENCE, 0.0
        while time.monotonic() < deadline:
            self.locate(layer, points)
            time.sleep(0.5)
            page = bytes(self.exchange(post("/metrics", JSON, b"", "GET")))
            cached = float(re.findall(rb"(?m)^trigon_triangle_cache_bytes (\S+)", page)[0])
            if cached and cached == before:
                return
            before = cached
        raise RuntimeError(f"the server prepared no triangles for the layer {layer}")

    @contextlib.contextmanager
    def anonymous_samples(self) -> Iterator[list[int]]:
        """Collects RssAnon every 5 ms, since the system keeps no peak of it."""
        samples, stop = [self.memory("RssAnon")], threading.Event()

        def sample() -> None:
            while not stop.wait(0.005):
                samples.append(self.memory("RssAnon"))

        sampler = threading.Thread(target=sample)
        sampler.start()
        try:
            yield samples
        finally:
            stop.set()
            sampler.join()

    def answer_seconds(self, request: bytes) -> float:
        """From the request's last byte, held back until the rest has been read, to the reply's first."""
        self._connection.sendall(memoryview(request)[:-1])
        time.sleep(SETTLE)
        started = time.perf_counter()
        self._connection.sendall(request[-1:])
        self._connection.recv(1, socket.MSG_PEEK)
        seconds = time.perf_counter() - started
        self._read_reply("2")
        return seconds

    def processor_seconds(self) -> float:
        """User and system time so far, of all its threads."""
        user, system = (self._proc / "stat").read_text().rpartition(")")[2].split()[11:13]
        return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")

    def _read_reply(self, status: str) -> memoryview:
        received, head = 0, b""
        while b"\r\n\r\n" not in head:
            received = self._receive(received)
            head = bytes(self._buffer[: min(received, 4096)])
        start = head.index(b"\r\n\r\n") + 4
        length = re.search(rb"(?i)\r\ncontent-length: *(\d+)", head[:start])
        if not head.startswith(f"HTTP/1.1 {status}".encode()) or not length:
            raise RuntimeError(f"unexpected reply: {head!r}")
        end = start + int(length[1])
        while received < end:
            received = self._receive(received)
        return self._buffer[start:end]

    def peak_growth(self, request: bytes) -> int:
        """How far, in bytes, one request lifts the server's resident memory at its highest."""
        before = self.memory("VmRSS")
        self.exchange(request)
        return self.memory("VmHWM") - before

    def _receive(self, offset: int) -> int:
        count = self._connection.recv_into(self._buffer[offset:])
        if not count:
            raise RuntimeError("the connection closed, or the reply outgrew the buffer")
        return offset + count

    def memory(self, field: str) -> int:
        """A field of /proc/PID/status, in bytes."""
        return 1024 * int(re.findall(rf"{field}:\s*(\d+) kB", (self._proc / "status").read_text())[0])


def _await_port(process: "subprocess.Popen[bytes]", log: Path) -> int:
    deadline = time.monotonic() + PATIENCE
    while process.poll() is None and time.monotonic() < deadline:
        if found := re.search(r'"listening".*"url": ?"[^"]*:(\d+)/?"', log.read_text()):
            return int(found[1])
        time.sleep(0.001)
    raise RuntimeError(f"the server did not start:\n{log.read_text()}")


@contextlib.contextmanager
def serve(*flags: str, threads: int = 1, build: Path = BUILD) -> Iterator[Server]:
    command = [str(build / "trigon"), "--host", "127.0.0.1", "--port", "0", "--threads", str(threads), *flags]
    with tempfile.TemporaryDirectory() as folder:
        log, buffer = Path(folder, "log"), bytearray(64 << 20)
        launched = time.perf_counter()
        with log.open("wb") as stream, subprocess.Popen(command, cwd=folder, stderr=stream) as process:
            try:
                address = "127.0.0.1", _await_port(process, log)
                with socket.create_connection(address, PATIENCE) as connection:
                    connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                    yield Server(process.pid, connection, buffer, launched)
            finally:
                process.terminate()

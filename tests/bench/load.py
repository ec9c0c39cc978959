"""Many clients at once, each sending a mix of requests whose answers are known, until a deadline."""

import asyncio
import json
import random
import re
import time
from collections import Counter
from collections.abc import Awaitable, Callable
from typing import Any

import numpy as np

from .server import BINARY, CSV, JSON, PATIENCE

SIDE = 60  # the layer `grid` has this many unit squares each way
LOCATE = "/v1/layers/grid/locate?select=index"
ELL = [[0, 0], [2, 0], [2, 1], [1, 1], [1, 2], [0, 2]]


def square(x: float, y: float, side: float = 1) -> list[list[float]]:
    return [[x, y], [x + side, y], [x + side, y + side], [x, y + side], [x, y]]


def grid(side: int) -> dict[str, Any]:
    """Unit squares, row by row."""
    shapes = [{"type": "Polygon", "coordinates": [square(x, y)]} for y in range(side) for x in range(side)]
    features = [{"type": "Feature", "properties": {}, "geometry": shape} for shape in shapes]
    return {"type": "FeatureCollection", "features": features}


class Batch:
    """Points, ready to send in both forms, and their squares."""

    def __init__(self, count: int) -> None:
        points = np.random.default_rng(count).uniform(0, SIDE, (count, 2))
        self.binary, self.text = points.tobytes(), json.dumps({"points": points.tolist()}).encode()
        self.squares = (points.astype(int) @ [1, SIDE]).astype("<i4")


class Busy(Exception):
    """A 503, which is the one error allowed."""


def expect(right: bool) -> None:
    if not right:
        raise ValueError("a wrong answer")


class Load:
    def __init__(self, address: tuple[str, int], seconds: float) -> None:
        self.address, self.deadline = address, time.monotonic() + seconds
        self.small, self.large = Batch(500), Batch(100_000)
        self.statuses: Counter[int] = Counter()
        self.errors: Counter[str] = Counter()


class Client:
    """One connection. It writes only to a layer and a mesh of its own."""

    def __init__(self, load: Load, number: int) -> None:
        self.load, self.name, self.random = load, f"client-{number}", random.Random(number)

    async def run(self) -> None:
        actions, weights = zip(*MIX)
        await self.connect()
        while time.monotonic() < self.load.deadline:
            (action,) = self.random.choices(actions, weights)
            try:
                await asyncio.wait_for(action(self), 2 * PATIENCE)
            except Busy:
                await asyncio.sleep(1)
            except (OSError, EOFError, ValueError) as error:
                self.load.errors[f"{action.__name__}: {error!r}"] += 1
                await self.reconnect()
        self.writer.close()

    async def connect(self) -> None:
        self.reader, self.writer = await asyncio.open_connection(*self.load.address)

    async def reconnect(self) -> None:
        self.writer.close()
        await self.connect()

    def send(self, method: str, target: str, body: object, content_type: str = JSON) -> None:
        data = body if isinstance(body, bytes) else json.dumps(body).encode()
        head = f"{method} {target} HTTP/1.1\r\nHost: localhost\r\nContent-Type: {content_type}\r\n"
        self.writer.write(f"{head}Content-Length: {len(data)}\r\n\r\n".encode() + data)

    async def ask(
        self, method: str, target: str, body: object = b"", content_type: str = JSON, missing: object = None
    ) -> Any:
        """`missing` is the answer to a 404, where that is allowed."""
        self.send(method, target, body, content_type)
        head = await self.reader.readuntil(b"\r\n\r\n")
        length = re.search(rb"(?i)\r\ncontent-length: *(\d+)", head)
        reply, status = await self.reader.readexactly(int(length[1]) if length else 0), int(head[9:12])
        self.load.statuses[status] += 1
        if status == 503:
            raise Busy
        if status == 404 and missing:
            return missing
        if status >= 300:
            raise ValueError(f"status {status}, {json.loads(reply)['code']}")
        return json.loads(reply) if reply and content_type == JSON else reply

    async def locate_one(self) -> None:
        x, y = self.random.randrange(SIDE), self.random.randrange(SIDE)
        expect((await self.ask("GET", f"{LOCATE}&x={x}.5&y={y}.5"))["match"] == y * SIDE + x)

    async def locate_json(self) -> None:
        batch = self.load.small
        expect((await self.ask("POST", LOCATE, batch.text))["matches"] == batch.squares.tolist())

    async def locate_binary(self) -> None:
        batch = self.load.large
        expect(await self.ask("POST", LOCATE, batch.binary, BINARY) == batch.squares.tobytes())

    async def locate_inline(self) -> None:
        """Half of the regions are new, so the cache keeps turning over."""
        x = self.random.choice([0, self.random.random()])
        job = {"regions": square(x, 0, 2), "points": [[1.5, 1], [4, 1]]}
        expect((await self.ask("POST", "/v1/locate", job))["matches"] == [0, None])

    async def decompose(self) -> None:
        expect(
            len((await self.ask("POST", "/v1/decompose?method=optimal", {"geometry": ELL}))["pieces"]) == 2
        )

    async def collide(self) -> None:
        x = self.random.uniform(0, 4)
        shapes = [{"geometry": ELL}, {"geometry": square(0, 0), "position": [x, 0]}]
        reply = await self.ask("POST", "/v1/collide?contacts=true", {"shapes": shapes})
        expect(len(reply["collisions"]) == (x <= 2))

    async def mesh(self) -> None:
        reply = await self.ask("POST", "/v1/triangulate?min_angle=25&max_area=0.01", {"geometry": ELL})
        expect(reply["quality"]["complete"] and len(reply["triangles"]) >= 300)

    async def write_layer(self) -> None:
        layer = f"/v1/layers/{self.name}"
        await self.ask("PUT", layer, grid(4))
        await self.ask("PUT", f"{layer}/regions/5", {"type": "Polygon", "coordinates": [square(10, 10)]})
        expect((await self.ask("GET", f"{layer}/locate?x=10.5&y=10.5&select=index"))["match"] == 5)
        await self.ask("DELETE", layer)

    async def write_mesh(self) -> None:
        mesh = f"/v1/meshes/{self.name}"
        await self.ask("PUT", mesh, {"points": [[x, y, 0] for x, y in ELL]})
        await self.ask("PATCH", mesh, {"insert": [[0.5, 0.5, 7]]})
        expect((await self.ask("POST", f"{mesh}/sample", {"points": [[0.5, 0.5]]}))["z"] == [7])
        await self.ask("DELETE", mesh)

    async def tag_csv(self) -> None:
        x = self.random.randrange(SIDE)
        reply = await self.ask("POST", LOCATE, f"name;x;y\r\nhut;{x},5;0,5\r\n".encode(), CSV)
        expect(reply.endswith(f"hut;{x},5;0,5;{x}\r\n".encode()))

    async def totals(self) -> None:
        batch = self.load.small
        reply = await self.ask("POST", "/v1/layers/grid/aggregate?select=index", batch.text)
        counts = {row["match"]: row["count"] for row in reply["regions"] if row["count"]}
        expect(counts == Counter(batch.squares.tolist()))

    async def intersect(self) -> None:
        x = self.random.randrange(SIDE - 1)
        job = {"geometry": square(x + 0.5, 0.5), "clip": True}
        expect(
            [pair["area"] for pair in (await self.ask("POST", "/v1/layers/grid/intersect", job))["pairs"]]
            == [0.25] * 4
        )

    async def track(self) -> None:
        target = "/v1/layers/grid/track"
        (start,) = (await self.ask("POST", target, {"tracks": [{"fixes": [[0.5, 0.5, 0]]}]}))["tracks"]
        job = {"tracks": [{"state": start["state"], "fixes": [[1.5, 0.5, 10]]}]}
        (later,) = (await self.ask("POST", target, job))["tracks"]
        expect(
            sorted((event["type"], event["t"]) for event in later["events"]) == [("enter", 5), ("exit", 5)]
        )

    async def cast_ray(self) -> None:
        y = self.random.randrange(SIDE)
        job = {"shapes": [{"geometry": f"POINT(-1 {y}.5)", "translation": [5, 0]}], "match": "first"}
        expect((await self.ask("POST", "/v1/layers/grid/collide?select=index", job))["matches"] == [y * SIDE])

    async def open_file(self) -> None:
        """A temporary layer of circles, asked in another coordinate system. The cache may have dropped it."""
        file = f"name,lon,lat\nwell,{self.random.random() / 1e4:.9f},0\n".encode()
        layer = json.loads(await self.ask("POST", "/v1/layers?radius_m=100&crs=EPSG:4326", file, CSV))["name"]
        query = f"/v1/layers/{layer}/locate?x=500&y=0&crs=EPSG:3857&nearest_m=1000&select=properties.name"
        expect((await self.ask("GET", query, missing={"match": "well"}))["match"] == "well")

    async def import_file(self) -> None:
        """KML is read by trigon-import, in a process of its own."""
        ring = " ".join(f"{x},{y}" for x, y in square(self.random.random(), 0))
        shell = (
            f"<outerBoundaryIs><LinearRing><coordinates>{ring}</coordinates></LinearRing></outerBoundaryIs>"
        )
        file = f'<?xml version="1.0"?><kml><Placemark><Polygon>{shell}</Polygon></Placemark></kml>'
        layer = f"/v1/layers/{self.name}"
        expect((await self.ask("PUT", layer, file.encode()))["regions"] == 1)
        await self.ask("PATCH", layer, {"put": [{**grid(1)["features"][0], "id": "new"}]})
        expect(len((await self.ask("GET", f"{layer}/regions"))["features"]) == 2)
        await self.ask("DELETE", layer)

    async def survey(self) -> None:
        mesh = f"/v1/meshes/{self.name}"
        await self.ask("PUT", mesh, b"x,y,z\n0,0,0\n2,0,0\n2,2,0\n0,2,0\n1,1,3\n", CSV)
        expect(len((await self.ask("GET", f"{mesh}/contours?interval=2"))["features"]) == 1)
        expect(abs((await self.ask("POST", f"{mesh}/volume", {"level": 0}))["cut"] - 4) < 1e-9)
        (profile,) = (await self.ask("POST", f"{mesh}/profile", {"geometry": "LINESTRING(0 1,2 1)"}))[
            "profiles"
        ]
        expect(profile["stations"] == [0, 1, 2])
        await self.ask("DELETE", mesh)

    async def leave_early(self) -> None:
        self.send("POST", LOCATE, self.load.small.text)
        await self.reconnect()


MIX: list[tuple[Callable[[Client], Awaitable[None]], float]] = [
    (Client.locate_one, 600),
    (Client.locate_json, 100),
    (Client.locate_binary, 1),
    (Client.locate_inline, 100),
    (Client.decompose, 50),
    (Client.collide, 50),
    (Client.mesh, 20),
    (Client.write_layer, 10),
    (Client.write_mesh, 5),
    (Client.tag_csv, 50),
    (Client.totals, 20),
    (Client.intersect, 30),
    (Client.track, 30),
    (Client.cast_ray, 30),
    (Client.open_file, 10),
    (Client.import_file, 0.2),
    (Client.survey, 5),
    (Client.reconnect, 10),
    (Client.leave_early, 5),
]

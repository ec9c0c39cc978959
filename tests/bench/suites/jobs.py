"""whole jobs through HTTP at ten times their usual size: files, questions, moving shapes and terrain"""

import json
import subprocess
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..load import square
from ..regions import Points, compact_json, regular_ring
from ..report import Report, figure
from ..server import BINARY, CSV, JSON, post, serve
from .scale import FACTOR, MOST_TIME

CELL = 0.001  # the side of a plot, in degrees


class Job(NamedTuple):
    request: bytes
    is_right: Callable[[bytes], bool]
    uploads: tuple[bytes, ...] = ()


def ask(target: str, document: object, method: str = "POST") -> bytes:
    return post(f"/v1/{target}", JSON, compact_json(document), method)


def member_is(name: str, expected: object) -> Callable[[bytes], bool]:
    return lambda reply: bool(json.loads(reply)[name] == expected)


def length_is(name: str, expected: int) -> Callable[[bytes], bool]:
    return lambda reply: len(json.loads(reply)[name]) == expected


def corners(count: int) -> Points:
    """Of so many plots on a square grid, with a gap as wide as a plot between them."""
    return np.column_stack(np.divmod(np.arange(count), int(count**0.5))) * 2 * CELL


def plots(count: int) -> list[dict[str, Any]]:
    return [
        {
            "type": "Feature",
            "id": number,
            "properties": {"owner": number % 100},
            "geometry": {"type": "Polygon", "coordinates": [square(x, y, CELL)]},
        }
        for number, (x, y) in enumerate(corners(count).round(6).tolist())
    ]


def upload_plots(count: int, name: str = "plots") -> bytes:
    return ask(f"layers/{name}?crs=EPSG:4326", plots(count), "PUT")


def visits(count: int, shift: float = 0.5) -> tuple[Points, NDArray[np.int64]]:
    """Ten points for each plot, in random order, and their plots. `shift` is from a plot's west side."""
    owners = np.random.default_rng(1).permutation(10 * count) % count
    return (corners(count)[owners] + [shift * CELL, CELL / 2]).round(6), owners


def rows(header: str, table: NDArray[Any]) -> bytes:
    return "\n".join([header, *(",".join(map(str, row)) for row in table.tolist())]).encode()


def tag_csv(count: int) -> Job:
    points, owners = visits(count)
    request = post("/v1/layers/plots/locate?fields=id", CSV, rows("lon,lat", points))

    def is_right(reply: bytes) -> bool:
        return [int(row.rpartition(b",")[2]) for row in reply.splitlines()[1:]] == list(owners)

    return Job(request, is_right, (upload_plots(count),))


def totals(count: int) -> Job:
    body = rows("lon,lat,fare", np.column_stack([visits(count)[0], np.full(10 * count, 2.5)]))
    request = post("/v1/layers/plots/aggregate?sum=fare&format=json", CSV, body)
    expected = [{"match": number, "count": 10, "sum": {"fare": 25}} for number in range(count)]
    return Job(request, member_is("regions", expected), (upload_plots(count),))


def two_layers(count: int) -> Job:
    points, owners = visits(count)
    return Job(
        ask("layers/plots,more/locate", {"points": points}),
        lambda reply: all(one["matches"] == list(owners) for one in json.loads(reply)["layers"].values()),
        (upload_plots(count), upload_plots(count, "more")),
    )


def filter_each(count: int) -> Job:
    points, owners = visits(count)
    request = ask("layers/plots/locate", {"points": points, "where_each": {"owner": owners % 100}})
    return Job(request, member_is("matches", list(owners)), (upload_plots(count),))


def nearest_in_metres(count: int) -> Job:
    points, owners = visits(count, 1.25)
    request = ask("layers/plots/locate?nearest_m=100", {"points": points})
    return Job(request, member_is("matches", list(owners)), (upload_plots(count),))


def circles(count: int) -> Job:
    points, owners = visits(count)
    centres = [{"type": "Point", "coordinates": at} for at in corners(count) + CELL / 2]
    places = ask(
        "layers/places?radius_m=50", [{"type": "Feature", "geometry": one} for one in centres], "PUT"
    )
    return Job(ask("layers/places/locate", {"points": points}), member_is("matches", list(owners)), (places,))


def converted_points(count: int) -> Job:
    points, owners = visits(count)
    radians = np.radians(points)
    mercator = 6378137 * np.column_stack([radians[:, 0], np.arcsinh(np.tan(radians[:, 1]))])
    request = post("/v1/layers/plots/locate?crs=EPSG:3857", BINARY, mercator.tobytes())
    return Job(request, lambda reply: reply == owners.astype("<i4").tobytes(), (upload_plots(count),))


def layer_from_file(suffix: str, options: list[str], count: int) -> Job:
    with tempfile.TemporaryDirectory() as folder:
        source, file = Path(folder, "source.geojson"), Path(folder, f"plots.{suffix}")
        source.write_bytes(compact_json({"type": "FeatureCollection", "features": plots(count)}))
        subprocess.run(["ogr2ogr", *options, file, source], check=True)
        return Job(post("/v1/layers/plots", BINARY, file.read_bytes(), "PUT"), member_is("regions", count))


def download(count: int) -> Job:
    request = post("/v1/layers/plots/regions?to_crs=EPSG:3857", JSON, b"", "GET")
    return Job(request, length_is("features", count), (upload_plots(count),))


def rays(count: int) -> Job:
    shapes = [
        {"geometry": {"type": "Point", "coordinates": at}, "translation": [-CELL, 0]}
        for at in corners(count) + [1.5 * CELL, CELL / 2]
    ]
    request = ask("layers/plots/collide?match=first", {"shapes": shapes})
    return Job(request, member_is("matches", list(range(count))), (upload_plots(count),))


def pairs_of_boxes(options: dict[str, object], step: float, count: int) -> Job:
    """Boxes stand two by two, a tenth of their side apart. The first of each moves by `step`."""
    shapes = [
        {"geometry": square(0, 0), "position": [x + 1.1 * second, y], "translation": [step * (1 - second), 0]}
        for x, y in (corners(count // 2) * 2 / CELL).tolist()
        for second in (0, 1)
    ]
    job: dict[str, object] = {"shapes": shapes}
    return Job(ask("collide", job | options), length_is("collisions", count // 2))


def welded_pieces(count: int) -> Job:
    request = ask(f"decompose?snap={CELL / 100}&neighbors=true&max_vertices=8", {"geometry": plots(count)})
    return Job(request, length_is("pieces", count))


def survey(count: int) -> NDArray[np.float64]:
    """Points of a square whose side grows with their number, on a cone that falls by one to its corners."""
    side = count**0.5
    places = np.vstack(
        [square(-1, -1, 2)[:4], [[0, 0]], np.random.default_rng(2).uniform(-1, 1, (count - 5, 2))]
    )
    return np.column_stack([places * side, 1 - np.hypot(*places.T) / 2**0.5]).round(5)


def upload_survey(count: int) -> bytes:
    return post("/v1/meshes/site", CSV, rows("x,y,z", survey(count)), "PUT")


def mesh_from_file(count: int) -> Job:
    return Job(upload_survey(count), member_is("vertices", count))


def thinned_mesh(count: int) -> Job:
    request = ask("triangulate?max_error=0.001", {"points": survey(count)})
    return Job(request, lambda reply: 100 < len(json.loads(reply)["triangles"]) < 10_000)


def voronoi_cells(count: int) -> Job:
    return Job(ask("triangulate?format=voronoi", {"points": survey(count)}), length_is("features", count))


def export(name: str, mark: bytes, count: int) -> Job:
    """`mark` comes once for each triangle."""
    request = post(f"/v1/meshes/site?format={name}", JSON, b"", "GET")
    return Job(request, lambda reply: reply.count(mark) == 2 * count - 6, (upload_survey(count),))


def profiles(count: int) -> Job:
    """Lines from the summit. Their number grows with the side, so their stations grow with the points."""
    ends = regular_ring(int(count**0.5), 0.9 * count**0.5)
    lines = {"type": "MultiLineString", "coordinates": [[[0, 0], end] for end in ends]}
    return Job(
        ask("meshes/site/profile", {"geometry": lines}),
        length_is("profiles", len(ends)),
        (upload_survey(count),),
    )


# Each job with its usual size. A plot has ten points.
JOBS: dict[str, tuple[Callable[[int], Job], int]] = {
    "plots from a GeoPackage": (partial(layer_from_file, "gpkg", []), 10_000),
    "plots from a CSV with WKT": (partial(layer_from_file, "csv", ["-lco", "GEOMETRY=AS_WKT"]), 10_000),
    "plots downloaded, converted": (download, 10_000),
    "plots: tagging a CSV": (tag_csv, 10_000),
    "plots: totals": (totals, 10_000),
    "plots: two layers": (two_layers, 10_000),
    "plots: where_each": (filter_each, 10_000),
    "plots: nearest_m": (nearest_in_metres, 10_000),
    "plots: converted points": (converted_points, 10_000),
    "circles in metres": (circles, 10_000),
    "rays into as many plots": (rays, 10_000),
    "moving boxes, with contacts": (partial(pairs_of_boxes, {"contacts": True}, 0.5), 10_000),
    "boxes that nearly meet": (partial(pairs_of_boxes, {"within": 0.2}, 0), 10_000),
    "plots welded and cut, with neighbours": (welded_pieces, 10_000),
    "survey points to a stored mesh": (mesh_from_file, 30_000),
    "survey points thinned": (thinned_mesh, 30_000),
    "survey points to Voronoi cells": (voronoi_cells, 10_000),
    "survey points as LandXML": (partial(export, "landxml", b"<F>"), 30_000),
    "survey points as DXF": (partial(export, "dxf", b"3DFACE"), 10_000),
    "survey points: profiles": (profiles, 30_000),
}


def measure(report: Report, name: str, job: Job) -> tuple[float, int]:
    """The seconds, and the most memory that the server held. Nothing is cached from one turn to the next."""
    with serve("--store", ":memory:", "--cache-size", "0") as server:
        for upload in job.uploads:
            server.exchange(upload)
        report.check(name, int(not job.is_right(bytes(server.exchange(job.request)))), quiet=True)
        (seconds,) = report.turns(partial(server.seconds, job.request), slow=True)
        return min(seconds), server.memory("VmHWM")


def run(report: Report) -> None:
    report.table("ten times the size, against the usual", "")
    for name, (make, size) in JOBS.items():
        (usual, usual_bytes), (large, large_bytes) = (
            measure(report, name, make(times * size)) for times in (1, FACTOR)
        )
        note = f"{figure(usual * 1e3)} to {figure(large * 1e3)} ms, "
        note += f"{usual_bytes / 1e6:.0f} to {large_bytes / 1e6:.0f} MB"
        report.amount(f"{FACTOR * size:,} {name}", large / usual, "times", MOST_TIME, note)

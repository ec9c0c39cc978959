"""Durable edits, one fence at a time, of a large layer in an SQLite store."""

from pathlib import Path

import numpy as np

from .points import MILLION
from .regions import compact_json, regular_ring
from .report import Report
from .restarts import serve_build
from .server import JSON, post

FENCES, COLUMNS, CORNERS = 100_000, 400, 12
# Enough for the edited fences to be compacted with the rest.
EDITS = 20_000


def fence(number: int, radius: float) -> dict[str, object]:
    ring = (regular_ring(CORNERS, radius) + divmod(number, COLUMNS)).round(6).tolist()
    geometry = {"type": "Polygon", "coordinates": [ring + ring[:1]]}
    return {"type": "Feature", "id": number, "properties": {"name": f"fence {number}"}, "geometry": geometry}


def put(target: str, document: object) -> bytes:
    return post(target, JSON, compact_json(document), "PUT")


def edit(report: Report, build: Path, store: Path) -> tuple[float, list[float], bytes]:
    """The seconds of the upload and of each edit, and the edited layer's answers for a million points."""
    generator = np.random.default_rng(1)
    features = [fence(number, 0.4) for number in range(FENCES)]
    layer = {"type": "FeatureCollection", "features": features}
    points = generator.random((MILLION, 2)) * (FENCES // COLUMNS, COLUMNS)
    with serve_build(build, store) as server:
        upload = put("/v1/layers/edited", layer)
        (loads,) = report.turns(lambda: server.seconds(upload), slow=True)
        seconds = []
        for number in generator.integers(FENCES, size=EDITS).tolist():
            features[number] = fence(number, generator.uniform(0.1, 0.7))
            seconds.append(server.seconds(put(f"/v1/layers/edited/regions/{number}", features[number])))
        server.exchange(put("/v1/layers/whole", layer))
        expected, answers = server.locate("whole", points), server.locate("edited", points)
    with serve_build(build, store) as server:
        reloaded = server.locate("edited", points)
    report.check("edited layer against one uploaded whole", np.count_nonzero(answers != expected), quiet=True)
    report.check("the same after a restart", np.count_nonzero(reloaded != expected), quiet=True)
    return min(loads), seconds, answers.tobytes()

"""The recipe's typed client calls every route of openapi.yaml, under the compiler's strict checks."""

import json
import re
import subprocess

import pytest
import yaml

from contract import ROOT
from harness import WORLD
from test_recipes import RECIPE_SECONDS, blocks_of

pytestmark = pytest.mark.recipes

# A line for each operation, in the order of the calls: its options, and JavaScript that holds of its `data`.
CALLS = {
    "putLayer": ("params: { path: layer }, body: square", "data.regions === 1"),
    "getLayer": ("params: { path: layer }", "data.name === 'a'"),
    "listLayers": ("", "data.layers.length === 2"),
    "makeTemporaryLayer": ("body: square", "data.regions === 1"),
    "putRegion": ("params: { path: region }, body: square", "data.regions === 2"),
    "getRegion": ("params: { path: region }", "data.id === region.id"),
    "editLayer": ("params: { path: layer }, body: { delete: [0] }", "data.regions === 1"),
    "getRegions": ("params: { path: world, query: chosen }", "data.features.length === 1"),
    "locatePoint": ("params: { path: layer, query: { x: 1, y: 1 } }", "data.match === region.id"),
    "locatePoints": ("params: { path: layer }, body: { points }", "data.matches[0] === region.id"),
    "followTracks": (
        "params: { path: layer }, body: { tracks: [{ id: 1, fixes: [[1, 1, 0]] }] }",
        'data.tracks[0].events[0].type === "enter"',
    ),
    "aggregatePoints": ("params: { path: layer }, body: { points }", "data.regions[0].count === 3"),
    "intersect": ("params: { path: layer }, body: { geometry: square }", "data.pairs[0].share === 1"),
    "collideWithLayer": ("params: { path: layer }, body: { shapes }", "data.matches[0][0] === region.id"),
    "deleteRegion": ("params: { path: region }", "response.status === 204"),
    "deleteLayer": ("params: { path: layer }", "response.status === 204"),
    "locateInRegions": ("body: { regions: square, points }", "data.matches[0] === 0"),
    "decompose": ("body: { geometry: square }", "data.pieces.length === 1"),
    "collideShapes": ("body: { shapes }", "data.collisions.length === 1"),
    "triangulate": ("body: { points }", "data.triangles.length === 1"),
    "sampleTriangles": ("body: { ...surface, points }", "data.weights[0][0] === 1"),
    "putMesh": ("params: { path: layer }, body: { points: slope }", "data.name === 'a'"),
    "getMesh": ("params: { path: layer }", "data.triangles.length === 1"),
    "listMeshes": ("", "data.meshes.length === 1"),
    "getContours": ("params: { path: layer, query: { interval: 4 } }", "data.features[0].properties.z === 4"),
    "profileMesh": ("params: { path: layer }, body: { geometry: line }", "data.profiles.length === 1"),
    "measureVolume": ("params: { path: layer }, body: { level: 0 }", "data.cut === 1"),
    "editMesh": ("params: { path: layer }, body: { insert: [[3, 3]] }", "data.version"),
    "sampleMesh": ("params: { path: layer }, body: { points }", "data.triangles.length === 3"),
    "deleteMesh": ("params: { path: layer }", "response.status === 204"),
    "getHealth": ("", "data.status"),
    "getReadiness": ("", "data.status"),
    "getMetrics": ("parseAs: 'text'", "data.includes('trigon_')"),
    "getOpenApi": ("parseAs: 'text'", "data.includes('operationId')"),
    "getPlayground": ("parseAs: 'text'", "data.includes('<title>')"),
    "getPlaygroundFile": ("params: { path: { file: 'style.css' } }, parseAs: 'text'", "data.includes('{')"),
}
PRELUDE = """
const layer = { name: "a" }, world = { name: "world" }, region = { name: "a", id: "a/b?c #d%é" };
const square = "POLYGON((0 0,4 0,4 4,0 4,0 0))", points = [[1, 1], [2, 1], [1, 2]];
const slope = [[1, 1, 0], [2, 1, 0], [1, 2, 6]], line = "LINESTRING(0 1,3 1)";
const surface = { vertices: points, triangles: [[0, 1, 2]] };
const shapes = [{ geometry: square }, { geometry: square }];
const chosen = { bbox: [0, 40, 9, 50], fields: ["id", "name"], where: { "where.name": "Spain" } };
function check(name: string, reply: { response: Response; error?: unknown }, holds: (reply: any) => unknown) {
  if (!reply.response.ok || !holds(reply)) throw new Error(name + JSON.stringify(reply));
  console.log(name);
}
"""
OPERATIONS = {
    operation["operationId"]: (method.upper(), path)
    for path, methods in yaml.safe_load((ROOT / "openapi.yaml").read_text())["paths"].items()
    for method, operation in methods.items()
    if "operationId" in operation
}


def test_every_route_has_a_call():
    assert CALLS.keys() == OPERATIONS.keys()


def test_the_client_calls_every_route(start, tmp_path):
    """Runs the recipe, with these calls in place of its own."""
    server = start("--layer", f"world={WORLD}")
    calls = PRELUDE
    for name, (options, condition) in CALLS.items():
        method, path = OPERATIONS[name]
        call = f"await trigon.{method}({json.dumps(path)}, {{ {options} }})"
        calls += f"check('{name}', {call}, ({{ data, response }}) => {condition});\n"
    script = "".join(code for language, code in blocks_of("A generated client") if language == "sh")
    script, count = re.subn(r"(?s)^const point .*?(?=^TS$)", lambda _: calls, script, flags=re.M)
    assert count == 1
    script = script.replace("http://127.0.0.1:8080", server.url.rstrip("/"))
    result = subprocess.run(
        ["bash", "-euc", script], cwd=tmp_path, capture_output=True, text=True, timeout=RECIPE_SECONDS
    )
    assert result.returncode == 0, result.stdout + result.stderr
    assert result.stdout.split()[-len(CALLS) :] == list(CALLS)

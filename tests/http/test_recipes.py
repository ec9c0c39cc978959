"""Runs docs/recipes.md as it stands, and holds its tables against PostGIS and Triangle's promises."""

import json
import os
import random
import re
import shutil
import subprocess
import sys
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest
from shapely.geometry import Polygon

from contract import ROOT
from harness import WORLD

pytestmark = pytest.mark.recipes

SECTIONS = dict(re.findall(r"^## (.*)\n((?:(?!## ).*\n)*)", (ROOT / "docs" / "recipes.md").read_text(), re.M))
BLOCK = re.compile(r"^```(\w+)\n((?:(?!```).*\n)*)```", re.M)
RUNNERS = {
    "python": ([sys.executable], "recipe.py"),
    "js": (["node"], "recipe.mjs"),
    "sh": (["bash", "-euo", "pipefail"], "recipe.sh"),
}
FROM_TABLE = "A layer from a PostGIS table"
RECIPE_SECONDS = 300  # npx may have to download


def rows_of(title):
    rows = [line.strip("|").split("|") for line in SECTIONS[title].splitlines() if line.startswith("|")]
    return {row[0].strip(" `"): row[1].strip(" `") for row in rows[2:]}


def blocks_of(title):
    return BLOCK.findall(SECTIONS[title])


def run_block(server, folder, language, code, database):
    """The only change to the code is the server's port."""
    command, name = RUNNERS[language]
    (folder / name).write_text(code.replace("http://127.0.0.1:8080", server.url.rstrip("/")))
    variables = {**os.environ, "DATABASE": database.where, "no_proxy": "127.0.0.1"}
    result = subprocess.run(
        [*command, name], cwd=folder, env=variables, capture_output=True, text=True, timeout=RECIPE_SECONDS
    )
    assert result.returncode == 0, result.stderr
    return result.stdout


@pytest.fixture(scope="module")
def postgis(cluster):
    database = cluster.create_store()
    database.sql("CREATE EXTENSION postgis")
    return database


@pytest.mark.parametrize(
    "title", [title for title in SECTIONS if blocks_of(title) and "Parquet" not in title]
)
def test_a_recipe_prints_what_the_page_shows(start, tmp_path, postgis, title):
    server = start("--layer", f"world={WORLD}")
    shutil.copytree(ROOT / "docs" / "examples", tmp_path / "docs" / "examples")
    postgis.sql("DROP TABLE IF EXISTS zones")
    *steps, last = blocks_of(title)
    for language, code in steps:
        printed = (
            postgis.sql(code) if language == "sql" else run_block(server, tmp_path, language, code, postgis)
        )
    assert last == ("text", printed)


@pytest.fixture
def site(tmp_path):
    """The origin of a web server for the test's folder."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as web:
        threading.Thread(target=web.serve_forever).start()
        yield f"http://127.0.0.1:{web.server_port}"
        web.shutdown()


@pytest.mark.parametrize("allowed", [True, False])
def test_the_fetch_recipe_runs_in_a_browser_if_its_origin_is_allowed(start, tmp_path, site, allowed):
    """The page then makes a write that needs a preflight, and reads a header."""
    origin = site if allowed else "http://127.0.0.1:1"
    server = start("--layer", f"world={WORLD}", "--write-token", "secret", "--cors-origin", origin)
    page = f"""<body><script type="module">
        console.log = (value) => document.body.append(value + ";");
        try {{
          {dict(blocks_of("Node's fetch"))["js"]}
          const headers = {{ Authorization: "Bearer secret", "If-None-Match": "*" }};
          const reply = await fetch("http://127.0.0.1:8080/v1/layers/new",
                                    {{ method: "PUT", headers, body: "[[0,0],[1,0],[0,1]]" }});
          console.log(reply.headers.get("ETag"));
        }} catch (error) {{ console.log(error.name); }}
        </script>"""
    (tmp_path / "index.html").write_text(page.replace("http://127.0.0.1:8080", server.url.rstrip("/")))
    browser = ["chromium", "--headless", "--no-sandbox", f"--user-data-dir={tmp_path / 'profile'}"]
    browser += ["--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
    browser += ["--virtual-time-budget=10000", "--dump-dom", site]
    document = subprocess.run(browser, capture_output=True, text=True, timeout=RECIPE_SECONDS).stdout
    version = server.get("/v1/layers/new").headers["ETag"]
    expected = f"France,;wrong_type at /points/0/1;{version};" if allowed else "TypeError;"
    assert f"</script>{expected}</body>" in document and bool(version) == allowed


def test_the_predicates_give_the_pairs_that_postgis_does(start, tmp_path, postgis):
    """The zones are overlapping rings, loaded by the recipe. The points include each of their vertices."""
    server, blocks, generator = start(), dict(blocks_of(FROM_TABLE)), random.Random(1)
    postgis.sql(
        f"""DROP TABLE IF EXISTS zones; {blocks["sql"]}
        INSERT INTO zones SELECT 'C' || i, NULL, ST_Difference(ST_Buffer(centre, 0.3), ST_Buffer(centre, 0.1))
        FROM generate_series(1, 9) i, ST_Point(2 + i / 7.0, 48.8, 4326) centre"""
    )
    run_block(server, tmp_path, "sh", blocks["sh"], postgis)
    points = [[generator.uniform(1.8, 3.6), generator.uniform(48.4, 49.2)] for _ in range(2000)]
    points += json.loads(
        postgis.sql("SELECT json_agg(ARRAY[ST_X(p.geom), ST_Y(p.geom)]) FROM zones, ST_DumpPoints(geom) p")
    )
    values = ",".join(f"({index}, ST_Point({x!r}, {y!r}, 4326))" for index, (x, y) in enumerate(points))
    counts = set()
    for predicate, options in rows_of("From PostGIS's predicates").items():
        expected = postgis.sql(
            f"""SELECT json_agg(ARRAY(SELECT code FROM zones r WHERE {predicate} ORDER BY code) ORDER BY n)
            FROM (VALUES {values}) p (n, geom)"""
        )
        matches = server.post(f"/v1/layers/zones/locate?{options}", {"points": points}).json()["matches"]
        assert matches == json.loads(expected), predicate
        counts.add(sum(map(len, matches)))
    assert len(counts) == 2, "the points must tell the two kinds of predicate apart"


class Mesh:
    def __init__(self, body):
        document = json.loads(body)
        self.vertices, self.triangles = np.array(document["vertices"], float), document["triangles"]
        corners = self.vertices[self.triangles]
        forward, back = np.roll(corners, -1, 1) - corners, np.roll(corners, 1, 1) - corners
        self.lengths = np.linalg.norm(forward, axis=2)
        self.areas = np.array([Polygon(triangle).area for triangle in corners])
        self.angles = np.degrees(np.arctan2(2 * self.areas[:, None], (forward * back).sum(2)))

    def has_edge(self, *ends):
        return any(set(ends) <= set(triangle) for triangle in self.triangles)


def nodes_per_element(deck):
    return {line.count(b",") for line in re.search(rb"(?i)\*ELEMENT.*\n([^*]*)", deck)[1].splitlines()}


SWITCHES = rows_of("From Triangle's switches")
PROMISES = {
    "none": lambda body: len(Mesh(body).vertices) == 4 and Mesh(body).has_edge(0, 2),
    "-pc": lambda body: Mesh(body).has_edge(1, 3) and Mesh(body).areas.sum() == 40,
    "-p": lambda body: Mesh(body).areas.sum() == Polygon([[0, 0], [8, 0], [4, 1], [4, 9]]).area,
    "-q": lambda body: Mesh(body).angles.min() >= 20,
    "-q30": lambda body: Mesh(body).angles.min() >= 30,
    "-a0.5": lambda body: Mesh(body).areas.max() <= 0.5,
    "-u": lambda body: Mesh(body).lengths.max() <= 1,
    "-a0.5 -S10": lambda body: len(Mesh(body).vertices) == 4 + 10,
    "-o2": lambda body: nodes_per_element(body) == {6},
}


@pytest.mark.parametrize("switch", SWITCHES)
def test_an_option_keeps_the_promise_of_its_switch(server, switch):
    """Each row adds to the points of the first, except that a geometry stands alone."""
    members = json.loads(f"{{{SWITCHES[switch]}}}")
    points = json.loads(f"{{{SWITCHES['none']}}}")
    reply = server.post("/v1/triangulate", members if "geometry" in members else {**points, **members})
    assert reply.status == 200 and PROMISES[switch](reply.body)
    if switch not in ("none", "-o2"):
        assert not PROMISES[switch](server.post("/v1/triangulate", points).body)

"""Runs docs/plate.md and docs/bracket.md as written: CalculiX must find what the pages say."""

import json
import re
import shutil
import subprocess

import pytest

from contract import ROOT
from harness import PATIENCE

WIDTH, DIAMETER, FORCE = 50, 10, 4000


def follow(page, server, tmp_path):
    """The number that a page's commands print."""
    shutil.copytree(ROOT / "docs" / "examples", tmp_path / "docs" / "examples")
    script = "".join(re.findall(r"^```sh\n(.*?)^```", (ROOT / "docs" / page).read_text(), re.M | re.S))
    command = ["bash", "-euo", "pipefail", "-c", script.replace("http://127.0.0.1:8080", server.url)]
    return float(subprocess.check_output(command, cwd=tmp_path, timeout=PATIENCE))


@pytest.mark.usefixtures("ccx")
def test_the_wall_bears_the_load_on_the_brackets_bush(server, tmp_path):
    assert follow("bracket.md", server, tmp_path) == pytest.approx(60, rel=1e-4)
    assert not re.search(r"\*(WARNING|ERROR)", (tmp_path / "bracket-load.log").read_text())


@pytest.mark.usefixtures("ccx")
def test_the_stress_at_the_hole_is_the_handbooks(server, tmp_path):
    peak = follow("plate.md", server, tmp_path)
    assert not re.search(r"\*(WARNING|ERROR)", (tmp_path / "plate-tension.log").read_text())
    reaction = float((tmp_path / "plate-tension.dat").read_text().split()[-3])
    assert reaction == pytest.approx(-FORCE, rel=1e-4)
    print(f"peak stress: {peak} MPa")
    ratio = DIAMETER / WIDTH
    handbook = 3 - 3.13 * ratio + 3.66 * ratio**2 - 1.53 * ratio**3
    assert peak / (FORCE / (WIDTH - DIAMETER)) == pytest.approx(handbook, rel=0.05)


def test_the_plates_mesh_meets_its_bounds(server):
    request = json.loads((ROOT / "docs" / "examples" / "plate.json").read_text())
    quality = server.post("/v1/triangulate", request).json()["quality"]
    assert quality["complete"] and quality["min_angle"] >= request["min_angle"]

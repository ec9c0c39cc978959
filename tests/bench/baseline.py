"""The first release, built once from the git history, so that a run can measure it beside today's code."""

import shutil
import subprocess
import sys
import tempfile
import weakref
from ctypes import c_bool, c_void_p
from pathlib import Path

from . import CACHE, ROOT
from .locators import Indices
from .native_library import NativeLibrary
from .regions import Points, Regions

COMMIT = "3e91ded"
# Laid out as a build folder is, with only these files.
BUILD = CACHE / f"build-{COMMIT}"
PRODUCTS = "trigon", "tests/bench/trigon_locator.so"
# Its fixed deadline would cut a large upload short.
FLAGS = "--timeout", "3600"


def _run(folder: Path, *command: str) -> None:
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    if done.returncode:
        sys.exit(f"Building commit {COMMIT} failed at {' '.join(command)}:\n{done.stdout}{done.stderr}")


def prepare() -> bool:
    """Builds it unless that has been done. If the history lacks it, says so and returns False."""
    if BUILD.exists():
        return True
    if subprocess.run(["git", "cat-file", "-e", COMMIT], cwd=ROOT, capture_output=True).returncode:
        print(f"\nSkipped: the git history lacks commit {COMMIT}, the first release. Use a full clone.")
        return False
    print(f"Building the first release, commit {COMMIT}", file=sys.stderr)
    CACHE.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(dir=CACHE) as name:
        folder = Path(name)
        _run(ROOT, "git", "archive", "--output", str(folder / "source.tar"), COMMIT)
        _run(folder, "tar", "--extract", "--file", "source.tar")
        _run(folder, "cmake", "-B", "build", "-G", "Ninja", "-DTRIGON_BENCH=ON")
        _run(folder, "cmake", "--build", "build", "--target", "trigon", "bench_trigon_locator")
        for product in PRODUCTS:
            (folder / "kept" / product).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(folder / "build" / product, folder / "kept" / product)
        (folder / "kept").rename(BUILD)
    return True


class BaselineLocator:
    """Its index, which always has triangles, on one thread."""

    def __init__(self, regions: Regions) -> None:
        self._library = NativeLibrary("trigon_locator", BUILD)
        self._handle = c_void_p(self._library.call("locator_create", c_void_p, regions.view, 1))
        if not self._handle:
            raise RuntimeError(f"commit {COMMIT} could not prepare the regions")
        weakref.finalize(self, self._library.call, "locator_destroy", None, self._handle)

    def first(self, points: Points, found: Indices, path: int) -> None:
        if not self._library.call(
            "locator_first", c_bool, self._handle, path, 0, points, len(points), found, None
        ):
            raise RuntimeError(f"commit {COMMIT} could not locate the points")

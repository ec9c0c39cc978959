"""Checks that includes run one way: from a folder to those before it, and in no circle among modules."""

import graphlib
import re
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
# From the bottom of the stack to the top.
FOLDERS = """
    core
    api api/base
    api/formats/json api/formats/crs api/formats/csv api/formats/geometry
    api/formats/import api/formats/survey
    api/catalog/objects api/catalog/segments api/catalog/resources
    api/catalog/layers api/catalog/meshes api/catalog/service
    api/handlers/request api/handlers/export api/handlers/triangulate api/handlers/decompose
    api/handlers/sample api/handlers/meshes api/handlers/layers api/handlers/collide
    api/handlers/points api/handlers/locate api/handlers/aggregate api/handlers/intersect
    api/handlers/track api/handlers/routes
    server/process server/bodies server/db server/state server/http server server/import
""".split()


def rank(path: Path) -> int:
    folder = "core" if path.parts[0] == "core" else path.parent.as_posix()
    if folder not in FOLDERS:
        sys.exit(f"{path}: give its folder a place in FOLDERS, in {Path(__file__).name}")
    return FOLDERS.index(folder)


def main() -> None:
    faults = []
    modules: dict[Path, set[Path]] = {}
    for top in "core", "api", "server":
        for file in sorted((ROOT / top).rglob("*.[ch]")):
            path = file.relative_to(ROOT)
            for name in re.findall(r'^#include "((?:core|api|server)/[^"]+)"', file.read_text(), re.M):
                if rank(Path(name)) > rank(path):
                    faults.append(f"{path} includes {name}, which is above it")
                if top != "core" and Path(name).with_suffix("") != path.with_suffix(""):
                    modules.setdefault(path.with_suffix(""), set()).add(Path(name).with_suffix(""))
    try:
        graphlib.TopologicalSorter(modules).prepare()
    except graphlib.CycleError as error:
        faults.append("these modules include each other: " + ", ".join(map(str, error.args[1])))
    if faults:
        sys.exit("\n".join(faults))


if __name__ == "__main__":
    main()

"""The installed server, and what its package asks for."""

import json
import re
import subprocess
from pathlib import Path

from shell import environment, shell


def test_it_locates_a_point_and_finds_its_reader(prefix: Path, tmp_path: Path) -> None:
    world = prefix / "share/trigon/world-110m.geojson"
    command = ["timeout", "60", str(prefix / "bin/trigon"), "--port=0", f"--layer=world={world}"]
    with subprocess.Popen(command, cwd=tmp_path, env=environment(), stderr=subprocess.PIPE) as server:
        try:
            log = map(json.loads, server.stderr or [])
            url = next(line["url"] for line in log if line["message"] == "listening")
            query = "/v1/layers/world/locate?lon=2.35&lat=48.85&select=properties.name"
            reply = shell('curl -fsS "$URL"', tmp_path, URL=url + query)
            topology = '{"type":"Topology","arcs":[],"objects":{"a":{"type":"Point","coordinates":[1,2]}}}'
            summary = shell(
                'curl -fsS -X PUT -d "$BODY" "$URL/v1/layers/a"', tmp_path, URL=url, BODY=topology
            )
        finally:
            server.terminate()
    assert json.loads(reply)["match"] == "France"
    assert json.loads(summary)["regions"] == 1
    assert server.returncode == 0


def test_the_package_recommends_gdal_and_depends_on_all_else_that_it_links(products: Path) -> None:
    headers = shell("objdump -p deb/usr/bin/* $(find deb -name libtrigon.so)", products)
    owners = {
        shell(f"dpkg-query --search '*-linux-gnu/{library}'", products).split(":")[0]
        for library in re.findall(r"NEEDED +(\S+)", headers)
    }
    depends = shell("dpkg-deb --field trigon.deb Depends", products)
    assert "libc6" in owners
    gdal = shell("dpkg-deb --field trigon.deb Recommends", products).strip()
    assert gdal.startswith("libgdal") and gdal in owners
    assert {entry.split()[0] for entry in depends.split(",")} == owners - {gdal}
    assert "gdal" not in shell("ldd deb/usr/bin/trigon", products)

"""A bad file, or a reader that goes wrong, costs one request and gets an error that names the cause."""

import json
import os
import socket
import struct
import subprocess
import zipfile
from pathlib import Path

import pytest
from shapely.geometry import box

import files
from files import MAKERS, zipped
from harness import BINARY, wait_until

LAYER = "/v1/layers/file"
PROGRAM = BINARY.with_name("trigon-import")
ARCHIVE = zipped(files.shapefile_parts())


def refuse(server, body, status, code):
    """Returns the detail, having checked that the layer of that name is as it was."""
    version = json.loads(server.put(LAYER, "POLYGON((0 0,1 0,0 1,0 0))").body)["version"]
    problem = server.put(LAYER, body).problem(status, code)
    assert server.get(LAYER).json()["version"] == version
    assert "vsi" not in problem["detail"]
    return problem["detail"]


@pytest.mark.parametrize(
    "kind", ["shapefile", "geopackage", "flatgeobuf", "topojson", "esri json", "kml", "gml", "dxf"]
)
def test_a_file_that_is_cut_short_is_refused(server, tmp_path, kind):
    outline = files.dxf_polyline("0", files.YARD[0])
    whole = files.dxf(outline, outline).encode() if kind == "dxf" else MAKERS[kind](tmp_path)
    for size in len(whole) * 3 // 4, len(whole) - 5:
        refuse(server, whole[:size], 400, None)


def test_flatgeobuf_that_is_cut_between_features_is_refused(server, tmp_path):
    whole = files.flatgeobuf(tmp_path)
    end = 8
    for _ in "header", "first feature":
        end += 4 + struct.unpack_from("<I", whole, end)[0]
    assert "cut short" in refuse(server, whole[:end], 400, "malformed_file")


@pytest.mark.parametrize("part", ["shp", "shx", "dbf"])
def test_a_shapefile_with_a_part_missing_or_cut_short_is_refused(server, part):
    parts = files.shapefile_parts()
    whole = parts.pop(f"zones.{part}")
    assert f".{part}" in refuse(server, zipped(parts), 400, "malformed_file").partition("lacks")[2][:24]
    for size in 10, len(whole) - 8:
        assert "cut short" in refuse(
            server, zipped({**parts, f"zones.{part}": whole[:size]}), 400, "malformed_file"
        )


def test_parts_of_different_shapefiles_are_refused(server):
    other = files.shapefile_parts(rows=[(files.GEOMETRIES["yard"], "yard")] * 3)
    mixed = zipped({**files.shapefile_parts(), "zones.dbf": other["zones.dbf"]})
    assert "2 shapes, but the .dbf has 3 records" in refuse(server, mixed, 400, "malformed_file")


def test_a_geodatabase_with_a_table_missing_or_cut_short_is_refused(server, tmp_path):
    parts = files.geodatabase_parts(tmp_path)
    table = max(name for name in parts if name.endswith(".gdbtable"))
    refuse(server, zipped({**parts, table: parts[table][:-20]}), 400, "malformed_file")
    del parts[table]
    assert server.put(LAYER, zipped(parts)).status in (400, 422)


@pytest.mark.parametrize(
    "body, cause",
    [
        (files.shapefile_parts()["zones.shp"], "send a ZIP archive"),
        (zipped({"zones.geojson": "{}"}), "holds no .shp"),
        (zipped(files.shapefile_parts(), zipfile.ZIP_BZIP2), "plain Deflate"),
        (b"AutoCAD Binary DXF\r\n\x1a\0", "ASCII DXF"),
        ('<?xml version="1.0"?><svg/>', "neither KML nor GML"),
    ],
    ids=["bare shp", "zipped GeoJSON", "bzip2", "binary DXF", "SVG"],
)
def test_what_cannot_be_read_says_what_to_send(server, body, cause):
    assert cause in refuse(server, body, 415, "unsupported_format")


def test_one_changed_coordinate_in_an_archive_is_noticed(server):
    stored = zipped(files.shapefile_parts(), zipfile.ZIP_STORED)
    damaged = stored.replace(struct.pack("<d", 25.4), struct.pack("<d", 26.4))
    assert "`zones.shp` in the ZIP archive is damaged" in refuse(server, damaged, 400, "malformed_file")


def declaring(archive, size):
    """The archive, with this as the inflated size of its first member."""
    changed = bytearray(archive)
    struct.pack_into("<I", changed, 22, size)
    struct.pack_into("<I", changed, archive.index(b"PK\1\2") + 24, size)
    return bytes(changed)


def test_an_archive_may_not_inflate_past_the_limit_or_its_own_word(server):
    archive = zipped({"zones.kml": bytes(1 << 20)})
    assert "more than 1073741824 bytes" in refuse(server, declaring(archive, 2**30 + 1), 422, "over_limit")
    assert "inflates past" in refuse(server, declaring(archive, 1000), 400, "malformed_file")


def test_a_fault_in_a_feature_names_it(server, tmp_path):
    rows = [(box(0, 0, 1, 1).wkb, "near"), (box(0, 0, 1e300, 1).wkb, "far")]
    body = files.geopackage(tmp_path, {"zones": ("name TEXT", rows)})
    assert refuse(server, body, 422, "bad_coordinate").startswith("feature 1: ")
    body = files.geopackage(tmp_path, {"zones": ("name TEXT", [rows[0], (rows[0][0][:-9], "cut")])})
    assert "feature 1: " in refuse(server, body, 400, "malformed_file")


def endless(folder):
    """A GeoPackage whose layer is a view that never gives a row."""
    script = """ALTER TABLE zones RENAME TO plain; CREATE VIEW zones AS
        WITH RECURSIVE steps(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM steps)
        SELECT fid, geom, name FROM steps CROSS JOIN plain WHERE n < 0"""
    return files.geopackage(folder, script=script)


def readers_of(server):
    found = subprocess.run(["pgrep", "-P", str(server.process.pid)], capture_output=True, text=True)
    return [Path("/proc", pid) for pid in found.stdout.split()]


def is_running(process):
    try:
        return "State:\tZ" not in (process / "status").read_text()
    except (FileNotFoundError, ProcessLookupError):
        return False


def begin_endless(server, folder):
    """Returns the connection, and the reader once it is in its sandbox."""
    connection = server.connect()
    connection.send("PUT", LAYER, endless(folder))
    (reader,) = wait_until(lambda: readers_of(server))
    wait_until(lambda: "NoNewPrivs:\t1" in (reader / "status").read_text())
    return connection, reader


@pytest.mark.parametrize(
    "flag, status, code", [("--import-timeout", 422, "reader_failed"), ("--timeout", 503, "timed_out")]
)
def test_a_reader_that_hangs_is_stopped(start, tmp_path, flag, status, code):
    server = start(flag, 1)
    assert flag in refuse(server, endless(tmp_path), status, code)
    assert not readers_of(server)


@pytest.mark.concurrent
def test_a_reader_delays_no_query_and_ends_with_its_client(start, tmp_path):
    server = start("--threads", 1, "--import-timeout", 600, "--timeout", 600, env={"TRIGON_NOTE": "secret"})
    connection, reader = begin_endless(server, tmp_path)
    assert b"secret" not in (reader / "environ").read_bytes()
    assert not [file for file in (reader / "fd").iterdir() if "socket" in os.readlink(file)]
    assert server.post("/v1/decompose", "POLYGON((0 0,1 0,0 1,0 0))").json()["regions"] == [0]
    connection.close()
    wait_until(lambda: not reader.exists())


def test_a_reader_ends_with_its_server(start, tmp_path):
    server = start()
    connection, reader = begin_endless(server, tmp_path)
    with connection:
        server.kill()
        wait_until(lambda: not is_running(reader))


def test_a_reader_that_crashes_costs_one_request(start, tmp_path):
    server = start()
    connection, reader = begin_endless(server, tmp_path)
    with connection:
        os.kill(int(reader.name), 9)
        assert "crashed" in connection.receive("PUT", LAYER).problem(422, "reader_failed")["detail"]
    assert server.put(LAYER, ARCHIVE).json(201)["regions"] == 2


def test_a_reader_is_held_to_its_memory(start):
    if b"san_init" in PROGRAM.read_bytes():
        pytest.skip("a sanitizer's shadow memory rules out the limit")
    server = start("--import-memory", "100M")
    topology = files.topojson()
    assert server.put(LAYER, topology).status == 201
    topology["arcs"].append([[0, 0]] * 1_000_000)
    assert "--import-memory" in refuse(server, topology, 422, None)


def record(kind, payload=b""):
    return struct.pack("=II", ord(kind), len(payload)) + payload


FEATURE = record("F", b"\0{}\0" + box(0, 0, 1, 1).wkb_hex.encode() + b"\0")


@pytest.mark.parametrize(
    "output, status, code, cause",
    [
        (FEATURE, 0, "reader_failed", "after 1 features"),
        (FEATURE + record("E"), 3, "reader_failed", "status 3"),
        (record("E") + FEATURE, 0, "reader_failed", "not a record"),
        (record("F", b'\0{},"admin":1\0\0'), 0, "reader_failed", "not a record"),
        (b"Segmentation fault\n", 0, "reader_failed", "not a record"),
        (b"", 127, "unsupported_format", "install the package libgdal"),
    ],
)
def test_the_server_does_not_trust_its_reader(start, tmp_path, output, status, code, cause):
    (tmp_path / "output").write_bytes(output)
    (tmp_path / "reader").write_text(f"#!/bin/sh\n/bin/cat {tmp_path}/output; exit {status}\n")
    (tmp_path / "reader").chmod(0o755)
    server = start("--import-program", tmp_path / "reader")
    assert cause in refuse(server, ARCHIVE, 415 if status == 127 else 422, code)


def test_without_the_reader_the_server_names_the_packages_and_reads_the_rest(start, tmp_path):
    server = start("--import-program", tmp_path / "absent")
    assert "libgdal-dev" in refuse(server, ARCHIVE, 415, "unsupported_format")
    assert server.put(LAYER, files.csv_text()).json()["regions"] == 2


def referring_files(folder, target):
    """Files that would have `target` read, be it a path or a URL."""
    entity = f'<!DOCTYPE a [<!ENTITY outer SYSTEM "{target}">]>'
    vrt = (
        '<OGRVRTDataSource><OGRVRTLayer name="secret">'
        f"<SrcDataSource>{target}</SrcDataSource></OGRVRTLayer></OGRVRTDataSource>"
    )
    link = zipfile.ZipInfo("zones.kml")
    link.external_attr = 0o120777 << 16
    schema = f'xsi:schemaLocation="urn:app {target}?SERVICE=WFS&amp;REQUEST=DescribeFeatureType"'
    yield vrt
    yield vrt + "<!-- opengis.net/gml -->"
    yield zipped({name: vrt for name in ("zones.vrt", "zones.gml")})
    yield zipped({link: target})
    yield zipped({f"../../..{target}": files.kml()})
    yield files.kml(
        f"<NetworkLink><Link><href>{target}</href></Link></NetworkLink><styleUrl>{target}#a</styleUrl>"
    )
    yield files.kml("<description>&outer;</description>", entity)
    yield files.gml("<app:note>&outer;</app:note>", entity)
    yield files.gml("<app:note>&outer;</app:note>", entity).replace("UTF-8", "ISO-8859-1").encode("latin-1")
    yield files.gml(f'<app:owner xlink:href="{target}#a"/>', attributes=schema)
    yield files.gml().replace("urn:ogc:def:crs:EPSG::4326", target)
    yield {**files.topojson(), "crs": {"type": "link", "properties": {"href": target, "type": "ogcwkt"}}}
    yield files.esri_json(spatialReference={"wkt": target}, exceededTransferLimit=True)
    yield files.dxf([(0, "INSERT"), (2, target), (10, 0), (20, 0)], [(0, "IMAGE"), (1, target)])
    yield zipped({**files.shapefile_parts(), "zones.prj": f"+init={target}:1"})
    script = f"""PRAGMA writable_schema = ON; DROP TABLE zones; INSERT INTO sqlite_master VALUES
        ('table', 'zones', 'zones', 0, 'CREATE VIRTUAL TABLE zones USING VirtualOGR(''{target}'')')"""
    yield files.geopackage(folder, script=script)


def test_a_file_that_refers_to_a_url_gets_nothing(server, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as mock:
        mock.setblocking(False)
        for body in referring_files(tmp_path, f"http://127.0.0.1:{mock.getsockname()[1]}/zones.kml"):
            assert server.put(LAYER, body).status < 500
            with pytest.raises(BlockingIOError):
                mock.accept()


def test_a_file_that_refers_to_another_gets_nothing(server, tmp_path):
    # Opening a pipe that has no writer never returns, so any attempt would end as a reader's timeout.
    os.mkfifo(tmp_path / "secret.kml")
    for body in referring_files(tmp_path, str(tmp_path / "secret.kml")):
        reply = server.put(LAYER, body)
        assert reply.status < 500 and b"reader_failed" not in reply.body


PROBE = r"""
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/socket.h>
#include <unistd.h>
void *GDALOpenEx(void) {
    printf("open %d create %d socket %d fork %d signal %d", open(FOLDER "/probe.c", O_RDONLY),
           creat(FOLDER "/made", 0600), socket(AF_INET, SOCK_STREAM, 0), fork(), kill(getpid(), 0));
    fflush(stdout);
    _exit(0);
}
"""


def run_program(folder, extension, body, **variables):
    (folder / "upload").write_bytes(body)
    with (folder / "upload").open("rb") as upload:
        command = [PROGRAM, extension, str(len(body)), str(2**30), "", ""]
        return subprocess.run(command, stdin=upload, capture_output=True, env=variables).stdout


def test_the_kernel_refuses_what_gdal_might_try(tmp_path):
    (tmp_path / "probe.c").write_text(PROBE)
    subprocess.run(["cc", "-shared", "-fPIC", f'-DFOLDER="{tmp_path}"', "probe.c"], cwd=tmp_path, check=True)
    variables = {"LD_PRELOAD": str(tmp_path / "a.out"), "ASAN_OPTIONS": "verify_asan_link_order=0"}
    assert (
        run_program(tmp_path, "zip", ARCHIVE, **variables) == b"open -1 create -1 socket -1 fork -1 signal -1"
    )


def test_the_reader_declares_a_system_only_if_the_file_states_one(tmp_path):
    def declared(extension, body):
        output = run_program(
            tmp_path, extension, body if isinstance(body, bytes) else json.dumps(body).encode()
        )
        kind, size = struct.unpack_from("=II", output)
        assert output.endswith(record("E"))
        return output[8:][:size].decode() if kind == ord("C") else None

    def with_prj(text):
        return declared("zip", zipped({**files.shapefile_parts(), "zones.prj": text}))

    assert with_prj(files.LONG_ISLAND) == "EPSG:2263"
    assert with_prj(files.LONG_ISLAND.replace("NAD_1983_StatePlane_New_York", "Ours")) == "EPSG:2263"
    assert with_prj(files.LONG_ISLAND.replace("-74.0", "-74.5")).startswith("PROJCRS[")
    assert declared("gpkg", files.geopackage(tmp_path, system=(27700, "EPSG", 27700))) == "EPSG:27700"
    assert (
        declared("esrijson", files.esri_json(spatialReference={"wkid": 102100, "latestWkid": 3857}))
        == "EPSG:3857"
    )
    assert declared("esrijson", files.esri_json(spatialReference={"wkid": 102100})) == "EPSG:3857"
    assert declared("zip", zipped(files.geodatabase_parts(tmp_path))) == "EPSG:4326"
    assert declared("esrijson", files.esri_json(spatialReference={"wkid": 54009})) == "ESRI:54009"
    assert declared("fgb", files.flatgeobuf(tmp_path)) == "EPSG:4326"
    assert declared("kml", files.kml().encode()) == declared("gml", files.gml().encode()) == "EPSG:4326"
    assert declared("zip", ARCHIVE) is None
    assert declared("gpkg", files.geopackage(tmp_path)) is None
    assert declared("gpkg", files.geopackage(tmp_path, system=(-1, "NONE", -1))) is None
    assert declared("topojson", files.topojson()) is None
    assert declared("esrijson", files.esri_json()) is None
    assert declared("dxf", files.dxf(files.dxf_polyline("0", files.YARD[0])).encode()) is None

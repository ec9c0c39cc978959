"""Files as their makers publish them, each compared with a reading that does not use GDAL."""

import itertools
import json
import sqlite3
from contextlib import closing

import shapefile
import shapely.wkb
from shapely.geometry import mapping

from files import polygons_of

LAYER = "/v1/layers/published"


def download(server, path, query):
    reply = server.put(f"{LAYER}?{query}", path.read_bytes())
    assert reply.status in (200, 201) and not reply.headers["Trigon-Warnings"], reply.body
    return server.get(f"{LAYER}/regions").json()["features"]


def as_lists(geometry):
    return json.loads(json.dumps(polygons_of(geometry)))


def match(server, x, y):
    return server.get(f"{LAYER}/locate?x={x}&y={y}").json()["match"]


def test_the_boroughs_of_new_york_as_a_shapefile(server, published):
    path = published("nybb_16a.zip")
    features = download(server, path, "id_property=BoroName")
    with shapefile.Reader(str(path)) as reader:
        assert [feature["properties"] for feature in features] == [row.as_dict() for row in reader.records()]
        for feature, shape in zip(features, reader.shapes()):
            assert as_lists(feature["geometry"]) == as_lists(shape.__geo_interface__)
    assert match(server, 988_200, 211_900) == "Manhattan"
    assert server.get(LAYER).json()["crs"] == "EPSG:2263"
    assert server.get(f"{LAYER}/locate?lon=-73.7781&lat=40.6413").json()["match"] == "Queens"


def test_the_world_as_a_geopackage(server, published):
    path = published("world_map.gpkg")
    assert "countries" in server.put(LAYER, path.read_bytes()).problem(422, "unusable")["detail"]
    features = download(server, path, "source_layer=countries&id_property=NAME")
    with closing(sqlite3.connect(f"file:{path}?immutable=1", uri=True)) as database:
        rows = database.execute("SELECT name, geom FROM countries ORDER BY fid").fetchall()
    assert [feature["properties"]["NAME"] for feature in features] == [name for name, _ in rows]
    for feature, (_, blob) in zip(features, rows):
        assert as_lists(feature["geometry"]) == as_lists(mapping(shapely.wkb.loads(blob[40:])))
    assert match(server, 2.35, 48.85) == "France"


def test_the_counties_of_the_united_states_as_topojson(server, published):
    path = published("counties-10m.json")
    assert "counties, states, nation" in server.put(LAYER, path.read_bytes()).problem(422)["detail"]
    features = download(server, path, "source_layer=counties")
    topology = json.loads(path.read_bytes())
    (x_scale, y_scale), (x_start, y_start) = (topology["transform"][name] for name in ("scale", "translate"))
    arcs = []
    for steps in topology["arcs"]:
        xs, ys = (itertools.accumulate(axis) for axis in zip(*steps))
        arcs.append({(x * x_scale + x_start, y * y_scale + y_start) for x, y in zip(xs, ys)})
    counties = topology["objects"]["counties"]["geometries"]
    assert len(features) == len(counties) > 3000
    for feature, county in zip(features, counties):
        assert (feature["id"], feature["properties"]["name"]) == (county["id"], county["properties"]["name"])
        polygons = polygons_of({**county, "coordinates": county["arcs"]})
        expected = [set().union(*(arcs[max(arc, ~arc)] for arc in ring)) for ring in sum(polygons, [])]
        rings = [set(map(tuple, ring)) for ring in sum(polygons_of(feature["geometry"]), [])]
        # GDAL drops some of the rings that have shrunk to a point or a line.
        assert [ring for ring in rings if len(ring) > 2] == [ring for ring in expected if len(ring) > 2]
    assert match(server, -87.63, 41.88) == "17031"

"""The playground brings degrees onto a projected layer."""

import json

import pyproj
import pytest
from shapely.geometry import LineString, box

from contract import ROOT
from playground import feature
from shapes import collection

pytestmark = pytest.mark.playground

BOROUGHS = ROOT / "docs" / "examples" / "boroughs.zip"


def site_on(datum):
    """A square of 2 km round 33.25 E, 12.5 N, in a system that has no code."""
    wkt = pyproj.CRS(f"+proj=aeqd +lat_0=12.5 +lon_0=33.25 {datum}").to_wkt("WKT1_ESRI")
    square = feature(box(-1000, -1000, 1000, 1000), name="Site")
    return {**collection(square), "crs": {"type": "name", "properties": {"name": wkt}}}


def test_a_system_with_no_code_takes_points_routes_and_shapes(visit, server, save):
    page = visit(server)
    page.drop(save(site_on("+datum=WGS84")), save("lon,lat\n33.251,12.5\n33.3,12.5\n", "points.csv"))
    assert [row[0] for row in page.table()[1:]] == ["Site", ""]
    page.go("Route")
    page.drop(save(feature(LineString([(33.2, 12.5), (33.3, 12.5)]))))
    assert page.facts()["Site"] == "2 km"
    page.go("Shares")
    page.drop(save(feature(box(33.25, 12.499, 33.251, 12.501))))
    assert page.facts()["Site"].startswith("100%")


def test_an_unknown_shift_between_datums_is_told(visit, server, save):
    page = visit(server)
    page.drop(save(site_on("+ellps=intl")), save("lon,lat\n33.251,12.5\n", "points.csv"))
    assert "points.csv: No shift between the two datums" in page.text("warnings")
    for view in ("Route", "Shares"):
        page.go(view)
        page.drop(save(feature(LineString([(33.2, 12.5), (33.3, 12.5)])), "road.json"))
        assert "road.json: No shift between the two datums" in page.text("warnings")


def test_typed_degrees_are_converted(visit, server):
    page = visit(server)
    page.drop(BOROUGHS)
    page.enter([-73.968, 40.785], [1000000, 175000])
    assert [row[0] for row in page.table()[1:]] == ["Manhattan", "Brooklyn"]


def test_a_point_off_the_projection_matches_nothing(visit, server, save):
    page = visit(server)
    page.drop(BOROUGHS, save("x,y\n0,-90\n-73.968,40.785\n", "points.csv"))
    assert [row[:3] for row in page.table()[1:]] == [["", "0", "-90"], ["Manhattan", "-73.968", "40.785"]]
    assert "only those that match are drawn" in page.text("warnings")
    assert page.download("The tagged file")[1].splitlines()[1:] == [b"0,-90,", b"-73.968,40.785,Manhattan"]
    page.choose("colouring", "count")
    (total,) = json.loads(page.download("The totals, as GeoJSON")[1])["features"]
    assert total["properties"] == {"match": "Manhattan", "count": 1}

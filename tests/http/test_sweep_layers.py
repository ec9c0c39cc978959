"""Shapes swept through a layer meet its regions as they meet the same shapes."""

import random

import pytest
from shapely.geometry import LineString, MultiPoint, Point

from shapes import box, collection, feature, polygon
from sweeping import AREAS, core_of, cross, edges_of, lattice_geometry, radius_of
from test_sweep import check_contact, collisions, lattice_scene, loose_scene, rounded_lattice_scene

LAYER = "/v1/layers/level"
RAY = {"geometry": "POINT(0 0)", "translation": [10, 0]}


def load(server, *features, query=""):
    server.delete(LAYER)
    assert server.put(LAYER + query, collection(*features)).status == 201


def sweep(server, shapes, **options):
    return server.post(LAYER + "/collide", {"shapes": shapes, **options}).json()


def block(name, *sides):
    return feature(polygon(box(*sides)), name)


def disc(name, centre, **radius):
    return {**feature({"type": "Point", "coordinates": centre}, name), **radius}


def test_regions_come_in_order_of_time(server):
    load(server, block("far", 8, -1, 9, 1), block("near", 2, -1, 3, 1))
    reply = sweep(server, [RAY], contacts=True)
    assert reply["matches"] == [["near", "far"]]
    assert [(hit["time"], hit["point"]) for hit in reply["contacts"][0]] == [(0.2, [2, 0]), (0.8, [8, 0])]
    reply = sweep(server, [RAY, {**RAY, "position": [0, 5]}], contacts=True, match="first")
    assert reply["matches"] == ["near", None]
    assert (reply["contacts"][0]["normal"], reply["contacts"][1]) == ([-1, 0], None)


@pytest.mark.parametrize(
    "mover",
    [
        {"geometry": box(-1, 0, 0, 1)},
        {"circle": {"center": [-0.5, 0.5], "radius": 0.5}},
        {"geometry": "LINESTRING(-0.5 0.5,-0.5 1.5)", "radius": 0.5},
        {"geometry": "LINESTRING(0 0,0 1)"},
    ],
)
def test_a_shape_slides_over_seams_until_a_wall_stops_it(server, mover):
    load(server, block("wall", 5, 0, 6, 3), *(block(x, x, -1, x + 2, 0) for x in (-2, 0, 2)))
    shapes = [{**mover, "translation": [10, 0]}]
    reply = sweep(server, shapes, contacts=True)
    assert reply["matches"] == [[-2, 0, 2, "wall"]]
    assert [hit["touching"] for hit in reply["contacts"][0]] == [True, True, True, False]
    assert [hit["normal"] for hit in reply["contacts"][0]] == [[0, 1], [0, 1], [0, 1], [-1, 0]]
    assert reply["contacts"][0][-1]["time"] == 0.5
    assert sweep(server, shapes, match="first")["matches"] == ["wall"]
    assert sweep(server, shapes, boundary="exclude")["matches"] == [["wall"]]


def load_lattice(server, generator):
    """Polygons, circles and invalid polygons, in several segments with tombstones. Returns them as shapes."""
    geometries = [lattice_geometry(generator, kind, 6) for kind in AREAS * 4]
    geometries += [
        polygon([[-4, -4], [0, 0], [0, -4], [-4, 0]]),
        polygon([[-4, 1], [-2, 1], [0, 1], [-2, 1], [-2, 3]]),
        {"type": "MultiPolygon", "coordinates": [[box(1, -4, 2, -1)], [box(2, -4, 3, -1)]]},
    ]
    circles = [
        {"center": [-3, 5], "radius": 1},
        {"center": [5, -2], "radius": 1.5},
        {"center": [0, -1], "radius": 0},
    ]
    features = [feature(geometry, index) for index, geometry in enumerate(geometries)]
    features += [
        disc(len(geometries) + i, each["center"], radius=each["radius"]) for i, each in enumerate(circles)
    ]
    load(server, block(0, -9, -9, 9, 9), *features[1:])
    assert server.put(LAYER + "/regions/0", features[0]).status == 200
    return [{"geometry": geometry} for geometry in geometries] + [{"circle": each} for each in circles]


def may_be_squeezed(item, regions):
    """Whether a point, or a line along its move, passes a vertex where two rings meet or one meets itself."""
    step = item.get("translation", (0, 0))
    if radius_of(item) or not any(step) or core_of(item).area:
        return False
    paths = [
        LineString([end, (end[0] + step[0], end[1] + step[1])]).union(MultiPoint([p, q]).convex_hull)
        for p, q in edges_of(core_of(item))
        if cross(step, (q[0] - p[0], q[1] - p[1])) == 0
        for end in (p, q)
    ]
    edges = [edge for each in regions if "geometry" in each for edge in edges_of(core_of(each))]
    met = {p for p, _ in edges if any(path.intersects(Point(p)) for path in paths)}
    return any(sum(LineString(edge).intersects(Point(p)) for edge in edges) > 2 for p in met)


@pytest.mark.parametrize("scene", [lattice_scene, rounded_lattice_scene, loose_scene])
@pytest.mark.parametrize("options", [{}, {"contacts": True}, {"contacts": True, "within": 1}])
def test_regions_are_met_as_shapes_are(server, scene, options):
    generator = random.Random(len(options))
    regions, shapes = load_lattice(server, generator), scene(generator, 160)
    pairs = [[region, len(regions) + index] for index in range(len(shapes)) for region in range(len(regions))]
    expected = [{} for _ in shapes]
    for hit in collisions(server, regions + shapes, pairs=pairs, **options):
        expected[hit["b"] - len(regions)][hit["a"]] = hit
    kept = [index for index, each in enumerate(shapes) if not may_be_squeezed(each, regions)]
    assert len(kept) > 100
    shapes, expected = [shapes[index] for index in kept], [expected[index] for index in kept]
    reply = sweep(server, shapes, **options)
    firsts = sweep(server, shapes, match="first", **options)["matches"]
    for index, (matches, hits) in enumerate(zip(reply["matches"], expected)):
        assert sorted(matches) == sorted(hits), shapes[index]
        times = [hits[region]["time"] for region in matches]
        assert times == pytest.approx(sorted(times), abs=1e-7), (shapes[index], matches, times)
        stops = [region for region in matches if not hits[region]["touching"]]
        gaps = [hits[region].get("distance", 0) for region in stops]
        assert firsts[index] in (
            [region for region, gap in zip(stops, gaps) if gap == 0][:1]
            or [region for region, gap in zip(stops, gaps) if gap < min(gaps) + 1e-12]
            or [None]
        )
        for region, contact in zip(matches, reply["contacts"][index] if options else []):
            for name in ("touching", "time", "distance", "depth"):
                assert contact.get(name) == pytest.approx(hits[region].get(name), abs=1e-7), (
                    regions[region],
                    shapes[index],
                )
            if region not in (12, 13, 14):  # which GEOS cannot measure
                check_contact(regions[region], shapes[index], contact)


def test_still_shapes_keep_layer_order(server):
    load(server, block("beside", 1, 0, 2, 1), block("near", 3, 0, 4, 1), block("under", 0, 0, 1, 1))
    shapes = [{"geometry": box(0, 0, 1, 1)}, {"geometry": "POINT(2.75 0)"}]
    assert sweep(server, shapes, within=2)["matches"] == [["beside", "near", "under"]] * 2
    assert sweep(server, shapes, match="first")["matches"] == ["beside", None]
    assert sweep(server, shapes, match="first", boundary="exclude", within=2)["matches"] == ["under", "near"]


def test_features_are_shapes_and_keep_their_collection_s_system(server):
    load(server, block("east", 10, 0, 11, 1))
    features = collection(disc(0, [8, 0], radius=2), disc(1, [8, 0], radius=1), feature(None))
    assert sweep(server, features)["matches"] == [["east"], [], []]
    mercator = {
        **collection(disc(0, [1.17e6, 5e4])),
        "crs": {"type": "name", "properties": {"name": "EPSG:3857"}},
    }
    assert sweep(server, mercator)["matches"] == [["east"]]
    reply = server.post(LAYER + "/collide", {"shapes": collection(disc(0, [8, 0], radius_m=2))})
    assert reply.problem(422)["pointer"] == "/shapes/features/0/radius_m"
    server.post(LAYER + "/collide", {"shapes": collection(polygon(box(0, 0, 1, 1)))}).problem(400)


@pytest.mark.parametrize(
    "name, member, options",
    [
        ("translation", {"translation": [1, 0]}, {}),
        ("radius", {"radius": 1}, {}),
        ("within", {}, {"within": 1}),
        ("contacts", {}, {"contacts": True}),
    ],
)
def test_lengths_are_refused_in_another_system_and_among_circles_in_metres(server, name, member, options):
    load(server, feature(polygon(box(0, 0, 1, 1)), "land", kind="area"), disc("depot", [5, 5], radius_m=100))
    request = {"shapes": [{"geometry": "POINT(0.5 0.5)", **member}], **options}
    assert f"`{name}`" in server.post(LAYER + "/collide", request).problem(422, "unusable")["detail"]
    request["where"] = {"kind": "area"}
    assert sweep(server, **request, crs="EPSG:4326")["matches"] == [["land"]]
    reply = server.post(LAYER + "/collide", {**request, "crs": "EPSG:3857"})
    assert f"`{name}`" in reply.problem(422, "unusable")["detail"]


def test_sweeps_and_distances_cross_the_antimeridian(server):
    load(
        server,
        block("west", -178, -1, -177, 1),
        block("across", 179, -1, -179, 1),
        query="?antimeridian=wrap",
    )
    for mover in ({"geometry": "POINT(175 0)"}, {"geometry": box(534, -0.5, 535, 0.5)}):
        reply = sweep(server, [{**mover, "translation": [10, 0]}], contacts=True)
        assert reply["matches"] == [["across", "west"]]
        assert [(hit["time"], hit["point"][0]) for hit in reply["contacts"][0]] == [(0.4, 179), (0.7, -178)]
    reply = sweep(server, [{"geometry": "POINT(178 0)", "radius": 0.5}], within=4, contacts=True)
    assert [hit["closest"] for hit in reply["contacts"][0]] == [
        [[-178, 0], [178.5, 0]],
        [[179, 0], [178.5, 0]],
    ]
    server.post(LAYER + "/collide", {"shapes": [{**RAY, "translation": [400, 0]}]}).problem(422, "over_limit")


def test_empty_layers_and_shapes_meet_nothing(server):
    load(server)
    assert sweep(server, [RAY], contacts=True, within=1)["contacts"] == [[]]
    load(server, block("near", 2, -1, 3, 1))
    assert sweep(server, [{**RAY, "geometry": "POINT EMPTY"}], contacts=True, within=9)["matches"] == [[]]
    assert sweep(server, [], contacts=True)["contacts"] == []

"""The options of a GET of regions, held against GEOS."""

import math
import random

import pytest
import shapely.geometry as geos

from shapes import box, collection, feature, multipolygon, polygon, star

RADIUS = 6378137


def pages(server, target):
    while target:
        page = server.get(target).json()
        yield page["features"]
        target = page.get("next")


def ids(server, target):
    return [region["id"] for page in pages(server, target) for region in page]


def random_region(generator, id):
    x, y = generator.randrange(20), generator.randrange(20)
    triangle = polygon([[x, y], [x + generator.randint(1, 6), y], [x, y + generator.randint(1, 6)], [x, y]])
    frame = polygon(box(x, y, x + 7, y + 7), box(x + 1, y + 1, x + 6, y + 6))
    return feature(generator.choice([triangle, frame]), id, rank=id % 3, name='a "b" & é')


def test_a_box_finds_what_geos_does_in_an_edited_layer(server):
    generator = random.Random(1)
    regions = {id: random_region(generator, id) for id in range(300)}
    server.put("/v1/layers/plots", collection(*regions.values())).json(201)
    puts = {id: random_region(generator, id) for id in range(1, 340, 10)}
    server.patch("/v1/layers/plots", {"put": list(puts.values()), "delete": list(range(0, 300, 10))}).json()
    regions = {id: geos.shape(region["geometry"]) for id, region in {**regions, **puts}.items() if id % 10}
    for _ in range(60):
        x, y = generator.randrange(-4, 56) / 2, generator.randrange(-4, 56) / 2
        far = x + generator.choice([0, 0.5, 8]), y + generator.choice([0, 0.5, 8])
        window = geos.MultiPoint(box(x, y, *far)).convex_hull
        expected = [id for id, region in regions.items() if region.intersects(window)]
        target = f"/v1/layers/plots/regions?bbox={x},{y},{far[0]},{far[1]}&limit={generator.randint(5, 60)}"
        assert ids(server, target) == expected
        filters = "&where.rank.gte=1&where.name=a+%22b%22+%26+%C3%A9"
        assert ids(server, target + filters) == [id for id in expected if id % 3]


@pytest.mark.parametrize("options", ["", "&bbox=-1,-1,99,99"])
def test_edits_between_pages_skip_and_repeat_nothing(server, options):
    generator = random.Random(2)
    server.put("/v1/layers/paged", collection(*(random_region(generator, id) for id in range(50))))
    seen = []
    for page in pages(server, f"/v1/layers/paged/regions?limit=5&geometry=false&fields=rank{options}"):
        assert len(page) == 5 and all(region["geometry"] is None for region in page)
        assert [region["properties"] for region in page] == [{"rank": region["id"] % 3} for region in page]
        seen += [region["id"] for region in page]
        patch = {"delete": seen[-2:], "put": [random_region(generator, id) for id in (0, 47)]}
        assert len(seen) == 50 or server.patch("/v1/layers/paged", patch).status == 200
    assert seen == list(range(50))


def test_ids_alone_come_in_order_of_index(server):
    regions = server.get("/v1/layers/world/regions?geometry=false&fields=id").json()["features"]
    assert all(region["properties"] == {} for region in regions)
    point = "/v1/layers/world/locate?x=2.35&y=48.85&select="
    assert (
        regions[server.get(point + "index").json()["match"]]["id"] == server.get(point + "id").json()["match"]
    )


def test_a_box_goes_round_a_layer_that_wraps(server):
    spans = {"west": (170, 175), "across": (179, -179), "east": (-175, -170), "home": (-5, 5)}
    regions = [feature(polygon(box(west, 0, east, 5)), id) for id, (west, east) in spans.items()]
    server.put("/v1/layers/globe?antimeridian=wrap", collection(*regions)).json(201)
    metres = RADIUS * math.pi / 180
    for options, expected in {
        "174,1,-174,2": ["west", "across", "east"],
        "176,1,186,2": ["across", "east"],
        "-171,1,171,2": ["west", "east", "home"],
        "719,1,721,2": ["home"],
        "-400,-100,400,100": list(spans),
        "0,95,1,96": [],
        "-5e7,1,5e7,2&crs=EPSG:3857": list(spans),
        f"{176 * metres},1,{186 * metres},1e5&crs=EPSG:3857": ["across", "east"],
    }.items():
        assert ids(server, f"/v1/layers/globe/regions?bbox={options}") == expected, options


def test_a_box_is_in_crs_or_else_in_the_system_of_the_reply(server):
    server.put("/v1/layers/empty?crs=EPSG:2263", collection()).json(201)
    assert ids(server, "/v1/layers/empty/regions?bbox=-180,-90,180,90&crs=EPSG:4326") == []
    regions = [feature(polygon(box(x, 51, x + 0.5, 51.5)), x) for x in range(-3, 1)]
    server.put("/v1/layers/grid?crs=EPSG:4326&to_crs=EPSG:32630", collection(*regions)).json(201)
    for options, expected in {
        "bbox=-1.6,50,-0.9,51.01&crs=EPSG:4326": [-2, -1],
        "bbox=-1.6,50,-0.9,51.01&to_crs=EPSG:4326": [-2, -1],
        "bbox=-1.6,50,-0.9,51.01&crs=EPSG:4326&to_crs=EPSG:3857": [-2, -1],
        "bbox=-1.49,50,-1.01,52&crs=EPSG:4326": [],
        "bbox=-180,-90,180,90&crs=EPSG:4326": [-3, -2, -1, 0],
        "bbox=100,0,120,10&crs=EPSG:4326": [],
        "bbox=499000,5e6,501000,6e6": [-3],
    }.items():
        assert ids(server, f"/v1/layers/grid/regions?{options}") == expected, options
    assert (
        server.get("/v1/layers/grid/regions?bbox=-3,50,0,52").headers["Trigon-Warnings"]
        == "looks_like_degrees"
    )


@pytest.mark.parametrize("tolerance", [1e-3, 0.2, 50])
def test_a_simplified_ring_is_a_ring_of_its_own_vertices_within_the_tolerance(server, tolerance):
    generator = random.Random(3)
    circle = [[math.cos(step / 100), math.sin(step / 100), step] for step in range(628)]
    rings = [ring + ring[:1] for ring in [circle, *(star(generator, count) for count in (3, 4, 40, 300))]]
    line = {"type": "LineString", "coordinates": circle}
    point = {"type": "Point", "coordinates": [1, 2]}
    mixed = {"type": "GeometryCollection", "geometries": [line, point, polygon(rings[0])]}
    server.put("/v1/layers/drawn", collection(feature(multipolygon(*rings)), feature(mixed), feature(None)))
    first, second, third = server.get(f"/v1/layers/drawn/regions?simplify={tolerance}").json()["features"]
    assert server.get(f"/v1/layers/drawn/regions/1?simplify={tolerance}").json() == second
    short_line, same_point, short_polygon = second["geometry"]["geometries"]
    assert same_point == point and third["geometry"] is None
    shorts = [part[0] for part in first["geometry"]["coordinates"]] + short_polygon["coordinates"]
    assert all(len(ring) >= 4 and geos.Polygon(ring).convex_hull.area > 0 for ring in shorts)
    for whole, short in zip([*rings, rings[0], circle], [*shorts, short_line["coordinates"]], strict=True):
        rest = iter(whole)
        assert all(vertex in rest for vertex in short) and (short[0], short[-1]) == (whole[0], whole[-1])
        assert max(geos.LineString(short).distance(geos.Point(vertex)) for vertex in whole) <= tolerance
        assert len(short) <= len(geos.LineString(whole).simplify(tolerance, False).coords) + 2


def test_a_simplified_region_wraps_as_it_did(server):
    south = [[(x + 180) % 360 - 180, 0] for x in range(-20, 200, 10)]
    server.put("/v1/layers/long?antimeridian=wrap", polygon(south + [[x, 9] for x, _ in reversed(south)]))
    short = server.get("/v1/layers/long/regions?simplify=5").json()
    assert len(short["features"][0]["geometry"]["coordinates"][0]) < len(south)
    server.put("/v1/layers/short?antimeridian=wrap", short).json(201)
    points = {"points": [[x, 4.5] for x in range(-175, 180, 10) if x not in (-15, -175)]}
    before, after = (server.post(f"/v1/layers/{name}/locate", points).json() for name in ("long", "short"))
    assert before["matches"] == after["matches"]


def test_one_region_takes_the_options_that_suit_it(server):
    target = "/v1/layers/world/regions/43?"
    region = server.get(target + "fields=name&geometry=false&where.name=France").json()
    assert region == {"type": "Feature", "id": 43, "properties": {"name": "France"}, "geometry": None}
    server.get(target + "where.name=Spain").problem(404, "region_not_found")
    server.get(target + "limit=1").problem(400, "unknown_option")


@pytest.mark.parametrize(
    "option",
    "bbox= bbox=1,2,3 bbox=1,2,3, bbox=1,2,3,4,5 bbox=1,2,3,nan bbox=1,2,3,1e99 bbox=3,2,1,4 "
    "bbox=1,4,3,2 limit=0 after=-1 after=0.5 simplify=-1 geometry=no fields=absent "
    "where.absent=1 crs=EPSG:3857".split(),
)
def test_a_bad_option_is_named(server, option):
    problem = server.get(f"/v1/layers/world/regions?{option}").json(400)
    assert option.split("=")[0].split(".")[0] in problem["detail"]

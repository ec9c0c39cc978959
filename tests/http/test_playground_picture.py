"""The playground's picture agrees with its answer."""

import json
import signal

import pyproj
import pytest
from shapely.geometry import Point, Polygon, box


import scrape
from playground import BLANK, END, GREY, HOME, RED, feature
from shapes import collection

pytestmark = pytest.mark.playground


@pytest.fixture
def show(visit, start):
    """show(regions, query) gives a server with that layer, and a page that shows it with no points."""

    def show_layer(regions, query=""):
        server = start()
        server.put(f"/v1/layers/zones{query}", regions).json(201)
        page = visit(server)
        page.press("clear")
        return server, page

    return show_layer


def test_the_region_that_matches_lies_on_top(show):
    _, page = show(
        collection(feature(box(4, 4, 6, 6), zone="centre"), feature(box(0, 0, 10, 10), zone="city"))
    )
    page.enter([5, 4.2])
    assert page.text("headline") == "centre"
    assert page.colour_at([5.5, 5.8]) not in (GREY, BLANK) and page.colour_at([2, 2]) == GREY


@pytest.mark.parametrize(
    "rings, inside, outside",
    [
        (
            [[[177, -19], [-178, -19], [-178, -16], [177, -16]]],
            [[178, -17], [181, -17]],
            [[182.2, -17], [176.8, -17]],
        ),
        ([[[0, 70], [120, 70], [-120, 70]]], [[-170, 80], [60, 80]], [[60, 60], [179, 60]]),
        (
            [[[0, 40], [120, 40], [-120, 40]], [[60, 70], [-60, 70], [179, 70]]],
            [[-170, 55], [90, 55]],
            [[-170, 80], [90, 80], [90, 30]],
        ),
        ([[[-180, -40], [180, -40], [180, 40], [-180, 40]]], [[-170, 0], [0, 0]], [[0, 60]]),
    ],
    ids=["across", "pole", "band", "cut"],
)
def test_a_wrapped_layer_is_drawn_where_it_matches(show, rings, inside, outside):
    server, page = show({"type": "Polygon", "coordinates": rings}, "?antimeridian=wrap")
    matches = server.post("/v1/layers/zones/locate", {"points": inside + outside}).json()["matches"]
    assert matches == [0] * len(inside) + [None] * len(outside)
    assert [page.colour_at(point) for point in inside + outside] == [
        BLANK if m is None else GREY for m in matches
    ]


def test_a_circle_in_metres_is_drawn_to_its_rim(show):
    _, page = show({**feature(Point(10, 60)), "radius_m": 2000})
    for bearing in (0, 90):
        rim = [pyproj.Geod(ellps="WGS84").fwd(10, 60, bearing, metres)[:2] for metres in (1900, 2100)]
        assert [page.colour_at(point) for point in rim] == [GREY, BLANK]


def test_a_large_layer_is_drawn_a_view_at_a_time(show):
    cells = [feature(box(x, y, x + 0.8, y + 0.8), name=f"{x} {y}") for x in range(200) for y in range(120)]
    server, page = show(collection(*cells))
    assert "Zoom in" in page.text("caption")
    server.delete("/v1/layers/zones/regions/0")
    page.enter([190.1, 60.1])
    page.send("dispatchMouseEvent", "mouseWheel", page.pixel_of([190, 60]), deltaX=0, deltaY=-1000)
    page.settle()
    assert page.text("caption") == "" and page.text("headline") == "190 60"
    assert page.colour_at([190.5, 60.3]) not in (GREY, BLANK) and page.colour_at([191.4, 59.4]) == GREY


def test_a_large_file_is_sent_once_and_comes_back_simplified(visit, start, save):
    server = start()
    page = visit(server)
    page.drop(save(json.dumps(feature(Point(0, 0).buffer(1, 32_000), name="Disc"))))
    for point in ([0, 0], [0.5, 0]):
        page.click(point)
    assert page.text("headline") == "Disc" and page.colour_at([-0.9, 0]) not in (GREY, BLANK)
    entries = page.driver.execute_script("return performance.getEntriesByType('resource')")
    assert max(entry["decodedBodySize"] for entry in entries) < 50_000
    assert scrape.metrics(server)[scrape.requests("POST", "/v1/layers", 200)] == 2, "the sample, and the file"
    assert len(page.text("curl")) < 1000


def test_flush_squares_touch_after_a_quarter_turn(visit, server):
    page = visit(server, "collide")
    page.draw("a", [0.1, 0.2], [0.4, 0.2], [0.4, 0.5], [0.1, 0.5])
    page.draw("b", [0.4, 0.2], [0.7, 0.2], [0.7, 0.5], [0.4, 0.5])
    for degrees in (90, -90, 180):
        script = "arguments[0].value = arguments[1]; arguments[0].dispatchEvent(new Event('input'))"
        page.driver.execute_script(script, page["turn"], degrees)
        page.settle()
        assert (page.text("turn-value"), page.text("headline")) == (f"{degrees}°", "Touching")


def test_no_push_is_offered_while_a_reply_is_pending(visit, start):
    server = start()
    page = visit(server, "collide")
    assert page["push"].is_enabled()
    server.process.send_signal(signal.SIGSTOP)
    try:
        page["turn"].send_keys(END)
        page.point_at((100, 100))
        assert not page["push"].is_enabled() and not page.painted(RED)
    finally:
        server.process.send_signal(signal.SIGCONT)
    page.settle()
    assert page["push"].is_enabled()


def test_a_large_shape_stays_on_the_server_while_the_other_moves(visit, server, save):
    page = visit(server, "collide")
    page.open("a", save(json.dumps(feature(Point(0, 0).buffer(10, 5000)))))
    page.draw("b", [9, -1], [11, -1], [11, 1], [9, 1])
    assert (page.text("headline"), page.facts()["Depth"]) == ("Overlapping", "1")
    assert len(page.request()["shapes"]) == 1


def test_regions_go_by_their_names_even_if_those_repeat(show):
    bow_tie = Polygon([(5, 0), (9, 4), (9, 0), (5, 4)])
    regions = [
        feature(box(0, 0, 4, 4), colour="red", name="Park"),
        feature(bow_tie, colour="blue", name="Park"),
    ]
    _, page = show(collection(*regions))
    page.enter([1, 1])
    assert page.text("headline") == "Park" and page.colour_at([8.5, 2]) == GREY != page.colour_at([3, 3])
    assert page.text("warnings").startswith("Park, at 7, 2: Its outline crosses")


def test_the_menu_follows_the_server_and_a_deleted_layer_is_not_drawn(show):
    server, page = show(feature(box(0, 0, 4, 4)))
    server.put("/v1/layers/later", feature(box(0, 0, 2, 2), name="Later")).json(201)
    server.delete("/v1/layers/zones")
    page.enter([1, 1])
    assert "deleted" in page.problem() and page.text("status") == "" and not page.picture().any()
    page.choose("layer", "later")
    assert page.text("headline") == "Later" and not page["problem"].is_displayed()


def test_the_sliders_refine_a_large_shape_and_say_when_they_cannot(visit, server, save):
    page = visit(server, "mesh")
    page.drop(save(json.dumps(feature(Point(0, 0).buffer(1, 14_000)))))
    refined = page.text("headline")
    assert float(page.facts()["Smallest angle"].removesuffix("°")) >= 22 and page.text("remark") == ""
    page.type("angle", HOME)
    assert page.text("headline") == "55,998 triangles" != refined
    page.drop(save({"outline": [[0, 0], [9, 0], [9, 9], [0, 9]], "max_vertices": 10}))
    page.type("size", END)
    assert "stopped at the limit of 10 vertices" in page["remark"].text


def test_a_layer_across_the_antimeridian_fills_the_map(show):
    ring = [[170, -20], [-170, -20], [-170, -10], [170, -10]]
    _, page = show({"type": "Polygon", "coordinates": [ring]}, "?antimeridian=wrap")
    assert page.painted(GREY[:6]) > 200_000


def test_a_circle_collides_to_its_rim(visit, server, save):
    page = visit(server, "collide")
    page.draw("a", [2, -5], [9, -5], [9, 5], [2, 5])
    page.open("b", save({**feature(Point(0, 0)), "radius": 3}))
    assert (page.text("headline"), page.facts()["Depth"]) == ("Overlapping", "1")
    assert page.colour_at([0.5, 2]) != BLANK
    page.open("b", save(collection(*[{**feature(Point(0, 0)), "radius": radius} for radius in (1, 2)])))
    assert "the same `radius`" in page.problem()

"""The playground in a real browser. Screenshots of its views are left beside the binary."""

import json
import re
import signal

import numpy
import pytest
from shapely.geometry import Point, Polygon, box, mapping, shape

from harness import BINARY, WORLD, wait_until
from playground import BACKSPACE, BLUE, END, ENTER, ESCAPE, HOME, LEFT, RED, feature, in_both_browsers, placed

pytestmark = pytest.mark.playground

VIEWS = ["locate", "route", "shares", "decompose", "collide", "mesh"]
MARKUP = "<img src=x onerror=alert(1)>'\"$(echo ran)`echo ran`\\ &amp; 東京"
UTM = [500000, 5400000]
NOTCHED = numpy.array([[0, 0], [4, 0], [4, 3], [2, 1], [0, 3]])


@pytest.mark.parametrize("view", VIEWS)
@in_both_browsers
def test_a_view_opens_on_a_result_that_its_command_repeats(browser, visit, server, view):
    page = visit(server, view)
    page.driver.save_screenshot(str(BINARY.parent / f"playground-{view}-{page.driver.name}.png"))
    assert page.text("status") == "200 OK" and not page["problem"].is_displayed()
    assert page.picture()[:, :, 3].mean() > 255 / 10, "a tenth of the canvas is painted"
    assert re.search(r"compute \d+\.\d+", page.text("timing"))
    assert browser.run_shell(page.text("curl")) == page.text("reply")
    assert page.driver.name == "firefox" or page.copied() == page.text("curl")
    assert page["samples"].text.startswith("Only a sample")
    fetched = page.driver.execute_script("return performance.getEntriesByType('resource').map(e => e.name)")
    assert fetched and all(address.startswith(server.url) for address in fetched)


def test_a_click_names_the_country_under_it_after_a_zoom_and_a_pan(visit, server):
    page = visit(server)
    assert page.text("headline") == "France"
    mongolia = page.pixel_of([103, 46.5])
    fitted = page.point_at((100, 100))
    page.send("dispatchMouseEvent", "mouseWheel", mongolia, deltaX=0, deltaY=-600)
    assert numpy.abs(page.point_at(mongolia) - [103, 46.5]).max() < 1
    assert page.point_at((100, 100))[0] > 0 > fitted[0]
    page.drag(mongolia, mongolia - [100, -20], mongolia - [300, -90])
    page.drag(mongolia - [300, -90])
    assert (page.text("headline"), page.facts()["iso_a3"]) == ("Mongolia", "MNG")
    assert len(page.request()["points"]) == 1, "the samples have gone"
    page.press("fit")
    assert (page.point_at((100, 100)) == fitted).all()


def test_two_fingers_zoom(visit, server):
    page = visit(server, "decompose")
    width = page.point_at((700, 200))[0] - page.point_at((100, 200))[0]
    for kind, places in [("touchStart", [300, 400]), ("touchMove", [300, 500]), ("touchEnd", [])]:
        touches = [{"x": x, "y": 300, "id": finger} for finger, x in enumerate(places)]
        page.driver.execute_cdp_cmd("Input.dispatchTouchEvent", {"type": kind, "touchPoints": touches})
    assert page.point_at((700, 200))[0] - page.point_at((100, 200))[0] == pytest.approx(width / 2, rel=0.01)


def test_with_no_layer_it_locates_on_a_sample(visit, start):
    page = visit(start())
    page.press("clear")
    assert page.reply()["matches"] == []
    page.press("scatter")
    request = page.request()
    island = json.loads(re.search(r"-d '(.*)'", page.text("curl"))[1])
    regions = {f["properties"]["name"]: shape(f["geometry"]) for f in island["features"]}
    matched = [(name, at) for name, at in zip(page.reply()["matches"], request["points"]) if name]
    assert {name for name, _ in matched} == set(regions)
    assert all(regions[name].distance(Point(at)) < 1e-9 for name, at in matched)
    assert page.facts()["Matched"] == f"{len(matched)} of 1,000 points"


def test_it_follows_the_choice_of_layer_and_a_layer_that_changes(visit, start):
    server = start("--layer", f"world={WORLD}")
    server.put("/v1/layers/yard", feature(box(0, 0, 2, 2), name="Before")).json(201)
    page = visit(server)
    page.choose("layer", "yard")
    assert page.text("headline") == "Before"
    server.put("/v1/layers/yard", feature(box(0, 0, 2, 2), name="After", gate=3)).json()
    page.drag(page.pixel_of([1, 1]))
    assert (page.text("headline"), page.facts()["gate"]) == ("After", "3")


@in_both_browsers
def test_a_drawn_polygon_is_cut_into_pieces(visit, server):
    page = visit(server, "decompose")
    pixels = [(200, 380), (600, 380), (600, 120), (400, 330), (200, 120)]
    corners = [page.point_at(pixel).tolist() for pixel in pixels]
    page.begin("shape")
    for pixel in [*pixels, (100, 250)]:
        page.drag(pixel)
    page.type("canvas", BACKSPACE)
    page.drag(pixels[0])
    assert page.request()["geometry"] == corners
    assert sum(Polygon(piece).area for piece in page.reply()["pieces"]) == pytest.approx(
        Polygon(corners).area
    )
    assert page.picture()[360, 400, 3] == 255 and page.picture()[200, 400, 3] == 0
    page.choose("method", "triangles")
    assert page.text("headline") == "3 convex pieces"
    page.begin("shape")
    page.drag((300, 300))
    page.type("canvas", ESCAPE)
    assert page.request()["geometry"] == corners and page.painted(BLUE)


def test_a_repair_is_reported(visit, server, save):
    page = visit(server, "decompose")
    page["file"].send_keys(str(save([[0, 0], [4, 4], [4, 0], [0, 4]])))
    wait_until(lambda: page["warning-count"].text == "1 warning")
    page.press("warning-count")
    assert page["warnings"].text.startswith("shape.geojson, at 2, 2: Its outline crosses")


def test_a_small_shape_at_a_utm_offset_looks_as_it_does_at_the_origin(visit, server, save):
    page = visit(server, "decompose")
    page.drop(save((NOTCHED / 64).tolist()))
    at_origin = page.picture()
    page.drop(save((NOTCHED / 64 + UTM).tolist()))
    assert page.painted(BLUE) > 10_000 and (page.picture() == at_origin).all()


@in_both_browsers
def test_dragging_and_turning_shapes_gives_a_push_that_parts_them(visit, server):
    page = visit(server, "collide")
    start, apart, inside = (page.pixel_of(point) for point in ([3.4, 0.6], [0, 3], [-5, -1]))
    page.drag(start, (start + apart) / 2, apart)
    assert page.text("headline") == "Apart" and not page.painted(RED)
    page.drag(apart, inside)
    page.type("turn", END)
    first, second = map(placed, page.request()["shapes"])
    assert second.centroid.distance(Point(-5, -1)) < 0.1 and first.intersection(second).area > 1
    assert page.text("headline") == "Overlapping" and page.painted(RED) > 100
    assert float(page.facts()["Depth"]) == pytest.approx(page.reply()["collisions"][0]["depth"], rel=1e-3)
    page.press("push")
    first, second = map(placed, page.request()["shapes"])
    assert first.intersection(second).area < 1e-9 and first.distance(second) < 1e-9
    assert page.text("headline") in ("Touching", "Apart")


def test_a_far_shape_gets_a_partner_and_turns_in_place(visit, server, save):
    page = visit(server, "collide")
    page.open("b", save(mapping(box(*UTM, UTM[0] + 1900, UTM[1] + 500))))
    page.type("turn", HOME)
    assert placed(page.request()["shapes"][1]).centroid.distance(Point(500950, 5400250)) < 1e-6
    assert page.text("headline") == "Overlapping"


@in_both_browsers
def test_the_angle_slider_removes_the_triangles_coloured_as_poor(visit, server):
    page = visit(server)
    page.go("Mesh")
    page.type("angle", HOME)
    corners = numpy.array(page.reply()["vertices"])[page.reply()["triangles"]]
    a, b, c = numpy.sort(numpy.linalg.norm(corners - numpy.roll(corners, 1, axis=1), axis=2)).T
    poor = (numpy.degrees(numpy.arccos((b**2 + c**2 - a**2) / (2 * b * c))) < 10).sum()
    assert page.facts()["Under 10°"] == str(poor) and page.painted(RED) > 1000
    page.press("angle")  # its middle
    assert "min_angle=17" in page.text("curl") and page.reply()["quality"]["min_angle"] >= 17
    assert page.facts()["Under 10°"] == "0" and not page.painted(RED)


@pytest.mark.parametrize("view", VIEWS)
def test_hostile_text_stays_text_in_the_page_and_in_the_shell(browser, visit, server, save, view):
    page = visit(server, view)
    properties = {"name": MARKUP, MARKUP: {"html": MARKUP}, "parcel": 2**63 + 1}
    path = save(feature(box(0, 0, 9, 9), **properties), "<img src=x>'.json")
    page.drop(path)
    assert page.text("status") == "200 OK"
    assert browser.run_shell(page.text("curl"), path.parent) == page.text("reply")
    assert "<img src=x>'.json" in page.driver.execute_script("return document.body.textContent")
    assert page.driver.execute_script("return document.images.length") == 1, "the logo"
    if view == "locate":
        assert page.text("headline") == MARKUP and json.loads(page.facts()[MARKUP]) == {"html": MARKUP}
        assert page.facts()["parcel"] == str(2**63 + 1)


def test_a_command_and_a_reply_that_are_too_long_to_show_can_be_had_whole(browser, visit, server, save):
    page = visit(server, "decompose")
    request = {"geometry": json.loads(WORLD.read_text())}
    page.drop(save(request))
    assert page.text("curl").startswith("# Cut short") and page.text("reply").startswith("Cut short")
    expected = server.post("/v1/decompose", request).json()
    assert json.loads(browser.run_shell(page.copied())) == expected
    assert json.loads(page.download(button="save-reply")[1]) == expected
    assert page.text("headline") == f"{len(expected['pieces']):,} convex pieces"


def test_a_token_is_asked_for_and_used_but_never_shown(browser, visit, start):
    token = "a-token-for-reading"
    page = visit(start("--read-token", token, "--layer", f"world={WORLD}"))
    assert "Put the token in the field" in page["problem"].text
    for wrong, complaint in [("東", "printable ASCII"), ("x", "not one of this server's")]:
        page.type("token", BACKSPACE, wrong, ENTER)
        assert complaint in page["problem"].text
    page.type("token", BACKSPACE, token, ENTER)
    assert page.text("headline") == "France" and not page["problem"].is_displayed()
    assert token not in page.driver.page_source + page.driver.current_url
    assert browser.run_shell(page.text("curl"), TOKEN=token) == page.text("reply")


def test_a_refusal_is_shown_in_place_of_the_result(visit, server, save):
    page = visit(server, "decompose")
    page.drop(save(feature(box(0, 0, 9, 9) - box(3, 3, 5, 5))))
    page.choose("method", "optimal")
    assert page.text("status").startswith("422") and page.reply()["detail"] in page["problem"].text
    assert page.text("headline") == "" and not page.painted(BLUE)
    page.choose("method", "merge")
    assert page.painted(BLUE) and not page["problem"].is_displayed()


def test_a_slow_server_shows_as_busy_and_a_dead_one_as_an_error(visit, start):
    server = start()
    page = visit(server, "mesh")
    server.process.send_signal(signal.SIGSTOP)
    try:
        page["angle"].send_keys(HOME)
        wait_until(page["busy"].is_displayed)
        page["angle"].send_keys(END)
    finally:
        server.process.send_signal(signal.SIGCONT)
    page.settle()
    assert "min_angle=34" in page.text("curl") and not page["busy"].is_displayed()
    assert not page["problem"].is_displayed()
    server.kill()
    page.type("angle", HOME)
    assert "did not answer" in page["problem"].text


def test_points_are_placed_with_the_keys_alone_or_typed(visit, server):
    page = visit(server)
    page.type("canvas", LEFT, LEFT, LEFT, " ")
    assert page["crosshair"].is_displayed() and page.text("headline") == "Brazil"
    for typed in ["139.69, 35.69", "139.69 35.69", "(139.69,35.69)", "139,69; 35,69", "139,69 35,69"]:
        page.type("point", typed, ENTER)
        assert page.request()["points"][-1] == [139.69, 35.69] and page.text("headline") == "Japan"
    for typed in ["139,69,35,69", "139", "1, "]:
        page["point"].clear()
        page.type("point", typed, ENTER)
        assert "not a point" in page.problem() and len(page.request()["points"]) == 6


@pytest.mark.parametrize("view", VIEWS)
def test_a_phone_shows_a_large_map_and_the_answer_without_scrolling(visit, server, view):
    page = visit(server, view)
    page.resize(390, 844)
    page.settle()
    page.driver.save_screenshot(str(BINARY.parent / f"playground-{view}-phone.png"))
    headline = page["headline"].rect
    assert page["canvas"].rect["height"] > 400 and headline["y"] + headline["height"] < 844
    assert page.driver.execute_script("return document.documentElement.scrollWidth") <= 390

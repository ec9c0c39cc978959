"""The playground loses no work in silence."""

import signal

import pytest
from shapely.geometry import Point, box

from contract import ROOT
from playground import BACKSPACE, BLUE, ENTER, ESCAPE, feature, in_both_browsers, placed

pytestmark = pytest.mark.playground

STOPS = ROOT / "docs" / "examples" / "stops.csv"
TRIANGLE = [[1, 1], [9, 1], [1, 9]]


def test_points_stay_when_the_regions_change(visit, server, save):
    page = visit(server)
    page.drop(STOPS)
    page.enter([5, 5])
    page.drop(save(feature(box(0, 0, 9, 50), name="Strip")))
    assert [row[0] for row in page.table()[1:]] == ["Strip", "", "Strip", "", "", "Strip"]
    page.choose("layer", "world")
    assert [row[0] for row in page.table()[1:3]] == ["France", "Spain"] and len(page.table()) == 7


@pytest.mark.parametrize("way", ["drawn", "opened"])
def test_a_small_shape_leaves_the_other_alone(visit, server, save, way):
    page = visit(server, "collide")
    before = page.request()["shapes"][0]
    corners = [[0, -3], [0.1, -3], [0, -2.9]]
    page.draw("b", *corners) if way == "drawn" else page.open("b", save(corners))
    assert page.request()["shapes"][0] == before and page.text("headline") == "Overlapping"


def test_a_far_file_leaves_the_user_s_other_shape_alone(visit, server, save):
    page = visit(server, "collide")
    page.draw("a", *TRIANGLE)
    page.drop(save(feature(box(5e5, 5e6, 6e5, 6e6))))
    assert placed(page.request()["shapes"][0]).bounds == (1, 1, 9, 9)


@in_both_browsers
def test_drawings_and_files_outlast_other_views_back_sample_and_reload(visit, server):
    page = visit(server)
    page.open("points", STOPS)
    page.go("Decompose")
    page.draw("shape", *TRIANGLE)
    page.go("Mesh")
    page.begin("surface")
    page.enter(*TRIANGLE[:2])
    page.driver.back()
    page.settle()
    page.press("sample")
    assert "Set aside: Your drawing" in page["notice"].text and page.request()["geometry"] != TRIANGLE
    page.reload()
    page.press("undo")
    assert page.request()["geometry"] == TRIANGLE
    page.go("Mesh")
    page.enter(TRIANGLE[2])
    page.press("finish")
    assert page.request()["geometry"] == TRIANGLE
    page.go("Locate")
    assert page.table()[1][3] == "Gare du Nord"
    page["forget"].click()
    page.driver.switch_to.alert.accept()
    page.reload()
    assert page.facts()["Matched"] == "6 of 7 points"


def test_the_zoom_outlasts_resizing_and_other_views(visit, server):
    page = visit(server, "decompose")
    page.press("zoom-in")
    before = page.point_at((500, 200)) - page.point_at((100, 200))
    page.resize(1000, 600)
    page.go("Mesh")
    page.go("Decompose")
    assert page.point_at((500, 200)) - page.point_at((100, 200)) == pytest.approx(before, abs=0.03)


def test_a_slow_file_lands_in_the_view_that_it_was_given_to(visit, start, save):
    server = start()
    page = visit(server, "decompose")
    server.process.send_signal(signal.SIGSTOP)
    try:
        page["file"].send_keys(str(save(feature(Point(0, 0).buffer(1)), "disc.json")))
        page.driver.find_element("link text", "Mesh").click()
    finally:
        server.process.send_signal(signal.SIGCONT)
    page.settle()
    assert page.facts()["Shape"] == "A sample bracket" and "in decompose" in page["notice"].text
    page.go("Decompose")
    assert page.facts()["Shape"] == "disc.json"


def test_drawing_keeps_the_map_and_has_buttons_and_keys(visit, server):
    page = visit(server, "decompose")
    page.begin("shape")
    page.enter(*TRIANGLE, [20, 2], [20, 3])
    assert page.painted(BLUE) > 1000
    page.press("undo")
    page.press("cancel")
    assert not page["finish"].is_displayed()
    page.press("undo")
    page.press("zoom-in")
    for key in (BACKSPACE, ENTER):
        page.driver.switch_to.active_element.send_keys(key)
    page.settle()
    assert page.request()["geometry"] == TRIANGLE
    page.begin("shape")
    page.type("zoom-out", ESCAPE)
    assert not page["finish"].is_displayed()


def test_a_file_is_sent_again_after_the_server_has_restarted(visit, start, save):
    server = start()
    page = visit(server)
    page.drop(save(feature(box(0, 0, 9, 9), name="Yard")))
    server.kill()
    start("--port", server.address[1])
    page.enter([1, 1])
    assert page.text("headline") == "Yard"


def test_undo_takes_back_shared_regions_in_their_order(visit, server, save):
    page = visit(server)
    page.drop(save(feature(box(0, 0, 9, 9)), "first.json"))
    page.go("Route")
    page.drop(save(feature(box(0, 0, 5, 5)), "second.json"))
    page.go("Locate")
    assert not page["notice"].is_displayed()
    chosen = []
    for _ in range(2):
        page.press("undo")
        chosen.append(page["layer"].find_element("css selector", ":checked").text)
    assert chosen == ["first.json", "world"]


def test_the_notice_names_all_that_is_put_out_of_sight(visit, server, save):
    page = visit(server)
    page.drop(save(feature(box(0, 0, 9, 9)), "first.json"))
    page.press("reread")
    page.type("reading-options", "antimeridian=wrap", ENTER)
    assert page.text("notice-text") == "Opened first.json."
    page.drop(save(feature(box(0, 0, 5, 5)), "second.json"), STOPS)
    assert "Set aside: first.json" in page["notice"].text and "Opened stops.csv" in page["notice"].text
    page.enter([1, 1])
    page.press("scatter")
    assert "hide the points that you placed" in page["notice"].text

"""Fixtures and helpers for the tests of the playground."""

import json
from contextlib import ExitStack

import pytest
from shapely.affinity import translate
from shapely.geometry import mapping, shape

import shapes

# Keys, as WebDriver codes them.
BACKSPACE, ENTER, ESCAPE, END, HOME, LEFT = "\ue003", "\ue007", "\ue00c", "\ue010", "\ue011", "\ue012"
RED, BLUE = "e0384f", "9ecfe8"
GREY, BLANK = "dde5eeff", "00000000"

in_both_browsers = pytest.mark.parametrize("visit", ["chromium", "firefox"], indirect=True)


@pytest.fixture(scope="session")
def browser():
    """Imported late, so that the other suites can be collected without Selenium."""
    import browser

    return browser


@pytest.fixture(scope="session")
def launched(browser, tmp_path_factory):
    """launched(name) gives that browser's driver, and the folder of its downloads."""
    running = {}
    with ExitStack() as stack:

        def launch(name):
            if name not in running:
                downloads = tmp_path_factory.mktemp("downloads")
                running[name] = stack.enter_context(getattr(browser, f"launch_{name}")(downloads)), downloads
            return running[name]

        yield launch


@pytest.fixture
def visit(browser, launched, request):
    """visit(server, view). In Chromium an exception, or anything that the policy blocks, fails the test."""
    name = getattr(request, "param", "chromium")
    driver, downloads = launched(name)
    yield lambda *where: browser.Page(driver, downloads, *where)
    assert "The playground failed" not in driver.find_element("id", "problem").text
    if name == "chromium":
        assert [line for line in driver.get_log("browser") if line["source"] != "network"] == []


@pytest.fixture
def save(tmp_path):
    """Text is saved as Windows does, with a byte order mark and CRLF."""

    def save_file(document, name="shape.geojson"):
        if isinstance(document, bytes):
            (tmp_path / name).write_bytes(document)
        else:
            text = document if isinstance(document, str) else json.dumps(document, indent=2)
            (tmp_path / name).write_text(text, encoding="utf-8-sig", newline="\r\n")
        return tmp_path / name

    return save_file


def feature(geometry, **properties):
    return shapes.feature(mapping(geometry), **properties)


def placed(body):
    """A shape of a request to collide."""
    return translate(shape(body["geometry"]), *body["position"])

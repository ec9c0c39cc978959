"""Drives the playground in a headless browser, through the input that a person would give."""

import base64
import io
import json
import re
import subprocess

import numpy
import pytest
from PIL import Image
from selenium import webdriver
from selenium.webdriver.chrome.service import Service as ChromeService
from selenium.webdriver.common.actions.action_builder import ActionBuilder
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.firefox.service import Service as FirefoxService
from selenium.webdriver.support.select import Select

from contract import ROOT
from harness import PATIENCE, wait_until

GECKODRIVER = ROOT / ".cache" / "gecko" / "bin" / "geckodriver"
DESKTOP = (1200, 720)


def launch_chromium(downloads):
    options = webdriver.ChromeOptions()
    # Chromium's sandbox does not start as root or in most containers, and only our own page is opened.
    for flag in ["headless=new", "no-sandbox", "disable-dev-shm-usage", "disable-background-networking"]:
        options.add_argument(f"--{flag}")
    options.set_capability("goog:loggingPrefs", {"browser": "WARNING"})
    driver = webdriver.Chrome(service=ChromeService("/usr/bin/chromedriver"), options=options)
    driver.execute_cdp_cmd(
        "Browser.setDownloadBehavior", {"behavior": "allow", "downloadPath": str(downloads)}
    )
    return driver


def launch_firefox(downloads):
    if not GECKODRIVER.exists():
        pytest.skip("geckodriver is not installed")
    options = webdriver.FirefoxOptions()
    options.binary_location = "/usr/bin/firefox-esr"
    options.add_argument("-headless")
    options.set_preference("browser.download.folderList", 2)
    options.set_preference("browser.download.dir", str(downloads))
    options.set_preference("browser.download.alwaysOpenPanel", False)
    options.set_preference("browser.download.viewableInternally.enabledTypes", "")
    service = FirefoxService(str(GECKODRIVER), log_path=str(downloads.parent / "geckodriver.log"))
    driver = webdriver.Firefox(service=service, options=options)
    driver.set_window_size(DESKTOP[0], DESKTOP[1] + 100)
    return driver


class Page:
    """A pixel is [right, down] from the canvas's top left corner. Each page starts with no saved work."""

    def __init__(self, driver, downloads, server, view=""):
        self.driver, self.downloads = driver, downloads
        address = server.url.rstrip("/")
        if driver.name != "firefox":
            self.resize(*DESKTOP)
        driver.get(f"{address}/playground/icon.svg")
        driver.execute_script("localStorage.clear(); sessionStorage.clear()")
        driver.get(f"{address}/#{view}")
        self.settle()

    def resize(self, width, height):
        size = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", size)

    def reload(self):
        self.driver.refresh()
        self.settle()

    def __getitem__(self, name):
        return self.driver.find_element(By.ID, name)

    def text(self, name):
        return self[name].get_attribute("textContent")

    def settle(self):
        frames = "requestAnimationFrame(() => requestAnimationFrame(arguments[0]))"
        self.driver.execute_async_script(frames)
        wait_until(lambda: self.driver.execute_script("return document.body.ariaBusy") == "false")

    def press(self, name):
        self[name].click()
        self.settle()

    def type(self, name, *keys):
        self[name].send_keys(*keys)
        self.settle()

    def choose(self, name, value):
        Select(self[name]).select_by_value(value)
        self.settle()

    def go(self, tab):
        self.driver.find_element(By.LINK_TEXT, tab).click()
        self.settle()

    def send(self, command, kind, pixel, **details):
        corner = self["canvas"].location
        place = {"x": float(corner["x"] + pixel[0]), "y": float(corner["y"] + pixel[1])}
        self.driver.execute_cdp_cmd(f"Input.{command}", {"type": kind, **place, **details})

    def mouse_at(self, actions, pixel):
        corner = self["canvas"].location
        actions.pointer_action.move_to_location(round(corner["x"] + pixel[0]), round(corner["y"] + pixel[1]))

    def drag(self, *pixels):
        """With one pixel, it is a click."""
        actions = ActionBuilder(self.driver, duration=0)
        self.mouse_at(actions, pixels[0])
        actions.pointer_action.pointer_down()
        for pixel in pixels[1:]:
            self.mouse_at(actions, pixel)
        actions.pointer_action.pointer_up()
        actions.perform()
        self.settle()

    def click(self, point):
        self.drag(self.pixel_of(point))

    def point_at(self, pixel):
        """The coordinates that the page shows for a pixel."""
        actions = ActionBuilder(self.driver, duration=0)
        self.mouse_at(actions, numpy.add(pixel, 1))
        self.mouse_at(actions, pixel)
        actions.perform()
        return numpy.array(json.loads(f"[{self.text('cursor')}]"))

    def pixel_of(self, point):
        first, second = numpy.array([10, 100]), numpy.array([800, 300])
        near, far = self.point_at(first), self.point_at(second)
        return (first + (point - near) / (far - near) * (second - first)).round()

    def drop(self, *paths):
        """Only Chromium can be given a drop."""
        data = {"items": [], "files": [str(path) for path in paths], "dragOperationsMask": 1}
        for kind in ("dragEnter", "dragOver", "drop"):
            self.send("dispatchDragEvent", kind, (300, 200), data=data)
        self.settle()

    def open(self, slot, path):
        """The button's own dialog cannot be driven, so it is kept from opening."""
        self.driver.execute_script("arguments[0].onclick = (event) => event.preventDefault()", self["file"])
        self.driver.find_element(By.CSS_SELECTOR, f"[data-open={slot}]").click()
        self["file"].send_keys(str(path))
        self.settle()

    def begin(self, slot):
        self.driver.find_element(By.CSS_SELECTOR, f"[data-draw={slot}]").click()

    def enter(self, *points):
        for x, y in points:
            self.type("point", f"{x}, {y}", Keys.ENTER)

    def draw(self, slot, *points):
        self.begin(slot)
        self.enter(*points)
        self.press("finish")

    def download(self, label=None, button="download"):
        """The name and the bytes of the file."""
        for path in self.downloads.iterdir():
            path.unlink()
        if label:
            Select(self["format"]).select_by_value(label)
        self.press(button)

        def finished():
            paths = list(self.downloads.iterdir())
            is_whole = len(paths) == 1 and paths[0].suffix not in (".part", ".crdownload")
            return is_whole and not paths[0].name.startswith(".") and paths[0].stat().st_size and paths[0]

        path = wait_until(finished)
        return path.name, path.read_bytes()

    def problem(self):
        return self["problem"].text

    def table(self):
        script = "return [...arguments[0].rows].map(row => [...row.cells].map(cell => cell.textContent))"
        return self.driver.execute_script(script, self["table"])

    def colour_at(self, point):
        across, down = self.pixel_of(point).astype(int)
        return self.picture()[down, across].tobytes().hex()

    def picture(self):
        address = self.driver.execute_script("return arguments[0].toDataURL()", self["canvas"])
        return numpy.array(Image.open(io.BytesIO(base64.b64decode(address.split(",")[1]))))

    def painted(self, colour):
        """How many pixels of the canvas have the colour."""
        return (self.picture() == [*bytes.fromhex(colour), 255]).all(axis=2).sum()

    def facts(self):
        texts = self.driver.execute_script(
            "return [...arguments[0].children].map(e => e.textContent)", self["facts"]
        )
        return dict(zip(texts[::2], texts[1::2]))

    def swatch(self, name):
        """The colour beside a fact, as colour_at gives it."""
        style = self["facts"].find_element(By.XPATH, f"dt[.='{name}']/i").get_attribute("style")
        return bytes([*map(int, re.findall(r"\d+", style)), 255]).hex()

    def reply(self):
        return json.loads(self.text("reply"))

    def request(self):
        """The body in the last command shown, as a shell reads it."""
        return json.loads(
            run_shell("curl() { body=${@: -1}; }\n" + self.text("curl") + '\nprintf %s "$body"')
        )

    def copied(self):
        self.press("copy")
        self.driver.execute_cdp_cmd("Browser.grantPermissions", {"permissions": ["clipboardReadWrite"]})
        return self.driver.execute_async_script("navigator.clipboard.readText().then(arguments[0])")


def run_shell(script, folder=None, **variables):
    environment = {"PATH": "/usr/bin:/bin", **variables}
    done = subprocess.run(
        ["bash", "-eu"],
        input=script,
        cwd=folder,
        env=environment,
        capture_output=True,
        text=True,
        timeout=PATIENCE,
    )
    assert done.returncode == 0, done.stderr
    return done.stdout

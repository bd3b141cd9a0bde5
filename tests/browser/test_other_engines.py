"""An evening in brief, in Firefox and in WebKit: roll, play, reload, carry on with the server down, and be the GM."""

import os
import shutil
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest
from selenium import webdriver
from selenium.common import NoSuchElementException, NoSuchFrameException, StaleElementReferenceException
from selenium.webdriver.support.wait import WebDriverWait

from tests.browser.published_campaign import EVERYTHING_STORED

WHILE_A_PAGE_LOADS = [NoSuchElementException, NoSuchFrameException, StaleElementReferenceException]
TYPE_AND_TAP = """const [faces, button] = arguments;
const field = document.querySelector('[name="faces"]');
field.value = faces;
field.dispatchEvent(new Event("input", { bubbles: true }));
document.querySelector(button).click();"""
IS_THE_PLAYERS_PAGE = """return document.readyState === "complete" && !document.querySelector("roller-gm-bar")
  && Boolean(document.querySelector("article")?.textContent.includes("Warm beds"));"""


@contextmanager
def firefox():
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    driver = os.environ.get("GECKODRIVER") or shutil.which("geckodriver")
    if not (program and driver):
        pytest.skip("FIREFOX WAS NOT TESTED: install Firefox and geckodriver")
    options = webdriver.FirefoxOptions()
    options.binary_location = program
    options.add_argument("--headless")
    with webdriver.Firefox(options, webdriver.FirefoxService(driver)) as browser:
        yield browser


@contextmanager
def webkit():
    program = next(Path("/usr/lib").glob("*/webkit2gtk-*/MiniBrowser"), None)
    driver = shutil.which("WebKitWebDriver")
    if not (program and driver and shutil.which("Xvfb")):
        pytest.skip("WEBKIT WAS NOT TESTED: install webkit2gtk-driver, xvfb, xauth and dbus-x11")
    options = webdriver.WebKitGTKOptions()
    options.binary_location = str(program)
    options.add_argument("--automation")
    # It has no headless mode. Xvfb picks a free display and prints its number.
    with subprocess.Popen(["Xvfb", "-displayfd", "1"], stdout=subprocess.PIPE, text=True) as screen:
        try:
            environment = os.environ | {"DISPLAY": f":{screen.stdout.readline().strip()}"}
            with webdriver.WebKitGTK(options, webdriver.WebKitGTKService(driver, env=environment)) as browser:
                yield browser
        finally:
            screen.terminate()


@pytest.mark.parametrize("engine", [firefox, webkit])
def test_roll_play_go_on_with_the_server_down_and_open_the_gms_edition(host, marsh, engine):
    with engine() as browser:
        wait = WebDriverWait(browser, 90, 0.1, WHILE_A_PAGE_LOADS)

        def shows(selector, attribute, expected):
            def seen(_):
                return expected in (browser.find_element("css selector", selector).get_attribute(attribute) or "")

            wait.until(seen, f"{selector} never had {expected!r} in its {attribute}")

        browser.get(f"{host.url}repo/elder-days/")
        browser.execute_script(TYPE_AND_TAP, "20, 7", '[data-action="roll"].r-primary')
        shows('roller-widget [role="status"]', "data-value", "27")
        shows("roller-offline", "textContent", "Ready offline")

        host.down = True
        browser.get(f"{host.url}repo/elder-days/play/")
        shows("roller-sheet", "data-state", "ready")
        browser.execute_script(TYPE_AND_TAP, "9", '[data-move="weapons/1"]')
        shows('roller-sheet [role="status"]', "data-value", "12")
        # Firefox's driver would reload past the service worker, as with Shift held.
        browser.execute_script("document.body.replaceChildren(); location.reload()")
        shows("roller-log .r-entry", "textContent", "Attack with Longsword")
        shows("roller-sheet", "data-state", "ready")
        # Until Python has drawn it, a sheet that was not cached before the reload is plain text.
        shows('[data-move="weapons/1"]', "textContent", "Longsword")
        browser.execute_script(TYPE_AND_TAP, "2", '[data-move="weapons/1"]')
        shows('roller-sheet [role="status"]', "data-outcome", "miss")

        def tap(label):
            button = wait.until(lambda _: browser.find_element("xpath", f'//button[normalize-space()="{label}"]'))
            browser.execute_script("arguments[0].click()", button)

        host.down = False
        browser.get(marsh.link)
        tap("Open the GM's edition")
        shows("roller-gm-bar", "textContent", "Lock this device")
        browser.get(f"{marsh.url}marsh/inn/")
        shows("article", "textContent", "He is hushed")
        wait.until(lambda _: browser.execute_script("return Boolean(customElements.get('roller-gm-bar'))"))
        tap("Lock this device")
        wait.until(lambda _: browser.execute_script(IS_THE_PLAYERS_PAGE))
        assert "hushed" not in browser.page_source
        stored = wait.until(lambda _: browser.execute_async_script(f"({EVERYTHING_STORED})().then(arguments[0])"))
        assert [word for word in ("hushed", marsh.key, "assets/encrypted") if word in stored] == []

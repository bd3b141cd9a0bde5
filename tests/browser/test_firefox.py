import os
import shutil

import pytest
from selenium import webdriver
from selenium.webdriver.support.wait import WebDriverWait


def test_a_roll_and_the_offline_copy_in_firefox(host):
    firefox = shutil.which("firefox-esr") or shutil.which("firefox")
    driver = os.environ.get("GECKODRIVER") or shutil.which("geckodriver")
    if not (firefox and driver):
        pytest.skip("FIREFOX WAS NOT TESTED: install Firefox and geckodriver")
    options = webdriver.FirefoxOptions()
    options.binary_location = firefox
    options.add_argument("--headless")
    with webdriver.Firefox(options, webdriver.FirefoxService(driver)) as browser:

        def find(selector):
            return browser.find_element("css selector", selector)

        wait = WebDriverWait(browser, 90)
        for path, button in (("elder-days/", ".r-primary"), ("elder-days/play/", ".r-tile")):
            browser.get(f"{host.url}repo/{path}")
            find('[name="faces"]').send_keys("20, 7")
            find(button).send_keys(webdriver.Keys.ENTER)
            assert wait.until(lambda _: find(".r-result").get_attribute("data-value")) == "27"
            wait.until(lambda _: find("roller-offline").text == "Ready offline")
            host.down = True

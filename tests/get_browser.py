"""Finds a Chromium for the tests, or installs Playwright's. Run: python -m tests.get_browser"""

import subprocess
import sys

from playwright.sync_api import Error, sync_playwright

from benchmarks.hosting import chromium_options


def launches():
    with sync_playwright() as playwright:
        try:
            playwright.chromium.launch(**chromium_options()).close()
        except Error:
            return False
    return True


if __name__ == "__main__" and not launches():
    subprocess.run([sys.executable, "-m", "playwright", "install", "chromium"], check=False)
    if not launches():
        warning = "NO BROWSER: the browser tests WILL FAIL. Install Chromium, or name one in CHROMIUM."
        print("", "!" * len(warning), warning, "!" * len(warning), "", sep="\n")

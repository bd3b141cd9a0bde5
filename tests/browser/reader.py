import time
from pathlib import Path

from playwright.sync_api import expect

from tests.browser.calculator_actions import CalculatorActions
from tests.browser.play_actions import PlayActions
from tests.browser.storage_actions import StorageActions

PHONE = {"width": 360, "height": 740}
TIMEOUT = 45_000
_IDLE_PAGE = "guide/performance/"  # a page with nothing live on it


class Reader(CalculatorActions, PlayActions, StorageActions):
    """Someone with the rulebook open in one tab."""

    def __init__(self, page, site):
        self.page, self.site = page, site
        self.may_contact = ("http://127.0.0.1:", "blob:", "data:")
        self._is_idle = False

    def reset(self):
        """Forgets everything but the running Python. The next `open` keeps it too, and any later one loads afresh."""
        self.page.context.set_offline(False)
        for other in self.page.context.pages:
            if other is not self.page:
                other.close()
        self.page.set_viewport_size(PHONE)
        self.page.emulate_media(color_scheme="light", reduced_motion="no-preference", media="null")
        if self.page.url.startswith(self.site) and not self.page.locator("#__search:checked").count():
            self.follow(_IDLE_PAGE)
        else:
            self.page.goto(self.site + _IDLE_PAGE)
        self.page.evaluate("localStorage.clear(); sessionStorage.clear()")
        self.page.locator(".r-notice").evaluate_all("(notices) => notices.forEach((each) => each.remove())")
        self.separate_taps()
        self._is_idle = True

    def open(self, path="", wait=True):
        url = path if "://" in path else self.site + path
        if self._is_idle:
            self.follow(url.removeprefix(self.site))
        else:
            self.page.goto(url)
        self._is_idle = False
        if wait:
            self.wait_for_python()
        return self

    def wait_for_python(self):
        expect(self.page.locator("[data-state]").first).to_have_attribute("data-state", "ready")

    def wait_until(self, condition):
        """Polls something outside the page, and lets Playwright deliver its events meanwhile."""
        end = time.monotonic() + TIMEOUT / 1000
        while not condition():
            assert time.monotonic() < end, "The condition was never met."
            self.page.wait_for_timeout(20)

    def follow(self, path):
        """By a link, so that Material's instant navigation takes it."""
        if self.page.url == self.site + path:
            return
        self.page.evaluate(
            """(href) => new Promise((resolve) => {
              let first = true;
              const watching = document$.subscribe(() => {
                if (!first) { watching.unsubscribe(); resolve(); }
                first = false;
              });
              const link = Object.assign(document.createElement("a"), { href });
              document.body.append(link);
              link.click();
              link.remove();
            })""",
            self.site + path,
        )

    def new_tab(self, path):
        return Reader(self.page.context.new_page(), self.site).open(path)

    def separate_taps(self):
        """Makes the next tap a new one, not the second half of a double tap. Typing does that with no wait."""
        self.page.evaluate("dispatchEvent(new Event('input'))")

    def click(self, name, within=None):
        self.separate_taps()
        (within or self.page).get_by_role("button", name=name, exact=True).first.click()

    def prefix_worker(self, host, script):
        body = script + next(host.folder.rglob("worker.js")).read_text("utf-8")
        self.page.context.route("**/worker.js", lambda route: route.fulfill(body=body, content_type="text/javascript"))

    def clipboard(self):
        expect(self.page.locator('[data-topic="brief"]')).to_be_visible()
        self.page.locator('[data-topic="brief"]').evaluate_all("(notices) => notices.forEach((each) => each.remove())")
        return self.page.evaluate("navigator.clipboard.readText()")

    def download(self, name):
        with self.page.expect_download() as download:
            self.click(name)
        return Path(download.value.path()).read_bytes()

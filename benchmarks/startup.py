"""A visit to the rulebook beside a bare page that boots stock Pyodide. Run: python -m benchmarks.startup"""

import platform
import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import NamedTuple

from playwright.sync_api import BrowserType, Page, sync_playwright

from benchmarks.hosting import PROJECT, Host, build_site, chromium_options
from roller.site.runtime.archives import can_compile
from roller.site.runtime.pyodide_files import pyodide_files

REPEATS = 21  # on shared cores, a ratio of medians of nine moves by 0.1
SLOW_REPEATS = 5  # these mostly wait for the line, which is steady
PAGE = "elder-days/"

_BARE = """<!doctype html><title>Stock Pyodide</title><script type="module">
import { loadPyodide } from "./pyodide.mjs";
(await loadPyodide()).runPython("1 + 1");
document.documentElement.dataset.state = "ready";
</script>"""
CLOCK = """window.live = new Promise((resolve, reject) => new MutationObserver((changes) => {
  const states = changes.map(({ target }) => target.dataset.state);
  if (states.includes("ready")) resolve(performance.now());
  if (states.includes("failed")) reject(new Error(`Python did not start on ${location}`));
}).observe(document, { subtree: true, attributeFilter: ["data-state"] }));"""


class Visit(NamedTuple):
    cold: float
    megabytes: float
    warm: float


def _milliseconds_to_live(page: Page, url: str) -> float:
    page.goto(url, wait_until="commit")
    return page.evaluate("live")


def visit(chromium: BrowserType, host: Host, path: str) -> Visit:
    """A first visit in a new profile, and then a second."""
    with TemporaryDirectory() as profile, chromium.launch_persistent_context(profile, **chromium_options()) as browser:
        browser.add_init_script(CLOCK)
        page = browser.pages[0]
        page.wait_for_timeout(1500)  # the browser's own start-up is nobody's cost
        host.sent.clear()
        cold = _milliseconds_to_live(page, host.url + path)
        megabytes = sum(size for _, size in host.sent) / 1e6
        if path.endswith(PAGE):
            page.get_by_text("Ready offline").wait_for()
        page.goto("about:blank")
        page.wait_for_timeout(1000)
        return Visit(cold, megabytes, _milliseconds_to_live(page, host.url + path))


def _compare(chromium: BrowserType, host: Host, repeats: int) -> tuple[Visit, Visit]:
    """The two take turns, so that a busy moment falls on both."""
    runs = [(visit(chromium, host, f"book/{PAGE}"), visit(chromium, host, "bare/")) for _ in range(repeats)]
    ours, stock = (Visit(*map(median, zip(*side, strict=True))) for side in zip(*runs, strict=True))
    return ours, stock


def _row(label: str, ours: float, stock: float) -> None:
    print(f"{label:28}{ours:10.2f}{stock:10.2f}{ours / stock:8.2f}")


def main() -> None:
    with TemporaryDirectory() as folder, Host(Path(folder)) as host, sync_playwright() as playwright:
        if (built := build_site(PROJECT, host.folder / "book", f"{host.url}book/")).returncode:
            sys.exit(built.stderr)
        (host.folder / "bare").mkdir()
        for name, content in (pyodide_files() | {"index.html": _BARE.encode()}).items():
            (host.folder / "bare" / name).write_bytes(content)
        kind = "precompiled" if can_compile() else "source"
        print(f"Built on Python {platform.python_version()} ({kind}), median of {REPEATS}\n")
        print(f"{'':28}{'rulebook':>10}{'stock':>10}{'ratio':>8}")
        ours, stock = _compare(playwright.chromium, host, REPEATS)
        _row("Cold visit, s", ours.cold / 1000, stock.cold / 1000)
        _row("Sent until live, MB", ours.megabytes, stock.megabytes)
        _row("Warm visit, s", ours.warm / 1000, stock.warm / 1000)
        host.bits_per_second = 10e6
        ours, stock = _compare(playwright.chromium, host, SLOW_REPEATS)
        _row("Cold at 10 Mbit/s, s", ours.cold / 1000, stock.cold / 1000)


if __name__ == "__main__":
    main()

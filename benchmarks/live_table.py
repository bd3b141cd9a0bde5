"""A GM and six players through 500 rolls, over four relays on loopback. Run: python -m benchmarks.live_table"""

import json
import sys
import time
from contextlib import ExitStack
from pathlib import Path
from random import Random
from statistics import median, quantiles
from tempfile import TemporaryDirectory

from playwright.sync_api import Browser, Page, sync_playwright

from benchmarks.hosting import Host, build_site, chromium_options
from benchmarks.relays import Relay, Traffic

GAME = "flesh-and-restraint"
PLAYERS = 6
RELAYS = 4
# A phase of play: its rolls, and the least and most seconds from one tap at the table to the next.
PHASES = {"quiet": (50, 3.0, 4.0), "busy": (450, 0.1, 0.9)}

_PLAY = f"# Play\n\n```roller\nshow: play\nof: {GAME}\n```\n"
_ENEMY = {"enemies/1/name": "Giant", "enemies/1/flesh": 100, "enemies/1/flesh_max": 100}
# Each page notes when a roll first stands in its log. Another's id ends with where it came from.
_WATCH = """() => {
  window.seen = {};
  const list = document.querySelector(".r-entries");
  new MutationObserver(() => {
    for (const { dataset } of list.children) seen[dataset.id.split("-")[0]] ??= Date.now();
  }).observe(list, { childList: true });
}"""
_TAP = """(move) => {
  const sheet = document.querySelector("roller-sheet"), status = sheet.querySelector("[role=status]");
  const tapped = Date.now(), last = status.querySelector("[data-entry]")?.dataset.entry;
  new MutationObserver((_, observer) => {
    const id = status.querySelector("[data-entry]")?.dataset.entry;
    if (id && id !== last) { (window.taps ??= {})[id] ??= tapped; observer.disconnect(); }
  }).observe(status, { childList: true });
  sheet.querySelector(`[data-move="${move}"]`).click();
}"""


def _write_project(project: Path, relays: list[Relay]) -> None:
    (project / "docs" / GAME).mkdir(parents=True)
    plugin = json.dumps([{"roller": {"relays": [relay.url for relay in relays]}}])
    (project / "mkdocs.yml").write_text(
        f"site_name: T\ntheme: {{name: material, font: false}}\nplugins: {plugin}\n", "utf-8"
    )
    (project / "docs" / "index.md").write_text("# Table\n", "utf-8")
    (project / "docs" / GAME / "play.md").write_text(_PLAY, "utf-8")


def _open(browser: Browser, url: str, traffic: Traffic, key: str, record: object) -> Page:
    page = browser.new_page(viewport={"width": 390, "height": 844}, permissions=["clipboard-read", "clipboard-write"])
    page.set_default_timeout(120_000)
    page.add_init_script(f"localStorage['roller:/book/:{key}'] ??= {json.dumps(json.dumps(record))}")
    traffic.watch(page)
    page.goto(url)
    page.wait_for_selector('[data-state="ready"]')
    page.evaluate(_WATCH)
    return page


def _join_everyone(browser: Browser, site: str, traffic: Traffic) -> list[Page]:
    """Start a table and join every player. Return their pages, the GM's first. Nobody dies in 500 rolls."""
    gm = _open(
        browser, f"{site}{GAME}/gm-screen/", traffic, f"scene:{GAME}", {"version": 2, "id": GAME, "fields": _ENEMY}
    )
    for name in ("Start a live table", "Copy the table's link"):
        gm.get_by_role("button", name=name).press("Enter")
    gm.wait_for_selector('[data-topic="brief"]')
    pages, link = [gm], gm.evaluate("navigator.clipboard.readText()")
    for number in range(PLAYERS):
        fields = {"name": f"Player {number}", "flesh": 100, "flesh_max": 100}
        record = {"version": 2, "id": f"p{number}", "game": GAME, "fields": fields}
        pages.append(page := _open(browser, link, traffic, f"character:p{number}", record))
        page.get_by_role("button", name="Join the table").click()
        page.wait_for_selector('[data-move="attack"]:not([data-barred])')
    return pages


def _play(pages: list[Page], traffic: Traffic, phase: str, random: Random) -> None:
    """One roll in four is an attack, which changes the scene or the sheet. Nobody taps twice running."""
    rolls, least, most = PHASES[phase]
    gm, *players = pages
    began, events, last = time.monotonic(), len(traffic.sent), gm
    for number in range(rolls):
        last = random.choice([page for page in players if page is not last])
        last.evaluate(_TAP, "talent" if number % 4 else "attack")
        gm.wait_for_timeout(1000 * random.uniform(least, most))
    minutes = (time.monotonic() - began) / 60
    gm.wait_for_timeout(12_000)
    seen = [page.evaluate("seen") for page in pages]
    taps = [(at, *tap) for at, page in enumerate(pages) for tap in page.evaluate("window.taps ?? {}").items()]
    for page in players:
        page.evaluate("window.taps = {}")
    own = median(seen[at][roll] - tapped for at, roll, tapped in taps)
    waits = [
        each[roll] - tapped
        for at, roll, tapped in taps
        for other, each in enumerate(seen)
        if other != at and roll in each
    ]
    sent = traffic.sent[events:]
    print(
        f"{phase}: {len(taps)} rolls at {rolls / minutes:.0f} a minute, "
        f"seen {len(waits)} times of {PLAYERS * len(taps)}\n"
        f"  tap to own log, median: {own:.0f} ms\n"
        f"  tap to another screen: median {median(waits):.0f} ms ({median(waits) / own:.1f} times), "
        f"95% within {quantiles(waits, n=20)[-1]:.0f} ms, slowest {max(waits)} ms\n"
        f"  events: {len(sent) / rolls:.2f} a roll, {len(sent) / minutes:.0f} a minute over {RELAYS} relays, "
        f"largest {max(len(text) for *_, text in sent):,} bytes"
    )


def main() -> None:
    with TemporaryDirectory() as folder, Host(Path(folder)) as host, ExitStack() as stack:
        relays = [stack.enter_context(Relay()) for _ in range(RELAYS)]
        _write_project(project := Path(folder) / "project", relays)
        if (built := build_site(project, host.folder / "book", site := f"{host.url}book/")).returncode:
            sys.exit(built.stderr)
        with sync_playwright() as playwright, playwright.chromium.launch(**chromium_options()) as browser:
            pages = _join_everyone(browser, site, traffic := Traffic())
            pages[0].wait_for_timeout(5000)
            for phase in PHASES:
                _play(pages, traffic, phase, Random(phase))


if __name__ == "__main__":
    main()

"""A list of 150 entries beside one of 3,000: the build, and each filter and sort. Run: python -m benchmarks.lists"""

import logging
from pathlib import Path
from random import Random
from statistics import median
from tempfile import TemporaryDirectory
from time import process_time

from mkdocs.commands.build import build
from mkdocs.config import load_config
from playwright.sync_api import Browser, Page, sync_playwright

from benchmarks.hosting import Host, chromium_options

SIZES = (150, 3000)
SLOWDOWN = 4
REPEATS = 7

_SETTINGS = """\
site_name: Bestiary
theme: {name: material, font: false}
plugins: [search, {roller: {games: {}, offline: no, relays: []}}]
"""
_FRONT_PAGE = '---\nfacts: [kind, challenge, hp]\nread: {hp: "# HP"}\n---\n# Game\n'
_QUERY = '```dataview\nTABLE kind, hp FROM "beasts" WHERE challenge < 5 SORT hp DESC\n```\n'
_KINDS = ("Beast", "Dragon", "Fey", "Fiend", "Giant", "Ooze", "Plant", "Undead")
_CHALLENGES = ("1/8", "1/4", "1/2", *map(str, range(1, 21)))
_SYLLABLES = ("ash", "bel", "cor", "dun", "eth", "fen", "gor", "hal", "ith", "mor", "ul", "vex")
# A control, and the text to type into it if it is no button.
_ACTIONS = {
    "Sort by name": ("thead th:nth-child(1) button", ""),
    "Sort by challenge": ("thead th:nth-child(3) button", ""),
    "Pick a value": (".r-list-chip", ""),
    "Give a range": ('[aria-label="HP from"]', "40"),
    "Search": (".r-list-bar input", "e"),
}
_ACT = """async ([selector, text]) => {
  const list = document.querySelector("roller-list"), control = list.querySelector(selector);
  await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
  const before = location.search, start = performance.now();
  if (text) {
    control.value = control.value ? "" : text;
    control.dispatchEvent(new Event("input"));
  } else control.click();
  list.offsetHeight; // count the layout too
  const time = performance.now() - start;
  if (location.search === before) throw new Error(`${selector} did nothing`);
  return time;
}"""


def _build(project: Path, site: Path, url: str, size: int) -> float:
    """Write a book with a page for each entry, a list of them and a query, and give its build's processor time."""
    random = Random(size)
    files = {
        "mkdocs.yml": _SETTINGS,
        "docs/index.md": "# Home",
        "docs/g/index.md": _FRONT_PAGE,
        "docs/g/weak.md": _QUERY,
    }
    for number in range(size):
        name = f"{''.join(random.choices(_SYLLABLES, k=3)).title()} {number}"
        front = f"---\nkind: {random.choice(_KINDS)}\nchallenge: {random.choice(_CHALLENGES)}\n---\n"
        files[f"docs/g/beasts/{name}.md"] = f"{front}# {name}\n\n{random.randint(1, 300)} HP. It waits in the dark.\n"
    for name, text in files.items():
        (project / name).parent.mkdir(parents=True, exist_ok=True)
        (project / name).write_text(text, "utf-8")
    start = process_time()
    build(load_config(str(project / "mkdocs.yml"), site_dir=str(site), site_url=url))
    return process_time() - start


def _open(browser: Browser, url: str) -> Page:
    page = browser.new_page(viewport={"width": 390, "height": 844}, service_workers="block")
    page.goto(f"{url}g/beasts/")
    page.wait_for_selector(".r-list-tools")
    page.context.new_cdp_session(page).send("Emulation.setCPUThrottlingRate", {"rate": SLOWDOWN})
    return page


def main() -> None:
    logging.disable(logging.WARNING)
    with TemporaryDirectory() as folder, Host(Path(folder)) as host, sync_playwright() as playwright:
        builds = [
            _build(host.folder / f"source-{size}", host.folder / str(size), f"{host.url}{size}/", size)
            for size in (1, *SIZES)
        ][1:]  # the first fills the caches
        print(f"{'Entries':46}{SIZES[0]:>14,}{SIZES[1]:>14,}{SIZES[1] / SIZES[0]:8.1f}×")
        print(f"{'Build, s of processor time':46}{builds[0]:14.1f}{builds[1]:14.1f}{builds[1] / builds[0]:8.1f}×")
        print(f"To layout in ms, slowed {SLOWDOWN} times: median of {REPEATS} (slowest)")
        with playwright.chromium.launch(**chromium_options()) as browser:
            columns = []
            for size in SIZES:  # one at a time, since a slowed page keeps a core busy
                page = _open(browser, f"{host.url}{size}/")
                columns.append([_times(page, action) for action in _ACTIONS.values()])
                page.close()
        for label, *times in zip(_ACTIONS, *columns, strict=True):
            cells = (f"{median(each):.0f} ({max(each):.0f})".rjust(14) for each in times)
            print(f"  {label:44}{''.join(cells)}{median(times[1]) / median(times[0]):8.1f}×")


def _times(page: Page, action: tuple[str, str]) -> list[float]:
    """Each repeat undoes the last. One more, not timed, leaves the list unfiltered."""
    return [page.evaluate(_ACT, action) for _ in range(REPEATS + 1)][:REPEATS]


if __name__ == "__main__":
    main()

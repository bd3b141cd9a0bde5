"""How a build, a page and a search grow with a host's own pages. Run: python -m benchmarks.size"""

import os
import shutil
import subprocess
import sys
from itertools import product
from pathlib import Path
from random import Random
from statistics import median
from tempfile import TemporaryDirectory
from typing import NamedTuple

from playwright.sync_api import sync_playwright

from benchmarks.hosting import PROJECT, Host, chromium_options

SIZES = (150, 1500)
PAGES_PER_TERM = 3
SLOWDOWN = 4

_SYLLABLES = ("ba", "dor", "el", "fen", "gri", "hol", "is", "kar", "lum", "mo", "nar", "os", "pel", "ru", "sta", "tin")
_WORDS = ["".join(parts) for parts in product(_SYLLABLES, repeat=3)]
_QUERIES = ("the", "road", "stranger favour", "place 77", "favuor", _WORDS[40], _WORDS[41][:4], "dying")
# From a key press until the hits are laid out.
_TIME_A_SEARCH = """async (query) => {
  const box = document.querySelector(".md-search__input"), list = document.querySelector(".md-search-result__list");
  const start = performance.now();
  const shown = new Promise((done) => new MutationObserver(done).observe(list, {childList: true}));
  box.value = query;
  box.dispatchEvent(new Event("input"));
  await shown;
  list.offsetHeight;
  return performance.now() - start;
}"""


class Measure(NamedTuple):
    seconds: float
    megabytes: float
    page_kilobytes: float
    lines_of_output: int
    first_search: float
    searches: list[float]


def write_project(folder: Path, pages: int) -> None:
    """The rulebook, and one more game whose pages are all in one folder, which is the worst case for navigation."""
    for name in ("docs", "overrides"):
        shutil.copytree(PROJECT / name, folder / name)
    shutil.copy(PROJECT / "mkdocs.yml", folder)
    (game := folder / "docs/wilds").mkdir()
    random, terms = Random(1), [word.title() for word in _WORDS[: pages // PAGES_PER_TERM]]
    (game / "glossary.md").write_text("".join(f"**{term}**: A thing of the road.\n\n" for term in terms), "utf-8")
    for page in range(pages):
        prose = " ".join(
            f"The road to [[place-{random.randrange(pages)}]] takes 2d6 days, past the {random.choice(terms)} of "
            f"{' '.join(random.choices(_WORDS, k=20))}."
            for _ in range(8)
        )
        rows = "".join(f"| {face} | Stranger {page}.{face}, who wants a favour |\n" for face in range(1, 11))
        table = f"## Meetings\n\n| d10 | You meet |\n| --- | --- |\n{rows}"
        (game / f"place-{page}.md").write_text(f"# Place {page}\n\n{prose}\n\n![](art/{page}.png)\n\n{table}", "utf-8")


def measure(pages: int) -> Measure:
    with TemporaryDirectory() as name, Host(site := Path(name, "site")) as host:
        write_project(Path(name), pages)
        with Path(name, "log").open("w+") as log:
            environment = os.environ | {"SITE_URL": host.url, "NO_MKDOCS_2_WARNING": "1"}
            build = subprocess.Popen(
                [sys.executable, "-m", "mkdocs", "build", "--strict"], cwd=name, env=environment, stderr=log
            )
            _, status, usage = os.wait4(build.pid, 0)
            log.seek(0)
            output = log.read()
        if status:
            raise SystemExit(output)
        page = site / "wilds/place-77/index.html"
        first, *searches = _searches(f"{host.url}wilds/place-77/")
        size = page.stat().st_size / 1e3
        return Measure(
            usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1e3, size, output.count("\n"), first, searches
        )


def _searches(url: str) -> list[float]:
    with sync_playwright() as playwright, playwright.chromium.launch(**chromium_options()) as browser:
        page = browser.new_page(viewport={"width": 390, "height": 800}, is_mobile=True, service_workers="block")
        page.goto(url)
        page.wait_for_selector("[data-state=ready]")
        page.context.new_cdp_session(page).send("Emulation.setCPUThrottlingRate", {"rate": SLOWDOWN})
        page.click('.md-header__button[for="__search"]')
        page.wait_for_timeout(1000)  # the time that it takes to type a word
        return [page.evaluate(_TIME_A_SEARCH, query) for query in _QUERIES]


def main() -> None:
    measure(SIZES[0])  # fills the caches
    small, large = map(measure, SIZES)
    for pages, each in zip(SIZES, (small, large), strict=True):
        print(
            f"{pages:,} pages: {each.seconds:.1f} s, {each.megabytes:.0f} MB, a page {each.page_kilobytes:.0f} kB, "
            f"{each.lines_of_output} lines of output. First search {each.first_search:.0f} ms, "
            f"then median {median(each.searches):.0f} ms and slowest {max(each.searches):.0f} ms"
        )
    print(
        f"For {SIZES[1] // SIZES[0]} times the pages: {large.seconds / small.seconds:.1f} times the time, "
        f"{large.megabytes / small.megabytes:.1f} times the memory, "
        f"and a page {large.page_kilobytes / small.page_kilobytes:.2f} times the size"
    )


if __name__ == "__main__":
    main()

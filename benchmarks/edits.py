"""How long an edit takes to give new odds, for built-in rules and ten in steps. Run: python -m benchmarks.edits"""

import json
import sys
from collections import defaultdict
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from playwright.sync_api import Page, sync_playwright

from benchmarks.hosting import PROJECT, Host, build_site, chromium_options

REPEATS = 3
TARGET = 50  # milliseconds

_BUILT_IN = (
    "elder-days.check",
    "dread.check",
    "facets.check",
    "rule-of-three.check",
    "flesh-and-restraint.check",
    "flesh-and-restraint.attack",
    "flesh-and-restraint.fight",
)
_SETTINGS = "site_name: Edits\ntheme: {name: material, font: false}\nplugins: [roller]\n"
# Each number goes one step from its default and back, and then one step the other way.
_EDIT = """async (widget) => {
  const odds = widget.querySelector(".r-odds");
  const times = [];
  widget.scrollIntoView();
  await new Promise((resolve) => setTimeout(resolve, 600)); // a finger takes this long to get there
  for (const field of widget.querySelectorAll('[data-low]:not([name^="plan-"])')) {
    const usual = Number(field.value);
    const near = [usual + 1, usual - 1].filter((value) => field.dataset.low <= value && value <= field.dataset.high);
    for (const value of near.flatMap((value) => [value, usual])) {
      await new Promise((resolve) => setTimeout(resolve, 60));
      const drawn = new Promise((resolve) => new MutationObserver(resolve).observe(odds, { childList: true }));
      const start = performance.now();
      field.value = value;
      field.dispatchEvent(new Event("input", { bubbles: true }));
      await drawn;
      odds.offsetHeight; // count the layout too
      times.push(performance.now() - start);
      if (!odds.querySelector(".r-bar")) throw new Error(odds.textContent);
    }
  }
  return times;
}"""


def _blocks() -> dict[str, str]:
    cases = json.loads((PROJECT / "tests" / "cases" / "rules.json").read_text("utf-8"))
    return {name: f"mechanic: {name}\n" for name in _BUILT_IN} | {case["like"]: case["block"] for case in cases}


def _write_project(project: Path, blocks: dict[str, str]) -> None:
    (project / "docs" / "games").mkdir(parents=True)
    (project / "mkdocs.yml").write_text(_SETTINGS, "utf-8")
    (project / "docs" / "index.md").write_text("# Edits\n", "utf-8")
    page = "# Games\n\n" + "".join(f"```roller\n{block}```\n\n" for block in blocks.values())
    (project / "docs" / "games" / "index.md").write_text(page, "utf-8")


def _visit(page: Page, url: str) -> list[list[float]]:
    """Each calculator's times, in a Python that has just started."""
    page.goto(url)
    page.wait_for_selector('roller-widget[data-state="ready"]')
    page.wait_for_timeout(2000)  # the browser goes on compiling Python for a while
    return [widget.evaluate(_EDIT) for widget in page.locator("roller-widget").all()]


def main() -> None:
    blocks = _blocks()
    visits: dict[str, list[list[float]]] = defaultdict(list)
    with TemporaryDirectory() as folder, Host(Path(folder)) as host, sync_playwright() as playwright:
        _write_project(host.folder / "project", blocks)
        if (built := build_site(host.folder / "project", host.folder / "book", f"{host.url}book/")).returncode:
            sys.exit(built.stderr)
        with playwright.chromium.launch(**chromium_options()) as browser:
            page = browser.new_page(viewport={"width": 390, "height": 844}, service_workers="block")
            for _ in range(REPEATS):
                for name, times in zip(blocks, _visit(page, f"{host.url}book/games/"), strict=True):
                    visits[name].append(times)
    # Taking each edit's median over the visits keeps a slow edit, and drops a busy moment of the machine's.
    edits = {name: [median(same) for same in zip(*times, strict=True)] for name, times in visits.items()}
    baseline = median(median(edits[name]) for name in _BUILT_IN)  # the first row also pays for a cold browser
    print(f"Input to new odds in ms, median of {REPEATS} visits. The ratio is to the middle built-in rule.\n")
    print(f"{'':28}{'first':>8}{'median':>8}{'slowest':>8}{'ratio':>8}")
    for name, times in edits.items():
        ratio = median(times) / baseline
        print(f"{name:28}{times[0]:8.1f}{median(times):8.1f}{max(times):8.1f}{ratio:8.2f}")
    print(f"\nThe slowest edit took {max(map(max, edits.values())):.1f} ms. The target is {TARGET} ms.")


if __name__ == "__main__":
    main()

"""A tap on a sheet with 100 rows beside one on the sample. Run: python -m benchmarks.taps"""

import json
import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any

from playwright.sync_api import Browser, Page, sync_playwright

from benchmarks.hosting import PROJECT, Host, build_site, chromium_options
from roller.games import built_in_games
from roller.play.character import MAX_ROWS

WARM_UP = 5
REPEATS = 30

# A game, the list that is filled, and the move. A plain roll changes nothing, and the others redraw the sheet.
# Among many enemies, an attack is two taps, and the one that picks the target is timed.
_TAPS = [
    ("rule-of-three", "skills", "skills/1"),
    ("elder-days", "traits", "traits/1"),
    ("elder-days", "traits", "point"),
    ("flesh-and-restraint", "enemies", "talent"),
    ("flesh-and-restraint", "enemies", "attack"),
]
_TAP = """async (move) => {
  const sheet = document.querySelector("roller-sheet"), status = sheet.querySelector("[role=status]");
  const shown = new Promise((resolve) => new MutationObserver(resolve).observe(status, { childList: true }));
  let start = performance.now();
  sheet.querySelector(`[data-move="${move}"]`).click();
  await shown;
  const target = status.querySelector(".r-targets button");
  if (target) await new Promise((resolve) => {
    new MutationObserver(resolve).observe(status, { childList: true });
    sheet.offsetHeight;
    start = performance.now();
    target.click();
  });
  await sheet.settled();
  sheet.offsetHeight; // count the layout too
  return performance.now() - start;
}"""


def _sheet(browser: Browser, site: str, game: str, key: str, rows: int) -> Page:
    """The sample, with its first row of this list repeated until there are `rows`. Nobody dies in 35 taps."""
    fields: dict[str, Any] = dict(built_in_games().sheet(game).sample)
    fields |= {path: 100 for path in fields if path.endswith(("flesh", "flesh_max"))}
    first = {path.rpartition("/")[2]: value for path, value in fields.items() if path.startswith(f"{key}/1/")}
    for row in range(2, rows + 1):
        fields |= {f"{key}/{row}/{name}": value for name, value in (first | {"name": f"Row {row}"}).items()}
    record = json.dumps({"version": 1, "id": "a", "game": game, "fields": fields})
    page = browser.new_page(viewport={"width": 390, "height": 844}, service_workers="block")
    page.add_init_script(f"localStorage['roller:/book/:character:a'] ??= {json.dumps(record)}")
    page.goto(f"{site}{game}/play/")
    page.wait_for_selector(f'[data-state="ready"] :is([data-move^="{key}/{rows}"], [data-key^="{key}/{rows}"])')
    page.wait_for_timeout(1000)
    return page


def main() -> None:
    with TemporaryDirectory() as folder, Host(Path(folder)) as host, sync_playwright() as playwright:
        if (built := build_site(PROJECT, host.folder / "book", site := f"{host.url}book/")).returncode:
            sys.exit(built.stderr)
        print(f"{f'Tap to redrawn sheet, ms, median of {REPEATS}':44}{'sample':>8}{f'{MAX_ROWS} rows':>10}{'ratio':>8}")
        with playwright.chromium.launch(**chromium_options()) as browser:
            for game, key, move in _TAPS:
                pages = [_sheet(browser, site, game, key, rows) for rows in (1, MAX_ROWS)]
                tile = pages[0].locator(f'[data-move^="{move}"]').first.get_attribute("data-move")
                # The two take turns, so that a busy moment falls on both.
                times = [[page.evaluate(_TAP, tile) for page in pages] for _ in range(WARM_UP + REPEATS)]
                sample, full = map(median, zip(*times[WARM_UP:], strict=True))
                print(f"{f'{game}, {move}':44}{sample:8.1f}{full:10.1f}{full / sample:8.2f}")
                for page in pages:
                    page.close()


if __name__ == "__main__":
    main()

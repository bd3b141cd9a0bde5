"""The GM's edition of 1,500 pages, half secret, beside the players' site alone. Run: python -m benchmarks.editions"""

import gzip
import subprocess
import sys
from pathlib import Path
from random import Random
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter

from playwright.sync_api import Browser, Page, expect, sync_playwright

from benchmarks.hosting import Host, chromium_options
from roller.site.editions.key_file import ensure_key, gm_link

PAGES = 1500
REPEATS = 15
TIMEOUT = 300_000

_SETTINGS = """\
site_name: Campaign
site_url: {url}
theme: {{name: material, font: false}}
plugins: [search, {{roller: {{games: {{}}, offline: yes, relays: []}}}}]
"""
_WORDS = ("ash", "bell", "crow", "dusk", "eel", "fen", "gate", "hall", "iron", "keep", "lamp", "mill", "nave", "oak")
_FIRST_PAINT = """() => new Promise((resolve) => new PerformanceObserver((list) => {
  for (const paint of list.getEntriesByName("first-contentful-paint")) resolve(paint.startTime);
}).observe({ type: "paint", buffered: true }))"""


def _path(number: int) -> str:
    return f"g/region-{number // 50}/place-{number}"


def _write_vault(project: Path, url: str) -> None:
    """Every odd page is private, and every page links to two others."""
    random = Random(PAGES)
    files = {"mkdocs.yml": _SETTINGS.format(url=url), "docs/index.md": "# Home", "docs/g/index.md": "# Game"}
    for number in range(PAGES):
        front = "---\npublish: false\n---\n" if number % 2 else ""
        paragraphs = "\n\n".join(" ".join(random.choices(_WORDS, k=60)) for _ in range(4))
        links = " and ".join(f"[[place-{random.randrange(PAGES)}]]" for _ in range(2))
        files[f"docs/{_path(number)}.md"] = f"{front}# Place {number}\n\n{paragraphs}\n\n## Roads\n\nTo {links}.\n"
    for name, text in files.items():
        (project / name).parent.mkdir(parents=True, exist_ok=True)
        (project / name).write_text(text, "utf-8")


def _build(project: Path, site: Path) -> float:
    """Build in a fresh process, and give the seconds that it took."""
    start = perf_counter()
    subprocess.run([sys.executable, "-m", "mkdocs", "build", "-q", "-d", site], cwd=project, check=True)
    return perf_counter() - start


def _saved_offline(browser: Browser, url: str, link: str = "") -> Page:
    """A new device that has saved the site, and the GM's edition if there is a link to it."""
    page = browser.new_context(viewport={"width": 390, "height": 844}).new_page()
    page.goto(link or url)
    if link:
        page.get_by_role("button", name="Open the GM's edition").click()
        page.wait_for_selector("roller-gm-bar", timeout=TIMEOUT)
    expect(page.locator("roller-offline")).to_contain_text("Ready offline", timeout=TIMEOUT)
    return page


def _first_paint(page: Page, url: str) -> float:
    page.bring_to_front()
    page.goto(url)
    milliseconds = float(page.evaluate(_FIRST_PAINT))
    page.wait_for_timeout(1000)  # or its search index would still be loading while the other reader's page is timed
    return milliseconds


def _encrypted(host: Host) -> list[int]:
    return [size for path, size in host.sent if "/assets/encrypted/" in path]


def main() -> None:
    with TemporaryDirectory() as folder, Host(Path(folder)) as host, sync_playwright() as playwright:
        project, site, url = host.folder / "source", host.folder / "site", f"{host.url}site/"
        _write_vault(project, url)
        alone = _build(project, site)
        key = ensure_key(project, url)
        both = _build(project, site)
        print(f"Build: the players' site {alone:.1f} s, with the GM's edition {both:.1f} s: {both / alone:.2f}×")

        with playwright.chromium.launch(**chromium_options()) as browser:
            player = _saved_offline(browser, url)
            asked = [path for path, _ in host.sent if "/editions/" in path]
            worker = len(gzip.compress((Path(__file__).parents[1] / "roller/web/workers/editions.js").read_bytes()))
            print(f"A player fetched {len(_encrypted(host))} encrypted files and {len(asked)} scripts for them.")
            print(f"The editions' part of the service worker is {worker / 1000:.1f} kB, compressed.")

            host.sent.clear()
            gm = _saved_offline(browser, url, gm_link(url, key))
            whole = _encrypted(host)
            addresses = [f"{url}{_path(number * 100)}/" for number in range(REPEATS)]
            pairs = [(_first_paint(player, address), _first_paint(gm, address)) for address in addresses]
            for_player, for_gm = map(median, zip(*pairs, strict=True))
            print(f"First paint: a player {for_player:.0f} ms, the GM {for_gm:.0f} ms: {for_gm / for_player:.2f}×")

            gm.goto("about:blank")  # so that it does not look at the site halfway through the build
            with (project / f"docs/{_path(1)}.md").open("a", encoding="utf-8") as secret_page:
                secret_page.write("\nThe miller did it.\n")
            _build(project, site)
            host.sent.clear()
            gm.goto(url)
            with gm.expect_event("load", timeout=TIMEOUT):
                gm.get_by_role("button", name="Get the new rules").click(timeout=TIMEOUT)
            expect(gm.locator("roller-offline")).to_contain_text("Ready offline", timeout=TIMEOUT)
            again = _encrypted(host)
            print(f"The whole edition: {len(whole):,} requests, {sum(whole) / 1e6:.1f} MB")
            print(f"After an edit to a secret page: {sum(again) / 1e6:.2f} MB, in files of {sorted(again)} bytes")


if __name__ == "__main__":
    main()

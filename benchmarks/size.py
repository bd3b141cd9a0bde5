"""How a build grows with a host's own pages and tables. Run: python -m benchmarks.size"""

import json
import re
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import NamedTuple

from benchmarks.hosting import PROJECT, build_site

SIZES = (30, 300)
TABLES_PER_PAGE = 10 / 3

_PROSE = "The road bends past a mill whose wheel has not turned in years, and somebody is watching from it. " * 12


class Measure(NamedTuple):
    seconds: float
    offline_bytes: int


def write_project(folder: Path, pages: int) -> None:
    """The rulebook, and one more game whose pages are all in one folder, which is the worst case for navigation."""
    for name in ("docs", "overrides"):
        shutil.copytree(PROJECT / name, folder / name)
    shutil.copy(PROJECT / "mkdocs.yml", folder)
    (game := folder / "docs/wilds").mkdir()
    for page in range(pages):
        tables = range(int(page * TABLES_PER_PAGE), int((page + 1) * TABLES_PER_PAGE))
        text = "\n".join([f"# Place {page}\n\n{_PROSE}\n", *map(_table, tables)])
        (game / f"place-{page}.md").write_text(text, "utf-8")


def _table(number: int) -> str:
    rows = "".join(f"| {face} | Stranger {number}.{face}, who wants a favour |\n" for face in range(1, 11))
    return f"## Meetings {number}\n\n| d10 | You meet |\n| --- | --- |\n{rows}"


def measure(pages: int) -> Measure:
    with TemporaryDirectory() as name:
        write_project(folder := Path(name), pages)
        start = perf_counter()
        built = build_site(folder, site := folder / "site", "https://group.example/repo/")
        seconds = perf_counter() - start
        if built.returncode:
            raise SystemExit(built.stderr)
        listed = re.findall(r'\[("(?:[^"\\]|\\.)+"), "', (site / "roller-sw.js").read_text("utf-8"))
        return Measure(seconds, sum((site / json.loads(path)).stat().st_size for path in listed))


def main() -> None:
    measure(0)  # fills the caches
    base = measure(0)
    print(f"The rulebook alone: built in {base.seconds:.1f} s, offline copy {base.offline_bytes / 1e6:.1f} MB")
    each = []
    for pages in SIZES:
        seconds, size = measure(pages)
        each.append((size - base.offline_bytes) / pages)
        print(
            f"With {pages} more pages and {int(pages * TABLES_PER_PAGE)} tables: built in {seconds:.1f} s "
            f"({seconds / base.seconds:.1f} times), offline copy {size / 1e6:.1f} MB, {each[-1] / 1e3:.0f} kB a page"
        )
    print(f"A page costs {each[-1] / each[0]:.2f} times as much at {SIZES[-1]} pages as at {SIZES[0]}")


if __name__ == "__main__":
    main()

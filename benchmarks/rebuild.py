"""A rebuild under `mkdocs serve`, with the plugin and without it. Run: python -m benchmarks.rebuild"""

import logging
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter

from mkdocs.commands.build import build
from mkdocs.config import load_config

from benchmarks.hosting import PROJECT

REPEATS = 7


def _rebuild(site: str, *, plain: bool) -> float:
    """What `mkdocs serve` does after each edit."""
    start = perf_counter()
    overrides = {"plugins": ["search"], "nav": []} if plain else {}
    config = load_config(str(PROJECT / "mkdocs.yml"), site_dir=site, **overrides)  # type: ignore[arg-type]
    config.nav = config.nav or None  # without the plugin, MkDocs lists the games' pages itself
    config.plugins.on_startup(command="serve", dirty=False)
    build(config, serve_url="http://127.0.0.1:8000/")
    return perf_counter() - start


def main() -> None:
    logging.disable(logging.WARNING)
    with TemporaryDirectory() as site:
        runs = [(_rebuild(site, plain=False), _rebuild(site, plain=True)) for _ in range(REPEATS + 1)]
    ours, plain = map(median, zip(*runs[1:], strict=True))  # the first build fills the caches
    print(f"Rulebook {ours:.2f} s, plain Material {plain:.2f} s, ratio {ours / plain:.2f} (median of {REPEATS})")


if __name__ == "__main__":
    main()

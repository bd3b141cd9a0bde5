"""A docs folder, read into its games. It needs no MkDocs, so the command line sees the same games as the site."""

import os
import re
from collections.abc import Callable, Iterator, Mapping
from functools import cache, partial
from pathlib import Path
from unicodedata import normalize

from roller.declared.document import PAGE_ENDINGS
from roller.declared.folder_reader import FolderReader
from roller.declared.folders import GameFolder
from roller.declared.names import Namesakes, slug
from roller.games import built_in
from roller.play.catalogue import Catalogue, Listing

HOUSE_RULES = "house-rules"
GUIDE = "guide"
# A Discord webhook's address, plain or in a players' link, up to its token. Whoever has that can post to the channel.
WEBHOOK = re.compile(r"(discord(?:app)?\.com(?:/|%2F)api\S{0,12}webhooks(?:/|%2F)\d+(?:/|%2F))[\w\\-]+", re.IGNORECASE)

_NOT_GAMES = (GUIDE, "assets", "templates")
_CARDS = re.compile(r"^\s*show: *games\s*$", re.MULTILINE | re.IGNORECASE)
_BLOCK = re.compile(r"(?:```|~~~)\s*roller", re.IGNORECASE)


class Project:
    """Paths start under `docs`. A mistake in a game's blocks is raised only when that game is asked for.

    In a rulebook, which is a site that lists its games, every folder of Markdown is one. In any other site a folder
    has to hold a `roller` block, so that adding the plugin leaves the rest of that site alone.
    """

    def __init__(self, docs: Path, excluded: Callable[[str], bool] = lambda _: False, rulebook: bool = False) -> None:
        self.docs = docs
        self.read = cache(self._read)
        self.paths = [path for path in _walk(docs) if not excluded(path)]
        self.pages = [path for path in self.paths if path.endswith(PAGE_ENDINGS) and "/." not in f"/{path}"]
        self.is_rulebook = rulebook or any(_CARDS.search(self.read(page)) for page in self.pages if "/" not in page)
        self.readers: dict[str, FolderReader] = {}
        self.listings = listings = dict(built_in().listings)
        self.games = Catalogue(listings)
        slugs = Namesakes(listings)
        for name, pages in self._game_folders():
            free = name if name in listings and name not in self.readers else slugs.unique(slug(name))
            with_blocks = [page for page in pages if _BLOCK.search(self.read(page))]
            self.readers[free] = reader = FolderReader(free, name, pages, with_blocks, self.read, docs.name)
            listings[free] = Listing(cache(reader.game), cache(partial(reader.sheet, self.games)))
        if HOUSE_RULES in listings:
            listings[HOUSE_RULES] = listings.pop(HOUSE_RULES)

    def _game_folders(self) -> Iterator[tuple[str, list[str]]]:
        """Of two folders whose names differ only in capitals or spaces, the plainer one keeps its name as its slug."""
        folders: dict[str, list[str]] = {}
        for page in self.pages:
            if "/" in page:
                folders.setdefault(page.partition("/")[0], []).append(page)
        for name in sorted(folders, key=lambda name: (normalize("NFD", slug(name)), slug(name) != name, name)):
            expected = self.is_rulebook or name == HOUSE_RULES or name in built_in().slugs
            if name not in _NOT_GAMES and (expected or any(_BLOCK.search(self.read(page)) for page in folders[name])):
                yield name, folders[name]

    def _read(self, path: str) -> str:
        """What is not UTF-8 comes out as U+FFFD, and a webhook loses its token. The build reports both."""
        return without_webhooks((self.docs / path).read_text("utf-8-sig", errors="replace"))


def without_webhooks(text: str) -> str:
    return WEBHOOK.sub(r"\1removed", text)


def read_games(docs: Path) -> Catalogue:
    """The built-in games, and those in the folders under `docs`."""
    return Project(docs, rulebook=True).games


def on_the_shelf(folders: Mapping[str, GameFolder]) -> dict[str, GameFolder]:
    """House rules have all that a game has, but no card and no place in the comparison."""
    return {slug: game for slug, game in folders.items() if slug != HOUSE_RULES}


def _walk(docs: Path) -> list[str]:
    found = (Path(folder, name) for folder, _, names in os.walk(docs, followlinks=True) for name in names)
    return sorted(path.relative_to(docs).as_posix() for path in found if path.is_file())

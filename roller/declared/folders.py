"""What a game's folder of Markdown says about the game: how it looks on a card, and which page holds what."""

import re
from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import NamedTuple

from roller.declared.front_matter import FrontMatter

_HEADING = re.compile(r"^# +(.+?)[ #]*(?:\{.*\})?$|^(\S.*)\n=+ *$|^(?:```|~~~)", re.MULTILINE)


class GameFolder(NamedTuple):
    """The same for a built-in game and a host's. A page is a path under docs/, or "" where the game has none.

    The title, pitch, colour and emblem are a host's own text, so whatever shows them has to escape or check them.
    """

    slug: str
    name: str  # the folder's own, which may have spaces and capitals
    title: str
    pitch: str = ""
    colour: str = ""
    emblem: str = ""
    home: str = ""
    rules: str = ""
    play: str = ""
    reference: str = ""  # what the GM's screen ends with
    screen: str = ""  # the GM's
    rule_pages: Mapping[str, str] = MappingProxyType({})

    def page_of(self, rule: str) -> str:
        """The page that states a rule, named without its game."""
        return self.rule_pages.get(rule) or self.rules or self.home


def index_of(folder: str, pages: Sequence[str]) -> str:
    """The page that speaks for a folder, or "". In an Obsidian vault it is named after the folder."""
    by_stem = {page.rpartition(".")[0].lower(): page for page in pages}
    stems = (f"{folder}/{name}".lower() for name in ("index", "readme", folder.rpartition("/")[2]))
    return next((by_stem[stem] for stem in stems if stem in by_stem), "")


def title_of(folder: str, index: FrontMatter) -> str:
    heading = _HEADING.search(index.body)
    words = re.sub(r"!\[.*?\]\(.*?\)|\]\(.*?\)|[*`\[]|\b_|_\b", "", heading[1] or heading[2] or "") if heading else ""
    name = re.sub("[-_]+", " ", folder.rpartition("/")[2]).strip()
    return words.strip() or index.text("title") or (name.capitalize() if name.islower() else name)

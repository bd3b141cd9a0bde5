"""What a game's folder of Markdown says about the game: how it looks on a card, and which page holds what."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import NamedTuple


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
    reference: str = ""
    screen: str = ""  # the GM's
    rule_pages: Mapping[str, str] = MappingProxyType({})

    def page_of(self, rule: str) -> str:
        """The page that states a rule, named without its game."""
        return self.rule_pages.get(rule) or self.rules or self.home

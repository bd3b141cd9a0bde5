"""The games on one site, and how a name finds a game, a sheet or a mechanic among them."""

import re
from collections.abc import Callable, Mapping
from typing import NamedTuple

from roller.errors import RollerError, unknown
from roller.mechanics.game import Game
from roller.mechanics.mechanic import Mechanic, NotationMechanic
from roller.play.board import Sheet

# Dice notation has no dot before a letter, and starts with two letters at most, but for Fudge dice with a modifier.
_DOTTED_NAME = re.compile(r"\w[\w -]*\.[^\W\d][\w.-]*")
_WORDS = re.compile(r"(?!df(?:[kdrc]|min|max))(?!m(?:in|ax)\b)[^\W\d]{3}[\w .-]*", re.IGNORECASE)


class Listing(NamedTuple):
    """How to get one game and its sheet. Neither is loaded until it is wanted, so a page pays for one game only."""

    game: Callable[[], Game]
    sheet: Callable[[], Sheet | None] = lambda: None


class Catalogue:
    """Games by slug, built-in and hosts' alike."""

    def __init__(self, listings: Mapping[str, Listing]) -> None:
        self.listings = listings
        self.slugs = tuple(listings)

    def game(self, slug: str) -> Game:
        return self._listing(slug).game()

    def games(self) -> list[Game]:
        return [self.game(slug) for slug in self.slugs]

    def has_sheet(self, slug: str) -> bool:
        return slug in self.listings and self.listings[slug].sheet() is not None

    def sheet(self, slug: str) -> Sheet:
        if (sheet := self._listing(slug).sheet()) is None:
            raise unknown("sheet", slug, filter(self.has_sheet, self.slugs))
        return sheet

    def mechanic(self, name: str) -> Mechanic:
        slug, _, short = name.strip().lower().partition(".")
        if slug in self.listings and (found := self.game(slug).mechanics.get(short)):
            return found
        games = [self.game(slug)] if slug in self.listings else self.games()
        raise unknown("mechanic", name, [each.id for game in games for each in game.mechanics.values()])

    def target(self, text: object) -> Mechanic:
        """The mechanic that `game.mechanic` or dice notation stands for."""
        if not isinstance(text, str):
            raise RollerError('Name a mechanic or give dice as text, such as "dread.check" or "2d6 + 1".')
        return self.mechanic(text) if self.is_name(text) else NotationMechanic(text)

    def is_name(self, text: str) -> bool:
        """Whether this is meant as a mechanic's name, rightly spelled or not, rather than as dice."""
        text = text.strip()[:100]
        return text.lower() in self.listings or any(pattern.fullmatch(text) for pattern in (_DOTTED_NAME, _WORDS))

    def _listing(self, slug: str) -> Listing:
        if slug not in self.listings:
            raise unknown("game", slug, self.slugs)
        return self.listings[slug]

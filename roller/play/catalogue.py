"""The games on one site, and how a name finds a game, a sheet or a mechanic among them."""

import re
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, NamedTuple

from roller.errors import RollerError, unknown
from roller.mechanics.game import Game
from roller.mechanics.mechanic import Mechanic, NotationMechanic

if TYPE_CHECKING:  # a page with no sheet need not wait for this import
    from roller.play.board import Sheet

# Dice notation has no dot before a letter, and starts with two letters at most, but for Fudge dice with a modifier.
_DOTTED_NAME = re.compile(r"\w[\w -]*\.[^\W\d][\w.-]*")
_WORDS = re.compile(r"(?!df(?:[kdrc]|min|max))(?!(?:min|max|not|roll)\b(?!-))[^\W\d]{3}[\w .-]*", re.IGNORECASE)


class GameListing(NamedTuple):
    """How to get one game and its sheet. Neither is loaded until it is wanted, so a page pays for one game only."""

    game: Callable[[], Game]
    sheet: Callable[[], "Sheet | None"] = lambda: None
    written_rule: Callable[[str], Mechanic | None] = lambda _: None  # without building the game's others


class Catalogue:
    """Games by slug, built-in and hosts' alike. The rules of the game at `home` can be named without their game."""

    def __init__(self, listings: Mapping[str, GameListing], home: str = "") -> None:
        self.listings = listings
        self.home = home

    @property
    def slugs(self) -> tuple[str, ...]:
        return tuple(self.listings)

    def game(self, slug: str) -> Game:
        return self._listing(slug).game()

    def games(self) -> list[Game]:
        return [self.game(slug) for slug in self.slugs]

    def has_sheet(self, slug: str) -> bool:
        return slug in self.listings and self.listings[slug].sheet() is not None

    def sheet(self, slug: str) -> "Sheet":
        if (sheet := self._listing(slug).sheet()) is None:
            raise unknown("sheet", slug, filter(self.has_sheet, self.slugs))
        return sheet

    def mechanic(self, name: str) -> Mechanic:
        slug, short = self.parts_of(name)
        if slug in self.listings:
            mechanics = self.game(slug).mechanics
            if found := mechanics.get(short) or mechanics.get(_dashed(short)):
                return found
        games = [self.game(slug)] if slug in self.listings else self.games()
        raise unknown("mechanic", name, [each.id for game in games for each in game.mechanics.values()])

    def parts_of(self, name: str) -> tuple[str, str]:
        """The game's slug and the rule's name. A game may be spelt as its folder is: `My Game.action`."""
        game, dot, short = name.strip().lower().rpartition(".")
        return (_dashed(game), short) if dot else (self.home or short, short)

    def target(self, text: object) -> Mechanic:
        """The mechanic that `game.mechanic` or dice notation stands for."""
        if not isinstance(text, str):
            raise RollerError('Name a mechanic or give dice as text, such as "dread.check" or "2d6 + 1".')
        return self.mechanic(text) if self.is_name(text) else NotationMechanic(text)

    def is_name(self, text: str) -> bool:
        """Whether this is meant as a mechanic's name, rightly spelled or not, rather than as dice."""
        text = text.strip()[:100]
        game = self.parts_of(text)[0] if "." in text else text.lower()
        in_a_game = game in self.listings and ("." in text or "-" in text)  # a folder named d20 takes no die away
        return in_a_game or any(pattern.fullmatch(text) for pattern in (_DOTTED_NAME, _WORDS))

    def _listing(self, slug: str) -> GameListing:
        if slug not in self.listings:
            raise unknown("game", slug, self.slugs)
        return self.listings[slug]


def _dashed(words: str) -> str:
    return re.sub(r"[\W_]+", "-", words).strip("-")

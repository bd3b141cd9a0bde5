"""The games on one site, and how a name finds a game, a sheet or a rule among them."""

import re
from collections.abc import Callable, Collection, Iterator, Mapping
from typing import TYPE_CHECKING, NamedTuple

from roller.errors import RollerError, quoted, unknown_name_error
from roller.mechanics.game import Game
from roller.mechanics.mechanic import Mechanic, NotationMechanic

if TYPE_CHECKING:  # a page with no sheet need not wait for this import
    from roller.play.board import Sheet

# Dice notation has no dot before a letter, and starts with two letters at most, but for Fudge dice with a modifier.
_DOTTED_NAME = re.compile(r"\w[\w -]*\.[^\W\d][\w.-]*")
_WORDS = re.compile(r"(?!df(?:[kdrc]|min|max))(?!(?:min|max|not|roll)\b(?!-))[^\W\d]{3}[\w .-]*", re.IGNORECASE)


class GameRules(NamedTuple):
    """A game's rules by name: those `in_python`, and the `written` ones, each of which `build` compiles by itself.

    The `slug` is "" for a draft, or for a page outside any game's folder.
    """

    slug: str
    in_python: Mapping[str, Mechanic]
    written: Collection[str] = ()
    build: Callable[[str], Mechanic] | None = None

    @property
    def names(self) -> list[str]:
        return [*self.in_python, *self.written]

    def get(self, name: str) -> Mechanic | None:
        for spelling in (name, _dashed(name)):
            if spelling in self.in_python:
                return self.in_python[spelling]
            if spelling in self.written and self.build:
                return self.build(spelling)
        return None


class GameListing(NamedTuple):
    """How to get one game, its sheet and its rules. None is loaded until it is wanted, so a page pays for one game."""

    game: Callable[[], Game]
    sheet: Callable[[], "Sheet | None"] = lambda: None
    rules: Callable[[], GameRules] | None = None  # for a game with written rules


class Catalogue:
    """Games by slug, built-in and hosts' alike."""

    def __init__(self, listings: Mapping[str, GameListing]) -> None:
        self.listings = listings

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
            raise unknown_name_error("sheet", slug, filter(self.has_sheet, self.slugs))
        return sheet

    def rules(self, slug: str) -> GameRules:
        listing = self._listing(slug)
        return listing.rules() if listing.rules else GameRules(slug, listing.game().mechanics)

    def mechanic(self, name: str) -> Mechanic:
        """The rule that `game.rule` names."""
        return RuleResolver(self).find(name)

    def target(self, text: object) -> Mechanic:
        """The mechanic that `game.rule` or dice notation stands for."""
        return RuleResolver(self).target(text)

    def is_name(self, text: str) -> bool:
        """Whether this is meant as a rule's name, rightly spelled or not, rather than as dice."""
        text = text.strip()[:100]
        game = split_rule_name(text)[0] or text.lower()
        in_a_game = game in self.listings and ("." in text or "-" in text)  # a folder named d20 takes no die away
        return in_a_game or any(pattern.fullmatch(text) for pattern in (_DOTTED_NAME, _WORDS))

    def _listing(self, slug: str) -> GameListing:
        if slug not in self.listings:
            raise unknown_name_error("game", slug, self.slugs)
        return self.listings[slug]


class RuleResolver:
    """Finds rules by name for one user of them, such as a rule, a sheet or a page, and records which it has `found`.

    The rules of the user's `home` need no game in their name. A home with no slug could be in any folder: its rules
    answer to any game's name unless a built-in rule does, and a name with no game may mean any host's rule.
    """

    def __init__(self, games: Catalogue, home: GameRules | None = None) -> None:
        self.games = games
        self.home = home
        self.found: list[Mechanic] = []

    def find(self, name: str) -> Mechanic:
        slug, short_name = split_rule_name(name)
        for rules in self._places_to_look(slug):
            if rule := rules.get(short_name):
                if rule not in self.found:
                    self.found.append(rule)
                return rule
        raise self._unknown(name)

    def target(self, text: object) -> Mechanic:
        """The mechanic that a rule's name or dice notation stands for."""
        if not isinstance(text, str):
            raise RollerError('Name a mechanic or give dice as text, such as "dread.check" or "2d6 + 1".')
        return self.find(text) if self.games.is_name(text) else NotationMechanic(text)

    def _places_to_look(self, slug: str) -> Iterator[GameRules]:
        home = self.home
        if home and home.slug and slug in ("", home.slug):
            yield home
            return
        is_listed = slug in self.games.listings
        if home and not home.slug:
            if is_listed:
                yield self.games.rules(slug)._replace(written=())
            yield home
            if not slug:
                hosts_games = (other for other, listing in self.games.listings.items() if listing.rules)
                yield from (self.games.rules(other)._replace(in_python={}) for other in hosts_games)
        if is_listed:
            yield self.games.rules(slug)

    def _unknown(self, name: str) -> RollerError:
        slug, short_name = split_rule_name(name)
        if self.home and slug in ("", self.home.slug):
            if self.home.names:
                return unknown_name_error("rule", name, self.home.names)
            message = f"Unknown rule {quoted(name)}. Write its block in this game, with name: {_dashed(short_name)}."
            return RollerError(message, line=getattr(name, "line", None))
        slugs = [each for each in self.games.slugs if each == (slug or short_name)] or self.games.slugs
        return unknown_name_error(
            "mechanic", name, [f"{each}.{rule}" for each in slugs for rule in self.games.rules(each).names]
        )


def split_rule_name(name: str) -> tuple[str, str]:
    """The game's slug, or "", and the rule's own name. A game may be spelt as its folder is: `My Game.action`."""
    game, _, short_name = name.strip().lower().rpartition(".")
    return _dashed(game) if game else "", short_name


def _dashed(words: str) -> str:
    return re.sub(r"[\W_]+", "-", words).strip("-")

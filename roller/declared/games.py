"""Hosts' games as the same `Game` and `Sheet` as ours. The browser gets them from the build as JSON."""

import json
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager, nullcontext
from copy import copy
from functools import cache, partial
from typing import TYPE_CHECKING, Any, NotRequired, TypedDict

from roller.declared.names import slug as dashed
from roller.errors import unknown
from roller.games import built_in
from roller.mechanics.game import Game
from roller.mechanics.mechanic import Mechanic
from roller.play.catalogue import Catalogue, GameListing

if TYPE_CHECKING:  # a page with no sheet need not wait for these imports
    from roller.declared.rule.house_rule import HouseRule
    from roller.declared.sheet.book import SheetBook, SheetTables
    from roller.play.board import Sheet


class WrittenGame(TypedDict):
    """A folder's blocks, with each rule under its name, and the `tables` that its sheet rolls."""

    title: str
    rules: dict[str, Any]
    sheet: Any
    tables: NotRequired["SheetTables"]


class WrittenRules:
    """A game's rules by name, each built once, when it is first wanted. A game with no `slug` is on no site.

    `located` gives the context in which a rule's mistakes gain their place.
    """

    def __init__(
        self,
        slug: str,
        written: Mapping[str, Any],
        games: Catalogue,
        located: Callable[[str], AbstractContextManager[object]] = nullcontext,
    ) -> None:
        self.slug, self.written, self.games, self.located = slug, written, games, located
        self.rule = cache(self._build)

    def own(self, name: str) -> Mechanic | None:
        return next((self.rule(each) for each in (name, dashed(name)) if each in self.written), None)

    def find(self, name: str) -> Mechanic:
        """The rule that a step names. On no site, our rules answer to any folder's name, and others' to none."""
        game, short = self.games.parts_of(name)
        game = game if "." in name else self.slug
        if ours := built_in().game(game).mechanics.get(short) if game in built_in().slugs else None:
            return ours
        if (game == self.slug or not self.slug) and (own := self.own(short)):
            return own
        if game != self.slug or not self.slug:
            for listing in (each for slug, each in self.games.listings.items() if game in (slug, "")):
                if found := listing.written_rule(short):
                    return found
        if game != self.slug:
            return self.games.mechanic(name)
        raise unknown("rule", name, self.written)

    def _build(self, name: str) -> "HouseRule":
        from roller.declared.rule.house_rule import HouseRule  # a built-in game's page need not wait for this import

        with self.located(name):
            rule = HouseRule(self.written[name], find_rule=self.find)
        rule.id = f"{self.slug}.{name}" if self.slug else ""
        return rule


def game_of(title: str, rules: WrittenRules, pitch: str = "") -> Game:
    """Rules written in a built-in game's folder join that game."""
    game = copy(built_in().game(rules.slug)) if rules.slug in built_in().slugs else Game(rules.slug, title, pitch=pitch)
    game.mechanics = {**game.mechanics, **{name: rules.rule(name) for name in rules.written}}
    return game


def sheet_of(
    slug: str, written: Any, games: Catalogue, book: "SheetBook | SheetTables | None" = None
) -> "Sheet | None":
    """A sheet written in a built-in game's folder takes the place of that game's own."""
    if not written:
        return built_in().sheet(slug) if built_in().has_sheet(slug) else None
    from roller.declared.sheet import read_sheet  # a page with no sheet need not wait for this import

    return read_sheet(written, games.game(slug), games, book)


def games_from_json(text: str) -> Catalogue:
    """The built-in games and these. None is compiled until a page asks for it."""
    written: dict[str, WrittenGame] = json.loads(text)
    games = Catalogue(listings := dict(built_in().listings))

    def sheet(slug: str) -> "Sheet | None":
        return sheet_of(slug, written[slug]["sheet"], games, written[slug].get("tables"))

    for slug, game in written.items():
        rules = WrittenRules(slug, game["rules"], games)
        listings[slug] = GameListing(
            cache(partial(game_of, game["title"], rules)), cache(partial(sheet, slug)), rules.own
        )
    return games

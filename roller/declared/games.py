"""Hosts' games as the same `Game` and `Sheet` as ours. The browser gets them from the build as JSON."""

import json
from collections.abc import Iterable
from copy import copy
from functools import cache, partial
from typing import TYPE_CHECKING, Any, TypedDict

from roller.games import built_in
from roller.mechanics.game import Game
from roller.play.catalogue import Catalogue, Listing

if TYPE_CHECKING:  # a page with no sheet need not wait for this import
    from roller.play.board import Sheet


class WrittenGame(TypedDict):
    """A folder's blocks, with each rule under its name."""

    title: str
    rules: dict[str, Any]
    sheet: Any


def game_of(slug: str, title: str, rules: Iterable[tuple[str, Any]], pitch: str = "") -> Game:
    """Rules written in a built-in game's folder join that game."""
    from roller.declared.rule import HouseRule  # a built-in game's page need not wait for this import

    game = copy(built_in().game(slug)) if slug in built_in().slugs else Game(slug, title, pitch=pitch)
    game.mechanics = dict(game.mechanics)
    for name, written in rules:
        game.mechanics[name] = rule = HouseRule(written)
        rule.id = f"{slug}.{name}"
    return game


def sheet_of(slug: str, written: Any, games: Catalogue) -> "Sheet | None":
    """A sheet written in a built-in game's folder takes the place of that game's own."""
    if not written:
        return built_in().sheet(slug) if built_in().has_sheet(slug) else None
    from roller.declared.sheet import read_sheet  # a page with no sheet need not wait for this import

    return read_sheet(written, games.game(slug), games)


def games_from_json(text: str) -> Catalogue:
    """The built-in games and these. None is compiled until a page asks for it."""
    written: dict[str, WrittenGame] = json.loads(text)
    listings = dict(built_in().listings)

    def sheet(slug: str) -> "Sheet | None":
        return sheet_of(slug, written[slug]["sheet"], games)

    for slug, game in written.items():
        rules = partial(game_of, slug, game["title"], game["rules"].items())
        listings[slug] = Listing(cache(rules), cache(partial(sheet, slug)))
    games = Catalogue(listings)
    return games

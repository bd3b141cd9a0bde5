"""Hosts' games as the same `Game` and `Sheet` as ours. The browser gets them from the build as JSON."""

import json
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager, nullcontext
from copy import copy
from functools import cache, partial
from typing import TYPE_CHECKING, Any, NotRequired, TypedDict

from roller.games import built_in_games
from roller.mechanics.game import Game
from roller.mechanics.mechanic import Mechanic
from roller.mechanics.sentence import with_sentences
from roller.play.catalogue import Catalogue, GameListing, GameRules, RuleResolver

if TYPE_CHECKING:  # a page with no sheet need not wait for these imports
    from roller.declared.rule.house_rule import HouseRule
    from roller.declared.sheet.book import SheetBook, SheetTables
    from roller.play.board import Sheet


class WrittenGame(TypedDict):
    """A folder's blocks as JSON, with each rule under its name, and the `tables` that its sheet rolls."""

    title: str
    rules: dict[str, Any]
    sheet: Any
    tables: NotRequired["SheetTables"]
    sentences: NotRequired[dict[str, Any]]  # the spans of each text that has markup


class WrittenRules:
    """A game's written rules by name, each built once, when it is first wanted. A game with no `slug` is on no site.

    `located` gives the context in which a rule's mistakes gain their place.
    """

    def __init__(
        self,
        slug: str,
        written: Mapping[str, Any],
        games: Catalogue,
        located: Callable[[str], AbstractContextManager[object]] = nullcontext,
    ) -> None:
        self.slug = slug
        self.written = written
        self.games = games
        self._located = located
        self._resolvers: dict[str, RuleResolver] = {}
        self.rule = cache(self._build)

    def with_built_in(self) -> GameRules:
        """These rules, and the Python ones of the built-in game whose folder they are in."""
        is_built_in = self.slug and self.slug in built_in_games().slugs
        in_python = built_in_games().game(self.slug).mechanics if is_built_in else {}
        return GameRules(self.slug, in_python, self.written, self.rule)

    def resolver(self) -> RuleResolver:
        """A new resolver for something that is written in this game."""
        return RuleResolver(self.games, self.with_built_in())

    def rules_used_by(self, name: str) -> list[Mechanic]:
        """The rules that one rule's steps name."""
        self.rule(name)
        return self._resolvers[name].found

    def _build(self, name: str) -> "HouseRule":
        from roller.declared.rule.house_rule import HouseRule  # a built-in game's page need not wait for this import

        self._resolvers[name] = resolver = self.resolver()
        with self._located(name):
            rule = HouseRule(self.written[name], find_rule=resolver.find)
        rule.id = f"{self.slug}.{name}" if self.slug else ""
        return rule


def game_of(title: str, rules: WrittenRules, pitch: str = "") -> Game:
    """Builds all of a game's rules. Those written in a built-in game's folder join that game."""
    game = (
        copy(built_in_games().game(rules.slug))
        if rules.slug in built_in_games().slugs
        else Game(rules.slug, title, pitch=pitch)
    )
    game.mechanics = {**game.mechanics, **{name: rules.rule(name) for name in rules.written}}
    return game


def sheet_of(
    slug: str, written: Any, resolver: RuleResolver, book: "SheetBook | SheetTables | None" = None
) -> "Sheet | None":
    """Builds a game's sheet. One written in a built-in game's folder takes the place of that game's own."""
    if not written:
        return built_in_games().sheet(slug) if built_in_games().has_sheet(slug) else None
    from roller.declared.sheet import read_sheet  # a page with no sheet need not wait for this import

    return read_sheet(written, resolver.games.game(slug), resolver, book)


def games_from_json(text: str) -> Catalogue:
    """The built-in games and these. None is compiled until a page asks for it."""
    listings = dict(built_in_games().listings)
    games = Catalogue(listings)

    def sheet(game: WrittenGame, rules: WrittenRules) -> "Sheet | None":
        return sheet_of(rules.slug, game["sheet"], rules.resolver(), game.get("tables"))

    for slug, game in json.loads(text).items():
        game["rules"], game["sheet"] = with_sentences([game["rules"], game["sheet"]], game.get("sentences", {}))
        rules = WrittenRules(slug, game["rules"], games)
        listings[slug] = GameListing(
            cache(partial(game_of, game["title"], rules)), cache(partial(sheet, game, rules)), rules.with_built_in
        )
    return games

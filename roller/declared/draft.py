"""A file on the workbench, as a game of its own that no stored character belongs to."""

import json
from functools import cache, lru_cache
from typing import Any

from roller.declared.games import WrittenRules
from roller.declared.sheet import read_sheet
from roller.declared.sheet.book import SheetBook
from roller.mechanics.game import Game
from roller.mechanics.mechanic import Mechanic
from roller.mechanics.sentence import sentences_in, with_sentences
from roller.play.catalogue import Catalogue, GameListing, GameRules, RuleResolver

SLUG = "+draft"  # no folder's slug has a plus


class Draft(Catalogue):
    """The site's games, and one more with these `rules` and this `sheet`, which may be None."""

    def __init__(self, rules: WrittenRules, sheet: Any, book: SheetBook) -> None:
        blocks = [rules.written, sheet]
        self._written = [blocks, sentences_in(blocks), book.written]
        game = Game(SLUG, "Draft")
        game.mechanics = _borrowed_rules(sheet, rules) | {name: rules.rule(name) for name in rules.written}
        resolver = RuleResolver(rules.games, GameRules("", game.mechanics))
        listing = GameListing(lambda: game, cache(lambda: sheet and read_sheet(sheet, game, resolver, book)))
        super().__init__({**rules.games.listings, SLUG: listing})
        self.listings[SLUG].sheet()  # which finds the sheet's tables

    @property
    def source(self) -> str:
        """The draft as JSON, which its sheet sends with each request."""
        return json.dumps(self._written)


@lru_cache(maxsize=1)
def draft_from(source: str, site: Catalogue) -> Draft:
    """Builds a draft again from its `source`."""
    blocks, sentences, tables = json.loads(source)
    rules, sheet = with_sentences(blocks, sentences)
    return Draft(WrittenRules("", rules, site), sheet, SheetBook(tables))


def _borrowed_rules(sheet: Any, own: WrittenRules) -> dict[str, Mechanic]:
    """A play page that is pasted alone has its rules on another, so the one game that has them all lends them."""
    missing = [name for name in _rules_named(sheet) if not own.with_built_in().get(name)]
    if not missing:
        return {}
    lenders = [rules for rules in map(own.games.rules, own.games.slugs) if all(map(rules.get, missing))]
    lenders = [rules for rules in lenders if rules.written] or lenders
    return dict(own.games.game(lenders[0].slug).mechanics) if len(lenders) == 1 else {}


def _rules_named(tree: object) -> set[str]:
    """The rules that a sheet's moves name without a game."""
    if not isinstance(tree, dict):
        return set()
    names = (value for key, value in tree.items() if key.lower() == "rule" and isinstance(value, str))
    return {name.lower() for name in names if "." not in name}.union(*map(_rules_named, tree.values()))

"""A file on the workbench, as a game of its own that no stored character belongs to."""

import json
from functools import cache, lru_cache
from typing import Any

from roller.declared.games import WrittenRules
from roller.declared.names import slug
from roller.declared.rule.house_rule import HouseRule
from roller.declared.sheet import read_sheet
from roller.declared.sheet.book import SheetBook
from roller.errors import unknown
from roller.mechanics.game import Game
from roller.mechanics.mechanic import Mechanic
from roller.play.catalogue import Catalogue, GameListing

SLUG = "+draft"  # no folder's slug has a plus


class Draft(Catalogue):
    """The site's games, and one more with these `rules` and this `sheet`, which may be None.

    A play page that is pasted alone has its rules on another, so the one game on the site that has them lends them.
    """

    def __init__(self, rules: WrittenRules, sheet: Any, book: SheetBook) -> None:
        self.site = site = rules.games
        self.own = {name: rules.rule(name) for name in rules.written}
        self._written = [rules.written, sheet, book.written]
        game = Game(SLUG, "Draft")
        if missing := _rules_named(sheet) - self.own.keys():
            homes = [each for each in site.games() if missing <= each.mechanics.keys()]
            homes = [each for each in homes if isinstance(each.mechanics[min(missing)], HouseRule)] or homes
            game.mechanics |= homes[0].mechanics if len(homes) == 1 else {}
        game.mechanics |= self.own
        listing = GameListing(lambda: game, cache(lambda: sheet and read_sheet(sheet, game, self, book)))
        super().__init__({**site.listings, SLUG: listing})

    @property
    def source(self) -> str:
        """Ask once the sheet has been read, since that finds its tables."""
        return json.dumps(self._written)

    def mechanic(self, name: str) -> Mechanic:
        """Its folder is not known, so its rules answer to any folder's name or none, where no built-in one does."""
        game, short = self.parts_of(name)
        published = self.site.game(game).mechanics.get(short) if game in self.site.slugs else None
        if short in self.own and isinstance(published, HouseRule | None):
            return self.own[short]
        if "." not in name:
            for each in self.site.games():  # the rule may be on another page of the same folder
                if isinstance(rule := each.mechanics.get(short), HouseRule):
                    return rule
            if self.own:
                raise unknown("mechanic", name, self.own)
        return self.site.mechanic(name)


@lru_cache(maxsize=1)
def draft_from(source: str, site: Catalogue) -> Draft:
    """`source` is a draft's own, which its sheet sends with each request."""
    rules, sheet, tables = json.loads(source)
    return Draft(WrittenRules("", rules, site), sheet, SheetBook(tables))


def _rules_named(tree: object) -> set[str]:
    """Those that have no game in their name."""
    if not isinstance(tree, dict):
        return set()
    names = (value for key, value in tree.items() if key.lower() == "rule" and isinstance(value, str))
    named = {slug(name) if " " in name else name.lower() for name in names if "." not in name}
    return named.union(*map(_rules_named, tree.values()))

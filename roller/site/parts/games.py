"""The site's games taken together: their cards, their comparison, and the credit that the restated ones are owed."""

from collections.abc import Iterable, Mapping
from copy import copy

from roller.book.games import GameFolder
from roller.errors import join_names
from roller.mechanics.game import Game
from roller.site.page import PageContext
from roller.site.theme.look import look_of
from roller.views.calculators.calculator import calculator_html
from roller.views.game_cards import GameCard, cards_html, comparison_html
from roller.views.markup import Html, h, join

_RESTATED = ("elder-days", "dread", "facets", "rule-of-three", "flesh-and-restraint")
_STOCK_FOOTER = "These are restatements of other people's unfinished games."
_ADD_A_GAME = "guide/add-a-game.md"
_CREDITS = """\
## Whose games these are

{games} in our own words. The ideas belong to the people who wrote and shared them. Their drafts have holes, so a small
mark follows every **ruling** of ours and every **erratum** that we corrected. Tap it to see why.
"""


def cards_part(page: PageContext) -> Html:
    return cards_html(_game_cards(page), page.link(_ADD_A_GAME) if page.has_page(_ADD_A_GAME) else None)


def comparison_part(page: PageContext) -> Html:
    return comparison_html(_game_cards(page), page.settings.rulings)


def first_check(games: Iterable[Game], page: PageContext) -> Html | str:
    """A calculator for the first game that has a check, so the home page has one whichever are hidden."""
    for game in games:
        if game.check:
            check, folder = copy(game.check), page.folders.get(game.slug)
            check.title = f"{game.title} check"
            calculator = calculator_html(page.unique(check.id), check, check.read({}, page.settings.rulings))
            lead = h("p", h("strong", "Try one."), " ", game.profile.resolution or "Set the numbers, and roll.")
            return join(lead, h("div.r-look", calculator, style=look_of(folder).style) if folder else calculator)
    return ""


def credits_markdown(page: PageContext) -> str:
    games = _restated(page.folders)
    return _CREDITS.format(games=games) if games else ""


def footer(written: str | None, folders: Mapping[str, GameFolder]) -> str | None:
    """The site's footer line, adjusted to the games that it has.

    The line that mkdocs.yml comes with is true only of the restated games. A host's own line is left alone.
    """
    if written != _STOCK_FOOTER or (folders and set(folders) <= set(_RESTATED)):
        return written
    return "Some games here are restatements of other people's unfinished ones." if _restated(folders) else None


def _restated(folders: Mapping[str, GameFolder]) -> str:
    """The opening of a sentence that names the restated games, or "" if there are none."""
    titles = [each.title for slug, each in folders.items() if slug in _RESTATED]
    claim = "are unfinished games, restated" if len(titles) > 1 else "is an unfinished game, restated"
    return f"{join_names(titles)} {claim}" if titles else ""


def _game_cards(page: PageContext) -> list[GameCard]:
    return [
        GameCard(page.settings.games.game(slug), each.title, each.pitch, page.link(each.home), look_of(each).style)
        for slug, each in page.folders.items()
    ]

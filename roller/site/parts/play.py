"""A game's play page and its GM's screen, with their links to the game's other pages."""

from collections.abc import Callable

from roller.book.games import GameFolder
from roller.book.layout import HOUSE_RULES
from roller.declared.names import rule_anchor
from roller.mechanics.inputs import Rulings
from roller.play.board import Sheet
from roller.site.page import PageContext
from roller.views.markup import Html, h, join
from roller.views.sheets.gm_screen import screen_html
from roller.views.sheets.play_page import PageLinks, play_html, sheet_html


def play_part(page: PageContext, slug: str) -> Html:
    """The sheet with its log and backup."""
    return _draw_sheet(play_html, page, slug)


def sheet_part(page: PageContext, slug: str) -> Html:
    return _draw_sheet(sheet_html, page, slug)


def screen_part(page: PageContext, slug: str) -> Html:
    """The GM's screen.

    The build adds a game's reference page below. One that has none gets links to its rules.
    """
    games, links = page.settings.games, _links(page, slug)
    game, folder = games.game(slug), page.folders.get(slug)
    sheet = games.sheet(slug) if games.has_sheet(slug) else None
    drawn = screen_html(game, sheet, page.settings.rulings, links, has_relays=bool(page.settings.relays))
    if not folder or folder.reference or not folder.rule_pages:
        return drawn
    rules = (h("li", h("a", game.mechanics[name].title, href=links.rules[name])) for name in folder.rule_pages)
    return join(drawn, h("h2", "Reference", id="reference"), h("ul", rules))


def _draw_sheet(draw: Callable[[Sheet, Rulings, PageLinks], Html], page: PageContext, slug: str) -> Html:
    sheet = page.settings.games.sheet(slug)
    drawn = draw(sheet, page.settings.rulings, _links(page, slug))
    if any(heading.anchor == "play" for heading in page.source.headings):  # that heading has the anchor already
        drawn = Html(drawn.replace(' id="play"', "", 1))
    return drawn


def _links(page: PageContext, slug: str) -> PageLinks:
    """The links from this page to a game's rules and other pages."""
    game = page.folders.get(slug) or GameFolder(slug, slug, slug)
    mechanics = page.settings.games.game(slug).mechanics
    rules = {name: f"{page.link(path)}#{rule_anchor(mechanics[name].title)}" for name, path in game.rule_pages.items()}
    if game.rules:
        rules[""] = page.link(game.rules)
    house = page.folders.get(HOUSE_RULES)
    dice = "dice.md" if page.path == game.screen and page.has_page("dice.md") else ""  # a sheet has a box for them
    pages = {"House rules": house and house.home, "Dice": dice}
    others = {label: page.link(path) for label, path in pages.items() if path and path != page.path}
    return PageLinks(rules, others, play=page.link(game.play) if game.play else "")

"""A game's play page and its GM's screen, with their links to the game's other pages."""

import re

from roller.declared.folders import GameFolder
from roller.declared.names import rule_anchor
from roller.declared.project import HOUSE_RULES
from roller.site.page import PageContext
from roller.views.markup import Html, h, join
from roller.views.play import Links, play_html, sheet_html
from roller.views.screen import screen_html

SCREEN_PAGE = "gm-screen.md"
SCREEN_OPENING = """\
---
title: GM's screen
hide: [toc]
search: {exclude: true}
---

# GM's screen

```roller
show: screen
```
"""


def play(page: PageContext, slug: str) -> Html:
    """The sheet with its log and backup."""
    return play_html(page.settings.games.sheet(slug), page.settings.rulings, _links(page, slug))


def sheet_alone(page: PageContext, slug: str) -> Html:
    return sheet_html(page.settings.games.sheet(slug), page.settings.rulings, _links(page, slug))


def screen(page: PageContext, slug: str) -> Html:
    """The build adds a game's reference page below. One that has none gets links to its rules."""
    games, links = page.settings.games, _links(page, slug)
    game, folder = games.game(slug), page.folders.get(slug)
    drawn = screen_html(game, games.sheet(slug) if games.has_sheet(slug) else None, page.settings.rulings, links)
    if not folder or folder.reference or not folder.rule_pages:
        return drawn
    rules = (h("li", h("a", game.mechanics[name].title, href=links.rules[name])) for name in folder.rule_pages)
    return join(drawn, h("h2", "Reference", id="reference"), h("ul", rules))


def _links(page: PageContext, slug: str) -> Links:
    game = page.folders.get(slug) or GameFolder(slug, slug, slug)
    mechanics = page.settings.games.game(slug).mechanics
    rules = {name: f"{page.link(path)}#{rule_anchor(mechanics[name].title)}" for name, path in game.rule_pages.items()}
    if game.rules:
        rules[""] = page.link(game.rules)
    house = page.folders.get(HOUSE_RULES)
    pages = {"Play": game.play, "Rules": game.rules, "House rules": house and house.home, "GM's screen": game.screen}
    others = {label: page.link(path) for label, path in pages.items() if path and path != page.path}
    return Links(rules, others, play=page.link(game.play) if game.play else "")


def under_the_screen(reference: str) -> str:
    """A reference page's HTML as a section of another page."""
    lowered = re.sub(r"(</?h)([1-5])\b", lambda tag: f"{tag[1]}{int(tag[2]) + 1}", reference)
    return re.sub(r'<p class="r-print">.*?</p>', "", lowered)

"""A game's play page and its GM's screen, with their links to the game's other pages."""

import re

from roller.play.board import Board
from roller.play.changes import new_character
from roller.site.page import PageContext
from roller.views.markup import Html, join
from roller.views.sheet import play_html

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
    sheet = page.settings.games.sheet(slug)
    character = new_character(sheet)
    character.id = "sample"  # a built page must not change from one build to the next
    return play_html(
        sheet,
        Board(sheet, character, {}, page.settings.rulings),
        page.link(page.folders[slug].rules if slug in page.folders else f"{slug}/rules.md"),
    )


sheet_alone = play


def screen(page: PageContext, slug: str) -> Html:
    return join()


def under_the_screen(reference: str) -> str:
    """A reference page's HTML as a section of another page."""
    lowered = re.sub(r"(</?h)([1-5])\b", lambda tag: f"{tag[1]}{int(tag[2]) + 1}", reference)
    return re.sub(r'<p class="r-print">.*?</p>', "", lowered)

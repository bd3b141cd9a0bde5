"""A game as one printable book. Each chapter is converted from where it lies, so its links and pictures hold."""

import re
from collections.abc import Iterable

from roller.book.games import GameFolder
from roller.book.pages.page import Page
from roller.declared.names import UniqueNames

PRINT_PAGE = "print.md"
OPENING = """\
---
title: Print the book
printed: true
hide: [toc]
search: {exclude: true}
---

```roller
show: print-button
```
"""


def is_chapter(page: Page, game: GameFolder) -> bool:
    """Whether a page goes into the printed book.

    A play page that states no rule does not, and a one-page reference is printed by itself.
    """
    only_to_play = page.path == game.play and page.path not in (game.home, *game.rule_pages.values())
    return not only_to_play and not page.front.flag("one_page")


def bound(chapters: Iterable[str]) -> str:
    """Join the chapters' HTML into one page, in which no two headings or footnotes share an id."""
    taken = UniqueNames(first_number=1, separator="_")

    def renumbered(chapter: str) -> str:
        ids = {old: taken.unique(old) for old in dict.fromkeys(re.findall(r' id="([^"]+)"', chapter))}
        return re.sub(r'( id="| href="#)([^"]+)', lambda use: use[1] + ids.get(use[2], use[2]), chapter)

    return "\n".join(map(renumbered, chapters))

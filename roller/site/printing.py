"""A game as one printable book. Each chapter is converted from where it lies, so its links and pictures hold."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from html import unescape
from typing import NamedTuple

from roller.book.games import GameFolder
from roller.book.pages.page import Page
from roller.declared.names import UniqueNames
from roller.views.markup import Html, fold, h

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

_START = "chapter-start"
_ID_OR_ITS_USE = re.compile(r'( id="| href="#)([^"]+)')
_LINK = re.compile(r' href="([^"#]+)#?([^"]*)"')


def is_chapter(page: Page, game: GameFolder) -> bool:
    """Whether a page goes into the printed book.

    A play page that states no rule does not, and a one-page reference is printed by itself.
    """
    only_to_play = page.path == game.play and page.path not in (game.home, *game.rule_pages.values())
    return not only_to_play and not page.front.flag("one_page")


class Chapter(NamedTuple):
    """A page's HTML, for another page that repeats it. `address` leads from that one to this one's own."""

    address: str
    title: str
    html: str


def as_sections(opening: str, chapters: Sequence[Chapter]) -> str:
    """Join chapters to a page's own HTML, so that no two headings or footnotes share an id."""
    return "\n".join(html for html, _ in _renumbered([opening, *(chapter.html for chapter in chapters)]))


def as_subsection(reference: str) -> str:
    """A reference page's HTML as a folded section of another page."""
    lowered = re.sub(r"(</?h)([1-5])\b", lambda tag: f"{tag[1]}{int(tag[2]) + 1}", reference)
    return fold("Reference", Html(re.sub(r'<p class="r-print">.*?</p>', "", lowered)), style="r-reference")


def as_book(opening: str, chapters: Sequence[Chapter]) -> str:
    """Join chapters into a book, with a list of contents, in which a link to one of them stays in the book."""
    marked = [f'<span id="{_START}"></span>{chapter.html}' for chapter in chapters]
    (opening, _), *parts = _renumbered([opening, *marked])
    ids_by_address = {chapter.address: ids for chapter, (_, ids) in zip(chapters, parts, strict=True)}

    def within_the_book(link: re.Match[str]) -> str:
        ids = ids_by_address.get(unescape(link[1]))
        return f' href="#{ids.get(link[2], ids[_START])}"' if ids else link[0]

    texts = [_LINK.sub(within_the_book, html) for html, _ in parts]
    entries = [h("li", h("a", each.title, href=f"#{ids_by_address[each.address][_START]}")) for each in chapters[1:]]
    if len(entries) > 1:  # after the first chapter, which is the cover
        texts.insert(1, h("nav.book-contents", h("p", "Contents"), h("ol", entries), aria_label="Contents"))
    return "\n".join([opening, *texts])


def _renumbered(texts: Iterable[str]) -> Iterator[tuple[str, dict[str, str]]]:
    """Each text with ids that no earlier one has, and its new ids by its old ones."""
    taken = UniqueNames(first_number=1, separator="_")
    for html in texts:
        ids = {old: taken.unique(old) for old in dict.fromkeys(re.findall(r' id="([^"]+)"', html))}
        yield _ID_OR_ITS_USE.sub(partial(_with_new_id, ids), html), ids


def _with_new_id(ids: dict[str, str], use: re.Match[str]) -> str:
    return use[1] + ids.get(use[2], use[2])

"""Finds the secrets in a page's HTML: elements with a secret class, and what a secret heading or summary leads."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from roller.book.diagnostics import Cause
from roller.book.privacy.block_marks import BRACES, GUESSED, UNCLEAR, Mark, html_classes_in, mark_among
from roller.book.privacy.code import CodeMap
from roller.book.privacy.extent import end_of_section
from roller.book.privacy.secret import Secret, secret_words
from roller.book.privacy.vocabulary import is_mark, title_or_part_is_secret
from roller.book.syntax.lines import is_element

_TAG = re.compile(r"""<(/?)([a-zA-Z][\w-]*)((?>(?:"[^"<]*"|'[^'<]*'|[^<>])*))>""")
_ATTRIBUTE_WITH_A_VALUE = re.compile(r"""(?<![\w-])[\w-]+\s*=\s*(?:"[^"]*"|'[^']*'|\S*)""")
_QUOTED_CLASS = re.compile(r"""class=["'][\w -]+""", re.IGNORECASE)
_VOID_ELEMENTS = {"area", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source", "track", "wbr"}
_LONGEST_TITLE = 200
# A mark on one of these covers the element that it is in.
_COVERS = {"summary": "details", "th": "table", "caption": "table", "col": "table", "td": "tr", "dt": "dl"}


@dataclass
class _Element:
    name: str
    classes: list[str]
    bare_words: list[str]  # its attributes that have no value
    start: int
    content_start: int
    whole: "_Element | None"  # the element that a mark on this one covers
    end: int = 0  # 0 if it is never closed

    @property
    def level(self) -> int:
        """A heading's level, or 0."""
        return int(self.name[1]) if re.fullmatch("h[1-6]", self.name) else 0


def secrets_in_html(code: CodeMap, *, guesses: bool) -> Iterator[Secret]:
    """Finds the secret HTML elements of a page.

    An element that is never closed takes the rest of the page.
    """
    body = code.body
    elements = _elements_in(code.masked.text)
    headings = [element for element in elements if element.level]
    for element in elements:
        mark = _mark_of(element, code.masked.text, guesses)
        if not mark:
            continue
        whole = element.whole or element
        if element.level:
            next_heading = body.start_of(end_of_section(code.tree, body.index_at(element.start), element.level))
            later = (other.start for other in headings if other.start > element.start and other.level <= element.level)
            yield Secret(element.start, min(next_heading, next(later, next_heading)), mark.cause, "\n")
        elif whole.end and not (element.name == "summary" and whole is element):
            yield secret_words(body, whole.start, whole.end, mark.cause)
        else:
            yield Secret(whole.start, len(body.text), Cause.NEVER_CLOSED)
    yield from _from_broken_tag(code)


def _from_broken_tag(code: CodeMap) -> Iterator[Secret]:
    """The rest of the page from a secret class that is in no tag, as when the tag's > is forgotten."""
    outside_tags = code.masked.text
    for rightly_placed in (_TAG, BRACES):
        outside_tags = rightly_placed.sub(lambda found: " " * len(found[0]), outside_tags)
    for found in _QUOTED_CLASS.finditer(outside_tags):
        if mark_among(html_classes_in(found[0])):
            yield Secret(code.body.start_of(code.body.index_at(found.start())), len(outside_tags), Cause.NEVER_CLOSED)
            return


def _mark_of(element: _Element, text: str, guesses: bool) -> Mark | None:
    if mark := mark_among(element.classes):
        return mark
    if any(is_mark(word) for word in element.bare_words if word != "hidden"):  # that one is HTML's own
        return UNCLEAR
    rest_of_line = text[element.content_start : element.content_start + _LONGEST_TITLE].partition("\n")[0]
    start_of_line = text[max(0, element.start - _LONGEST_TITLE) : element.start].rpartition("\n")[2]
    stands_alone = not (start_of_line + rest_of_line).strip("> \t")
    if is_mark(element.name) and (element.end or stands_alone):  # in a sentence, a lone <secret> is a placeholder
        return Mark()
    is_title = element.level or element.name in ("summary", "th", "caption")
    if guesses and is_title and "public" not in element.classes:
        words = _TAG.sub("", text[element.content_start : element.end] if element.end else rest_of_line)
        return GUESSED if title_or_part_is_secret(words) else None
    return None


def _elements_in(text: str) -> list[_Element]:
    elements = []
    unclosed: dict[str, list[_Element]] = {}
    for tag in _TAG.finditer(text):
        name = tag[2].lower()
        namesakes = unclosed.setdefault(name, [])
        if tag[1]:
            if namesakes:
                namesakes.pop().end = tag.end()
            continue
        classes = html_classes_in(tag[0])
        is_placeholder = not is_element(tag[0])  # such as <name of the GM>
        bare_words = [] if is_placeholder else _ATTRIBUTE_WITH_A_VALUE.sub("", tag[3]).split()
        around = unclosed.get(_COVERS.get(name, ""))
        element = _Element(name, classes, bare_words, tag.start(), tag.end(), around[-1] if around else None)
        elements.append(element)
        if name in _VOID_ELEMENTS or (tag[3].endswith("/") and name not in ("div", "span")):
            element.end = tag.end()
        else:
            namesakes.append(element)
    return elements

"""Finds the secrets in a page's HTML: elements with a secret class, and what a secret heading or summary leads."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from roller.book.diagnostics import Cause
from roller.book.privacy.code import CodeMap
from roller.book.privacy.secret import Secret, secret_words
from roller.book.privacy.secret_blocks import Mark, end_of_section, mark_among
from roller.book.privacy.vocabulary import is_mark, title_or_part_is_secret

_TAG = re.compile(r"""<(/?)([a-zA-Z][\w-]*)((?>(?:"[^"<]*"|'[^'<]*'|[^<>])*))>""")
_MARKING_ATTRIBUTE = re.compile(r"""\s(?:class|data-visibility)\s*=\s*(?:["“]([^"”]*)|'([^']*)|([^\s>]+))""", re.I)
_VOID_ELEMENTS = {"area", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source", "track", "wbr"}
# A mark on one of these covers the element that it is in.
_COVERS = {"summary": "details", "th": "table", "caption": "table", "col": "table", "td": "tr", "dt": "dl"}


@dataclass
class _Element:
    name: str
    classes: list[str]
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
        elif whole.end:
            yield secret_words(body, whole.start, whole.end, mark.cause)
        else:
            yield Secret(whole.start, len(body.text), Cause.NEVER_CLOSED)


def _mark_of(element: _Element, text: str, guesses: bool) -> Mark | None:
    if mark := mark_among(element.classes):
        return mark
    if element.end and is_mark(element.name):  # with no end tag, <secret> is a placeholder
        return Mark()
    is_title = element.level or element.name in ("summary", "th", "caption")
    if guesses and is_title and element.end and "public" not in element.classes:
        words = _TAG.sub("", text[element.content_start : element.end])
        return Mark(Cause.GUESSED_PART) if title_or_part_is_secret(words) else None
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
        classes = [word for values in _MARKING_ATTRIBUTE.findall(tag[3]) for word in "".join(values).split()]
        around = unclosed.get(_COVERS.get(name, ""))
        element = _Element(name, classes, tag.start(), tag.end(), around[-1] if around else None)
        elements.append(element)
        if name in _VOID_ELEMENTS or tag[3].endswith("/"):
            element.end = tag.end()
        else:
            namesakes.append(element)
    return elements

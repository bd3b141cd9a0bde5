"""A game's `read:` patterns, which take properties from an entry's own text, as "# HP" takes 14 from "14 HP"."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from roller.book.diagnostics import Cause, Note
from roller.book.pages.fences import is_roller_block
from roller.book.pages.front_matter import normal_name
from roller.book.pages.page import Page
from roller.book.pages.tree import PageNode
from roller.errors import quoted

_LONGEST_PATTERN = 200
_GAP = r"(?:[^\S\n]|[:|])*+"
_DICE = r"\d{0,4}d\d{1,4}(?: ?[-+−–] ?(?:\d{0,4}d\d{1,4}|\d{1,4}\b)){0,9}"
_NUMBER = r"\d{1,3}(?:,\d{3}){1,4}(?!\d)|\d{1,12}(?:[./]\d{1,6})?|[½¼⅛]"
_VALUE = rf"(?<![\d/])(?<!\d[.,d])(?P<value>(?:(?<!\w)[-+−])?(?>{_DICE}|{_NUMBER}))"
# What may follow a value and is no part of it, as in "3rd", "4-6" and "11 (2d8 + 2)".
_AFTER_A_VALUE = r"(?:st|nd|rd|th)?(?:[-–]\d{1,6})?(?: ?\([^()\n]{0,80}\))?"
_EXAMPLE = 'read: {hp: "# HP", ac: "Armor Class #"}'


class Pattern(NamedTuple):
    """One pattern as it is `written` at a `line` of the game's front page, and the property that it gives."""

    name: str
    written: str
    line: int
    expression: re.Pattern[str]

    def find(self, text: str) -> str:
        """The first number or dice that it finds, or ""."""
        found = self.expression.search(text)
        return found["value"] if found else ""


class Patterns(NamedTuple):
    """A game's patterns by their properties' normal names, and a note for each that cannot be used."""

    by_name: Mapping[str, Pattern]
    notes: list[Note]


def read_patterns(front_page: Page) -> Patterns:
    """Read `read:`. A value such as `read: true` is another program's, and is left alone."""
    written = front_page.front.get("read")
    line = front_page.front.line_of("read")
    patterns = {}
    problems = []
    if isinstance(written, dict):
        for name, text in written.items():
            if _is_a_pattern(text):
                patterns[normal_name(name)] = Pattern(str(name), str(text), line, _compile(text))
            else:
                problems.append(f"The pattern for {quoted(name)} needs a few words and one #, all in quotes")
    elif isinstance(written, list) or "#" in str(written) or str(written).startswith("{"):
        problems.append("read needs a name for each pattern, and each pattern in quotes")
    notes = [Note(Cause.PATTERN, front_page.path, line, f"{problem}, as in {_EXAMPLE}.") for problem in problems]
    return Patterns(patterns, notes)


def _is_a_pattern(text: object) -> bool:
    return isinstance(text, str) and text.count("#") == 1 and len(text) <= _LONGEST_PATTERN


def _compile(pattern: str) -> re.Pattern[str]:
    before, after = (re.findall(r"\w+|[^\w\s:]", re.sub(r"[*_`]", " ", part)) for part in pattern.split("#"))
    pieces = [*map(_literal, before), _VALUE + _AFTER_A_VALUE, *map(_literal, after)]
    # Brackets may hold more than the value, as in "bite (d8, blast)".
    if after[:1] == [")"]:
        pieces.insert(len(before) + 1, r"[^()\n]{0,80}")
    if before[-1:] == ["("]:
        pieces.insert(len(before), r"[^()\d\n]{0,80}?")
    start = r"(?<![^\W\d])" if before and before[0].isalnum() else ""
    end = r"(?![^\W\d])" if after and after[-1].isalnum() else ""
    return re.compile(start + _GAP.join(pieces) + end, re.IGNORECASE)


def _literal(piece: str) -> str:
    return "['’]" if piece in ("'", "’") else re.escape(piece)


def plain_lines_of(nodes: Iterable[PageNode]) -> str:
    """The words of these blocks without their markup, with each paragraph or row on a line of its own."""
    return "\n".join(line for node in nodes for line in _lines_of(node))


def _lines_of(node: PageNode) -> Iterator[str]:
    if node.kind == "table":
        rows = [[cell.words for cell in row.children] for row in node.walk() if row.tag == "tr"]
        yield from map(" | ".join, rows)
        if len(rows) == 2:  # each value stands under its name
            yield from map(" | ".join, zip(*rows, strict=False))
    elif node.kind == "dl":
        yield "".join(("\n" if child.kind == "dt" else ": ") + child.words for child in node.children)
    elif node.holds_a_sentence:
        yield "".join(map(_words_of, node.children))
    elif node.kind == "html_block":
        yield re.sub(r"<[^<>]*>", " ", node.text)
    elif node.kind in ("fence", "code_block"):
        if not is_roller_block(node):
            yield node.text
    else:
        for child in node.children:
            yield from _lines_of(child)


def _words_of(node: PageNode) -> str:
    return " " if node.kind == "html_inline" else node.words

"""Which lines of a Markdown file are prose, and the headings and block ids that a link can name there."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from roller.declared.sentence import plain_text

MARGIN = re.compile(r"(?:[ \t]*>)*[ \t]*")
LIST_MARKER = re.compile(r"(?:[-*+]|\d{1,9}[.)])(?:[ \t]+|$)")
BLOCK_ID = re.compile(r"(?:^|(?<=[\s|]))\^([A-Za-z0-9][\w-]*)\s*$")
FENCE = re.compile(r"`{3,}(?=[^`]*$)|~{3,}")
_COMMENTS = {"<!--": "-->", "%%": "%%"}
_HEADING = re.compile(r"#{1,6}[ \t]+(.*)")
_OWN_ID = re.compile(r"\{:?[^{}]*#([\w-]+)[^{}]*\}$")


class Heading(NamedTuple):
    """`place` is its index among the file's lines, and `own_id` what `{#id}` after it sets."""

    place: int
    text: str
    own_id: str


def split_margin(line: str) -> tuple[str, str]:
    """A line's indent and quote marks, and the rest."""
    margin = MARGIN.match(line)
    end = margin.end() if margin else 0
    return line[:end], line[end:].rstrip()


def prose_only(lines: Sequence[str]) -> list[str]:
    """The same lines, with fenced code and comments of several lines left blank."""
    kept, index = list(lines), 0
    while index < len(lines):
        last = _end_of_block(lines, index)
        if last is not None:
            kept[index : last + 1] = [""] * (last + 1 - index)
        index = (last or index) + 1
    return kept


def headings(prose: Sequence[str]) -> Iterator[Heading]:
    for index, line in enumerate(prose):
        if match := _HEADING.fullmatch(split_margin(line)[1]):
            own = _OWN_ID.search(match[1])
            yield Heading(index, plain_text(_OWN_ID.sub("", match[1]).rstrip("# \t")), own[1] if own else "")


def github_anchor(heading: str) -> str:
    return re.sub(r"[^\w\- ]", "", heading.strip().lower()).replace(" ", "-")


def _end_of_block(lines: Sequence[str], first: int) -> int | None:
    text = split_margin(lines[first])[1]
    later = ((index, split_margin(lines[index])[1]) for index in range(first + 1, len(lines)))
    if fence := FENCE.match(text):
        return next((at for at, rest in later if rest.startswith(fence[0]) and not rest.strip(fence[0][0])), None)
    for opening, closing in _COMMENTS.items():
        if text.startswith(opening) and closing not in text[len(opening) :]:
            return next((at for at, rest in later if closing in rest), None)
    return None

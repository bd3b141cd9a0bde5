"""Which lines of a Markdown file are prose, and the headings and block ids that a link can name there."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from roller.declared.fences import code_lines
from roller.declared.sentence import plain_text

MARGIN = re.compile(r"(?:[ \t]*>)*[ \t]*")
LIST_MARKER = re.compile(r"(?:[-*+]|\d{1,9}[.)])(?:[ \t]+|$)")
BLOCK_ID = re.compile(r"(?:^|(?<=[\s|]))\^([A-Za-z0-9][\w-]*)\s*$")
_HEADING = re.compile(r"#{1,6}[ \t]+(.*)")
_UNDERLINE = re.compile(r"(=+|-+)\s*")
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
    """The same lines, with fenced code and comments left blank."""
    code = code_lines(lines)
    return ["" if index in code else line for index, line in enumerate(lines)]


def headings(prose: Sequence[str]) -> Iterator[Heading]:
    for index, line in enumerate(prose):
        text = split_margin(line)[1]
        if text and _UNDERLINE.fullmatch("".join(prose[index + 1 : index + 2])) and not (index and prose[index - 1]):
            text = f"# {text}"
        if match := _HEADING.fullmatch(text):
            own = _OWN_ID.search(match[1])
            yield Heading(index, plain_text(_OWN_ID.sub("", match[1]).rstrip("# \t")), own[1] if own else "")


def github_anchor(heading: str) -> str:
    return re.sub(r"[^\w\- ]", "", heading.strip().lower()).replace(" ", "-")

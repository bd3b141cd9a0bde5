"""Finds fenced blocks in Markdown, and the slips that would leave a `roller` block unread."""

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import pairwise
from typing import NamedTuple

from roller.errors import RollerError, quoted

FRONT_MATTER = re.compile(r"---[ \t]*\n((?:.*\n)*?)(?:---|\.\.\.)[ \t]*(?:\n|$)")

_OPENING = re.compile(r"(?P<indent>[\s>]*)(?P<fence>`{3,}(?=[^`]*$)|~{3,})\s*(?P<info>.*)")
_COMMENTS = {"<!--": "-->", "%%": "%%"}
_NOT_BACKTICKS = re.compile(r"[\s>]*(?:``|['‘’´]{3})\s*roller\s*", re.IGNORECASE)
_OUR_KEY = re.compile(r"\s*(?:roll|steps|mechanic|show|sheet):", re.IGNORECASE)
_SENTENCE = re.compile(r"(?!\w+\s*:)[^\W\d]")


class Fence(NamedTuple):
    """`first` and `last` are the indexes of its two fence lines."""

    first: int
    last: int
    indent: str
    text: str


class _Span(NamedTuple):
    """Lines that are not prose: a fenced block, or else a comment. `last` is None if nothing closes it."""

    first: int
    last: int | None
    opening: re.Match[str] | None


def roller_fences(lines: Sequence[str]) -> Iterator[Fence]:
    """A block that is shown inside another fence is an illustration. It is passed over, as is one in a comment."""
    for first, last, opening in _spans(lines):
        if not opening:
            if _NOT_BACKTICKS.fullmatch(lines[first]):
                raise RollerError("A block starts with three backticks. Write ```roller here.", line=first + 1)
            continue
        indent, fence, info = opening["indent"], opening["fence"], opening["info"].strip()
        body = [line.removeprefix(indent) for line in lines[first + 1 : last]]
        if info.lower() == "roller":
            if last is None or _runs_on(body, fence, lines[last + 1 :]):
                raise RollerError(f"This block is never closed. End it with a line of {fence}.", line=first + 1)
            yield Fence(first, last, indent, "\n".join(body))
        elif _is_misspelt(info) and any(map(_OUR_KEY.match, body)):
            raise RollerError(
                f"This block is marked {quoted(info)}, so it would be shown as plain text. Write {fence}roller.",
                line=first + 1,
            )


def code_lines(lines: Sequence[str]) -> set[int]:
    """The indexes of the lines in any fenced block or comment."""
    return {index for first, last, _ in _spans(lines) if last for index in range(first, last + 1)}


def _spans(lines: Sequence[str]) -> Iterator[_Span]:
    index = 0
    endless: set[str] = set()  # endings that were sought in vain, and so need not be sought again
    while index < len(lines):
        line, last = lines[index], None
        if opening := _OPENING.fullmatch(line):
            ending = rf"[\s>]*{opening['fence']}{opening['fence'][0]}*\s*"
        else:
            ending = _comment_ending(line.lstrip(" \t>"))
        if ending and ending not in endless:
            closes = re.compile(ending).fullmatch
            if (last := next((at for at in range(index + 1, len(lines)) if closes(lines[at])), None)) is None:
                endless.add(ending)
        if ending or _NOT_BACKTICKS.fullmatch(line):
            yield _Span(index, last, opening)
        index = (last or index) + 1


def _comment_ending(text: str) -> str:
    """A pattern for the last line of a comment that starts here and goes on past this line."""
    for opening, closing in _COMMENTS.items():
        if text.startswith(opening) and closing not in text[len(opening) :]:
            return f".*{closing}.*"
    return ""


def _runs_on(body: Sequence[str], fence: str, after: Sequence[str]) -> bool:
    """Whether what seems to close this block really belongs to a later one."""
    if any(line.startswith(fence) for line in body):
        return True
    has_prose = any(not above.strip() and _SENTENCE.match(line) for above, line in pairwise(body))
    following = next(filter(None, map(_OPENING.fullmatch, after)), None) if has_prose else None
    return following is not None and not following["info"]


def _is_misspelt(info: str) -> bool:
    word = re.search(r"[^\W\d]+", info.lower())
    return word is not None and SequenceMatcher(None, word[0][:20], "roller").ratio() > 0.7

"""Finds fenced `roller` blocks in Markdown."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from roller.errors import RollerError

_OPENING = re.compile(r"(?P<indent>[\s>]*)(?P<fence>`{3,}(?=[^`]*$)|~{3,})\s*(?P<info>.*)")


class Fence(NamedTuple):
    """`first` and `last` are the indexes of its two fence lines."""

    first: int
    last: int
    indent: str
    text: str


def roller_fences(lines: Sequence[str]) -> Iterator[Fence]:
    """A block that is shown inside another fence is an illustration, and is passed over."""
    index = 0
    while index < len(lines):
        if opening := _OPENING.fullmatch(lines[index]):
            indent, fence = opening["indent"], opening["fence"]
            closing = re.compile(rf"[\s>]*{fence}{fence[0]}*\s*")
            last = next((at for at in range(index + 1, len(lines)) if closing.fullmatch(lines[at])), None)
            if opening["info"].strip().lower() == "roller":
                if last is None:
                    raise RollerError(f"This block is never closed. End it with a line of {fence}.", line=index + 1)
                body = (line.removeprefix(indent) for line in lines[index + 1 : last])
                yield Fence(index, last, indent, "\n".join(body))
            index = last or index
        index += 1

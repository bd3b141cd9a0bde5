"""A secret part of a page: where it is, and what players and the GM see there."""

import re
from typing import NamedTuple

from roller.book.diagnostics import Cause
from roller.book.pages.numbered_text import Edit, NumberedText

SECRET_SPAN = '<span class="secret">', "</span>"  # around a secret inside a line, for those who may read it


class Secret(NamedTuple):
    """The characters from `start` up to `end`, which players get as `for_players`.

    The GM gets them as `for_gm`, or with None as they are, with their lines marked as secret.
    Unless a plain mark made it secret, there is a `cause` to tell the host of.
    """

    start: int
    end: int
    cause: Cause | None = None
    for_players: str = ""
    for_gm: str | None = None

    @property
    def removal(self) -> Edit:
        return Edit(self.start, self.end, self.for_players)


def secret_lines(body: NumberedText, first: int, end: int, cause: Cause | None = None) -> Secret:
    """A secret of whole lines, counted from 0. A blank line stays, so that the blocks around it do not run together."""
    before_mark, opens_a_callout, _ = body.lines[first].partition("[!")
    # The last > before a callout is its own, and any others belong to the quotes around it.
    margin = re.sub(r">?[^>]*$" if opens_a_callout else r"[^>\s].*", "", before_mark)
    blank_line = "\n" if margin.strip("> \t") else f"{margin}\n"
    return Secret(body.start_of(first), body.start_of(end), cause, blank_line)


def secret_words(body: NumberedText, start: int, end: int, cause: Cause | None = None) -> Secret:
    """A secret that may start or end inside a line."""
    text = body.text[start:end]
    fills_its_line = body.lines[body.index_at(start)].strip("> \t") == text
    return Secret(start, end, cause, for_gm=None if "\n" in text or fills_its_line else text.join(SECRET_SPAN))

"""The kinds of field that only a sheet has. Any input of a rule can be a field too."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from roller.errors import RollerError
from roller.mechanics.inputs import Input, Numeric, Words
from roller.mechanics.numbers import Number

Formula = Callable[[Any], Number]
"""Works a number out from the character or, for a field of a row, from that row."""


@dataclass
class Capped(Numeric):
    """A number with a `limit` below `high`: a formula, or the name of the field beside it that holds its maximum."""

    limit: Formula | str | None = field(default=None, kw_only=True)


class Track(Capped):
    """Boxes to tap, such as health or stress. Tracks head the sheet and stay in view."""


@dataclass
class Worked(Input):
    """A value that follows from other fields, and is never stored."""

    formula: Formula

    def parse(self, raw: object) -> Any:
        raise RollerError("This is worked out from other fields. Change those instead.")

    def accepts(self) -> str:
        return "nothing"


@dataclass
class Passage(Words):
    """Text of several lines."""

    longest: int = 5000


@dataclass
class Mention(Words):
    """The text of another field, which it follows through a renaming. `of` lists them, as "field" or "list/field"."""

    of: tuple[str, ...] = field(default=(), kw_only=True)

"""The kinds of field that only a sheet has. Any input of a rule can be a field too."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from roller.errors import RollerError
from roller.mechanics.inputs import Choice, Input, Notation, Numeric, Words
from roller.mechanics.numbers import Number, show

Derivation = Callable[[Any], Number]
"""Works a number out from the character or, for a field of a row, from that row."""


@dataclass
class Capped(Numeric):
    """A number with a `limit` below `high`: a formula, or the name of the field beside it that holds its maximum."""

    limit: Derivation | str | None = field(default=None, kw_only=True)


@dataclass
class Track(Capped):
    """Boxes to tap, such as health or stress. `start` gives its first value, where that follows from other fields."""

    start: Derivation | None = field(default=None, kw_only=True)


class Clock(Track):
    """A track that is drawn as a wheel."""


@dataclass
class Worked(Input):
    """A value that follows from other fields, and is never stored. One that `is_condition` is a yes or a no."""

    formula: Derivation
    is_condition: bool = False

    def parse(self, raw: object) -> Any:
        raise RollerError("This is worked out from other fields. Change those instead.")

    def describe_valid_values(self) -> str:
        return "nothing"

    def show(self, value: Number) -> str:
        if self.is_condition:
            return "yes" if value else "no"
        return show(value)


@dataclass
class FieldChoice(Choice):
    """A choice between other fields. `renamed` maps each one's earlier names, in lower case, to its option."""

    renamed: Mapping[str, str] = field(default_factory=dict, kw_only=True)

    def parse(self, raw: object) -> Any:
        return super().parse(self.renamed.get(raw.lower(), raw) if isinstance(raw, str) else raw)


@dataclass
class FieldDice(Notation):
    """Dice that may be left empty, since not every foe has every attack.

    A row from the book that gives none is left empty, unless the field `has_own_default`.
    """

    has_own_default: bool = field(default=False, kw_only=True)

    def parse(self, raw: object) -> str:
        if isinstance(raw, str):
            return _checked_dice(raw.strip())
        return super().parse(raw)


@lru_cache(maxsize=256)
def _checked_dice(text: str) -> str:
    """Check notation once, since every tap loads every row."""
    return text and Notation("").parse(text)


@dataclass
class Passage(Words):
    """Text of several lines."""

    longest: int = 5000


@dataclass
class Mention(Words):
    """A text that names a value of another field, and follows it when that is renamed.

    `of` lists those fields, as "field" or "list/field".
    """

    of: tuple[str, ...] = field(default=(), kw_only=True)

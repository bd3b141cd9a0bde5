"""The kinds of input that a rule can take. One description serves the form, the help text and validation."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, dataclass, field
from numbers import Rational
from typing import Any

from roller.dice.notation.syntax import DASHES
from roller.errors import RollerError, join_alternatives, quoted, unknown_name_error
from roller.mechanics.numbers import Number, from_halves, show

Values = Mapping[str, Any]
Rulings = Mapping[str, Values]  # a group's changed rulings, by game

_NUMBER = re.compile(rf"\+?([-{DASHES}]?)\s*([0-9]{{0,15}})(?:([.,]50*|\s*½)|\.0+)?")
_FLAG_WORDS = {
    **dict.fromkeys(("yes", "y", "true", "on", "1"), True),
    **dict.fromkeys(("no", "n", "false", "off", "0"), False),
}


def parse_number(raw: object) -> Number | None:
    """Parse a whole number or a half, however it is typed. Returns None for anything else."""
    if isinstance(raw, int):
        return None if isinstance(raw, bool) else raw
    if not isinstance(raw, str):
        raw = str(float(raw) if isinstance(raw, Rational) else raw)
    match = _NUMBER.fullmatch(raw.strip())
    if not match:
        return None
    minus, whole, half = match.groups()
    if not (whole or half):
        return None
    halves = 2 * int(whole or 0) + (1 if half else 0)
    return from_halves(-halves if minus else halves)


@dataclass
class Input(ABC):
    """One field of a calculator.

    `ruling` marks our answer to a gap in the original, and `challenge` what the GM sets rather than the player. `main`
    keeps it in view while a calculator is folded. `default_under` gives a default that depends on the rulings.
    `ruling_of` is the game that a ruling belongs to, where it comes with another game's rule. The control of an
    input that is for `once` goes back to its default after a roll.
    """

    label: str
    _: KW_ONLY
    hint: str = ""
    default: Any = None
    default_under: Callable[[Values], Any] | None = None
    ruling: bool = False
    ruling_of: str = ""
    challenge: bool = False
    main: bool = False
    once: bool = False

    def read(self, name: str, raw: object) -> Any:
        """Parse a value, with the input's name in any error. For errors that are not shown beside their field."""
        try:
            return self.parse(raw)
        except RollerError as error:
            subject = self.label if self.label.casefold() == name.casefold() else f"{self.label} ({name})"
            raise RollerError(f"{subject}: {error}", field=name, line=getattr(raw, "line", None)) from None

    @abstractmethod
    def parse(self, raw: object) -> Any:
        """The value of what someone typed or passed."""

    @abstractmethod
    def describe_valid_values(self) -> str:
        """What may be typed, as a phrase."""

    def show(self, value: Any) -> str:
        """A value as text for the reader."""
        return str(value)

    def default_for(self, rulings: Values) -> Any:
        """The default value, given the rulings in force."""
        return self.default_under(rulings) if self.default_under else self.default

    def _refusal(self, raw: object) -> RollerError:
        cause = "This is empty" if raw is None or raw == "" else f"{quoted(raw)} does not fit"
        return RollerError(f"{cause}. Enter {self.describe_valid_values()}.")


@dataclass
class Numeric(Input):
    """A whole number between limits.

    `presets_by` names a ruling and gives the presets for each of its values. `optional` lets it be left empty.
    """

    low: int
    high: int
    presets: Mapping[str, Number] = field(default_factory=dict)
    presets_by: tuple[str, Mapping[str, Mapping[str, Number]]] | None = None
    halves: bool = False
    optional: bool = False

    def presets_for(self, values: Values) -> Mapping[str, Number]:
        """The named values to offer, given the other inputs and rulings."""
        return self.presets_by[1][values[self.presets_by[0]]] if self.presets_by else self.presets

    def parse(self, raw: object) -> Number | None:
        if self.optional and raw in (None, ""):
            return None
        number = parse_number(raw)
        if number is None or not self.low <= number <= self.high or (number % 1 and not self.halves):
            raise self._refusal(raw)
        return number

    def describe_valid_values(self) -> str:
        return f"a whole number{' or a half' if self.halves else ''} from {show(self.low)} to {show(self.high)}"

    def show(self, value: Number) -> str:
        return show(value)


class Flag(Input):
    """A yes or a no."""

    def parse(self, raw: object) -> bool:
        if not isinstance(raw, str | int) or (isinstance(raw, int) and raw not in (0, 1)):
            raise self._refusal(raw)
        if (value := _FLAG_WORDS.get(str(raw).strip().lower())) is None:
            raise self._refusal(raw)
        return value

    def describe_valid_values(self) -> str:
        return "yes or no"

    def show(self, value: bool) -> str:
        return "yes" if value else "no"


@dataclass
class Choice(Input):
    """One of a fixed set of options."""

    options: Mapping[Any, str]  # value to label; either may be typed

    def parse(self, raw: object) -> Any:
        if isinstance(raw, str | int) and raw in self.options and not isinstance(raw, bool):
            return str(raw) if isinstance(raw, str) else raw
        if isinstance(raw, str):
            typed = raw.strip().casefold()
            for value, label in self.options.items():
                if typed in (str(value).casefold(), label.casefold()):
                    return value
            if typed:
                raise unknown_name_error("choice", raw, map(str, self.options))
        raise self._refusal(raw)

    def describe_valid_values(self) -> str:
        return join_alternatives(self.options)

    def show(self, value: Any) -> str:
        return self.options[value]


class Notation(Input):
    """An amount in dice notation, such as 2 or d6."""

    def parse(self, raw: object) -> str:
        from roller.dice.notation.parser import parse  # a page with no notation need not wait for this import

        if not isinstance(raw, str) and parse_number(raw) is None:
            raise self._refusal(raw)
        if not str(raw).strip():
            raise self._refusal(raw)
        if parse(text := str(raw).strip()).comparison:
            raise RollerError("This must be an amount. Remove the comparison.")
        return text

    def describe_valid_values(self) -> str:
        return "a number or dice, such as 2 or d6"


@dataclass
class Words(Input):
    """A short piece of free text."""

    default: str = field(default="", kw_only=True)
    longest: int = 80

    def parse(self, raw: object) -> str:
        if not isinstance(raw, str):
            raise self._refusal(raw)
        if len(raw) > self.longest:
            raise RollerError(f"This has {len(raw):,} characters and the limit is {self.longest}. Shorten it.")
        return raw

    def describe_valid_values(self) -> str:
        return f"text of up to {self.longest} characters"

"""Settles which die a list of results is for, and refuses any list that the die and the numbers do not agree on."""

import re
from bisect import bisect
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import pairwise
from math import inf
from typing import NamedTuple

from roller.book.tables.cells import Cell, NamedDice, Range
from roller.errors import RollerError, quoted
from roller.mechanics.mechanic import NotationMechanic
from roller.mechanics.odds import Odds

_USUAL_DICE = ("d4", "d6", "d8", "d10", "d12", "d20", "d100")
_ONE_DIE = re.compile(r"1?d(\d+|%)", re.IGNORECASE)
_DIGITS_APART = re.compile(r"\d\D{1,3}\d")
_CHANGES_THE_ROLL = re.compile(
    r"\b(highest|lowest|higher|lower|best|worst|keep|drop|explod\w*|(dis)?adv(antage)?)\b"
    r"|^(×|[x÷] ?\d|per (level|rank|point))",
    re.IGNORECASE,
)


class DiceMismatchError(RollerError):
    """A table's numbers do not suit its dice. `cell` is the one to blame."""

    def __init__(self, cell: Cell, message: str) -> None:
        super().__init__(message)
        self.cell = cell


class Fit(NamedTuple):
    """Dice that suit a list, with each key's totals. What is `added` is asked for, unless it is `optional`.

    A `warning` is for the host to settle, while the table rolls as it is written.
    """

    notation: str
    ranges: list[list[Range]]
    added: tuple[tuple[str, str], ...] = ()
    optional: bool = False
    warning: str = ""


@lru_cache(maxsize=64)
def odds_of(notation: str) -> Odds:
    return NotationMechanic(notation).odds({})


def totals_of(notation: str) -> list[int]:
    return sorted(map(int, odds_of(notation).weights))


def die_for(keys: Sequence[Cell], dice: Iterable[str]) -> str:
    """The first of these dice whose totals are exactly these numbers, or nothing."""
    return next((die for die in dice if _is_exact(die, keys)), "")


def fit(named: NamedDice, heading: Cell, keys: Sequence[Cell]) -> Fit:
    """Check that the numbers in `keys` cover the named dice with no gap or overlap, or raise DiceMismatchError."""
    if _CHANGES_THE_ROLL.search(named.words):
        raise DiceMismatchError(
            heading, f"{quoted(heading.text)} is not dice notation. Write it as in 2d6kh1 or d4*10."
        )
    # Over ten keys such as 1-1 and 1-2 are the two digits of a d66, not ranges.
    if len(keys) > 10 and all(_DIGITS_APART.fullmatch(key.text) for key in keys):
        keys = [Cell(key.text[0] + key.text[-1], key.row, key.column) for key in keys]
    notation = _notation(named, heading, keys)
    try:
        totals = totals_of(notation)
    except RollerError as error:
        raise DiceMismatchError(heading, str(error)) from None
    ranges = _ranges_with_zero_as_top(keys, totals)
    ordered = sorted(
        ((each, key) for key, found in zip(keys, ranges, strict=True) for each in found), key=lambda e: e[0]
    )
    _check_order(ordered)
    first, last = ordered[0][0], ordered[-1][0]
    beyond = first[1] < totals[0] or last[0] > totals[-1]
    # "d6 - Weather" is a title where the die alone reaches every row.
    added = (
        () if not beyond and all(sign == "-" for sign, _ in named.added) and _has_spaced_dash(heading) else named.added
    )
    gaps_between_rows = [
        (high + 1, low - 1, key) for ((_, high), _), ((low, _), key) in pairwise(ordered) if low > high + 1
    ]
    gaps_at_the_ends = [] if added else [(-inf, first[0] - 1, ordered[0][1]), (last[1] + 1, inf, ordered[-1][1])]
    for low, high, key in [*gaps_between_rows, *gaps_at_the_ends]:
        missed = [low] if added else [total for total in totals if low <= total <= high]
        if missed:
            numbers = missed[0] if len(missed) == 1 else f"{missed[0]} to {missed[-1]}"
            fix = "For tens and units, write d66." if _is_exact("d66", keys) else "Widen a range or add a row."
            raise DiceMismatchError(key, f"The rows have a gap: none covers {numbers} on {notation}. {fix}")
    if added or not beyond:
        return Fit(notation, ranges, added)
    warning = _unreachable_rows_warning(notation, heading, keys, last, totals[-1])
    if gaps_between_rows:
        return Fit(notation, ranges, warning=warning)
    return Fit(notation, ranges, (("+", "Modifier"),), optional=True, warning=warning)


def _unreachable_rows_warning(notation: str, heading: Cell, keys: Sequence[Cell], last: Range, highest: int) -> str:
    """A warning if the rows suit a larger die, or "". Raises if they go too far for any modifier."""
    other = die_for(keys, _USUAL_DICE) if last[0] > highest else ""
    if not other:
        return ""
    warning = (
        f"The rows go up to {last[1]}, which {notation} cannot reach. "
        f"Write {other} in the heading, or {notation} + modifier."
    )
    if last[1] >= 2 * highest:
        raise DiceMismatchError(heading, warning)
    return warning


def _check_order(ordered: Sequence[tuple[Range, Cell]]) -> None:
    """Refuse a range that runs backwards or overlaps the next."""
    for (low, high), key in ordered:
        if low > high:
            raise DiceMismatchError(key, f"The range {key.text} runs backwards. Put the lower number first.")
    for ((_, high), lower), ((low, _), upper) in pairwise(ordered):
        if low <= high:
            shared = low if low > -inf else high
            message = f"The rows {lower.text} and {upper.text} overlap at {shared}. Give each number to one row."
            raise DiceMismatchError(max(lower, upper, key=lambda key: key.row), message)


def _has_spaced_dash(heading: Cell) -> bool:
    return bool(re.search(r"\s[-–—]\s", heading.text))


def _notation(named: NamedDice, heading: Cell, keys: Sequence[Cell]) -> str:
    """The notation to roll for a heading's dice.

    A d66 and the like are a die for each digit, unless the rows count up from 1.
    """
    sides = [match[1] if (match := _ONE_DIE.fullmatch(die)) else "" for die in named.dice]
    digits = "".join(sides)
    lowest = min(high if low == -inf else low for key in keys for low, high in key.ranges)
    by_digit = all(sides) and re.fullmatch("[2-9]{2,4}", digits)
    if by_digit and lowest >= int("1" * len(digits)):
        places = (f"d{die}*{10**power}".removesuffix("*1") for power, die in enumerate(reversed(digits)))
        return f"d{digits}" if _reads_by_digit(f"d{digits}") else " + ".join(reversed(list(places)))
    if len(set(named.dice)) > 1 or (len(named.dice) > 1 and by_digit):
        raise DiceMismatchError(
            heading, f"{quoted(heading.text)} names more than one roll. Keep one, or join them with a plus."
        )
    return f"d({digits})" if by_digit and _reads_by_digit(f"d{digits}") else named.dice[0]


def _reads_by_digit(notation: str) -> bool:
    return _totals_or_empty(notation)[:1] != [1]


def _ranges_with_zero_as_top(keys: Sequence[Cell], totals: Sequence[int]) -> list[list[Range]]:
    """Each key's ranges, with 0 read as the top face of a d10 or d100 if no row reaches that face."""
    ranges, top = [key.ranges for key in keys], totals[-1]
    if top not in (10, 100, 1000, 10000) or len(totals) != top or any(h >= top for each in ranges for _, h in each):
        return ranges
    moved = []
    for key_ranges in ranges:
        parts: list[Range] = []
        for low, high in key_ranges:
            if low != 0:
                parts.append((low, high))
                continue
            parts.append((top, top))
            if high > 0:
                parts.append((1, high))
        moved.append(parts)
    return moved


def _is_exact(die: str, keys: Sequence[Cell]) -> bool:
    """Whether the keys cover every total of a die once, and go no further."""
    if not (totals := _totals_or_empty(die)):
        return False
    ranges = sorted(each for found in _ranges_with_zero_as_top(keys, totals) for each in found)
    if (ranges[0][0], ranges[-1][1]) != (totals[0], totals[-1]):
        return False
    return all(totals[bisect(totals, high) :][:1] == [low] for (_, high), (low, _) in pairwise(ranges))


def _totals_or_empty(notation: str) -> list[int]:
    try:
        return totals_of(notation)
    except RollerError:
        return []

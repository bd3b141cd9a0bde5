"""Exact odds. They are kept as integer weights, and become fractions only when asked for."""

from collections.abc import Collection, Iterable
from functools import cached_property
from math import sqrt
from operator import mul
from typing import TYPE_CHECKING, Any

from roller.dice.odds.weights import sum_weights
from roller.mechanics.numbers import Number

if TYPE_CHECKING:
    from fractions import Fraction

    from roller.dice.contests.solver import ContestStats


class Odds:
    """The chance of every result of a roll.

    `outcomes` and `values` map to Fractions. Either one, with `unresolved`, sums to 1 unless it is empty.
    """

    def __init__(
        self,
        table: dict[str | None, dict[Any, int]],
        ways: int,
        notes: Iterable[str] = (),
        also_weights: dict[str, int] | None = None,
        contest_stats: "ContestStats | None" = None,
    ) -> None:
        self.table = table  # outcome to value to weight; a mechanic that lacks one of the two has None there
        self.ways = ways
        self.notes = tuple(notes)
        self.also_weights = also_weights or {}
        self.contest_stats = contest_stats

    @cached_property
    def round_count_odds(self) -> "Odds | None":
        """The odds of a contest's number of rounds, closely enough for a chart. None if it is too long to follow."""
        found = self.contest_stats.length() if self.contest_stats else None
        return Odds({None: found.weights}, found.ways) if found else None

    @cached_property
    def also(self) -> "dict[str, Fraction]":
        """The chance of each label that can apply beside the outcome. Labels overlap, so these have no fixed sum."""
        return {label: _fraction(weight, self.ways) for label, weight in self.also_weights.items()}

    @cached_property
    def outcomes(self) -> "dict[str, Fraction]":
        """The chance of each outcome that can happen."""
        return {name: _fraction(self.weight_of([name]), self.ways) for name in self.table if name is not None}

    @cached_property
    def values(self) -> "dict[Number, Fraction]":
        """The chance of each value, from the lowest up."""
        return {value: _fraction(weight, self.ways) for value, weight in sorted(self.weights.items())}

    @property
    def has_value(self) -> bool:
        return bool(self.weights)

    @cached_property
    def mean(self) -> "Fraction | None":
        """The mean of what is resolved. None for a mechanic that has no value."""
        return _fraction(*self.mean_ratio) if self.has_value else None

    @cached_property
    def unresolved(self) -> "Fraction":
        """The chance that exploding dice, or a contest, go on past where they were followed. Always under 1e-9."""
        return _fraction(self.ways - self.resolved, self.ways)

    @cached_property
    def weights(self) -> dict[Number, int]:
        """Each value's weight, in no particular order."""
        if len(self.table) == 1:
            [merged] = self.table.values()
        else:
            merged = sum_weights(pair for values in self.table.values() for pair in values.items())
        return {} if None in merged else merged

    @cached_property
    def resolved(self) -> int:
        """The total weight of all results. It is less than `ways` if anything is unresolved."""
        return self.weight_of(self.table)

    @cached_property
    def mean_ratio(self) -> tuple[int, int]:
        """The mean as a numerator and a denominator, not reduced."""
        doubled = [int(2 * value) for value in self.weights]  # values may end in a half
        return sum(map(mul, doubled, self.weights.values())), 2 * self.resolved

    @property
    def average(self) -> float:
        """The mean as a float, which spares reducing a fraction of enormous numbers."""
        return self.mean_ratio[0] / self.mean_ratio[1]

    @property
    def standard_deviation(self) -> float:
        """The standard deviation."""
        average = self.average
        return sqrt(sum((value - average) ** 2 * (weight / self.resolved) for value, weight in self.weights.items()))

    def weight_of(self, outcomes: Collection[str | None]) -> int:
        """The total weight of these outcomes, out of `ways`."""
        return sum(sum(self.table[name].values()) for name in outcomes if name in self.table)

    def __repr__(self) -> str:
        outcomes = {name: self.weight_of([name]) / self.ways for name in self.table if name is not None}
        return f"<Odds outcomes≈{outcomes} mean≈{self.average if self.weights else None}>"


def _fraction(weight: int, ways: int) -> "Fraction":
    from fractions import Fraction  # a page shows percentages, and need not wait for this import

    return Fraction(weight, ways)

"""Cuts the plan of one round into phases, wherever a tally's old value has just been forgotten.

Many states then meet in the same few, as all that leave a foe on 3 do, and the rest of the round is shared by them.
"""

import operator
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from roller.dice.budget import spend
from roller.dice.contests.state_graph import Moves
from roller.dice.notation.syntax import COMPARISONS
from roller.dice.odds.columns import Column, ComputedColumn, ReadColumn
from roller.dice.odds.states import GivenRows, follow

_TRUTHS = (*COMPARISONS.values(), operator.not_, bool)


@dataclass
class PlannedPhase:
    """A state is a value for each of the columns that are `given`. One that follows it has the `results`."""

    given: Sequence[Column]
    plan: Sequence[Column]
    results: Sequence[Any]

    def __call__(self, states: list[Any]) -> Iterable[Moves]:
        """All the states go through as one table, so dice are worked out once for each thing that they depend on."""
        source = Column()
        columns: dict[Column, Sequence[Any]] = dict(zip(self.given, zip(*states, strict=True), strict=True))
        columns[source] = range(len(states))
        weights, ways = follow(self.plan, [source, *self.results], GivenRows(columns, [1] * len(states)))
        spend(30 + 0.2 * len(weights))
        moves: list[dict[Any, int]] = [{} for _ in states]
        for row, weight in weights.items():
            moves[row[0]][row[1:]] = weight
        return [(each, ways) for each in moves]


def phases_of(given: Sequence[Column], plan: Sequence[Column], results: Sequence[Any]) -> Iterator[PlannedPhase]:
    pending, phase = dict.fromkeys(plan), []
    known: dict[Column, set[Column] | None] = {tally: {tally} for tally in given}  # None once dice have gone into it

    def take(column: Column) -> None:
        sources = [known[need] for need in column.needs]
        known[column] = None
        if type(column) is ComputedColumn and None not in sources:
            known[column] = set() if column.function in _TRUTHS else set().union(*filter(None, sources))
        del pending[column]
        phase.append(column)

    def still_needed() -> list[Column]:
        """After working out all that needs no more dice."""
        spend(10 + len(pending))
        for column in [*pending]:
            if type(column) is ComputedColumn and column.needs <= known.keys():
                take(column)
        needed = {need for column in pending for need in column.needs}
        return [column for column in known if column in needed or column in results]

    def tallies_in(columns: Sequence[Column]) -> int:
        return len(set().union(*(known[column] or () for column in columns)))

    remembered = tallies_in(still_needed())
    while pending:
        take(first := next(iter(pending)))
        for column in [*pending]:
            if _throws([column]) & _throws([first]) and column.needs <= known.keys():
                take(column)
        carried = still_needed()
        if pending and tallies_in(carried) < remembered and _throws(pending).isdisjoint(_throws(known)):
            yield PlannedPhase(given, phase, carried)
            given, phase, remembered = carried, [], tallies_in(carried)
    yield PlannedPhase(given, phase, results)


def _throws(columns: Iterable[Column]) -> set[Column]:
    """A pool that is half read cannot be carried over a cut."""
    return {column.seen for column in columns if isinstance(column, ReadColumn)}

"""Splits the plan of one round into phases, wherever a tally's old value is no longer needed.

At such a point many states merge, such as all those that leave a foe on 3, and share the rest of the round's work.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from roller.dice.budget import spend
from roller.dice.contests.state_graph import Transitions
from roller.dice.odds.columns import Column, ComputedColumn, ReadColumn
from roller.dice.odds.plan_runner import GivenRows, run_plan


@dataclass
class PlannedPhase:
    """One part of a round. It takes states with a value for each `given` column to states with the `results`."""

    given: Sequence[Column]
    plan: Sequence[Column]
    results: Sequence[Any]

    def __call__(self, states: list[Any]) -> Iterable[Transitions]:
        """The transitions from each state. All states go through as one table, so they share work on dice."""
        source = Column()
        columns: dict[Column, Sequence[Any]] = dict(zip(self.given, zip(*states, strict=True), strict=True))
        columns[source] = range(len(states))
        weights, ways = run_plan(self.plan, [source, *self.results], GivenRows(columns, [1] * len(states)))
        spend(30 + 0.2 * len(weights))
        moves: list[dict[Any, int]] = [{} for _ in states]
        for row, weight in weights.items():
            moves[row[0]][row[1:]] = weight
        return [(each, ways) for each in moves]


def split_into_phases(
    given: Sequence[Column], plan: Sequence[Column], results: Sequence[Any]
) -> Iterator[PlannedPhase]:
    """Split a round's plan into phases. `given` are the columns of the state that the round starts in."""
    pending = dict.fromkeys(plan)
    phase: list[Column] = []
    # The tallies that each column is computed from, or None once dice have gone into it.
    known: dict[Column, set[Column] | None] = {tally: {tally} for tally in given}

    def take(column: Column) -> None:
        sources = [known[need] for need in column.needs]
        known[column] = None
        if type(column) is ComputedColumn and None not in sources:
            known[column] = set() if column.is_boolean else set().union(*filter(None, sources))
        del pending[column]
        phase.append(column)

    def still_needed() -> list[Column]:
        """Take every column that needs no more dice, and return the columns that later ones still need."""
        spend(10 + len(pending))
        for column in [*pending]:
            if type(column) is ComputedColumn and column.needs <= known.keys():
                take(column)
        needed = {need for column in pending for need in column.needs}
        return [column for column in known if column in needed or column in results]

    def tallies_in(columns: Sequence[Column]) -> int:
        return len(set().union(*(known[column] or () for column in columns)))

    live_tallies = tallies_in(still_needed())
    while pending:
        first = next(iter(pending))
        take(first)
        for column in [*pending]:
            if _throws([column]) & _throws([first]) and column.needs <= known.keys():
                take(column)
        carried = still_needed()
        if pending and tallies_in(carried) < live_tallies and _throws(pending).isdisjoint(_throws(known)):
            yield PlannedPhase(given, phase, carried)
            given = carried
            phase = []
            live_tallies = tallies_in(carried)
    yield PlannedPhase(given, phase, results)


def _throws(columns: Iterable[Column]) -> set[Column]:
    """The throws that these columns read. A phase cannot end while a throw is only partly read."""
    return {column.seen for column in columns if isinstance(column, ReadColumn)}

"""Follows a plan down every way that its dice can fall at once, as a table with a row for each state.

Whatever can be worked out is worked out before more dice fall. Then columns that nothing still needs are dropped, and
rows that have become alike are merged. That is what keeps the table small.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import chain, repeat
from math import gcd, lcm
from typing import Any, NamedTuple

from roller.dice.budget import product_cost, remembered, reserve, spend
from roller.dice.joint import Joint, joint
from roller.dice.pools import at_line
from roller.dice.readings import Reading
from roller.dice.syntax import Pool
from roller.dice.weights import Distribution

_MANY_ROWS = 300


class Column:
    """A value that differs from row to row. Any other argument is the same in all of them.

    `turn` is the place in the plan of the last throw that it waits for.
    """

    def __init__(self, arguments: Sequence[Any] = (), line: int | None = None) -> None:
        self.arguments = arguments
        self.needs = {each for each in arguments if isinstance(each, Column)}
        self.line = line
        self.turn: int = max((each.turn for each in self.needs), default=0)


class Worked(Column):
    def __init__(self, function: Callable[..., Any], arguments: Sequence[Any], line: int | None) -> None:
        super().__init__(arguments, line)
        self.function = function


class Drawn(Worked):
    """Its function gives a `Distribution`, of dice that nothing else depends on."""


class Looked(Column):
    """A reading of a throw. Its arguments are the pool, or None where it is not thrown, and the reading's numbers.

    `seen` is the column that all readings of that throw share, for what they have found.
    """

    def __init__(self, seen: Column, kind: str, comparison: str, arguments: Sequence[Any]) -> None:
        super().__init__(arguments)
        self.seen, self.kind, self.comparison = seen, kind, comparison


class _Seen:
    """What is known of a throw so far, and the weight that it put on the row. Compared by identity, for speed."""

    __slots__ = ("readings", "values", "ways", "weight")

    def __init__(self, readings: tuple[Reading, ...], values: tuple[int, ...], weight: int, ways: int) -> None:
        self.readings, self.values, self.weight, self.ways = readings, values, weight, ways


_UNSEEN = _Seen((), (), 1, 1)


class _Fork(NamedTuple):
    """What a row becomes: a row for each of `values`. Their weights take the place of `replaces` in its own."""

    values: Sequence[Sequence[Any]]
    weights: Sequence[int]
    ways: int
    replaces: _Seen = _UNSEEN


def follow(plan: Sequence[Column], results: Sequence[Any]) -> Joint:
    """Each column of `plan` comes after those that it needs."""
    table, pending = _Table(), list(plan)
    uses = Counter(need for column in plan for need in column.needs)
    uses.update(result for result in results if isinstance(result, Column))
    uses.update(column.seen for column in plan if isinstance(column, Looked))
    while True:
        spend(20 + len(pending))
        waiting = []
        for column in pending:
            if not table.work_out(column):
                waiting.append(column)
                continue
            uses.subtract(column.needs)
            if len(table.weights) > _MANY_ROWS and any(type(c) is not Worked and not uses[c] for c in column.needs):
                table.keep(uses)  # dice have the most values, so merging pays best as soon as they are done with
        if not (pending := waiting):
            return Joint(table.merged([table.cells(result) for result in results]), table.ways)
        table.keep(uses)
        first = pending[0]
        if isinstance(first, Looked):
            alike = [column for column in pending if isinstance(column, Looked) and column.seen is first.seen]
            ready = [column for column in alike if column.needs <= table.columns.keys()]
            table.look(ready, again=len(ready) < len(alike))
            uses[first.seen] -= len(ready)
        else:
            assert isinstance(first, Drawn)
            table.draw(first)
        uses.subtract(need for column in pending if column in table.columns for need in column.needs)
        pending = [column for column in pending if column not in table.columns]


class _Table:
    def __init__(self) -> None:
        self.columns: dict[Column, Sequence[Any]] = {}
        self.weights = [1]
        self.ways = 1

    def cells(self, argument: Any) -> Iterable[Any]:
        return self.columns[argument] if isinstance(argument, Column) else repeat(argument, len(self.weights))

    def work_out(self, column: Column) -> bool:
        """Whether it needs no more dice, and so has been added."""
        if type(column) is not Worked or not column.needs <= self.columns.keys():
            return False
        spend(3 + len(self.weights) * 0.12)
        with at_line(column.line):
            self.columns[column] = list(map(column.function, *map(self.cells, column.arguments)))
        return True

    def merged(self, columns: Sequence[Iterable[Any]]) -> dict[tuple[Any, ...], int]:
        if not columns:
            return {(): sum(self.weights)}
        spend(len(self.weights) * (0.25 + 0.04 * len(columns)))
        rows: dict[tuple[Any, ...], int] = {}
        for row, weight in zip(zip(*columns, strict=True), self.weights, strict=True):
            rows[row] = rows[row] + weight if row in rows else weight
        return rows

    def keep(self, uses: Counter[Column]) -> None:
        kept = [column for column in self.columns if uses[column]]
        if len(kept) < len(self.columns):
            rows = self.merged([self.columns[column] for column in kept])
            self.columns = dict(zip(kept, zip(*rows, strict=True), strict=True))
            self.weights = list(rows.values())

    def draw(self, column: Drawn) -> None:
        def fork(*arguments: Any) -> _Fork:
            found: Distribution = column.function(*arguments)
            return _Fork([list(found.weights)], list(found.weights.values()), found.ways)

        self._fork([column], column.arguments, fork)

    def look(self, columns: Sequence[Looked], again: bool) -> None:
        """Readings that must wait for a later step are taken `again`, on the condition of what was seen before."""
        seen = columns[0].seen

        def fork(before: _Seen, pool: Pool | None, *numbers: int) -> _Fork:
            if pool is None:
                return _Fork([[0]] * len(columns) + [[before]] * again, [1], 1)
            rest = iter(numbers)
            readings = before.readings + tuple(
                Reading(column.kind, column.comparison, tuple(next(rest) for _ in column.arguments[1:]))
                for column in columns
            )
            rows, ways = remembered(_given, pool, readings, len(before.values))
            found = rows.get(before.values, {})
            values: list[Sequence[Any]] = [[row[at] for row in found] for at in range(-len(columns), 0)]
            if again:
                values.append([_Seen(readings, row, weight, ways) for row, weight in found.items()])
            return _Fork(values, list(found.values()), ways, before)

        numbers = [number for column in columns for number in column.arguments[1:]]
        arguments = [seen if seen in self.columns else _UNSEEN, columns[0].arguments[0], *numbers]
        self._fork([*columns, *[seen] * again], arguments, fork)

    def _fork(self, added: Sequence[Column], arguments: Sequence[Any], fork_of: Callable[..., _Fork]) -> None:
        varying = [at for at, argument in enumerate(arguments) if isinstance(argument, Column)]
        spend(10 + len(self.weights) * (0.5 + 0.2 * len(varying)))
        keys = list(zip(*(self.columns[arguments[at]] for at in varying), strict=True)) or [()] * len(self.weights)
        forks, given = {}, list(arguments)
        for key in dict.fromkeys(keys):
            for at, value in zip(varying, key, strict=True):
                given[at] = value
            forks[key] = fork = fork_of(*given)
            spend(8 + len(fork.weights) * 0.4)
        ways = lcm(*{fork.ways // gcd(fork.ways, fork.replaces.ways) for fork in forks.values()})
        for key, fork in forks.items():
            if (scale := ways * fork.replaces.ways // fork.ways) != 1:
                forks[key] = fork._replace(weights=[weight * scale for weight in fork.weights])
        rows = list(map(forks.__getitem__, keys))
        sizes = [len(fork.weights) for fork in rows]
        bits = self.ways.bit_length(), ways.bit_length()
        reserve(sum(sizes) // 2, 2 * sum(bits))
        spend(sum(sizes) * (product_cost(*bits) + 0.03 * len(self.columns)))
        shares = [weight // fork.replaces.weight for weight, fork in zip(self.weights, rows, strict=True)]
        self.weights = [share * weight for share, fork in zip(shares, rows, strict=True) for weight in fork.weights]
        self.ways *= ways
        self.columns = {
            column: list(chain.from_iterable(map(repeat, cells, sizes))) for column, cells in self.columns.items()
        }
        for at, column in enumerate(added):
            self.columns[column] = list(chain.from_iterable([fork.values[at] for fork in rows]))


def _given(
    pool: Pool, readings: tuple[Reading, ...], known: int
) -> tuple[dict[tuple[int, ...], dict[tuple[int, ...], int]], int]:
    """The joint odds, grouped by the values of the readings that are known already."""
    weights, ways = joint(pool, readings)
    if not known:
        return {(): weights}, ways
    groups: dict[tuple[int, ...], dict[tuple[int, ...], int]] = {}
    for row, weight in weights.items():
        groups.setdefault(row[:known], {})[row] = weight
    return groups, ways

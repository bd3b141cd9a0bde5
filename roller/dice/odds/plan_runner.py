"""Runs a plan: fills in its columns for every way that the dice can fall, as a table with a weighted row for each.

Everything that can be computed is computed before more dice are added. Then columns that nothing needs are dropped, and
equal rows are merged. That keeps the table small.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from itertools import chain, product, repeat
from math import gcd, lcm
from operator import add, itemgetter, sub
from typing import Any, NamedTuple

from roller.dice.budget import cached_call, product_cost, spend, spend_on_table
from roller.dice.odds.columns import Column, ComputedColumn, DrawnColumn, ReadColumn
from roller.dice.odds.distributions import apply_operator, maximum_of, minimum_of
from roller.dice.odds.joint import joint_distribution
from roller.dice.odds.packing import JointDistribution, Packing
from roller.dice.odds.pool_trees import Reading
from roller.dice.odds.weights import Distribution, Weights
from roller.errors import errors_at_line

_FEW_ROWS = 20
_MANY_ROWS = 300
_FEW_COLUMNS = 5  # computing so many takes about as long as merging rows
_PICKS: dict[object, Callable[[Distribution, Distribution], Distribution]] = {max: maximum_of, min: minimum_of}


class GivenRows(NamedTuple):
    """A table to start from."""

    columns: Mapping[Column, Sequence[Any]]
    weights: list[int]


class _KnownReadings:
    """What is known of linked throws so far, and the weight that it put on the row. Compared by identity."""

    __slots__ = ("readings", "values", "ways", "weight")

    def __init__(self, readings: tuple[Reading, ...], values: tuple[int, ...], weight: int, ways: int) -> None:
        self.readings = readings
        self.values = values
        self.weight = weight
        self.ways = ways


_NOTHING_KNOWN = _KnownReadings((), (), 1, 1)


class _Fork(NamedTuple):
    """The rows that one row splits into, with `values` by column. Their weights replace that of `replaces`."""

    values: Sequence[Sequence[Any]]
    weights: Sequence[int]
    ways: int
    replaces: _KnownReadings = _NOTHING_KNOWN


def run_plan(plan: Sequence[Column], results: Sequence[Any], given: GivenRows | None = None) -> JointDistribution:
    """Fill in a plan's columns, and return the joint distribution of `results`.

    Each column of `plan` must come after those that it needs, unless they are in the `given` rows.
    """
    uses: defaultdict[Column, int] = defaultdict(int)
    for column in plan:
        for need in column.needs:
            uses[need] += 1
        if isinstance(column, ReadColumn):
            uses[column.seen] += 1
    for result in results:
        if isinstance(result, Column):
            uses[result] += 1
    pending = dict.fromkeys(plan)
    table = _Table(pending, uses)
    if given:
        table.columns = dict(given.columns)
        table.weights = given.weights
    table.compute_ready()
    while pending:
        table.compact()
        first = next(iter(pending))
        if len(table.weights) < _FEW_ROWS or any(column.needs for column in table.thrown_with(first)):
            table.throw(first)
        else:  # independent dice are reduced in a table of their own, before rows are paired
            separate = _Table(pending, uses)
            separate.throw(first)
            table.join(separate)
    return JointDistribution(table.merged([table.cells(result) for result in results]), table.ways)


class _Table:
    """The weighted rows of a roll that is partly worked out.

    `pending` are the columns still to be added, in order, and `uses` counts what still needs each column.
    """

    def __init__(self, pending: dict[Column, None], uses: defaultdict[Column, int]) -> None:
        self.pending = pending
        self.uses = uses
        self.columns: dict[Column, Sequence[Any]] = {}
        self.weights = [1]
        self.ways = 1

    def cells(self, argument: Any) -> Iterable[Any]:
        """An argument's value in each row."""
        return self.columns[argument] if isinstance(argument, Column) else repeat(argument, len(self.weights))

    def thrown_with(self, first: Column) -> list[Column]:
        """A column, with any other pending readings of the same throw."""
        if not isinstance(first, ReadColumn):
            return [first]
        return [column for column in self.pending if isinstance(column, ReadColumn) and column.seen is first.seen]

    def throw(self, first: Column) -> None:
        """Add a column of dice, which splits every row, and compute what then can be."""
        if isinstance(first, ReadColumn):
            alike = self.thrown_with(first)
            ready = [
                column for column in alike if isinstance(column, ReadColumn) and column.needs <= self.columns.keys()
            ]
            self._add_readings(ready, again=len(ready) < len(alike))
            self.uses[first.seen] -= len(ready)
            self._mark_done(ready)
        else:
            assert isinstance(first, DrawnColumn)
            self._draw(first)
            self._mark_done([first])
        self.compute_ready()

    def compute_ready(self) -> None:
        """Compute every pending column that needs no more dice."""
        spend(20 + len(self.pending))
        computed = [column for column in self.pending if type(column) is ComputedColumn]
        self._compute([column for column in computed if column.needs <= self.columns.keys()])
        for column in computed:
            if column in self.pending and column.needs <= self.columns.keys():
                self._compute([column])

    def _compute(self, columns: Sequence[ComputedColumn]) -> None:
        for column in columns:
            spend(3 + len(self.weights) * 0.12)
            with errors_at_line(column.line):
                if column.is_slow:
                    self.columns[column] = self._once_for_each(column.function, column.arguments)
                else:
                    self.columns[column] = list(map(column.function, *map(self.cells, column.arguments)))
        self._mark_done(columns)
        if len(self.weights) > _MANY_ROWS and len(self.pending) > _FEW_COLUMNS:
            dice = (need for column in columns for need in column.needs if type(need) is not ComputedColumn)
            if not all(map(self.uses.__getitem__, dice)):
                self.compact()  # dice have the most values, so merging pays best as soon as they are done with

    def _distinct(self, arguments: Sequence[Any]) -> tuple[list[int], list[list[Any]]]:
        """The distinct sets of values that these arguments have, and for each row the index of its own."""
        varying = [at for at, argument in enumerate(arguments) if isinstance(argument, Column)]
        spend(10 + len(self.weights) * (0.3 + 0.2 * len(varying)))
        if not varying:
            return [0] * len(self.weights), [list(arguments)]
        numbers: dict[tuple[Any, ...], int] = {}
        keys = zip(*(self.columns[arguments[at]] for at in varying), strict=True)
        indices = [numbers.setdefault(key, len(numbers)) for key in keys]
        spend(len(numbers) * 2)
        distinct = []
        for key in numbers:
            values = list(arguments)
            for at, value in zip(varying, key, strict=True):
                values[at] = value
            distinct.append(values)
        return indices, distinct

    def _once_for_each(self, function: Callable[..., Any], arguments: Sequence[Any]) -> list[Any]:
        """A function's result for each row. It is called once for each distinct set of arguments."""
        indices, distinct = self._distinct(arguments)
        spend(len(distinct) * 4)
        results = [function(*values) for values in distinct]
        return list(map(results.__getitem__, indices))

    def _mark_done(self, columns: Sequence[Column]) -> None:
        for column in columns:
            del self.pending[column]
            for need in column.needs:
                self.uses[need] -= 1

    def merged(self, columns: Sequence[Iterable[Any]]) -> dict[tuple[Any, ...], int]:
        """The total weight of each distinct combination of these columns' values."""
        if not columns:
            return {(): sum(self.weights)}
        spend(len(self.weights) * (0.25 + 0.04 * len(columns)))
        rows: dict[tuple[Any, ...], int] = {}
        for row, weight in zip(zip(*columns, strict=True), self.weights, strict=True):
            rows[row] = rows.get(row, 0) + weight
        return rows

    def compact(self) -> None:
        """Drop the columns that nothing needs, and merge the rows that are then alike."""
        kept = [column for column in self.columns if self.uses[column]]
        if len(kept) < len(self.columns):
            self._replace_rows(kept, self.merged([self.columns[column] for column in kept]))

    def _replace_rows(self, columns: Sequence[Column], rows: dict[tuple[Any, ...], int]) -> None:
        self.columns = {column: list(map(itemgetter(at), rows)) for at, column in enumerate(columns)}
        self.weights = list(rows.values())

    def join(self, other: "_Table") -> None:
        """Pair each row with each of a table that is independent of this one.

        Where the two meet in sums, or in a min or max, their distributions can be combined without a row for each pair.
        """
        other.compact()
        sums = self._links_to(other, (add, sub))
        picks = self._links_to(other, _PICKS)[:1]
        if self._has_large_groups(other, sums):
            self._join_by_sums(other, sums)
        elif self._has_large_groups(other, picks):
            self._join_by_min_or_max(other, *picks)
        else:
            self._fork([*other.columns], [], lambda: _Fork([*other.columns.values()], other.weights, other.ways))
        self.compute_ready()

    def _links_to(self, other: "_Table", functions: Collection[object]) -> list[ComputedColumn]:
        """The pending calls of these functions on one column from each table, neither of which is used again."""
        return [
            column
            for column in self.pending
            if type(column) is ComputedColumn
            and column.function in functions
            and not any(column.needs.isdisjoint(table.columns) for table in (self, other))
            and all(self.uses[need] == 1 for need in column.needs)
        ]

    def _columns_besides(self, links: Sequence[Column]) -> dict[Column, Sequence[Any]]:
        """The columns that none of these links uses."""
        used = {need for link in links for need in link.needs}
        return {column: cells for column, cells in self.columns.items() if column not in used}

    def _has_large_groups(self, other: "_Table", links: Sequence[Column]) -> bool:
        """Whether so many rows differ only in what these links use that it pays to join them as groups."""
        if not links:
            return False
        pairs_of_groups = 1
        for table in (self, other):
            pairs_of_groups *= len(set(zip(*table._columns_besides(links).values(), strict=True))) or 1
        return pairs_of_groups * _FEW_ROWS <= len(self.weights) * len(other.weights)

    def _join_by_sums(self, other: "_Table", sums: Sequence[ComputedColumn]) -> None:
        """Each row's terms are packed into one number, so one convolution does all the sums."""
        ours, theirs = ([table._terms_of(column) for column in sums] for table in (self, other))
        packing = Packing([(min(a) + min(b), max(a) + max(b)) for a, b in zip(ours, theirs, strict=True)])

        def added(left: Distribution, right: Distribution) -> JointDistribution:
            return packing.unpack(*apply_operator(left, "+", right))

        self._join_groups(other, sums, packing.pack(ours), packing.pack(theirs), added)

    def _terms_of(self, column: ComputedColumn) -> Sequence[int]:
        """What each row adds to a sum or a difference, of which this table has one side."""
        left, right = column.arguments
        if left in self.columns:
            return self.columns[left]
        return self.columns[right] if column.function is add else [-term for term in self.columns[right]]

    def _join_by_min_or_max(self, other: "_Table", column: ComputedColumn) -> None:
        def picked(left: Distribution, right: Distribution) -> JointDistribution:
            weights, ways = _PICKS[column.function](left, right)
            return JointDistribution({(number,): weight for number, weight in weights.items()}, ways)

        [ours], [theirs] = (column.needs & table.columns.keys() for table in (self, other))
        self._join_groups(other, [column], self.columns[ours], other.columns[theirs], picked)

    def _join_groups(
        self,
        other: "_Table",
        links: Sequence[Column],
        ours: Sequence[int],
        theirs: Sequence[int],
        combine: Callable[[Distribution, Distribution], JointDistribution],
    ) -> None:
        """Join two tables, and compute their `links` by combining a number from each row: `ours` and `theirs`."""
        rows = {}
        for (one, left), (two, right) in product(self._groups(links, ours), other._groups(links, theirs)):
            found = combine(left, right)
            spend_on_table(len(found.weights) // 2, found.ways.bit_length())
            rows.update({one + two + values: weight for values, weight in found.weights.items()})
        self._replace_rows([*self._columns_besides(links), *other._columns_besides(links), *links], rows)
        self.ways *= other.ways
        self._mark_done(links)

    def _groups(self, links: Sequence[Column], numbers: Sequence[int]) -> list[tuple[tuple[Any, ...], Distribution]]:
        """The distribution of a number from each row, for each state of the columns besides those of the links."""
        groups: defaultdict[tuple[Any, ...], Weights] = defaultdict(dict)
        for row, weight in self.merged([numbers, *self._columns_besides(links).values()]).items():
            groups[row[1:]][row[0]] = weight
        return [(state, Distribution(weights, self.ways)) for state, weights in groups.items()]

    def _draw(self, column: DrawnColumn) -> None:
        def fork(*arguments: Any) -> _Fork:
            found: Distribution = column.function(*arguments)
            return _Fork([list(found.weights)], list(found.weights.values()), found.ways)

        with errors_at_line(column.line):
            self._fork([column], column.arguments, fork)

    def _add_readings(self, columns: Sequence[ReadColumn], again: bool) -> None:
        """Add readings of one throw, conditional on the earlier ones. `again` says that more will follow."""
        seen = columns[0].seen

        def fork(before: _KnownReadings, *wanted: Reading) -> _Fork:
            readings = tuple(dict.fromkeys([*before.readings, *wanted]))
            rows, ways = cached_call(_joint_by_known_values, readings, len(before.values))
            found = rows.get(before.values, {})
            values: list[Sequence[Any]] = [[*map(itemgetter(readings.index(each)), found)] for each in wanted]
            if again:
                values.append([_KnownReadings(readings, row, weight, ways) for row, weight in found.items()])
            return _Fork(values, list(found.values()), ways, before)

        readings = [column.arguments[0] for column in columns]
        arguments = [seen if seen in self.columns else _NOTHING_KNOWN, *readings]
        added = [*columns, seen] if again else columns
        self._fork(added, arguments, fork)

    def _fork(self, added: Sequence[Column], arguments: Sequence[Any], fork_of: Callable[..., _Fork]) -> None:
        """Split each row into the rows that `fork_of` gives for its arguments, and so add some columns."""
        indices, distinct = self._distinct(arguments)
        forks = []
        for values in distinct:
            forks.append(fork_of(*values))
            spend(8 + len(forks[-1].weights) * 0.4)
        ways = lcm(*{fork.ways // gcd(fork.ways, fork.replaces.ways) for fork in forks})
        for index, fork in enumerate(forks):
            scale = ways * fork.replaces.ways // fork.ways
            if scale != 1:
                forks[index] = fork._replace(weights=[weight * scale for weight in fork.weights])
        rows = list(map(forks.__getitem__, indices))
        sizes = [len(fork.weights) for fork in rows]
        bits = self.ways.bit_length(), ways.bit_length()
        spend_on_table(sum(sizes) // 2, 2 * sum(bits))
        spend(sum(sizes) * (product_cost(*bits) + 0.03 * len(self.columns)))
        shares = [weight // fork.replaces.weight for weight, fork in zip(self.weights, rows, strict=True)]
        self.weights = [share * weight for share, fork in zip(shares, rows, strict=True) for weight in fork.weights]
        self.ways *= ways
        self.columns = {
            column: list(chain.from_iterable(map(repeat, cells, sizes))) for column, cells in self.columns.items()
        }
        for at, column in enumerate(added):
            self.columns[column] = list(chain.from_iterable([fork.values[at] for fork in rows]))


def _joint_by_known_values(
    readings: tuple[Reading, ...], known: int
) -> tuple[dict[tuple[int, ...], dict[tuple[int, ...], int]], int]:
    """The joint odds, grouped by the values of the readings that are known already."""
    weights, ways = cached_call(joint_distribution, readings)
    if not known:
        return {(): weights}, ways
    groups: dict[tuple[int, ...], dict[tuple[int, ...], int]] = {}
    for row, weight in weights.items():
        groups.setdefault(row[:known], {})[row] = weight
    return groups, ways

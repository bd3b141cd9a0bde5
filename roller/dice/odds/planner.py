"""Turns expressions into a plan for `states.follow`: a flat list of columns, with all that is known folded away.

The plan has no branches. A branch's dice and checks carry a guard, and do nothing in the rows where it is false.
"""

import operator
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import partial, reduce
from typing import Any, NamedTuple, TypeVar, cast

from roller.dice.bounds import ENDLESS, bounds
from roller.dice.budget import spend
from roller.dice.notation.syntax import (
    ARITHMETIC,
    COMPARISONS,
    NO_DIE,
    Ask,
    Chain,
    Invocation,
    MixedPool,
    Name,
    Negation,
    Node,
    Operation,
    Pool,
    PoolTemplate,
    Read,
    is_random,
)
from roller.dice.odds.columns import Column, ComputedColumn, DrawnColumn, ReadColumn
from roller.dice.odds.distributions import compared, distribution
from roller.dice.odds.weights import Distribution
from roller.dice.pools import MAX_TOTAL, TOO_LARGE, divide, multiply, settle
from roller.dice.readings import TOTAL, Kept, Reading, RollEvent, check_score, listed_dice
from roller.errors import RollerError

Value = int | Column
T = TypeVar("T")


class _Plain(NamedTuple):
    """Dice that are used once, and so can be summed by the fast arithmetic of `distribution` before they are drawn."""

    node: Node


class _Throw(NamedTuple):
    pool: Any  # a Pool, or a column of them with None where it is not thrown
    seen: Column


class _Either(NamedTuple):
    condition: Column
    yes: "HeldPool"
    no: "HeldPool"


class _Mixed(NamedTuple):
    node: MixedPool
    items: Sequence[Any]  # each a `HeldPool` if the pool is spread, or else a `Value`
    pool: Any  # the Pool that has its modifiers, or a column of them


HeldPool = Kept | _Throw | _Either | _Mixed

_OPERATIONS = ARITHMETIC | {"*": multiply}
_MIRRORED = {">=": "<=", "<=": ">=", ">": "<", "<": ">"}
_NOTHING = Distribution({0: 1}, 1)
_COIN = Distribution({0: 1, 1: 1}, 2)


def _choose(condition: Any, yes: Any, no: Any) -> Any:
    return yes if condition else no


def _both(first: Any, second: Any) -> bool:
    return bool(first and second)


def _either(first: Any, second: Any) -> bool:
    return bool(first or second)


def _guarded(function: Callable[..., Any], otherwise: Any, guard: Any, *arguments: Any) -> Any:
    return function(*arguments) if guard else otherwise


class Planner:
    """Makes the columns for the expressions that it is given.

    `past` is how the roll has gone so far. With `any_answer`, a question may go either way whatever its policy.
    """

    def __init__(self, names: Mapping[str, Value], past: Sequence[RollEvent], any_answer: bool) -> None:
        self.names: dict[str, Value] = dict(names)
        self.pools: dict[str, HeldPool] = {}
        self.past = list(past)
        self.any_answer = any_answer
        self.line: int | None = None
        self.throws = False  # whether any more dice may fall
        self._guard: Value = True
        self._columns: dict[object, Column] = {}  # by what they are made of, so that nothing is worked out twice
        self._checks: list[Column] = []

    def plan(self, results: Sequence[Value]) -> list[Column]:
        """The columns that the results need, and those that may raise a mistake."""
        needed = {*self._checks, *(result for result in results if isinstance(result, Column))}
        for column in reversed(self._columns.values()):
            if column in needed:
                needed |= column.needs
        return [column for column in self._columns.values() if column in needed]

    def value(self, node: Node) -> Value:
        return self._drawn(self._lazy(node))

    def compare(self, left: Value, comparison: str, target: Node) -> Value:
        right = self._lazy(target)
        if isinstance(right, _Plain):
            return self._draw(compared, left, comparison, right.node)
        return self._work(COMPARISONS[comparison], left, right)

    def pool(self, node: Node) -> HeldPool:
        if isinstance(node, Name):
            return self.pools[node.name]
        if isinstance(node, MixedPool):
            items = [self.pool(item) if node.spread else self.value(item) for item in node.items]
            numbers = map(self.value, node.modifiers.numbers)
            return _Mixed(node, items, self._checked(settle, Pool("", 0, NO_DIE), node.modifiers, *numbers))
        if isinstance(node, Operation):
            condition = self.value(node.arguments[0])
            if not isinstance(condition, Column):
                return self.pool(node.arguments[1 if condition else 2])
            return _Either(condition, *self._branches(condition, self.pool, *node.arguments[1:]))
        return self._throw(self._settled(node))

    def invoke(self, node: Invocation) -> tuple[Value, Value]:
        """Another rule's value, and the bits of its outcome and labels."""
        self.throws |= not self.past and node.rule.uses_dice
        result = self.past.pop(0) if self.past else self._draw(node.rule.odds, *map(self.value, node.arguments))
        self._checks += [result] if isinstance(result, Column) else []
        return self._work(operator.getitem, result, 0), self._work(operator.getitem, result, 1)

    def _settled(self, node: Node) -> Any:
        pool = (
            self._checked(settle, None, node, *map(self.value, node.numbers))
            if isinstance(node, PoolTemplate)
            else node
        )
        self.throws |= not self.past and (not isinstance(pool, Pool) or pool.size > 0)
        return pool

    def _throw(self, pool: Pool | Column) -> HeldPool:
        if self.past:
            kept = self.past.pop(0)
            assert isinstance(kept, Kept)
            return kept
        return _Throw(self._work(_choose, self._guard, pool, None), Column())

    def _lazy(self, node: Node) -> Value | _Plain:
        if isinstance(node, int):
            return node
        spend(6)
        if isinstance(node, Name):
            return self._read(self.pools[node.name], TOTAL) if node.name in self.pools else self.names[node.name]
        if isinstance(node, Pool | PoolTemplate):
            pool = self._settled(node)
            return _Plain(pool) if isinstance(pool, Pool) and not self.past else self._read(self._throw(pool), TOTAL)
        if isinstance(node, MixedPool):
            return self._read(self.pool(node), TOTAL)
        if isinstance(node, Negation):
            return self._operate(0, "-", self._lazy(node.operand))
        if isinstance(node, Chain) and node.rest[0][0] in "+-":
            return self._sum([(sign, self._lazy(term)) for sign, term in (("+", node.first), *node.rest)])
        if isinstance(node, Chain):
            result = self._lazy(node.first)
            for symbol, operand in node.rest:
                result = self._operate(result, symbol, self._lazy(operand))
            return result
        if isinstance(node, Read):
            held = self.pool(node.pool)
            return self._read(held, Reading(node.kind, node.comparison), *map(self.value, node.numbers))
        assert not isinstance(node, Invocation)
        return self._answer(node) if isinstance(node, Ask) else self._call(*node)

    def _sum(self, terms: Sequence[tuple[str, Value | _Plain]]) -> Value | _Plain:
        """Terms join a running total in the order that they become known, so that each can then be forgotten."""

        def added(terms: Sequence[tuple[str, Value | _Plain]]) -> Value | _Plain:
            total: Value | _Plain = 0
            for sign, term in terms:
                total = term if total == 0 and sign == "+" else self._operate(total, sign, term)
            return total

        columns = [(sign, term) for sign, term in terms if isinstance(term, Column)]
        others = added([term for term in terms if term not in columns])
        total = added(sorted(columns, key=lambda term: term[1].turn))
        return total if others == 0 else added([("+", total), ("+", others)])

    def _extreme(self, function: str, options: Sequence[Value | _Plain]) -> Value | _Plain:
        """Like a sum, the least or greatest is taken two at a time."""
        pick = partial(self._work, min if function == "min" else max)
        columns: list[Value] = [*sorted((each for each in options if isinstance(each, Column)), key=lambda c: c.turn)]
        others = [each for each in options if not isinstance(each, Column)]
        if _can_wait(*others):
            others = [_Plain(Operation(function, tuple(map(_node, others))))]
            if not columns:
                return others[0]
        return reduce(pick, [*columns, *map(self._drawn, others)])

    def _operate(self, left: Value | _Plain, symbol: str, right: Value | _Plain) -> Value | _Plain:
        if symbol == "/":
            low, high = (0, 0) if isinstance(right, Column) else bounds(_node(right), ENDLESS)
            if low <= 0 <= high:
                return self._checked(divide, 0, self._drawn(left), self._drawn(right))
        if not _can_wait(left, right):
            return self._work(_OPERATIONS[symbol], self._drawn(left), self._drawn(right))
        first, rest = chain if isinstance(chain := _node(left), Chain) else (chain, ())
        node = Chain(first, (*rest, (symbol, _node(right))))
        if symbol == "*" and max(map(abs, bounds(node))) > MAX_TOTAL:
            raise RollerError(TOO_LARGE)
        return _Plain(node)

    def _call(self, function: str, arguments: Sequence[Node]) -> Value | _Plain:
        if function in COMPARISONS:
            left = self._lazy(arguments[0])
            if isinstance(left, _Plain) and not is_random(arguments[1]):  # two rows, in place of one for each total
                return self._draw(compared, self.value(arguments[1]), _MIRRORED.get(function, function), left.node)
            return self.compare(self._drawn(left), function, arguments[1])
        if function == "has":
            return self._work(bool, self._work(operator.and_, *map(self.value, arguments)))
        if function in ("min", "max"):
            return self._extreme(function, [self._lazy(argument) for argument in arguments])
        if function in ("and", "or", "first"):
            return self._until_known(function, arguments)
        condition = self.value(arguments[0])
        if function == "not":
            return self._work(operator.not_, condition)
        if not isinstance(condition, Column):
            return self._lazy(arguments[1 if condition else 2])
        return self._work(_choose, condition, *self._branches(condition, self.value, *arguments[1:]))

    def _until_known(self, function: str, conditions: Sequence[Node]) -> Value:
        outside, going_on = self._guard, function == "and"
        values = []
        for condition in conditions:
            values.append(value := self.value(condition))
            if isinstance(value, Column):
                self._guard = self._narrowed(value if going_on else self._work(operator.not_, value))
            elif bool(value) != going_on:
                break
        self._guard = outside
        result: Value = len(conditions) if function == "first" else going_on
        for index, value in reversed(list(enumerate(values))):
            if function == "first":
                result = self._work(_choose, value, index, result)
            elif isinstance(value, Column):
                result = self._work(_both if going_on else _either, value, result)
            elif bool(value) != going_on:
                return not going_on
        return result

    def _branches(self, condition: Column, work: Callable[[Any], T], yes: object, no: object) -> tuple[T, T]:
        outside = self._guard
        otherwise = self._narrowed(self._work(operator.not_, condition))
        self._guard = self._narrowed(condition)
        first = work(yes)
        self._guard = otherwise
        second = work(no)
        self._guard = outside
        return first, second

    def _narrowed(self, condition: Value) -> Value:
        return self._work(_both, self._guard, condition) if isinstance(self._guard, Column) else condition

    def _answer(self, ask: Ask) -> Value:
        if self.past:
            return bool(self.past.pop(0))
        policy = self._work(bool, self.value(ask.policy))
        return self._draw(lambda: _COIN) if self.any_answer else policy

    def _read(self, held: HeldPool, reading: Reading, *numbers: Value) -> Value:
        if isinstance(held, _Either):
            spend(30)
            both = self._branches(held.condition, lambda each: self._read(each, reading, *numbers), held.yes, held.no)
            return self._work(_choose, held.condition, *both)
        if reading.kind == "score":
            self._checked(_check_score, None, held.pool, len(numbers))
        if isinstance(held, _Mixed):
            return 0 if reading.kind == "score" else self._read_mixed(held, reading, *numbers)
        if isinstance(held, Kept):
            return self._work(_reading_of, held, reading, *numbers)
        key = (held.seen, reading, numbers)
        if key not in self._columns:
            self._columns[key] = column = ReadColumn(held.seen, reading.kind, reading.comparison, (held.pool, *numbers))
            held.seen.turn = held.seen.turn or len(self._columns)
            column.turn = max(column.turn, held.seen.turn)
        return self._columns[key]

    def _read_mixed(self, mixed: _Mixed, reading: Reading, *numbers: Value) -> Value:
        """No more of its members are carried from item to item than the reading can depend on."""
        written = mixed.node.modifiers
        picks = [each.word for each in written.modifiers if each.word != "cs"]
        if reading == TOTAL and len(picks) < len(written.modifiers):
            counted = written.modifiers[-1].comparison or "="
            reading, numbers = Reading("count", counted), (self.value(written.numbers[-1]),)
        adds_up = reading.kind in ("total", "count")
        if adds_up and not picks:
            return self._added_up(mixed, reading, numbers)
        top: bool = True
        most: Value = ENDLESS
        if picks and (picks[0][0] == "k" or (adds_up and len(picks) == 1)):
            top, most = picks[0] in ("k", "kh", "dh"), self.value(written.numbers[1])
        elif not picks and reading.kind != "matches":
            top, most = reading.kind in ("highest", "top"), numbers[0]
        members: Any = ()
        for item in mixed.items:
            if mixed.node.spread:
                dice = self._work(listed_dice, self._read(item, Reading("top" if top else "bottom"), most))
            else:
                dice = self._work(_alone, item)
            members = self._work(_joined, members, dice, top, most)
        if adds_up and len(picks) == 1 and picks[0][0] == "d":  # the members here are those that are dropped
            dropped = self._work(_reading_of_members, Pool("", 0, NO_DIE), members, reading, *numbers)
            return self._work(operator.sub, self._added_up(mixed, reading, numbers), dropped)
        return self._work(_reading_of_members, mixed.pool, members, reading, *numbers)

    def _added_up(self, mixed: _Mixed, reading: Reading, numbers: Sequence[Value]) -> Value:
        if mixed.node.spread and reading == TOTAL:  # of its dice, even if a step counts them with cs
            reading, numbers = Reading("highest"), [ENDLESS]
        if mixed.node.spread:
            terms = [self._read(item, reading, *numbers) for item in mixed.items]
        elif reading == TOTAL:
            terms = list(mixed.items)
        else:
            terms = [self._work(COMPARISONS[reading.comparison], item, *numbers) for item in mixed.items]
        return self._drawn(self._sum([("+", term) for term in terms]))

    def _drawn(self, value: Value | _Plain) -> Value:
        return self._draw(distribution, value.node) if isinstance(value, _Plain) else value

    def _draw(self, function: Callable[..., Distribution], *arguments: Any) -> Column:
        column = DrawnColumn(_guarded, (function, _NOTHING, self._guard, *arguments), self.line)
        self._columns[column] = column
        column.turn = len(self._columns)
        return column

    def _work(self, function: Callable[..., Any], *arguments: Any) -> Value:
        if function is _choose and not isinstance(arguments[0], Column):
            return cast("Value", _choose(*arguments))
        if not any(isinstance(each, Column) for each in arguments):
            return cast("Value", function(*arguments))
        key = (function, arguments)
        if key not in self._columns:
            self._columns[key] = ComputedColumn(function, arguments, self.line)
        return self._columns[key]

    def _checked(self, function: Callable[..., Any], otherwise: Any, *arguments: Any) -> Value:
        """Work that may raise a mistake, which counts only in the rows that reach it."""
        if not any(isinstance(each, Column) for each in arguments):
            with suppress(RollerError):
                return self._work(function, *arguments)
        result = self._work(_guarded, function, otherwise, self._guard, *arguments)
        self._checks += [result] if isinstance(result, Column) else []
        return result


def _can_wait(*values: Value | _Plain) -> bool:
    return any(isinstance(each, _Plain) for each in values) and not any(isinstance(each, Column) for each in values)


def _node(value: Value | _Plain) -> Node:
    assert not isinstance(value, Column)
    return value.node if isinstance(value, _Plain) else int(value)


def _check_score(pool: Pool | None, worths: int) -> None:
    if pool:
        check_score(pool, worths)


def _reading_of(kept: Kept, reading: Reading, *numbers: int) -> int:
    return reading._replace(numbers=numbers).of(kept)


def _alone(member: int) -> tuple[int]:
    return (int(member),)


def _joined(members: tuple[int, ...], more: tuple[int, ...], top: bool, most: int) -> tuple[int, ...]:
    joined = sorted(members + more)
    return tuple(joined[max(len(joined) - most, 0) :] if top else joined[: max(most, 0)])


def _reading_of_members(pool: Pool, members: tuple[int, ...], reading: Reading, *numbers: int) -> int:
    spend(3)
    ranks = pool.kept_ranks(len(members))
    return _reading_of(Kept(pool._replace(counted=None), members[ranks.start : ranks.stop]), reading, *numbers)

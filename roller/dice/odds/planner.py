"""Turns expressions into a plan for `plan_runner`: a flat list of columns, with constants folded.

The plan has no branches. A branch's dice and checks carry a guard, and do nothing in the rows where it is false.
"""

import operator
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import partial, reduce
from itertools import repeat
from typing import Any, NamedTuple, TypeVar, cast

from roller.dice.bounds import UNLIMITED, total_bounds
from roller.dice.budget import spend
from roller.dice.notation.syntax import (
    ARITHMETIC,
    COMPARISONS,
    Ask,
    Chain,
    MixedPool,
    Name,
    Negation,
    Node,
    Operation,
    Pool,
    PoolCall,
    PoolTemplate,
    RuleCall,
    is_pool,
    is_random,
)
from roller.dice.odds.columns import Column, ComputedColumn, DrawnColumn, ReadColumn
from roller.dice.odds.distributions import comparison_distribution, distribution, needs_face_walk
from roller.dice.odds.joint import linked_groups
from roller.dice.odds.pool_trees import PlainMember, PoolTree, Throw, derived, joined, reading_of
from roller.dice.odds.weights import Distribution
from roller.dice.pool_functions import NO_DICE, TOTAL, KeptDice, PoolFunction, RollEvent, check_score, total_of
from roller.dice.pools import MAX_TOTAL, TOO_LARGE, build_pool, divide, multiply
from roller.errors import RollerError

Value = int | Column
T = TypeVar("T")


class _PlainDice(NamedTuple):
    """Dice that are used only once, so `distribution` can do their arithmetic before they become a column."""

    node: Node


class _Tree(NamedTuple):
    """A pool as a `PoolTree`, or a column of them, with the serial numbers of the throws that it may have."""

    tree: Any
    throws: frozenset[int] = frozenset()


class _Members(NamedTuple):
    """A pool in braces whose members are numbers in the table, such as the totals of earlier steps."""

    written: PoolTemplate
    members: Sequence[Value]
    pool: Any  # the Pool that has its modifiers, or a column of them


PlannedPool = _Tree | _Members

_OPERATIONS = ARITHMETIC | {"*": multiply}
_MIRRORED = {">=": "<=", "<=": ">=", ">": "<", "<": ">"}
_ALWAYS_ZERO = Distribution({0: 1}, 1)
_COIN = Distribution({0: 1, 1: 1}, 2)


def _choose(condition: Any, yes: Any, no: Any) -> Any:
    return yes if condition else no


def _guarded(function: Callable[..., Any], otherwise: Any, guard: Any, *arguments: Any) -> Any:
    """Call a function in a row that reaches it, as its `guard` says. Any other row gets `otherwise`."""
    return function(*arguments) if guard else otherwise


class Planner:
    """Compiles expressions into columns: the steps that fill in a table of every possible roll.

    Take a rule whose step `roll` is `d4`, and whose result is `roll + bonus >= 5`, with a bonus of 2. `value` returns a
    number for what is already known, as `bonus` is, and a column for anything else. `plan` then lists these:

        ReadColumn      the total of d4     1      2      3     4
        ComputedColumn  that + 2            3      4      5     6
        ComputedColumn  that >= 5           False  False  True  True

    The planner only makes the columns. `run_plan` fills in the values on the right and merges equal rows, which gives
    False and True a weight of 2 each, out of 4.

    `past` is what has happened so far in a roll that is under way. With `any_answer`, a question may go either way,
    whatever its policy.
    """

    def __init__(self, names: Mapping[str, Value], past: Sequence[RollEvent], any_answer: bool) -> None:
        self.names: dict[str, Value] = dict(names)
        self.pools: dict[str, PlannedPool] = {}
        self.past = list(past)
        self.any_answer = any_answer
        self.line: int | None = None
        self.has_dice_to_roll = False  # whether any more dice may fall
        self._guard: Value = True
        self._columns: dict[object, Column] = {}  # by what they are made of, so that nothing is worked out twice
        self._checks: list[Column] = []
        self._throws = 0
        self._first_read: dict[int, int] = {}  # each throw's turn

    def plan(self, results: Sequence[Value]) -> list[Column]:
        """The columns that the results need, and those that may raise an error, in the order to fill them in."""
        needed = {*self._checks, *(result for result in results if isinstance(result, Column))}
        for column in reversed(self._columns.values()):
            if column in needed:
                needed |= column.needs
        plan = [column for column in self._columns.values() if column in needed]
        readings = [column for column in plan if isinstance(column, ReadColumn)]
        for group in linked_groups(readings, lambda column: column.throws):
            seen = Column()
            for reading in group:
                reading.seen = seen
        return plan

    def value(self, node: Node) -> Value:
        """A node's value: a number if it is already known, or else a column."""
        return self._as_value(self._lazy(node))

    def compare(self, left: Value, comparison: str, target: Node) -> Value:
        """Whether `left comparison target` holds."""
        right = self._lazy(target)
        if isinstance(right, _PlainDice):
            return self._draw(comparison_distribution, left, comparison, right.node)
        return self._compute(COMPARISONS[comparison], left, right)

    def pool(self, node: Node) -> PlannedPool:
        """Plan a node that stands for a pool, so that it can be read later, any number of times."""
        if isinstance(node, Name):
            return self.pools[node.name]
        if isinstance(node, MixedPool):
            return self._braces(node)
        if isinstance(node, PoolCall):
            pools = [self._as_tree(self.pool(each)) for each in node.pools]
            return self._combine(derived, self._function(node), pools)
        if isinstance(node, Operation):
            condition = self.value(node.arguments[0])
            if not isinstance(condition, Column):
                return self.pool(node.arguments[1 if condition else 2])
            both = self._branches(condition, lambda branch: self._as_tree(self.pool(branch)), *node.arguments[1:])
            return self._combine(_choose, condition, both)
        return self._throw(self._built_pool(node))

    def invoke(self, node: RuleCall) -> tuple[Value, Value]:
        """Plan a run of another rule. Returns its value, and the bits of its outcome and labels."""
        result: RollEvent | Column
        if self.past:
            result = self.past.pop(0)
        else:
            if node.rule.uses_dice:
                self.has_dice_to_roll = True
            result = self._draw(node.rule.odds, *map(self.value, node.arguments))
            self._checks.append(result)
        return self._compute(operator.getitem, result, 0), self._compute(operator.getitem, result, 1)

    def _built_pool(self, node: Node) -> Any:
        """The node as a `Pool`, or as a column of pools if its numbers depend on dice."""
        pool: Any = node
        if isinstance(node, PoolTemplate):
            pool = self._checked(build_pool, NO_DICE.pool, node, *map(self.value, node.numbers))
        is_empty = isinstance(pool, Pool) and pool.size == 0
        if not self.past and not is_empty:
            self.has_dice_to_roll = True
        return pool

    def _throw(self, pool: Pool | Column) -> PlannedPool:
        if self.past:
            kept = self.past.pop(0)
            assert isinstance(kept, KeptDice)
            return _Tree(kept)
        return self._new_throw(_throw_of, pool)

    def _new_throw(self, make_leaf: Callable[..., PoolTree], dice: object) -> _Tree:
        self._throws += 1
        leaf = self._compute_slow(make_leaf, self._throws, dice)
        return _Tree(self._compute(_choose, self._guard, leaf, NO_DICE), frozenset([self._throws]))

    def _combine(self, function: Callable[..., Any], first: object, pools: Sequence[_Tree]) -> _Tree:
        """Plan `function(first, *trees)`, which has the throws of all these pools."""
        tree = self._compute_slow(function, first, *(each.tree for each in pools))
        return _Tree(tree, frozenset().union(*(each.throws for each in pools)))

    def _function(self, call: PoolCall) -> Any:
        """A call's `PoolFunction`, or a column of them."""
        return self._compute_slow(_pool_function, call.function, call.comparison, *map(self.value, call.numbers))

    def _braces(self, node: MixedPool) -> PlannedPool:
        """Plan a pool in braces."""
        parts = [self._as_tree(self.pool(item)) for item in node.items if node.pools_its_dice]
        members = [self._lazy(item) for item in node.items if not node.pools_its_dice]
        numbers = map(self.value, node.modifiers.numbers)
        pool = self._checked(build_pool, NO_DICE.pool, node.modifiers, *numbers)
        if _has_column(members):
            return _Members(node.modifiers, [*map(self._as_value, members)], pool)
        for member in members:
            if isinstance(member, _PlainDice):
                parts.append(self._new_throw(PlainMember, member.node))
            elif isinstance(member, int):
                parts.append(_Tree(KeptDice(NO_DICE.pool, (int(member),))))
        return self._combine(joined, pool, parts)

    def _lazy(self, node: Node) -> Value | _PlainDice:
        """Like `value`, but plain dice stay a `_PlainDice`, so that more arithmetic can join them."""
        if isinstance(node, int):
            return node
        spend(6)
        if isinstance(node, Name):
            return self._total(self.pools[node.name]) if node.name in self.pools else self.names[node.name]
        if isinstance(node, Pool | PoolTemplate):
            pool = self._built_pool(node)
            if isinstance(pool, Pool) and not self.past and not needs_face_walk(pool):
                return _PlainDice(pool)
            return self._total(self._throw(pool))
        if isinstance(node, MixedPool | PoolCall) and is_pool(node, ()):
            return self._total(self.pool(node))
        if isinstance(node, Negation):
            return self._operate(0, "-", self._lazy(node.operand))
        if isinstance(node, Chain) and node.rest[0][0] in "+-":
            return self._sum([(sign, self._lazy(term)) for sign, term in (("+", node.first), *node.rest)])
        if isinstance(node, Chain):
            result = self._lazy(node.first)
            for symbol, operand in node.rest:
                result = self._operate(result, symbol, self._lazy(operand))
            return result
        if isinstance(node, PoolCall):
            return self._read_call(node)
        assert not isinstance(node, RuleCall | MixedPool)
        return self._answer(node) if isinstance(node, Ask) else self._call(*node)

    def _sum(self, terms: Sequence[tuple[str, Value | _PlainDice]]) -> Value | _PlainDice:
        """Add terms in the order that they become known, so that each one's column can be dropped early."""

        def added(terms: Sequence[tuple[str, Value | _PlainDice]]) -> Value | _PlainDice:
            total: Value | _PlainDice = 0
            for sign, term in terms:
                total = term if total == 0 and sign == "+" else self._operate(total, sign, term)
            return total

        columns = [(sign, term) for sign, term in terms if isinstance(term, Column)]
        others = added([term for term in terms if term not in columns])
        total = added(sorted(columns, key=lambda term: term[1].turn))
        return total if others == 0 else added([("+", total), ("+", others)])

    def _min_or_max(self, function: str, options: Sequence[Value | _PlainDice]) -> Value | _PlainDice:
        """Plan min or max. As in a sum, the options are taken two at a time."""
        pick = partial(self._compute, min if function == "min" else max)
        columns: list[Value] = [*sorted((each for each in options if isinstance(each, Column)), key=lambda c: c.turn)]
        others = [each for each in options if not isinstance(each, Column)]
        if _are_plain(*others):
            others = [_PlainDice(Operation(function, tuple(map(_node, others))))]
            if not columns:
                return others[0]
        return reduce(pick, [*columns, *map(self._as_value, others)])

    def _operate(self, left: Value | _PlainDice, symbol: str, right: Value | _PlainDice) -> Value | _PlainDice:
        """Plan `left symbol right`, for an arithmetic operator."""
        if symbol == "/":
            low, high = (0, 0) if isinstance(right, Column) else total_bounds(_node(right), UNLIMITED)
            if low <= 0 <= high:
                return self._checked(divide, 0, self._as_value(left), self._as_value(right))
        if not _are_plain(left, right):
            return self._compute(_OPERATIONS[symbol], self._as_value(left), self._as_value(right))
        chain = _node(left)
        if not isinstance(chain, Chain):
            chain = Chain(chain, ())
        node = Chain(chain.first, (*chain.rest, (symbol, _node(right))))
        if symbol == "*" and max(map(abs, total_bounds(node))) > MAX_TOTAL:
            raise RollerError(TOO_LARGE)
        return _PlainDice(node)

    def _call(self, function: str, arguments: Sequence[Node]) -> Value | _PlainDice:
        if function in COMPARISONS:
            left = self._lazy(arguments[0])
            if isinstance(left, _PlainDice) and not is_random(arguments[1]):  # two rows, in place of one for each total
                return self._draw(
                    comparison_distribution, self.value(arguments[1]), _MIRRORED.get(function, function), left.node
                )
            return self.compare(self._as_value(left), function, arguments[1])
        if function == "has":
            return self._compute(bool, self._compute(operator.and_, *map(self.value, arguments)))
        if function in ("min", "max"):
            return self._min_or_max(function, [self._lazy(argument) for argument in arguments])
        if function in ("and", "or", "first"):
            return self._short_circuit(function, arguments)
        condition = self.value(arguments[0])
        if function == "not":
            return self._compute(operator.not_, condition)
        if not isinstance(condition, Column):
            return self._lazy(arguments[1 if condition else 2])
        return self._compute(_choose, condition, *self._branches(condition, self.value, *arguments[1:]))

    def _short_circuit(self, function: str, conditions: Sequence[Node]) -> Value:
        """Plan `and`, `or` or `first`. Each condition is evaluated only if those before it did not decide."""
        outer_guard = self._guard
        continues_on = function == "and"  # the truth value that moves on to the next condition
        values = []
        for condition in conditions:
            value = self.value(condition)
            values.append(value)
            if isinstance(value, Column):
                self._guard = self._narrowed(value if continues_on else self._compute(operator.not_, value))
            elif bool(value) != continues_on:
                break
        self._guard = outer_guard
        result: Value = len(conditions) if function == "first" else continues_on
        join = operator.and_ if continues_on else operator.or_
        for index, value in reversed(list(enumerate(values))):
            if function == "first":
                result = self._compute(_choose, value, index, result)
            elif isinstance(value, Column):
                truth = self._truth(value)
                result = self._compute(join, truth, result) if isinstance(result, Column) else truth
            elif bool(value) != continues_on:
                return not continues_on
        return result

    def _branches(self, condition: Column, plan_branch: Callable[[Any], T], yes: object, no: object) -> tuple[T, T]:
        """Plan both branches of an `if`, each under its own guard."""
        outer_guard = self._guard
        otherwise = self._narrowed(self._compute(operator.not_, condition))
        self._guard = self._narrowed(condition)
        first = plan_branch(yes)
        self._guard = otherwise
        second = plan_branch(no)
        self._guard = outer_guard
        return first, second

    def _narrowed(self, condition: Value) -> Value:
        """The current guard combined with one more condition."""
        if not isinstance(self._guard, Column):
            return condition
        return self._compute(operator.and_, self._truth(self._guard), self._truth(condition))

    def _truth(self, value: Value) -> Value:
        """A value as True or False."""
        return value if isinstance(value, Column) and value.is_boolean else self._compute(bool, value)

    def _answer(self, ask: Ask) -> Value:
        if self.past:
            return bool(self.past.pop(0))
        policy = self._compute(bool, self.value(ask.policy))
        return self._draw(lambda: _COIN) if self.any_answer else policy

    def _total(self, pool: PlannedPool) -> Value:
        if isinstance(pool, _Tree):
            return self._read(TOTAL, [pool])
        return self._sum_of_members(pool, self._compute_slow(total_of, pool.pool))

    def _read_call(self, call: PoolCall) -> Value:
        pools = [*map(self.pool, call.pools)]
        function = self._function(call)
        first = pools[0]
        if isinstance(first, _Members) and call.function == "count":
            return self._sum_of_members(first, function)
        if isinstance(first, _Members) and call.function in ("highest", "lowest") and not first.written.modifiers:
            most = self._compute(_first_number, function)
            return self._read(function, [self._end_members(first, call.function == "highest", most, first.pool)])
        trees = [*map(self._as_tree, pools)]
        if call.function == "score":
            self._checked(_check_score, None, trees[0].tree, len(call.numbers))
        return self._read(function, trees)

    def _read(self, function: Any, pools: Sequence[_Tree]) -> Value:
        """Plan a function that gives a number."""
        reading, throws = self._combine(reading_of, function, pools)
        if not throws:
            return self._compute_slow(_value_of_known_dice, reading)
        key = (ReadColumn, reading)
        if key not in self._columns:
            column = self._columns[key] = ReadColumn(reading, throws)
            turns = [self._first_read.setdefault(throw, len(self._columns)) for throw in throws]
            column.turn = max(column.turn, *turns)
        return self._columns[key]

    def _as_tree(self, pool: PlannedPool) -> _Tree:
        if isinstance(pool, _Tree):
            return pool
        first = pool.written.modifiers[0].word if pool.written.modifiers else ""
        most = self.value(pool.written.numbers[1]) if first.startswith("k") else UNLIMITED
        return self._end_members(pool, first != "kl", most, pool.pool)

    def _end_members(self, pool: _Members, highest: bool, most: Value, modifiers: Any) -> _Tree:
        """A pool of the highest or lowest few members. Forgetting the others at once keeps the table small."""
        members: Any = ()
        for member in pool.members:
            members = self._compute(_add_member, members, member, highest, most)
        return _Tree(self._compute_slow(_pool_of_members, modifiers, members))

    def _sum_of_members(self, pool: _Members, function: Any) -> Value:
        """Plan a total or a count. With at most one drop, that is the sum of all members less those dropped."""
        picks = [each.word for each in pool.written.modifiers if each.word != "cs"]
        if len(picks) > 1 or (picks and picks[0].startswith("k")):
            return self._read(function, [self._as_tree(pool)])
        terms = [("+", self._compute(PoolFunction.worth, function, member)) for member in pool.members]
        if picks:
            dropped = self._end_members(pool, picks[0] == "dh", self.value(pool.written.numbers[1]), NO_DICE.pool)
            terms.append(("-", self._read(function, [dropped])))
        return self._as_value(self._sum(terms))

    def _as_value(self, value: Value | _PlainDice) -> Value:
        """A value as a number or a column. Plain dice become a column here."""
        return self._draw(distribution, value.node) if isinstance(value, _PlainDice) else value

    def _draw(self, function: Callable[..., Distribution], *arguments: Any) -> Column:
        """Make a column of new dice, whose distribution the function gives."""
        column = DrawnColumn(_guarded, (function, _ALWAYS_ZERO, self._guard, *arguments), self.line)
        self._columns[column] = column
        column.turn = len(self._columns)
        return column

    def _compute(self, function: Callable[..., Any], *arguments: Any) -> Value:
        """Call a function now if its arguments are known, or else make a column that calls it for each row."""
        if function is _choose and not isinstance(arguments[0], Column):
            return cast("Value", _choose(*arguments))
        if not _has_column(arguments):
            return cast("Value", function(*arguments))
        key = (function, arguments)
        if key not in self._columns:
            self._columns[key] = ComputedColumn(function, arguments, self.line)
        return self._columns[key]

    def _compute_slow(self, function: Callable[..., Any], *arguments: Any) -> Value:
        """Like `_compute`, for a function that is too slow to call for every row."""
        result = self._compute(function, *arguments)
        if type(result) is ComputedColumn and result.function is function:
            result.is_slow = True
        return result

    def _checked(self, function: Callable[..., Any], otherwise: Any, *arguments: Any) -> Value:
        """Like `_compute`, for a function that may raise an error. Rows outside the guard get `otherwise`."""
        if not _has_column(arguments):
            with suppress(RollerError):
                return self._compute(function, *arguments)
        result = self._compute(_guarded, function, otherwise, self._guard, *arguments)
        if isinstance(result, ComputedColumn):
            result.is_slow = function is not divide
            self._checks.append(result)
        return result


def _has_column(values: Iterable[object]) -> bool:
    return any(map(isinstance, values, repeat(Column)))


def _are_plain(*values: Value | _PlainDice) -> bool:
    """Whether these values can be combined as plain dice: some are, and none is a column."""
    return any(isinstance(each, _PlainDice) for each in values) and not _has_column(values)


def _node(value: Value | _PlainDice) -> Node:
    """The syntax node for a known number, or for plain dice."""
    assert not isinstance(value, Column)
    return value.node if isinstance(value, _PlainDice) else int(value)


def _throw_of(serial: int, pool: Pool) -> PoolTree:
    return Throw(serial, pool) if pool.size else KeptDice(pool, ())


def _pool_function(name: str, comparison: str, *numbers: int) -> PoolFunction:
    return PoolFunction(name, comparison, tuple(map(int, numbers)))


def _first_number(function: PoolFunction) -> int:
    return function.numbers[0]


def _check_score(tree: PoolTree, worths: int) -> None:
    check_score(tree.pool, worths)


def _value_of_known_dice(reading: Any) -> int:
    spend(5)
    return reading.function.number(*reading.operands)


def _add_member(members: tuple[int, ...], member: int, highest: bool, most: int) -> tuple[int, ...]:
    """Add one member, and keep at most so many of the highest or the lowest."""
    ranked = sorted((*members, int(member)))
    return tuple(ranked[max(len(ranked) - most, 0) :] if highest else ranked[: max(most, 0)])


def _pool_of_members(modifiers: Pool, members: tuple[int, ...]) -> PoolTree:
    return joined(modifiers, KeptDice(NO_DICE.pool, members))

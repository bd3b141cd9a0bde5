"""Evaluates an expression by rolling its dice, and keeps what is needed to explain the result."""

from collections.abc import Callable, Mapping, Sequence
from typing import Self

from roller.dice.notation.syntax import (
    ARITHMETIC,
    COMPARISONS,
    FILTERS,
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
)
from roller.dice.pool_functions import PoolFunction, RollEvent, check_score
from roller.dice.pools import build_pool, divide, multiply
from roller.dice.rolling.pool_roll import NUMBER, Draw, Member, RolledPool, roll_pool
from roller.errors import RollerError

_MOST_MEMBERS = 100_000
_SYMBOLS = {"+": "+", "-": "−", "*": "×", "/": "÷"}
_OPERATIONS = ARITHMETIC | {"*": multiply, "/": divide}
_MARKED_IN_PLACE = ("highest", "lowest", "nth", "count", "matches", "score")  # on the line of the dice that they read

Arithmetic = tuple[int, str]
"""A value, and the arithmetic that gives it in plain numbers. A function leaves only the argument that it picked."""


class PoolTotal(int):
    """A pool's total, which still knows its dice."""

    rolled: RolledPool

    def __new__(cls, rolled: RolledPool) -> Self:
        total = super().__new__(cls, rolled.value)
        total.rolled = rolled
        return total


class Evaluator:
    """Evaluates expressions for one roll.

    `draw` supplies faces, and `ask` is called with a question and its policy's answer. `purposes` tell someone with
    real dice what each pool is for; the last one also serves any further pools. `rolled_pools` collects the pools that
    have been rolled and not yet explained, and `events` everything that has happened. `workings` are pools that need
    a line of their own before those: what a function such as `cancel` was given, or what `sets` found in a step.
    """

    def __init__(self, names: Mapping[str, int], draw: Draw, ask: Callable[[str, bool], bool]) -> None:
        self.names = dict(names)
        self.draw = draw
        self.ask = ask
        self.purposes: Sequence[str] = ()
        self.rolled_pools: list[RolledPool] = []
        self.workings: list[tuple[RolledPool, bool]] = []  # each with whether its value is worth showing
        self.events: list[RollEvent] = []

    def value(self, node: Node) -> int:
        return self.evaluate(node)[0]

    def evaluate(self, node: Node) -> Arithmetic:
        """A node's value, with the arithmetic that gives it."""
        if isinstance(node, Negation):
            value, text = self.evaluate(node.operand)
            return -value, f"−{text}" if text.isdigit() else f"−({text})"
        if isinstance(node, Chain):
            return self._chain(node)
        if isinstance(node, Operation) and node.function == "if":
            return self.evaluate(node.arguments[1 if self.value(node.arguments[0]) else 2])
        if isinstance(node, Operation) and node.function in ("min", "max"):
            return self._pick(min if node.function == "min" else max, node.arguments)
        value = self._number(node)
        return value, str(value).replace("-", "−")

    def _number(self, node: Node) -> int:
        if isinstance(node, int):
            return node
        if isinstance(node, Name):
            return self.names[node.name]
        if isinstance(node, Pool | PoolTemplate):
            pool = build_pool(node, *map(self.value, node.numbers)) if isinstance(node, PoolTemplate) else node
            rolled = roll_pool(pool, self.draw, self._purpose_of(pool))
            self.rolled_pools.append(rolled)
            self.events.append(rolled.kept)
            return PoolTotal(rolled)
        if isinstance(node, MixedPool):
            return self._mixed(node)
        if isinstance(node, PoolCall):
            return self._call(node)
        if isinstance(node, Ask):
            answer = self.ask(node.question, bool(self.value(node.policy)))
            self.events.append(answer)
            return int(answer)
        assert isinstance(node, Operation)
        values = map(self.value, node.arguments)  # lazy, so that dice after the deciding condition are not rolled
        if node.function == "first":
            return next((index for index, value in enumerate(values) if value), len(node.arguments))
        if node.function == "has":
            return int(bool(next(values) & next(values)))
        if node.function in COMPARISONS:
            return int(COMPARISONS[node.function](*values))
        if node.function == "and":
            return int(all(values))
        if node.function == "or":
            return int(any(values))
        return int(not next(values))

    def _purpose_of(self, pool: Pool) -> str:
        return self.purposes[min(len(self.rolled_pools), len(self.purposes) - 1)] if self.purposes else pool.text

    def _mixed(self, node: MixedPool) -> int:
        """Roll a pool in braces. The dice of its items are shown together, as one pool."""
        first = len(self.rolled_pools)
        members: list[Member] = []
        for item in node.items:
            before = len(self.rolled_pools)
            value = self.value(item)
            rolled_pools = self.rolled_pools[before:]
            if not node.pools_its_dice:
                throws = [die for rolled in rolled_pools for die in rolled.thrown if die.kept]
                members.append(Member(int(value), throws, throws[0].die if len(throws) == 1 else NUMBER))
                continue
            assert isinstance(value, PoolTotal)
            is_here = value.rolled in rolled_pools  # and not in an earlier step, whose line must stay as it is
            for face, member in zip(value.rolled.kept.dice, value.rolled.members, strict=True):
                members.append(Member(face, member.throws if is_here else [], member.die))
        if len(members) > _MOST_MEMBERS:  # steps that each use the last one twice could fill any memory
            raise RollerError(f"The limit for a pool in braces is {_MOST_MEMBERS:,} dice. Put fewer in it.")
        pool = build_pool(node.modifiers, *map(self.value, node.modifiers.numbers))._replace(text=node.text)
        thrown = [die for rolled in self.rolled_pools[first:] for die in rolled.thrown]
        mixed = RolledPool(pool, thrown, members)
        self.rolled_pools[first:] = [mixed]
        return PoolTotal(mixed)

    def _chain(self, chain: Chain) -> Arithmetic:
        def bracketed(text: str, leading: bool) -> str:
            signs = ("+", "−", "×", "÷") if chain.rest[0][0] in "*/" else ("+", "−")
            return f"({text})" if _has_outside_brackets(text, signs) or (text[0] == "−" and not leading) else text

        total, text = self.evaluate(chain.first)
        text = bracketed(text, leading=True)
        for symbol, operand in chain.rest:
            value, part = self.evaluate(operand)
            total = _OPERATIONS[symbol](total, value)
            text += f" {_SYMBOLS[symbol]} {bracketed(part, leading=False)}"
        return total, text

    def _pick(self, pick: Callable[..., int], options: Sequence[Node]) -> Arithmetic:
        """Evaluate min or max. Dice that lose to other dice are marked as dropped, but not if a number wins."""
        evaluated, rolled_pools = [], []
        for option in options:
            before = len(self.rolled_pools)
            evaluated.append(self.evaluate(option))
            rolled_pools.append(self.rolled_pools[before:])
        chosen = pick(range(len(options)), key=lambda index: evaluated[index][0])
        winning_pools = rolled_pools.pop(chosen)
        if winning_pools:
            for losers in rolled_pools:
                for rolled in losers:
                    rolled.drop()
        return int(evaluated[chosen][0]), evaluated[chosen][1]

    def _call(self, node: PoolCall) -> int:
        operands = []
        for each in node.pools:
            total = self.value(each)
            assert isinstance(total, PoolTotal)
            operands.append(total.rolled)
        function = PoolFunction(node.function, node.comparison, tuple(int(self.value(each)) for each in node.numbers))
        first = operands[0]
        if node.function == "score":
            check_score(first.kept.pool, len(function.numbers))
        if node.function in _MARKED_IN_PLACE and first in self.rolled_pools:
            first.mark(function)
        elif node.function not in _MARKED_IN_PLACE or node.function == "nth":
            return self._call_with_own_line(node, function, operands)
        return function.number(first.kept)

    def _call_with_own_line(self, node: PoolCall, function: PoolFunction, operands: Sequence[RolledPool]) -> int:
        """Call a function whose work is shown on copies of its first pool's dice."""
        from roller.dice.rolling.pool_calls import explain_call  # most rolls need not wait for this import

        for operand in operands:
            if operand in self.rolled_pools:
                self.rolled_pools.remove(operand)
                self.workings.append((operand, False))
        result = explain_call(function, node.pools, operands)
        if node.function in FILTERS:
            self.rolled_pools.append(result)
            return PoolTotal(result)
        self.workings.append((result, True))
        return result.value


def _has_outside_brackets(text: str, signs: Sequence[str]) -> bool:
    depth = 0
    for word in text.split():
        if not depth and word in signs:
            return True
        depth += word.count("(") - word.count(")")
    return False

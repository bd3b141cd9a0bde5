"""Evaluates an expression by rolling its dice, and keeps what is needed to explain the result."""

from collections.abc import Callable, Mapping, Sequence
from typing import Self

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
    PoolReading,
    PoolTemplate,
)
from roller.dice.pools import build_pool, divide, multiply
from roller.dice.readings import TOTAL, KeptDice, Reading, RollEvent, check_score
from roller.dice.rolling.pool_roll import Draw, Member, RolledPool, roll_pool

_SYMBOLS = {"+": "+", "-": "−", "*": "×", "/": "÷"}
_OPERATIONS = ARITHMETIC | {"*": multiply, "/": divide}

Arithmetic = tuple[int, str]
"""A value, and the arithmetic that gives it in plain numbers. A function leaves only the argument that it picked."""


class PoolTotal(int):
    """A pool's total, which still knows its dice."""

    kept: KeptDice

    def __new__(cls, kept: KeptDice) -> Self:
        total = super().__new__(cls, TOTAL.of(kept))
        total.kept = kept
        return total


class Evaluator:
    """Evaluates expressions for one roll.

    `draw` supplies faces, and `ask` is called with a question and its policy's answer. `purposes` tell someone with
    real dice what each pool is for; the last one also serves any further pools. `rolled_pools` collects the pools that
    have been rolled and not yet explained, and `events` everything that has happened.
    """

    def __init__(self, names: Mapping[str, int], draw: Draw, ask: Callable[[str, bool], bool]) -> None:
        self.names = dict(names)
        self.draw = draw
        self.ask = ask
        self.purposes: Sequence[str] = ()
        self.rolled_pools: list[RolledPool] = []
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
            return PoolTotal(rolled.kept)
        if isinstance(node, MixedPool):
            return self._mixed(node)
        if isinstance(node, PoolReading):
            return self._read(node)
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
                members.append(
                    Member(int(value), [die for rolled in rolled_pools for die in rolled.thrown if die.kept])
                )
                continue
            assert isinstance(value, PoolTotal)
            here = [rolled for rolled in rolled_pools if rolled.kept is value.kept]
            throws = [each.throws for each in here[0].members] if here else [[] for _ in value.kept.dice]
            members += map(Member, value.kept.dice, throws)
        pool = build_pool(node.modifiers, *map(self.value, node.modifiers.numbers))._replace(text=node.text)
        thrown = [die for rolled in self.rolled_pools[first:] for die in rolled.thrown]
        mixed = RolledPool(pool, thrown, members)
        self.rolled_pools[first:] = [mixed]
        return PoolTotal(mixed.kept)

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

    def _read(self, node: PoolReading) -> int:
        pool = self.value(node.pool)
        assert isinstance(pool, PoolTotal)
        thrown_here = self.rolled_pools[-1] if self.rolled_pools and self.rolled_pools[-1].kept is pool.kept else None
        reading = Reading(node.kind, node.comparison, tuple(map(self.value, node.numbers)))
        if node.kind == "score":
            check_score(pool.kept.pool, len(reading.numbers))
        if thrown_here:
            thrown_here.mark(reading)
        return reading.of(pool.kept)


def _has_outside_brackets(text: str, signs: Sequence[str]) -> bool:
    depth = 0
    for word in text.split():
        if not depth and word in signs:
            return True
        depth += word.count("(") - word.count(")")
    return False

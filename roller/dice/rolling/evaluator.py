"""Works out an expression with dice that are really thrown, and keeps what is needed to explain it."""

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
    PoolTemplate,
    Read,
)
from roller.dice.pools import divide, multiply, settle
from roller.dice.readings import TOTAL, Kept, Reading, RollEvent, check_score
from roller.dice.rolling.pool_roll import Draw, Member, RolledPool, roll_pool

_SYMBOLS = {"+": "+", "-": "−", "*": "×", "/": "÷"}
_OPERATIONS = ARITHMETIC | {"*": multiply, "/": divide}

Arithmetic = tuple[int, str]
"""A value, and the arithmetic that gives it in plain numbers. A function leaves only the argument that it picked."""


class PoolTotal(int):
    """A pool's total, which still knows its dice."""

    kept: Kept

    def __new__(cls, kept: Kept) -> Self:
        total = super().__new__(cls, TOTAL.of(kept))
        total.kept = kept
        return total


class Evaluator:
    """Works out expressions with thrown dice. `ask` is given a question and its policy's answer.

    `purposes` tell someone with real dice what each pool is for. The last also serves any further pools.
    """

    def __init__(self, names: Mapping[str, int], draw: Draw, ask: Callable[[str, bool], bool]) -> None:
        self.names = dict(names)
        self.draw = draw
        self.ask = ask
        self.purposes: Sequence[str] = ()
        self.falls: list[RolledPool] = []
        self.events: list[RollEvent] = []

    def value(self, node: Node) -> int:
        return self.work(node)[0]

    def work(self, node: Node) -> Arithmetic:
        if isinstance(node, Negation):
            value, text = self.work(node.operand)
            return -value, f"−{text}" if text.isdigit() else f"−({text})"
        if isinstance(node, Chain):
            return self._chain(node)
        if isinstance(node, Operation) and node.function == "if":
            return self.work(node.arguments[1 if self.value(node.arguments[0]) else 2])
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
            pool = settle(node, *map(self.value, node.numbers)) if isinstance(node, PoolTemplate) else node
            self.falls.append(fall := roll_pool(pool, self.draw, self._purpose_of(pool)))
            self.events.append(fall.kept)
            return PoolTotal(fall.kept)
        if isinstance(node, MixedPool):
            return self._mixed(node)
        if isinstance(node, Read):
            return self._read(node)
        if isinstance(node, Ask):
            self.events.append(answer := self.ask(node.question, bool(self.value(node.policy))))
            return int(answer)
        assert isinstance(node, Operation)
        values = map(self.value, node.arguments)
        if node.function == "first":
            return next((index for index, value in enumerate(values) if value), len(node.arguments))
        if node.function == "has":
            return int(bool(next(values) & next(values)))
        if node.function in COMPARISONS:
            return int(COMPARISONS[node.function](*values))
        return int(all(values) if node.function == "and" else any(values) == (node.function == "or"))

    def _purpose_of(self, pool: Pool) -> str:
        return self.purposes[min(len(self.falls), len(self.purposes) - 1)] if self.purposes else pool.text

    def _mixed(self, node: MixedPool) -> int:
        """The dice of its items are shown together, as one pool."""
        first = len(self.falls)
        members: list[Member] = []
        for item in node.items:
            before = len(self.falls)
            value, falls = self.value(item), self.falls[before:]
            if not node.spread:
                members.append(Member(int(value), [die for fall in falls for die in fall.thrown if die.kept]))
                continue
            assert isinstance(value, PoolTotal)
            here = [fall for fall in falls if fall.kept is value.kept]
            throws = [each.throws for each in here[0].members] if here else [[] for _ in value.kept.dice]
            members += map(Member, value.kept.dice, throws)
        pool = settle(node.modifiers, *map(self.value, node.modifiers.numbers))._replace(text=node.text)
        thrown = [die for fall in self.falls[first:] for die in fall.thrown]
        self.falls[first:] = [mixed := RolledPool(pool, thrown, members)]
        return PoolTotal(mixed.kept)

    def _chain(self, chain: Chain) -> Arithmetic:
        def bracketed(text: str, leading: bool) -> str:
            signs = ("+", "−", "×", "÷") if chain.rest[0][0] in "*/" else ("+", "−")
            return f"({text})" if _has_outside_brackets(text, signs) or (text[0] == "−" and not leading) else text

        total, text = self.work(chain.first)
        text = bracketed(text, leading=True)
        for symbol, operand in chain.rest:
            value, part = self.work(operand)
            total = _OPERATIONS[symbol](total, value)
            text += f" {_SYMBOLS[symbol]} {bracketed(part, leading=False)}"
        return total, text

    def _pick(self, pick: Callable[..., int], options: Sequence[Node]) -> Arithmetic:
        """Dice that lose to other dice are shown as dropped. Those that only meet a limit are not."""
        worked, falls = [], []
        for option in options:
            before = len(self.falls)
            worked.append(self.work(option))
            falls.append(self.falls[before:])
        chosen = pick(range(len(options)), key=lambda index: worked[index][0])
        for losers in falls if falls.pop(chosen) else []:
            for fall in losers:
                fall.drop()
        return int(worked[chosen][0]), worked[chosen][1]

    def _read(self, node: Read) -> int:
        pool = self.value(node.pool)
        assert isinstance(pool, PoolTotal)
        thrown_here = self.falls[-1] if self.falls and self.falls[-1].kept is pool.kept else None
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

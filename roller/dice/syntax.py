"""A dice expression as a tree. The parser builds it; rolling and odds both read it."""

import operator
from collections.abc import Callable, Sequence
from typing import NamedTuple

ARITHMETIC: dict[str, Callable[[int, int], int]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.floordiv,
}
COMPARISONS: dict[str, Callable[[int, int], bool]] = {
    ">=": operator.ge,
    "<=": operator.le,
    ">": operator.gt,
    "<": operator.lt,
    "=": operator.eq,
}


class Die(NamedTuple):
    name: str
    faces: Sequence[int]  # ascending; a face that is listed twice comes up twice as often


def numbered(sides: int) -> Die:
    return Die(f"d{sides}", range(1, sides + 1))


class Condition(NamedTuple):
    comparison: str
    number: int

    def met_by(self, face: int) -> bool:
        return COMPARISONS[self.comparison](face, self.number)


class Selection(NamedTuple):
    keep: bool
    highest: bool
    number: int


class Pool(NamedTuple):
    """Dice of one kind with their modifiers, which apply in the order of these fields."""

    text: str
    size: int
    die: Die
    reroll: Condition | None = None
    reroll_once: bool = False
    explode: Condition | None = None
    compound: bool = False
    floor: int | None = None
    ceiling: int | None = None
    selections: tuple[Selection, ...] = ()
    counted: Condition | None = None

    def settled_faces(self) -> Sequence[int]:
        """The faces that a die can still show when its rerolls are over."""
        if self.reroll is None or self.reroll_once:
            return self.die.faces
        return [face for face in self.die.faces if not self.reroll.met_by(face)]

    def limited(self, value: int) -> int:
        if self.floor is not None and value < self.floor:
            return self.floor
        return self.ceiling if self.ceiling is not None and value > self.ceiling else value

    def score(self, value: int) -> int:
        """What a kept die adds to the total."""
        value = self.limited(value)
        return int(self.counted.met_by(value)) if self.counted else value

    def kept_ranks(self, dice: int) -> range:
        """Which of this many dice are kept, numbered from the lowest."""
        ranks = range(dice)
        for keep, highest, number in self.selections:
            staying = min(number, len(ranks)) if keep else max(len(ranks) - number, 0)
            ranks = ranks[len(ranks) - staying :] if keep == highest else ranks[:staying]
        return ranks


class Negation(NamedTuple):
    operand: "Node"


class Chain(NamedTuple):
    """Operations of one precedence, left to right. Being flat, a long sum costs no depth of recursion."""

    first: "Node"
    rest: "tuple[tuple[str, Node], ...]"


Node = int | Pool | Negation | Chain


class Expression(NamedTuple):
    text: str
    total: Node
    comparison: str | None = None
    target: Node = 0
    notes: tuple[str, ...] = ()
    dice: int = 0

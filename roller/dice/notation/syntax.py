"""A dice expression as a tree. The parser builds it; rolling and odds both read it."""

import operator
from collections.abc import Callable, Collection, Sequence
from itertools import product
from typing import Any, NamedTuple, Protocol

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
    "!=": operator.ne,
}
DASHES = "−–—‐‑‒"  # any of which may be typed for a minus
READINGS = ("highest", "lowest", "nth", "count", "matches", "sets", "straight", "pairs", "score")  # give a number
FILTERS = ("only", "cancel", "cancel_all", "block")  # give some of the dice of their first pool
FUNCTIONS = ("min", "max", "if", "ask", *READINGS, *FILTERS, "draw")
CONNECTIVES = ("and", "or", "not")


class Die(NamedTuple):
    """One kind of die: its name in notation, and its faces."""

    name: str
    faces: Sequence[int]  # ascending; a face that is listed twice comes up twice as often
    digits: int = 1  # how many real dice make up one face, as the tens and units of a d66 do
    copies: int = 0  # if it is a deck, how many cards it has for each face


NO_DIE = Die("", ())
"""The `die` of a mixed pool, which has no dice of its own."""

CARD = "card"
"""The name of every `Die` that is a deck."""


def numbered_die(sides: int) -> Die:
    """An ordinary die, with faces from 1 to `sides`."""
    return Die(f"d({sides})" if _is_digits(sides) else f"d{sides}", range(1, sides + 1))


def digit_die(written: int) -> Die | None:
    """The die for d66, d888 and the like, where each digit is rolled separately. None for any other number."""
    if not _is_digits(written):
        return None
    text = str(written)
    rolls = product("12345678"[: int(text[0])], repeat=len(text))
    return Die(f"d{text}", tuple(int("".join(roll)) for roll in rolls), len(text))


def _is_digits(written: int) -> bool:
    """Whether a number is one of the digits 3, 4, 6 and 8, written two to four times."""
    return 10 < written < 10_000 and set(str(written)) in ({"3"}, {"4"}, {"6"}, {"8"})


class Condition(NamedTuple):
    """A test of one face, such as the >=5 of cs>=5."""

    comparison: str
    number: int

    def met_by(self, face: int) -> bool:
        return COMPARISONS[self.comparison](face, self.number)


class Selection(NamedTuple):
    """One keep or drop modifier, such as kh3."""

    keep: bool
    highest: bool
    number: int


def kept_ranks(selections: Sequence[Selection], dice: int) -> range:
    """Which of this many dice these selections keep, numbered from the lowest."""
    ranks = range(dice)
    for keep, highest, number in selections:
        staying = min(number, len(ranks)) if keep else max(len(ranks) - number, 0)
        ranks = ranks[len(ranks) - staying :] if keep == highest else ranks[:staying]
    return ranks


class Pool(NamedTuple):
    """Dice of one kind with their modifiers, which apply in the order of these fields."""

    text: str
    size: int
    die: Die
    reroll: Condition | None = None
    reroll_once: bool = False
    explode: Condition | None = None
    compound: bool = False
    unique: bool = False
    floor: int | None = None
    ceiling: int | None = None
    selections: tuple[Selection, ...] = ()
    counted: Condition | None = None

    def faces_after_rerolls(self) -> Sequence[int]:
        """The faces that a die can still show when its rerolls are over."""
        if self.reroll is None or self.reroll_once:
            return self.die.faces
        return [face for face in self.die.faces if not self.reroll.met_by(face)]

    def limited(self, value: int) -> int:
        """A die's value after the pool's min and max."""
        if self.floor is not None and value < self.floor:
            return self.floor
        return self.ceiling if self.ceiling is not None and value > self.ceiling else value

    def score(self, value: int) -> int:
        """What a kept die adds to the total."""
        value = self.limited(value)
        return int(self.counted.met_by(value)) if self.counted else value

    def kept_ranks(self, dice: int) -> range:
        """Which of this many dice are kept, numbered from the lowest."""
        return kept_ranks(self.selections, dice)


class Negation(NamedTuple):
    """A minus sign in front of a node."""

    operand: "Node"


class Chain(NamedTuple):
    """Operations of one precedence, applied left to right. It is flat, so a long sum needs no recursion."""

    first: "Node"
    rest: "tuple[tuple[str, Node], ...]"


class Name(NamedTuple):
    """An input, a field or an earlier step."""

    name: str


class Modifier(NamedTuple):
    """A modifier as it is written after a pool's dice, such as kh3. Its number is in the pool's template.

    `comparison` is None if it has no number, as a bare ! has none, and empty if its number is not a trigger.
    A hand of cards is a pool with the one modifier "draw", whose number is the deck's copies of each face.
    """

    word: str
    comparison: str | None
    position: int


class PoolTemplate(NamedTuple):
    """A pool as it is written. `pools.build_pool` makes a `Pool` of it once its `numbers` are known.

    The numbers are its size, then its sides or its `listed` faces unless `die` is given, then those of its modifiers.
    """

    text: str
    position: int
    die_position: int
    die: Die | None
    listed: int
    modifiers: tuple[Modifier, ...]
    numbers: "tuple[Node, ...]"


class Operation(NamedTuple):
    """A call of min, max or if, one of the CONNECTIVES, or a comparison.

    Two more functions cannot be typed: `first` gives the index of the first condition that holds, and `has` tests a
    word's bit.
    """

    function: str
    arguments: "tuple[Node, ...]"


class Ask(NamedTuple):
    """A yes-or-no question to the player. `policy` gives the answer for odds, and when nobody can be asked."""

    question: str
    policy: "Node"


class PoolCall(NamedTuple):
    """A call of one of the READINGS or FILTERS, on one pool or two."""

    function: str
    pools: "tuple[Node, ...]"
    comparison: str
    numbers: "tuple[Node, ...]"


class MixedPool(NamedTuple):
    """A pool in braces. Each of its `items` is one member or, if `pools_its_dice`, a pool of members.

    Its `modifiers` are those of a pool with no dice.
    """

    text: str
    items: "tuple[Node, ...]"
    pools_its_dice: bool
    modifiers: PoolTemplate


class CallableRule(Protocol):
    """Another rule that a step runs. Its result is its value, and a bit for each of its outcomes and labels."""

    uses_dice: bool

    def odds(self, *arguments: int) -> Any:
        """The `Distribution` of its results."""

    def play(self, table: Any, *arguments: int) -> tuple[int, int]:
        """Roll it on a `Tabletop`, and return its result."""


class RuleCall(NamedTuple):
    """A step that runs another rule. It is always the step's whole expression."""

    rule: CallableRule
    arguments: "tuple[Node, ...]"


Node = int | Pool | Negation | Chain | Name | PoolTemplate | Operation | Ask | PoolCall | MixedPool | RuleCall


def word_mask_name(name: str) -> str:
    """The internal name that holds a bit for each word that a choice or a rule's result matches.

    It contains spaces, so it cannot clash with a host's names.
    """
    return f"{name} as words"


class Expression(NamedTuple):
    """A parsed expression, with its text and any notes for the user.

    If the whole expression is a comparison, it is split into `total`, `comparison` and `target`. `dice` is how many
    dice it rolls, where a pool of unknown size counts as one. `line` is its line in a host's block.
    """

    text: str
    total: Node
    comparison: str | None = None
    target: Node = 0
    notes: tuple[str, ...] = ()
    dice: int = 0
    line: int | None = None

    @property
    def as_node(self) -> Node:
        """The expression as a single node, in which a comparison is worth 1 or 0."""
        return Operation(self.comparison, (self.total, self.target)) if self.comparison else self.total


def child_nodes(node: Node) -> Sequence[Node]:
    """A node's direct children."""
    if isinstance(node, (Operation, RuleCall)):
        return node.arguments
    if isinstance(node, Chain):
        return [node.first, *[operand for _, operand in node.rest]]
    if isinstance(node, MixedPool):
        return [*node.items, *node.modifiers.numbers]
    if isinstance(node, PoolCall):
        return [*node.pools, *node.numbers]
    if isinstance(node, PoolTemplate):
        return node.numbers
    if isinstance(node, Ask):
        return [node.policy]
    return [node.operand] if isinstance(node, Negation) else []


def walk(node: Node) -> list[Node]:
    """A node and all its descendants."""
    nodes = [node]
    for each in nodes:  # which grows as it is read
        if not isinstance(each, (int, Name)):
            nodes += child_nodes(each)
    return nodes


def names_in(node: Node) -> frozenset[str]:
    """Every name that a node refers to."""
    return frozenset([each.name for each in walk(node) if isinstance(each, Name)])


def is_random(node: Node) -> bool:
    """Whether it throws dice or asks the player."""
    for each in walk(node):
        if isinstance(each, (Pool, PoolTemplate, Ask)) or (isinstance(each, RuleCall) and each.rule.uses_dice):
            return True
    return False


def is_pool(node: Node, pools: Collection[str]) -> bool:
    """Whether a node can be read as dice. `pools` are the names that stand for a pool."""
    if isinstance(node, Operation) and node.function == "if":
        return all(is_pool(branch, pools) for branch in node.arguments[1:])
    if isinstance(node, PoolCall):
        return node.function in FILTERS
    return isinstance(node, (Pool, PoolTemplate, MixedPool)) or (isinstance(node, Name) and node.name in pools)


def is_condition(node: Node) -> bool:
    """Whether a node's value means yes or no."""
    return isinstance(node, Ask) or (
        isinstance(node, Operation) and node.function in (*COMPARISONS, *CONNECTIVES, "has")
    )

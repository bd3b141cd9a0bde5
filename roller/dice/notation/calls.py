"""Checks the arguments of a function's call, once they are parsed, and makes its node."""

from collections.abc import Collection

from roller.dice.notation.scanner import Scanner
from roller.dice.notation.syntax import (
    COMPARISONS,
    Ask,
    Chain,
    MixedPool,
    Modifier,
    Name,
    Negation,
    Node,
    Operation,
    Pool,
    PoolCall,
    PoolTemplate,
    child_nodes,
    is_pool,
    is_random,
)
from roller.dice.pool_functions import MIXED_SCORE, check_score
from roller.dice.pools import PoolError, build_pool
from roller.errors import RollerError

# How many arguments each function takes, at least and at most, and how it is used.
USAGE = {
    "min": (2, None, "min(d6, d8). For the lowest die of a pool, write lowest(3d6)"),
    "max": (2, None, "max(d6, d8). For the highest die of a pool, write highest(3d6)"),
    "if": (3, 3, "if(condition, 2d6, 0): a condition, the number if it holds, and the number if not"),
    "highest": (1, 2, "highest(3d6), or highest(3d6, 2) for the best two"),
    "lowest": (1, 2, "lowest(3d6), or lowest(3d6, 2) for the worst two"),
    "count": (1, 1, "count(5d6 >= 5), with the pool first and one comparison"),
    "matches": (1, 1, "matches(5d6)"),
    "score": (2, None, "score(3d6, 0, 0, 0, 1, 1, 2), with a worth for each face"),
    "nth": (2, 2, "nth(5d6, 2), for the second highest die"),
    "sets": (2, 2, "sets(7d6, 3), for how many faces show on at least three dice"),
    "straight": (1, 1, "straight(5d6)"),
    "pairs": (1, 1, "pairs(3d6 > 2d6), with a pool on each side of one comparison"),
    "only": (1, 1, "only(5d6 >= 4), with the pool first and one comparison"),
    "cancel": (2, 2, "cancel(4d6, 3d6): a pool, and the pool that cancels its dice"),
    "cancel_all": (2, 2, "cancel_all(4d6, 2d6): a pool, and the pool that cancels its dice"),
    "block": (2, 2, "block(5d6, 3d6): a pool, and the pool that blocks its dice"),
    "draw": (2, 3, "draw(5, d13, 4): how many cards, one plain die with the deck's faces, and how many of each"),
    "ask": (0, 1, 'ask("Push the roll?"), with the question in quotes'),
}
_PICKS = {"highest": "max", "lowest": "min"}
OF_A_COMPARISON = ("count", "only", "pairs")
_OF_TWO_POOLS = ("cancel", "cancel_all", "block", "pairs")


class CallBuilder:
    """Makes the node for one call, which begins at `start`. `pools` are the names that stand for a pool."""

    def __init__(self, function: str, scanner: Scanner, start: int, pools: Collection[str]) -> None:
        self.function = function
        self.scanner = scanner
        self.start = start
        self.pools = pools
        self.notes: list[str] = []

    def usage_error(self) -> RollerError:
        return self.scanner.error(f"Write it as in {USAGE[self.function][2]}.", self.start)

    def build(self, arguments: list[Node], question: str) -> Node:
        """The call's node. `question` is the text of an `ask`."""
        function, error = self.function, self.scanner.error
        if function in _PICKS and self._are_several_rolls(arguments):
            raise error(
                f"{function} reads one pool. For the {function} of different dice, write {_PICKS[function]}(d6, d8). "
                f"For two of them, make a pool with braces: {function}({{d6, d8, d10}}, 2).",
                self.start,
            )
        least, most, _ = USAGE[function]
        if not least <= len(arguments) <= (most or len(arguments)):
            raise self.usage_error()
        if function in ("min", "max", "if"):
            return Operation(function, tuple(arguments))
        if function == "ask":
            if any(map(is_random, arguments)):
                raise error("When to say yes cannot depend on new dice. Roll them in an earlier step.", self.start)
            return Ask(question, arguments[0] if arguments else 1)
        return self._hand(*arguments) if function == "draw" else self._pool_call(arguments)

    def _pool_call(self, arguments: list[Node]) -> PoolCall:
        comparison = ""
        if self.function in OF_A_COMPARISON:
            [test] = arguments
            if not isinstance(test, Operation) or test.function not in COMPARISONS:
                raise self.usage_error()
            comparison = test.function
            arguments = list(test.arguments)
        split = 2 if self.function in _OF_TWO_POOLS else 1
        pools, numbers = arguments[:split], arguments[split:]
        for pool in pools:
            self._check_pool(pool, numbers)
        if not numbers and self.function in _PICKS:
            numbers = [1]
        return PoolCall(self.function, tuple(pools), comparison, tuple(numbers))

    def _hand(self, size: Node, deck: Node, copies: Node = 1) -> Pool | PoolTemplate:
        """The pool for a call of `draw`."""
        listed = 0
        faces: tuple[Node, ...] = ()
        if isinstance(deck, PoolTemplate) and deck.numbers[0] == 1 and not deck.modifiers:
            die, listed, faces = deck.die, deck.listed, deck.numbers[1:]
        elif isinstance(deck, Pool) and deck == Pool(deck.text, 1, deck.die) and not deck.die.copies:
            die = deck.die
        else:
            raise self.usage_error()
        start = self.start
        text = self.scanner.since(start)
        template = PoolTemplate(text, start, start, die, listed, (Modifier("draw", "", start),), (size, *faces, copies))
        known = [number for number in template.numbers if isinstance(number, int)]
        if len(known) < len(template.numbers):
            return template
        try:
            return build_pool(template, *known)
        except PoolError as error:
            raise self.scanner.error(error.cause, start) from None

    def _are_several_rolls(self, arguments: list[Node]) -> bool:
        """Whether these arguments are several rolls, and not a pool and how many of its dice to sum."""
        pools = [each for each in arguments[1:] if is_pool(each, self.pools)]
        return bool(pools) and (len(arguments) > 2 or is_random(pools[0]))

    def _check_pool(self, pool: Node, numbers: list[Node]) -> None:
        function, start, error = self.function, self.start, self.scanner.error
        if not is_pool(pool, self.pools):
            subject = f"{pool.name} is a number" if isinstance(pool, Name) else "this is a number"
            if (
                isinstance(pool, Chain)
                and pool.rest[0][0] in "+-"
                and all(is_pool(each, self.pools) for each in operands_of(pool))
            ):
                raise error(
                    f"{function} reads the dice of a pool, and this is a number. To put pools together, use braces, "
                    "as in {2d6 + 3d8}. To take one pool's dice out of another, use cancel, as in cancel(4d6, 3d6).",
                    start,
                )
            other = {"highest": " For the greater of two numbers, use max.", "lowest": " For the lesser, use min."}
            raise error(
                f"{function} reads the dice of a pool, and {subject}. A pool is dice such as 5d6 or {{d6, d8}}, with "
                f"nothing added, or a step that is only that. In an if, write 0d6 for no dice."
                + other.get(function, ""),
                start,
            )
        if function in _PICKS and numbers and is_pool(numbers[0], self.pools):
            self.notes.append(
                f"In {self.scanner.since(start)}, the second says how many dice to sum. "
                f"For the {function} of two rolls, write {_PICKS[function]} in place of {function}."
            )
        if function == "score" and isinstance(pool, MixedPool):
            raise error(MIXED_SCORE, start)
        if function == "score" and isinstance(pool, Pool):
            try:
                check_score(pool, len(numbers))
            except RollerError as score_error:
                raise error(str(score_error), start) from None


def operands_of(node: Node) -> list[Node]:
    """What a node's arithmetic works on, in either branch of an if."""
    if isinstance(node, Operation) and node.function == "if":
        return [operand for branch in node.arguments[1:] for operand in operands_of(branch)]
    if isinstance(node, Chain | Negation):
        return [operand for part in child_nodes(node) for operand in operands_of(part)]
    return [node]

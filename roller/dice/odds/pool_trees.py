"""A pool whose numbers are known but whose dice have not fallen, as a tree with the throws at its leaves."""

from collections.abc import Iterator
from typing import NamedTuple

from roller.dice.budget import spend
from roller.dice.notation.syntax import Node, Pool, kept_ranks
from roller.dice.pool_functions import JOIN, NO_DICE, TOTAL, KeptDice, PoolFunction, total_of, without_selections


class Throw(NamedTuple):
    """One throw of a pool, or one hand of cards. Trees that have the same `serial` number share those very dice."""

    serial: int
    pool: Pool


class PlainMember(NamedTuple):
    """A member of a pool in braces that is the total of plain dice, such as the 2d6 of {2d6, d12}."""

    serial: int
    node: Node
    pool: Pool = NO_DICE.pool


class DerivedPool(NamedTuple):
    """The dice that a function makes of other pools. Then `pool` applies its keeps, drops and cs to them.

    `size` is the number of nodes in the tree, with a shared one counted each time.
    """

    function: PoolFunction
    operands: "tuple[PoolTree, ...]"
    pool: Pool
    size: int


PoolTree = Throw | PlainMember | KeptDice | DerivedPool


class Reading(NamedTuple):
    """A function that gives a number, with the pools that it reads."""

    function: PoolFunction
    operands: tuple[PoolTree, ...]


def reading_of(function: PoolFunction, *operands: PoolTree) -> Reading:
    return Reading(total_of(operands[0].pool) if function == TOTAL else function, operands)


def derived(function: PoolFunction, *operands: PoolTree) -> PoolTree:
    """The pool that a function gives. If the operands' dice are known, so are its own."""
    pool = without_selections(operands[0].pool)
    known = [each for each in operands if isinstance(each, KeptDice)]
    if len(known) == len(operands):
        return KeptDice(pool, function.dice(*known))
    return _node(function, operands, pool)


def joined(pool: Pool, *operands: PoolTree) -> PoolTree:
    """A pool in braces, which has the modifiers of `pool`. If the operands' dice are known, so are its own."""
    known = [each for each in operands if isinstance(each, KeptDice)]
    if len(known) < len(operands):
        return _node(JOIN, operands, pool)
    spend(sum(len(each.dice) for each in known) * 0.2)
    dice = sorted(die for each in known for die in each.dice)
    ranks = kept_ranks(pool.selections, len(dice))
    return KeptDice(pool, tuple(dice[ranks.start : ranks.stop]))


def _node(function: PoolFunction, operands: tuple[PoolTree, ...], pool: Pool) -> DerivedPool:
    size = 1 + sum(each.size if isinstance(each, DerivedPool) else 1 for each in operands)
    spend(2 * size)  # hashing visits every node, and steps that each use the last one twice double their number
    return DerivedPool(function, operands, pool, size)


def subtrees(*trees: PoolTree) -> Iterator[PoolTree]:
    """These trees and all that are below them. One that is shared comes once."""
    pending = list(trees)
    seen = set()
    while pending:
        tree = pending.pop()
        if id(tree) not in seen:
            seen.add(id(tree))
            yield tree
            if isinstance(tree, DerivedPool):
                pending += tree.operands

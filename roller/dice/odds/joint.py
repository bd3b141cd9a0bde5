"""The exact joint odds of several readings of pools, without listing the ways that their dice can fall.

Readings that only add up dice are sums of independent totals. Everything else is found by `face_walk`.
"""

from collections.abc import Callable, Collection, Iterable, Sequence
from typing import TypeVar

from roller.dice.budget import cached_call, spend, spend_on_table
from roller.dice.odds.distributions import distribution, needs_face_walk, pool_sum
from roller.dice.odds.packing import JointDistribution, Packing
from roller.dice.odds.pool_trees import DerivedPool, PlainMember, PoolTree, Reading, Throw, subtrees
from roller.dice.odds.weights import Distribution, convolve, sum_weights
from roller.dice.pool_functions import JOIN, SUMS, TOTAL, KeptDice, PoolFunction

T = TypeVar("T")

_FAR = 10**30  # beyond any sum of faces
_MOST_PATHS = 200

_Summand = tuple[Throw | PlainMember | KeptDice, tuple[PoolFunction, ...]]
"""Dice that a sum adds up, and the calls of `only` that they must pass on the way."""


def joint_distribution(readings: tuple[Reading, ...]) -> JointDistribution:
    """The joint distribution of these readings, which may share dice."""
    spend(10 * len(readings))
    groups = linked_groups(readings, _serials)
    if len(groups) == 1:
        return _linked_distribution(readings)
    weights: dict[tuple[int, ...], int] = {(): 1}
    ways = 1
    for group in groups:
        found = cached_call(_linked_distribution, tuple(group))
        ways *= found.ways
        spend_on_table(len(weights) * len(found.weights) // 2, ways.bit_length())
        weights = {a + b: weight * other for a, weight in weights.items() for b, other in found.weights.items()}
    grouped = [reading for group in groups for reading in group]
    order = [grouped.index(reading) for reading in readings]
    return JointDistribution({tuple([row[at] for at in order]): weight for row, weight in weights.items()}, ways)


def linked_groups(items: Iterable[T], throws_of: Callable[[T], Collection[object]]) -> list[list[T]]:
    """Group the items that share a throw, directly or through other items."""
    groups: list[tuple[set[object], list[T]]] = []
    for item in items:
        throws, members = set(throws_of(item)), [item]
        for linked in [group for group in groups if not throws.isdisjoint(group[0])]:
            groups.remove(linked)
            throws |= linked[0]
            members = linked[1] + members
        groups.append((throws, members))
    return [members for _, members in groups]


def _serials(reading: Reading) -> list[int]:
    return [tree.serial for tree in subtrees(*reading.operands) if isinstance(tree, Throw | PlainMember)]


def _linked_distribution(readings: tuple[Reading, ...]) -> JointDistribution:
    function, operands = readings[0]
    known = [each for each in operands if isinstance(each, KeptDice)]
    if len(known) == len(operands):
        return JointDistribution({(function.number(*known),): 1}, 1)
    if len(readings) == 1 and isinstance(operands[0], Throw) and (function == TOTAL or function.selections):
        pool = operands[0].pool._replace(selections=operands[0].pool.selections + function.selections, counted=None)
        if not needs_face_walk(pool):
            weights, ways = distribution(pool)
            return JointDistribution({(total,): weight for total, weight in weights.items()}, ways)
    if all(reading.function.name in SUMS for reading in readings):
        summands = [_summands(reading.operands[0]) for reading in readings]
        if all(summands):
            return _sums([reading.function for reading in readings], summands)
    from roller.dice.odds.face_walk import FaceWalk  # most rules need not wait for this import

    return FaceWalk(readings).distribution()


def _summands(tree: PoolTree) -> list[_Summand]:
    """The independent dice that a sum over this pool adds up. Empty if a die's part depends on other throws."""
    found: list[_Summand] = []
    pending: list[tuple[PoolTree, tuple[PoolFunction, ...]]] = [(tree, ())]
    while pending:
        tree, filters = pending.pop()
        if len(found) > _MOST_PATHS or (isinstance(tree, Throw) and needs_face_walk(tree.pool)):
            return []
        if not isinstance(tree, DerivedPool):
            found.append((tree, filters))
        elif tree.function.name == "only":
            pending.append((tree.operands[0], (*filters, tree.function)))
        elif tree.function == JOIN and not tree.pool.selections:
            pending += [(operand, filters) for operand in tree.operands]
        else:
            return []
    return found


def _sums(functions: Sequence[PoolFunction], summands: Sequence[list[_Summand]]) -> JointDistribution:
    """The joint odds of sums. Each face is worth one packed number, so each throw is added up only once."""
    packing = Packing([_sum_bounds(*each) for each in zip(functions, summands, strict=True)])
    uses: dict[Throw | PlainMember | KeptDice, list[tuple[int, PoolFunction, tuple[PoolFunction, ...]]]] = {}
    for place, function, some in zip(packing.places, functions, summands, strict=True):
        for leaf, filters in some:
            uses.setdefault(leaf, []).append((place, function, filters))

    def total(leaf: Throw | PlainMember | KeptDice) -> Distribution:
        def worth(face: int) -> int:
            face = leaf.pool.limited(face)
            packed = 0
            for place, function, filters in uses[leaf]:
                if not filters or all(each.worth(face) for each in filters):
                    packed += place * function.worth(face)
            return packed

        if isinstance(leaf, KeptDice):
            return Distribution({sum(map(worth, leaf.dice)): 1}, 1)
        if isinstance(leaf, Throw):
            spend(len(leaf.pool.die.faces) * len(uses[leaf]) * 0.5)
            return pool_sum(leaf.pool, worth)
        weights, ways = distribution(leaf.node)
        spend(len(weights) * len(uses[leaf]) * 0.5)
        return Distribution(sum_weights((worth(face), weight) for face, weight in weights.items()), ways)

    (weights, ways), *others = map(total, uses)
    for other in others:
        weights = convolve(weights, other.weights)
        ways *= other.ways
    return packing.unpack(weights, ways)


def _sum_bounds(function: PoolFunction, summands: Sequence[_Summand]) -> tuple[int, int]:
    """Bounds for a sum. They are tight where that is easy, since close totals are quicker to add up."""
    low = high = 0
    for leaf, _ in summands:
        if not isinstance(leaf, Throw) or leaf.pool.explode:
            return -_FAR, _FAR
        faces = leaf.pool.die.faces
        worths: Sequence[int] = (leaf.pool.limited(faces[0]), leaf.pool.limited(faces[-1]))
        if function.name != "total":
            worths = function.numbers if function.name == "score" else (1,)
        low += leaf.pool.size * min(0, *worths)
        high += leaf.pool.size * max(0, *worths)
    return low, high

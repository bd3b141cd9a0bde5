"""Finds the lowest and highest total of an expression, without computing its odds."""

from collections.abc import Mapping
from contextlib import suppress
from types import MappingProxyType

from roller.dice.notation.syntax import (
    ARITHMETIC,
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
    is_condition,
)
from roller.dice.pools import MAX_DICE, build_pool
from roller.errors import RollerError

Bounds = tuple[int, int]

UNLIMITED = 10**9
"""A count that stands for "no limit". It is small enough to be a valid length in 32-bit Pyodide."""

ANY: Bounds = (-(10**30), 10**30)

_COUNTS = ("count", "matches", "sets", "straight", "pairs")


def total_bounds(node: Node, explosions: int = 0, names: Mapping[str, Bounds] = MappingProxyType({})) -> Bounds:
    """A range that holds every total, if each pool explodes at most `explosions` times. It may be too wide."""

    def bounds_of(node: Node) -> Bounds:
        if isinstance(node, int):
            return node, node
        if isinstance(node, Name):
            return names.get(node.name, ANY)
        if isinstance(node, Pool):
            return _pool_bounds(node, explosions if node.explode and node.size else 0)
        if isinstance(node, Negation):
            low, high = bounds_of(node.operand)
            return -high, -low
        if isinstance(node, Chain):
            ends = bounds_of(node.first)
            for symbol, operand in node.rest:
                ends = bounds_after(ends, symbol, bounds_of(operand))
            return max(ends[0], ANY[0]), min(ends[1], ANY[1])
        if isinstance(node, PoolTemplate):
            return _template_bounds(node, [bounds_of(number) for number in node.numbers], explosions)
        if isinstance(node, PoolCall):
            return (0, MAX_DICE + explosions) if node.function in _COUNTS else ANY
        if isinstance(node, MixedPool):
            return _mixed_bounds(node, [bounds_of(item) for item in node.items], explosions)
        if isinstance(node, RuleCall):
            return ANY
        if is_condition(node):
            return 0, 1
        assert isinstance(node, Operation)
        lows, highs = zip(*map(bounds_of, node.arguments), strict=True)
        if node.function == "if":
            return min(lows[1:]), max(highs[1:])
        pick = min if node.function == "min" else max
        return pick(lows), pick(highs)

    return bounds_of(node)


def _template_bounds(template: PoolTemplate, numbers: list[Bounds], explosions: int) -> Bounds:
    if all(low == high for low, high in numbers):
        with suppress(RollerError):  # dice that cannot be rolled are reported where they would be
            return total_bounds(build_pool(template, *(low for low, _ in numbers)), explosions)
    if template.modifiers or template.listed:
        return ANY
    faces = (template.die.faces[0], template.die.faces[-1]) if template.die else (1, numbers[1][1])
    return bounds_after((max(numbers[0][0], 0), max(numbers[0][1], 0)), "*", faces)


def _mixed_bounds(pool: MixedPool, items: list[Bounds], explosions: int) -> Bounds:
    if any(modifier.word == "cs" for modifier in pool.modifiers.modifiers):
        return 0, MAX_DICE + explosions
    if pool.pools_its_dice and not all(isinstance(item, Pool) for item in pool.items):
        return ANY
    return max(sum(min(low, 0) for low, _ in items), ANY[0]), min(sum(max(high, 0) for _, high in items), ANY[1])


def bounds_after(left: Bounds, symbol: str, right: Bounds) -> Bounds:
    """The bounds of `left symbol right`, for an arithmetic operator."""
    others = list(right)
    if symbol == "/":  # the divisors nearest zero give the extremes
        others = [number for number in (*right, -1, 1) if number and right[0] <= number <= right[1]] or [1]
    corners = [ARITHMETIC[symbol](a, b) for a in left for b in others]
    return min(corners), max(corners)


def _pool_bounds(pool: Pool, explosions: int) -> Bounds:
    faces = pool.faces_after_rerolls()
    low, high = faces[0], faces[-1]
    sizes = [pool.size, pool.size + explosions]
    if pool.compound:
        low, high = low + min(low, 0) * explosions, high + max(high, 0) * explosions
        sizes = [pool.size]
    scores = (0, 1) if pool.counted else (pool.limited(low), pool.limited(high))
    totals = [score * len(pool.kept_ranks(size)) for score in scores for size in sizes]
    return min(totals), max(totals)

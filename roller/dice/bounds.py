"""The lowest and highest total of an expression, without working out its odds."""

from roller.dice.syntax import ARITHMETIC, Chain, Negation, Node, Pool

ENDLESS = 10**9
"""As `explosions`, this stands for a chain with no end. It is also a valid length in 32-bit Pyodide."""


def bounds(node: Node, explosions: int = 0) -> tuple[int, int]:
    """A range that holds every total, if each pool explodes at most so many times. It may be wider than needed."""
    if isinstance(node, Pool):
        return _pool_bounds(node, explosions if node.explode and node.size else 0)
    if isinstance(node, Negation):
        low, high = bounds(node.operand, explosions)
        return -high, -low
    if isinstance(node, Chain):
        ends = bounds(node.first, explosions)
        for symbol, operand in node.rest:
            ends = bounds_after(ends, symbol, bounds(operand, explosions))
        return ends
    return node, node


def bounds_after(left: tuple[int, int], symbol: str, right: tuple[int, int]) -> tuple[int, int]:
    others = list(right)
    if symbol == "/":  # the divisors nearest zero give the extremes
        others = [number for number in (*right, -1, 1) if number and right[0] <= number <= right[1]]
    corners = [ARITHMETIC[symbol](a, b) for a in left for b in others]
    return min(corners), max(corners)


def _pool_bounds(pool: Pool, explosions: int) -> tuple[int, int]:
    faces = pool.settled_faces()
    low, high = faces[0], faces[-1]
    sizes = [pool.size, pool.size + explosions]
    if pool.compound:
        low, high = low + min(low, 0) * explosions, high + max(high, 0) * explosions
        sizes = [pool.size]
    scores = (0, 1) if pool.counted else (pool.limited(low), pool.limited(high))
    totals = [score * len(pool.kept_ranks(size)) for score in scores for size in sizes]
    return min(totals), max(totals)

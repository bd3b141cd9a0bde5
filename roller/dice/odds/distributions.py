"""The exact distribution of plain dice: pools that nothing else reads, with arithmetic, min and max.

Call these inside a `Budget`.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Callable
from functools import reduce
from itertools import accumulate

from roller.dice.budget import product_cost, remembered, reserve, spend
from roller.dice.notation.syntax import ARITHMETIC, COMPARISONS, Chain, Negation, Node, Operation, Pool, walk
from roller.dice.odds.exploding import NEGLIGIBLE, exploded_and_kept, exploded_total
from roller.dice.odds.keeping import kept_total, unique_total
from roller.dice.odds.ranking import Run, ranked
from roller.dice.odds.weights import Distribution, Weights, combine, convolve, negated, power, reduced, tally


def is_plain(node: Node) -> bool:
    return all(
        each.function in ("min", "max")
        if isinstance(each, Operation)
        else isinstance(each, int | Pool | Negation | Chain)
        for each in walk(node)
    )


def distribution(node: Node) -> Distribution:
    if isinstance(node, Pool):
        return remembered(_total, node)
    if isinstance(node, Negation):
        return _negated(distribution(node.operand))
    if isinstance(node, Chain):
        result = distribution(node.first)
        for symbol, operand in node.rest:
            result = operate(result, symbol, distribution(operand))
        return result
    if isinstance(node, Operation):
        return reduce(greater if node.function == "max" else lesser, map(distribution, node.arguments))
    assert isinstance(node, int)
    return Distribution({node: 1}, 1)


def operate(left: Distribution, symbol: str, right: Distribution) -> Distribution:
    if symbol in "+-":
        weights = convolve(left.weights, right.weights if symbol == "+" else negated(right.weights))
    else:
        weights = combine(left.weights, right.weights, ARITHMETIC[symbol])
    return Distribution(weights, left.ways * right.ways)


def compared(value: int, comparison: str, target: Node) -> Distribution:
    """Whether a known value passes against plain dice, as 1 or 0."""
    totals, running, ways = remembered(_running, target)
    under, up_to = running[bisect_left(totals, value)], running[bisect_right(totals, value)]
    test = COMPARISONS[comparison]
    passes = test(1, 0) * under + test(0, 0) * (up_to - under) + test(-1, 0) * (running[-1] - up_to)
    return Distribution({held: weight for held, weight in ((1, passes), (0, running[-1] - passes)) if weight}, ways)


def _running(node: Node) -> tuple[list[int], list[int], int]:
    weights, ways = distribution(node)
    reserve(len(weights), ways.bit_length())
    totals = sorted(weights)
    return totals, [0, *accumulate(map(weights.__getitem__, totals))], ways


def _negated(total: Distribution) -> Distribution:
    return Distribution(negated(total.weights), total.ways)


def lesser(left: Distribution, right: Distribution) -> Distribution:
    return _negated(greater(_negated(left), _negated(right)))


def greater(left: Distribution, right: Distribution) -> Distribution:
    """The greater is at most some total when both are."""
    bits = left.ways.bit_length(), right.ways.bit_length()
    spend((len(left.weights) + len(right.weights)) * (1 + product_cost(*bits)))
    weights, ours, theirs, before = {}, 0, 0, 0
    for total in sorted({*left.weights, *right.weights}):
        ours += left.weights.get(total, 0)
        theirs += right.weights.get(total, 0)
        if (both := ours * theirs) > before:
            weights[total], before = both - before, both
    return Distribution(weights, left.ways * right.ways)


def _total(pool: Pool) -> Distribution:
    scored = pool.floor is not None or pool.ceiling is not None or pool.counted is not None
    if pool.size and pool.explode and pool.compound and not (scored or pool.selections):
        return exploded_total(_after_rerolls(pool), pool.size, pool.explode, int)
    return summed(pool, pool.score if scored else int)


def summed(pool: Pool, score: Callable[[int], int]) -> Distribution:
    """The sum of a score over the dice that are kept."""
    if not pool.size:
        return Distribution({0: 1}, 1)
    if pool.unique:
        kept = pool.kept_ranks(pool.size)
        return unique_total(pool.settled_faces(), pool.size, lambda face, rank: score(face) * (rank in kept))
    die, ways = remembered(one_die, pool)
    if pool.explode and not pool.compound:
        if pool.selections:
            return exploded_and_kept(die, pool.size, pool.explode, score, pool.kept_ranks)
        return exploded_total(die, pool.size, pool.explode, score)
    faces = tuple(zip(map(score, die), die.values(), strict=True))
    ranks = pool.kept_ranks(pool.size)
    if pool.explode and 0 < len(ranks) < pool.size:  # most of its many faces are rare, which `ranked` can make use of
        runs = [Run([worth], weight, 0) for worth, weight in faces]
        weights = ranked(runs, pool.size, 0, [ranks], negligible=ways**pool.size // NEGLIGIBLE)
    elif pool.selections:
        weights = kept_total(faces, pool.size, ranks)
    else:
        weights = power(tally(faces), pool.size)
    return Distribution(weights, ways**pool.size)


def one_die(pool: Pool) -> Distribution:
    """One of its dice from the lowest face up, after rerolls and after any explosions that add into it."""
    spend(len(pool.die.faces) * 2)
    die = _after_rerolls(pool)
    if not (pool.explode and pool.compound):
        return Distribution(die, sum(die.values()))
    die, ways = exploded_total(die, 1, pool.explode, int, NEGLIGIBLE * pool.size)
    return Distribution(dict(sorted(die.items())), ways)


def _after_rerolls(pool: Pool) -> Weights:
    die = tally((face, 1) for face in pool.settled_faces())
    if pool.reroll and pool.reroll_once:
        again = pool.reroll.met_by
        sides = len(pool.die.faces)
        rerolled = sum(map(again, pool.die.faces))
        die = {face: weight * (rerolled + (0 if again(face) else sides)) for face, weight in die.items()}
    return reduced(die)

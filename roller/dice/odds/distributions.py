"""The exact distribution of plain dice: pools that nothing else reads, with arithmetic, min and max.

Call these inside a `Budget`.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Callable
from functools import reduce
from itertools import accumulate

from roller.dice.budget import cached_call, product_cost, spend, spend_on_table
from roller.dice.notation.syntax import ARITHMETIC, COMPARISONS, Chain, Negation, Node, Operation, Pool, walk
from roller.dice.odds.exploding import NEGLIGIBLE, exploded_and_kept, exploded_total
from roller.dice.odds.keeping import kept_total
from roller.dice.odds.weights import Distribution, Weights, combine, convolve, negated, power, reduced, sum_weights

_MOST_DICE_WALKED = 200  # with more, the walk is no quicker, and takes longer to refuse


def is_plain(node: Node) -> bool:
    """Whether `distribution` can handle a node: it has only numbers, simple pools, arithmetic, min and max."""
    for each in walk(node):
        is_min_or_max = isinstance(each, Operation) and each.function in ("min", "max")
        if isinstance(each, Pool) and needs_face_walk(each):
            return False
        if not (is_min_or_max or isinstance(each, int | Pool | Negation | Chain)):
            return False
    return True


def distribution(node: Node) -> Distribution:
    """The distribution of a node for which `is_plain` holds."""
    if isinstance(node, Pool):
        return cached_call(_pool_total, node)
    if isinstance(node, Negation):
        return _negated(distribution(node.operand))
    if isinstance(node, Chain):
        result = distribution(node.first)
        for symbol, operand in node.rest:
            result = apply_operator(result, symbol, distribution(operand))
        return result
    if isinstance(node, Operation):
        return reduce(maximum_of if node.function == "max" else minimum_of, map(distribution, node.arguments))
    assert isinstance(node, int)
    return Distribution({node: 1}, 1)


def apply_operator(left: Distribution, symbol: str, right: Distribution) -> Distribution:
    """The distribution of `left symbol right`, for two independent totals."""
    if symbol in "+-":
        weights = convolve(left.weights, right.weights if symbol == "+" else negated(right.weights))
    else:
        weights = combine(left.weights, right.weights, ARITHMETIC[symbol])
    return Distribution(weights, left.ways * right.ways)


def comparison_distribution(value: int, comparison: str, target: Node) -> Distribution:
    """The distribution of `value comparison target`, as 1 or 0, where the target is plain dice."""
    totals, cumulative, ways = cached_call(_cumulative, target)
    below = cumulative[bisect_left(totals, value)]
    up_to = cumulative[bisect_right(totals, value)]
    resolved = cumulative[-1]
    test = COMPARISONS[comparison]
    passes = 0
    for sign, weight in ((1, below), (0, up_to - below), (-1, resolved - up_to)):  # the sign of value - target
        if test(sign, 0):
            passes += weight
    return Distribution({held: weight for held, weight in ((1, passes), (0, resolved - passes)) if weight}, ways)


def _cumulative(node: Node) -> tuple[list[int], list[int], int]:
    """A node's sorted totals, their cumulative weights from 0, and its ways."""
    weights, ways = distribution(node)
    spend_on_table(len(weights), ways.bit_length())
    totals = sorted(weights)
    return totals, [0, *accumulate(map(weights.__getitem__, totals))], ways


def _negated(total: Distribution) -> Distribution:
    return Distribution(negated(total.weights), total.ways)


def minimum_of(left: Distribution, right: Distribution) -> Distribution:
    """The distribution of the smaller of two independent totals."""
    return _negated(maximum_of(_negated(left), _negated(right)))


def maximum_of(left: Distribution, right: Distribution) -> Distribution:
    """The distribution of the larger of two independent totals. It is at most some total when both are."""
    bits = left.ways.bit_length(), right.ways.bit_length()
    spend((len(left.weights) + len(right.weights)) * (1 + product_cost(*bits)))
    weights = {}
    left_so_far = right_so_far = before = 0
    for total in sorted({*left.weights, *right.weights}):
        left_so_far += left.weights.get(total, 0)
        right_so_far += right.weights.get(total, 0)
        both = left_so_far * right_so_far
        if both > before:
            weights[total] = both - before
            before = both
    return Distribution(weights, left.ways * right.ways)


def needs_face_walk(pool: Pool) -> bool:
    """Whether a pool's total is beyond `pool_sum`: its dice depend on each other, or it ranks very many faces."""
    if pool.unique or pool.die.copies:
        return True
    kept = pool.kept_ranks(pool.size)
    if len(kept) in (0, pool.size):
        return False
    if pool.compound:
        return kept not in (range(1), range(pool.size - 1, pool.size))  # one die from an end is easy
    if pool.explode or pool.size > _MOST_DICE_WALKED or kept.start == 0 or kept.stop == pool.size:
        return False
    # For the middle dice, `kept_total` slows down with the number of totals, and the walk with the number of dice.
    return len(kept) > 2 and len(kept) * len(pool.die.faces) > 40 + 2 * pool.size


def _pool_total(pool: Pool) -> Distribution:
    scored = pool.floor is not None or pool.ceiling is not None or pool.counted is not None
    if pool.size and pool.explode and pool.compound and not (scored or pool.selections):
        return exploded_total(_after_rerolls(pool), pool.size, pool.explode, int)
    return pool_sum(pool, pool.score if scored else int)


def pool_sum(pool: Pool, score: Callable[[int], int]) -> Distribution:
    """The distribution of the sum of `score(face)` over the dice that a pool keeps."""
    if not pool.size:
        return Distribution({0: 1}, 1)
    die, ways = cached_call(single_die_distribution, pool)
    if pool.explode and not pool.compound:
        if pool.selections:
            return exploded_and_kept(die, pool.size, pool.explode, score, pool.kept_ranks)
        return exploded_total(die, pool.size, pool.explode, score)
    faces = tuple(zip(map(score, die), die.values(), strict=True))
    if pool.selections:
        weights = kept_total(faces, pool.size, pool.kept_ranks(pool.size))
    else:
        weights = power(sum_weights(faces), pool.size)
    return Distribution(weights, ways**pool.size)


def single_die_distribution(pool: Pool) -> Distribution:
    """The distribution of one of a pool's dice, sorted by face, after rerolls and compounding explosions."""
    spend(len(pool.die.faces) * 2)
    die = _after_rerolls(pool)
    if not (pool.explode and pool.compound):
        return Distribution(die, sum(die.values()))
    die, ways = exploded_total(die, 1, pool.explode, int, NEGLIGIBLE * pool.size)
    return Distribution(dict(sorted(die.items())), ways)


def _after_rerolls(pool: Pool) -> Weights:
    die = sum_weights((face, 1) for face in pool.faces_after_rerolls())
    if pool.reroll and pool.reroll_once:
        again = pool.reroll.met_by
        sides = len(pool.die.faces)
        rerolled = sum(map(again, pool.die.faces))
        die = {face: weight * (rerolled + (0 if again(face) else sides)) for face, weight in die.items()}
    return reduced(die)

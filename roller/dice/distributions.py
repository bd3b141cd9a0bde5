"""The exact distribution of a dice expression. Call these inside a `Budget`."""

from bisect import bisect_left, bisect_right
from itertools import accumulate

from roller.dice.budget import product_cost, remembered, reserve, spend
from roller.dice.exploding import NEGLIGIBLE, exploded_and_kept, exploded_total
from roller.dice.keeping import kept_total
from roller.dice.syntax import ARITHMETIC, COMPARISONS, Chain, Negation, Node, Pool
from roller.dice.weights import Distribution, Weights, combine, convolve, negated, power, reduced, tally


def distribution(node: Node) -> Distribution:
    if isinstance(node, Pool):
        return remembered(_pool, node)
    if isinstance(node, Negation):
        weights, ways = distribution(node.operand)
        return Distribution(negated(weights), ways)
    if isinstance(node, Chain):
        result = distribution(node.first)
        for symbol, operand in node.rest:
            result = operate(result, symbol, distribution(operand))
        return result
    return Distribution({node: 1}, 1)


def operate(left: Distribution, symbol: str, right: Distribution) -> Distribution:
    if symbol in "+-":
        weights = convolve(left.weights, right.weights if symbol == "+" else negated(right.weights))
    else:
        weights = combine(left.weights, right.weights, ARITHMETIC[symbol])
    return Distribution(weights, left.ways * right.ways)


def compared(total: Distribution, comparison: str, target: Distribution) -> tuple[Weights, Weights, int]:
    """The totals that pass, the totals that fail, and the ways that both are out of."""
    bits = total.ways.bit_length(), target.ways.bit_length()
    reserve(len(total.weights) + len(target.weights), sum(bits))
    spend(2 * len(total.weights) * product_cost(*bits))
    targets = sorted(target.weights)
    running = [0, *accumulate(target.weights[number] for number in targets)]
    if_above, if_equal, if_below = (COMPARISONS[comparison](sign, 0) for sign in (1, 0, -1))
    passing, failing = {}, {}
    for value, weight in total.weights.items():
        under, up_to = running[bisect_left(targets, value)], running[bisect_right(targets, value)]
        passes = if_above * under + if_equal * (up_to - under) + if_below * (running[-1] - up_to)
        if passes:
            passing[value] = weight * passes
        if passes < running[-1]:
            failing[value] = weight * (running[-1] - passes)
    return passing, failing, total.ways * target.ways


def _pool(pool: Pool) -> Distribution:
    if not pool.size:
        return Distribution({0: 1}, 1)
    spend(len(pool.die.faces) * 2)
    die = _after_rerolls(pool)
    ways = sum(die.values())
    scored = pool.floor is not None or pool.ceiling is not None or pool.counted is not None
    if pool.explode and pool.compound and (scored or pool.selections):
        die, ways = exploded_total(die, 1, pool.explode, int, NEGLIGIBLE * pool.size)
    elif pool.explode and pool.selections:
        return exploded_and_kept(die, pool.size, pool.explode, pool.score, pool.kept_ranks)
    elif pool.explode:
        return exploded_total(die, pool.size, pool.explode, pool.score)
    faces = tuple((pool.score(face), die[face]) for face in sorted(die)) if scored else tuple(sorted(die.items()))
    if pool.selections:
        weights = kept_total(faces, pool.size, pool.kept_ranks(pool.size))
    else:
        weights = power(tally(faces), pool.size)
    return Distribution(weights, ways**pool.size)


def _after_rerolls(pool: Pool) -> Weights:
    die = tally((face, 1) for face in pool.settled_faces())
    if pool.reroll and pool.reroll_once:
        again = pool.reroll.met_by
        sides = len(pool.die.faces)
        rerolled = sum(map(again, pool.die.faces))
        die = {face: weight * (rerolled + (0 if again(face) else sides)) for face, weight in die.items()}
    return reduced(die)

"""The exact odds of exploding pools.

However n dice explode, they end as n faces that stop and some number k that exploded. So the pool is a mixture over
k of ordinary pools, cut off where the chance of a larger k is negligible.
"""

from collections.abc import Callable, Sequence
from functools import reduce
from itertools import groupby
from math import comb

from roller.dice.budget import product_cost, spend
from roller.dice.notation.syntax import Condition
from roller.dice.odds.keeping import ScoredFaces, kept_total
from roller.dice.odds.weights import Distribution, Weights, add_into, convolve, power, sum_weights

NEGLIGIBLE = 10**12
"""A pool leaves about one in this many unresolved, so all the pools of a rule leave less than 1e-9."""


def exploded_total(
    die: Weights, dice: int, trigger: Condition, score: Callable[[int], int], negligible: int = NEGLIGIBLE
) -> Distribution:
    """The distribution of the sum of `score(face)` over exploding dice, with all of them kept."""
    exploding = sum_weights((score(face), weight) for face, weight in die.items() if trigger.met_by(face))
    stopping = sum_weights((score(face), weight) for face, weight in die.items() if not trigger.met_by(face))
    scales, ways = explosion_mixture(die, dice, trigger, negligible)
    extra = {0: scales[-1]}
    for scale in scales[-2::-1]:  # Horner's rule in the number of explosions
        extra = convolve(extra, exploding)
        extra[0] = extra.get(0, 0) + scale
    return Distribution(convolve(extra, power(stopping, dice)), ways)


def exploded_and_kept(
    die: Weights, dice: int, trigger: Condition, score: Callable[[int], int], kept_ranks: Callable[[int], range]
) -> Distribution:
    """The distribution of exploding dice with a keep or drop, where each extra die is ranked separately.

    A trigger cuts the faces into three runs: below it, meeting it and above it. Once each run's number of dice is
    known, so are its ranks, and the runs are independent.
    """
    runs: list[ScoredFaces] = [
        tuple((score(face), die[face]) for face in run) for _, run in groupby(sorted(die), trigger.met_by)
    ]
    if trigger.met_by(min(die)):
        runs.insert(0, ())
    low, exploding, high = (*runs, ())[:3]
    splits: Sequence[int] = range(dice + 1)  # how many of the dice that stop are below the trigger
    if not (low and high):
        splits = [dice if low else 0]
    scales, ways = explosion_mixture(die, dice, trigger, NEGLIGIBLE)
    result: Weights = {}
    for explosions, scale in enumerate(scales):
        ranks = kept_ranks(dice + explosions)
        for lows in splits:
            parts = [
                kept_total(faces, size, range(max(ranks.start - first, 0), min(ranks.stop - first, size)))
                for faces, first, size in (
                    (low, 0, lows),
                    (exploding, lows, explosions),
                    (high, lows + explosions, dice - lows),
                )
                if size
            ]
            add_into(result, reduce(convolve, parts), scale=scale * comb(dice, lows))
    return Distribution(result, ways)


def explosion_mixture(die: Weights, dice: int, trigger: Condition, negligible: int) -> tuple[list[int], int]:
    """The factor for each number of explosions that is not negligible, and their common denominator."""
    sides = sum(die.values())
    exploding_weight = sum(weight for face, weight in die.items() if trigger.met_by(face))
    arrangements = [1]
    ways = sides**dice
    latest = (sides - exploding_weight) ** dice
    unresolved = ways - latest
    while unresolved * negligible >= ways:
        bits = ways.bit_length()
        spend(3 + bits / 500 + product_cost(bits, arrangements[-1].bit_length()))
        k = len(arrangements)
        arrangements.append(arrangements[-1] * (dice + k - 1) // k)
        latest = latest * exploding_weight * (dice + k - 1) // k
        unresolved = unresolved * sides - latest
        ways *= sides
    scales, padding = [], 1
    for order in reversed(arrangements):
        scales.append(order * padding)
        padding *= sides
    return scales[::-1], ways

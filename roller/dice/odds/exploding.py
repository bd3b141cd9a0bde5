"""Exploding pools.

However n dice explode, they end as n faces that stop and some number k that exploded. So the pool is a mixture over
k of ordinary pools, cut off where the chance of a larger k is negligible.
"""

from collections.abc import Callable
from functools import reduce
from itertools import groupby
from math import comb

from roller.dice.budget import product_cost, spend
from roller.dice.notation.syntax import Condition
from roller.dice.odds.keeping import ScoredFaces, kept_total
from roller.dice.odds.weights import Distribution, Weights, add_into, convolve, power, tally

NEGLIGIBLE = 10**12
"""A pool leaves about one in this many unresolved, so all the pools of a rule leave less than 1e-9."""


def exploded_total(
    die: Weights, dice: int, trigger: Condition, score: Callable[[int], int], negligible: int = NEGLIGIBLE
) -> Distribution:
    bursts = tally((score(face), weight) for face, weight in die.items() if trigger.met_by(face))
    stops = tally((score(face), weight) for face, weight in die.items() if not trigger.met_by(face))
    scales, ways = mixture(die, dice, trigger, negligible)
    extra = {0: scales[-1]}
    for scale in scales[-2::-1]:  # Horner's rule in the number of explosions
        extra = convolve(extra, bursts)
        extra[0] = extra.get(0, 0) + scale
    return Distribution(convolve(extra, power(stops, dice)), ways)


def exploded_and_kept(
    die: Weights, dice: int, trigger: Condition, score: Callable[[int], int], kept_ranks: Callable[[int], range]
) -> Distribution:
    """A trigger cuts the faces into three runs: below it, meeting it and above it.

    Once each run's number of dice is known, so are its ranks, and the runs are independent.
    """
    runs: list[ScoredFaces] = [
        tuple((score(face), die[face]) for face in run) for _, run in groupby(sorted(die), trigger.met_by)
    ]
    if trigger.met_by(min(die)):
        runs.insert(0, ())
    low, bursts, high = (*runs, ())[:3]
    splits = range(dice + 1) if low and high else [dice if low else 0]
    scales, ways = mixture(die, dice, trigger, NEGLIGIBLE)
    result: Weights = {}
    for explosions, scale in enumerate(scales):
        ranks = kept_ranks(dice + explosions)
        for lows in splits:
            parts = [
                kept_total(faces, size, range(max(ranks.start - first, 0), min(ranks.stop - first, size)))
                for faces, first, size in (
                    (low, 0, lows),
                    (bursts, lows, explosions),
                    (high, lows + explosions, dice - lows),
                )
                if size
            ]
            add_into(result, reduce(convolve, parts), scale=scale * comb(dice, lows))
    return Distribution(result, ways)


def mixture(die: Weights, dice: int, trigger: Condition, negligible: int) -> tuple[list[int], int]:
    """The factor for each number of explosions that is followed, and the common denominator."""
    sides = sum(die.values())
    bursting = sum(weight for face, weight in die.items() if trigger.met_by(face))
    orders = [1]
    ways = sides**dice
    latest = (sides - bursting) ** dice
    left = ways - latest
    while left * negligible >= ways:
        bits = ways.bit_length()
        spend(3 + bits / 500 + product_cost(bits, orders[-1].bit_length()))
        k = len(orders)
        orders.append(orders[-1] * (dice + k - 1) // k)
        latest = latest * bursting * (dice + k - 1) // k
        left = left * sides - latest
        ways *= sides
    scales, padding = [], 1
    for order in reversed(orders):
        scales.append(order * padding)
        padding *= sides
    return scales[::-1], ways

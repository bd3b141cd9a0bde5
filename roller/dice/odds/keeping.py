"""The total of some ranks of a sorted pool: keep highest, keep lowest, or keep the middle."""

from itertools import accumulate
from math import comb
from operator import sub

from roller.dice.budget import cached_call, paced, product_cost, spend
from roller.dice.odds.weights import Weights, add_into, convolve, power, sum_weights

ScoredFaces = tuple[tuple[int, int], ...]
"""A die as (score, weight) pairs in the order that ranks its faces."""


def kept_total(faces: ScoredFaces, dice: int, ranks: range) -> Weights:
    """Weights out of (the die's weight)ⁿ, for the scores of the dice at `ranks`, counted from the lowest."""
    spend(4 + len(faces) * 0.3)
    if not ranks:
        return {0: sum(weight for _, weight in faces) ** dice}
    if len(ranks) == dice:
        return power(sum_weights(faces), dice)
    if ranks.start == 0:
        faces, ranks = faces[::-1], range(dice - ranks.stop, dice)
    if ranks.start == dice - 1:
        return _highest_die(faces, dice)
    return cached_call(_by_lowest_kept, faces, dice, ranks.start, dice - ranks.stop)


def _highest_die(faces: ScoredFaces, dice: int) -> Weights:
    """The score of the highest die. It shows at most some face when all the dice do."""
    running = list(accumulate(weight for _, weight in faces))
    bits = dice * running[-1].bit_length()
    spend(len(faces) * (1 + product_cost(bits, bits)))
    at_most = [weight**dice for weight in running]
    exactly = map(sub, at_most, [0, *at_most])
    return sum_weights(zip((score for score, _ in faces), exactly, strict=True))


def _by_lowest_kept(faces: ScoredFaces, dice: int, drop_low: int, drop_high: int) -> Weights:
    """Sum the kept dice, split by the face of the lowest one. For dice below it, only their count matters."""
    top = dice - drop_low
    bits = dice * sum(weight for _, weight in faces).bit_length()
    spend(len(faces) * (top + 3) * (1.5 + product_cost(bits, bits) / 4))
    result: Weights = {}
    below = 0
    for index, (score, weight) in enumerate(paced(faces, share=0.25)):
        ways = _ways_by_dice_above(dice, drop_low, below, weight)
        below += weight
        higher = faces[index + 1 :]
        if not higher:
            add_into(result, {score * (top - drop_high): ways[0]})
        elif drop_high:
            for above, scale in enumerate(paced(ways, share=1)):
                kept = kept_total(higher, above, range(above - drop_high))
                add_into(result, kept, shift=score * (top - max(above, drop_high)), scale=scale)
        else:
            spend(len(higher) * 0.3)
            gain = sum_weights([(other - score, other_weight) for other, other_weight in higher])
            gains = {0: ways[-1]}
            for scale in ways[-2::-1]:  # Horner's rule in the number of dice above
                gains = convolve(gains, gain)
                gains[0] = gains.get(0, 0) + scale
            add_into(result, gains, shift=score * top)
    return result


def _ways_by_dice_above(dice: int, drop_low: int, below: int, equal: int) -> list[int]:
    """For 0, 1, 2… dice above a face: the ways to pick them, and to roll the rest with at most `drop_low` below it."""
    rest = (below + equal) ** drop_low
    overflow = below ** (drop_low + 1)  # ways in which one more die would be one too many below
    picks = comb(dice, drop_low)
    ways = []
    for rolled in range(drop_low + 1, dice + 1):
        rest = rest * (below + equal) - overflow
        overflow = overflow * equal * rolled // (rolled - drop_low)
        picks = picks * (dice - rolled + 1) // rolled
        ways.append(picks * rest)
    return ways[::-1]

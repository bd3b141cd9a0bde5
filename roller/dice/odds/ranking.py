"""The odds of readings that depend on the order of the dice, or on which are equal, in one pass over the faces.

For each face it tries every number of dice that may show it. All that is carried on is how many dice have been placed
and what the readings come to so far. It stops at the last rank that any reading looks at.
"""

from collections.abc import Iterator, Sequence
from math import comb
from typing import NamedTuple

from roller.dice.budget import product_cost, spend
from roller.dice.odds.weights import Weights, sum_weights


class FaceRun(NamedTuple):
    """Neighbouring faces that no reading tells apart, with the weight of those that stop and those that explode."""

    worths: Sequence[int]
    stopping: int
    exploding: int


def ranked_weights(
    runs: Sequence[FaceRun],
    dice: int,
    explosions: int,
    windows: Sequence[range],
    matches: range = range(0),
    place: int = 0,
    negligible: int = 0,
) -> Weights:
    """Weights of the sum of each worth over its window of ranks, plus `place` times the widest set within `matches`.

    `runs` go from the lowest up. Of all the dice, `dice` show a face that stops and `explosions` one that explodes.
    Without explosions, rare rolls may be left out, up to a weight of `negligible`.
    """
    size = dice + explosions
    looked_at = [window for window in (*windows, matches) if window] or [range(0)]
    end, start = max(window.stop for window in looked_at), min(window.start for window in looked_at)
    if size - start < end:
        runs = runs[::-1]  # fewer ranks need visiting from the top down
        end = size - start
        *windows, matches = (range(size - window.stop, size - window.start) for window in (*windows, matches))
    within = [[min(max(rank - each.start, 0), len(each)) for rank in range(size + 1)] for each in (*windows, matches)]
    alike = within.pop()
    base = size + 1  # the widest set so far is the lowest digit of a key
    stopping, exploding = sum(run.stopping for run in runs), sum(run.exploding for run in runs)
    bits = size * (stopping + exploding).bit_length()
    cost = 0.25 + product_cost(bits // 2, bits // 2)
    partial: dict[tuple[int, int], Weights] = {(dice, explosions): {0: 1}}  # by the dice left of each sort
    done: Weights = {}
    for run in runs:
        stopping, exploding = stopping - run.stopping, exploding - run.exploding
        spend(5 + size * len(windows) * 0.2)
        worth = [
            base * sum(w * ranks[rank] for w, ranks in zip(run.worths, within, strict=True)) for rank in range(base)
        ]
        following: dict[tuple[int, int], Weights] = {}
        for (stopping_left, exploding_left), weights in partial.items():
            before = size - stopping_left - exploding_left
            for exploding_after, exploding_ways in _choices(exploding_left, run.exploding, exploding):
                needed = end - (size - stopping_left - exploding_after)
                choices = list(_choices_until_enough(stopping_left, run.stopping, stopping, needed))
                spend(len(choices) * (1 + 4 * cost + len(weights) * cost))
                for stopping_after, ways in choices:
                    ways *= exploding_ways
                    if stopping_after is None:
                        after = end
                        target = done
                        ways *= exploding**exploding_after
                    else:
                        after = size - stopping_after - exploding_after
                        target = following.setdefault((stopping_after, exploding_after), {})
                    shift = worth[after] - worth[before]
                    width = alike[after] - alike[before]
                    for key, weight in weights.items():
                        widest = key % base
                        if width > widest:
                            key += width - widest
                        key += shift
                        target[key] = target.get(key, 0) + weight * ways
        partial = _without_rare_states(following, stopping, negligible // len(runs)) if negligible else following
    return sum_weights((key // base + key % base * place, weight) for key, weight in done.items())


def _without_rare_states(
    partial: dict[tuple[int, int], Weights], later: int, negligible: int
) -> dict[tuple[int, int], Weights]:
    """Drop the rarest states, up to a weight of `negligible`. `later` is the weight of the faces to come."""
    share = negligible // max(sum(map(len, partial.values())), 1)
    kept = {}
    for left, weights in partial.items():
        least = share // later ** left[0]
        if likely := {key: weight for key, weight in weights.items() if weight > least}:
            kept[left] = likely
    return kept


def _choices_until_enough(dice: int, here: int, later: int, enough: int) -> Iterator[tuple[int | None, int]]:
    """Like `_choices`, but every case in which at least `enough` dice show this face is merged under None."""
    rest = (here + later) ** dice
    for left in range(dice, max(dice - enough, -1), -1):
        if (later or not left) and (ways := comb(dice, left) * here ** (dice - left)):
            rest -= ways * later**left
            yield left, ways
    if rest:
        yield None, rest


def _choices(dice: int, here: int, later: int) -> Iterator[tuple[int, int]]:
    """How many of these dice can be left for later faces, and in how many ways the others show this one."""
    for left in range(0 if here else dice, (dice if later else 0) + 1):
        yield left, comb(dice, left) * here ** (dice - left)

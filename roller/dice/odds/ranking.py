"""Readings that depend on the order of the dice, or on which are alike: one pass over the faces.

For each face it tries every number of dice that may show it. All that is carried on is how many dice have been placed
and what the readings come to so far. It stops at the last rank that any reading looks at.
"""

from collections.abc import Iterator, Sequence
from math import comb
from typing import NamedTuple

from roller.dice.budget import product_cost, spend
from roller.dice.odds.weights import Weights, tally


class Run(NamedTuple):
    """Neighbouring faces that no reading tells apart, with the weight of those that stop and those that explode."""

    worths: Sequence[int]
    stops: int
    bursts: int


def ranked(
    runs: Sequence[Run],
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
        runs, end = runs[::-1], size - start
        *windows, matches = (range(size - window.stop, size - window.start) for window in (*windows, matches))
    within = [[min(max(rank - each.start, 0), len(each)) for rank in range(size + 1)] for each in (*windows, matches)]
    alike = within.pop()
    base = size + 1  # the widest set so far is the lowest digit of a key
    stops, bursts = sum(run.stops for run in runs), sum(run.bursts for run in runs)
    bits = size * (stops + bursts).bit_length()
    cost = 0.25 + product_cost(bits // 2, bits // 2)
    under_way: dict[tuple[int, int], Weights] = {(dice, explosions): {0: 1}}  # by the dice left of each sort
    done: Weights = {}
    for run in runs:
        stops, bursts = stops - run.stops, bursts - run.bursts
        spend(5 + size * len(windows) * 0.2)
        worth = [
            base * sum(w * ranks[rank] for w, ranks in zip(run.worths, within, strict=True)) for rank in range(base)
        ]
        following: dict[tuple[int, int], Weights] = {}
        for (stops_left, bursts_left), weights in under_way.items():
            before = size - stops_left - bursts_left
            for bursts_after, burst_ways in _choices(bursts_left, run.bursts, bursts):
                needed = end - (size - stops_left - bursts_after)
                choices = list(_stopping(stops_left, run.stops, stops, needed))
                spend(len(choices) * (1 + 4 * cost + len(weights) * cost))
                for stops_after, ways in choices:
                    ways *= burst_ways
                    if stops_after is None:
                        after, target, ways = end, done, ways * bursts**bursts_after
                    else:
                        after = size - stops_after - bursts_after
                        target = following.setdefault((stops_after, bursts_after), {})
                    shift, width = worth[after] - worth[before], alike[after] - alike[before]
                    for key, weight in weights.items():
                        if width > (widest := key % base):
                            key += width - widest
                        key += shift
                        target[key] = target.get(key, 0) + weight * ways
        under_way = _likely(following, stops, negligible // len(runs)) if negligible else following
    return tally((key // base + key % base * place, weight) for key, weight in done.items())


def _likely(under_way: dict[tuple[int, int], Weights], later: int, negligible: int) -> dict[tuple[int, int], Weights]:
    """Without the rarest states, which come to at most `negligible` ways. `later` weighs the faces to come."""
    share = negligible // max(sum(map(len, under_way.values())), 1)
    kept = {}
    for left, weights in under_way.items():
        least = share // later ** left[0]
        if likely := {key: weight for key, weight in weights.items() if weight > least}:
            kept[left] = likely
    return kept


def _stopping(dice: int, here: int, later: int, enough: int) -> Iterator[tuple[int | None, int]]:
    """Like `_choices`, but once `enough` dice show this face the others do not matter: None stands for all of that."""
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

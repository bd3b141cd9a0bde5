"""The exact joint odds of several readings of one pool, without listing the ways that its dice can fall.

The readings are packed as the digits of one number, so that adding dice adds to them all at once.
"""

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from roller.dice.budget import cached_call, spend, spend_on_table
from roller.dice.notation.syntax import Pool, Selection
from roller.dice.odds.distributions import distribution, pool_sum, single_die_distribution
from roller.dice.odds.exploding import NEGLIGIBLE, explosion_mixture
from roller.dice.odds.keeping import unique_total
from roller.dice.odds.ranking import FaceRun, ranked_weights
from roller.dice.odds.weights import Weights, add_into
from roller.dice.readings import LISTINGS, TOTAL, Reading


class JointDistribution(NamedTuple):
    """The weight of each combination of several values, out of `ways`."""

    weights: dict[tuple[int, ...], int]
    ways: int


class _Digit(NamedTuple):
    """Where one reading is kept in a packed number."""

    place: int
    low: int
    base: int


def joint_distribution(pool: Pool, readings: tuple[Reading, ...]) -> JointDistribution:
    """The joint distribution of several readings of the same throw of a pool."""
    if not pool.size:
        return JointDistribution({(0,) * len(readings): 1}, 1)
    if len(readings) == 1 and (plain := _as_total(pool, readings[0])):
        weights, ways = distribution(plain)
        return JointDistribution({(total,): weight for total, weight in weights.items()}, ways)
    die, sides = cached_call(single_die_distribution, pool)
    spend(20 + len(die) * len(readings))
    trigger = None if pool.compound else pool.explode
    scales, ways = explosion_mixture(die, pool.size, trigger, NEGLIGIBLE) if trigger else ([1], sides**pool.size)
    most_dice = pool.size + len(scales) - 1
    digits: list[_Digit] = []
    worths: dict[int, list[int]] = {face: [] for face in die}
    place = 1
    matches_place = 0
    for reading in readings:
        if reading.kind in LISTINGS:  # its numbers have a digit for each face
            spend_on_table(len(die), 100 * max(map(abs, die)))
        row = [0 if reading.kind == "matches" else reading.worth(pool, face) for face in die]
        low = most_dice * min(0, *row)
        high = most_dice if reading.kind == "matches" else most_dice * max(0, *row)
        digits.append(_Digit(place, low, high - low + 1))
        for face, worth in zip(die, row, strict=True):
            worths[face].append(worth * place)
        if reading.kind == "matches":
            matches_place += place
        place *= high - low + 1
    if all(reading.kind in ("total", "count", "score") for reading in readings):
        return _unpacked(*pool_sum(pool, lambda face: sum(worths[face])), digits)
    if pool.unique:
        kept = pool.kept_ranks(pool.size)
        windows = _windows(kept, readings)

        def worth_at(face: int, rank: int) -> int:
            read = (worth for worth, window in zip(worths[face], windows, strict=True) if rank in window)
            largest_set = matches_place if rank in kept[:1] else 0  # it is always 1, so add it once
            return sum(read) + largest_set

        return _unpacked(*unique_total([*die], pool.size, worth_at), digits)
    runs = []
    for (packed, _), faces in groupby(die, lambda face: (worths[face], matches_place and pool.limited(face))):
        stopping = exploding = 0
        for face in faces:
            if trigger and trigger.met_by(face):
                exploding += die[face]
            else:
                stopping += die[face]
        runs.append(FaceRun(packed, stopping, exploding))
    negligible = ways // NEGLIGIBLE if pool.compound else 0
    weights = {}
    for explosions, scale in enumerate(scales):
        kept = pool.kept_ranks(pool.size + explosions)
        windows = _windows(kept, readings)
        alike = kept if matches_place else range(0)
        found = ranked_weights(runs, pool.size, explosions, windows, alike, matches_place, negligible)
        add_into(weights, found, scale=scale)
    return _unpacked(weights, ways, digits)


def _windows(kept: range, readings: Sequence[Reading]) -> list[range]:
    """For each reading, the ranks of the whole pool that it reads."""
    return [kept[ranks.start : ranks.stop] for ranks in (reading.ranks(len(kept)) for reading in readings)]


def _as_total(pool: Pool, reading: Reading) -> Pool | None:
    """The pool whose total is this reading, where the notation has one."""
    if reading.kind in ("highest", "lowest"):
        keep = Selection(True, reading.kind == "highest", max(reading.numbers[0], 0))
        return pool._replace(selections=(*pool.selections, keep), counted=None)
    return pool if reading == TOTAL else None


def _unpacked(packed: Weights, ways: int, digits: Sequence[_Digit]) -> JointDistribution:
    spend(len(packed) * (0.3 + 0.2 * len(digits)))
    offset = sum(place * low for place, low, _ in digits)
    columns = [[(key - offset) // place % base + low for key in packed] for place, low, base in digits]
    return JointDistribution(dict(zip(zip(*columns, strict=True), packed.values(), strict=True)), ways)

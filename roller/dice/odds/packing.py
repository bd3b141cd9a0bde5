"""Packs several numbers as the digits of one, so that a single addition adds to them all."""

from collections.abc import Sequence
from operator import mul
from typing import NamedTuple

from roller.dice.bounds import Bounds
from roller.dice.budget import spend
from roller.dice.odds.weights import Weights


class JointDistribution(NamedTuple):
    """The weight of each combination of several values, out of `ways`."""

    weights: dict[tuple[int, ...], int]
    ways: int


class Packing:
    """A layout for numbers that stay within these bounds. Each is multiplied by its entry in `places`."""

    def __init__(self, bounds: Sequence[Bounds]) -> None:
        self._bounds = bounds
        self.places: list[int] = []
        place = 1
        for low, high in bounds:
            self.places.append(place)
            place *= high - low + 1

    def pack(self, columns: Sequence[Sequence[int]]) -> list[int]:
        """One number for each row of these columns, of which there is one for each place."""
        spend(len(columns[0]) * (0.3 + 0.1 * len(columns)))
        return [sum(map(mul, row, self.places)) for row in zip(*columns, strict=True)]

    def unpack(self, packed: Weights, ways: int) -> JointDistribution:
        """The joint distribution of the numbers whose packed sums have these weights."""
        spend(len(packed) * (0.3 + 0.2 * len(self.places)))
        digits = [(place, low, high - low + 1) for place, (low, high) in zip(self.places, self._bounds, strict=True)]
        offset = sum(place * low for place, low, _ in digits)
        columns = [[(key - offset) // place % base + low for key in packed] for place, low, base in digits]
        return JointDistribution(dict(zip(zip(*columns, strict=True), packed.values(), strict=True)), ways)

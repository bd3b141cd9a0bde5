"""Keeps the weights of every value of one reading in a single long integer, so that they can be moved all at once."""

from collections.abc import Sequence
from operator import sub
from typing import NamedTuple

from roller.dice.bounds import Bounds
from roller.dice.budget import spend
from roller.dice.pool_functions import MAXIMA, PoolFunction

_MOST_BITS = 1 << 19


class Slots(NamedTuple):
    """A layout with a slot of `width` bits for each value of a reading, from 0 to `highest`.

    With 8 bits to a slot, 0x020100 has a weight of 1 for the value 1, and of 2 for the value 2. Adding 1 to the reading
    is a shift up by one slot. If the reading `is_maximum`, a slot has the weight of being at most its value instead. A
    new candidate then clears the slots below it, by a shift down and up again.
    """

    reading: int
    highest: int
    width: int
    is_maximum: bool

    @property
    def zero(self) -> int:
        """The slots for a reading of 0, with a weight of 1."""
        if not self.is_maximum:
            return 1
        return sum(1 << self.width * value for value in range(self.highest + 1))

    def weights(self, slots: int) -> list[int]:
        """The weight of each value, from 0 up."""
        count, size = (slots.bit_length() - 1) // self.width + 1, self.width // 8
        spend(count * 0.3)
        data = slots.to_bytes(count * size, "little")
        found = [int.from_bytes(data[at : at + size], "little") for at in range(0, len(data), size)]
        return [*map(sub, found, [0, *found])] if self.is_maximum else found


def slots_for_widest(functions: Sequence[PoolFunction], bounds: Sequence[Bounds], ways: int) -> Slots | None:
    """Slots for the reading that has the most values, among those that fit and are never negative."""
    width = 8 * (ways.bit_length() // 8 + 1)
    fitting = [
        Slots(index, high, width, functions[index].name in MAXIMA)
        for index, (low, high) in enumerate(bounds)
        if low == 0 and high * width < _MOST_BITS
    ]
    return max(fitting, key=lambda slots: slots.highest, default=None)

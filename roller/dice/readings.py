"""Readings: the ways to get a number from a rolled pool, such as its total, its highest die or a count.

Every reading but `matches` is the sum of a worth for each die, over some ranks of the dice that are kept.
"""

from collections import Counter
from typing import NamedTuple

from roller.dice.notation.syntax import COMPARISONS, Pool
from roller.errors import RollerError

LISTINGS = ("top", "bottom")
"""Like highest and lowest, but they give the dice themselves, as one number that `unpack_dice` takes apart."""

_BITS_PER_FACE = 14  # bits that count the dice of one face


class KeptDice(NamedTuple):
    """The dice that a rolled pool keeps, from the lowest up."""

    pool: Pool
    dice: tuple[int, ...]


RollEvent = KeptDice | bool | tuple[int, int]
"""What has happened in a roll under way: a pool fell, the player answered, or another rule gave its result."""


class Reading(NamedTuple):
    """One way to get a number from a pool.

    `numbers` are what a count compares with, the worths of a score, or how many of the highest or lowest.
    """

    kind: str
    comparison: str = ""
    numbers: tuple[int, ...] = ()

    def worth(self, pool: Pool, face: int) -> int:
        """What one die that shows this face adds to the reading."""
        if self.kind == "total":
            return pool.score(face)
        face = pool.limited(face)
        if self.kind == "count":
            return int(COMPARISONS[self.comparison](face, self.numbers[0]))
        if self.kind == "score":
            return self.numbers[face - 1] if 0 < face <= len(self.numbers) else 0
        if self.kind in LISTINGS:
            return 1 << _BITS_PER_FACE * (2 * face if face >= 0 else -2 * face - 1)
        return face

    def ranks(self, dice: int) -> range:
        """Which of this many dice it reads, numbered from the lowest."""
        if self.kind not in ("highest", "lowest", *LISTINGS):
            return range(dice)
        number = min(max(self.numbers[0], 0), dice)
        return range(number) if self.kind in ("lowest", "bottom") else range(dice - number, dice)

    def of(self, kept: KeptDice) -> int:
        """The value of this reading for the dice that a pool kept."""
        if self.kind == "matches":
            return max(Counter(kept.dice).values(), default=0)
        return sum(self.worth(kept.pool, kept.dice[rank]) for rank in self.ranks(len(kept.dice)))


TOTAL = Reading("total")
MIXED_SCORE = "score reads dice of one kind, and a pool in braces is mixed. Score each kind apart, and add them up."


def unpack_dice(packed: int) -> tuple[int, ...]:
    """Unpack the value of a `top` or `bottom` reading into its dice.

    Each digit counts the dice of one face. The faces take the digits in the order 0, -1, 1, -2, 2 and so on.
    """
    dice: list[int] = []
    while packed:
        place = (packed.bit_length() - 1) // _BITS_PER_FACE
        face = -(place + 1) // 2 if place % 2 else place // 2
        count = packed >> (_BITS_PER_FACE * place)
        dice += [face] * count
        packed -= count << (_BITS_PER_FACE * place)
    return tuple(sorted(dice))


def check_score(pool: Pool, worths: int) -> None:
    """Refuse a score that has no worth for some face."""
    faces, die = pool.faces_after_rerolls(), pool.die.name
    if not faces:
        raise RollerError(MIXED_SCORE)
    low, high = pool.limited(faces[0]), pool.limited(faces[-1])
    if pool.compound:
        if pool.ceiling is None:
            raise RollerError("score needs a worth for every face, and dice with !! have no highest. Explode with !.")
        high = pool.ceiling
    if low < 1:
        raise RollerError(f"score lists worths from face 1, and a {die} can show {low}. Use numbered dice, as in d6.")
    if high > worths:
        noun = "worth" if worths == 1 else "worths"
        raise RollerError(
            f"This score lists {worths} {noun}, and a {die} shows faces up to {high}. "
            f"Add {high - worths} more, so that there is one for each face from 1."
        )

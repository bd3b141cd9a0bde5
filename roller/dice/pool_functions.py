"""The functions of pools, such as `highest`, `cancel` and `sets`. Rolls and odds both use these definitions.

Each function looks at one face at a time, from the highest down, and carries a small state from face to face. Its step
takes the state, which starts as 0, the face, and how many dice of its first and second pool show that face. It returns
the next state and an amount. For a function that gives a pool, that is how many dice of the face it keeps. For a
function that gives a number, it is what the face adds to the number or, for the `MAXIMA`, a candidate for it.
"""

from collections import Counter
from collections.abc import Callable, Collection, Sequence
from typing import Any, NamedTuple

from roller.dice.notation.syntax import COMPARISONS, NO_DIE, Pool, Selection, kept_ranks
from roller.errors import RollerError

SUMS = ("total", "count", "score")
"""The functions that add up a worth for every die, whatever the other dice show."""

MAXIMA = ("matches", "straight")
"""The functions whose number is the greatest amount of any face, and not the sum."""

ONLY_DOWNWARDS = ("block", "pairs")
"""The functions whose steps depend on the order of the faces. The others may also go from the lowest up."""

MIXED_SCORE = "score reads dice of one kind, and a pool in braces is mixed. Score each kind apart, and add them up."


class KeptDice(NamedTuple):
    """The dice that a rolled pool keeps, from the lowest up."""

    pool: Pool
    dice: tuple[int, ...]


NO_DICE = KeptDice(Pool("", 0, NO_DIE), ())

RollEvent = KeptDice | bool | tuple[int, int]
"""What has happened in a roll under way: a pool fell, the player answered, or another rule gave its result."""


class PoolFunction(NamedTuple):
    """A function of one or two pools, with its other arguments.

    `numbers` are what a die is compared with, the worths of a score, or a number of dice.
    """

    name: str
    comparison: str = ""
    numbers: tuple[int, ...] = ()

    @property
    def selections(self) -> tuple[Selection, ...]:
        """The keeps and drops that pick the dice which `highest`, `lowest` and `nth` add up."""
        if self.name in ("highest", "lowest"):
            return (Selection(keep=True, highest=self.name == "highest", number=max(self.numbers[0], 0)),)
        if self.name == "nth":
            above = Selection(keep=False, highest=True, number=max(self.numbers[0] - 1, 0))
            return above, Selection(keep=True, highest=True, number=int(self.numbers[0] > 0))
        return ()

    @property
    def step(self) -> "Step":
        return _STEPS.get(self.name, _add_worths)

    def worth(self, face: int) -> int:
        """What one die adds to a function that sums its dice. For `only`, 1 if the die is kept."""
        if self.comparison:
            return int(COMPARISONS[self.comparison](face, self.numbers[0]))
        if self.name == "score":
            return self.numbers[face - 1] if 0 < face <= len(self.numbers) else 0
        return face

    def amounts(self, first: Sequence[int], second: Sequence[int] = ()) -> dict[int, int]:
        """The amount that each face gives, for dice that have been rolled and are sorted from the lowest up."""
        ranks = kept_ranks(self.selections, len(first))
        ours, theirs = Counter(first[ranks.start : ranks.stop]), Counter(second)
        state = 0
        amounts = {}
        faces = {*ours, *theirs}
        for face in sorted(with_gaps(faces) if self.name == "straight" else faces, reverse=True):
            state, amounts[face] = self.step(self, state, face, ours[face], theirs[face])
        return amounts

    def number(self, *pools: KeptDice) -> int:
        """The result of a function that gives a number, for dice that have been rolled."""
        if self.name in SUMS:
            return sum(map(self.worth, pools[0].dice))
        amounts = self.amounts(*(each.dice for each in pools)).values()
        return max(amounts, default=0) if self.name in MAXIMA else sum(amounts)

    def dice(self, *pools: KeptDice) -> tuple[int, ...]:
        """The result of a function that gives a pool, for dice that have been rolled."""
        return tuple(sorted(Counter(self.amounts(*(each.dice for each in pools))).elements()))


Step = Callable[[Any, Any, int, int, int], tuple[Any, int]]

TOTAL = PoolFunction("total")
JOIN = PoolFunction("join")  # what braces do


def total_of(pool: Pool) -> PoolFunction:
    """The function that gives a pool's total, which is a count if the pool has cs."""
    return PoolFunction("count", pool.counted.comparison, (pool.counted.number,)) if pool.counted else TOTAL


def with_gaps(faces: Collection[int]) -> set[int]:
    """These faces, and one from each gap between them, at which a run ends."""
    highest = max(faces, default=0)
    return {*faces, *(face + 1 for face in faces if face < highest)}


def without_selections(pool: Pool) -> Pool:
    """A pool without its keeps, drops and cs. A function's result takes only this from its first pool."""
    return pool._replace(selections=(), counted=None)


def _add_worths(function: PoolFunction, _state: int, face: int, dice: int, _theirs: int) -> tuple[int, int]:
    """The step of the `SUMS`, of `only`, and of the functions that have `selections`."""
    return 0, dice * function.worth(face)


def _join(_function: PoolFunction, _state: int, _face: int, ours: int, theirs: int) -> tuple[int, int]:
    return 0, ours + theirs


def _cancel(_function: PoolFunction, _state: int, _face: int, ours: int, theirs: int) -> tuple[int, int]:
    kept = ours - theirs if ours > theirs else 0
    return 0, kept


def _cancel_all(_function: PoolFunction, _state: int, _face: int, ours: int, theirs: int) -> tuple[int, int]:
    kept = 0 if theirs else ours
    return 0, kept


def _block(_function: PoolFunction, unused: int, _face: int, ours: int, theirs: int) -> tuple[int, int]:
    """Keep the dice that get through. The state is how many dice of the second pool have stopped nothing yet."""
    unused += theirs
    if unused >= ours:
        return unused - ours, 0
    return 0, ours - unused


def _matches(_function: PoolFunction, _state: int, _face: int, dice: int, _theirs: int) -> tuple[int, int]:
    return 0, dice


def _sets(function: PoolFunction, _state: int, _face: int, dice: int, _theirs: int) -> tuple[int, int]:
    return 0, int(dice > 0 and dice >= function.numbers[0])


def _straight(_function: PoolFunction, run: int, _face: int, dice: int, _theirs: int) -> tuple[int, int]:
    """Give the length of the run that is under way, which is also the state."""
    if not dice:
        return 0, 0
    return run + 1, run + 1


def _pairs(function: PoolFunction, lead: int, _face: int, ours: int, theirs: int) -> tuple[int, int]:
    """Count the pairs that this face completes and that meet the comparison.

    The state is how many higher dice of the first pool wait for a partner. Below 0, they are the second pool's.
    """
    compare = COMPARISONS[function.comparison]
    if lead >= 0:
        unequal = min(lead, theirs)
        equal = min(ours, theirs - unequal)
        unequal_counts = compare(1, 0)  # the first pool's die is the higher
    else:
        unequal = min(-lead, ours)
        equal = min(ours - unequal, theirs)
        unequal_counts = compare(0, 1)
    met = unequal if unequal_counts else 0
    if compare(0, 0):
        met += equal
    return lead + ours - theirs, met


_STEPS: dict[str, Step] = {
    "join": _join,
    "cancel": _cancel,
    "cancel_all": _cancel_all,
    "block": _block,
    "matches": _matches,
    "sets": _sets,
    "straight": _straight,
    "pairs": _pairs,
}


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

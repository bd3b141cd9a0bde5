"""Rolls a pool, and records what happened to every die."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from roller.dice.notation.syntax import Die, Pool, kept_ranks
from roller.dice.pool_functions import KeptDice, PoolFunction, total_of

Draw = Callable[[Die, int, str], list[int]]
"""Gives so many faces of a die. The text says what they are for, in case someone must be asked to roll them."""

NUMBER = "number"
"""The kind of die for a member of a pool in braces that is a total or a plain number."""


@dataclass(slots=True)
class RolledDie:
    """One throw of one die. `worth` is what it adds to the total, if that is not its face.

    `limited` says that the worth is the face that a min or max made of it, rather than a score. `removal` says how a
    function took it out of its pool, such as "cancelled", and `note` how one used it, such as "counted". Those marks
    go on a copy of the die, which `is_copy` tells from a throw of its own.
    """

    die: str
    face: int
    worth: float | None = None
    rerolled: bool = False
    exploded: bool = False
    dropped: bool = False
    limited: bool = False
    removal: str = ""
    note: str = ""
    is_copy: bool = False

    @property
    def kept(self) -> bool:
        return not (self.rerolled or self.dropped or self.removal)

    @property
    def marks(self) -> list[str]:
        """The words that describe what happened to the die."""
        marks = [mark for mark in ("exploded", "rerolled", "dropped") if getattr(self, mark)]
        return marks + [mark for mark in (self.removal, self.note) if mark]


class Member(NamedTuple):
    """What counts as one die in a pool, the throws that made it, and the name of its kind of die."""

    value: int
    throws: list[RolledDie]
    die: str


class RolledPool:
    """A rolled pool: every throw, the dice that were `kept`, and the `value` that was read from them."""

    def __init__(self, pool: Pool, thrown: list[RolledDie], members: list[Member]) -> None:
        self.thrown = thrown
        members.sort(key=lambda member: member.value)
        self.members = _keep(members, pool.kept_ranks(len(members)))
        self.kept = KeptDice(pool, tuple(pool.limited(member.value) for member in self.members))
        self.mark(total_of(pool))

    def mark(self, function: PoolFunction) -> None:
        """Set `value` to a function's result, and record on each die whether it counts and for how much."""
        pool = self.kept.pool
        self.value = function.number(self.kept)
        if function.name == "matches":
            return
        scored = function.name in ("count", "score")
        members = _keep(self.members, kept_ranks(function.selections, len(self.members)))
        is_mixed = not pool.die.faces
        if is_mixed and not scored:  # its dice keep the marks of their own pools
            return
        for value, throws, _ in members:
            worth = function.worth(pool.limited(value))
            for throw in throws:
                throw.limited = not scored and worth != value
                if scored or throw.limited:
                    throw.worth = worth if throw is throws[-1] else 0
                else:
                    throw.worth = None

    @property
    def dropped(self) -> bool:
        """Whether its dice lost to other dice."""
        return bool(self.kept.dice) and not any(die.kept or die.removal for die in self.thrown)

    def drop(self) -> None:
        """Mark all its dice as dropped."""
        _keep(self.members, range(0))


def roll_pool(pool: Pool, draw: Draw, purpose: str) -> RolledPool:
    """Roll a pool in the order of a real table: its dice, their rerolls, then extra dice and their rerolls."""
    shown: list[list[RolledDie]] = [[] for _ in range(pool.size)]
    dice: list[list[RolledDie]] = []  # each is one die for keeping and counting: several throws when they compound
    wave: list[tuple[int, list[RolledDie]]] = [(slot, []) for slot in range(pool.size)]
    reason = purpose
    while wave:
        following = []
        for (slot, parts), throws in zip(wave, _throw_wave(pool, len(wave), draw, reason, purpose), strict=True):
            shown[slot] += throws
            if not parts:
                dice.append(parts)
            last = throws[-1]
            parts.append(last)
            if pool.explode and pool.explode.met_by(last.face):
                last.exploded = True
                following.append((slot, parts if pool.compound else []))
        wave = following
        reason = f"an explosion in {purpose}"
    members = [Member(sum(part.face for part in parts), parts, pool.die.name) for parts in dice]
    return RolledPool(pool, [throw for slot in shown for throw in slot], members)


def _keep(members: list[Member], ranks: range) -> list[Member]:
    """Return the members at these ranks, and mark the others as dropped."""
    for member in (*members[: ranks.start], *members[ranks.stop :]):
        for throw in member.throws:
            throw.dropped = True
    return members[ranks.start : ranks.stop]


def _throw_wave(pool: Pool, size: int, draw: Draw, reason: str, purpose: str) -> list[list[RolledDie]]:
    """Throw `size` dice with their rerolls. Returns each die's throws, of which the last one stands."""
    wave = [[RolledDie(pool.die.name, face)] for face in draw(pool.die, size, reason)]
    again = wave
    if pool.unique:
        _reroll_repeats(pool, wave, draw, purpose)
        return wave
    while pool.reroll:
        again = [throws for throws in again if pool.reroll.met_by(throws[-1].face)]
        if not again:
            break
        _reroll(pool, again, draw, purpose)
        if pool.reroll_once:
            break
    return wave


def _reroll_repeats(pool: Pool, wave: list[list[RolledDie]], draw: Draw, purpose: str) -> None:
    """Reroll until no two dice are alike. Of two equal dice, the later one is rerolled."""
    unused_faces = set(pool.faces_after_rerolls())
    unchecked = wave
    while unchecked:
        repeats = []
        for throws in unchecked:
            if throws[-1].face not in unused_faces:
                repeats.append(throws)
            unused_faces.discard(throws[-1].face)
        _reroll(pool, repeats, draw, purpose)
        unchecked = repeats


def _reroll(pool: Pool, dice: list[list[RolledDie]], draw: Draw, purpose: str) -> None:
    """Add a new throw to each of these dice, in place of its last."""
    for throws, face in zip(dice, draw(pool.die, len(dice), f"a reroll in {purpose}"), strict=True):
        throws[-1].rerolled = True
        throws.append(RolledDie(pool.die.name, face))

"""Explained rolls and exact odds, for dice notation and for the mechanics of five small role-playing games."""

from collections.abc import Iterable

from roller.errors import RollerError
from roller.games import built_in
from roller.mechanics.faces import Faces
from roller.mechanics.odds import Odds
from roller.mechanics.tabletop import Roll, Tabletop
from roller.moved import forward_old_imports as _forward_old_imports

__all__ = ["RollerError", "odds", "roll"]

_forward_old_imports()


def roll(target: str, /, *, faces: Iterable[int] | None = None, seed: int | None = None, **inputs: object) -> Roll:
    """Roll `game.mechanic` or dice notation, with the `faces` that came up at the table or from a `seed`.

    Faces are used in the order rolled. Too few, too many, or one that the die lacks, is a RollerError.
    """
    mechanic = built_in().target(target)
    return mechanic.roll(mechanic.read(inputs), Tabletop(Faces(faces, seed)))


def odds(target: str, /, **inputs: object) -> Odds:
    """The exact odds of `game.mechanic` or dice notation. Past the work budget it is a RollerError, never a guess."""
    mechanic = built_in().target(target)
    return mechanic.odds(mechanic.read(inputs))

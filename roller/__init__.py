"""Explained rolls and exact odds, for dice notation and for the mechanics of five small role-playing games."""

from collections.abc import Iterable

from roller.errors import RollerError
from roller.games import REGISTRY
from roller.mechanics.faces import Faces
from roller.mechanics.odds import Odds
from roller.mechanics.table import Roll, Table

__all__ = ["RollerError", "odds", "roll"]


def roll(target: str, /, *, faces: Iterable[int] | None = None, seed: int | None = None, **inputs: object) -> Roll:
    """Roll `game.mechanic` or dice notation, with the `faces` that came up at the table or from a `seed`.

    Faces are used in the order rolled. Too few, too many, or one that the die lacks, is a RollerError.
    """
    mechanic = REGISTRY.target(target)
    return mechanic.roll(mechanic.read(inputs), Table(Faces(faces, seed)))


def odds(target: str, /, **inputs: object) -> Odds:
    """The exact odds of `game.mechanic` or dice notation. Past the work budget it is a RollerError, never a guess."""
    mechanic = REGISTRY.target(target)
    return mechanic.odds(mechanic.read(inputs))

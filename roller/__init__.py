"""Explained rolls and exact odds, for dice notation, five small role-playing games, and rules written in Markdown."""

from collections.abc import Iterable
from os import PathLike

from roller.errors import RollerError
from roller.games import built_in
from roller.mechanics.faces import Faces
from roller.mechanics.mechanic import Mechanic
from roller.mechanics.odds import Odds
from roller.mechanics.tabletop import Roll, Tabletop
from roller.moved import forward_old_imports as _forward_old_imports

__all__ = ["RollerError", "odds", "roll"]

_forward_old_imports()


def roll(
    target: str | PathLike[str], /, *, faces: Iterable[int] | None = None, seed: int | None = None, **inputs: object
) -> Roll:
    """Roll `game.mechanic`, dice notation or `file.md#rule`, with the `faces` that came up or from a `seed`.

    Faces are used in the order rolled. Too few, too many, or one that the die lacks, is a RollerError.
    """
    mechanic = _mechanic(target)
    return mechanic.roll(mechanic.read(inputs), Tabletop(Faces(faces, seed)))


def odds(target: str | PathLike[str], /, **inputs: object) -> Odds:
    """The exact odds of anything that `roll` takes. Past the work budget it is a RollerError, never a guess."""
    mechanic = _mechanic(target)
    return mechanic.odds(mechanic.read(inputs))


def _mechanic(target: object) -> Mechanic:
    if isinstance(target, str):
        game, dot, name = target.partition(".")
        if not dot or (game in built_in().slugs and name in built_in().game(game).mechanics):
            return built_in().target(target)
    from roller.declared.targets import find_target  # only a host's rule pays for reading YAML and files

    return find_target(target)

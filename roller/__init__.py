"""Explained rolls and exact odds, for dice notation, five small role-playing games, and rules written in Markdown."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from os import PathLike

from roller.errors import RollerError
from roller.games import built_in_games
from roller.mechanics.faces import FaceSource
from roller.mechanics.mechanic import Mechanic
from roller.mechanics.odds import Odds
from roller.mechanics.tabletop import Roll, Tabletop

__all__ = ["RollerError", "odds", "roll"]


def roll(
    target: str | PathLike[str], /, *, faces: Iterable[int] | None = None, seed: int | None = None, **inputs: object
) -> Roll:
    """Roll `game.mechanic`, dice notation or `file.md#rule`, with the `faces` that came up or from a `seed`.

    Faces are used in the order rolled. Too few, too many, or one that the die lacks, is a RollerError.
    """
    with _found(target) as mechanic:
        return mechanic.roll(mechanic.read(inputs), Tabletop(FaceSource(faces, seed)))


def odds(target: str | PathLike[str], /, **inputs: object) -> Odds:
    """The exact odds of anything that `roll` takes. Past the work budget it is a RollerError, never a guess."""
    with _found(target) as mechanic:
        return mechanic.odds(mechanic.read(inputs))


@contextmanager
def _found(target: object) -> Iterator[Mechanic]:
    if isinstance(target, str):
        game, dot, name = target.partition(".")
        if not dot or (game in built_in_games().slugs and name in built_in_games().game(game).mechanics):
            yield built_in_games().target(target)
            return
    from roller.book.targets import find_target  # only a host's rule pays for reading YAML and files

    mechanic = find_target(target)
    try:
        yield mechanic
    except RollerError:
        find_target(target, checked=True)  # if the rule itself is at fault, this names the line
        raise

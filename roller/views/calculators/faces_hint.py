"""An example of real dice that a rule would accept, to show in the box where they are typed."""

from contextlib import suppress
from itertools import cycle, islice
from typing import NamedTuple

from roller.dice.notation.syntax import Die
from roller.errors import RollerError
from roller.mechanics.faces import FaceSource
from roller.mechanics.inputs import Values
from roller.mechanics.mechanic import Mechanic
from roller.mechanics.tabletop import Tabletop

_MOST_SHOWN = 20  # a longer roll accepts these as well, and asks for the rest
_MOST_NAMED = 4  # handfuls
_PLACES = (0.6, 0.1, 0.9, 0.4, 0.7, 0.2)  # where among a die's faces each one is taken


class _OrdinaryFaces(FaceSource):
    """Fixed faces for an example. It avoids each die's first and last face, which often call for another die."""

    def __init__(self) -> None:
        super().__init__()
        self.handfuls: list[str] = []

    def draw(self, die: Die, number: int, reason: str) -> list[int]:
        start = len(self.used)
        ordinary = die.faces[1:-1] or die.faces
        places = islice(cycle(_PLACES), start, min(start + number, _MOST_SHOWN))
        self.used += [ordinary[int(place * len(ordinary))] for place in places]
        if number:
            dice = f"{number}{die.name}"
            self.handfuls.append(dice if die.name in reason else f"{reason} ({dice})")
        if start + number > _MOST_SHOWN:
            raise RollerError(f"There are enough faces before {reason}.")
        return self.used[start:]


class FacesHint(NamedTuple):
    """What a player is told about typing real dice.

    `order` says which dice come first, and is empty where there is only one handful.
    """

    example: str
    order: str


def faces_hint(mechanic: Mechanic, values: Values) -> FacesHint:
    """Play a rule once with ordinary faces, to learn which dice it asks for."""
    faces = _OrdinaryFaces()
    with suppress(RollerError):
        mechanic.play(values, Tabletop(faces))
    named = faces.handfuls[:_MOST_NAMED]
    if len(faces.handfuls) > _MOST_NAMED:
        named.append("and so on")
    return FacesHint(
        f"e.g. {', '.join(map(str, faces.used))}" if faces.used else "No dice are rolled",
        f"In this order: {', '.join(named)}." if len(named) > 1 else "",
    )

"""An example of real dice that a rule would accept, to show in the box where they are typed."""

from contextlib import suppress

from roller.dice.syntax import Die
from roller.errors import RollerError
from roller.mechanics.faces import Faces
from roller.mechanics.inputs import Values
from roller.mechanics.mechanic import Mechanic
from roller.mechanics.tabletop import Tabletop

_MOST_SHOWN = 6  # a longer roll accepts these as well, and asks for the rest
_PLACES = (0.6, 0.1, 0.9, 0.4, 0.7, 0.2)  # where among a die's faces each one is taken


class _OrdinaryFaces(Faces):
    """Leaves out each die's first and last face, which often call for another die."""

    def draw(self, die: Die, number: int, reason: str) -> list[int]:
        start = len(self.used)
        ordinary = die.faces[1:-1] or die.faces
        self.used += [ordinary[int(place * len(ordinary))] for place in _PLACES[start : start + number]]
        if start + number > _MOST_SHOWN:
            raise RollerError(f"There are enough faces before {reason}.")
        return self.used[start:]


def faces_hint(mechanic: Mechanic, values: Values) -> str:
    faces = _OrdinaryFaces()
    with suppress(RollerError):
        mechanic.play(values, Tabletop(faces))
    return f"e.g. {', '.join(map(str, faces.used))}" if faces.used else "No dice are rolled"

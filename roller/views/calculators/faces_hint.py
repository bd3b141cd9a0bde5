"""An example of real dice or cards that a rule would accept, to show in the box where they are typed."""

from contextlib import suppress
from itertools import cycle, islice
from typing import NamedTuple

from roller.dice.notation.syntax import CARD, Die
from roller.errors import RollerError
from roller.mechanics.faces import FaceSource
from roller.mechanics.inputs import Values
from roller.mechanics.mechanic import Mechanic
from roller.mechanics.numbers import counted
from roller.mechanics.tabletop import Tabletop
from roller.views.roll import dice_or_cards

_MOST_SHOWN = 20  # a longer roll accepts these as well, and asks for the rest
_MOST_NAMED = 4  # handfuls
_PLACES = (0.6, 0.1, 0.9, 0.4, 0.7, 0.2)  # where among a die's faces each one is taken


class _OrdinaryFaces(FaceSource):
    """Fixed faces for an example. It avoids each die's first and last face, which often call for another die."""

    def __init__(self) -> None:
        super().__init__()
        self.handfuls: list[str] = []
        self.die_names: set[str] = set()

    def draw(self, die: Die, number: int, reason: str) -> list[int]:
        start = len(self.used)
        places = islice(cycle(_PLACES), start, min(start + number, _MOST_SHOWN))
        if die.copies:
            deck = [*die.faces] * min(die.copies, _MOST_SHOWN)
            self.used += [deck.pop(int(place * len(deck))) for place in places]
        else:
            ordinary = die.faces[1:-1] or die.faces
            self.used += [ordinary[int(place * len(ordinary))] for place in places]
        if number:
            handful = counted(number, CARD) if die.copies else f"{number}{die.name}"
            self.handfuls.append(handful if die.name in reason else f"{reason} ({handful})")
            self.die_names.add(die.name)
        if start + number > _MOST_SHOWN:
            raise RollerError(f"There are enough faces before {reason}.")
        return self.used[start:]


class FacesHint(NamedTuple):
    """What a player is told about typing real dice.

    `order` says which dice come first, and is empty where there is only one handful. `played_with` is "dice",
    "cards" or "dice and cards".
    """

    example: str
    order: str
    played_with: str


def faces_hint(mechanic: Mechanic, values: Values) -> FacesHint:
    """Play a rule once with ordinary faces, to learn which dice or cards it asks for."""
    faces = _OrdinaryFaces()
    with suppress(RollerError):
        mechanic.play(values, Tabletop(faces))
    named = faces.handfuls[:_MOST_NAMED]
    if len(faces.handfuls) > _MOST_NAMED:
        named.append("and so on")
    return FacesHint(
        f"e.g. {', '.join(map(str, faces.used))}" if faces.used else "No dice are rolled",
        f"In this order: {', '.join(named)}." if len(named) > 1 else "",
        dice_or_cards(faces.die_names),
    )

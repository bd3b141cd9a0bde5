"""Where the faces of a roll come from: chance, or the real dice that someone typed in."""

import re
from collections.abc import Iterable
from random import Random

from roller.dice.notation.syntax import Die, numbered_die
from roller.dice.program import MAX_ROUNDS
from roller.errors import RollerError, join_alternatives, quoted
from roller.mechanics.inputs import parse_number
from roller.mechanics.numbers import counted

MAX_THROWS = 100_000

_FUDGE_MARKS = {"+": "1", "-": "-1", "−": "-1"}


class NeedsDiceError(RollerError):
    """Raised when the typed faces run out. A page shows its `request` as a prompt for the next die."""

    def __init__(self, request: str) -> None:
        super().__init__(f"Too few faces. {request} and add to the end of the list.", field="faces")
        self.request = request


class TooManyRoundsError(RollerError):
    """Raised when a roll reaches `MAX_ROUNDS` without ending."""

    def __init__(self, where: str = "") -> None:
        super().__init__(f"A roll stops at {MAX_ROUNDS:,} rounds, and this has not ended{where}. Use smaller numbers.")


class FaceSource:
    """Hands out `typed` faces in order or, when there are none, random ones."""

    def __init__(self, typed: object = None, seed: int | None = None) -> None:
        if typed is not None and seed is not None:
            raise RollerError("Faces fix the dice, so a seed has nothing to do. Give one or the other.", field="faces")
        if not isinstance(seed, int | None):
            raise RollerError(f"The seed {quoted(seed)} does not fit. Use a whole number.")
        self.typed = None if typed is None else _parse_faces(typed)
        self._from_keyboard = isinstance(typed, str)
        self.random = Random(seed)
        self.used: list[int] = []
        self.cards_drawn = 0  # among those used

    @property
    def unused(self) -> list[int]:
        """The typed faces that have not been drawn yet."""
        return self.typed[len(self.used) :] if self.typed else []

    def draw(self, die: Die, number: int, reason: str) -> list[int]:
        """The next `number` faces of a die. `reason` says what they are for, if the player has to be asked."""
        if len(self.used) + number > MAX_THROWS:
            raise RollerError(
                f"This roll passed the limit of {MAX_THROWS:,} throws. Use fewer dice, or a trigger that is met less."
            )
        if die.copies:
            faces = self._draw_cards(die, number, reason)
            self.cards_drawn += number
        elif self.typed is None:
            faces = [self.random.choice(die.faces) for _ in range(number)]
        elif die.digits > 1:
            return [self._draw_digit_die(self.typed, die, reason) for _ in range(number)]
        else:
            if self._from_keyboard and die.faces[-1] < 10:
                self._split_digit_runs(self.typed, die, number)
            faces = self.typed[len(self.used) : len(self.used) + number]
            for face in faces:
                if face not in die.faces:
                    raise _not_a_face(die, face)
            if missing := number - len(faces):
                raise NeedsDiceError(f"Roll {missing} more {die.name} ({reason})")
        self.used += faces
        return faces

    def _draw_cards(self, deck: Die, number: int, reason: str) -> list[int]:
        """A hand from a full deck. Typed cards must be ones that the deck has."""
        if self.typed is None:
            return self.random.sample(deck.faces, number, counts=[deck.copies] * len(deck.faces))
        cards = self.typed[len(self.used) : len(self.used) + number]
        for card in dict.fromkeys(cards):
            in_deck = deck.copies * deck.faces.count(card)
            if not in_deck:
                values = join_alternatives(dict.fromkeys(deck.faces))
                if isinstance(deck.faces, range):
                    values = f"1 to {len(deck.faces)}"
                raise RollerError(f"No card in this deck is {quoted(card)}. Enter {values}.", field="faces")
            if cards.count(card) > in_deck:
                cause = f"This deck has only {counted(in_deck, 'card')} of value {card}"
                raise RollerError(f"{cause}, and you entered {cards.count(card)}. Check your cards.", field="faces")
        if missing := number - len(cards):
            raise NeedsDiceError(f"Draw {counted(missing, 'more card')} ({reason})")
        return cards

    def _split_digit_runs(self, typed: list[int], die: Die, number: int) -> None:
        """Split a typed run such as 456 into one-digit faces. One that could be a total, such as 12, is refused."""
        for at in range(len(self.used), len(self.used) + number):
            if at < len(typed) and typed[at] > 9 and int(str(typed[at])[0]) in die.faces:
                digits = [*map(int, str(typed[at]))]
                if typed[at] <= number * die.faces[-1]:
                    apart = ", ".join(map(str, digits))
                    message = f"{typed[at]} could be a total. Enter each die by itself, as in {apart}."
                    raise RollerError(message, field="faces")
                typed[at : at + 1] = digits

    def _draw_digit_die(self, typed: list[int], die: Die, reason: str) -> int:
        """Draw one face of a d66 or the like, typed either as a whole number or digit by digit."""
        if len(typed) == len(self.used):
            raise NeedsDiceError(f"Roll 1 more {die.name} ({reason})")
        if (face := typed[len(self.used)]) < 10:
            return int("".join(map(str, self.draw(numbered_die(die.faces[-1] % 10), die.digits, reason))))
        if face not in die.faces:
            raise _not_a_face(die, face)
        self.used.append(face)
        return face

    def check_all_used(self) -> None:
        """Raise an error if more faces were typed than the roll needed."""
        if extra := len(self.unused):
            dice = len(self.used) - self.cards_drawn
            needed = [counted(dice, "die", "dice")] if dice or not self.cards_drawn else []
            if self.cards_drawn:
                needed.append(counted(self.cards_drawn, "card"))
            fix = f"Remove the last {counted(extra, 'face')}." if self.used else "Remove them all."
            raise RollerError(f"Too many faces: this roll uses {' and '.join(needed)}. {fix}", field="faces")


def _parse_faces(typed: object) -> list[int]:
    if isinstance(typed, str):
        if re.search("[1-9]", typed):  # among numbers a plus joins faces; among signs it is a Fudge face
            typed = typed.replace("+", ",")
        typed = [_FUDGE_MARKS.get(part, part) for part in re.split(r"[\s,;]+", typed.strip("[] ")) if part]
    if not isinstance(typed, Iterable):
        raise RollerError("Faces are a list of numbers, such as [5, 2].", field="faces")
    faces: list[int] = []
    for raw in typed:
        if not isinstance(face := parse_number(raw), int):
            raise RollerError(f"{quoted(raw)} is not a face. Enter whole numbers, such as 5, 2.", field="faces")
        if len(faces) == MAX_THROWS:
            raise RollerError(f"The limit is {MAX_THROWS:,} faces. Enter fewer.", field="faces")
        faces.append(face)
    return faces


def _not_a_face(die: Die, face: int) -> RollerError:
    return RollerError(f"A {die.name} cannot show {quoted(face)}. Enter {_describe_faces(die)}.", field="faces")


def _describe_faces(die: Die) -> str:
    if die.digits > 1:
        return f"{die.digits} digits, each from 1 to {die.faces[-1] % 10}"
    if not isinstance(die.faces, range):
        return join_alternatives(dict.fromkeys(die.faces))
    sides = len(die.faces)
    if sides in (10, 100):
        return f"1 to {sides} (a die that shows {str(sides)[1:]} means {sides})"
    return f"1 to {sides}"

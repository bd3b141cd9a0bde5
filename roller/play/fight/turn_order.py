"""Whose turn it is, among the characters and the scene's rows."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from roller.errors import RollerError
from roller.mechanics.inputs import Input
from roller.mechanics.numbers import Number
from roller.play.board import Sheet
from roller.play.character import Character, Row
from roller.play.limits import TURN_FIELD
from roller.play.scene import ROUND, TURN_SCORE
from roller.play.wording import row_name


class Combatant(NamedTuple):
    """A place in the order. `key` is a character's seat or a row's key, and `score` what the sheet orders them by."""

    key: str
    name: str
    score: Number

    @property
    def place(self) -> tuple[Any, ...]:
        """The key that sorts the order. In a tie characters go first, and then the older."""
        return -self.score, "/" in self.key, len(self.key), self.key


class TurnOrder:
    """Everyone in the fight, highest first. A sheet with no `turns` has them as listed.

    Nobody is `current` until the fight starts. If the one whose turn it is has gone or is out, the turn passes to
    whoever came next.
    """

    round: int

    def __init__(self, sheet: Sheet, scene: Character, characters: Mapping[str, Character]) -> None:
        name = sheet.turns
        lists = [
            group for group in sheet.groups if group.scene and group.item and (not name or _field(group.fields, name))
        ]
        fighters = [Combatant(seat, each.name, _score(each, name)) for seat, each in characters.items()]
        fighters += [
            Combatant(row.key, row_name(row), _score(scene, row.path(_field(each.fields, name))))
            for each in lists
            for row in scene.rows(each.key)
            if not row.is_out
        ]
        self.combatants = sorted(fighters, key=lambda each: each.place)
        stored_round = scene.kept.get(ROUND)
        self.round = stored_round if isinstance(stored_round, int) else 1
        self.has_started = TURN_FIELD in scene.kept
        self.current: Combatant | None = None
        key, score = scene.kept.get(TURN_FIELD), scene.kept.get(TURN_SCORE)
        if self.combatants and isinstance(key, str) and isinstance(score, int | float):
            self.current = next((each for each in self.combatants if each.key == key), None)
            if self.current is None:
                self.current, self.round = self.after(Combatant(key, "", score))

    def after(self, fighter: Combatant | None) -> tuple[Combatant, int]:
        """Return who comes after this one, and in which round."""
        later = [each for each in self.combatants if fighter is None or each.place > fighter.place]
        return (later[0], self.round) if later else (self.combatants[0], self.round + 1)


def fallen(scene: Character) -> list[Row]:
    """Return the scene's rows that are out of the fight."""
    return [row for key, group in scene.lists.items() if group.scene for row in scene.rows(key) if row.is_out]


def _field(specs: Mapping[str, Input], name: str) -> str:
    return next((each for each in specs if each.lower() == name.lower()), "")


def _score(character: Character, path: str) -> Number:
    try:
        value = character[path] if character.find(path) else 0
        return int(value) if isinstance(value, bool) else value
    except RollerError:  # a formula that fails, which its sheet reports
        return 0

"""A game: its mechanics, and the tables and figures that its rulebook prints."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple, TypeVar

from roller.mechanics.inputs import Input, Rulings, Values
from roller.mechanics.mechanic import Mechanic, Rule, inputs_of
from roller.mechanics.numbers import Number
from roller.mechanics.source import Dice

R = TypeVar("R", bound=Rule)
Rows = Sequence[Sequence[str]]


class Profile(NamedTuple):
    """How a game stands beside the others. `point` is the input of its `check` mechanic that a character raises."""

    resolution: str
    typical: str
    inputs: Values
    point: str
    dice: Callable[[Dice, Values], Number]  # the bare dice of that check, given its values


class Game:
    def __init__(self, slug: str, title: str, *, pitch: str, profile: Profile) -> None:
        self.slug = slug
        self.title = title
        self.pitch = pitch
        self.profile = profile
        self.mechanics: dict[str, Mechanic] = {}
        self.tables: dict[str, Rows] = {}  # the first row of each is its heading
        self.figures: dict[str, Number] = {}

    @property
    def rulings(self) -> dict[str, Input]:
        return {name: spec for each in self.mechanics.values() for name, spec in each.inputs.items() if spec.ruling}

    def rulings_in_force(self, changed: Rulings) -> Values:
        return {name: spec.default for name, spec in self.rulings.items()} | dict(changed.get(self.slug, {}))

    def mechanic(
        self,
        title: str,
        *,
        outcomes: Mapping[str, str] | None = None,
        wins: Sequence[str] = (),
        value: str = "",
        uses_dice: bool = True,
    ) -> Callable[[R], R]:
        """Register a rule under its function's name. The function stays plain, so that other rules can call it."""

        def register(rule: R) -> R:
            name = rule.__name__
            self.mechanics[name] = Mechanic(
                f"{self.slug}.{name}", title, rule, inputs_of(rule), outcomes or {}, wins, value, uses_dice
            )
            return rule

        return register

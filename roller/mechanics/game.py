"""A game: its mechanics, and the tables and figures that its rulebook prints."""

from collections.abc import Callable, Mapping, Sequence
from types import MappingProxyType
from typing import NamedTuple, TypeVar

from roller.mechanics.dice_source import Dice
from roller.mechanics.inputs import Input, Rulings, Values
from roller.mechanics.mechanic import Mechanic, RuleFunction, inputs_of
from roller.mechanics.numbers import Number

R = TypeVar("R", bound=RuleFunction)
TableRows = Sequence[Sequence[str]]


class Profile(NamedTuple):
    """What the home and comparison pages say about a game's `check`. The check itself fills any gaps."""

    resolution: str = ""  # how a check works, in a sentence
    typical: str = ""  # `inputs`, in words
    inputs: Values = MappingProxyType({})  # a typical check, where the defaults are not one
    point: str = ""  # the input that a character raises
    dice: Callable[[Dice, Values], Number] | None = None  # the bare dice to chart, in place of the check's value


class Game:
    """A game's mechanics, under its title. `pitch` is the line on its card."""

    def __init__(self, slug: str, title: str, *, pitch: str = "", profile: Profile | None = None) -> None:
        self.slug = slug
        self.title = title
        self.pitch = pitch
        self.profile = profile or Profile()
        self.mechanics: dict[str, Mechanic] = {}
        self.tables: dict[str, TableRows] = {}  # those that its pages print; the first row of each is its heading
        self.figures: dict[str, Number] = {}

    @property
    def check(self) -> Mechanic | None:
        """The core roll, which the home and comparison pages show. A game need not have one."""
        return self.mechanics.get("check")

    @property
    def rulings(self) -> dict[str, Input]:
        """The inputs of its mechanics that are this game's own rulings, by name."""
        inputs = (pair for each in self.mechanics.values() for pair in each.inputs.items())
        return {name: spec for name, spec in inputs if spec.ruling and spec.ruling_of in ("", self.slug)}

    def rulings_in_force(self, changed: Rulings) -> Values:
        """The value of each ruling: the group's choice if it is in `changed`, or else the default."""
        return {name: spec.default for name, spec in self.rulings.items()} | dict(changed.get(self.slug, {}))

    def mechanic(
        self,
        title: str,
        *,
        outcomes: Mapping[str, str] | None = None,
        wins: Sequence[str] = (),
        neutral: Sequence[str] = (),
        value: str = "",
        uses_dice: bool = True,
    ) -> Callable[[R], R]:
        """Register a rule under its function's name. The function stays plain, so that other rules can call it."""

        def register(rule: R) -> R:
            name = rule.__name__
            self.mechanics[name] = Mechanic(
                f"{self.slug}.{name}", title, rule, inputs_of(rule), outcomes or {}, wins, value, uses_dice, neutral
            )
            return rule

        return register

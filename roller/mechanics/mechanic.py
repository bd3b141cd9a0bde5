"""A mechanic: a rule function with its inputs and outcomes, which can be rolled or asked for its odds."""

import inspect
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import starmap
from typing import TYPE_CHECKING, Any

from roller.dice.budget import Budget, OverBudgetError, cached_call, spend
from roller.dice.notation.syntax import is_random
from roller.dice.odds.distributions import distribution, is_plain
from roller.dice.program import Program, notation_program
from roller.errors import RollerError, unknown_name_error
from roller.mechanics.dice_source import NamedValues, Result, notation_result
from roller.mechanics.faces import FaceSource
from roller.mechanics.inputs import Input, Rulings, Values
from roller.mechanics.labels import short_names
from roller.mechanics.numbers import Number, show
from roller.mechanics.odds import Odds
from roller.mechanics.percent import format_chance, format_percent
from roller.mechanics.replay import enumerate_results, program_results
from roller.mechanics.tabletop import Roll, Tabletop

if TYPE_CHECKING:
    from roller.dice.contests.solver import ContestStats

RuleFunction = Callable[..., Result]

PASS_OR_FAIL = {"success": "Success", "failure": "Failure"}


@dataclass(eq=False)
class Mechanic:
    """One rule that can be rolled, with its odds.

    `rule` takes a dice source and then the inputs, in order. `outcomes` maps names to labels, `wins` lists those that
    count as success and `neutral` those that are neither success nor failure. `value` says what the number is, and
    `also` lists the labels that may join any outcome.
    """

    id: str
    title: str
    rule: RuleFunction
    inputs: Mapping[str, Input]
    outcomes: Mapping[str, str] = field(default_factory=dict)
    wins: Sequence[str] = ()
    value: str = ""
    uses_dice: bool = True
    neutral: Sequence[str] = ()
    also: Sequence[str] = ()

    @property
    def game(self) -> str:
        """The slug of the game that it belongs to."""
        return self.id.partition(".")[0]

    def read(self, given: Values, rulings: Rulings | None = None) -> dict[str, Any]:
        """A checked value for every input: the given one, else the group's ruling, else the default."""
        for name in given:
            if name not in self.inputs:
                raise unknown_name_error("input", name, self.inputs, field=name)
        values = {name: spec.read(name, given[name]) for name, spec in self.inputs.items() if name in given}
        in_force = {name: spec.default for name, spec in self.inputs.items() if spec.ruling}
        in_force |= (rulings or {}).get(self.game, {})
        for name, spec in self.inputs.items():
            if spec.ruling_of:
                in_force[name] = (rulings or {}).get(spec.ruling_of, {}).get(name, spec.default)
        in_force |= values
        for name, spec in self.inputs.items():
            if spec.ruling:
                values[name] = in_force[name]
            elif name not in values:
                values[name] = spec.default_for(in_force)
        return {name: values[name] for name in self.inputs}

    def odds(self, values: Values, past: Sequence[object] = ()) -> Odds:
        """The exact odds for checked input values. `past` is the history of a roll that is under way."""
        with Budget():
            weights, ways, contest_stats = enumerate_results(
                self.rule, *map(values.__getitem__, self.inputs), past=past
            )
        return self._odds_of(weights.items(), ways, contest_stats)

    def _program_odds(self, program: Program, names: NamedValues, result_of: Callable[..., Result]) -> Odds:
        """The odds of a roll that is one run of a program, and so needs no replay. `result_of` takes its results."""
        with Budget():
            weights, ways, contest_stats = cached_call(program_results, program, names, ())
            spend(4 * len(weights))
        return self._odds_of(zip(starmap(result_of, weights), weights.values(), strict=True), ways, contest_stats)

    def _odds_of(self, results: Iterable[tuple[Result, int]], ways: int, contest_stats: "ContestStats | None") -> Odds:
        """The odds of these results, each with its weight."""
        table: dict[str | None, dict[Number | None, int]] = {name: {} for name in self.outcomes or [None]}
        also = dict.fromkeys(self.also, 0)
        for result, weight in results:
            found = table[result.outcome]
            found[result.value] = found.get(result.value, 0) + weight
            for label in result.also:
                also[label] += weight
        possible = {name: found for name, found in table.items() if found}
        return Odds(possible, ways, (), {label: weight for label, weight in also.items() if weight}, contest_stats)

    def play(self, values: Values, table: Tabletop) -> Result:
        """Run the rule on a `Tabletop` and return its result. The caller may go on to run more rules there."""
        table.history = []
        table.describe_odds = lambda past: self.describe_odds(values, past)
        return self.rule(table, *map(values.__getitem__, self.inputs))

    def roll(self, values: Values, table: Tabletop | None = None) -> Roll:
        """Make one complete, explained roll. Without a `table`, the faces are random."""
        table = table or Tabletop(FaceSource())
        result = self.play(values, table)
        table.faces.check_all_used()
        notes = tuple(dict.fromkeys(table.notes))
        return Roll(result.outcome, result.value, tuple(table.steps), tuple(table.faces.used), notes, [*result.also])

    def describe_odds(self, values: Values, past: Sequence[object] = ()) -> str:
        """The chances and the average value, as a phrase for the button of a choice. Empty past the work budget."""
        try:
            odds = self.odds(values, past)
        except OverBudgetError:
            return ""
        names = short_names([*self.outcomes.values(), *self.also])
        chances = [f"{format_chance(odds, self.wins)} to succeed"] if self.wins else []
        if not self.wins or len(self.outcomes) > 2:  # an answer may only make a success better
            possible = (name for name in self.outcomes if name in odds.table)
            chances += [f"{names[self.outcomes[name]]} {format_chance(odds, [name])}" for name in possible]
        chances += [f"{names[label]} {format_percent(weight, odds)}" for label, weight in odds.also_weights.items()]
        if odds.weights:
            chances.append(f"average {self.value.lower()} {odds.average:.1f}")
        return ", ".join(chances)

    def describe_result(self, outcome: str | None, value: Number | None) -> tuple[str, str]:
        """A result in words: its headline, such as "Success", and its detail, such as "Total: 9"."""
        if outcome is None:
            return show(value or 0), self.value
        return self.outcomes[outcome], "" if value is None else f"{self.value}: {show(value)}"


def inputs_of(rule: RuleFunction) -> dict[str, Input]:
    """The inputs that a rule's signature declares, each as `Annotated[type, Input]` with a default."""
    _dice, *parameters = inspect.signature(rule).parameters.values()
    return {p.name: replace(p.annotation.__metadata__[0], default=p.default) for p in parameters}


class NotationMechanic(Mechanic):
    """Plain dice notation, in the shape of a mechanic that has no inputs."""

    def __init__(self, text: str) -> None:
        from roller.dice.notation.parser import parse  # a page with no notation need not wait for this import

        if not text.strip():
            raise RollerError("This is empty. Enter dice, such as 2d6 + 1.", position=1)
        self.expression = parse(text)
        self._program = notation_program(self.expression)
        compares = self.expression.comparison is not None
        super().__init__(
            id="",
            title=self.expression.text,
            rule=lambda dice: notation_result(*dice.run_program(self._program, ())),
            inputs={},
            outcomes=PASS_OR_FAIL if compares else {},
            wins=["success"] if compares else [],
            value="Total",
            uses_dice=is_random(self.expression.as_node),
        )

    def odds(self, values: Values, past: Sequence[object] = ()) -> Odds:
        """The exact odds. Plain dice are computed directly, without a plan."""
        node = self.expression.as_node
        if is_plain(node):
            with Budget():
                weights, ways = distribution(node)
            return Odds({None: weights}, ways, self.expression.notes)
        odds = super().odds(values, past) if past else self._program_odds(self._program, (), notation_result)
        odds.notes = self.expression.notes
        return odds

"""Reads the keys that make a rule a contest: start, next and until."""

from collections.abc import Mapping, Sequence
from typing import Any

from roller.declared.rule.formula import Formula
from roller.declared.rule.inputs import label_of
from roller.declared.rule.scope import RuleScope
from roller.declared.yaml.nodes import map_of, mistake
from roller.dice.budget import OverBudgetError
from roller.dice.notation.syntax import Operation, names_in
from roller.dice.program import MAX_ROUNDS, ROUNDS_NAME, Contest, Program, ProgramStep
from roller.errors import join_alternatives, quoted, unknown_name_error
from roller.mechanics.inputs import Input, Numeric

MAX_TALLIES = 12


class ContestReader:
    """Reads a contest in two stages, around the rule's steps.

    Creating it reads the tallies under `start`, since the steps use them. `finish` reads what comes after the steps.
    """

    def __init__(self, settings: Mapping[str, Any], scope: RuleScope) -> None:
        self.settings = settings
        self.scope = scope
        written = map_of(settings.get("start", ""), "start", "you: your_hp")
        steps = map_of(settings.get("steps", ""), "steps", "dealt: d8")
        for name in (*scope.inputs, *written, *steps):
            if name.lower() == ROUNDS_NAME:
                raise mistake(name, "In a contest, rounds is the number of rounds played. Give this another name.")
        self.start: list[ProgramStep] = []
        for index, (name, text) in enumerate(written.items()):
            scope.check_free(name, "tally")
            if index == MAX_TALLIES:
                raise mistake(name, f"The limit is {MAX_TALLIES} tallies. Remove some.")
            formula = scope.formula(text, f"The start of {name}", "inputs", later=[*written][index:])
            self.start.append(ProgramStep(str(name), formula.as_number, label_of(name), shown=formula.has_dice))
            scope.steps.append(str(name))
        scope.steps.append(ROUNDS_NAME)
        self.final_names = list(scope.steps)

    def finish(self) -> Contest:
        """Read `next` and `until`, and return the whole contest."""
        settings = self.settings
        tallies = {each.name.lower(): each.name for each in self.start}
        following = []
        for name, text in map_of(settings.get("next", ""), "next", "foe: foe - dealt").items():
            if name.lower() not in tallies:
                if name.lower() in ("until", "value"):
                    raise mistake(name, f"{name} is indented under next. Unindent it, so that it lines up with next.")
                fix = (
                    unknown_name_error("tally", name, tallies.values()) if tallies else f"Unknown tally {quoted(name)}."
                )
                raise mistake(name, f"{fix} A tally is first named under start, as in {name[:40]}: 0.")
            if isinstance(text, str) and text.startswith("+"):
                raise mistake(text, f"next gives a tally's new value, not the difference. Write {name}: {name} {text}.")
            formula = self.scope.without_dice(text, f"The next {name}")
            following.append(ProgramStep(tallies[name.lower()], formula.as_number, shown=False))
        if "until" not in settings:
            where = settings.get("next") or settings.get("start")
            raise mistake(where, "A contest needs to know when it ends. Add a line such as until: you = 0 or foe = 0.")
        until = self.scope.without_dice(settings["until"], "until").as_number
        return Contest(tuple(self.start), tuple(following), until._replace(total=Operation("or", (until.total,))))

    def final_formula(self, text: object, what: str) -> Formula:
        """Parse a formula for the value or an outcome. It may use no step, since those are gone by then."""
        formula = self.scope.without_dice(text, what)
        steps_used = {*formula.names, *formula.compared} - {*self.final_names, *self.scope.inputs}
        if steps_used:
            name = min(steps_used)
            raise mistake(
                text,
                f"{what} uses the step {name}, which is gone when the contest ends. Keep it in a tally: "
                f"write last_{name}: 0 under start and last_{name}: {name} under next, and use last_{name} here.",
            )
        return formula


def contest_budget_error(program: Program, inputs: Mapping[str, Input], tallies: Sequence[str]) -> OverBudgetError:
    """Return the error for a contest whose odds are past the work budget.

    It names the inputs that set how far these tallies range, or else the tallies themselves.
    """
    contest = program.contest
    assert contest
    formulas = [each.expression for each in (*contest.start, *contest.next) if each.name in tallies]
    used = set().union(*(names_in(each.as_node) for each in (*formulas, contest.until)))
    names = [spec.label for name, spec in inputs.items() if name in used and isinstance(spec, Numeric)]
    if names and tallies:
        advice = f"Make {join_alternatives(names)} smaller."
    elif tallies:
        advice = (
            f"Give {join_alternatives(tallies)} fewer values: start nearer the end, or stop there, as max(0, …) does."
        )
    else:
        advice = "Make it end sooner, give it a value other than rounds, or use fewer dice in each round."
    return OverBudgetError(f"{advice} Rolling still works, for up to {MAX_ROUNDS:,} rounds.")

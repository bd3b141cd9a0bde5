"""What a move does to the sheet: the fields under its `set`, or under one outcome of its `after`."""

from collections.abc import Mapping

from roller.declared.located import map_of, mistake
from roller.declared.rule import HouseRule
from roller.declared.sheet.numbers import (
    Holder,
    Numbers,
    Scope,
    find_field,
    holder_of,
    named_value,
    nearest_value,
    read_formula,
)
from roller.dice.scanner import DASHES
from roller.mechanics.inputs import Input, Numeric
from roller.mechanics.mechanic import Mechanic
from roller.mechanics.tabletop import Tabletop


class Change:
    """One field's new value. Its formula may use the fields, dice, and the steps and inputs of the move's rule."""

    def __init__(self, name: str, written: object, scope: Scope, rule: Mechanic | None) -> None:
        self.scope = scope
        self.field = find_field(name, scope)
        if self.field.kind == "is":
            raise mistake(name, f"{name} is worked out, so a move cannot change it. Change a field that it comes from.")
        if not self.field.is_number and self.field.kind != "choices":
            raise mistake(name, f"{name} holds text, which a move cannot change. Use a number, a track or a choice.")
        if isinstance(written, str) and _reads_as_a_step(written, self.field.spec):
            formula = f"{name} {'+' if written[0] == '+' else '-'} {written[1:].strip()}"
            raise mistake(written, f"A move gives a field's new value, not the difference. Write {name}: {formula}.")
        self.fixed = named_value(written, self.field.input, scope)
        if self.field.kind == "choices":
            self.fixed = self.field.spec.read(name, written)
        if self.fixed is not None:
            return
        steps, inputs, pools = (
            (rule.step_names, rule.inputs, rule.pool_names) if isinstance(rule, HouseRule) else ((), (), ())
        )
        taken = {known.lower() for known in scope}
        self.of_rule = {each for each in (*steps, *inputs) if each.lower() not in taken}
        self.formula = read_formula(written, name, scope, self.of_rule, self.of_rule.intersection(pools))
        for twin in {step.lower() for step in steps} & {used.lower() for used in self.formula.names} & taken:
            raise mistake(written, f"{twin} names both a field and a step of this move's rule. Rename the step.")

    def uses(self, name: str) -> bool:
        """Whether it reads this step or input of the rule."""
        return self.fixed is None and name in self.formula.names & self.of_rule

    def make(self, holder: Holder, table: Tabletop, rolled: Mapping[str, int]) -> str:
        """`rolled` holds the rule's steps and inputs. Gives what happened, or nothing if nothing was asked for."""
        name, spec, owner = self.field.name, self.field.spec, holder_of(self.field, holder)
        before, wanted = owner[name], self.fixed
        if wanted is None:
            names = Numbers(self.scope, holder).of(self.formula.names - self.of_rule)
            names |= {each: rolled[each] for each in self.formula.names & self.of_rule}
            number = self.formula.value(names, table if self.formula.has_dice else None, spec.label)
            wanted = number if isinstance(spec, Numeric) else nearest_value(number, self.field.input)
        owner.put(name, wanted)
        if (after := owner[name]) != before:
            return f"{spec.label} {spec.show(before)} → {spec.show(after)}"
        if wanted != before:
            return f"{spec.label} can go no {'higher' if wanted > before else 'lower'} than {spec.show(before)}"
        return ""


def _reads_as_a_step(written: str, spec: Input) -> bool:
    """`+1` is surely meant as one more, and so is `-1` as one less where the field cannot go below 0."""
    return isinstance(spec, Numeric) and written[:1] in ("+", *(("-", *DASHES) if spec.low >= 0 else ()))


def read_changes(written: object, what: str, scope: Scope, rule: Mechanic | None) -> list[Change]:
    entries = map_of(written, what, "{health: health - 1}")
    return [Change(name, formula, scope, rule) for name, formula in entries.items()]

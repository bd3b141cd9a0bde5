"""A sheet's fields as the source of a rule's inputs. `rule/binding.py` decides what each input gets."""

from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

from roller.declared.rule.binding import InputBinding
from roller.declared.sheet.evaluator import FieldEvaluator
from roller.declared.sheet.field import Reference, SheetFormula
from roller.declared.sheet.formulas import named_field, read_formula
from roller.declared.sheet.scope import Scope
from roller.errors import RollerError

FieldBinding = InputBinding[Reference, SheetFormula]


class FieldSource:
    """The fields that one move can name, as an `InputSource`."""

    noun = "field"

    def __init__(self, scope: Scope) -> None:
        self.scope = scope

    @property
    def names(self) -> Collection[str]:
        return self.scope.visible

    def find(self, text: str) -> Reference | None:
        return named_field(text, self.scope)

    def choices(self, variable: Reference) -> Sequence[str]:
        return variable.field.input.words

    def is_number(self, variable: Reference) -> bool:
        return variable.field.is_number

    def is_dice(self, variable: Reference) -> bool:
        return variable.field.input.is_dice

    def formula(self, text: str, what: str) -> SheetFormula:
        return read_formula(text, what, self.scope).without_dice()

    def explain_unknown(self, name: str) -> None:
        self.scope.explain_unknown(name, name)


class BoundValue(NamedTuple):
    """An input's value for one character, with a remark for the player if it had to be brought into range."""

    value: Any
    remark: str = ""


def bound_value(binding: FieldBinding, evaluator: FieldEvaluator) -> BoundValue:
    """Work out the value that a character gives an input."""
    if binding.copied_from:
        stored = evaluator.stored(binding.copied_from)
        if stored == "":
            raise RollerError(f"{binding.copied_from.field.spec.label} is empty. Give it dice, under Edit.")
        return BoundValue(binding.from_choice(stored))
    if binding.formula:
        number = evaluator.value(binding.formula)
        return BoundValue(binding.from_number(number), binding.remark(number))
    return BoundValue(binding.fixed)


def references_of(binding: FieldBinding) -> list[Reference]:
    """Return the fields that an input's value depends on."""
    if binding.formula:
        return binding.formula.fields
    return [binding.copied_from] if binding.copied_from else []

"""What a move gives one input of its rule."""

from typing import Any

from roller.declared.rule.inputs import HouseInput
from roller.declared.sheet.formulas import SheetFormula, Viewpoint, named_field, named_value
from roller.declared.sheet.scope import Reference, Scope
from roller.declared.yaml.nodes import mistake
from roller.errors import unknown
from roller.mechanics.inputs import Choice, Numeric, read_number
from roller.mechanics.numbers import show


class Filling:
    """An input's value: `fixed`, that of a field with the `same_choices`, or a `formula`."""

    def __init__(self, name: str, written: Any, target: HouseInput, scope: Scope) -> None:
        self.target = target
        self.formula, self.fixed = None, named_value(written, target, scope)
        if self.fixed is None and isinstance(target.spec, Numeric) and read_number(written) is not None:
            self.fixed = target.spec.read(name, written)
        self.same_choices: Reference | None = None
        if self.fixed is not None:
            return
        if isinstance(target.spec, Choice):
            found = named_field(written, scope)
            if not found and isinstance(written, str) and written.isidentifier():
                scope.refuse_a_known_slip(written, written)
                raise unknown("choice or field", written, [*map(str, target.spec.options), *scope.visible])
            spec = found and found.field.spec
            if isinstance(spec, Choice) and _words(spec) <= _words(target.spec):
                self.same_choices = found
                return
            if not target.numbers:
                fix = f"Write {target.spec.accepts()}, or name a field that has only those."
                raise mistake(written, f"{name} takes one of its choices. {fix}")
        self.formula = SheetFormula(written, name, scope).without_dice(f"The input {name}")

    @property
    def references(self) -> list[Reference]:
        if not self.formula:
            return [*filter(None, [self.same_choices])]
        return [*self.formula.references.values(), *self.formula.compared.values()]

    def value(self, view: Viewpoint) -> tuple[Any, str]:
        """With a remark if the rule does not reach that far."""
        if self.same_choices:
            return view.stored(self.same_choices), ""
        if not self.formula:
            return self.fixed, ""
        spec, number = self.target.spec, view.value(self.formula)
        value = self.target.nearest(number)
        if (isinstance(spec, Numeric) or self.target.numbers) and self.target.number(value) != number:
            return (
                value,
                f"{spec.label} comes to {show(number)}, and the nearest that this rule takes is {spec.show(value)}",
            )
        return value, ""


def _words(spec: Choice) -> set[str]:
    return {str(option).casefold() for option in spec.options}

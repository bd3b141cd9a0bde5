"""Gives a rule its inputs, from a step of another rule or from a move on a sheet.

In `inputs: {position: Risky, stance: stance, rating: skill + 1}`, the first input gets a fixed value, the second gets
whatever is chosen elsewhere, and the third gets the number that a formula comes to. A choice may also be given a
formula of words, such as `if(poisoned, "Disadvantage", "Normal")`, and dice may be copied like a choice.
"""

from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from typing import Any, Generic, Protocol, TypeVar

from roller.declared.rule.inputs import HouseInput
from roller.declared.rule.word_formula import number_words
from roller.declared.yaml.nodes import map_of, mistake, text_of
from roller.errors import RollerError, quoted, unknown_name_error
from roller.mechanics.inputs import Choice, Notation, Numeric, parse_number
from roller.mechanics.mechanic import Mechanic
from roller.mechanics.numbers import show

Variable = TypeVar("Variable")
FormulaType = TypeVar("FormulaType")
FormulaType_co = TypeVar("FormulaType_co", covariant=True)


class InputSource(Protocol[Variable, FormulaType_co]):
    """The names that a binding can draw on: a rule's inputs and steps, or a sheet's fields."""

    noun: str  # what an error calls one of them

    @property
    def names(self) -> Collection[str]: ...

    def find(self, text: str) -> Variable | None:
        """Return what a text names, in any letter case, if it is one whole name."""

    def choices(self, variable: Variable) -> Sequence[str]:
        """Return its choices, or nothing if it is not a choice."""

    def is_number(self, variable: Variable) -> bool: ...

    def is_dice(self, variable: Variable) -> bool: ...

    def formula(self, text: str, what: str) -> FormulaType_co:
        """Parse a formula that may throw no dice. `what` names it in an error."""

    def explain_unknown(self, name: str) -> None:
        """Raise an error for an unknown name, if there is more to say than that it is unknown."""


class InputBinding(Generic[Variable, FormulaType]):
    """How one input of a rule, the `target`, gets its value.

    Exactly one of these is set: a `fixed` value, another choice or dice that it is `copied_from`, or a `formula`.
    """

    def __init__(self, name: str, text: str, target: HouseInput, source: InputSource[Variable, FormulaType]) -> None:
        self.target = target
        self.fixed = literal_value(text, target, source.names)
        self.copied_from: Variable | None = None
        self.formula: FormulaType | None = None
        if isinstance(target.spec, Numeric) and parse_number(text) is not None:
            self.fixed = target.spec.read(name, text)
        self._gives_word = False  # whether the formula comes to a place among the choices
        if self.fixed is None and isinstance(target.spec, Notation):
            variable = source.find(text)
            if variable is not None and (source.is_dice(variable) or _takes_all(target.spec, source.choices(variable))):
                self.copied_from = variable
        elif self.fixed is None and isinstance(target.spec, Choice) and (numbered := number_words(text, target.spec)):
            self._gives_word = True
            text = numbered
        elif self.fixed is None and isinstance(target.spec, Choice):
            self.copied_from = self._choice_to_copy(name, text, target.spec, source)
        if self.fixed is None and self.copied_from is None:
            self.formula = source.formula(text, f"The input {name}")

    def from_choice(self, choice: object) -> Any:
        """Return the input's value when the choice or the dice that it is copied from are this."""
        return self.target.spec.parse(str(choice))

    def from_number(self, number: int) -> Any:
        """Return the input's value when its formula comes to this number: the nearest that the rule takes."""
        if self._gives_word and isinstance(self.target.spec, Choice):
            return [*self.target.spec.options][number]
        return self.target.nearest(number)

    def remark(self, number: int) -> str:
        """Return what to tell the player if the rule does not take this very number, or else nothing."""
        spec, value = self.target.spec, self.from_number(number)
        takes_number = not self._gives_word and (isinstance(spec, Numeric) or self.target.numbers)
        if not takes_number or self.target.number(value) == number:
            return ""
        return f"{spec.label} comes to {show(int(number))}, and the nearest that this rule takes is {spec.show(value)}"

    def _choice_to_copy(
        self, name: str, text: str, spec: Choice, source: InputSource[Variable, FormulaType]
    ) -> Variable | None:
        """Return the choice that `text` names, if the input takes all its options. None means that it is a formula."""
        variable = source.find(text)
        if variable is None and text.isidentifier():
            source.explain_unknown(text)
            raise unknown_name_error(f"choice or {source.noun}", text, [*map(str, spec.options), *source.names])
        if variable is not None and _takes_all(spec, source.choices(variable)):
            return variable
        if self.target.numbers and (variable is None or source.is_number(variable)):
            return None
        fix = f"Write {spec.describe_valid_values()}, or name any {source.noun} that has only those."
        raise mistake(text, f"{name} takes one of its choices. {fix}")


def bind_inputs(
    rule: Mechanic, written: object, source: InputSource[Variable, FormulaType], example: str
) -> dict[str, InputBinding[Variable, FormulaType]]:
    """Read what stands under `inputs`, and return a binding for each input that it names, in any letter case."""
    names = {name.lower(): name for name in rule.inputs}
    bindings: dict[str, InputBinding[Variable, FormulaType]] = {}
    for given, text in map_of(written, "inputs", example).items():
        name = names.get(given.lower())
        if name is None:
            raise unknown_name_error("input", given, rule.inputs)
        if name in bindings:
            raise mistake(given, f"{quoted(given)} is written twice here. Remove one.")
        bindings[name] = InputBinding(name, text_of(text, given), _input_of(rule, name), source)
    return bindings


def literal_value(written: object, target: HouseInput, names: Collection[str]) -> Any:
    """Return the choice, or the yes or no, that a text spells out. None means that it is a name or a formula.

    Where a choice and a name differ only in letter case, the text means whichever it matches exactly.
    """
    if isinstance(written, str) and written not in names and not isinstance(target.spec, Numeric):
        with suppress(RollerError):
            return target.spec.parse(written)
    return None


def _takes_all(spec: Choice | Notation, choices: Sequence[str]) -> bool:
    try:
        return bool([spec.parse(choice) for choice in choices])
    except RollerError:
        return False


def _input_of(rule: Mechanic, name: str) -> HouseInput:
    """Return a rule's input with the numbers that its choices stand for. A built-in rule's may be numbers already."""
    house_inputs: Mapping[str, HouseInput] = getattr(rule, "house_inputs", {})
    if name in house_inputs:
        return house_inputs[name]
    spec = rule.inputs[name]
    if not isinstance(spec, Choice):
        return HouseInput(spec)
    return HouseInput(spec, {option: option for option in spec.options if isinstance(option, int)} or None)

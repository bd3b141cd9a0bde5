"""What a character's fields are worth in a formula, and what a formula's number is worth in a field or an input."""

import re
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from typing import Any

from roller.declared.formula import Formula
from roller.declared.inputs import HouseInput
from roller.declared.located import mistake, text_of
from roller.declared.sheet.field import Field
from roller.errors import RollerError, quoted, unknown
from roller.mechanics.inputs import Flag, Numeric
from roller.mechanics.numbers import show
from roller.play.character import Character, Row

Holder = Character | Row
Scope = Mapping[str, Field]  # the fields that a formula can see, by name

_LARGEST = 1_000_000


def find_field(name: str, scope: Scope) -> Field:
    """In any letter case, as in a formula."""
    for known, field in scope.items():
        if known.lower() == name.lower():
            return field
    _refuse_a_rows_field(name, name, scope)
    if not scope:
        raise mistake(name, f"Unknown field {quoted(name)}. Add it under fields.")
    raise unknown("field", name, scope)


def read_formula(
    written: object, what: str, scope: Scope, others: Collection[str] = (), pools: Collection[str] = ()
) -> Formula:
    """`others` are the names that it may use apart from the fields."""
    text = text_of(written, what)
    known = {name.lower() for name in (*scope, *others)}
    for word in re.findall(r"\w+", text):
        if word.lower() not in known:
            _refuse_a_rows_field(word, text, scope)
    formula = Formula(text, [*scope, *others], pools, what, under="fields")
    for name in formula.names - {*others}:
        if not scope[name].is_number:
            kind = "a list" if scope[name].is_list else "text"
            raise mistake(text, f"{name} is {kind}, and {what} needs a number. Use a field that is a number.")
    return formula


def _refuse_a_rows_field(name: str, written: object, scope: Scope) -> None:
    for rows in scope.values():
        if name.lower() in map(str.lower, rows.columns):
            raise mistake(
                written, f"{name} belongs to each row of {rows.name}. Use it in a move with for: {rows.name}."
            )


def without_dice(formula: Formula, written: object, what: str) -> Formula:
    if formula.has_dice:
        raise mistake(written, f"{what} cannot throw dice or ask a question. Do that in a rule, or under set.")
    return formula


def holder_of(field: Field, holder: Holder) -> Holder:
    """The row for a row's field, and the character for any other."""
    return holder.character if isinstance(holder, Row) and not field.parent else holder


class Numbers:
    """A character's fields at one moment, as one of its rows sees them. Each is worked out once."""

    def __init__(self, scope: Scope, holder: Holder) -> None:
        self.scope = scope
        self.holder = holder
        self.known: dict[str, int] = {}

    def of(self, names: Iterable[str]) -> dict[str, int]:
        for name in names:
            if name not in self.known:
                self.known[name] = self._number(self.scope[name])
        return self.known

    def value(self, formula: Formula) -> int:
        return max(-_LARGEST, min(formula.value(self.of(formula.names)), _LARGEST))

    def shown(self, field: Field) -> str:
        if field.kind == "is":
            return Flag("").show(bool(self._number(field))) if field.is_badge else show(self._number(field))
        return field.spec.show(holder_of(field, self.holder)[field.name])

    def _number(self, field: Field) -> int:
        holder = holder_of(field, self.holder)
        if field.stands_for:
            return self._number(self.scope[field.stands_for[holder[field.name]]])
        if not field.formula:
            return field.input.number(holder[field.name])
        number = self.value(field.formula)
        if field.kind == "is":
            return number
        stored = (
            holder.character.fields[holder.path(field.name)] if isinstance(holder, Row) else holder.fields[field.name]
        )
        return max(0, min(stored, number))


def named_value(written: object, target: HouseInput, scope: Scope) -> Any:
    """The choice, or the yes or no, that this spells out. None if it has to be read as a formula."""
    if isinstance(written, str) and written not in scope and not isinstance(target.spec, Numeric):
        with suppress(RollerError):
            return target.spec.parse(written)
    return None


def nearest_value(number: int, target: HouseInput) -> Any:
    """The value of a field or an input that comes closest to a number."""
    spec, numbers = target.spec, target.numbers
    if numbers:
        return min(numbers, key=lambda choice: abs(numbers[choice] - number))
    if isinstance(spec, Numeric):
        return max(spec.low, min(number, spec.high))
    return number != 0 if isinstance(spec, Flag) else str(number)

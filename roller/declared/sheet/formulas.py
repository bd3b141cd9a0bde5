"""A sheet's formulas, and what a character's fields are worth in them."""

import re
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from typing import Any

from roller.declared.rule.formula import Formula
from roller.declared.rule.house_rule import HouseRule
from roller.declared.rule.inputs import HouseInput
from roller.declared.sheet.field import Field
from roller.declared.sheet.scope import TARGET, Reference, Scope, column_of, namesake
from roller.declared.yaml.nodes import mistake, text_of
from roller.errors import RollerError, quoted
from roller.mechanics.inputs import Numeric
from roller.mechanics.mechanic import Mechanic
from roller.mechanics.tabletop import Tabletop
from roller.play.character import Character, Row

Holder = Character | Row

_LARGEST = 10**15
_TOTALS = ("sum", "max", "min", "count")
_WORD = r"[^\W\d]\w*"
_NAMING = re.compile(
    r""""[^"]*"|“[^”]*”|(?<!\w)'[^']*'|‘[^’]*’"""
    rf"|(?<!\w)(?P<total>{'|'.join(_TOTALS)})\s*\(\s*(?P<rows>{_WORD})(?:\.(?P<column>{_WORD}))?\s*\)"
    rf"|(?<!\w)(?P<name>{_WORD}(?:\.{_WORD})?)",
    re.IGNORECASE,
)


class SheetFormula:
    """A formula over fields and, in a move, over what a roll of its `rule` leaves behind. A field hides a namesake.

    `references` are the fields whose number it uses, `compared` those whose word, and `of_rule` the rule's names.
    """

    def __init__(self, written: object, what: str, scope: Scope, rule: Mechanic | None = None) -> None:
        self.written = text = text_of(written, what)
        self.what = what
        known = {name: Reference(field) for name, field in scope.visible.items()}
        steps, others, pools, their_words = _names_of(rule, {name.lower() for name in known})
        named = {name.lower() for name in (*known, *others, *their_words)}
        for found in _NAMING.finditer(text):
            if found["total"] and (found["column"] or found["rows"].lower() not in map(str.lower, pools)):
                known[found[0]] = _total(found["total"].lower(), found["rows"], found["column"], scope, text)
            elif found["name"] and "." in found["name"]:
                known[found[0]] = scope.find(found[0], text)
            elif found["name"] and found[0].lower() not in named:
                if found[0].lower() == "sum" and text[found.end() :].lstrip().startswith("("):
                    fix = "as in sum(items.slots). For more, give each row a field with is, and sum that"
                    raise mistake(text, f"sum takes one field of a list, {fix}.")
                scope.refuse_a_known_slip(found[0], text)
        words = {name: each.field.input.words for name, each in known.items() if each.through not in _TOTALS}
        words = {name: some for name, some in words.items() if some}
        numbers = [name for name, each in known.items() if each.field.is_number or name not in words]
        self.formula = Formula(text, [*numbers, *others], pools, what, under="fields", words=words | their_words)
        self.references = {name: known[name] for name in sorted(self.formula.names - {*others})}
        self.compared = {name: known[name] for name in sorted(self.formula.compared - {*their_words})}
        self.of_rule = self.formula.names & {*others}
        for twin in {step.lower() for step in steps} & {used.lower() for used in (*self.references, *self.compared)}:
            raise mistake(text, f"{twin} names both a field and a step of this move's rule. Rename the step.")
        for name, (field, through) in self.references.items():
            if not field.is_number and not (field.is_list and through == "count"):
                kind, fix = (
                    ("a list", f"Write count({name}) for its rows")
                    if field.is_list
                    else ("text", "Use a field that is a number")
                )
                raise mistake(text, f"{field.name} is {kind}, and {what} needs a number. {fix}.")

    def without_dice(self, what: str = "") -> "SheetFormula":
        if self.formula.has_dice:
            message = f"{what or self.what} cannot throw dice or ask a question. Do that in a rule, or under set."
            raise mistake(self.written, message)
        return self


def _names_of(
    rule: Mechanic | None, hidden: Collection[str]
) -> tuple[Sequence[str], list[str], list[str], dict[str, list[str]]]:
    """A rule's steps, and of its names that are not `hidden`: the numbers, the pools, and those that have words."""
    if not isinstance(rule, HouseRule):
        return (), [], [], {}
    inputs = (name for name, each in rule.house_inputs.items() if each.is_number)
    numbers = [name for name in (*rule.step_names, *inputs) if name.lower() not in hidden]
    words = {name: some for name, some in rule.words.items() if name.lower() not in hidden}
    return rule.step_names, numbers, [name for name in rule.pool_names if name in numbers], words


def _total(function: str, name: str, column: str | None, scope: Scope, where: object) -> Reference:
    if name.lower() == TARGET and column:
        raise mistake(where, f"{function} needs a list, or several numbers. Write {TARGET}.{column} by itself.")
    rows = scope.list_named(name, where)
    if not column and function != "count":
        example = next((key for key, field in rows.columns.items() if field.is_number), "weight")
        raise mistake(where, f"{function} needs one of the list's fields, as in {function}({name}.{example}).")
    return Reference(column_of(rows, column, where) if column else rows, function)


class Viewpoint:
    """A character's fields at one moment, as one `row` and one `target` see them. Each is worked out once."""

    def __init__(
        self, holder: Holder, target: Row | None = None, known: dict[tuple[Field, str], int] | None = None
    ) -> None:
        self.character = holder.character if isinstance(holder, Row) else holder
        self.row = holder if isinstance(holder, Row) else None
        self.target = target
        self._known = {} if known is None else known

    def at(self, holder: Holder, target: Row | None = None) -> "Viewpoint":
        """From another place, at the same moment."""
        return Viewpoint(holder, target, self._known)

    def holder(self, reference: Reference) -> Holder:
        row = self.target if reference.through == TARGET else self.row if reference.field.parent else None
        return row or self.character

    def path(self, reference: Reference) -> str:
        holder, name = self.holder(reference), str(reference.field.name)
        return holder.path(name) if isinstance(holder, Row) else name

    def value(
        self,
        formula: SheetFormula,
        table: Tabletop | None = None,
        label: str = "",
        rolled: Mapping[str, int] | None = None,
    ) -> int:
        """`rolled` holds a rule's steps and inputs. At a `table`, its dice add a line under `label`."""
        names = {**(rolled or {}), **{name: self.number(each) for name, each in formula.references.items()}}
        words = {name: self.stored(each) for name, each in formula.compared.items()}
        if abs(value := formula.formula.value(names, table, label, words)) > _LARGEST:
            raise RollerError(f"{formula.what} comes to more than {_LARGEST:,}, which is the limit.")
        return value

    def number(self, reference: Reference) -> int:
        field, through = reference
        is_total = through in _TOTALS
        key = field, through if is_total else self.path(reference) + "/"
        if key not in self._known:
            self._known[key] = self._total(field, through) if is_total else self.at(self.holder(reference))._own(field)
        return self._known[key]

    def stored(self, reference: Reference) -> Any:
        """A choice that the sheet has lost is never played as another."""
        if (path := self.path(reference)) in self.character.unfit:
            label, lost = reference.field.spec.label, quoted(self.character.kept[path])
            raise RollerError(f"{label} was {lost}, which the sheet no longer has. Pick it again, under Edit.")
        return self.character.fields[path]

    def shown(self, reference: Reference) -> str:
        field = reference.field
        if reference.through in _TOTALS:
            return str(self.number(reference))
        return field.spec.show(self.number(reference) if field.formula else self.stored(reference))

    def _total(self, field: Field, function: str) -> int:
        rows = self.character.rows((field.parent or field).name)
        numbers = [self.at(row).number(Reference(field)) if field.parent else 1 for row in rows]
        if function == "count":
            return sum(map(bool, numbers))
        return sum(numbers) if function == "sum" else (max if function == "max" else min)(numbers, default=0)

    def _own(self, field: Field) -> int:
        if field.kind == "is" and field.formula:
            return self.value(field.formula)
        stored = self.stored(Reference(field))
        if field.stands_for:
            return self.number(Reference(field.stands_for[stored]))
        return max(0, min(stored, self.value(field.formula))) if field.formula else field.input.number(stored)


def named_value(written: object, target: HouseInput, scope: Scope) -> Any:
    """The choice, or the yes or no, that this spells out. None if it has to be read as a formula."""
    if isinstance(written, str) and written not in scope.visible and not isinstance(target.spec, Numeric):
        with suppress(RollerError):
            return target.spec.parse(written)
    return None


def named_field(written: object, scope: Scope) -> Reference | None:
    """The field that this is the whole name of, if it is one."""
    if isinstance(written, str) and re.fullmatch(rf"{TARGET}\.{_WORD}", written, re.IGNORECASE):
        return scope.find(written)
    return Reference(field) if isinstance(written, str) and (field := namesake(written, scope.visible)) else None

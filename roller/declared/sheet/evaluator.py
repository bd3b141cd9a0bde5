"""Works out what a character's fields, and formulas over them, come to."""

from collections.abc import Mapping
from typing import Any

from roller.declared.sheet.field import TARGET, TOTALS, Field, Reference, SheetFormula
from roller.errors import RollerError, quoted
from roller.mechanics.tabletop import Tabletop
from roller.play.character import Character, Row

Holder = Character | Row
"""What a field's value belongs to."""

_LARGEST = 10**15


class FieldEvaluator:
    """Works out a character's fields at one moment, from the side of one `row` and one `target`.

    Each value is cached, so make a new evaluator after the character has changed.
    """

    def __init__(
        self, holder: Holder, target: Holder | None = None, known: dict[tuple[Field, str], int] | None = None
    ) -> None:
        self.character = holder.character if isinstance(holder, Row) else holder
        self.row = holder if isinstance(holder, Row) else None
        self.target = target
        self._known = {} if known is None else known

    def at(self, holder: Holder, target: Holder | None = None) -> "FieldEvaluator":
        """Return an evaluator for another row or target. For the same character, it shares this one's cache."""
        character = holder.character if isinstance(holder, Row) else holder
        return FieldEvaluator(holder, target, self._known if character is self.character else None)

    def holder(self, reference: Reference) -> Holder:
        """Return the row or the character whose field a reference means."""
        if reference.through == TARGET:
            return self.target or self.character
        if reference.field.parent:
            return self.row or self.character
        return self.character

    def path(self, reference: Reference) -> str:
        """Return the path at which a field is stored, such as "weapons/3/harm"."""
        holder = self.holder(reference)
        name = str(reference.field.name)
        return holder.path(name) if isinstance(holder, Row) else name

    def value(
        self,
        formula: SheetFormula,
        table: Tabletop | None = None,
        label: str = "",
        rolled: Mapping[str, int] | None = None,
    ) -> int:
        """Work out a formula.

        `rolled` holds a rule's steps and inputs. With a `table`, its dice add a line under `label`.
        """
        names = {**(rolled or {}), **{name: self.number(each) for name, each in formula.references.items()}}
        words = {name: self.stored(each) for name, each in formula.compared.items()}
        parsed = formula.parsed
        if formula.throws_dice and (dice := formula.dice):
            parsed = formula.parse_with_dice({name: self.stored(each) or "0" for name, each in dice.items()})
        value = parsed.value(names, table, label, words)
        if abs(value) > _LARGEST:
            raise RollerError(f"{formula.what} comes to more than {_LARGEST:,}, which is the limit.")
        return value

    def number(self, reference: Reference) -> int:
        """Return what a field, or a total over a list, is worth in a formula."""
        field, through = reference
        is_total = through in TOTALS
        if through == TARGET and isinstance(self.target, Character):
            return self.at(self.target).number(Reference(field))
        key = (field, through if is_total else self.path(reference) + "/")  # the slash keeps a path apart from a total
        if key not in self._known:
            self._known[key] = self._total(field, through) if is_total else self.at(self.holder(reference))._own(field)
        return self._known[key]

    def stored(self, reference: Reference) -> Any:
        """Return a field's stored value. A choice that the sheet has lost is refused, and not played as another."""
        path = self.path(reference)
        holder = self.holder(reference)
        character = holder.character if isinstance(holder, Row) else holder
        if path in character.unfit:
            label = reference.field.spec.label
            lost = quoted(character.kept[path])
            raise RollerError(f"{label} was {lost}, which the sheet no longer has. Pick it again, under Edit.")
        return character.fields[path]

    def shown(self, reference: Reference) -> str:
        """Return a field's value as the sheet shows it."""
        field = reference.field
        if reference.through in TOTALS:
            return str(self.number(reference))
        return field.spec.show(self.number(reference) if field.formula else self.stored(reference))

    def _total(self, field: Field, function: str) -> int:
        rows = self.character.rows((field.parent or field).name)
        numbers = [self.at(row).number(Reference(field)) if field.parent else 1 for row in rows]
        if function == "count":
            return sum(map(bool, numbers))
        if function == "sum":
            return sum(numbers)
        return max(numbers, default=0) if function == "max" else min(numbers, default=0)

    def _own(self, field: Field) -> int:
        if field.kind == "is" and field.formula:
            return self.value(field.formula)
        stored = self.stored(Reference(field))
        if field.kind == "dice":
            return int(bool(stored))
        if field.choice_fields:
            return self.number(Reference(field.choice_fields[stored]))
        return max(0, min(stored, self.value(field.formula))) if field.formula else field.input.number(stored)

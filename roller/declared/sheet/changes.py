"""What a move or a roll does to the sheet: it sets fields, and adds rows."""

from collections.abc import Mapping
from typing import Any

from roller.declared.rule.binding import literal_value
from roller.declared.sheet.book import RolledText, SheetBook
from roller.declared.sheet.evaluator import FieldEvaluator, Holder
from roller.declared.sheet.field import TARGET, Field, Reference, SheetFormula
from roller.declared.sheet.formulas import named_field, read_formula
from roller.declared.sheet.scope import Scope, column_of
from roller.declared.yaml.nodes import list_of, map_of, mistake, text_of
from roller.dice.notation.syntax import DASHES
from roller.mechanics.inputs import Input, Numeric
from roller.mechanics.mechanic import Mechanic
from roller.mechanics.numbers import signed
from roller.mechanics.tabletop import Tabletop
from roller.play.fight.proposals import OtherCharacter
from roller.play.rows import RowRolls, finish_row, write_text
from roller.play.wording import row_name


class NewValue:
    """What a field is to become: a `fixed` choice, a `text` that may be rolled, another field's, or a `formula`.

    A formula may use the fields, dice, and the steps and inputs of the move's rule.
    """

    def __init__(self, field: Field, written: object, scope: Scope, rule: Mechanic | None, book: SheetBook) -> None:
        name = field.name
        if field.kind == "is":
            raise mistake(
                written, f"{name} is worked out, so a move cannot change it. Change a field that it comes from."
            )
        if field.is_list:
            raise mistake(written, f"{name} is a list, which a move cannot change. Add a row with add: {{{name}: …}}.")
        self.field = field
        self.fixed: Any = None
        self.text: RolledText | None = None
        self.formula: SheetFormula | None = None
        self.source = named_field(written, scope)
        if field.kind == "text":
            written = written if written == "" else text_of(written, name)
            source = self.source
            copies_field = source and not source.field.is_list and (source.through or written in scope.visible)
            if not copies_field:
                self.source = None
                self.text = RolledText(written, book)
            return
        if isinstance(written, str) and ("[[" in written or "](" in written):
            self.source = None
            self.text = RolledText(written, book)
            return
        self.fixed = literal_value(written, field.input, scope.visible)
        if field.kind == "choices":
            if self.fixed is not None or not (self.source and self.source.field.kind == "choices"):
                self.source = None
                self.fixed = field.spec.read(name, written)
            return
        if field.kind == "dice" and self.source and self.source.field.kind == "dice":
            return
        self.source = None
        if self.fixed is None:
            self.formula = read_formula(written, name, scope, rule)

    @property
    def references(self) -> list[Reference]:
        """The fields that the value comes from."""
        if self.source:
            return [self.source]
        return self.formula.fields if self.formula else []

    @property
    def uses_target(self) -> bool:
        return any(each.through == TARGET for each in self.references)

    @property
    def reads_private_field(self) -> bool:
        return any(each.field.is_private for each in self.references)

    def write(self, holder: Holder, evaluator: FieldEvaluator, table: Tabletop, rolled: Mapping[str, int]) -> Any:
        """Set the field, and return the value that was wanted, which the field's range may have cut short."""
        name = str(self.field.name)
        wanted = self.fixed
        if self.text:
            write_text(holder, name, self.text.roll(table), table)
        elif self.source:
            write_text(holder, name, evaluator.shown(self.source), table)
        else:
            if self.formula:
                number = evaluator.value(self.formula, table, self.field.spec.label, rolled)
                wanted = number if isinstance(self.field.spec, Numeric) else self.field.input.nearest(number)
            holder.put(name, wanted)
            builds_on_itself = self.formula and Reference(self.field, TARGET) in self.formula.fields
            if isinstance(holder, OtherCharacter) and not builds_on_itself:
                holder[name] = holder[name]  # so that it is proposed as this very value, and not as a difference
        return holder[name] if wanted is None else wanted


class FieldChange:
    """A change to one field, as written under `set`."""

    def __init__(self, name: str, written: object, scope: Scope, rule: Mechanic | None, book: SheetBook) -> None:
        self.reference = scope.find(name)
        if isinstance(written, str) and _looks_like_a_difference(written, self.reference.field.spec):
            formula = f"{name} {'+' if written[0] == '+' else '-'} {written[1:].strip()}"
            raise mistake(written, f"A move gives a field's new value, not the difference. Write {name}: {formula}.")
        # A list, as a RowAddition's is, so that a move can look through either.
        self.values = [NewValue(self.reference.field, written, scope, rule, book)]
        field, through = self.reference
        names_private_row = bool(through and field.parent and field.parent.columns["name"].is_private)
        self.is_private = field.is_private or names_private_row
        self.uses_target = self.reference.through == TARGET or self.values[0].uses_target

    def make(self, evaluator: FieldEvaluator, table: Tabletop, rolled: Mapping[str, int]) -> str:
        """Apply the change, and return it in words, or nothing if the field was to stay as it is.

        `rolled` holds the rule's steps and inputs.
        """
        field = self.reference.field
        owner = evaluator.holder(self.reference)
        spec = field.spec
        before = owner[field.name]
        label = f"{row_name(owner)}: {spec.label}" if self.reference.through else spec.label
        wanted = self.values[0].write(owner, evaluator, table, rolled)
        after = owner[field.name]
        if isinstance(owner, OtherCharacter) and not owner.id and field.name in owner.by:  # nobody's value is known
            return f"{label} {signed(wanted - before)}" if wanted != before else ""
        if after != before and field.kind == "text":
            return f"{label}: {after or 'cleared'}"
        if after != before:
            return f"{label} {spec.show(before)} → {spec.show(after)}"
        if wanted != before:
            return f"{label} can go no {'higher' if wanted > before else 'lower'} than {spec.show(before)}"
        return ""


class RowAddition:
    """A new row, as written under `add`: its fields, or its name alone."""

    def __init__(
        self, rows: Field, written: object, scope: Scope, rule: Mechanic | None, book: SheetBook, rolls: RowRolls
    ) -> None:
        self.rows = rows
        self.rolls = rolls
        given = written if isinstance(written, dict) else {"name": written}
        self.values = [NewValue(column_of(rows, name, name), value, scope, rule, book) for name, value in given.items()]
        self.is_private = any(each.is_private for each in (rows, *(value.field for value in self.values)))
        self.uses_target = any(value.uses_target for value in self.values)

    def make(self, evaluator: FieldEvaluator, table: Tabletop, rolled: Mapping[str, int]) -> str:
        """Add the row, and return that in words."""
        for value in self.values:  # totals are taken before the row is there to count
            if value.formula:
                for reference in value.formula.references.values():
                    evaluator.number(reference)
        row = evaluator.character.add(self.rows.name)
        for value in sorted(self.values, key=lambda each: each.field.formula is not None):  # a track after its length
            value.write(row, evaluator, table, rolled)
        finish_row(row, [value.field.name for value in self.values], self.rolls, table)
        return f"Added to {evaluator.character.lists[self.rows.name].title}: {row_name(row)}"


Effect = FieldChange | RowAddition


def read_effects(
    key: str, written: object, scope: Scope, rule: Mechanic | None, book: SheetBook, rolls: RowRolls
) -> list[Effect]:
    """Read the changes under `add`, `set` or an outcome. An outcome may have `add` and `set` under it."""
    effects: list[Effect] = []
    for name, value in map_of(written, key, "{items: Rope}" if key == "add" else "{health: health - 1}").items():
        if key == "add":
            rows = scope.list_named(name, name)
            several = list_of(value)
            effects += [RowAddition(rows, each, scope, rule, book, rolls) for each in several]
        elif name.lower() in ("add", "set") and isinstance(value, dict):
            effects += read_effects(name.lower(), value, scope, rule, book, rolls)
        else:
            effects.append(FieldChange(name, value, scope, rule, book))
    return effects


def _looks_like_a_difference(written: str, spec: Input) -> bool:
    """Return whether a value is surely meant as a difference: `+1`, or `-1` where the field cannot go below 0."""
    if not isinstance(spec, Numeric):
        return False
    return written.startswith("+") or (spec.low >= 0 and written.startswith(("-", *DASHES)))

"""The fields that one place in a sheet can name, and the errors for names that it cannot."""

from collections.abc import Iterable, Mapping
from types import MappingProxyType
from typing import NamedTuple

from roller.declared.sheet.field import TARGET, Field, Reference
from roller.declared.yaml.nodes import mistake
from roller.errors import quoted, unknown_name_error

CHARACTERS_WORD = "characters"  # what `at` says for a move that is aimed at a character
EACH = "each"  # in a move for the fields under a heading, the one whose tile it is


class Scope(NamedTuple):
    """The fields that a formula can name.

    Those of one of the `rows` hide the sheet's `named` fields. `target` is the list that a move is aimed at,
    or the characters as a list. A move of the GM's cannot name the `withheld` fields, which are a character's.
    """

    named: Mapping[str, Field]
    rows: Field | None = None
    target: Field | None = None
    each: Field | None = None
    withheld: Mapping[str, Field] = MappingProxyType({})

    @property
    def visible(self) -> dict[str, Field]:
        """The fields that can be named without a dot."""
        inner = dict(self.rows.columns) if self.rows else {}
        if self.each:
            inner[EACH] = self.each
        hidden = {name.lower() for name in inner}
        return {name: field for name, field in self.named.items() if name.lower() not in hidden} | inner

    def find(self, name: str, where: object = None) -> Reference:
        """Resolve a field's name or `target.field`, in any letter case. An error points at `where`, or at the name."""
        where = name if where is None else where
        owner, dot, short = name.partition(".")
        if not dot:
            if field := find_field(name, self.visible):
                return Reference(field)
            self.explain_unknown(name, where)
            raise mistake(where, str(unknown_name_error("field", name, self.visible)))
        if owner.lower() == TARGET:
            if not self.target:
                raise mistake(where, f"Only an aimed move has a {TARGET}. Give the move at, with the name of a list.")
            field = column_of(self.target, short, where)
            if field.is_private and not field.parent:
                raise mistake(where, f"{field.name} is private, so only its owner's own moves can use it.")
            return Reference(field, TARGET)
        rows = self.list_named(owner, where)
        field = column_of(rows, short, where)
        if rows is not self.rows:
            fix = f"{TARGET}.{short}"
            if rows is not self.target:
                fix = f"sum({name}) for a total, or {fix} in a move with at: {owner}"
            raise mistake(where, f"{name} does not say which row. Write {fix}.")
        return Reference(field)

    def list_named(self, name: str, where: object) -> Field:
        """Return the list of this name, or raise an error at `where`."""
        lists = {key: field for key, field in self.named.items() if field.is_list}
        if found := find_field(name, lists):
            return found
        self._refuse_withheld(name, where)
        if find_field(name, self.named):
            raise mistake(where, f"{name} is not a list, so it has no rows. Give it rows, or name a list.")
        refuse_old_name(name, self.named.values(), where)
        raise mistake(where, str(unknown_name_error("list", name, lists)))

    def explain_unknown(self, name: str, where: object) -> None:
        """Raise an error if an unknown name is a field's old name, or belongs to the rows of a list."""
        refuse_old_name(name, self.visible.values(), where)
        if self.target and find_field(name, self.target.columns):
            owner = "character" if self.target.name == CHARACTERS_WORD else "row"
            raise mistake(where, f"{name} belongs to the {owner} that this move is aimed at. Write {TARGET}.{name}.")
        self._refuse_withheld(name, where)
        for rows in self.named.values():
            if find_field(name, rows.columns):
                fix = f"Use it in a move with for: {rows.name}, or write sum({rows.name}.{name}) for its total."
                raise mistake(where, f"{name} belongs to each row of {rows.name}. {fix}")

    def _refuse_withheld(self, name: str, where: object) -> None:
        if find_field(name, self.withheld):
            fix = f"Use a field of the scene, or give the move at: characters and write {TARGET}. before a field."
            raise mistake(where, f"{name} is a character's, and the GM has no character. {fix}")


def find_field(name: str, fields: Mapping[str, Field]) -> Field | None:
    """Return the field of this name, in any letter case."""
    return fields.get(name) or next((field for known, field in fields.items() if known.lower() == name.lower()), None)


def column_of(rows: Field, name: str, where: object) -> Field:
    """Return a field of a list's rows, or raise an error at `where`."""
    if field := find_field(name, rows.columns):
        return field
    refuse_old_name(name, rows.columns.values(), where)
    raise mistake(where, str(unknown_name_error(f"field of {rows.name},", name, rows.columns)))


def refuse_old_name(name: str, fields: Iterable[Field], where: object) -> None:
    """Raise an error if a name is one that a field had before it was renamed."""
    for field in fields:
        if name.lower() in map(str.lower, field.was):
            place = f"under {field.parent.name if field.parent else field.heading}"
            fix = f"Write {field.name} in its place on this line, and wherever else the sheet uses it."
            raise mistake(where, f"{quoted(name)} is now {field.name}, {place}. {fix}")

"""Which of a character's fields are left out of a live table and of an ordinary link.

A name is that of a field, of a whole list, or "list/field". It is in lower case, and matches in any case.
"""

from roller.play.board import Sheet
from roller.play.character import NOTES, Character
from roller.play.limits import PRIVATE_FIELD
from roller.play.renames import earlier_names

ALWAYS_PRIVATE = (NOTES.key, "notes")
"""The notes that every character has, and a sheet's own field or list of that name."""

PRIVATE_CHANGE = "A private field changes"
"""All that the log says of a change to one."""


def private_fields(sheet: Sheet) -> list[str]:
    """The names of a sheet's private fields. A field that is private under one of its names is so under them all.

    A renamed field's value is stored under its earlier name as well.
    """
    private = {name.lower() for name in (*ALWAYS_PRIVATE, *sheet.private)}
    for path in (*sheet.was, *sheet.private):
        names = _every_name(sheet, path)
        if private & names:
            private |= names
    return sorted(private)


def private_record(sheet: Sheet, character: Character) -> dict[str, str]:
    """Return what a character stores of which of its fields are private.

    A value stays stored after a host removes its field, or the `was` that named it. Then only this keeps it private.
    """
    names = set(private_fields(sheet)) - set(ALWAYS_PRIVATE)
    earlier = set(str(character.kept.get(PRIVATE_FIELD, "")).split())
    if not (names or earlier):
        return {}
    on_sheet = {name.lower() for name in (*character.singles, *character.lists)}
    on_sheet |= {f"{key}/{name}".lower() for key, group in character.lists.items() for name in group.fields}
    return {PRIVATE_FIELD: " ".join(sorted(names | (earlier - on_sheet)))}


def _every_name(sheet: Sheet, path: str) -> set[str]:
    """Return a field's path under each name that it, and its list if it has one, have had."""
    list_key, _, name = path.rpartition("/")
    names = {each.lower() for each in (name, *earlier_names(sheet.was, path))}
    if not list_key:
        return names
    return {f"{key}/{each}" for key in _every_name(sheet, list_key) for each in names}

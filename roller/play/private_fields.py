"""Which of a character's fields stay on its device, and are never sent to a live table.

A name is that of a field, of a whole list, or "list/field". It is in lower case, and matches in any case.
"""

from roller.play.board import Sheet
from roller.play.character import NOTES
from roller.play.renames import earlier_names

ALWAYS_PRIVATE = (NOTES.key, "notes")
"""The notes that every character has, and a sheet's own field or list of that name."""


def private_fields(sheet: Sheet) -> list[str]:
    """The names of a sheet's private fields, with their earlier names.

    A character that has not been opened since a field was renamed still stores its value under the earlier name.
    """
    names = set(ALWAYS_PRIVATE)
    for name in sheet.was:
        if name.lower() in ALWAYS_PRIVATE:
            names.update(earlier.lower() for earlier in earlier_names(sheet.was, name))
    return sorted(names)

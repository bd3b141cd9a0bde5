"""A character as a stored record, and back."""

from collections import Counter
from typing import Any

from roller.errors import RollerError, quoted
from roller.mechanics.inputs import Values
from roller.play.catalogue import Catalogue
from roller.play.character import MAX_ROWS, Character
from roller.play.records import VERSION, CharacterRecord, check_record

_PLAIN = {str, int, float, bool, type(None)}


def character_record(character: Character) -> CharacterRecord:
    return {"version": VERSION, "id": character.id, "game": character.game, "fields": character.stored}


def check_character(record: Any) -> None:
    """Asks nothing of the game or its sheet, which a host may have changed, and another site may not have."""
    check_record(record, {"game": str, "fields": dict})
    check_fields(record["fields"])
    check_rows(record["fields"])


def check_rows(fields: Values) -> None:
    if len(fields) > MAX_ROWS:
        rows = {path.rpartition("/")[0] for path in fields if "/" in path}
        for key, count in Counter(row.partition("/")[0] for row in rows).items():
            if count > MAX_ROWS:
                raise RollerError(f"Its list {quoted(key)} is past the limit of {MAX_ROWS} rows. Remove some.")


def check_fields(fields: Values) -> None:
    if not _PLAIN.issuperset(map(type, fields.values())):
        path = next(path for path, value in fields.items() if type(value) not in _PLAIN)
        raise RollerError(f"Its field {quoted(path)} is not a number, a text, true or false.")


def read_character(games: Catalogue, record: Any) -> Character:
    check_character(record)
    return games.sheet(record["game"]).character(record["id"], record["fields"])

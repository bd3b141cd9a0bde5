"""Everything that a browser keeps for this rulebook, as one file and back."""

import json
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from roller.errors import RollerError
from roller.play.catalogue import Catalogue
from roller.play.character import new_id
from roller.play.character_records import read_character
from roller.play.records import (
    VERSION,
    Record,
    check_entry,
    check_preference,
    check_shape,
    check_version,
)

FORMAT = "roller-rulebook"


def _kinds(games: Catalogue) -> dict[str, tuple[str, Callable[[Any], object]]]:
    """The kind in a storage key, to the file's list of such records and their check."""
    return {
        "character": ("characters", partial(read_character, games)),
        "log": ("log", check_entry),
        "preference": ("preferences", check_preference),
    }


def export(games: Catalogue, readable: Mapping[str, Record], unreadable: Mapping[str, str]) -> Record:
    """What cannot be read travels as text, so that a later version still gets it and this file still imports."""
    file: Record = {"format": FORMAT, "version": VERSION} | {section: [] for section, _ in _kinds(games).values()}
    file["unreadable"] = dict(unreadable)
    for key, record in sorted(readable.items()):
        try:
            section, check = _kinds(games)[key.partition(":")[0]]
            check(record)
            file[section].append(record)
        except (KeyError, RollerError):
            file["unreadable"][key] = json.dumps(record)
    return file


def records_to_add(
    games: Catalogue, file: Any, readable: Mapping[str, Record], unreadable: Mapping[str, str]
) -> dict[str, Record | str]:
    """What an import stores, by key. It replaces nothing: a character that has changed here arrives as a copy."""
    _check_file(games, file)
    present = {*readable, *unreadable}
    added: dict[str, Record | str] = {key: text for key, text in file["unreadable"].items() if key not in present}
    sheets = [(record.get("game"), record.get("fields")) for record in readable.values()]
    for kind, (section, _) in _kinds(games).items():
        for record in file[section]:
            key = f"{kind}:{record['id']}"
            if key not in present and key not in added:
                added[key] = record
            elif kind == "character" and (record["game"], record["fields"]) not in sheets:
                identity = new_id()
                added[f"{kind}:{identity}"] = record | {"id": identity}
    return added


def _check_file(games: Catalogue, file: Any) -> None:
    if not isinstance(file, dict) or file.get("format") != FORMAT:
        raise RollerError("This is not a rulebook export. Choose a file made by Export everything.")
    where = "This file"
    try:
        check_version(file)
        check_shape(file, {section: list for section, _ in _kinds(games).values()} | {"unreadable": dict})
        check_shape(file["unreadable"], dict.fromkeys(file["unreadable"], str))
        for section, check in _kinds(games).values():
            for number, record in enumerate(file[section], 1):
                where = f'Item {number} of "{section}"'
                check(record)
    except RollerError as error:
        raise RollerError(f"{where} cannot be read. {error} Mend the file, or export it again.") from None

"""The records that a browser stores, and the checks that each must pass. docs/guide/saved-data.md describes them."""

import time
from collections.abc import Mapping, Sequence
from typing import Any, TypedDict

from roller.dice.rolling import Thrown
from roller.errors import RollerError, quoted
from roller.play.character import ID, new_id

VERSION = 1

Record = dict[str, Any]
"""A record of any kind, which has not been checked."""


class CharacterRecord(TypedDict):
    version: int
    id: str
    game: str
    fields: dict[str, Any]


class Undo(TypedDict):
    character: str
    game: str
    changes: dict[str, list[Any]]


class LoggedDie(TypedDict):
    die: str
    face: int
    kept: bool


class LogEntry(TypedDict):
    """`again` is the request that repeats it."""

    version: int
    id: str
    time: int
    who: str
    what: str
    verdict: str
    lines: list[str]
    dice: list[LoggedDie]
    again: Record | None
    undo: Undo | None
    undone: bool


_MOST_LINES = 14
_LONGEST_LINE = 300
_MOST_DICE = 30
_NOTHING = type(None)
_ENTRY = {"time": int, "who": str, "what": str, "verdict": str, "lines": list, "dice": list}
_ENTRY_EXTRAS = {"again": (dict, _NOTHING), "undo": (dict, _NOTHING), "undone": bool}


def log_entry(
    who: str,
    what: str,
    verdict: str = "",
    lines: Sequence[str] = (),
    dice: Sequence[Thrown] = (),
    *,
    again: Record | None = None,
    undo: Undo | None = None,
) -> LogEntry:
    """Long rolls are cut short, so that a full log always fits in a browser's storage."""
    if len(lines) > _MOST_LINES:
        lines = [*lines[: _MOST_LINES - 4], f"… {len(lines) - _MOST_LINES + 1} more steps …", *lines[-3:]]
    return {
        "version": VERSION,
        "id": new_id(),
        "time": time.time_ns() // 1_000_000,
        "who": who,
        "what": what,
        "verdict": verdict,
        "lines": [line if len(line) <= _LONGEST_LINE else f"{line[:250]} … {line[-40:]}" for line in lines],
        "dice": [{"die": die.die, "face": die.face, "kept": die.kept} for die in dice if len(dice) <= _MOST_DICE],
        "again": again,
        "undo": undo,
        "undone": False,
    }


def check_entry(record: Any) -> None:
    check_record(record, _ENTRY | _ENTRY_EXTRAS)
    if not 0 <= record["time"] < 10**14:
        raise RollerError('Its "time" is not a date.')
    if not all(isinstance(line, str) for line in record["lines"]):
        raise RollerError('Its "lines" are not all text.')
    for die in record["dice"]:
        check_shape(die, {"die": str, "face": int, "kept": bool})
    if record["undo"]:
        check_shape(record["undo"], {"character": str, "game": str, "changes": dict})
        if not all(isinstance(change, list) and len(change) == 2 for change in record["undo"]["changes"].values()):
            raise RollerError('Its "changes" are not all pairs of before and after.')


def check_preference(record: Any) -> None:
    check_version(record)
    check_shape(record, {"id": str, "values": dict})
    if not all(isinstance(value, str) for value in record["values"].values()):
        raise RollerError('Its "values" are not all text.')


def check_version(record: Any) -> None:
    check_shape(record, {"version": int})
    if record["version"] > VERSION:
        raise RollerError(f"It is version {record['version']}, from a newer rulebook. Update this site to open it.")
    if record["version"] != VERSION:
        raise RollerError(f"It claims version {record['version']}, which does not exist.")


def check_shape(record: Any, shape: Mapping[str, Any]) -> None:
    if not isinstance(record, dict):
        raise RollerError("It is not a JSON object.")
    for key, kind in shape.items():
        if key not in record or not isinstance(record[key], kind):
            raise RollerError(f'Its "{key}" is missing or of the wrong kind.')


def check_record(record: Any, shape: Mapping[str, Any]) -> None:
    check_version(record)
    check_shape(record, {"id": str, **shape})
    if not ID.fullmatch(record["id"]):
        raise RollerError(f"Its id {quoted(record['id'])} is not 1 to 32 small letters and digits.")

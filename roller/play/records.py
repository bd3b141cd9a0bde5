"""The records that a browser stores, as Python makes and takes them. docs/guide/saved-data.md describes them."""

import os
import re
import time
from collections.abc import Mapping, Sequence
from typing import Any, NotRequired, TypedDict

from roller.dice.rolling import Thrown
from roller.errors import RollerError, quoted
from roller.mechanics.inputs import Input, Values

VERSION = 2
ID = re.compile(r"[a-z0-9]{1,32}")

Record = dict[str, Any]
"""A record of any kind, which has not been checked."""


class CharacterRecord(TypedDict):
    version: int
    id: str
    game: str
    fields: dict[str, Any]


class SceneRecord(TypedDict):
    """What belongs to the whole table, such as the enemies. Its `id` is the game's."""

    version: int
    id: str
    fields: dict[str, Any]


class Undo(TypedDict):
    """Each change is a path's value before and after. With no `character`, only the scene changed."""

    character: str
    game: str
    changes: dict[str, list[Any]]
    scene: NotRequired[dict[str, list[Any]]]


class LoggedDie(TypedDict):
    die: str
    face: int
    kept: bool


class LogEntry(TypedDict):
    """`again` is the request that repeats it, and `against` the difficulty that it would use, in words."""

    version: int
    id: str
    time: int
    game: str
    who: str
    what: str
    verdict: str
    lines: list[str]
    dice: list[LoggedDie]
    typed: bool
    again: Record | None
    against: str
    undo: Undo | None
    undone: bool


_MOST_LINES = 14
_LONGEST_LINE = 300
_MOST_DICE = 30


def new_id() -> str:
    """Sorts by time, and differs between tabs."""
    return f"{time.time_ns() // 1_000_000:011x}{os.urandom(4).hex()}"


def log_entry(
    who: str,
    what: str,
    verdict: str = "",
    lines: Sequence[str] = (),
    dice: Sequence[Thrown] = (),
    *,
    game: str = "",
    typed: object = False,
    again: Record | None = None,
    against: str = "",
    undo: Undo | None = None,
) -> LogEntry:
    """Long rolls are cut short, so that a full log always fits in a browser's storage."""
    if len(lines) > _MOST_LINES:
        lines = [*lines[: _MOST_LINES - 4], f"… {len(lines) - _MOST_LINES + 1} more steps …", *lines[-3:]]
    return {
        "version": VERSION,
        "id": new_id(),
        "time": time.time_ns() // 1_000_000,
        "game": game,
        "who": who,
        "what": what,
        "verdict": verdict,
        "lines": [line if len(line) <= _LONGEST_LINE else f"{line[:250]} … {line[-40:]}" for line in lines],
        "dice": [{"die": die.die, "face": die.face, "kept": die.kept} for die in dice if len(dice) <= _MOST_DICE],
        "typed": bool(typed),
        "again": again,
        "against": against,
        "undo": undo,
        "undone": False,
    }


def challenge_text(specs: Mapping[str, Input], values: Values) -> str:
    """What the GM set for a roll, such as "DC 11"."""
    set_by_gm = {name: spec for name, spec in specs.items() if spec.challenge and values.get(name) is not None}
    return ", ".join(f"{spec.label} {spec.show(values[name])}" for name, spec in set_by_gm.items())


def check_version(record: Any) -> None:
    """A link may carry a character of any released version, since all of them have one shape."""
    check_shape(record, {"version": int})
    if record["version"] > VERSION:
        raise RollerError(f"It is version {record['version']}, from a newer rulebook. Update this site to open it.")
    if record["version"] < 1:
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

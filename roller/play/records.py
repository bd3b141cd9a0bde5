"""The records that a browser stores, as Python makes and takes them. docs/guide/saved-data.md describes them.

web/storage/formats.js checks every record, whether stored, imported, linked or heard, before Python sees it.
"""

import os
import time
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NotRequired, TypedDict

from roller.dice.rolling.pool_roll import Thrown
from roller.mechanics.inputs import Input, Values

VERSION = 2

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
    """What takes a change back: each path's value before and after. With no `character`, only the scene changed.

    The page adds a `seat` if that scene was a live table's.
    """

    character: str
    game: str
    changes: dict[str, list[Any]]
    scene: NotRequired[dict[str, list[Any]]]
    seat: NotRequired[str]


class LoggedDie(TypedDict):
    die: str
    face: int
    kept: bool


class Luck(TypedDict):
    """A roll's chance of success, from 0 to 1, and whether it succeeded."""

    chance: float
    won: bool


class LogEntry(TypedDict):
    """One line of the log. `again` is the request that repeats it, and `against` its difficulty in words."""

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
    luck: NotRequired[Luck]


_MOST_LINES = 14
_LONGEST_LINE = 300
_MOST_DICE = 30


def new_id() -> str:
    """Sorts by time, and differs between tabs."""
    return f"{time.time_ns() // 1_000_000:011x}{os.urandom(4).hex()}"


def id_after(earlier: Iterable[str]) -> str:
    """A new id that sorts after these, even if they were made in the same instant or by a clock that runs fast."""
    fresh = new_id()
    alike = (each for each in earlier if len(each) == len(fresh) and not each.strip("0123456789abcdef"))
    last = max(alike, default="")
    return fresh if fresh > last else f"{int(last[:11], 16) + 1:011x}{fresh[11:]}"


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
    most_lines: int = _MOST_LINES,
) -> LogEntry:
    """Long rolls are cut short, so that a full log always fits in a browser's storage."""
    if len(lines) > most_lines:
        lines = [*lines[: most_lines - 4], f"… {len(lines) - most_lines + 1} more steps …", *lines[-3:]]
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

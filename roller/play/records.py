"""The records that a browser stores, as Python makes and takes them. docs/guide/saved-data.md describes them.

web/storage/formats.js checks every record, whether stored, imported, linked or received, before Python sees it.
"""

import os
import time
from collections.abc import Iterable, Sequence
from typing import Any, NotRequired, TypedDict

from roller.dice.rolling.pool_roll import RolledDie
from roller.play.limits import ID_RANDOM_DIGITS, ID_TIME_DIGITS, MAX_LOGGED_DICE

VERSION = 2

Record = dict[str, Any]
"""A record of any kind, which has not been checked."""


class CharacterRecord(TypedDict):
    version: int
    id: str
    game: str
    fields: dict[str, Any]


class SceneRecord(TypedDict):
    """The fields shared by the whole table, such as the enemies. Its `id` is the game's."""

    version: int
    id: str
    fields: dict[str, Any]


class Undo(TypedDict):
    """The data that undoes a change: each path's value before and after. With no `character`, only the scene changed.

    The page adds a `seat` if that scene was a live table's. `proposed_to` names the characters that were offered a
    change, which only their owners can undo once they have accepted it.
    """

    character: str
    game: str
    changes: dict[str, list[Any]]
    scene: NotRequired[dict[str, list[Any]]]
    seat: NotRequired[str]
    proposed_to: NotRequired[list[str]]


class Proposal(TypedDict):
    """A change to the character `to`, which waits for its owner to accept it. Its `id` is its move's log entry's.

    Numbers move `by` a difference, so that it still fits a sheet that has changed since. Other fields get `values`.
    """

    id: str
    game: str
    to: str
    who: str
    what: str
    by: dict[str, float]
    values: dict[str, Any]


class Guest(TypedDict):
    """A player's sheet at a live table. Their card goes by their `seat`, whichever character they have open."""

    seat: str
    sheet: CharacterRecord


class LoggedDie(TypedDict):
    die: str
    face: int
    kept: bool


class Luck(TypedDict):
    """A roll's chance of success, from 0 to 1, and whether it succeeded."""

    chance: float
    won: bool


class LogEntry(TypedDict):
    """One line of the log. `again` is the request that repeats it, and `against` its difficulty in words.

    A `private` one shows the value of a private field, so it is shared only if the player sends it. The page marks one
    as `secret` if it comes from a secret of the GM's edition. That is not shared either, nor exported.
    """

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
    private: NotRequired[bool]
    secret: NotRequired[bool]


LOG_LIMIT = 200  # the entries that a device keeps
MAX_LINES = 14
_MAX_LINE_LENGTH = 300


def new_id() -> str:
    """Make a record id that sorts by time, and differs between tabs."""
    return _id_at(time.time_ns() // 1_000_000)


def id_after(earlier: Iterable[str]) -> str:
    """Make an id that sorts after these, even if they were made in the same instant or by a clock that runs fast."""
    fresh = new_id()
    same_format = (each for each in earlier if len(each) == len(fresh) and not each.strip("0123456789abcdef"))
    last = max(same_format, default="")
    if fresh > last:
        return fresh
    return _id_at(int(last[:ID_TIME_DIGITS], 16) + 1)


def _id_at(milliseconds: int) -> str:
    return f"{milliseconds:0{ID_TIME_DIGITS}x}{os.urandom(ID_RANDOM_DIGITS // 2).hex()}"


def log_entry(
    who: str,
    what: str,
    verdict: str = "",
    lines: Sequence[str] = (),
    dice: Sequence[RolledDie] = (),
    *,
    game: str = "",
    typed: object = False,
    again: Record | None = None,
    against: str = "",
    undo: Undo | None = None,
    most_lines: int = MAX_LINES,
) -> LogEntry:
    """Make a log entry. Long rolls are shortened, so that a full log always fits in a browser's storage."""
    dice = [die for die in dice if not die.is_copy]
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
        "lines": [line if len(line) <= _MAX_LINE_LENGTH else f"{line[:250]} … {line[-40:]}" for line in lines],
        "dice": [{"die": die.die, "face": die.face, "kept": die.kept} for die in dice if len(dice) <= MAX_LOGGED_DICE],
        "typed": bool(typed),
        "again": again,
        "against": against,
        "undo": undo,
        "undone": False,
    }

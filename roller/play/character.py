"""A character: one flat map from field paths to values, such as "flesh" or "enemies/3/name".

Being flat, any change is a small difference between two maps, which is all that undo needs to keep.
"""

import os
import re
import time
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from roller.errors import RollerError, quoted
from roller.mechanics.inputs import Input, Values, Words

MAX_ROWS = 100
ID = re.compile(r"[a-z0-9]{1,32}")
NAME = Words("Name")

Changes = dict[str, list[Any]]  # path to [before, after]; None is a field that is not there


class Group(NamedTuple):
    """A part of a sheet. With `item`, the name of one row, it is a list whose rows each have these fields."""

    key: str
    title: str
    fields: Mapping[str, Input]
    item: str = ""


def new_id() -> str:
    """Sorts by time, and differs between tabs."""
    return f"{time.time_ns() // 1_000_000:011x}{os.urandom(4).hex()}"


class Character:
    def __init__(self, identity: str, game: str, groups: Sequence[Group], fields: Values) -> None:
        self.id = identity
        self.game = game
        self.lists = {group.key: group for group in groups if group.item}
        self.singles = {"name": NAME} | {name: spec for g in groups if not g.item for name, spec in g.fields.items()}
        self.fields: dict[str, Any] = {name: spec.default for name, spec in self.singles.items()}
        for path, value in fields.items():
            self[path] = value
        for key, group in self.lists.items():
            if len(rows := self.rows(key)) > MAX_ROWS:
                raise _too_many(group)
            for row in rows:
                for name, spec in group.fields.items():
                    self.fields.setdefault(row.path(name), spec.default)

    @property
    def name(self) -> str:
        return self["name"].strip() or "Unnamed"

    def spec(self, path: str) -> Input:
        match path.split("/"):
            case [name] if name in self.singles:
                return self.singles[name]
            case [key, row, name] if key in self.lists and ID.fullmatch(row) and name in self.lists[key].fields:
                return self.lists[key].fields[name]
        raise RollerError(f"This game's sheet has no field {quoted(path)}. Remove it.")

    def __getitem__(self, path: str) -> Any:
        return self.fields[path]

    def __setitem__(self, path: str, value: object) -> None:
        self.fields[path] = self.spec(path).read(path.rpartition("/")[2], value)

    def rows(self, key: str) -> list["Row"]:
        ids = {path.split("/")[1] for path in self.fields if path.startswith(f"{key}/")}
        return [Row(self, f"{key}/{row}") for row in sorted(ids, key=lambda row: (len(row), row))]

    def add(self, key: str, **values: object) -> "Row":
        group = self.lists[key]
        if len(self.rows(key)) == MAX_ROWS:
            raise _too_many(group)
        row = Row(self, f"{key}/{new_id()}")
        for name, spec in group.fields.items():
            row[name] = values.get(name, spec.default)
        return row


class Row:
    """One row of a list, read and written through its character."""

    def __init__(self, character: Character, key: str) -> None:
        self.character = character
        self.key = key

    def path(self, name: str) -> str:
        return f"{self.key}/{name}"

    def __getitem__(self, name: str) -> Any:
        return self.character[self.path(name)]

    def __setitem__(self, name: str, value: object) -> None:
        self.character[self.path(name)] = value

    def remove(self) -> None:
        fields = self.character.fields
        for path in [path for path in fields if path.startswith(self.path(""))]:
            del fields[path]


def changes_between(before: Values, after: Values) -> Changes:
    return {
        path: [before.get(path), after.get(path)] for path in {**before, **after} if before.get(path) != after.get(path)
    }


def _too_many(group: Group) -> RollerError:
    return RollerError(f"{group.title} is past its limit of {MAX_ROWS} rows. Remove some.")

"""A character: one flat map from field paths to values, such as "flesh" or "weapons/3/name".

Being flat, any change is a small difference between two maps, which is all that undo needs to keep.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple, NotRequired, TypedDict

from roller.errors import RollerError, quoted
from roller.mechanics.inputs import Choice, Flag, Input, Numeric, Values, Words, parse_number
from roller.mechanics.numbers import Number
from roller.play.fields import Capped, FieldChoice, Passage, Track, Worked
from roller.play.records import id_after
from roller.play.renames import EarlierNames, apply_renames

MAX_ROWS = 100
NAME = Words("Name")
CHARACTERS = "+characters"  # what a move is aimed at if its targets are characters, and not the rows of a list

Changes = dict[str, list[Any]]  # path to [before, after]; None is a field that is not there


class BookEntry(TypedDict):
    """Something in the rulebook, such as a monster, that a row can be made from. Its `fields` are as written there."""

    name: str
    address: str
    fields: dict[str, str]
    secret: NotRequired[bool]


class Group(NamedTuple):
    """A part of a sheet. With `item`, the name of one row, it is a list whose rows each have these fields.

    One that belongs to the `scene`, such as the enemies, is shared by the whole table. A list with a `book` can be
    added to from the rulebook; the page has those entries, so in the browser it is empty. `out` says
    whether a row is out of the fight.
    """

    key: str
    title: str
    fields: Mapping[str, Input]
    item: str = ""
    scene: bool = False
    book: Sequence[BookEntry] | None = None
    out: "Callable[[Row], object] | None" = None

    @property
    def top_level_names(self) -> Sequence[str]:
        """What its stored paths start with: a list's key, or else the name of each field."""
        return [self.key] if self.item else list(self.fields)


# Every sheet has these. No game's own field can start with a plus.
GEAR = Group("+gear", "Gear", {"name": Words("Item")}, item="item")
NOTES = Group("+notes", "Notes", {"+notes": Passage("Notes")})
COPY_OF = "+copy-of"  # in a character that came from another game's sheet, the original's id


class Character:
    """A character's values under today's sheet: `fields` in play, and those `kept` that it has no place or room for.

    The sheet may have changed since they were stored, and may change back, so nothing is refused or dropped.
    """

    def __init__(
        self, identity: str, game: str, groups: Sequence[Group], fields: Values, was: EarlierNames | None = None
    ) -> None:
        self.id = identity
        self.game = game
        self.groups = (*groups, GEAR, NOTES)
        self.lists = {group.key: group for group in self.groups if group.item}
        self.singles: dict[str, Input] = {"name": NAME}
        self.singles |= {name: spec for group in self.groups if not group.item for name, spec in group.fields.items()}
        self.fields: dict[str, Any] = _defaults(self.singles)
        self.kept: dict[str, Any] = {}
        self.unfit: set[str] = set()  # the choices whose stored option the sheet no longer has
        self._formulas = {name for group in groups for name, spec in group.fields.items() if _has_formula(spec)}
        self._rows: dict[str, set[str]] = {key: set() for key in self.lists}
        fields, self.new_paths = apply_renames(fields, was or {}, self.find)
        self.defaulted = self.fields.keys() - fields.keys()
        self._load(fields)

    @property
    def name(self) -> str:
        return self["name"].strip() or "Unnamed"

    @property
    def key(self) -> str:
        """What names it as a move's target, as a row's key does."""
        return f"{CHARACTERS}/{self.id}"

    @property
    def stored(self) -> dict[str, Any]:
        """Everything to be saved. A renamed field stays under its old name too, in case the name is put back."""
        values = self.fields | self.kept
        return values | {old: values[new] for old, new in self.new_paths.items() if new in values}

    def find(self, path: str) -> Input | None:
        """Return the description of the field at a path, or None if the sheet has no such field."""
        key, _, rest = path.partition("/")
        if not rest:
            return self.singles.get(path)
        row, _, name = rest.partition("/")
        return self.lists[key].fields.get(name) if key in self.lists and row.isalnum() else None

    def spec(self, path: str) -> Input:
        """Return the description of the field at a path, or raise an error."""
        if spec := self.find(path):
            return spec
        raise RollerError(f"This game's sheet has no field {quoted(path)}. Remove it.")

    def spec_now(self, path: str) -> Input:
        """Return a field's description, with the limit that its formula gives at present."""
        spec = self.spec(path)
        if isinstance(spec, Capped) and callable(spec.limit):
            return replace(spec, high=int(self.limit(path)))
        return spec

    def __getitem__(self, path: str) -> Any:
        if self._formulas and path.rpartition("/")[2] in self._formulas:
            spec = self.spec(path)
            if isinstance(spec, Worked):
                return spec.formula(self._holder(path))
            if _has_formula(spec):
                return min(self.fields[path], self.limit(path))
        return self.fields[path]

    def __setitem__(self, path: str, value: object) -> None:
        value = self.spec(path).read(path.rpartition("/")[2], value)
        if self.fields.get(path) != value or path in self.unfit:
            self.kept.pop(path, None)
            self.unfit.discard(path)
        self.fields[path] = value
        if row := path.rpartition("/")[0]:
            self._rows[path.partition("/")[0]].add(row)

    def put(self, path: str, value: Any) -> None:
        """Set a field to a number that was worked out, or as near to it as the field goes."""
        spec = self.spec(path)
        if isinstance(spec, Numeric):
            value = max(spec.low, min(value if spec.halves else int(value), self.limit(path)))
        elif isinstance(spec, Flag):
            value = value > 0
        if value != self[path] or path in self.unfit:
            self[path] = value

    def limit(self, path: str) -> Number:
        """Return the most that a number can be now."""
        spec = self.spec(path)
        assert isinstance(spec, Numeric)
        if not isinstance(spec, Capped) or spec.limit is None:
            return spec.high
        if isinstance(spec.limit, str):
            return max(self._holder(path)[spec.limit], self.fields[path])
        return max(spec.low, min(int(spec.limit(self._holder(path))), spec.high))

    def rows(self, key: str) -> list["Row"]:
        """Return a list's rows, oldest first."""
        keys = sorted(sorted(self._rows.get(key, ())), key=len)  # shorter first, so that 9 comes before 10
        return [Row(self, row) for row in keys]

    def remove(self, row: str) -> None:
        """Remove a row, with any values that are kept for it."""
        for values in (self.fields, self.kept):
            for path in [path for path in values if path.startswith(f"{row}/")]:
                del values[path]
        self._rows[row.partition("/")[0]].discard(row)

    def add(self, key: str, /, **values: object) -> "Row":
        """Add a row to a list, with these values and the defaults for the rest."""
        group = self.lists[key]
        rows = self.rows(key)
        if len(rows) >= MAX_ROWS:
            raise RollerError(f"{group.title} is at its limit of {MAX_ROWS} rows. Remove some.")
        row = Row(self, f"{key}/{id_after(each.key.partition('/')[2] for each in rows)}")
        for name, default in _defaults(group.fields).items():
            row[name] = values.get(name, default)
        start_tracks(row, {name: spec for name, spec in group.fields.items() if name not in values})
        return row

    def _holder(self, path: str) -> "Character | Row":
        return Row(self, path.rpartition("/")[0]) if "/" in path else self

    def _load(self, stored: Values) -> None:
        """Take in stored values, and keep aside those that no longer fit. It runs on every tap, so it must be quick."""
        for path, value in stored.items():
            spec = self.find(path)
            if spec is None or type(spec) is Worked:
                self.kept[path] = value
                continue
            try:
                self.fields[path] = spec.parse(value)
            except RollerError:
                self.fields[path] = _nearest(spec, value)
                self.kept[path] = value
                if isinstance(spec, Choice):
                    self.unfit.add(path)
            else:
                if type(spec) is FieldChoice and self.fields[path] != value:  # in case the old name is put back
                    self.kept[path] = value
        for row in {path.rpartition("/")[0] for path in self.fields} - {""}:
            self._rows[row.partition("/")[0]].add(row)
        for key, group in self.lists.items():
            for name, default in _defaults(group.fields).items():
                for row in self._rows[key]:
                    self.fields.setdefault(f"{row}/{name}", default)


class Row:
    """One row of a list, read and written through its character."""

    def __init__(self, character: Character, key: str) -> None:
        self.character = character
        self.key = key

    @property
    def is_out(self) -> bool:
        """Whether it is out of the fight, and so is no target and has no turn."""
        out = self.character.lists[self.key.partition("/")[0]].out
        try:
            return bool(out and out(self))
        except RollerError:  # such as a division by 0
            return False

    def path(self, name: str) -> str:
        return f"{self.key}/{name}"

    def __getitem__(self, name: str) -> Any:
        return self.character[f"{self.key}/{name}"]

    def __setitem__(self, name: str, value: object) -> None:
        self.character[self.path(name)] = value

    def put(self, name: str, value: Any) -> None:
        self.character.put(self.path(name), value)

    def limit(self, name: str) -> Number:
        return self.character.limit(self.path(name))

    def remove(self) -> None:
        self.character.remove(self.key)


def start_tracks(holder: Character | Row, specs: Mapping[str, Input]) -> None:
    """Set the first value of each track among these fields whose start follows from other fields."""
    for name, spec in specs.items():
        if isinstance(spec, Track) and spec.start:
            holder.put(name, spec.start(holder))


def changes_between(before: Values, after: Values) -> Changes:
    """Return the value before and after for each path that differs."""
    if before == after:
        return {}
    differing = sorted({path for path, _ in before.items() ^ after.items()})
    return {path: [before.get(path), after.get(path)] for path in differing if before.get(path) != after.get(path)}


def _has_formula(spec: Input) -> bool:
    return isinstance(spec, Worked) or (isinstance(spec, Capped) and callable(spec.limit))


def _defaults(specs: Mapping[str, Input]) -> dict[str, Any]:
    return {name: spec.default for name, spec in specs.items() if not isinstance(spec, Worked)}


def _nearest(spec: Input, value: object) -> Any:
    """Return the value to play with in place of a stored one that no longer fits."""
    if isinstance(spec, Numeric) and (number := parse_number(value)) is not None:
        return max(spec.low, min(int(number), spec.high))
    if isinstance(spec, Words):
        return str(value)[: spec.longest]
    return spec.default

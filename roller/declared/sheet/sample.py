"""The character that a sheet shows until a player has their own, and the rows that a new character starts with."""

from collections.abc import Callable, Iterator
from typing import Any

from roller.declared.sheet.book import SheetBook
from roller.declared.sheet.field import Field
from roller.declared.sheet.fields import Fields, track_start
from roller.declared.sheet.scope import Scope
from roller.declared.yaml.nodes import map_of, mistake
from roller.mechanics.faces import FaceSource
from roller.mechanics.inputs import Values
from roller.mechanics.tabletop import Tabletop
from roller.play.character import MAX_ROWS, NAME, Character
from roller.play.fields import Track
from roller.play.rows import RowRolls, add_from_book


class WrittenRows:
    """The rows of one list, as a sheet spells them out. One that is named like an entry of its `from` is that entry."""

    def __init__(self, field: Field, written: object, fields: Fields, book: SheetBook, rolls: RowRolls) -> None:
        self.key = str(field.name)
        self.fields = fields
        self.rolls = rolls
        self.rows = [dict(_values({"name": "", **row}, Scope(field.columns))) for row in _rows(field, written)]
        offered = next(group.book for group in fields.groups if group.key == self.key) or ()
        self.entries = [book.entry_named(self.key, row["name"], offered) for row in self.rows]

    def values(self, table: Tabletop) -> dict[str, Any]:
        """Return the rows' values by path. What the sheet writes beside a row's name wins over its entry."""
        scratch = Character("", "", self.fields.groups, {})
        from_book = [entry and add_from_book(scratch, self.key, entry, self.rolls, table) for entry in self.entries]
        values: dict[str, Any] = {}
        for number, (written, added) in enumerate(zip(self.rows, from_book, strict=True), 1):
            row = dict(written)
            if added:
                own = (each for each in scratch.stored.items() if each[0].startswith(added.path("")))
                stored = {path.rpartition("/")[2]: value for path, value in own}
                row = stored | row | {"name": added["name"]}
            values |= {f"{self.key}/{number}/{name}": value for name, value in row.items()}
        return values


def read_starting_rows(fields: Fields, book: SheetBook, rolls: RowRolls) -> Callable[[], Values]:
    """Read each list's `default`, and return what makes those rows for a new character."""
    lists = []
    for field in fields.lists.values():
        if "default" not in field.settings:
            continue
        if field.in_scene:
            raise mistake(field.name, f"{field.name} is the scene's, so no new character brings rows. Use sample.")
        lists.append(WrittenRows(field, field.settings["default"], fields, book, rolls))

    def starting_rows() -> Values:
        table = Tabletop(FaceSource())
        values = {path: value for rows in lists for path, value in rows.values(table).items()}
        return {path: value for path, value in _with_tracks_started(values, fields).items() if "/" in path}

    return starting_rows


def read_sample(written: object, fields: Fields, title: str, book: SheetBook, rolls: RowRolls) -> Values:
    """Read the sample character's values, by path. It is named after the sheet unless it has a name."""
    given = map_of(written, "sample", "{name: Ash, edge: 3}")
    scope = fields.scope()
    lists = {field: field.settings["default"] for field in fields.lists.values() if "default" in field.settings}
    singles = {}
    for name, value in given.items():
        field = scope.find(name).field
        if field.is_list:
            lists[field] = value
        else:
            singles[name] = value
    sample = {"name": title[: NAME.longest], **dict(_values(singles, scope))}
    table = Tabletop(FaceSource(seed=1))  # so that the built page and the browser show the same sample
    for field, rows in lists.items():
        sample |= WrittenRows(field, rows, fields, book, rolls).values(table)
    return _with_tracks_started(sample, fields)


def _with_tracks_started(values: dict[str, Any], fields: Fields) -> dict[str, Any]:
    """Add the first value of each track whose default is a formula, unless it has a value."""
    character = Character("", "", fields.groups, values)
    for track in (field for field in fields.all if isinstance(field.spec, Track) and field.spec.start):
        if track.parent:
            for row in character.rows(track.parent.name):
                values.setdefault(row.path(track.name), track_start(track, row))
        else:
            values.setdefault(str(track.name), track_start(track, character))
    return values


def _values(given: dict[str, Any], scope: Scope) -> Iterator[tuple[str, Any]]:
    for name, value in given.items():
        if name.lower() == "name":
            yield "name", str(NAME.read("name", value))
            continue
        field = scope.find(name).field
        if field.kind == "is":
            raise mistake(name, f"{field.name} is worked out from other fields. Remove it from the sample.")
        found = field.spec.read(name, value)
        yield str(field.name), str(found) if isinstance(found, str) else found


def _rows(field: Field, written: object) -> list[dict[str, Any]]:
    """Return a list's rows, written either as [Rope, {name: Axe, harm: 2}] or as {Axe: {harm: 2}}."""
    if isinstance(written, dict):
        written = [{"name": name, **map_of(row, name, "{harm: 2}")} for name, row in written.items()]
    if not isinstance(written, list):
        raise mistake(written, f"{field.name} is a list. Write its items in brackets, as in [Rope, Lantern].")
    if len(written) > MAX_ROWS:
        raise mistake(written, f"{field.name} is past its limit of {MAX_ROWS} rows. Remove some.")
    return [row if isinstance(row, dict) else {"name": row} for row in written]

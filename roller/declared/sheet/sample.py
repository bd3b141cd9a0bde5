"""The character that a sheet shows until a player has their own."""

from collections.abc import Iterator
from typing import Any

from roller.declared.sheet.field import Field
from roller.declared.sheet.fields import Fields, track_start
from roller.declared.sheet.scope import Scope
from roller.declared.yaml.nodes import map_of, mistake
from roller.mechanics.inputs import Values
from roller.play.character import MAX_ROWS, NAME, Character
from roller.play.fields import Track


def read_sample(written: object, fields: Fields, title: str) -> Values:
    """Read the sample character's values, by path. It is named after the sheet unless it has a name."""
    given = map_of(written, "sample", "{name: Ash, edge: 3}")
    sample = {"name": title[: NAME.longest], **dict(_values(given, fields.scope(), ""))}
    character = Character("", "", fields.groups, sample)
    for track in (field for field in fields.all if isinstance(field.spec, Track) and field.spec.start):
        if track.parent:
            for row in character.rows(track.parent.name):
                sample.setdefault(row.path(track.name), track_start(track, row))
        else:
            sample.setdefault(str(track.name), track_start(track, character))
    return sample


def _values(given: dict[str, Any], scope: Scope, prefix: str) -> Iterator[tuple[str, Any]]:
    for name, value in given.items():
        if name.lower() == "name":
            yield f"{prefix}name", str(NAME.read("name", value))
            continue
        field = scope.find(name).field
        if field.is_list:
            for number, row in enumerate(_rows(field, value), 1):
                yield from _values({"name": "", **row}, Scope(field.columns), f"{field.name}/{number}/")
        elif field.kind == "is":
            raise mistake(name, f"{field.name} is worked out from other fields. Remove it from the sample.")
        else:
            found = field.spec.read(name, value)
            yield prefix + field.name, str(found) if isinstance(found, str) else found


def _rows(field: Field, written: object) -> list[dict[str, Any]]:
    """Return a list's rows, written either as [Rope, {name: Axe, harm: 2}] or as {Axe: {harm: 2}}."""
    if isinstance(written, dict):
        written = [{"name": name, **map_of(row, name, "{harm: 2}")} for name, row in written.items()]
    if not isinstance(written, list):
        raise mistake(written, f"{field.name} is a list. Write its items in brackets, as in [Rope, Lantern].")
    if len(written) > MAX_ROWS:
        raise mistake(written, f"{field.name} is past its limit of {MAX_ROWS} rows. Remove some.")
    return [row if isinstance(row, dict) else {"name": row} for row in written]

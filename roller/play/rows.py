"""Makes a list's new rows: blank, from a move, or from an entry in the book."""

import re
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from typing import Any

from roller.dice.notation.syntax import DASHES
from roller.errors import RollerError, quoted
from roller.mechanics.inputs import Input, Numeric, Words, parse_number
from roller.mechanics.mechanic import NotationMechanic
from roller.mechanics.tabletop import Tabletop
from roller.play.character import BookEntry, Character, Row, start_tracks
from roller.play.fields import FieldDice, Worked
from roller.play.limits import ENTRY_FIELD

RowRolls = Mapping[str, Callable[[Tabletop, Any], None]]

_LEADING_NUMBER = re.compile(rf"[-+{DASHES}]?\d+(?=\s|\(|,\s|$)")  # as in "11 (2d8 + 2)" and "13, hide"
# As in "7 (2d4 + 2) cold".
_DICE_AMONG_WORDS = re.compile(rf"\b\d*d\d+(?:\s*[-+{DASHES}]\s*\d*d?\d+\b)*", re.IGNORECASE)


def finish_row(row: Row, given: Collection[str], rolls: RowRolls, table: Tabletop) -> None:
    """Roll those of a new row's fields that were not `given` and have a roll, and then start its tracks."""
    key = row.key.partition("/")[0]
    rest = {name: spec for name, spec in row.character.lists[key].fields.items() if name not in given}
    for name in [name for name in rest if f"{key}/{name}" in rolls]:
        rolls[f"{key}/{name}"](table, row)
        del rest[name]
    start_tracks(row, rest)


def add_from_book(character: Character, key: str, entry: BookEntry, rolls: RowRolls, table: Tabletop) -> Row:
    """Add a row from an entry in the book. Each value that does not fit is reported at the table."""
    specs = character.lists[key].fields
    row = character.add(key)
    write_text(row, "name", _numbered(character.rows(key), entry["name"][:70]), table)
    given = [name for name in specs if name in entry["fields"] and not isinstance(specs[name], Worked)]
    for name in given:
        write_text(row, name, entry["fields"][name], table)
    for name, spec in specs.items():
        if given and name not in given and isinstance(spec, FieldDice) and not spec.has_own_default:
            row[name] = ""  # the book gives it no such attack
    if not given and len(specs) > 1:
        table.say("The book gives no values for it, so these are the sheet's defaults")
    finish_row(row, ["name", *given], rolls, table)
    character.kept[row.path(ENTRY_FIELD)] = entry["address"]
    return row


def write_text(holder: Character | Row, name: str, text: str, table: Tabletop) -> None:
    """Fill a field of any kind from the book's words. Dice that stand for a number are rolled."""
    character, path = (holder.character, holder.path(name)) if isinstance(holder, Row) else (holder, name)
    spec = character.spec(path)
    if isinstance(spec, Words):
        holder[name] = text if len(text) <= spec.longest else f"{text[: spec.longest - 1]}…"
        return
    value = _value_in(text.strip(), spec, table)
    if value is not None:
        holder[name] = max(spec.low, min(value, spec.high)) if isinstance(spec, Numeric) else value
    if character.fields[path] != value:
        table.say(f"{spec.label} cannot be {quoted(text)}, so it is {spec.show(character.fields[path])}")


def _value_in(text: str, spec: Input, table: Tabletop) -> Any:
    """Return the value that a text gives a field, or None if it gives none."""
    if isinstance(spec, FieldDice):
        found = _DICE_AMONG_WORDS.search(text) or _LEADING_NUMBER.match(text)
        for reading in (text, found[0] if found else text):
            with suppress(RollerError):
                return spec.parse(reading)
        return None
    if not isinstance(spec, Numeric):
        for reading in (text, re.sub(r"^1(?=d)", "", text.partition(" ")[0])):
            with suppress(RollerError):  # "1d6 bite" is the choice d6
                return spec.parse(reading)
        return None
    number = parse_number(text)
    if isinstance(number, int):
        return number
    try:
        NotationMechanic(text)
    except RollerError:
        found = _LEADING_NUMBER.match(text)
        return parse_number(found[0]) if found else None
    return table.amount(text, spec.label)


def _numbered(rows: list[Row], name: str) -> str:
    """Return the name for a new row, and number its twin: a lone Wolf becomes Wolf 1 when Wolf 2 arrives."""
    numbers = []
    unnumbered = []
    for row in rows:
        found = re.fullmatch(rf"{re.escape(name)}(?: (\d{{1,4}}))?", row["name"])
        if found and found[1]:
            numbers.append(int(found[1]))
        elif found:
            unnumbered.append(row)
    for row in unnumbered:
        numbers.append(max(numbers, default=0) + 1)
        row["name"] = f"{name} {numbers[-1]}"
    return f"{name} {max(numbers) + 1}" if numbers else name

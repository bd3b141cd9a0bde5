"""A character's values and changes in words, for the sheet and the log."""

from roller.errors import RollerError
from roller.mechanics.inputs import Words
from roller.mechanics.numbers import show
from roller.play.character import Character, Row
from roller.play.fields import Capped

_LONGEST_QUOTED = 40


def value_text(character: Character, path: str) -> str:
    """Return a value as it reads on the sheet, such as "2/4". A formula that fails gives its reason."""
    spec = character.spec(path)
    if path in character.unfit:
        return f"{character.kept[path]} (no longer a choice)"
    try:
        if isinstance(spec, Capped):
            return f"{show(character[path])}/{show(character.limit(path))}"
        value = character[path]
    except RollerError as error:
        return str(error)
    return "" if value is None else spec.show(value)


def row_name(row: Row | Character) -> str:
    """Return the name of a row or a character, or "Unnamed" with its kind."""
    if isinstance(row, Character):
        return row.name
    item = row.character.lists[row.key.partition("/")[0]].item
    return str(row.character.fields.get(row.path("name"), "")).strip() or f"Unnamed {item}"


def edit_text(character: Character, path: str, was: str) -> str:
    """Describe an edit for the log, such as "Thug, FLESH: 3/3 → 2/3". `was` is how the value read before."""
    spec = character.spec(path)
    now = value_text(character, path)
    row, _, name = path.rpartition("/")
    label = character.lists[path.partition("/")[0]].item.capitalize() if row and name == "name" else spec.label
    if isinstance(spec, Words):
        return f"{label} edited" if len(now) > _LONGEST_QUOTED or "\n" in now else f"{label}: {now or 'cleared'}"
    owner = character.fields.get(f"{row}/name")
    change = f"{label}: {was} → {now}"
    return f"{owner}, {change}" if owner else change

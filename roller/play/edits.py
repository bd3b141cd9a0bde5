"""Sets a field as a player does, and keeps the fields that depend on it true."""

from roller.mechanics.inputs import Numeric
from roller.play.character import Character
from roller.play.fields import Capped, Mention


def edit(character: Character, path: str, typed: str) -> None:
    """Set a field from what a player typed, and update the fields that depend on it."""
    spec = character.spec_now(path)
    before = character[path]
    character[path] = spec.parse(typed)
    if isinstance(spec, Numeric):
        _keep_within_maximum(character, path)
    else:
        _rename_mentions(character, path, before)


def _keep_within_maximum(character: Character, edited: str) -> None:
    """Raise a maximum to an edited number, or lower a number to an edited maximum."""
    prefix = edited[: edited.rfind("/") + 1]
    beside = character.lists[edited.partition("/")[0]].fields if prefix else character.singles
    for name, spec in beside.items():
        if isinstance(spec, Capped) and isinstance(spec.limit, str):
            number, maximum = prefix + name, prefix + spec.limit
            if edited in (number, maximum) and character[number] > character[maximum]:
                character[number] = character[maximum] = character[edited]


def _rename_mentions(character: Character, edited: str, before: object) -> None:
    """Carry an edited text over to the fields that mention it, unless another field still has the old text."""

    def kind(path: str) -> str:  # "weapons/3/name" gives "weapons/name"
        return "/".join(path.split("/")[::2])

    def wording(text: object) -> str:
        return str(text).strip() or f"Unnamed ({edited})"  # so that a name can be cleared, and typed afresh later

    fields = character.fields
    old = wording(before)
    for path, value in list(fields.items()):
        spec = character.find(path)
        if isinstance(spec, Mention) and kind(edited) in spec.of and value.strip() == old:
            still_held = any(kind(other) in spec.of and str(text).strip() == old for other, text in fields.items())
            if not still_held:
                character[path] = wording(character[edited])

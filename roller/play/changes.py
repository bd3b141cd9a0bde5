"""A character and its scene while something is done to them, and how any change is taken back."""

from collections.abc import Mapping
from typing import Any

from roller.errors import RollerError
from roller.mechanics.inputs import Numeric, Values
from roller.play.board import Sheet
from roller.play.character import Changes, Character, changes_between
from roller.play.fields import Capped, Mention
from roller.play.records import Undo, new_id
from roller.play.scene import handed_over, split


def new_character(sheet: Sheet, fields: Values | None = None) -> Character:
    """The game's sample, unless `fields` are given."""
    return sheet.character(new_id(), sheet.sample if fields is None else fields)


def in_scene(sheet: Sheet, identity: str, fields: Values, scene: Values) -> Character:
    """A stored character, with the scene laid over it."""
    own, brought = handed_over(sheet, identity, fields)
    return sheet.character(identity, {**own, **brought, **scene})


def undo_for(sheet: Sheet, identity: str, before: Values, after: Values) -> Undo | None:
    own, scene = split(sheet, changes_between(before, after))
    if not (own or scene):
        return None
    undo: Undo = {"character": identity if own else "", "game": sheet.game.slug, "changes": own}
    if scene:
        undo["scene"] = scene
    return undo


def undone(sheet: Sheet, current: Values, old_paths: Mapping[str, str], undo: Undo) -> dict[str, Any]:
    """Only the fields that the change touched go back, and only if nothing has touched them since."""
    own, brought = handed_over(sheet, undo["character"], undo["changes"])
    changes: Changes = own | brought | undo.get("scene", {})
    changes |= {new: changes[old] for new, old in old_paths.items() if old in changes and new not in changes}
    if any(current.get(path) != after for path, (_, after) in changes.items()):
        raise RollerError("The sheet has changed since then. Undo the later changes first, or edit it by hand.")
    restored = {**current, **{path: before for path, (before, _) in changes.items()}}
    return {path: value for path, value in restored.items() if value is not None}


def edit(character: Character, path: str, typed: str) -> None:
    """Set a field as a player does, and keep the fields that depend on it true."""
    spec, before = character.spec_now(path), character[path]
    character[path] = spec.parse(typed)
    if isinstance(spec, Numeric):
        _keep_within_maximum(character, path)
    else:
        _rename_mentions(character, path, before)


def _keep_within_maximum(character: Character, edited: str) -> None:
    """A number raises its maximum, and a maximum lowers its number."""
    prefix = edited[: edited.rfind("/") + 1]
    beside = character.lists[edited.partition("/")[0]].fields if prefix else character.singles
    for name, spec in beside.items():
        if isinstance(spec, Capped) and isinstance(spec.limit, str):
            pair = prefix + name, prefix + spec.limit
            if edited in pair and character[pair[0]] > character[pair[1]]:
                character[pair[0]] = character[pair[1]] = character[edited]


def _rename_mentions(character: Character, edited: str, before: object) -> None:
    def kind(path: str) -> str:
        return "/".join(path.split("/")[::2])

    def wording(text: object) -> str:
        return str(text).strip() or f"Unnamed ({edited})"  # so that a name can be cleared, and typed afresh later

    fields, old = character.fields, wording(before)
    for path, value in list(fields.items()):
        spec = character.find(path)
        if isinstance(spec, Mention) and kind(edited) in spec.of and value.strip() == old:
            still_held = any(kind(other) in spec.of and str(text).strip() == old for other, text in fields.items())
            if not still_held:
                character[path] = wording(character[edited])

"""What can be done to a character apart from its moves, and how any change is taken back."""

from roller.errors import RollerError
from roller.mechanics.inputs import Values
from roller.play.board import Sheet
from roller.play.catalogue import Catalogue
from roller.play.character import Character, changes_between, new_id
from roller.play.character_records import read_character
from roller.play.records import CharacterRecord, Undo


def new_character(sheet: Sheet, fields: Values | None = None) -> Character:
    """The game's sample, unless `fields` are given."""
    return Character(new_id(), sheet.game.slug, sheet.groups, sheet.sample if fields is None else fields)


def undo_for(character: Character, before: Values, after: Values) -> Undo | None:
    changes = changes_between(before, after)
    return {"character": character.id, "game": character.game, "changes": changes} if changes else None


def undone(games: Catalogue, record: CharacterRecord | None, undo: Undo) -> Character:
    """Only the fields that the change touched go back, and only if nothing has touched them since."""
    current = read_character(games, record).fields if record else {}
    changes = undo["changes"]
    if any(current.get(path) != after for path, (_, after) in changes.items()):
        raise RollerError(
            "The sheet has changed since then. Undo the later changes first, or edit it by hand."
            if record
            else "That character has been deleted. Undo the deletion first."
        )
    restored = current | {path: before for path, (before, _) in changes.items()}
    fields = {path: value for path, value in restored.items() if value is not None}
    return Character(undo["character"], undo["game"], games.sheet(undo["game"]).groups, fields)

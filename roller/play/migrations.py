"""Brings what was stored under an earlier sheet up to date. web/storage/migrations.js does so for a record's shape.

A list may have moved from the characters to the scene, as the enemies did after version 1, or as a host's may.
"""

from collections.abc import Mapping, Sequence
from typing import Any, TypeVar

from roller.play.board import AT, Board, Sheet
from roller.play.character import Changes, Character
from roller.play.records import CharacterRecord, Undo
from roller.play.scene import split_by_owner

T = TypeVar("T")


def move_to_scene(sheet: Sheet, character: str, by_path: Mapping[str, T]) -> tuple[dict[str, T], dict[str, T]]:
    """Split a character's values into those that it keeps, and those that move to the scene under new row keys."""
    own, scene = split_by_owner(sheet, by_path)
    moved = {}
    for path, value in scene.items():
        row, _, name = path.rpartition("/")
        moved[f"{_scene_row_key(character, row)}/{name}" if row else name] = value
    return own, moved


def initial_scene(sheet: Sheet, records: Sequence[CharacterRecord]) -> tuple[dict[str, Any], list[CharacterRecord]]:
    """Build a device's first scene from its characters. Return the scene, and the characters that this changed.

    Once there is a scene, nothing joins it unasked, or an old backup would bring its enemies into today's fight.
    """
    if not sheet.has_scene:
        return {}, []
    scene: dict[str, Any] = {}
    changed_records = []
    for record in records:
        own, brought = move_to_scene(sheet, record["id"], record["fields"])
        if brought:
            scene = brought | scene
            changed_records.append(record | {"fields": own})
    return scene, changed_records


def migrate_changes(sheet: Sheet, character: Character, undo: Undo) -> Changes:
    """Return a logged change under the paths that its fields have now."""
    own, brought = move_to_scene(sheet, undo["character"], undo["changes"])
    changes = own | brought | undo.get("scene", {})
    return {new: changes[old] for old, new in character.new_paths.items() if old in changes} | changes


def migrate_move_key(board: Board, key: str) -> str:
    """Return the key that a logged move has now.

    An attack once had the key of its enemy, who may have been the character's own.
    """
    if key not in board.moves:
        for tile in board.moves.values():
            if tile.at and key.startswith(f"{tile.at}/"):
                moved = tile.key + AT + _scene_row_key(board.character.id, key)
                return moved if board.find(moved) else tile.key + AT + key
    return key


def _scene_row_key(character: str, row: str) -> str:
    """Return a row's key in the scene. It has the character's id, since several may have had the same key."""
    return f"{row}x{character}"

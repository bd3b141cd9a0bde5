"""Brings what was stored under an earlier sheet up to date. web/storage/migrations.js does so for a record's shape.

A list may have moved from the characters to the scene, as the enemies did after version 1, or as a host's may.
"""

from collections.abc import Mapping, Sequence
from typing import Any, TypeVar

from roller.play.board import AT, Board, Sheet
from roller.play.character import Changes, Character
from roller.play.records import CharacterRecord, Undo
from roller.play.scene import split

T = TypeVar("T")


def handed_over(sheet: Sheet, character: str, by_path: Mapping[str, T]) -> tuple[dict[str, T], dict[str, T]]:
    """What a character keeps, and what it gives to the scene."""
    own, scene = split(sheet, by_path)
    moved = {}
    for path, value in scene.items():
        row, _, name = path.rpartition("/")
        moved[f"{_row_from(character, row)}/{name}" if row else name] = value
    return own, moved


def first_scene(sheet: Sheet, records: Sequence[CharacterRecord]) -> tuple[dict[str, Any], list[CharacterRecord]]:
    """For a device that has no scene yet: what its characters give to one, and those characters afterwards.

    Once there is a scene, nothing joins it unasked, or an old backup would bring its enemies into today's fight.
    """
    if not sheet.has_scene:
        return {}, []
    scene: dict[str, Any] = {}
    givers = []
    for record in records:
        own, brought = handed_over(sheet, record["id"], record["fields"])
        if brought:
            scene = brought | scene
            givers.append(record | {"fields": own})
    return scene, givers


def todays_changes(sheet: Sheet, character: Character, undo: Undo) -> Changes:
    """A logged change, under the paths that its fields have now."""
    own, brought = handed_over(sheet, undo["character"], undo["changes"])
    changes = own | brought | undo.get("scene", {})
    return {new: changes[old] for old, new in character.new_paths.items() if old in changes} | changes


def todays_move(board: Board, key: str) -> str:
    """A logged move's key. An attack once had the key of its enemy, who may have been the character's own."""
    if key not in board.moves:
        for tile in board.moves.values():
            if tile.at and key.startswith(f"{tile.at}/"):
                moved = tile.key + AT + _row_from(board.character.id, key)
                return moved if board.find(moved) else tile.key + AT + key
    return key


def _row_from(character: str, row: str) -> str:
    """Several characters may have had a row with the same key, and the log still refers to it."""
    return f"{row}x{character}"

"""The scene: the lists, such as the enemies, that all of a game's characters on one device share.

In play its fields are laid over the character's, so a move reads and changes both alike. They are stored apart.
"""

from collections.abc import Mapping
from typing import TypeVar

from roller.play.board import Sheet

T = TypeVar("T")


def split(sheet: Sheet, by_path: Mapping[str, T]) -> tuple[dict[str, T], dict[str, T]]:
    """The character's share, and the scene's."""
    starts = tuple(f"{group.key}/" for group in sheet.groups if group.scene)
    scene = {path: value for path, value in by_path.items() if path.startswith(starts)} if starts else {}
    return {path: value for path, value in by_path.items() if path not in scene} if scene else dict(by_path), scene


def handed_over(sheet: Sheet, character: str, by_path: Mapping[str, T]) -> tuple[dict[str, T], dict[str, T]]:
    """Like `split`, for what version 1 stored, when each character had such lists of its own."""
    own, scene = split(sheet, by_path)
    rows = ((path.rpartition("/"), value) for path, value in scene.items())
    return own, {f"{row_from(character, row)}/{name}": value for (row, _, name), value in rows}


def row_from(character: str, row: str) -> str:
    """Where a character's own row went. Several may have had the same key, and the log still refers to it."""
    return f"{row}x{character}"

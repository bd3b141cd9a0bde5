"""The scene: the fields, such as enemies and clocks, that the whole table shares.

In play they are laid over the character's, so a move reads and changes both alike. They are stored apart.
"""

from collections.abc import Mapping
from typing import TypeVar

from roller.play.board import Sheet
from roller.play.limits import TURN_FIELD
from roller.play.renames import earlier_names

T = TypeVar("T")

# What the GM's screen keeps in every game's scene, beside TURN_FIELD.
TURN_SCORE, ROUND = "+turn-score", "+round"
OFF_SCREEN = "+off-screen:"  # then the id of a character whose card has been removed


def split_by_owner(sheet: Sheet, by_path: Mapping[str, T]) -> tuple[dict[str, T], dict[str, T]]:
    """Split values by path into the character's and the scene's."""
    groups = (group for group in sheet.groups if group.scene)
    names = {name for group in groups for name in group.top_level_names}
    names |= {old.lower() for name in names for old in earlier_names(sheet.was, name)}
    own: dict[str, T] = {}
    scene: dict[str, T] = {}
    for path, value in by_path.items():
        head = path.partition("/")[0]
        is_shared = head in names or head.lower() in names or head.startswith((TURN_FIELD, ROUND, OFF_SCREEN))
        if is_shared:
            scene[path] = value
        else:
            own[path] = value
    return own, scene

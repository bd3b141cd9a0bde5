"""Decides where on the page each field of a sheet goes, so that every value is shown once and edited there."""

from typing import NamedTuple

from roller.mechanics.inputs import Numeric
from roller.play.board import Board, Panel, Sheet
from roller.play.character import GEAR, NOTES, Character, Group
from roller.play.fields import Track
from roller.play.private_fields import private_fields

_NUMBERS_ON_A_CARD = 3


class SheetSection(NamedTuple):
    """A panel of moves, a group of fields, or both.

    `paths_without_tile` are the group's fields or rows that no tile shows.
    """

    key: str
    title: str
    panel: Panel | None = None
    group: Group | None = None
    paths_without_tile: tuple[str, ...] = ()


def tracks(character: Character) -> list[str]:
    """Return the names of the character's own tracks, which stay in view."""
    groups = (group for group in character.groups if not (group.item or group.scene))
    return [name for group in groups for name, spec in group.fields.items() if isinstance(spec, Track)]


def card_fields(sheet: Sheet, character: Character) -> list[str]:
    """Return what a character's card shows at once: the sheet's `card`, or its tracks, or its first few numbers."""
    if sheet.card:
        return list(sheet.card)
    private = private_fields(sheet)
    groups = (group for group in character.groups if not (group.item or group.scene))
    numbers = [name for group in groups for name, spec in group.fields.items() if isinstance(spec, Numeric)]
    numbers = [name for name in numbers if name.lower() not in private]
    return [name for name in tracks(character) if name in numbers] or numbers[:_NUMBERS_ON_A_CARD]


def sections(board: Board) -> list[SheetSection]:
    """Return a sheet's sections in the order in which the page shows them.

    Tracks and the first group head the sheet. Then come the moves, the scene, and whatever else there is. A list of
    targets follows the first moves that are aimed at it.
    """
    character = board.character
    on_tiles = {path for panel in board.panels for tile in panel.tiles for path in tile.shows} - {*tracks(character)}
    groups = {group.key: group for group in character.groups if not _is_redundant(character, group)}

    def section(key: str, title: str, panel: Panel | None, group: Group | None) -> SheetSection:
        paths = paths_of(character, group) if group else ()
        return SheetSection(key, title, panel, group, tuple(path for path in paths if path not in on_tiles))

    def alone(group: Group) -> SheetSection:
        return section(group.key, group.title, None, groups.pop(group.key))

    edited = {panel.edits for panel in board.panels}
    arranged = [
        alone(group)
        for index, group in enumerate(list(groups.values()))
        if not (group.item or group.scene)
        and (_has_track(group) or (index == 0 and group.key not in edited and group is not NOTES))
    ]
    for index, panel in enumerate(board.panels):
        arranged.append(section(f"panel-{index}", panel.title, panel, groups.pop(panel.edits, None)))
        targets = dict.fromkeys(tile.at for tile in panel.tiles if tile.at not in edited)
        arranged += [alone(groups[key]) for key in targets if key in groups]
    arranged += map(alone, sorted(groups.values(), key=lambda group: not group.scene))
    return [each for each in arranged if each.panel or each.paths_without_tile or (each.group and each.group.item)]


def scene_sections(character: Character) -> list[SheetSection]:
    """Return a section for each of the scene's groups, as the GM's screen shows them."""
    groups = (group for group in character.groups if group.scene)
    return [SheetSection(group.key, group.title, None, group, paths_of(character, group)) for group in groups]


def paths_of(character: Character, group: Group) -> tuple[str, ...]:
    """Return the keys of a list's rows, or the names of any other group's fields."""
    return tuple(row.key for row in character.rows(group.key)) if group.item else tuple(group.fields)


def _has_track(group: Group) -> bool:
    return any(isinstance(spec, Track) for spec in group.fields.values())


def _is_redundant(character: Character, group: Group) -> bool:
    """Return whether a group is the standard gear or notes, is empty, and is not needed beside the sheet's own."""
    if group is not GEAR and group is not NOTES:
        return False
    own = {name for each in character.groups if not each.scene for name in each.top_level_names}
    if group is GEAR:
        return bool(own & {"gear", "items", "inventory", "equipment"}) and not character.rows(GEAR.key)
    return "notes" in own and not character[NOTES.key]

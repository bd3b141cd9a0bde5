"""Decides where on the page each field of a sheet goes, so that every value is shown once and edited there."""

from typing import NamedTuple

from roller.play.board import Board, Panel
from roller.play.character import GEAR, NOTES, Character, Group
from roller.play.fields import Track


class Section(NamedTuple):
    """A panel of moves, a group of fields, or both. `loose` are the group's fields or rows that no tile shows."""

    key: str
    title: str
    panel: Panel | None = None
    group: Group | None = None
    loose: tuple[str, ...] = ()


def tracks(character: Character) -> list[str]:
    return [name for name, spec in character.singles.items() if isinstance(spec, Track)]


def sections(board: Board) -> list[Section]:
    """Tracks and the first group head the sheet. Then come the moves, and then whatever they do not show."""
    character = board.character
    on_tiles = {path for panel in board.panels for tile in panel.tiles for path in tile.shows} - {*tracks(character)}
    groups = {group.key: group for group in character.groups if not _is_stood_in_for(character, group)}

    def section(key: str, title: str, panel: Panel | None, group: Group | None) -> Section:
        paths = [] if not group else [row.key for row in character.rows(group.key)] if group.item else group.fields
        return Section(key, title, panel, group, tuple(path for path in paths if path not in on_tiles))

    def alone(group: Group) -> Section:
        return section(group.key, group.title, None, groups.pop(group.key))

    edited = {panel.edits for panel in board.panels}
    head = [
        alone(group)
        for index, group in enumerate(list(groups.values()))
        if not group.item and (_has_track(group) or (index == 0 and group.key not in edited and group is not NOTES))
    ]
    moves = [
        section(f"panel-{index}", panel.title, panel, groups.pop(panel.edits, None))
        for index, panel in enumerate(board.panels)
    ]
    everything = [*head, *moves, *map(alone, list(groups.values()))]
    return [each for each in everything if each.panel or each.loose or (each.group and each.group.item)]


def _has_track(group: Group) -> bool:
    return any(isinstance(spec, Track) for spec in group.fields.values())


def _is_stood_in_for(character: Character, group: Group) -> bool:
    """A sheet with gear or notes of its own needs no second place for them, unless that one is already in use."""
    if group is GEAR:
        return ("gear" in character.lists or "gear" in character.singles) and not character.rows(GEAR.key)
    return group is NOTES and ("notes" in character.lists or "notes" in character.singles) and not character[NOTES.key]

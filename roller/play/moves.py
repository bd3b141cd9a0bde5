"""The commands that throw the player's dice: a tap on a tile, and rolling up a character."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import islice
from typing import Any, NamedTuple

from roller.errors import RollerError
from roller.mechanics.dice_source import Result
from roller.mechanics.inputs import Input
from roller.mechanics.mechanic import Mechanic
from roller.mechanics.tabletop import Tabletop
from roller.play.board import Board, Tile, Turn
from roller.play.character import changes_between, start_tracks
from roller.play.migrations import migrate_move_key
from roller.play.records import VERSION, LogEntry, log_entry, new_id
from roller.play.scene import split_by_owner
from roller.play.state import PlayState

_MOST_ROLLED_LINES = 60


class MoveResult(NamedTuple):
    """The result of a move, with its log entry. `resets` are the settings that it used up."""

    turn: Turn
    entry: LogEntry
    resets: list[str]


def resolve_tap(board: Board, key: str) -> Tile:
    """Return the move that a tap means, or refuse it. An aimed move with several targets is returned unaimed."""
    tile = board.find(migrate_move_key(board, key))
    if not tile:
        raise RollerError("That is no longer on the sheet. Pick something that is.")
    tile = aim_at_only_target(board, tile)
    if tile.barred:
        raise RollerError(tile.barred)
    return tile


def aim_at_only_target(board: Board, tile: Tile) -> Tile:
    """Aim a move at its only target, or bar it if it has none. Any other tile is returned as it is."""
    if not tile.aim or tile.barred:
        return tile
    targets = list(islice(board.targets(tile), 2))
    if targets:
        return targets[0] if len(targets) == 1 else tile
    rows = board.character.rows(tile.at)
    group = board.character.lists[tile.at]
    why_not = tile.aim(rows[0]).barred if rows else f"There is nothing to aim at. Add to {group.title} first."
    return tile._replace(barred=why_not)


def play_move(
    state: PlayState, board: Board, tile: Tile, table: Tabletop, verdict_text: Callable[[Mechanic, Result], str]
) -> MoveResult:
    """Play a move, and make its log entry.

    Even a roll that changes nothing can be undone, so that a tap by accident can be struck out.
    """
    character = state.character
    turn = Turn(table)
    in_use = _settings_of(board, tile)
    tile.move(turn)
    table.faces.check_all_used()
    dice = [die for step in table.steps for die in step.dice]
    # A number that may be left empty stands in for dice, and like typed dice it is good for one roll.
    resets = [*turn.resets, *(name for name, (spec, _) in in_use.items() if getattr(spec, "optional", False))]
    settings = {name: typed for name, typed in board.typed.items() if name not in resets}
    again = {"op": "change", "action": "move", "version": VERSION, "id": character.id, "game": character.game}
    verdict = verdict_text(turn.verdict[0].mechanic, turn.verdict[1]) if turn.verdict else ""
    entry = log_entry(
        character.name,
        tile.what,
        " · ".join(filter(None, (turn.news, verdict))),
        table.steps,
        dice,
        again=again | {"move": tile.key, "settings": settings} if dice else None,
        undo=state.undo() or {"character": character.id, "game": character.game, "changes": {}},
        game=character.game,
        typed=table.faces.typed,
        against=_settings_text(board, in_use, resets),
    )
    if dice and turn.verdict:
        call, result = turn.verdict
        if call.mechanic.wins and call.mechanic.uses_dice:
            with suppress(RollerError):  # past the work budget, so its luck goes uncounted
                entry["luck"] = {"chance": round(call.chance[0], 4), "won": result.outcome in call.mechanic.wins}
    return MoveResult(turn, entry, resets)


def roll_character(state: PlayState, table: Tabletop) -> MoveResult:
    """Roll up a character.

    It is always a new one, so that no roll costs anyone the one that they have. Its Undo takes it away.
    """
    state.load_character(new_id(), {"name": "New character"})
    character = state.character
    rolls = state.sheet.rolls
    for path, roll in rolls.items():
        if "/" not in path:
            roll(table, character)
    own = split_by_owner(state.sheet, character.singles)[0]
    start_tracks(character, {name: spec for name, spec in own.items() if name not in rolls})
    table.faces.check_all_used()
    entry = log_entry(
        character.name,
        "Rolled a character",
        lines=table.steps,
        dice=[die for step in table.steps for die in step.dice],
        undo=state.undo_of(changes_between({}, split_by_owner(state.sheet, character.stored)[0])),
        game=character.game,
        typed=table.faces.typed,
        most_lines=_MOST_ROLLED_LINES,
    )
    return MoveResult(Turn(table), entry, [])


def _settings_of(board: Board, tile: Tile) -> dict[str, tuple[Input, Any]]:
    """Return the settings that this tile's roll uses, each with its value."""
    values = tile.odds.values if tile.odds else {}
    parsed = ((name, spec, spec.parse(typed)) for name, (spec, typed) in board.settings.items())
    return {
        name: (spec, value)
        for name, spec, value in parsed
        if value is not None and values.get(name.rstrip("-")) == value
    }


def _settings_text(board: Board, in_use: dict[str, tuple[Input, Any]], used_up: Sequence[str]) -> str:
    """Describe the settings that Roll again would use: the GM's, and any other that was changed."""
    return ", ".join(
        f"{spec.label} {spec.show(value)}"
        for name, (spec, value) in in_use.items()
        if name not in used_up and (spec.challenge or value != spec.default_for(board.in_force))
    )

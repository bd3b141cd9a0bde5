"""The commands that throw the player's dice: a tap on a tile, and rolling up a character."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from itertools import islice
from typing import Any, NamedTuple

from roller.errors import RollerError
from roller.mechanics.dice_source import Result
from roller.mechanics.inputs import Input, Values
from roller.mechanics.mechanic import Mechanic
from roller.mechanics.tabletop import Tabletop
from roller.play.board import GM_SETTING, Board, Tile, Turn
from roller.play.character import Character, changes_between, start_tracks
from roller.play.fight.proposals import OtherCharacter
from roller.play.migrations import migrate_move_key
from roller.play.records import MAX_LINES, VERSION, LogEntry, Proposal, log_entry
from roller.play.scene import split_by_owner
from roller.play.state import PlayState

_MOST_ROLLED_LINES = 60
_MOST_LINES_AT_SEVERAL = 40


class MoveResult(NamedTuple):
    """The result of a move, with its log entry. `resets` are the settings that it used up."""

    turn: Turn
    entry: LogEntry
    resets: list[str]
    proposals: Sequence[Proposal] = ()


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
    if candidates := board.candidates(tile):
        return tile._replace(barred=tile.aim(candidates[0]).barred)
    return tile._replace(barred=f"There is nothing to aim at. Add to {board.character.lists[tile.at].title} first.")


def play_move(
    state: PlayState,
    board: Board,
    tile: Tile,
    table: Tabletop,
    verdict_text: Callable[[Mechanic, Result], str],
    set_by_gm: Values,
) -> MoveResult:
    """Play a move, and make its log entry. `set_by_gm` has the GM's settings at a live table.

    Even a roll that changes nothing can be undone, so that a tap by accident can be struck out.
    """
    character = state.character
    turn = Turn(table)
    tile.move(turn)
    call = tile.odds or (turn.verdict[0] if turn.verdict else None)
    in_use = _settings_of(board, call.values if call else {})
    table.faces.check_all_used()
    dice = [die for step in table.steps for die in step.dice]
    # A number that may be left empty stands in for dice, and like typed dice it is good for one roll.
    used_up = (name for name, (spec, _) in in_use.items() if spec.once or getattr(spec, "optional", False))
    resets = list(dict.fromkeys([*turn.resets, *used_up]))
    settings = {name: typed for name, typed in board.typed.items() if name not in resets}
    again = {"op": "change", "action": "move", "version": VERSION, "id": character.id, "game": character.game}
    if not character.id:
        again["for_scene"] = True
    verdicts = [f"{name}: {verdict_text(each.mechanic, result)}" for name, each, result in turn.verdicts]
    if turn.verdict:
        verdicts.append(verdict_text(turn.verdict[0].mechanic, turn.verdict[1]))
    entry = log_entry(
        character.name if character.id else "GM",
        tile.what + _differences_from_gm(in_use, set_by_gm),
        " · ".join(filter(None, (turn.news, *verdicts))),
        table.steps,
        dice,
        again=again | {"move": tile.key, "settings": settings} if dice else None,
        undo=state.undo() or {"character": character.id, "game": character.game, "changes": {}},
        game=character.game,
        typed=table.faces.typed,
        against=_settings_text(board, in_use, resets),
        most_lines=_MOST_LINES_AT_SEVERAL if tile.further else MAX_LINES,
    )
    if turn.is_private:
        entry["private"] = True
    if dice and turn.verdict:
        call, result = turn.verdict
        if call.mechanic.wins and call.mechanic.uses_dice:
            with suppress(RollerError):  # past the work budget, so its luck goes uncounted
                entry["luck"] = {"chance": round(call.chance[0], 4), "won": result.outcome in call.mechanic.wins}
    party = board.party if isinstance(tile.target, Character) else []
    proposals = {each: found for each in party if isinstance(each, OtherCharacter) and (found := each.proposal(entry))}
    if proposals and entry["undo"]:
        entry["undo"]["proposed_to"] = [each.name for each in proposals]
    return MoveResult(turn, entry, resets, list(proposals.values()))


def roll_character(state: PlayState, table: Tabletop) -> MoveResult:
    """Roll up a character.

    It is always a new one, so that no roll costs anyone the one that they have. Its Undo takes it away.
    """
    state.load_new_character()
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


def _settings_of(board: Board, values: Values) -> dict[str, tuple[Input, Any]]:
    """Return the settings that a roll with these inputs uses, each with its value."""
    parsed = ((name, spec, spec.parse(typed)) for name, (spec, typed) in board.settings.items())
    return {
        name: (spec, value)
        for name, spec, value in parsed
        if value is not None and values.get(name.removeprefix(GM_SETTING).rstrip("-")) == value
    }


def _differences_from_gm(in_use: Mapping[str, tuple[Input, Any]], set_by_gm: Values) -> str:
    """Say where a roll's settings are not the GM's, for everyone to see, as in " (DC 5, not the GM's 12)"."""
    differences = []
    for name, (spec, value) in in_use.items():
        with suppress(RollerError):  # the GM's rulebook may be another edition
            theirs = spec.parse(set_by_gm[name]) if name in set_by_gm else None
            if theirs not in (None, value):
                differences.append(f"{spec.label} {spec.show(value)}, not the GM's {spec.show(theirs)}")
    return f" ({'; '.join(differences)})" if differences else ""


def _settings_text(board: Board, in_use: dict[str, tuple[Input, Any]], used_up: Sequence[str]) -> str:
    """Describe the settings that Roll again would use: the GM's, and any other that was changed."""
    return ", ".join(
        f"{spec.label} {spec.show(value)}"
        for name, (spec, value) in in_use.items()
        if name not in used_up and (spec.challenge or value != spec.default_for(board.in_force))
    )

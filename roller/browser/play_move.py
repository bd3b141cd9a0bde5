"""Plays one tap on a sheet."""

from collections.abc import Sequence
from typing import Any

from roller.browser.play_requests import Change, ChangeReply
from roller.browser.requests import FieldsError, at_table
from roller.errors import RollerError
from roller.mechanics.dice_source import Result
from roller.mechanics.inputs import Input
from roller.mechanics.tabletop import Tabletop
from roller.play.board import Board, Tile, Turn
from roller.play.opening import open_board
from roller.play.records import VERSION, log_entry
from roller.play.scene import row_from
from roller.views.turn import turn_html
from roller.views.wording import verdict_text


def play_move(it: Change) -> ChangeReply:
    """Even a roll that changes nothing can be undone, so that a slip of the finger is struck out."""
    request, character = it.request, it.character
    board = open_board(it.sheet, character, request["settings"], it.site.rulings)
    if board.errors:
        raise FieldsError(board.errors)
    handed_over = None if "version" in request else board.moves.get(row_from(character.id, request["move"]))
    if not (tile := handed_over or board.moves.get(request["move"])):
        raise RollerError("That is no longer on the sheet. Pick something that is.")
    if tile.barred:
        raise RollerError(tile.barred)
    in_use = _settings_of(board, tile)
    # A number that may be left empty stands in for dice, and like typed dice it is good for one roll.
    once = [name for name, (spec, _) in in_use.items() if getattr(spec, "optional", False)]
    turns = []

    def play(table: Tabletop) -> ChangeReply:
        turns.append(turn := Turn(table))
        tile.move(turn)
        table.faces.check_all_used()
        mechanic, result = turn.verdict or (None, Result(None, None))
        outcome, value = result.outcome, result.value
        dice = [die for step in table.steps for die in step.dice]
        verdict = verdict_text(mechanic, outcome, value, result.also) if mechanic else ""
        used_up = [*turn.resets, *once]
        settings = {name: typed for name, typed in request["settings"].items() if name not in used_up}
        again = {"op": "change", "action": "move", "version": VERSION, "id": character.id, "game": character.game}
        entry = log_entry(
            character.name,
            tile.what,
            " · ".join(filter(None, (turn.news, verdict))),
            table.steps,
            dice,
            again=again | {"move": tile.key, "settings": settings} if dice else None,
            undo=it.undo() or {"character": character.id, "game": character.game, "changes": {}},
            game=character.game,
            typed=table.faces.typed,
            against=_against(board, in_use, used_up),
        )
        reply: ChangeReply = {"html": turn_html(board, turn, entry), "outcome": outcome, "value": value, "entry": entry}
        return it.stored() | reply | {"resets": used_up, "offers": turn.offers}

    reply = at_table(request, play)
    if "waiting" in reply:
        it.become(it.before)  # the sample is stored now, so that the question belongs to a character
        reply |= it.stored() | {"thrown": any(step.dice for step in turns[-1].table.steps)}
    return reply


def _settings_of(board: Board, tile: Tile) -> dict[str, tuple[Input, Any]]:
    """The settings that this tile's roll uses, each with its value."""
    values = tile.odds.values if tile.odds else {}
    parsed = ((name, spec, spec.parse(typed)) for name, (spec, typed) in board.settings.items())
    return {
        name: (spec, value)
        for name, spec, value in parsed
        if value is not None and values.get(name.rstrip("-")) == value
    }


def _against(board: Board, in_use: dict[str, tuple[Input, Any]], used_up: Sequence[str]) -> str:
    """The settings that Roll again would use, in words: the GM's, and any other that was changed."""
    return ", ".join(
        f"{spec.label} {spec.show(value)}"
        for name, (spec, value) in in_use.items()
        if name not in used_up and (spec.challenge or value != spec.default_for(board.in_force))
    )

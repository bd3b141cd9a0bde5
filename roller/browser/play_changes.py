"""The operation that changes a sheet or scene: play/ carries it out, and this adds what the player is shown."""

from typing import cast

from roller.browser.requests import FieldsError, RollProgress, RollReply, Site, browser_budget, run_resumable_roll
from roller.errors import RollerError
from roller.mechanics.dice_source import Result
from roller.mechanics.mechanic import Mechanic
from roller.mechanics.tabletop import Tabletop
from roller.play.board_setup import open_board
from roller.play.commands import Command, load_state, run_command
from roller.play.fight.party import as_targets, everyone
from roller.play.fight.proposals import OtherCharacter
from roller.play.moves import MoveResult, play_move, resolve_tap, roll_character
from roller.play.state import PlayState, StateChanges
from roller.views.markup import h, join
from roller.views.sheets.move_result import change_html, fallen_html, offers_html, targets_html, turn_html
from roller.views.wording import verdict_text


class ChangeRequest(Command, RollProgress):
    pass


class ChangeReply(StateChanges, RollReply, total=False):
    """What to store and to show. While `aiming`, nothing has been played, and the player is asked for a target.

    `thrown` says that a roll which is waiting has already rolled dice, so that abandoning it would be a free reroll.
    """

    resets: list[str]
    offers: list[str]
    aiming: bool
    thrown: bool


def change(request: ChangeRequest, site: Site) -> ChangeReply:
    """Carry out a command, and return what to store and to show."""
    state = load_state(site.games.sheet(request["game"]), request)
    if request["action"] == "move":
        return _move(state, request, site)
    if request["action"] == "roll":
        return run_resumable_roll(request, lambda table: _move_reply(state, roll_character(state, table)))
    if request["action"] in ("keep", "replace"):
        check_game(request["arriving"]["game"], request["game"], site)
    reply = cast("ChangeReply", run_command(state, request))
    news = reply.pop("news", "")
    if "entry" in reply or news:
        reply["html"] = change_html(reply["entry"]) if "entry" in reply else h("p.r-question", news)
    if request["action"] == "end-fight":
        reply["html"] = join(reply.get("html"), fallen_html(state.character))
    return reply


def check_game(made_for: str, game: str, site: Site) -> None:
    """Refuse a character that belongs to another game of this site."""
    if made_for != game and made_for in site.games.slugs:
        raise RollerError(f"This character is for {site.games.game(made_for).title}. Open it on that play page.")


def _move(state: PlayState, request: ChangeRequest, site: Site) -> ChangeReply:
    def load_party() -> list[OtherCharacter]:
        members = everyone(request.get("guests", []), request.get("characters", []))
        return as_targets(state.sheet, members, state.scene, request.get("proposals", []))

    sheet = state.sheet.for_the_gm if request.get("for_scene") else state.sheet
    board = open_board(sheet, state.character, request["settings"], site.rulings, load_party)
    if board.errors:
        raise FieldsError(board.errors)
    tile = resolve_tap(board, request["move"])
    if tile.aim:
        with browser_budget():
            return cast("ChangeReply", state.changed()) | {"html": targets_html(board, tile), "aiming": True}
    thrown = False

    def play(table: Tabletop) -> ChangeReply:
        nonlocal thrown
        try:
            played = play_move(state, board, tile, table, _verdict, request.get("set_by_gm", {}))
        finally:  # a question interrupts the move
            thrown = any(step.dice for step in table.steps)
        return _move_reply(state, played, offers_html(board, played.turn.offers))

    reply = run_resumable_roll(request, play)
    if "waiting" in reply:
        state.replace_values(state.before)  # the sample is stored now, so that the question belongs to a character
        return {**reply, **state.changed(), "thrown": thrown}
    return reply


def _move_reply(state: PlayState, played: MoveResult, offers: str = "") -> ChangeReply:
    turn, entry, resets, proposals = played
    outcome, value = turn.verdict[1] if turn.verdict else (None, None)
    html = turn_html(turn, entry, offers, is_proposed=bool(proposals))
    shown: ChangeReply = {"html": html, "outcome": outcome, "value": value, "entry": entry}
    if proposals:
        shown["proposals"] = list(proposals)
    return {**state.changed(), **shown, "resets": resets, "offers": turn.offers}


def _verdict(mechanic: Mechanic, result: Result) -> str:
    return verdict_text(mechanic, result.outcome, result.value, result.also)

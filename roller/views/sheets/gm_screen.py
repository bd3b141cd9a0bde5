"""The GM's screen as HTML. It opens on the fight: the turns, the enemies and the characters. The set-up comes after."""

import json
from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import Any

from roller.mechanics.game import Game
from roller.mechanics.inputs import Input, Rulings
from roller.mechanics.numbers import counted, show
from roller.play.board import Board, Panel, Sheet
from roller.play.board_setup import open_board
from roller.play.fields import Passage
from roller.play.fight.turn_order import Combatant, TurnOrder
from roller.play.sections import scene_sections
from roller.views.form import NOT_PROSE, error_slot, text_box
from roller.views.markup import Content, Html, button, fold, h, join, live_element
from roller.views.sheets.cards import Card, card_html
from roller.views.sheets.fields import passage
from roller.views.sheets.log import log_html
from roller.views.sheets.play_page import PageLinks, books_json, device_folds, result_and_dice, toolbar
from roller.views.sheets.sheet import section_html, settings_html, titled_section
from roller.views.sheets.tiles import tile_html


def screen_html(
    game: Game, sheet: Sheet | None, rulings: Rulings, links: PageLinks, *, has_relays: bool = False
) -> Html:
    """The GM's screen as it is built. For a game with no sheet it has only the notes."""
    notes = passage("screen:notes", "notes", Passage("Only on this device, and in no link"), "")
    table: Content = None
    has_moves = False
    if sheet:
        blank_board = open_board(sheet, sheet.character("", {}), {}, rulings)
        gm_board = open_board(sheet.for_the_gm, blank_board.character, {}, rulings)
        has_moves = bool(gm_board.panels)
        parts = screen_parts(
            blank_board, gm_board, [], TurnOrder(sheet, blank_board.character, {}), (), 0, is_live=False
        )
        difficulty = h("div", parts["difficulty"], data_part="difficulty")
        table = (
            h("div.r-fight", parts["turns"], data_part="turns"),
            h("div.r-board", parts["scene"], data_part="scene"),
            titled_section("Characters", h("div.r-cards", parts["cards"], data_part="cards")),
            titled_section("Difficulty", difficulty) if gm_settings(blank_board) else None,
            _set_up(blank_board, has_relays),
            h("div", data_part="asks"),
        )
    screen = live_element(
        "roller-screen",
        h("div.r-offer", hidden=True, tabindex=-1),
        h("div.r-paper", table, titled_section("Private notes", notes)),
        toolbar(links),
        h("div.r-dock", result_and_dice(takes_dice=has_moves)),
        game=game.slug,
        data_play=links.play or None,
        data_books=sheet and books_json(sheet),
    )
    log = fold("Roll log", log_html(game.slug), open=True)
    return h("div.r-play", screen, h("div.r-play-log", log, device_folds(), data_search_exclude="true"))


def screen_parts(
    blank_board: Board,
    gm_board: Board,
    cards: Sequence[Card],
    order: TurnOrder,
    editing: Collection[str],
    removed: int,
    *,
    is_live: bool,
) -> dict[str, str]:
    """The HTML of each part of the screen.

    `blank_board` is the board of an empty character, which has the scene and the shared settings, and `gm_board` has
    the GM's moves. `removed` counts the cards that were taken off.
    """
    nobody = h("p.r-note", "No characters yet. Set-up brings them in.")
    current = order.current.key if order.current else ""
    drawn = [card_html(card, has_turn=card.seat == current) for card in cards]
    back = button(f"Show {counted(removed, 'removed card')}", action="show-cards", style="r-quiet")
    return {
        "difficulty": settings_html(gm_settings(blank_board), blank_board.in_force, "screen"),
        "asks": _roll_prompts(blank_board, [card for card in cards if card.is_guest]) if is_live else "",
        "turns": _turns(order, by_score=bool(blank_board.sheet.turns)),
        "cards": join(drawn or nobody, h("p", back) if removed else None),
        "scene": _scene(gm_board, editing),
    }


def gm_settings(board: Board) -> dict[str, tuple[Input, object]]:
    """The settings that are the GM's. If the sheet marks none as such, all that offer a choice."""
    settings = {name: each for name, each in board.settings.items() if _offers_a_choice(each[0]) and not each[0].once}
    return {name: each for name, each in settings.items() if each[0].challenge} or settings


def _offers_a_choice(spec: Input) -> bool:
    options = getattr(spec, "options", None)
    return options is None or len(options) > 1


def _scene(gm_board: Board, editing: Collection[str]) -> Html:
    """The scene with the GM's moves. Lists with moves come first, and a move that is for no row has its own section."""
    row_moves: defaultdict[str, list[Html]] = defaultdict(list)
    controls: defaultdict[str, list[Html]] = defaultdict(list)  # by list
    panels = []
    for index, panel in enumerate(gm_board.panels):
        on_rows = [tile for tile in panel.tiles if tile.row]
        for tile in on_rows:
            row_moves[tile.row].append(tile_html(gm_board, tile))
        settings = settings_html(panel.settings, gm_board.in_force, f"gm-{index}")
        if on_rows:
            controls[on_rows[0].row.partition("/")[0]].append(settings)
        panels.append(_loose_moves(gm_board, panel, None if on_rows else settings))
    moves = {row: join(tiles) for row, tiles in row_moves.items()}
    groups = sorted(
        scene_sections(gm_board.character),
        key=lambda each: not (each.group and each.group.out) and each.key not in controls,
    )
    return join((section_html(gm_board, each, editing, {}, moves, controls.get(each.key)) for each in groups), panels)


def _loose_moves(gm_board: Board, panel: Panel, settings: Content) -> Content:
    tiles = [tile_html(gm_board, tile) for tile in panel.tiles if not tile.row]
    if not tiles and not panel.remarks:
        return None
    remarks = (h("p.r-remark", remark) for remark in panel.remarks)
    return titled_section(panel.title, settings, remarks, h("div.r-tiles", tiles), data_key=f"moves:{panel.title}")


def _set_up(blank_board: Board, has_relays: bool) -> Html:
    """The ways to bring players in. The page folds it once play has begun."""
    links = h(
        "div.r-options",
        button("Copy GM link", action="share-challenge") if gm_settings(blank_board) else None,
        button("Copy scene link", action="share-scene") if blank_board.sheet.has_scene else None,
    )
    live = titled_section("Live table", _start_table(blank_board.game)) if has_relays else None
    return fold("Set-up", live, titled_section("Play by links", _paste_box(), links), style="r-set-up", open=True)


def _start_table(game: Game) -> Html:
    note = (
        "See every sheet as it changes, and share one log and one scene. Encrypted copies pass through relays run "
        "by others, which see addresses and times but no content."
    )
    start = h("div.r-options", button("Start a live table", action="start-table"))
    return h("roller-table", start, h("div", h("p.r-note", note)), game=game.slug)


def _roll_prompts(blank_board: Board, guests: Sequence[Card]) -> Html:
    """Buttons that ask for a roll: first of everyone, then of each player."""

    def buttons(board: Board, to: str | None = None) -> Html:
        tiles = (tile for panel in board.panels for tile in panel.tiles if tile.odds or tile.aim)
        return h(
            "div.r-options",
            (button(tile.what, action="ask", data_asked=tile.key, data_what=tile.what, data_to=to) for tile in tiles),
        )

    per_player = (
        fold(
            h("span", "Only ", h("bdi", card.board.character.name)), buttons(card.board, card.seat), data_key=card.seat
        )
        for card in guests
    )
    return fold("Ask for a roll", buttons(blank_board), per_player, style="r-asks")


def _turns(order: TurnOrder, *, by_score: bool) -> Html:
    """Whose turn it is, and the order. A tap on a name gives it the turn."""

    def turn_button(*label: Content, to: Combatant, rounds: int, action: str = "turn", **attributes: Any) -> Html:
        return button(*label, action=action, data_turn=json.dumps([to.key, to.score, rounds]), **attributes)

    end = button("End the fight", action="end-fight", style="r-quiet") if order.has_started else None
    if not order.combatants:
        return h("div.r-round", h("p.r-note", "A fight can start once there are characters or enemies."), end)
    following, rounds = order.after(order.current)
    if not order.current:
        start = turn_button("Start the fight", to=following, rounds=1, action="start-fight", style="r-primary")
        return h("div.r-round", h("p.r-note", f"{len(order.combatants)} ready to fight"), start)
    names = (
        h(
            "li",
            turn_button(
                h("bdi", each.name),
                (" ", h("small", show(each.score))) if by_score else None,
                to=each,
                rounds=order.round,
            ),
            aria_current="true" if each == order.current else None,
            data_key=each.key,
        )
        for each in order.combatants
    )
    whose = h("p", h("small", f"Round {order.round}"), " ", h("b", h("bdi", order.current.name)), aria_live="polite")
    onward = turn_button("Next", to=following, rounds=rounds, style="r-primary", id="screen:next")
    return join(h("div.r-round", whose, end, onward), h("ol.r-turns", names))


def _paste_box() -> Html:
    identity = "screen:link"
    label = h("label", "Paste character links, to add or update their cards", for_=identity)
    return h("div.r-field.r-paste", label, text_box(identity, "link", **NOT_PROSE), error_slot(identity))

"""The GM's screen as HTML: the difficulty, the turns, the scene, a card for each character, and private notes."""

import json
from collections.abc import Collection, Sequence

from roller.mechanics.game import Game
from roller.mechanics.inputs import Input, Numeric, Rulings
from roller.mechanics.numbers import counted, show
from roller.play.board import Board, Sheet
from roller.play.board_setup import open_board
from roller.play.fields import Passage, Track, Worked
from roller.play.moves import aim_at_only_target
from roller.play.sections import scene_sections, sections
from roller.play.turn_order import Combatant, TurnOrder
from roller.play.wording import value_text
from roller.views.calculators.calculator import result_slot, state_slot
from roller.views.form import NOT_PROSE, error_slot, text_box
from roller.views.markup import Content, Html, button, fold, h, join, live_element
from roller.views.sheets.fields import maxima_of, passage
from roller.views.sheets.log import log_html
from roller.views.sheets.play_page import PageLinks, books_json, condition_html, device_folds, toolbar
from roller.views.sheets.sheet import section_html, settings_html, titled_section
from roller.views.sheets.tiles import tile_chance


def screen_html(
    game: Game, sheet: Sheet | None, rulings: Rulings, links: PageLinks, *, has_relays: bool = False
) -> Html:
    """The GM's screen as it is built. For a game with no sheet it has only the notes."""
    notes = passage("screen:notes", "notes", Passage("Only on this device, and in no link"), "")
    table: Content = None
    if sheet:
        blank = open_board(sheet, sheet.character("", {}), {}, rulings)
        parts = screen_parts(blank, [], TurnOrder(sheet, blank.character, []), (), None, 0)
        difficulty = h("div", parts["difficulty"], data_part="difficulty")
        share = h("div.r-options", button("Copy GM link", action="share-challenge"))
        table = (
            titled_section("Live table", _start_table(game), h("div", data_part="asks")) if has_relays else None,
            titled_section("Difficulty", difficulty, share) if gm_settings(blank) else None,
            h("div", parts["turns"], data_part="turns"),
            h("div.r-board", parts["scene"], data_part="scene"),
            h("div.r-options", button("Copy scene link", action="share-scene")) if sheet.has_scene else None,
            titled_section("Characters", h("div.r-cards", parts["cards"], data_part="cards"), _paste_box()),
        )
    screen = live_element(
        "roller-screen",
        toolbar(links),
        h("div.r-offer", hidden=True, tabindex=-1),
        h("div.r-paper", table, titled_section("Private notes", notes)),
        h("div.r-dock", state_slot(), result_slot()),
        game=game.slug,
        data_play=links.play or None,
        data_books=sheet and books_json(sheet),
    )
    log = fold("Roll log", log_html(game.slug), open=True)
    return h("div.r-play", screen, h("div.r-play-log", log, device_folds(), data_search_exclude="true"))


def screen_parts(
    blank: Board,
    boards: Sequence[Board],
    order: TurnOrder,
    editing: Collection[str],
    guests: Collection[str] | None,
    removed: int,
) -> dict[str, str]:
    """The HTML of each part of the screen.

    `blank` is the board of an empty character, which has the scene and the shared settings.
    `guests` are the characters of a live table, if there is one. `removed` counts the cards that were taken off.
    """
    nobody = h("p.r-note", "No characters yet.")
    cards = [_card(board, board.character.id in (guests or ())) for board in boards]
    back = button(f"Show {counted(removed, 'removed card')}", action="show-cards", style="r-quiet")
    return {
        "difficulty": settings_html(gm_settings(blank), blank.in_force, "screen"),
        "asks": ""
        if guests is None
        else _roll_prompts(blank, [board for board in boards if board.character.id in guests]),
        "turns": _turns(order, by_score=bool(blank.sheet.turns)),
        "cards": join(cards or nobody, h("p", back) if removed else None),
        "scene": join(section_html(blank, each, editing, {}) for each in scene_sections(blank.character)),
    }


def gm_settings(board: Board) -> dict[str, tuple[Input, object]]:
    """The settings that are the GM's. If the sheet marks none as such, all that offer a choice."""
    settings = {name: each for name, each in board.settings.items() if _offers_a_choice(each[0])}
    return {name: each for name, each in settings.items() if each[0].challenge} or settings


def _offers_a_choice(spec: Input) -> bool:
    options = getattr(spec, "options", None)
    return options is None or len(options) > 1


def _start_table(game: Game) -> Html:
    note = (
        "See every sheet as it changes, and share one log and one scene. Encrypted copies pass through relays run "
        "by others, which see addresses and times but no content."
    )
    start = h("div.r-options", button("Start a live table", action="start-table"))
    return h("roller-table", h("p.r-note", note), start, game=game.slug)


def _roll_prompts(blank: Board, guests: Sequence[Board]) -> Html:
    """Buttons that ask for a roll: first of everyone, then of each player."""

    def buttons(board: Board) -> Html:
        tiles = (tile for panel in board.panels for tile in panel.tiles if tile.odds or tile.aim)
        to = board.character.id or None
        return h(
            "div.r-options",
            (button(tile.what, action="ask", data_asked=tile.key, data_what=tile.what, data_to=to) for tile in tiles),
        )

    per_player = (
        fold(h("span", "Only ", h("bdi", each.character.name)), buttons(each), data_key=each.character.id)
        for each in guests
    )
    return fold("Ask for a roll", buttons(blank), per_player, style="r-asks")


def _turns(order: TurnOrder, *, by_score: bool) -> Html:
    """The turn order. A tap on a name gives it the turn."""

    def turn_button(*label: Content, to: Combatant, rounds: int, identity: str | None = None) -> Html:
        return button(*label, action="turn", data_turn=json.dumps([to.key, to.score, rounds]), id=identity)

    if len(order.combatants) < (1 if by_score else 2):
        return Html("")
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
    following, rounds = order.after(order.current)
    controls = (
        h("b", f"Round {order.round}" if order.current else ""),
        button("Start again", action="turn", style="r-quiet", data_turn="[]") if order.current else None,
        turn_button("Next" if order.current else "Start", to=following, rounds=rounds, identity="screen:next"),
    )
    return titled_section("Turns", h("ol.r-turns", names), h("div.r-round", controls, aria_live="polite"))


def _card(board: Board, is_guest: bool) -> Html:
    character = board.character
    maxima = maxima_of(character.singles.values())
    numbers = [
        _line(spec.label, value_text(character, path))
        for section in sections(board)
        for path in section.paths_without_tile
        if isinstance(spec := character.singles.get(path), Numeric | Worked)
        and not (isinstance(spec, Track) or path in maxima or (section.group and section.group.scene))
    ]
    rolls = []
    for panel in board.panels:
        tiles = (tile for tile in (aim_at_only_target(board, each) for each in panel.tiles) if tile.odds)
        if lines := [_line(tile.label, tile.detail, tile_chance(tile)) for tile in tiles]:
            rolls.append((h("p.r-card-part", panel.title), lines))
    name = character.name
    remove = button(
        "×", action="remove-card", style="r-quiet", data_id=character.id, data_name=name, aria_label=f"Remove {name}"
    )
    head = h("div.r-section-head", h("h3", name, dir="auto"), remove)
    return h("div.r-gm-card", head, condition_html(board), numbers, rolls, data_key=character.id, data_guest=is_guest)


def _line(label: str, value: str, odds: str = "") -> Html:
    return h("div.r-card-line", h("bdi", label), " ", h("b", value), " ", h("span", odds))


def _paste_box() -> Html:
    identity = "screen:link"
    label = h("label", "Paste character links, to add or update their cards", for_=identity)
    return h("div.r-field.r-paste", label, text_box(identity, "link", **NOT_PROSE), error_slot(identity))

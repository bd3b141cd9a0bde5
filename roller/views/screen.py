"""The GM's screen as HTML: the difficulty, a card for each character, the scene, and private notes."""

from collections.abc import Collection, Sequence

from roller.mechanics.game import Game
from roller.mechanics.inputs import Input, Numeric, Rulings
from roller.play.arranging import Section, sections
from roller.play.board import Board, Sheet
from roller.play.fields import Passage, Track, Worked
from roller.play.opening import open_board
from roller.views.calculator import result_slot, state_slot
from roller.views.form import NOT_PROSE, error_slot, text_box
from roller.views.log import log_html
from roller.views.markup import Content, Html, button, fold, h, join, live
from roller.views.play import Links, condition_html, device_folds, toolbar
from roller.views.sheet import section_html, settings_html, titled_section
from roller.views.sheet_fields import maxima_of, passage, value_text
from roller.views.tiles import tile_chance


def screen_html(game: Game, sheet: Sheet | None, rulings: Rulings, links: Links) -> Html:
    """A game with no sheet has no characters to show, and keeps the notes."""
    notes = passage("screen:notes", "notes", Passage("Only on this device, and in no link"), "")
    table: Content = None
    if sheet:
        blank = open_board(sheet, sheet.character("", {}), {}, rulings)
        parts = screen_parts(blank, [], ())
        difficulty = h("div", parts["difficulty"], data_part="difficulty")
        table = (
            titled_section("Difficulty", difficulty, _share()) if gm_settings(blank) or sheet.has_scene else None,
            titled_section("Characters", h("div.r-cards", parts["cards"], data_part="cards"), _paste_box()),
            h("div.r-board", parts["scene"], data_part="scene"),
        )
    screen = live(
        "roller-screen",
        toolbar(links),
        h("div.r-offer", hidden=True, tabindex=-1),
        h("div.r-paper", table, titled_section("Private notes", notes)),
        h("div.r-dock", state_slot(), result_slot()),
        game=game.slug,
        data_play=links.play or None,
        data_scene=bool(sheet and sheet.has_scene),
    )
    log = fold("Roll log", log_html(game.slug))
    return join(screen, h("div.r-play-log", log, device_folds(), data_search_exclude="true"))


def screen_parts(blank: Board, boards: Sequence[Board], editing: Collection[str]) -> dict[str, str]:
    """`blank` is the board of nobody in particular, which has the scene and the settings that all share."""
    nobody = h("p.r-note", "No characters yet. Ask each player for their link, from Copy character link.")
    return {
        "difficulty": settings_html(gm_settings(blank), blank.in_force, "screen"),
        "cards": join(map(_card, boards)) if boards else nobody,
        "scene": join(section_html(blank, each, each.key in editing, {}) for each in _scene(blank)),
    }


def gm_settings(board: Board) -> dict[str, tuple[Input, object]]:
    """Where a sheet does not say which settings are the GM's, any may be that offers a choice."""
    settings = {name: each for name, each in board.settings.items() if len(getattr(each[0], "options", "..")) > 1}
    return {name: each for name, each in settings.items() if each[0].challenge} or settings


def _scene(board: Board) -> list[Section]:
    character = board.character
    return [
        Section(group.key, group.title, None, group, tuple(row.key for row in character.rows(group.key)))
        for group in character.groups
        if group.scene
    ]


def _card(board: Board) -> Html:
    character = board.character
    maxima = maxima_of(character.singles.values())
    numbers = [
        _line(spec.label, value_text(character, path))
        for section in sections(board)
        for path in section.loose
        if isinstance(spec := character.singles.get(path), Numeric | Worked)
        and not (isinstance(spec, Track) or path in maxima)
    ]
    scene = tuple(f"{group.key}/" for group in character.groups if group.scene)  # it has a section of its own
    rolls = [
        (h("p.r-card-part", panel.title), lines)
        for panel in board.panels
        if (
            lines := [
                _line(tile.label, "" if tile.key.startswith(scene) else tile.detail, tile_chance(tile))
                for tile in panel.tiles
                if tile.odds
            ]
        )
    ]
    remove = button("×", action="delete", style="r-quiet", data_id=character.id, aria_label=f"Remove {character.name}")
    head = h("div.r-section-head", h("h3", character.name, dir="auto"), remove)
    return h("div.r-gm-card", head, condition_html(board), numbers, rolls, data_key=character.id)


def _line(label: str, value: str, odds: str = "") -> Html:
    return h("div.r-card-line", h("bdi", label), " ", h("b", value), " ", h("span", odds))


def _share() -> Html:
    return h("div.r-options", button("Copy GM link", action="share-challenge"))


def _paste_box() -> Html:
    identity = "screen:link"
    label = h("label", "Paste a character link, to add or update its card", for_=identity)
    return h("div.r-field.r-paste", label, text_box(identity, "link", **NOT_PROSE), error_slot(identity))

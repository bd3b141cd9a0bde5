"""The body of a character sheet as HTML: its sections of tiles, tracks, fields and lists."""

from collections.abc import Collection, Mapping

from roller.mechanics.inputs import Input, Values
from roller.play.arranging import Section, sections
from roller.play.board import Board, Tile
from roller.play.character import COPY_OF
from roller.play.fields import Track, Worked
from roller.play.opening import ANY_DICE
from roller.views.form import NOT_PROSE, error_slot, field, text_box
from roller.views.markup import Content, Html, button, fold, h, join
from roller.views.sheet_fields import control, fields_html, row_editor, row_summary
from roller.views.tiles import tile_html


def body_html(board: Board, editing: Collection[str], rules: Mapping[str, str]) -> Html:
    """`editing` has the keys of the sections that are open for it, and `rules` each rule's URL, or the page's at ""."""
    arranged = sections(board)
    drawn = [section_html(board, each, each.key in editing, rules) for each in arranged]
    after_moves = max((index + 1 for index, each in enumerate(arranged) if each.panel), default=0)
    return join(drawn[:after_moves], _any_dice(board), drawn[after_moves:], _kept(board))


def section_html(board: Board, section: Section, editing: bool, rules: Mapping[str, str]) -> Html:
    panel, group = section.panel, section.group
    can_edit = _has_more_to_edit(board, section)
    editing = editing and can_edit
    toggle = button(
        "Done" if editing else "Edit",
        action="edit",
        style="r-quiet",
        data_section=section.key,
        aria_label=f"{'Done' if editing else 'Edit'}: {section.title}",
    )
    url = panel and panel.rule and (rules.get(panel.rule) or (rules.get("") and f"{rules['']}#{panel.rule}"))
    link = h("a.r-quiet", "Rule", href=url, aria_label=f"Rule: {section.title}") if url else None
    moves: Content = None
    if panel:
        tiles = [_with_fields(board, tile) for tile in panel.tiles] if editing else map(tile_html, panel.tiles)
        moves = (
            settings_html(panel.settings, board.in_force, section.key),
            h("div.r-remarks", (h("p.r-remark", remark, dir="auto") for remark in panel.remarks)),
            h("div.r-tiles", tiles),
        )
    values = _values(board, section, editing)
    return titled_section(
        section.title,
        (moves, values) if group and group.item else (values, moves),
        tools=(toggle if can_edit else None, link),
        data_key=section.key,
        data_group=group and group.key,
        data_editing=editing,
    )


def titled_section(title: str, *content: Content, tools: Content = None, **attributes: object) -> Html:
    head = h("div.r-section-head", h("h2.r-title", title, dir="auto"), tools)
    return h("section.r-section", head, content, **attributes)


def settings_html(settings: Mapping[str, tuple[Input, object]], rulings: Values, scope: str) -> Html:
    controls = (field(f"play:{scope}", name, spec, typed, rulings) for name, (spec, typed) in settings.items())
    return h("div.r-fields.r-settings", controls)


def _has_more_to_edit(board: Board, section: Section) -> bool:
    """Whether anything here is shown without its control."""
    group = section.group
    if section.panel and any(_edited_at(board, tile) for tile in section.panel.tiles):
        return True
    if group and group.item:
        return len(group.fields) > 1 and bool(section.loose)
    return any(isinstance(board.character.spec(path), Track) for path in section.loose)


def _edited_at(board: Board, tile: Tile) -> list[str]:
    character = board.character
    return [
        path
        for path in tile.shows
        if (path in character.singles and not isinstance(character.singles[path], Track | Worked))
        or ("/" in path and path.partition("/")[0] in character.lists)
    ]


def _with_fields(board: Board, tile: Tile) -> Html:
    """The controls go under the tile that shows their values. Of several that show one, the first has it."""
    character = board.character
    paths = [
        path
        for path in _edited_at(board, tile)
        if tile is next(each for panel in board.panels for each in panel.tiles if path in each.shows)
    ]
    rows = [row_editor(character, character.lists[path.partition("/")[0]], path) for path in paths if "/" in path]
    singles = [control(character, path) for path in paths if "/" not in path]
    return h("div.r-cell", tile_html(tile), singles, rows, data_key=tile.key, data_wide=bool(rows) or tile.leads)


def _values(board: Board, section: Section, editing: bool) -> Content:
    character, group = board.character, section.group
    if not group:
        return None
    if not group.item:
        return fields_html(character, section.loose, editing=editing)
    draw = row_editor if editing or len(group.fields) == 1 else row_summary
    add = button(f"Add {group.item}", action="add", style="r-quiet.r-add", data_group=group.key)
    return h("div.r-rows", (draw(character, group, row) for row in section.loose)), add


def _any_dice(board: Board) -> Html:
    identity = f"play:{ANY_DICE}"
    typed = {"value": board.typed.get(ANY_DICE, ""), "placeholder": "e.g. 2d6 + 1", "aria_label": "Any dice"}
    box = h("div.r-field", text_box(identity, ANY_DICE, **typed, data_role="own", **NOT_PROSE), error_slot(identity))
    roll = button("Roll", action="move", data_move=ANY_DICE)
    return titled_section("Any dice", h("div.r-settings.r-any-dice", box, roll), data_key=ANY_DICE)


def _kept(board: Board) -> Content:
    kept = {path: value for path, value in board.character.kept.items() if value not in ("", None) and path != COPY_OF}
    if not kept:
        return None
    note = "The sheet has changed, and these no longer fit it. They are exported, and return if it changes back."
    lines = (h("div", h("dt", " ".join(path.split("/")[::2])), h("dd", str(value))) for path, value in kept.items())
    return fold("Kept from an earlier sheet", h("p.r-note", note), h("dl.r-plain", lines))

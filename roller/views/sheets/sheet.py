"""The body of a character sheet as HTML: its sections of tiles, tracks, fields and lists."""

from collections.abc import Collection, Mapping

from roller.errors import join_names
from roller.mechanics.inputs import Choice, Input, Values
from roller.play.board import Board, Tile
from roller.play.board_setup import ANY_DICE
from roller.play.character import Character
from roller.play.fields import Track, Worked
from roller.play.renames import earlier_names
from roller.play.scene import split_by_owner
from roller.play.sections import SheetSection, paths_of, sections
from roller.views.form import NOT_PROSE, error_slot, field, text_box
from roller.views.markup import Content, Html, button, fold, h, join
from roller.views.sheets.fields import control, fields_html
from roller.views.sheets.rows import row_editor, row_summary
from roller.views.sheets.tiles import tile_html


def body_html(board: Board, editing: Collection[str], rules: Mapping[str, str], leftovers: Values) -> Html:
    """Draw all the sections of a sheet.

    `editing` has the sections and rows that are open for editing. `rules` has each rule's URL, and the page's at "".
    """
    arranged = sections(board)
    drawn = [section_html(board, each, editing, rules) for each in arranged]
    in_play = (index + 1 for index, each in enumerate(arranged) if each.panel or (each.group and each.group.scene))
    after_moves = max(in_play, default=0)
    return join(
        _rename_warning(board), drawn[:after_moves], _any_dice(board), drawn[after_moves:], _kept_html(board, leftovers)
    )


def section_html(
    board: Board,
    section: SheetSection,
    editing: Collection[str],
    rules: Mapping[str, str],
    row_moves: Mapping[str, str] | None = None,
    above: Content = None,
) -> Html:
    """Draw one section. All of it may be open for editing, or only some of its rows.

    The GM's screen gives the HTML of the moves on each row, and their controls to go `above` the rows.
    """
    panel, group = section.panel, section.group
    can_edit = _has_more_to_edit(board, section)
    whole = section.key in editing and can_edit
    rows = {path for path in paths_of(board.character, group) if path in editing} if group and group.item else set()
    word = "Done" if whole or rows else "Edit"
    toggle = button(
        word, action="edit", style="r-quiet", data_section=section.key, aria_label=f"{word}: {section.title}"
    )
    url = _rule_url(panel.rule, rules) if panel else ""
    link = h("a.r-quiet", "Rule", href=url, aria_label=f"Rule: {section.title}") if url else None
    moves: Content = None
    if panel:
        tiles = (
            _with_fields(board, tile) if whole or rows.intersection(tile.shows) else tile_html(board, tile)
            for tile in panel.tiles
        )
        moves = (
            settings_html(panel.settings, board.in_force, section.key),
            h("div.r-remarks", (h("p.r-remark", remark, dir="auto") for remark in panel.remarks)),
            h("div.r-tiles", tiles),
        )
    values = above, _values(board, section, whole, rows, row_moves or {})
    return titled_section(
        section.title,
        (moves, values) if group and group.item else (values, moves),
        tools=(toggle if can_edit else None, link),
        data_key=section.key,
        data_group=group and group.key,
        data_editing=can_edit and word == "Done",
        data_shared=bool(group and group.scene and not panel),
    )


def titled_section(title: str, *content: Content, tools: Content = None, **attributes: object) -> Html:
    head = h("div.r-section-head", h("h2.r-title", title, dir="auto"), tools)
    return h("section.r-section", head, content, **attributes)


def settings_html(settings: Mapping[str, tuple[Input, object]], rulings: Values, scope: str) -> Html:
    controls = (field(f"play:{scope}", name, spec, typed, rulings) for name, (spec, typed) in settings.items())
    return h("div.r-fields.r-settings", controls)


def _rule_url(rule: str, rules: Mapping[str, str]) -> str:
    """Return a rule's own address, or else its anchor on the game's page of rules, or else nothing."""
    if not rule:
        return ""
    if rules.get(rule):
        return rules[rule]
    page = rules.get("")
    return f"{page}#{rule}" if page else ""


def _has_more_to_edit(board: Board, section: SheetSection) -> bool:
    """Return whether anything in a section is shown without its control."""
    group = section.group
    if section.panel and any(_edited_at(board, tile) for tile in section.panel.tiles):
        return True
    if group and group.item:
        return len(group.fields) > 1 and bool(section.paths_without_tile)
    return any(isinstance(board.character.spec(path), Track) for path in section.paths_without_tile)


def _edited_at(board: Board, tile: Tile) -> list[str]:
    """Return the fields and rows whose controls go under this tile."""
    character = board.character
    return [
        path
        for path in tile.shows
        if (path in character.singles and not isinstance(character.singles[path], Track | Worked))
        or ("/" in path and path.partition("/")[0] in character.lists)
    ]


def _with_fields(board: Board, tile: Tile) -> Html:
    """Draw a tile with the controls for the values that it shows. Of several that show one, the first has it."""
    character = board.character
    paths = [
        path
        for path in _edited_at(board, tile)
        if tile is next(each for panel in board.panels for each in panel.tiles if path in each.shows)
    ]
    rows = [row_editor(character, character.lists[path.partition("/")[0]], path) for path in paths if "/" in path]
    singles = [control(character, path) for path in paths if "/" not in path]
    return h("div.r-cell", tile_html(board, tile), singles, rows, data_key=tile.key, data_wide=bool(rows) or tile.leads)


def _values(
    board: Board, section: SheetSection, editing: bool, open_rows: Collection[str], row_moves: Mapping[str, str]
) -> Content:
    character, group = board.character, section.group
    if not group:
        return None
    if not group.item:
        return fields_html(character, section.paths_without_tile, editing=editing)
    all_open = editing or (len(group.fields) == 1 and not row_moves)
    rows = (
        row_editor(character, group, row)
        if all_open or row in open_rows
        else row_summary(character, group, row, row_moves.get(row, ""))
        for row in section.paths_without_tile
    )
    buttons = [button(f"Add {group.item}", action="add", style="r-quiet.r-add", data_group=group.key)]
    search = None
    if group.book is not None:
        buttons.insert(0, button("Add from the book", action="book", style="r-quiet.r-add", data_group=group.key))
        search = h("div.r-book", data_keep=True)
    if group.scene and len(section.paths_without_tile) > 1:
        name = f"Remove all: {group.title}"
        question = f"Remove all {len(section.paths_without_tile)} from {group.title}? The whole table shares them."
        buttons.append(
            button(
                "Remove all",
                action="ask-remove",
                style="r-quiet",
                data_row=group.key,
                data_question=question,
                aria_label=name,
            )
        )
    return h("div.r-rows", rows), h("div.r-adders", buttons), search


def _any_dice(board: Board) -> Html:
    identity = f"play:{ANY_DICE}"
    typed = {"value": board.typed.get(ANY_DICE, ""), "placeholder": "e.g. 2d6 + 1", "aria_label": "Any dice"}
    box = h("div.r-field", text_box(identity, ANY_DICE, **typed, data_role="own", **NOT_PROSE), error_slot(identity))
    roll = button("Roll", action="move", data_move=ANY_DICE)
    return titled_section("Any dice", h("div.r-settings.r-any-dice", box, roll), data_key=ANY_DICE)


def _kept_values(character: Character) -> dict[str, object]:
    """Return the stored values that the sheet has no place for.

    It leaves out our own marks, and a choice that has only followed a field to its new name.
    """

    def is_lost(path: str) -> bool:
        spec = character.find(path)
        return path in character.unfit if isinstance(spec, Choice) else spec is not None or "+" not in path

    return {path: value for path, value in character.kept.items() if value not in ("", None) and is_lost(path)}


def _rename_warning(board: Board) -> Content:
    """Warn of a renamed field that may have lost its value.

    A field that was renamed twice may name only the last step, which a character that was not opened has missed.
    """
    character, was = board.character, board.sheet.was
    lost = [path for path in _kept_values(character) if "/" not in path and not character.find(path)]
    renamed = (name for name in character.singles if name in character.defaulted and lost)
    successors = [name for name in renamed if {old.lower() for old in earlier_names(was, name)} - {name.lower()}]
    own, _ = split_by_owner(board.sheet, dict.fromkeys(successors))
    labels = [character.spec(name).label for name in own]
    if not labels:
        return None
    held = join_names(f"{path} {character.kept[path]}" for path in lost)
    return h("p.r-error", f"Check {join_names(labels)}: a field has been renamed, and this character had {held}.")


def _kept_html(board: Board, leftovers: Values) -> Content:
    """List the values that are kept from an earlier sheet."""
    kept = _kept_values(board.character) | dict(leftovers)
    if not kept:
        return None
    note = "The sheet has changed, and these no longer fit it. They are exported, and return if it changes back."
    lines = (h("div", h("dt", " ".join(path.split("/")[::2])), h("dd", str(value))) for path, value in kept.items())
    give = button("Move these into the shared scene", action="hand-over") if leftovers else None
    return fold("Kept from an earlier sheet", h("p.r-note", note), h("dl.r-plain", lines), give)

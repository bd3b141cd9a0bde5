"""A play page as HTML: who is playing, what they can tap, and the sheet behind it."""

from collections import Counter
from collections.abc import Sequence

from roller.dice.budget import Budget
from roller.errors import RollerError
from roller.mechanics.inputs import Choice
from roller.mechanics.percent import chance
from roller.play.board import Board, Call, Panel, Sheet, Tile
from roller.play.character import NAME, Character, Group
from roller.views.calculator import result_slot, state_slot
from roller.views.form import faces_field, field
from roller.views.markup import Content, Html, button, h, join


def play_html(sheet: Sheet, board: Board, rules_url: str) -> Html:
    """The page as it is built, showing the sample character."""
    parts = sheet_parts(sheet, board, [board.character], rules_url)
    return h(
        "roller-sheet",
        h("div.r-offer.r-card", hidden=True, tabindex=-1),
        h("div.r-picker", parts["picker"], data_part="picker"),
        h("div.r-go", faces_field("play")),
        state_slot(),
        h("div.r-board", h("div", parts["board"], data_part="board"), result_slot()),
        h("div.r-editor", parts["editor"], data_part="editor"),
        id="play",
        game=sheet.game.slug,
        data_rules=rules_url,
        data_state="static",
        data_search_exclude="true",
    )


def sheet_parts(sheet: Sheet, board: Board, characters: Sequence[Character], rules_url: str) -> dict[str, Html]:
    with Budget():
        panels = [_panel(board, panel, index, rules_url) for index, panel in enumerate(board.panels)]
    return {
        "picker": _picker(board, characters),
        "board": join(panels),
        "editor": _editor(sheet, board.character),
    }


def offer_html(arriving: Character, namesake: Character | None) -> Html:
    """The question that a character link opens with."""
    if namesake:
        question = f"This link carries {arriving.name}, and you already have this character as {namesake.name}."
        choices = {"keep": "Keep both", "replace": "Replace mine"}
    else:
        question, choices = f"This link carries {arriving.name}.", {"keep": "Add to my characters"}
    buttons = [
        button(label, action=f"offer-{choice}") for choice, label in (choices | {"decline": "No thanks"}).items()
    ]
    return join(h("p.r-question", question), h("div.r-options", buttons))


def follow_ups_html(board: Board, keys: Sequence[str], *, undo: str | None) -> Html:
    offers = [button(board.moves[key].label, action="move", data_move=key) for key in keys]
    return h("div.r-options", offers, undo_button(undo) if undo else None)


def undo_button(entry: str) -> Html:
    return button("Undo", action="undo", data_entry=entry)


def _picker(board: Board, characters: Sequence[Character]) -> Html:
    seen: Counter[str] = Counter()
    names = {}
    for each in characters:
        seen[each.name] += 1
        names[each.id] = each.name + (f" ({seen[each.name]})" if seen[each.name] > 1 else "")
    return join(
        field("play", "character", Choice("Character", names), board.character.id),
        button("New", action="new", aria_label="New character"),
        h("p.r-alerts", (h("strong", alert) for alert in board.alerts)),
    )


def _panel(board: Board, panel: Panel, index: int, rules_url: str) -> Html:
    edit = button("Edit", action="edit", style="r-quiet", data_group=panel.edits, aria_label=f"Edit: {panel.title}")
    link = h("a.r-quiet", "Rule", href=f"{rules_url}#{panel.rule}", aria_label=f"Rule: {panel.title}")
    settings = [field("play", name, spec, typed, board.in_force) for name, (spec, typed) in panel.settings.items()]
    empty = None if panel.tiles or panel.remarks else h("p.r-note", "Nothing here yet. Add some under Edit.")
    return h(
        "section.r-panel",
        h("div.r-head", h("h2.r-title", panel.title), edit if panel.edits else None, link),
        h("div.r-fields", settings),
        h("div", (h("p.r-remark", remark, dir="auto") for remark in panel.remarks), empty),
        h("div.r-tiles", map(_tile, panel.tiles)),
        style=f"order:{2 * index}",
    )


def _tile(tile: Tile) -> Html:
    content = h("span", tile.label, dir="auto"), " ", h("b", tile.detail), " ", h("small", _chance(tile.odds))
    return button(content, action="move", style="r-tile", data_move=tile.key, data_leads=tile.leads)


def _chance(call: Call | None) -> str:
    try:
        return chance(call.mechanic.odds(call.values), call.mechanic.wins) if call else ""
    except RollerError:  # past the work budget, and the tap still rolls
        return "odds too costly"


def _editor(sheet: Sheet, character: Character) -> Html:
    return join(
        h("h2", "The sheet"),
        h("div.r-fields", field("sheet", "name", NAME, character["name"])),
        (_group(group, character) for group in sheet.groups),
        h(
            "div.r-options",
            button("Copy character link", action="share-character"),
            button("Copy GM link", action="share-challenge"),
            button("Delete character", action="delete"),
        ),
    )


def _group(group: Group, character: Character) -> Html:
    def fields(prefix: str, extra: Content = None) -> Html:
        paths = {prefix + name: spec for name, spec in group.fields.items()}
        controls = (field("sheet", path, spec, character[path]) for path, spec in paths.items())
        return h("div.r-fields", controls, extra, data_key=prefix)

    content: Content = fields("") if not group.item else None
    if group.item:
        rows = [
            fields(row.path(""), button(f"Remove {group.item}", action="remove", style="r-quiet", data_row=row.key))
            for row in character.rows(group.key)
        ]
        content = h("div.r-rows", rows), button(f"Add {group.item}", action="add", data_group=group.key)
    return h("details.r-fold", h("summary", group.title), content, data_group=group.key)

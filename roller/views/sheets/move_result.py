"""What a tap on a sheet did, as HTML."""

from collections.abc import Sequence

from roller.play.board import Board, Tile, Turn
from roller.play.character import Row
from roller.play.records import LogEntry
from roller.play.wording import row_name, value_text
from roller.views.markup import Content, Html, button, fold, h, join
from roller.views.roll import dice_html, notes_html, steps_html, verdict_html
from roller.views.sheets.rows import vital_field
from roller.views.sheets.tiles import tile_chance

_MOST_DICE_IN_BRIEF = 14


def turn_html(turn: Turn, entry: LogEntry, offers: str) -> Html:
    """Draw a move's verdict and dice, short enough to stay in view. The steps unfold from the dice."""
    steps = turn.table.steps
    verdict: Content = None
    if turn.verdict:
        call, result = turn.verdict
        verdict = verdict_html(call.mechanic, result.outcome, result.value, result.also)
    hands = [step.dice for step in steps if step.dice]
    explanation: Content = steps_html(steps)
    if hands:
        brief = map(dice_html, hands) if sum(map(len, hands)) <= _MOST_DICE_IN_BRIEF else None
        against = f"{entry['against']} · " if entry["against"] else ""  # the sheet's setting may since have changed
        summary = h("span.r-hands", brief, aria_hidden="true"), h("span", against, "Steps")
        effects = h("p.r-note", " · ".join(turn.effects), dir="auto") if turn.effects else None
        explanation = effects, fold(summary, explanation, style="r-how")
    return join(
        _heading(entry, h("p.r-caption", h("bdi", entry["who"]), h("span", " · ", h("bdi", entry["what"]))), copy=True),
        h("p.r-news", turn.news) if turn.news else None,
        verdict,
        explanation,
        notes_html(turn.table.notes),
        h("div.r-options.r-offers", offers),
    )


def change_html(entry: LogEntry) -> Html:
    """Draw a change that threw no dice, with its Undo."""
    remarks = h("p.r-note", " · ".join(entry["lines"]), dir="auto") if entry["lines"] else None
    return join(_heading(entry, h("p.r-question", entry["what"], dir="auto"), copy=False), remarks)


def targets_html(board: Board, tile: Tile) -> Html:
    """Ask whom a move is aimed at. Each answer is a move of its own, so it cannot go to another row."""
    choices = (
        button(
            h("bdi", row_name(each.target)),
            " ",
            h("small", " · ".join(filter(None, (_vital(each.target), tile_chance(each))))),
            action="move",
            data_move=each.key,
        )
        for each in board.targets(tile)
        if each.target
    )
    head = (
        h("p.r-question", h("bdi", tile.label), ": pick a target"),
        button("Cancel", action="cancel", style="r-quiet"),
    )
    return join(h("div.r-turn-head", head), h("div.r-targets", choices))


def _vital(row: Row) -> str:
    group = row.character.lists[row.key.partition("/")[0]]
    name = vital_field(group)
    return f"{group.fields[name].label} {value_text(row.character, row.path(name))}" if name else ""


def offers_html(board: Board, keys: Sequence[str]) -> Html:
    """Draw the moves that may follow, as they would be played now."""
    tiles = (board.moves[key] for key in keys if key in board.moves)
    return join(button(tile.label, action="move", data_move=tile.key) for tile in tiles if not tile.barred)


def _heading(entry: LogEntry, title: Html, *, copy: bool) -> Html:
    actions = {"undo": "Undo"}
    if copy:
        actions["copy"] = "Copy"
    buttons = (button(label, action=name, style="r-quiet", data_entry=entry["id"]) for name, label in actions.items())
    return h("div.r-turn-head", title, buttons)

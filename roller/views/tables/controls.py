"""What a table gains when it rolls: a small bar above it, and perhaps a column of chances."""

import json
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from itertools import accumulate

from roller.book.tables.cells import read_ranges
from roller.book.tables.fitting import odds_of
from roller.book.tables.reading import Table
from roller.declared.inline_dice import inline_dice
from roller.declared.table.rollable import RollableTable, link_key, links_in
from roller.mechanics.percent import format_percent
from roller.mechanics.sentence import every_span, spans_of
from roller.views.calculators.calculator import result_slot, state_slot
from roller.views.form import faces_field, field
from roller.views.markup import Content, Html, button, fold, h, join, live_element
from roller.views.sentence import sentence_html
from roller.views.tables.result import EACH_COLUMN, EACH_COLUMN_FIELD, NO_REPEATS, NO_REPEATS_FIELD

IdAndAddress = Callable[[RollableTable], tuple[str, str]]


def rollers_html(table: Table, place: IdAndAddress = lambda each: (each.anchor, f"#{each.anchor}")) -> Html:
    """Draw a bar for each of a table's lists of results. `place` gives its id, and its address for the log."""
    return join(_roller(each, *place(each), titled=len(table.mechanics) > 1) for each in table.mechanics)


def random_row_html(table: Table) -> Content:
    """Embed a plain table's rows. It has no button, but `dice: [[#^id]]` may pick one of them."""
    return (
        h("div", id=table.random_row_table.anchor, data_rows=_as_json(table.random_row_table), hidden=True)
        if table.random_row_table
        else None
    )


def problem_text(table: Table) -> str:
    return f"{'Part of this' if table.mechanics else 'This'} table does not roll. {table.problem}"


def problem_html(table: Table) -> Content:
    return h("p.r-note.r-table-problem", problem_text(table)) if table.problem else None


def heading_words(table: Table, cell: str) -> str:
    """Return the dice in a rolling table's heading cell as plain words, or nothing if the cell is not just dice."""
    if not table.mechanics:
        return ""
    for span in every_span(spans_of(cell)):
        dice = inline_dice(span.text) if span.kind in ("code", "text") else None
        if dice and not dice.table and cell in (dice.words, span.text):
            return dice.words
    return ""


def chances(table: Table) -> list[str]:
    """Return a column of chances, or nothing unless the rows differ and each is one result of one roll."""
    if len(table.mechanics) != 1 or not table.grid.headed or table.grid.node.kind != "table":
        return []
    mechanic = table.mechanics[0]
    rows = mechanic.written["rows"]
    notation, *others = mechanic.written["dice"]
    if others or mechanic.needs_modifier or any(len(row["at"]) > 1 for row in rows):
        return []
    odds = odds_of(notation)
    totals = sorted(odds.weights)
    below = [0, *accumulate(odds.weights[total] for total in totals)]

    def weight(low: int | None, high: int | None) -> int:
        up_to = below[-1 if high is None else bisect_right(totals, high)]
        return up_to - below[0 if low is None else bisect_left(totals, low)]

    weights = {row["at"][0][0]: sum(weight(*ends) for ends in row["on"][0]) for row in rows}
    if len(set(weights.values())) == 1:
        return []
    return [
        "Chance",
        *(format_percent(weights[at], odds) if at in weights else "" for at in range(1, len(table.grid.rows))),
    ]


def is_range(text: str) -> bool:
    """Return whether a cell is a short range, which is kept on one line."""
    return len(text) < 12 and not text.isdigit() and bool(read_ranges(text))


def table_html(table: Table) -> Html:
    """Draw a whole table, where there is no Markdown library to draw it."""
    extra = [[each] for each in chances(table)] or [[]] * len(table.grid.rows)
    cells = [
        [*(sentence_html((not at and heading_words(table, cell)) or cell) for cell in row), *more]
        for at, (row, more) in enumerate(zip(table.grid.rows, extra, strict=True))
    ]
    head = h("thead", h("tr", (h("th", cell, scope="col") for cell in cells.pop(0)))) if table.grid.headed else None
    body = h("tbody", (h("tr", (h("td.r-range" if is_range(cell) else "td", cell) for cell in row)) for row in cells))
    label = table.mechanics[0].title if table.mechanics else "Table"
    grid = h("div.r-scroll", h("table.r-table", head, body), tabindex=0, role="group", aria_label=label)
    return join(
        h("div.r-rollable", rollers_html(table), grid) if table.mechanics else grid,
        random_row_html(table),
        problem_html(table),
    )


def _roller(table: RollableTable, identity: str, address: str, *, titled: bool) -> Html:
    """Draw the bar for one list of results: its button, its fields and the place for a result."""
    controls = [
        (field(identity, name, spec, spec.default), table.needs_modifier) for name, spec in table.inputs.items()
    ]
    if "columns" in table.written:
        controls.append((field(identity, EACH_COLUMN, EACH_COLUMN_FIELD, False), table.suggests_each_column))
    shown = [control for control, in_view in controls if in_view]
    folded = [control for control, in_view in controls if not in_view]
    folded.append(field(identity, NO_REPEATS, NO_REPEATS_FIELD, False))
    at_random = table.written.get("at_random")
    if at_random:
        label = "Pick a row at random"
    elif table.die_is_obvious:
        label = "Roll"
    else:
        label = f"Roll {table.written['dice'][0]}"
    return live_element(
        "roller-widget.r-table-roller",
        h(
            "div.r-table-bar",
            button(label, action="roll"),
            shown,
            h("span.r-table-title", table.title) if titled else None,
            fold(
                "More",
                h(
                    "div.r-fields",
                    folded,
                    h("input", type="hidden", name="faces") if at_random else faces_field(identity),
                ),
            ),
        ),
        h("roller-deck", h("span"), button("Shuffle", action="shuffle", style="r-quiet"), hidden=True),
        state_slot(),
        result_slot(),
        id=identity,
        data_table=address,
        data_rows=_as_json(table),
        role="group",
        aria_label=f"Table: {table.title}",
    )


def _as_json(table: RollableTable) -> str:
    return json.dumps({**table.written, "links": _links(table)}, separators=(",", ":"), ensure_ascii=False)


def _links(table: RollableTable) -> dict[str, Sequence[str | bool]]:
    """Return each link's address, and whether a table is there. That table is fetched when a roll leads to it."""
    destinations = {link_key(link): table.follow(link) for link in links_in(table)}
    return {key: (each.href, each.table is not None) for key, each in destinations.items()}

"""A table's result, and the choices that a player has in drawing one."""

from roller.declared.table.rollable import TableResult
from roller.mechanics.inputs import Flag
from roller.mechanics.tabletop import Tabletop
from roller.views.markup import Html, h, join
from roller.views.roll import notes_html, steps_html
from roller.views.sentence import spans_html

EACH_COLUMN, EACH_COLUMN_FIELD = "each-column", Flag("Each column separately", default=False)
NO_REPEATS, NO_REPEATS_FIELD = "no-repeats", Flag("No repeats until shuffled", default=False)


def drawn_html(drawn: TableResult, tabletop: Tabletop) -> Html:
    """Draw what a table rolled, with the steps that led to it."""
    parts = (
        h("p", h("span.r-column", label) if label else None, spans_html(spans, taps_dice=True), " ")
        for label, spans in drawn.labelled_parts
    )
    return join(h("div.r-drawn", parts), steps_html(tabletop.steps), notes_html(tabletop.notes))

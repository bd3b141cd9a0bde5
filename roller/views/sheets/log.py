"""The frame of the roll log. JavaScript fills it from storage."""

from roller.play.limits import SESSION_BREAK_HOURS
from roller.play.records import LOG_LIMIT
from roller.views.calculators.calculator import result_slot, state_slot
from roller.views.markup import Html, button, fold, h, live_element


def log_html(game: str | None = None) -> Html:
    """The empty roll log. The entries of `game` will come first."""
    return live_element(
        "roller-log",
        state_slot(),
        result_slot(),
        h("p.r-unsent", h("span"), button("Send all", action="send"), hidden=True),
        h("p.r-note", "No rolls yet.", data_slot="empty"),
        _luck_table(),
        h("ol.r-entries"),
        h(
            "div.r-options",
            button("Show older", action="older", hidden=True),
            button("Clear log", action="clear-log", hidden=True),
        ),
        h("p.r-note", f"The log keeps your last {LOG_LIMIT} entries, and the others' rolls at a live table."),
        h("template", _entry_template()),
        game=game,
    )


def _luck_table() -> Html:
    heading = h("tr", (h("th", word, scope="col") for word in ("Who", "Rolls", "Successes", "Expected")))
    note = f"Rolls from a sheet that could succeed or fail, since the last break of {SESSION_BREAK_HOURS} hours."
    table = h("table.r-table", h("thead", heading), h("tbody"))
    return fold("The evening's luck", table, h("p.r-note", note), style="r-luck", hidden=True)


def _entry_template() -> Html:
    return h(
        "li.r-entry",
        h("p.r-caption", "Other rolls", data_slot="others", hidden=True),
        h("p.r-entry-head", h("span", h("bdi", data_slot="who"), " ", h("bdi", data_slot="what")), h("time")),
        h("p", h("span.r-dice"), " ", h("strong", data_slot="verdict"), h("span", data_slot="remarks")),
        h("ul.r-steps"),
        h(
            "div.r-options",
            button("Roll again ", h("small", data_slot="against"), action="again", style="r-quiet"),
            button("Copy", action="copy", style="r-quiet"),
            button("Undo", action="undo", style="r-quiet"),
            h("span.r-post", h("span", data_slot="post"), button("Send", action="send", style="r-quiet", hidden=True)),
        ),
    )

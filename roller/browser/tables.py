"""The operation that rolls a table. A request carries the tables that it needs, and a reply may ask for one more."""

import json
from bisect import bisect
from collections.abc import Mapping
from functools import partial
from itertools import accumulate
from random import Random
from typing import NotRequired

from roller.browser.requests import Operations, RollProgress, RollReply, Site, read_fields, run_resumable_roll
from roller.declared.inline_dice import InlineDice
from roller.declared.table.rollable import Destination, Drawn, RollableTable, follow_dice, link_key
from roller.errors import RollerError
from roller.mechanics.inputs import Values
from roller.mechanics.numbers import counted
from roller.mechanics.sentence import Span, text_of_spans
from roller.mechanics.tabletop import Tabletop
from roller.play.records import log_entry
from roller.views.markup import h
from roller.views.sentence import spans_html
from roller.views.tables.result import EACH_COLUMN, EACH_COLUMN_FIELD, NO_REPEATS, NO_REPEATS_FIELD, drawn_html

_LOGGED_KEYS = ("op", "table", "inputs", "inline", "times", "column")


class TableRequest(RollProgress):
    """A roll of the `table` at an address. `tables` has the JSON of those fetched so far.

    `dealt` has the rows that have left its deck. The last three are for a sentence.
    """

    table: str
    tables: NotRequired[dict[str, str]]
    inputs: NotRequired[dict[str, str]]
    dealt: NotRequired[list[int]]
    inline: NotRequired[bool]
    times: NotRequired[str]
    column: NotRequired[str]


class TableReply(RollReply, total=False):
    """A table's result, or the address of a table that it `needs` to be fetched first.

    Each of `marks` has rows to mark, then perhaps columns. A deck gives the rows `dealt`, and how many are `left`.
    """

    marks: list[list[list[int]]]
    dealt: list[int]
    left: int
    needs: str


class _NotFetchedError(Exception):
    pass


def roll_table(request: TableRequest, site: Site) -> TableReply:
    fetched = request.get("tables", {})

    def play(tabletop: Tabletop) -> TableReply:
        try:
            return _roll_reply(request, _table(fetched, request["table"]), tabletop)
        except _NotFetchedError as missing:
            return {"needs": missing.args[0], "seed": request.get("seed")}

    return run_resumable_roll(request, play)


def _roll_reply(request: TableRequest, table: RollableTable, tabletop: Tabletop) -> TableReply:
    reply: TableReply
    if request.get("inline"):
        dice = InlineDice(request.get("times", ""), request["table"], request.get("column", ""))
        spans = follow_dice(dice, Destination(table=lambda: table), tabletop)
        text = text_of_spans(spans)
        reply = {
            "html": h("span.r-drawn", spans_html(spans, taps_dice=True), title="; ".join(tabletop.steps)),
            "outcome": text,
        }
    else:
        values = dict(
            read_fields(
                {**table.inputs, EACH_COLUMN: EACH_COLUMN_FIELD, NO_REPEATS: NO_REPEATS_FIELD},
                request.get("inputs", {}),
            )
        )
        apart, is_deck = values.pop(EACH_COLUMN, False), values.pop(NO_REPEATS, False)
        if is_deck:
            drawn, reply = _draw_from_deck(request, table, table.read(values), tabletop)
        else:
            drawn, reply = table.draw(table.read(values), tabletop, apart=apart), {}
        text = drawn.text
        reply |= {
            "html": drawn_html(drawn, tabletop),
            "outcome": drawn.outcome,
            "value": drawn.total,
            "marks": drawn.marks,
        }
    tabletop.faces.check_all_used()
    # A table on the workbench has no page to be fetched from, so its entry keeps it.
    kept = (*_LOGGED_KEYS, "tables") if request["table"].startswith("#") else _LOGGED_KEYS
    again = {key: value for key, value in request.items() if key in kept and value}
    again.pop("inputs", None)
    if inputs := {name: value for name, value in request.get("inputs", {}).items() if name != NO_REPEATS}:
        again["inputs"] = inputs
    thrown = [die for step in tabletop.steps for die in step.dice]
    game, typed = table.written.get("game", ""), tabletop.faces.typed
    reply["entry"] = log_entry(
        "", table.title, text, tabletop.steps, thrown, game=game, typed=typed, again=None if "dealt" in reply else again
    )
    return reply


def _draw_from_deck(
    request: TableRequest, table: RollableTable, values: Values, tabletop: Tabletop
) -> tuple[Drawn, TableReply]:
    """Draw a row that has not been dealt. The rows that are left keep their relative chances."""
    if request.get("faces", "").strip():
        raise RollerError("Real dice could repeat a row. Clear them, or allow repeats.", field="faces")
    dealt = request.get("dealt", [])
    left = {place: weight for place, weight in table.row_chances(values).items() if place not in dealt}
    if not left:
        raise RollerError("Every row has been drawn. Shuffle to start again.")
    ticket = Random(f"deck {request.get('seed')}").randrange(sum(left.values()))
    place = list(left)[bisect(list(accumulate(left.values())), ticket)]
    tabletop.say(f"Drawn from {counted(len(left), 'row')}, with no repeats")
    return table.deal(place, tabletop), {"dealt": [*dealt, place], "left": len(left) - 1}


def _table(fetched: Mapping[str, str], address: str) -> RollableTable:
    if address not in fetched:
        raise _NotFetchedError(address)
    try:
        written = json.loads(fetched[address])
        links = dict(written["links"])

        def follow(link: Span) -> Destination:
            href, is_table = links.get(link_key(link), ("", False))
            return Destination(str(href), partial(_table, fetched, href) if is_table else None)

        return RollableTable(written, follow)
    except (KeyError, TypeError, ValueError):
        raise RollerError("This table cannot be read. Roll it from its own page.") from None


OPERATIONS: Operations = {"table": roll_table}

"""Answers for rollable tables. A request carries the tables that it needs, and a reply may ask for one more."""

import json
from collections.abc import Mapping
from functools import partial
from typing import NotRequired

from roller.browser.requests import Operations, RollReply, RollUnderWay, Site, at_table, read_fields
from roller.declared.sentence import InlineDice, Span, text_of_spans
from roller.declared.tables.rollable import Lead, RollableTable, follow_dice, link_key
from roller.errors import RollerError
from roller.mechanics.tabletop import Tabletop
from roller.play.records import log_entry
from roller.views.markup import h
from roller.views.sentence import spans_html
from roller.views.tables import APART, APART_FIELD, drawn_html

_KEPT_IN_THE_LOG = ("op", "table", "inputs", "inline", "times", "column")


class TableRequest(RollUnderWay):
    """`table` is an address, and `tables` has the JSON of those fetched so far. The last three are for a sentence."""

    table: str
    tables: NotRequired[dict[str, str]]
    inputs: NotRequired[dict[str, str]]
    inline: NotRequired[bool]
    times: NotRequired[str]
    column: NotRequired[str]


class TableReply(RollReply, total=False):
    """Each of `marks` has rows to mark, then perhaps columns. With `needs`, fetch that table and ask again."""

    marks: list[list[list[int]]]
    needs: str


class _NotFetchedError(Exception):
    pass


def roll_table(request: TableRequest, site: Site) -> TableReply:
    fetched = request.get("tables", {})

    def play(tabletop: Tabletop) -> TableReply:
        try:
            return _rolled(request, _table(fetched, request["table"]), tabletop)
        except _NotFetchedError as missing:
            return {"needs": missing.args[0], "seed": request.get("seed")}

    return at_table(request, play)


def _rolled(request: TableRequest, table: RollableTable, tabletop: Tabletop) -> TableReply:
    reply: TableReply
    if request.get("inline"):
        dice = InlineDice(request.get("times", ""), request["table"], request.get("column", ""))
        spans = follow_dice(dice, Lead(table=lambda: table), tabletop)
        text = text_of_spans(spans)
        reply = {"html": h("span.r-drawn", spans_html(spans), title="; ".join(tabletop.steps)), "outcome": text}
    else:
        values = dict(read_fields({**table.inputs, APART: APART_FIELD}, request.get("inputs", {})))
        apart = values.pop(APART, False)
        drawn = table.draw(table.read(values), tabletop, apart=apart)
        text, html = drawn.text, drawn_html(drawn, tabletop)
        reply = {"html": html, "outcome": drawn.outcome, "value": drawn.total, "marks": drawn.marks}
    tabletop.faces.check_all_used()
    # A table on the workbench has no page to be fetched from, so its entry keeps it.
    kept = (*_KEPT_IN_THE_LOG, "tables") if request["table"].startswith("#") else _KEPT_IN_THE_LOG
    again = {key: value for key, value in request.items() if key in kept and value}
    thrown = [die for step in tabletop.steps for die in step.dice]
    game, typed = table.written.get("game", ""), tabletop.faces.typed
    reply["entry"] = log_entry("", table.title, text, tabletop.steps, thrown, game=game, typed=typed, again=again)
    return reply


def _table(fetched: Mapping[str, str], address: str) -> RollableTable:
    if address not in fetched:
        raise _NotFetchedError(address)
    try:
        written = json.loads(fetched[address])
        links = dict(written["links"])

        def follow(link: Span) -> Lead:
            href, is_table = links.get(link_key(link), ("", False))
            return Lead(str(href), partial(_table, fetched, href) if is_table else None)

        return RollableTable(written, follow)
    except (KeyError, TypeError, ValueError):
        raise RollerError("This table cannot be read. Roll it from its own page.") from None


OPERATIONS: Operations = {"table": roll_table}

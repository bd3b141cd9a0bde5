"""The operation that rolls a table. A request carries the tables that it needs, and a reply may ask for one more."""

import json
from functools import partial
from typing import NotRequired, TypedDict

from roller.browser.requests import Operations, RollProgress, RollReply, Site, read_fields, run_resumable_roll
from roller.declared.inline_dice import InlineDice
from roller.declared.table.rollable import Deck, Destination, RollableTable, follow_dice, link_key
from roller.errors import RollerError
from roller.mechanics.sentence import Span, text_of_spans
from roller.mechanics.tabletop import Tabletop
from roller.play.records import log_entry
from roller.views.markup import h
from roller.views.sentence import spans_html
from roller.views.tables.result import EACH_COLUMN, EACH_COLUMN_FIELD, NO_REPEATS, NO_REPEATS_FIELD, drawn_html

_LOGGED_KEYS = ("op", "table", "inputs", "inline", "times", "column")


class TableRequest(RollProgress):
    """A roll of the `table` at an address. `tables` has the JSON of those fetched so far.

    `decks` has the rows that are out, for each of those that is a deck. `inline`, `times` and `column` are for
    `dice: [[…]]` in a sentence.
    """

    table: str
    tables: NotRequired[dict[str, str]]
    inputs: NotRequired[dict[str, str]]
    decks: NotRequired[dict[str, list[int]]]
    inline: NotRequired[bool]
    times: NotRequired[str]
    column: NotRequired[str]


class DeckReply(TypedDict):
    dealt: list[int]
    left: int


class TableReply(RollReply, total=False):
    """A table's result, or the address of a table that it `needs` to be fetched first.

    Each of `marks` has rows to mark, then perhaps columns. `decks` has each that was drawn from.
    The result is `secret` if any table on the way to it is.
    """

    marks: list[list[list[int]]]
    decks: dict[str, DeckReply]
    secret: bool
    needs: str


class _NotFetchedError(Exception):
    pass


def roll_table(request: TableRequest, site: Site) -> TableReply:
    def play(tabletop: Tabletop) -> TableReply:
        tables = _RequestTables(request)
        try:
            return _roll_reply(request, tables.get(request["table"]), tabletop) | tables.changes()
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
        each_column = values.pop(EACH_COLUMN, False)
        values.pop(NO_REPEATS, None)  # the page says which tables are decks, since a sentence has no such box
        if table.deck and request.get("faces", "").strip():
            raise RollerError("Real dice could repeat a row. Clear them, or allow repeats.", field="faces")
        drawn = table.draw(table.read(values), tabletop, each_column=each_column)
        text = drawn.text
        reply = {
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
    reply["entry"] = log_entry("", table.title, text, tabletop.steps, thrown, game=game, typed=typed, again=again)
    return reply


class _RequestTables:
    """Builds the tables that a request carries, each once, as a roll reaches it."""

    def __init__(self, request: TableRequest) -> None:
        self._request = request
        self._built: dict[str, RollableTable] = {}

    def get(self, address: str) -> RollableTable:
        if address not in self._built:
            self._built[address] = self._build(address)
        return self._built[address]

    def _build(self, address: str) -> RollableTable:
        if address not in self._request.get("tables", {}):
            raise _NotFetchedError(address)
        try:
            written = json.loads(self._request["tables"][address])
            links = dict(written["links"])

            def follow(link: Span) -> Destination:
                href, is_table = links.get(link_key(link), ("", False))
                return Destination(str(href), partial(self.get, href) if is_table else None)

            table = RollableTable(written, follow)
        except (KeyError, TypeError, ValueError):
            raise RollerError("This table cannot be read. Roll it from its own page.") from None
        if (dealt := self._request.get("decks", {}).get(address)) is not None:
            table.deck = Deck(dealt, f"{address} {self._request.get('seed')}")
        return table

    def changes(self) -> TableReply:
        """What the roll has done to the decks, and whether it reached a secret."""
        reply: TableReply = {}
        for address, table in self._built.items():
            if table.deck and table.deck.left is not None:
                reply.setdefault("decks", {})[address] = {"dealt": table.deck.dealt, "left": table.deck.left}
            if table.written.get("secret"):
                reply["secret"] = True
        return reply


OPERATIONS: Operations = {"table": roll_table}

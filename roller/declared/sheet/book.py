"""What a sheet takes from the rest of the rulebook: entries to make rows from, and tables to roll."""

from collections.abc import Sequence
from functools import partial
from typing import NotRequired, TypedDict

from roller.declared.inline_dice import InlineDice, inline_dice
from roller.declared.table.rollable import Destination, RollableTable, WrittenTable, follow_dice, link_key
from roller.declared.yaml.nodes import Text
from roller.mechanics.sentence import Span, spans_of, text_of_spans
from roller.mechanics.tabletop import Tabletop
from roller.play.character import BookEntry


class SheetTables(TypedDict):
    """The tables that a sheet rolls, as JSON. `named` and each table's links hold indexes into `tables`.

    `entries` are those that the sheet's own rows are named after, by "list/name".
    """

    entries: NotRequired[dict[str, BookEntry]]
    named: dict[str, int]
    tables: list[tuple[WrittenTable, dict[str, int]]]


class SheetBook:
    """The book as a browser has it: the tables, and no entries, since the page has those.

    book/sheet_sources.py answers from the files instead, and writes the tables down as it does.
    """

    def __init__(self, written: SheetTables | None = None) -> None:
        self.written: SheetTables = written or {"named": {}, "tables": []}

    def entries(self, source: str, fields: Sequence[str]) -> list[BookEntry]:
        """What a list's `from` names, with the values that each has for these fields."""
        return []

    def entry_named(self, list_key: str, name: str, offered: Sequence[BookEntry]) -> BookEntry | None:
        """Find the entry that a row is named after, among those `offered`, and write it down for the browser."""
        key = f"{list_key}/{name}"
        public = (each for each in offered if not each.get("secret"))  # a sample is the same in every edition
        if found := next((each for each in public if each["name"].casefold() == name.strip().casefold()), None):
            self.written.setdefault("entries", {})[key] = found
        return self.written.get("entries", {}).get(key)

    def table(self, target: str) -> Destination:
        """Return the table that a link leads to. On the workbench there may be none, and the link stays text."""
        return self._at(self.written["named"].get(target))

    def _at(self, place: int | None) -> Destination:
        return Destination() if place is None else Destination(table=partial(self._built, place))

    def _built(self, place: int) -> RollableTable:
        written, links = self.written["tables"][place]
        return RollableTable(written, lambda link: self._at(links.get(link_key(link))))


class RolledText:
    """A text whose table links and `dice: …` spans are replaced by their results when it is rolled."""

    def __init__(self, written: str, book: SheetBook) -> None:
        self.parts: list[tuple[Span, InlineDice | None, Destination]] = []
        for span in spans_of(written):
            dice = _dice_in(span)
            destination = Destination()
            if dice and dice.table:
                destination = book.table(Text(dice.table, getattr(written, "line", 0)))
            self.parts.append((span, dice, destination))
        self.is_rolled = any(dice for _, dice, _ in self.parts)

    def roll(self, table: Tabletop) -> str:
        words = []
        for span, dice, destination in self.parts:
            if dice and not dice.table:
                words.append(str(table.amount(dice.notation, "")))
            elif dice and destination.table:
                words.append(text_of_spans(follow_dice(dice, destination, table)))
            else:
                words.append(text_of_spans([span]))
        return "".join(words).strip()


def _dice_in(span: Span) -> InlineDice | None:
    """What a span asks to have rolled: its `dice: …`, or the table that it links to."""
    if span.kind in ("wiki", "link") and "://" not in span.text:
        return InlineDice("", span.text)
    return inline_dice(span.text) if span.kind == "code" else None

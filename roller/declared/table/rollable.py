"""A table as a mechanic. A page carries it as JSON, and the browser builds the same one from that."""

from bisect import bisect
from collections.abc import Callable, Iterator, Sequence
from copy import copy
from dataclasses import dataclass, field
from itertools import accumulate
from random import Random
from typing import Any, NamedTuple, NotRequired, TypedDict

from roller.declared.inline_dice import InlineDice, inline_dice
from roller.declared.table.link_wording import rolls_asked
from roller.errors import RollerError
from roller.mechanics.dice_source import Dice, Result
from roller.mechanics.inputs import Numeric, Values
from roller.mechanics.mechanic import Mechanic, NotationMechanic
from roller.mechanics.numbers import Number, counted, show
from roller.mechanics.sentence import (
    Sentence,
    Span,
    every_span,
    plain_text,
    sentence_of,
    spans_from_json,
    spans_of,
    text_of_spans,
)
from roller.mechanics.tabletop import Tabletop

MAX_LINK_DEPTH = 5  # tables that one result may pass through after its own
MAX_TABLES = 50  # rolled for one result in all
_LARGEST_ADDED = 1000


class TableRow(TypedDict):
    """One result, whose `cells` are each plain text or a list of spans.

    `on` has ranges for each die that reaches it; an open end is None.
    `at` lists the rows of the page's table to mark, then the columns if it has only some of them.
    `names` stand in for the table's where they differ.
    """

    on: list[list[list[int | None]]]
    cells: list[Any]
    at: list[list[int]]
    names: NotRequired[list[str]]


class WrittenTable(TypedDict):
    """A table as JSON. `added` holds each asked number's name, label, sign and default.

    `columns` places the results in the page's table, if each could be rolled for by itself. `game` is for the log. One
    that is picked `at_random` named no die, so none is shown.
    """

    title: str
    dice: list[str]
    added: list[tuple[str, str, int, int]]
    names: list[str]
    rows: list[TableRow]
    columns: NotRequired[list[int]]
    game: NotRequired[str]
    at_random: NotRequired[bool]
    secret: NotRequired[bool]  # in the GM's edition, for a table that players lack or have only part of


class Destination(NamedTuple):
    """Where a link in a cell goes. `table` fetches the table there, if there is one to roll."""

    href: str = ""
    table: Callable[[], "RollableTable"] | None = None


class TableResult(NamedTuple):
    """A result with all that it leads to. `parts` has each column's name and what it says.

    `outcome` is its cells as they are written, and `marks` has their places, each like a row's `at`.
    """

    outcome: str
    total: int | None
    parts: list[tuple[str, tuple[Span, ...]]]
    marks: list[list[list[int]]]

    @property
    def labelled_parts(self) -> list[tuple[str, tuple[Span, ...]]]:
        """Each part with the words that go before it, such as "Mood: ". A result of one part needs none."""
        return [(f"{name}: " if name and len(self.parts) > 1 else "", spans) for name, spans in self.parts]

    @property
    def spans(self) -> tuple[Span, ...]:
        pieces = [[Span("text", label), *spans] for label, spans in self.labelled_parts]
        return tuple(span for piece in pieces for span in (Span("text", " · "), *piece))[1:]

    @property
    def text(self) -> str:
        return text_of_spans(self.spans)


class Deck:
    """A table's rows as cards, so that none repeats. `dealt` has the places of those that are out."""

    def __init__(self, dealt: Sequence[int], seed: str) -> None:
        self.dealt = list(dealt)
        self.left: int | None = None  # known once a row has been drawn
        self._random = Random(seed)

    def draw(self, table: "RollableTable", values: Values, tabletop: Tabletop) -> TableRow:
        """Draw a row that has not been dealt. The rows that are left keep their relative chances."""
        weights = {place: weight for place, weight in table.row_chances(values).items() if place not in self.dealt}
        if not weights:
            raise RollerError(f"Every row has been drawn from {table.title}. Shuffle it to start again.")
        ticket = self._random.randrange(sum(weights.values()))
        place = list(weights)[bisect(list(accumulate(weights.values())), ticket)]
        tabletop.say(f"Drawn from {counted(len(weights), 'row')}, with no repeats")
        self.dealt.append(place)
        self.left = len(weights) - 1
        return table.written["rows"][place]


class RollableTable(Mechanic):
    """A mechanic whose outcomes are a table's rows, in plain text.

    `follow` takes a link's span, of the kind dice if it was in `dice: …`. The other attributes are for its place in a
    page: an `anchor`, any `warning` to report, and what its button and fields show.
    """

    anchor = warning = ""
    deck: Deck | None = None
    die_is_obvious = True
    needs_modifier = suggests_each_column = False

    def __init__(self, written: WrittenTable, follow: Callable[[Span], Destination] = lambda _: Destination()) -> None:
        self.written, self.follow = written, follow
        self.subject = written["title"].rpartition(" (")[0]
        super().__init__(
            id="",
            title=written["title"],
            rule=self._rule,
            inputs={
                name: Numeric(label, -_LARGEST_ADDED, _LARGEST_ADDED, default=default)
                for name, label, _, default in written["added"]
            },
            outcomes={text: text for text in map(_outcome_of, written["rows"])},
            value="Total",
        )

    def play(self, values: Values, table: Tabletop) -> Result:
        drawn = self.draw(values, table)
        if drawn.text != drawn.outcome:
            table.say(drawn.text)
        return Result(Sentence(drawn.outcome, drawn.spans), drawn.total)

    def describe_result(self, outcome: str | None, value: Number | None) -> tuple[str, str]:
        """A result in words. A rolled outcome equals its row, and shows what the row's links and dice gave."""
        return outcome or "", super().describe_result(outcome, value)[1]

    def draw(self, values: Values, table: Tabletop, *, each_column: bool = False) -> TableResult:
        """Roll a row and all that it leads to. With `each_column`, each column has a roll of its own."""
        roller = _TableRoller(table)
        if each_column and "columns" in self.written and not self.deck:
            return roller.draw_each_column(self, values)
        return roller.draw(self, values)

    def row_chances(self, values: Values) -> dict[int, int]:
        """The weight of each row that can come up, by its place."""
        places = {id(row): at for at, row in enumerate(self.written["rows"])}
        by_place = copy(self)
        by_place.rule = lambda dice, *given: Result(None, places[id(self.pick(dice, given)[0])])
        by_place.outcomes = {}
        return {int(place): weight for place, weight in by_place.odds(values).weights.items()}

    def pick(self, dice: Dice, values: Sequence[int], label: str = "") -> tuple[TableRow, int]:
        """The row that the dice lead to, and the first die's total."""
        rows, totals = self.written["rows"], []
        for level, notation in enumerate(self.written["dice"]):
            if len(rows[0]["on"]) <= level:
                break
            total = dice.amount(notation, label)
            reached = total if level else self._add(dice, total, values)
            totals.append(reached)
            rows = _covering(rows, level, reached) or self._end_rows(dice, rows, reached)
        return rows[0], totals[0]

    def _rule(self, dice: Dice, *values: Any) -> Result:
        row, total = self.pick(dice, values)
        return Result(_outcome_of(row), total)

    def _add(self, dice: Dice, total: int, values: Sequence[int]) -> int:
        terms = [(label, sign, value) for (_, label, sign, _), value in zip(self.written["added"], values, strict=True)]
        reached = total + sum(sign * value for _, sign, value in terms)
        if shown := [f"{'+' if sign > 0 else '−'} {label} {show(value)}" for label, sign, value in terms if value]:
            dice.say(f"{show(total)} {' '.join(shown)} = {show(reached)}")
        return reached

    def _end_rows(self, dice: Dice, rows: Sequence[TableRow], total: int) -> list[TableRow]:
        """The first or last row, for a total that a modifier has carried off the table."""
        ends = [end for row in rows for each in row["on"][0] for end in each if end is not None]
        if min(ends) < total < max(ends):
            raise RollerError(f"No row covers {show(total)}. Add it to one of this table's ranges.")
        dice.say(f"{show(total)} is off the table, so the nearest row counts")
        return _covering(rows, 0, min(ends) if total < min(ends) else max(ends))


def follow_dice(dice: InlineDice, destination: Destination, tabletop: Tabletop) -> list[Span]:
    """What `dice: [[…]]` gives when it stands in a sentence."""
    return _TableRoller(tabletop).linked(dice, destination, -1)


def written_cell(cell: str) -> Any:
    """Convert a cell's Markdown to its form in a `TableRow`: plain text, or spans if it has markup."""
    spans = spans_of(cell)
    return plain_text(cell) if all(span.kind == "text" for span in spans) else spans


def _cells_of(row: TableRow) -> list[str]:
    return [cell if isinstance(cell, str) else sentence_of(spans_from_json(cell)) for cell in row["cells"]]


def _outcome_of(row: TableRow) -> str:
    return " · ".join(filter(None, _cells_of(row)))


def links_in(table: RollableTable) -> Iterator[Span]:
    """The links in its cells, each as `follow` takes it."""
    cells = (cell for row in table.written["rows"] for cell in _cells_of(row))
    for span in (span for cell in cells for span in every_span(spans_of(cell))):
        dice = inline_dice(span.text) if span.kind == "code" else None
        if (dice and dice.table) or span.kind in ("link", "wiki"):
            yield Span("dice", dice.table) if dice else span


def link_key(link: Span) -> str:
    return f"{link.kind} {link.text}"


def _covers(ranges: Sequence[Sequence[int | None]], total: float) -> bool:
    return any((low is None or low <= total) and (high is None or total <= high) for low, high in ranges)


def _covering(rows: Sequence[TableRow], level: int, total: int) -> list[TableRow]:
    return [row for row in rows if _covers(row["on"][level], total)]


@dataclass
class _TableRoller:
    """Rolls a row, then the dice and tables in its cells in reading order."""

    tabletop: Tabletop
    rolled: list[RollableTable] = field(default_factory=list)

    def draw(self, table: RollableTable, values: Values, depth: int = 0, column: str = "") -> TableResult:
        self.rolled.append(table)
        return self.resolve_row(table, *self._pick(table, values, table.subject if depth else ""), depth, column)

    def _pick(self, table: RollableTable, values: Values, label: str) -> tuple[TableRow, int | None]:
        if table.deck:
            return table.deck.draw(table, values, self.tabletop), None
        before = len(self.tabletop.steps)
        row, total = table.pick(self.tabletop, [values[name] for name in table.inputs], label)
        if table.written.get("at_random"):
            del self.tabletop.steps[before:]
            prefix = f"{label}: " if label else ""
            self.tabletop.say(f"{prefix}Row {table.written['rows'].index(row) + 1}, at random")
        return row, total

    def resolve_row(
        self, table: RollableTable, row: TableRow, total: int | None, depth: int = 0, column: str = ""
    ) -> TableResult:
        """Roll the dice and linked tables in a row's cells, or only in the one named by `column`."""
        cells = list(zip(row.get("names", table.written["names"]), _cells_of(row), strict=True))
        cells = [each for each in cells if column and each[0].casefold() == column.casefold()] or cells
        parts = [(name, self._resolve_cell(cell, table, depth)) for name, cell in cells if cell]
        return TableResult(_outcome_of(row), total, parts, [row["at"]])

    def draw_each_column(self, table: RollableTable, values: Values) -> TableResult:
        cells, parts, marks = [], [], []
        for index, (name, column) in enumerate(zip(table.written["names"], table.written["columns"], strict=True)):
            row, _ = self._pick(table, values, name)
            marks.append([row["at"][0], [column]])
            if cell := _cells_of(row)[index]:
                cells.append(plain_text(cell))
                parts.append((name, self._resolve_cell(cell, table, 0)))
        return TableResult(" · ".join(cells), None, parts, marks)

    def _resolve_cell(self, cell: str, table: RollableTable, depth: int) -> tuple[Span, ...]:
        """A cell's spans, with its dice rolled and each linked table's result after its link."""
        spans = spans_of(cell)
        asked = rolls_asked(spans)

        def fill(span: Span) -> Iterator[Span]:
            if span.kind == "code" and (dice := inline_dice(span.text)):
                yield from self._dice(dice, table, depth) or [Span("text", dice.words)]
            elif span.kind in ("link", "wiki"):
                destination, rolls = table.follow(span), next(asked)
                yield Span("link", destination.href, span.children)
                if further := rolls and self.linked(InlineDice(rolls.times), destination, depth, rolls.die):
                    yield from (Span("text", " ("), *further, Span("text", ")"))
            else:
                yield span._replace(children=tuple(each for child in span.children for each in fill(child)))

        return tuple(each for span in spans for each in fill(span))

    def _dice(self, dice: InlineDice, table: RollableTable, depth: int) -> list[Span]:
        try:
            mechanic = NotationMechanic(dice.notation or "1")
        except RollerError:
            return []  # the build has reported it
        if not dice.table:
            outcome, total = self.tabletop.expression(dice.notation)
            return [Span("strong", "", (Span("text", mechanic.describe_result(outcome, total)[0]),))]
        return self.linked(dice, table.follow(Span("dice", dice.table)), depth)

    def linked(self, dice: InlineDice, destination: Destination, depth: int, die: str = "") -> list[Span]:
        """Roll on a linked table as often as `dice` asks. A `die` is rolled in place of the table's own."""
        times = self.tabletop.amount(dice.notation, "How many") if destination.table and dice.notation else 1
        results = filter(
            None,
            (self._roll_linked_table(destination, depth, dice.column, die) for _ in range(min(times, MAX_TABLES))),
        )
        return [span for result in results for span in (Span("text", ", "), *result)][1:]

    def _roll_linked_table(self, destination: Destination, depth: int, column: str, die: str) -> tuple[Span, ...]:
        if not destination.table:
            return ()
        if depth >= MAX_LINK_DEPTH or len(self.rolled) >= MAX_TABLES:
            limits = f"{MAX_LINK_DEPTH} tables deep and {MAX_TABLES} in all"
            note = f"A result follows links {limits}. Roll the rest yourself."
            if note not in self.tabletop.notes:
                self.tabletop.notes.append(note)
            return ()
        table = _with_other_die(destination.table(), die) if die else destination.table()
        return self.draw(table, table.read({}), depth + 1, column).spans if table else ()


def _with_other_die(table: RollableTable, die: str) -> RollableTable | None:
    """A copy of a table that rolls another die. None unless it has one die, and a row for every total."""
    written = table.written
    try:
        totals = NotationMechanic(die).odds({}).weights
    except RollerError:
        return None
    if len(written["dice"]) > 1 or not all(_covering(written["rows"], 0, int(total)) for total in totals):
        return None
    return RollableTable({**written, "dice": [die], "added": [], "at_random": False}, table.follow)

"""A table as a mechanic. A page carries it as JSON, and the browser builds the same one from that."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, NotRequired, TypedDict

from roller.declared.sentence import InlineDice, Span, inline_dice, plain_text, read_sentence, text_of_spans
from roller.errors import RollerError
from roller.mechanics.dice_source import Dice, Result
from roller.mechanics.inputs import Numeric, Values
from roller.mechanics.mechanic import Mechanic, NotationMechanic
from roller.mechanics.numbers import show
from roller.mechanics.tabletop import Tabletop

DEEPEST = 5  # tables that one result may pass through after its own
MOST_TABLES = 50  # rolled for one result in all
_LARGEST_ADDED = 1000


class Row(TypedDict):
    """`on` has ranges for each die that is rolled to reach it; an open end is None. `cells` are Markdown.

    `at` lists the rows of the page's table to mark, then the columns if it has only some of them.
    `names` stand in for the table's where they differ.
    """

    on: list[list[list[int | None]]]
    cells: list[str]
    at: list[list[int]]
    names: NotRequired[list[str]]


class Written(TypedDict):
    """`added` holds each asked number's name, label, sign and default. A row's `dice` after the first depend on it."""

    title: str
    dice: list[str]
    added: list[tuple[str, str, int, int]]
    names: list[str]
    rows: list[Row]


class Lead(NamedTuple):
    """Where a link in a cell goes. `table` fetches the table there, if there is one to roll."""

    href: str = ""
    table: Callable[[], "RollableTable"] | None = None


class Drawn(NamedTuple):
    """A result with all that it leads to. `parts` has each column's name and what it says."""

    row: Row
    total: int
    parts: list[tuple[str, tuple[Span, ...]]]

    @property
    def spans(self) -> tuple[Span, ...]:
        named = len(self.parts) > 1
        pieces = [[Span("text", f"{name}: " if name and named else ""), *spans] for name, spans in self.parts]
        return tuple(span for piece in pieces for span in (Span("text", " · "), *piece))[1:]

    @property
    def text(self) -> str:
        return text_of_spans(self.spans)


class RollableTable(Mechanic):
    """Its outcomes are its rows in plain text. `follow` takes a link's span, whose kind is dice if it stood in `dice: …`."""

    def __init__(self, written: Written, follow: Callable[[Span], Lead] = lambda _: Lead()) -> None:
        self.written, self.follow = written, follow
        self.name = self.anchor = ""
        self.names_its_die, self.needs_added = True, False
        super().__init__(
            id="",
            title=written["title"],
            rule=self._rule,
            inputs={
                name: Numeric(label, -_LARGEST_ADDED, _LARGEST_ADDED, default=default)
                for name, label, _, default in written["added"]
            },
            outcomes={text: text for text in map(outcome_of, written["rows"])},
            value="Total",
        )

    def play(self, values: Values, table: Tabletop) -> Result:
        drawn = self.draw(values, table)
        if drawn.text != outcome_of(drawn.row):
            table.say(drawn.text)
        return Result(outcome_of(drawn.row), drawn.total)

    def draw(self, values: Values, table: Tabletop) -> Drawn:
        return _Drawing(table).draw(self, values, 0)

    def pick(self, dice: Dice, values: Sequence[int], label: str = "") -> tuple[Row, int]:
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
        return Result(outcome_of(row), total)

    def _add(self, dice: Dice, total: int, values: Sequence[int]) -> int:
        terms = [(label, sign, value) for (_, label, sign, _), value in zip(self.written["added"], values, strict=True)]
        reached = total + sum(sign * value for _, sign, value in terms)
        if shown := [f"{'+' if sign > 0 else '−'} {label} {show(value)}" for label, sign, value in terms if value]:
            dice.say(f"{show(total)} {' '.join(shown)} = {show(reached)}")
        return reached

    def _end_rows(self, dice: Dice, rows: Sequence[Row], total: int) -> list[Row]:
        """What is added may carry a total off either end of the table."""
        ends = [end for row in rows for each in row["on"][0] for end in each if end is not None]
        if min(ends) < total < max(ends):
            raise RollerError(f"No row covers {show(total)}. Add it to one of this table's ranges.")
        dice.say(f"{show(total)} is off the table, so the nearest row counts")
        return _covering(rows, 0, min(ends) if total < min(ends) else max(ends))


def follow_dice(dice: InlineDice, lead: Lead, tabletop: Tabletop) -> list[Span]:
    """What `dice: [[…]]` gives when it stands in a sentence."""
    return _Drawing(tabletop).linked(dice, lead, -1)


def outcome_of(row: Row) -> str:
    return " · ".join(filter(None, map(plain_text, row["cells"])))


def link_key(link: Span) -> str:
    return f"{link.kind} {link.text}"


def covers(ranges: Sequence[Sequence[int | None]], total: float) -> bool:
    return any((low is None or low <= total) and (high is None or total <= high) for low, high in ranges)


def _covering(rows: Sequence[Row], level: int, total: int) -> list[Row]:
    return [row for row in rows if covers(row["on"][level], total)]


@dataclass
class _Drawing:
    """Rolls a row, then the dice and tables in its cells in reading order."""

    tabletop: Tabletop
    rolled: list[RollableTable] = field(default_factory=list)

    def draw(self, table: RollableTable, values: Values, depth: int, column: str = "") -> Drawn:
        self.rolled.append(table)
        label = table.title.rpartition(" (")[0] if depth else ""
        row, total = table.pick(self.tabletop, [values[name] for name in table.inputs], label)
        cells = list(zip(row.get("names", table.written["names"]), row["cells"], strict=True))
        cells = [each for each in cells if column and each[0].casefold() == column.casefold()] or cells
        return Drawn(row, total, [(n, self._filled(read_sentence(c), table, depth)) for n, c in cells if c])

    def _filled(self, spans: Sequence[Span], table: RollableTable, depth: int) -> tuple[Span, ...]:
        return tuple(each for span in spans for each in self._fill(span, table, depth))

    def _fill(self, span: Span, table: RollableTable, depth: int) -> Iterator[Span]:
        if span.kind == "code" and (dice := inline_dice(span.text)):
            yield from self._dice(dice, table, depth) or [Span("text", dice.words)]
        elif span.kind in ("link", "wiki"):
            lead = table.follow(span)
            yield Span("link", lead.href, span.children)
            if further := self._further(lead, depth):
                yield from (Span("text", " ("), *further, Span("text", ")"))
        else:
            yield span._replace(children=self._filled(span.children, table, depth))

    def _dice(self, dice: InlineDice, table: RollableTable, depth: int) -> list[Span]:
        try:
            mechanic = NotationMechanic(dice.notation or "1")
        except RollerError:
            return []  # the build has reported it
        if not dice.table:
            outcome, total = self.tabletop.expression(dice.notation)[:2]
            return [Span("strong", "", (Span("text", mechanic.verdict(outcome, total)[0]),))]
        return self.linked(dice, table.follow(Span("dice", dice.table)), depth)

    def linked(self, dice: InlineDice, lead: Lead, depth: int) -> list[Span]:
        times = self.tabletop.amount(dice.notation, "How many") if lead.table and dice.notation else 1
        results = filter(None, (self._further(lead, depth, dice.column) for _ in range(min(times, MOST_TABLES))))
        return [span for result in results for span in (Span("text", ", "), *result)][1:]

    def _further(self, lead: Lead, depth: int, column: str = "") -> tuple[Span, ...]:
        if not lead.table:
            return ()
        if depth >= DEEPEST or len(self.rolled) >= MOST_TABLES:
            note = f"A result follows links {DEEPEST} tables deep and {MOST_TABLES} in all. Roll the rest yourself."
            self.tabletop.notes += [] if note in self.tabletop.notes else [note]
            return ()
        table = lead.table()
        return self.draw(table, table.read({}), depth + 1, column).spans

"""Unfolds a grid into lists of results, each led by its numbers. It knows nothing about what dice can show.

A column of numbers and the columns up to the next one make a strip, which a further heading may cut in two.
Strips whose numbers carry on are one list; a strip whose numbers start again is another.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from roller.book.tables.cells import Cell, NamedDice, named_dice
from roller.book.tables.grid import Grid

Rows = Sequence[Sequence[Cell]]


@dataclass
class NumberedRow:
    """One numbered row of a table.

    `keys` has a cell of numbers for each die. `lines` holds its results: more than one where a row carries on.
    """

    keys: list[Cell]
    names: list[str]
    lines: list[Sequence[Cell]]


@dataclass
class ResultList:
    """The entries that are rolled together.

    `headings` has a cell for each die. `stray` should have held numbers, and `subject` is a subheading.
    """

    headings: list[Cell]
    named: list[NamedDice | None]
    entries: list[NumberedRow] = field(default_factory=list)
    stray: Cell | None = None
    subject: str = ""

    @property
    def start(self) -> float:
        return min(low for entry in self.entries for key in entry.keys[:1] for low, _ in key.ranges)


def unfold(grid: Grid) -> list[ResultList]:
    """Split a grid into its lists of results, whether the numbers run down, across or both ways."""
    rows = _cells(grid)
    across = [list(column) for column in zip(*rows, strict=True)]
    if not grid.headed and not named_dice(rows[0][0].text):
        if len(rows) > 1 and all(cell.ranges for cell in rows[0]) and not rows[1][0].ranges:
            rows = across
        return _listings([[Cell() for _ in rows[0]], *rows])
    corner, *top = rows[0]
    if not top and len(rows) > 1 and _is_die_of(corner, len(rows) - 1):
        return [numbered(grid)]
    if len(top) < 2 or not all(cell.ranges for cell in top if cell.text) or not top[0].ranges:
        return _listings(rows) or _without_numbers(rows)
    if _mostly_numbers(across[0][1:]):
        return _two_way_listings(rows) or (_listings(rows) if corner.text else [])
    # Under a blank corner, columns numbered one by one are levels or days more often than faces.
    return _listings(across) if corner.text or any(low < high for c in top for low, high in c.ranges) else []


def numbered(grid: Grid) -> ResultList:
    """Every row as one face of a die."""
    rows = _cells(grid)
    head = rows.pop(0) if grid.headed else [Cell() for _ in rows[0]]
    named = named_dice(head[0].text)
    names = [named.words] if named and len(head) == 1 else [cell.text for cell in head]
    entries = [NumberedRow([Cell(str(face), row[0].row)], names, [row]) for face, row in enumerate(rows, 1)]
    return ResultList([head[0]], [NamedDice((f"d{len(rows)}",))], entries)


def _cells(grid: Grid) -> list[list[Cell]]:
    return [[Cell(text, row, column) for column, text in enumerate(cells)] for row, cells in enumerate(grid.rows)]


def _is_die_of(heading: Cell, faces: int) -> bool:
    """Whether a heading starts with a die of this many faces. "Sickle (d6)" above six things is only gear."""
    return bool(re.match(rf"(dice: ?|roll )?1?d{faces}\b(?!\s*[-+!]\s*\d)", heading.text, re.IGNORECASE))


def _without_numbers(rows: Rows) -> list[ResultList]:
    """A listing to report for a table that is headed by a die, but has words such as "Odd" for numbers."""
    corner, *top = rows[0]
    if len(rows) < 3 or not top or not _is_only_dice(corner) or any(named_dice(cell.text) for cell in top):
        return []
    if any(named_dice(row[0].text) for row in rows[1:]):
        return []
    return [ResultList([corner], [named_dice(corner.text)], stray=rows[1][0])] if not rows[1][0].ranges else []


def _two_way_listings(rows: Rows) -> list[ResultList]:
    """Read a table in which one die picks the row and another the column."""
    corner, *top = rows[0]
    dice = named.dice if (named := named_dice(corner.text)) else ()
    if len(dice) == 1 and (pair := re.fullmatch(r"2(d(\d+))", dice[0], re.IGNORECASE)):
        ends = (row[0].ranges[-1][1] for row in (rows[-1], top[-1:]) if row[0].ranges)
        dice = (pair[1], pair[1]) if list(ends) == [int(pair[2])] * 2 else ()  # the rows stop where one die does
    elif len(dice) == 1 and len(sides := dice[0].lower().rpartition("d")[2]) == 2 and min(sides) > "1":
        dice = tuple(f"d{each}" for each in sides) if top[0].ranges[0][0] == 1 else ()
    if len(dice) != 2:
        return []
    entries = [
        NumberedRow([row[0], head], [""], [[cell]]) for row in rows[1:] for head, cell in zip(top, row[1:], strict=True)
    ]
    return [ResultList([corner, corner], [NamedDice((die,)) for die in dice], entries)]


def _listings(rows: Rows) -> list[ResultList]:
    """Cut rows into strips, and join those whose numbers carry on."""
    strips = [strip for keys, results in _column_groups(rows) for strip in _strips(rows, keys, results)]
    listings: list[ResultList] = []
    for strip in sorted(strips, key=lambda each: each.headings[0].row):
        if listings and _continues(listings[-1], strip):
            listings[-1].entries += strip.entries
            listings[-1].stray = listings[-1].stray or strip.stray
            listings[-1].subject = ""
        else:
            listings.append(strip)
    return listings


def _continues(listing: ResultList, strip: ResultList) -> bool:
    """Whether a strip carries on the numbers of the listing before it."""
    if len(strip.named) != len(listing.named) or strip.start == listing.start:
        return False
    first, second = listing.named[0], strip.named[0]
    taken = {id(line[0]) for entry in listing.entries for line in entry.lines}
    if any(id(entry.lines[0][0]) in taken for entry in strip.entries):  # two ways to reach the same results
        return False
    return not second or (first is not None and _spelling(first) == _spelling(second))


def _spelling(named: NamedDice) -> list[str]:
    return [die.lower().removeprefix("1") for die in named.dice]


def _column_groups(rows: Rows) -> Iterator[tuple[list[int], list[int]]]:
    """The columns of numbers, with the columns of results that they lead to."""
    columns = list(zip(*rows, strict=True))
    keys: list[int] = []
    for index, column in enumerate(columns):
        if not _mostly_numbers(column[1:]):
            is_key = index == 0 and _is_only_dice(column[0]) and any(cell.ranges for cell in column)
        elif not keys:
            is_key = index == 0 or (bool(named_dice(column[0].text)) and _rises(column))
        else:
            is_key = index < len(columns) - 1 and _is_further_key(column, columns[keys[-1]], index - keys[-1] > 1)
        if is_key:
            keys.append(index)
    if not keys:
        return
    runs = [[key] for key in keys if key - 1 not in keys]
    for run in runs:
        while run[-1] + 1 in keys:
            run.append(run[-1] + 1)
    for run, end in zip(runs, [*(run[0] for run in runs[1:]), len(columns)], strict=True):
        wanted = list(range(run[-1] + 1, end))
        if run is runs[0]:
            wanted = [*range(run[0]), *wanted]
        if not (results := [index for index in wanted if any(cell.sentence for cell in columns[index][1:])]):
            continue
        if len(results) > 1 and columns[run[0]][0].is_blank_or_roll and _name_different_dice(rows[0], results):
            yield from ((run, [result]) for result in results)
        elif _picks_among(columns[run[0]][1:], columns[run[-1]][1:]):
            yield run, results
        else:
            yield from (([key], results) for key in run)


def _name_different_dice(head: Sequence[Cell], results: Sequence[int]) -> bool:
    """Whether result columns have dice of their own, as in Roll, Name (d6), Trade (d4)."""
    named = [named_dice(head[result].text) for result in results]
    return all(named) and len({each.dice for each in named if each}) > 1


def _picks_among(first: Sequence[Cell], last: Sequence[Cell]) -> bool:
    """Whether the first die chooses a group of the last one's rows. If not, they are two ways to the same results."""
    starts = [cell.ranges[0] for cell in last if cell.ranges]
    return len(set(starts)) < len(starts) or (all(c.text for c in last) and not all(c.text for c in first))


def _is_further_key(column: Sequence[Cell], before: Sequence[Cell], apart: bool) -> bool:
    """Whether a later column of numbers is rolled for, rather than holding results such as prices."""
    heading, first = column[0], next(cell.ranges[0][0] for cell in column[1:] if cell.ranges)
    if named := named_dice(heading.text):
        return not named.words or (_rises(column) and first <= 3) or heading.text == before[0].text
    if any(_is_only_dice(cell) and not other.ranges for cell, other in zip(column, before, strict=True)):
        return True  # under a further row of headings
    reached = max(high for cell in before[1:] for _, high in cell.ranges)
    follows = first == reached + 1 or (_rises(column) and first <= reached + 5)  # 21 follows 16 on a d66
    return follows and apart and (heading.is_blank_or_roll or heading.text == before[0].text)


def _is_only_dice(cell: Cell) -> bool:
    return bool((named := named_dice(cell.text)) and not named.words)


def _rises(column: Sequence[Cell]) -> bool:
    return all(low < high for low, high in pairwise(cell.ranges[0] for cell in column[1:] if cell.ranges))


def _mostly_numbers(cells: Sequence[Cell]) -> bool:
    filled = [cell for cell in cells if cell.text and not cell.is_dash]
    return 2 * sum(bool(cell.ranges) for cell in filled) >= max(1, len(filled))


def _strips(rows: Rows, keys: Sequence[int], results: Sequence[int]) -> Iterator[ResultList]:
    """Read one group of columns from top to bottom, starting a new strip at each heading."""
    strip, names = ResultList([], []), [""]
    for index, row in enumerate(rows):
        leads, cells = [row[key] for key in keys], [row[column] for column in results]
        following = [below[keys[0]] for below in rows[index + 1 : index + 2]]
        if index == 0 or (not leads[-1].ranges and _is_heading(leads[0], cells, strip, following)):
            if strip.entries:
                yield strip
            named = [named_dice(lead.text) for lead in leads]
            strip = ResultList(leads, named if any(named) or not strip.named else strip.named)
            if index and not any(named) and not any(cell.text for cell in cells):
                strip.subject = leads[0].text
            else:
                names = [cell.text for cell in cells]
        elif len(results) == 1 and not cells[0].sentence and named_dice(names[0]) and not any(strip.named):
            continue  # the numbers go on for another column's die
        elif leads[0].text or not _is_for_another_die(row, keys, results):
            _add_row(strip, leads, names, cells)
    if strip.entries:
        yield strip


def _is_for_another_die(row: Sequence[Cell], keys: Sequence[int], results: Sequence[int]) -> bool:
    beside = [at for at in (keys[0] - 1, keys[-1] + 1) if 0 <= at < len(row) and at not in results]
    return not row[keys[-1]].text and any(row[at].ranges for at in beside)


def _is_heading(lead: Cell, results: Sequence[Cell], strip: ResultList, following: Sequence[Cell]) -> bool:
    if lead.ranges or not following or not (next_ranges := following[0].ranges):
        return False
    if not strip.entries:
        return bool(named_dice(lead.text)) or (lead.is_bold and not any(c.text for c in results))
    return bool(named_dice(lead.text)) or next_ranges[0][0] == strip.start


def _add_row(strip: ResultList, leads: list[Cell], names: list[str], cells: list[Cell]) -> None:
    """Add a row to a strip, as a new entry or as more lines of the last one."""
    filled = [cell for cell in cells if cell.sentence]
    if any(lead.ranges for lead in leads):
        if strip.entries and not leads[0].text:  # a first die's number is written once for all of its rows
            leads[0] = strip.entries[-1].keys[0]
        entry = NumberedRow(leads, names, [cells])
        is_pasted_twice = bool(strip.entries) and _entry_texts(strip.entries[-1]) == _entry_texts(entry)
        if not leads[0].ranges:
            strip.stray = strip.stray or leads[0]
        elif not is_pasted_twice:
            strip.entries.append(entry)
    elif not filled or leads[0].is_dash:
        return  # a note or a subheading across the table, or a result that this die never gives
    elif leads[0].text not in ("", '"', "^", "^^"):
        strip.stray = strip.stray or leads[0]
    elif strip.entries and not (len(filled) == 1 and filled[0].is_bold):
        strip.entries[-1].lines.append(cells)


def _entry_texts(entry: NumberedRow) -> list[str]:
    return [cell.sentence for cell in (*entry.keys, *entry.lines[0])]

"""From a page's grids to its tables, each with its mechanics or the reason that it stays plain."""

import re
from collections.abc import Container, Iterable, Sequence
from math import inf
from typing import NamedTuple

from roller.book.pages.sentences import join_lines
from roller.book.tables.cells import Cell, NamedDice, Range, named_dice
from roller.book.tables.fitting import DiceMismatchError, Fit, die_for, fit, totals_of
from roller.book.tables.grid import Grid
from roller.book.tables.layout import NumberedRow, ResultList, numbered, unfold
from roller.declared.inline_dice import translate_dice
from roller.declared.names import UniqueNames, slug
from roller.declared.table.rollable import RollableTable, TableRow, WrittenTable, written_cell
from roller.errors import RollerError, quoted

MOST_CELLS = 20_000
_COUNTER = re.compile(r"#|no\.?|n°|number|result|total", re.IGNORECASE)
_ANY_DIE = re.compile(r"dice|die|🎲|\dd", re.IGNORECASE)
_LOOKED_UP = re.compile(r"\b(look(s|ed)? up|based on|according to|depend(s|ing) on)\b", re.IGNORECASE)
_ROLLED = re.compile(r"\b(roll\w*|random\w*|throw|würf\w*|wirf|slå)\b", re.IGNORECASE)
_EXTREME = r"(best|worst|better|worse|lesser|(high|low|small|larg|bigg|great)(est|er))"
_ALTERS_THE_ROLL = re.compile(  # "Roll 2d6 and take the lowest" has the rows of a d6, and other chances
    r"\b(roll\w*|dice|\d*d\d+)\b.{0,80}\b("
    rf"(keep|tak|us|read|drop|pick|choos|count|discard)\w* (only )?(the )?(single )?{_EXTREME}"
    rf"|{_EXTREME}( \w+){{0,3}} (counts?|wins|applies|stands|is used|is kept)|with (dis)?advantage)\b",
    re.IGNORECASE,
)
_EACH_COLUMN = re.compile(r"\b(each|every|per) column\b", re.IGNORECASE)
_DICE_IN_TITLE = re.compile(r"\(?\b(roll )?\d*[dwt](\d+|%)\)?(?=\W*$)", re.IGNORECASE)
_DICE_IN_PROSE = re.compile(
    r"\b(?:(?:two|three|four) )?\d*d(?:\d+|%)(?:k[hl]?\d*|!)?"
    r"(?:\s*[+×*]\s*\w+|\s*[-−]\s*\d+\b| (?:plus|minus|and add) \w+)*",
    re.IGNORECASE,
)


class Table(NamedTuple):
    """A grid and what it rolls. One that has nothing to do with dice has no `mechanics` and no `problem`.

    If such a table has an id, `dice: [[#^id]]` draws one of its rows by `random_row_table`, as in Obsidian.
    """

    grid: Grid
    mechanics: list[RollableTable]
    problem: RollerError | None = None
    random_row_table: RollableTable | None = None

    @property
    def rollables(self) -> list[RollableTable]:
        return [self.random_row_table] if self.random_row_table else self.mechanics

    @property
    def names(self) -> dict[str, RollableTable | None]:
        """What it answers to after a file's #: its id, a title with or without the dice, or its section."""
        first = next(iter(self.mechanics), None)
        own = [(name, each) for each in self.mechanics for name in (each.subject, each.title, each.anchor)]
        found: dict[str, RollableTable | None] = {}
        section = self.grid.section
        for name, mechanic in [(self.grid.block_id, first), *own, (section, first), (_without_dice(section), first)]:
            if name:
                found.setdefault(slug(name), mechanic)
        return found


def tables_of(grids: Iterable[Grid], secret_lines: Container[int] = ()) -> list[Table]:
    """Read a page's grids as tables with unique anchors. A numbered list is included only if it rolls."""
    tables = [table for table in map(_read_table, grids) if table.rollables or not table.grid.is_list]
    anchors = UniqueNames()
    # A public table must have the same anchor in every edition.
    for table in sorted(tables, key=lambda table: (table.grid.line in secret_lines, table.grid.node.kind != "table")):
        for mechanic in table.rollables:
            mechanic.anchor = anchors.unique(mechanic.anchor)
    return tables


def _read_table(grid: Grid) -> Table:
    """Build a mechanic for each of a grid's lists of results, and keep the first problem."""
    if grid.marked_plain:
        return Table(grid, [])
    if grid.node.kind == "bullet_list" or (grid.is_list and not _dice_leading_to(grid)):
        return _plain_table(grid._replace(rows=[row[-1:] for row in grid.rows]))
    if len(grid.rows) * len(grid.rows[0]) > MOST_CELLS:
        too_large = RollerError(f"It has over {MOST_CELLS:,} cells. Split it up.", line=grid.line)
        return Table(grid, [], too_large if named_dice(grid.rows[0][0]) else None)
    mechanics, problems = [], []
    for listing in unfold(grid):
        try:
            if named := listing.named[0] or _dice_around(listing, grid):
                mechanics.append(_build_mechanic(listing, named, grid))
            elif named := _even_rows(listing, grid):
                mechanics.append(_build_mechanic(listing, named, grid, at_random=True))
        except DiceMismatchError as error:
            problems.append(RollerError(str(error), line=grid.lines[error.cell.row]))
    problems += [RollerError(mechanic.warning, line=grid.line) for mechanic in mechanics if mechanic.warning]
    return Table(grid, mechanics, next(iter(problems), None)) if mechanics or problems else _plain_table(grid)


def _plain_table(grid: Grid) -> Table:
    """A table or list that names no dice. If it has an id, a sentence may still pick one of its rows at random."""
    if not grid.block_id or not grid.headed < len(grid.rows) <= MOST_CELLS:
        return Table(grid, [])
    rows = numbered(grid)
    return Table(
        grid, [], random_row_table=_build_mechanic(rows, NamedDice((f"d{len(rows.entries)}",)), grid, at_random=True)
    )


def _build_mechanic(listing: ResultList, named: NamedDice, grid: Grid, *, at_random: bool = False) -> RollableTable:
    """Make a list of results rollable. One that is picked `at_random` has a die behind it, but shows none."""
    if listing.stray:
        raise DiceMismatchError(listing.stray, f"{quoted(listing.stray.text)} is not a range. Write 7, 7-9, 10+ or 6-.")
    if not at_random and _is_contradicted(named, grid.above):
        advice = "Write the whole roll in the heading, such as 2d6kl1 for the lower of 2d6, or 2d6kh1 for the higher."
        raise DiceMismatchError(
            listing.headings[0], f"The line above it asks for other dice than {named.dice[0]}. {advice}"
        )
    fits, ranges_by_row = _fit_levels(listing, [named, *listing.named[1:]])
    names, width = listing.entries[0].names, len(grid.rows[0])
    rows = [
        _written_row(entry, ranges, names, width) for entry, ranges in zip(listing.entries, ranges_by_row, strict=True)
    ]
    die = named.dice[0] if len(fits) == len(named.dice) == 1 else " and ".join(fit.notation for fit in fits)
    shown = die + "".join(f" {sign} {label}" for sign, label in fits[0].added if not fits[0].optional)
    own = listing.subject or named.words
    column = _without_dice(names[0]) if len(names) < 3 and re.search(r"[^\W\d]", names[0]) else ""
    subject = own or column or _without_dice(grid.section) or names[0]
    if at_random:
        title = f"{subject} (at random)" if subject else "A row at random"
    else:
        title = f"{subject} ({shown})" if subject else shown
    written: WrittenTable = {
        "title": title,
        "dice": [fit.notation for fit in fits],
        "added": _modifier_inputs(fits[0]),
        "names": names,
        "rows": rows,
    }
    if len(names) > 1 and len(fits) == 1 and all(len(row["at"]) == 1 and "names" not in row for row in rows):
        written["columns"] = [cell.column for cell in listing.entries[0].lines[0]]
    if at_random:
        written["at_random"] = True
    mechanic = RollableTable(written)
    mechanic.anchor = f"table-{slug(f'{own or names[0]} {die}')}"
    mechanic.die_is_obvious = bool(listing.named[0]) and not _ALTERS_THE_ROLL.search(grid.above)
    mechanic.warning = fits[0].warning
    mechanic.needs_modifier = bool(fits[0].added) and not fits[0].optional
    mechanic.suggests_each_column = bool(_EACH_COLUMN.search(grid.above))
    return mechanic


def _dice_leading_to(grid: Grid) -> list[str]:
    """The dice named just above a grid.

    They are in its title, in the sentence before it, or in any other sentence there that tells the reader to roll.
    """
    *earlier, last = re.split(r"(?<=[.?!])\s+", grid.above)
    return _DICE_IN_PROSE.findall(translate_dice(" . ".join([last, *filter(_ROLLED.search, earlier), grid.title])))


def _dice_around(listing: ResultList, grid: Grid) -> NamedDice | None:
    """Dice that the words around a list name, if its numbers are exactly theirs and nothing says otherwise."""
    heading, keys = listing.headings[0], [entry.keys[0] for entry in listing.entries]
    if listing.stray or _ALTERS_THE_ROLL.search(grid.above) or _is_looked_up(heading, grid):
        return None
    if not (heading.is_blank_or_roll or _COUNTER.fullmatch(heading.text)):
        return None
    named = [*_DICE_IN_PROSE.findall(" . ".join(listing.entries[0].names)), *_dice_leading_to(grid)]
    die = die_for(keys, named or _DICE_IN_PROSE.findall(translate_dice(grid.chapters)))
    return NamedDice((die,)) if die else None


def _even_rows(listing: ResultList, grid: Grid) -> NamedDice | None:
    """With no dice named, the die that makes every row as likely. Refuses rows that seem meant for some other."""
    heading, ranges = listing.headings[0], [each for entry in listing.entries for each in entry.keys[0].ranges]
    if grid.is_list or _is_looked_up(heading, grid):
        return None
    has_spans = any(low < high for low, high in ranges)
    earlier = has_spans and _DICE_IN_PROSE.search(grid.introduction)  # 1-6 and 7-12 are not even on 2d6
    other_dice = _dice_leading_to(grid) or _ALTERS_THE_ROLL.search(grid.above) or earlier
    is_even = len(ranges) == len(listing.entries) > 1 and len({high - low for low, high in ranges}) == 1
    if heading.is_blank_or_roll and is_even and not (other_dice or listing.stray):
        top = max(high for _, high in ranges)
        if top < MOST_CELLS and (die := die_for([entry.keys[0] for entry in listing.entries], [f"d({top})"])):
            return NamedDice((die if re.fullmatch("[2-9]{2,4}", str(top)) else f"d{top}",))
    if (heading.is_blank_or_roll and (heading.text or (other_dice and has_spans))) or _ANY_DIE.fullmatch(heading.text):
        raise DiceMismatchError(
            heading, "It names no die that fits. Write one in its first heading, such as d6 or 2d6."
        )
    return None


def _is_looked_up(heading: Cell, grid: Grid) -> bool:
    return bool(_LOOKED_UP.search(grid.above)) and not _ROLLED.search(f"{grid.above} {heading.text}")


def _is_contradicted(named: NamedDice, above: str) -> bool:
    """Whether a heading has one die where the text picks among several."""
    die, in_text = _normal_spelling(named.dice[0]), set(map(_normal_spelling, _DICE_IN_PROSE.findall(above)))
    return bool(die[1:].isdigit() and _ALTERS_THE_ROLL.search(above) and in_text and die not in in_text)


def _normal_spelling(dice: str) -> str:
    return re.sub("^1d", "d", dice.lower())


def _without_dice(section: str) -> str:
    return _DICE_IN_TITLE.sub("", section).strip(" :-–")


def _fit_levels(listing: ResultList, dice: Sequence[NamedDice | None]) -> tuple[list[Fit], list[list[list[Range]]]]:
    """Fit each die to the rows that the dice before it leave. Returns the fits, and each entry's ranges."""
    fits: dict[int, Fit] = {}
    ranges_by_row: dict[int, list[list[Range]]] = {id(entry): [] for entry in listing.entries}

    def fit_level(entries: Sequence[NumberedRow], level: int) -> None:
        groups: dict[object, list[NumberedRow]] = {}
        for entry in entries:
            if not (key := entry.keys[level]).ranges:
                raise DiceMismatchError(key, "A row has no number for its second die. Add one.")
            groups.setdefault(tuple(key.ranges) if level + 1 < len(dice) else id(entry), []).append(entry)
        keys: list[Cell] = [group[0].keys[level] for group in groups.values()]
        found = fit(dice[level] or NamedDice(("",)), listing.headings[level], keys)
        fits.setdefault(level, found)
        for group, ranges in zip(groups.values(), found.ranges, strict=True):
            for entry in group:
                ranges_by_row[id(entry)].append(ranges)
            if level + 1 < len(dice) and (len(group) > 1 or group[0].keys[level + 1].ranges):
                fit_level(group, level + 1)

    fit_level(listing.entries, 0)
    return list(fits.values()), list(ranges_by_row.values())


def _modifier_inputs(fit: Fit) -> list[tuple[str, str, int, int]]:
    """The name, label, sign and default of each number that is added to the roll.

    The first starts at the least value that keeps the lowest roll on the table.
    """
    lowest = min(low for ranges in fit.ranges for low, _ in ranges)
    start = 0 if fit.optional or lowest == -inf else max(0, int(lowest) - totals_of(fit.notation)[0])
    added: dict[str, tuple[str, str, int, int]] = {}
    for sign, label in fit.added:
        name = slug(label).replace("-", "_")
        if name in added or name == "faces":
            name += "_"
        default = start if sign == "+" and not added else 0
        added[name] = name, label[0].upper() + label[1:], 1 if sign == "+" else -1, default
    return list(added.values())


def _written_row(entry: NumberedRow, on: Sequence[Sequence[Range]], names: Sequence[str], width: int) -> TableRow:
    """One entry as the JSON that a page carries."""
    cells = [join_lines(cell.sentence for cell in column) for column in zip(*entry.lines, strict=True)]
    own = [cell for line in entry.lines for cell in line]
    own += [key for key in entry.keys if key.row == own[0].row or len(entry.keys) == 1]
    rows, columns = sorted({cell.row for cell in own}), sorted({cell.column for cell in own})
    row: TableRow = {
        "on": [[[None if abs(end) == inf else int(end) for end in each] for each in ranges] for ranges in on],
        "cells": list(map(written_cell, cells if any(cells) else [entry.keys[-1].text, *cells[1:]])),
        "at": [rows] if len(columns) == width else [rows, columns],
    }
    if entry.names != names and (any(entry.names) or len(entry.names) != len(names)):
        row["names"] = entry.names
    if not any(cells) and len(cells) > 1:  # its result is then its number, which belongs to no column
        row["names"] = [""] * len(cells)
    return row

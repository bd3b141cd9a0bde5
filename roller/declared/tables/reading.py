"""From a file's lines to its tables, each with its mechanics or the reason that it stays plain."""

import re
from collections import Counter
from collections.abc import Sequence
from math import inf
from typing import NamedTuple

from roller.declared.names import slug
from roller.declared.prose import headings, prose_only
from roller.declared.sentence import plain_text
from roller.declared.tables.cells import Cell, Named, Range, named_dice
from roller.declared.tables.fitting import Fit, MisfitError, fit, totals_of, unnamed_die
from roller.declared.tables.grid import Grid, find_grids
from roller.declared.tables.layout import Entry, Listing, unfold
from roller.declared.tables.rollable import RollableTable, Row, Written
from roller.errors import RollerError, quoted

MOST_CELLS = 20_000
_COUNTER = re.compile(r"#|no\.?|n°|number|result", re.IGNORECASE)
_DICE_IN_TITLE = re.compile(r"\(?\b(roll )?\d*d(\d+|%)\)?(?=\W*$)", re.IGNORECASE)
_DICE_IN_PROSE = re.compile(r"\b\d*d(?:\d+|%)(?:\s*\+\s*\w+)*", re.IGNORECASE)


class Table(NamedTuple):
    """A table that has nothing to do with dice has no `mechanics` and no `problem`."""

    grid: Grid
    mechanics: list[RollableTable]
    problem: RollerError | None

    @property
    def line(self) -> int:
        return self.grid.line

    @property
    def last(self) -> int:
        return self.grid.last

    @property
    def block_id(self) -> str:
        return self.grid.block_id


def tables_in(lines: Sequence[str]) -> list[Table]:
    titles = list(headings(prose_only(lines)))
    tables, anchors = [], Counter[str]()
    for grid in find_grids(lines):
        section = next((title.text for title in reversed(titles) if title.place < grid.line), "")
        tables.append(table := _table(grid, section))
        for index, mechanic in enumerate(table.mechanics):
            anchors[mechanic.anchor] += 1
            if (count := anchors[mechanic.anchor]) > 1:
                mechanic.anchor += f"-{count}"
            mechanic.name = grid.block_id if grid.block_id and not index else slug(mechanic.title)
    return tables


def _table(grid: Grid, section: str) -> Table:
    mechanics, problems = [], []
    if len(grid.rows) * len(grid.rows[0]) > MOST_CELLS:
        if named_dice(plain_text(grid.rows[0][0])) and not grid.marked_plain:
            problems.append(RollerError(f"It has over {MOST_CELLS:,} cells. Split it up.", line=grid.line))
    elif not grid.marked_plain:
        for listing in unfold(grid):
            try:
                if mechanic := _mechanic(listing, grid, section):
                    mechanics.append(mechanic)
            except MisfitError as error:
                problems.append(RollerError(str(error), line=grid.lines[error.cell.row]))
    return Table(grid, mechanics, problems[0] if problems else None)


def _mechanic(listing: Listing, grid: Grid, section: str) -> RollableTable | None:
    heading, entries = listing.headings[0], listing.entries
    named = listing.named[0] or _implied_die(listing, grid, section)
    if not named:
        return None
    if listing.stray:
        raise MisfitError(listing.stray, f"{quoted(listing.stray.text)} is not a range. Write 7, 7-9, 10+ or 6-.")
    fits, on = _fit_levels(listing, [named, *listing.named[1:]])
    names = entries[0].names
    subject = named.words or names[0]
    die = " and ".join(fit.notation for fit in fits) if len(fits) > 1 else named.dice[0]
    shown = die + "".join(f" {sign} {label}" for sign, label in fits[0].added if not fits[0].optional)
    section = _DICE_IN_TITLE.sub("", section).strip(" :-–")
    title = (section if len(names) > 2 and not named.words else "") or subject or section
    written: Written = {
        "title": f"{title} ({shown})" if title else shown,
        "dice": [fit.notation for fit in fits],
        "added": _added(fits[0]),
        "names": names,
        "rows": [_row(entry, ranges, names, len(grid.rows[0])) for entry, ranges in zip(entries, on, strict=True)],
    }
    mechanic = RollableTable(written)
    mechanic.anchor = f"table-{slug(f'{subject} {die}')}"
    mechanic.names_its_die = bool(named_dice(heading.text) or listing.named[0])
    mechanic.needs_added = bool(fits[0].added) and not fits[0].optional
    return mechanic


def _implied_die(listing: Listing, grid: Grid, section: str) -> Named | None:
    heading, keys = listing.headings[0], [entry.keys[0] for entry in listing.entries]
    in_names = _DICE_IN_PROSE.findall(" ".join(listing.entries[0].names))
    nearby = [*in_names, *_DICE_IN_PROSE.findall(f"{grid.above} {section}")]
    die = None if listing.stray else unnamed_die(keys, nearby)
    if not heading.invites_a_roll:
        return die if die and _COUNTER.fullmatch(heading.text) and die.dice[0] in in_names else None
    if not die and (heading.text or (nearby and any(low < high for key in keys for low, high in key.ranges))):
        raise MisfitError(heading, "It names no die. Write one in its first heading, such as d6 or 2d6.")
    return die


def _fit_levels(listing: Listing, dice: Sequence[Named | None]) -> tuple[list[Fit], list[list[list[Range]]]]:
    """Each die must fit the rows that the dice before it leave to choose from."""
    fits: dict[int, Fit] = {}
    on: dict[int, list[list[Range]]] = {id(entry): [] for entry in listing.entries}

    def settle(entries: Sequence[Entry], level: int) -> None:
        groups: dict[object, list[Entry]] = {}
        for entry in entries:
            if not (key := entry.keys[level]).ranges:
                raise MisfitError(key, "A row has no number for its second die. Add one.")
            groups.setdefault(tuple(key.ranges) if level + 1 < len(dice) else id(entry), []).append(entry)
        keys: list[Cell] = [group[0].keys[level] for group in groups.values()]
        found = fit(dice[level] or Named(("",)), listing.headings[level], keys)
        fits.setdefault(level, found)
        for group, ranges in zip(groups.values(), found.ranges, strict=True):
            for entry in group:
                on[id(entry)].append(ranges)
            if level + 1 < len(dice) and (len(group) > 1 or group[0].keys[level + 1].ranges):
                settle(group, level + 1)

    settle(listing.entries, 0)
    return list(fits.values()), list(on.values())


def _added(fit: Fit) -> list[tuple[str, str, int, int]]:
    """The first number starts at the least that keeps the lowest roll on the table."""
    lowest = min(low for ranges in fit.ranges for low, _ in ranges)
    start = 0 if fit.optional or lowest == -inf else max(0, int(lowest) - totals_of(fit.notation)[0])
    added: dict[str, tuple[str, str, int, int]] = {}
    for sign, label in fit.added:
        name = slug(label).replace("-", "_")
        name += "_" * (name in added or name == "faces")
        default = start if sign == "+" and not added else 0
        added[name] = name, label[0].upper() + label[1:], 1 if sign == "+" else -1, default
    return list(added.values())


def _row(entry: Entry, on: Sequence[Sequence[Range]], names: Sequence[str], width: int) -> Row:
    cells = ["\n".join(cell.markdown for cell in column if cell.markdown) for column in zip(*entry.lines, strict=True)]
    own = [cell for line in entry.lines for cell in line]
    own += [key for key in entry.keys if key.row == own[0].row or len(entry.keys) == 1]
    rows, columns = sorted({cell.row for cell in own}), sorted({cell.column for cell in own})
    row: Row = {
        "on": [[[None if abs(end) == inf else int(end) for end in each] for each in ranges] for ranges in on],
        "cells": cells if any(cells) else [entry.keys[-1].text, *cells[1:]],
        "at": [rows] if len(columns) == width else [rows, columns],
    }
    if entry.names != names and (any(entry.names) or len(entry.names) != len(names)):
        row["names"] = entry.names
    return row

"""From a file's lines to its tables, each with its mechanics or the reason that it stays plain."""

import re
from collections.abc import Sequence
from math import inf
from typing import NamedTuple

from roller.declared.names import Namesakes, slug
from roller.declared.prose import headings, prose_only
from roller.declared.sentence import plain_text
from roller.declared.tables.cells import Cell, Named, Range, named_dice
from roller.declared.tables.fitting import Fit, MisfitError, fit, fits_too, totals_of, unnamed_die
from roller.declared.tables.grid import Grid, find_grids
from roller.declared.tables.layout import Entry, Listing, numbered, unfold
from roller.declared.tables.rollable import RollableTable, Row, Written
from roller.errors import RollerError, quoted

MOST_CELLS = 20_000
_COUNTER = re.compile(r"#|no\.?|n°|number|result|total", re.IGNORECASE)
_ANY_DIE = re.compile(r"dice|die|🎲|\dd|\d*w\d+", re.IGNORECASE)
_LOOKED_UP = re.compile(r"\b(look(s|ed)? up|based on|according to|depend(s|ing) on)\b", re.IGNORECASE)
_ROLLED = re.compile(r"\b(roll\w*|random\w*|dice|die|\d*d\d+)\b", re.IGNORECASE)
_ALTERS_THE_ROLL = re.compile(  # "Roll 2d6 and take the lowest" has the rows of a d6, and other chances
    r"\b(roll\w*|dice|\d*d\d+)\b[^.?!]{0,80}\b((keep|tak|us|read|drop|pick|choos)\w* (the )?(single )?"
    r"(best|worst|(high|low)(est|er))|with (dis)?advantage)\b",
    re.IGNORECASE,
)
_EACH_COLUMN = re.compile(r"\b(each|every|per) column\b", re.IGNORECASE)
_DICE_IN_TITLE = re.compile(r"\(?\b(roll )?\d*d(\d+|%)\)?(?=\W*$)", re.IGNORECASE)
_DICE_IN_PROSE = re.compile(r"\b\d*d(?:\d+|%)(?:\s*\+\s*\w+)*", re.IGNORECASE)


class Table(NamedTuple):
    """A table that has nothing to do with dice has no `mechanics` and no `problem`. `section` is the heading above it.

    If such a table has an id, `dice: [[#^id]]` draws one of its rows by `lot`, as in Obsidian.
    """

    grid: Grid
    section: str
    mechanics: list[RollableTable]
    problem: RollerError | None = None
    lot: RollableTable | None = None

    @property
    def names(self) -> dict[str, RollableTable | None]:
        """What it answers to after a file's #: its id, a title with or without the dice, or its section."""
        first = next(iter(self.mechanics), None)
        own = [(name, each) for each in self.mechanics for name in (each.subject, each.title, each.anchor)]
        found: dict[str, RollableTable | None] = {}
        for name, mechanic in [(self.block_id, first), *own, (self.section, first), (_bare(self.section), first)]:
            if name:
                found.setdefault(slug(name), mechanic)
        return found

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
    tables, anchors = [], Namesakes()
    for grid in find_grids(lines):
        section = next((title.text for title in reversed(titles) if title.place < grid.line), "")
        tables.append(table := _table(grid, section))
        for mechanic in filter(None, [*table.mechanics, table.lot]):
            mechanic.anchor = anchors.unique(mechanic.anchor)
    return tables


def _table(grid: Grid, section: str) -> Table:
    if grid.marked_plain:
        return Table(grid, section, [])
    if len(grid.rows) * len(grid.rows[0]) > MOST_CELLS:
        too_large = RollerError(f"It has over {MOST_CELLS:,} cells. Split it up.", line=grid.line)
        return Table(grid, section, [], too_large if named_dice(plain_text(grid.rows[0][0])) else None)
    mechanics, problems = [], []
    for listing in unfold(grid):
        try:
            if named := listing.named[0] or _implied_die(listing, grid, section):
                mechanics.append(mechanic := _mechanic(listing, named, grid, section))
                if mechanic.doubt:
                    problems.append(RollerError(mechanic.doubt, line=grid.line))
        except MisfitError as error:
            problems.append(RollerError(str(error), line=grid.lines[error.cell.row]))
    if mechanics or problems or not grid.block_id or len(grid.rows) <= grid.headed:
        return Table(grid, section, mechanics, next(iter(problems), None))
    rows = numbered(grid)
    return Table(
        grid, section, [], lot=_mechanic(rows, Named((f"d{len(rows.entries)}",)), grid._replace(above=""), section)
    )


def _mechanic(listing: Listing, named: Named, grid: Grid, section: str) -> RollableTable:
    if listing.stray:
        raise MisfitError(listing.stray, f"{quoted(listing.stray.text)} is not a range. Write 7, 7-9, 10+ or 6-.")
    if _is_contradicted(named, grid.above):
        advice = "Write the whole roll in the heading, such as 2d6kl1 for the lower of 2d6, or 2d6kh1 for the higher."
        raise MisfitError(listing.headings[0], f"The line above it asks for other dice than {named.dice[0]}. {advice}")
    fits, on = _fit_levels(listing, [named, *listing.named[1:]])
    names, width = listing.entries[0].names, len(grid.rows[0])
    rows = [_row(entry, ranges, names, width) for entry, ranges in zip(listing.entries, on, strict=True)]
    die = named.dice[0] if len(fits) == len(named.dice) == 1 else " and ".join(fit.notation for fit in fits)
    shown = die + "".join(f" {sign} {label}" for sign, label in fits[0].added if not fits[0].optional)
    own = listing.subject or named.words
    column = _bare(names[0]) if len(names) < 3 and re.search(r"[^\W\d]", names[0]) else ""
    subject = own or column or _bare(section) or names[0]
    written: Written = {
        "title": f"{subject} ({shown})" if subject else shown,
        "dice": [fit.notation for fit in fits],
        "added": _added(fits[0]),
        "names": names,
        "rows": rows,
    }
    if len(names) > 1 and len(fits) == 1 and all(len(row["at"]) == 1 and "names" not in row for row in rows):
        written["columns"] = [cell.column for cell in listing.entries[0].lines[0]]
    mechanic = RollableTable(written)
    mechanic.anchor = f"table-{slug(f'{own or names[0]} {die}')}"
    mechanic.die_is_plain = bool(listing.named[0]) and not _ALTERS_THE_ROLL.search(grid.above)
    mechanic.doubt = fits[0].doubt
    mechanic.needs_added = bool(fits[0].added) and not fits[0].optional
    mechanic.invites_apart = bool(_EACH_COLUMN.search(grid.above))
    return mechanic


def _implied_die(listing: Listing, grid: Grid, section: str) -> Named | None:
    """The numbers must be exactly a die's, and the text around them must not say otherwise."""
    heading, keys = listing.headings[0], [entry.keys[0] for entry in listing.entries]
    if _LOOKED_UP.search(grid.above) and not _ROLLED.search(f"{grid.above} {heading.text}"):
        return None
    nearby = _DICE_IN_PROSE.findall(" ".join([*listing.entries[0].names, grid.above, section]))
    altered = _ALTERS_THE_ROLL.search(grid.above)
    die = None if listing.stray or altered else unnamed_die(keys, nearby)
    if die and die.dice[0] not in nearby:
        earlier = {_spelt(each) for each in _DICE_IN_PROSE.findall(grid.introduction)} - {die.dice[0]}
        if rivals := [each for each in earlier if fits_too(each, keys)]:
            die, nearby = None, rivals
    if die and (heading.invites_a_roll or (_COUNTER.fullmatch(heading.text) and die.dice[0] in nearby)):
        return die
    has_spans = any(low < high for key in keys for low, high in key.ranges)
    seems_meant = heading.invites_a_roll and (heading.text or altered or (nearby and has_spans))
    if seems_meant or _ANY_DIE.fullmatch(heading.text):
        raise MisfitError(heading, "It names no die. Write one in its first heading, such as d6 or 2d6.")
    return None


def _is_contradicted(named: Named, above: str) -> bool:
    """Whether a heading has one die where the text picks among several."""
    die, in_text = _spelt(named.dice[0]), set(map(_spelt, _DICE_IN_PROSE.findall(above)))
    return bool(die[1:].isdigit() and _ALTERS_THE_ROLL.search(above) and in_text and die not in in_text)


def _spelt(dice: str) -> str:
    return re.sub("^1d", "d", dice.lower())


def _bare(section: str) -> str:
    return _DICE_IN_TITLE.sub("", section).strip(" :-–")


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
    if not any(cells) and len(cells) > 1:  # its result is then its number, which belongs to no column
        row["names"] = [""] * len(cells)
    return row

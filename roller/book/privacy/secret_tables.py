"""Finds a table's secrets. A mark in a heading cell covers its column, and one in any other cell its row."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence

from roller.book.diagnostics import Cause
from roller.book.pages.numbered_text import NumberedText
from roller.book.pages.tree import PageNode, words_in
from roller.book.privacy.block_marks import (
    BRACES,
    GUESSED,
    UNCLEAR,
    Mark,
    box_mark_in,
    classes_in,
    has_gm_label,
    is_only_a_class_mark,
    without_code,
)
from roller.book.privacy.extent import Extents
from roller.book.privacy.secret import SECRET_SPAN, Secret, secret_lines
from roller.book.privacy.vocabulary import title_or_part_is_secret
from roller.book.syntax.tables import split_cells

_NAMES_DICE = re.compile(r"\b\d*d(\d+|%)|\broll\b", re.IGNORECASE)
_AFTER_THE_LAST_CELL = re.compile(r"(?<=\|)\s*\^[\w-]+[| ]*$")


class SecretTables:
    """Finds the secrets in the tables of a page's `body`. `mark_of` gives the mark on a cell."""

    def __init__(
        self, body: NumberedText, extents: Extents, mark_of: Callable[[PageNode], Mark | None], *, guesses: bool
    ) -> None:
        self.body = body
        self.extents = extents
        self.mark_of = mark_of
        self.guesses = guesses

    def find(self, table: PageNode) -> Iterator[Secret]:
        columns = self._secret_columns(table)
        rows = table.children[1:] if _has_headings(table) else table.children
        marked_rows = {row.line: mark for row in rows if (mark := self._mark_of_row(row))}
        if not (columns or marked_rows):
            return
        if columns or table.end - 1 in marked_rows:
            end = self.extents.of_broken_table(table.line, table.end)
            if end > table.end:
                yield secret_lines(self.body, table.end, end, Cause.UNCLEAR_MARK)
        if self._is_wholly_secret(table, columns):
            mark = next(iter((columns or marked_rows).values()))
            yield secret_lines(self.body, table.line, max(table.end, table.block_id_line + 1), mark.cause)
            return
        for index, mark in marked_rows.items():
            yield self._whole_row(index, mark)
        if columns:
            lines = (index for index in range(table.line, table.end) if index not in marked_rows)
            yield from self._in_columns(table, lines, columns)

    def _is_wholly_secret(self, table: PageNode, columns: dict[int, Mark]) -> bool:
        """Whether every column is secret, or there is no telling which part of a line is."""
        if "|" not in self.body.lines[table.line]:
            return True
        headings = table.children[0].children
        last_cells = (row.children[-1].text for row in table.children[1:])
        is_marked_after_its_headings = is_only_a_class_mark(headings[-1].text) and not any(last_cells)
        return len(columns) == len(headings) or (bool(columns) and is_marked_after_its_headings)

    def _in_columns(self, table: PageNode, lines: Iterable[int], columns: dict[int, Mark]) -> Iterator[Secret]:
        width = len(split_cells(self.extents.text_at(table.line)))
        for index in lines:
            text = self.extents.text_at(index)
            if "|" not in text:
                continue
            if len(split_cells(text)) < width and text.strip("|:- "):  # a missing bar joins a secret to another cell
                yield self._whole_row(index, UNCLEAR)
            else:
                cause = next(iter(columns.values())).cause if index == table.line else None
                yield self._row_without(index, columns.keys(), width)._replace(cause=cause)

    def _whole_row(self, index: int, mark: Mark) -> Secret:
        return Secret(self.body.start_of(index), self.body.start_of(index + 1), mark.cause)

    def _mark_of_row(self, row: PageNode) -> Mark | None:
        for cell in row.children:
            if mark := self.mark_of(cell) or box_mark_in(without_code(cell.text)):
                return mark
            if self.guesses and "public" not in cell.attrs.get("class", "") and has_gm_label(cell.text):
                return GUESSED
        return None

    def _secret_columns(self, table: PageNode) -> dict[int, Mark]:
        headings = table.children[0].children if _has_headings(table) else []
        # A table of d6 and Secret makes secrets up, and holds none.
        is_generator = len(headings) == 2 and _NAMES_DICE.search(headings[0].text)
        columns = {}
        for column, cell in enumerate(headings):
            is_guessed = self.guesses and not is_generator and "public" not in cell.attrs.get("class", "")
            if mark := self.mark_of(cell):
                columns[column] = mark
            elif is_guessed and title_or_part_is_secret(words_in(cell.text)):
                columns[column] = GUESSED
        return columns

    def _row_without(self, index: int, columns: Iterable[int], width: int) -> Secret:
        line = self.body.lines[index]
        margin = re.match(r"[ \t>]*", line)
        start = self.body.start_of(index) + (margin.end() if margin else 0)
        block_id = _AFTER_THE_LAST_CELL.search(line)
        end = self.body.start_of(index) + (block_id.start() if block_id else len(line))
        cells = [cell.replace("|", "\\|") for cell in split_cells(self.body.text[start:end])]
        # A stray bar shifts a secret's text into the columns after it.
        secret = range(min(columns), len(cells)) if len(cells) > width else set(columns)
        public = [cell for column, cell in enumerate(cells) if column not in secret]
        marked = [
            _marked_cell(cell) if column in secret and cell.strip("-: ") else cell for column, cell in enumerate(cells)
        ]
        return Secret(start, end, for_players=_row_of(public), for_gm=_row_of(marked))


def _has_headings(table: PageNode) -> bool:
    """Whether a table's first row names its columns. Under a blank heading row, a row in bold does."""
    if table.has_header_row or len(table.children) < 2:
        return table.has_header_row
    return all(cell.text.startswith(("**", "__")) for cell in table.children[0].children if cell.text)


def _marked_cell(cell: str) -> str:
    return BRACES.sub(lambda braces: "" if classes_in(braces[0]) else braces[0], cell).strip().join(SECRET_SPAN)


def _row_of(cells: Sequence[str]) -> str:
    return f"| {' | '.join(cells)} |"

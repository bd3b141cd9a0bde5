"""Tables, with bars as on GitHub or in columns as for Pandoc. Unlike GitHub's, ours lose no cell."""

import re
from collections.abc import Callable, Sequence
from itertools import pairwise, takewhile
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock

from roller.book.syntax.lines import BLOCK_ID
from roller.book.syntax.state import is_inside, line_at, line_unless_code, push, push_inline_element

CellsByLine = dict[int, list[str]]

_DASHES = re.compile(r":?-+:?")
_CELL = re.compile(r"((?:\\.?|(?<!`)(`+)(?!`)(?:(?! \| ).)+?(?<!`)\2(?!`)|\[\[[^\[\]]*\]\]|[^|\\])*)\|")
_STARTS_A_BLOCK = re.compile(r"#{1,6}\s[^|]|[-*+]\s[^|]|>|```|~~~")
_ID_AFTER_A_ROW = re.compile(rf"(?<=\|)\s*{BLOCK_ID}[| ]*$")
_HEADING = re.compile(r"#{1,6} \S")
_COLUMNS = re.compile(r"-{2,}(?: +-{2,})+")
_GRID_RULE = re.compile(r"\+(?::?[-=]+:?\+)+")
_CAPTION = re.compile(r"(?:[Tt]able)?: +(.+)")
_MOST_EMPTY_CELLS = 100_000


def add_tables(md: MarkdownIt) -> None:
    md.block.ruler.at("table", _pipe_table, {"alt": ["paragraph", "reference"]})
    md.block.ruler.enable("table")
    md.block.ruler.before("hr", "in_columns", _pandoc_table)


def _pipe_table(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Read a table with bars between its cells, and any block id after its last row."""

    def is_row(line: int) -> bool:
        if line >= end or "|" not in (text := line_unless_code(state, line)) or not is_inside(state, line):
            return False
        return text.startswith("|") or (not _STARTS_A_BLOCK.match(text) and len(split_cells(text)) > 1)

    if not (is_row(start) and is_row(start + 1) and _is_separator(line_at(state, start + 1))):
        return False
    if re.match(r"([-*+]|\d+[.)]) +\|", line_at(state, start)):  # it is in a list's item
        return False
    if silent:
        return True
    lines = list(takewhile(is_row, range(start, end)))
    texts = {line: line_at(state, line) for line in lines}
    named = _ID_AFTER_A_ROW.search(texts[lines[-1]])
    texts[lines[-1]] = texts[lines[-1]][: named.start() if named else None]
    rows = {line: split_cells(text) for line, text in texts.items() if not _is_separator(text)}
    if not _push_table(state, rows, (start, lines[-1] + 1), split_cells(texts[start + 1])):
        return False
    if named:
        push(state, "block_id", "", 0, (lines[-1], lines[-1] + 1), named[1])
    return True


def split_cells(text: str) -> list[str]:
    """The cells of one row. A bar inside code or a wiki link is part of its cell."""
    cells = [match[1].strip().replace("\\|", "|") for match in _CELL.finditer(f"{text.removeprefix('|')} |")]
    return cells if cells[-1] or len(cells) == 1 else cells[:-1]


def _is_separator(text: str) -> bool:
    return "-" in text and not text.strip("|:- \t") and all(map(_DASHES.fullmatch, filter(None, split_cells(text))))


class _PandocLayout(NamedTuple):
    """Where a Pandoc table's cells are: the lines that hold them, each column's span, and the line after it."""

    body: list[int]
    spans: list[tuple[int, int]]
    last: int
    is_multiline: bool


def _pandoc_table(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Read one of Pandoc's grid, simple or multiline tables."""

    def text(line: int) -> str:
        return state.getLines(line, line + 1, state.blkIndent, False).expandtabs(4) if line < end else ""

    find_layout = _grid_layout if _GRID_RULE.fullmatch(line_at(state, start)) else _dashed_layout
    layout = find_layout(state, start, end, text)
    if not layout or not layout.body:
        return False
    lines = {line: text(line) for line in layout.body}
    rows = _rows_in_columns(lines, layout.spans, is_multiline=layout.is_multiline)
    heading = rows.pop(layout.body[0])
    return _push_table(state, {start: heading} | rows, (start, layout.last), [], end)


def _grid_layout(state: StateBlock, start: int, end: int, text: Callable[[int], str]) -> _PandocLayout | None:
    """The layout of a table drawn with + and |. None if cells span columns, or it is only a drawing."""
    lines = list(takewhile(lambda line: text(line).lstrip()[:1] in ("+", "|"), range(start, end)))
    edges = [corner.start() for corner in re.finditer(r"\+", text(start))]
    body = [line for line in lines if not _GRID_RULE.fullmatch(line_at(state, line))]
    if any(text(line)[edge : edge + 1] != "|" for line in body for edge in edges):
        return None
    spans = [(left + 1, right) for left, right in pairwise(edges)]
    return _PandocLayout(body, spans, lines[-1] + 1, is_multiline=True)


def _dashed_layout(state: StateBlock, start: int, end: int, text: Callable[[int], str]) -> _PandocLayout | None:
    """The layout of a table whose columns are marked by dashes. A multiline one is between two long lines."""
    first = line_at(state, start)
    is_multiline = len(first) >= 8 and not first.strip("-")
    above = takewhile(lambda line: line_at(state, line), range(start, min(end, start + (5 if is_multiline else 2))))
    rule = next((line for line in above if line > start and _COLUMNS.fullmatch(line_at(state, line))), 0)
    if not rule or not text(rule + 1).strip():
        return None

    def ends_the_table(line: int) -> bool:
        if is_multiline:
            return bool(text(line).strip()) and not text(line).strip("- ")
        return not text(line).strip("- ") or bool(_HEADING.match(text(line)))

    last = next(filter(ends_the_table, range(rule + 1, end)), end)
    if is_multiline and last == end:
        return None
    starts = [0, *(dashes.start() for dashes in re.finditer("(?<=-) +-", text(rule)))]
    top = start + 1 if is_multiline else start
    body = [line for line in range(top, last) if line != rule and text(line).strip()]
    if text(last).lstrip().startswith("-"):
        last += 1
    return _PandocLayout(body, list(pairwise([*starts, 10_000])), last, is_multiline)


def _rows_in_columns(lines: dict[int, str], spans: Sequence[tuple[int, int]], *, is_multiline: bool) -> CellsByLine:
    """Cut numbered lines into rows. In a multiline table, adjacent lines are one row."""
    rows: CellsByLine = {}
    for line, text in lines.items():
        cells = _split_at_columns(text, spans)
        if is_multiline and line - 1 in lines:
            top = next(reversed(rows))
            rows[top] = [f"{old} {new}".strip() for old, new in zip(rows[top], cells, strict=True)]
        else:
            rows[line] = cells
    return rows


def _split_at_columns(text: str, spans: Sequence[tuple[int, int]]) -> list[str]:
    """Cut a line into cells at these positions. A word that overruns its column stays whole."""

    def edge(at: int) -> int:
        while 0 < at < len(text) and not {text[at - 1], text[at]} & {" ", "|"}:
            at += 1
        return at

    return [text[edge(left) : edge(right)].strip() for left, right in spans]


def _push_table(
    state: StateBlock, rows: CellsByLine, lines: tuple[int, int], alignments: Sequence[str], end: int = 0
) -> bool:
    """Add a table's tokens, or return False if it has too many empty cells.

    Empty rows are left out, even the first. Before `end`, a caption may follow.
    """
    rows = {line: cells for line, cells in rows.items() if any(cells)}
    filled = [max(at + 1 for at, cell in enumerate(cells) if cell) for cells in rows.values()]
    width = len(rows.get(lines[0], ()))
    # Cells beyond the heading are a column if most rows have them. In a few rows, they are bars in a sentence.
    if not width or 2 * sum(count > width for count in filled) >= len(rows) - 1:
        width = max([width, *filled])
    if width * len(rows) - sum(filled) > _MOST_EMPTY_CELLS:
        return False
    state.line = lines[1]
    if (below := state.skipEmptyLines(lines[1])) < end and (caption := _CAPTION.fullmatch(line_at(state, below))):
        push_inline_element(state, "paragraph", "p", below, f"**{caption[1]}**")
        state.line = below + 1
    table = push(state, "table_open", "table", 1, (lines[0], state.line))
    table.meta = {"has_header_row": lines[0] in rows}
    sides = [_alignment(dashes) for dashes in alignments]
    for (line, cells), count in zip(rows.items(), filled, strict=True):
        push(state, "row_open", "tr", 1, (line, line + 1))
        cells = cells + [""] * (width - len(cells))
        for column, cell in enumerate([*cells[: width - 1], "|".join(cells[width - 1 : max(width, count)])]):
            token = push_inline_element(state, "cell", "td", line, cell)
            if column < len(sides) and sides[column]:
                token.attrs = {"style": f"text-align: {sides[column]};"}
        state.push("row_close", "tr", -1)
    state.push("table_close", "table", -1)
    return True


def _alignment(dashes: str) -> str | None:
    """The alignment that a separator's cell such as `:--` asks for."""
    if dashes.startswith(":"):
        return "center" if dashes.endswith(":") else "left"
    return "right" if dashes.endswith(":") else None

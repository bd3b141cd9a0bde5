"""Finds the tables among a file's lines, as GitHub does, and cuts them into cells."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from roller.declared.prose import BLOCK_ID, LIST_MARKER, prose_only, split_margin
from roller.declared.tables.cells import Cell

_RULE = re.compile(r":?-+:?")
_CELL = re.compile(r"((?:\\.?|(?<!`)(`+)(?!`)(?:(?! \| ).)+?(?<!`)\2(?!`)|\[\[[^\[\]]*\]\]|[^|\\])*)\|")
_PLAIN = re.compile(r"<!--\s*plain\s*-->", re.IGNORECASE)
_HOLDS_BLOCKS = re.compile(r"!!!|\?\?\?|===|:\s|\[\^|<")
_BOLD = re.compile(r"(\*\*|__)[^*_]*[^\W\d][^*_]*\1")


class Grid(NamedTuple):
    """A table as it is shown: empty rows are gone, and `headed` says whether the first of `rows` is a heading.

    `lines` has each row's line, and `line` to `last` is all that it takes up in the file, counting from 1.
    `margin` holds its indent and quote marks, `above` is the nearest line of text before it, and `introduction`
    is all the text since the last heading or table.
    """

    rows: list[list[str]]
    lines: list[int]
    headed: bool
    alignments: list[str]
    line: int
    last: int
    margin: str
    above: str
    introduction: str
    block_id: str
    marked_plain: bool


def find_grids(lines: Sequence[str]) -> Iterator[Grid]:
    prose = [split_margin(line) for line in prose_only(lines)]
    index = 0
    while index < len(prose) - 1:
        if (item := LIST_MARKER.match(prose[index][1])) and _starts_an_item(prose, index, item.end()):
            prose[index] = prose[index + 1][0], prose[index][1][item.end() :]
        if _is_row(prose, index, index) and _is_row(prose, index + 1, index) and _is_rule(prose[index + 1][1]):
            grid = _grid(prose, index)
            if grid.rows and not _is_code(prose, index):
                yield grid
            index = grid.last
        else:
            index += 1


def _grid(prose: Sequence[tuple[str, str]], first: int) -> Grid:
    end, block_id, rows = first, "", {}
    while _is_row(prose, end, first):
        text = prose[end][1]
        if end > first and (named := BLOCK_ID.search(text.rstrip("| "))) and text[: named.start()].rstrip()[-1:] == "|":
            block_id, text = named[1], text[: named.start()].rstrip()
        if not _is_rule(text) and any(cells := _cells(text)):
            rows[end + 1] = cells
        end += 1
    above = next((prose[at][1] for at in range(first - 1, -1, -1) if prose[at][1]), "")
    for at in range(end, min(end + 2, len(prose))):  # Obsidian allows a blank line before the id
        if named := BLOCK_ID.match(prose[at][1]):
            block_id, end = named[1], at + 1
        if prose[at][1]:
            break
    alignments = _cells(prose[first + 1][1])
    width = _width(rows.get(first + 1, ()), list(rows.values()))
    return Grid(
        [_fitted(cells, width) for cells in rows.values()],
        list(rows),
        _is_headed(list(rows.values()), has_top=first + 1 in rows),
        (alignments + ["-"] * width)[:width],
        first + 1,
        end,
        prose[first][0],
        above,
        _introduction(prose, first),
        block_id,
        bool(_PLAIN.search(above)),
    )


def _width(head: Sequence[str], rows: Sequence[Sequence[str]]) -> int:
    """Cells beyond the heading are a column if most rows have them. In a few rows, they are bars in a sentence."""
    filled = [_filled(cells) for cells in rows]
    if head and 2 * sum(count > len(head) for count in filled) < len(rows) - 1:
        return len(head)
    return max([len(head), *filled])


def _fitted(cells: list[str], width: int) -> list[str]:
    cells = cells + [""] * width
    return [*cells[: width - 1], "\\|".join(cells[width - 1 : max(width, _filled(cells))])]


def _is_headed(rows: Sequence[Sequence[str]], *, has_top: bool) -> bool:
    """Markdown insists on a heading row. People put their first result there, or leave it blank above a bold one."""
    if len(rows) < 2:
        return has_top
    if not has_top:
        return all(map(_BOLD.fullmatch, filter(None, rows[0])))
    top, below = Cell(rows[0][0]).ranges, Cell(rows[1][0]).ranges
    return not (top and below and top[0][0] == 1 and below[0][0] == top[-1][1] + 1)


def _introduction(prose: Sequence[tuple[str, str]], first: int) -> str:
    start = next((at for at in range(first - 1, -1, -1) if prose[at][1].startswith(("#", "|"))), -1)
    return " ".join(text for _, text in prose[start + 1 : first])


def _cells(text: str) -> list[str]:
    """A bar inside code or a wiki link is part of its cell."""
    cells = [match[1].strip() for match in _CELL.finditer(f"{text.removeprefix('|')} |")]
    return cells if cells[-1] or len(cells) == 1 else cells[:-1]


def _filled(cells: Sequence[str]) -> int:
    return max(index + 1 for index, cell in enumerate(cells) if cell)


def _is_row(prose: Sequence[tuple[str, str]], index: int, first: int) -> bool:
    if index >= len(prose):
        return False
    margin, text = prose[index]
    if margin.count(">") != prose[first][0].count(">") or re.match(r"#{1,6}\s[^|]|[-*+]\s[^|]", text):
        return False
    return text.startswith("|") or ("|" in text and len(_cells(text)) > 1)


def _starts_an_item(prose: Sequence[tuple[str, str]], index: int, marker: int) -> bool:
    """Whether a list's marker is followed at once by a table, whose other rows line up under its first."""
    (margin, text), (below, rule) = prose[index : index + 2]
    return "|" in text and _is_rule(rule) and len(below) == len(margin) + marker


def _is_rule(text: str) -> bool:
    return "-" in text and not text.strip("|:- \t") and all(map(_RULE.fullmatch, filter(None, _cells(text))))


def _is_code(prose: Sequence[tuple[str, str]], index: int) -> bool:
    """Four spaces make code, except under something that holds blocks, such as a list item."""

    def indent(at: int) -> int:
        return len(prose[at][0].rpartition(">")[2].expandtabs(4))

    if indent(index) < 4:
        return False
    outer = next((prose[at][1] for at in range(index - 1, -1, -1) if prose[at][1] and indent(at) < indent(index)), "")
    return not (LIST_MARKER.match(outer) or _HOLDS_BLOCKS.match(outer))

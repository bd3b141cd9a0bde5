"""A page's tables and numbered lists as grids of sentences, each with the words that lead up to it."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from roller.book.pages.sentences import compile_markdown, compile_nodes, join_lines
from roller.book.pages.tree import PageNode, parse_inline
from roller.book.tables.cells import EMPTY, Cell
from roller.mechanics.sentence import Sentence

HTML_TABLE = re.compile(r"<table\b(?:(?!<table\b).)*?</table\s*>", re.IGNORECASE | re.DOTALL)
PLAIN = re.compile(r"<!--\s*plain\s*-->", re.IGNORECASE)  # keeps the next table from rolling

_HTML_CELL = re.compile(r"<t[dh]\b([^<>]*)>(.*?)(?=</?t[dhr]\b|</table)", re.IGNORECASE | re.DOTALL)
_HTML_CAPTION = re.compile(r"<caption\b[^<>]*>(.*?)</caption", re.IGNORECASE | re.DOTALL)
_WIDEST_SPAN = 50


class Grid(NamedTuple):
    """A table or list as rows of cells, whether or not it rolls.

    `node` is a table, a list, or HTML with the table at `offset`. `headed` says whether the first row is a heading.
    `section` is the heading above it, which is its `title` too if no other table comes between. `above` is the block of
    text just before it, and `introduction` all the text since the last heading or table. `chapters` has the headings
    that its section is under, nearest first.
    """

    node: PageNode
    rows: list[list[Sentence]]
    lines: list[int]
    headed: bool
    offset: int = 0
    section: str = ""
    title: str = ""
    above: str = ""
    introduction: str = ""
    chapters: str = ""
    marked_plain: bool = False

    @property
    def line(self) -> int:
        return self.node.line

    @property
    def block_id(self) -> str:
        return self.node.block_id

    @property
    def is_list(self) -> bool:
        return self.node.kind in ("ordered_list", "bullet_list")


def grids_in(tree: PageNode) -> Iterator[Grid]:
    """A page's grids, in reading order."""
    section = title = above = introduction = ""
    is_plain, outline = False, list[PageNode]()
    for node in tree.walk():
        if not node.end:
            continue
        for grid in _grids(node):
            yield grid._replace(
                section=section,
                title=title,
                above=grid.above or above,
                introduction=introduction,
                chapters=" . ".join(each.words for each in outline[-2::-1] if len(outline) > 1),
                marked_plain=is_plain,
            )
            title = above = introduction = ""
            is_plain = False
        if node.kind in ("heading", "paragraph", "title"):
            above = " ".join(node.words.split())
            is_plain = any(PLAIN.search(each.text) for each in node.children[-1:])
            introduction = f"{introduction[-2000:]} {above}"
            if node.kind == "heading":
                section, title, introduction = above, above, ""
                outline = [*(each for each in outline if each.level < node.level), node]
        elif node.kind == "html_block":
            is_plain = bool(PLAIN.search(node.text))
        elif node.kind == "fence":
            above = ""


def may_be_a_grid(node: PageNode) -> bool:
    """A quick test of a block, which needs none of its sentences."""
    if node.kind == "html_block":
        return "<table" in node.text.lower()
    return node.kind in ("table", "ordered_list") or (node.kind == "bullet_list" and bool(node.block_id))


def _grids(node: PageNode) -> Iterator[Grid]:
    """The grids in one node: a Markdown table, a numbered list, or each table in a block of HTML."""
    if node.kind == "table" and node.children:
        rows = [[compile_nodes(cell.children) for cell in row.children] for row in node.children]
        yield Grid(node, rows, [row.line for row in node.children], _is_headed(rows, has_top=node.has_header_row))
    elif node.kind == "ordered_list" and len(node.children) > 1:
        items = enumerate(node.children, int(node.attrs.get("start", 1)))
        rows = [[compile_markdown(str(number)), _item_sentence(item)] for number, item in items]
        yield Grid(node, rows, [item.line for item in node.children], headed=False)
    elif node.kind == "bullet_list" and node.block_id:  # for `dice: [[#^id]]` to pick from
        rows = [[_item_sentence(item)] for item in node.children]
        yield Grid(node, rows, [item.line for item in node.children], headed=False)
    elif node.kind == "html_block":
        for table in HTML_TABLE.finditer(node.text):
            if rows := _html_rows(table[0]):
                caption = Cell(_html_sentence("".join(_HTML_CAPTION.findall(table[0])))).text
                headed = _is_headed(rows, has_top=True)
                yield Grid(node, rows, [node.line] * len(rows), headed, table.start(), above=caption)


def _item_sentence(item: PageNode) -> Sentence:
    return join_lines(compile_nodes(each.children) for each in item.walk() if each.holds_a_sentence)


def _is_headed(rows: Sequence[Sequence[Sentence]], *, has_top: bool) -> bool:
    """Whether the first row is a heading.

    Markdown requires a heading row, so people put their first result there, or leave it blank above a bold one.
    """
    if len(rows) < 2:
        return has_top
    if not has_top:
        return all(Cell(cell).is_bold and re.search(r"[^\W\d]", cell) for cell in rows[0] if cell)
    top, below = Cell(rows[0][0]).ranges, Cell(rows[1][0]).ranges
    return not (top and below and top[0][0] == 1 and below[0][0] == top[-1][1] + 1)


def _html_rows(table: str) -> list[list[Sentence]]:
    """An HTML table's rows. A cell that spans rows is repeated, and one that spans columns leaves blanks."""
    rows: list[dict[int, Sentence]] = [{} for _ in re.findall(r"<tr\b", table, re.IGNORECASE)]
    for at, html in enumerate(re.split(r"(?i)(?=<tr\b)", table)[1:]):
        column = 0
        for attributes, content in _HTML_CELL.findall(f"{html}</tr"):
            while column in rows[at]:
                column += 1
            spans = {
                name.lower(): int(size) for name, size in re.findall(r"(?i)(row|col)span=\W?(\d{1,3})", attributes)
            }
            for below in rows[at : at + spans.get("row", 1)]:
                below |= dict.fromkeys(range(column, column + min(spans.get("col", 1), _WIDEST_SPAN)), EMPTY)
                below[column] = _html_sentence(content)
    width = max((max(row, default=-1) + 1 for row in rows), default=0)
    return [[row.get(column, EMPTY) for column in range(width)] for row in rows] if width else []


def _html_sentence(html: str) -> Sentence:
    as_markdown = re.sub(r"[\\`*_\[\]]", r"\\\g<0>", " ".join(html.split()))  # in which only the tags mean anything
    return compile_nodes(parse_inline(as_markdown, [0], {}))

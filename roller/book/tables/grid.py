"""A page's tables and numbered lists as grids of sentences, each with the words that lead up to it."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from roller.book.pages.tree import PageNode, parse_inline
from roller.book.tables.cells import Cell

HTML_TABLE = re.compile(r"<table\b(?:(?!<table\b).)*?</table\s*>", re.IGNORECASE | re.DOTALL)
PLAIN = re.compile(r"<!--\s*plain\s*-->", re.IGNORECASE)  # keeps the next table from rolling

_HTML_CELL = re.compile(r"<t[dh]\b([^<>]*)>(.*?)(?=</?t[dhr]\b|</table)", re.IGNORECASE | re.DOTALL)
_HTML_CAPTION = re.compile(r"<caption\b[^<>]*>(.*?)</caption", re.IGNORECASE | re.DOTALL)
_BOLD = re.compile(r"\*\*[^*]*[^\W\d][^*]*\*\*")
_MARKS = {"strong": "**", "b": "**", "em": "*", "i": "*", "s": "~~", "mark": "=="}
_SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_WIDEST_SPAN = 50


class Grid(NamedTuple):
    """A table or list as rows of cells, whether or not it rolls.

    `node` is a table, a list, or HTML with the table at `offset`. `headed` says whether the first row is a heading.
    `section` is the heading above it, which is its `title` too if no other table comes between. `above` is the block of
    text just before it, and `introduction` all the text since the last heading or table. `chapters` has the headings
    that its section is under, nearest first.
    """

    node: PageNode
    rows: list[list[str]]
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
        return self.node.kind == "ordered_list"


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
            title, above, introduction, is_plain = "", "", "", False
        if node.kind in ("heading", "paragraph", "title"):
            above, is_plain = " ".join(node.words.split()), any(PLAIN.search(each.text) for each in node.children[-1:])
            introduction = f"{introduction[-2000:]} {above}"
            if node.kind == "heading":
                section, title, introduction = above, above, ""
                outline = [*(each for each in outline if each.level < node.level), node]
        elif node.kind == "html_block":
            is_plain = bool(PLAIN.search(node.text))
        elif node.kind == "fence":
            above = ""


def _grids(node: PageNode) -> Iterator[Grid]:
    if node.kind == "table" and node.children:
        rows = [[as_sentence(cell.children) for cell in row.children] for row in node.children]
        yield Grid(node, rows, [row.line for row in node.children], _is_headed(rows, has_top=node.has_header_row))
    elif node.kind == "ordered_list" and len(node.children) > 1:
        items = enumerate(node.children, int(node.attrs.get("start", 1)))
        rows = [
            [str(number), "\n".join(as_sentence(each.children) for each in item.walk() if each.holds_a_sentence)]
            for number, item in items
        ]
        yield Grid(node, rows, [item.line for item in node.children], headed=False)
    elif node.kind == "html_block":
        for table in HTML_TABLE.finditer(node.text):
            if rows := _html_rows(table[0]):
                caption = Cell(_html_sentence("".join(_HTML_CAPTION.findall(table[0])))).text
                headed = _is_headed(rows, has_top=True)
                yield Grid(node, rows, [node.line] * len(rows), headed, table.start(), above=caption)


def _is_headed(rows: Sequence[Sequence[str]], *, has_top: bool) -> bool:
    """Markdown insists on a heading row. People put their first result there, or leave it blank above a bold one."""
    if len(rows) < 2:
        return has_top
    if not has_top:
        return all(map(_BOLD.fullmatch, filter(None, rows[0])))
    top, below = Cell(rows[0][0]).ranges, Cell(rows[1][0]).ranges
    return not (top and below and top[0][0] == 1 and below[0][0] == top[-1][1] + 1)


def _html_rows(table: str) -> list[list[str]]:
    """A cell that spans rows is repeated in each. One that spans columns leaves the others empty."""
    rows: list[dict[int, str]] = [{} for _ in re.findall(r"<tr\b", table, re.IGNORECASE)]
    for at, html in enumerate(re.split(r"(?i)(?=<tr\b)", table)[1:]):
        column = 0
        for attributes, content in _HTML_CELL.findall(f"{html}</tr"):
            while column in rows[at]:
                column += 1
            spans = {
                name.lower(): int(size) for name, size in re.findall(r"(?i)(row|col)span=\W?(\d{1,3})", attributes)
            }
            for below in rows[at : at + spans.get("row", 1)]:
                below |= dict.fromkeys(range(column, column + min(spans.get("col", 1), _WIDEST_SPAN)), "")
                below[column] = _html_sentence(content)
    width = max((max(row, default=-1) + 1 for row in rows), default=0)
    return [[row.get(column, "") for column in range(width)] for row in rows] if width else []


def _html_sentence(html: str) -> str:
    return as_sentence(parse_inline(re.sub(r"[\\`*_\[\]]", r"\\\g<0>", " ".join(html.split())), [0], {}))


def as_sentence(nodes: Sequence[PageNode]) -> str:
    """In the few spellings that the browser reads: no HTML, and every link with its address."""
    return re.sub(r" *\n\s*", "\n", "".join(_pieces(nodes))).strip()


def _pieces(nodes: Sequence[PageNode]) -> Iterator[str]:
    is_raised = False
    for node in nodes:
        if node.kind == "text":  # or 20¹ would be 201
            yield re.sub(r"[\\`*_\[\]]|~(?=~)|=(?==)|<(?=h)|&(?=#?\w+;)", r"\\\g<0>", node.text).translate(
                _SUPERSCRIPTS if is_raised else {}
            )
        elif node.kind == "html_inline":
            closes, name = (tag[1], tag[2].lower()) if (tag := re.match(r"<(/?)(\w+)", node.text)) else ("", "")
            is_raised = name == "sup" and not closes
            yield "\n" if name == "br" or (closes and name in ("li", "p")) else _MARKS.get(name, "")
        elif node.kind in ("code_inline", "unrun_inline"):
            yield f"`` {node.text} ``" if "`" in node.text else f"`{node.text}`"
        elif node.kind in ("wiki", "embed"):
            yield "!" * (node.kind == "embed") + f"[[{node.attrs['href']}{'|' * bool(node.text)}{node.text}]]"
        elif node.kind in ("link", "image"):
            words = "".join(_pieces([each for each in node.children if each.kind != "image"])).replace("\\[", "(")
            address = re.sub(
                "[()]", lambda mark: f"%{ord(mark[0]):X}", node.attrs.get("href", node.attrs.get("src", ""))
            )
            yield "!" * (node.kind == "image") + "[" + words.replace("\\]", ")") + f"]({address})"
        elif node.kind.endswith("break"):
            yield " " if node.kind == "softbreak" else "\n"
        else:
            yield from (_MARKS.get(node.tag, ""), *_pieces(node.children), _MARKS.get(node.tag, ""))

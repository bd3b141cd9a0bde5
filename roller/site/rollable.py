"""Puts the table reader's tables into the page: tidied for Python-Markdown, then given what makes them roll."""

import re
from collections.abc import Iterator
from functools import partial
from xml.etree.ElementTree import Element, SubElement

from markdown import Markdown
from markdown.postprocessors import Postprocessor
from markdown.preprocessors import Preprocessor
from markdown.treeprocessors import Treeprocessor

from roller.declared.tables import Table
from roller.site.page import PageContext
from roller.views.markup import h
from roller.views.tables import chances, is_range, lot_html, problem_html, problem_text, rollers_html, shown_rows

_MARKER = re.compile("\x02table(\\d+)\x03")  # in a table's first cell, from the source until it is in the tree
_BAR_OR_CODE = re.compile(r"(`+).+?\1|\[\[[^\[\]]*\]\]")


class TidyTables(Preprocessor):
    """Python-Markdown wants a table alone between blank lines, and as wide in every row as in its separator."""

    def __init__(self, md: Markdown, page: PageContext) -> None:
        super().__init__(md)
        self.page = page
        self.tables: list[Table] = []

    def run(self, lines: list[str]) -> list[str]:
        first = next((index for index, line in enumerate(lines) if line.strip()), 0)
        skipped = max(0, self.page.line_of(*lines[first : first + 2]) - 1 - first)  # the front matter
        lines = [""] * skipped + lines
        self.tables = self.page.notes.tables(self.page.path, lines)
        tidied, done = [], skipped
        for number, table in enumerate(self.tables):
            if table.problem:
                advice = "If it is not meant to roll, put <!-- plain --> on the line above it."
                self.page.warn(table.problem.line or table.line, f"{problem_text(table)} {advice}")
            margin = table.grid.margin
            marker = lines[table.line - 1][: len(margin)].rstrip()  # of the quote or the list item that it starts
            tidied += [*lines[done : table.line - 1], marker, margin.rstrip()]
            tidied += [*(margin + row for row in _rows(table, f"\x02table{number}\x03")), margin.rstrip()]
            done = table.last
        return tidied + lines[done:]


def _rows(table: Table, marker: str) -> Iterator[str]:
    """In code, GitHub reads an escaped bar as a bar. Python-Markdown would show the backslash."""
    grid = table.grid
    rows = [[_BAR_OR_CODE.sub(_with_bars, cell) for cell in row] for row in shown_rows(table)]
    head = rows.pop(0) if grid.headed else [""] * len(grid.alignments)
    for row in ([marker + head[0], *head[1:]], [each or "-" for each in grid.alignments], *rows):
        yield f"| {' | '.join(row)} |"


def _with_bars(match: re.Match[str]) -> str:
    bare = match[0].replace("\\|", "|")
    return bare if match[1] else bare.replace("|", "\\|")


class RollableTables(Treeprocessor):
    def __init__(self, md: Markdown, source: TidyTables) -> None:
        super().__init__(md)
        self.source, self.page = source, source.page

    def run(self, root: Element) -> None:
        for parent, element in [(each, child) for each in root.iter() for child in each if child.tag == "table"]:
            corner = element.find("thead/tr/th")
            if corner is not None and (marker := _MARKER.match(corner.text or "")):
                corner.text = marker.string[marker.end() :]
                at = list(parent).index(element)
                parent[at : at + 1] = self._dressed(element, self.source.tables[int(marker[1])])

    def _dressed(self, element: Element, table: Table) -> list[Element]:
        for mechanic in filter(None, [*table.mechanics, table.lot]):
            mechanic.written["game"] = self.page.game.slug if self.page.game else ""
        if not table.grid.headed:
            del element[0]
        for row, chance in zip(element.iter("tr"), chances(table), strict=False):
            SubElement(row, row[0].tag).text = chance
        outer = element
        if table.mechanics and not self.page.printed:
            for cell in element.iter("td"):
                if is_range("".join(cell.itertext())):
                    cell.set("class", "r-range")
            outer = Element("div", {"class": "r-rollable"})
            rollers = rollers_html(table, partial(self.page.notes.address, self.page.path))
            outer.extend([self._raw(rollers), element])
        if table.block_id:
            outer.set("id", f"^{table.block_id.lower()}")
        if self.page.printed or not (extra := problem_html(table) or lot_html(table)):
            return [outer]
        return [outer, self._raw(h("div", extra, data_search_exclude="true"))]

    def _raw(self, html: str) -> Element:
        holder = Element("div")
        holder.text = self.md.htmlStash.store(html)
        return holder


class StrayMarkers(Postprocessor):
    """A table inside HTML or indented code stays the text that it was."""

    def run(self, text: str) -> str:
        return _MARKER.sub("", text)

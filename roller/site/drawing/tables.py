"""Draws a table or a list, with what makes it roll."""

from collections.abc import Sequence
from xml.etree.ElementTree import Element, SubElement

from roller.book.diagnostics import Cause
from roller.book.pages.tree import PageNode
from roller.book.tables.grid import HTML_TABLE
from roller.book.tables.reading import Table
from roller.declared.table.rollable import RollableTable
from roller.site.drawing.secrets import SECRET_LINE, add_class
from roller.site.drawing.sentences import SentenceDrawer
from roller.views.markup import Html, h
from roller.views.tables.controls import (
    chances,
    heading_words,
    is_range,
    problem_html,
    problem_text,
    random_row_html,
    rollers_html,
)


class TableDrawer:
    """Draws a table with its roll buttons, its column of chances and any note on why it does not roll."""

    def __init__(self, sentences: SentenceDrawer) -> None:
        self.sentences = sentences
        self.canvas = sentences.canvas
        self.page = sentences.page

    def holder(self, table: Table, parent: Element) -> Element:
        """Where the table itself goes: under its button, if it has one."""
        if not (rollers := self._rollers(table)):
            if table.grid.is_list and (rows := self._below(table)):
                self.canvas.html_block(parent, rows)
            return parent
        holder = SubElement(parent, "div", {"class": "r-rollable"})
        self.canvas.html_block(holder, rollers)
        return holder

    def draw(self, table: Table, parent: Element) -> Element:
        """Draw a Markdown table, and return its outermost element."""
        grid, holder = table.grid, self.holder(table, parent)
        element = SubElement(holder, "table")
        head = SubElement(element, "thead") if grid.headed else None
        extra = chances(table)
        secret_lines = self.page.source.text.secret_lines
        body = SubElement(element, "tbody") if len(grid.rows) > grid.headed else element
        for at, (row, sentences) in enumerate(zip(grid.node.children, grid.rows, strict=True)):
            if head is not None and at == 0:
                tag, line = "th", SubElement(head, "tr")
            else:
                tag, line = "td", SubElement(body, "tr")
            if row.line in secret_lines and grid.line not in secret_lines:
                add_class(line, SECRET_LINE)
            for node, sentence in zip(row.children, sentences, strict=True):
                cell = SubElement(line, tag, dict(node.attrs))
                if tag == "th" and (words := heading_words(table, sentence)):
                    self.canvas.text(cell, words)
                else:
                    self.sentences.draw(node.children, cell, no_buttons=tag == "th")
                if table.mechanics and tag == "td" and is_range(sentence):
                    cell.set("class", "r-range")
            if extra:
                SubElement(line, tag).text = extra[at]
        if below := self._below(table):
            self.canvas.html_block(parent, below)
        return element if holder is parent else holder

    def in_html(self, node: PageNode, tables: Sequence[Table]) -> str:
        """The block as it was written, with a button above each of its tables that rolls."""
        pieces, done = [], 0
        for table in tables:
            start = table.grid.offset
            found = HTML_TABLE.match(node.text, start)
            end = found.end() if found else start
            before, own = (
                self.sentences.raw(each, with_dice=True) for each in (node.text[done:start], node.text[start:end])
            )
            rollers = self._rollers(table)
            pieces += [before, h("div.r-rollable", rollers, Html(own)) if rollers else own, self._below(table) or ""]
            done = end
        return "".join([*pieces, self.sentences.raw(node.text[done:], with_dice=True)])

    def _rollers(self, table: Table) -> Html | None:
        return rollers_html(table, self._place) if table.mechanics and not self.page.printed else None

    def _place(self, mechanic: RollableTable) -> tuple[str, str]:
        """Its id in the page that is being built, and the address at which the log finds it again."""
        identity = self.page.unique(f"embedded-{mechanic.anchor}") if self.sentences.is_embedded else mechanic.anchor
        return identity, self.page.book.index.address(self.page.path, mechanic.anchor)

    def _below(self, table: Table) -> Html | None:
        """What follows a table: its hidden rows for a random pick, or in a preview the problem that is reported."""
        if table.problem:
            advice = "If it is not meant to roll, put <!-- plain --> on the line above it."
            self.page.warn(Cause.TABLE, table.problem.line or table.grid.line, f"{problem_text(table)} {advice}")
        advice_for_the_host = problem_html(table) if self.page.is_preview else None
        extra = advice_for_the_host or (None if self.sentences.is_embedded else random_row_html(table))
        return h("div", extra, data_search_exclude="true") if extra and not self.page.printed else None

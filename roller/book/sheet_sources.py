"""Finds what a sheet names in the book: the entries under a list's `from`, and the tables that it rolls."""

import posixpath
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from roller.book.diagnostics import Cause, Note
from roller.book.linking.index import Index, Link
from roller.book.pages.front_matter import normal_name
from roller.book.pages.page import Page
from roller.book.pages.properties import as_markdown
from roller.book.pages.sentences import compile_markdown
from roller.book.pages.stat_block import ABILITIES
from roller.book.pages.tree import PageNode
from roller.book.pages.written_links import PRIVATE_TARGET
from roller.book.tables.cells import read_ranges
from roller.book.tables.grid import Grid
from roller.declared.sheet.book import SheetBook
from roller.declared.sheet.field_reader import LONGEST_TEXT
from roller.declared.table.rollable import Destination, RollableTable, link_key, links_in
from roller.declared.yaml.nodes import mistake
from roller.errors import RollerError, quoted
from roller.mechanics.sentence import every_span, plain_text, spans_of
from roller.play.character import BookEntry


class IndexedBook(SheetBook):
    """Looks up entries and tables in the book's index, for the sheet on the page at `here`.

    A `draft` is alone on the workbench, so its links are looked for in itself, and may lead nowhere.
    """

    def __init__(self, index: Index, here: str, *, draft: bool = False) -> None:
        super().__init__()
        self.index, self.here, self.draft = index, here, draft
        self.notes: list[Note] = []
        self._places: dict[RollableTable, int] = {}

    def table(self, target: str) -> Destination:
        link = self._follow(target)
        if table := self.index.table_at(link, first_table=True):
            self.written["named"][str(target)] = self._serialize(table)
        elif not self.draft:
            raise _not_found_error(
                target, "table to roll", "Link to a table's heading or its ^id, as in [[Omens#^signs]]."
            )
        return super().table(target)

    def entries(self, source: str, fields: Sequence[str]) -> list[BookEntry]:
        """The entries that a list's `from` names: a subfolder's pages, or what is at a heading or link."""
        linked = next((span.text for span in compile_markdown(source).spans if span.kind in ("wiki", "link")), "")
        link = self._follow(linked or source)
        if not linked and (pages := self._pages_under(source)):
            found = [entry for page in pages for entry in self._page_entries(page, fields)]
        else:
            link = link if linked or link.has_file else self._find_heading(source) or link
            found = list(self._linked_entries(link, fields)) if link.state == "found" and link.is_page else []
        if not found and not self.draft:
            fix = 'Name a subfolder or a table\'s heading, or link to one, as in from: "[[Monsters#Beasts]]".'
            raise _not_found_error(source, "entries", fix)
        return found

    def _follow(self, target: str) -> Link:
        link = self.index.follow(target, self.here, is_wiki=True)
        if self.draft and not link.has_file and "#" in target:
            return self.index.follow(target[target.index("#") :], self.here, is_wiki=True)
        return link

    def _find_heading(self, name: str) -> Link | None:
        """Find a heading on the sheet's page, or else on any page of its game."""
        game = f"{self.here.partition('/')[0]}/"
        paths = [self.here, *(path for path in self.index.vault.pages if path.startswith(game))]
        links = (self.index.follow(f"#{name}", path, is_wiki=True) for path in paths)
        return next((link for link in links if link.state == "found" and self.index.nodes_at(link)), None)

    def _serialize(self, table: RollableTable) -> int:
        """Add a table to `written`, with every table that its cells lead to, and return its index there."""
        tables, pending = self.written["tables"], list[RollableTable]()

        def place_of(each: RollableTable) -> int:
            if each not in self._places:
                self._places[each] = len(tables)
                tables.append((each.written, {}))
                pending.append(each)
            return self._places[each]

        place = place_of(table)
        for each in pending:
            further = {link_key(link): each.follow(link).table for link in links_in(each)}
            tables[self._places[each]][1].update({key: place_of(fetch()) for key, fetch in further.items() if fetch})
        return place

    def _pages_under(self, folder: str) -> list[Page]:
        """The pages in a folder, sorted by title.

        The folder is looked for beside the sheet's page, then in its game's folder, then from the top.
        """
        vault = self.index.vault
        for start in (posixpath.dirname(self.here), self.here.partition("/")[0], ""):
            prefix = posixpath.normpath(posixpath.join(start, folder.strip("/ "))).casefold() + "/"
            if paths := [path for path in vault.pages if path.casefold().startswith(prefix)]:
                return sorted(map(vault.page, paths), key=lambda page: page.title.casefold())
        return []

    def _page_entries(self, page: Page, fields: Sequence[str]) -> Iterator[BookEntry]:
        """A page's entries: one for each stat block, or else one for the page.

        A folder's front page is no entry unless it has values.
        """
        blocks = _stat_blocks(page.tree.children)
        own = {normal_name(name): page.properties.get(name) for name in (*fields, "stats")} if len(blocks) < 2 else {}
        folder, name = posixpath.split(page.path.rpartition(".")[0].casefold())
        for values in blocks or [{}]:
            entry = self._entry(values.get("name") or page.title, page.path, "", {**own, **values}, fields)
            if blocks or entry["fields"] or name not in ("index", "readme", posixpath.basename(folder)):
                yield entry

    def _linked_entries(self, link: Link, fields: Sequence[str]) -> Iterator[BookEntry]:
        """The stat blocks there, and the rows of its tables: of those that have one of the fields, if any has."""
        nodes = self.index.nodes_at(link)
        blocks = _stat_blocks(nodes)
        for values in blocks:
            yield self._entry(values["name"], link.path, link.anchor, values, fields)
        inside = {id(each) for node in nodes for each in (node, *node.walk())}
        grids = [table.grid for table in self.index.tables(link.path)]
        grids = [grid for grid in grids if id(grid.node) in inside or f"^{grid.block_id}" == link.anchor]
        fitting = [grid for grid in grids if {*_headings(grid)} & {*map(normal_name, fields)}]
        if not fitting and not blocks:
            fitting = grids[:1]
        for grid in fitting:
            yield from self._grid_entries(grid, link, fields)

    def _grid_entries(self, grid: Grid, link: Link, fields: Sequence[str]) -> Iterator[BookEntry]:
        """An entry for each row, named by its column Name or else by its first that is neither dice nor a field."""
        headings, taken = _headings(grid), {*map(normal_name, fields)}
        for row in grid.rows[grid.headed :]:
            values = dict(zip(headings, row, strict=False))
            spare = (cell for at, cell in enumerate(row) if not taken.intersection(headings[at : at + 1]))
            name = values.get("name") or next((cell for cell in spare if _is_a_name(plain_text(cell))), "")
            targets = (span.text for span in every_span(spans_of(name)) if span.kind in ("wiki", "link"))
            links = (self.index.follow(target, link.path, is_wiki=True) for target in targets)
            home = next((each for each in links if each.state == "found" and each.is_page), link)
            if name:
                yield self._entry(name, home.path, home.anchor, values, fields)

    def _entry(
        self, name: object, path: str, anchor: str, values: Mapping[str, Any], fields: Sequence[str]
    ) -> BookEntry:
        """Build one entry from the values that match the sheet's fields, and warn of any that is too long."""

        def words(value: object) -> str:
            return plain_text(compile_markdown(as_markdown(value)))

        stats = values.get("stats")
        scores = dict(zip(ABILITIES, stats, strict=False)) if isinstance(stats, list) else stats
        known = {}
        if isinstance(scores, dict):
            known = {normal_name(key): value for key, value in scores.items()}
        known |= {key: value for key, value in values.items() if value}
        texts = {str(field): words(known.get(normal_name(field))) for field in fields}
        given = {field: text for field, text in texts.items() if text.strip("-–— ")}
        for field in (field for field, text in given.items() if len(text) > LONGEST_TEXT):
            message = f"A sheet keeps only the first {LONGEST_TEXT:,} characters of {quoted(field)}. Shorten it."
            self.notes.append(Note(Cause.ENTRY, path, self.index.vault.page(path).front.line_of(field), message))
        return {"name": words(name), "address": self.index.address(path, anchor), "fields": given}


def _stat_blocks(nodes: Sequence[PageNode]) -> list[Mapping[str, Any]]:
    return [each.creature for node in nodes for each in (node, *node.walk()) if each.creature]


def _headings(grid: Grid) -> list[str]:
    return [normal_name(plain_text(cell)) for cell in grid.rows[0]] if grid.headed else []


def _is_a_name(cell: str) -> bool:
    return bool(cell) and not read_ranges(cell)


def _not_found_error(written: str, what: str, fix: str) -> RollerError:
    if PRIVATE_TARGET in written:
        return mistake(written, "What this links to is private, and a sheet is public. Publish it, or name another.")
    return mistake(written, f"{quoted(written)} leads to no {what} that players may read. {fix}")

"""The one index of a book's names: which file, heading or table a link means."""

import re
from collections.abc import Callable
from functools import cache, cached_property, partial
from typing import Literal, NamedTuple
from urllib.parse import quote

from roller.book.layout import is_page
from roller.book.linking.addresses import split_target
from roller.book.linking.file_finder import FileFinder, beside
from roller.book.pages.page import Page
from roller.book.pages.tree import PageNode
from roller.book.tables.grid import grids_in
from roller.book.tables.reading import Table, tables_of
from roller.book.vault import Vault
from roller.declared.table.rollable import Destination, RollableTable
from roller.mechanics.sentence import Span

_LONGEST_INTRODUCTION = 2  # paragraphs between a heading and the table that it stands for
_IS_ABOUT_ROLLING = re.compile(r"\b(?:roll|dice\b|\d*d[\d%])", re.IGNORECASE)
_MOST_REDIRECTS = 5


class Link(NamedTuple):
    """Where a link leads. `anchor` is an id in the page at `path`, or with no such id, what was written.

    For a link that leads elsewhere, `path` is its whole address. For no file, it is where one would be.
    """

    state: Literal["found", "elsewhere", "no file", "no anchor"]
    path: str = ""
    anchor: str = ""
    query: str = ""

    @property
    def has_file(self) -> bool:
        return self.state in ("found", "no anchor")

    @property
    def is_page(self) -> bool:
        return self.has_file and is_page(self.path)


class LinkIndex:
    """Follows links among a vault's files. `game_at` gives the slug of the game that a page is in."""

    def __init__(self, vault: Vault, game_at: Callable[[str], str]) -> None:
        self.vault = vault
        self.tables_in = cache(self._tables_in)
        self._game_at = game_at

    @cached_property
    def _files(self) -> FileFinder:
        return FileFinder([*self.vault.paths, *self.vault.generated], lambda path: self.vault.page(path).front)

    def follow(self, target: str, here: str, *, is_wiki: bool = False, redirects: int = 0) -> Link:
        """Where a link in the page at `here` leads."""
        name, places, query, is_elsewhere = split_target(target, is_wiki=is_wiki)
        if is_elsewhere:
            return Link("elsewhere", target)
        path = self._files.find(name, here, is_wiki) if name else here
        if not path:
            return Link("no file", beside(name, here))
        fragment = places[-1] if places else ""
        if not is_page(path):
            return Link("found", path, fragment, query)
        page = self.vault.page(path)
        if path != here and redirects < _MOST_REDIRECTS and (moved := self.redirect(page, redirects + 1)):
            return moved
        if len(places) > 1 and (heading := page.heading_under(places)):
            fragment = heading.anchor or heading.github
        anchor = page.anchor_for(fragment)
        return Link("no anchor", path, fragment, query) if anchor is None else Link("found", path, anchor, query)

    def follow_node(self, node: PageNode, here: str) -> Link:
        return self.follow(node.target, here, is_wiki=node.kind in ("wiki", "embed"))

    def redirect(self, page: Page, redirects: int = 0) -> Link | None:
        """Where a page with Jekyll's `redirect_to` has moved."""
        for target in page.front.words("redirect_to")[:1]:
            link = self.follow(target.strip("[]"), page.path, is_wiki=target.startswith("[["), redirects=redirects)
            if link.has_file:
                if link.path != page.path:
                    return link
            elif re.match("https?://", link.path):
                return link
        return None

    def nodes_at(self, link: Link) -> list[PageNode]:
        """The page, the section or the block that a found link names."""
        page = self.vault.page(link.path)
        if not link.anchor:
            return [node for node in page.tree.children if node.kind != "footnote"]
        node = page.nodes_by_id.get(link.anchor)
        if node:
            heading = next((each for each in page.headings if each.node is node), None)
        else:
            heading = page.heading(link.anchor)
        if heading:
            return heading.section
        return [node] if node else []

    def tables(self, path: str) -> list[Table]:
        return self.tables_in(self.vault.page(path))

    def _tables_in(self, page: Page) -> list[Table]:
        """A page's tables, each able to follow its links."""
        tables = tables_of(grids_in(page.tree), page.text.secret_lines)
        for table in tables:
            for mechanic in table.rollables:
                mechanic.follow = partial(self.destination, page.path)
                mechanic.written["game"] = self._game_at(page.path) if self.vault.settings.has_site else ""
                if not self.vault.is_public(page.path, range(table.grid.line, table.grid.node.end)):
                    mechanic.written["secret"] = True
        return tables

    def table_at(self, link: Link, *, first_table: bool = False) -> RollableTable | None:
        """The rollable table that a link stands for, if any.

        A heading stands for a table close under it, and a page for a table that is all it is about. With
        `first_table`, the first table there will do, and so will a plain table that is named by its id.
        """
        if link.state != "found" or not link.is_page or not (tables := self.tables(link.path)):
            return None
        for table in tables:
            candidates = table.rollables if first_table else table.mechanics
            for mechanic in candidates:
                if link.anchor in (f"^{table.grid.block_id}", mechanic.anchor):
                    return mechanic
        if link.anchor.startswith("^") or not any(table.mechanics for table in tables):
            return None
        return self._table_in_section(link, tables, first_table=first_table)

    def _table_in_section(self, link: Link, tables: list[Table], *, first_table: bool) -> RollableTable | None:
        """The table that a link to a whole section or page stands for. Subsections do not count."""
        nodes = self.nodes_at(link)
        end = next((node.line for node in nodes[1:] if link.anchor and node.kind == "heading"), 10**9)
        inside = [
            each
            for each in tables
            if each.mechanics and nodes and nodes[0].line <= each.grid.line < min(end, nodes[-1].end)
        ]
        if not inside:
            return None
        if first_table:
            return inside[0].mechanics[0]
        grid = inside[0].grid
        table, *other_tables = (mechanic for each in inside for mechanic in each.mechanics)
        if other_tables or table.written.get("at_random"):
            return None
        paragraphs = [each for node in nodes for each in (node, *node.walk()) if each.kind == "paragraph"]
        around = [each for each in paragraphs if each.line < grid.line]
        if not link.anchor:
            around += [each for each in paragraphs if each.line >= grid.node.end]
            if not all(_IS_ABOUT_ROLLING.search(each.text) for each in around):  # such as an inn with a table of guests
                return None
        return table if len(around) <= _LONGEST_INTRODUCTION else None

    def address(self, path: str, anchor: str = "") -> str:
        """A page's address from the site's root. Without a site, it is only the anchor."""
        page = f"/{quote(self.vault.address(path))}" if self.vault.settings.has_site else ""
        return page + (f"#{anchor}" if anchor else "")

    def address_of(self, here: str, span: Span) -> str:
        """The address that a link in a rule's label leads to."""
        return self.destination(here, span).href

    def destination(self, here: str, span: Span) -> Destination:
        """Where a link in a table's cell or a rule's label leads."""
        link = self.follow(span.text, here, is_wiki=span.kind != "link")
        if not link.has_file:
            return Destination(link.path if link.state == "elsewhere" else "")
        if table := self.table_at(link, first_table=span.kind == "dice"):
            return Destination(self.address(link.path, table.anchor), lambda: table)
        return Destination(self.address(link.path, link.anchor if link.state == "found" else ""))

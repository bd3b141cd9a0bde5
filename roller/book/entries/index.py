"""The one index of a book's entries. It finds them by subfolder, by tag, or under a heading."""

import posixpath
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache, cached_property, partial
from typing import Any

from roller.book.entries.entry import Entry
from roller.book.entries.patterns import Patterns, plain_lines_of, read_patterns
from roller.book.layout import fold_case, folders_above, front_page_names, front_page_of, is_stock, natural_order
from roller.book.linking.index import Link, LinkIndex
from roller.book.pages.front_matter import normal_name
from roller.book.pages.properties import as_markdown
from roller.book.pages.sentences import compile_markdown
from roller.book.pages.tree import PageNode
from roller.book.tables.cells import read_ranges
from roller.book.tables.grid import Grid
from roller.mechanics.sentence import every_span, plain_text, spans_of

_INLINE_TAG = re.compile(r"(?<!\S)#([\w/-]*[^\W\d][\w/-]*)")


class EntryIndex:
    """Finds entries among the pages of a `LinkIndex`.

    `named("spells", "game/magic.md", ["level"])` gives an `Entry` for each page under game/spells/. A page is read when
    it is first wanted, and an entry's values when they are asked for.
    """

    def __init__(self, links: LinkIndex) -> None:
        self.links = links
        self.vault = links.vault
        self.of_page: Callable[[str], Entry] = cache(self._of_page)
        self.tags_of: Callable[[str], list[str]] = cache(self._tags_of)
        self.patterns_of: Callable[[str], Patterns] = cache(self._patterns_of)

    def named(self, source: str, here: str, fields: Sequence[str]) -> list[Entry]:
        """The entries in a subfolder, at a link or a heading, or with a tag, as the page at `here` names them.

        The `fields` that are wanted decide which tables hold entries.
        """
        linked = next((span.text for span in compile_markdown(source).spans if span.kind in ("wiki", "link")), "")
        starts = (posixpath.dirname(here), here.partition("/")[0], "")
        if not linked and (paths := self.pages_under(source, starts)):
            return self._in_pages(paths, here, fields)
        link = self.links.follow(linked or source, here, is_wiki=True)
        if not linked and (not link.has_file or link.path in self.vault.generated):
            link = self._find_heading(source, here) or link
        if link.path in self.vault.generated:  # the list that a subfolder has in place of a page
            return self._in_pages(self.pages_under(posixpath.dirname(link.path), [""]), here, fields)
        entries = self.at(link, fields)
        if not entries and source.startswith("#"):
            return self._in_pages([path for path in self.scope(here) if self.has_tag(path, source)], here, fields)
        return entries

    def at(self, link: Link, fields: Sequence[str]) -> list[Entry]:
        """The stat blocks at a link, and the rows of its tables that have one of the fields.

        With neither, they are the sections in which a pattern finds a field, or else the rows of its first table.
        """
        if link.state != "found" or not link.is_page:
            return []
        nodes = self.links.nodes_at(link)
        inside = {each for node in nodes for each in (node, *node.walk())}
        grids = [table.grid for table in self.links.tables(link.path)]
        grids = [grid for grid in grids if grid.node in inside or f"^{grid.block_id}" == link.anchor]
        wanted = set(map(normal_name, fields))
        entries = [self._of_stat_block(block, link) for block in _stat_blocks(nodes)]
        entries += [row for grid in grids if wanted & set(_headings(grid)) for row in self._rows(grid, link, wanted)]
        if not entries:
            entries = [entry for entry in self._sections(link.path, inside) if any(map(entry.get, fields))]
        if not entries and grids:
            entries = list(self._rows(grids[0], link, wanted))
        return entries

    def pages_under(self, folder: str, starts: Iterable[str]) -> list[str]:
        """The pages in a folder, at any depth. It is looked for in each of the `starts` in turn."""
        for start in starts:
            path = posixpath.normpath(posixpath.join(start, folder.replace("\\", "/").strip("/ ")))
            if paths := self._pages_by_folder.get(path) or self._pages_by_folder.get(fold_case(path)):
                return paths
        return []

    @cached_property
    def _pages_by_folder(self) -> dict[str, list[str]]:
        """The pages under each folder, keyed by the folder's path both as written and in lower case."""
        folders: dict[str, list[str]] = {}
        for path in self.vault.pages:
            above = folders_above(path)
            for folder in {*above, *map(fold_case, above)}:
                folders.setdefault(folder, []).append(path)
        return folders

    def root(self, here: str) -> str:
        """The folder that a page's queries and tags range over: its game's, or "" for the whole book."""
        return "" if self.vault.files.is_one_obsidian_vault() else self.vault.game_of(here)

    def scope(self, here: str) -> list[str]:
        """The pages under that folder. The rulebook's own pages are no part of a host's vault."""
        if root := self.root(here):
            return self.vault.games[root]
        return [path for path in self.vault.pages if is_stock(here) or not is_stock(path)]

    def has_tag(self, path: str, tag: str) -> bool:
        """Whether a page has a tag, or one that is nested under it."""
        wanted = fold_case(tag.strip("#/ ")) + "/"
        return any(f"{fold_case(own)}/".startswith(wanted) for own in self.tags_of(path))

    def _tags_of(self, path: str) -> list[str]:
        """A page's tags without their #, from its front matter and its text."""
        page = self.vault.page(path)
        tags = [tag.lstrip("#") for words in page.front.words("tags", "tag") for tag in words.split()]
        if _INLINE_TAG.search(page.text.body.text):
            tags += [tag for node in page.tree.walk() if node.kind == "text" for tag in _INLINE_TAG.findall(node.text)]
        return list(dict.fromkeys(tags))

    def is_secret(self, entry: Entry) -> bool:
        """Whether players cannot read an entry as this book's reader does."""
        return not self.vault.is_public(entry.path, entry.lines)

    def _patterns_of(self, game: str) -> Patterns:
        """The patterns of a game, named by its folder."""
        front = self._front_pages.get(game)
        return read_patterns(self.vault.page(front)) if front else Patterns({}, [])

    def facts_at(self, path: str) -> list[str]:
        """The properties that every page shows in the game that a page is in."""
        front = self._front_pages.get(self.vault.game_of(path))
        return self.vault.page(front).front.words("facts") if front else []

    @cached_property
    def _front_pages(self) -> dict[str, str]:
        """Each game's front page, by its folder. It is "" for a game that has none."""
        return {game: front_page_of(game, pages) for game, pages in self.vault.games.items()}

    def _entry(self, name: str, path: str, home: Link, read_text: Callable[[], str], **rest: Any) -> Entry:
        patterns = self.patterns_of(self.vault.game_of(path)).by_name
        return Entry(name, path, home, read_text, patterns, **rest)

    def _of_page(self, path: str) -> Entry:
        """A page as one entry. If it has just one stat block, that gives it values too."""
        page = self.vault.page(path)
        blocks = _stat_blocks(page.tree.children)
        values: Mapping[str, Any] = {}
        lines = range(0)
        if len(blocks) == 1:
            values = blocks[0].creature or {}
            lines = range(blocks[0].line, blocks[0].end)
        return self._entry(
            _plain(values.get("name")) or page.title,
            path,
            Link("found", path),
            partial(plain_lines_of, page.tree.children),
            values=values,
            page_properties=page.properties,
            lines=lines,
        )

    def _in_pages(self, paths: Sequence[str], here: str, fields: Sequence[str]) -> list[Entry]:
        """An entry for each page in order of title, or for each stat block of a page that has several.

        A page that only introduces the others is no entry unless it has values.
        """
        pages = [page for page in map(self.vault.page, paths) if not self.links.redirect(page)]
        pages_in = Counter(folder for page in pages for folder in folders_above(page.path))
        entries = []
        for page in sorted(pages, key=lambda page: natural_order(page.title)):
            blocks = _stat_blocks(page.tree.children)
            folder = posixpath.dirname(page.path)
            is_front = page.path.rpartition(".")[0].lower() in front_page_names(folder)
            introduces = page.path == here or (is_front and (pages_in[folder] > 1 or len(pages) == 1))
            if len(blocks) > 1:
                entries += [self._of_stat_block(block, Link("found", page.path)) for block in blocks]
            elif blocks or not introduces or any(map(self.of_page(page.path).written, fields)):
                entries.append(self.of_page(page.path))
        return entries

    def _of_stat_block(self, block: PageNode, link: Link) -> Entry:
        values = block.creature or {}
        name = _plain(values.get("name")) or self.vault.page(link.path).title
        lines = range(block.line, block.end)
        return self._entry(name, link.path, link, partial(plain_lines_of, [block]), values=values, lines=lines)

    def _rows(self, grid: Grid, link: Link, fields: set[str]) -> Iterator[Entry]:
        """An entry for each row, named by its column Name or else by its first that is neither dice nor a field."""
        headings = _headings(grid)
        for row, line in zip(grid.rows[grid.headed :], grid.lines[grid.headed :], strict=True):
            values = dict(zip(headings, row, strict=False))
            spare = (cell for at, cell in enumerate(row) if not fields.intersection(headings[at : at + 1]))
            name = values.get("name") or next((cell for cell in spare if _is_a_name(plain_text(cell))), "")
            targets = (span.text for span in every_span(spans_of(name)) if span.kind in ("wiki", "link"))
            links = (self.links.follow(target, link.path, is_wiki=True) for target in targets)
            home = next((each for each in links if each.state == "found" and each.is_page), link)
            if name:
                text = partial(" | ".join, list(map(plain_text, row)))
                yield self._entry(plain_text(name), link.path, home, text, values=values, lines=range(line, line + 1))

    def _sections(self, path: str, inside: set[PageNode]) -> Iterator[Entry]:
        """An entry for each of these headings that has no other under it."""
        if not self.patterns_of(self.vault.game_of(path)).by_name:
            return
        for heading in self.vault.page(path).headings:
            nodes = heading.section if heading.node in inside else []
            if nodes and not any(node.kind == "heading" for node in nodes[1:]):
                home = Link("found", path, heading.anchor)
                lines = range(nodes[0].line, nodes[-1].end)
                yield self._entry(heading.node.words.strip(), path, home, partial(plain_lines_of, nodes), lines=lines)

    def _find_heading(self, name: str, here: str) -> Link | None:
        """Find a heading on the page at `here`, or else on any page of its game."""
        game = f"{here.partition('/')[0]}/"
        paths = [here, *(path for path in self.vault.pages if path.startswith(game))]
        links = (self.links.follow(f"#{name}", path, is_wiki=True) for path in paths)
        return next((link for link in links if link.state == "found" and self.links.nodes_at(link)), None)


def _stat_blocks(nodes: Sequence[PageNode]) -> list[PageNode]:
    return [each for node in nodes for each in (node, *node.walk()) if each.creature]


def _headings(grid: Grid) -> list[str]:
    return [normal_name(plain_text(cell)) for cell in grid.rows[0]] if grid.headed else []


def _is_a_name(cell: str) -> bool:
    return bool(cell) and not read_ranges(cell)


def _plain(value: object) -> str:
    return plain_text(compile_markdown(as_markdown(value)))

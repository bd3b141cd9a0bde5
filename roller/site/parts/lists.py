"""What a `show: list` block, an embedded base, a query or another program's fence becomes."""

from collections.abc import Callable, Iterator
from functools import cache, lru_cache

from roller.book.book import Book
from roller.book.diagnostics import Cause
from roller.book.entries.list_block import ListBlock, is_list_block, read_list_block
from roller.book.entries.listing import Listing, listing_of
from roller.book.entries.queries.bases import run_base
from roller.book.entries.queries.dataview import run_dataview
from roller.book.entries.queries.pages import QueryPages
from roller.book.entries.queries.source_privacy import may_show_source
from roller.book.entries.queries.values import NotRunError
from roller.book.linking.index import Link
from roller.book.pages.blocks import Block
from roller.book.pages.fences import description_of, is_base_file, language_of
from roller.book.pages.page import Page
from roller.book.pages.tree import PageNode
from roller.site.drawing.secrets import SECRET_LINE
from roller.site.page import PageContext
from roller.views.lists.table import ListView
from roller.views.markup import Html, fold, h

_LANGUAGES = ("dataview", "base")


class Lists:
    """The lists of one book. Each is worked out once, however many pages show it."""

    def __init__(self, book: Book) -> None:
        self.book = book
        self.pages = QueryPages(book.entries)
        self.read: Callable[[Block], ListBlock] = cache(lambda block: read_list_block(block, book.entries))
        self.of_block: Callable[[Block], Listing] = cache(self._of_block)
        self._run = cache(self._run_query)

    def _of_block(self, block: Block) -> Listing:
        entries, columns, _ = self.read(block)
        return listing_of(self.book.entries, entries, columns)

    def of_fence(self, fence: PageNode, here: str) -> Listing | NotRunError:
        """A query's result, or why it has none."""
        return self._run(language_of(fence), fence.text, here, "")

    def of_base_file(self, link: Link, here: str) -> Listing | NotRunError:
        return self._run("base", self.book.vault.files.read_attachment(link.path), here, link.anchor)

    def _run_query(self, language: str, text: str, here: str, view: str) -> Listing | NotRunError:
        try:
            if language == "base":
                return run_base(text, self.pages, here, view)
            return run_dataview(text, self.pages, here)
        except NotRunError as error:
            return error

    def on_page(self, page: Page) -> Iterator[Listing]:
        """Every list that is written in a page."""
        if page.blocks:
            yield from map(self.of_block, filter(is_list_block, self.book.blocks(page)))
        text = page.text.body.text.lower()
        if not any(language in text for language in _LANGUAGES) or not self.book.vault.is_native(page.path):
            return
        results = []
        for node in page.tree.walk():
            if node.kind == "unrun" and language_of(node) in _LANGUAGES:
                results.append(self.of_fence(node, page.path))
            elif node.kind == "embed":
                link = self.book.index.follow_node(node, page.path)
                if link.has_file and is_base_file(link.path):
                    results.append(self.of_base_file(link, page.path))
        yield from (result for result in results if isinstance(result, Listing))


lists_of = lru_cache(maxsize=2)(Lists)  # the site's book, and a handout's


def list_block_html(block: Block, page: PageContext) -> Html:
    lists = lists_of(page.book)
    for note in lists.read(block).notes:
        page.report(note)
    return _list_html(lists.of_block(block), page)


def foreign_fence_html(fence: PageNode, page: PageContext) -> Html:
    """Another program's fence: a list, if it is a query that we can run.

    Any other is folded, without its source if that may name something private.
    """
    lists = lists_of(page.book)
    if language_of(fence) in _LANGUAGES:
        result = lists.of_fence(fence, page.path)
        if isinstance(result, Listing):
            return h("div", _list_html(result, page))
        page.warn(Cause.QUERY, fence.line, f"This query is not run, because {result}.")
    source = fence.text if may_show_source(fence.text, lists.pages, page.path) else ""
    return _unrun_html(description_of(fence), source)


def base_file_html(link: Link, line: int, page: PageContext) -> Html:
    """An embedded base's list. The privacy filter does not read that file, so its source is never shown."""
    result = lists_of(page.book).of_base_file(link, page.path)
    if isinstance(result, Listing):
        return h("div", _list_html(result, page))
    page.warn(Cause.QUERY, line, f"This base is not run, because {result}.")
    return _unrun_html("An Obsidian query", "")


def _unrun_html(description: str, source: str) -> Html:
    """What stands in for another program's fence: a line that says so, over its folded source."""
    words = f"{description}, which does not run here"
    folded = fold(words, h("pre", h("code", source)), style="r-unrun") if source.strip() else h("p.r-note", words)
    return h("div", folded, data_search_exclude="true")


def _list_html(listing: Listing, page: PageContext) -> Html:
    return ListView(page.link, SECRET_LINE).html(listing, "" if page.printed else page.unique("list"))

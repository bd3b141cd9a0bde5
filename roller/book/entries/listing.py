"""The table that a list or a query shows. It holds its own columns and nothing else of its entries."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple
from urllib.parse import quote, unquote

from roller.book.entries.entry import Entry
from roller.book.entries.index import EntryIndex
from roller.book.layout import is_page
from roller.book.linking.addresses import PICTURE
from roller.book.linking.index import Link, LinkIndex
from roller.book.pages.properties import as_markdown, label_of, read_value
from roller.book.pages.sentences import compile_nodes
from roller.mechanics.sentence import Sentence, Span, every_span

NAME = "Name"

Item = tuple[Span, ...]
"""One value. Its links are resolved, to spans of the kinds "page", "picture" and, for another site, "link"."""
ListCell = Sequence[Item]
"""Several items for a property that is a list, and none for one that is not set."""


class Row(NamedTuple):
    """A row's cells. It `is_secret` if players cannot read its entry."""

    cells: Sequence[ListCell]
    is_secret: bool


class Listing(NamedTuple):
    """A heading for each column, and the rows in order."""

    headings: Sequence[str]
    rows: Sequence[Row]

    def pictures(self) -> set[str]:
        """The paths of the pictures that it shows."""
        items = (item for row in self.rows for cell in row.cells for item in cell)
        return {place_of(span)[0] for item in items for span in every_span(item) if span.kind == "picture"}


def listing_of(index: EntryIndex, entries: Iterable[Entry], columns: Sequence[str]) -> Listing:
    """The entries' names, each a link, and then these properties."""
    rows = []
    for entry in entries:
        name = [link_item(entry.home, entry.name)]
        values = (_cell(index.links, entry.get(column), entry.path) for column in columns)
        rows.append(Row([name, *values], index.is_secret(entry)))
    return Listing([NAME, *map(label_of, columns)], rows)


def _cell(index: LinkIndex, value: object, here: str) -> ListCell:
    match value:
        case Sentence():
            return [tuple(_resolved(index, value.spans, here))]
        case [[str()]]:  # a [[link]] with no quotes around it
            pass
        case list():
            return [item for each in value for item in _cell(index, each, here)]
    markdown = as_markdown(value)
    return [markdown_item(index, markdown, here)] if markdown else []


def markdown_item(index: LinkIndex, markdown: str, here: str) -> Item:
    """A value that is written in the page at `here`."""
    return tuple(_resolved(index, compile_nodes(read_value(markdown, 0)).spans, here))


def link_item(link: Link, words: str) -> Item:
    return _linked(link, (Span("text", words),))


def place_of(span: Span) -> tuple[str, str]:
    """The path and the anchor of a "page" or a "picture"."""
    path, _, anchor = span.text.partition("#")
    return unquote(path), anchor


def _resolved(index: LinkIndex, spans: Iterable[Span], here: str) -> Iterator[Span]:
    for span in spans:
        children = tuple(_resolved(index, span.children, here))
        if span.kind in ("link", "wiki"):
            yield from _linked(index.follow(span.text, here, is_wiki=span.kind == "wiki"), children)
        else:
            yield span._replace(children=children)


def _linked(link: Link, words: Item) -> Item:
    """Words as a link. One that leads nowhere, or to a file that is neither a page nor a picture, is only its words."""
    if link.state == "elsewhere":
        return (Span("link", link.path, words),)
    if link.has_file and is_page(link.path):
        return (Span("page", f"{quote(link.path)}#{link.anchor if link.state == 'found' else ''}", words),)
    if link.has_file and PICTURE.search(link.path):
        return (Span("picture", quote(link.path), words),)
    return words

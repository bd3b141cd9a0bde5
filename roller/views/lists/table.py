"""A listing as a plain table. In the page, <roller-list> adds the sorting and the filters."""

import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

from roller.book.entries.listing import ListCell, Listing, Row, place_of
from roller.mechanics.sentence import Span, text_of_spans
from roller.views.markup import Content, Html, h, join

_WEB_ADDRESS = re.compile(r"https?://|mailto:", re.IGNORECASE)


class ListView(NamedTuple):
    """Draws listings on one page. `link` gives a file's address from there, and `secret_class` marks a secret row."""

    link: Callable[[str], str]
    secret_class: str

    def html(self, listing: Listing, name: str) -> Html:
        """A list whose filters go by this `name` in the address. Without one, as on paper, it has none."""
        if not listing.rows:
            return h("p.r-note", "Nothing is listed here yet.", data_search_exclude="true")
        head = h("thead", h("tr", (h("th", heading, scope="col") for heading in listing.headings)))
        table = h("table.r-list", head, h("tbody", map(self._row, listing.rows)))
        return h("roller-list", table, name=name, data_search_exclude="true") if name else table

    def _row(self, row: Row) -> Html:
        first, *others = map(self._cell, row.cells)
        style = self.secret_class if row.is_secret else None
        return h("tr", h("th", first, scope="row"), (h("td", cell) for cell in others), class_=style)

    def _cell(self, cell: ListCell) -> Content:
        """Draw a cell. Each of several values gets its own element, so that the list can be filtered by it."""
        if len(cell) < 2:
            return [self._spans(item) for item in cell]
        return Html(", ".join(h("span.r-value", self._spans(item)) for item in cell))

    def _spans(self, spans: Iterable[Span]) -> Html:
        return join(map(self._span, spans))

    def _span(self, span: Span) -> Content:
        """Draw one span. Dice stay text, since a button would start Python."""
        if span.kind == "text":
            return span.text
        inner = self._spans(span.children)
        if span.kind == "page":
            path, anchor = place_of(span)
            return h("a", inner, href=self.link(path) + (f"#{anchor}" if anchor else ""))
        if span.kind == "picture":
            return h("img", src=self.link(place_of(span)[0]), alt=text_of_spans(span.children), loading="lazy")
        if span.kind == "link" and _WEB_ADDRESS.match(span.text):
            return h("a", inner, href=span.text)
        if span.kind in ("strong", "em", "del", "mark"):
            return h(span.kind, inner)
        if span.kind == "code" and not span.children:
            return h("code", span.text)
        return h("br") if span.kind == "break" else inner

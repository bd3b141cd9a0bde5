"""Builds HTML. Everything is escaped unless it came from here, so users' text stays text."""

from collections.abc import Iterable, Sequence

_ESCAPES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;"})
_VOID = {"br", "img", "input", "link", "meta"}


class Html(str):
    """Text that is already markup."""


Content = str | None | Iterable["Content"]


def join(*children: Content) -> Html:
    """Join content into HTML, and escape all that is not `Html` already."""
    parts = []
    for child in children:
        if isinstance(child, str):
            parts.append(child if isinstance(child, Html) else child.translate(_ESCAPES))
        elif child is not None:
            parts.append(join(*child))
    return Html("".join(parts))


def h(selector: str, /, *children: Content, **attributes: object) -> Html:
    """Build an element from a selector such as "p.r-note".

    Underscores in attribute names become dashes. An attribute that is None or False is left out.
    """
    tag, *classes = selector.split(".")
    opening = f'{tag} class="{" ".join(classes)}"' if classes else tag
    for name, value in attributes.items():
        if value is not None and value is not False:
            opening += " " + name.rstrip("_").replace("_", "-")
            opening += "" if value is True else f'="{str(value).translate(_ESCAPES)}"'
    return Html(f"<{opening}>" if tag in _VOID else f"<{opening}>{join(*children)}</{tag}>")


def button(*label: Content, action: str, style: str = "r-button", **attributes: object) -> Html:
    """Build a button. `action` tells the element around it what a click means."""
    return h(f"button.{style}", *label, type="button", data_action=action, **attributes)


def fold(summary: Content, *content: Content, style: str = "", **attributes: object) -> Html:
    """Build a closed <details> element."""
    return h(f"details.r-fold.{style}".rstrip("."), h("summary", summary), content, **attributes)


def live_element(selector: str, *content: Content, **attributes: object) -> Html:
    """Build an element that talks to Python, as it stands before its script has run. Search passes over it."""
    return h(selector, content, **attributes, data_state="static", data_search_exclude="true")


def table(heading: Sequence[Content], rows: Iterable[Html], label: str) -> Html:
    """Build a table. It scrolls within itself on a narrow screen, so the keyboard has to reach it."""
    head = h("thead", h("tr", (h("th", cell, scope="col") for cell in heading)))
    return h("div.r-scroll", h("table.r-table", head, h("tbody", rows)), tabindex=0, role="group", aria_label=label)


def row(first: Content, *cells: Content, **attributes: object) -> Html:
    """Build a table's row, whose first cell is its heading."""
    return h("tr", h("th", first, scope="row"), (h("td", cell) for cell in cells), **attributes)

"""Marks the secrets in the GM's edition. The page's scripts keep a roll inside such a mark private."""

from collections.abc import Container
from xml.etree.ElementTree import Element

from roller.book.pages.tree import PageNode
from roller.book.privacy.vocabulary import is_mark

SECRET_BOX = "r-secret"
SECRET_LINE = "r-secret-line"  # a list's item or a table's row

_MARKED_BY_ITEM = ("bullet_list", "ordered_list", "dl", "footnote")


def is_secret_block(node: PageNode, lines: Container[int]) -> bool:
    """Whether a block is marked as a whole, given the page's secret lines. If not, a part of it may be."""
    if node.kind in _MARKED_BY_ITEM:
        return False
    if node.kind in ("table", "list_item", "blockquote", "dd") or (node.box and not node.creature):
        return node.line in lines
    return any(line in lines for line in range(node.line, node.end))


def has_own_attributes(node: PageNode) -> bool:
    """Whether a block has any attribute but the class that marks it as secret or public."""
    style = node.attrs.get("class", "")
    return bool(node.attrs) and not (len(node.attrs) == 1 and (style == "public" or is_mark(style)))


def add_class(element: Element, name: str) -> None:
    element.set("class", f"{element.get('class', '')} {name}".strip())

"""Follows every link of a page once, to find the attachments that it uses and the links that lead nowhere."""

import html
import re
from collections.abc import Iterable, Iterator
from urllib.parse import urlsplit

from roller.book.book import Book
from roller.book.diagnostics import Cause, Note
from roller.book.index import PICTURE, Link
from roller.book.page import Page
from roller.book.tree import PageNode
from roller.errors import quoted

LINKS = ("link", "image", "wiki", "embed")
IN_HTML = re.compile(r"""((?:\s(?:src|href|poster|data|srcset)=["']?|url\(["']?))((?<=["'])[^"'<>]+|[^\s"'<>()]+)""")


def links_of(book: Book, page: Page, more: Iterable[PageNode] = ()) -> Iterator[tuple[Link, Note | None]]:
    """Those in its sentences, its HTML and its rules' labels, and in `more` that is shown with it."""
    index = book.index
    for node in (*page.tree.walk(), *(each for shown in more for each in shown.walk())):
        if node.kind in LINKS:
            link, target = index.of_node(node, page.path), node.attrs.get("href", node.attrs.get("src", ""))
            yield link, _note(book, link, target, page.path, node.line)
        elif node.kind.startswith("html"):
            yield from (
                (index.follow(html.unescape(found[2]), page.path), None) for found in IN_HTML.finditer(node.text)
            )
    for block in (block for block in book.blocks(page) if block.kind == "rule"):
        for found, _, link in index.links_in(block.text, page.path):
            line = block.line + 1 + block.text.count("\n", 0, found.start())
            yield link, _note(book, link, found["page"] or found["target"] or found["code"], page.path, line)


def is_address(text: str) -> bool:
    """A placeholder such as https://[your site]/ is common in notes."""
    try:
        urlsplit(text)
    except ValueError:
        return False
    return True


def _note(book: Book, link: Link, target: str, path: str, line: int) -> Note | None:
    if link.state == "elsewhere" and not is_address(target):
        return Note(Cause.DEAD_LINK, path, line, f"{quoted(target)} is not a web address. Correct it.")
    if link.state == "no anchor":
        message = f"The link {quoted(target)} names a heading that is not there. Check what follows the #."
        return Note(Cause.DEAD_ANCHOR, path, line, message)
    if link.state != "no file":
        return None
    absent = book.vault.first_absent_folder(link.path)
    if PICTURE.search(link.path):
        message = f"The picture {quoted(target)} is missing. Add the file, or correct its name."
        return Note(Cause.MISSING_PICTURE, path, line, message, absent)
    message = f"The link {quoted(target)} leads nowhere. Add that page, or correct the link."
    return Note(Cause.DEAD_LINK, path, line, message, absent)

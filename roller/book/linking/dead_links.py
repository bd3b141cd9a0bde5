"""Follows every link that a page shows, to find the attachments that it uses and the links that lead nowhere."""

from collections.abc import Iterator, Sequence

from roller.book.diagnostics import Cause, Note
from roller.book.linking.addresses import PICTURE, is_web_address
from roller.book.linking.index import Link, LinkIndex
from roller.book.pages.page import Page
from roller.book.pages.written_links import Place, WrittenLink, links_in_nodes
from roller.errors import quoted

_SHOWN = (Place.SENTENCE, Place.HTML, Place.LABEL)


def followed_links(index: LinkIndex, page: Page, facts: Sequence[str] = ()) -> Iterator[tuple[Link, Note | None]]:
    """Where each link leads, with a note if that is nowhere. `facts` are the properties that the page shows."""
    for written in (*page.links, *links_in_nodes(page.properties.facts(facts))):
        if written.place in _SHOWN:
            link = index.follow(written.target, page.path, is_wiki=written.is_wiki)
            yield link, None if written.place is Place.HTML else _note(index, link, written, page.path)


def _note(index: LinkIndex, link: Link, written: WrittenLink, path: str) -> Note | None:
    target = quoted(written.target)
    if link.state == "elsewhere" and not is_web_address(written.target):
        return Note(Cause.DEAD_LINK, path, written.line, f"{target} is not a web address. Correct it.")
    if link.state == "no anchor":
        message = f"The link {target} names a heading that is not there. Check what follows the #."
        return Note(Cause.DEAD_ANCHOR, path, written.line, message)
    if link.state != "no file":
        return None
    absent_folder = index.vault.first_absent_folder(link.path)
    if PICTURE.search(link.path):
        message = f"The picture {target} is missing. Add the file, or correct its name."
        return Note(Cause.MISSING_PICTURE, path, written.line, message, absent_folder)
    message = f"The link {target} leads nowhere. Add that page, or correct the link."
    return Note(Cause.DEAD_LINK, path, written.line, message, absent_folder)

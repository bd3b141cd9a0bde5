"""The list of an edition's pages, by which a reader's browser tells which ones have changed."""

import hashlib
import json
from collections.abc import Iterable
from pathlib import Path

PAGE_LIST = "assets/pages.json"


def write_page_list(site: Path, pages: Iterable[tuple[str, str, str]]) -> None:
    """Writes the list of pages, from each one's address, title and content.

    A page's hash is of its own words, not of the menu around them.
    """
    listed = [
        (address, title, hashlib.sha256(f"{address} {content}".encode()).hexdigest()[:10])
        for address, title, content in pages
    ]
    (site / PAGE_LIST).write_text(json.dumps(listed, separators=(",", ":")), "utf-8")

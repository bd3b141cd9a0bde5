"""Whole-page changes: a game as one printable book, and links that would lead to a hidden game."""

import html
import re
from collections.abc import Sequence
from urllib.parse import urljoin

CHAPTERS = ("index.md", "rules.md", "rulings.md", "glossary.md")

_FRONT_MATTER = re.compile(r"\A---\n.*?\n---\n", re.DOTALL)


def printable(chapters: Sequence[str]) -> str:
    opening = "---\ntitle: Print the book\nprinted: true\nsearch: {exclude: true}\n---\n"
    return "\n\n".join(
        [opening, "```roller\nshow: print-button\n```", *(_FRONT_MATTER.sub("", text) for text in chapters)]
    )


def unlinked(content: str, page_url: str, hidden: Sequence[str]) -> str:
    """The words of a link into a hidden game stay, as plain text."""

    def replacement(link: re.Match[str]) -> str:
        folder = urljoin(f"/{page_url}", html.unescape(link[1])).split("/")
        return link[2] if folder[0] == "" and folder[1] in hidden else link[0]

    return re.sub(r'<a [^>]*?href="([^"]*)"[^>]*>(.*?)</a>', replacement, content, flags=re.DOTALL)

"""Turns MkDocs' warnings about links into notes: it gives no line, and under --strict one dead link stops it."""

import html
import logging
import re
from collections import defaultdict
from urllib.parse import unquote, urljoin

from roller.declared.tables.notes import PICTURE
from roller.site.publication import Publication

_LOGGERS = ("mkdocs.structure.pages", "mkdocs.structure.files")
_LINK = re.compile(
    r"Doc file '(.+?)' contains (?:a|an [\w ]+) link (?:to )?'(.*?)'(, but|, it was| which)(.*)", re.DOTALL
)
_TWO_PAGES = re.compile(r"Excluding '(.+)' from the site because it conflicts with '(.+)'")
_ANCHOR = re.compile(r'<a [^>]*?href="([^"]*)"[^>]*>(.*?)</a>', re.DOTALL)


def anchors_in(content: str) -> set[str]:
    return {html.unescape(name) for name in re.findall(r"""\s(?:id|name)=["']?((?<=")[^"]+|[^\s"'>]+)""", content)}


class DeadLinks(logging.Filter):
    def __init__(self, site: Publication) -> None:
        super().__init__()
        self.site = site
        self.dead: defaultdict[str, set[str]] = defaultdict(set)

    def listen(self) -> None:
        for name in _LOGGERS:
            logging.getLogger(name).addFilter(self)

    def stop(self) -> None:
        for name in _LOGGERS:
            logging.getLogger(name).removeFilter(self)

    def filter(self, record: logging.LogRecord) -> bool:
        message = record.getMessage()
        if (pages := _TWO_PAGES.match(message)) and self.site.forgives(pages[1]):
            self.site.note(pages[1], 1, f"This page is left out, because {pages[2]} has its address. Rename one.")
            return False
        if not (link := _LINK.match(message)) or not self.site.forgives(link[1]):
            return True
        page, url, kind, rest = link.groups()
        if kind == " which" or (kind == ", it was" and "Did you mean" in rest and record.levelno < logging.WARNING):
            return False  # into a hidden game, or to a page by its address
        if " anchor" in rest:
            problem = f'The link "{url}" names a heading that is not there. Check what follows the #.'
        elif PICTURE.search(url):
            problem = f'The picture "{url}" is missing. Add the file, or correct its name, capitals and all.'
        elif url.startswith("/") and record.levelno < logging.WARNING:
            problem = f'The link "{url}" starts with /, so it leaves this site\'s folder. Write the way from this page.'
        else:
            self.dead[page].add(url)
            guess = re.search(r"Did you mean '.*'\?", rest)
            problem = f'The link "{url}" leads nowhere. {guess[0] if guess else "Add that page, or correct the link."}'
        for line in self._lines(page, url):
            self.site.note(page, line, problem)
        return False

    def _lines(self, page: str, url: str) -> list[int]:
        """The link may have been respelt on its way here, so ever less of it is looked for."""
        lines = [unquote(line).lower() for line in self.site.source(page).split("\n")]
        path, _, anchor = unquote(url).lower().partition("#")
        whole = unquote(url).lower()
        for text in (f"({whole})", whole, anchor and f"#{anchor}", path.rpartition("/")[2].removesuffix(".md")):
            if text and (found := [number for number, line in enumerate(lines, 1) if text in line]):
                return found if text.startswith("(") else found[:1]
        return [1]

    def unlinked(self, content: str, page: str, page_url: str) -> str:
        """The words of a dead link, or of one into a hidden game, stay as plain text."""

        def replacement(link: re.Match[str]) -> str:
            url = html.unescape(link[1])
            inside = ":" not in url and not url.startswith("//")
            hidden = inside and unquote(urljoin(f"/{page_url}", url)).split("/")[1] in self.site.hidden_folders
            return link[2] if hidden or url in self.dead[page] else link[0]

        return _ANCHOR.sub(replacement, content)

"""Small sites, built in this process: much quicker than the whole rulebook in another."""

import io
import logging
import re
from html import unescape

from mkdocs.commands.build import build as build_with_mkdocs
from mkdocs.config import load_config
from mkdocs.exceptions import MkDocsException

from roller.site.config.settings import Settings
from roller.site.page import PageContext
from tests.helpers import GAMES, book_of

URL = "https://group.example/repo/"
SETTINGS = "site_name: Tiny\ntheme: {name: material, font: false}\nplugins: [search, roller]\n"
RULEBOOK = SETTINGS.replace("roller]", "{roller: {games: {}, offline: yes}}]") + "markdown_extensions: [attr_list]\n"


class Built:
    """`pages` holds each page's HTML by its path, `log` what the build printed, and `stopped` whether it gave up."""

    def __init__(self, site, log, stopped):
        self.site, self.log, self.stopped = site, log, stopped
        self.pages = {path.relative_to(site).as_posix(): path.read_text("utf-8") for path in site.rglob("*.html")}

    def article(self, address):
        return self.pages[f"{address}/index.html"].partition("<article")[2].partition(">")[2].partition("</article>")[0]

    def text(self, address):
        """An article's words, as a reader sees them."""
        spaced = re.sub(r"</?(p|li|t[dh]|d[dt]|h\d|div|br)\b[^>]*>", " ", self.article(address))
        return " ".join(unescape(re.sub(r"<[^>]*>", "", spaced)).split())

    @property
    def games_json(self):
        """The hosts' games, as the browser gets them."""
        return next(self.site.rglob("games.json")).read_text("utf-8")

    def holding(self, word):
        """The files that have this word, in any letter case, in their name or in any byte."""
        files = (path for path in self.site.rglob("*") if path.is_file() and "pyodide" not in path.parts)
        return [
            path
            for path in files
            if word.lower().encode() in (bytes(path.relative_to(self.site)) + path.read_bytes()).lower()
        ]


def context(files=None, folders=None, rulings=None):
    """That of a home page, in a book with these other files."""
    book = book_of({"index.md": "# Home"} | (files or {}))
    return PageContext(Settings(GAMES, (), rulings or {}), book, book.vault.page("index.md"), folders or {})


def tiny(folder, pages, settings=SETTINGS):
    """Writes a project with a home page and these files, given as text or bytes by their path under docs/."""
    files = {f"docs/{name}": content for name, content in ({"index.md": "# Home\n"} | pages).items()}
    for name, content in (files | {"mkdocs.yml": settings}).items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def try_build(project, site=None, url=URL, strict=True):
    site, logger, handler = site or project / "site", logging.getLogger("mkdocs"), logging.StreamHandler(io.StringIO())
    handlers = list(logger.handlers)
    logger.setLevel(logging.INFO)
    logger.addHandler(handler)
    try:
        build_with_mkdocs(load_config(str(project / "mkdocs.yml"), site_dir=str(site), site_url=url, strict=strict))
    except MkDocsException as error:
        return Built(site, f"{handler.stream.getvalue()}{error.message}", stopped=True)
    finally:
        logger.handlers[:] = handlers
    return Built(site, handler.stream.getvalue(), stopped=False)


def build(project, site=None, url=URL):
    built = try_build(project, site, url)
    assert not built.stopped, built.log
    return built


def assert_stops(project, place, advice):
    built = try_build(project)
    assert built.stopped
    assert place in built.log
    assert advice in built.log


def fence(text, language="roller"):
    return f"\n```{language}\n{text}\n```\n"

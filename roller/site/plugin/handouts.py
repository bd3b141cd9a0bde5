"""Draws a handout with the players' theme and menu, but outside their build, so that no other plugin sees it."""

from collections.abc import Callable
from html import unescape
from pathlib import Path

from jinja2 import Environment
from mkdocs.commands.build import get_context
from mkdocs.structure.files import File, Files
from mkdocs.structure.nav import Navigation
from mkdocs.structure.pages import Page

from roller.site.editions.encryption import Edition
from roller.site.plugin.pages import PageConverter
from roller.site.theme import search


def draw_handout(
    path: str,
    converter: PageConverter,
    players_files: Files,
    nav: Navigation,
    env: Environment,
    finish_page: Callable[[str, Page], str],
) -> Edition:
    """The handout at `path`, with those of its attachments that players do not have already."""
    config = converter.config
    site = converter.site

    def file_at(name: str) -> File:
        moved = site.vault.moved.get(name)
        return File(name, config.docs_dir, config.site_dir, config.use_directory_urls, dest_uri=moved)

    attachments = [file_at(name) for name in sorted(site.attachments) if name not in players_files.src_uris]
    page = Page(None, file_at(path), config)
    files = Files([*players_files, page.file, *attachments])
    page.markdown = converter.prepare(page, converter.source(path), files)
    page.render(config, files)
    converter.finish(page, page.content or "")
    page.content = search.without_synonyms(page.content or "")
    html = env.get_template("main.html").render(get_context(nav, files, config, page))
    contents = {file.dest_uri: Path(config.docs_dir, file.src_uri).read_bytes() for file in attachments}
    contents[page.file.dest_uri] = finish_page(html, page).encode()
    return Edition("handout", unescape(str(page.title)), page.url, contents)

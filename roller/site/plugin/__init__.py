"""The MkDocs plugin. It connects the publication, the extension and the bundle to MkDocs' events.

The events stand in the order in which a build calls them. Those named on_page_… come once for each page.
"""

import logging
import os
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from html import unescape
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from urllib.parse import urlsplit

from jinja2 import Environment
from mkdocs.config.base import LegacyConfig
from mkdocs.config.config_options import ExtraScriptValue
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError
from mkdocs.livereload import LiveReloadServer
from mkdocs.plugins import BasePlugin, CombinedEvent, event_priority, get_plugin_logger
from mkdocs.structure.files import File, Files
from mkdocs.structure.pages import Page
from mkdocs.utils import get_relative_url
from mkdocs.utils.meta import get_data

from roller.book.book import games_with_cards
from roller.book.layout import HOUSE_RULES
from roller.book.pages.numbered_text import NumberedText
from roller.book.pages.page import read_page
from roller.book.privacy.secret_addresses import redact_secret_addresses
from roller.errors import RollerError
from roller.site import navigation, offline, printing
from roller.site.bundle import build_bundle
from roller.site.extension import RollerExtension
from roller.site.page import PageContext
from roller.site.parts import games as shelf
from roller.site.parts.play import under_the_screen
from roller.site.plugin.files import add_files, complete_nav
from roller.site.plugin.loading import explaining_mistakes, in_theme, load_project
from roller.site.reporting import annotate, is_public_repository
from roller.site.runtime.archives import can_compile
from roller.site.theme import look, search
from roller.site.theme import ruling_marks as marks
from roller.site.theme.head import add_head_tags
from roller.site.theme.page_settings import theme_settings
from roller.site.theme.templates import lighten

log = get_plugin_logger(__name__)

_NOTE = logging.WARNING - 1  # shown like a warning, but no reason for --strict to stop
logging.addLevelName(_NOTE, "NOTE")
_ANCHOR = re.compile(r"""\s(?:id|name)=["']?((?<=")[^"]+|[^\s"'>]+)""")
_PAGES_BETWEEN_REPORTS = 250
_STILL_READABLE = (
    "This repository is public, so anyone can still read the private files on GitHub. "
    "Make it private, or keep the secrets out of it."
)


@contextmanager
def _without_traceback() -> Iterator[None]:
    try:
        yield
    except RollerError as error:
        raise PluginError(str(error)) from None


def _say(note: str) -> None:
    log.logger.log(_NOTE, "%s", note)


class RollerPlugin(BasePlugin[LegacyConfig]):  # type: ignore[no-untyped-call]
    serving = False

    def load_config(self, options: dict[str, Any], config_file_path: str | None = None) -> Any:
        """A typed `Config` could name no line and suggest no spelling, and is checked before any game is known."""
        self.options = options
        return super().load_config({}, config_file_path)

    def on_startup(self, *, command: str, dirty: bool) -> None:
        self.serving = command == "serve"

    @_without_traceback()
    def on_config(self, config: MkDocsConfig) -> None:
        vars(self).pop("project", None)  # the last build's, while serving
        self.root = Path(config.docs_dir).parent
        self.project = load_project(config, self.options, serving=self.serving)
        self.project.reporter.add(*self.project.notes())
        self.site = self.project.for_players
        self.site.reporter.add(*self.site.notes())
        self.settings = self.site.settings
        if self.serving:  # a saved copy would hide the next edit
            self.settings = self.settings._replace(offline=False)
        self.bundle = build_bundle(self.settings.pyodide_dir, self.site.games_json())
        if not can_compile():
            log.info("Shipping Python source, which starts more slowly. Build on Python 3.14 to precompile it.")
        self.extension = RollerExtension()
        self.extension.around = _without_traceback
        config.markdown_extensions.append(self.extension)  # type: ignore[arg-type]
        script = ExtraScriptValue(f"{self.bundle.static}main.js")
        script.type = "module"
        config.extra_javascript.append(script)
        config.extra_css.insert(0, f"{self.bundle.static}roller.css")
        if self.site.is_large:
            config.theme["features"] = [*(config.theme.get("features") or ()), "navigation.prune"]

    @event_priority(-100)  # just before MkDocs lists docs/
    def on_pre_build(self, *, config: MkDocsConfig) -> None:
        """Shows MkDocs an empty folder, so that it gets no file but those that the privacy filter lets through."""
        self.docs_dir = config.docs_dir
        self.empty_folder = TemporaryDirectory()
        config.docs_dir = self.empty_folder.name

    @event_priority(100)  # before any other plugin looks at the files
    def _add_files(self, files: Files, /, *, config: MkDocsConfig) -> None:
        config.docs_dir = self.docs_dir
        self.empty_folder.cleanup()
        add_files(self.site, files, config)

    def _complete_files(self, files: Files, /, *, config: MkDocsConfig) -> None:
        complete_nav(self.project, self.site, files, config, serving=self.serving)
        self.pages_done, self.page_count = 0, len(files.documentation_pages())
        for path, asset in self.bundle.files.items():
            files.append(File.generated(config, path, content=asset))

    on_files = CombinedEvent(_add_files, _complete_files)

    def on_page_read_source(self, /, *, page: Page, config: MkDocsConfig) -> str | None:
        """No other plugin is shown anything private. The blank line says that no front matter follows."""
        self._show_progress("Read")
        path = page.file.src_uri
        if not self.site.vault.has(path):  # another plugin made it
            return None
        front, body, _ = self.site.vault.page(path).text
        with_front_matter = f"---\n{front.text}\n---\n{body.text}"
        if self.site.draws(path) or (front.text and not get_data(with_front_matter)[1]):
            return f"\n{body.text}"  # MkDocs would print front matter that it cannot read
        return with_front_matter if front.text else body.text

    @event_priority(-50)  # after any plugin that rewrites a page
    def on_page_markdown(self, markdown: str, /, *, page: Page, config: MkDocsConfig, files: Files) -> str:
        path = page.file.src_uri
        markdown = redact_secret_addresses(markdown)  # another plugin may have made or changed the page
        self.extension.page = context = self._context(page, files, markdown)
        if self.site.draws(path):
            page.meta = {**page.meta, **theme_settings(context, partial(in_theme, config))}
            context.printed = bool(page.meta.get("printed"))
            source = context.source
            if markdown.strip() != source.text.body.text.strip():
                text = source.text._replace(body=NumberedText.starting_at(1, markdown))
                context.source = read_page(path, source.file, text)
        page.meta["look"] = look.page_style(context)
        if game := context.game:
            page.meta["game"] = game
            if path in (game.play, game.screen) and path not in game.rule_pages.values():
                page.meta.setdefault("hide", ["toc"])  # the sheet and the log need that column
            own_tags = context.source.front.words("tags") if "material/tags" in config.plugins else []
            page.meta["tags"] = list(
                map(navigation.as_title, own_tags or ["House rule" if game.slug == HOUSE_RULES else game.title])
            )
        return (
            markdown if markdown.strip() or not self.site.draws(path) else "<!---->"
        )  # an empty page has its title too

    def _context(self, page: Page, files: Files, markdown: str = "") -> PageContext:
        def link(path: str) -> str:
            if not (target := files.get_file_from_path(path)):
                raise RollerError(f"This block links to {path}, which is missing. Add it, or hide that game.")
            return target.url_relative_to(page.file)

        return replace(self.site.context(page.file.src_uri, markdown), link=link)

    def on_page_content(self, html: str, /, *, page: Page, config: MkDocsConfig, files: Files) -> str:
        # MkDocs misses those that are added late, such as a calculator's.
        page.present_anchor_ids = set(map(unescape, _ANCHOR.findall(html)))
        if self.site.draws(page.file.src_uri) and len(page.toc.items) > 1 and page.toc.items[0].level == 1:
            page.toc.items[0].children += page.toc.items[1:]  # Material lists only what is under the first title
            del page.toc.items[1:]
        # Every game has a "Rules". Material shows this title in the header, and the navigation keeps the short one.
        game, own = self.site.game_at(page.file.src_uri), page.meta.get("title")
        page.title = page.title  # or it would follow the one that is set below
        if game and game.slug != HOUSE_RULES and self.site.vault.is_rulebook and own != navigation.as_title(game.title):
            page.meta["title"] = f"{navigation.as_title(game.title)}: {own}"
        elif self.site.draws(page.file.src_uri) and not self.site.vault.page(page.file.src_uri).front.text("title"):
            del page.meta["title"]
        return html

    def _show_progress(self, verb: str) -> None:
        self.pages_done += 1
        if self.pages_done % max(_PAGES_BETWEEN_REPORTS, self.page_count // 8) == 0:
            log.info(f"{verb} {self.pages_done:,} of {self.page_count:,} pages")

    def on_env(self, env: Environment, /, *, config: MkDocsConfig, files: Files) -> None:
        """Every page is converted by now. Until search has read one, it holds the text that is meant for the index."""
        if self.site.vault.is_rulebook:
            lighten(env)
        self._add_chapters(config, files)
        config.copyright = shelf.footer(config.copyright, games_with_cards(self.site.folders))
        pages = [file.page for file in files.documentation_pages() if file.page]
        self.contents = {page.file.src_uri: search.shown(page.content or "") for page in pages}
        self.reasons = marks.reasons_in({page.url: self.contents[page.file.src_uri] for page in pages})
        for page in pages:
            page.meta["search"] = search.ranking(page.file.src_uri, page.meta.get("search"))
            page.content = search.searchable(page.content or "", page.meta)
        self.pages_done = 0

    @event_priority(-50)  # after search
    def on_page_context(self, _: object, /, *, page: Page, **__: object) -> None:
        self._show_progress("Wrote")
        page.content = marks.marked(self.contents[page.file.src_uri], page.url, self.reasons)

    def _add_chapters(self, config: MkDocsConfig, files: Files) -> None:
        """Fills each printable book and GM's screen with the pages that it repeats."""

        def converted(chapter: str, whole: Page) -> str:
            """From where it lies, but for the address of the page that it joins, so that its links hold."""
            address = whole.file.dest_uri
            page = Page(None, File(chapter, config.docs_dir, "", config.use_directory_urls, dest_uri=address), config)
            page.markdown = chapter  # any text will do, since the extension draws the page's tree
            self.extension.page = replace(self._context(page, files), printed=bool(whole.meta.get("printed")))
            page.render(config, files)
            return page.content or "" if self.extension.page.printed else under_the_screen(page.content or "")

        for path, chapters in self.site.chapters.items():
            if (whole := files.src_uris[path].page) and whole.content:
                whole.content = printing.bound([whole.content, *(converted(chapter, whole) for chapter in chapters)])

    def on_post_page(self, output: str, /, *, page: Page, config: MkDocsConfig) -> str:
        return self._finish(output, get_relative_url(".", page.url).rstrip("/") + "/")

    def on_post_template(self, output_content: str, /, *, template_name: str, config: MkDocsConfig) -> str:
        return self._finish(output_content, urlsplit(config.site_url or "/").path)

    @event_priority(-100)  # after search has written its index
    def on_post_build(self, *, config: MkDocsConfig) -> None:
        self.site.reporter.flush(_say)
        if kept_back := self.project.kept_back():
            log.info(f"Kept off the site: {kept_back}.")
            if is_public_repository():
                annotate("warning", f"Kept off the site: {kept_back}. {_STILL_READABLE}", self.root)
        site = Path(config.site_dir)
        if self.settings.offline:
            offline.write_app_manifest(site, config.site_name, self.bundle.static)
            offline.write_service_worker(
                site, self.site.attachments, english=config.theme.get("language", "en") == "en"
            )
        else:
            offline.write_unregistering_service_worker(site)

    def on_serve(self, server: LiveReloadServer, /, *, config: MkDocsConfig, builder: Callable[[], None]) -> None:
        server.builder = partial(explaining_mistakes, builder, Path(config.config_file_path))
        if self.project.has_loops:  # MkDocs would follow them without end
            server.unwatch(config.docs_dir)
            for folder, _, _ in os.walk(config.docs_dir):
                server.watch(folder, recursive=False)

    def on_build_error(self, *, error: Exception) -> None:
        if hasattr(self, "project"):
            self.project.reporter.flush(_say)
        if isinstance(error, PluginError):
            annotate("error", str(error), self.root)

    def _finish(self, output: str, root: str) -> str:
        output = add_head_tags(output, root, self.bundle, self.settings)
        before, end, after = output.rpartition("</article>")
        return f"{before}<roller-offline></roller-offline>{end}{after}" if end and self.settings.offline else output

"""The MkDocs plugin. It connects the publication, the extension and the bundle to MkDocs' events.

The events stand in the order in which a build calls them. Those named on_page_… come once for each page.
"""

import logging
import os
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from functools import cache, partial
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
from mkdocs.structure.nav import Navigation
from mkdocs.structure.pages import Page
from mkdocs.utils import get_relative_url

from roller.book.book import games_with_cards
from roller.errors import RollerError
from roller.site import offline
from roller.site.bundle import build_bundle
from roller.site.changes import write_page_list
from roller.site.editions.encryption import Edition, encrypt_edition, handout_key
from roller.site.editions.gm_bar import GmBar
from roller.site.editions.key_file import KEY_FILE, gm_link, new_key, read_key
from roller.site.editions.repository import edit_address
from roller.site.extension import RollerExtension
from roller.site.github import annotate, is_public_repository
from roller.site.parts.games import footer
from roller.site.plugin.files import add_files, complete_nav
from roller.site.plugin.gm_build import GmSite, start_gm_build
from roller.site.plugin.handouts import draw_handout
from roller.site.plugin.loading import check_exclusions_of, load_project, rebuild_or_explain
from roller.site.plugin.pages import PageConverter
from roller.site.runtime.archives import can_compile
from roller.site.theme import ruling_marks, search
from roller.site.theme.head import add_head_tags
from roller.site.theme.templates import optimise_templates

log = get_plugin_logger(__name__)

_NOTE = logging.WARNING - 1  # shown like a warning, but no reason for --strict to stop
logging.addLevelName(_NOTE, "NOTE")
_ARTICLE = '<article class="md-content__inner md-typeset">'
_PAGES_BETWEEN_REPORTS = 250
_STILL_READABLE = (
    "This repository is public, so anyone can still read the private files on GitHub. "
    "Make it private, or keep the secrets out of it."
)

_preview_key = cache(new_key)  # for `mkdocs serve` in a rulebook that has no key yet


@contextmanager
def _without_traceback() -> Iterator[None]:
    try:
        yield
    except RollerError as error:
        raise PluginError(str(error)) from None


def _say(note: str) -> None:
    log.logger.log(_NOTE, "%s", note)


class RollerPlugin(BasePlugin[LegacyConfig]):  # type: ignore[no-untyped-call]
    """Builds the players' site. With a `gm_key`, which only gm_build.py sets, it builds the GM's instead."""

    serving = False
    gm_key: bytes | None = None
    error = ""

    def load_config(self, options: dict[str, Any], config_file_path: str | None = None) -> Any:
        """Keeps the options as they are. A typed `Config` names no line, and is checked before any game is known."""
        self.options = options
        return super().load_config({}, config_file_path)

    def on_startup(self, *, command: str, dirty: bool) -> None:
        self.serving = command == "serve"

    @_without_traceback()
    def on_config(self, config: MkDocsConfig) -> None:
        vars(self).pop("project", None)  # the last build's, while serving
        self.root = Path(config.config_file_path or config.docs_dir).parent
        self.project = load_project(config, self.options, serving=self.serving)
        self.key = self.gm_key or self._key_to_encrypt_with()
        self.gm_build: Future[GmSite] | None = None
        self.gm_bar: GmBar | None = None
        if self.gm_key:
            self.site = self.project.for_gm
            docs = Path(config.docs_dir)
            editing = edit_address(docs, config.repo_url)
            self.gm_bar = GmBar(self.site, docs, self.gm_key, self.project.handouts, editing)
            config.extra["status"] = {**config.extra.get("status", {}), "secret": "Secret"}
        else:
            if self.key:
                self.gm_build = start_gm_build(config, self.key, serving=self.serving)
            self.site = self.project.for_players
            check_exclusions_of(self.project, config, serving=self.serving)
            self.site.reporter.add(*self.project.notes())
        if self.key:  # the repository holds secrets, so the theme must not link to it
            config.repo_url = config.repo_name = config.edit_uri = config.edit_uri_template = None
        self.site.reporter.add(*self.site.notes())
        self._add_to_config(config)

    def _key_to_encrypt_with(self) -> bytes | None:
        """The GM's key, or None if there is to be no encrypted edition."""
        if not self.project.has_secrets:
            return None
        key = read_key(self.root)
        if key and is_public_repository():
            _say(f"{KEY_FILE} is not used, because anyone can read it in this public repository. Delete it.")
            return None
        return key or (_preview_key() if self.serving else None)

    def _add_to_config(self, config: MkDocsConfig) -> None:
        self.settings = self.site.settings
        if self.serving:  # a saved copy would hide the next edit
            self.settings = self.settings._replace(offline=False)
        public = self.project.for_players
        self.bundle = build_bundle(
            self.settings.pyodide_dir, self.site.games_json, public.games_json, public.settings.rulings
        )
        if not can_compile():
            log.info("Shipping Python source, which starts more slowly. Build on Python 3.14 to precompile it.")
        extension = RollerExtension()
        extension.error_handler = _without_traceback
        self.converter = PageConverter(self.site, extension, config, is_preview=self.serving)
        config.markdown_extensions.append(extension)  # type: ignore[arg-type]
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
        self.pages_done = 0
        self.page_count = len(files.documentation_pages())
        for path, asset in self.bundle.files.items():
            files.append(File.generated(config, path, content=asset))

    on_files = CombinedEvent(_add_files, _complete_files)

    @event_priority(-100)
    def on_nav(self, nav: Navigation, /, *, config: MkDocsConfig, files: Files) -> None:
        self.nav = nav

    def on_page_read_source(self, /, *, page: Page, config: MkDocsConfig) -> str | None:
        self._show_progress("Read")
        path = page.file.src_uri
        return self.converter.source(path) if self.site.vault.has(path) else None  # else another plugin made it

    @event_priority(-50)  # after any plugin that rewrites a page
    def on_page_markdown(self, markdown: str, /, *, page: Page, config: MkDocsConfig, files: Files) -> str:
        return self.converter.prepare(page, markdown, files)

    def on_page_content(self, html: str, /, *, page: Page, config: MkDocsConfig, files: Files) -> None:
        self.converter.finish(page, html)

    def _show_progress(self, verb: str) -> None:
        self.pages_done += 1
        if self.pages_done % max(_PAGES_BETWEEN_REPORTS, self.page_count // 8) == 0:
            log.info(f"{verb} {self.pages_done:,} of {self.page_count:,} pages")

    def on_env(self, env: Environment, /, *, config: MkDocsConfig, files: Files) -> None:
        """Joins chapters, and prepares each page's text for search.

        Every page is converted by now. Until search has read one, it holds the text that is meant for the index.
        """
        self.env = env
        self.files = files
        if self.site.vault.is_rulebook:
            optimise_templates(env)
        self.converter.add_chapters(files)
        config.copyright = footer(config.copyright, games_with_cards(self.site.folders))
        self.pages = [file.page for file in files.documentation_pages() if file.page]
        self.contents = {page.url: search.without_synonyms(page.content or "") for page in self.pages}
        self.reasons = ruling_marks.reasons_in(self.contents)
        for page in self.pages:
            page.meta["search"] = search.ranking(page.file.src_uri, page.meta.get("search"))
            page.content = search.searchable(page.content or "", page.meta)
        self.pages_done = 0

    @event_priority(-50)  # after search
    def on_page_context(self, _: object, /, *, page: Page, **__: object) -> None:
        self._show_progress("Wrote")
        page.content = ruling_marks.add_marks(self.contents[page.url], page.url, self.reasons)

    def on_post_page(self, output: str, /, *, page: Page, config: MkDocsConfig) -> str:
        return self._finish_page(output, page)

    def on_post_template(self, output_content: str, /, *, template_name: str, config: MkDocsConfig) -> str:
        return self._finish(output_content, urlsplit(config.site_url or "/").path, "")

    def _finish_page(self, output: str, page: Page) -> str:
        return self._finish(output, get_relative_url(".", page.url).rstrip("/") + "/", page.file.src_uri)

    def _finish(self, output: str, root: str, path: str) -> str:
        """Adds our head tags, the GM's bar and the offline status to a page. `root` leads from it to the site's."""
        is_gm = self.gm_bar is not None
        output = add_head_tags(output, root, self.bundle, self.settings, is_gm=is_gm, is_preview=self.serving)
        if self.gm_bar:
            before, start, after = output.partition(_ARTICLE)
            output = before + start + (self.gm_bar.html(path) if start else "") + after
        before, end, after = output.rpartition("</article>")
        return f"{before}<roller-offline></roller-offline>{end}{after}" if end and self.settings.offline else output

    @event_priority(-100)  # after search has written its index
    @_without_traceback()
    def on_post_build(self, *, config: MkDocsConfig) -> None:
        site = Path(config.site_dir)
        if self.settings.offline:
            offline.write_app_manifest(site, config.site_name, self.bundle.static)
            own_pages = (page for page in self.pages if page.file.src_uri not in self.site.vault.generated)
            write_page_list(site, ((page.url, _full_title(page), self.contents[page.url]) for page in own_pages))
        if self.gm_key:
            return
        if self.settings.offline:
            english = config.theme.get("language", "en") == "en"
            offline.write_service_worker(site, self.site.attachments, english=english)
        elif self.key:
            offline.write_decrypting_service_worker(site)
        else:
            offline.write_unregistering_service_worker(site)
        if self.key and self.gm_build:
            self._write_editions(site, self.key, self.gm_build, config)
        self._report(config)

    def _write_editions(self, site: Path, key: bytes, gm_build: Future[GmSite], config: MkDocsConfig) -> None:
        encrypted: dict[str, bytes] = {}
        for path in self.project.handouts:
            converter = PageConverter(self.project.handout(path), self.converter.extension, config)
            handout = draw_handout(path, converter, self.files, self.nav, self.env, self._finish_page)
            encrypted |= encrypt_edition(handout, handout_key(key, path))
        gm_site = gm_build.result()
        if gm_site.error:
            raise RollerError(gm_site.error)
        self.site.reporter.add(*gm_site.notes)
        own = {path: content for path, content in gm_site.files.items() if not _has_content(site / path, content)}
        encrypted |= encrypt_edition(Edition("gm", config.site_name, "", own, set(gm_site.on_demand)), key)
        for path, content in encrypted.items():
            (site / path).parent.mkdir(exist_ok=True)
            (site / path).write_bytes(content)

    def _report(self, config: MkDocsConfig) -> None:
        self.site.reporter.flush(_say)
        if kept_back := self.project.kept_back():
            log.info(f"Kept off the site: {kept_back}.")
            if is_public_repository():
                annotate("warning", f"Kept off the site: {kept_back}. {_STILL_READABLE}", self.root)
        if self.serving and self.key:
            log.info(f"The GM's edition: {gm_link(config.site_url, self.key)}")

    def on_serve(self, server: LiveReloadServer, /, *, config: MkDocsConfig, builder: Callable[[], None]) -> None:
        server.builder = partial(rebuild_or_explain, builder, Path(config.config_file_path))
        if self.project.has_loops:  # MkDocs would follow them without end
            server.unwatch(config.docs_dir)
            for folder, _, _ in os.walk(config.docs_dir):
                server.watch(folder, recursive=False)

    def on_build_error(self, *, error: Exception) -> None:
        self.error = str(error)
        if self.gm_key:
            return
        if hasattr(self, "project"):
            self.project.reporter.flush(_say)
        if isinstance(error, PluginError):
            annotate("error", str(error), self.root)


def _full_title(page: Page) -> str:
    """A page's title with its game's, as plain text."""
    return unescape(str(page.meta.get("title") or page.title))


def _has_content(file: Path, content: bytes) -> bool:
    return file.is_file() and file.stat().st_size == len(content) and file.read_bytes() == content

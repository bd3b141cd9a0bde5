"""The MkDocs plugin. It connects the publication, the extension and the bundle to MkDocs' events.

The events stand in the order in which a build calls them. Those named on_page_… come once for each page.
"""

import html
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from jinja2 import Environment
from mkdocs.config.base import LegacyConfig
from mkdocs.config.config_options import ExtraScriptValue
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import MkDocsException, PluginError
from mkdocs.plugins import BasePlugin, event_priority, get_plugin_logger
from mkdocs.structure.files import File, Files, InclusionLevel
from mkdocs.structure.pages import Page
from mkdocs.utils import CountHandler, get_relative_url

from roller.declared.folders import GameFolder
from roller.declared.project import HOUSE_RULES, on_the_shelf, without_webhooks
from roller.declared.tables import Notes
from roller.errors import RollerError
from roller.site import book, look, marks, menu, navigation, offline, search, shelf
from roller.site.bundle import build_bundle
from roller.site.extension import RollerExtension
from roller.site.head import with_head
from roller.site.play_parts import under_the_screen
from roller.site.publication import Publication
from roller.site.runtime.archives import can_compile
from roller.site.slips import host_files
from roller.site.slips.config_file import ConfigFile
from roller.site.slips.dead_links import DeadLinks, anchors_in
from roller.site.slips.reporting import Reporter, annotate, is_not_a_note
from roller.site.templates import lighten

log = get_plugin_logger(__name__)


@contextmanager
def _without_traceback() -> Iterator[None]:
    try:
        yield
    except RollerError as error:
        raise PluginError(str(error)) from None


class RollerPlugin(BasePlugin[LegacyConfig]):  # type: ignore[no-untyped-call]
    serving = False
    links: DeadLinks

    def load_config(self, options: dict[str, Any], config_file_path: str | None = None) -> Any:
        """A typed `Config` could name no line and suggest no spelling, and is checked before any game is known."""
        self.options = options
        return super().load_config({}, config_file_path)

    def on_startup(self, *, command: str, dirty: bool) -> None:
        self.serving = command == "serve"

    def publication(self, config: MkDocsConfig) -> Publication:
        self.root = (docs := Path(config.docs_dir)).parent
        left_out = [spec for spec in (config.exclude_docs, None if self.serving else config.draft_docs) if spec]
        return Publication(
            ConfigFile(Path(config.config_file_path or "mkdocs.yml")),
            self.options,
            docs,
            config.nav,
            lambda path: any(spec.match_file(path) for spec in left_out),
            Reporter(self.root, partial(logging.getLogger(log.logger.name).warning, "%s", extra={"is_note": True})),
        )

    @_without_traceback()
    def on_config(self, config: MkDocsConfig) -> None:
        for handler in logging.getLogger("mkdocs").handlers:
            if isinstance(handler, CountHandler):  # which is what --strict goes by
                handler.addFilter(is_not_a_note)
        self.site = self.publication(config)
        self.settings = self.site.settings
        if self.serving:  # a saved copy would hide the next edit
            self.settings = self.settings._replace(offline=False)
        self.links = DeadLinks(self.site)
        self.links.listen()
        self.bundle = build_bundle(self.settings.pyodide_dir, self.site.games_json())
        if not can_compile():
            log.info("Shipping Python source, which starts more slowly. Build on Python 3.14 to precompile it.")
        self.extension = RollerExtension()
        config.markdown_extensions.append(self.extension)  # type: ignore[arg-type]
        script = ExtraScriptValue(f"{self.bundle.static}main.js")
        script.type = "module"
        config.extra_javascript.append(script)
        config.extra_css.insert(0, f"{self.bundle.static}roller.css")
        if self.site.is_large:
            config.theme["features"] = [*(config.theme.get("features") or ()), "navigation.prune"]

    def on_files(self, files: Files, /, *, config: MkDocsConfig) -> None:
        """Leaves out hidden games, adds our own pages and the bundle, and completes the navigation."""
        self.markdown: dict[str, str] = {}
        for file in files:
            if file.src_uri.partition("/")[0] in self.site.hidden_folders:
                file.inclusion = InclusionLevel.EXCLUDED
            elif file.src_dir == config.docs_dir and not Path(config.docs_dir, file.src_uri).exists():
                self.site.note(file.src_uri, 1, "This is a shortcut to a file that is not here. Copy the file in.")
                file.inclusion = InclusionLevel.EXCLUDED
        absent = (InclusionLevel.EXCLUDED, None if self.serving else InclusionLevel.DRAFT)
        shown = [file for file in files if file.inclusion not in absent]
        self.paths = [file.src_uri for file in shown if file.src_dir == config.docs_dir]
        # One for the whole site, so that a page's tables are read once however many links lead there.
        self.notes = Notes(
            self.paths, lambda path: self.site.source(path).split("\n"), lambda path: files.src_uris[path].url
        )
        for path, content in self.site.generated.items():
            shown.append(File.generated(config, path, content=content, inclusion=InclusionLevel.NOT_IN_NAV))
            files.append(shown[-1])
        pages = {file.src_uri: file for file in shown if file.is_documentation_page()}
        unlisted = {path for path, file in pages.items() if file.inclusion == InclusionLevel.NOT_IN_NAV}
        config.nav = menu.completed(self.site, config.nav, pages, unlisted - set(self.site.generated))
        for path, asset in self.bundle.files.items():
            files.append(File.generated(config, path, content=asset))

    def on_page_read_source(self, /, *, page: Page, config: MkDocsConfig) -> str | None:
        def in_theme(path: str) -> bool:
            return any(Path(folder, path).is_file() for folder in config.theme.dirs)

        if page.file.generated_by or not self.site.forgives(path := page.file.src_uri):
            return None
        return host_files.publishable(self.site.source(path), in_theme, partial(self.site.note, path))

    def on_page_markdown(self, markdown: str, /, *, page: Page, config: MkDocsConfig, files: Files) -> str:
        self.markdown[page.file.src_uri] = markdown = without_webhooks(markdown)  # MkDocs may have read the file itself
        self._convert_next(page, files, printed=bool(page.meta.get("printed")))
        page.meta["look"] = look.page_style(self.extension.page)
        if not (game := self.extension.page.game):
            return markdown
        page.meta["game"] = game
        if (path := page.file.src_uri) in (game.play, game.screen) and path not in game.rule_pages.values():
            page.meta.setdefault("hide", ["toc"])  # the sheet and the log need that column
        page.meta.setdefault("tags", ["House rule" if game.slug == HOUSE_RULES else navigation.as_title(game.title)])
        hover = "abbr" in config.markdown_extensions and page.file.name.lower() != "glossary"
        return f"{markdown}\n{self.site.glossaries[game.slug]}" if hover else markdown

    def _convert_next(self, page: Page, files: Files, *, printed: bool) -> None:
        """Tells the extension which page comes next. One of a host's that Markdown fails on is shown as text."""

        def link(path: str) -> str:
            if not (target := files.get_file_from_path(path)):
                raise RollerError(f"This block links to {path}, which is missing. Add it, or hide that game.")
            return target.url_relative_to(page.file)

        def render(config: MkDocsConfig, files: Files) -> None:
            try:
                Page.render(page, config, files)
            except MkDocsException:
                raise
            except Exception as error:  # whatever Markdown cannot take, the rest of the book need not wait for
                self.site.note(path, 1, f"This page is shown as plain text, because it cannot be converted: {error!r}")
                page.content = f"<pre>{html.escape(self.markdown[path])}</pre>"

        if self.site.forgives(path := page.file.src_uri):
            page.render = render  # type: ignore[method-assign]
        context = self.site.context(path)
        self.extension.page = replace(
            context,
            source=context.source if self.site.source(path) else self.markdown[path].split("\n"),
            printed=printed,
            link=link,
            failure=PluginError,
            files=self.paths,
            notes=self.notes,
        )

    def on_page_content(self, html: str, /, *, page: Page, config: MkDocsConfig, files: Files) -> str:
        if game := self.site.game_at(page.file.src_uri):
            self._entitle(page, game)
        page.present_anchor_ids = anchors_in(html)  # MkDocs misses those that are added late, such as a calculator's
        return self.links.unlinked(html, page.file.src_uri, page.url)

    def _entitle(self, page: Page, game: GameFolder) -> None:
        """Every game has a "Rules". Material shows this title in the header, and the page's tags on its search hits."""
        page.title = navigation.as_title(page.title or "")  # the navigation keeps the short one
        for key in filter(page.meta.get, ("title", "description")):
            page.meta[key] = navigation.as_title(str(page.meta[key]))
        if game.slug != HOUSE_RULES and self.site.project.is_rulebook and page.title != game.title:
            page.meta["title"] = f"{navigation.as_title(game.title)}: {page.meta.get('title', page.title)}"

    def on_env(self, env: Environment, /, *, config: MkDocsConfig, files: Files) -> None:
        """Every page is converted by now. Until search has read one, it holds the text that is meant for the index."""
        if self.site.project.is_rulebook:
            lighten(env)
        self._add_chapters(config, files)
        config.copyright = shelf.footer(config.copyright, on_the_shelf(self.site.folders))
        pages = [file.page for file in files.documentation_pages() if file.page]
        self.contents = {page.file.src_uri: search.shown(page.content or "") for page in pages}
        self.reasons = marks.reasons_in({page.url: self.contents[page.file.src_uri] for page in pages})
        for page in pages:
            page.meta["search"] = search.ranking(page.file.src_uri, page.meta.get("search"))
            page.content = search.searchable(page.content or "", page.meta)

    @event_priority(-50)  # after search
    def on_page_context(self, _: object, /, *, page: Page, **__: object) -> None:
        page.content = marks.marked(self.contents[page.file.src_uri], page.url, self.reasons)

    def _add_chapters(self, config: MkDocsConfig, files: Files) -> None:
        """Fills each printable book and GM's screen with the pages that it repeats."""

        def converted(chapter: str, whole: Page) -> str:
            """From where it lies, but for the address of the page that it joins, so that its links hold."""
            address = whole.file.dest_uri
            page = Page(None, File(chapter, config.docs_dir, "", config.use_directory_urls, dest_uri=address), config)
            page.markdown = self.markdown[chapter]
            self._convert_next(page, files, printed=(printed := bool(whole.meta.get("printed"))))
            page.render(config, files)
            content = self.links.unlinked(page.content or "", chapter, page.url)
            return content if printed else under_the_screen(content)

        for path, chapters in self.site.chapters.items():
            if (whole := files.src_uris[path].page) and whole.content:
                parts = [converted(chapter, whole) for chapter in chapters if chapter in self.markdown]
                whole.content = book.bound([whole.content, *parts])

    def on_post_page(self, output: str, /, *, page: Page, config: MkDocsConfig) -> str:
        return self._finish(output, get_relative_url(".", page.url).rstrip("/") + "/")

    def on_post_template(self, output_content: str, /, *, template_name: str, config: MkDocsConfig) -> str:
        return self._finish(output_content, urlsplit(config.site_url or "/").path)

    @event_priority(-100)  # after search has written its index
    def on_post_build(self, *, config: MkDocsConfig) -> None:
        self.links.stop()
        site = Path(config.site_dir)
        if self.settings.offline:
            offline.write_app_manifest(site, config.site_name, self.bundle.static)
            offline.write_service_worker(site, english=config.theme.get("language", "en") == "en")
        else:
            offline.retire_service_worker(site)

    def on_build_error(self, *, error: Exception) -> None:
        if hasattr(self, "links"):
            self.links.stop()
        if isinstance(error, PluginError):
            annotate("error", str(error), self.root)

    def _finish(self, output: str, root: str) -> str:
        output = with_head(output, root, self.bundle, self.settings)
        before, end, after = output.rpartition("</article>")
        return f"{before}<roller-offline></roller-offline>{end}{after}" if end and self.settings.offline else output


def load_as_mkdocs_does(file: ConfigFile, path: Path) -> Publication:
    """Refuses whatever would stop a build before its first page, with the line where MkDocs gives none."""
    config = MkDocsConfig(config_file_path=str(path.absolute()))
    try:
        with path.open("rb") as opened:
            config.load_file(opened)
    except MkDocsException as error:
        raise file.mistake(1, str(error.message)) from None
    errors, warnings = config.validate()
    for key, complaint in (*errors, *warnings):
        raise file.refused(key, str(complaint), [name for name, _ in MkDocsConfig._schema])
    if not isinstance(plugin := config.plugins.get("roller"), RollerPlugin):
        raise file.mistake(file.line_of("plugins"), "roller is not among the plugins. Under plugins:, add - roller")
    return plugin.publication(config)

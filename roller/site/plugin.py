"""The MkDocs plugin. It connects the extension, the bundle and the settings to MkDocs' events."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from mkdocs.config.base import LegacyConfig
from mkdocs.config.config_options import ExtraScriptValue
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError
from mkdocs.plugins import BasePlugin, event_priority, get_plugin_logger
from mkdocs.structure.files import File, Files, InclusionLevel
from mkdocs.structure.pages import Page
from mkdocs.utils import get_relative_url
from mkdocs.utils.meta import get_data

from roller.declared.folders import GameFolder
from roller.errors import RollerError
from roller.games import built_in
from roller.site import book, host_files, navigation, offline
from roller.site.bundle import build_bundle
from roller.site.extension import RollerExtension
from roller.site.head import with_head
from roller.site.page import PageContext
from roller.site.runtime.archives import can_compile
from roller.site.settings import read_settings

log = get_plugin_logger(__name__)


@contextmanager
def _without_traceback() -> Iterator[None]:
    try:
        yield
    except RollerError as error:
        raise PluginError(str(error)) from None


class RollerPlugin(BasePlugin[LegacyConfig]):  # type: ignore[no-untyped-call]
    serving = False

    def load_config(self, options: dict[str, Any], config_file_path: str | None = None) -> Any:
        """The options are checked in `on_config`, which can name a mistake's line and suggest a spelling."""
        self.options = options
        return super().load_config({}, config_file_path)

    def on_startup(self, *, command: str, dirty: bool) -> None:
        self.serving = command == "serve"

    @_without_traceback()
    def on_config(self, config: MkDocsConfig) -> None:
        self.settings = read_settings(self.options, Path(config.config_file_path), built_in())
        if self.serving:  # a saved copy would hide the next edit
            self.settings = self.settings._replace(offline=False)
        self.bundle = build_bundle(self.settings.pyodide_dir)
        if not can_compile():
            log.info("Shipping Python source, which starts more slowly. Build on Python 3.14 to precompile it.")
        self.extension = RollerExtension()
        config.markdown_extensions.append(self.extension)  # type: ignore[arg-type]
        script = ExtraScriptValue(f"{self.bundle.static}main.js")
        script.type = "module"
        config.extra_javascript.append(script)
        config.extra_css.insert(0, f"{self.bundle.static}roller.css")

    @_without_traceback()
    def on_files(self, files: Files, /, *, config: MkDocsConfig) -> None:
        self.docs = Path(config.docs_dir)
        host_files.check_house_rules(self.docs)
        for file in files:
            if _folder(file) in self.settings.hidden:
                file.inclusion = InclusionLevel.EXCLUDED
        self.glossaries, self.folders = {}, {}
        for slug in self.settings.published:
            chapters = {
                name: self._read(each) for name in book.CHAPTERS if (each := files.src_uris.get(f"{slug}/{name}"))
            }
            self.glossaries[slug] = host_files.abbreviations(chapters.get("glossary.md", ""))
            game, front = self.settings.games.game(slug), get_data(chapters.get("index.md", ""))[1]
            looks = (str(front.get(key) or "") for key in ("colour", "emblem"))
            held = (f"{slug}/{name}.md" for name in ("index", "rules", "play", "reference"))
            self.folders[slug] = GameFolder(slug, slug, game.title, game.pitch, *looks, *held)  # type: ignore[arg-type]
            if "rules.md" in chapters:
                content = book.printable(list(chapters.values()))
                files.append(File.generated(config, f"{slug}/{navigation.PRINT_PAGE}", content=content))
        if config.nav:
            pages = [file.src_uri for file in files.documentation_pages()]
            config.nav = navigation.completed(config.nav, pages, self.settings)
        self.paths = [file.src_uri for file in files if file.inclusion.is_included() and not file.generated_by]
        for path, asset in self.bundle.files.items():
            files.append(File.generated(config, path, content=asset))

    @_without_traceback()
    def on_page_read_source(self, /, *, page: Page, config: MkDocsConfig) -> str:
        return self._read(page.file)

    def on_page_markdown(self, markdown: str, /, *, page: Page, config: MkDocsConfig, files: Files) -> str:
        def link(path: str) -> str:
            if not (target := files.get_file_from_path(path)):
                raise RollerError(f"This block links to {path}, which is missing. Add it, or hide that game.")
            return target.url_relative_to(page.file)

        printed = bool(page.meta.get("printed"))
        lines = self._read(page.file).splitlines()
        self.extension.page = PageContext(
            self.settings,
            self._name(page.file),
            lines,
            printed,
            link,
            PluginError,
            page.file.src_uri,
            self.paths,
            lambda path: self._read(files.src_uris[path]),
            lambda *note: log.info("%s, line %d: %s", *note),
            self.folders,
        )
        page.meta["game"] = self.extension.page.game
        folder = _folder(page.file)
        if folder in self.settings.published:
            _name_game(page, self.settings.games.game(folder).title)
        elif folder == host_files.HOUSE_RULES:
            page.meta.setdefault("tags", ["House rule"])
        hover = "abbr" in config.markdown_extensions and not printed and page.file.name != "glossary"
        return f"{markdown}\n{self.glossaries.get(folder, '')}" if hover else markdown

    def on_page_content(self, html: str, /, *, page: Page, config: MkDocsConfig, files: Files) -> str:
        return book.unlinked(html, page.url, self.settings.hidden)

    def on_post_page(self, output: str, /, *, page: Page, config: MkDocsConfig) -> str:
        return self._finish(output, get_relative_url(".", page.url).rstrip("/") + "/")

    def on_post_template(self, output_content: str, /, *, template_name: str, config: MkDocsConfig) -> str:
        return self._finish(output_content, urlsplit(config.site_url or "/").path)

    @event_priority(-100)  # after search has written its index
    def on_post_build(self, *, config: MkDocsConfig) -> None:
        site = Path(config.site_dir)
        if self.settings.offline:
            offline.write_app_manifest(site, config.site_name, self.bundle.static)
            offline.write_service_worker(site, english=config.theme.get("language", "en") == "en")
        else:
            offline.retire_service_worker(site)

    def _finish(self, output: str, root: str) -> str:
        output = with_head(output, root, self.bundle, self.settings)
        before, end, after = output.rpartition("</article>")
        return f"{before}<roller-offline></roller-offline>{end}{after}" if end and self.settings.offline else output

    def _name(self, file: File) -> str:
        return f"{self.docs.name}/{file.src_uri}"

    def _read(self, file: File) -> str:
        if file.generated_by or not file.abs_src_path:
            return file.content_string
        return host_files.read_source(Path(file.abs_src_path), self._name(file))


def _name_game(page: Page, game: str) -> None:
    """Every game has a "Rules". Material shows a page's tags on its search hits, and this title in the header."""
    page.meta.setdefault("tags", [game])
    if title := page.meta.get("title"):
        page.title = page.title  # the navigation keeps the short one
        page.meta["title"] = f"{game}: {title}"


def _folder(file: File) -> str:
    return file.src_uri.partition("/")[0]

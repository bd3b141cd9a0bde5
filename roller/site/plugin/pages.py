"""Converts one publication's pages to HTML, through MkDocs' own `Page`."""

import re
from dataclasses import replace
from functools import partial
from html import unescape

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files
from mkdocs.structure.pages import Page
from mkdocs.utils.meta import get_data

from roller.book.layout import HOUSE_RULES
from roller.book.pages.numbered_text import NumberedText
from roller.book.pages.page import read_page
from roller.book.privacy.secret_addresses import redact_secret_addresses
from roller.errors import RollerError
from roller.site import navigation, printing
from roller.site.drawing.secrets import SECRET_BOX
from roller.site.extension import RollerExtension
from roller.site.page import PageContext
from roller.site.plugin.loading import in_theme
from roller.site.publication import Publication
from roller.site.theme import look
from roller.site.theme.page_settings import theme_settings

_ANCHOR = re.compile(r"""\s(?:id|name)=["']?((?<=")[^"]+|[^\s"'>]+)""")


class PageConverter:
    """The steps of one page: `source`, then `prepare`, then MkDocs renders it with the extension, then `finish`."""

    def __init__(
        self, site: Publication, extension: RollerExtension, config: MkDocsConfig, *, is_preview: bool = False
    ) -> None:
        self.is_preview = is_preview
        self.site = site
        self.extension = extension
        self.config = config

    def source(self, path: str) -> str:
        """A page's filtered text, for MkDocs and its other plugins. A blank first line says it has no front matter."""
        front, body, _ = self.site.vault.page(path).text
        with_front_matter = f"---\n{front.text}\n---\n{body.text}"
        if self.site.draws(path) or (front.text and not get_data(with_front_matter)[1]):
            return f"\n{body.text}"  # MkDocs would print front matter that it cannot read
        return with_front_matter if front.text else body.text

    def prepare(self, page: Page, markdown: str, files: Files) -> str:
        """Tells the extension and the theme about the page, and returns the Markdown to render."""
        path = page.file.src_uri
        markdown = redact_secret_addresses(markdown)  # another plugin may have made or changed the page
        context = self._context(page, files, markdown)
        self.extension.page = context
        if self.site.draws(path):
            page.meta = {**page.meta, **theme_settings(context, partial(in_theme, self.config))}
            context.printed = bool(page.meta.get("printed"))
            source = context.source
            if markdown.strip() != source.text.body.text.strip():
                text = source.text._replace(body=NumberedText.starting_at(1, markdown), secret_lines=frozenset())
                context.source = read_page(path, source.file, text)
            if not markdown.strip():
                markdown = "<!---->"  # or MkDocs would skip the page, which still has its title
        page.meta["look"] = look.page_style(context)
        if self.site.is_secret_page(path):
            page.meta["status"] = "secret"  # Material marks it in the menu
        if game := context.game:
            page.meta["game"] = game
            if path in (game.play, game.screen) and path not in game.rule_pages.values():
                page.meta.setdefault("hide", ["toc"])  # the sheet and the log need that column
            own_tags = context.source.front.words("tags") if "material/tags" in self.config.plugins else []
            tags = own_tags or ["House rule" if game.slug == HOUSE_RULES else game.title]
            page.meta["tags"] = list(map(navigation.escape_title, tags))
        return markdown

    def _context(self, page: Page, files: Files, markdown: str = "") -> PageContext:
        def link(path: str) -> str:
            if not (target := files.get_file_from_path(path)):
                raise RollerError(f"This block links to {path}, which is missing. Add it, or hide that game.")
            return target.url_relative_to(page.file)

        return replace(self.site.context(page.file.src_uri, markdown), link=link, is_preview=self.is_preview)

    def finish(self, page: Page, html: str) -> None:
        """Settles a rendered page's anchors, contents and title."""
        path = page.file.src_uri
        # MkDocs misses the anchors that are added late, such as a calculator's.
        page.present_anchor_ids = set(map(unescape, _ANCHOR.findall(html)))
        if self.site.draws(path) and len(page.toc.items) > 1 and page.toc.items[0].level == 1:
            page.toc.items[0].children += page.toc.items[1:]  # Material lists only what is under the first title
            del page.toc.items[1:]
        # Every game has a "Rules". Material shows this title in the header, and the navigation keeps the short one.
        game = self.site.game_at(path)
        own = page.meta.get("title")
        page.title = page.title  # or it would follow the one that is set below
        if (
            game
            and game.slug != HOUSE_RULES
            and self.site.vault.is_rulebook
            and own != navigation.escape_title(game.title)
        ):
            page.meta["title"] = f"{navigation.escape_title(game.title)}: {own}"
        elif self.site.draws(path) and not self.site.vault.page(path).front.text("title"):
            del page.meta["title"]

    def add_chapters(self, files: Files) -> None:
        """Fills each printable book and GM's screen with the pages that it repeats."""
        for path, chapters in self.site.chapters.items():
            whole = files.src_uris[path].page
            if whole and whole.content:
                converted = [self._chapter(chapter, whole, files) for chapter in chapters]
                join = printing.as_book if whole.meta.get("printed") else printing.as_sections
                whole.content = join(whole.content, converted)

    def _chapter(self, path: str, whole: Page, files: Files) -> printing.Chapter:
        """Converts a page from where it lies, but for the address of the page that it joins, so that its links hold."""
        file = File(path, self.config.docs_dir, "", self.config.use_directory_urls, dest_uri=whole.file.dest_uri)
        page = Page(None, file, self.config)
        page.markdown = path  # any text will do, since the extension draws the page's tree
        is_printed = bool(whole.meta.get("printed"))
        self.extension.page = replace(self._context(page, files), printed=is_printed)
        page.render(self.config, files)
        html = page.content or ""
        if not is_printed:
            html = printing.as_subsection(html)
        if self.site.is_secret_page(path):
            html = f'<div class="{SECRET_BOX}">{html}</div>'
        return printing.Chapter(
            files.src_uris[path].url_relative_to(whole.file), self.site.vault.page(path).title, html
        )

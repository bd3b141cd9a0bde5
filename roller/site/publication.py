"""What one build publishes: a compiled book under its settings, with the pages that are made for it."""

import json
import re
from collections.abc import Iterable
from typing import Any

from roller.book.book import Book
from roller.book.games import GameFolder
from roller.book.links import links_of
from roller.book.page import PAGE_ENDINGS, Audience, Page
from roller.book.vault import HOUSE_RULES, Vault, leaks_in
from roller.errors import RollerError, listed
from roller.games import built_in
from roller.mechanics.game import Game
from roller.mechanics.numbers import counted
from roller.play.catalogue import Catalogue, GameListing
from roller.site import navigation, printing
from roller.site.attachments import published_attachments
from roller.site.config.config_file import ConfigFile
from roller.site.config.settings import read_settings
from roller.site.glossary import Glossary, read_glossary
from roller.site.navigation import Nav
from roller.site.page import PageContext
from roller.site.parts.play import SCREEN_OPENING, SCREEN_PAGE
from roller.site.reporting import Reporter

_MOST_PAGES_IN_FULL = 80


class Publication:
    """Refuses a mistake in the settings, or in a published game's rules or sheet. Paths start under docs/.

    `theme` has the texts of the site's own templates and stylesheets, which may use attachments too.
    """

    def __init__(
        self, file: ConfigFile, options: dict[str, Any], vault: Vault, nav: Nav | None, theme: Iterable[str] = ()
    ) -> None:
        file.check(whole=False)
        settings_text = re.sub(r"(?m)(^| )#.*", "", file.text)  # no comment is published
        for line, what, advice in leaks_in(settings_text):
            raise file.mistake(line, f"{what} is no setting. {advice}")
        self.file, self.vault, self.book = file, vault, Book(vault)
        self.reporter = Reporter(file.path.parent, vault.file)
        sources = self.book.sources
        in_nav = {path.partition("/")[0] for path in navigation.paths_in(nav)} | {HOUSE_RULES}
        kept = [slug for slug, each in sources.items() if each.name in in_nav and not each.ours]
        self.settings = read_settings(options, file, self.book.games, kept)
        vault.hidden = {sources[slug].name for slug in self.settings.hidden if slug in sources}
        self.folders: dict[str, GameFolder] = {}
        self.pages: dict[str, list[str]] = {}  # each game's, in order
        self.chapters: dict[str, list[str]] = {}  # the pages whose content follows that of a book or a GM's screen
        self.glossaries: dict[str, Glossary] = {}
        for slug in self.settings.hidden:
            self._set_aside(slug)
        for slug in self.settings.published:
            if slug in sources and sources[slug].pages:
                self._add(slug)
        self.attachments = published_attachments(vault, self._linked_files(), [settings_text, *theme])
        for note in vault.notes(self.attachments):
            self.reporter.add(note)

    @property
    def is_large(self) -> bool:
        """Whether each page should carry only its own part of the navigation, at the price of a tap to open another."""
        return self.vault.is_rulebook and len(self.vault.pages) > _MOST_PAGES_IN_FULL

    def draws(self, path: str) -> bool:
        """Whether the book's reading of a page is the one that is published."""
        return self.vault.has(path) and self.vault.is_ours(path)

    def context(self, path: str, markdown: str = "") -> PageContext:
        """The site builder still has to say where pages end up. `markdown` is for a page that another plugin made."""
        game = self.game_at(path)
        is_glossary = path.lower().endswith("/glossary.md")
        return PageContext(
            self.settings._replace(games=Catalogue(self.book.listings, game.slug if game else "")),
            self.book,
            self.vault.page(path) if self.vault.has(path) else Page(path, path, markdown, Audience.OWNER),
            self.folders,
            self.glossaries[game.slug] if game and not is_glossary else Glossary(),
            report=(lambda _: None) if path in self.vault.made else self.reporter.add,
        )

    def _linked_files(self) -> set[str]:
        """Reports the links that lead nowhere. MkDocs does that for a page that is not ours."""
        linked = set()
        for page in map(self.vault.page, self.vault.pages):
            is_ours = page.audience is not Audience.OWNER
            facts = page.properties.facts(game.facts) if (game := self.game_at(page.path)) else ()
            for link, note in links_of(self.book, page, facts) if is_ours or self.folders else ():
                linked |= {link.path} if link.has_file else set()
                if note and is_ours:
                    self.reporter.add(note)
        return linked

    def report_pages(self) -> None:
        """Call this once they are drawn."""
        for page in map(self.vault.page, filter(self.vault.is_ours, self.vault.pages)):
            for note in page.notes():
                self.reporter.add(note)

    def kept_back(self) -> str:
        """How much is private, in words that give none of it away. Empty if nothing is."""
        vault = self.vault
        files = [path for path in vault.linkable if path.partition("/")[0] not in vault.hidden]
        pages = {path for path in files if path.endswith(PAGE_ENDINGS)}
        counts = {
            "private page": len(pages - {*vault.pages, *vault.made}),
            "private part": sum(len(vault.page(path).published.cut) for path in vault.pages),
            "attachment": len({*files} - pages - self.attachments),
        }
        return listed(counted(count, what) for what, count in counts.items() if count)

    def _set_aside(self, slug: str) -> None:
        """Hiding a game is also the way to publish while it is still broken."""
        try:
            self.book.games.game(slug)
        except RollerError:
            self.book.listings[slug] = built_in().listings.get(slug) or GameListing(lambda: Game(slug, slug))

    def _add(self, slug: str) -> None:
        source = self.book.sources[slug]
        self.book.games.game(slug)
        self.book.games.has_sheet(slug)
        game = source.folder()
        pages = navigation.in_order(
            game,
            [path for path, page in source.pages.items() if not self.book.index.redirect(page)] or list(source.pages),
            self.vault,
        )
        game = game._replace(home=game.home or self._add_front_page(game, pages))
        if self._make(printable := f"{game.name}/{printing.PRINT_PAGE}", printing.OPENING):
            self.chapters[printable] = [page for page in pages if printing.is_chapter(source.pages[page], game)]
        is_played = game.play or (self.vault.is_rulebook and slug != HOUSE_RULES)
        if is_played and not game.screen and self._make(screen := f"{game.name}/{SCREEN_PAGE}", SCREEN_OPENING):
            game = game._replace(screen=screen)
        if game.screen and game.reference not in ("", game.screen):
            self.chapters[game.screen] = [game.reference]
        made = [page for page in self.vault.made if page in (printable, game.screen, game.home)]
        self.folders[slug], self.pages[slug] = game, navigation.in_order(game, [*pages, *made], self.vault)
        glossary = next((page for page in pages if page.lower() == f"{game.name.lower()}/glossary.md"), None)
        self.glossaries[slug] = read_glossary(source.pages[glossary].tree) if glossary else Glossary()

    def _add_front_page(self, game: GameFolder, pages: list[str]) -> str:
        """Gives the page that the game's card opens: its only one, or else the list of them all."""
        if not self.vault.is_rulebook or f"{game.name}.md" in self.vault.pages:
            return pages[0]
        self._make(front := f"{game.name}/index.md", navigation.contents_page(game, pages, self.vault))
        return front if len(pages) > 1 else pages[0]

    def _make(self, page: str, content: str) -> bool:
        """A host's own page at that address is left in its place."""
        stem = page.removesuffix(".md").lower()
        if free := not {f"{stem}.md", f"{stem}/index.md", f"{stem}/readme.md"} & {
            each.lower() for each in self.vault.pages
        }:
            self.book.add_page(page, content)
        return free

    def games_json(self) -> bytes:
        """The published games' blocks, for the browser, and those of a hidden game whose rules their sheets use."""
        sources = self.book.sources
        written = {slug: sources[slug].written() for slug in self.folders}
        sheets = json.dumps([game["sheet"] for game in written.values() if game], ensure_ascii=False).lower()
        for slug in self.settings.hidden:
            if slug in sources and any(f'"{name}.' in sheets for name in (slug, sources[slug].name.lower())):
                written[slug] = sources[slug].written()
        return json.dumps({slug: game for slug, game in written.items() if game}, separators=(",", ":")).encode()

    def game_at(self, path: str) -> GameFolder | None:
        return next((game for game in self.folders.values() if path.startswith(f"{game.name}/")), None)

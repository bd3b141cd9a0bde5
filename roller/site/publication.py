"""One edition of the site: a compiled book under its settings, with the pages that are generated for it."""

import json
from collections.abc import Iterable, Iterator
from copy import copy
from dataclasses import replace
from functools import cached_property

from roller.book.book import Book
from roller.book.diagnostics import Note
from roller.book.games import GameFolder
from roller.book.layout import top_folder
from roller.book.linking.dead_links import followed_links
from roller.book.linking.index import Link
from roller.book.pages.fences import is_base_file
from roller.book.pages.page import Page, PageText
from roller.book.vault import Vault
from roller.site import navigation
from roller.site.attachments import published_attachments
from roller.site.config.settings import Settings
from roller.site.generated_pages import plan_game
from roller.site.glossary import Glossary, read_glossary
from roller.site.page import PageContext
from roller.site.parts.lists import lists_of
from roller.site.reporting import Reporter

_MOST_PAGES_WITH_WHOLE_MENU = 80


class Publication:
    """One audience's book, with its games, generated pages and attachments.

    Refuses a mistake in a published game's rules or sheet. Paths start under docs/.

    `texts_that_name_files` are those of the settings and the theme, which may use attachments too. The GM's edition
    is also given the one `for_players`, to tell what is secret.
    """

    def __init__(
        self,
        vault: Vault,
        settings: Settings,
        texts_that_name_files: Iterable[str],
        reporter: Reporter,
        for_players: "Publication | None" = None,
    ) -> None:
        self._for_players = for_players
        outline = Book(vault)  # it compiles no rule, so it is cheap to make twice
        slugs = [slug for slug in settings.published if slug in outline.sources]
        plans = {slug: plan_game(outline, slug) for slug in slugs}
        generated = {path: text for plan in plans.values() for path, text in plan.generated.items()}
        self.vault = replace(vault, generated=generated)
        self.book: Book = Book(self.vault, for_players.book if for_players else None)
        self.reporter = reporter
        for slug in slugs:  # compiling raises any mistake now, and fills each sheet's notes
            self.book.games.game(slug)
            self.book.games.has_sheet(slug)
        self.settings = settings.for_games(self.book.games)
        self.folders = {slug: plan.folder for slug, plan in plans.items()}
        self.pages = {slug: navigation.in_order(plan.folder, plan.pages, self.vault) for slug, plan in plans.items()}
        self.chapters = {path: pages for plan in plans.values() for path, pages in plan.chapters.items()}
        self._games_by_folder = {game.name: game for game in self.folders.values()}
        self._glossaries = {slug: self._glossary_of(slug) for slug in slugs}
        self._texts_that_name_files = texts_that_name_files

    @cached_property
    def attachments(self) -> set[str]:
        """The files besides pages that something uses. The GM's build need not find the players'."""
        linked = (link.path for links in self._links.values() for link, _ in links if link.has_file)
        pages = (*self.vault.pages, *self.vault.generated)
        pictures = (picture for path in pages for picture in self._listed_pictures(path))
        used = published_attachments(self.vault, [*linked, *pictures], self._texts_that_name_files)
        return {path for path in used if not is_base_file(path)}

    @cached_property
    def _links(self) -> dict[str, list[tuple[Link, Note | None]]]:
        return {path: list(self._links_of(path)) for path in self.vault.pages}

    def with_page(self, vault: Vault, path: str) -> "Publication":
        """A copy for drawing one page that only this other `vault` has. Its `attachments` are those of that page."""
        other = copy(self)
        other.vault = replace(
            vault, generated={name: text for name, text in self.vault.generated.items() if name != path}
        )
        other.book = Book(other.vault)
        other.settings = self.settings._replace(games=other.book.games)
        linked = {link.path for link, _ in other._links_of(path) if link.has_file and not link.is_page}
        other.attachments = {each for each in linked if not is_base_file(each)} | other._listed_pictures(path)
        return other

    def _glossary_of(self, slug: str) -> Glossary:
        for path in self.pages[slug]:
            if path.lower() == f"{self.folders[slug].name.lower()}/glossary.md":
                return read_glossary(self.vault.page(path).tree)
        return Glossary()

    def _links_of(self, path: str) -> Iterator[tuple[Link, Note | None]]:
        game = self.game_at(path)
        return followed_links(self.book.index, self.vault.page(path), game.facts if game else ())

    def _listed_pictures(self, path: str) -> set[str]:
        """The pictures in a page's lists, which no link of its own names."""
        listings = lists_of(self.book).on_page(self.vault.page(path))
        return {picture for listing in listings for picture in listing.pictures()}

    @property
    def is_large(self) -> bool:
        """Whether each page should carry only its own part of the navigation, at the price of a tap to open another."""
        return self.vault.is_rulebook and len(self.vault.pages) > _MOST_PAGES_WITH_WHOLE_MENU

    def is_secret_page(self, path: str) -> bool:
        """Whether players lack this page. A generated one counts too, such as a secret folder's list."""
        if not self._for_players or not self.vault.has(path):
            return False
        return not (self._for_players.vault.has(path) and self.vault.is_public(path))

    def draws(self, path: str) -> bool:
        """Whether we draw this page, rather than MkDocs."""
        return self.vault.has(path) and self.vault.is_native(path)

    def game_at(self, path: str) -> GameFolder | None:
        return self._games_by_folder.get(top_folder(path))

    def context(self, path: str, markdown: str = "") -> PageContext:
        """What the extension needs to draw the page at `path`.

        The site builder still has to say where pages end up. `markdown` is for a page that another plugin made.
        """
        game = self.game_at(path)
        is_glossary = path.lower().endswith("/glossary.md")
        return PageContext(
            self.settings,
            self.book,
            self.vault.page(path) if self.vault.has(path) else Page(path, path, PageText.of(markdown)),
            self.folders,
            self._glossaries[game.slug] if game and not is_glossary else Glossary(),
            is_native=self.draws(path),
            report=(lambda _: None) if path in self.vault.generated else self.reporter.add,
        )

    def notes(self) -> Iterator[Note]:
        """What is wrong in the pages that we draw. MkDocs checks the links of the others."""
        for path in filter(self.vault.is_native, self.vault.pages):
            yield from self.vault.page(path).notes()
            yield from (note for _, note in self._links[path] if note)
        for slug, game in self.folders.items():
            yield from self.book.entries.patterns_of(game.name).notes
            yield from self.book.sources[slug].sheet_book.notes

    @cached_property
    def games_json(self) -> bytes:
        """The hosts' games, from which the browser builds them."""
        return json.dumps(self.book.for_the_browser(list(self.folders)), separators=(",", ":")).encode()

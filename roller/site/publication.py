"""What one build publishes: a project's games under its settings, with their pages."""

import json
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

from roller.declared.folders import GameFolder
from roller.declared.project import HOUSE_RULES, Project
from roller.errors import RollerError
from roller.games import built_in
from roller.mechanics.game import Game
from roller.play.catalogue import Catalogue, Listing
from roller.site import book, navigation
from roller.site.glossary import abbreviations
from roller.site.navigation import Nav
from roller.site.page import PageContext
from roller.site.play_parts import SCREEN_OPENING, SCREEN_PAGE
from roller.site.settings import read_settings
from roller.site.slips import host_files
from roller.site.slips.config_file import ConfigFile
from roller.site.slips.reporting import Reporter

_MOST_PAGES_IN_FULL = 80


class Publication:
    """Refuses a mistake in the settings, or in a published game's rules or sheet. Paths start under docs/."""

    def __init__(
        self,
        file: ConfigFile,
        options: dict[str, Any],
        docs: Path,
        nav: Nav | None,
        excluded: Callable[[str], bool],
        reporter: Reporter,
    ) -> None:
        file.check(whole=False)
        for line in host_files.lines_with_webhooks(re.sub(r"(?m)(^| )#.*", "", file.text)):  # no comment is published
            raise file.mistake(line, f"A webhook's address is no setting. {host_files.LEAKED}")
        self.file, self.reporter = file, reporter
        self.project = project = Project(docs, excluded, rulebook=options.get("games") is not None)
        listed = {path.partition("/")[0] for path in navigation.paths_in(nav)} | {HOUSE_RULES}
        kept = [slug for slug, each in project.readers.items() if each.name in listed and not each.ours]
        self.settings = read_settings(options, file, project.games, kept)
        self.hidden_folders = {project.readers[slug].name for slug in self.settings.hidden if slug in project.readers}
        self.folders: dict[str, GameFolder] = {}
        self.pages: dict[str, list[str]] = {}  # each game's, in order
        self.generated: dict[str, str] = {}
        self.chapters: dict[str, list[str]] = {}  # the pages whose content follows that of a book or a GM's screen
        self.glossaries: dict[str, str] = {}
        for slug in self.settings.hidden:
            self._set_aside(slug)
        for slug in self.settings.published:
            if slug in project.readers:
                self._add(slug)
        for path, message in host_files.pages_lost(filter(self._may_be_a_page, project.paths)):
            self.note(path, 1, message)
        for path in project.pages:
            for line in host_files.lines_with_webhooks(project.read(path)):
                self.note(path, line, f"A webhook's address is left out of the site. {host_files.LEAKED}")

    @property
    def is_large(self) -> bool:
        """Whether each page should carry only its own part of the navigation, at the price of a tap to open another."""
        return self.project.is_rulebook and len(self.project.pages) > _MOST_PAGES_IN_FULL

    def context(self, path: str) -> PageContext:
        """The site builder still has to say where pages end up."""
        game = self.game_at(path)
        return PageContext(
            self.settings._replace(games=Catalogue(self.project.listings, game.slug if game else "")),
            self.name(path),
            self.source(path).split("\n"),
            path=path,
            read=self.source,
            report=lambda _, line, message: self.note(path, line, message),
            folders=self.folders,
        )

    def _may_be_a_page(self, path: str) -> bool:
        return bool(self.game_at(path)) or (self.project.is_rulebook and "/" not in path and path in self.project.pages)

    def _set_aside(self, slug: str) -> None:
        """Hiding a game is also the way to publish while it is still broken."""
        try:
            self.project.games.game(slug)
        except RollerError:
            self.project.listings[slug] = built_in().listings.get(slug) or Listing(lambda: Game(slug, slug))

    def _add(self, slug: str) -> None:
        reader = self.project.readers[slug]
        self.project.games.game(slug)
        self.project.games.has_sheet(slug)
        game = reader.folder()
        pages = navigation.in_order(game, reader.pages)
        game = game._replace(home=game.home or self._add_front_page(game, pages))
        if self._generate(printable := f"{game.name}/{book.PRINT_PAGE}", book.OPENING):
            self.chapters[printable] = [page for page in pages if book.is_chapter(page, self.source(page), game)]
        is_played = game.play or (self.project.is_rulebook and slug != HOUSE_RULES)
        if is_played and not game.screen and self._generate(screen := f"{game.name}/{SCREEN_PAGE}", SCREEN_OPENING):
            game = game._replace(screen=screen)
        if game.screen and game.reference not in ("", game.screen):
            self.chapters[game.screen] = [game.reference]
        made = [page for page in self.generated if page in (printable, game.screen, game.home)]
        self.folders[slug], self.pages[slug] = game, navigation.in_order(game, [*pages, *made])
        glossary = next((page for page in pages if page.lower() == f"{game.name.lower()}/glossary.md"), None)
        self.glossaries[slug] = abbreviations(self.source(glossary)) if glossary else ""

    def _add_front_page(self, game: GameFolder, pages: list[str]) -> str:
        """Gives the page that the game's card opens: its only one, or else the list of them all."""
        if not self.project.is_rulebook or f"{game.name}.md" in self.project.pages:
            return pages[0]
        self._generate(front := f"{game.name}/index.md", navigation.contents_page(game, pages, self.source))
        return front if len(pages) > 1 else pages[0]

    def _generate(self, page: str, content: str) -> bool:
        """A host's own page at that address is left in its place."""
        stem = page.removesuffix(".md").lower()
        if free := not {f"{stem}.md", f"{stem}/index.md"} & {each.lower() for each in self.project.pages}:
            self.generated[page] = content
        return free

    def games_json(self) -> bytes:
        """The published games' blocks, for the browser, and those of a hidden game whose rules their sheets use."""
        readers = self.project.readers
        written = {slug: readers[slug].written() for slug in self.folders}
        sheets = json.dumps([game["sheet"] for game in written.values() if game], ensure_ascii=False).lower()
        for slug in self.settings.hidden:
            if slug in readers and any(f'"{name}.' in sheets for name in (slug, readers[slug].name.lower())):
                written[slug] = readers[slug].written()
        return json.dumps({slug: game for slug, game in written.items() if game}, separators=(",", ":")).encode()

    def game_at(self, path: str) -> GameFolder | None:
        return next((game for game in self.folders.values() if path.startswith(f"{game.name}/")), None)

    def forgives(self, path: str) -> bool:
        """Outside the games of a site that is not a rulebook, MkDocs stays as strict as its owner has it."""
        return self.project.is_rulebook or self.game_at(path) is not None

    def source(self, path: str) -> str:
        return self.generated.get(path) or (self.project.read(path) if path in self.project.pages else "")

    def name(self, path: str) -> str:
        return f"{self.project.docs.name}/{path}"

    def note(self, path: str, line: int, message: str) -> None:
        if path not in self.generated:  # which only repeat pages that have had their say
            self.reporter.add(self.name(path), line, message)

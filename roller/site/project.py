"""A rulebook's folder under its settings. It is the last place in a build that can reach the unfiltered files."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property, partial
from typing import Any

from roller.book.book import Book
from roller.book.diagnostics import Note
from roller.book.layout import HOUSE_RULES, top_folder
from roller.book.privacy.audience import GM, PLAYERS, Audience
from roller.book.privacy.filter import PrivacyFilter
from roller.book.privacy.report import PrivacyReport
from roller.book.privacy.secret_addresses import secret_addresses_in
from roller.book.source_files import SourceFiles
from roller.book.vault import Vault, VaultSettings
from roller.declared.names import slug
from roller.mechanics.game import Game
from roller.play.catalogue import Catalogue, GameListing
from roller.site.config.config_file import ConfigFile
from roller.site.config.settings import read_settings
from roller.site.navigation import Nav, paths_in
from roller.site.publication import Publication
from roller.site.reporting import Reporter


class Project:
    """A rulebook's files and settings, which give a `Publication` for each audience.

    Refuses a mistake in the plugin's `options`, which are written in `config_file`.

    `theme_texts` are those of the site's own templates and stylesheets, which may use attachments too.
    """

    def __init__(
        self,
        config_file: ConfigFile,
        options: dict[str, Any],
        files: SourceFiles,
        vault_settings: VaultSettings,
        nav: Nav | None,
        theme_texts: Iterable[str] = (),
    ) -> None:
        config_file.check(whole=False)
        settings_text = re.sub(r"(?m)(^| )#.*", "", config_file.text)  # no comment is published
        for line, name, advice in secret_addresses_in(settings_text):
            raise config_file.mistake(line, f"{name} is no setting. {advice}")
        self.config_file = config_file
        self.reporter = Reporter(config_file.path.parent, files.label)
        self._files = files
        self._vault_settings = vault_settings
        self._texts_that_name_files = [settings_text, *theme_texts]

        # The settings may name any game or ruling, secret or not.
        everything = PrivacyFilter(files, GM)
        book = Book(everything.vault(vault_settings))
        in_nav = {HOUSE_RULES, *map(top_folder, paths_in(nav))}
        kept = [game for game, source in book.sources.items() if source.name in in_nav and not source.built_in_game]
        self.settings = read_settings(options, config_file, _with_drafts(book.games, everything), kept)
        self._hidden_folders = [source.name for game, source in book.sources.items() if game in self.settings.hidden]

    @cached_property
    def _players_filter(self) -> PrivacyFilter:
        return PrivacyFilter(self._files, PLAYERS, self._hidden_folders)

    @cached_property
    def for_players(self) -> Publication:
        return Publication(self._vault_for(PLAYERS), self.settings, self._texts_that_name_files, self.reporter)

    @cached_property
    def for_gm(self) -> Publication:
        vault = self._vault_for(GM)
        return Publication(vault, self.settings, self._texts_that_name_files, self.reporter, self.for_players)

    def handout(self, path: str) -> Publication:
        """The players' publication, with this one page more."""
        return self.for_players.with_page(self._vault_for(Audience(handout=path)), path)

    def _vault_for(self, audience: Audience) -> Vault:
        privacy = self._players_filter if audience == PLAYERS else self._players_filter.for_audience(audience)
        return privacy.vault(self._vault_settings)

    @property
    def has_secrets(self) -> bool:
        return self._players_filter.has_secrets

    @property
    def handouts(self) -> list[str]:
        return self._players_filter.handouts

    @property
    def has_loops(self) -> bool:
        """Whether a shortcut in docs/ leads back to itself."""
        return bool(self._files.loops)

    def is_withheld(self, path: str) -> bool:
        """Whether this is a file of the host's that players may not read, or a place in a hidden game."""
        is_private = path in self.all_paths and not self._players_filter.is_readable(path)
        return is_private or path.partition("/")[0] in self._hidden_folders

    @cached_property
    def all_paths(self) -> set[str]:
        return set(self._files.paths)

    def notes(self) -> Iterator[Note]:
        """What the host should know about files that are not published as they are."""
        return self._report.notes()

    def kept_back(self) -> str:
        """How much is private, in words that give none of it away. Empty if nothing is."""
        return self._report.summary()

    @cached_property
    def _report(self) -> PrivacyReport:
        return PrivacyReport(self._players_filter, self.for_players.vault, self.for_players.attachments)


def _with_drafts(games: Catalogue, privacy: PrivacyFilter) -> Catalogue:
    """Adds an empty game for each folder that has only drafts, so that the settings may still name it."""
    folders = {top_folder(path) for path in privacy.page_paths if not privacy.is_readable(path)} - {""}
    drafts = {slug(name): GameListing(partial(Game, slug(name), name)) for name in sorted(folders)}
    return Catalogue({**games.listings, **{game: drafts[game] for game in drafts if game not in games.listings}})

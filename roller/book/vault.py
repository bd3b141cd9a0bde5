"""The files that one audience may read: which are pages, which folders are games, and each page's address."""

import json
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from roller.book.layout import (
    HOUSE_RULES,
    NOT_GAMES,
    file_label,
    folders_above,
    is_front_page,
    is_page,
    stem_of,
    top_folder,
)
from roller.book.pages.bestiary import Bestiary
from roller.book.pages.blocks import Block
from roller.book.pages.page import Page, PageText, read_page
from roller.book.pages.stat_block import base_name_of
from roller.games import built_in_games

_SHOWS_THE_GAMES = re.compile(r"^\s*show: *games\s*$", re.MULTILINE | re.IGNORECASE)


class FilteredFiles(NamedTuple):
    """All that the privacy filter lets through. Asking for any other file is a KeyError.

    Of a game that the settings hide there are only the blocks, since a published game may use its rules.
    """

    name: str
    list_paths: Callable[[], list[str]]
    read_page: Callable[[str], Page]
    may_have_blocks: Callable[[str], bool]
    read_attachment: Callable[[str], str]
    keeps_line_breaks: Callable[[str], bool]
    is_one_obsidian_vault: Callable[[], bool]
    is_public: Callable[[str, range], bool]
    hidden_games: Sequence[str]
    read_hidden_blocks: Callable[[str], list[Block]]


class VaultSettings(NamedTuple):
    """What mkdocs.yml says about the files. Without a site, as on the command line, a page has no address."""

    lists_games: bool = True
    has_site: bool = False
    directory_urls: bool = True


@dataclass(frozen=True, eq=False)
class Vault:
    """A book's files after the privacy filter. `generated` has the Markdown of the pages that the site adds.

    In a rulebook, which is a site that lists its games, every folder of Markdown is a game. In any other site a folder
    has to hold a `roller` block, so that adding the plugin leaves the look of the other pages alone.
    """

    files: FilteredFiles
    settings: VaultSettings
    generated: Mapping[str, str] = field(default_factory=dict)

    @cached_property
    def paths(self) -> list[str]:
        """The host's own files, in order."""
        return self.files.list_paths()

    @cached_property
    def pages(self) -> list[str]:
        """The host's own pages, in order."""
        return list(filter(is_page, self.paths))

    def has(self, path: str) -> bool:
        return path in self.generated or path in self._path_set

    @cached_property
    def _path_set(self) -> set[str]:
        return set(self.paths)

    def page(self, path: str) -> Page:
        if path in self.generated:
            return read_page(path, self.label(path), PageText.of(self.generated[path]))
        page = self.files.read_page(path)
        names = sorted(filter(None, map(base_name_of, page.written_creatures)))
        bases = {name: creature for name in names if (creature := self._bestiary.creature(name))}
        return read_page(path, page.file, page.text, json.dumps(bases)) if bases else page

    @cached_property
    def _bestiary(self) -> Bestiary:
        return Bestiary(map(self.files.read_page, self.pages))

    def is_public(self, path: str, lines: range = range(0)) -> bool:
        """Whether players may read a page too, and find these lines of it the same."""
        return path in self.generated or self.files.is_public(path, lines)

    def label(self, path: str) -> str:
        """What a message calls a file."""
        return file_label(self.files.name, path)

    @cached_property
    def is_rulebook(self) -> bool:
        if self.settings.lists_games:
            return True
        loose_pages = (path for path in self.pages if not top_folder(path) and self.files.may_have_blocks(path))
        return any(_SHOWS_THE_GAMES.search(self.page(path).text.body.text) for path in loose_pages)

    @cached_property
    def games(self) -> dict[str, list[str]]:
        """Each game's folder, with its pages."""
        folders: dict[str, list[str]] = {}
        for page in self.pages:
            if top_folder(page) not in ("", *NOT_GAMES):
                folders.setdefault(top_folder(page), []).append(page)
        expected = (HOUSE_RULES, *built_in_games().slugs)
        return {
            name: pages
            for name, pages in folders.items()
            if self.is_rulebook or name in expected or any(map(self.files.may_have_blocks, pages))
        }

    def game_of(self, path: str) -> str:
        """The name of the game's folder that a file is in, or ""."""
        return top_folder(path) if top_folder(path) in self.games else ""

    def is_native(self, path: str) -> bool:
        """Whether we draw a page. Outside the games of a site that is not a rulebook, MkDocs draws it."""
        return self.is_rulebook or bool(self.game_of(path))

    def first_absent_folder(self, path: str) -> str:
        """The first folder on a path that is not here, or "" if all are."""
        above = (f"{folder}/" for folder in folders_above(path))
        return next((folder for folder in above if folder not in self._folders), "")

    @cached_property
    def _folders(self) -> set[str]:
        return {f"{folder}/" for path in self.paths for folder in folders_above(path)}

    def address(self, path: str) -> str:
        """A file's address from the site's root, not yet quoted."""
        if not is_page(path):
            return path
        built = self.moved.get(path) or self._built_as(path)
        if self.settings.directory_urls and f"/{built}".endswith("/index.html"):
            return built.removesuffix("index.html")
        return built

    def _built_as(self, path: str, suffix: str = "") -> str:
        """Where MkDocs writes a page."""
        folder, slash, name = (path.rpartition(".")[0] + suffix).rpartition("/")
        if name in ("index", "README"):
            return f"{folder}{slash}index.html"
        return f"{folder}{slash}{name}" + ("/index.html" if self.settings.directory_urls else ".html")

    @cached_property
    def moved(self) -> dict[str, str]:
        """Where each page is written that MkDocs would write elsewhere.

        Of pages that would share an address, a folder's index keeps it, and then its README. A readme.md in any letter
        case takes its folder's address if that is free.
        """
        taken = set()
        moved = {}
        native_pages = list(filter(self.is_native, self.pages))
        for path in sorted(native_pages, key=lambda path: (-path.count("/"), "README." in path, path)):
            suffix = ""
            while self._built_as(path, suffix) in taken:
                suffix += "-page"
                moved[path] = self._built_as(path, suffix)
            taken.add(self._built_as(path, suffix))
        for path in filter(is_front_page, native_pages):
            folder_address = path.removesuffix(path.rpartition("/")[2]) + "index.html"
            if folder_address not in taken:
                taken.add(folder_address)
                moved[path] = folder_address
        return moved

    @property
    def former_addresses(self) -> dict[str, str]:
        """For each page that has taken its folder's address, the file at the address that links to it may still use."""
        front_pages = (path for path in self.moved if is_front_page(path) and stem_of(path) not in ("index", "README"))
        return {path: self._built_as(path) for path in front_pages if self.moved[path] != self._built_as(path, "-page")}

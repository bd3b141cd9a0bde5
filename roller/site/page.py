"""What the Markdown extension knows about the page that it is drawing."""

import logging
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from roller.book.book import Book
from roller.book.diagnostics import Cause, Note
from roller.book.games import GameFolder
from roller.book.pages.page import Page
from roller.declared.names import UniqueNames
from roller.play.catalogue import RuleResolver, split_rule_name
from roller.site.config.settings import Settings
from roller.site.glossary import Glossary


@dataclass
class PageContext:
    """What drawing one page needs to know.

    `source` is the page as the book has read it. Paths start under docs/, and `link` turns one into a URL from here.
    `report` takes what is wrong but does not stop a build.
    """

    settings: Settings
    book: Book
    source: Page
    folders: Mapping[str, GameFolder] = field(default_factory=dict)  # the published games, in order, by slug
    glossary: Glossary = field(default_factory=Glossary)
    is_native: bool = True  # whether we draw all of it, rather than MkDocs
    is_preview: bool = False  # under `mkdocs serve`, where the host is the reader
    printed: bool = False
    link: Callable[[str], str] = lambda path: path.removesuffix(".md").removesuffix("index")
    report: Callable[[Note], None] = lambda note: logging.getLogger("roller").warning(
        "Line %d: %s", note.line, note.message
    )
    ids: UniqueNames = field(default_factory=UniqueNames)

    @property
    def path(self) -> str:
        return self.source.path

    @property
    def game(self) -> GameFolder | None:
        """The game whose folder this page is in."""
        return next((each for each in self.folders.values() if self.path.startswith(f"{each.name}/")), None)

    def has_page(self, path: str) -> bool:
        return self.book.vault.has(path)

    def resolver(self) -> RuleResolver:
        """Finds the rules that the page names. Outside a game's folder, its own rules stand in for a game's."""
        source = self.book.source_at(self.path) or self.book.page_as_game(self.source, self.settings.games)
        return source.rules.resolver()

    def is_hidden(self, rule: str) -> bool:
        """Whether a rule's name is that of a game which the settings hide."""
        return split_rule_name(rule)[0] in self.settings.hidden

    def warn(self, cause: Cause, line: int, message: str) -> None:
        """Tell the host, and publish all the same."""
        self.report(Note(cause, self.path, line, message))

    def unique(self, identity: str) -> str:
        """An element id that this page has not used yet."""
        return self.ids.unique(identity)

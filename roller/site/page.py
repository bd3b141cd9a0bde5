"""What the Markdown extension knows about the page that it is converting."""

import logging
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from roller.declared.folders import GameFolder
from roller.declared.names import Namesakes
from roller.declared.tables import Notes
from roller.errors import RollerError
from roller.site.settings import Settings


@dataclass
class PageContext:
    """Paths start under docs/. `link` turns one into a URL from here, and `read` gives that page's Markdown.

    `failure` makes the error that stops a build, and `report` takes the file, line and message of what does not.
    """

    settings: Settings
    name: str = "Markdown"
    source: Sequence[str] = ()
    printed: bool = False
    link: Callable[[str], str] = lambda path: path.removesuffix(".md").removesuffix("index")
    failure: Callable[[str], Exception] = RollerError
    path: str = ""
    files: Sequence[str] = ()  # every published page, picture and attachment
    read: Callable[[str], str] = lambda path: ""
    report: Callable[[str, int, str], None] = lambda *note: logging.getLogger("roller").warning(
        "%s, line %d: %s", *note
    )
    folders: Mapping[str, GameFolder] = field(default_factory=dict)  # the published games, in order, by slug
    notes: Notes = field(default_factory=lambda: Notes((), lambda _: ()))  # those files, for following links
    _ids: Namesakes = field(default_factory=Namesakes)

    @property
    def game(self) -> GameFolder | None:
        """The game whose folder this page is in."""
        return next((each for each in self.folders.values() if self.path.startswith(f"{each.name}/")), None)

    def warn(self, line: int, message: str) -> None:
        """Tell the host, and publish all the same. A printed book only repeats what its chapters have reported."""
        if not self.printed:
            self.report(self.name, line, message)

    def unique(self, identity: str) -> str:
        return self._ids.unique(identity)

    def line_of(self, *texts: str, after: int = 0) -> int:
        """Where consecutive lines hold these texts. Searching the file itself allows for its front matter."""
        wanted = ["".join(text.split()) for text in texts]
        lines = ["".join(line.split()) for line in self.source]
        for start in range(after, len(lines) - len(wanted) + 1):
            if all(text in lines[start + offset] for offset, text in enumerate(wanted)):
                return start + 1
        return after + 1

    @contextmanager
    def mistakes_at(self, line: Callable[[RollerError], int]) -> Iterator[None]:
        try:
            yield
        except RollerError as error:
            raise self.failure(f"{self.name}, line {line(error)}: {error}") from None

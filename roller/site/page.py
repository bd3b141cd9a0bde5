"""What the Markdown extension knows about the page that it is converting."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from roller.errors import RollerError
from roller.site.settings import Settings


@dataclass
class PageContext:
    """`link` turns a page's source path into a URL from here, and `failure` makes the error that stops a build."""

    settings: Settings
    name: str = "Markdown"
    source: Sequence[str] = ()
    printed: bool = False
    link: Callable[[str], str] = lambda path: path.removesuffix(".md").removesuffix("index")
    failure: Callable[[str], Exception] = RollerError
    _ids: Counter[str] = field(default_factory=Counter)

    def unique(self, identity: str) -> str:
        self._ids[identity] += 1
        return identity if self._ids[identity] == 1 else f"{identity}-{self._ids[identity]}"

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

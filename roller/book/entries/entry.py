"""One entry: a page, a stat block, a table's row or a section, with its properties."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from roller.book.entries.patterns import Pattern
from roller.book.linking.index import Link
from roller.book.pages.front_matter import normal_name
from roller.book.pages.properties import PageProperties, as_markdown
from roller.book.pages.stat_block import ABILITIES


@dataclass(frozen=True, eq=False)
class Entry:
    """Something that a list can show."""

    name: str
    """Plain words, with no markup."""
    path: str
    """The page that it is written in, from which the links in its values start."""
    home: Link
    """Where its name leads. For a row whose name is a link, that is another page."""
    read_text: Callable[[], str]
    """Gives its own words, in which the `patterns` look."""
    patterns: Mapping[str, Pattern]
    values: Mapping[str, Any] = field(default_factory=dict)
    """The values of a stat block or a row, by their normal names."""
    page_properties: PageProperties | None = None
    """The properties of its page, if it is that page's only entry."""
    lines: range = range(0)
    """Its lines in the page. Empty if it is the whole page."""

    @property
    def identity(self) -> tuple[str, range, str]:
        """What is the same however the entry was found."""
        return self.path, self.lines, self.name

    def get(self, name: str) -> Any:
        """A property as it is written, or else as a pattern reads it. None if it has neither."""
        value = self.written(name)
        if value is None and (pattern := self.patterns.get(normal_name(name))):
            return pattern.find(self.text) or None
        return value

    def written(self, name: str) -> Any:
        """A property that is written as one: text, a list or a map. None if there is none."""
        for value in (self._own(name), self._scores.get(normal_name(name))):
            if as_markdown(value).strip():
                return value
        return None

    @cached_property
    def text(self) -> str:
        return self.read_text()

    def _own(self, name: str) -> Any:
        value = self.values.get(normal_name(name))
        if not value and self.page_properties:
            return self.page_properties.get(name)
        return value

    @cached_property
    def _scores(self) -> dict[str, Any]:
        """The abilities under `stats`, each as a property of its own."""
        stats = self._own("stats")
        if isinstance(stats, list) and len(stats) == len(ABILITIES):  # any other list is of another game's abilities
            stats = dict(zip(ABILITIES, stats, strict=True))
        return {normal_name(name): score for name, score in stats.items()} if isinstance(stats, dict) else {}

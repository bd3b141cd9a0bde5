"""The creatures of a book's stat blocks by name, for a stat block that names or extends another."""

from collections.abc import Iterable, Mapping
from typing import Any

from roller.book.pages.page import Page
from roller.book.pages.stat_block import base_name_of, extended, values_in_front_matter

_LONGEST_CHAIN = 10  # creatures, each based on the next


class Bestiary:
    """A book's creatures, by name in lower case. Of two with one name, it has the first."""

    def __init__(self, pages: Iterable[Page]) -> None:
        self._written: dict[str, Mapping[str, Any]] = {}
        for page in pages:
            in_front_matter = [values_in_front_matter(page.front)] if page.front.flag("statblock") else []
            for values in (*page.written_creatures, *in_front_matter):
                name = str(values.get("name") or "").casefold()
                if name and name != base_name_of(values):
                    self._written.setdefault(name, values)

    def creature(self, name: str, depth: int = 0) -> Mapping[str, Any] | None:
        """A creature's values, with those of the creatures that it is based on."""
        values = self._written.get(name)
        if values is None or depth > _LONGEST_CHAIN:
            return None
        return extended(self.creature(base_name_of(values), depth + 1) or {}, values)

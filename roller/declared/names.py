"""Slugs, anchors and unique names, made from titles."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import count


def slug(title: str) -> str:
    """Return a title as lower-case words joined by dashes, for an id or an address."""
    letters = [each if each.isalnum() else " " for each in unicodedata.normalize("NFC", title).lower()]
    return "-".join("".join(letters).split())[:60] or "house-rule"


class UniqueNames:
    """Makes names unique by numbering repeats, from `first_number` on. It never gives out one that is `taken`."""

    def __init__(self, taken: Iterable[str] = (), first_number: int = 2, separator: str = "-") -> None:
        self._taken = set(taken)
        self._separator = separator
        # Each name counts on from where it stopped, so that thousands alike are no slower than as many different.
        self._numbers: defaultdict[str, Iterator[int]] = defaultdict(lambda: count(first_number))

    def unique(self, name: str) -> str:
        """Return this name, or a numbered one if it is taken, and reserve it."""
        free = name
        while free in self._taken:
            free = f"{name}{self._separator}{next(self._numbers[name])}"
        self._taken.add(free)
        return free


class GitHubAnchors(UniqueNames):
    """The anchors that GitHub gives to the headings of one page."""

    def __init__(self) -> None:
        super().__init__(first_number=1)

    def next_anchor(self, heading: str) -> str:
        """Return the anchor of the next heading. Call it for each heading in order."""
        return self.unique(re.sub(r"[^\w\- ]", "", heading.strip().lower()).replace(" ", "-"))


def rule_anchor(title: str) -> str:
    """Return the anchor of a house rule's calculator on its page."""
    return f"rule-{slug(title)}"

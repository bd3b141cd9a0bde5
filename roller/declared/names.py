"""Names made from titles."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import count


def slug(title: str) -> str:
    return "-".join(re.findall(r"[^\W_]+", unicodedata.normalize("NFC", title).lower()))[:60] or "house-rule"


class Namesakes:
    """Tells equal names apart by numbering them, from `second` on. The names already `taken` are never given out."""

    def __init__(self, taken: Iterable[str] = (), second: int = 2, joint: str = "-") -> None:
        self._taken = set(taken)
        self._joint = joint
        # Each name counts on from where it stopped, so that thousands alike are no slower than as many different.
        self._numbers: defaultdict[str, Iterator[int]] = defaultdict(lambda: count(second))

    def unique(self, name: str) -> str:
        free = name
        while free in self._taken:
            free = f"{name}{self._joint}{next(self._numbers[name])}"
        self._taken.add(free)
        return free


class GitHubAnchors(Namesakes):
    """For the headings of one page, in order."""

    def __init__(self) -> None:
        super().__init__(second=1)

    def of(self, heading: str) -> str:
        return self.unique(re.sub(r"[^\w\- ]", "", heading.strip().lower()).replace(" ", "-"))


def rule_anchor(title: str) -> str:
    """Where a written rule's calculator is on its page."""
    return f"rule-{slug(title)}"

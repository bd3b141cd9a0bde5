"""Short names for labels that are whole sentences, for where there is room for a few words only."""

import re
from collections import Counter
from collections.abc import Iterable

_OPENING = re.compile(r"\*\*([^*]+?)[.:!]?\*\*\W|([\w' -]{3,}?)(?:[.:!]\s| [-–—] |—)")
_SHORT_ENOUGH = 16  # characters


def short_names(labels: Iterable[str]) -> dict[str, str]:
    """A label's opening words, as in "**Weak hit.** You pay a price", unless another opens with the same."""
    names = {label: _opening(label) for label in labels}
    uses = Counter(names.values())
    return {label: name if uses[name] == 1 else label for label, name in names.items()}


def _opening(label: str) -> str:
    match = _OPENING.match(label) if len(label) > _SHORT_ENOUGH else None
    return match[1] or match[2] if match else label

"""Short names for labels that are whole sentences, for where there is room for a few words only."""

import re
from collections import Counter
from collections.abc import Iterable

_OPENING = re.compile(r"\*\*([^*]+?)[.:!]?\*\*\W|([\w' -]{3,}?)(?:[.:!]\s| [-–—] |—)")
_SHORT_ENOUGH = 16  # characters


def short_names(labels: Iterable[str]) -> dict[str, str]:
    """Map each label to its opening words, such as "Weak hit" for "**Weak hit.** You pay a price".

    A label stays whole if another one opens with the same words.
    """
    names = {label: _opening(label) for label in labels}
    uses = Counter(names.values())
    return {label: name if uses[name] == 1 else label for label, name in names.items()}


def _opening(label: str) -> str:
    match = _OPENING.match(label)
    if not match or len(label) <= _SHORT_ENOUGH:
        return label
    return match[1] or match[2]

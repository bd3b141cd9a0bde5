"""Short names for labels that are whole sentences, for where there is room for a few words only."""

import re
from collections import Counter
from collections.abc import Iterable

from roller.mechanics.sentence import plain_text, spans_of, text_of_spans

_OPENING = re.compile(r"([\w' -]{3,}?)(?:[.:!]\s| [-–—] |—)")
_SHORT_ENOUGH = 16  # characters


def short_names(labels: Iterable[str]) -> dict[str, str]:
    """Map each label to its opening words as plain text, such as "Weak hit" for "**Weak hit.** You pay a price".

    A label stays whole if another one opens with the same words.
    """
    names = {label: _opening(label) for label in labels}
    uses = Counter(names.values())
    return {label: name if uses[name] == 1 else plain_text(label) for label, name in names.items()}


def _opening(label: str) -> str:
    text = plain_text(label)
    if len(label) <= _SHORT_ENOUGH:
        return text
    first, *rest = spans_of(label) or [None]
    if first and first.kind == "strong" and rest:
        return text_of_spans(first.children).rstrip(".:!")
    match = _OPENING.match(text)
    return match[1] if match else text

"""Names made from titles."""

import re
import unicodedata
from collections.abc import Container
from itertools import count


def slug(title: str) -> str:
    return "-".join(re.findall(r"[^\W_]+", unicodedata.normalize("NFC", title).lower()))[:60] or "house-rule"


def unused(name: str, taken: Container[str], second: int = 2) -> str:
    """The name itself if it is free, or else with the first free number after it."""
    numbered = (f"{name}-{number}" for number in count(second))
    return next(each for each in numbered if each not in taken) if name in taken else name


def github_anchor(heading: str, taken: Container[str]) -> str:
    return unused(re.sub(r"[^\w\- ]", "", heading.strip().lower()).replace(" ", "-"), taken, second=1)


def rule_anchor(title: str) -> str:
    """Where a written rule's calculator is on its page."""
    return f"rule-{slug(title)}"

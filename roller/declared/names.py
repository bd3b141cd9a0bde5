"""Names made from titles."""

import re
import unicodedata


def slug(title: str) -> str:
    return "-".join(re.findall(r"[^\W_]+", unicodedata.normalize("NFC", title).lower()))[:60] or "house-rule"


def rule_anchor(title: str) -> str:
    """Where a written rule's calculator is on its page."""
    return f"rule-{slug(title)}"

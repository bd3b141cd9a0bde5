"""Web addresses that are secrets in themselves: a Discord webhook, the link to a live table, and the GM's link."""

import re
from collections.abc import Iterator
from typing import NamedTuple

# Each pattern's first group is all that comes before the secret.
_WEBHOOK = re.compile(r"(discord(?:app)?\.com(?:/|%2F)api\S{0,12}webhooks(?:/|%2F)\d+(?:/|%2F))[\w\\-]+", re.IGNORECASE)
_GM_LINK = re.compile(r"((?:#|%23)gm(?:=|%3D))[\w\\-]{40,}", re.IGNORECASE)
_TABLE_LINK = re.compile(r"((?:#|%23)table(?:=|%3D))[\w\\-]{100,}", re.IGNORECASE)
_NAME_AND_ADVICE = {
    _WEBHOOK: (
        "A webhook's address",
        "Anyone who can read this file can post to your Discord channel with this address. "
        "Remove it, delete that webhook in Discord, and make a new one.",
    ),
    _GM_LINK: (
        "The GM's link",
        "Anyone who can read this file can open the GM's edition with this link. Remove it from this file.",
    ),
    _TABLE_LINK: (
        "A live table's link",
        "Anyone who can read this file can join your table with this link. Remove it, and tap New link as the GM.",
    ),
}


class SecretAddress(NamedTuple):
    line: int
    name: str
    advice: str


def redact_secret_addresses(text: str) -> str:
    """Removes the secret part of each such address from a text."""
    for pattern in _NAME_AND_ADVICE:
        text = pattern.sub(lambda address: f"{address[1]}removed", text)
    return text


def secret_addresses_in(text: str) -> Iterator[SecretAddress]:
    for pattern, (name, advice) in _NAME_AND_ADVICE.items():
        for found in pattern.finditer(text):
            yield SecretAddress(text.count("\n", 0, found.start()) + 1, name, advice)

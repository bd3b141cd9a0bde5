"""Takes a link's target apart, as Obsidian, GitHub or Jekyll writes it."""

import re
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

PICTURE = re.compile(r"\.(png|jpe?g|gif|svg|webp|avif|bmp)$", re.IGNORECASE)

_ELSEWHERE = re.compile(r"[a-z][a-z0-9+.-]*:(?! )|//", re.IGNORECASE)
_LIQUID = re.compile(r"""\{\{\s*(?:site\.\w+|["'](.*?)["'][\w |]*)\s*\}\}|\{%\s*link\s+(.*?)\s*%\}""")


class Target(NamedTuple):
    """The `name` of a file, which is "" for the link's own page, and the `places` in it, each under the last."""

    name: str = ""
    places: tuple[str, ...] = ()
    query: str = ""
    is_elsewhere: bool = False


@lru_cache(maxsize=20_000)
def split_target(target: str, *, is_wiki: bool) -> Target:
    if not is_wiki and _ELSEWHERE.match(target):
        return Target(is_elsewhere=True)
    written, _, fragment = re.sub(r"#?\^", "#^", target, count=1).partition("#")
    query = ""
    if not is_wiki:
        written, _, query = written.partition("?")
    name = _LIQUID.sub(_without_liquid, unquote(written).strip().replace("\\", "/"))
    places = tuple(filter(None, map(str.strip, unquote(fragment).split("#"))))
    return Target(name, places, query)


def _without_liquid(tag: re.Match[str]) -> str:
    """A Jekyll site links to a page by its address, as in {{ site.baseurl }}/rules/."""
    address = tag[1] or tag[2]
    return f"/{address.lstrip('/')}" if address else ""


def is_web_address(text: str) -> bool:
    """False for a placeholder such as https://[your site]/, which is common in notes."""
    try:
        urlsplit(text)
    except ValueError:
        return False
    return True

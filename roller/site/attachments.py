"""Which files beside the pages are published: only those that something published uses."""

import html
import re
from collections.abc import Iterable
from posixpath import dirname, join, normpath
from urllib.parse import unquote

from roller.book.page import PAGE_ENDINGS
from roller.book.vault import Vault

# What a browser or GitHub Pages asks a site for, with no link.
_ASKED_FOR = re.compile(
    r"CNAME|\.nojekyll|\.well-known/.*|(robots|ads|humans)\.txt|favicon\.\w+|apple-touch-icon.*|_redirects|_headers|[^/]+\.html"
)
_NAMES_FILES = (".css", ".html", ".js", ".mjs", ".svg")
_A_PATH = re.compile(r"""(?=(?:^|["'(\[,=]|[:-] ) *([^"'()\[\],=:?#{}<>]{1,200}\.\w{1,8})\b)""")


def published_attachments(vault: Vault, linked: Iterable[str], settings: Iterable[str]) -> set[str]:
    """`settings` are the texts of mkdocs.yml and the theme. A stylesheet or the like may name more files."""
    files = {path for path in vault.paths if not path.endswith(PAGE_ENDINGS) and vault.is_published(path)}
    pending = [*linked, *(path for text in settings for path in _named_in(text, ""))]
    pending += [path for path in files if not vault.is_ours(path) or _ASKED_FOR.fullmatch(path)]
    used = set()
    while pending:
        if (path := pending.pop()) in files and path not in used:
            used.add(path)
            if path.endswith(_NAMES_FILES) and vault.is_ours(path):
                pending += _named_in(vault.read(path), dirname(path))
    return used


def _named_in(text: str, folder: str) -> list[str]:
    names = {unquote(html.unescape(found)) for line in text.split("\n") for found in _A_PATH.findall(line[:2000])}
    return [normpath(join(folder, name)).lstrip("/") for name in names]

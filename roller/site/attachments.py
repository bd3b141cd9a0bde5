"""Which files beside the pages are published: only those that something published uses."""

import html
import re
from collections.abc import Iterable
from posixpath import dirname, join, normpath
from urllib.parse import unquote

from roller.book.layout import is_page
from roller.book.vault import Vault

# What a browser or GitHub Pages asks a site for, with no link.
_ASKED_FOR = re.compile(
    r"CNAME|\.nojekyll|\.well-known/.*|(robots|ads|humans)\.txt|favicon\.\w+|apple-touch-icon.*|_redirects|_headers"
    r"|(404|google[0-9a-f]+|yandex_[0-9a-f]+)\.html"
)
_NAMES_FILES = (".css", ".html", ".js", ".mjs", ".svg")
_A_PATH = re.compile(r"""(?=(?:^|["'(\[,=]|[:-] ) *([^"'()\[\],=:?#{}<>]{1,200}\.\w{1,8})\b)""")


def published_attachments(vault: Vault, linked: Iterable[str], settings: Iterable[str]) -> set[str]:
    """The paths of the attachments to publish.

    Those that are `linked`, those that the texts of the `settings` name, and any that these name in turn.
    """
    attachments = {path for path in vault.paths if not is_page(path)}
    pending = [*linked, *filter(_ASKED_FOR.fullmatch, attachments)]
    pending += [path for text in settings for path in _named_in(text, "")]
    for path in vault.pages:
        if not vault.is_native(path):  # other plugins and extensions may find files there that we do not
            front, body, _ = vault.page(path).text
            for folder in ("", dirname(path), path.rpartition(".")[0]):
                pending += _named_in(f"{front.text}\n{body.text}", folder)
    used = set()
    while pending:
        path = pending.pop()
        if path in attachments and path not in used:
            used.add(path)
            if path.endswith(_NAMES_FILES):
                pending += _named_in(vault.files.read_attachment(path), dirname(path))
    return used


def _named_in(text: str, folder: str) -> list[str]:
    """Everything in a text that looks like a file's path, resolved from `folder`."""
    names = {unquote(html.unescape(found)) for line in text.split("\n") for found in _A_PATH.findall(line[:2000])}
    return [normpath(join(folder, name)).lstrip("/") for name in names]

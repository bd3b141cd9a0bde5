"""The file beside mkdocs.yml that holds the GM's link, and so the key of every encrypted edition."""

import base64
import re
import secrets
from pathlib import Path

from roller.errors import RollerError

KEY_FILE = "GM-LINK.md"
KEY_BYTES = 32

_KEY_IN_A_LINK = re.compile(r"#gm=([\w-]{43})(?![\w-])", re.ASCII)
_TEXT = """\
# The GM's link

Open this link on your own devices, and give it to nobody else:

<{link}>

It opens the GM's edition, with every secret. Keep this file with your private source, so that the link stays the same.

To shut out everyone who has the link, delete this file and publish again. Each handout then gets a new link too.
"""


def new_key() -> bytes:
    return secrets.token_bytes(KEY_BYTES)


def encode_key(key: bytes) -> str:
    """A key as it stands in a link."""
    return base64.urlsafe_b64encode(key).decode().rstrip("=")


def gm_link(site_url: str | None, key: bytes) -> str:
    return f"{site_url or 'https://YOUR-SITE/'}#gm={encode_key(key)}"


def read_key(folder: Path) -> bytes | None:
    """The key of the rulebook in this folder, or None if it has none."""
    file = folder / KEY_FILE
    if not file.is_file():
        return None
    found = _KEY_IN_A_LINK.search(file.read_text("utf-8", errors="replace"))
    if not found:
        raise RollerError(
            f"{KEY_FILE} has no whole link in it. Put the GM's link back, or delete the file to get a new link."
        )
    return base64.urlsafe_b64decode(f"{found[1]}=")


def ensure_key(folder: Path, site_url: str | None) -> bytes:
    """Reads the key, or makes one, and keeps the link in its file up to date with the site's address."""
    key = read_key(folder) or new_key()
    file = folder / KEY_FILE
    link = gm_link(site_url, key)
    if not file.is_file() or (site_url and link not in file.read_text("utf-8", errors="replace")):
        draft = file.with_suffix(".draft")  # so that an interruption leaves the old file whole
        draft.write_text(_TEXT.format(link=link), "utf-8")
        draft.replace(file)
    return key

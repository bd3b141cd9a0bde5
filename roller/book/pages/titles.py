"""Titles and headings as names: how they are compared, and how one is made from another."""

import re
from unicodedata import normalize


def title_from_name(path: str) -> str:
    """A title made from the name of a file or a folder."""
    name = re.sub("[-_]+", " ", path.rpartition("/")[2]).strip()
    return name.capitalize() if name.islower() else name


def letters(text: str) -> str:
    """A text's letters and digits alone, without case or accents."""
    return re.sub(r"[\W_]", "", normalize("NFKD", text)).casefold()


def names_the_page(heading: str, name: str) -> bool:
    """Whether a heading says the same as a page's name. Any heading does for a folder's front page."""
    heading, name = letters(heading), letters(name).lstrip("0123456789")
    return name in heading or heading in name or name in ("index", "readme")


def heading_slug(heading: str) -> str:
    """A heading's id, as Python-Markdown makes it."""
    plain = normalize("NFKD", heading).encode("ascii", "ignore").decode()
    return re.sub(r"[-\s]+", "-", re.sub(r"[^\w\s-]", "", plain).strip().lower())

"""Reads a host's files, and refuses those that would be published wrongly or not at all."""

import re
from pathlib import Path

from roller.errors import RollerError

HOUSE_RULES = "house-rules"

_PAGES = (".md", ".markdown", ".mdown", ".mkdn", ".mkd")
_ATTACHMENTS = (".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp", ".avif", ".pdf")
_LITTER = ("thumbs.db", "desktop.ini")


def read_source(path: Path, name: str) -> str:
    try:
        return path.read_text("utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise RollerError(
            f"{name}, line {line}: This file is not UTF-8. Save it again with the encoding UTF-8, "
            "or paste its text into GitHub's editor."
        ) from None


def check_house_rules(docs: Path) -> None:
    for path in sorted((docs / HOUSE_RULES).rglob("*")):
        name = path.name
        if not path.is_file() or name.lower() in _LITTER or name.endswith("~"):
            continue
        if name.startswith("."):
            cause = "starts with a dot" if name.endswith(_PAGES) and not name.startswith(("._", ".#")) else ""
        else:
            cause = "" if name.endswith(_PAGES) or name.lower().endswith(_ATTACHMENTS) else "does not end in .md"
        if cause:
            stem = name.strip(". ").partition(".")[0]
            raise RollerError(
                f"{path.relative_to(docs.parent).as_posix()}, line 1: This file would not become a page, because its "
                f"name {cause}. Save it as plain text named {stem}.md, or move it out of {HOUSE_RULES}."
            )


def abbreviations(glossary: str) -> str:
    """A glossary's definition list as Markdown abbreviations, which give the same words their hover text."""
    entries = re.findall(r"^(\S.*)\n: +(.+)$", glossary, re.MULTILINE)
    return "".join(f"\n*[{term}]: {meaning}" for terms, meaning in entries for term in terms.split(", "))

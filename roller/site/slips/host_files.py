"""What would trip MkDocs or the theme in a host's files: odd names, other encodings and other tools' front matter."""

import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import PurePosixPath
from typing import Any
from urllib.parse import quote, urlsplit

import yaml

from roller.declared.document import PAGE_ENDINGS
from roller.declared.front_matter import front_matter
from roller.declared.project import WEBHOOK
from roller.errors import quoted

_MEANT_AS_A_PAGE = re.compile(r"[^.]+|.*\.(md|markdown|txt|text|docx?|odt|rtf|pages)\s*\.?|.*\.md\.\w+", re.IGNORECASE)
_LITTER = re.compile(r"\.[_#].*|~.*|.*\.(bak|swp|orig)|(licen[cs]e|cname|copying|notice)(\.txt)?", re.IGNORECASE)
_BARE_SETTINGS = re.compile(r"(title|description|template|summary|authors?|date|tags):", re.IGNORECASE)
LEAKED = (
    "Anyone who can read this file can post to your Discord channel with this address. "
    "Remove it, delete that webhook in Discord, and make a new one."
)
_UNREADABLE = "This page is not UTF-8 text, so it cannot be shown.\n"


def pages_lost(paths: Iterable[str]) -> Iterator[tuple[str, str]]:
    """Files that look meant as pages but will not become one, each with the reason."""
    addresses: dict[str, str] = {}
    for path in paths:
        name = path.rpartition("/")[2]
        if _LITTER.fullmatch(name) or "/." in f"/{path.removesuffix(name)}":
            continue
        fix = f"Save it as plain text named {name.strip('. ').partition('.')[0]}.md."
        if not name.endswith(PAGE_ENDINGS):
            if _MEANT_AS_A_PAGE.fullmatch(name):
                yield path, f"This file is not a page, because its name does not end in .md. {fix}"
        elif name.startswith("."):
            yield path, f"This file is not a page, because its name starts with a dot. {fix}"
        elif (other := addresses.setdefault(_address(path), path)) != path and other.count("/") != path.count("/"):
            yield other, f"This page has the same address as {path}, and only one of them can be shown. Rename one."


def lines_with_webhooks(text: str) -> list[int]:
    return [text.count("\n", 0, found.start()) + 1 for found in WEBHOOK.finditer(text)]


def publishable(source: str, has_file: Callable[[str], bool], note: Callable[[int, str], None]) -> str:
    """The page with front matter that the theme can take. `has_file` knows the theme's templates and icons."""
    if "\ufffd" in source or "\0" in source:
        note(
            re.split("[\ufffd\0]", source, maxsplit=1)[0].count("\n") + 1,
            "This file is not UTF-8, so some of its letters are lost. Save it again with the encoding UTF-8, "
            "or paste its text into GitHub's editor.",
        )
    if "\0" in source:
        return _UNREADABLE
    front = front_matter(source := _without_false_addresses(source, note))
    if front.unreadable:
        note(front.unreadable, "The front matter cannot be read here. Write name: value, and quote text with a colon.")
    if front.body == source and _BARE_SETTINGS.match(source):
        return source  # MkDocs reads these without dashes, and would take any other "Cost: 5" for one too
    values = {
        name: value for name, written in front.values.items() if (value := _usable(name, written, has_file)) is not None
    }
    return f"---\n{yaml.safe_dump(values, allow_unicode=True)}---\n{front.body}"


def _without_false_addresses(source: str, note: Callable[[int, str], None]) -> str:
    """MkDocs raises on a link such as https://[your site]/, and a placeholder like that is common in notes."""

    def checked(address: re.Match[str]) -> str:
        try:
            urlsplit(address[0])
        except ValueError:
            note(source.count("\n", 0, address.start()) + 1, f"{quoted(address[0])} is not a web address. Correct it.")
            return quote(address[0], safe=":/")
        return address[0]

    return re.sub(r"(?<=\]\()\w+://[^)\n]*", checked, source)


def _usable(name: str, value: Any, has_file: Callable[[str], bool]) -> Any:
    """Obsidian and Jekyll use some of Material's names for other things."""
    if value is None:
        return None
    if name in ("title", "description", "subtitle", "status"):
        return None if isinstance(value, list | dict) else str(value)
    if name in ("tags", "hide"):
        words = re.split(r"\s*,\s*", value) if isinstance(value, str) else value
        return [str(word) for word in words if word] if isinstance(words, list) else None
    if name == "search":
        return value if isinstance(value, dict) else None if value else {"exclude": True}
    if name in ("template", "icon"):
        return value if has_file(str(value) if name == "template" else f".icons/{value}.svg") else None
    return value


def _address(page: str) -> str:
    path = PurePosixPath(page)
    return str(path.parent if path.stem in ("index", "README") else path.with_suffix(""))

"""A folder of notes: which file, and which table, a link in one of them means."""

import posixpath
import re
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import NamedTuple
from unicodedata import normalize

from roller.declared.prose import Outline
from roller.declared.sentence import Span
from roller.declared.tables.reading import Table, tables_in
from roller.declared.tables.rollable import Lead, RollableTable

PICTURE = re.compile(r"\.(png|jpe?g|gif|svg|webp|avif|bmp)$", re.IGNORECASE)
ELSEWHERE = re.compile(r"[a-z][a-z0-9+.-]*:(?! )|//", re.IGNORECASE)
_LIQUID = re.compile(r"""\{\{\s*(?:site\.\w+|["'](.*?)["'][\w |]*)\s*\}\}|\{%\s*link\s+(.*?)\s*%\}""")
_LONGEST_INTRODUCTION = 2  # lines of text between a heading and the table that it stands for


class Place(NamedTuple):
    """`fragment` is a heading as it was written, or a block's id with its ^."""

    path: str
    fragment: str


class Notes:
    """`paths` are under one root. `read` gives a page's lines, and `url` a file's address from the site's root."""

    def __init__(
        self, paths: Iterable[str], read: Callable[[str], Sequence[str]], url: Callable[[str], str] | None = None
    ) -> None:
        self.paths, self.read, self.url = set(paths), read, url
        self._by_name: dict[str, list[str]] = {}
        self._outlines: dict[str, Outline] = {}
        self._tables: dict[str, list[Table]] = {}
        for path in sorted(self.paths):
            self._by_name.setdefault(_folded(posixpath.basename(path)), []).append(path)

    def tables(self, path: str, lines: Sequence[str] | None = None) -> list[Table]:
        """A page's tables, able to follow their links. `lines` stand in for its file."""
        if lines is not None:
            self._outlines[path] = Outline(lines)
        if path not in self._tables or lines is not None:
            self._tables[path] = tables_in(self.read(path) if lines is None else lines)
            for mechanic in (each for table in self._tables[path] for each in (*table.mechanics, table.lot) if each):
                mechanic.follow = partial(self.lead, path)
        return self._tables[path]

    def find(self, target: str, here: str, *, wiki: bool = False) -> Place | None:
        """As in Obsidian, letter case and .md are optional, and a name alone will do if one file has it.

        Of several, a link means the one in its own game, and a wiki link the nearest.
        """
        if not wiki and ELSEWHERE.match(target):
            return None
        name, _, fragment = re.sub(r"#?\^", "#^", _unquoted(target), count=1).partition("#")
        fragment = fragment.rpartition("#")[2].strip()
        if not (name := _as_file(name.strip())):
            return Place(here, fragment)
        beside = posixpath.normpath(posixpath.join(posixpath.dirname(here), name)).lstrip("/")
        if beside in self.paths:
            return Place(beside, fragment)
        name, beside = name.removesuffix(".html"), beside.removesuffix(".html")
        for ending in (".md", "", "/index.md") if name.startswith("/") else (".md", ""):
            found = self._by_name.get(_folded(posixpath.basename(name + ending)), [])
            exact = [path for path in found if _folded(path) == _folded(beside + ending)]
            tail = _folded("/" + name.lstrip("./") + ending)
            matching = exact or [path for path in found if _folded(f"/{path}").endswith(tail)]
            # The folders at a vault's top may have been left behind.
            matching = matching or [path for path in found if len(found) == 1 and (wiki or _ends_alike(path, tail))]
            matching = [path for path in matching if _shared_folders(path, here)] or matching
            if len(matching) == 1 or (matching and wiki):
                nearest = min(matching, key=lambda path: (-_shared_folders(path, here), path.count("/")))
                return Place(nearest, fragment)
        return None

    def outline(self, path: str) -> Outline:
        if path not in self._outlines:
            self._outlines[path] = Outline(self.read(path))
        return self._outlines[path]

    def anchor(self, place: Place) -> str | None:
        """The id that a place has in its page, where every heading also answers to GitHub's. None if none is there."""
        fragment = place.fragment
        if not fragment or not self._is_page(place.path):
            return fragment
        if fragment.startswith("^"):
            return fragment.lower() if fragment[1:].lower() in self.outline(place.path).block_ids else None
        section = self.outline(place.path).section(fragment)
        return section and section.anchor

    def table_at(self, place: Place, *, insisting: bool = False) -> RollableTable | None:
        """A heading stands for a table close under it, and a page for one that is nearly all it holds.

        With `insisting`, the first table there will do.
        """
        if not self._is_page(place.path):
            return None
        tables = self.tables(place.path)
        for table in tables:
            for mechanic in [table.lot] if table.lot and insisting else table.mechanics:
                if place.fragment.lower() in (f"^{table.block_id.lower()}", mechanic.anchor):
                    return mechanic
        if place.fragment.startswith("^") or not any(table.mechanics for table in tables):
            return None
        prose = (outline := self.outline(place.path)).prose
        _, start, end = outline.section(place.fragment) or ("", 0, 0)
        inside = [table for table in tables if start < table.line <= end and table.mechanics]
        if not inside or insisting:
            return inside[0].mechanics[0] if inside else None
        around = [*prose[start : inside[0].line - 1], *([] if place.fragment else prose[inside[0].last : end])]
        alone = len(inside) == len(inside[0].mechanics) == 1
        brief = sum(bool(line.strip()) and not line.startswith("#") for line in around) <= _LONGEST_INTRODUCTION
        return inside[0].mechanics[0] if alone and brief else None

    def address(self, path: str, anchor: str) -> str:
        """From the site's root. Without a site, a table can only be on the page that is open."""
        return (f"/{self.url(path)}" if self.url else "") + (f"#{anchor}" if anchor else "")

    def _is_page(self, path: str) -> bool:
        return path in self._tables or (path.endswith(".md") and path in self.paths)

    def lead(self, here: str, link: Span) -> Lead:
        if not (place := self.find(link.text, here, wiki=link.kind != "link")):
            return Lead(link.text if link.kind == "link" and ELSEWHERE.match(link.text) else "")
        if table := self.table_at(place, insisting=link.kind == "dice"):
            return Lead(self.address(place.path, table.anchor), lambda: table)
        return Lead(self.address(place.path, self.anchor(place) or ""))


def _as_file(name: str) -> str:
    """A Jekyll site links to a page by its address, as in {{ site.baseurl }}/rules/ or rules.html."""
    name = _LIQUID.sub(lambda tag: f"/{(tag[1] or tag[2]).lstrip('/')}" if tag[1] or tag[2] else "", name)
    return name.rstrip("/") or name if name.startswith("/") else name


def _ends_alike(path: str, other: str) -> bool:
    """Whether two paths name the same file in the same subfolder."""
    return path.count("/") > 1 and _folded(path).split("/")[-2:] == other.split("/")[-2:]


def _folded(name: str) -> str:
    return normalize("NFC", name).casefold()


def _shared_folders(path: str, other: str) -> int:
    return len(posixpath.commonprefix([path.split("/")[:-1], other.split("/")[:-1]]))


def _unquoted(target: str) -> str:
    """As urllib does it, which the browser's Python does not carry."""
    return re.sub(
        r"(%[0-9a-fA-F]{2})+", lambda m: bytes.fromhex(m[0].replace("%", "")).decode(errors="replace"), target
    )

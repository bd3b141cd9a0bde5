"""Which file a link's name means, as Obsidian, GitHub or a Jekyll site would find it."""

import posixpath
import re
from collections.abc import Iterable
from functools import cache, cached_property
from typing import TypeVar
from unicodedata import normalize

from roller.book.page import PAGE_ENDINGS
from roller.book.vault import Vault

T = TypeVar("T")


class FileFinder:
    """It knows the files that the vault had when it was first asked."""

    def __init__(self, vault: Vault) -> None:
        self.vault = vault
        self.find = cache(self._find)

    def _find(self, name: str, here: str, wiki: bool) -> str:
        nearby, folder = beside(name, here), here.rpartition("/")[0]
        if nearby in self._paths and not (name.startswith("/") and folder):
            return nearby
        stem = name.removesuffix(".html").removesuffix("/index").rstrip("/") or "/"
        by_address = beside(stem, self.vault.address(here)) if name.endswith("/") else ""
        places = [_folded(place) for place in (by_address, beside(stem, here)) if place]
        if stem.startswith("/"):  # from the top of the vault, which is most likely the game's folder
            places = [_folded(here.partition("/")[0] + stem).rstrip("/"), *places]
        if found := next((self._by_place[place] for place in places if place in self._by_place), ""):
            return found
        if re.fullmatch(r"[./]*", stem):
            return ""
        tail = "/" + _folded(stem).lstrip("./")
        named = self._by_name.get(tail.rpartition("/")[2], [])
        matching = [(place, path) for place, path in named if f"/{place}".endswith(tail)]
        # The folders at a vault's top may have been left behind.
        matching = matching or [each for each in named if len(named) == 1 and (wiki or _ends_alike(each[0], tail))]
        paths = [path for _, path in matching] or self._by_alias.get(tail.strip("/"), [])
        near = [path for path in paths if _shared_folders(path, here)]
        # By its name alone, another game's attachment is not meant, and must not be published.
        paths = near or [
            path for path in paths if path.endswith(PAGE_ENDINGS) or "/" in stem or not self.vault.game_of(path)
        ]
        if len(paths) > 1 and not wiki:
            paths = list(filter(self.vault.is_published, paths)) or paths[:1]
        if not paths or (len(paths) > 1 and not wiki):
            return ""
        return min(
            paths, key=lambda path: (-_shared_folders(path, here), not self.vault.is_published(path), path.count("/"))
        )

    @cached_property
    def _paths(self) -> set[str]:
        return set(self.vault.linkable)

    @cached_property
    def _by_place(self) -> dict[str, str]:
        """A page is also at its path with no ending, and a folder's front page at the folder."""
        pages = {_folded(path.rpartition(".")[0]): path for path in self.vault.linkable if path.endswith(PAGE_ENDINGS)}
        fronts = {
            place.rpartition("/")[0] or ".": pages[place]
            for name in ("readme", "index")
            for place in pages
            if place.rpartition("/")[2] == name
        }
        return {_folded(path): path for path in self.vault.linkable} | fronts | pages

    @cached_property
    def _by_name(self) -> dict[str, list[tuple[str, str]]]:
        return _grouped((place.rpartition("/")[2], (place, path)) for place, path in self._by_place.items())

    @cached_property
    def _by_alias(self) -> dict[str, list[str]]:
        names = ("aliases", "alias", "permalink", "redirect_from")
        pages = (self.vault.page(path) for path in self.vault.linkable if path.endswith(PAGE_ENDINGS))
        return _grouped(
            (name, page.path)
            for page in pages
            for name in {_folded(alias).strip("/").removesuffix(".html") for alias in page.front.words(*names)}
        )


def beside(name: str, here: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(here), name)).lstrip("/")


def _ends_alike(place: str, other: str) -> bool:
    """Whether two paths name the same file in the same subfolder."""
    return place.count("/") > 1 and place.split("/")[-2:] == other.split("/")[-2:]


def _folded(name: str) -> str:
    return normalize("NFC", name).casefold()


def _shared_folders(path: str, other: str) -> int:
    return len(posixpath.commonprefix([path.split("/")[:-1], other.split("/")[:-1]]))


def _grouped(pairs: Iterable[tuple[str, T]]) -> dict[str, list[T]]:
    groups: dict[str, list[T]] = {}
    for name, value in pairs:
        groups.setdefault(name, []).append(value)
    return groups

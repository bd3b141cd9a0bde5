"""Finds the file that a link's name means, as Obsidian, GitHub or a Jekyll site would."""

import posixpath
import re
from collections.abc import Callable, Iterable
from functools import cache, cached_property

from roller.book.layout import NOT_GAMES, NOT_UTF8, fold_case, is_dotted, is_front_page, is_page, top_folder
from roller.book.pages.front_matter import Properties

_ALIAS_PROPERTIES = ("aliases", "alias", "permalink", "redirect_from")


class FileFinder:
    """Finds the file among `paths` that a link names.

    A page's `front_matter` has its aliases, and of namesakes it takes one that `is_preferred`.
    A place is a path in lower case, which for a page may lack its ending.
    """

    def __init__(
        self,
        paths: Iterable[str],
        front_matter: Callable[[str], Properties],
        is_preferred: Callable[[str], bool] = lambda _: True,
    ) -> None:
        self._paths = dict.fromkeys(path for path in paths if not is_dotted(path) and not NOT_UTF8.search(path))
        self._front_matter = front_matter
        self._is_preferred = is_preferred
        self.find = cache(self._find)

    def _find(self, name: str, here: str, is_wiki: bool) -> str:
        """The path that a name means in the page at `here`, or "". Letter case and .md are optional."""
        nearby = beside(name, here)
        if nearby in self._paths and not (name.startswith("/") and "/" in here):
            return nearby
        stem = name.removesuffix(".html").removesuffix("/index").rstrip("/") or "/"
        places = [beside(stem, here)]
        if name.endswith("/") and not is_front_page(here):  # from the page's address, which is a folder of its own
            places.insert(0, beside(stem, f"{here.rpartition('.')[0]}/"))
        if stem.startswith("/"):  # from the top of the vault, which is most likely the game's folder
            places.insert(0, (here.partition("/")[0] + stem).rstrip("/"))
        for place in map(fold_case, places):
            if place in self._by_place:
                return self._by_place[place]
        return "" if re.fullmatch(r"[./]*", stem) else self._find_anywhere(stem, here, is_wiki)

    def _find_anywhere(self, stem: str, here: str, is_wiki: bool) -> str:
        """Finds a file by its name or an alias alone.

        Of several files a wiki link means the nearest, and any other link none.
        """
        tail = "/" + fold_case(stem).lstrip("./")
        namesakes = self._by_name.get(tail.rpartition("/")[2], [])
        paths = [path for place, path in namesakes if f"/{place}".endswith(tail)]
        if not paths and len(namesakes) == 1:  # the folders at a vault's top may have been left behind
            paths = [path for place, path in namesakes if is_wiki or _ends_alike(place, tail)]
        paths = paths or self._by_alias.get(tail.strip("/"), [])
        near = [path for path in paths if _shared_folders(path, here)]
        # By its name alone, another game's attachment is not meant, and must not be published.
        paths = near or [path for path in paths if is_page(path) or "/" in stem or top_folder(path) not in self._games]
        if len(paths) > 1 and not is_wiki:
            paths = list(filter(self._is_preferred, paths)) or paths[:1]
        if not paths or (len(paths) > 1 and not is_wiki):
            return ""
        return min(
            paths, key=lambda path: (-_shared_folders(path, here), not self._is_preferred(path), path.count("/"))
        )

    @cached_property
    def _games(self) -> set[str]:
        return {top_folder(path) for path in self._paths if is_page(path)} - {"", *NOT_GAMES}

    @cached_property
    def _by_place(self) -> dict[str, str]:
        """Each file's path, by the places that lead to it.

        A page is also at its path with no ending, and a folder's front page at the folder.
        """
        pages = {fold_case(path.rpartition(".")[0]): path for path in self._paths if is_page(path)}
        fronts: dict[str, str] = {}
        for front_name in ("readme", "index"):
            for place, path in pages.items():
                folder, _, name = place.rpartition("/")
                if name == front_name and (self._is_preferred(path) or (folder or ".") not in fronts):
                    fronts[folder or "."] = path
        return {fold_case(path): path for path in self._paths} | fronts | pages

    @cached_property
    def _by_name(self) -> dict[str, list[tuple[str, str]]]:
        namesakes: dict[str, list[tuple[str, str]]] = {}
        for place, path in self._by_place.items():
            namesakes.setdefault(place.rpartition("/")[2], []).append((place, path))
        return namesakes

    @cached_property
    def _by_alias(self) -> dict[str, list[str]]:
        pages: dict[str, list[str]] = {}
        for path in filter(is_page, self._paths):
            aliases = self._front_matter(path).words(*_ALIAS_PROPERTIES)
            for alias in {fold_case(alias).strip("/").removesuffix(".html") for alias in aliases}:
                pages.setdefault(alias, []).append(path)
        return pages


def beside(name: str, here: str) -> str:
    """The path that a relative name has, seen from the file at `here`."""
    return posixpath.normpath(posixpath.join(posixpath.dirname(here), name)).lstrip("/")


def _ends_alike(place: str, other: str) -> bool:
    """Whether two paths name the same file in the same subfolder."""
    return place.count("/") > 1 and place.split("/")[-2:] == other.split("/")[-2:]


def _shared_folders(path: str, other: str) -> int:
    return len(posixpath.commonprefix([path.split("/")[:-1], other.split("/")[:-1]]))

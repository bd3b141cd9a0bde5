"""The files of a book as the host wrote them, secrets and all. Only the privacy filter reads them."""

import os
from collections.abc import Callable, Mapping
from functools import cached_property
from operator import attrgetter
from pathlib import Path
from types import MappingProxyType

from roller.book.layout import file_label

_NEVER_ENTERED = (".git", "node_modules")


class SourceFiles:
    """Texts by their paths, which start under the folder called `name`."""

    def __init__(self, name: str, texts: Mapping[str, str] = MappingProxyType({})) -> None:
        self.name = name
        self._texts = texts

    @cached_property
    def paths(self) -> list[str]:
        return sorted(self._texts)

    def read(self, path: str) -> str:
        return self._texts[path]

    def label(self, path: str) -> str:
        return file_label(self.name, path)

    def target_of(self, path: str) -> str | None:
        """The path that a shortcut leads to, or None if that is outside the book. Any other file is its own target."""
        return path

    def is_excluded(self, path: str) -> bool:
        """Whether the site's settings leave this file out."""
        return False

    @property
    def loops(self) -> list[str]:
        """The shortcuts to folders that lead back to themselves."""
        return []

    @property
    def broken_shortcuts(self) -> list[str]:
        return []


class FolderFiles(SourceFiles):
    """The files in a folder, which is not listed until that is needed. `supplied` are more files, from elsewhere.

    `already_read` has the text of any file that need not be read again.
    """

    def __init__(
        self,
        folder: Path,
        is_excluded: Callable[[str], bool] = lambda _: False,
        supplied: Mapping[str, Path] = MappingProxyType({}),
        already_read: Mapping[str, str] = MappingProxyType({}),
    ) -> None:
        super().__init__(folder.name, already_read)
        self._folder = folder.resolve()
        self._is_excluded = is_excluded
        self._supplied = supplied

    @cached_property
    def paths(self) -> list[str]:
        return sorted([*self._supplied, *self._listing.files])

    def read(self, path: str) -> str:
        """A file's text. What is not UTF-8 is read as U+FFFD."""
        if path in self._texts:
            return self._texts[path]
        return self._supplied.get(path, self._folder / path).read_text("utf-8-sig", errors="replace")

    def target_of(self, path: str) -> str | None:
        if path not in self._listing.behind_shortcuts:
            return path
        target = (self._folder / path).resolve()
        return target.relative_to(self._folder).as_posix() if target.is_relative_to(self._folder) else None

    def is_excluded(self, path: str) -> bool:
        return self._is_excluded(path)

    @property
    def loops(self) -> list[str]:
        return self._listing.loops

    @property
    def broken_shortcuts(self) -> list[str]:
        return self._listing.broken

    @cached_property
    def _listing(self) -> "_Listing":
        return _Listing(self._folder)


class _Listing:
    """Walks a folder. It follows the shortcuts that stay inside it and do not loop, and lists any other as a file."""

    def __init__(self, root: Path) -> None:
        self.files: list[str] = []
        self.behind_shortcuts: set[str] = set()
        self.loops: list[str] = []
        self.broken: list[str] = []
        self._root = root
        self._contents: dict[Path, list[os.DirEntry[str]]] = {}
        self._folder_shortcuts: dict[Path, Path] = {}
        self._find_folder_shortcuts(root)
        self._walk(root, "", is_behind_shortcut=False)

    def _entries_in(self, folder: Path) -> list[os.DirEntry[str]]:
        if folder not in self._contents:
            with os.scandir(folder) as entries:
                listed = (entry for entry in entries if entry.name not in _NEVER_ENTERED)
                self._contents[folder] = sorted(listed, key=attrgetter("name"))
        return self._contents[folder]

    def _find_folder_shortcuts(self, folder: Path) -> None:
        for entry in self._entries_in(folder):
            if not entry.is_symlink():
                if entry.is_dir():
                    self._find_folder_shortcuts(folder / entry.name)
            elif (place := folder / entry.name).is_dir():
                self._folder_shortcuts[place] = place.resolve()

    def _walk(self, folder: Path, prefix: str, *, is_behind_shortcut: bool) -> None:
        for entry in self._entries_in(folder):
            path = prefix + entry.name
            is_shortcut = entry.is_symlink()
            target = self._folder_shortcuts.get(folder / entry.name) if is_shortcut else None
            kind = Path(entry) if is_shortcut else entry  # an entry knows its kind, but raises an error for a loop
            if target and self._is_loop(folder / entry.name):
                if not is_behind_shortcut:
                    self.loops.append(path)
            elif target and target.is_relative_to(self._root):
                self._walk(target, f"{path}/", is_behind_shortcut=True)
            elif not target and kind.is_dir():
                self._walk(folder / entry.name, f"{path}/", is_behind_shortcut=is_behind_shortcut)
            elif target or kind.is_file():
                self.files.append(path)
                if is_behind_shortcut or is_shortcut:
                    self.behind_shortcuts.add(path)
            else:
                self.broken.append(path)

    def _is_loop(self, shortcut: Path) -> bool:
        reached: set[Path] = set()
        pending = [shortcut]
        while pending and shortcut not in reached:
            target = self._folder_shortcuts[pending.pop()]
            inside = {other for other in self._folder_shortcuts if other.is_relative_to(target)} - reached
            reached |= inside
            pending += inside
        return shortcut in reached

"""The settings that Obsidian keeps in a vault's `.obsidian` folder."""

import json
import re
from functools import cached_property

from roller.book.source_files import SourceFiles

_STRING = r'"(?:[^"\\\n]|\\["\\/]|\\u[0-9a-fA-F]{4})*"'
_TEMPLATE_SETTINGS = {"templates.json": "folder", "plugins/templater-obsidian/data.json": "templates_folder"}


class ObsidianSettings:
    """The Obsidian settings of every vault among a book's files.

    A folder is given in lower case, with a slash at its end.
    """

    def __init__(self, files: SourceFiles) -> None:
        self._files = files

    @cached_property
    def vaults(self) -> set[str]:
        """The folders that hold such settings, as they are spelled. The book's own top is ""."""
        return {path.partition(".obsidian/")[0] for path in self._settings_files}

    @property
    def is_one_vault(self) -> bool:
        """Whether the whole book is a vault."""
        return "" in self.vaults

    @cached_property
    def template_folders(self) -> tuple[str, ...]:
        return tuple(folder for file, name in _TEMPLATE_SETTINGS.items() for folder in self._folders(file, name))

    @cached_property
    def unpublished_folders(self) -> tuple[str, ...]:
        """The folders that Obsidian Publish is told to exclude."""
        return tuple(self._folders("publish.json", "excluded"))

    def keeps_line_breaks(self, path: str) -> bool:
        """Whether a page's single line breaks are shown. Obsidian shows them, unless it is told to be strict."""
        vault = max((vault for vault in self.vaults if path.startswith(vault)), key=len, default=None)
        return vault is not None and vault not in self._strict_vaults

    @cached_property
    def _strict_vaults(self) -> set[str]:
        return {vault for vault in self.vaults if self._values(vault, "app.json", "strictLineBreaks") == [True]}

    @cached_property
    def _settings_files(self) -> set[str]:
        return {path for path in self._files.paths if "/.obsidian/" in f"/{path}"}

    def _folders(self, file: str, setting: str) -> list[str]:
        folders = (
            (vault, str(name).strip("/ ")) for vault in self.vaults for name in self._values(vault, file, setting)
        )
        return [f"{vault}{name}/".lower() for vault, name in folders if name]

    def _values(self, vault: str, file: str, setting: str) -> list[object]:
        """A setting's value, or its list's. It is looked for by itself, in case the rest of the file is damaged."""
        path = f"{vault}.obsidian/{file}"
        text = self._files.read(path) if path in self._settings_files else ""
        found = re.search(rf'"{setting}"\s*:\s*({_STRING}|true|\[(?:\s*{_STRING}\s*,?)*)', text)
        return [json.loads(value, strict=False) for value in re.findall(f"{_STRING}|true", found[1])] if found else []

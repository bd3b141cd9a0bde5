"""The plugin's settings in mkdocs.yml: which games, the group's rulings, and the rest."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from types import MappingProxyType
from typing import Any, NamedTuple

import yaml

from roller.errors import RollerError, unknown
from roller.mechanics.inputs import Flag, Rulings
from roller.play.catalogue import Catalogue


class Settings(NamedTuple):
    games: Catalogue
    published: Sequence[str]  # the slugs of those on the site, in order
    rulings: Rulings = MappingProxyType({})
    offline: bool = False
    pyodide_dir: Path | None = None

    @property
    def hidden(self) -> list[str]:
        return [slug for slug in self.games.slugs if slug not in self.published]


def read_settings(options: dict[str, Any], file: Path, games: Catalogue) -> Settings:
    """`file` is where they were written. It gives a mistake its line, and a relative folder its starting point."""
    return _Reader(file, games).settings(options)


class _Reader:
    def __init__(self, file: Path, games: Catalogue) -> None:
        self.games = games
        self.file = file
        self.path: list[str] = ["plugins", "roller"]

    def settings(self, options: dict[str, Any]) -> Settings:
        readers: dict[str, Callable[[Any], object]] = {
            "games": self._games,
            "rulings": self._rulings,
            "offline": lambda value: Flag("offline").read("offline", value),
            "pyodide_dir": lambda value: self.file.parent / str(value),
        }
        settings: dict[str, Any] = {}
        try:
            for name, value in options.items():
                with self._under(name):
                    if name not in readers:
                        raise unknown("setting", name, readers)
                    if value is not None:
                        settings[name] = readers[name](value)
        except RollerError as error:
            raise RollerError(f"{self.file.name}, line {self._line()}: {error}") from None
        return Settings(self.games, settings.pop("games", self.games.slugs), **settings)

    def _games(self, written: object) -> list[str]:
        """A list publishes just those games. A map turns each on or off, and leaves the others on."""
        choices = written if isinstance(written, dict) else None
        if choices is None:
            choices = dict.fromkeys(map(str, written if isinstance(written, list) else [written]), True)
        published = {}
        for name, choice in choices.items():
            with self._under(name):
                published[self.games.game(str(name).lower()).slug] = Flag(name).read(name, choice)
        unlisted = [slug for slug in self.games.slugs if slug not in published and isinstance(written, dict)]
        return [slug for slug, choice in published.items() if choice] + unlisted

    def _rulings(self, written: object, prefix: str = "") -> Rulings:
        """`dread.overkill_rescues: no`, or the same nested under `dread:`."""
        if not isinstance(written, dict):
            raise RollerError("Write each ruling on its own line, with a space after the colon: facets.tie_bonus: d4")
        known = {f"{game.slug}.{name}": spec for game in self.games.games() for name, spec in game.rulings.items()}
        rulings: dict[str, dict[str, Any]] = {}
        for key, value in written.items():
            with self._under(key):
                full = f"{prefix}{key}".lower()
                if isinstance(value, dict):
                    nested = self._rulings(value, f"{self.games.game(full).slug}.")
                elif full in known:
                    slug, _, name = full.partition(".")
                    nested = {slug: {name: known[full].read(name, value)}}
                else:
                    raise unknown("ruling", full, known)
                for slug, values in nested.items():
                    rulings.setdefault(slug, {}).update(values)
        return rulings

    @contextmanager
    def _under(self, key: object) -> Iterator[None]:
        """An error leaves the path where it was raised."""
        self.path.append(str(key))
        yield
        self.path.pop()

    def _line(self) -> int:
        """The line of the last key of the path that is found, each after the one before."""
        line, wanted = 1, list(self.path)
        for event in yaml.parse(self.file.read_bytes()):
            if wanted and isinstance(event, yaml.ScalarEvent) and event.value == wanted[0] and event.start_mark:
                line = event.start_mark.line + 1
                wanted.pop(0)
        return line

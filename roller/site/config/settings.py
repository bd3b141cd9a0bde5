"""The plugin's settings in mkdocs.yml: which games, the group's rulings, and the rest."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from types import MappingProxyType
from typing import Any, NamedTuple

from roller.book.diagnostics import MistakeError
from roller.declared.names import slug
from roller.errors import RollerError, quoted, unknown_name_error
from roller.mechanics.inputs import Flag, Input, Rulings
from roller.play.catalogue import Catalogue, split_rule_name
from roller.site.config.config_file import ROLLER, ConfigFile

_DEFAULT_WORD = "default"  # as a ruling's value, so that the file can list every ruling without repeating what it is
_HINT = "or, say,"  # in the comment after that word, which becomes part of the value when its # is deleted

# Each has a different operator, so that one change of policy cannot take two away.
_OPEN_RELAYS = ("wss://nos.lol", "wss://relay.primal.net", "wss://nostr.oxtr.dev", "wss://nostr.data.haus")
RELAY_PATTERN = re.compile(r"(wss://[^\s/@#]+|ws://(127\.0\.0\.1|localhost)(:\d+)?)(/[^\s#]*)?")
MAX_RELAYS = 8


class Settings(NamedTuple):
    """The plugin's settings, read and checked."""

    games: Catalogue
    published: Sequence[str]  # the slugs of those on the site, in order
    rulings: Rulings = MappingProxyType({})
    offline: bool = False
    pyodide_dir: Path | None = None
    relays: Sequence[str] = _OPEN_RELAYS

    @property
    def hidden(self) -> list[str]:
        """The slugs of the games that are not on the site."""
        return [slug for slug in self.games.slugs if slug not in self.published]

    def for_games(self, games: Catalogue) -> "Settings":
        """Return the settings of an edition that has only these games, so that they name no other game or ruling."""
        rulings = {
            slug: {name: value for name, value in values.items() if name in games.game(slug).rulings}
            for slug, values in self.rulings.items()
            if slug in games.slugs
        }
        published = [slug for slug in self.published if slug in games.slugs]
        return self._replace(games=games, published=published, rulings=rulings)


def read_settings(options: dict[str, Any], file: ConfigFile, games: Catalogue, kept: Collection[str] = ()) -> Settings:
    """Read and check the plugin's options.

    `file` is where they were written. It gives a mistake its line, and a relative folder its starting point. A list of
    games hides all others, except those to be `kept`.
    """
    return _SettingsReader(file, games, kept).settings(options)


def _as_texts(written: object) -> list[str]:
    """Return a list's items, or a lone value, as a list of text."""
    return [str(each) for each in written] if isinstance(written, list) else [str(written)]


def _relays(written: object) -> list[str]:
    if written is False:
        return []
    relays = _as_texts(written)
    for relay in relays:
        if not RELAY_PATTERN.fullmatch(relay):
            fix = "Write each as in relays: [wss://relay.example], or relays: [] for no live table."
            raise RollerError(f"{quoted(relay)} is not a relay's address, which starts with wss://. {fix}")
    if len(relays) > MAX_RELAYS:
        raise RollerError(f"The limit is {MAX_RELAYS} relays. Remove some.")
    return list(dict.fromkeys(relays))


class _SettingsReader:
    """Reads the options, and tracks the `path` of keys that it is at, to give an error its line."""

    def __init__(self, file: ConfigFile, games: Catalogue, kept: Collection[str]) -> None:
        self.games = games
        self.file = file
        self.kept = kept
        self.path: list[str] = [*ROLLER]

    def settings(self, options: dict[str, Any]) -> Settings:
        readers: dict[str, Callable[[Any], object]] = {
            "games": self._games,
            "rulings": self._rulings,
            "offline": lambda value: Flag("offline").read("offline", value),
            "relays": _relays,
            "pyodide_dir": lambda value: self.file.path.parent / str(value),
        }
        settings: dict[str, Any] = {}
        try:
            for name, value in options.items():
                with self._under(name):
                    if name in self.games.slugs:
                        raise RollerError(f'"{name}" is a game. Put it under games:, two spaces further in than that.')
                    if name not in readers:
                        raise unknown_name_error("setting", name, readers)
                    if value is not None:
                        settings[name] = readers[name](value)
        except MistakeError:  # in a game that a ruling belongs to
            raise
        except RollerError as error:
            raise self.file.mistake(self.file.line_of(*self.path), str(error)) from None
        return Settings(self.games, settings.pop("games", self.games.slugs), **settings)

    def _games(self, written: object) -> list[str]:
        """Return the slugs to publish.

        A list publishes just those games. A map turns each on or off, and leaves the others on.
        """
        choices = written if isinstance(written, dict) else dict.fromkeys(_as_texts(written), True)
        published: dict[str, bool] = {}
        for name, choice in choices.items():
            with self._under(name):
                game = slug(str(name))  # a folder's own name will do
                if game not in self.games.slugs:
                    raise unknown_name_error("game", name, self.games.slugs)
                if game in published:
                    raise RollerError(f'"{game}" is here twice. Keep just one of them.')
                published[game] = Flag(str(name)).read(str(name), choice)
        others = [each for each in self.games.slugs if isinstance(written, dict) or each in self.kept]
        return [each for each in published if published[each]] + [each for each in others if each not in published]

    def _rulings(self, written: object) -> Rulings:
        rulings: dict[str, dict[str, Any]] = {}
        for full, value in self._flattened(written):
            game, name, spec = self._ruling(full)
            if name in rulings.get(game, {}):
                raise RollerError(f'"{full}" is here twice. Keep just one of them.')
            if _HINT in str(value):
                example = str(value).partition(_HINT)[2].strip()
                raise RollerError(f"Only the value goes after the colon. Write, for example, {full}: {example}")
            if str(value).lower() != _DEFAULT_WORD:
                rulings.setdefault(game, {})[name] = spec.read(name, value)
        return rulings

    def _ruling(self, full: str) -> tuple[str, str, Input]:
        """Find a ruling. Return its game, its name as the game spells it, and its input."""
        game, short = split_rule_name(full)
        if game in self.games.slugs:
            for name, spec in self.games.game(game).rulings.items():
                if name.lower() == short:
                    return game, name, spec
        raise unknown_name_error(
            "ruling", full, [f"{each.slug}.{name}" for each in self.games.games() for name in each.rulings]
        )

    def _flattened(self, written: object, prefix: str = "") -> Iterator[tuple[str, Any]]:
        """Yield each ruling's full name and value, whether written as `dread.x: no` or nested under `dread:`."""
        if not isinstance(written, dict):
            raise RollerError("Write each ruling on its own line, with a space after the colon: facets.tie_bonus: d4")
        for key, value in written.items():
            self.path.append(str(key))
            full = f"{prefix}{key}".lower()
            if isinstance(value, dict):
                yield from self._flattened(value, f"{full}.")
            else:
                yield full, value
            self.path.pop()

    @contextmanager
    def _under(self, key: object) -> Iterator[None]:
        """Add a key to the path for a while. An error leaves the path where it was raised."""
        self.path.append(str(key))
        yield
        self.path.pop()

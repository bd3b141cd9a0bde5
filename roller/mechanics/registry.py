"""Finds games and mechanics by name. A game is a module that defines `GAME`, and is imported when first wanted."""

import re
from collections.abc import Iterable
from functools import cache
from importlib import import_module
from pkgutil import iter_modules
from types import ModuleType

from roller.errors import RollerError, unknown
from roller.mechanics.game import Game
from roller.mechanics.mechanic import Mechanic, NotationMechanic

_NAME = re.compile(r"[^\W\d]{3}[\w .-]*|[^\W\d][\w-]*\.[^\W\d][\w.-]*")  # notation starts with two letters at most
_NOTATION_START = re.compile(r"df(?:[kdrc]|min|max)", re.IGNORECASE)  # but for Fudge dice with a modifier


@cache
def slugs_in(package: str) -> tuple[str, ...]:
    return tuple(sorted(module.name.replace("_", "-") for module in iter_modules(import_module(package).__path__)))


def module_in(package: str, slug: str) -> ModuleType:
    return import_module(f"{package}.{slug.replace('-', '_')}")


class Registry:
    def __init__(self, package: str) -> None:
        self.package = package

    @property
    def slugs(self) -> tuple[str, ...]:
        return slugs_in(self.package)

    def game(self, slug: str) -> Game:
        if slug not in self.slugs:
            raise unknown("game", slug, self.slugs)
        return module_in(self.package, slug).GAME

    def games(self) -> list[Game]:
        return [self.game(slug) for slug in self.slugs]

    def mechanic(self, name: str) -> Mechanic:
        slug, _, short = name.strip().lower().partition(".")
        if slug in self.slugs and (found := self.game(slug).mechanics.get(short)):
            return found
        games: Iterable[Game] = [self.game(slug)] if slug in self.slugs else self.games()
        raise unknown("mechanic", name, [each.id for game in games for each in game.mechanics.values()])

    def target(self, text: object) -> Mechanic:
        """The mechanic that `game.mechanic` or dice notation stands for."""
        if not isinstance(text, str):
            raise RollerError('Name a mechanic or give dice as text, such as "dread.check" or "2d6 + 1".')
        return self.mechanic(text) if self.is_name(text) else NotationMechanic(text)

    @staticmethod
    def is_name(text: str) -> bool:
        """Whether this is meant as a mechanic's name, rightly spelled or not, rather than as dice."""
        return bool(_NAME.fullmatch(text.strip()[:100]) and not _NOTATION_START.match(text.strip()))

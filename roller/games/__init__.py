"""The built-in games. Each is a folder: `rules.py` defines `GAME`, and `sheet.py`, if there is one, `SHEET`."""

from functools import cache, partial
from importlib import import_module
from importlib.util import find_spec
from pkgutil import iter_modules
from typing import TYPE_CHECKING

from roller.mechanics.game import Game
from roller.play.catalogue import Catalogue, GameListing

if TYPE_CHECKING:  # a page with no sheet need not wait for this import
    from roller.play.board import Sheet


def built_in_games() -> Catalogue:
    """A catalogue of the built-in games. Each game's modules are imported when it is first used."""
    return Catalogue(_listings())


@cache
def _listings() -> dict[str, GameListing]:
    return {
        name.replace("_", "-"): GameListing(
            partial(_game, f"{__name__}.{name}.rules"), partial(_sheet, f"{__name__}.{name}.sheet")
        )
        for name in sorted(name for _, name, is_folder in iter_modules(__path__) if is_folder)
    }


def _game(module: str) -> Game:
    return import_module(module).GAME


def _sheet(module: str) -> "Sheet | None":
    return import_module(module).SHEET if find_spec(module) else None

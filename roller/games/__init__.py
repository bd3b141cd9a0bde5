"""The built-in games. Each is a folder: `rules.py` defines `GAME`, and `sheet.py`, if there is one, `SHEET`.

A game may also be a single module here, with its sheet in a module of the same name in `roller/play/sheets/`.
"""

from functools import cache, partial
from importlib import import_module
from importlib.util import find_spec
from pkgutil import iter_modules
from typing import TYPE_CHECKING

from roller.mechanics.game import Game
from roller.play.catalogue import Catalogue, Listing

if TYPE_CHECKING:  # a page with no sheet need not wait for this import
    from roller.play.board import Sheet


def built_in() -> Catalogue:
    return Catalogue(_listings())


@cache
def _listings() -> dict[str, Listing]:
    listings = {}
    for _, name, is_folder in iter_modules(__path__):
        here = f"{__name__}.{name}"
        rules, sheet = (f"{here}.rules", f"{here}.sheet") if is_folder else (here, f"roller.play.sheets.{name}")
        listings[name.replace("_", "-")] = Listing(partial(_game, rules), partial(_sheet, sheet))
    return dict(sorted(listings.items()))


def _game(module: str) -> Game:
    return import_module(module).GAME


def _sheet(module: str) -> "Sheet | None":
    return import_module(module).SHEET if find_spec(module) else None


def __getattr__(name: str) -> Catalogue:
    """`REGISTRY` is the released name for the built-in games."""
    if name == "REGISTRY":
        return built_in()
    raise AttributeError(name)

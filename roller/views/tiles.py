"""A move's tile, and the chance that it shows."""

from functools import lru_cache
from typing import Any

from roller.errors import RollerError
from roller.mechanics.mechanic import Mechanic
from roller.mechanics.percent import chance
from roller.play.board import Tile
from roller.views.markup import Html, button, h

_REMEMBERED = 1024  # a tap redraws every tile, and changes hardly any


def tile_html(tile: Tile) -> Html:
    return _button(tile.key, tile.label, tile.detail, tile_chance(tile), tile.leads, bool(tile.barred))


def tile_chance(tile: Tile) -> str:
    if tile.barred or not tile.odds or not tile.odds.mechanic.wins:
        return ""
    try:
        return _chance(tile.odds.mechanic, tuple(tile.odds.values.items()))
    except RollerError:  # past the work budget, and the tap still rolls
        return "odds too costly"


@lru_cache(_REMEMBERED)
def _chance(mechanic: Mechanic, values: tuple[tuple[str, Any], ...]) -> str:
    return chance(mechanic.odds(dict(values)), mechanic.wins)


@lru_cache(_REMEMBERED)
def _button(key: str, label: str, detail: str, odds: str, leads: bool, barred: bool) -> Html:
    """A barred tile still takes a tap, to say why."""
    figure = h("b" if len(detail) <= 4 else "b.r-wordy", detail)
    content = h("span", label, dir="auto"), " ", figure, " ", h("small", odds)
    return button(content, action="move", style="r-tile", data_move=key, data_leads=leads, data_barred=barred)

"""A move's tile, and the chance that it shows."""

from functools import lru_cache
from itertools import islice

from roller.errors import RollerError
from roller.play.board import Board, Tile
from roller.play.moves import aim_at_only_target
from roller.play.wording import row_name
from roller.views.markup import Html, button, h

_REMEMBERED = 1024  # a tap redraws every tile, and changes hardly any
_MOST_TARGETS_WITH_ODDS = 12


def tile_html(board: Board, tile: Tile) -> Html:
    """Draw a move's tile. An aimed one names its target, or asks for one."""
    if not tile.aim:
        return _button(tile.key, tile.label, tile.detail, tile_chance(tile), tile.leads, bool(tile.barred))
    aimed = aim_at_only_target(board, tile)
    targets = list(islice(board.targets(tile), _MOST_TARGETS_WITH_ODDS + 1))
    details = {each.detail for each in targets}
    at = "Pick a target" if targets else "No target"
    if aimed.target:
        at = row_name(aimed.target)
    detail = details.pop() if len(details) == 1 else ""
    return _button(tile.key, tile.label, detail, _chances(targets), False, bool(aimed.barred), at)


def tile_chance(tile: Tile) -> str:
    """Return a move's chance of success in words, or nothing if it has none."""
    if tile.barred or not tile.odds or not tile.odds.mechanic.wins:
        return ""
    try:
        return tile.odds.chance[1]
    except RollerError:  # past the work budget, and the tap still rolls
        return "odds too costly"


def _chances(targets: list[Tile]) -> str:
    """Return the range of a move's chances against its targets, from the worst to the best."""
    if len(targets) > _MOST_TARGETS_WITH_ODDS:
        return ""
    try:
        chances = sorted({each.odds.chance for each in targets if each.odds and each.odds.mechanic.wins})
    except RollerError:
        return "odds too costly"
    return " to ".join(dict.fromkeys(words for _, words in chances[:1] + chances[-1:]))


@lru_cache(_REMEMBERED)
def _button(key: str, label: str, detail: str, odds: str, leads: bool, barred: bool, at: str = "") -> Html:
    """Draw a tile's button. A barred tile still takes a tap, to say why."""
    figure = h("b" if len(detail) <= 4 else "b.r-wordy", detail)
    target = (h("i.r-target", at, dir="auto"), " ") if at else None
    content = h("span", label, dir="auto"), " ", target, figure, " ", h("small", odds)
    return button(content, action="move", style="r-tile", data_move=key, data_leads=leads, data_barred=barred)

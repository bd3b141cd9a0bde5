"""A move's tile, and the chance that it shows."""

from functools import lru_cache
from itertools import islice

from roller.errors import RollerError
from roller.mechanics.sentence import plain_text
from roller.play.board import Board, Tile
from roller.play.moves import aim_at_only_target
from roller.play.wording import row_name
from roller.views.markup import Html, button, h

_CACHE_SIZE = 1024  # a tap redraws every tile, and changes hardly any
_MOST_TARGETS_WITH_ODDS = 12
_LONGEST_CHANCE_WORD = 8


def tile_html(board: Board, tile: Tile) -> Html:
    """Draw a move's tile. An aimed one names its target, or asks for one."""
    if not tile.aim:
        odds = tile_chance(tile), chance_word(tile)
        return _button(tile.key, tile.label, tile.detail, odds, tile.leads, bool(tile.barred))
    aimed = aim_at_only_target(board, tile)
    targets = list(islice(board.targets(tile), _MOST_TARGETS_WITH_ODDS + 1))
    details = {each.detail for each in targets}
    at = "Pick targets" if tile.several else "Pick a target"
    if not targets:
        at = "No target"
    if aimed.target:
        at = row_name(aimed.target)
    detail = details.pop() if len(details) == 1 else ""
    odds = _chances(targets), chance_word(targets[0]) if targets else ""
    return _button(tile.key, tile.label, detail, odds, False, bool(aimed.barred), at)


def tile_chance(tile: Tile) -> str:
    """Return a move's chance of success in words, or nothing if it has none."""
    if tile.barred or not tile.odds or not tile.odds.mechanic.wins:
        return ""
    try:
        return tile.odds.chance[1]
    except RollerError:  # past the work budget, and the tap still rolls
        return "odds not known"


def chance_word(tile: Tile) -> str:
    """Return what a move's percentage is the chance of: its one winning outcome, if that is short, or else success."""
    if not tile.odds:
        return ""
    mechanic = tile.odds.mechanic
    labels = [plain_text(mechanic.outcomes[name]) for name in mechanic.wins]
    return labels[0].lower() if len(labels) == 1 and len(labels[0]) <= _LONGEST_CHANCE_WORD else "success"


def _chances(targets: list[Tile]) -> str:
    """Return the range of a move's chances against its targets, from the worst to the best."""
    if len(targets) > _MOST_TARGETS_WITH_ODDS:
        return ""
    try:
        chances = sorted({each.odds.chance for each in targets if each.odds and each.odds.mechanic.wins})
    except RollerError:
        return "odds not known"
    return " to ".join(dict.fromkeys(words for _, words in chances[:1] + chances[-1:]))


@lru_cache(_CACHE_SIZE)
def _button(key: str, label: str, detail: str, odds: tuple[str, str], leads: bool, barred: bool, at: str = "") -> Html:
    """Draw a tile's button. `odds` are a chance and what it is of. A barred tile still takes a tap, to say why."""
    chance, word = odds
    of_what = (" ", h("em", word)) if "%" in chance else None
    figure = h("b" if len(detail) <= 4 else "b.r-wordy", detail)
    target = (h("i.r-target", at, dir="auto"), " ") if at else None
    content = h("span", label, dir="auto"), " ", target, figure, " ", h("small", chance, of_what)
    return button(content, action="move", style="r-tile", data_move=key, data_leads=leads, data_barred=barred)

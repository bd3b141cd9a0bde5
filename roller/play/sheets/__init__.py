"""One module for each game that has a play page, named like the game's own and defining `SHEET`."""

from roller.errors import unknown
from roller.mechanics.registry import module_in, slugs_in
from roller.play.board import Sheet


def sheet_for(game: str) -> Sheet:
    if game not in slugs_in(__name__):
        raise unknown("game", game, slugs_in(__name__))
    return module_in(__name__, game).SHEET

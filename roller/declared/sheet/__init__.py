"""A sheet written as a block. It becomes the same `Sheet` that a built-in game makes in Python."""

from roller.declared.located import mistake, settings_of, text_of
from roller.declared.sheet.fields import Fields
from roller.declared.sheet.panels import Panels
from roller.declared.sheet.sample import read_sample
from roller.mechanics.game import Game
from roller.play.board import Sheet
from roller.play.catalogue import Catalogue

SETTINGS = ("sheet", "fields", "moves", "sample")


def read_sheet(written: object, game: Game, games: Catalogue | None = None) -> Sheet:
    """`written` is the block, or the same as plain JSON. Its moves roll the rules of `game`, or any in `games`."""
    settings = settings_of(written, "A sheet", SETTINGS, "sheet: Wanderer")
    if "sheet" not in settings:
        raise mistake(written, "This sheet has no title. Start it with a line such as sheet: Wanderer.")
    title = str(text_of(settings["sheet"], "sheet"))
    fields = Fields(settings.get("fields", ""))
    panels = Panels(settings.get("moves", ""), fields, game, games)
    return Sheet(
        game, fields.groups, read_sample(settings.get("sample", ""), fields, title), panels.lay_out, fields.was
    )

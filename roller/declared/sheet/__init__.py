"""A sheet written as a block. It becomes the same `Sheet` that a built-in game makes in Python."""

from roller.declared.sheet.book import SheetBook, SheetTables
from roller.declared.sheet.fields import Fields
from roller.declared.sheet.panels import Panels
from roller.declared.sheet.rolls import read_rolls
from roller.declared.sheet.sample import read_sample, read_starting_rows
from roller.declared.sheet.scope import refuse_old_name
from roller.declared.yaml.layout import SHEET_KEYS
from roller.declared.yaml.nodes import list_of, mistake, settings_of, text_of
from roller.errors import unknown_name_error
from roller.mechanics.game import Game
from roller.mechanics.inputs import Flag, Numeric
from roller.play.board import Sheet
from roller.play.catalogue import RuleResolver
from roller.play.fields import Worked


def read_sheet(
    written: object, game: Game, resolver: RuleResolver, book: SheetBook | SheetTables | None = None
) -> Sheet:
    """Compiles a sheet from its block, or from the same as plain JSON. The `resolver` finds the rules of its moves."""
    settings = settings_of(written, "A sheet", SHEET_KEYS, "sheet: Wanderer")
    book = book if isinstance(book, SheetBook) else SheetBook(book)
    if "sheet" not in settings:
        raise mistake(written, "This sheet has no title. Start it with a line such as sheet: Wanderer.")
    title = str(text_of(settings["sheet"], "sheet"))
    fields = Fields(settings.get("fields", ""), settings.get("scene", ""), book)
    rolls = read_rolls(fields, book)
    panels = Panels(settings.get("moves", ""), fields, game, resolver.find, book, rolls)
    gm_panels = Panels(settings.get("gm_moves", ""), fields, game, resolver.find, book, rolls, for_gm=True)
    starting_rows = read_starting_rows(fields, book, rolls)
    sample = read_sample(settings.get("sample", ""), fields, title, book, rolls)
    turns = _turns(text_of(settings["turns"], "turns"), fields) if "turns" in settings else ""
    return Sheet(
        game,
        fields.groups,
        sample,
        panels.lay_out,
        fields.old_names,
        turns,
        rolls,
        gm_moves=gm_panels.lay_out,
        card=[_card_field(text_of(name, "card"), fields) for name in list_of(settings.get("card", []))],
        private=[field.path for field in fields.all if field.is_private],
        starting_rows=starting_rows,
    )


def _card_field(name: str, fields: Fields) -> str:
    """Return the name of a field listed under `card`. Refuse one that is private or the scene's."""
    field = fields.scope().find(name).field
    if field.in_scene or field.is_private:
        cause = "the scene's" if field.in_scene else "private"
        raise mistake(name, f"{field.name} is {cause}, so it cannot be on a character's card. Remove it from card.")
    return str(field.name)


def _turns(name: str, fields: Fields) -> str:
    """Return the name of the number that orders turns: a character's field, a scene row's, or both."""
    candidates = [field for field in fields.all if field.in_scene == bool(field.parent)]
    if not (found := [field for field in candidates if field.name.lower() == name.lower()]):
        refuse_old_name(name, candidates, name)
        raise unknown_name_error("field", name, (field.name for field in candidates if field.is_number))
    if any(not isinstance(field.spec, Numeric | Worked | Flag) for field in found):
        raise mistake(name, f"{name} is not a number, so it cannot order the turns. Name one, or work one out with is.")
    return str(found[0].name)

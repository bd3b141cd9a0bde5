"""`dice: …` in a sentence: a button for dice or for a table, in our spelling or that of Obsidian's Dice Roller."""

from roller.declared.sentence import InlineDice
from roller.errors import RollerError, quoted
from roller.mechanics.mechanic import NotationMechanic
from roller.mechanics.numbers import show
from roller.site.page import PageContext
from roller.views.markup import Html, join
from roller.views.sentence import inline_button


def dice_content(dice: InlineDice, page: PageContext) -> Html:
    if dice.table:
        return _table_button(dice, page)
    if dice.notation.startswith("#"):
        raise RollerError("Only dice and tables roll, not notes with a tag. List those notes in a table.")
    mechanic = NotationMechanic(dice.notation)
    shown = join(mechanic.title) if page.printed else inline_button(mechanic.title, mechanic.title, dice=mechanic.title)
    if not dice.average:
        return shown
    above, below = mechanic.odds({}).mean_ratio
    return join(f"{show(above // below)} (", shown, ")")  # rounded down, as in a monster's hit points


def _table_button(dice: InlineDice, page: PageContext) -> Html:
    if dice.notation:
        NotationMechanic(dice.notation)
    if not (place := page.notes.find(dice.table, page.path, wiki=True)):
        raise RollerError(f"No page is called {quoted(dice.table.partition('#')[0])}. Add it, or correct the link.")
    if not (table := page.notes.table_at(place, insisting=True)):
        raise RollerError(f"No table that rolls is at {quoted(dice.table)}. Check its ^id, and that it names its die.")
    words = (f"{dice.notation} × " if dice.notation else "") + (dice.column or table.title)
    if page.printed:
        return join(words)
    address = page.notes.address(place.path, table.anchor)
    return inline_button(
        words, words, data_table=address, data_times=dice.notation or None, data_column=dice.column or None
    )

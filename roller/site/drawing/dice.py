"""Draws the code spans that roll dice or tables, or state a figure."""

from collections.abc import Callable

from roller.book.diagnostics import Cause
from roller.declared.inline_dice import InlineDice, inline_dice
from roller.errors import RollerError, quoted
from roller.mechanics.mechanic import NotationMechanic
from roller.mechanics.numbers import show
from roller.site.page import PageContext
from roller.site.parts.figures import figure_html
from roller.views.markup import Html, h, join
from roller.views.sentence import inline_button


def code_span_html(code: str, page: PageContext, line: Callable[[], int]) -> Html | None:
    """The button or figure that a code span stands for.

    None for ordinary code, and for a span of ours that cannot be worked out, which is reported.
    """
    try:
        if not (dice := inline_dice(code)):
            return figure_html(code, page)
        return _table_button(dice, page) if dice.table else _dice_button(dice, page)
    except RollerError as error:
        page.warn(Cause.DICE, line(), str(error))
        return None


def _dice_button(dice: InlineDice, page: PageContext) -> Html:
    mechanic = NotationMechanic(dice.notation)
    words = dice.text or mechanic.title
    shown = join(words) if page.printed else inline_button(words, mechanic.title, dice=mechanic.title)
    if dice.text or not dice.average:
        return shown
    numerator, denominator = mechanic.odds({}).mean_ratio
    average = numerator // denominator  # rounded down, as in a monster's hit points
    return h("span.r-with-dice", f"{show(average)} (", shown, ")")


def _table_button(dice: InlineDice, page: PageContext) -> Html:
    """A button that rolls on the table that `dice: [[…]]` links to."""
    if dice.notation:
        NotationMechanic(dice.notation)
    index = page.book.index
    link = index.follow(dice.table, page.path, is_wiki=True)
    if not link.has_file:
        raise RollerError(f"No page is called {quoted(dice.table.partition('#')[0])}. Add it, or correct the link.")
    if not (table := index.table_at(link, first_table=True)):
        raise RollerError(f"No table that rolls is at {quoted(dice.table)}. Check its ^id, and that it names its die.")
    words = (f"{dice.notation} × " if dice.notation else "") + (dice.column or table.title)
    if page.printed:
        return join(words)
    address = index.address(link.path, table.anchor)
    return inline_button(
        words, words, data_table=address, data_times=dice.notation or None, data_column=dice.column or None
    )

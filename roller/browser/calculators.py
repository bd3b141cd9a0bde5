"""Answers for calculators, rollable tables and inline dice."""

from roller.browser.requests import FieldsError, Reply, Request, at_table, phone_budget, read_fields
from roller.errors import RollerError
from roller.games import REGISTRY
from roller.mechanics.bands import band_of
from roller.mechanics.house import HouseRule
from roller.mechanics.inputs import Values
from roller.mechanics.mechanic import Mechanic, NotationMechanic
from roller.mechanics.table import Table
from roller.play.records import log_entry
from roller.views.markup import h, join
from roller.views.odds import odds_html
from roller.views.planning import WANTED, cost_html, sweep_html
from roller.views.roll import dice_html, roll_html
from roller.views.text import verdict_text

_SUBJECT = ("mechanic", "rule", "dice", "inputs")
_MOST_INLINE_DICE = 12


def roll(request: Request) -> Reply:
    mechanic, values = _subject(request)

    def play(table: Table) -> Reply:
        rolled = mechanic.roll(values, table)
        dice = [die for step in rolled.steps for die in step.dice]
        verdict = verdict_text(mechanic, rolled.outcome, rolled.value)
        what = f"{REGISTRY.game(mechanic.game).title}: {mechanic.title}" if mechanic.id else mechanic.title
        again = {"op": "roll"} | {key: request[key] for key in _SUBJECT if key in request}
        reply = {
            "html": roll_html(mechanic, rolled, "Your dice" if table.faces.typed else ""),
            "outcome": rolled.outcome,
            "value": rolled.value,
            "entry": log_entry("", what, verdict, rolled.steps, dice, again=again),
        }
        if request.get("inline"):
            shown = dice_html(dice) if len(dice) <= _MOST_INLINE_DICE else None
            reply["html"] = join(shown, " ", h("strong", verdict, title="; ".join([*rolled.steps, *rolled.notes])))
        if isinstance(mechanic, HouseRule) and (band := band_of(mechanic.bands, rolled.value or 0)):
            reply["row"] = mechanic.bands.index(band)
        return reply

    return at_table(request, play)


def odds(request: Request) -> Reply:
    """A rule without dice has an answer instead of odds."""
    mechanic, values = _subject(request)
    if not mechanic.uses_dice:
        answer = mechanic.roll(values)
        return {"html": roll_html(mechanic, answer), "outcome": answer.outcome, "value": answer.value}
    with phone_budget():
        return {"html": odds_html(mechanic, mechanic.odds(values))}


def sweep(request: Request) -> Reply:
    plan = request["inputs"]
    wanted = read_fields({"plan-wanted": WANTED}, plan)["plan-wanted"]
    with phone_budget():
        return {"html": sweep_html(*_subject(request), plan["plan-across"], plan["plan-of"], wanted)}


def cost(request: Request) -> Reply:
    with phone_budget():
        return {"html": cost_html(*_subject(request), request["rulings"])}


def _subject(request: Request) -> tuple[Mechanic, Values]:
    mechanic: Mechanic
    if "rule" in request:
        mechanic = HouseRule(request["rule"])
    elif "mechanic" in request:
        mechanic = REGISTRY.mechanic(request["mechanic"])
    else:
        try:
            mechanic = NotationMechanic(request["dice"])
        except RollerError as error:
            raise FieldsError({request.get("field", ""): str(error)}) from None
    return mechanic, mechanic.read(read_fields(mechanic.inputs, request.get("inputs", {})), request["rulings"])

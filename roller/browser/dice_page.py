"""The operations of the dice page."""

from typing import TypedDict

from roller.browser.requests import FieldsError, Operations, Site, browser_budget, read_fields
from roller.dice.budget import spend
from roller.errors import RollerError
from roller.mechanics.mechanic import NotationMechanic
from roller.views.calculators.dice_page import SLOTS, VIEW, OddsBySlot, csv_lines, overlay_html
from roller.views.calculators.faces_hint import faces_hint

_COST_PER_TOTAL = 8  # sorting, summing and charting, in the budget's units


class DiceRequest(TypedDict):
    inputs: dict[str, str]


class ExploreReply(TypedDict):
    html: str
    hint: str
    errors: dict[str, str]


class CsvReply(TypedDict):
    text: str


def explore(request: DiceRequest, _: Site) -> ExploreReply:
    """Chart the odds of each expression. An invalid one does not take the others off the chart."""
    charted, errors = _odds_by_slot(request)
    view = read_fields({"view": VIEW}, request["inputs"]).get("view", "exactly")
    hint = next((faces_hint(NotationMechanic(text), {}).example for text, _ in charted.values()), "Faces, in order")
    return {"html": overlay_html(charted, view), "hint": hint, "errors": errors}


def csv(request: DiceRequest, _: Site) -> CsvReply:
    charted, errors = _odds_by_slot(request)
    if errors or not charted:
        raise FieldsError(errors or {SLOTS[0]: "There is nothing to download. Enter dice, such as 2d6 + 1."})
    return {"text": "".join(f"{line}\r\n" for line in csv_lines(charted))}


def _odds_by_slot(request: DiceRequest) -> tuple[OddsBySlot, dict[str, str]]:
    charted, errors = {}, {}
    for slot in SLOTS:
        if text := request["inputs"].get(slot, "").strip():
            try:
                with browser_budget():
                    odds = NotationMechanic(text).odds({})
                    spend(len(odds.weights) * _COST_PER_TOTAL)
                charted[slot] = text, odds
            except RollerError as error:
                errors[slot] = str(error)
    return charted, errors


OPERATIONS: Operations = {"explore": explore, "csv": csv}

"""The operations of calculators and inline dice. Every page waits for this module, so rarer imports are made on use."""

import json
from typing import Any, TypedDict

from roller.browser.requests import (
    FieldsError,
    Operations,
    RollProgress,
    RollReply,
    Site,
    browser_budget,
    read_fields,
    run_resumable_roll,
)
from roller.dice.budget import Budget
from roller.errors import RollerError
from roller.mechanics.inputs import Values
from roller.mechanics.mechanic import Mechanic, NotationMechanic
from roller.mechanics.tabletop import Tabletop
from roller.play.records import log_entry
from roller.views.calculators.faces_hint import faces_hint
from roller.views.markup import h, join
from roller.views.odds import odds_detail_html, odds_html
from roller.views.roll import dice_html, roll_html, typed_caption
from roller.views.wording import settings_text, verdict_text

_SUBJECT_KEYS = ("mechanic", "rule", "dice", "inputs")
_MAX_INLINE_DICE = 12
_WARM_UP_SECONDS = 0.2


class Subject(TypedDict, total=False):
    """What to roll: a named `mechanic`, a host's `rule` or plain `dice`. An error in the dice is shown at `field`.

    A rule travels as JSON text, because JavaScript would reorder its outcomes. Version 1's log holds it parsed. Its
    `mechanic`, if it has one, only says which game it is from, so the log can roll it again after a host renames it.
    """

    mechanic: str
    rule: str | dict[str, Any]
    dice: str
    field: str
    inputs: dict[str, str]


class CalculatorRollRequest(Subject, RollProgress, total=False):
    """A request to roll. An `example` is played as it was checked at build time, and gets no log entry."""

    inline: bool
    example: bool


class OddsRequest(Subject, total=False):
    """A request for odds. With `sides`, which is two subjects as JSON, it compares them."""

    sides: str


class CalculatorReply(RollReply, total=False):
    """A roll or its odds. Odds come with their `detail` and, for real dice, a `hint` and their `order`."""

    detail: str
    hint: str
    order: str


def roll(request: CalculatorRollRequest, site: Site) -> CalculatorReply:
    """Make one explained roll, with its log entry."""
    mechanic, values = _mechanic_and_values(request, site)

    def play(table: Tabletop) -> CalculatorReply:
        rolled = mechanic.roll(values, table)
        dice = [die for step in rolled.steps for die in step.dice]
        verdict = verdict_text(mechanic, rolled.outcome, rolled.value, rolled.also)
        what = f"{site.games.game(mechanic.game).title}: {mechanic.title}" if mechanic.id else mechanic.title
        again = {"op": "roll"} | {key: value for key, value in request.items() if key in _SUBJECT_KEYS}
        game, typed = mechanic.game, table.faces.typed
        against = settings_text({name: spec for name, spec in mechanic.inputs.items() if spec.challenge}, values)
        reply: CalculatorReply = {
            "html": roll_html(mechanic, rolled, typed_caption(rolled) if typed else ""),
            "outcome": rolled.outcome,
            "value": rolled.value,
            "entry": log_entry(
                "", what, verdict, rolled.steps, dice, game=game, typed=typed, again=again, against=against
            ),
        }
        if request.get("example"):
            reply["html"] = roll_html(mechanic, rolled, "Example")
            del reply["entry"]
        if request.get("inline"):
            shown = dice_html(dice) if len(dice) <= _MAX_INLINE_DICE else None
            reply["html"] = join(shown, " ", h("strong", verdict, title="; ".join([*rolled.steps, *rolled.notes])))
        return reply

    return run_resumable_roll(request, play, asking=not request.get("example"))


def odds(request: OddsRequest, site: Site) -> CalculatorReply:
    """Work out a rule's odds, or its answer if it uses no dice."""
    if "sides" in request:
        return _before_and_after(request, site)
    mechanic, values = _mechanic_and_values(request, site)
    if not mechanic.uses_dice:
        answer = mechanic.roll(values)
        return {"html": roll_html(mechanic, answer), "outcome": answer.outcome, "value": answer.value}
    with browser_budget():
        found = mechanic.odds(values)
    hint, order, _ = faces_hint(mechanic, values)
    detail = odds_detail_html(mechanic, found)
    return {"html": odds_html(mechanic, found), "detail": detail, "hint": hint, "order": order}


def warm_up(request: OddsRequest, site: Site) -> CalculatorReply:
    """Run a rule's odds briefly, so that its imports and parsing are done before the reader's first edit."""
    with Budget(seconds=_WARM_UP_SECONDS):
        odds(request, site)
    return {}


def sweep(request: Subject, site: Site) -> CalculatorReply:
    """Chart how the odds change across one input's range."""
    from roller.views.calculators.gm_tools import WANTED, sweep_html

    plan = request["inputs"]
    wanted = read_fields({"plan-wanted": WANTED}, plan)["plan-wanted"]
    with browser_budget():
        return {"html": sweep_html(*_mechanic_and_values(request, site), plan["plan-across"], plan["plan-of"], wanted)}


def compare_rulings(request: Subject, site: Site) -> CalculatorReply:
    """Compare a rule's odds under two rulings. The operation's name, "cost", is in links to an open tool."""
    from roller.views.calculators.gm_tools import rulings_comparison_html

    with browser_budget():
        return {"html": rulings_comparison_html(*_mechanic_and_values(request, site), site.rulings)}


def _before_and_after(request: OddsRequest, site: Site) -> CalculatorReply:
    from roller.views.calculators.before_after import BeforeAndAfter

    before, after = (_mechanic_and_values(side, site)[0] for side in json.loads(request["sides"]))
    pair = BeforeAndAfter(before, after, site.rulings)
    given = read_fields(pair.inputs | pair.chart_inputs, pair.filled_in(request.get("inputs", {})))
    with browser_budget():
        return {"html": pair.html(given)}


def _mechanic_and_values(request: Subject, site: Site) -> tuple[Mechanic, Values]:
    mechanic: Mechanic
    if "rule" in request:
        from roller.declared.rule.house_rule import rule_from_json

        rule, game = request["rule"], request.get("mechanic", "").partition(".")[0]
        text = rule if isinstance(rule, str) else json.dumps(rule)
        mechanic = rule_from_json(text, game if game in site.games.slugs else "")
    elif "mechanic" in request:
        mechanic = site.games.mechanic(request["mechanic"])
    else:
        try:
            mechanic = NotationMechanic(request["dice"])
        except RollerError as error:
            raise FieldsError({request.get("field", ""): str(error)}) from None
    return mechanic, mechanic.read(read_fields(mechanic.inputs, request.get("inputs", {})), site.rulings)


OPERATIONS: Operations = {"roll": roll, "odds": odds, "warm-up": warm_up, "sweep": sweep, "cost": compare_rulings}

"""A block that sets two rules side by side, as a card that is complete before Python loads."""

import json
from collections.abc import Callable

from roller.declared.rule.house_rule import HouseRule
from roller.declared.yaml.nodes import mistake, text_of
from roller.dice.budget import OverBudgetError
from roller.errors import RollerError
from roller.mechanics.inputs import Rulings
from roller.mechanics.mechanic import Mechanic
from roller.views.calculators.before_after import BeforeAndAfter
from roller.views.calculators.calculator import result_slot, state_slot
from roller.views.form import field
from roller.views.markup import Html, button, h, live_element

BEFORE_AND_AFTER = "before-and-after"


def before_after_block(identity: str, of: object, find_rule: Callable[[str], Mechanic], rulings: Rulings) -> Html:
    """Draw the card for a block. `of` is what the block has under that key: the names of two rules."""
    names = of.split(",") if isinstance(of, str) else of
    if not isinstance(names, list) or len(names) != 2:
        raise mistake(of, "Name two rules, the old one first, as in of: [dread.check, grim-check].")
    try:
        before, after = (find_rule(text_of(name, "of").strip()) for name in names)
        return before_after_card(identity, before, after, rulings)
    except RollerError as error:
        error.line = error.line or getattr(of, "line", None)
        raise


def before_after_card(identity: str, before: Mechanic, after: Mechanic, rulings: Rulings) -> Html:
    """Draw the card that compares two rules, with their shared inputs."""
    pair = BeforeAndAfter(before, after, rulings)
    in_force = before.read({}, rulings) | after.read({}, rulings)
    inputs, chart = (
        [field(identity, name, spec, spec.default, in_force) for name, spec in specs.items()]
        for specs in (pair.inputs, pair.chart_inputs)
    )
    try:
        answer = pair.html({})
    except OverBudgetError as error:
        answer = h("p.r-note", str(error))
    sides = [
        {"mechanic": rule.id} | ({"rule": rule.as_json} if isinstance(rule, HouseRule) else {}) for rule in pair.rules
    ]
    return live_element(
        "roller-widget.r-card.r-versus",
        h("p.r-title", "Before and after"),
        h("div.r-body", h("div.r-fields.r-main", inputs), h("div", result_slot(answer), h("div.r-fields", chart))),
        state_slot(),
        h("div.r-links", button("Copy link", action="share", style="r-quiet")) if inputs else None,
        id=identity,
        data_sides=json.dumps(sides),
        role="group",
        aria_label=f"Before and after: {before.title} and {after.title}",
    )

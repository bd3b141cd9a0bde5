"""A whole calculator, complete before Python loads. Its main inputs, odds and Roll show; the rest is folded."""

import json
from collections.abc import Sequence

from roller.declared.rule.calculator import Calculator, Example
from roller.declared.rule.house_rule import HouseRule
from roller.dice.budget import OverBudgetError
from roller.mechanics.inputs import Values
from roller.mechanics.mechanic import Mechanic
from roller.views.calculators.faces_hint import faces_hint
from roller.views.calculators.gm_tools import rulings_comparison_fold, sweep_fold
from roller.views.calculators.rule_summary import printed_examples, rule_html
from roller.views.form import as_typed, faces_field, field
from roller.views.markup import Content, Html, button, fold, h, join, live_element
from roller.views.odds import odds_detail_html, odds_html
from roller.views.roll import roll_html
from roller.views.wording import verdict_text

_IN_VIEW = 2


def block_html(identity: str, block: Calculator, *, printed: bool = False) -> Html:
    """Draw a rule's block. On paper, its examples are written out in place of the calculator."""
    mechanic, values, examples = block
    rule = rule_html(mechanic) if isinstance(mechanic, HouseRule) else None
    body = printed_examples(mechanic, examples) if printed else calculator_html(identity, mechanic, values, examples)
    return join(rule, body)


def calculator_html(identity: str, mechanic: Mechanic, values: Values, examples: Sequence[Example] = ()) -> Html:
    """Draw a calculator with these starting values."""
    fields = {name: field(identity, name, spec, values[name], values) for name, spec in mechanic.inputs.items()}
    main = [fields.pop(name) for name in main_inputs(mechanic, values)]
    rulings = [fields.pop(name) for name, spec in mechanic.inputs.items() if spec.ruling]
    others = list(fields.values())
    detail = None
    if mechanic.uses_dice:
        odds, detail = _odds(mechanic, values)
        output = join(h("div.r-odds", odds), h("div.r-roll-area", _roll_button(), result_slot()))
        others.insert(0, faces_field(identity, *faces_hint(mechanic, values)))
    else:
        answer = mechanic.roll(values)
        output = result_slot(roll_html(mechanic, answer), data_outcome=answer.outcome, data_value=answer.value)
    legend = h("legend", "Our ruling" if len(rulings) == 1 else "Our rulings")
    more = join(
        h("div.r-fields", others) if others else None,
        h("fieldset.r-rulings", legend, h("div.r-fields", rulings)) if rulings else None,
        None if detail is None else h("div.r-odds-detail", detail),
        rulings_comparison_fold(mechanic),
        _links(mechanic),
    )
    preset = " ".join(_preset(mechanic, values))
    example_buttons = [_example(mechanic, each) for each in examples]
    return widget(
        identity,
        mechanic,
        h("p.r-title", mechanic.title),
        h("div.r-body", h("div.r-fields.r-main", main), h("div.r-output", output), data_preset=preset or None),
        state_slot(),
        h(
            "div.r-drawers",
            fold("Examples", h("div", example_buttons), style="r-examples") if example_buttons else None,
            sweep_fold(identity, mechanic),
            fold("More", more, style="r-more") if more else None,
        ),
    )


def main_inputs(mechanic: Mechanic, values: Values) -> list[str]:
    """Return the inputs that stay in view while the calculator is folded.

    Those marked `main` come first, then the player's first and the GM's first. One that the page presets takes second
    place.
    """
    inputs = {name: spec for name, spec in mechanic.inputs.items() if not spec.ruling}
    marked = [name for name, spec in inputs.items() if spec.main]
    own = [name for name, spec in inputs.items() if not spec.challenge]
    usual = [*(marked or own[:1]), *(name for name, spec in inputs.items() if spec.challenge)]
    chosen = list(dict.fromkeys([*usual[:1], *_preset(mechanic, values), *usual, *inputs]))[:_IN_VIEW]
    return [name for name in inputs if name in chosen]


def _preset(mechanic: Mechanic, values: Values) -> list[str]:
    """Return the inputs that the page sets for this one calculator."""
    inputs = mechanic.inputs.items()
    return [name for name, spec in inputs if not spec.ruling and values[name] != spec.default_for(values)]


def widget(identity: str, mechanic: Mechanic, *content: Content) -> Html:
    """Wrap content in the element that makes it a mechanic's calculator."""
    return live_element(
        "roller-widget.r-card",
        content,
        id=identity,
        mechanic=mechanic.id or None,
        data_rule=mechanic.as_json if isinstance(mechanic, HouseRule) else None,
        role="group",
        aria_label=f"Calculator: {mechanic.title}",
    )


def roll_bar(identity: str, hint: str) -> Html:
    """Draw the box for real dice or cards beside Roll, for a roller that takes any notation and has nothing to fold."""
    return join(h("div.r-go", faces_field(identity, hint, played_with="dice or cards"), _roll_button()), state_slot())


def state_slot() -> Html:
    """Draw the place for loading progress and failures."""
    return h("div.r-state", h("noscript", "Turn on JavaScript to use this."))


def result_slot(content: Content = None, **attributes: object) -> Html:
    """Draw the place for a roll's result."""
    return h("div.r-result", content, role="status", **attributes)


def _roll_button() -> Html:
    return button("Roll", action="roll", style="r-primary")


def _odds(mechanic: Mechanic, values: Values) -> tuple[Html, Html]:
    try:
        odds = mechanic.odds(values)
    except OverBudgetError as error:
        return h("p.r-note", str(error)), Html()
    return odds_html(mechanic, odds), odds_detail_html(mechanic, odds)


def _links(mechanic: Mechanic) -> Content:
    if not mechanic.inputs:
        return None
    links = [button("Copy link", action="share", style="r-quiet")]
    if any(spec.challenge for spec in mechanic.inputs.values()):
        links.append(button("Copy GM link", action="share-challenge", style="r-quiet"))
        links.append(h("small.r-hint", "A GM link shares only what the GM sets, such as the difficulty."))
    return h("div.r-links", links)


def _example(mechanic: Mechanic, example: Example) -> Html:
    """Draw the button that replays an example. Replaying one twice does no harm, so it takes every tap."""
    inputs = {name: as_typed(value) for name, value in example.values.items()}
    inputs["faces"] = ", ".join(map(str, example.roll.faces))
    answer = verdict_text(mechanic, example.roll.outcome, example.roll.value, example.roll.also)
    detail = h("small", answer, " · from the original" if example.original else None)
    label = h("span", example.title), " ", detail
    return button(label, action="example", style="r-option", data_quick=True, data_inputs=json.dumps(inputs))

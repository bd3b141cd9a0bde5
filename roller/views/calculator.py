"""A whole calculator, complete before Python loads: its form, an example roll and its odds."""

import json
from collections.abc import Sequence

from roller.declared.calculator import Calculator, Example
from roller.declared.rule import HouseRule
from roller.dice.budget import OverBudgetError
from roller.mechanics.faces import Faces
from roller.mechanics.inputs import Values
from roller.mechanics.mechanic import Mechanic
from roller.mechanics.tabletop import Tabletop
from roller.views.form import as_typed, faces_field, field
from roller.views.markup import Content, Html, button, h, join, row, table
from roller.views.odds import odds_html
from roller.views.planning import planning_folds
from roller.views.roll import roll_html
from roller.views.text import verdict_text

_SAMPLE_SEED = 7  # a fixed roll, so that an unchanged page builds to the same bytes


def block_html(identity: str, block: Calculator, *, printed: bool = False) -> Html:
    """What a rule's block becomes. On paper, its examples are written out in place of the calculator."""
    mechanic, values, examples = block
    rule = rule_html(mechanic) if isinstance(mechanic, HouseRule) else None
    body = printed_examples(mechanic, examples) if printed else calculator_html(identity, mechanic, values, examples)
    return join(rule, body)


def calculator_html(identity: str, mechanic: Mechanic, values: Values, examples: Sequence[Example] = ()) -> Html:
    def fields(*, rulings: bool) -> list[Html]:
        inputs = mechanic.inputs.items()
        return [field(identity, name, spec, values[name], values) for name, spec in inputs if spec.ruling == rulings]

    rulings = fields(rulings=True)
    legend = h("legend", "Our ruling" if len(rulings) == 1 else "Our rulings")
    share = [button("Copy link", action="share", style="r-quiet")] if mechanic.inputs else []
    if any(spec.challenge for spec in mechanic.inputs.values()):
        hint = "Carries only what the GM sets, and leaves each player's own stats alone"
        share.append(button("Copy GM link", action="share-challenge", style="r-quiet", title=hint))
    return widget(
        identity,
        mechanic,
        h("div.r-head", h("p.r-title", mechanic.title), share),
        h(
            "div.r-body",
            h(
                "div.r-ask",
                h("div.r-fields", fields(rulings=False)) if mechanic.inputs else None,
                h("fieldset.r-rulings", legend, h("div.r-fields", rulings)) if rulings else None,
                roll_bar(identity, mechanic.uses_dice),
            ),
            h(
                "div.r-tell",
                result_slot(_first_result(mechanic, values, examples)),
                h("div.r-odds", _odds(mechanic, values)) if mechanic.uses_dice else None,
            ),
        ),
        h("div.r-examples", h("p.r-caption", "Examples to try"), [_example(mechanic, each) for each in examples])
        if examples
        else None,
        planning_folds(identity, mechanic),
    )


def widget(identity: str, mechanic: Mechanic, *content: Content) -> Html:
    return h(
        "roller-widget.r-card",
        content,
        id=identity,
        mechanic=mechanic.id or None,
        data_rule=json.dumps(mechanic.written) if isinstance(mechanic, HouseRule) else None,
        data_state="static",
        role="group",
        aria_label=f"Calculator: {mechanic.title}",
        data_search_exclude="true",
    )


def roll_bar(identity: str, uses_dice: bool = True) -> Html:
    go = button("Roll", action="roll", style="r-primary")
    return join(h("div.r-go", faces_field(identity) if uses_dice else None, go), state_slot())


def state_slot() -> Html:
    """Holds loading progress and failures. It has its height from the start, so nothing moves when Python arrives."""
    return h("div.r-state", h("noscript", "Turn on JavaScript to use this."))


def result_slot(content: Content = None) -> Html:
    return h("div.r-result", content, role="status")


def inline_html(notation: str) -> Html:
    """A button in a sentence, with room beside it for the result."""
    go = button(h("span", notation), action="roll", style="r-inline", aria_label=f"Roll {notation}")
    return h(
        "roller-inline", go, h("span.r-result", role="status"), h("span.r-state"), dice=notation, data_state="static"
    )


def rule_html(rule: HouseRule) -> Html:
    """A house rule in words, for reading, search and print."""
    bands = [row(band.written, band.label) for band in rule.bands]
    return h(
        "div.r-house-rule",
        h("p", h("strong", f"{rule.title}:"), " roll ", h("code", rule.notation)),
        table(["Total", "Outcome"], bands, f"Outcomes of {rule.title}") if bands else None,
    )


def printed_examples(mechanic: Mechanic, examples: Sequence[Example]) -> Content:
    items = [
        h("li", h("em", f"{title}."), f" {'. '.join(roll.steps)}. ", h("b", verdict_text(mechanic, *roll[:2])))
        for title, _, roll, _ in examples
    ]
    return h("ul.r-printed-examples", items) if items else None


def _first_result(mechanic: Mechanic, values: Values, examples: Sequence[Example]) -> Html:
    roll = next((example.roll for example in examples if example.values == values), None)
    return roll_html(mechanic, roll or mechanic.roll(values, Tabletop(Faces(seed=_SAMPLE_SEED))), "For example")


def _odds(mechanic: Mechanic, values: Values) -> Html:
    try:
        return odds_html(mechanic, mechanic.odds(values))
    except OverBudgetError as error:
        return h("p.r-note", str(error))


def _example(mechanic: Mechanic, example: Example) -> Html:
    inputs = {name: as_typed(value) for name, value in example.values.items()}
    inputs["faces"] = ", ".join(map(str, example.roll.faces))
    answer = verdict_text(mechanic, example.roll.outcome, example.roll.value)
    detail = h("small", answer, " · from the original" if example.original else None)
    return button(
        h("span", example.title), " ", detail, action="example", style="r-option", data_inputs=json.dumps(inputs)
    )

"""A host's rule and any rule's examples in words, for reading, search and print."""

from collections.abc import Sequence
from math import inf

from roller.declared.rule.calculator import Example
from roller.declared.rule.house_rule import HouseRule
from roller.declared.rule.ranges import Band
from roller.mechanics.mechanic import Mechanic
from roller.mechanics.numbers import format_range, show
from roller.mechanics.sentence import plain_text
from roller.views.markup import Content, Html, h, row, table
from roller.views.roll import is_sentence
from roller.views.sentence import sentence_html
from roller.views.wording import verdict_text


def rule_html(rule: HouseRule) -> Html:
    """Draw a house rule's roll and outcomes for reading.

    Players never see a formula, so outcomes that hang on conditions are only listed. What the calculator says as well
    is `r-repeated`: it is here for search and print.
    """
    bands = [row(_in_words(band), sentence_html(band.label)) for band in rule.bands]
    name = h("p.r-repeated", h("strong", rule.title))
    if rule.notation and rule.uses_dice:
        name = h("p", h("strong", f"{rule.title}:"), " roll ", h("code", rule.notation))
    return h(
        "div.r-house-rule",
        name,
        table([rule.value, "Outcome"], bands, f"Outcomes of {rule.title}") if bands else None,
        _labels("Outcomes", [] if bands else rule.outcome_table.labels),
        _labels("Sometimes also", rule.also),
    )


def _in_words(band: Band) -> str:
    if band.high == inf or band.low == -inf:
        return f"{show(band.low)} or more" if band.high == inf else f"{show(band.high)} or less"
    return format_range(band.low, band.high)


def _labels(heading: str, labels: Sequence[str]) -> Content:
    """List labels under a heading. A few plain words each are `r-repeated`, since the calculator's odds name them."""
    if not labels:
        return None
    each = list(dict.fromkeys(labels))
    if any(is_sentence(label) or plain_text(label) != label for label in each):
        return h("p", h("em", f"{heading}:")), h("ul", (h("li", sentence_html(label)) for label in each))
    return h("p.r-repeated", h("em", f"{heading}:"), " ", ", ".join(each))


def printed_examples(mechanic: Mechanic, examples: Sequence[Example]) -> Content:
    """Write out each example's steps and verdict, for paper."""
    items = [
        h(
            "li",
            h("em", f"{title}."),
            f" {'. '.join(roll.steps)}. ",
            h("b", verdict_text(mechanic, roll.outcome, roll.value, roll.also)),
        )
        for title, _, roll, _ in examples
    ]
    return h("ul.r-printed-examples", items) if items else None

"""A host's rule and any rule's examples in words, for reading, search and print."""

from collections.abc import Sequence

from roller.declared.calculator import Example
from roller.declared.rule import HouseRule
from roller.mechanics.mechanic import Mechanic
from roller.views.markup import Content, Html, h, row, table
from roller.views.roll import is_sentence
from roller.views.sentence import sentence_html
from roller.views.text import verdict_text


def rule_html(rule: HouseRule) -> Html:
    """Players never see a formula, so outcomes that hang on conditions are only listed."""
    bands = [row(band.written, sentence_html(band.label)) for band in rule.bands]
    roll = (" roll ", h("code", rule.notation)) if rule.notation else None
    listed = _labels("Outcomes", [] if bands else rule.table.labels), _labels("Sometimes also", rule.also)
    return h(
        "div.r-house-rule",
        h("p.r-rule-name", h("strong", rule.title, ":" if roll else None), roll),
        table([rule.value, "Outcome"], bands, f"Outcomes of {rule.title}") if bands else None,
        h("dl", listed) if any(listed) else None,
    )


def _labels(heading: str, labels: Sequence[str]) -> Content:
    if not labels:
        return None
    items = [h("dd", sentence_html(label), " ") for label in dict.fromkeys(labels)]
    return h("div", h("dt", heading, " "), items, data_long=any(map(is_sentence, labels)))


def printed_examples(mechanic: Mechanic, examples: Sequence[Example]) -> Content:
    items = [
        h(
            "li",
            h("em", f"{title}."),
            f" {'. '.join(roll.steps)}. ",
            h("b", verdict_text(mechanic, *roll[:2], roll.also)),
        )
        for title, _, roll, _ in examples
    ]
    return h("ul.r-printed-examples", items) if items else None

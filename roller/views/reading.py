"""A host's rule and any rule's examples in words, for reading, search and print."""

from collections.abc import Sequence

from roller.declared.calculator import Example
from roller.declared.rule import HouseRule
from roller.mechanics.mechanic import Mechanic
from roller.views.markup import Content, Html, h, row, table
from roller.views.text import verdict_text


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
        h(
            "li",
            h("em", f"{title}."),
            f" {'. '.join(roll.steps)}. ",
            h("b", verdict_text(mechanic, *roll[:2], roll.also)),
        )
        for title, _, roll, _ in examples
    ]
    return h("ul.r-printed-examples", items) if items else None

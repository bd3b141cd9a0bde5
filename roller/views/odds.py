"""A mechanic's odds as HTML."""

from functools import partial

from roller.mechanics.mechanic import Mechanic
from roller.mechanics.odds import Odds
from roller.mechanics.percent import chance
from roller.views.chart import bar_chart
from roller.views.markup import Html, h, join
from roller.views.roll import notes_html, tone
from roller.views.text import decimal, odds_notes


def goals(mechanic: Mechanic) -> dict[str, tuple[str, list[str]]]:
    """What has a chance worth showing, each with its label and the outcomes that it covers."""
    any_success = {"": ("Any success", list(mechanic.wins))} if len(mechanic.wins) > 1 else {}
    return any_success | {name: (label, [name]) for name, label in mechanic.outcomes.items()}


def odds_html(mechanic: Mechanic, odds: Odds) -> Html:
    chances = [
        h("li", h("span", label), meter(odds, names, tone(mechanic, names[0])), h("b", chance(odds, names)))
        for label, names in goals(mechanic).values()
    ]
    summary = f"{mechanic.value}: average {decimal(odds.average)}" if odds.weights else None
    return join(
        h("p.r-caption", "Exact odds"),
        h("ul.r-chances", chances) if chances else None,
        bar_chart(odds, mechanic.value, partial(tone, mechanic)) if len(odds.weights) > 1 else None,
        h("p.r-summary", summary),
        notes_html(odds_notes(odds)),
    )


def meter(odds: Odds, outcomes: list[str], shade: str) -> Html:
    return h("i.r-meter", style=f"--share:{odds.weight_of(outcomes) / odds.ways:.1%}", data_tone=shade)

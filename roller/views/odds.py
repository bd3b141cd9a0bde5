"""A mechanic's odds as HTML: one bar to glance at, and the chart behind it."""

from functools import partial

from roller.mechanics.mechanic import Mechanic
from roller.mechanics.odds import Odds
from roller.mechanics.percent import chance
from roller.views.chart import bar_chart
from roller.views.markup import Html, h, join, row, table
from roller.views.roll import notes_html, tone
from roller.views.text import decimal, odds_notes

_MOST_NAMED = 5  # chances under the bar; a rule with more has them all in the table by its chart
_LONGEST_NAME = 24  # characters that surely fit under the bar


def goals(mechanic: Mechanic) -> dict[str, tuple[str, list[str]]]:
    """What has a chance worth showing, each with its label and the outcomes that it covers."""
    any_success = {"": ("Any success", list(mechanic.wins))} if len(mechanic.wins) > 1 else {}
    return any_success | {name: (label, [name]) for name, label in mechanic.outcomes.items()}


def odds_html(mechanic: Mechanic, odds: Odds) -> Html:
    """A rule that gives only a number has its chart in place of the bar."""
    if not mechanic.outcomes:
        return join(_chart(mechanic, odds), _average(mechanic, odds))
    shades = _shades(mechanic)
    parts = (
        h("i", data_tone=tone(mechanic, name), style=f"flex-grow:{weight / odds.ways:.4f};{shades[name]}")
        for name in mechanic.outcomes
        if (weight := odds.weight_of([name]))
    )
    every = goals(mechanic)
    likeliest = sorted(every, key=lambda key: -odds.weight_of(every[key][1]))[:_MOST_NAMED]
    chances = (
        h(
            "li",
            h("span", label),
            h("b", chance(odds, names)),
            data_tone=tone(mechanic, key) if key else None,
            style=shades.get(key),
        )
        for key, (label, names) in every.items()
        if key in likeliest
    )
    return join(h("div.r-bar", parts), h("ul.r-chances", chances, aria_label="Exact odds"))


def odds_detail_html(mechanic: Mechanic, odds: Odds) -> Html:
    """What `odds_html` has no room for."""
    notes = notes_html(odds_notes(odds))
    if not mechanic.outcomes:
        return join(notes)
    every = goals(mechanic).values()
    crowded = len(every) > _MOST_NAMED or any(len(label) > _LONGEST_NAME for label, _ in every)
    rows = (row(label, chance(odds, names)) for label, names in every)
    return join(
        table(["Outcome", "Chance"], rows, f"Every chance of {mechanic.title}") if crowded else None,
        _average(mechanic, odds),
        _chart(mechanic, odds),
        notes,
    )


def meter(odds: Odds, outcomes: list[str], shade: str) -> Html:
    return h("i.r-meter", style=f"--share:{odds.weight_of(outcomes) / odds.ways:.1%}", data_tone=shade)


def _chart(mechanic: Mechanic, odds: Odds) -> Html | None:
    return bar_chart(odds, mechanic.value, partial(tone, mechanic)) if len(odds.weights) > 1 else None


def _average(mechanic: Mechanic, odds: Odds) -> Html | None:
    return (
        h("p.r-summary", f"{mechanic.value}: ", h("b", decimal(odds.average)), " on average") if odds.weights else None
    )


def _shades(mechanic: Mechanic) -> dict[str, str]:
    """Outcomes of one tone go from strong to pale, so that neighbours in the bar can be told apart."""
    kin: dict[str, list[str]] = {}
    for name in mechanic.outcomes:
        kin.setdefault(tone(mechanic, name), []).append(name)
    return {
        name: f"--r-shade:{1 - 0.85 * place / len(names):.0%}"
        for names in kin.values()
        for place, name in enumerate(names)
    }

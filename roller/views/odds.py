"""A mechanic's odds as HTML: one bar to glance at, and the chart behind it."""

from collections.abc import Sequence
from typing import NamedTuple

from roller.mechanics.labels import short_names
from roller.mechanics.mechanic import Mechanic
from roller.mechanics.odds import Odds
from roller.mechanics.percent import format_percent
from roller.views.chart import bar_chart
from roller.views.markup import Html, h, join, row, table
from roller.views.roll import notes_html, tone
from roller.views.wording import ANY_SUCCESS, contest_ends, decimal, odds_notes

_MOST_NAMED = 7  # chances under the bar; a rule with more has them all in the table by its chart
_LONGEST_NAME = 16  # characters that usually fit in one of two columns
_SURELY_SHOWN = 12  # characters that always do
_MOST_LINES = 4
_ENDS_IN_VIEW = 2
_LINE_WIDTH = 54  # in characters
_CHANCE_WIDTH = 11  # the characters that a name's dot and chance take


class _Chance(NamedTuple):
    label: str
    weight: int
    outcome: str | None  # if it is one part of the bar
    also: bool = False


def chance_goals(mechanic: Mechanic) -> dict[str, tuple[str, list[str]]]:
    """Return what has a chance worth showing, each with its label and the outcomes that it covers."""
    any_success = {"": (ANY_SUCCESS, list(mechanic.wins))} if len(mechanic.wins) > 1 else {}
    short = short_names(mechanic.outcomes.values())
    return any_success | {name: (short[label], [name]) for name, label in mechanic.outcomes.items()}


def odds_html(mechanic: Mechanic, odds: Odds) -> Html:
    """Draw the bar of outcomes and their chances. A rule that gives only a number has its chart instead."""
    colours = _colours(mechanic)
    parts = (
        h("i", data_tone=tone(mechanic, name), style=f"flex-grow:{weight / odds.ways:.4f};{colours[name]['style']}")
        for name in mechanic.outcomes
        if (weight := odds.weight_of([name]))
    )
    chances = _chances(mechanic, odds)
    likeliest = sorted(chances, key=lambda each: -each.weight)[:_MOST_NAMED]
    columns = _columns(likeliest)
    named = [
        h(
            "li",
            h("span", _distinct_label(each.label, likeliest) if columns == 2 else each.label),
            h("b", format_percent(each.weight, odds)),
            data_also=each.also,
            **colours.get(each.outcome or "", {}),
        )
        for each in chances
        if each in likeliest
    ]
    return join(
        h("div.r-bar", parts) if mechanic.outcomes else None,
        None if mechanic.outcomes or odds.contest_stats else (_chart(mechanic, odds), _average(mechanic, odds)),
        h("ul.r-chances", named, aria_label="Exact odds", data_columns=columns) if named else None,
        _ends_html(mechanic, odds, slice(_ENDS_IN_VIEW)),
    )


def odds_detail_html(mechanic: Mechanic, odds: Odds) -> Html:
    """Draw what `odds_html` has no room for: every chance, the chart and the notes."""
    chances = _chances(mechanic, odds)
    may_be_cut = _SURELY_SHOWN if _columns(chances) == 2 else _LONGEST_NAME
    crowded = len(chances) > _MOST_NAMED or any(len(each.label) > may_be_cut for each in chances)
    rows = (row(each.label, format_percent(each.weight, odds)) for each in chances)
    return join(
        table(["Outcome", "Chance"], rows, f"Every chance of {mechanic.title}") if crowded else None,
        (_average(mechanic, odds), _chart(mechanic, odds)) if mechanic.outcomes and not odds.contest_stats else None,
        _ends_html(mechanic, odds, slice(_ENDS_IN_VIEW, None)),
        notes_html(odds_notes(odds)),
    )


def meter(odds: Odds, outcomes: list[str], shade: str) -> Html:
    """Draw the chance of these outcomes as a small bar."""
    return h("i.r-meter", style=f"--share:{odds.weight_of(outcomes) / odds.ways:.1%}", data_tone=shade)


def _ends_html(mechanic: Mechanic, odds: Odds, which: slice) -> Html | None:
    """Draw small charts of how long a contest lasts and what is left after it."""
    charts = [
        h(
            "div",
            h("p.r-summary", h("span", label), " ", h("b", decimal(each.average, 1))),
            bar_chart(each, f"{label} at the end", _colours(mechanic), room=20),
        )
        for label, each in contest_ends(mechanic, odds)[which]
    ]
    return h("div.r-ends", h("p.r-summary", "At the end, on average"), charts) if charts else None


def _columns(named: Sequence[_Chance]) -> int | None:
    """Return how many columns the chances need, or None if they share one line."""
    lengths = [len(each.label) for each in named]
    if len(named) <= 3 and sum(lengths) <= _LINE_WIDTH - len(named) * _CHANCE_WIDTH:
        return None
    return 1 if len(named) <= _MOST_LINES and max(lengths) > _LONGEST_NAME else 2


def _distinct_label(label: str, named: Sequence[_Chance]) -> str:
    """Shorten a long label in the middle if only its end, which a column cuts off, differs from another's."""
    words = label.split()
    start = label[:_SURELY_SHOWN]
    is_ambiguous = len(label) > _LONGEST_NAME and sum(each.label.startswith(start) for each in named) > 1
    return f"{words[0]} … {words[-1]}" if is_ambiguous and len(words) > 2 else label


def _chances(mechanic: Mechanic, odds: Odds) -> list[_Chance]:
    outcomes = (
        _Chance(label, odds.weight_of(names), key or None) for key, (label, names) in chance_goals(mechanic).items()
    )
    extras = short_names(mechanic.also).items()
    also = (_Chance(short, odds.also_weights.get(label, 0), None, also=True) for label, short in extras)
    return [*outcomes, *also]


def _chart(mechanic: Mechanic, odds: Odds) -> Html | None:
    return bar_chart(odds, mechanic.value, _colours(mechanic)) if len(odds.weights) > 1 else None


def _average(mechanic: Mechanic, odds: Odds) -> Html | None:
    return (
        h("p.r-summary", f"{mechanic.value}: ", h("b", decimal(odds.average)), " on average") if odds.weights else None
    )


def _colours(mechanic: Mechanic) -> dict[str, dict[str, str]]:
    """Return the attributes that colour each outcome. Those of one tone go from strong to pale, to tell them apart."""
    by_tone: dict[str, list[str]] = {}
    for name in mechanic.outcomes:
        by_tone.setdefault(tone(mechanic, name), []).append(name)
    return {
        name: {"data_tone": shared, "style": f"--r-shade:{1 - 0.85 * place / len(names):.0%}"}
        for shared, names in by_tone.items()
        for place, name in enumerate(names)
    }

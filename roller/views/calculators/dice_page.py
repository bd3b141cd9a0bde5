"""The dice page: up to four expressions, charted together and listed in a table."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Mapping
from itertools import accumulate, pairwise
from math import ceil, gcd

from roller.mechanics.inputs import Choice, Notation
from roller.mechanics.mechanic import NotationMechanic
from roller.mechanics.numbers import Number, format_range, show
from roller.mechanics.odds import Odds
from roller.mechanics.percent import format_chance, format_percent
from roller.views.calculators.calculator import result_slot, roll_bar
from roller.views.calculators.faces_hint import faces_hint
from roller.views.chart import likely_values, line_chart
from roller.views.form import field
from roller.views.markup import Content, Html, button, h, join, live_element, row, table
from roller.views.roll import notes_html
from roller.views.wording import decimal, odds_notes

SLOTS = ("a", "b", "c", "d")
VIEW = Choice("Chance of rolling", {"exactly": "Exactly", "at-least": "At least", "at-most": "At most"})

OddsBySlot = Mapping[str, tuple[str, Odds]]  # slot to an expression and its odds

_MOST_ROWS = 150
_SURELY_FOLLOWED = 10**9


def dice_page_html(text: str) -> Html:
    """Draw the dice page's calculator, starting with this expression."""
    first, *others = SLOTS
    fields = [field("dice", first, Notation("Dice"), text)]
    fields += [field("dice", slot, Notation(f"Compare with ({slot.upper()})"), "") for slot in others]
    tools = [
        button("Copy link", action="share", style="r-quiet"),
        button("Download CSV", action="csv", style="r-quiet"),
    ]
    return live_element(
        "roller-dice.r-card",
        h("div.r-expressions", fields),
        roll_bar("dice", faces_hint(NotationMechanic(text), {}).example),
        result_slot(),
        h("div.r-head.r-view", field("dice", "view", VIEW, "exactly"), tools),
        h("div.r-odds", overlay_html({"a": (text, NotationMechanic(text).odds({}))}, "exactly")),
    )


def overlay_html(charted: OddsBySlot, view: str) -> Html:
    """Draw the expressions' odds as one chart and one table. `view` is one of VIEW's options."""
    if not charted:
        return Html("")
    likely = {slot: likely_values(odds) for slot, (_, odds) in charted.items()}
    drawn = {slot: _with_gaps(values) for slot, values in likely.items()}
    totals = sorted({*_totals(charted)}.union(*drawn.values()))
    curves = {
        slot: dict(zip(totals, _weights_at(totals, odds, view), strict=True)) for slot, (_, odds) in charted.items()
    }
    series = [
        (SLOTS.index(slot), [(value, curves[slot][value] / odds.ways) for value in drawn[slot]])
        for slot, (_, odds) in charted.items()
    ]
    title = f"Chance of rolling {VIEW.options[view].lower()} each total"
    return join(
        line_chart(series, title),
        h("ul.r-legend", (_legend(slot, *each) for slot, each in charted.items())),
        notes_html(list(dict.fromkeys(note for _, odds in charted.values() for note in odds_notes(odds)))),
        _table(charted, curves, view, sorted(set().union(*likely.values())), title),
    )


def csv_lines(charted: OddsBySlot) -> Iterator[str]:
    """Yield the expressions' odds as lines of CSV.

    Every heading starts with a word, so that a spreadsheet never takes an expression such as -d6 for a formula.
    """
    columns = [
        (f"{label} {text}", odds, view) for text, odds in charted.values() for view, label in VIEW.options.items()
    ]
    totals = _totals(charted)
    curves = [[weight / odds.ways for weight in _weights_at(totals, odds, view)] for _, odds, view in columns]
    yield ",".join(["Total", *(f'"{" ".join(heading.split())}"' for heading, _, _ in columns)])
    for total, *chances in zip(totals, *curves, strict=True):
        yield ",".join(map(str, [total, *chances]))
    if any(odds.resolved < odds.ways for _, odds in charted.values()):
        left = (str((odds.ways - odds.resolved) / odds.ways) if view == "exactly" else "" for _, odds, view in columns)
        yield ",".join(["Unresolved", *left])


def _totals(charted: OddsBySlot) -> list[Number]:
    return sorted(set().union(*(odds.weights for _, odds in charted.values())))


def _with_gaps(values: list[Number]) -> list[Number]:
    """Add both edges of each gap to these values, so that a line dips to nothing where no roll can land."""
    step = gcd(*(int(value - values[0]) for value in values))
    edges = (edge for low, high in pairwise(values) if high - low > step for edge in (low + step, high - step))
    return sorted({*values, *edges})


def _chance(weight: int, odds: Odds, ordered: list[Number], total: Number) -> str:
    """Return a chance as a percentage, which is exactly 0% or 100% where that is certain.

    Only the far ends of exploding dice go unfollowed, so what is missing between likely totals cannot be rolled.
    """
    at = bisect_left(ordered, total)
    neighbours = ordered[max(at - 1, 0) : at + 1]
    if weight in (0, odds.resolved) and all(odds.weights[each] * _SURELY_FOLLOWED > odds.ways for each in neighbours):
        return "100%" if weight else "0%"
    return format_percent(weight, odds)


def _weights_at(totals: list[Number], odds: Odds, view: str) -> list[int]:
    """Return the weights for these totals, which are in order and include every one that the odds have."""
    weights = [odds.weights.get(total, 0) for total in totals]
    if view == "at-least":
        return list(accumulate(reversed(weights)))[::-1]
    return list(accumulate(weights)) if view == "at-most" else weights


def _legend(slot: str, text: str, odds: Odds) -> Html:
    ends = f"{show(min(odds.weights))} to {show(max(odds.weights))}, " if odds.resolved == odds.ways else ""
    passing = f"{format_chance(odds, ['success'])} success, " if None not in odds.table else ""
    spread = decimal(odds.standard_deviation)
    facts = f" {passing}{ends}average {decimal(odds.average)}, spread (standard deviation) {spread}"
    return h("li", h("code", text), facts, data_series=SLOTS.index(slot))


def _table(
    charted: OddsBySlot, curves: Mapping[str, Mapping[Number, int]], view: str, likely: list[Number], title: str
) -> Content:
    """Draw the table of chances.

    Too many totals for a row each are grouped: leaving some out could miss all that one expression can roll.
    """
    every = _totals(charted)
    totals = every[bisect_left(every, likely[0]) : bisect_right(every, likely[-1])]
    size = ceil(len(totals) / _MOST_ROWS)
    groups = [totals[start : start + size] for start in range(0, len(totals), size)]
    if view != "exactly":  # the chance at a group's edge already takes in the rest of it
        groups = [group[:1] if view == "at-least" else group[-1:] for group in groups]
    own = {slot: sorted(odds.weights) for slot, (_, odds) in charted.items()}
    rows = (
        row(
            format_range(group[0], group[-1]),
            *(
                _chance(sum(curves[slot][total] for total in group), odds, own[slot], group[0])
                for slot, (_, odds) in charted.items()
            ),
        )
        for group in groups
    )
    note = []
    if len(groups) < len(every):
        note.append(f"The table is shortened. The CSV has each of the {len(every):,} totals.")
    return table(["Total", *(text for text, _ in charted.values())], rows, title), notes_html(note)

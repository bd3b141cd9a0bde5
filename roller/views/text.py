"""Rolls, odds and help as the terminal shows them."""

from collections.abc import Iterable, Sequence

from roller.mechanics.mechanic import Mechanic
from roller.mechanics.numbers import format_range
from roller.mechanics.odds import Odds
from roller.mechanics.percent import format_percent
from roller.mechanics.sentence import plain_text
from roller.mechanics.tabletop import Roll
from roller.views.chart import bins_for
from roller.views.wording import contest_ends, decimal, input_rows, odds_notes, verdict_text

_BAR_WIDTH = 40


def roll_text(mechanic: Mechanic, roll: Roll) -> str:
    notes = [f"Note: {note}" for note in roll.notes]
    lines = []
    depth_until = 0  # the end of the round that the last steps belong to
    for at, step in enumerate(roll.steps):
        lines.append(f"  {step}" if at < depth_until else step)
        depth_until = max(depth_until, at + 1 + step.lines_in_round)
    return "\n".join([*lines, verdict_text(mechanic, roll.outcome, roll.value, roll.also), *notes])


def odds_text(mechanic: Mechanic, odds: Odds) -> str:
    weights = [(label, odds.weight_of([name])) for name, label in mechanic.outcomes.items()]
    weights += [(f"Also: {label}", odds.also_weights.get(label, 0)) for label in mechanic.also]
    sections = [columns((plain_text(label), format_percent(weight, odds).rjust(6)) for label, weight in weights)]
    if odds.weights:
        bins = bins_for(odds, most=60)
        totals = bins.fill(odds.weights)
        bars = [
            (
                format_range(bins.start(index), bins.end(index)),
                format_percent(weight, odds).rjust(6),
                "█" * round(_BAR_WIDTH * (weight / max(totals))),
            )
            for index, weight in enumerate(totals)
            if weight
        ]
        if beyond := odds.resolved - sum(totals):
            bars.append(("other", format_percent(beyond, odds).rjust(6), ""))
        mean, deviation = decimal(odds.average), decimal(odds.standard_deviation)
        summary = f"{mechanic.value}: mean {mean}, standard deviation {deviation}"
        sections += [columns(bars), summary]
    ends = ((label, each) for label, each in contest_ends(mechanic, odds) if each is not odds)
    sections.append("\n".join(f"{label} at the end: mean {decimal(each.average)}" for label, each in ends))
    sections += [f"Note: {note}" for note in odds_notes(odds)]
    return "\n\n".join(filter(None, sections))


def help_text(mechanic: Mechanic) -> str:
    gives = [f"outcome: {', '.join(mechanic.outcomes)}"] if mechanic.outcomes else []
    gives += [f"value: {mechanic.value}"] if mechanic.value else []
    inputs = columns((f"  {name}={default}", about) for name, default, about in input_rows(mechanic))
    return f"{mechanic.id}: {mechanic.title} ({'; '.join(gives)})\n{inputs}"


def columns(rows: Iterable[Sequence[str]]) -> str:
    """Lay out rows of text in aligned columns."""
    cells = list(rows)
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in cells)

"""Charts of distributions, as SVG that stretches to any width with its labels in HTML."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import accumulate
from math import ceil, floor, gcd, log10
from typing import NamedTuple

from roller.mechanics.numbers import Number, from_halves, show
from roller.mechanics.odds import Odds
from roller.views.markup import Html, h

_TAIL = 2000  # a chart leaves off each end that holds less than one part in this many
_MOST_POINTS = 240
_ROOM = 40


class Bins(NamedTuple):
    """Evenly spaced groups of values, measured in halves."""

    low: int
    step: int
    per_bin: int
    size: int

    def of(self, value: Number) -> int:
        return (int(2 * value) - self.low) // (self.step * self.per_bin)

    def start(self, index: int) -> Number:
        return from_halves(self.low + index * self.step * self.per_bin)

    def end(self, index: int) -> Number:
        return from_halves(self.low + ((index + 1) * self.per_bin - 1) * self.step)

    def fill(self, weights: dict[Number, int]) -> list[int]:
        """Return the total weight in each bin."""
        totals = [0] * self.size
        for value, weight in weights.items():
            index = self.of(value)
            if 0 <= index < self.size:
                totals[index] += weight
        return totals


def likely_values(odds: Odds) -> list[Number]:
    """Return the values in order, without the far tails that would squeeze a chart flat."""
    values = sorted(odds.weights)
    if len(values) <= 30 and odds.resolved == odds.ways:
        return values

    def tail(ordered: Iterable[Number]) -> int:
        running_totals = accumulate(odds.weights[value] for value in ordered)
        limit = odds.ways // _TAIL
        return next(index for index, total in enumerate(running_totals) if total > limit)

    return values[tail(values) : len(values) - tail(reversed(values))]


def bins_for(odds: Odds, most: int) -> Bins:
    """Group the likely values into no more than `most` bins."""
    halves = [int(2 * value) for value in likely_values(odds)]
    step = gcd(*(half - halves[0] for half in halves)) or 2
    slots = (halves[-1] - halves[0]) // step + 1
    per_bin = ceil(slots / most)
    return Bins(halves[0], step, per_bin, ceil(slots / per_bin))


def bar_chart(
    odds: Odds, label: str, colours: Mapping[str, Mapping[str, str]] | None = None, room: int = _ROOM
) -> Html:
    """Draw a distribution as bars, stacked by outcome.

    `colours` has the attributes that colour each outcome. The axis has `room` characters for its labels.
    """
    bins = bins_for(odds, most=64)
    peak = max(bins.fill(odds.weights))
    floors = [100.0] * bins.size
    paths = []
    for outcome, weights in odds.table.items():
        bars = []
        for index, weight in enumerate(bins.fill(weights)):
            if weight:
                height = max(100 * (weight / peak), 1)
                bars.append(f"M{index + 0.08:.2f} {floors[index]:.1f}h.84v-{height:.1f}h-.84z")
                floors[index] -= height
        paths.append(h("path", d="".join(bars), **(colours or {}).get(outcome or "", {"data_tone": "plain"})))
    if bins.size <= 13:
        ticks = [(bins.start(index), (index + 0.5) / bins.size) for index in range(bins.size)]
    else:
        first = bins.start(0)
        width = bins.step * bins.per_bin / 2
        ticks = [(n, ((n - first) / width + 0.5) / bins.size) for n in _round_numbers(first, bins.start(bins.size - 1))]
    description = f"Chart of {label}, from {show(bins.start(0))} to {show(bins.end(bins.size - 1))}"
    plot = h("svg", paths, viewBox=f"0 0 {bins.size} 100", preserveAspectRatio="none")
    return h("div.r-chart", plot, _axis(ticks, room), role="img", aria_label=description)


def line_chart(series: Sequence[tuple[int, Sequence[tuple[Number, float]]]], label: str) -> Html:
    """Draw series as lines.

    Each series is its number, which picks its colour and dash, and its (value, chance) points in order.
    """
    low = min(points[0][0] for _, points in series)
    high = max(points[-1][0] for _, points in series)
    left = low - 0.5
    span = high - low + 1
    peak = max(chance for _, points in series for _, chance in points) * 100 or 100
    rung = _round_step(peak / 4)
    top = rung * ceil(peak / rung - 1e-9)
    lines = []
    for number, points in series:
        sampled = [*points[: -1 : ceil(len(points) / _MOST_POINTS)], points[-1]]
        places = [f"{100 * (value - left) / span:.2f} {100 - 1e4 * chance / top:.2f}" for value, chance in sampled]
        lines.append(h("path.r-curve", d="M" + "L".join(places), data_series=number))
        if len(places) <= 60:
            lines.append(h("path.r-points", d="".join(f"M{place}h0" for place in places), data_series=number))
    rungs = (
        h("span.r-rung", f"{index * rung:.6g}%", style=f"bottom:{100 * index * rung / top:.1f}%")
        for index in range(1, round(top / rung) + 1)
    )
    plot = h("div.r-plot", rungs, h("svg", lines, viewBox="0 0 100 100", preserveAspectRatio="none"))
    ticks = [(number, (number - left) / span) for number in _round_numbers(low, high)]
    return h("div.r-chart.r-chart--lines", plot, _axis(ticks), role="img", aria_label=label)


def _axis(ticks: Sequence[tuple[Number, float]], room: int = _ROOM) -> Html:
    longest = max(len(show(number)) for number, _ in ticks)
    spaced = ticks[:: ceil(len(ticks) * (longest + 1) / room)]
    return h("div.r-axis", (h("span", show(number), style=f"left:{100 * at:.1f}%") for number, at in spaced))


def _round_step(least: float) -> float:
    unit = 10.0 ** floor(log10(least))
    return next(unit * factor for factor in (1, 2, 5, 10) if unit * factor >= least)


def _round_numbers(low: Number, high: Number) -> range:
    step = round(_round_step(max((high - low) / 8, 1)))
    return range(ceil(low / step) * step, floor(high) + 1, step)

"""Two rules side by side on shared inputs: what a house rule changes."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from roller.dice.budget import WORK_LIMIT, Budget, OverBudgetError, limit_spending
from roller.errors import RollerError
from roller.mechanics.inputs import Choice, Flag, Input, Numeric, Rulings, Values
from roller.mechanics.labels import short_names
from roller.mechanics.mechanic import Mechanic
from roller.mechanics.numbers import Number
from roller.mechanics.odds import Odds
from roller.mechanics.percent import format_percent
from roller.mechanics.sweep import sweep
from roller.views.chart import likely_values, line_chart
from roller.views.markup import Content, Html, h, join, row, table
from roller.views.wording import ANY_SUCCESS, decimal

_SIDES = ("Before", "After")
# The dash keeps these names apart from any input's.
OF, ACROSS = "chart-of", "chart-across"


class BeforeAndAfter:
    """Two rules, with one of the `inputs` for each name. A ruling is not shared: each rule keeps its own.

    Where the rules give an input different defaults, it starts empty, and each rule then uses its own.
    """

    def __init__(self, before: Mechanic, after: Mechanic, rulings: Rulings) -> None:
        self.rules = (before, after)
        self.rulings = rulings
        self.inputs: dict[str, Input] = {}
        self.own_defaults: dict[str, str] = {}  # in words, by input
        for rule in self.rules:
            for name, default in rule.read({}, rulings).items():
                if not rule.inputs[name].ruling:
                    self._add_input(name, replace(rule.inputs[name], default=default, default_under=None))
        self.labels: dict[str, str] = {}
        for label in (label for rule in self.rules for label in _labels(rule)):
            self.labels.setdefault(label.casefold(), label)
        wins_before, wins_after = ([rule.outcomes[name].casefold() for name in rule.wins] for rule in self.rules)
        same_win = wins_before == wins_after
        if before.wins and after.wins and not (same_win and len(before.wins) == 1):
            self.labels = {"": ANY_SUCCESS} | self.labels
        numbers = [(name, spec) for name, spec in self.inputs.items() if isinstance(spec, Numeric)]
        numbers.sort(key=lambda each: (each[0] in self.own_defaults, not each[1].challenge))
        across = {name: spec.label for name, spec in numbers}
        self.chart_inputs: dict[str, Input] = {}
        if across and self.labels:
            for name, label, options in ((OF, "Chart the chance of", self.labels), (ACROSS, "For each", across)):
                self.chart_inputs[name] = Choice(label, options, default=next(iter(options)))

    def _add_input(self, name: str, spec: Input) -> None:
        first = self.inputs.get(name)
        if first is None:
            self.inputs[name] = spec
        elif first.default == spec.default or (_has_plain_default(first) and _has_plain_default(spec)):
            self.inputs[name] = _shared(name, first, spec)
        else:
            self.inputs[name] = _starting_empty(_shared(name, first, spec))
            self.own_defaults[name] = f"{_default_text(first)} before and {_default_text(spec)} after"

    def filled_in(self, typed: Values) -> Values:
        """Return these values without the empty ones that leave each rule at its own default."""
        return {
            name: value for name, value in typed.items() if name not in self.own_defaults or str(value).strip() != ""
        }

    def html(self, given: Values) -> Html:
        """Return the table of what differs, and the chart."""
        specs = self.inputs | self.chart_inputs
        chosen = {name: spec.default for name, spec in specs.items() if name not in self.own_defaults} | dict(given)
        values = [
            rule.read(
                {name: chosen[name] for name, spec in rule.inputs.items() if name in chosen and not spec.ruling},
                self.rulings,
            )
            for rule in self.rules
        ]
        with Budget():
            odds = [rule.odds(each) for rule, each in zip(self.rules, values, strict=True)]
            chart = self._across(values, chosen[OF], chosen[ACROSS]) if self.chart_inputs else _values_chart(odds)
        rows = [self._row(key, odds) for key in self.labels]
        if all(each.weights for each in odds):
            averages = [each.average for each in odds]
            name = " or ".join(dict.fromkeys(rule.value for rule in self.rules))
            rows.append(row(f"{name}, on average", *map(decimal, averages), _change(averages[1] - averages[0], 2)))
        names = zip(_SIDES, self.rules, strict=True)
        legend = (h("li", f"{side}: {rule.title}", data_series=at) for at, (side, rule) in enumerate(names))
        own = [f"{self.inputs[name].label} is {both}" for name, both in self.own_defaults.items() if name not in given]
        return join(
            h("ul.r-legend", legend),
            h("p.r-note", f"Each rule is at its own default: {'; '.join(own)}.") if own else None,
            table(["Outcome", *_SIDES, "Change"], rows, "The odds before and after"),
            chart,
        )

    def _row(self, key: str, both: Sequence[Odds]) -> Html:
        weights = [_weight(rule, odds, key) for rule, odds in zip(self.rules, both, strict=True)]
        before, after = ((weight or 0) / odds.ways for weight, odds in zip(weights, both, strict=True))
        cells = (
            "–" if weight is None else format_percent(weight, odds) for weight, odds in zip(weights, both, strict=True)
        )
        return row(self.labels[key], *cells, _change(100 * (after - before), 1))

    def _across(self, values: Sequence[Values], key: str, name: str) -> Content:
        """Chart the chance of one outcome under each rule, across the values of one input."""
        spec = self.inputs[name]
        assert isinstance(spec, Numeric)
        curves: list[dict[Number, float] | float] = []
        with suppress(OverBudgetError):
            for rule, own in zip(self.rules, values, strict=True):
                with limit_spending(WORK_LIMIT / 4):
                    curves.append(_curve(rule, own, key, name))
        swept = [curve for curve in curves if isinstance(curve, dict)]
        if len(curves) < len(self.rules):
            return h("p.r-note", "A chart of these would take too long to work out. Try smaller numbers.")
        shown = [n for n in swept[0] if spec.low <= n <= spec.high and all(n in curve for curve in swept)]
        series = [
            (at, [(number, curve[number] if isinstance(curve, dict) else curve) for number in shown])
            for at, curve in enumerate(curves)
        ]
        title = f"{self.labels[key]}, by {spec.label}"
        return line_chart(series, f"Chart of the chance of {title}"), h("p.r-summary.r-axis-name", title)


def _shared(name: str, first: Input, second: Input) -> Input:
    """Return an input that takes only what both of these do."""
    if isinstance(first, Numeric) and isinstance(second, Numeric):
        low, high = max(first.low, second.low), min(first.high, second.high)
        if low <= high:
            default = min(max(first.default, low), high)
            halves = first.halves and second.halves
            return replace(first, low=low, high=high, default=default, halves=halves)
    elif isinstance(first, Choice) and isinstance(second, Choice):
        if options := {key: label for key, label in first.options.items() if _takes(second, key)}:
            return replace(
                first, options=options, default=first.default if first.default in options else next(iter(options))
            )
    elif type(first) is type(second):
        return first
    raise RollerError(f"Both rules have an input named {name}, but no value fits both. Rename one, or make them alike.")


def _has_plain_default(spec: Input) -> bool:
    """Return whether a number starts where its range alone puts it. Two such defaults differ by nobody's choice."""
    return isinstance(spec, Numeric) and spec.default == min(max(0, spec.low), spec.high)


def _starting_empty(spec: Input) -> Input:
    """Return an input whose control can be left empty, and is at first."""
    if isinstance(spec, Flag):
        spec = Choice(spec.label, {"yes": "Yes", "no": "No"}, hint=spec.hint, challenge=spec.challenge)
    if isinstance(spec, Choice):
        return replace(spec, options={"": "Each rule's own", **spec.options}, default="")
    return replace(spec, default="", hint="Fill it in to give both rules the same")


def _default_text(spec: Input) -> str:
    return "empty" if spec.default in (None, "") else spec.show(spec.default)


def _takes(spec: Input, value: Any) -> bool:
    with suppress(RollerError):
        return spec.parse(value) is not None
    return False


def _labels(rule: Mechanic) -> Mapping[str, str]:
    """Return a rule's outcomes and other labels by their short names, by which two rules are matched."""
    short = short_names([*rule.outcomes.values(), *rule.also])
    names = [*rule.outcomes.items(), *((label, label) for label in rule.also)]
    return {short[label]: name for name, label in names}


def _weight(rule: Mechanic, odds: Odds, key: str) -> int | None:
    """Return the weight of an outcome, or of any success for an empty key. None if the rule has no such outcome."""
    if not key:
        return odds.weight_of(rule.wins)
    name = next((name for label, name in _labels(rule).items() if label.casefold() == key), None)
    if name is None:
        return None
    return odds.weight_of([name]) if name in rule.outcomes else odds.also_weights.get(name, 0)


def _curve(rule: Mechanic, values: Values, key: str, name: str) -> dict[Number, float] | float:
    """Return an outcome's chance for each value of an input, or one chance if the rule lacks that input."""
    rows = sweep(rule, values, name).rows if name in rule.inputs else {0: rule.odds(values)}
    chances = {number: (_weight(rule, odds, key) or 0) / odds.ways for number, odds in rows.items()}
    return chances if name in rule.inputs else chances[0]


def _values_chart(both: Sequence[Odds]) -> Content:
    if not all(odds.weights for odds in both):
        return None
    series = [(at, [(n, odds.weights[n] / odds.ways) for n in likely_values(odds)]) for at, odds in enumerate(both)]
    return line_chart(series, "Chart of the chance of each value"), h("p.r-summary.r-axis-name", "Each value")


def _change(difference: float, places: int) -> Html:
    if abs(difference) < 1e-7:
        return h("span", "none")
    size = f"{abs(difference):.{places}f}"
    return h("b", "+" if difference > 0 else "−", size if float(size) else f"<{10**-places}")

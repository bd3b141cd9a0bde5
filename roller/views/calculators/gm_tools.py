"""The answers that a GM plans with: the chance across one input, and the odds under another ruling."""

from collections.abc import Iterator, Mapping
from typing import Any

from roller.errors import RollerError, unknown_name_error
from roller.mechanics.inputs import Choice, Flag, Numeric, Rulings, Values
from roller.mechanics.mechanic import Mechanic
from roller.mechanics.numbers import Number, show
from roller.mechanics.percent import format_chance
from roller.mechanics.sweep import sweep, sweepable_inputs
from roller.views.form import field
from roller.views.markup import Html, fold, h, join, row, table
from roller.views.odds import chance_goals, meter
from roller.views.wording import decimal


class _Percentage(Numeric):
    def parse(self, raw: object) -> Number | None:
        if isinstance(raw, str):
            raw = raw.strip().removesuffix("%") or raw
        return super().parse(raw)


WANTED = _Percentage("Chance you want, in %", 0, 100, default=65, halves=True)
_FEW_ROWS = 6


def sweep_fold(scope: str, mechanic: Mechanic) -> Html | None:
    """Draw the tool that finds a difficulty, if the rule has one. Its odds are worked out only while it is open."""
    inputs = sweepable_inputs(mechanic)
    if not (mechanic.uses_dice and mechanic.outcomes and inputs):
        return None
    choices = {
        "of": Choice("Chance of", {key: label for key, (label, _) in chance_goals(mechanic).items()}),
        "across": Choice("By changing", {name: spec.label for name, spec in inputs.items()}),
    }
    # The dash keeps these names apart from any input's.
    controls = [field(scope, "plan-wanted", WANTED, WANTED.default)]
    controls += [field(scope, f"plan-{key}", spec, next(iter(spec.options))) for key, spec in choices.items()]
    summary = "Find a difficulty" if any(spec.challenge for spec in inputs.values()) else "Aim for a chance"
    return fold(summary, h("div.r-fields", controls), h("div.r-tool-output"), style="r-aim", data_tool="sweep")


def rulings_comparison_fold(mechanic: Mechanic) -> Html | None:
    """Draw the tool that compares rulings, if the rule has any. Its odds are worked out only while it is open."""
    if not (mechanic.uses_dice and mechanic.outcomes and any(spec.ruling for spec in mechanic.inputs.values())):
        return None
    return fold("Compare the odds of two rulings", h("div.r-tool-output"), data_tool="cost")


def sweep_html(mechanic: Mechanic, values: Values, across: str, goal: str, wanted: Number) -> Html:
    """Draw the chance of a goal for each value of one input, and mark the one closest to `wanted`."""
    if across not in sweepable_inputs(mechanic):
        raise unknown_name_error("input", across, sweepable_inputs(mechanic))
    label, outcomes = chance_goals(mechanic)[goal]
    spec = mechanic.inputs[across]
    rows, closest, is_cut_short = sweep(mechanic, values, across, outcomes, wanted / 100)
    chances = {value: format_chance(odds, outcomes) for value, odds in rows.items()}
    distinct_chances = {odds.weight_of(outcomes) / odds.ways for odds in rows.values()}
    if len(rows) > 1 and len(distinct_chances) == 1:
        stays = f"{label} stays at {chances[closest]}, whatever {spec.label} is set to here."
        return h("p.r-answer", f"{stays} Pick another outcome, or something else to change.", aria_live="polite")
    names = {n: name for name, n in spec.presets_for(values).items()} if isinstance(spec, Numeric) else {}
    worth_a_row = {closest, values[across], *names, *_without_flat_ends(chances)}
    body = (
        row(
            (spec.show(value), " ", h("small", names.get(value), " (now)" if value == values[across] else None)),
            chances[value],
            meter(odds, outcomes, "good"),
            data_chosen=value == closest,
        )
        for value, odds in rows.items()
        if value in worth_a_row
    )
    answer = h("strong", f"{spec.label} {spec.show(closest)}")
    return join(
        h(
            "p.r-answer",
            f"Closest to {show(wanted)}%: ",
            answer,
            f", at {chances[closest]}.",
            f" There was time for only these rows. Change {spec.label} to see others." if is_cut_short else None,
            aria_live="polite",
        ),
        table([spec.label, label, h("span.r-unseen", "Bar")], body, f"{label} by {spec.label}"),
    )


def _without_flat_ends(chances: Mapping[Any, str]) -> list[Any]:
    """Return the values that are worth a row. Where an end of the range is hopeless or certain, one row says so."""
    values = list(chances)
    while len(values) > _FEW_ROWS and chances[values[0]] == chances[values[1]] in ("0%", "100%"):
        del values[0]
    while len(values) > _FEW_ROWS and chances[values[-1]] == chances[values[-2]] in ("0%", "100%"):
        del values[-1]
    return values


def rulings_comparison_html(mechanic: Mechanic, values: Values, rulings: Rulings) -> Html:
    """Draw the odds under the site's rulings beside those under the chosen ones.

    Where two columns of odds would mislead, it says what to set instead.
    """
    usual = mechanic.read({name: values[name] for name, spec in mechanic.inputs.items() if not spec.ruling}, rulings)
    changed = [name for name in usual if usual[name] != values[name]]
    if not changed:
        return h("p.r-note", "Change a ruling above, and its odds appear here beside this site's.")
    for name, spec in mechanic.inputs.items():
        # A named level, such as Moderate, keeps its name and takes the number that it has under the site's ruling.
        if isinstance(spec, Numeric) and spec.presets_by and spec.presets_by[0] in changed:
            levels = {number: level for level, number in spec.presets_for(values).items()}
            if values[name] not in levels:
                cause = f"{spec.label} {spec.show(values[name])} means something different under each ruling."
                return h("p.r-note", f"{cause} Pick the {spec.label} by name, and the same level is compared.")
            usual[name] = spec.presets_for(usual)[levels[values[name]]]
    both = mechanic.odds(usual), mechanic.odds(values)
    if not _matters(mechanic, usual, values):
        return h(
            "p.r-note", "With these inputs the ruling makes no difference. ", _what_to_set(mechanic, usual, values)
        )
    rows = [
        row(spec.label, spec.show(usual[name]), spec.show(values[name]))
        for name, spec in mechanic.inputs.items()
        if usual[name] != values[name]
    ]
    rows += [
        row(label, *(h("b", format_chance(odds, names)) for odds in both))
        for label, names in chance_goals(mechanic).values()
    ]
    if mechanic.value:
        rows.append(row(f"{mechanic.value}, on average", *(decimal(odds.average) for odds in both)))
    return table(["Ruling and odds", "This site", "Your choice"], rows, "The odds under each ruling")


def _matters(mechanic: Mechanic, usual: Values, values: Values) -> bool:
    one, other = mechanic.odds(usual), mechanic.odds(values)
    return (one.outcomes, one.values) != (other.outcomes, other.values)


def _what_to_set(mechanic: Mechanic, usual: Values, values: Values) -> str:
    """Suggest a change to one input after which the ruling makes a difference."""
    for name, value, instruction in _input_changes(mechanic, values):
        try:
            if _matters(mechanic, {**usual, name: value}, {**values, name: value}):
                return f"{instruction} to compare."
        except RollerError:  # the rule refuses that setting
            continue
    return "Try other numbers."


def _input_changes(mechanic: Mechanic, values: Values) -> Iterator[tuple[str, Any, str]]:
    """Yield each change to one box or menu, with the words that ask for it."""
    for name, spec in sweepable_inputs(mechanic).items():
        if isinstance(spec, Flag):
            yield name, not values[name], f"{'Untick' if values[name] else 'Tick'} “{spec.label}”"
        elif isinstance(spec, Choice):
            yield from ((name, option, f"Set {spec.label} to {label}") for option, label in spec.options.items())

"""The answers that a GM plans with: the chance across one input, and what a ruling costs."""

from roller.errors import unknown
from roller.mechanics.inputs import Choice, Numeric, Rulings, Values
from roller.mechanics.mechanic import Mechanic
from roller.mechanics.percent import chance
from roller.mechanics.sweep import sweep, sweepable
from roller.views.form import field
from roller.views.markup import Content, Html, h, join, row, table
from roller.views.odds import goals, meter
from roller.views.text import decimal

WANTED = Numeric("Wanted chance, %", 0, 100, default=65)


def planning_folds(scope: str, mechanic: Mechanic) -> Content:
    """Closed and empty: their odds are worked out only while they are open."""
    if not (mechanic.uses_dice and mechanic.outcomes):
        return None
    folds = []
    if inputs := sweepable(mechanic):
        choices = {
            "across": Choice("Across", {name: spec.label for name, spec in inputs.items()}),
            "of": Choice("Chance of", {key: label for key, (label, _) in goals(mechanic).items()}),
        }
        # The dash keeps these names apart from any input's.
        controls = [field(scope, f"plan-{key}", spec, next(iter(spec.options))) for key, spec in choices.items()]
        controls.append(field(scope, "plan-wanted", WANTED, WANTED.default))
        first = next(iter(inputs.values())).label
        folds.append(_fold("sweep", f"Chance by {first}, or pick a chance", h("div.r-fields", controls)))
    if any(spec.ruling for spec in mechanic.inputs.values()):
        folds.append(_fold("cost", "What a ruling costs"))
    return folds


def _fold(tool: str, summary: str, controls: Content = None) -> Html:
    return h("details.r-fold", h("summary", summary), controls, h("div.r-tool-output"), data_tool=tool)


def sweep_html(mechanic: Mechanic, values: Values, across: str, goal: str, wanted: int) -> Html:
    if across not in sweepable(mechanic):
        raise unknown("input", across, sweepable(mechanic))
    label, outcomes = goals(mechanic)[goal]
    spec = mechanic.inputs[across]
    rows, closest = sweep(mechanic, values, across, outcomes, wanted / 100)
    names = {n: name for name, n in spec.presets_under(values).items()} if isinstance(spec, Numeric) else {}
    body = (
        row(
            (spec.show(value), " ", h("small", names.get(value), " (now)" if value == values[across] else None)),
            chance(odds, outcomes),
            meter(odds, outcomes, "good"),
            data_chosen=value == closest,
        )
        for value, odds in rows.items()
    )
    answer = h("strong", f"{spec.label} {spec.show(closest)}")
    return join(
        h(
            "p.r-answer",
            f"Closest to {wanted}%: ",
            answer,
            f", at {chance(rows[closest], outcomes)}.",
            aria_live="polite",
        ),
        table([spec.label, label, h("span.r-unseen", "Bar")], body, f"{label} by {spec.label}"),
    )


def cost_html(mechanic: Mechanic, values: Values, rulings: Rulings) -> Html:
    usual = _under_site_rulings(mechanic, values, rulings)
    both = mechanic.odds(usual), mechanic.odds(values)
    rows = [
        row(spec.label, spec.show(usual[name]), spec.show(values[name]))
        for name, spec in mechanic.inputs.items()
        if spec.ruling or usual[name] != values[name]
    ]
    rows += [row(label, *(h("b", chance(odds, names)) for odds in both)) for label, names in goals(mechanic).values()]
    rows.append(row(f"{mechanic.value}, average", *(decimal(odds.average) for odds in both)))
    return join(
        h("p.r-note", "Change a ruling above to see what it does to these odds.") if usual == values else None,
        table(["Ruling and odds", "This site", "Your choice"], rows, "What a ruling costs"),
    )


def _under_site_rulings(mechanic: Mechanic, values: Values, rulings: Rulings) -> Values:
    """A named level, such as Moderate, keeps its name and takes the number that it has under the site's ruling."""
    usual = mechanic.read({name: values[name] for name, spec in mechanic.inputs.items() if not spec.ruling}, rulings)
    for name, spec in mechanic.inputs.items():
        if isinstance(spec, Numeric):
            for label, number in spec.presets_under(values).items():
                if number == values[name]:
                    usual[name] = spec.presets_under(usual)[label]
    return usual

"""Words for rolls, odds and inputs that the page and the terminal share."""

from collections.abc import Mapping, Sequence

from roller.mechanics.inputs import Input, Numeric, Values
from roller.mechanics.mechanic import Mechanic
from roller.mechanics.numbers import Number, round_half_up, show
from roller.mechanics.odds import Odds
from roller.mechanics.sentence import plain_text
from roller.views.form import as_typed

_ROUNDS = "Rounds"

ANY_SUCCESS = "Any success"


def decimal(number: float, places: int = 2) -> str:
    """Format a number with up to one or two decimal places, and a true minus sign."""
    return f"{round_half_up(number, places):z.2f}".rstrip("0").rstrip(".").replace("-", "−")


def verdict_text(mechanic: Mechanic, outcome: str | None, value: Number | None, also: Sequence[str] = ()) -> str:
    """Return a roll's result in one line of plain text."""
    headline, detail = mechanic.describe_result(outcome, value)
    headline = plain_text(headline)
    if outcome is None:
        verdict = f"{detail}: {headline}"
    elif detail:
        verdict = f"{headline} ({detail})"
    else:
        verdict = headline
    return " · ".join([verdict, *map(plain_text, also)])


def settings_text(specs: Mapping[str, Input], values: Values) -> str:
    """Describe those of these inputs that have a value, such as "DC 11, Cover 2"."""
    given = {name: spec for name, spec in specs.items() if values.get(name) is not None}
    return ", ".join(f"{spec.label} {spec.show(values[name])}" for name, spec in given.items())


def odds_notes(odds: Odds) -> list[str]:
    """Return the notes on some odds, with one on what they leave out if they are not complete."""
    endless = "Exploding dice have no top total. These odds leave out only runs rarer than one in a billion."
    if odds.contest_stats:
        endless = "These odds follow the contest until less than one chance in a billion is left."
    return [*odds.notes, endless] if odds.resolved < odds.ways else list(odds.notes)


def contest_ends(mechanic: Mechanic, odds: Odds) -> list[tuple[str, Odds]]:
    """Return the odds of a contest's length, its value, and each tally that can end in more than one way."""
    if not odds.contest_stats:
        return []
    ends = {
        _ROUNDS: odds if mechanic.value == _ROUNDS else odds.round_count_odds,
        mechanic.value: odds if odds.weights else None,
    }
    for label, (weights, ways) in odds.contest_stats.final_tallies.items():
        ends.setdefault(label, Odds({None: weights}, ways) if len(weights) > 1 else None)
    return [(label, each) for label, each in ends.items() if each]


def input_rows(mechanic: Mechanic) -> list[tuple[str, str, str]]:
    """Return each input's name, its default, and a description."""
    rows = []
    defaults = mechanic.read({})
    for name, spec in mechanic.inputs.items():
        about = f"{spec.label}{' (a ruling)' if spec.ruling else ''}: {spec.describe_valid_values()}"
        if isinstance(spec, Numeric) and (presets := spec.presets_for(defaults)):
            about += f" ({', '.join(f'{label} {show(number)}' for label, number in presets.items())})"
        rows.append((name, as_typed(spec.default), f"{about}. {spec.hint}".strip(". ")))
    return rows

"""How the chance of an outcome moves with one input, and which value of that input gives a wanted chance."""

from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from roller.dice.budget import Budget, OverBudgetError
from roller.errors import RollerError
from roller.mechanics.inputs import Choice, Flag, Input, Numeric, Values
from roller.mechanics.mechanic import Mechanic
from roller.mechanics.numbers import from_halves
from roller.mechanics.odds import Odds

_REACH = 10  # rows on each side of the current value, or up to twice as many to take in the named presets
_FEWEST = 3


class Sweep(NamedTuple):
    """The odds for each value of one input. `is_cut_short` says that the work budget left some rows out."""

    rows: dict[Any, Odds]
    closest: Any
    is_cut_short: bool


def sweepable_inputs(mechanic: Mechanic) -> dict[str, Input]:
    """The inputs that can be swept, the likeliest first: a number that the GM sets."""
    inputs = [
        (name, spec)
        for name, spec in mechanic.inputs.items()
        if isinstance(spec, Numeric | Choice | Flag) and not spec.ruling
    ]
    return dict(sorted(inputs, key=lambda item: (not isinstance(item[1], Numeric), not item[1].challenge)))


def sweep(mechanic: Mechanic, values: Values, name: str, outcomes: Collection[str] = (), wanted: float = 0) -> Sweep:
    """Compute the odds for values of one input near its current one.

    It also finds the value at which the chance of `outcomes` is closest to `wanted`.
    """
    candidates, shown = _candidates(mechanic.inputs[name], values, values[name])
    found: dict[Any, Odds] = {}

    def chance_at(value: Any) -> float | None:
        if value not in found:
            try:
                found[value] = mechanic.odds({**values, name: value})
            except OverBudgetError:
                raise
            except RollerError:  # the rule refuses this value, so it has no row
                return None
        return found[value].weight_of(outcomes) / found[value].ways

    is_cut_short = False
    with Budget():
        found[values[name]] = mechanic.odds(values)
        here = candidates.index(values[name])
        try:
            for value in sorted(shown, key=lambda each: abs(candidates.index(each) - here)):
                chance_at(value)
        except OverBudgetError:  # the nearest rows are still worth showing
            if len(found) < _FEWEST:
                raise
            is_cut_short = True
        chances = [chance_at(value) or 0 for value in found]
        if not is_cut_short and len(shown) < len(candidates) and not min(chances) <= wanted <= max(chances):
            with suppress(OverBudgetError):  # the closest so far is still an answer, shown with its own chance
                _bisect(candidates, chance_at, wanted)
        closest = min(found, key=lambda v: (abs((chance_at(v) or 0) - wanted), abs(candidates.index(v) - here)))
    rows = {value: found[value] for value in candidates if value in found and value in (*shown, closest)}
    return Sweep(rows, closest, is_cut_short)


def _bisect(candidates: Sequence[Any], chance_at: Callable[[Any], float | None], wanted: float) -> None:
    """Visit the values on each side of the wanted chance, which is taken to move one way across the range."""
    low, high = 0, len(candidates) - 1
    rising = (chance_at(candidates[low]) or 0) < (chance_at(candidates[high]) or 0)
    while high - low > 1:
        middle = (low + high) // 2
        if ((chance_at(candidates[middle]) or 0) < wanted) == rising:
            low = middle
        else:
            high = middle


def _candidates(spec: Input, values: Values, current: Any) -> tuple[Sequence[Any], Sequence[Any]]:
    """Every value that the input can take, and those worth a row."""
    if not isinstance(spec, Numeric):
        options = list(spec.options) if isinstance(spec, Choice) else [False, True]
        return options, options
    presets = spec.presets_for(values).values()
    if any(number % 1 for number in (current, *presets)):
        candidates: Sequence[Any] = [from_halves(halves) for halves in range(2 * spec.low, 2 * spec.high + 1)]
    else:
        candidates = range(spec.low, spec.high + 1)
    if len(candidates) <= 4 * _REACH:
        return candidates, candidates
    here = candidates.index(current)
    places = [here - _REACH, here + _REACH, *map(candidates.index, presets)]
    return candidates, candidates[max(min(places), here - 2 * _REACH, 0) : min(max(places), here + 2 * _REACH) + 1]

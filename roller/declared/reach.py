"""Tries a rule across its inputs, for mistakes that only some numbers or some dice bring out."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import product
from math import inf, prod
from random import Random
from typing import TYPE_CHECKING, Any

from roller.declared.located import mistake
from roller.declared.ranges import gaps
from roller.dice.bounds import ENDLESS, Span, bounds
from roller.dice.budget import Budget, OverBudgetError
from roller.dice.program import Program, planned, results_odds
from roller.dice.syntax import Call, Die, Expression, Node
from roller.errors import RollerError
from roller.mechanics.faces import MAX_THROWS, Faces
from roller.mechanics.inputs import Numeric
from roller.mechanics.tabletop import Tabletop, UnansweredError

if TYPE_CHECKING:
    from roller.declared.rule import HouseRule

_MOST_TRIALS = 300
_MOST_ATTEMPTS = 10_000

Gap = tuple[float, float]


def check_reach(rule: "HouseRule") -> None:
    """Every question is answered both ways. A gap that no roll can land in is fine: a d66 table has no row for 17."""
    affordable = True
    with Budget():
        for values in _trials(rule):
            names = rule.numbers(values)
            suspects = _suspect_gaps(rule, names)
            probe = rule.program._replace(results=_probes(rule, suspects))
            when = f" with {rule.describe(values)}" if values else ""
            found: set[int] = set()
            try:
                planned(rule.program, names, any_answer=True)
                if affordable:
                    found = {row[0] for row in results_odds(probe, names, any_answer=True).weights}
            except OverBudgetError:
                affordable = False
            except RollerError as error:
                raise RollerError(f"The roll does not work{when}. {error}", line=error.line) from None
            if not affordable and rule.notation and suspects:  # too costly to rule out, so the gap has to be closed
                raise _gap(rule, suspects[0], when)
            if missed := found - {0}:
                shown = _dice_that_show(probe, names, min(missed))
                if suspects:
                    raise _gap(rule, suspects[min(missed) - 1], when + shown)
                fix = "Add a condition for them, or end with otherwise: Miss."
                raise mistake(rule.table.keys[-1], f"No outcome covers some rolls{when}{shown}. {fix}")


def _probes(rule: "HouseRule", suspects: Sequence[Gap]) -> tuple[Expression, ...]:
    """The first is 0 for a roll that is covered, and else counts the gaps from 1. The rest only bring out mistakes."""
    value, choice, *_ = rule.program.results
    missed: Node = 0
    if rule.table.choice and not rule.table.has_otherwise:
        missed = Call("=", (choice.total, len(rule.table.labels)))
    elif suspects:
        within = [
            Call("and", tuple(Call(test, (value.total, int(end))) for test, end in ends if abs(end) < inf))
            for ends in (((">=", low), ("<=", high)) for low, high in suspects)
        ]
        missed = Call("first", (Call("not", (Call("or", tuple(within)),)), *within))
    rest = (each._replace(total=Call("and", (each.total, 0))) for each in rule.program.results)
    return Expression("", missed), *rest


def _suspect_gaps(rule: "HouseRule", names: dict[str, int]) -> list[Gap]:
    if not rule.bands or not (uncovered := gaps(rule.bands)):
        return []
    spans: dict[str, Span] = {name: (number, number) for name, number in names.items()}
    for step in rule.program.steps:
        spans[step.name] = bounds(step.expression.total, ENDLESS, spans)
    low, high = bounds(rule.program.results[0].total, ENDLESS, spans)
    return [gap for gap in uncovered if gap[0] <= high and low <= gap[1]]


def _gap(rule: "HouseRule", gap: Gap, when: str) -> RollerError:
    low, high = gap
    neighbour = next(band for band in rule.bands if band.high == low - 1 or band.low == high + 1)
    if low == -inf or high == inf:
        totals = f"below {high + 1}" if low == -inf else f"above {low - 1}"
        fix = f"Add a range, or leave the end open: {f'{neighbour.high}-' if low == -inf else f'{neighbour.low}+'}"
    else:
        totals, fix = f"of {low}" if low == high else f"from {low} to {high}", "Widen a range or add one"
    return mistake(neighbour.written, f"The outcomes have a gap: none covers a total {totals}{when}. {fix}.")


def _trials(rule: "HouseRule") -> Iterator[Sequence[Any]]:
    """The defaults, then the extremes, then every other combination of inputs when there are few."""
    options: list[Sequence[Any]] = [
        range(spec.low, spec.high + 1) if isinstance(spec, Numeric) else sorted(numbers, key=numbers.__getitem__)
        for spec, numbers in ((each.spec, each.numbers or {False: 0, True: 1}) for each in rule.house_inputs.values())
    ]
    extremes = product(*((values[0], values[-1]) for values in options))
    others = product(*options) if prod(map(len, options)) <= _MOST_TRIALS else ()
    yield from dict.fromkeys([tuple(spec.default for spec in rule.inputs.values()), *extremes, *others])


class _Loaded(Faces):
    """Dice that often favour a few faces, so that a search soon meets rolls as rare as ten of a kind."""

    def draw(self, die: Die, number: int, reason: str) -> list[int]:
        if self.random.random() < 0.5:
            die = die._replace(faces=self.random.choices(die.faces, k=self.random.randint(1, 3)))
        return super().draw(die, number, reason)


def _dice_that_show(probe: Program, names: dict[str, int], wanted: int) -> str:
    """The odds prove that such a roll exists, but keep no dice. Empty if a short search finds none."""
    chance, thrown = Random(0), 0
    for seed in range(_MOST_ATTEMPTS):
        table = Tabletop(faces := _Loaded(seed=seed), [chance.getrandbits(1) for _ in range(20)])
        with suppress(RollerError, UnansweredError):
            if table.work_out(probe, tuple(names.items()))[0] == wanted:
                return f", as with the dice {faces.used} ({'; '.join(table.steps)})" if faces.used else ""
        if (thrown := thrown + len(faces.used)) > MAX_THROWS:
            break
    return ""

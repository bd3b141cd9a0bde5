"""Tries a rule across its inputs, for mistakes that only some numbers or some dice bring out."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice, product
from math import inf, prod
from typing import Any

from roller.declared.rule.house_rule import HouseRule
from roller.declared.rule.inputs import HouseInput
from roller.declared.rule.outcomes import within
from roller.declared.rule.ranges import gaps
from roller.declared.yaml.nodes import mistake
from roller.dice.bounds import UNLIMITED, Bounds, total_bounds
from roller.dice.budget import WORK_LIMIT, Budget, OverBudgetError, limit_spending
from roller.dice.notation.syntax import Die, Expression, Node, Operation
from roller.dice.program import ROUNDS_NAME, Program
from roller.dice.program_odds import program_odds
from roller.errors import RollerError, quoted
from roller.mechanics.faces import MAX_THROWS, FaceSource, TooManyRoundsError
from roller.mechanics.inputs import Choice, Flag, Numeric
from roller.mechanics.tabletop import NeedsAnswerError, Tabletop

_MOST_TRIALS = 300
_MOST_SAMPLES = 500
_MOST_ATTEMPTS = 10_000
_MOST_DICE_SHOWN = 60
_MOST_REMEMBERED = 500
_CONTEST_BUDGET = 300_000  # of the work budget
_MOST_CONTEST_TRIES = 3  # that run past their slice of it
_RAREST_FIRST = "The first outcome that holds wins, so check those above it, and put the rarest first."

Gap = tuple[float, float]

_passed: dict[str, list[str]] = {}  # the notes on each rule that has passed, by what was written


def check_all_inputs(rule: HouseRule) -> None:
    """Refuse a rule that some inputs would break, or that has a roll which no outcome covers. It may add notes.

    `mkdocs serve` and the workbench meet the same rules again after each edit, so a pass is remembered.
    """
    key = rule.as_json
    if key not in _passed:
        if len(_passed) == _MOST_REMEMBERED:
            _passed.clear()
        _passed[key] = _run_trials(rule)
    rule.notes += [note for note in _passed[key] if note not in rule.notes]


def _run_trials(rule: HouseRule) -> list[str]:
    """Run a rule's trials, raise its first mistake, and return its notes.

    Every question is answered both ways. Where the odds cost too much, it only rolls.

    A gap that no roll can land in is fine: a d66 table has no row for 17.
    """
    unseen = set(range(len(rule.outcome_table.labels))) if rule.outcome_table.choice else set()
    tester = _Tester(is_contest=bool(rule.program.contest))
    notes = []
    for values in _trials(rule):
        if tester.throws_left < 0:
            unseen = set()
            break
        names = rule.numbers(values)
        suspects = _suspect_gaps(rule, names)
        probe = rule.program._replace(results=_probes(rule, suspects, bool(unseen)))
        when = f" with {rule.describe(values)}" if values else ""
        try:
            found = tester.exactly(probe, names)
            exact = bool(found)
            if not exact:  # rolling cannot show that an outcome never comes up
                unseen = set()
                found = tester.by_rolling(probe, names)
        except TooManyRoundsError as error:
            notes = [f"This may go on too long to roll{when}. {error}"]
            break
        except RollerError as error:
            raise RollerError(f"{_part_at(rule, error.line)} does not work{when}. {error}", line=error.line) from None
        unseen -= {row[1] for row in found}
        if missed := {row[0] for row in found} - {0}:
            shown = _example_roll(probe, names, min(missed))
            if suspects:
                raise _gap_error(rule, suspects[min(missed) - 1], when + shown)
            fix = "Add a condition for them, or end with otherwise: Miss."
            raise mistake(rule.outcome_table.keys[-1], f"No outcome covers some rolls{when}{shown}. {fix}")
        if not exact and rule.notation and suspects:  # too costly to rule out, so the gap has to be closed
            raise _gap_error(rule, suspects[0], when)
    last = len(rule.outcome_table.labels) - 1
    if rule.outcome_table.has_otherwise and len(unseen) < last:  # it may be there just in case
        unseen.discard(last)
    for index in sorted(unseen):
        advice = _RAREST_FIRST if index else "Check its numbers."
        notes.append(f"No roll that was tried comes out as {quoted(rule.outcome_table.keys[index])}. {advice}")
    return notes


class _Tester:
    """Finds what can come up, with one allowance of work for all the trials of a rule.

    Each trial of a contest gets only a slice of a small one, as its odds may take the whole budget at any setting.
    """

    def __init__(self, is_contest: bool) -> None:
        budget = Budget()
        if is_contest:
            budget.left = _CONTEST_BUDGET
        self.budget: Budget | None = budget  # None once exact odds have proved too costly
        self.is_contest = is_contest
        self.tries_left = _MOST_CONTEST_TRIES
        self.rolls_left = _MOST_SAMPLES
        self.throws_left = 2 * MAX_THROWS

    def exactly(self, probe: Program, names: dict[str, int]) -> list[tuple[int, ...]]:
        """Return every result that can come up, or none if that costs too much."""
        if self.budget:
            with (
                suppress(OverBudgetError),
                self.budget,
                limit_spending(_CONTEST_BUDGET / 4 if self.is_contest else WORK_LIMIT),
            ):
                return list(program_odds(probe, names, any_answer=True).weights)
        self.tries_left -= 1
        if not (self.is_contest and self.tries_left > 0):
            self.budget = None
        return []

    def by_rolling(self, probe: Program, names: dict[str, int]) -> list[tuple[int, ...]]:
        """Return the results of a sample of rolls."""
        rolls = list(islice(_rolls(probe, names), 2 if self.is_contest else max(self.rolls_left // 10, 1)))
        self.rolls_left -= len(rolls)
        self.throws_left -= sum(_effort(probe, table) for _, table in rolls)
        return [results for results, _ in rolls]


def _effort(probe: Program, table: Tabletop) -> int:
    """Return the work that a roll took, in throws. A contest's many lines count too, whatever its dice."""
    throws = len(table.faces.used)
    return throws + 100 * len(table.steps) if probe.contest else throws


def _part_at(rule: HouseRule, line: int | None) -> str:
    """Return what an error calls the part of a rule at this line."""
    step = next((step for step in rule.program.steps if step.expression.line == line), None)
    if step and step.name not in ("roll", "the roll"):
        return f"The step {step.name}"
    return "This rule" if rule.program.contest else "The roll"


def _probes(rule: HouseRule, suspects: Sequence[Gap], with_choice: bool) -> tuple[Expression, ...]:
    """Return the results that a trial asks the rule's program for.

    The first is 0 for a roll that an outcome covers, and else counts the gaps from 1. The second may give the outcome.
    The rest only bring out mistakes.
    """
    value, choice, *_ = rule.program.results
    missed: Node = 0
    if rule.outcome_table.choice and not rule.outcome_table.has_otherwise:
        missed = Operation("=", (choice.total, len(rule.outcome_table.labels)))
    elif suspects:
        in_gap = tuple(within(value.total, *gap) for gap in suspects)
        missed = Operation("first", (Operation("not", (Operation("or", in_gap),)), *in_gap))
    rest = (each._replace(total=Operation("and", (each.total, 0))) for each in rule.program.results)
    return Expression("", missed), choice if with_choice else Expression("", 0), *rest


def _suspect_gaps(rule: HouseRule, names: dict[str, int]) -> list[Gap]:
    """Return the gaps between a rule's ranges that lie within the bounds of its value."""
    if not rule.bands or not (uncovered := gaps(rule.bands)):
        return []
    spans: dict[str, Bounds] = {ROUNDS_NAME: (1, UNLIMITED)} | {
        name: (number, number) for name, number in names.items()
    }
    if not rule.program.contest:
        for step in rule.program.steps:
            spans[step.name] = total_bounds(step.expression.total, UNLIMITED, spans)
    low, high = total_bounds(rule.program.results[0].total, UNLIMITED, spans)
    return [gap for gap in uncovered if gap[0] <= high and low <= gap[1]]


def _gap_error(rule: HouseRule, gap: Gap, when: str) -> RollerError:
    low, high = gap
    neighbour = next(band for band in rule.bands if band.high == low - 1 or band.low == high + 1)
    if low == -inf:
        totals = f"below {high + 1}"
        fix = f"Add a range, or leave the end open: {neighbour.high}-"
    elif high == inf:
        totals = f"above {low - 1}"
        fix = f"Add a range, or leave the end open: {neighbour.low}+"
    else:
        totals = f"of {low}" if low == high else f"from {low} to {high}"
        fix = "Widen a range or add one"
    return mistake(neighbour.written, f"The outcomes have a gap: none covers a total {totals}{when}. {fix}.")


def _trials(rule: HouseRule) -> Iterator[Sequence[Any]]:
    """Yield the input values to try.

    The defaults come first, then the extremes, then every other combination or, where those are many, each input alone.
    """
    options = [_values_to_try(each) for each in rule.house_inputs.values()]
    usual = tuple(spec.default for spec in rule.inputs.values())
    extremes = product(*((values[0], values[-1]) for values in options))
    alone = ((*usual[:at], value, *usual[at + 1 :]) for at, values in enumerate(options) for value in values)
    others = product(*options) if prod(map(len, options)) <= _MOST_TRIALS else islice(alone, _MOST_TRIALS)
    yield from dict.fromkeys([usual, *extremes, *others])


def _values_to_try(each: HouseInput) -> Sequence[Any]:
    spec = each.spec
    if isinstance(spec, Numeric):
        return range(spec.low, spec.high + 1)
    if isinstance(spec, Choice):
        return sorted(spec.options, key=each.number) if each.numbers else [*spec.options]
    return [False, True] if isinstance(spec, Flag) else [spec.default]


class _LoadedDice(FaceSource):
    """Dice that often favour a few faces, so that a search soon meets rolls as rare as ten of a kind."""

    def draw(self, die: Die, number: int, reason: str) -> list[int]:
        if self.random.random() < 0.5 and not die.copies:
            die = die._replace(faces=self.random.choices(die.faces, k=self.random.randint(1, 3)))
        return super().draw(die, number, reason)


def _rolls(probe: Program, names: dict[str, int]) -> Iterator[tuple[tuple[int, ...], Tabletop]]:
    """Yield rolls from fixed seeds, so that every build sees the same ones."""
    thrown = 0
    for seed in range(_MOST_ATTEMPTS):
        faces = FaceSource(seed=seed) if probe.contest else _LoadedDice(seed=seed)
        table = Tabletop(faces, faces.random.choices((0, 1), k=200 if probe.contest else 20))
        with suppress(NeedsAnswerError):
            yield table.run_program(probe, tuple(names.items())), table
        thrown += _effort(probe, table)
        if thrown > MAX_THROWS:
            break


def _example_roll(probe: Program, names: dict[str, int], wanted: int) -> str:
    """Describe a roll that lands in a gap, or return nothing if a short search finds none.

    The odds prove that such a roll exists, but keep no dice.
    """
    for results, table in _rolls(probe, names):
        if results[0] == wanted:
            dice = table.faces.used
            return f", as with the dice {dice} ({'; '.join(table.steps)})" if 0 < len(dice) <= _MOST_DICE_SHOWN else ""
    return ""

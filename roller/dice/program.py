"""Named steps, worked out once each from the top, and the numbers that are read from them at the end."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from roller.dice.notation.syntax import Expression, Invocation, Name, is_pool, word_key
from roller.dice.pools import at_line
from roller.dice.readings import RollEvent

if TYPE_CHECKING:  # a page need not wait for the planner until it wants the odds of steps or notation
    from roller.dice.odds.joint import Joint
    from roller.dice.odds.planner import Planner, Value

PASSED = "passed?"
"""Names the result of a step's `comparison`, while the step's own name stands for its total. No host can write it."""


ROUNDS = "rounds"
MAX_ROUNDS = 10_000


class Definition(NamedTuple):
    """One named step of a program.

    `spelled_out` explains it as notation, pool by pool. Otherwise it is one line under its `label`. A pool that is not
    `summed` is only ever read die by die, so its total would mean nothing to a player. A step that is not `shown` has
    no line. `pool_labels` name its pools one by one, in place of its label.
    """

    name: str
    expression: Expression
    label: str = ""
    spelled_out: bool = False
    summed: bool = True
    shown: bool = True
    pool_labels: tuple[str, ...] = ()


class Contest(NamedTuple):
    """What makes a program's steps one round of many: its tallies' first values, their next ones, and when it ends."""

    start: tuple[Definition, ...]
    next: tuple[Definition, ...]
    until: Expression

    def describe(self, tallies: Sequence[int]) -> str:
        pairs = zip(self.start, tallies, strict=False)
        return ", ".join(f"{tally.label} {f'{number:d}'.replace('-', '−')}" for tally, number in pairs)


class Program(NamedTuple):
    """The results of a `contest` are read from its last tallies and its ROUNDS."""

    steps: tuple[Definition, ...]
    results: tuple[Expression, ...]
    contest: Contest | None = None

    @property
    def definitions(self) -> tuple[Definition, ...]:
        return (*self.contest.start, *self.steps, *self.contest.next) if self.contest else self.steps


def notation_program(expression: Expression, label: str = "", pool_labels: tuple[str, ...] = ()) -> Program:
    """Its results are the total, and whether it passed if it has a comparison."""
    names = ("the total", PASSED) if expression.comparison else ("the total",)
    return Program(
        (Definition(names[0], expression, label, spelled_out=True, pool_labels=pool_labels),),
        tuple(Expression("", Name(n)) for n in names),
    )


def results_odds(
    program: Program, names: Mapping[str, int], past: Sequence[RollEvent] = (), *, any_answer: bool = False
) -> "Joint":
    """The exact odds of its results, given how the roll has gone so far. Call it inside a `Budget`."""
    if program.contest:
        from roller.dice.contests.solver import contest_odds  # a page with no contest need not wait for this import

        return contest_odds(program, names, any_answer)[0]
    from roller.dice.odds.states import follow

    planner, results = planned(program, names, past, any_answer=any_answer)
    return follow(planner.plan(results), results)


def planned(
    program: Program, names: Mapping[str, "Value"], past: Sequence[RollEvent] = (), *, any_answer: bool = False
) -> tuple["Planner", list["Value"]]:
    """Its planner, and what stands for each result. Call it inside a `Budget`."""
    from roller.dice.odds.planner import Planner

    planner = Planner(names, past, any_answer)
    for name, expression, *_ in program.steps:
        planner.line = expression.line
        with at_line(expression.line):
            if isinstance(expression.total, Invocation):
                planner.names[name], planner.names[word_key(name)] = planner.invoke(expression.total)
            elif is_pool(expression.total, planner.pools):
                planner.pools[name] = planner.pool(expression.total)
            else:
                planner.names[name] = planner.value(expression.total)
            if expression.comparison:
                total = planner.value(Name(name))
                planner.names[PASSED] = planner.compare(total, expression.comparison, expression.target)
    results = []
    for expression in program.results:
        planner.line = expression.line
        with at_line(expression.line):
            results.append(planner.value(expression.whole))
    return planner, results

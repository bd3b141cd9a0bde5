"""Named steps, worked out once each from the top, and the numbers that are read from them at the end."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from roller.dice.joint import Joint
from roller.dice.planning import Event, Planner, Value
from roller.dice.pools import at_line
from roller.dice.states import follow
from roller.dice.syntax import Expression, Name, is_pool

PASSED = "passed?"
"""Names the result of a step's `comparison`, while the step's own name stands for its total. No host can write it."""


class Definition(NamedTuple):
    """`spelled_out` explains it as notation, pool by pool. Otherwise it is one line under its `label`.

    A pool that is not `summed` is only ever read die by die, so its total would mean nothing to a player.
    """

    name: str
    expression: Expression
    label: str = ""
    spelled_out: bool = False
    summed: bool = True


class Program(NamedTuple):
    steps: tuple[Definition, ...]
    results: tuple[Expression, ...]


def notation_program(expression: Expression, label: str = "") -> Program:
    """Its results are the total, and whether it passed if it has a comparison."""
    names = ("the total", PASSED) if expression.comparison else ("the total",)
    return Program(
        (Definition(names[0], expression, label, spelled_out=True),), tuple(Expression("", Name(n)) for n in names)
    )


def results_odds(
    program: Program, names: Mapping[str, int], past: Sequence[Event] = (), *, any_answer: bool = False
) -> Joint:
    """The exact odds of its results, given how the roll has gone so far. Call it inside a `Budget`."""
    planner, results = planned(program, names, past, any_answer=any_answer)
    return follow(planner.plan(results), results)


def planned(
    program: Program, names: Mapping[str, int], past: Sequence[Event] = (), *, any_answer: bool = False
) -> tuple[Planner, list[Value]]:
    """Its planner, and what stands for each result. Call it inside a `Budget`."""
    planner = Planner(names, past, any_answer)
    for name, expression, *_ in program.steps:
        planner.line = expression.line
        with at_line(expression.line):
            if is_pool(expression.total, planner.pools):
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

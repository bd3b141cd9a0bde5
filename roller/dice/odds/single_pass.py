"""Plans one pass through a program's steps, and computes its odds. Call these inside a `Budget`."""

from collections.abc import Mapping, Sequence

from roller.dice.notation.syntax import Name, RuleCall, is_pool, word_mask_name
from roller.dice.odds.packing import JointDistribution
from roller.dice.odds.plan_runner import run_plan
from roller.dice.odds.planner import Planner, Value
from roller.dice.pool_functions import RollEvent
from roller.dice.program import PASSED_NAME, Program
from roller.errors import errors_at_line


def single_pass_odds(
    program: Program, names: Mapping[str, int], past: Sequence[RollEvent] = (), *, any_answer: bool = False
) -> JointDistribution:
    """The joint odds of the results of a program that is not a contest."""
    planner, results = plan_program(program, names, past, any_answer=any_answer)
    return run_plan(planner.plan(results), results)


def plan_program(
    program: Program, names: Mapping[str, Value], past: Sequence[RollEvent] = (), *, any_answer: bool = False
) -> tuple[Planner, list[Value]]:
    """Give a program's steps to a new planner. Returns the planner, and a number or column for each result."""
    planner = Planner(names, past, any_answer)
    for step in program.steps:
        expression = step.expression
        planner.line = expression.line
        with errors_at_line(expression.line):
            if isinstance(expression.total, RuleCall):
                value, word_bits = planner.invoke(expression.total)
                planner.names[step.name] = value
                planner.names[word_mask_name(step.name)] = word_bits
            elif is_pool(expression.total, planner.pools):
                planner.pools[step.name] = planner.pool(expression.total)
            else:
                planner.names[step.name] = planner.value(expression.total)
            if expression.comparison:
                total = planner.value(Name(step.name))
                planner.names[PASSED_NAME] = planner.compare(total, expression.comparison, expression.target)
    results = []
    for expression in program.results:
        planner.line = expression.line
        with errors_at_line(expression.line):
            results.append(planner.value(expression.as_node))
    return planner, results

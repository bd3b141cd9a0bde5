"""The exact odds of any program: chooses between the planner and the contest solver."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from roller.dice.pool_functions import RollEvent
from roller.dice.program import Program

if TYPE_CHECKING:  # a page need not wait for the planner until it wants the odds of steps or notation
    from roller.dice.odds.packing import JointDistribution


def program_odds(
    program: Program, names: Mapping[str, int], past: Sequence[RollEvent] = (), *, any_answer: bool = False
) -> "JointDistribution":
    """The exact odds of a program's results, given how the roll has gone so far. Call it inside a `Budget`."""
    if program.contest:
        from roller.dice.contests.solver import contest_odds  # a page with no contest need not wait for this import

        odds, _stats = contest_odds(program, names, any_answer)
        return odds
    from roller.dice.odds.single_pass import single_pass_odds

    return single_pass_odds(program, names, past, any_answer=any_answer)

"""What a program is made of: named steps that are evaluated once each, in order, and the results read from them."""

from collections.abc import Sequence
from typing import NamedTuple

from roller.dice.notation.syntax import Expression, Name

PASSED_NAME = "passed?"
"""Names the result of a step's `comparison`, while the step's own name stands for its total. No host can write it."""


ROUNDS_NAME = "rounds"
MAX_ROUNDS = 10_000


class ProgramStep(NamedTuple):
    """One named step of a program.

    `explain_each_pool` explains it as notation, pool by pool. Otherwise it is one line under its `label`.
    `show_total` is false for a pool that is only ever read die by die, since its total would mean nothing to a player.
    A step that is not `shown` has no line. `pool_labels` name its pools one by one, in place of its label.
    """

    name: str
    expression: Expression
    label: str = ""
    explain_each_pool: bool = False
    show_total: bool = True
    shown: bool = True
    pool_labels: tuple[str, ...] = ()


class Contest(NamedTuple):
    """The parts that turn a program's steps into one round of many.

    `start` gives the tallies their first values, `next` updates them after each round, and `until` ends the contest.
    """

    start: tuple[ProgramStep, ...]
    next: tuple[ProgramStep, ...]
    until: Expression

    def describe_tallies(self, tallies: Sequence[int]) -> str:
        """The tallies' values as text, such as "You 3, Foe −1"."""
        pairs = zip(self.start, tallies, strict=False)
        return ", ".join(tally.label + f" {number:d}".replace("-", "−") for tally, number in pairs)


class Program(NamedTuple):
    """Steps to evaluate in order, and the expressions that give the results.

    With a `contest`, the steps repeat, and the results are read from the last tallies and from `ROUNDS_NAME`.
    """

    steps: tuple[ProgramStep, ...]
    results: tuple[Expression, ...]
    contest: Contest | None = None

    @property
    def all_steps(self) -> tuple[ProgramStep, ...]:
        """Every step, including those that start and update a contest's tallies."""
        return (*self.contest.start, *self.steps, *self.contest.next) if self.contest else self.steps


def notation_program(expression: Expression, label: str = "", pool_labels: tuple[str, ...] = ()) -> Program:
    """Wrap one expression as a program. Its results are the total and, for a comparison, whether it passed."""
    names = ("the total", PASSED_NAME) if expression.comparison else ("the total",)
    return Program(
        (ProgramStep(names[0], expression, label, explain_each_pool=True, pool_labels=pool_labels),),
        tuple(Expression("", Name(n)) for n in names),
    )

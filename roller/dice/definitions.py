"""What a program is made of: named steps that are evaluated once each, in order, and the results read from them."""

from collections.abc import Sequence
from typing import NamedTuple

from roller.dice.notation.syntax import Expression, Name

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
    """The parts that turn a program's steps into one round of many.

    `start` gives the tallies their first values, `next` updates them after each round, and `until` ends the contest.
    """

    start: tuple[Definition, ...]
    next: tuple[Definition, ...]
    until: Expression

    def describe(self, tallies: Sequence[int]) -> str:
        """The tallies' values as text, such as "You 3, Foe −1"."""
        pairs = zip(self.start, tallies, strict=False)
        return ", ".join(tally.label + f" {number:d}".replace("-", "−") for tally, number in pairs)


class Program(NamedTuple):
    """Steps to evaluate in order, and the expressions that give the results.

    With a `contest`, the steps repeat, and the results are read from the last tallies and from ROUNDS.
    """

    steps: tuple[Definition, ...]
    results: tuple[Expression, ...]
    contest: Contest | None = None

    @property
    def definitions(self) -> tuple[Definition, ...]:
        """Every step, including those that start and update a contest's tallies."""
        return (*self.contest.start, *self.steps, *self.contest.next) if self.contest else self.steps


def notation_program(expression: Expression, label: str = "", pool_labels: tuple[str, ...] = ()) -> Program:
    """Wrap one expression as a program. Its results are the total and, for a comparison, whether it passed."""
    names = ("the total", PASSED) if expression.comparison else ("the total",)
    return Program(
        (Definition(names[0], expression, label, spelled_out=True, pool_labels=pool_labels),),
        tuple(Expression("", Name(n)) for n in names),
    )

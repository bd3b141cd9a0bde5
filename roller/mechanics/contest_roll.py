"""Plays a program that is a contest through, round by round."""

from typing import Any

from roller.dice.definitions import ROUNDS, Contest, Program
from roller.dice.notation.syntax import Expression, Name, walk
from roller.mechanics.dice_source import Names
from roller.mechanics.faces import TooLongError
from roller.mechanics.numbers import show

State = tuple[int, ...]  # the tallies, whether it is over, and the rounds played


def play_contest(table: Any, program: Program, contest: Contest, names: Names) -> tuple[int, ...]:
    """The results of the program. `table` is the `Tabletop` that rolls it."""
    tallies = [each.name for each in contest.start]
    read = tuple(Expression("", Name(name)) for name in tallies)
    whole_round = Program((*program.steps, *contest.next), (*read, contest.until))

    def named(state: State, rounds: int) -> Names:
        return (*names, *zip(tallies, state, strict=False), (ROUNDS, rounds))

    def play_round(_: object, state: State) -> State:
        states.append((*table.work_out(whole_round, named(state, state[-1] + 1)), state[-1] + 1))
        return states[-1]

    def tell(before: State, after: State) -> str:
        changes = zip(contest.start, before, after, strict=False)
        told = ", ".join(f"{tally.label} {show(old)} → {show(new)}" for tally, old, new in changes if old != new)
        return told or ("no change" if tallies else "it ends" if after[-2] else "it goes on")

    states: list[State] = [first := (*table.work_out(Program(contest.start, read), names), False, 0)]
    if tallies:
        table.say(f"Start: {contest.describe(first)}")
    try:
        last = table.play_rounds(play_round, first, lambda state: bool(state[-2]), tell)
    except TooLongError:
        from roller.dice.contests.solver import growth_error  # only a mistake pays for the solver's import

        numbers = [*first, *(n for _, n in names), *(n for each in whole_round.results for n in walk(each.whole))]
        horizon = 2 * max(abs(number) for number in numbers if isinstance(number, int)) + 30
        where = f" at {contest.describe(states[-1])}" if tallies else ""
        raise growth_error(contest, states[-1:], horizon) or TooLongError(where) from None
    results: tuple[int, ...] = table.work_out(Program((), program.results), named(last, last[-1]))
    return results

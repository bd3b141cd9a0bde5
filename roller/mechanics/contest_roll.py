"""Rolls a program that is a contest, round by round."""

from typing import Any

from roller.dice.notation.syntax import Expression, Name, walk
from roller.dice.program import ROUNDS_NAME, Contest, Program
from roller.mechanics.dice_source import NamedValues
from roller.mechanics.faces import TooManyRoundsError
from roller.mechanics.numbers import show

State = tuple[int, ...]  # the tallies, whether it is over, and the rounds played


def play_contest(table: Any, program: Program, contest: Contest, names: NamedValues) -> tuple[int, ...]:
    """Roll a contest to its end, and return the program's results. `table` is the `Tabletop` that rolls it."""
    tallies = [each.name for each in contest.start]
    tally_values = tuple(Expression("", Name(name)) for name in tallies)
    whole_round = Program((*program.steps, *contest.next), (*tally_values, contest.until))

    latest: State

    def names_in_round(state: State, rounds: int) -> NamedValues:
        return (*names, *zip(tallies, state, strict=False), (ROUNDS_NAME, rounds))

    def play_round(_: object, state: State) -> State:
        nonlocal latest
        number = state[-1] + 1
        latest = (*table.run_program(whole_round, names_in_round(state, number)), number)
        return latest

    def is_over(state: State) -> bool:
        return bool(state[-2])

    def summarise(before: State, after: State) -> str:
        if not tallies:
            return "it ends" if is_over(after) else "it goes on"
        changes = zip(contest.start, before, after, strict=False)
        summary = ", ".join(f"{tally.label} {show(old)} → {show(new)}" for tally, old, new in changes if old != new)
        return summary or "no change"

    first: State = (*table.run_program(Program(contest.start, tally_values), names), False, 0)
    latest = first
    if tallies:
        table.say(f"Start: {contest.describe_tallies(first)}")
    try:
        last = table.play_rounds(play_round, first, is_over, summarise)
    except TooManyRoundsError:
        from roller.dice.contests.solver import growth_error, growth_horizon  # only a mistake pays for this import

        numbers = [*first, *(n for _, n in names), *(n for each in whole_round.results for n in walk(each.as_node))]
        where = f" at {contest.describe_tallies(latest)}" if tallies else ""
        raise growth_error(contest, [latest], growth_horizon(numbers)) or TooManyRoundsError(where) from None
    results: tuple[int, ...] = table.run_program(Program((), program.results), names_in_round(last, last[-1]))
    return results

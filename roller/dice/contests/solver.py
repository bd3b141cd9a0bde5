"""The exact odds of a program that is a contest, and errors for contests that cannot end or are too large."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from operator import itemgetter
from typing import Any, NamedTuple

from roller.dice.budget import OverBudgetError
from roller.dice.contests.phases import split_into_phases
from roller.dice.contests.state_graph import Endings, NeverEndsError, StateGraph
from roller.dice.notation.syntax import COMPARISONS, Chain, Expression, Name, Operation, names_in
from roller.dice.odds.columns import Column, ComputedColumn
from roller.dice.odds.packing import JointDistribution
from roller.dice.odds.plan_runner import GivenRows, run_plan
from roller.dice.odds.planner import Planner, Value
from roller.dice.odds.single_pass import plan_program, single_pass_odds
from roller.dice.odds.weights import Distribution, sum_weights
from roller.dice.pools import TOO_LARGE
from roller.dice.program import ROUNDS_NAME, Contest, Program
from roller.errors import RollerError


class ContestStats(NamedTuple):
    """A contest's `length` in rounds, its `mean_length` as a ratio, and its `final_tallies`, by label."""

    length: Callable[[], Distribution | None]
    mean_length: Callable[[], tuple[int, int]]
    final_tallies: Mapping[str, Distribution]


class TooManyStatesError(OverBudgetError):
    """Raised for a contest that is past the work budget.

    `tallies` names those that take many values, the worst first. If it is empty, the contest has too many rounds.
    """

    def __init__(self, tallies: Sequence[str]) -> None:
        super().__init__()
        self.tallies = tallies


def contest_odds(
    program: Program, names: Mapping[str, int], any_answer: bool = False
) -> tuple[JointDistribution, ContestStats]:
    """The joint odds of a contest's results, and its statistics. Call this inside a `Budget`.

    A state is a tuple of the tallies, the coming round's number, and whether the contest is over.
    """
    contest = program.contest
    assert contest
    tallies = tuple(Expression("", Name(each.name)) for each in contest.start)
    first_tallies, ways = single_pass_odds(Program(contest.start, tallies), names, any_answer=any_answer)
    first_states = {(*each, 1, False): weight for each, weight in first_tallies.items()}

    # Plan one round, from a column for each part of the state.
    columns = {name: Column() for name in (*(each.name for each in contest.start), ROUNDS_NAME)}
    whole_round = Program((*program.steps, *contest.next), (*tallies, contest.until))
    planner, round_results = plan_program(whole_round, {**names, **columns}, any_answer=any_answer)
    *next_tallies, is_over = round_results
    plan = planner.plan(round_results)
    next_state = [*next_tallies, _next_round(planner, columns[ROUNDS_NAME], plan, round_results), is_over]
    phases = list(split_into_phases([*columns.values(), Column()], planner.plan(next_state), next_state))

    # Find the final states.
    graph = StateGraph((first_states, ways), phases, is_over=itemgetter(-1))
    numbers = [argument for column in plan for argument in column.arguments]
    numbers += [number for each in first_tallies for number in each]
    timed = any(ROUNDS_NAME in names_in(each.as_node) for each in program.results)
    weights, ways = _endings(graph, contest, timed, growth_horizon(numbers))

    # Read the results from the final states.
    planner, results = plan_program(Program((), program.results), {**names, **columns})
    final_tallies = list(zip(*(state for state, _ in weights), strict=True))[:-2]
    lengths = [rounds for _, rounds in weights]
    rows = GivenRows(dict(zip(columns.values(), [*final_tallies, lengths], strict=True)), list(weights.values()))
    left = {
        each.label: Distribution(sum_weights(zip(map(int, values), rows.weights, strict=True)), ways)
        for each, values in zip(contest.start, final_tallies, strict=True)
    }
    odds = JointDistribution(run_plan(planner.plan(results), results, rows).weights, ways)
    return odds, ContestStats(graph.length, graph.mean_length, left)


def growth_horizon(parts: Iterable[object]) -> int:
    """The size past which a tally is taken to grow for ever: far beyond every number among these parts of its rule."""
    return 2 * max((abs(each) for each in parts if isinstance(each, int)), default=0) + 30


def growth_error(contest: Contest, states: Iterable[Sequence[int]], horizon: int) -> RollerError | None:
    """The error for a tally that is beyond `horizon` in one of these states, or None if there is none."""
    count = len(contest.start)
    state = max(states, key=lambda each: max(map(abs, each[:count]), default=0))
    runaways = [each for each, number in zip(contest.start, state, strict=False) if abs(number) > horizon]
    if not runaways:
        return None
    return RollerError(
        f"The tally {runaways[0].name} grows without bound:"
        f" the contest is still going on at {contest.describe_tallies(state)}."
        " Hold it in with min or max, or add a condition for it to until.",
        line=contest.until.line,
    )


def _next_round(planner: Planner, rounds: Column, plan: Sequence[Column], results: Sequence[Any]) -> Value:
    """Plan the next round's number.

    Rounds that the rule cannot tell apart share a number, so `rounds = 1` makes two states and not endlessly many.
    """
    readers = [column for column in plan if rounds in column.needs]
    following = Chain(Name(ROUNDS_NAME), (("+", 1),))
    last = 0
    for column in readers:
        is_limit = type(column) is ComputedColumn and column.function in (min, *COMPARISONS.values())
        if not is_limit or len(column.needs) > 1:
            return planner.value(following)
        last = max(last, *(each for each in column.arguments if isinstance(each, int)), 0)
    if rounds in results:
        return planner.value(following)
    return planner.value(Operation("min", (following, last + 1))) if readers else 1


def _endings(graph: StateGraph, contest: Contest, timed: bool, horizon: int) -> Endings:
    """The graph's final states, with its errors reworded in terms of the host's rule."""

    def stalled(rounds: int) -> None:
        if rounds == 4 * horizon and (error := growth_error(contest, graph.states, horizon)):
            raise error
        if rounds == 4 * horizon and not graph.has_ended:
            raise NeverEndsError([*graph.states][-1])

    try:
        return graph.endings(timed, horizon, stalled)
    except NeverEndsError as error:
        where = f" once it is at {contest.describe_tallies(error.state)}" if contest.start else ""
        cause = f"This contest can never end{where}: no dice make until hold."
        raise RollerError(f"{cause} Add that case to until, or let a tally move on.", line=contest.until.line) from None
    except OverBudgetError:
        growth = growth_error(contest, graph.states, horizon) if graph.rounds_explored == horizon else None
        values = {each.name: len({state[at] for state in graph.states}) for at, each in enumerate(contest.start)}
        most = max(values.values(), default=0)
        many = [name for name in sorted(values, key=lambda name: -values[name]) if values[name] > max(most / 10, 5)]
        if graph.is_complete and timed and most < 200:  # the rounds are the problem, and not the tallies
            many = []
        raise growth or TooManyStatesError(many) from None
    except RollerError as error:
        if str(error) == TOO_LARGE and (growth := growth_error(contest, graph.states, horizon)):
            raise growth from None
        raise

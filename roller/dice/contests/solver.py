"""The exact odds of a program that is a contest, and the mistakes that only its states bring out."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from operator import itemgetter
from typing import Any, NamedTuple

from roller.dice.budget import OverBudgetError
from roller.dice.contests.phases import phases_of
from roller.dice.contests.state_graph import Endings, NeverEndsError, StateGraph
from roller.dice.definitions import ROUNDS, Contest, Program
from roller.dice.notation.syntax import COMPARISONS, Chain, Expression, Name, Operation, names_in
from roller.dice.odds.columns import Column, ComputedColumn
from roller.dice.odds.joint import Joint
from roller.dice.odds.planner import Planner, Value
from roller.dice.odds.single_pass import planned, single_pass_odds
from roller.dice.odds.states import GivenRows, follow
from roller.dice.odds.weights import Distribution, tally
from roller.dice.pools import TOO_LARGE
from roller.errors import RollerError


class Course(NamedTuple):
    """How a contest goes, beside how it ends: its length in rounds, and what is `left` of each tally, by its label."""

    length: Callable[[], Distribution | None]
    left: Mapping[str, Distribution]


class TooManyStatesError(OverBudgetError):
    """A contest past the budget. `tallies` take many values, the most first. Without any, its rounds are too many."""

    def __init__(self, tallies: Sequence[str]) -> None:
        super().__init__()
        self.tallies = tallies


def contest_odds(program: Program, names: Mapping[str, int], any_answer: bool = False) -> tuple[Joint, Course]:
    """A state is the tallies, the coming round's number, and whether it is over. Call this inside a `Budget`."""
    contest = program.contest
    assert contest
    tallies = tuple(Expression("", Name(each.name)) for each in contest.start)
    firsts, ways = single_pass_odds(Program(contest.start, tallies), names, any_answer=any_answer)
    columns = {name: Column() for name in (*(each.name for each in contest.start), ROUNDS)}
    whole_round = Program((*program.steps, *contest.next), (*tallies, contest.until))
    planner, (*after, is_over) = planned(whole_round, {**names, **columns}, any_answer=any_answer)
    plan = planner.plan([*after, is_over])
    results = [*after, _next_round(planner, columns[ROUNDS], plan, [*after, is_over]), is_over]
    phases = [*phases_of([*columns.values(), Column()], planner.plan(results), results)]
    graph = StateGraph(({(*each, 1, False): weight for each, weight in firsts.items()}, ways), phases, itemgetter(-1))
    numbers = [*(each for column in plan for each in column.arguments), *(n for first in firsts for n in first)]
    largest = max((abs(each) for each in numbers if isinstance(each, int)), default=0)
    timed = any(ROUNDS in names_in(each.whole) for each in program.results)
    weights, ways = _endings(graph, contest, timed, horizon=2 * largest + 30)

    planner, results = planned(Program((), program.results), {**names, **columns})
    *lasts, _, _ = zip(*(state for state, _ in weights), strict=True)
    rows = GivenRows(dict(zip(columns.values(), [*lasts, [r for _, r in weights]], strict=True)), [*weights.values()])
    left = {
        each.label: Distribution(tally(zip(map(int, last), rows.weights, strict=True)), ways)
        for each, last in zip(contest.start, lasts, strict=True)
    }
    return Joint(follow(planner.plan(results), results, rows).weights, ways), Course(graph.length, left)


def growth_error(contest: Contest, states: Iterable[Sequence[int]], horizon: int) -> RollerError | None:
    """The mistake of a tally that has left every number of its rule far behind, if one has."""
    count = len(contest.start)
    state = max(states, key=lambda each: max(map(abs, each[:count]), default=0))
    runaways = [each for each, number in zip(contest.start, state, strict=False) if abs(number) > horizon]
    if not runaways:
        return None
    return RollerError(
        f"The tally {runaways[0].name} grows without bound: the contest is still going on at {contest.describe(state)}."
        " Hold it in with min or max, or add a condition for it to until.",
        line=contest.until.line,
    )


def _next_round(planner: Planner, rounds: Column, plan: Sequence[Column], results: Sequence[Any]) -> Value:
    """Rounds that nothing tells apart share a number, so that `rounds = 1` makes two states and not endless ones."""
    readers = [column for column in plan if rounds in column.needs]
    following = Chain(Name(ROUNDS), (("+", 1),))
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
    def stalled(rounds: int) -> None:
        if rounds == 4 * horizon and (error := growth_error(contest, graph.states, horizon)):
            raise error
        if rounds == 4 * horizon and not graph.has_ended:
            raise NeverEndsError([*graph.states][-1])

    try:
        return graph.endings(timed, horizon, stalled)
    except NeverEndsError as error:
        where = f" once it is at {contest.describe(error.state)}" if contest.start else ""
        cause = f"This contest can never end{where}: no dice make until hold."
        raise RollerError(f"{cause} Add that case to until, or let a tally move on.", line=contest.until.line) from None
    except OverBudgetError:
        growth = growth_error(contest, graph.states, horizon) if graph.rounds_explored == horizon else None
        values = {each.name: len({state[at] for state in graph.states}) for at, each in enumerate(contest.start)}
        most = max(values.values(), default=0)
        many = [name for name in sorted(values, key=lambda name: -values[name]) if values[name] > max(most / 10, 5)]
        raise growth or TooManyStatesError([] if graph.is_complete and timed and most < 200 else many) from None
    except RollerError as error:
        raise (growth_error(contest, graph.states, horizon) if str(error) == TOO_LARGE else None) or error from None

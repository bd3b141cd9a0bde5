"""The dice source that gives exact odds, by running a rule again for every way its dice can fall."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from math import lcm
from typing import TYPE_CHECKING, Any, NamedTuple, cast

from roller.dice.budget import product_cost, remembered, spend
from roller.dice.definitions import Program
from roller.dice.odds.distributions import operate
from roller.dice.odds.weights import Distribution, power, reduced, tally
from roller.dice.program import results_odds
from roller.dice.readings import RollEvent
from roller.mechanics.dice_source import Dice, Hand, Names, T, UnderWay
from roller.mechanics.numbers import Number, from_halves

if TYPE_CHECKING:
    from roller.dice.contests.solver import Course


class Branches(NamedTuple):
    """All that can come of a call, by weight. It has a `course` if it opens with a contest."""

    weights: dict[Any, int]
    ways: int
    course: "Course | None" = None


def explore(rule: Callable[..., Hashable], *arguments: Hashable, past: Sequence[object] = ()) -> Branches:
    """Everything that the rule can return. `past` fixes the answers to its first calls, for a roll under way."""
    replay = Replay(past)
    answers, forks = replay.answers, replay.forks
    by_ways: dict[int, dict[Hashable, int]] = {}
    while True:
        replay.depth = 0
        result = rule(replay, *arguments)
        weights = by_ways.setdefault(replay.ways, {})
        weights[result] = weights.get(result, 0) + replay.weight
        while forks and (branch := next(forks[-1][0], None)) is None:
            forks.pop()
            answers.pop()
        if not forks:
            break
        _, weight_before, replay.ways = forks[-1]
        answers[-1], weight = cast("tuple[object, int]", branch)
        replay.weight = weight_before * weight
    if len(by_ways) == 1:
        return Branches(weights, replay.ways, replay.course)
    common = lcm(*by_ways)
    scaled = (
        (result, weight * (common // ways)) for ways, found in by_ways.items() for result, weight in found.items()
    )
    return Branches(tally(scaled), common, replay.course)


class Replay(Dice):
    """Repeats the answers of the path being followed. A call beyond its end opens a fork and takes the first branch."""

    def __init__(self, past: Sequence[object]) -> None:
        self.answers: list[Any] = list(past)
        self.events: tuple[RollEvent, ...] = (
            self.answers.pop().events if past and isinstance(past[-1], UnderWay) else ()
        )
        self.resumes_at = len(self.answers)
        self.forks: list[tuple[Iterator[tuple[object, int]], int, int]] = []  # branches left, weight before, ways
        self.depth = 0
        self.weight = self.ways = 1
        self.course: Course | None = None

    def _answer(self, branches_of: Callable[..., Branches], *arguments: Hashable) -> Any:
        depth = self.depth
        self.depth = depth + 1
        if depth == len(self.answers):
            weights, ways, course = remembered(branches_of, *arguments)
            self.course = self.course if depth else course
            bits = ways.bit_length()
            spend(len(weights) * (8 + bits / 1000 + product_cost(bits, self.ways.bit_length())))
            branches = iter(weights.items())
            answer, weight = next(branches)
            self.ways *= ways
            self.forks.append((branches, self.weight, self.ways))
            self.weight *= weight
            self.answers.append(answer)
        return self.answers[depth]

    def total(self, hand: Hand) -> Number:
        return self._answer(_totals, hand)

    def margin(self, hand: Hand, against: Hand) -> Number:
        return self._answer(_margins, hand, against)

    def work_out(self, program: Program, names: Names) -> tuple[int, ...]:
        events = self.events if self.depth == self.resumes_at else ()
        return cast("tuple[int, ...]", self._answer(_results, program, names, events))

    def decide(self, question: str, yes: str, no: str, *, policy: bool) -> bool:
        return self._answer(_certain, policy)

    def apply(self, rule: Callable[..., T], *arguments: Hashable) -> T:
        return self._answer(explore, rule, *arguments)

    def repeat(
        self, play_round: Callable[[Dice, T], T], state: T, is_over: Callable[[T], bool], tell: object = None
    ) -> T:
        return self._answer(_endings, play_round, state, is_over)

    def say(self, text: str) -> None:
        """Odds need no explanation."""


def _in_halves(size: int, sides: int, score: Callable[[int], Number] | None) -> Distribution:
    die = reduced(tally((int(2 * (score(face) if score else face)), 1) for face in range(1, sides + 1)))
    return Distribution(power(die, size), sum(die.values()) ** size)


def _halved(halves: Distribution) -> Branches:
    return Branches({from_halves(total): weight for total, weight in halves.weights.items()}, halves.ways)


def _totals(hand: Hand) -> Branches:
    return _halved(_in_halves(hand.size, hand.sides, hand.score))


def _margins(*hands: Hand) -> Branches:
    first, second = (remembered(_in_halves, hand.size, hand.sides, hand.score) for hand in hands)
    return _halved(operate(first, "-", second))


def _results(program: Program, names: Names, events: tuple[RollEvent, ...]) -> Branches:
    course = None
    if program.contest:
        from roller.dice.contests.solver import contest_odds  # a page with no contest need not wait for this import

        (weights, ways), course = contest_odds(program, dict(names))
    else:
        weights, ways = results_odds(program, dict(names), events)
    return Branches({tuple(map(int, results)): weight for results, weight in weights.items()}, ways, course)


def _certain(answer: object) -> Branches:
    return Branches({answer: 1}, 1)


def _endings(play_round: Callable[[Dice, T], T], start: T, is_over: Callable[[T], bool]) -> Branches:
    from roller.dice.contests.solver import Course  # a page with no contest need not wait for these imports
    from roller.dice.contests.state_graph import StateGraph

    graph = StateGraph(({start: 1}, 1), [lambda states: (explore(play_round, each)[:2] for each in states)], is_over)
    weights, ways = graph.endings()
    return Branches(tally((state, weight) for (state, _), weight in weights.items()), ways, Course(graph.length, {}))

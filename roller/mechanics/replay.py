"""The dice source that gives exact odds, by running a rule again for every way its dice can fall."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from math import lcm
from typing import TYPE_CHECKING, Any, NamedTuple, cast

from roller.dice.budget import cached_call, product_cost, spend
from roller.dice.odds.distributions import apply_operator
from roller.dice.odds.weights import Distribution, power, reduced, sum_weights
from roller.dice.pool_functions import RollEvent
from roller.dice.program import Program
from roller.dice.program_odds import program_odds
from roller.mechanics.dice_source import Dice, Hand, NamedValues, PartialRoll, T
from roller.mechanics.numbers import Number, from_halves

if TYPE_CHECKING:
    from roller.dice.contests.solver import ContestStats


class Branches(NamedTuple):
    """Every possible result of a call, with its weight. `contest_stats` is set if the call starts with a contest."""

    weights: dict[Any, int]
    ways: int
    contest_stats: "ContestStats | None" = None


def enumerate_results(rule: Callable[..., Hashable], *arguments: Hashable, past: Sequence[object] = ()) -> Branches:
    """Run a rule down every path of its dice, and return the weight of each result. Call it inside a `Budget`.

    `past` fixes the answers to its first calls, for a roll that is under way.
    """
    replay = Replay(past)
    by_ways: dict[int, dict[Hashable, int]] = {}  # paths that roll different dice have different denominators
    while True:
        result = rule(replay, *arguments)
        weights = by_ways.setdefault(replay.ways, {})
        weights[result] = weights.get(result, 0) + replay.weight
        if not replay.next_path():
            break
    if len(by_ways) == 1:
        return Branches(weights, replay.ways, replay.contest_stats)
    common = lcm(*by_ways)
    scaled = (
        (result, weight * (common // ways)) for ways, found in by_ways.items() for result, weight in found.items()
    )
    return Branches(sum_weights(scaled), common, replay.contest_stats)


class Replay(Dice):
    """A dice source that takes a rule down every path of its dice, one run for each path.

    Take a rule that rolls a d2, and on a 2 adds a d3:

        def rule(dice):
            first = dice.roll(2, "First")
            return first + dice.roll(3, "Second") if first == 2 else first

    `enumerate_results` runs it four times. A call repeats its answer from `answers` if it has one there. Otherwise it
    opens a fork, and takes the first branch. After each run, `next_path` moves the last fork on to its next branch:

        answers   weight / ways   result
        [1]       1 / 2           1
        [2, 1]    1 / 6           3
        [2, 2]    1 / 6           4
        [2, 3]    1 / 6           5

    Over a common denominator of 6, the results have the weights {1: 3, 3: 1, 4: 1, 5: 1}.
    """

    def __init__(self, past: Sequence[object]) -> None:
        self.answers: list[Any] = list(past)
        self.events: tuple[RollEvent, ...] = ()
        if past and isinstance(past[-1], PartialRoll):
            self.events = self.answers.pop().events
        self.resumes_at = len(self.answers)
        self.forks: list[tuple[Iterator[tuple[object, int]], int, int]] = []  # branches left, weight before, ways
        self.depth = 0
        self.weight = self.ways = 1
        self.contest_stats: ContestStats | None = None

    def next_path(self) -> bool:
        """Backtrack to the next path that has not been run. Returns False when there is none."""
        self.depth = 0
        while self.forks:
            branches, weight_before, ways = self.forks[-1]
            branch = next(branches, None)
            if branch is not None:
                self.answers[-1], weight = branch
                self.weight = weight_before * weight
                self.ways = ways
                return True
            self.forks.pop()
            self.answers.pop()
        return False

    def _answer(self, branches_of: Callable[..., Branches], *arguments: Hashable) -> Any:
        """The answer to the rule's next call on this path. `branches_of(*arguments)` gives all that are possible."""
        depth = self.depth
        self.depth = depth + 1
        if depth == len(self.answers):
            weights, ways, contest_stats = cached_call(branches_of, *arguments)
            if depth == 0:
                self.contest_stats = contest_stats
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

    def run_program(self, program: Program, names: NamedValues) -> tuple[int, ...]:
        events = self.events if self.depth == self.resumes_at else ()
        return cast("tuple[int, ...]", self._answer(program_results, program, names, events))

    def decide(self, question: str, yes: str, no: str, *, policy: bool) -> bool:
        return self._answer(_certain, policy)

    def apply(self, rule: Callable[..., T], *arguments: Hashable) -> T:
        return self._answer(enumerate_results, rule, *arguments)

    def repeat(
        self, play_round: Callable[[Dice, T], T], state: T, is_over: Callable[[T], bool], tell: object = None
    ) -> T:
        return self._answer(_endings, play_round, state, is_over)

    def say(self, text: str) -> None:
        """Odds need no explanation."""


def _in_halves(size: int, sides: int, score: Callable[[int], Number] | None) -> Distribution:
    """The distribution of a hand's total, doubled so that halves are whole numbers."""
    die = reduced(sum_weights((int(2 * (score(face) if score else face)), 1) for face in range(1, sides + 1)))
    return Distribution(power(die, size), sum(die.values()) ** size)


def _halved(halves: Distribution) -> Branches:
    return Branches({from_halves(total): weight for total, weight in halves.weights.items()}, halves.ways)


def _totals(hand: Hand) -> Branches:
    return _halved(_in_halves(hand.size, hand.sides, hand.score))


def _margins(*hands: Hand) -> Branches:
    first, second = (cached_call(_in_halves, hand.size, hand.sides, hand.score) for hand in hands)
    return _halved(apply_operator(first, "-", second))


def program_results(program: Program, names: NamedValues, events: tuple[RollEvent, ...] = ()) -> Branches:
    """Every possible tuple of a program's results. Call it inside a `Budget`."""
    contest_stats = None
    if program.contest:
        from roller.dice.contests.solver import contest_odds  # a page with no contest need not wait for this import

        (weights, ways), contest_stats = contest_odds(program, dict(names))
    else:
        weights, ways = program_odds(program, dict(names), events)
    return Branches({tuple(map(int, results)): weight for results, weight in weights.items()}, ways, contest_stats)


def _certain(answer: object) -> Branches:
    return Branches({answer: 1}, 1)


def _endings(play_round: Callable[[Dice, T], T], start: T, is_over: Callable[[T], bool]) -> Branches:
    from roller.dice.contests.solver import ContestStats  # a page with no contest need not wait for these imports
    from roller.dice.contests.state_graph import StateGraph

    graph = StateGraph(
        ({start: 1}, 1), [lambda states: (enumerate_results(play_round, each)[:2] for each in states)], is_over
    )
    weights, ways = graph.endings()
    stats = ContestStats(graph.length, graph.mean_length, {})
    return Branches(sum_weights((state, weight) for (state, _), weight in weights.items()), ways, stats)

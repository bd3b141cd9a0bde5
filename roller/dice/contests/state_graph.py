"""Solves anything that repeats until it ends, as an absorbing Markov chain with whole-number weights.

A round may have several phases. The states between them are nodes too, and are shared by all that reach them, so a
round of two throws costs the sum of their results and not the product. Call all of this inside a `Budget`.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from math import gcd, lcm, log
from typing import Any, NamedTuple

from roller.dice.budget import (
    WORK_LIMIT,
    Budget,
    OverBudgetError,
    cached_call,
    check_affordable,
    limit_spending,
    product_cost,
    remaining,
    spend,
)
from roller.dice.contests.elimination import Elimination
from roller.dice.odds.exploding import NEGLIGIBLE
from roller.dice.odds.weights import Distribution, sum_weights
from roller.errors import RollerError

Transitions = tuple[dict[Any, int], int]
"""The weight of each state that may come next, and the ways that they are out of."""

Phase = Callable[[list[Any]], Iterable[Transitions]]

_MAX_UNRESOLVED = 10**9  # less than one part in this many stays unresolved
_NEGLIGIBLE_IN_A_CHART = 10**5
_FEW_EDGES = 500
_CHECKPOINT_INTERVAL = 500  # rounds


class NeverEndsError(RollerError):
    """Raised for a `state` from which no ending can be reached. A caller may give a better message."""

    def __init__(self, state: Any) -> None:
        super().__init__(f"This can never end once it has reached {state}. Give every state a way out.")
        self.state = state


class Endings(NamedTuple):
    """The weight of each final state with its number of rounds, which is 0 if they were not counted."""

    weights: dict[tuple[Any, int], int]
    ways: int


class _Edges(NamedTuple):
    """A node's outgoing edges."""

    targets: list[int]
    weights: list[int]
    ways: int


_UNEXPANDED = _Edges([], [], 0)


class _Nodes(dict[Any, int]):
    """Maps the states before one phase to their nodes, and adds a node for a new state."""

    def __init__(self, add: Callable[[Any], int]) -> None:
        self.add = add

    def __missing__(self, state: Any) -> int:
        node = self[state] = self.add(state)
        return node


class StateGraph:
    """The states that a contest can reach, and the chance of ending in each.

    Take a race to 2 points, where each round scores a point on one side of a coin. The state is the score:

        def play_round(scores):
            return [({score: 1, score + 1: 1}, 2) for score in scores]

        graph = StateGraph(({0: 1}, 1), [play_round], is_over=lambda score: score == 2)

    The graph calls `play_round` as it meets new states, and finds 0 → 1 → 2, with a loop on each of 0 and 1. `endings`
    moves the starting weight along the edges and solves each loop as an equation, so state 2 gets exactly all of it.
    `length` goes round by round instead: the race takes 2 rounds with a chance of 1/4, 3 with 1/4, 4 with 3/16, and so
    on.

    Each of `phases` is one part of a round, and gives the transitions of many states at once.
    """

    def __init__(self, start: Transitions, phases: Sequence[Phase], is_over: Callable[[Any], object]) -> None:
        self._phases = phases
        self._is_over = is_over
        self._states: list[Any] = []
        self._rows: list[_Edges] = []
        self._phase_of: list[int] = []
        self._ends: set[int] = set()
        self._nodes = [_Nodes(self._node_adder(phase)) for phase in range(len(phases))]
        start_weights, self._start_ways = start
        self._start_weights = {self._nodes[0][state]: weight for state, weight in start_weights.items()}
        self._edges = 0
        self._timed: Endings | None = None
        self._mean_length: tuple[int, int] | None = None
        self.rounds_explored = 0
        self.is_complete = False

    @property
    def states(self) -> Iterable[Any]:
        """The states between rounds that have been found so far."""
        return self._nodes[0]

    @property
    def has_ended(self) -> bool:
        """Whether any final state has been found."""
        return bool(self._ends)

    def endings(
        self, timed: bool = False, depth: int = WORK_LIMIT, stalled: Callable[[int], None] | None = None
    ) -> Endings:
        """The weight of each final state and, if `timed`, of each number of rounds with it.

        The result is exact if that is possible and affordable. Otherwise the contest is followed until a negligible
        chance is left. A graph that is deeper than `depth` rounds is taken to be endless. `stalled` is then called with
        the number of rounds since anything last ended, and may raise an error.
        """
        with suppress(OverBudgetError), limit_spending(0.65 * remaining()):
            self.is_complete = self._explore(depth)
        components = self._components()
        complete = self.is_complete
        loops = any(len(component) > 1 or component[0] in self._rows[component[0]].targets for component in components)
        if complete and not (timed and loops):
            with suppress(OverBudgetError), limit_spending(0.8 * remaining()):
                return self._by_round(0) if timed else self._solve_exactly(components)
        found = self._by_round(NEGLIGIBLE, None if complete else stalled)
        if (found.ways - sum(found.weights.values())) * _MAX_UNRESOLVED >= found.ways:
            raise OverBudgetError
        return found

    def length(self) -> Distribution | None:
        """How many rounds it lasts, closely enough for a chart. None if it lasts too long to follow."""
        with suppress(OverBudgetError), Budget(), limit_spending(0.4 * WORK_LIMIT):
            weights, ways = self._timed or self._by_round(_NEGLIGIBLE_IN_A_CHART)
            return Distribution(sum_weights((rounds, weight) for (_, rounds), weight in weights.items()), ways)
        return None

    def mean_length(self) -> tuple[int, int]:
        """The mean number of rounds, as a numerator and a denominator. Call `endings` first."""
        if self._mean_length:
            return self._mean_length
        assert self._timed
        weights = self._timed.weights
        return sum(rounds * weight for (_, rounds), weight in weights.items()), sum(weights.values())

    def _node_adder(self, phase: int) -> Callable[[Any], int]:
        def add(state: Any) -> int:
            node = len(self._states)
            self._states.append(state)
            self._rows.append(_UNEXPANDED)
            self._phase_of.append(phase)
            if not phase and self._is_over(state):
                self._ends.add(node)
            return node

        return add

    def _expand(self, nodes: Sequence[int]) -> None:
        """Find the edges of these nodes, which must all come before the same phase."""
        if not nodes:
            return
        phase = self._phase_of[nodes[0]]
        node_of = self._nodes[(phase + 1) % len(self._phases)].__getitem__
        for node, (moves, ways) in zip(nodes, self._phases[phase]([self._states[n] for n in nodes]), strict=True):
            spend(5 + len(moves) * (0.4 + ways.bit_length() / 500))
            common = gcd(ways, *moves.values())
            weights = [weight // common for weight in moves.values()]
            self._rows[node] = _Edges([*map(node_of, moves)], weights, ways // common)
            self._edges += len(moves)

    def _explore(self, depth: int) -> bool:
        """Expand the graph breadth first, for at most `depth` rounds. Returns whether every state was found."""
        frontier = [node for node in self._start_weights if node not in self._ends]
        while frontier and self.rounds_explored < depth:
            for _ in self._phases:
                known = len(self._states)
                self._expand(frontier)
                frontier = [node for node in range(known, len(self._states)) if node not in self._ends]
            self.rounds_explored += 1
        return not frontier

    def _components(self) -> list[list[int]]:
        """The strongly connected components, in topological order. Raises if one of them has no way out."""
        rows = self._rows
        components = list(_strongly_connected_components(self._start_weights, [row.targets for row in rows]))
        for component in components:
            inside = set(component)
            if all(rows[node].ways and inside.issuperset(rows[node].targets) for node in component):
                raise NeverEndsError(self._states[min(node for node in component if not self._phase_of[node])])
        return components[::-1]

    def _solve_exactly(self, components: Sequence[list[int]]) -> Endings:
        """The exact endings. Weight passes through each component once, and is scaled up to keep it whole."""
        in_progress = defaultdict(int, self._start_weights)
        ways = self._start_ways
        rounds = 0  # the weight of every visit to a state before a round
        edges_left = self._edges
        for component in components:
            if component[0] in self._ends:
                continue
            component.sort(key=lambda node: (-self._phase_of[node], node))  # this order keeps the equations sparse
            rows = [self._rows[node] for node in component]
            shares, divisor = _shares(component, rows, [in_progress.pop(node, 0) for node in component])
            bits = ways.bit_length()
            edges = sum(len(row.targets) for row in rows)
            edge_cost = 0.15 + bits / 8000 + 0.7 * product_cost(bits, rows[0].ways.bit_length())
            scaling_cost = 0.1 + 0.7 * product_cost(bits, divisor.bit_length())
            check_affordable(edges_left * edge_cost)
            spend(6 + edges * edge_cost + 2 * len(component) * scaling_cost)
            edges_left -= edges
            divided = [divmod(share, divisor) for share in shares]
            common = gcd(divisor, *(rest for _, rest in divided))
            scale = divisor // common
            if scale > 1:
                spend(len(in_progress) * scaling_cost)
                ways *= scale
                rounds *= scale
                for node in in_progress:
                    in_progress[node] *= scale
            for node, (whole, rest), (targets, weights, out_of) in zip(component, divided, rows, strict=True):
                share = whole * scale + rest // common if scale > 1 else whole
                if not self._phase_of[node]:
                    rounds += share * out_of
                for target, weight in zip(targets, weights, strict=True):
                    in_progress[target] += share * weight
            for node in component:
                in_progress.pop(node, None)
        self._mean_length = rounds, sum(in_progress.values())
        return Endings({(self._states[node], 0): weight for node, weight in in_progress.items()}, ways)

    def _by_round(self, negligible: int, stalled: Callable[[int], None] | None = None) -> Endings:
        """Find the endings by advancing one round at a time.

        If `negligible` is 0 the result is exact, and the graph must have no loops. Otherwise the rarest states are
        dropped, and long weights are rounded down. What that loses is left unresolved.
        """
        in_progress = dict(self._start_weights)
        ways = self._start_ways
        ended: list[tuple[dict[int, int], int]] = []
        last_ending = 0
        at_start = remaining()
        checked = (1.0, at_start)
        while True:
            ended_now = {node: in_progress.pop(node) for node in self._ends.intersection(in_progress)}
            ended.append((ended_now, ways))
            if not in_progress or (negligible and sum(in_progress.values()) * negligible < ways):
                break
            if ended_now:
                last_ending = len(ended)
            if len(ended) % _CHECKPOINT_INTERVAL == 0:
                checked = _check_convergence(checked, sum(in_progress.values()) / ways, negligible)
            if negligible and 2 * sum(in_progress.values()) > ways:  # following the other half will take longer still
                check_affordable(1.5 * (at_start - remaining()))
            if stalled:
                stalled(len(ended) - last_ending)
            for _ in self._phases:
                in_progress, ways = self._advance(in_progress, ways, negligible)
        found = {}
        for rounds, (weights, out_of) in enumerate(ended):
            spend(1 + (1 + len(weights)) * (2 + product_cost(ways.bit_length(), ways.bit_length())))
            scale = ways // out_of
            found.update({(self._states[node], rounds): weight * scale for node, weight in weights.items()})
        self._timed = Endings(found, ways)
        return self._timed

    def _advance(self, in_progress: dict[int, int], ways: int, negligible: int) -> tuple[dict[int, int], int]:
        """The weights, and their ways, after one more phase."""
        least = ways // (negligible * 10**4) if negligible else 0
        nodes = [node for node, weight in in_progress.items() if weight > least]
        self._expand([node for node in nodes if self._rows[node] is _UNEXPANDED])
        rows = [self._rows[node] for node in nodes]
        common = lcm(*{row.ways for row in rows})
        # A small contest can afford to keep its first rounds exact.
        spare_bits = 256 if self._edges < _FEW_EDGES and negligible == NEGLIGIBLE else negligible.bit_length() + 24
        scale = 1 if negligible and ways >> spare_bits > common else common
        bits = (ways * scale).bit_length()
        edge_cost = 0.13 + bits / 8000 + product_cost(bits, common.bit_length())
        spend(8 + (sum(len(row.targets) for row in rows) + 6 * len(rows)) * edge_cost)
        following: defaultdict[int, int] = defaultdict(int)
        for node, (targets, weights, out_of) in zip(nodes, rows, strict=True):
            if share := in_progress[node] * scale // out_of:
                for target, weight in zip(targets, weights, strict=True):
                    following[target] += share * weight
        return following, ways * scale


def _check_convergence(before: tuple[float, float], continuing: float, negligible: int) -> tuple[float, float]:
    """Give up early on a contest whose chance of continuing falls too slowly for the budget.

    `before` and the result are checkpoints: the chance that the contest continues, and the budget that remains.
    """
    if negligible and 0 < continuing < before[0] < 0.5:
        intervals = log(continuing * negligible) / log(before[0] / continuing)
        check_affordable(intervals * (before[1] - remaining()) / 2)
    return continuing, remaining()


def _shares(component: Sequence[int], rows: Sequence[_Edges], arriving: list[int]) -> tuple[list[int], int]:
    """Solve one component: the weight that each node sends per unit of edge weight, and a common divisor."""
    if len(component) == 1:
        targets, weights, ways = rows[0]
        return arriving, ways - (weights[targets.index(component[0])] if component[0] in targets else 0)
    place = {node: index for index, node in enumerate(component)}
    equations = [{index: row.ways} for index, row in enumerate(rows)]
    for index, (targets, weights, _) in enumerate(rows):
        for target, weight in zip(targets, weights, strict=True):
            if target in place:
                equation = equations[place[target]]
                equation[index] = equation.get(index, 0) - weight
    elimination = cached_call(Elimination, tuple(tuple(each.items()) for each in equations))
    return elimination.solve(arriving), elimination.determinant


def _strongly_connected_components(starts: Iterable[int], targets: Sequence[Sequence[int]]) -> Iterator[list[int]]:
    """Tarjan's strongly connected components, last first. It keeps its own stack, as a fight may be very long."""
    done = len(targets) + 1
    low = [0] * len(targets)  # 0 until it is met, then the earliest place on `open_nodes` that it leads to, then `done`
    open_nodes: list[int] = []
    path: list[tuple[int, int, Iterator[int]]] = [(-1, 0, iter(starts))]
    while True:
        node, place, onward = path[-1]
        for target in onward:
            if not low[target]:
                open_nodes.append(target)
                low[target] = len(open_nodes)
                path.append((target, len(open_nodes), iter(targets[target])))
                break
        else:
            if node < 0:
                return
            path.pop()
            low[node] = min(place, *map(low.__getitem__, targets[node]), done)
            if low[node] == place:
                component = open_nodes[place - 1 :]
                yield component
                del open_nodes[place - 1 :]
                for member in component:
                    low[member] = done

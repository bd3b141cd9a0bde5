"""The one solver for anything that goes on until it ends: a graph of states, and the weight that flows through it.

A round may have several phases. The states between them are nodes too, and are shared by all that reach them, so a
round of two throws costs the sum of their results and not the product. Call all of this inside a `Budget`.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from math import gcd, lcm, log
from typing import Any, NamedTuple

from roller.dice.budget import LIMIT, Budget, OverBudgetError, at_most, foresee, left, product_cost, remembered, spend
from roller.dice.contests.elimination import Elimination
from roller.dice.odds.exploding import NEGLIGIBLE
from roller.dice.odds.weights import Distribution, tally
from roller.errors import RollerError

Moves = tuple[dict[Any, int], int]
"""The weight of each state that may come next, and the ways that they are out of."""

Phase = Callable[[list[Any]], Iterable[Moves]]

_MOST_LEFT = 10**9  # less than one part in this many stays unresolved
_UNSEEN_IN_A_CHART = 10**5
_FEW_EDGES = 500
_A_STRETCH = 500  # rounds


class NeverEndsError(RollerError):
    """A `state` with no way out. Whoever knows what it means can say more."""

    def __init__(self, state: Any) -> None:
        super().__init__(f"This can never end once it has reached {state}. Give every state a way out.")
        self.state = state


class Endings(NamedTuple):
    """The weight of each final state with its number of rounds, which is 0 if they were not counted."""

    weights: dict[tuple[Any, int], int]
    ways: int


class _Row(NamedTuple):
    targets: list[int]
    weights: list[int]
    ways: int


_UNKNOWN = _Row([], [], 0)


class _Nodes(dict[Any, int]):
    """The states before one phase, each with its node."""

    def __init__(self, add: Callable[[Any], int]) -> None:
        self.add = add

    def __missing__(self, state: Any) -> int:
        node = self[state] = self.add(state)
        return node


class StateGraph:
    """A contest's states, met as they are needed. Each of `phases` gives the moves of many states at once."""

    def __init__(self, start: Moves, phases: Sequence[Phase], is_over: Callable[[Any], object]) -> None:
        self._phases, self._is_over = phases, is_over
        self._states: list[Any] = []
        self._rows: list[_Row] = []
        self._phase_of: list[int] = []
        self._ends: set[int] = set()
        self._nodes = [_Nodes(self._adder(phase)) for phase in range(len(phases))]
        self._start = {self._nodes[0][state]: weight for state, weight in start[0].items()}, start[1]
        self._edges = 0
        self._timed: Endings | None = None
        self.rounds_explored = 0
        self.is_complete = False

    @property
    def states(self) -> Iterable[Any]:
        """Those between rounds that have been met so far."""
        return self._nodes[0]

    @property
    def has_ended(self) -> bool:
        return bool(self._ends)

    def endings(self, timed: bool = False, depth: int = LIMIT, stalled: Callable[[int], None] | None = None) -> Endings:
        """Exact if that is possible and affordable. Otherwise it is followed until a negligible chance is left.

        A graph that goes deeper than `depth` rounds is taken to be endless. `stalled` is told how many rounds have
        then been followed since anything ended, and may raise a mistake.
        """
        with suppress(OverBudgetError), at_most(0.65 * left()):
            self.is_complete = self._explore(depth)
        groups, complete = self._groups(), self.is_complete
        loops = any(len(group) > 1 or group[0] in self._rows[group[0]].targets for group in groups)
        if complete and not (timed and loops):
            with suppress(OverBudgetError), at_most(0.8 * left()):
                return self._by_round(0) if timed else self._solved(groups)
        found = self._by_round(NEGLIGIBLE, None if complete else stalled)
        if (found.ways - sum(found.weights.values())) * _MOST_LEFT >= found.ways:
            raise OverBudgetError
        return found

    def length(self) -> Distribution | None:
        """How many rounds it lasts, closely enough for a chart. None if it lasts too long to follow."""
        with suppress(OverBudgetError), Budget(), at_most(0.4 * LIMIT):
            weights, ways = self._timed or self._by_round(_UNSEEN_IN_A_CHART)
            return Distribution(tally((rounds, weight) for (_, rounds), weight in weights.items()), ways)
        return None

    def _adder(self, phase: int) -> Callable[[Any], int]:
        def add(state: Any) -> int:
            node = len(self._states)
            self._states.append(state)
            self._rows.append(_UNKNOWN)
            self._phase_of.append(phase)
            if not phase and self._is_over(state):
                self._ends.add(node)
            return node

        return add

    def _expand(self, nodes: Sequence[int]) -> None:
        """They all come before the same phase."""
        if not nodes:
            return
        phase = self._phase_of[nodes[0]]
        node_of = self._nodes[(phase + 1) % len(self._phases)].__getitem__
        for node, (moves, ways) in zip(nodes, self._phases[phase]([self._states[n] for n in nodes]), strict=True):
            spend(5 + len(moves) * (0.4 + ways.bit_length() / 500))
            common = gcd(ways, *moves.values())
            weights = [weight // common for weight in moves.values()]
            self._rows[node] = _Row([*map(node_of, moves)], weights, ways // common)
            self._edges += len(moves)

    def _explore(self, depth: int) -> bool:
        """Whether every state was met within so many rounds."""
        frontier = [node for node in self._start[0] if node not in self._ends]
        while frontier and self.rounds_explored < depth:
            for _ in self._phases:
                known = len(self._states)
                self._expand(frontier)
                frontier = [node for node in range(known, len(self._states)) if node not in self._ends]
            self.rounds_explored += 1
        return not frontier

    def _groups(self) -> list[list[int]]:
        """The sets of nodes that lead to each other, each before those that it leads on to."""
        rows, groups = self._rows, list(_connected(self._start[0], [row.targets for row in self._rows]))
        for group in groups:
            inside = set(group)
            if all(rows[node].ways and inside.issuperset(rows[node].targets) for node in group):
                raise NeverEndsError(self._states[min(node for node in group if not self._phase_of[node])])
        return groups[::-1]

    def _solved(self, groups: Sequence[list[int]]) -> Endings:
        """Weight flows through each group once. All that is under way is scaled up when a division needs it."""
        flowing, ways = defaultdict(int, self._start[0]), self._start[1]
        edges_left = self._edges
        for group in groups:
            if group[0] in self._ends:
                continue
            group.sort(key=lambda node: (-self._phase_of[node], node))  # this order keeps the equations sparse
            rows = [self._rows[node] for node in group]
            shares, divisor = _shares(group, rows, [flowing.pop(node, 0) for node in group])
            bits, edges = ways.bit_length(), sum(len(row.targets) for row in rows)
            an_edge = 0.15 + bits / 8000 + 0.7 * product_cost(bits, rows[0].ways.bit_length())
            a_scaling = 0.1 + 0.7 * product_cost(bits, divisor.bit_length())
            foresee(edges_left * an_edge)
            spend(6 + edges * an_edge + 2 * len(group) * a_scaling)
            edges_left -= edges
            divided = [divmod(share, divisor) for share in shares]
            common = gcd(divisor, *(rest for _, rest in divided))
            if (scale := divisor // common) > 1:
                spend(len(flowing) * a_scaling)
                ways *= scale
                for node in flowing:
                    flowing[node] *= scale
            for (whole, rest), (targets, weights, _) in zip(divided, rows, strict=True):
                share = whole * scale + rest // common if scale > 1 else whole
                for target, weight in zip(targets, weights, strict=True):
                    flowing[target] += share * weight
            for node in group:
                flowing.pop(node, None)
        return Endings({(self._states[node], 0): weight for node, weight in flowing.items()}, ways)

    def _by_round(self, negligible: int, stalled: Callable[[int], None] | None = None) -> Endings:
        """With 0 for `negligible` it is exact, and has to end.

        Otherwise the rarest states are let go, and weights are rounded down once they have grown long. What either
        loses is left unresolved.
        """
        flowing, ways = dict(self._start[0]), self._start[1]
        ended: list[tuple[dict[int, int], int]] = []
        last_ending, checked = 0, (1.0, left())
        while True:
            ended.append(({node: flowing.pop(node) for node in self._ends.intersection(flowing)}, ways))
            if not flowing or (negligible and sum(flowing.values()) * negligible < ways):
                break
            last_ending = len(ended) if ended[-1][0] else last_ending
            if len(ended) % _A_STRETCH == 0:
                checked = _foresee_the_tail(checked, sum(flowing.values()) / ways, negligible)
            if stalled:
                stalled(len(ended) - last_ending)
            for _ in self._phases:
                flowing, ways = self._advanced(flowing, ways, negligible)
        found = {}
        for rounds, (weights, out_of) in enumerate(ended):
            spend(1 + (1 + len(weights)) * (2 + product_cost(ways.bit_length(), ways.bit_length())))
            scale = ways // out_of
            found.update({(self._states[node], rounds): weight * scale for node, weight in weights.items()})
        self._timed = Endings(found, ways)
        return self._timed

    def _advanced(self, flowing: dict[int, int], ways: int, negligible: int) -> tuple[dict[int, int], int]:
        least = ways // (negligible * 10**4) if negligible else 0
        nodes = [node for node, weight in flowing.items() if weight > least]
        self._expand([node for node in nodes if self._rows[node] is _UNKNOWN])
        rows = [self._rows[node] for node in nodes]
        common = lcm(*{row.ways for row in rows})
        # A small contest can afford to keep its first rounds exact.
        spare_bits = 256 if self._edges < _FEW_EDGES and negligible == NEGLIGIBLE else negligible.bit_length() + 24
        scale = 1 if negligible and ways >> spare_bits > common else common
        bits = (ways * scale).bit_length()
        an_edge = 0.13 + bits / 8000 + product_cost(bits, common.bit_length())
        spend(8 + (sum(len(row.targets) for row in rows) + 6 * len(rows)) * an_edge)
        following: defaultdict[int, int] = defaultdict(int)
        for node, (targets, weights, out_of) in zip(nodes, rows, strict=True):
            if share := flowing[node] * scale // out_of:
                for target, weight in zip(targets, weights, strict=True):
                    following[target] += share * weight
        return following, ways * scale


def _foresee_the_tail(before: tuple[float, float], going_on: float, negligible: int) -> tuple[float, float]:
    """Give up on a contest that dies away too slowly. Each pair is the chance that it goes on, and the budget left."""
    if negligible and 0 < going_on < before[0] < 0.5:
        stretches = log(going_on * negligible) / log(before[0] / going_on)
        foresee(stretches * (before[1] - left()) / 2)
    return going_on, left()


def _shares(group: Sequence[int], rows: Sequence[_Row], arriving: list[int]) -> tuple[list[int], int]:
    """What each node sends down each unit of its moves' weights, over all its visits, and the divisor of that."""
    if len(group) == 1:
        targets, weights, ways = rows[0]
        return arriving, ways - (weights[targets.index(group[0])] if group[0] in targets else 0)
    place = {node: index for index, node in enumerate(group)}
    equations = [{index: row.ways} for index, row in enumerate(rows)]
    for index, (targets, weights, _) in enumerate(rows):
        for target, weight in zip(targets, weights, strict=True):
            if target in place:
                equation = equations[place[target]]
                equation[index] = equation.get(index, 0) - weight
    elimination = remembered(Elimination, tuple(tuple(each.items()) for each in equations))
    return elimination.solve(arriving), elimination.determinant


def _connected(starts: Iterable[int], targets: Sequence[Sequence[int]]) -> Iterator[list[int]]:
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
                yield (group := open_nodes[place - 1 :])
                del open_nodes[place - 1 :]
                for member in group:
                    low[member] = done

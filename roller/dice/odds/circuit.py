"""The rules side of a `FaceWalk`: all the functions of some readings, wired together so that they step as one."""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import Any, NamedTuple

from roller.dice.bounds import Bounds
from roller.dice.notation.syntax import Selection, kept_ranks
from roller.dice.odds.dealer import Leaf
from roller.dice.odds.pool_trees import DerivedPool, PlainMember, PoolTree, Reading, Throw, subtrees
from roller.dice.odds.weights import sum_weights
from roller.dice.pool_functions import JOIN, ONLY_DOWNWARDS, SUMS, TOTAL, PoolFunction, Step

State = tuple[Any, ...]
"""The state of every gate."""

_WindowState = tuple[int, int, int | None]
_TO_TAKE, _TO_COME = 1, 2  # places in a window's state, after the dice to skip


class _Gate(NamedTuple):
    """One step, and the wires that bring it the dice of its first and second pool.

    `function` is a `PoolFunction`, or else the selections of a window, which lets only some ranks of a pool through.
    """

    step: Step
    function: Any
    first: int
    second: int


class Circuit:
    """Turns the number of dice that show a face, in each of its `sources`, into an amount for each reading.

    Every source and gate has a wire, which carries a number of dice or a function's amount. The gates' wires are
    numbered from 0 up, and the sources' from -1 down. For a reading that sums its dice, the amount is how many there
    are, and `worths` says what each is worth. So most faces step alike, and one face's steps serve for the others.
    """

    def __init__(self, readings: Sequence[Reading]) -> None:
        self.sources: list[list[Leaf]] = []
        self._gates: list[_Gate] = []
        self._wires: dict[object, int] = {}
        operands = [operand for reading in readings for operand in reading.operands]
        derived = [tree for tree in subtrees(*operands) if isinstance(tree, DerivedPool)]
        operands += [operand for tree in derived for operand in tree.operands]
        self._uses = sum_weights((each.serial, 1) for each in operands if isinstance(each, Throw | PlainMember))
        self.functions = [TOTAL if each.function.selections else each.function for each in readings]
        self._outputs = [self._output(reading) for reading in readings]
        self._filters = [
            gate.function for gate in self._gates if gate.step is not _window and gate.function.name == "only"
        ]
        self._windows = [wire for wire, gate in enumerate(self._gates) if gate.step is _window]
        self.downwards = not self._is_better_upwards()
        self._guessed = [wire for wire in self._windows if self._must_guess(wire, self.downwards)]
        self._last_windows = None if self._guessed else self._in_front_of_every_source(self._windows)
        self.can_end_early = self._last_windows is not None
        self.has_guesses = bool(self._guessed)

    def starts(self, sizes: Sequence[int]) -> Iterator[State]:
        """The first states, for sources with so many dice.

        To keep the last few dice of a pool whose size is up to chance, a window must guess that size. Every guess gets
        a state, and `step` and `is_valid_end` weed out those that turn out wrong.
        """
        most = self._most_dice(sizes)
        options: list[Sequence[Any]] = [[0] for _ in self._gates]
        for wire in self._windows:
            gate = self._gates[wire]
            if wire in self._guessed:
                options[wire] = [(*self._ranks(gate, size), size) for size in range(most[gate.first] + 1)]
            else:
                options[wire] = [(*self._ranks(gate, most[gate.first]), None)]
        return product(*options)

    def step(self, state: State, face: int, dealt: Sequence[int]) -> tuple[State | None, list[int]]:
        """The next state, or None after a wrong guess, and each reading's amount."""
        wires = [*state, *reversed(dealt)]
        following = []
        for wire, (step, function, first, second) in enumerate(self._gates):
            after, wires[wire] = step(function, state[wire], face, wires[first], wires[second])
            following.append(after)
        amounts = [wires[wire] for wire in self._outputs]
        if None in following:
            return None, amounts
        return tuple(following), amounts

    def face_class(self, face: int) -> tuple[int, ...]:
        """A key that is the same for faces that `step` cannot tell apart."""
        return tuple([each.worth(face) for each in self._filters])

    def worths(self, face: int) -> tuple[int, ...]:
        """What each reading's amount is multiplied by, at this face."""
        return tuple([each.worth(face) if each.name in SUMS else 1 for each in self.functions])

    def sum_maximum(self, reading: int) -> None:
        """Make the amounts of one of the `MAXIMA` add up to it, at the cost of a state: the greatest so far."""
        wire = self._outputs[reading]
        self._outputs[reading] = self._add(_Gate(_raise_maximum, None, wire, wire))

    def has_ended(self, state: State) -> bool:
        """Whether no later face can change a reading."""
        if self._last_windows is None:
            return False
        return not any(state[wire][_TO_TAKE] for wire in self._last_windows)

    def is_valid_end(self, state: State) -> bool:
        """Whether every pool whose size was guessed has had that many dice."""
        return not any(state[wire][_TO_COME] for wire in self._guessed)

    def dice_read(self, sizes: Sequence[int]) -> list[int]:
        """For sources with at most so many dice, how many of the first dice of each can matter to a reading."""
        read = []
        for source, size in enumerate(sizes):
            wire = -source - 1
            users = [gate for gate in self._gates if wire in (gate.first, gate.second)]
            if wire in self._outputs or any(gate.step is not _window for gate in users):
                read.append(size)
            else:
                read.append(max(sum(self._ranks(gate, dice)) for gate in users for dice in range(size + 1)))
        return read

    def bounds(self, sizes: Sequence[int], faces: Sequence[int]) -> list[Bounds]:
        """The least and the most that each reading can come to at any point, for sources with at most so many dice."""
        most = self._most_dice(sizes)
        bounds = []
        for wire, function in zip(self._outputs, self.functions, strict=True):
            worths = [0, *map(function.worth, faces)] if function.name in SUMS else [0, 1]
            dice = min(most[wire], len(faces)) if function.name in ("sets", "straight") else most[wire]
            bounds.append((dice * min(worths), dice * max(worths)))
        return bounds

    @property
    def step_cost(self) -> float:
        return 2 + 0.4 * len(self._gates)

    def _output(self, reading: Reading) -> int:
        function, operands = reading
        wires = [*map(self._wire, operands)]
        if function.selections:
            return self._window(function.selections, wires[0])
        return wires[0] if function.name in SUMS else self._gate(function, *wires)

    def _wire(self, tree: PoolTree) -> int:
        """The wire that carries a pool's dice."""
        key = ("throw", tree.serial) if isinstance(tree, Throw | PlainMember) else id(tree)
        if key not in self._wires:
            if not isinstance(tree, DerivedPool):
                wire = self._source([tree])
            elif tree.function == JOIN:
                wire = self._join(tree.operands)
            else:
                wire = self._gate(tree.function, *map(self._wire, tree.operands))
            is_selected = isinstance(tree, Throw | DerivedPool)
            self._wires[key] = self._window(tree.pool.selections, wire) if is_selected else wire
        return self._wires[key]

    def _join(self, operands: Sequence[PoolTree]) -> int:
        """The wire for a pool in braces. Throws that nothing else reads become one source, which is quicker to deal."""
        private: list[Leaf] = []
        wires = []
        for each in operands:
            if isinstance(each, Throw | PlainMember) and self._uses[each.serial] == 1 and not each.pool.selections:
                private.append(each)
            else:
                wires.append(self._wire(each))
        wire = self._source(private) if private else wires.pop()
        for other in wires:
            wire = self._gate(JOIN, wire, other)
        return wire

    def _source(self, leaves: list[Leaf]) -> int:
        self.sources.append(leaves)
        return -len(self.sources)

    def _gate(self, function: PoolFunction, first: int, second: int | None = None) -> int:
        return self._add(_Gate(function.step, function, first, first if second is None else second))

    def _window(self, selections: tuple[Selection, ...], wire: int) -> int:
        if not selections:
            return wire
        return self._add(_Gate(_window, selections, wire, wire))

    def _add(self, gate: _Gate) -> int:
        if gate not in self._wires:
            self._wires[gate] = len(self._gates)
            self._gates.append(gate)
        return self._wires[gate]

    def _ranks(self, window: _Gate, size: int) -> tuple[int, int]:
        """How many dice a window skips and then takes, in the order of the walk."""
        ranks = kept_ranks(window.function, size)
        if not ranks:
            return 0, 0
        return size - ranks.stop if self.downwards else ranks.start, len(ranks)

    def _most_dice(self, sizes: Sequence[int]) -> list[int]:
        """The most dice that each wire can carry over the whole walk."""
        most = [0] * len(self._gates) + [*reversed(sizes)]
        for wire, (step, function, first, second) in enumerate(self._gates):
            if step is _window:
                most[wire] = len(kept_ranks(function, most[first]))
            else:
                most[wire] = most[first] + most[second] if function == JOIN else most[first]
        return most

    def _must_guess(self, window: int, downwards: bool) -> bool:
        """Whether a window counts from the far end of a pool whose size is up to chance."""
        gate = self._gates[window]
        if all(selection.highest == downwards for selection in gate.function):
            return False
        below = self._wires_below([gate.first], stop_at=())
        return any(wire >= 0 and wire not in self._windows and self._gates[wire].function != JOIN for wire in below)

    def _keeps_only_first_dice(self, downwards: bool) -> bool:
        """Whether every reading is behind a window that keeps the first few dice of the walk."""
        keeping = [
            wire
            for wire in self._windows
            if any(each.keep and each.highest == downwards for each in self._gates[wire].function)
        ]
        return self._in_front_of_every_source(keeping) is not None

    def _in_front_of_every_source(self, windows: Sequence[int]) -> list[int] | None:
        """Those of these windows that are nearest to the readings, or None if some dice reach a reading past them."""
        below = self._wires_below(self._outputs, stop_at=windows)
        return None if min(below) < 0 else [wire for wire in windows if wire in below]

    def _wires_below(self, wires: Sequence[int], stop_at: Sequence[int]) -> set[int]:
        """These wires, and all that feed them."""
        found = set(wires)
        for wire in reversed(range(len(self._gates))):
            if wire in found and wire not in stop_at:
                found |= {self._gates[wire].first, self._gates[wire].second}
        return found

    def _is_better_upwards(self) -> bool:
        """Whether starting from the lowest face saves guesses, or lets the walk end early."""
        if any(gate.step is not _window and gate.function.name in ONLY_DOWNWARDS for gate in self._gates):
            return False
        down, up = (sum(self._must_guess(wire, downwards) for wire in self._windows) for downwards in (True, False))
        if down != up:
            return up < down
        return self._keeps_only_first_dice(False) and not self._keeps_only_first_dice(True)


def _raise_maximum(_function: object, greatest: int, _face: int, amount: int, _theirs: int) -> tuple[int, int]:
    """The step of a running maximum, which is the state. Its amount is how much the maximum rises."""
    if amount > greatest:
        return amount, amount - greatest
    return greatest, 0


def _window(
    _selections: object, state: _WindowState, _face: int, dice: int, _theirs: int
) -> tuple[_WindowState | None, int]:
    """The step of a keep or drop. The state is the dice to skip, those to take, and those to come if it guessed."""
    skip, take, to_come = state
    if to_come is not None:
        to_come -= dice
        if to_come < 0:
            return None, 0
    if dice <= skip:
        return (skip - dice, take, to_come), 0
    taken = min(dice - skip, take)
    return (0, take - taken, to_come), taken

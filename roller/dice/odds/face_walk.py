"""The exact joint odds of any readings of any pools, in one pass over the faces."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from functools import partial
from math import prod
from operator import mul
from typing import Any

from roller.dice.budget import OverBudgetError, check_affordable, product_cost, spend
from roller.dice.odds.circuit import Circuit, State
from roller.dice.odds.dealer import Deal, Dealer
from roller.dice.odds.exploding import NEGLIGIBLE
from roller.dice.odds.packing import JointDistribution, Packing
from roller.dice.odds.pool_trees import Reading
from roller.dice.odds.slots import slots_for_widest
from roller.dice.odds.weights import Weights
from roller.dice.pool_functions import MAXIMA

# A key's last digit, in this base, is its state's number. The base is small, since small keys are quicker, and odd, so
# that the keys of one state do not collide in a dict.
_MOST_STATES = 65_521
_ENDED, _WRONG_GUESS = 0, 1  # the numbers of two special states

_Table = dict[int, Weights]
"""For each number of dice left, the weight of each key. A key packs the readings so far above a state's number."""


class _Memo(dict[Any, Any]):
    """A function's results, each worked out when it is first looked up."""

    def __init__(self, function: Callable[[Any], Any]) -> None:
        self.function = function

    def __missing__(self, key: Hashable) -> Any:
        result = self[key] = self.function(key)
        return result


class FaceWalk:
    """Finds the odds of readings by asking, for one face after another, how many dice show it.

    Take `sets(3d3, 2)`: how many faces show on at least two of three dice. All that matters about the faces so far is
    how many dice are left and how many sets there are, so rolls that agree on those share a row:

        after the 3s            after the 2s            after the 1s
        left  sets  ways        left  sets  ways        left  sets  ways
        3     0     1           3     0     1           0     0     6
        2     0     3           2     0     6           0     1     21
        1     1     3           1     0     6
        0     1     1           1     1     6
                                0     1     8

    The `Dealer` says in how many ways each number of dice can show the face: two of three dice can in 3 ways. The
    `Circuit` steps every function with that number, and says what the face adds to each reading: two dice add 1 set.
    A function that must remember something, such as the length of a run, has a state, which is also part of the row.

    For speed, rows that differ only in the widest reading are kept as one, whose weight is a long integer of `Slots`.
    """

    def __init__(self, readings: Sequence[Reading]) -> None:
        spend(60 * len(readings))
        self._circuit = circuit = Circuit(readings)
        has_runs = any(each.name == "straight" for each in circuit.functions)
        self._dealer = dealer = Dealer(circuit.sources, circuit.downwards, visit_gaps=has_runs)
        most_dice = dealer.left_by_source(max(dealer.starts))
        dealer.stop_after(circuit.dice_read(most_dice))

        # Each reading is kept either in the slots or as a digit of the key. Rare rows cannot be dropped from slots.
        bounds = circuit.bounds(most_dice, dealer.faces)
        self._packing = Packing(bounds)
        self._slots = slots_for_widest(circuit.functions, bounds, dealer.ways) if dealer.is_exact else None
        self._key_places = [place * _MOST_STATES for place in self._packing.places]
        for index, function in enumerate(circuit.functions):
            if self._slots and index == self._slots.reading:
                self._key_places[index] = 0
            elif function.name in MAXIMA:
                circuit.sum_maximum(index)

        self._states: list[State] = [(), ()]  # by number
        self._numbers = _Memo(self._number_new_state)
        self._dice = _Memo(dealer.dealt_by_source)
        self._transitions: dict[Hashable, _Memo] = {}  # by class of face
        self._steps: dict[Hashable, _Memo] = {}  # those of the last face, in case the next is like it
        self._step_cost = circuit.step_cost
        self._last_cost = 0.0
        self._finished: Weights = defaultdict(int)

    def distribution(self) -> JointDistribution:
        """Walk through every face, and return the readings' joint odds."""
        circuit, dealer = self._circuit, self._dealer
        zero = self._slots.zero if self._slots else 1
        table: _Table = {}
        for left, weight in dealer.starts.items():
            table[left] = {}
            for state in circuit.starts(dealer.left_by_source(left)):
                spend(2 * circuit.step_cost)
                table[left][self._numbers[state]] = weight * zero
        for _ in dealer.faces:
            table = self._deal_next_face(table)
            if circuit.can_end_early or circuit.has_guesses:
                table = self._without_ended_rows(table)
            if not dealer.is_exact:
                table = self._without_rare_rows(table)
            if not table:
                break
        for key, weight in table.get(0, {}).items():
            if circuit.is_valid_end(self._states[key % _MOST_STATES]):
                self._finished[key // _MOST_STATES] += weight
        return self._packing.unpack(self._out_of_slots(self._finished), dealer.ways)

    def _deal_next_face(self, table: _Table) -> _Table:
        """The table after one more face."""
        face = self._dealer.next_face()
        choices = [*map(self._dealer.choices, table)]
        self._charge(table, choices)
        steps_after = self._steps_at(face)
        deal_rows = _deal_slotted_rows if self._slots else _deal_plain_rows
        following: _Table = defaultdict(dict)
        for weights, (deals, *other_kinds) in zip(table.values(), choices, strict=True):
            for more in other_kinds:
                deals = [
                    (dealt + more_dealt, left + more_left, ways * more_ways)
                    for dealt, left, ways in deals
                    for more_dealt, more_left, more_ways in more
                ]
            deal_rows(weights, deals, steps_after, following)
        return following

    def _charge(self, table: _Table, choices: Sequence[list[list[Deal]]]) -> None:
        """Charge the work budget for one face.

        Later faces seldom cost much less, so a walk that cannot finish is refused early.
        """
        factor_bits = self._dealer.ways.bit_length() // min(len(self._dealer.faces), 8)
        cost = 10.0 + 4 * max(prod(map(len, kinds)) for kinds in choices)  # there will be at least so many new rows
        for weights, kinds in zip(table.values(), choices, strict=True):
            bits = max(weights.values()).bit_length()
            row_cost = 0.16 + bits / 9000 + product_cost(bits, factor_bits)
            cost += 5 + prod(map(len, kinds)) * (0.3 + len(weights) * row_cost)
        ahead = max(self._dealer.similar_faces_ahead() - 1, 0)  # the last face takes all that are left, which is cheap
        check_affordable(cost + 0.7 * max(cost * min(ahead, 3), min(cost, self._last_cost) * ahead))
        self._last_cost = cost
        spend(cost)

    def _steps_at(self, face: int) -> _Memo:
        """The steps for one face, by the dice dealt and then by state.

        A step is what to add to a row's key, and how many bits to shift its weight down and then up.
        """
        face_class, worths = self._circuit.face_class(face), self._circuit.worths(face)
        transitions = self._transitions.setdefault(face_class, _Memo(partial(self._transition, face)))
        places = [*map(mul, worths, self._key_places)]
        slotted = bits_down = bits_up = 0
        if self._slots:
            slotted = self._slots.reading
            bits_up = worths[slotted] * self._slots.width
            bits_down = bits_up if self._slots.is_maximum else 0

        def step(dealt: int, state: int) -> tuple[int, int, int]:
            change, amounts = transitions[dealt, state]
            return change + sum(map(mul, amounts, places)), amounts[slotted] * bits_down, amounts[slotted] * bits_up

        if (face_class, worths) not in self._steps:
            self._steps = {(face_class, worths): _Memo(lambda dealt: _Memo(partial(step, dealt)))}
        return self._steps[face_class, worths]

    def _transition(self, face: int, dealt_and_state: tuple[int, int]) -> tuple[int, Sequence[int]]:
        """How these dice change a state's number, and each reading's amount."""
        dealt, number = dealt_and_state
        spend(self._step_cost)
        if number == _ENDED:
            return 0, [0] * len(self._key_places)
        state, amounts = self._circuit.step(self._states[number], face, self._dice[dealt])
        return (_WRONG_GUESS if state is None else self._numbers[state]) - number, amounts

    def _number_new_state(self, state: State) -> int:
        """Give a number to a state that is met for the first time."""
        if self._circuit.has_ended(state):
            return _ENDED
        if len(self._states) == _MOST_STATES:
            raise OverBudgetError
        self._states.append(state)
        return len(self._states) - 1

    def _without_ended_rows(self, table: _Table) -> _Table:
        """Set aside the rows whose readings are final, and drop those that guessed wrong."""
        going_on: _Table = defaultdict(dict)
        for left, weights in table.items():
            completions = self._dealer.completions(left)
            bits = max(weights.values()).bit_length()
            spend(3 + len(weights) * (0.2 + product_cost(bits, completions.bit_length())))
            for key, weight in weights.items():
                state = key % _MOST_STATES
                if state == _ENDED:
                    self._finished[key // _MOST_STATES] += weight * completions
                elif state != _WRONG_GUESS:
                    going_on[left][key] = weight
        return going_on

    def _without_rare_rows(self, table: _Table) -> _Table:
        """Drop the rarest rows. Over the whole walk, they add up to a negligible chance."""
        rows = sum(map(len, table.values()))
        spend(3 * len(table) + 0.1 * rows)
        share = self._dealer.ways // (NEGLIGIBLE * len(self._dealer.faces) * max(rows, 1))
        kept = {}
        for left, weights in table.items():
            least = share // self._dealer.completions(left)
            if likely := {key: weight for key, weight in weights.items() if weight > least}:
                kept[left] = likely
        return kept

    def _out_of_slots(self, packed: Weights) -> Weights:
        """Split each long integer into the weights of the values of its reading."""
        if not self._slots:
            return packed
        place = self._packing.places[self._slots.reading]
        return {
            key + value * place: weight
            for key, slots in packed.items()
            for value, weight in enumerate(self._slots.weights(slots))
            if weight
        }


def _deal_slotted_rows(weights: Weights, deals: Sequence[Deal], steps_after: _Memo, following: _Table) -> None:
    """Add to `following` what each deal makes of these rows. With slots, a state seldom has more than one row."""
    rows = [(key, key % _MOST_STATES, slots) for key, slots in weights.items()]
    for dealt, left, ways in deals:
        steps = steps_after[dealt]
        target = following[left]
        for key, state, slots in rows:
            change, down, up = steps[state]
            key += change
            slots = ((slots >> down) * ways) << up if up else slots * ways
            target[key] = target[key] + slots if key in target else slots


def _deal_plain_rows(weights: Weights, deals: Sequence[Deal], steps_after: _Memo, following: _Table) -> None:
    """Add to `following` what each deal makes of rows without slots. The many rows of a state share one look-up."""
    by_state = defaultdict(list)
    for key, weight in weights.items():
        by_state[key % _MOST_STATES].append((key, weight))
    for dealt, left, ways in deals:
        target = following[left]
        for state, rows in by_state.items():
            change = steps_after[dealt][state][0]
            for key, weight in rows:
                key += change
                target[key] = target.get(key, 0) + weight * ways

"""`Dice`, the interface through which a rule throws dice. `Tabletop` implements it for a roll, `Replay` for odds."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple, TypeVar, cast

from roller.dice.pool_functions import RollEvent
from roller.dice.program import Program, notation_program
from roller.mechanics.numbers import Number

T = TypeVar("T", bound=Hashable)
NamedValues = tuple[tuple[str, int], ...]


@dataclass(unsafe_hash=True, slots=True)
class Result:
    """What a rule gives. `also` are the labels that apply whatever the outcome. It unpacks as `outcome, value`."""

    outcome: str | None
    value: Number | None
    also: tuple[str, ...] = ()

    def __iter__(self) -> Iterator[Any]:
        return iter((self.outcome, self.value))


class Hand(NamedTuple):
    """Dice that are read together. `score` gives each face's worth, whole or in halves; without it they are summed."""

    size: int
    sides: int
    label: str
    score: Callable[[int], Number] | None = None


class PartialRoll(NamedTuple):
    """The last entry in the history of a roll that stopped inside a program: the events so far."""

    events: tuple[RollEvent, ...]


class Dice(ABC):
    """The source of everything in a rule that is random or chosen by the player.

    Given the same answers, a rule must make the same calls, because odds run it again for every possible answer.
    """

    @abstractmethod
    def total(self, hand: Hand) -> Number:
        """Roll a hand of dice, and return its total."""

    @abstractmethod
    def margin(self, hand: Hand, against: Hand) -> Number:
        """Roll two hands, and return the first total minus the second.

        Odds then branch on the difference, and not on every pair of totals.
        """

    @abstractmethod
    def run_program(self, program: Program, names: NamedValues) -> tuple[int, ...]:
        """Roll a program's steps, and give its results."""

    @abstractmethod
    def decide(self, question: str, yes: str, no: str, *, policy: bool) -> bool:
        """Ask the player a yes-or-no question in the middle of a roll. If nobody can be asked, `policy` answers."""

    @abstractmethod
    def apply(self, rule: Callable[..., T], *arguments: Hashable) -> T:
        """Run `rule(dice, *arguments)`. Its odds are worked out once and reused; its decisions follow their policy."""

    @abstractmethod
    def repeat(
        self,
        play_round: Callable[["Dice", T], T],
        state: T,
        is_over: Callable[[T], bool],
        tell: Callable[[T, T], str] | None = None,
    ) -> T:
        """Play rounds until it is over. `tell` sums up a round, from the states before and after it."""

    @abstractmethod
    def say(self, text: str) -> None:
        """Add a step to the explanation."""

    def expression(self, text: str, label: str = "", names: Mapping[str, int] | None = None) -> Result:
        """Roll dice notation. The outcome is None unless the notation compares its total."""
        names = names or {}
        return notation_result(*self.run_program(_notation(text, label, tuple(names)), tuple(names.items())))

    def roll(self, sides: int, label: str) -> int:
        """Roll one die."""
        return cast("int", self.total(Hand(1, sides, label)))

    def reroll(self, sides: int, label: str) -> int:
        """Roll a die in place of the last one."""
        return self.roll(sides, label)

    def amount(self, text: str, label: str, pools: tuple[str, ...] = ()) -> int:
        """Roll dice notation, such as a ruling's, and return its total. `pools` may label each of its pools."""
        return self.run_program(_notation(text, label, (), pools), ())[0]


def notation_result(total: int, passed: int | None = None) -> Result:
    """What the results of a `notation_program` mean."""
    if passed is None:
        return Result(None, total)
    return Result("success" if passed else "failure", total)


@lru_cache(maxsize=64)  # odds run a rule again for every branch
def _notation(text: str, label: str, names: tuple[str, ...], pools: tuple[str, ...] = ()) -> Program:
    from roller.dice.notation.parser import parse  # a page with no notation need not wait for this import

    return notation_program(parse(text, names), label, pools)

"""`Tabletop`, the dice source that makes one roll and explains it."""

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import NamedTuple, Self

from roller.dice.parser import parse
from roller.dice.rolling import Thrown, roll_node
from roller.dice.syntax import COMPARISONS, Node, Pool, numbered
from roller.mechanics.dice_source import Dice, Hand, Result, T
from roller.mechanics.faces import Faces
from roller.mechanics.numbers import Number, from_halves, show

_RELATIONS = {">=": "at least", "<=": "at most", ">": "above", "<": "below", "=": "equal to"}


class Step(str):
    """One line of an explanation. A line with dice also keeps its parts, so that they can be drawn.

    `ending` is what follows the dice: "= 9" where they add up to the total, or else such as "+ 2 = 6" and "→ yes".
    """

    label: str
    dice: Sequence[Thrown]
    total: Number | None
    ending: str

    def __new__(cls, label: str, dice: Sequence[Thrown] = (), total: Number | None = None, ending: str = "") -> Self:
        ending = ending or ("" if total is None else f"= {show(total)}")
        text = f"{label}: [{', '.join(map(describe_die, dice))}]" if dice else label
        step = super().__new__(cls, f"{text} {ending}" if ending else text)
        step.label, step.dice, step.total, step.ending = label, dice, total, ending
        return step


def describe_die(die: Thrown) -> str:
    worth = [] if die.worth is None else [f"counts {'as ' * die.limited}{show(die.worth)}"]
    return " ".join([show(die.face), *die.marks, *worth])


class _Roll(NamedTuple):
    outcome: str | None
    value: Number | None
    steps: tuple[Step, ...]
    faces: tuple[int, ...]
    notes: tuple[str, ...] = ()


class Roll(_Roll):
    """`also` lists the labels that apply beside the outcome. It is no part of the tuple, which programs unpack."""

    @cached_property
    def also(self) -> list[str]:
        return []


class Option(NamedTuple):
    label: str
    detail: str = ""


class UnansweredError(Exception):
    """The player must choose before the roll can go on. Run it again with their answer added."""

    def __init__(self, question: str, options: Sequence[Option]) -> None:
        self.question = question
        self.options = options


class Tabletop(Dice):
    """Throws dice from `faces`, and writes each step down.

    `answers` are the choices that a player has made so far. None means that nobody can be asked.

    `prospects` describes how the roll may end after a given history, to help with a choice.
    """

    def __init__(self, faces: Faces, answers: Sequence[int] | None = None) -> None:
        self.faces = faces
        self.answers = None if answers is None else list(answers)
        self.prospects: Callable[[Sequence[object]], str] = lambda _: ""
        self.history: list[object] = []
        self.steps: list[Step] = []
        self.notes: list[str] = []

    def ask(self, question: str, options: Sequence[Option]) -> int:
        if self.answers and (answer := self.answers.pop(0)) in range(len(options)):
            return answer
        raise UnansweredError(question, options)

    def total(self, hand: Hand) -> Number:
        return self._record(self._throw(hand))

    def reroll(self, sides: int, label: str) -> int:
        index, step = [(index, step) for index, step in enumerate(self.steps) if step.dice][-1]
        step.dice[-1].rerolled = True
        self.steps[index] = Step(step.label, step.dice, step.total)
        return self.roll(sides, label)

    def margin(self, hand: Hand, against: Hand) -> Number:
        return self._record(from_halves(int(2 * (self._throw(hand) - self._throw(against)))))

    def expression(self, text: str, label: str = "", names: Mapping[str, int] | None = None) -> Result:
        expression = parse(text, names)
        self.notes += expression.notes
        total = self._evaluate(expression.total, label)
        if not expression.comparison:
            return self._record(Result(None, total))
        target = self._evaluate(expression.target, "Target")
        passed = COMPARISONS[expression.comparison](total, target)
        self.say(f"{show(total)} is {'' if passed else 'not '}{_RELATIONS[expression.comparison]} {show(target)}")
        return self._record(Result("success" if passed else "failure", total))

    def decide(self, question: str, yes: str, no: str, *, policy: bool) -> bool:
        if self.answers is None:
            return self._record(policy)
        if self.faces.unused and not self.answers:  # they have rolled the next die, so they chose to go on
            return self._record(True)
        options = [Option(label, self.prospects([*self.history, said])) for label, said in ((yes, True), (no, False))]
        return self._record(self.ask(question, options) == 0)

    def apply(self, rule: Callable[..., T], *arguments: Hashable) -> T:
        with self._as_one_call():
            result = rule(self, *arguments)
        return self._record(result)

    def repeat(self, play_round: Callable[[Dice, T], T], state: T, is_over: Callable[[T], bool]) -> T:
        rounds = 0
        with self._as_one_call():
            while not is_over(state):
                rounds += 1
                self.say(f"Round {rounds}")
                state = play_round(self, state)
        return self._record(state)

    def say(self, text: str) -> None:
        self.steps.append(Step(text))

    def _record(self, answer: T) -> T:
        self.history.append(answer)
        return answer

    @contextmanager
    def _as_one_call(self) -> Iterator[None]:
        """A replay sees a sub-rule as a single answer, and the history must match it."""
        outside = self.answers, self.history
        self.answers, self.history = None, []
        yield
        self.answers, self.history = outside

    def _throw(self, hand: Hand) -> Number:
        die = numbered(hand.sides)
        faces = self.faces.draw(die, hand.size, hand.label)
        total = from_halves(int(2 * sum(map(hand.score, faces) if hand.score else faces)))
        if faces:
            thrown = [Thrown(die.name, face, hand.score(face) if hand.score else None) for face in faces]
            self.steps.append(Step(hand.label, thrown, total if len(faces) > 1 else None))
        return total

    def _evaluate(self, node: Node, label: str) -> int:
        def report(pool: Pool, thrown: list[Thrown], total: int) -> None:
            name = f"{label}, {pool.text}" if label else pool.text
            self.steps.append(Step(name, thrown, total if len(thrown) != 1 else None))

        total, arithmetic = roll_node(node, self.faces.draw, report)
        if arithmetic != show(total) or not self.steps:
            self.steps.append(Step(f"{label}: {arithmetic}" if label else arithmetic, total=total))
        return total

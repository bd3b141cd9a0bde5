"""`Tabletop`, the dice source that makes one roll and explains it."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import NamedTuple

from roller.dice.budget import Budget, OverBudgetError
from roller.dice.notation.syntax import COMPARISONS, Ask, Node, RuleCall, is_random, numbered_die, word_mask_name
from roller.dice.program import MAX_ROUNDS, PASSED_NAME, Program, ProgramStep
from roller.dice.rolling.evaluator import Evaluator
from roller.dice.rolling.pool_roll import RolledDie
from roller.errors import errors_at_line
from roller.mechanics.dice_source import Dice, Hand, NamedValues, PartialRoll, T
from roller.mechanics.explanation import ExplanationLine, comparison_line, pool_lines, step_lines, working_lines
from roller.mechanics.faces import FaceSource, TooManyRoundsError
from roller.mechanics.numbers import Number, from_halves, show


class Roll(NamedTuple):
    """One finished roll, with its explanation. `also` lists the labels that apply beside the outcome."""

    outcome: str | None
    value: Number | None
    steps: tuple[ExplanationLine, ...]
    faces: tuple[int, ...]
    notes: tuple[str, ...]
    also: list[str]


class Option(NamedTuple):
    """One answer that a player can choose. `detail` is shown under its label, and usually gives its odds."""

    label: str
    detail: str = ""


class NeedsAnswerError(Exception):
    """Raised when the player must choose before the roll can go on. Run it again with their answer added."""

    def __init__(self, question: str, options: Sequence[Option]) -> None:
        self.question = question
        self.options = options


class Tabletop(Dice):
    """Throws dice from `faces`, and writes each step down.

    `answers` are the choices that a player has made so far. None means that nobody can be asked.

    `describe_odds` says how the roll may end after a given history, to help with a choice. `step_values` holds the
    inputs and steps of the program that ran last.
    """

    def __init__(self, faces: FaceSource, answers: Sequence[int] | None = None) -> None:
        self.faces = faces
        self.answers = None if answers is None else list(answers)
        self.describe_odds: Callable[[Sequence[object]], str] = lambda _: ""
        self.history: list[object] = []
        self.steps: list[ExplanationLine] = []
        self.notes: list[str] = []
        self.step_values: dict[str, int] = {}
        self._is_nested = False  # whether this is a round or a rule within a rule, after which more dice may fall
        self._round_suffix = ""
        self._rounds_played = 0

    def ask(self, question: str, options: Sequence[Option]) -> int:
        """The index of the player's next answer. Raises `NeedsAnswerError` if they have not given it yet."""
        if self.answers and (answer := self.answers.pop(0)) in range(len(options)):
            return answer
        raise NeedsAnswerError(question, options)

    def total(self, hand: Hand) -> Number:
        return self._record(self._throw(hand))

    def reroll(self, sides: int, label: str) -> int:
        index, step = [(index, step) for index, step in enumerate(self.steps) if step.dice][-1]
        step.dice[-1].rerolled = True
        self.steps[index] = ExplanationLine(step.label, step.dice, step.total)
        return self.roll(sides, label)

    def margin(self, hand: Hand, against: Hand) -> Number:
        return self._record(from_halves(int(2 * (self._throw(hand) - self._throw(against)))))

    def run_program(self, program: Program, names: NamedValues) -> tuple[int, ...]:
        if program.contest:
            from roller.mechanics.contest_roll import play_contest  # a page with no contest need not wait for this

            with self._as_one_call(asking=True):
                ending = play_contest(self, program, program.contest, names)
            return self._record(ending)

        def ask(question: str, policy: bool) -> bool:
            self._show_rolled_pools(step, evaluator)
            pasts = [PartialRoll((*evaluator.events, said)) for said in (True, False)]
            answer = policy if self.answers is None else self._choose(question, program, names, pasts)
            if not isinstance(step.expression.total, Ask) or step.explain_each_pool:
                self.say(f"{question} {'Yes' if answer else 'No'}")
            return answer

        evaluator = Evaluator(dict(names), self.faces.draw, ask)
        for step in program.steps:
            self.notes += step.expression.notes
            evaluator.purposes = step.pool_labels if step.explain_each_pool else [step.label + self._round_suffix]
            try:
                with errors_at_line(step.expression.line):
                    self._run_step(step, evaluator)
            finally:  # a roll that waits for a die still shows those that have fallen
                self._show_rolled_pools(step, evaluator)
        self.step_values = evaluator.names
        results = []
        for expression in program.results:
            with errors_at_line(expression.line):
                results.append(int(evaluator.value(expression.as_node)))
        return self._record(tuple(results))

    def decide(self, question: str, yes: str, no: str, *, policy: bool) -> bool:
        if self.answers is None:
            return self._record(policy)
        if self._has_typed_past_question:
            return self._record(True)
        options = [
            Option(label, self.describe_odds([*self.history, said])) for label, said in ((yes, True), (no, False))
        ]
        return self._record(self.ask(question, options) == 0)

    def apply(self, rule: Callable[..., T], *arguments: Hashable) -> T:
        with self._as_one_call():
            result = rule(self, *arguments)
        return self._record(result)

    def repeat(
        self,
        play_round: Callable[[Dice, T], T],
        state: T,
        is_over: Callable[[T], bool],
        tell: Callable[[T, T], str] | None = None,
    ) -> T:
        with self._as_one_call():
            state = self.play_rounds(play_round, state, is_over, tell)
        return self._record(state)

    def play_rounds(
        self,
        play_round: Callable[["Tabletop", T], T],
        state: T,
        is_over: Callable[[T], bool],
        tell: Callable[[T, T], str] | None,
    ) -> T:
        """Play rounds until `is_over`, and put a summary line before the lines of each round."""
        outside = self._round_suffix
        number = 0
        while not is_over(state):
            number += 1
            self._rounds_played += 1
            heading = len(self.steps)
            if self._rounds_played > MAX_ROUNDS:
                raise TooManyRoundsError
            self._round_suffix = f" in round {number}"
            self.say(f"Round {number}")
            before = state
            state = play_round(self, state)
            summary = tell(before, state) if tell else ""
            if summary:
                self.steps[heading] = ExplanationLine(f"Round {number}: {summary}")
            self.steps[heading].lines_in_round = len(self.steps) - heading - 1
        self._round_suffix = outside
        return state

    def say(self, text: str) -> None:
        self.steps.append(ExplanationLine(text))

    def _record(self, answer: T) -> T:
        self.history.append(answer)
        return answer

    @property
    def _has_typed_past_question(self) -> bool:
        """Whether the player has typed dice past a question, and so has answered it."""
        return bool(self.faces.unused) and not self.answers and not self._is_nested

    @contextmanager
    def _as_one_call(self, asking: bool = False) -> Iterator[None]:
        """Keep the calls inside a sub-rule or a contest out of `history`, since `Replay` sees them as one.

        The player is asked questions inside it only with `asking`.
        """
        outside = self.answers, self.history, self.describe_odds, self._is_nested
        if not asking:
            self.answers = None
        self.history = []
        self._is_nested = True
        self.describe_odds = lambda _: ""
        yield
        self.answers, self.history, self.describe_odds, self._is_nested = outside

    def _throw(self, hand: Hand) -> Number:
        die = numbered_die(hand.sides)
        faces = self.faces.draw(die, hand.size, hand.label + self._round_suffix)
        total = from_halves(int(2 * sum(map(hand.score, faces) if hand.score else faces)))
        if faces:
            thrown = [RolledDie(die.name, face, hand.score(face) if hand.score else None) for face in faces]
            self.steps.append(ExplanationLine(hand.label, thrown, total if len(faces) > 1 else None))
        return total

    def _choose(self, question: str, program: Program, names: NamedValues, pasts: Sequence[PartialRoll]) -> bool:
        """The player's answer to a program's question. `pasts` are the histories after a yes and after a no."""
        if self._has_typed_past_question:  # which may leave only one answer
            from roller.dice.odds.single_pass import plan_program  # a plain roll need not wait for the planner's import

            with suppress(OverBudgetError), Budget():
                yes, no = (
                    plan_program(program, dict(names), past.events, any_answer=True)[0].has_dice_to_roll
                    for past in pasts
                )
                if yes != no:
                    return yes
        if self.answers and self.answers[0] in (0, 1):
            return self.answers.pop(0) == 0
        labelled = zip(("Yes", "No"), pasts, strict=True)
        raise NeedsAnswerError(
            question, [Option(word, self.describe_odds([*self.history, past])) for word, past in labelled]
        )

    def _run_step(self, step: ProgramStep, evaluator: Evaluator) -> None:
        expression = step.expression
        if isinstance(expression.total, RuleCall):
            with self._as_one_call(asking=True):
                result = expression.total.rule.play(self, *map(evaluator.value, expression.total.arguments))
            evaluator.events.append(result)
            evaluator.names[step.name], evaluator.names[word_mask_name(step.name)] = result
            return
        total = self._explain(step, expression.total, evaluator)
        if expression.comparison:
            target = self._explain(step._replace(label="Target", explain_each_pool=True), expression.target, evaluator)
            passed = COMPARISONS[expression.comparison](total, target)
            evaluator.names[PASSED_NAME] = passed
            self.steps.append(comparison_line(total, expression.comparison, target, passed))
        evaluator.names[step.name] = total

    def _explain(self, step: ProgramStep, node: Node, evaluator: Evaluator) -> int:
        """Evaluate a node, add the lines that explain it, and return its value."""
        total, arithmetic = evaluator.evaluate(node)
        if not step.explain_each_pool:
            if step.shown:
                self.steps += step_lines(step, evaluator, (total, arithmetic))
            evaluator.rolled_pools = []
            evaluator.workings = []
            return total
        shown = [*(rolled for rolled, has_value in evaluator.workings if has_value), *evaluator.rolled_pools]
        read_from_dice = [rolled.value for rolled in shown if not rolled.dropped] == [total]
        self._show_rolled_pools(step, evaluator)
        if arithmetic != show(total) or not self.steps:
            self.steps.append(ExplanationLine(f"{step.label}: {arithmetic}" if step.label else arithmetic, total=total))
        elif is_random(node) and not read_from_dice:
            self.say(f"{step.label or 'Result'}: {arithmetic}")
        return total

    def _show_rolled_pools(self, step: ProgramStep, evaluator: Evaluator) -> None:
        """Add lines for the pools that have been rolled and not shown yet."""
        self.steps += working_lines(evaluator.workings)
        evaluator.workings = []
        if step.explain_each_pool:
            self.steps += pool_lines(step, evaluator.rolled_pools)
        elif dice := [die for rolled in evaluator.rolled_pools for die in rolled.thrown]:
            self.steps.append(ExplanationLine(step.label, dice))
        evaluator.rolled_pools = []

"""`ExplanationLine`, one line of a roll's explanation, and the functions that write the lines for an expression."""

from collections.abc import Sequence
from itertools import chain, repeat
from typing import Self

from roller.dice.notation.syntax import PoolCall, is_condition
from roller.dice.program import ProgramStep
from roller.dice.rolling.evaluator import Arithmetic, Evaluator, PoolTotal
from roller.dice.rolling.pool_roll import RolledDie, RolledPool
from roller.mechanics.numbers import Number, show

_RELATIONS = {">=": "at least", "<=": "at most", ">": "above", "<": "below", "=": "equal to"}


class ExplanationLine(str):
    """One line of an explanation. A line with dice also keeps its parts, so that they can be drawn.

    `ending` is what follows the dice: "= 9" where they add up to the total, or else such as "+ 2 = 6" and "→ yes".
    On the line that sums up a finished round, `lines_in_round` counts the lines after it that belong to that round.
    """

    label: str
    dice: Sequence[RolledDie]
    total: Number | None
    ending: str
    lines_in_round: int = 0

    def __new__(cls, label: str, dice: Sequence[RolledDie] = (), total: Number | None = None, ending: str = "") -> Self:
        if not ending and total is not None:
            ending = f"= {show(total)}"
        text = f"{label}: [{', '.join(map(describe_die, dice))}]" if dice else label
        line = super().__new__(cls, f"{text} {ending}" if ending else text)
        line.label = label
        line.dice = dice
        line.total = total
        line.ending = ending
        return line


def describe_die(die: RolledDie) -> str:
    """One die in words, such as "6 exploded" or "1 counts as 2"."""
    words = [show(die.face), *die.marks]
    if die.worth is not None:
        words += ["counts as" if die.limited else "counts", show(die.worth)]
    return " ".join(words)


def pool_lines(step: ProgramStep, rolled_pools: Sequence[RolledPool]) -> list[ExplanationLine]:
    """A line for each pool, under its notation."""
    lines = []
    for label, rolled in zip(chain(step.pool_labels, repeat(step.label)), rolled_pools, strict=False):
        name = rolled.kept.pool.text
        adds_up = _sum(rolled.thrown) == rolled.value
        total = None if rolled.dropped or (adds_up and len(rolled.thrown) == 1) else rolled.value
        ending = "" if adds_up or rolled.dropped else f"→ {show(rolled.value)}"
        lines.append(ExplanationLine(f"{label}, {name}" if label else name, rolled.thrown, total, ending))
    return lines


def working_lines(workings: Sequence[tuple[RolledPool, bool]]) -> list[ExplanationLine]:
    """A line for each of an `Evaluator`'s workings."""
    lines = []
    for rolled, has_value in workings:
        label = rolled.kept.pool.text
        if not rolled.thrown:
            lines.append(ExplanationLine(f"{label}: no dice"))
        elif has_value:
            lines.append(ExplanationLine(label, rolled.thrown, rolled.value, f"→ {show(rolled.value)}"))
        else:
            lines.append(ExplanationLine(label, rolled.thrown))
    return lines


def step_lines(step: ProgramStep, evaluator: Evaluator, evaluated: Arithmetic) -> list[ExplanationLine]:
    """The lines for a step that has just been evaluated: any workings, and then one under its label."""
    lines = working_lines(evaluator.workings)
    is_one_call = isinstance(step.expression.total, PoolCall) and not evaluator.rolled_pools
    if is_one_call and lines and lines[-1].total == evaluated[0]:  # the last working says it all
        last = lines.pop()
        return [*lines, ExplanationLine(step.label, last.dice, last.total, last.ending)]
    return [*lines, _labelled_line(step, evaluator.rolled_pools, evaluated)]


def _labelled_line(step: ProgramStep, rolled_pools: Sequence[RolledPool], evaluated: Arithmetic) -> ExplanationLine:
    """The single line for a step, under its label. Its arithmetic is shown only if it is a plain sum."""
    value, arithmetic = evaluated
    label = step.label
    dice = [die for rolled in rolled_pools for die in rolled.thrown]
    is_yes_or_no = is_condition(step.expression.total)
    result = show(value)
    if is_yes_or_no:
        result = "yes" if value else "no"
    terms = _sum_terms(arithmetic)
    if not dice:
        if isinstance(value, PoolTotal) and not value.rolled.kept.dice:
            return ExplanationLine(f"{label}: no dice")
        if terms:
            return ExplanationLine(f"{label}: {' '.join(terms)}", total=value)
        return ExplanationLine(f"{label}: {result}")
    if isinstance(value, PoolTotal) and (not step.show_total or (len(dice) == 1 and dice[0].worth is None)):
        return ExplanationLine(label, dice)
    pools_that_count = sum(any(die.kept for die in rolled.thrown) for rolled in rolled_pools)
    if terms and terms[0] == show(_sum(dice)) and pools_that_count == 1:
        return ExplanationLine(label, dice, value, f"{' '.join(terms[1:])} = {result}")
    if _sum(dice) == value and not is_yes_or_no:
        return ExplanationLine(label, dice, value)
    return ExplanationLine(label, dice, value, f"→ {' '.join(terms)} = {result}" if terms else f"→ {result}")


def comparison_line(total: int, comparison: str, target: int, passed: bool) -> ExplanationLine:
    """The line for a comparison, such as "9 is at least 8"."""
    if comparison == "!=":
        return comparison_line(total, "=", target, not passed)
    verb = "is" if passed else "is not"
    return ExplanationLine(f"{show(total)} {verb} {_RELATIONS[comparison]} {show(target)}")


def _sum_terms(arithmetic: str) -> list[str]:
    """The numbers and signs of a short sum, without its zeros. Nothing for any other arithmetic."""
    first, *rest = arithmetic.replace(" + (−", " − (").replace(" − (−", " + (").split()
    if {"×", "÷"} & {*rest} or any(word.count("(") != word.count(")") for word in (first, *rest)):
        return []
    terms = [first.strip("()")]
    for sign, number in zip(rest[::2], rest[1::2], strict=True):
        if number != "0":
            terms += [sign, number.strip("()")]
    if terms[:2] == ["0", "+"]:
        terms = terms[2:]
    return terms if 1 < len(terms) < 12 else []


def _sum(dice: Sequence[RolledDie]) -> float:
    return sum(die.face if die.worth is None else die.worth for die in dice if die.kept)

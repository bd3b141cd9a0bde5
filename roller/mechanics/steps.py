"""`Step`, one line of a roll's explanation, and the lines that a worked expression gives."""

from collections.abc import Sequence
from itertools import chain, repeat
from typing import Self

from roller.dice.definitions import Definition
from roller.dice.notation.syntax import is_condition
from roller.dice.rolling.evaluator import Arithmetic, PoolTotal
from roller.dice.rolling.pool_roll import RolledPool, Thrown
from roller.mechanics.numbers import Number, show

_RELATIONS = {">=": "at least", "<=": "at most", ">": "above", "<": "below", "=": "equal to"}


class Step(str):
    """One line of an explanation. A line with dice also keeps its parts, so that they can be drawn.

    `ending` is what follows the dice: "= 9" where they add up to the total, or else such as "+ 2 = 6" and "→ yes".
    The line that sums up a finished round `covers` so many of the lines after it.
    """

    label: str
    dice: Sequence[Thrown]
    total: Number | None
    ending: str
    covers: int = 0

    def __new__(cls, label: str, dice: Sequence[Thrown] = (), total: Number | None = None, ending: str = "") -> Self:
        ending = ending or ("" if total is None else f"= {show(total)}")
        text = f"{label}: [{', '.join(map(describe_die, dice))}]" if dice else label
        step = super().__new__(cls, f"{text} {ending}" if ending else text)
        step.label, step.dice, step.total, step.ending = label, dice, total, ending
        return step


def describe_die(die: Thrown) -> str:
    worth = [] if die.worth is None else [f"counts {'as ' * die.limited}{show(die.worth)}"]
    return " ".join([show(die.face), *die.marks, *worth])


def pool_lines(step: Definition, falls: Sequence[RolledPool]) -> list[Step]:
    """A line for each pool, under its notation."""
    lines = []
    for label, fall in zip(chain(step.pool_labels, repeat(step.label)), falls, strict=False):
        name, adds_up = fall.kept.pool.text, _sum(fall.thrown) == fall.value
        total = None if fall.dropped or (adds_up and len(fall.thrown) == 1) else fall.value
        ending = "" if adds_up or fall.dropped else f"→ {show(fall.value)}"
        lines.append(Step(f"{label}, {name}" if label else name, fall.thrown, total, ending))
    return lines


def named_line(step: Definition, falls: Sequence[RolledPool], worked: Arithmetic) -> Step:
    """A step's one line. Its arithmetic is shown only where it is a plain sum."""
    (value, arithmetic), label = worked, step.label
    dice = [die for fall in falls for die in fall.thrown]
    truth = is_condition(step.expression.total)
    result = ("yes" if value else "no") if truth else show(value)
    terms = _sum_terms(arithmetic)
    if not dice:
        if isinstance(value, PoolTotal) and not value.kept.dice:
            return Step(f"{label}: no dice")
        return Step(f"{label}: {' '.join(terms)}", total=value) if terms else Step(f"{label}: {result}")
    if isinstance(value, PoolTotal) and (not step.summed or (len(dice) == 1 and dice[0].worth is None)):
        return Step(label, dice)
    if terms and terms[0] == show(_sum(dice)) and sum(any(die.kept for die in f.thrown) for f in falls) == 1:
        return Step(label, dice, value, f"{' '.join(terms[1:])} = {result}")
    if _sum(dice) == value and not truth:
        return Step(label, dice, value)
    return Step(label, dice, value, f"→ {' '.join(terms)} = {result}" if terms else f"→ {result}")


def comparison_line(total: int, comparison: str, target: int, passed: bool) -> Step:
    holds = passed != (comparison == "!=")
    return Step(f"{show(total)} is {'' if holds else 'not '}{_RELATIONS[comparison.lstrip('!')]} {show(target)}")


def _sum_terms(arithmetic: str) -> list[str]:
    """The numbers and signs of a short sum, without its zeros. Nothing for any other arithmetic."""
    first, *rest = arithmetic.replace(" + (−", " − (").replace(" − (−", " + (").split()
    if {"×", "÷"} & {*rest} or any(word.count("(") != word.count(")") for word in (first, *rest)):
        return []
    terms = [first.strip("()")]
    for sign, number in zip(rest[::2], rest[1::2], strict=True):
        terms += [] if number == "0" else [sign, number.strip("()")]
    terms = terms[2:] if terms[:2] == ["0", "+"] else terms
    return terms if 1 < len(terms) < 12 else []


def _sum(dice: Sequence[Thrown]) -> float:
    return sum(die.face if die.worth is None else die.worth for die in dice if die.kept)

"""Rolls a syntax tree, and records what happened to every die."""

from collections.abc import Callable
from dataclasses import dataclass

from roller.dice.syntax import ARITHMETIC, Chain, Die, Negation, Node, Pool

Draw = Callable[[Die, int, str], list[int]]
"""Gives so many faces of a die. The text says what they are for, in case someone must be asked to roll them."""

_SYMBOLS = {"+": "+", "-": "−", "*": "×", "/": "÷"}


@dataclass(slots=True)
class Thrown:
    """One die as it fell. `worth` is what it adds to the total, where that is not its face.

    `limited` says that the worth is the face that a min or max made of it, rather than a score.
    """

    die: str
    face: int
    worth: float | None = None
    rerolled: bool = False
    exploded: bool = False
    dropped: bool = False
    limited: bool = False

    @property
    def kept(self) -> bool:
        return not (self.rerolled or self.dropped)

    @property
    def marks(self) -> list[str]:
        return [mark for mark in ("exploded", "rerolled", "dropped") if getattr(self, mark)]


def roll_node(node: Node, draw: Draw, report: Callable[[Pool, list[Thrown], int], None]) -> tuple[int, str]:
    """The total, and the arithmetic that gives it with each pool's total filled in. Pools go to `report` in order."""
    if isinstance(node, Pool):
        thrown, total = _roll_pool(node, draw)
        report(node, thrown, total)
        return total, str(total).replace("-", "−")
    if isinstance(node, Negation):
        total, text = roll_node(node.operand, draw, report)
        return -total, f"−{text}" if text.isdigit() else f"−({text})"
    if isinstance(node, Chain):
        total, text = roll_node(node.first, draw, report)
        text = f"({text})" if _needs_brackets(node.first, node) else text
        for symbol, operand in node.rest:
            value, part = roll_node(operand, draw, report)
            total = ARITHMETIC[symbol](total, value)
            bracketed = _needs_brackets(operand, node) or part.startswith("−")
            text += f" {_SYMBOLS[symbol]} " + (f"({part})" if bracketed else part)
        return total, text
    return node, str(node).replace("-", "−")


def _needs_brackets(operand: Node, chain: Chain) -> bool:
    return isinstance(operand, Chain) and (operand.rest[0][0] in "+-" or chain.rest[0][0] in "*/")


def _roll_pool(pool: Pool, draw: Draw) -> tuple[list[Thrown], int]:
    """Dice fall in waves, as at a table: the pool, then its rerolls, then the extra dice and their rerolls."""
    shown: list[list[Thrown]] = [[] for _ in range(pool.size)]
    dice: list[list[Thrown]] = []  # each is one die for keeping and counting: several throws when they compound
    wave: list[tuple[int, list[Thrown]]] = [(slot, []) for slot in range(pool.size)]
    reason = pool.text
    while wave:
        following = []
        for (slot, parts), throws in zip(wave, _throw_wave(pool, len(wave), draw, reason), strict=True):
            shown[slot] += throws
            if not parts:
                dice.append(parts)
            parts.append(last := throws[-1])
            if pool.explode and pool.explode.met_by(last.face):
                last.exploded = True
                following.append((slot, parts if pool.compound else []))
        wave, reason = following, f"an explosion in {pool.text}"
    dice.sort(key=_value)
    ranks = pool.kept_ranks(len(dice))
    total = 0
    for rank, parts in enumerate(dice):
        if rank not in ranks:
            for part in parts:
                part.dropped = True
            continue
        total += (score := pool.score(_value(parts)))
        if score != _value(parts) or pool.counted:
            for part in parts:
                part.worth = score if part is parts[-1] else 0
                part.limited = not pool.counted
    return [throw for slot in shown for throw in slot], total


def _throw_wave(pool: Pool, size: int, draw: Draw, reason: str) -> list[list[Thrown]]:
    """Each die's throws: those that were rerolled, then the one that stands."""
    wave = [[Thrown(pool.die.name, face)] for face in draw(pool.die, size, reason)]
    again = wave
    while pool.reroll and (again := [throws for throws in again if pool.reroll.met_by(throws[-1].face)]):
        for throws, face in zip(again, draw(pool.die, len(again), f"a reroll in {pool.text}"), strict=True):
            throws[-1].rerolled = True
            throws.append(Thrown(pool.die.name, face))
        if pool.reroll_once:
            break
    return wave


def _value(parts: list[Thrown]) -> int:
    return sum(part.face for part in parts)

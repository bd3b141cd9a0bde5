"""Dice notation to a syntax tree. Whatever passes here can be rolled."""

from collections.abc import Callable, Mapping

from roller.dice.bounds import ENDLESS, bounds, bounds_after
from roller.dice.budget import Budget, OverBudgetError
from roller.dice.distributions import distribution
from roller.dice.modifiers import ModifierReader, take_comparison
from roller.dice.scanner import MAX_NUMBER, Scanner
from roller.dice.syntax import Chain, Condition, Die, Expression, Negation, Node, Pool, numbered

MAX_DICE = 1000
MAX_SIDES = 10_000
MAX_DEPTH = 50
MAX_TOTAL = 10**15  # every total stays exact as a JSON number

_HINTS: dict[str | int, str] = {
    ")": "This bracket closes nothing. Remove it, or add a ( before it.",
    "(": "An operator is missing before this bracket. Write * to multiply.",
    "x": "Write * to multiply, or ! to explode.",
    ".": "Dice notation has whole numbers only. To halve, write /2.",
    **dict.fromkeys("<>=", "An expression has one comparison, at its end and outside all brackets."),
}


def parse(text: str, names: Mapping[str, int] | None = None) -> Expression:
    """`names` may stand wherever a number may."""
    with Budget():  # a divisor may need its odds
        return _Parser(Scanner(text, names or {})).expression()


class _Parser:
    def __init__(self, scanner: Scanner) -> None:
        self.scanner = scanner
        self.modifiers = ModifierReader(scanner, self._number)
        self.dice = 0
        self.depth = 0

    def expression(self) -> Expression:
        scanner, notes = self.scanner, self.modifiers.notes
        total = self._sum()
        comparison = take_comparison(scanner)
        target = self._sum() if comparison else 0
        if scanner.next != "":
            raise self._unread("This part cannot be read. Remove it, or join it on with + - * or /.")
        if not comparison and self.modifiers.comparison_note:
            notes.append(self.modifiers.comparison_note)
        if comparison and isinstance(total, Pool) and isinstance(target, int) and _could_count(total, target):
            notes.append(
                f"This compares the total. To count the dice that qualify, write {total.text}cs{comparison}{target}."
            )
        return Expression(scanner.text.strip(), total, comparison or None, target, tuple(notes), self.dice)

    def _unread(self, otherwise: str) -> Exception:
        return self.scanner.error(_HINTS.get(self.scanner.next, otherwise))

    def _sum(self) -> Node:
        return self._chain(("+", "-"), self._product)

    def _product(self) -> Node:
        return self._chain(("*", "/"), self._signed)

    def _chain(self, symbols: tuple[str, str], read: Callable[[], Node]) -> Node:
        first = read()
        if self.scanner.next not in symbols:
            return first
        rest, ends = [], bounds(first)
        while symbol := self.scanner.take(*symbols):
            start = self.scanner.position
            operand = read()
            if symbol == "/" and not _never_zero(operand):
                raise self.scanner.error("This divisor may be 0. Divide by something that never is.", start)
            ends = bounds_after(ends, symbol, bounds(operand))
            if max(map(abs, ends)) > MAX_TOTAL:
                raise self.scanner.error(f"The limit for a total is {MAX_TOTAL:,}. Use smaller numbers.", start)
            rest.append((symbol, operand))
        return Chain(first, tuple(rest))

    def _signed(self) -> Node:
        negative = False
        while sign := self.scanner.take("-", "+"):
            negative ^= sign == "-"
        node = self._term()
        if not negative:
            return node
        return -node if isinstance(node, int) else Negation(node)

    def _term(self) -> Node:
        scanner = self.scanner
        start, dice_before = scanner.position, self.dice
        node: Node | None = self._bracket() if scanner.next == "(" else scanner.take_number()
        if not scanner.take("d"):
            if node is None:
                raise scanner.error("A number or dice must come here, such as 3 or 2d6.")
            return node
        size = 1 if node is None else self._fixed(node, dice_before, start)
        if size < 0:
            raise scanner.error(f"This makes {size} dice. The number of dice must be 0 or more.", start)
        self.dice += size
        if self.dice > MAX_DICE:
            raise scanner.error(f"This makes {self.dice:,} dice and the limit is {MAX_DICE:,}. Roll fewer.", start)
        die = self._die()
        return self.modifiers.read(Pool(scanner.since(start), size, die), start)

    def _bracket(self) -> Node:
        scanner = self.scanner
        start = scanner.position
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise scanner.error(f"The limit is {MAX_DEPTH} nested brackets. Remove some.")
        scanner.take("(")
        node = self._sum()
        if not scanner.take(")"):
            raise self._unread(f"The bracket at character {start + 1} is still open. Add a ) here.")
        self.depth -= 1
        self.modifiers.comparison_note = None
        return node

    def _number(self) -> int | None:
        if self.scanner.next != "(":
            return self.scanner.take_number()
        start, dice_before = self.scanner.position, self.dice
        return self._fixed(self._bracket(), dice_before, start)

    def _fixed(self, node: Node, dice_before: int, start: int) -> int:
        number, _ = bounds(node)
        if self.dice > dice_before or abs(number) > MAX_NUMBER:
            raise self.scanner.error(f"This must be a fixed number up to {MAX_NUMBER:,}, with no dice in it.", start)
        return number

    def _die(self) -> Die:
        scanner = self.scanner
        start = scanner.position
        if (sides := self._number()) is not None:
            if not 1 <= sides <= MAX_SIDES:
                raise scanner.error(f"A die needs at least 1 side and the limit is {MAX_SIDES:,}, as in d6.", start)
            return numbered(sides)
        if scanner.take("%"):
            return numbered(100)
        if scanner.take("f"):
            return Die("dF", (-1, 0, 1))
        if not scanner.take("{"):
            raise scanner.error("The sides must follow d, as in d6, d%, dF or d{0,1,2}.")
        faces: list[int] = []
        while not faces or scanner.take(","):
            sign = -1 if scanner.take("-", "+") == "-" else 1
            if (face := self._number()) is None:
                raise scanner.error("A face must come here. List whole numbers, as in d{0,1,2}.")
            faces.append(sign * face)
        if not scanner.take("}"):
            raise scanner.error("Put commas between the faces and } after the last, as in d{0,1,2}.")
        return Die("d{" + ",".join(map(str, faces)) + "}", tuple(sorted(faces)))


def _could_count(pool: Pool, target: int) -> bool:
    """Whether other tools would read `10d6>=5` as counting dice."""
    reachable = any(map(Condition(">=", target).met_by, pool.die.faces)) or pool.compound
    return not pool.counted and len(pool.kept_ranks(pool.size)) > 1 and reachable


def _never_zero(node: Node) -> bool:
    low, high = bounds(node, ENDLESS)
    if low > 0 or high < 0:
        return True
    try:
        weights, ways = distribution(node)
    except OverBudgetError:
        return False
    return 0 not in weights and sum(weights.values()) == ways

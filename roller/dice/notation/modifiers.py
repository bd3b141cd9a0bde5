"""Parses a pool from its d onward: the die, then rerolls, explosions, limits, keeping and counting."""

from collections.abc import Callable
from typing import NamedTuple

from roller.dice.notation.dialects import advice, respelled, sides_note
from roller.dice.notation.scanner import Scanner
from roller.dice.notation.syntax import (
    COMPARISONS,
    NO_DIE,
    Die,
    Modifier,
    Negation,
    Node,
    Pool,
    PoolTemplate,
    digit_die,
    numbered,
)
from roller.dice.pools import PoolError, settle

# Each modifier's place in the order. Longer spellings come before those they start with.
_RANKS = {"ro": 0, "rr": 0, "r": 0, "!!": 1, "!": 1, "u": 1, "min": 2, "max": 2}
_RANKS |= dict.fromkeys(("kh", "kl", "k", "dh", "dl", "d"), 3) | {"cs": 4}
_INITIALS = {word[0] for word in _RANKS}
_ONCE = {
    0: "Dice take one reroll. Cover several faces with one trigger, such as ro<3.",
    1: "Dice take one explosion. Cover several faces with one trigger, such as !>4.",
    4: "Dice are counted once. Remove the second cs.",
}
_FACES = {
    ">=": "{} or more",
    "<=": "{} or less",
    ">": "more than {}",
    "<": "less than {}",
    "=": "{}",
    "!=": "all but {}",
}


def take_comparison(scanner: Scanner) -> str:
    return scanner.take("==", "≠", *COMPARISONS).replace("==", "=").replace("≠", "!=")


def negative(node: Node) -> Node:
    return -node if isinstance(node, int) else Negation(node)


class AmbiguousTrigger(NamedTuple):
    """A pool that ends in an explosion's trigger, which may have been meant as the comparison `otherwise`."""

    reading: str
    otherwise: str

    def note(self, counting: bool = False) -> str:
        if counting:
            return f"{self.reading}. To count the dice, write count({self.otherwise})."
        return f"{self.reading}. To compare the total, write {self.otherwise}."


class PoolReader:
    """Reads one pool. `take_number` reads a number in any of its spellings, or gives None when none comes next."""

    def __init__(self, scanner: Scanner, take_number: Callable[[], Node | None], start: int, size: Node) -> None:
        self.scanner = scanner
        self.take_number = take_number
        self.start = start
        self.size = size
        self.numbers = [size]
        self.modifiers: list[Modifier] = []
        self.notes: list[str] = []
        self.doubt: AmbiguousTrigger | None = None

    def read(self) -> Pool | PoolTemplate:
        """A `PoolTemplate` while any of its numbers waits for a name's value."""
        scanner, die_position = self.scanner, self.scanner.position
        die = self._die()
        listed = len(self.numbers) - 1 if scanner.since(die_position).endswith("}") else 0
        self._modifiers()
        text = scanner.since(self.start)
        form = PoolTemplate(text, self.start, die_position, die, listed, tuple(self.modifiers), tuple(self.numbers))
        known = [number for number in self.numbers if isinstance(number, int)]
        if len(known) < len(self.numbers):
            return form
        try:
            pool = settle(form, *known)._replace(text=text)
        except PoolError as error:
            raise scanner.error(
                f"{error.cause} {self.doubt.note() if self.doubt else ''}".strip(), error.start
            ) from None
        if pool.size and not pool.explode and not pool.kept_ranks(pool.size):
            self.notes = [f"No die of {pool.text} is kept. If you meant to add other dice, put + before them."]
        if pool.counted and not pool.compound and len(scores := set(map(pool.score, pool.settled_faces()))) == 1:
            self.notes.append(f"{'Every' if 1 in scores else 'No'} face of this {pool.die.name} is counted by cs.")
        return pool

    def read_for_braces(self) -> PoolTemplate:
        """What follows a mixed pool, as the modifiers of a pool with no dice."""
        self.numbers = [0]
        self._modifiers()
        for word, _, position in self.modifiers:
            if _RANKS[word] < 3:
                cause = f"A pool in braces takes only kh, kl, dh, dl and cs. Put {word} on the dice inside the braces."
                raise self.scanner.error(cause, position)
        return PoolTemplate("", self.start, self.start, NO_DIE, 0, tuple(self.modifiers), tuple(self.numbers))

    def _die(self) -> Die | None:
        """None when it is made from numbers, which join the pool's."""
        scanner = self.scanner
        if isinstance(written := scanner.next, int):
            if die := digit_die(written):
                scanner.take_number()
                return die
            self.notes += filter(None, [sides_note(written)])
        if (sides := self.take_number()) is not None:
            self.numbers.append(sides)
        elif scanner.take("%"):
            return numbered(100)
        elif scanner.take("f"):
            return Die("dF", (-1, 0, 1))
        elif scanner.take("{"):
            while len(self.numbers) == 1 or scanner.take(","):
                self.numbers.append(self._signed("A face must come here. List whole numbers, as in d{0,1,2}.", "+"))
            if not scanner.take("}"):
                raise scanner.unreadable("Put commas between the faces and } after the last, as in d{0,1,2}.")
        else:
            raise scanner.unreadable("The sides must follow d, as in d6, d%, dF or d{0,1,2}.")
        return None

    def _modifiers(self) -> None:
        scanner = self.scanner
        bare = scanner.since(self.start)
        written: list[tuple[int, int, str]] = []
        while scanner.next in _INITIALS:
            at, spaced = scanner.position, scanner.after_space
            too_late_to_explode = any(rank > 0 for rank, _, _ in written)
            if (spaced and too_late_to_explode and scanner.sees("!=")) or not (word := scanner.take(*_RANKS)):
                break
            self.doubt = None
            self._modifier(word, at, bare)
            written.append((_RANKS[word], at, scanner.since(at)))
            if word == "d" and spaced:
                n = scanner.since(at)[1:].strip()
                self.notes.append(f"The d{n} here drops the lowest {n}. To add a die, write {bare} + d{n}.")
        if message := respelled(scanner):
            raise scanner.error(message)
        if written != (ordered := sorted(written)):
            spelling = bare + "".join(text for _, _, text in ordered)
            misplaced = next(a[1] for a, b in zip(written, ordered, strict=True) if a != b)
            raise scanner.error(f"Dice tools disagree about modifiers in this order. Write {spelling}.", misplaced)

    def _modifier(self, word: str, at: int, bare: str) -> None:
        scanner, rank = self.scanner, _RANKS[word]
        if word == "r":
            if scanner.next == "a":
                raise scanner.error("To roll again and add, explode: write ! in place of ra, as in 2d6!6.", at)
            self._trigger()
            trigger = scanner.since(at)[1:].strip() or "1"
            raise scanner.error(
                f"Dice tools disagree about a bare r. Write {bare}ro{trigger} to reroll once, "
                f"or {bare}rr{trigger} to keep rerolling.",
                at,
            )
        if rank == 1 and "u" in (words := [word, *(each.word for each in self.modifiers)]) and {"!", "!!"} & {*words}:
            raise scanner.error("Dice that all differ cannot also explode. Remove either the u or the !.", at)
        if word == "u" and (scanner.next == "o" or any(each.word == "u" for each in self.modifiers)):
            raise scanner.error(f"u rerolls every repeat until there is none. Write {bare}u.", at)
        if rank in _ONCE and any(_RANKS[earlier.word] == rank for earlier in self.modifiers):
            raise scanner.error(_ONCE[rank], at)
        comparison: str | None = ""
        if word == "u":
            comparison = None
        elif rank == 1:
            comparison = self._explosion(at)
        elif rank == 2:
            if any(earlier.word == word for earlier in self.modifiers):
                raise scanner.error(f"Dice take one {word}. Remove the second.", at)
            self.numbers.append(self._signed(f"A number must follow {word}, as in {word}3."))
        elif rank == 3:
            self._selection(word, at)
        elif (comparison := self._trigger(signed=True)) is None:
            example = ">=5" if word == "cs" else "1"
            raise scanner.unreadable(f"Say which faces {word} applies to, as in {word}{example}.")
        elif rank == 0 and comparison in ("<", ">") and isinstance(n := self.numbers[-1], int):
            self.notes.append(
                f"{scanner.since(at)} does not reroll {n} itself, though Roll20 would. "
                f"To include it, write {word}{comparison}={n}."
            )
        self.modifiers.append(Modifier(word, comparison, at))

    def _selection(self, word: str, at: int) -> None:
        scanner = self.scanner
        if word == "k" and scanner.next == "m" and not (scanner.sees("min") or scanner.sees("max")):
            raise scanner.error(self._middle(at), at)
        number = self.take_number()
        if number is None and word == "d":
            if message := advice(scanner, at):
                raise scanner.error(message, at)
            raise scanner.unreadable("Say how many dice, 0 or more, as in d1. To add other dice, put + before them.")
        if number is None and scanner.next in ("<", ">", "=") and not (scanner.after_space or len(word) == 2):
            self.notes.append(
                f"{scanner.since(self.start)} keeps the one highest die, and then it is compared. "
                "To count the dice that qualify, write cs in place of k. To sum them, use score."
            )
        self.numbers.append(1 if number is None else number)

    def _middle(self, at: int) -> str:
        scanner, size = self.scanner, self.size
        scanner.take("m")
        kept = number if isinstance(number := self.take_number(), int) else 1
        if not isinstance(size, int) or size < kept or (size - kept) % 2:
            return "To keep the middle dice, say how many to drop from each end, as in 3d20dh1dl1."
        dice, each_end = scanner.text[self.start : at].strip(), (size - kept) // 2
        return f"To keep the middle, drop both ends: {dice}dh{each_end}dl{each_end}."

    def _explosion(self, at: int) -> str | None:
        scanner = self.scanner
        before, bare, after = scanner.text[self.start : at].strip(), scanner.since(self.start), scanner.position
        compares = scanner.next in ("<", ">", "=")
        comparison = self._trigger()
        if comparison and compares:
            number = scanner.since(after).lstrip("<>= ")
            otherwise = f"({bare}) {scanner.since(after)}"
            if scanner.text.startswith("!=", at):
                otherwise = f"({before}) != {number}"
            self.doubt = AmbiguousTrigger(
                f"{scanner.since(self.start)} explodes on {_FACES[comparison].format(number)}", otherwise
            )
        return comparison

    def _trigger(self, signed: bool = False) -> str | None:
        comparison = take_comparison(self.scanner)
        if comparison or (signed and self.scanner.next == "-"):
            self.numbers.append(self._signed(f"A number must follow {comparison or '-'}, as in {comparison or '-'}3."))
        elif (number := self.take_number()) is None:
            return None
        else:
            self.numbers.append(number)
        return comparison or "="

    def _signed(self, otherwise: str, *other_signs: str) -> Node:
        sign = self.scanner.take("-", *other_signs)
        if (number := self.take_number()) is None:
            raise self.scanner.unreadable(otherwise)
        return negative(number) if sign == "-" else number

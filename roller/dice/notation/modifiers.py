"""Parses a pool from its d onward: the die, then rerolls, explosions, limits, keeping and counting."""

from collections.abc import Callable
from typing import NamedTuple

from roller.dice.notation.dialects import advice, foreign_modifier_error, sides_note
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
    numbered_die,
)
from roller.dice.pools import PoolError, build_pool
from roller.errors import RollerError

# Modifiers are written, and applied, in the order of these stages.
_REROLL, _EXPLODE, _LIMIT, _SELECT, _COUNT = range(5)

# Each modifier's stage. A longer word comes before any word that it starts with.
_STAGES = {
    **dict.fromkeys(("ro", "rr", "r"), _REROLL),
    **dict.fromkeys(("!!", "!", "u"), _EXPLODE),
    **dict.fromkeys(("min", "max"), _LIMIT),
    **dict.fromkeys(("kh", "kl", "k", "dh", "dl", "d"), _SELECT),
    "cs": _COUNT,
}
_INITIALS = {word[0] for word in _STAGES}
_REPEATED_STAGE_ERRORS = {
    _REROLL: "Dice take one reroll. Cover several faces with one trigger, such as ro<3.",
    _EXPLODE: "Dice take one explosion. Cover several faces with one trigger, such as !>4.",
    _COUNT: "Dice are counted once. Remove the second cs.",
}
_TRIGGER_IN_WORDS = {
    ">=": "{} or more",
    "<=": "{} or less",
    ">": "more than {}",
    "<": "less than {}",
    "=": "{}",
    "!=": "all but {}",
}


def take_comparison(scanner: Scanner) -> str:
    """Take a comparison operator and return it in its usual spelling, or return "" if none comes next."""
    if scanner.next not in ("<", ">", "=", "!", "≠"):
        return ""
    return scanner.take("==", "≠", *COMPARISONS).replace("==", "=").replace("≠", "!=")


def negative(node: Node) -> Node:
    """The node with a minus sign in front."""
    return -node if isinstance(node, int) else Negation(node)


class AmbiguousTrigger(NamedTuple):
    """A pool such as d6! >= 4, whose explosion trigger may have been meant as a comparison.

    `meaning` says how it was read. `as_comparison` is the text to put between `start` and `end` to compare instead.
    """

    meaning: str
    as_comparison: str
    start: int
    end: int

    def note(self) -> str:
        """The note for an expression that is accepted as it stands."""
        return f"{self.meaning}. To compare the total, write {self.as_comparison}."

    def error(self, scanner: Scanner, opening: str, *, counting: bool = False, at: int | None = None) -> RollerError:
        """The error for an expression that is refused. Its message starts with `opening`."""
        lead = f"{opening} {self.meaning}. To {'count the dice' if counting else 'compare the total'},"
        rewrite = scanner.rewritten(self.start, self.end, self.as_comparison)
        return scanner.offer(f"{lead} write {rewrite}.", rewrite, fallback=f"{lead} put the dice in brackets.", at=at)


class _WrittenModifier(NamedTuple):
    stage: int
    position: int
    text: str


class PoolReader:
    """Parses one pool. `take_number` reads a number, a name or a bracket, or returns None if none comes next."""

    def __init__(self, scanner: Scanner, take_number: Callable[[], Node | None], start: int, size: Node) -> None:
        self.scanner = scanner
        self.take_number = take_number
        self.start = start
        self.size = size
        self.numbers = [size]
        self.modifiers: list[Modifier] = []
        self.notes: list[str] = []
        self.ambiguous_trigger: AmbiguousTrigger | None = None

    def read(self) -> Pool | PoolTemplate:
        """Read the die and its modifiers. The result is a `PoolTemplate` if any of its numbers depends on a name."""
        scanner, die_position = self.scanner, self.scanner.position
        die = self._die()
        listed = len(self.numbers) - 1 if scanner.since(die_position).endswith("}") else 0
        self._modifiers()
        text = scanner.since(self.start)
        template = PoolTemplate(text, self.start, die_position, die, listed, tuple(self.modifiers), tuple(self.numbers))
        known = [number for number in self.numbers if isinstance(number, int)]
        if len(known) < len(self.numbers):
            return template
        try:
            pool = build_pool(template, *known)._replace(text=text)
        except PoolError as error:
            if self.ambiguous_trigger:
                raise self.ambiguous_trigger.error(scanner, error.cause, at=error.start) from None
            raise scanner.error(error.cause, error.start) from None
        if pool.size and not pool.explode and not pool.kept_ranks(pool.size):
            self.notes = [f"No die of {pool.text} is kept. If you meant to add other dice, put + before them."]
        if pool.counted and not pool.compound:
            scores = set(map(pool.score, pool.faces_after_rerolls()))
            if len(scores) == 1:
                self.notes.append(f"{'Every' if 1 in scores else 'No'} face of this {pool.die.name} is counted by cs.")
        return pool

    def read_for_braces(self) -> PoolTemplate:
        """Read the modifiers after a pool in braces, as the template of a pool with no dice."""
        self.numbers = [0]
        self._modifiers(in_braces=True)
        for word, _, position in self.modifiers:
            if _STAGES[word] < _SELECT:
                cause = f"A pool in braces takes only kh, kl, dh, dl and cs. Put {word} on the dice inside the braces."
                raise self.scanner.error(cause, position)
        return PoolTemplate("", self.start, self.start, NO_DIE, 0, tuple(self.modifiers), tuple(self.numbers))

    def _die(self) -> Die | None:
        """Read the die. Returns None if it is given by its sides or faces, which are added to `numbers`."""
        scanner = self.scanner
        if isinstance(written := scanner.next, int):
            if die := digit_die(written):
                scanner.take_number()
                return die
            if note := sides_note(written):
                self.notes.append(note)
        if (sides := self.take_number()) is not None:
            self.numbers.append(sides)
        elif scanner.take("%"):
            return numbered_die(100)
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

    def _modifiers(self, in_braces: bool = False) -> None:
        """Read all the modifiers, and check their order."""
        scanner = self.scanner
        dice = scanner.since(self.start)
        written: list[_WrittenModifier] = []
        while scanner.next in _INITIALS:
            at = scanner.position
            after_space = scanner.after_space
            too_late_to_explode = any(each.stage > _REROLL for each in written)
            if (in_braces or (after_space and too_late_to_explode)) and scanner.sees("!="):
                break
            word = scanner.take(*_STAGES)
            if not word:
                break
            self.ambiguous_trigger = None
            self._modifier(word, at)
            written.append(_WrittenModifier(_STAGES[word], at, scanner.since(at)))
            if word == "d" and after_space:
                n = scanner.since(at)[1:].strip()
                self.notes.append(f"The d{n} here drops the lowest {n}. To add a die, write {dice} + d{n}.")
        if error := foreign_modifier_error(scanner):
            raise error
        ordered = sorted(written)
        if written != ordered:
            misplaced = next(a.position for a, b in zip(written, ordered, strict=True) if a != b)
            rewrite = scanner.rewritten(self.start, scanner.previous_end, dice + "".join(each.text for each in ordered))
            cause = "Dice tools disagree about modifiers in this order."
            fallback = f"{cause} Put rerolls first, then explosions, min and max, keep and drop, and cs."
            raise scanner.offer(f"{cause} Write {rewrite}.", rewrite, fallback=fallback, at=misplaced)

    def _modifier(self, word: str, at: int) -> None:
        """Read what follows one modifier's word, and add it to `modifiers`."""
        if word == "r":
            raise self._bare_reroll_error(at)
        self._check_combination(word, at)
        stage = _STAGES[word]
        comparison: str | None = ""
        if word == "u":
            comparison = None
        elif stage == _EXPLODE:
            comparison = self._explosion(at)
        elif stage == _LIMIT:
            self.numbers.append(self._signed(f"A number must follow {word}, as in {word}3."))
        elif stage == _SELECT:
            self._selection(word, at)
        else:
            comparison = self._required_trigger(word, at)
        self.modifiers.append(Modifier(word, comparison, at))

    def _check_combination(self, word: str, at: int) -> None:
        """Refuse a modifier that repeats an earlier one, or cannot be used with it."""
        scanner = self.scanner
        stage = _STAGES[word]
        earlier = [modifier.word for modifier in self.modifiers]
        words = {word, *earlier}
        if stage == _EXPLODE and "u" in words and words & {"!", "!!"}:
            raise scanner.error("Dice that all differ cannot also explode. Remove either the u or the !.", at)
        if word == "u" and "u" in earlier:
            raise scanner.error("Dice take one u. Remove the second.", at)
        if word == "u" and scanner.take("o"):
            rewrite = scanner.rewritten(at, scanner.previous_end, "u")
            cause = "u rerolls every repeat until there is none."
            raise scanner.offer(f"{cause} Write {rewrite}.", rewrite, fallback=f"{cause} It takes no o.", at=at)
        if stage in _REPEATED_STAGE_ERRORS and any(_STAGES[each] == stage for each in earlier):
            raise scanner.error(_REPEATED_STAGE_ERRORS[stage], at)
        if stage == _LIMIT and word in earlier:
            raise scanner.error(f"Dice take one {word}. Remove the second.", at)

    def _bare_reroll_error(self, at: int) -> RollerError:
        scanner = self.scanner
        if scanner.next == "a":
            return scanner.error("To roll again and add, explode: use ! in place of ra, as in 2d6!6.", at)
        self._trigger()
        trigger = scanner.since(at)[1:].strip() or "1"
        once = scanner.rewritten(at, scanner.previous_end, f"ro{trigger}")
        always = scanner.rewritten(at, scanner.previous_end, f"rr{trigger}")
        cause = "Dice tools disagree about a bare r."
        message = f"{cause} Write {once} to reroll once, or {always} to keep rerolling."
        return scanner.offer(message, once, always, fallback=f"{cause} ro rerolls once, and rr keeps rerolling.", at=at)

    def _required_trigger(self, word: str, at: int) -> str:
        """Read the faces that a reroll or a count applies to, and return the comparison."""
        comparison = self._trigger(signed=True)
        if comparison is None:
            example = ">=5" if word == "cs" else "1"
            raise self.scanner.unreadable(f"Say which faces {word} applies to, as in {word}{example}.")
        number = self.numbers[-1]
        if _STAGES[word] == _REROLL and comparison in ("<", ">") and isinstance(number, int):
            self.notes.append(
                f"{self.scanner.since(at)} does not reroll {number} itself, though Roll20 would. "
                f"To include it, write {word}{comparison}={number}."
            )
        return comparison

    def _selection(self, word: str, at: int) -> None:
        scanner = self.scanner
        if word == "k" and scanner.next == "m" and not (scanner.sees("min") or scanner.sees("max")):
            raise self._keep_middle_error(at)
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

    def _keep_middle_error(self, at: int) -> RollerError:
        scanner, size = self.scanner, self.size
        scanner.take("m")
        number = self.take_number()
        kept = number if isinstance(number, int) else 1
        fallback = "To keep the middle dice, say how many to drop from each end, as in 3d20dh1dl1."
        if not isinstance(size, int) or size < kept or (size - kept) % 2:
            return scanner.error(fallback, at)
        each_end = (size - kept) // 2
        rewrite = scanner.rewritten(at, scanner.previous_end, f"dh{each_end}dl{each_end}")
        return scanner.offer(f"To keep the middle, drop both ends. Write {rewrite}.", rewrite, fallback=fallback, at=at)

    def _explosion(self, at: int) -> str | None:
        """Read an explosion's trigger, if it has one, and return the comparison."""
        scanner = self.scanner
        exploding_dice = scanner.since(self.start)
        trigger_start = scanner.position
        has_operator = scanner.next in ("<", ">", "=")
        comparison = self._trigger()
        if comparison and has_operator:
            trigger = scanner.since(trigger_start)
            number = trigger.lstrip("<>= ")
            if scanner.text.startswith("!=", at):
                as_comparison = f"({scanner.text[self.start : at].strip()}) != {number}"
            else:
                as_comparison = f"({exploding_dice}) {trigger}"
            meaning = f"{scanner.since(self.start)} explodes on {_TRIGGER_IN_WORDS[comparison].format(number)}"
            self.ambiguous_trigger = AmbiguousTrigger(meaning, as_comparison, self.start, scanner.previous_end)
        return comparison

    def _trigger(self, signed: bool = False) -> str | None:
        """Read a trigger such as >=5 or 6. Returns its comparison, or None if no trigger comes next."""
        comparison = take_comparison(self.scanner)
        if comparison or (signed and self.scanner.next == "-"):
            self.numbers.append(self._signed(f"A number must follow {comparison or '-'}, as in {comparison or '-'}3."))
        elif (number := self.take_number()) is None:
            return None
        else:
            self.numbers.append(number)
        return comparison or "="

    def _signed(self, if_missing: str, *other_signs: str) -> Node:
        """Read a number that may have a sign. `if_missing` is the message if there is none."""
        sign = self.scanner.take("-", *other_signs)
        if (number := self.take_number()) is None:
            raise self.scanner.unreadable(if_missing)
        return negative(number) if sign == "-" else number

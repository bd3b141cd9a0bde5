"""Parses what follows a die: rerolls, explosions, limits, keeping and counting."""

from collections.abc import Callable

from roller.dice.scanner import Scanner
from roller.dice.syntax import COMPARISONS, Condition, Pool, Selection

# Each modifier's place in the order. Longer spellings come before those they start with.
_RANKS = {"ro": 0, "rr": 0, "r": 0, "!!": 1, "!": 1, "min": 2, "max": 2}
_RANKS |= dict.fromkeys(("kh", "kl", "k", "dh", "dl", "d"), 3) | {"cs": 4}
_INITIALS = {word[0] for word in _RANKS}


def take_comparison(scanner: Scanner) -> str:
    return scanner.take("==", *COMPARISONS).replace("==", "=")


class ModifierReader:
    """`take_number` reads a number in any of its spellings, or gives None when none comes next."""

    def __init__(self, scanner: Scanner, take_number: Callable[[], int | None]) -> None:
        self.scanner = scanner
        self.take_number = take_number
        self.notes: list[str] = []
        self.comparison_note: str | None = None  # applies unless the expression goes on to compare its total

    def read(self, pool: Pool, start: int) -> Pool:
        scanner = self.scanner
        written: list[tuple[int, int, str]] = []
        while scanner.next in _INITIALS:
            at = scanner.position
            if not (word := scanner.take(*_RANKS)):
                break
            self.comparison_note = None
            pool = self._apply(pool, word, at, start)
            written.append((_RANKS[word], at, scanner.since(at)))
        if not written:
            return pool
        if written != (ordered := sorted(written)):
            spelling = pool.text + "".join(text for _, _, text in ordered)
            misplaced = next(a[1] for a, b in zip(written, ordered, strict=True) if a != b)
            raise scanner.error(f"Dice tools disagree about modifiers in this order. Write {spelling}.", misplaced)
        places = {rank: at for rank, at, _ in written}
        self._check(pool, places)
        return pool._replace(text=scanner.since(start))

    def _apply(self, pool: Pool, word: str, at: int, start: int) -> Pool:
        error = self.scanner.error
        if word == "r":
            self._condition()
            trigger = self.scanner.since(at)[1:].strip() or "1"
            raise error(
                f"Dice tools disagree about a bare r. Write {pool.text}ro{trigger} to reroll once, "
                f"or {pool.text}rr{trigger} to keep rerolling.",
                at,
            )
        if word in ("ro", "rr"):
            if pool.reroll:
                raise error("Dice take one reroll. Cover several faces with one trigger, such as ro<3.", at)
            return pool._replace(reroll=self._required_condition(word, "1"), reroll_once=word == "ro")
        if word in ("!", "!!"):
            if pool.explode:
                raise error("Dice take one explosion. Cover several faces with one trigger, such as !>4.", at)
            return pool._replace(explode=self._explosion(pool, start), compound=word == "!!")
        if word == "cs":
            if pool.counted:
                raise error("Dice are counted once. Remove the second cs.", at)
            return pool._replace(counted=self._required_condition(word, ">=5"))
        if word in ("min", "max"):
            if (pool.floor if word == "min" else pool.ceiling) is not None:
                raise error(f"Dice take one {word}. Remove the second.", at)
            limit = self._signed_number(word)
            return pool._replace(floor=limit) if word == "min" else pool._replace(ceiling=limit)
        number = self.take_number()
        if (number is None and word == "d") or (number or 0) < 0:
            raise error(f"Say how many dice, 0 or more, as in {word}1. To add other dice, put + before them.", at)
        selection = Selection(word[0] == "k", word in ("k", "kh", "dh"), 1 if number is None else number)
        return pool._replace(selections=(*pool.selections, selection))

    def _explosion(self, pool: Pool, start: int) -> Condition:
        bare, at = self.scanner.since(start), self.scanner.position
        compares = self.scanner.next in ("<", ">", "=")
        trigger = self._condition()
        if trigger and compares:
            n = trigger.number
            faces = {">=": f"{n} or more", "<=": f"{n} or less", ">": f"more than {n}", "<": f"less than {n}", "=": n}
            self.comparison_note = (
                f"{self.scanner.since(start)} explodes on {faces[trigger.comparison]}. "
                f"To compare the total, write ({bare}) {self.scanner.since(at)}."
            )
        return trigger or Condition("=", pool.die.faces[-1])

    def _condition(self) -> Condition | None:
        if comparison := take_comparison(self.scanner):
            return Condition(comparison, self._signed_number(comparison))
        number = self.take_number()
        return None if number is None else Condition("=", number)

    def _required_condition(self, word: str, example: str) -> Condition:
        if self.scanner.next == "-":
            return Condition("=", self._signed_number(word))
        if condition := self._condition():
            return condition
        raise self.scanner.error(f"Say which faces {word} applies to, as in {word}{example}.")

    def _signed_number(self, after: str) -> int:
        sign = -1 if self.scanner.take("-") else 1
        if (number := self.take_number()) is None:
            raise self.scanner.error(f"A number must follow {after}, as in {after}3.")
        return sign * number

    def _check(self, pool: Pool, places: dict[int, int]) -> None:
        error = self.scanner.error
        for rank, trigger, verb in ((0, pool.reroll, "be rerolled"), (1, pool.explode, "explode")):
            if trigger:
                met = set(map(trigger.met_by, pool.settled_faces() if rank else pool.die.faces))
                if len(met) == 1:
                    raise error(
                        f"{'Every' if True in met else 'No'} face of this {pool.die.name} would {verb}. Use a trigger "
                        f"that only some faces meet. {self.comparison_note or ''}".strip(),
                        places[rank],
                    )
        if pool.floor is not None and pool.ceiling is not None and pool.floor > pool.ceiling:
            raise error(f"min{pool.floor} is above max{pool.ceiling}. Swap the two numbers.", places[2])
        if pool.size and not pool.explode and not pool.kept_ranks(pool.size):
            self.notes.append(f"No die of {pool.text} is kept. If you meant to add other dice, put + before them.")
        if pool.counted and not pool.compound and len(scores := set(map(pool.score, pool.settled_faces()))) == 1:
            self.notes.append(f"{'Every' if 1 in scores else 'No'} face of this {pool.die.name} is counted by cs.")

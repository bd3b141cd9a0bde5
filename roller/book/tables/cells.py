"""What a cell says: the die that a heading names, the numbers that lead to a row, or a result."""

import re
from math import inf
from typing import NamedTuple

from roller.declared.inline_dice import translate_dice
from roller.declared.rule.ranges import read_range
from roller.dice.notation.syntax import DASHES
from roller.errors import RollerError
from roller.mechanics.mechanic import NotationMechanic
from roller.mechanics.sentence import Sentence, sentence_of, spans_of

Range = tuple[float, float]
EMPTY = Sentence("")

_IGNORED_CHARACTERS = re.compile("[⁰¹²³⁴-⁹†‡\u200b\u2060\ufeff]")  # the marks of footnotes, and spaces of no width
_DIE = r"\d*d(?:\d+|%|f\b)(?:!+|[kd][hl]?\d+|k[hl])?"
_ROLL = re.compile(rf"(?<![^\W_]){_DIE}(?:\s*[-+]\s*(?:{_DIE}|\d+\b))*(?![^\W_])", re.IGNORECASE)
_ADDED = re.compile(r"\s*([-+]|\(\+)\s*([^\W\d][\w .'’]*|(?=\)|$))")
_FILLER = re.compile(
    r"\b(dice|die|roll(s|ed)?|wurf|würfel|slag|on|a|an|result|total|score|once|twice)\b|[():\[\],🎲]", re.IGNORECASE
)
_UNNAMED = re.compile(r"((dice |die )?roll|(dice|die|roll) (result|score|total))?:?", re.IGNORECASE)
_DASHES = str.maketrans(dict.fromkeys(f"{DASHES}~", "-"))
_PIPS = str.maketrans("⚀⚁⚂⚃⚄⚅", "123456")
_AROUND_NUMBERS = re.compile(r"(?<=\d),(?=000\b)|%|(?<=[\d+]) \([^\d()]*\)$|^[(\[]|[.)\]:*]+$")
_SIGNS = {
    "up to|at most": "<=",
    "under|below|(less|lower|fewer) than": "<",
    "at least": ">=",
    "over|above|(more|higher|greater) than": ">",
}


class NamedDice(NamedTuple):
    """What a heading says of its dice. `added` holds signs and names, and `words` is the rest of the heading."""

    dice: tuple[str, ...]
    added: tuple[tuple[str, str], ...] = ()
    words: str = ""


class Cell:
    """One sentence of a grid, at its `row` and `column` there."""

    def __init__(self, sentence: str = EMPTY, row: int = 0, column: int = 0) -> None:
        self.sentence = sentence_of(spans_of(sentence))
        self.row = row
        self.column = column
        self.text = " ".join(_IGNORED_CHARACTERS.sub("", self.sentence).split())
        self.ranges = read_ranges(self.text)

    @property
    def is_bold(self) -> bool:
        spans = self.sentence.spans
        return bool(spans) and spans[0].kind == spans[-1].kind == "strong"

    @property
    def is_dash(self) -> bool:
        return self.text.translate(_DASHES).lower() in ("-", "--", "---", "n/a")

    @property
    def is_blank_or_roll(self) -> bool:
        """Whether a heading is blank or only says "Roll"."""
        return bool(_UNNAMED.fullmatch(self.text))


def read_ranges(text: str) -> list[Range]:
    """The ranges in a text such as "1-3, 7", or none if it is not numbers.

    Zeros that end a range, or stand as 00, are the top of a percentile die.
    """
    if len(text) > 60 or not re.search(r"[\d⚀-⚅]", text):
        return []
    text = _AROUND_NUMBERS.sub("", text.translate(_DASHES).translate(_PIPS)).replace("--", "-")
    text = re.sub(r"or greater$", "or more", text, flags=re.IGNORECASE)
    if text[:1].isalpha():
        for words, sign in _SIGNS.items():
            text = re.sub(f"^({words})", sign, text, flags=re.IGNORECASE)
    ranges = []
    for part in re.split(r"[,;/&]|\b(?:or|and)(?=\s*\d)", text):
        if zeros := re.fullmatch(r"\s*(?:(0*[1-9]\d*)\s*(?:-|to)\s*(0+)|(00+))\s*", part):
            top = 10 ** max(len(zeros[2] or zeros[3]), len(str(int(zeros[1] or 1))))
            ranges.append((float(zeros[1] or top), float(top)))
        elif ends := read_range(part):
            ranges.append(ends)
        elif part.strip():
            return []
    return [(low if low == -inf else int(low), high if high == inf else int(high)) for low, high in ranges]


def named_dice(heading: str) -> NamedDice | None:
    """The dice that a heading names, with any modifiers and other words. None if it names no dice."""
    text = re.sub(r"^dice\s*:\s*", "", heading, flags=re.IGNORECASE)
    text = translate_dice(text)
    text = re.sub(r"\b(1?d00|percentile( dice)?)\b", "d100", text, flags=re.IGNORECASE)
    if not re.search(r"d ?[\d%f({]", text, re.IGNORECASE) or len(text) > 120:
        return None
    plain = text.translate(_DASHES)
    rolls = list(_ROLL.finditer(plain))
    if not (len(rolls) == 1 and rolls[0][0] == plain) and _is_notation(text):
        return NamedDice((text,))
    if not rolls:  # what only looks like dice counts too, so that its mistake is reported
        return NamedDice((text,)) if re.fullmatch(r"\d*d[\d%]\S*", text, re.IGNORECASE) else None
    added, end = [], rolls[-1].end()
    while term := _ADDED.match(plain, end):
        added.append((term[1][-1], _FILLER.sub("", term[2]).strip(" .") or "Modifier"))
        end = term.end()
    words = _FILLER.sub(" ", _ROLL.sub(" ", plain[: rolls[-1].end()] + " " + plain[end:]))
    words = " ".join(words.split()).strip("-/\\;* ") if re.search(r"\w", words) else ""
    return NamedDice(tuple(roll[0] for roll in rolls), tuple(added), words)


def _is_notation(text: str) -> bool:
    """Whether a text is one roll in dice notation. Dice with only spaces between them count as two."""
    try:
        mechanic = NotationMechanic(text)
    except RollerError:
        return False
    return mechanic.uses_dice and not mechanic.outcomes and not re.search(r"d\w+\s+\w|[/x×]\s*\d*d", text)

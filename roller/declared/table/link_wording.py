"""What the words around a link to a table ask for, as in "Roll twice on [Omens]". Unclear words ask for no roll."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from roller.declared.inline_dice import translate_dice
from roller.mechanics.sentence import Span

_LINK = "\ufffc"
_DICE = r"\d*d(?:\d+|%)(?: ?[-+] ?\d+)?"
_TWO_TO_TEN = ("two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_NUMBERS = {"once": "", "one": "", "twice": "2", "thrice": "3"}
_NUMBERS |= {word: str(number) for number, word in enumerate(_TWO_TO_TEN, 2)}
_TIMES = re.compile(
    rf"\b(once|twice|thrice)\b(?: more)?|\b({_DICE}|\d+|{'|'.join(_NUMBERS)}) (?:more )?(?:times?|rolls?)\b"
)
_WITH_A_DIE = re.compile(
    rf"(?:\b(?:roll|rolling|with|using) (?:an? )?|^ *)({_DICE})(?= (?:on|in|from|against)\b| *\)? *$)"
)
_NEXT_ORDER = re.compile(rf"(?:,|\band|\bthen)(?= (?:roll|once|twice)\b[^{_LINK}]*{_LINK})")
_A_MODIFIER = (
    r"[-+−×x] ?\d|\d ?[x×]\B|\b(add|subtract|plus|minus|(dis)?advantage|highest|lowest|higher|lower|best|worst)"
)
_A_CONDITION = (
    r"\b(not|never|no need|if|unless|may|might|or|each|every|per|until|choose|pick|select|ignor\w+)\b|n['’]t\b"
    r"|\bwith (dis)?advantage\b|\bwith (an? )?[-+−] ?\d"
)
_MODIFIER_BEFORE_THE_ROLL = re.compile(
    r"\b(add|subtract)\b[^:(]*\b(to|from) (an? |the |your )?roll|(?<![\w)])[-+−] ?\d+ (to )?(an? |the |your )?roll"
)
_ABOUT_ROLLING = re.compile(r"\b(re-?)?roll|\btable\b|\b(choose|pick|select)\b")
_UNCLEAR = re.compile(rf"{_A_MODIFIER}|{_A_CONDITION}|\d|\b(two|three|four|five|six|several|many|times)\b")


class Rolls(NamedTuple):
    """How many `times` to roll, in notation, and any `die` that takes the place of the table's own."""

    times: str = ""
    die: str = ""


def rolls_asked(spans: Sequence[Span]) -> Iterator[Rolls | None]:
    """The rolls that each link asks for, in reading order, or None where the words are unclear.

    A link with no word about rolling stands for one result.
    """
    text = translate_dice("".join(_words(spans))).lower()
    for sentence in re.split(r"[.;!?](?:\s|$)|\n", text):
        # "Roll twice on A, then roll on B" is two orders, while "Roll twice on A and B" is one that could mean either.
        for clause in _NEXT_ORDER.split(sentence):
            rolls = None if re.search(_A_CONDITION, sentence) and _ABOUT_ROLLING.search(sentence) else _asked(clause)
            link_count = clause.count(_LINK)
            if link_count != 1 and rolls != Rolls():
                rolls = None
            for _ in range(link_count):
                yield rolls


def _asked(clause: str) -> Rolls | None:
    """The rolls that one clause asks for, or None if it is unclear."""
    times = _TIMES.search(clause)
    rest = _TIMES.sub("", clause, count=1)
    die = _WITH_A_DIE.search(re.sub(" +", " ", rest))
    if not (times or die or _ABOUT_ROLLING.search(clause)):
        return Rolls()
    without_die = rest.replace(die[1], "", 1) if die else rest
    order = re.sub(r"^.*?(?=\b(re-?)?roll)", "", without_die)
    if _UNCLEAR.search(order) or _MODIFIER_BEFORE_THE_ROLL.search(clause):
        return None
    count = (times[1] or times[2]) if times else ""
    return Rolls(_NUMBERS.get(count, count), die[1] if die else "")


def _words(spans: Sequence[Span]) -> Iterator[str]:
    for span in spans:
        if span.kind in ("link", "wiki", "break"):
            yield "\n" if span.kind == "break" else _LINK
        else:
            yield from (span.text.replace(_LINK, ""), *_words(span.children))

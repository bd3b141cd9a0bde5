"""Recognises dice that are described in words, such as "4d6 drop lowest", and translates them into notation."""

import re
from collections.abc import Callable

from roller.dice.notation.scanner import Scanner
from roller.errors import RollerError

_COUNTS = {"one": "1", "two": "2", "three": "3", "four": "4", "five": "5"}
_COUNT = rf"(?:\d+|{'|'.join(_COUNTS)})"
_LOW = "lowest|low|worst|smallest|lower|bottom"
_END = rf"(?:highest|high|best|top|largest|higher|{_LOW})"
_JOINED = r"[\s,;]*(?:and\s+|then\s+)?(?<![^\W\d])"
_DICE = r"(?:\s+(?:dice|die|rolls?|results?))?\b"
_TARGET = r"(?:dc|ac|tn|dn|difficulty|target)"


def _selection(verb: str, end: str | None, number: str | None) -> str:
    """The modifier for words such as "drop", "lowest" and "two"."""
    drops = verb.lower().startswith(("drop", "discard", "remov"))
    lowest = re.fullmatch(_LOW, end, re.IGNORECASE) if end else drops
    count = _COUNTS.get(number.lower(), number) if number else "1"
    return ("d" if drops else "k") + ("l" if lowest else "h") + count


def _advantage(match: re.Match[str]) -> str:
    return f"2{match['die']}k{'l' if match['dis'] else 'h'}1{match['rest']}"


_PHRASES: tuple[tuple[str, str | Callable[[re.Match[str]], str]], ...] = (
    (r"\bexploding\s+(?P<dice>\d*d\d+)", r"\g<dice>!"),
    (
        rf"\b(?:the\s+)?(?P<end>{_END})\s+(?:(?P<n>{_COUNT})\s+)?(?:out\s+)?of\s+(?P<dice>\d+d\d+)",
        lambda m: m["dice"] + _selection("keep", m["end"], m["n"]),
    ),
    (
        rf"{_JOINED}(?P<verb>drop(?:ping)?|discard(?:ing)?|remov(?:e|ing)|keep(?:ing)?|tak(?:e|ing))(?:\s+the)?"
        rf"(?=\s*(?:{_COUNT}|{_END}))(?:\s*(?P<n>{_COUNT}))?(?:\s+(?P<end>{_END}))?(?:\s+(?P<m>{_COUNT}))?{_DICE}",
        lambda m: _selection(m["verb"], m["end"], m["n"] or m["m"]),
    ),
    (
        rf"{_JOINED}(?:explod(?:ing|es?)|acing|open-ended){_DICE}(?:\s+(?:on\s+(?:an?\s+)?)?(?P<n>\d+)(?P<up>\+)?(?:'?s)?)?",
        lambda m: ("!>=" if m["up"] else "!") + (m["n"] or ""),
    ),
    (
        rf"{_JOINED}re-?roll(?:ing)?\s+(?:any\s+|all\s+)?(?P<n>\d+|one)(?:'?s)?(?:\s+once)?\b",
        lambda m: "ro" + _COUNTS.get(m["n"].lower(), m["n"]),
    ),
    (
        r"\b1?(?P<die>d\d+)(?P<rest>[^,]*?)(?<=[\w)]),?\s+\(?(?:with\s+|at\s+)?(?P<dis>dis)?(?:advantage|adv)\b\)?",
        _advantage,
    ),
    (rf",?\s*\b(?:(?:vs\b\.?|versus|against)\s*(?:{_TARGET}\b)?|(?:dc|ac|tn)(?=\s*\d))\s*(?=\S)", " >= "),
    (r"\s+plus\s+", " + "),
    (r"\s+minus\s+", " - "),
    (r"\s+times\s+", " * "),
)


def phrase_error(scanner: Scanner, error: RollerError) -> RollerError | None:
    """A better error than `error`, if what could not be read is one of these phrases."""
    at = (error.position or 1) - 1
    text = scanner.text
    phrase_is_the_cause = False
    for pattern, replacement in _PHRASES:
        phrase = re.compile(pattern, re.IGNORECASE)
        if any(match.start() <= at <= match.end() for match in phrase.finditer(scanner.text)):
            phrase_is_the_cause = True
        text = phrase.sub(replacement, text)
    if not phrase_is_the_cause:
        return None
    rewrite = text[scanner.start :].strip()
    cause = "Notation has symbols for these words."
    fallback = f"{cause} After dice, kh keeps the highest, dl drops the lowest, ! explodes and ro rerolls. >= compares."
    return scanner.offer(f"{cause} Write {rewrite}.", rewrite, fallback=fallback, at=at)

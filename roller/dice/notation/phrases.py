"""Dice as rulebooks say them in words, such as "4d6 drop lowest", and how to write that in notation."""

import re
from collections.abc import Callable

from roller.dice.notation.scanner import Scanner
from roller.errors import RollerError

_COUNTS = {"one": "1", "two": "2", "three": "3", "four": "4", "five": "5"}
_N = rf"(?:\d+|{'|'.join(_COUNTS)})"
_LOW = "lowest|low|worst|smallest|lower|bottom"
_END = rf"(?:highest|high|best|top|largest|higher|{_LOW})"
_JOINED = r"[\s,;]*(?:and\s+|then\s+)?(?<![^\W\d])"
_DICE = r"(?:\s+(?:dice|die|rolls?|results?))?\b"
_TARGET = r"(?:dc|ac|tn|dn|difficulty|target)"


def _selection(verb: str, end: str | None, number: str | None) -> str:
    drops = verb.lower().startswith(("drop", "discard", "remov"))
    low = re.fullmatch(_LOW, end, re.IGNORECASE) if end else drops
    return f"{'d' if drops else 'k'}{'l' if low else 'h'}{_COUNTS.get((number or '').lower(), number or '1')}"


def _two_of(match: re.Match[str]) -> str:
    return f"2{match['die']}k{'l' if match['dis'] else 'h'}1{match['rest']}"


_PHRASES: tuple[tuple[str, str | Callable[[re.Match[str]], str]], ...] = (
    (r"\bexploding\s+(?P<dice>\d*d\d+)", r"\g<dice>!"),
    (
        rf"\b(?:the\s+)?(?P<end>{_END})\s+(?:(?P<n>{_N})\s+)?(?:out\s+)?of\s+(?P<dice>\d+d\d+)",
        lambda m: m["dice"] + _selection("keep", m["end"], m["n"]),
    ),
    (
        rf"{_JOINED}(?P<verb>drop(?:ping)?|discard(?:ing)?|remov(?:e|ing)|keep(?:ing)?|tak(?:e|ing))(?:\s+the)?"
        rf"(?=\s*(?:{_N}|{_END}))(?:\s*(?P<n>{_N}))?(?:\s+(?P<end>{_END}))?(?:\s+(?P<m>{_N}))?{_DICE}",
        lambda m: _selection(m["verb"], m["end"], m["n"] or m["m"]),
    ),
    (
        rf"{_JOINED}(?:explod(?:ing|es?)|acing|open-ended){_DICE}(?:\s+(?:on\s+(?:an?\s+)?)?(?P<n>\d+)(?P<up>\+)?(?:'?s)?)?",
        lambda m: "!" + ">=" * bool(m["up"]) + (m["n"] or ""),
    ),
    (
        rf"{_JOINED}re-?roll(?:ing)?\s+(?:any\s+|all\s+)?(?P<n>\d+|one)(?:'?s)?(?:\s+once)?\b",
        lambda m: "ro" + _COUNTS.get(m["n"].lower(), m["n"]),
    ),
    (
        r"\b1?(?P<die>d\d+)(?P<rest>[^,]*?)(?<=[\w)]),?\s+\(?(?:with\s+|at\s+)?(?P<dis>dis)?(?:advantage|adv)\b\)?",
        _two_of,
    ),
    (rf",?\s*\b(?:(?:vs\b\.?|versus|against)\s*(?:{_TARGET}\b)?|(?:dc|ac|tn)(?=\s*\d))\s*(?=\S)", " >= "),
    (r"\s+plus\s+", " + "),
    (r"\s+minus\s+", " - "),
    (r"\s+times\s+", " * "),
)


def phrase_advice(scanner: Scanner, error: RollerError) -> RollerError | None:
    """The refusal with our spelling, if such a phrase is what could not be read."""
    text, at, to_blame = scanner.text, (error.position or 1) - 1, False
    for pattern, ours in _PHRASES:
        phrase = re.compile(pattern, re.IGNORECASE)
        to_blame |= any(match.start() <= at <= match.end() for match in phrase.finditer(scanner.text))
        text = phrase.sub(ours, text)
    if not to_blame:
        return None
    return scanner.error(f"Notation has symbols for these words. Write {text[scanner.start :].strip()}.", at)

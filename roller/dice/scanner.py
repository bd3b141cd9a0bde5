"""Reads dice notation as people type it, and remembers where each piece stood so that errors can point."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from roller.errors import RollerError, quoted, unknown

MAX_CHARACTERS = 500
MAX_NUMBER = 10**9

DASHES = "−–—‐‑‒"
_LOOKALIKES = dict.fromkeys(DASHES, "-") | {"×": "*", "÷": "/", "≥": ">=", "≤": "<="}
_WORD = re.compile(r"[^\W\d]{3,}")
NOTATION_WORD = re.compile(r"(?:d[fhl]?|k[hl]?|r[or]?|min|max|cs)+")


class Token(NamedTuple):
    value: str | int
    start: int
    end: int


class Scanner:
    """`names` are words that stand for numbers: a house rule's inputs."""

    def __init__(self, text: str, names: Mapping[str, int]) -> None:
        if len(text) > MAX_CHARACTERS:
            raise RollerError(
                f"This expression has {len(text):,} characters and the limit is {MAX_CHARACTERS}. Shorten it.",
                position=MAX_CHARACTERS + 1,
            )
        self.text = text
        self.names = {name.lower(): value for name, value in names.items()}
        self.tokens: list[Token] = []
        self.index = 0
        # A name ends with its word, or where a die starts, as in "poold6".
        words = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
        name = rf"(?<![^\W\d])({words})(?:(?!\w)|(?=d[0-9%({{]))" if names else "((?!))"
        for match in re.finditer(rf"{name}|([0-9]+)|\S", text, re.IGNORECASE):
            start, end = match.span()
            if match[1] and match[1].lower() in self.names:
                self.tokens.append(Token(self.names[match[1].lower()], start, end))
            elif match[2]:
                if int(match[2]) > MAX_NUMBER:
                    raise self.error(f"The limit for a number is {MAX_NUMBER:,}. Use a smaller one.", start)
                self.tokens.append(Token(int(match[2]), start, end))
            else:
                self.tokens += [Token(c, start, end) for c in _LOOKALIKES.get(match[0]) or match[0].lower()]
        self.tokens.append(Token("", len(text), len(text)))

    @property
    def next(self) -> str | int:
        """The token ahead: a number, one character, or "" at the end."""
        return self.tokens[self.index].value

    @property
    def position(self) -> int:
        return self.tokens[self.index].start

    def since(self, start: int) -> str:
        return self.text[start : self.tokens[self.index - 1].end]

    def take(self, *words: str) -> str:
        """Pass the first of these words that comes next and return it, or return ""."""
        ahead = self.next
        for word in words:
            if word[0] == ahead and [t.value for t in self.tokens[self.index : self.index + len(word)]] == list(word):
                self.index += len(word)
                return word
        return ""

    def take_number(self) -> int | None:
        if isinstance(number := self.next, int):
            self.index += 1
            return number
        return None

    def error(self, message: str, start: int | None = None) -> RollerError:
        start = self.position if start is None else start
        for word in _WORD.finditer(self.text if self.names else ""):
            spelling = word[0].lower()
            known = (
                NOTATION_WORD.fullmatch(spelling) or spelling.removesuffix("d") in self.names or spelling in self.names
            )
            if word.start() <= start <= word.end() and not known:
                start, message = word.start(), str(unknown("input", word[0], self.names))
        place = f"at {quoted(rest)}" if (rest := self.text[start:].strip()) else "at the end"
        return RollerError(f"Character {start + 1}, {place}: {message}", position=start + 1)

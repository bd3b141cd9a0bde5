"""Splits dice notation into tokens, and keeps their positions so that errors can point at them."""

import re
from collections.abc import Collection
from typing import NamedTuple

from roller.dice.notation.syntax import CONNECTIVES, DASHES, FILTERS, FUNCTIONS, READINGS, Name
from roller.errors import RollerError, quoted

MAX_CHARACTERS = 500
MAX_NUMBER = 10**9

NOTATION_WORD = re.compile(r"(?:(?:d(?:[fhl]|(?![a-z]))|k[hl]?|r[or]?|min|max|cs|u)[0-9]*)++")

_LOOKALIKES = dict.fromkeys(DASHES, "-") | {"×": "*", "÷": "/", "≥": ">=", "≤": "<="}
_COMMAND = re.compile(r"\s*(?:[/!.](?:roll|gmroll|gr|r)(?![^\W\dd])\s*)?", re.IGNORECASE)
_BARE_COMMAND = re.compile(r"\s*roll\s+(?=\d*(?:d[\d%f]|[wt]\d))", re.IGNORECASE)
_WORD = re.compile(r"(?<!\w)(?!d\d)[^\W\d]\w*", re.IGNORECASE)
_QUOTE = r"""\"[^"]*"|“[^”]*”|(?:(?<==)|(?<== ))['‘].*?['’](?!\w)|'.*?'(?=\s*[,)])|‘.*?’(?=\s*[,)])"""
_PIECE = re.compile(rf"(?<![^\W\d])([^\W\d]\w*)|([0-9]+)|({_QUOTE})|\S")
_DIE = re.compile("[dD][0-9%({]")
_FOREIGN_DIE = re.compile(r"(?<![^\W\d])[wWtT][0-9%]")
_KEYWORDS = ("if", "ask", "draw", *READINGS, *FILTERS, *CONNECTIVES)


def strip_chat_command(text: str) -> str:
    """Remove a chat command, such as /roll, from the front of notation."""
    command = _BARE_COMMAND.match(text) or _COMMAND.match(text)
    return text[command.end() if command else 0 :].strip()


def looks_like_foreign_die(name: str) -> bool:
    """Whether it is spelled like W6 or T6, the dice of German and Swedish rules."""
    return name[:1].lower() in ("w", "t") and name[1:].isdecimal()


class Quote(NamedTuple):
    """A token that is text in quotes."""

    text: str


class Token(NamedTuple):
    value: str | int | Name | Quote
    start: int
    end: int


class UnknownWordError(RollerError):
    """Raised for a `word` that is neither notation nor a known name. A caller may give a better message."""

    word = ""


class MissingBracketsError(RollerError):
    """Raised for a function's name, its `word`, that has no brackets. In a rule it may be meant as another name."""

    word = ""


class RewriteError(RollerError):
    """An error whose message offers corrected versions of the whole expression.

    `parse` tries each of the `rewrites`, and raises `fallback` instead unless all of them are accepted.
    """

    def __init__(self, offer: RollerError, rewrites: Collection[str], fallback: RollerError) -> None:
        super().__init__(str(offer), position=offer.position)
        self.rewrites = rewrites
        self.fallback = fallback


class Scanner:
    """A cursor over an expression's tokens. `names` are a rule's inputs and steps. A chat command is skipped.

    `next` is the token ahead: a number, a name, a quote, a keyword, one character, or "" at the end. It starts at
    `position` in the text, and is at `index` among the `tokens`.
    """

    index: int
    next: str | int | Name | Quote
    position: int

    def __init__(self, text: str, names: Collection[str]) -> None:
        if len(text) > MAX_CHARACTERS:
            raise RollerError(
                f"This expression has {len(text):,} characters and the limit is {MAX_CHARACTERS}. Shorten it.",
                position=MAX_CHARACTERS + 1,
            )
        self.text = text
        self.names = {name.lower(): str(name) for name in names}
        self.compound_names = [name for name in self.names if "." in name or "(" in name]  # such as a sheet's target.hp
        self.compound_names.sort(key=len, reverse=True)
        self.tokens: list[Token] = []
        command = _COMMAND.match(text)
        if not names:  # in a rule, roll may be a name
            command = _BARE_COMMAND.match(text) or command
        self.start = command.end() if command else 0
        at = self.start
        while match := _PIECE.search(text, at):
            self.tokens += self._read(match)
            at = self.tokens[-1].end
        self.tokens.append(Token("", len(text), len(text)))
        self.move_to(0)

    def move_to(self, index: int) -> None:
        """Make this token the next."""
        self.index = index
        self.next, self.position, _ = self.tokens[index]

    def advance(self) -> None:
        """Consume one token."""
        self.move_to(self.index + 1)

    def _read(self, match: re.Match[str]) -> list[Token]:
        """The tokens for one match of `_PIECE`.

        A name ends with its word, or where a die starts, as in "poold6". A name wins over a keyword with the same
        spelling.
        """
        start, end = match.span()
        word, digits, quote = match.groups()
        if quote:
            return [Token(Quote(quote[1:-1].strip()), start, end)]
        if digits:
            if int(digits) > MAX_NUMBER:
                raise self.error(f"The limit for a number is {MAX_NUMBER:,}. Use a smaller one.", start)
            return [Token(int(digits), start, end)]
        if word:
            for name in self.compound_names:
                if self.text[start : start + len(name)].lower() == name:
                    return [Token(Name(self.names[name]), start, start + len(name))]
            word = word.lower()
            if word in self.names:
                return [Token(Name(self.names[word]), start, end)]
            if word in _KEYWORDS:
                return [Token(word, start, end)]
            for die in reversed([*_DIE.finditer(self.text, start, end + 1)]):
                if (name := self.text[start : die.start()].lower()) in self.names:
                    return [Token(Name(self.names[name]), start, die.start())]
        character = self.text[start]
        return [Token(each, start, start + 1) for each in _LOOKALIKES.get(character) or character.lower()]

    @property
    def previous(self) -> str | int | Name | Quote:
        return self.tokens[self.index - 1].value

    @property
    def previous_end(self) -> int:
        """Where the last token that was taken ends."""
        return self.tokens[self.index - 1].end

    @property
    def after_space(self) -> bool:
        return self.text[self.position - 1 : self.position].isspace()

    @property
    def at_bare_word(self) -> bool:
        """Whether a word comes next that has no bracket after it, as a function would."""
        word = _WORD.match(self.text, self.position)
        return word is not None and not self.text[word.end() :].lstrip().startswith("(")

    def since(self, start: int) -> str:
        """The text from `start` to the end of the last token that was taken."""
        return self.text[start : self.previous_end]

    def sees(self, word: str) -> bool:
        """Whether these characters come next."""
        if word[0] != self.next:
            return False
        return len(word) == 1 or [token.value for token in self.tokens[self.index : self.index + len(word)]] == [*word]

    def take(self, *words: str) -> str:
        """Consume and return the first of these words that comes next, or return ""."""
        ahead = self.next
        for word in words:
            if word[0] == ahead and self.sees(word):
                self.move_to(self.index + len(word))
                return word
        return ""

    def take_die(self) -> bool:
        """Consume the letter of a die, if one comes next.

        If a step is named t1, then t2 is taken to be a mistyped name and not a Swedish die.
        """
        if self.next not in ("d", "w", "t"):
            return False
        if self.next == "t" and self.after_space and isinstance(self.previous, int):
            return False  # other tools write a target as in d20 + 5 t6
        return bool(self.take("d") or (self._is_foreign_die(self.position) and self.take("w", "t")))

    def _is_foreign_die(self, at: int) -> bool:
        if not _FOREIGN_DIE.match(self.text, at):
            return False
        letter = self.text[at].lower()
        return not any(name[0] == letter and looks_like_foreign_die(name) for name in self.names)

    def take_keyword(self, *words: str) -> str:
        """Consume and return one of these keywords, or return "". It may also be the name of an input."""
        ahead = self.next
        word = ahead.name.lower() if isinstance(ahead, Name) else ahead
        if not isinstance(word, str) or word not in words:
            return ""
        self.advance()
        return word

    def take_function(self) -> str:
        """Consume a function's name and its opening bracket. Returns the name, or ""."""
        before = self.index
        word = self.take("min", "max") or self.take_keyword(*FUNCTIONS)
        if not word or self.take("("):
            return word
        self.move_to(before)
        return ""

    def take_number(self) -> int | Name | None:
        """Consume and return a number or a name, if one comes next."""
        if isinstance(number := self.next, (int, Name)):
            self.advance()
            return number
        return None

    def take_quote(self) -> str:
        if not isinstance(quote := self.next, Quote):
            return ""
        self.advance()
        return quote.text

    def error(self, message: str, start: int | None = None) -> RollerError:
        """An error that points at `start`, or else at the next token."""
        start = self.position if start is None else start
        place = f"at {quoted(rest)}" if (rest := self.text[start:].strip()) else "at the end"
        return RollerError(f"Character {start + 1}, {place}: {message}", position=start + 1)

    def rewritten(self, start: int, end: int, replacement: str) -> str:
        """The whole expression, with one span of it replaced."""
        return (self.text[self.start : start] + replacement + self.text[end:]).strip()

    def offer(self, message: str, *rewrites: str, fallback: str, at: int | None = None) -> RewriteError:
        """An error whose message quotes `rewrites`. `fallback` is the message to use if one turns out to be invalid."""
        return RewriteError(self.error(message, at), rewrites, self.error(fallback, at))

    def unreadable(self, message: str) -> RollerError:
        """An error at the next token or, if that is inside an unknown word, an error about the word.

        So "dex" is reported as an unknown word, and not as a d without sides.
        """
        stopped_at = self.previous_end if self.index else 0
        for word in _WORD.finditer(self.text, self.start):
            inside = word.start() <= self.position < word.end() or word.start() < stopped_at <= word.end()
            if inside and not self._is_known(word[0].lower()) and not self._is_foreign_die(word.start()):
                cause = f"{quoted(word[0])} means nothing in dice notation. Put a number in its place, or remove it."
                error = UnknownWordError(str(self.error(cause, word.start())), position=word.start() + 1)
                error.word = word[0]
                return error
        return self.error(message)

    def _is_known(self, word: str) -> bool:
        words = (*self.names, *FUNCTIONS, *CONNECTIVES)
        if word in words or re.split(r"d(?:\d|$)", word)[0] in self.names:
            return True
        return NOTATION_WORD.fullmatch(word) is not None

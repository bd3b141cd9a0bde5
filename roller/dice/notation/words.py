"""Parses the comparison of a name with a word, as in position = "Desperate"."""

import re
from collections.abc import Collection, Mapping, Sequence

from roller.dice.notation.modifiers import take_comparison
from roller.dice.notation.scanner import Quote, Scanner
from roller.dice.notation.syntax import Name, Node, Operation, word_mask_name
from roller.errors import join_alternatives, quoted

WordsByName = Mapping[str, Sequence[str]]
"""Names, each with the words that it may be. A word's place is its bit in the mask under `word_mask_name`."""

_OPENING = re.compile(r"[.:!]\s| [-–—] |—")


def normalise_word(word: str) -> str:
    """Normalise a word for comparison: fold its case, and remove bold, italics and extra spaces."""
    return " ".join(word.replace("*", " ").replace("_", " ").replace("`", " ").split()).casefold()


def word_mask(held: Collection[object], words: Sequence[object]) -> int:
    """A bit mask with one bit for each of `words`, which is set if that word is in `held`."""
    return sum(1 << place for place, word in enumerate(words) if word in held)


class WordReader:
    """Parses the comparisons with words in one expression. `numbers` are the names that also have a number."""

    def __init__(self, scanner: Scanner, numbers: Collection[str], words: WordsByName) -> None:
        self.scanner = scanner
        self.numbers = numbers
        self.words = words

    def comparison(self) -> Node | None:
        """Parse a comparison with a word. If none comes next, consume nothing and return None."""
        scanner, before = self.scanner, self.scanner.index
        left = scanner.next
        if not isinstance(left, Quote) and not self._has_words(left):
            return None
        scanner.advance()
        start = scanner.position
        comparison = take_comparison(scanner)
        right = scanner.next
        name, word = (right, left) if isinstance(left, Quote) else (left, right)
        node = None
        if comparison and isinstance(name, Name) and name.name in self.words:
            node = self._word_test(name.name, word)
        if node is None:
            scanner.move_to(before)
            return None
        if comparison not in ("=", "!="):
            raise scanner.error("Words have no order. Compare them with = or !=.", start)
        scanner.advance()
        return node if comparison == "=" else Operation("not", (node,))

    def refuse_as_a_number(self) -> None:
        """Raise an error if the next token is a name that has words but no number."""
        if isinstance(name := self.scanner.next, Name) and name.name not in self.numbers:
            example = f"{name.name} = {quoted(next(iter(self.words[name.name]), ''))}"
            raise self.scanner.error(f"{name.name} is a word, not a number. Compare it, with quotes, as in {example}.")

    def stray_quote_message(self) -> str:
        """The message for quoted text where no text can go."""
        if self.words:
            names = join_alternatives(self.words)
            return f"Only {names} can be compared with a word. Compare anything else with a number."
        return 'Text belongs only in a question, as in ask("Push the roll?"), or after a choice. Compare with a number.'

    def _has_words(self, token: object) -> bool:
        return isinstance(token, Name) and token.name in self.words

    def _word_test(self, name: str, word: object) -> Node | None:
        options = self.words[name]
        if isinstance(word, Name) and name not in self.numbers and self.words.get(word.name) == options:
            return Operation("has", (Name(word_mask_name(name)), Name(word_mask_name(word.name))))
        if not isinstance(word, Quote):
            return None
        matching = [each for each in options if normalise_word(each) == normalise_word(word.text)]
        matching = matching or [each for each in options if _opens_with(each, word.text)][:2]
        if not matching or len({*map(normalise_word, matching)}) > 1:
            fix = (
                f"It can be {join_alternatives(map(quoted, dict.fromkeys(options)))}."
                if options
                else "It has no outcomes."
            )
            raise self.scanner.error(f"{name} cannot be {quoted(word.text)}. {fix}")
        return Operation("has", (Name(word_mask_name(name)), word_mask(matching, options)))


def _opens_with(label: str, word: str) -> bool:
    """Whether a label starts with this word or phrase, in bold or before a full stop."""
    bold = re.match(r"\*\*([^*]+)\*\*", label)
    opening = bold[1] if bold else _OPENING.split(label)[0]
    return normalise_word(opening).rstrip(".:! ") == normalise_word(word).rstrip(".:! ")

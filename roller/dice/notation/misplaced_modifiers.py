"""A keep or drop after a sum of dice belongs to the last dice alone, which is seldom what its writer meant."""

from collections.abc import Sequence
from typing import NamedTuple

from roller.dice.notation.modifiers import PoolReader
from roller.dice.notation.scanner import Scanner


class WrittenPool(NamedTuple):
    """A pool's reader, and where its text ends."""

    reader: PoolReader
    end: int


def check_sum(scanner: Scanner, pools: Sequence[WrittenPool]) -> list[str]:
    """Refuse a modifier on the last of these added pools if it does nothing there. A doubtful one gets a note."""
    *earlier, (last, end) = pools
    late = [each for each in last.modifiers if _is_for_a_group(each.word)]
    if not late or not earlier or any(_is_for_a_group(m.word) for each in earlier for m in each.reader.modifiers):
        return []
    text, word, at = scanner.text, late[0].word, late[0].position
    own, written = text[last.start : at].strip(), text[at:end].replace(" ", "")
    items = [*(text[each.reader.start : each.end] for each in earlier), own]
    one_each = all(each.reader.size == 1 for each in pools)
    spelling = "{" + (", " if one_each else " + ").join(items) + "}" + written
    spaced, explodes = text[at - 1].isspace(), any(each.word == "!" for each in last.modifiers)
    size, number = last.size, last.numbers[len(last.numbers) - len(late)]
    if (
        word != "cs"
        and isinstance(size, int)
        and isinstance(number, int)
        and number >= size
        and (spaced or not explodes)
    ):
        effect = "keeps nothing out" if word[0] == "k" else "drops all of it"
        cause = f"{written} applies only to {own}, and so {effect}. To choose among all these dice, write {spelling}."
        raise scanner.error(cause, at)
    return [f"{written} applies only to {own}. To apply it to all these dice, write {spelling}."] * spaced


def _is_for_a_group(word: str) -> bool:
    """A bare d may be a die that lacks its plus, and has a note of its own."""
    return word in ("k", "kh", "kl", "dh", "dl", "cs")

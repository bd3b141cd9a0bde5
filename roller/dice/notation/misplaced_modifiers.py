"""Catches a keep or drop after a sum of dice, as in d6 + d8 k1, where it applies only to the last dice."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from roller.dice.notation.modifiers import PoolReader
from roller.dice.notation.scanner import Scanner
from roller.dice.notation.syntax import Modifier


class WrittenPool(NamedTuple):
    """A pool's reader, and where its text ends."""

    reader: PoolReader
    end: int


def check_added_pools(scanner: Scanner, pools: Sequence[WrittenPool]) -> list[str]:
    """Check the modifiers on the last of several added pools, and return any notes.

    One that is useless there is an error. One that is set off by a space gets a note.
    """
    earlier = pools[:-1]
    last, end = pools[-1]
    modifiers = _group_modifiers(last)
    if not modifiers or not earlier or any(_group_modifiers(pool.reader) for pool in earlier):
        return []

    text = scanner.text
    word, _, at = modifiers[0]
    last_dice = text[last.start : at].strip()
    written = text[at:end].replace(" ", "")
    items = [*(text[pool.reader.start : pool.end] for pool in earlier), last_dice]
    separator = ", " if all(pool.reader.size == 1 for pool in pools) else " + "
    in_braces = "{" + separator.join(items) + "}" + written

    after_space = text[at - 1].isspace()
    explodes = any(modifier.word == "!" for modifier in last.modifiers)
    number = last.numbers[len(last.numbers) - len(modifiers)]
    covers_all_dice = word != "cs" and isinstance(last.size, int) and isinstance(number, int) and number >= last.size
    if covers_all_dice and (after_space or not explodes):
        effect = "keeps all of it" if word[0] == "k" else "drops all of it"
        cause = f"{written} applies only to {last_dice}, and so {effect}. To choose among all these dice,"
        fallback = f"{cause} put them together in braces."
        start = earlier[0].reader.start
        gaps = [text[before.end : after.reader.start] for before, after in pairwise(pools)]
        if any(gap.strip() != "+" for gap in gaps):  # a rewrite would lose the terms between the pools
            raise scanner.error(fallback, at)
        rewrite = scanner.rewritten(start, end, in_braces)
        raise scanner.offer(f"{cause} write {rewrite}.", rewrite, fallback=fallback, at=at)
    if after_space:
        return [f"{written} applies only to {last_dice}. To apply it to all these dice, write {in_braces}."]
    return []


def _group_modifiers(reader: PoolReader) -> list[Modifier]:
    """A pool's keeps, drops and counts. A bare d is left out: it may be a die that lacks its plus."""
    return [modifier for modifier in reader.modifiers if modifier.word in ("k", "kh", "kl", "dh", "dl", "cs")]

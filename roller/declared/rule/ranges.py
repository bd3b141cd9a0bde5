"""Outcomes as ranges of a total: 7-9, 10+, 6-, -3 to -1."""

import re
from collections.abc import Sequence
from itertools import pairwise
from math import inf
from typing import NamedTuple

from roller.declared.yaml.nodes import mistake
from roller.dice.notation.syntax import DASHES
from roller.errors import quoted

_SPELLINGS = str.maketrans(dict.fromkeys(DASHES, "-") | {"≥": ">=", "≤": "<=", "…": ".."})
_N = r"([-+]?[0-9]{1,16})"
_BETWEEN = re.compile(rf"{_N}(?:(?:-|to|\.\.\.?){_N})?")
_UPWARD = re.compile(rf"{_N}(?:\+|or(?:more|higher|above|over)|and(?:up|above|over))|>={_N}|>{_N}")
_DOWNWARD = re.compile(rf"{_N}(?:-|or(?:less|lower|below|under|fewer)|and(?:below|under))|<={_N}|<{_N}")


class Band(NamedTuple):
    """A range of totals with its outcome. An open end is infinite."""

    low: float
    high: float
    written: str
    label: str


def read_range(written: str) -> tuple[float, float] | None:
    """Return the ends of a range, or None for text that is not one. As on percentile tables, 00 is 100."""
    words = written.translate(_SPELLINGS).lower().split()
    for word, following in pairwise(words):
        if word[-1].isdigit() and following[0].isdigit():  # or else "1 2" would be 12
            return None
    text = "".join(words)
    if match := _BETWEEN.fullmatch(text):
        high = 100 if (match[2] or match[1]) == "00" else int(match[2] or match[1])
        low = int(match[1]) if match[2] else high
        return low, high
    if match := _UPWARD.fullmatch(text):
        low = int(match[3]) + 1 if match[3] else int(match[1] or match[2])  # >6 starts at 7
        return low, inf
    if match := _DOWNWARD.fullmatch(text):
        high = int(match[3]) - 1 if match[3] else int(match[1] or match[2])
        return -inf, high
    return None


def read_bands(rows: Sequence[tuple[str, str]]) -> list[Band]:
    """Read ranges with their labels, in the order written. Ranges that share a total are refused."""
    bands = []
    for written, label in rows:
        ends = read_range(written)
        if not ends:
            raise mistake(written, f"{quoted(written)} is not a range. Write 7, 7-9, 10+ (or more) or 6- (or less).")
        if ends[0] > ends[1]:
            raise mistake(written, f"The range {written} runs backwards. Put the lower number first.")
        bands.append(Band(*ends, written, label))
    for lower, upper in pairwise(sorted(bands)):
        if upper.low <= lower.high:
            shared = upper.low if upper.low > -inf else lower.high
            raise mistake(
                max(lower.written, upper.written, key=lambda written: getattr(written, "line", 0)),
                f"The ranges {lower.written} and {upper.written} overlap at {shared}. Give each total to one of them.",
            )
    return bands


def band_of(bands: Sequence[Band], total: float) -> Band | None:
    """Return the band that covers a total, if any does."""
    for band in bands:
        if band.low <= total <= band.high:
            return band
    return None


def gaps(bands: Sequence[Band]) -> list[tuple[float, float]]:
    """Return the ranges that no band covers."""
    ends = [-inf, *(end for band in sorted(bands) for end in (band.low, band.high)), inf]
    return [(low + 1, high - 1) for low, high in zip(ends[::2], ends[1::2], strict=True) if high - low > 1]

"""Text that remembers the number that each of its lines has in its file, however it is edited."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple


class Edit(NamedTuple):
    """Replaces the characters from `start` up to `end`."""

    start: int
    end: int
    replacement: str = ""


@dataclass(frozen=True)
class NumberedText:
    """A text with its lines' numbers. `numbers` has one more at its end, for where the last line stops."""

    text: str
    numbers: tuple[int, ...]

    @classmethod
    def starting_at(cls, first_line: int, text: str) -> "NumberedText":
        return cls(text, tuple(range(first_line, first_line + text.count("\n") + 2)))

    @cached_property
    def lines(self) -> list[str]:
        return self.text.split("\n")

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *accumulate(len(line) + 1 for line in self.lines)]

    def start_of(self, index: int) -> int:
        """The offset of a line, counted from 0. Past the last line, it is the end of the text."""
        return min(self._line_starts[min(index, len(self.lines))], len(self.text))

    def index_at(self, offset: int) -> int:
        """The line, counted from 0, that holds the character at this offset."""
        return bisect_right(self._line_starts, offset) - 1

    def number_at(self, offset: int) -> int:
        """The number in the file of the line that holds the character at this offset."""
        return self.numbers[self.index_at(offset)]

    def lines_numbered(self, numbers: range) -> list[str]:
        """The lines that have these numbers in the file."""
        return self.lines[bisect_left(self.numbers, numbers.start) : bisect_left(self.numbers, numbers.stop)]

    def edited(self, edits: Iterable[Edit]) -> "NumberedText":
        """A copy with the edits made. Of two that overlap, the later one only removes what the earlier one left."""
        pieces: list[str] = []
        numbers = [self.numbers[0]]
        position = 0
        is_at_line_start = True
        for start, end, replacement in sorted(edits, key=lambda edit: (edit.start, -edit.end)):
            if start < position:
                start, end, replacement = position, max(end, position), ""
            piece = self.text[position:start] + replacement
            pieces.append(piece)
            numbers += self.numbers[self.index_at(position) + 1 : self.index_at(start) + 1]
            numbers += [self.number_at(start)] * replacement.count("\n")
            if piece:
                is_at_line_start = piece.endswith("\n")
            if is_at_line_start:
                numbers[-1] = self.number_at(end)
            position = end
        if not pieces:
            return self
        numbers += self.numbers[self.index_at(position) + 1 :]
        return NumberedText("".join(pieces) + self.text[position:], tuple(numbers))

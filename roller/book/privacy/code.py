"""Where a page's text is code. A comment or a mark that stands there is only an example of one."""

import re
from functools import cached_property

from roller.book.pages.numbered_text import NumberedText
from roller.book.pages.tree import Env, PageNode, parse_blocks

_BACKTICKS = re.compile(r"\\[\\`]|`+")
_APOSTROPHE = re.compile(r"(?<=[^\W\d])`[^\W\d]")  # as in it`s


class CodeMap:
    """A text's blocks, with their lines counted from 0, and the code among them."""

    def __init__(self, body: NumberedText) -> None:
        self.body = body
        self.env: Env = {}
        self.tree = parse_blocks(body.text, range(len(body.lines) + 1), self.env)
        self._block_by_line: dict[int, PageNode] = {}
        for node in self.tree.walk():
            if node.holds_a_sentence or node.kind == "fence":
                self._block_by_line |= dict.fromkeys(range(node.line, node.end), node)

    def fence_at(self, offset: int) -> PageNode | None:
        block = self._block_by_line.get(self.body.index_at(offset))
        return block if block and block.kind == "fence" else None

    def end_of_code_span(self, backticks: re.Match[str]) -> int:
        """The offset after the code span that these backticks open, or 0 if they open none."""
        block = self._block_by_line.get(self.body.index_at(backticks.start()))
        if not block or not backticks[0].startswith("`"):
            return 0
        if _APOSTROPHE.match(self.body.text, backticks.start()):
            return 0
        closer = re.compile(rf"(?<!`){backticks[0]}(?!`)")
        closing = closer.search(self.body.text, backticks.end(), self.body.start_of(block.end))
        if not closing or (block.kind == "cell" and " | " in self.body.text[backticks.end() : closing.start()]):
            return 0
        return closing.end()

    @cached_property
    def masked(self) -> NumberedText:
        """The text with a backtick in place of each character of its code, so that offsets and lines still hold."""
        text = self.body.text
        pieces = []
        position = 0
        for start, end in self._code_ranges():
            pieces += [text[position:start], re.sub(".", "`", text[start:end])]
            position = end
        return NumberedText("".join(pieces) + text[position:], self.body.numbers)

    def _code_ranges(self) -> list[tuple[int, int]]:
        fences = (node for node in self.tree.walk() if node.kind == "fence")
        ranges = [(self.body.start_of(fence.line), self.body.start_of(fence.end)) for fence in fences]
        position = 0
        while backticks := _BACKTICKS.search(self.body.text, position):
            end = 0 if self.fence_at(backticks.start()) else self.end_of_code_span(backticks)
            if end:
                ranges.append((backticks.start(), end))
            position = end or backticks.end()
        return sorted(ranges)

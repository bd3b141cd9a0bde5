"""Cuts Obsidian's and HTML's comments out of a page, and keeps each other line's number."""

import re
from bisect import bisect
from itertools import accumulate
from typing import NamedTuple

from roller.book.privacy.marks import PRIVATE_TAG
from roller.book.tree import PageNode, read_blocks

PLAIN = re.compile(r"<!--\s*plain\s*-->", re.IGNORECASE)  # which stays, to keep a table from rolling

_CLOSERS = {"%%": "%%", "<!--": "-->"}
_INLINE_TAG = rf"(?<!\S)#{PRIVATE_TAG}(?![^{{}}\n]*\}})"
_COMMENT_OR_CODE = re.compile(rf"\\[\\`<]|`+|%%|<!--|{_INLINE_TAG}", re.IGNORECASE)
_GONE, _JOINED = "\x01", "\x02"  # stand for a comment, and for each line break that was in it
_MOST_READINGS = 30


class Published(NamedTuple):
    """A page's `text` with each line's number in the file, and one more. `cut` has the text of each part that is gone.

    `open_comment` is the line of one that is never closed, or 0.
    """

    text: str
    numbers: list[int]
    cut: list[str]
    has_private_tag: bool = False
    open_comment: int = 0


def as_written(text: str, first_line: int) -> Published:
    return Published(text, list(range(first_line, first_line + text.count("\n") + 2)), [])


def without_comments(text: str, first_line: int) -> Published:
    """A comment may open anywhere outside code, and end in another block or never."""
    if not re.search(rf"%%|<!--|{_INLINE_TAG}", text, re.IGNORECASE):
        return as_written(text, first_line)
    kept: list[str] = []
    cut: list[str] = []
    code, at, readings, is_tagged, is_open = _CodeFinder(text), 0, 0, False, False
    while found := _COMMENT_OR_CODE.search(text, at):
        code_end = code.end_of(found) if readings < _MOST_READINGS else 0
        if code_end or found[0] not in _CLOSERS:
            is_tagged |= not code_end and found[0].startswith("#")
            kept.append(text[at : (at := code_end or found.end())])
            continue
        close = text.find(closer := _CLOSERS[found[0]], found.start() + 2)
        is_open, end = close < 0, len(text) if close < 0 else close + len(closer)
        comment = text[found.start() : end]
        is_tagged |= bool(re.search(_INLINE_TAG, comment.strip("%"), re.IGNORECASE))
        cut += [comment] if comment.strip("<!->% \n") and not PLAIN.fullmatch(comment) else []
        kept += [text[at : found.start()], _stand_in(text, found.start(), end)]
        at = end
        if ("```" in comment or "~~~" in comment or code.is_fenced(end - 1)) and readings < _MOST_READINGS:
            # A fence may have opened in the comment, so what is code from here on has to be decided again.
            done, readings = "".join(kept), readings + 1
            text, kept, at = done + text[at:], [done], len(done)
            code = _CodeFinder(text)
    marked = "".join([*kept, text[at:]])
    before_the_last = marked[: marked.rfind(_GONE)]
    open_comment = first_line + before_the_last.count("\n") + before_the_last.count(_JOINED) if is_open else 0
    return Published(*_numbered(marked, first_line), cut, is_tagged, open_comment)


def _stand_in(text: str, start: int, end: int) -> str:
    """Between two lists, an empty comment still keeps them apart."""
    if PLAIN.fullmatch(text, start, end):
        return text[start:end]
    stands_alone = text.endswith("\n\n", 0, start) and text.startswith("\n\n", end)
    return "<!---->" * stands_alone + _GONE + _JOINED * text.count("\n", start, end)


def _numbered(marked: str, number: int) -> tuple[str, list[int]]:
    """A line that was only a comment goes altogether, because a blank one would end a secret callout."""
    lines, numbers = [], []
    for line in marked.split("\n"):
        rest = re.sub(f"^([ \t]*)[{_GONE}{_JOINED}]+ ?", r"\1", line).replace(_GONE, "").replace(_JOINED, "")
        if _GONE not in line or rest.strip("> \t"):
            lines.append(rest)
            numbers.append(number + line.removesuffix(line.lstrip(f"{_GONE}{_JOINED} ")).count(_JOINED))
        number += 1 + line.count(_JOINED)
    return "\n".join(lines), [*(numbers or [number]), number]


class _CodeFinder:
    """Knows where a text is code, in which %% and <!-- mean nothing. A stat block is shown as prose, so it is none."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.starts = [0, *accumulate(len(line) + 1 for line in text.split("\n"))]
        self.blocks: dict[int, PageNode] = {}
        for node in read_blocks(text, range(len(self.starts)), {}).walk():
            if node.holds_a_sentence or (node.kind == "fence" and node.meta["info"].lower() != "statblock"):
                self.blocks |= dict.fromkeys(range(node.line, node.end), node)

    def _block_at(self, at: int) -> PageNode | None:
        return self.blocks.get(bisect(self.starts, at) - 1)

    def is_fenced(self, at: int) -> bool:
        return (block := self._block_at(at)) is not None and block.kind == "fence"

    def end_of(self, found: re.Match[str]) -> int:
        """Where the code ends that this mark is in, or opens. 0 if it does neither."""
        if not (block := self._block_at(found.start())):
            return 0
        end = self.starts[min(block.end, len(self.starts) - 1)]
        if block.kind == "fence":
            return end
        closing = (
            re.compile(rf"(?<!`){found[0]}(?!`)").search(self.text, found.end(), end) if found[0][0] == "`" else None
        )
        crosses_cells = closing and block.kind == "cell" and " | " in self.text[found.end() : closing.start()]
        return closing.end() if closing and not crosses_cells else 0

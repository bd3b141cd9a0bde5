"""How far a secret block reaches: as it is parsed, and as its writer may have meant it. The further one counts."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from roller.book.diagnostics import Cause
from roller.book.pages.tree import PageNode
from roller.book.privacy.block_marks import BRACES, is_only_a_class_mark, is_only_a_label
from roller.book.privacy.code import CodeMap
from roller.book.privacy.vocabulary import is_mark
from roller.book.syntax.boxes import closing_line

_BLANK = "> \t\xa0"
_BULLET = re.compile(r"(?:[-*+]|\d+[.)])\s+")
_INTRODUCED_KINDS = ("bullet_list", "ordered_list", "table", "blockquote")
_WRAPPER_OPENING = re.compile(r"(?:^|\s):::|^[:;]{2}|^\{\{(?!.*\}\})")
# What opens a box, and the line that people close it with.
_CLOSERS = {"::": r":{2,}", "{{": r"\}\}", "!!": r"!{3,}", "??": r"\?{3,}", "[": r"\[/[\w -]+\]", "`": "`+"}


class End(NamedTuple):
    """The `line` after a secret, counted from 0. If that is further than its Markdown says, there is a `cause`."""

    line: int
    cause: Cause | None = None


class Extents:
    """Finds where the secrets among a page's blocks end. A block is given as its `position` in its `parent`."""

    def __init__(self, code: CodeMap) -> None:
        self._tree = code.tree
        self._lines = code.body.lines
        self._masked = code.masked.lines

    def of_block(self, parent: PageNode, position: int) -> End:
        """The end of a marked block, with all that belongs to it."""
        node = parent.children[position]
        later = parent.children[position + 1 :]
        if node.kind == "heading" or (node.kind == "paragraph" and is_only_a_label(node.text)):
            return self.of_section(node, later, parent.end)
        parsed_end = _parsed_end(node, later)
        end = max(parsed_end, node.block_id_line + 1)
        if node.kind in ("fence", "dt") or (
            end == node.end and is_only_a_class_mark(self.text_at(end - 1)) and end > node.line + 1
        ):
            return End(end)  # it says itself where it ends
        if node.box:
            meant = self._of_box(node.line, end, is_fence_left_open=_has_unclosed_fence(node))
            takes_the_next_block = parsed_end > node.end
            return End(meant.line, Cause.UNCLEAR_MARK) if takes_the_next_block else meant
        return self._with_slips(node.line, end)

    def of_unparsed_box(self, parent: PageNode, position: int, first: int) -> End:
        """The end of all that the box which opens at the line `first`, inside a block, was meant to hold."""
        end = parent.end if parent.kind == "blockquote" else parent.children[position].end
        if end == first + 1 and is_mark(self.text_at(first)):  # its body must be further down
            following = self._block_from(end)
            if following and following.kind != "heading":
                end = following.end
        return self._of_box(first, end, is_fence_left_open=self.text_at(first).startswith("`"))

    def of_section(self, opening: PageNode, later: Sequence[PageNode], limit: int) -> End:
        """The end of the section under a heading or a label, among the blocks that come `later`."""
        cause = None
        for node in later:
            if not _ends_section(node, opening):
                continue
            # Among headings with #, a line of dashes right under a sentence was probably meant as a rule.
            is_underlined = node.level == 2 and not self.text_at(node.line).startswith("#")
            if not (is_underlined and self.text_at(opening.line).startswith("#")):
                return End(node.line, cause)
            cause = Cause.UNCLEAR_MARK
        return End(limit, cause)

    def of_broken_table(self, first: int, end: int) -> int:
        """The line after the rest of a table that stops at `end` only because of a blank line or a wrapped row."""
        while following := self._block_from(end):
            is_more_rows = following.kind != "table" and self.text_at(following.line).startswith("|")
            is_wrapped = self._clings(following, first, end) and any(
                "|" in line for line in self._masked[following.line : following.end]
            )
            if not (is_more_rows or is_wrapped):
                break
            end = following.end
        return end

    def text_at(self, index: int) -> str:
        """A line without its margin or its code. Past the last, it is empty."""
        return self._masked[index].strip(_BLANK) if index < len(self._masked) else ""

    def next_filled_line(self, index: int) -> int:
        """The first line from this one on that is not blank, or else the number of lines."""
        return next((at for at in range(index, len(self._lines)) if self.text_at(at)), len(self._lines))

    def _of_box(self, first: int, end: int, *, is_fence_left_open: bool) -> End:
        opening = _BULLET.sub("", self._lines[first].strip(_BLANK), count=1)
        if _WRAPPER_OPENING.search(opening):
            # Its closing line may lie outside the list or the quote that it opens in.
            sign = "{{" if opening.startswith("{") else ":::"
            closing = closing_line(lambda at: sign if at == first else self.text_at(at), first, len(self._lines))
            if closing == len(self._lines) and not opening.endswith(" :::"):
                return End(closing, Cause.NEVER_CLOSED)
            meant = self._after_stray_closers(sign, max(end, closing + 1) if closing < len(self._lines) else end)
        elif opening.startswith(("```", "~~~")) and not is_fence_left_open:
            meant = end
        else:
            meant = self._after_stray_closers(opening, self._with_slips(first, end).line)
        return End(meant, Cause.UNCLEAR_MARK if meant > end else None)

    def _after_stray_closers(self, opening: str, end: int) -> int:
        """The line after the last that would close such a box as this, before any other opens."""
        for sign, closer in _CLOSERS.items():
            if not opening.startswith(sign) or opening.startswith("[!"):
                continue
            for index in range(end, len(self._lines)):
                text = self._lines[index].strip(_BLANK)
                if re.fullmatch(closer, text):
                    if index in self._closing_lines:  # it closes a box around this one, or a later box
                        break
                    end = index + 1
                elif text.startswith(sign) and sign != "[":
                    break
        return end

    def _with_slips(self, first: int, end: int) -> End:
        """Extends a secret over the blocks that would be in it, but for a forgotten > or a wrong indent."""
        meant = self.of_broken_table(first, end) if self.text_at(first).startswith("|") else end
        while (following := self._block_from(meant)) and self._clings(following, first, meant):
            meant = following.end
        return End(meant, Cause.UNCLEAR_MARK if meant > end else None)

    def _clings(self, following: PageNode, first: int, end: int) -> bool:
        """Whether the block after a secret is indented under its first line, or follows it with no blank line."""
        start = self._lines[following.line]
        if following.kind in ("heading", "hr", "footnote_reference") or start.strip(_BLANK).startswith("</"):
            return False
        if self.next_filled_line(end) < following.line:  # a line between them closes the box around the secret
            return False
        indent = _indent_of(start) - _indent_of(self._lines[first])
        if not self.text_at(following.line - 1):
            return indent > 1  # after a blank line, one stray space is no indent
        starts_afresh = following.kind in ("list_item", "dt", "dd") or following.box
        return indent > 0 or not starts_afresh

    def _block_from(self, line: int) -> PageNode | None:
        """The outermost of the first blocks that start at this line or later, wherever they are nested."""
        position = bisect_left(self._blocks, line, key=lambda node: node.line)
        return self._blocks[position] if position < len(self._blocks) else None

    @cached_property
    def _closing_lines(self) -> set[int]:
        """The last line of each `:::` or `{{` box."""
        boxes = (node for node in self._blocks if node.box)
        return {box.end - 1 for box in boxes if _WRAPPER_OPENING.search(self.text_at(box.line))}

    @cached_property
    def _blocks(self) -> list[PageNode]:
        return sorted(self._tree.walk(), key=lambda node: node.line)


def end_of_section(page: PageNode, first_line: int, level: int) -> int:
    """The line of the page's next top-level heading of this level or above."""
    return next((node.line for node in page.children if node.line > first_line and node.level <= level), page.end)


def _parsed_end(node: PageNode, later: Sequence[PageNode]) -> int:
    """The line after a block and the `later` ones that it introduces."""
    end = node.end
    if node.kind == "dt":
        for definition in later:
            if definition.kind != "dd":
                break
            end = definition.end
    elif later and _introduces(node, later[0]):
        end = max(later[0].end, later[0].block_id_line + 1)
    return end


def _introduces(node: PageNode, following: PageNode) -> bool:
    """Whether a block is of no use without the one after it."""
    if following.kind == "heading":
        return False
    if node.kind == "paragraph":
        ends_in_a_colon = BRACES.sub("", node.text).rstrip("*_ ").endswith(":")
        return is_only_a_class_mark(node.text) or (ends_in_a_colon and following.kind in _INTRODUCED_KINDS)
    if node.box and all(child.kind == "title" for child in node.children):  # its body is not indented, or not quoted
        has_own_title = any(not is_mark(title.text) for title in node.children)
        return following.line == node.end or following.kind == "blockquote" or not has_own_title
    return False


def _ends_section(node: PageNode, opening: PageNode) -> bool:
    """Whether a block ends the section under a heading or a label. Only a bold label ends one under a bold label."""
    if opening.kind == "heading":
        return node.level <= opening.level
    if node.kind == "paragraph" and is_only_a_label(node.text):
        return _is_bold(node) or not _is_bold(opening)
    return node.kind in ("heading", "hr")


def _is_bold(paragraph: PageNode) -> bool:
    return paragraph.text.startswith(("**", "__"))


def _has_unclosed_fence(box: PageNode) -> bool:
    """Whether a fence in a box has no closing line, as when the box's own fence took that for its own."""
    return any(node.kind == "fence" and not node.has_closing_line for node in box.walk())


def _indent_of(line: str) -> int:
    """The columns of space before a line's text, apart from those that belong to a quote's >."""
    margin = line[: len(line) - len(line.lstrip(_BLANK))]
    return len(re.sub("> ?", "", margin).expandtabs(4))

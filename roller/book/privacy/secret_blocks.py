"""Finds the secrets among a page's Markdown blocks. A mark covers the whole of its thing: a section, an item, a box."""

import re
from collections.abc import Iterator

from roller.book.diagnostics import Cause
from roller.book.pages.tree import PageNode, words_in
from roller.book.privacy.block_marks import (
    GUESSED,
    UNCLEAR,
    Mark,
    box_mark_in,
    class_mark_in,
    classes_in,
    has_colon_or_bold_label,
    has_gm_label,
    has_secret_label,
    is_only_a_class_mark,
    is_only_a_label,
    mark_among,
    start_of_inner_label,
    without_code,
)
from roller.book.privacy.code import CodeMap
from roller.book.privacy.extent import Extents, end_of_section
from roller.book.privacy.secret import Secret, secret_lines, secret_words
from roller.book.privacy.secret_tables import SecretTables
from roller.book.privacy.vocabulary import is_for_the_gm, is_secret_title, title_or_part_is_secret

_MEANT_AS_A_HEADING = re.compile(r"[ \t>]*\\?(?:(#+)(?!#)|<h([1-6])>)\s*(.*)")
_INLINE_FIELD = re.compile(r"[\[(]([\w '’-]{1,40})::(?:[^\[\]()\n]|\[\[[^\[\]]*\]\]|\[[^\[\]]*\]|\([^()]*\))*[\])]")


class SecretBlocks:
    """Finds the secrets in a page's tree. Unless it `guesses`, a title or a label that sounds secret is none."""

    def __init__(self, code: CodeMap, *, guesses: bool) -> None:
        self.code = code
        self.body = code.body
        self.masked = code.masked
        self.guesses = guesses
        self.extents = Extents(code)
        self.tables = SecretTables(code.body, self.extents, self._own_mark, guesses=guesses)

    def find(self) -> Iterator[Secret]:
        yield from self._among(self.code.tree)
        yield from self._unparsed_sections()
        for field in _INLINE_FIELD.finditer(self.masked.text) if self.guesses else ():
            if is_secret_title(field[1]):
                yield secret_words(self.body, *field.span(), Cause.GUESSED_PROPERTY)

    def mark_of(self, node: PageNode) -> Mark | None:
        """The mark on a block, from its classes, its kind or its title."""
        if node.kind in ("list_item", "blockquote") and node.children and node.children[0].kind == "paragraph":
            return self._own_mark(node) or self.mark_of(node.children[0])
        if node.kind == "blockquote" and node.children and node.children[0].box:  # a callout with a > too many
            return self._own_mark(node) or self.mark_of(node.children[0])
        if node.box:
            is_titled = node.children and node.children[0].kind == "title"
            mark = self._own_mark(node) or (self._own_mark(node.children[0]) if is_titled else None)
            # Its first line may hold a mark that was not read as a kind or a title.
            mark = mark or box_mark_in(self.masked.lines[node.line], guesses=self.guesses)
            return None if _is_public(node) and mark == GUESSED else mark
        return self._own_mark(node)

    def _own_mark(self, node: PageNode) -> Mark | None:
        names = node.attrs.get("class", "").split()
        names += [name for name, value in node.attrs.items() if not value and name != "hidden"]  # as in {:secret}
        text = ""
        if node.box:
            names += node.box.kinds
        elif node.kind == "fence":
            names += [*node.info.removeprefix("ad ").split()[:1], *classes_in(node.info)]
        elif node.holds_a_sentence or node.kind == "code_block":
            text = without_code(node.text)
            names += classes_in(text)
        if mark := mark_among(names) or class_mark_in(text):
            return mark
        if not self.guesses or "public" in names:
            return None
        first_line = node.text.partition("\n")[0]
        if node.kind == "paragraph":
            is_unparsed_table = first_line.startswith("|") and any(map(is_for_the_gm, first_line.split("|")))
            sounds_secret = is_unparsed_table or has_secret_label(first_line)
        else:
            sounds_secret = node.kind in ("heading", "title") and title_or_part_is_secret(words_in(node.text))
        return GUESSED if sounds_secret else None

    def _among(self, parent: PageNode) -> Iterator[Secret]:
        covered_until = 0
        for position, node in enumerate(parent.children):
            if node.line < covered_until:
                continue
            if node.kind == "paragraph" and box_mark_in(self.masked.lines[node.line], guesses=self._may_guess(node)):
                yield from self._in_lines(parent, position)
            elif mark := self.mark_of(node):
                covered_until, cause = self.extents.of_block(parent, position)
                yield self._whole_block(node, covered_until, mark.cause or cause)
            elif (below := self._line_of_mark_below(node)) is not None:
                # It may be meant for the next block instead, so that one is not skipped.
                end = max(self.extents.of_block(parent, position).line, below + 1)
                yield self._whole_block(node, end, Cause.UNCLEAR_MARK)
            elif node.kind == "table":
                yield from self.tables.find(node)
            elif node.kind in ("paragraph", "code_block", "html_block", "dt"):
                yield from self._in_lines(parent, position)
            elif node.kind != "fence":
                for secret in self._among(node):
                    is_its_title = self.body.index_at(secret.start) == node.line
                    if not (_is_public(node) and is_its_title and secret.cause is Cause.GUESSED_PART):
                        yield secret

    def _may_guess(self, node: PageNode) -> bool:
        return self.guesses and not _is_public(node)

    def _line_of_mark_below(self, node: PageNode) -> int | None:
        """The line under a block that is only a mark, unless it stands right over the next one."""
        below = self.extents.next_filled_line(node.end)
        if node.kind == "title" or not is_only_a_class_mark(self.extents.text_at(below)):
            return None
        return below if below == node.end or not self.extents.text_at(below + 1) else None

    def _whole_block(self, node: PageNode, end: int, cause: Cause | None) -> Secret:
        if node.kind == "list_item":
            # It leaves no gap in its list, but any blank line after it may be what ends the list.
            while end > node.line + 1 and not self.extents.text_at(end - 1):
                end -= 1
            return Secret(self.body.start_of(node.line), self.body.start_of(end), cause)
        above = self.extents.text_at(node.line - 1) if node.line else ""
        if node.kind == "paragraph" and above.startswith("|") and not above.endswith("|"):  # a row that is wrapped
            return secret_lines(self.body, node.line - 1, end, Cause.UNCLEAR_MARK)
        filled_above = next((index for index in reversed(range(node.line)) if self.extents.text_at(index)), node.line)
        is_marked_above = is_only_a_class_mark(self.extents.text_at(filled_above))  # left there, it would mark the next
        return secret_lines(self.body, filled_above if is_marked_above else node.line, end, cause)

    def _in_lines(self, parent: PageNode, position: int) -> Iterator[Secret]:
        """Finds a box that did not parse as one, or a later secret label, in one of a parent's blocks."""
        node = parent.children[position]
        guesses = self._may_guess(node)
        for index in range(node.line, node.end):
            line = self.masked.lines[index]
            mark = box_mark_in(line, guesses=guesses)
            if node.kind == "html_block" and class_mark_in(line):
                mark = UNCLEAR
            if mark:
                end = self.extents.of_unparsed_box(parent, position, index)
                yield secret_lines(self.body, index, end.line, mark.cause)
                return
            if guesses and node.kind == "paragraph" and (secret := self._from_label(parent, position, index)):
                yield secret
                return

    def _from_label(self, parent: PageNode, position: int, index: int) -> Secret | None:
        """The secret that a label starts in one line of a paragraph, if one does."""
        text = self.extents.text_at(index)
        above = self.extents.text_at(index - 1) if index > parent.children[position].line else ""
        continues_a_sentence = text[:1].isalpha() and (above[-1:].isalnum() or above.endswith(","))
        has_label = has_colon_or_bold_label(text) if continues_a_sentence else has_secret_label(text)
        column = 0 if has_label else start_of_inner_label(self.masked.lines[index])
        if column is None:
            return None
        if is_only_a_label(text) and has_gm_label(text):
            label = PageNode("paragraph", text=text, line=index)
            end = self.extents.of_section(label, parent.children[position + 1 :], parent.end)
        else:
            end = self.extents.of_block(parent, position)
        start = self.body.start_of(index) + column
        return Secret(start, self.body.start_of(end.line), Cause.GUESSED_PART, "\n" if column else "")

    def _unparsed_sections(self) -> Iterator[Secret]:
        """Sections under a line that was meant as a secret heading, but has no space or is swallowed by a block."""
        parsed = {node.line for node in self.code.tree.walk() if node.kind == "heading"}
        for index, line in enumerate(self.masked.lines):
            found = None if index in parsed else _MEANT_AS_A_HEADING.fullmatch(line)
            if not found or (found[2] and not class_mark_in(line)):  # `secret_html` reads the rest of HTML
                continue
            level = int(found[2] or min(len(found[1]), 6))
            if mark := self._own_mark(PageNode("heading", f"h{level}", found[3])):
                yield secret_lines(self.body, index, end_of_section(self.code.tree, index, level), mark.cause)


def _is_public(node: PageNode) -> bool:
    """Whether a block is marked {.public}, which overrules a guess. A box may be so in its kinds or its title."""
    names = node.attrs.get("class", "").split()
    if node.box:
        titles = (child for child in node.children if child.kind == "title")
        return "public" in (*names, *node.box.kinds) or any(map(_is_public, titles))
    return "public" in names

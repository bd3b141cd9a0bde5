"""Finds the secrets among a page's Markdown blocks. A mark covers the whole of its thing: a section, an item, a box."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from roller.book.diagnostics import Cause
from roller.book.pages.tree import PageNode, parse_inline
from roller.book.privacy.code import CodeMap
from roller.book.privacy.secret import SECRET_SPAN, Secret, secret_lines, secret_words
from roller.book.privacy.vocabulary import is_mark, is_misspelt_mark, is_secret_title, title_or_part_is_secret
from roller.book.syntax.boxes import closing_line
from roller.book.syntax.tables import split_cells

_MARGIN = r"(?:[ \t>]|(?:[-*+]|\d+[.)]) )*"
_BRACES = re.compile(r"(?<!\{)\{:?\s*([^{}\n]{1,200})(?:\}|$)", re.MULTILINE)
_CLASS = re.compile(r"""(?:^|(?<=[\s}])|(?<=#)[\w-]+)\.\s?([\w.-]+)|class=["']?([\w -]+)""")
# The opening of a box, wherever it stands: too far indented, in the middle of a line, or with a bracket missing.
BOX_OPENING = re.compile(
    rf"(?:\[ ?! ?|^{_MARGIN}(?:!!!|\?\?\?\+?|:::+) *\{{?\.?"
    rf"|^[ \t]*>[ \t>]*!\[(?!.*\]\()|\{{\{{(?=[\w-]+[\s,]))([\w-]+)",
    re.MULTILINE,
)
_HASH_HEADING = re.compile(r"[ \t>]*(#{1,6})(?!#)\s*(.*)")
_LABEL = re.compile(
    r"[^\w*]{0,4}(?:[*_]{0,3}(?P<before_colon>[^*:\n]{1,40}?)[*_]{0,3} ?:"
    r"|(\*\*|__)(?P<bold>[^*\n]{1,40}?)(?:\.\2|\2\s*(?:$|[-–—.])))"
)
_INLINE_FIELD = re.compile(r"[\[(]([\w '’-]{1,40})::(?:[^\[\]()\n]|\[\[[^\[\]]*\]\]|\[[^\[\]]*\]|\([^()]*\))*[\])]")
_NAMES_DICE = re.compile(r"\b\d*d(\d+|%)|\broll\b", re.IGNORECASE)
_AFTER_THE_LAST_CELL = re.compile(r"(?<=\|)\s*\^[\w-]+[| ]*$")


class Mark(NamedTuple):
    """What makes a thing secret. If that is a guess or an unclear mark, `cause` is what the build reports."""

    cause: Cause | None = None


def mark_among(names: Iterable[str]) -> Mark | None:
    """The mark among some classes or a callout's kinds."""
    names = list(names)
    if any(map(is_mark, names)):
        return Mark()
    return Mark(Cause.UNCLEAR_MARK) if any(map(is_misspelt_mark, names)) else None


def classes_in(markdown: str) -> list[str]:
    """The classes that a text gives in braces, however they are spaced or left open."""
    names = []
    for inside in _BRACES.findall(markdown):
        for dotted, quoted in _CLASS.findall(inside):
            names += [*dotted.split("."), *quoted.split()]
        if re.fullmatch(r"[a-z-]+ *", inside):  # the dot is forgotten
            names.append(inside)
    return [name for name in names if name]


class SecretBlocks:
    """Finds the secrets in a page's tree. Unless it `guesses`, a title or a label that sounds secret is none."""

    def __init__(self, code: CodeMap, *, guesses: bool) -> None:
        self.code = code
        self.body = code.body
        self.masked = code.masked
        self.guesses = guesses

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
        if node.box and node.children and node.children[0].kind == "title":
            is_public = "public" in (*node.box.kinds, *node.attrs.get("class", "").split())
            mark = self._own_mark(node) or self._own_mark(node.children[0])
            return None if is_public and mark == Mark(Cause.GUESSED_PART) else mark
        return self._own_mark(node)

    def _own_mark(self, node: PageNode) -> Mark | None:
        names = node.attrs.get("class", "").split()
        if node.box:
            names += node.box.kinds
        elif node.kind == "fence":
            names += [*node.info.split()[:1], *classes_in(node.info)]
        elif node.holds_a_sentence or node.kind == "code_block":
            names += classes_in(_without_code(node.text))
        if mark := mark_among(names):
            return mark
        if not self.guesses or "public" in names:
            return None
        if node.kind == "paragraph":
            sounds_secret = _has_secret_label(node.text.partition("\n")[0])
        else:
            sounds_secret = node.kind in ("heading", "title") and title_or_part_is_secret(words_in(node.text))
        return Mark(Cause.GUESSED_PART) if sounds_secret else None

    def _among(self, parent: PageNode) -> Iterator[Secret]:
        covered_until = 0
        for position, node in enumerate(parent.children):
            if node.line < covered_until:
                continue
            if mark := self.mark_of(node):
                covered_until = max(_end_of_marked_block(parent, position), node.block_id_line + 1)
                if node.kind == "list_item":
                    yield self._whole_item(node.line, covered_until, mark)
                else:
                    yield secret_lines(self.body, node.line, covered_until, mark.cause)
            elif node.kind == "table":
                yield from self._in_table(node)
            elif node.kind in ("paragraph", "code_block", "html_block", "dt"):
                yield from self._in_lines(parent, position)
            elif node.kind != "fence":
                is_public = "public" in (*node.attrs.get("class", "").split(), *(node.box.kinds if node.box else ()))
                for secret in self._among(node):
                    is_its_title = self.body.index_at(secret.start) == node.line
                    if not (is_public and is_its_title and secret.cause is Cause.GUESSED_PART):
                        yield secret

    def _whole_item(self, first: int, end: int, mark: Mark) -> Secret:
        """A list's item as a secret.

        It leaves no gap in its list, but any blank line after it may be what ends the list.
        """
        while end > first + 1 and not "".join(self.body.lines[end - 1 : end]).strip("> \t"):
            end -= 1
        return Secret(self.body.start_of(first), self.body.start_of(end), mark.cause)

    def _in_lines(self, parent: PageNode, position: int) -> Iterator[Secret]:
        """Finds a box that did not parse as one, or a later line with a secret label, in one of a parent's blocks."""
        node = parent.children[position]
        is_guessed = self.guesses and node.kind == "paragraph" and "public" not in node.attrs.get("class", "")
        for index in range(node.line, node.end):
            line = self.masked.lines[index]
            classes = classes_in(line) if node.kind == "html_block" else []
            if mark_among([*BOX_OPENING.findall(line), *classes]):
                yield secret_lines(
                    self.body, index, self._end_of_unparsed_box(parent, position, index), Cause.UNCLEAR_MARK
                )
                return
            if is_guessed and index > node.line and _has_secret_label(line.lstrip("> \t")):
                yield Secret(self.body.start_of(index), self.body.start_of(node.end), Cause.GUESSED_PART)
                return

    def _end_of_unparsed_box(self, parent: PageNode, position: int, first: int) -> int:
        """The line after all that the box which opens at the line `first` was meant to hold."""

        def text_at(index: int) -> str:
            return self.masked.lines[index].strip("> \t")

        node = parent.children[position]
        if text_at(first).startswith((":::", "{{")):
            end = min(parent.end, len(self.masked.lines))
            return max(node.end, min(closing_line(text_at, first, end) + 1, end))
        if parent.kind == "blockquote":
            return parent.end
        for following in parent.children[position + 1 : position + 2]:
            if following.kind == "blockquote" and following.line == node.end:  # only the first line lacks its >
                return following.end
        return node.end

    def _unparsed_sections(self) -> Iterator[Secret]:
        """Sections under a line that was meant as a secret heading, but has no space or is swallowed by a block."""
        parsed = {node.line for node in self.code.tree.walk() if node.kind == "heading"}
        for index, line in enumerate(self.masked.lines):
            found = None if index in parsed else _HASH_HEADING.fullmatch(line)
            if found and (mark := self._own_mark(PageNode("heading", f"h{len(found[1])}", found[2]))):
                yield secret_lines(self.body, index, end_of_section(self.code.tree, index, len(found[1])), mark.cause)

    def _in_table(self, table: PageNode) -> Iterator[Secret]:
        """Finds a table's secret rows and columns.

        A mark in a heading cell covers its column, and one in any other cell its row.
        """
        columns = self._secret_columns(table)
        rows = table.children[1:] if _has_headings(table) else table.children
        marks = {row.line: mark for row in rows if (mark := self._mark_of_row(row))}
        has_bars = "|" in self.body.lines[table.line]
        if not has_bars or (columns and len(columns) == len(table.children[0].children)):
            for mark in [*columns.values(), *marks.values()][:1]:
                yield secret_lines(self.body, table.line, max(table.end, table.block_id_line + 1), mark.cause)
            return
        for index, mark in marks.items():
            yield Secret(self.body.start_of(index), self.body.start_of(index + 1), mark.cause)
        if columns:
            width = len(split_cells(self.body.lines[table.line].lstrip("> \t")))
            lines = [index for index in range(table.line, table.end) if "|" in self.body.lines[index]]
            for index in (index for index in lines if index not in marks):
                cause = next(iter(columns.values())).cause if index == table.line else None
                yield self._row_without(index, columns.keys(), width)._replace(cause=cause)

    def _mark_of_row(self, row: PageNode) -> Mark | None:
        for cell in row.children:
            if mark := self._own_mark(cell):
                return mark
            if mark_among(BOX_OPENING.findall(_without_code(cell.text))):
                return Mark(Cause.UNCLEAR_MARK)
        return None

    def _secret_columns(self, table: PageNode) -> dict[int, Mark]:
        headings = table.children[0].children if _has_headings(table) else []
        # A table of d6 and Secret makes secrets up, and holds none.
        is_generator = len(headings) == 2 and _NAMES_DICE.search(headings[0].text)
        columns = {}
        for column, cell in enumerate(headings):
            is_guessed = self.guesses and not is_generator and "public" not in cell.attrs.get("class", "")
            if mark := self._own_mark(cell):
                columns[column] = mark
            elif is_guessed and title_or_part_is_secret(words_in(cell.text)):
                columns[column] = Mark(Cause.GUESSED_PART)
        return columns

    def _row_without(self, index: int, columns: Iterable[int], width: int) -> Secret:
        line = self.body.lines[index]
        margin = re.match(r"[ \t>]*", line)
        start = self.body.start_of(index) + (margin.end() if margin else 0)
        block_id = _AFTER_THE_LAST_CELL.search(line)
        end = self.body.start_of(index) + (block_id.start() if block_id else len(line))
        cells = [cell.replace("|", "\\|") for cell in split_cells(self.body.text[start:end])]
        # A stray bar shifts a secret's text into the columns after it.
        secret = range(min(columns), len(cells)) if len(cells) > width else set(columns)
        public = [cell for column, cell in enumerate(cells) if column not in secret]
        marked = [
            _marked_cell(cell) if column in secret and cell.strip("-: ") else cell for column, cell in enumerate(cells)
        ]
        return Secret(start, end, for_players=_row_of(public), for_gm=_row_of(marked))


def _has_headings(table: PageNode) -> bool:
    """Whether a table's first row names its columns. Under a blank heading row, a row in bold does."""
    if table.has_header_row or len(table.children) < 2:
        return table.has_header_row
    return all(cell.text.startswith(("**", "__")) for cell in table.children[0].children if cell.text)


def end_of_section(page: PageNode, first_line: int, level: int) -> int:
    """The line of the page's next top-level heading of this level or above."""
    return next((node.line for node in page.children if node.line > first_line and node.level <= level), page.end)


def words_in(markdown: str) -> str:
    """A heading's or a title's text, without its markup."""
    return PageNode("heading", children=parse_inline(markdown, [0], {})).words


def _end_of_marked_block(parent: PageNode, position: int) -> int:
    """The line after all that belongs to a marked block."""
    node = parent.children[position]
    if node.kind == "heading" or (node.kind == "paragraph" and _is_only_a_label(node.text)):
        for later in range(position + 1, len(parent.children)):
            if _ends_section(parent.children[later], node):
                return parent.children[later].line
        return parent.end
    end = node.end
    if node.kind == "dt":
        for later in range(position + 1, len(parent.children)):
            if parent.children[later].kind != "dd":
                break
            end = parent.children[later].end
    elif node.kind == "paragraph" and _BRACES.sub("", node.text).rstrip("*_ ").endswith(":"):
        for following in parent.children[position + 1 : position + 2]:  # the list or table that it introduces
            if following.kind in ("bullet_list", "ordered_list", "table", "blockquote"):
                end = max(following.end, following.block_id_line + 1)
    elif node.box and all(child.kind == "title" for child in node.children):
        # Its writer forgot to indent its body, or to quote it.
        has_own_title = any(not is_mark(title.text) for title in node.children)
        for following in parent.children[position + 1 : position + 2]:
            if following.kind != "heading" and (following.line == node.end or not has_own_title):
                end = following.end
    return end


def _ends_section(node: PageNode, opening: PageNode) -> bool:
    if opening.kind == "heading":
        return node.level <= opening.level
    return node.kind in ("heading", "hr") or (node.kind == "paragraph" and _is_a_like_label(node.text, opening.text))


def _is_a_like_label(markdown: str, opening: str) -> bool:
    """Whether a paragraph is only a label, and as bold as the one that opened the section."""
    return _is_only_a_label(markdown) and (markdown.startswith(("**", "__")) or not opening.startswith(("**", "__")))


def _is_only_a_label(markdown: str) -> bool:
    """Whether a paragraph such as **GM notes** stands in for a heading."""
    label = _LABEL.match(markdown)
    return label is not None and not markdown[label.end() :].strip("*_: ")


def _has_secret_label(line: str) -> bool:
    """Whether a line opens as "**GM note:** he lies" does."""
    label = _LABEL.match(line)
    return label is not None and is_secret_title(label["before_colon"] or label["bold"])


def _without_code(markdown: str) -> str:
    return re.sub(r"(?<!`)(`+)(?!`).+?(?<!`)\1(?!`)", "", markdown)


def _marked_cell(cell: str) -> str:
    return _BRACES.sub(lambda braces: "" if classes_in(braces[0]) else braces[0], cell).strip().join(SECRET_SPAN)


def _row_of(cells: Sequence[str]) -> str:
    return f"| {' | '.join(cells)} |"

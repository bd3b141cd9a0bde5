"""Cuts comments out of a page, and the text between a pair of them such as <!-- gm-only --> and <!-- /gm-only -->."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from typing import NamedTuple

from roller.book.pages.fences import is_shown_as_code
from roller.book.pages.numbered_text import Edit, NumberedText
from roller.book.privacy.code import CodeMap
from roller.book.privacy.page_marks import inline_tags
from roller.book.privacy.secret import SECRET_SPAN
from roller.book.privacy.vocabulary import is_mark, is_misspelt_mark, is_secret_title

LIST_SEPARATOR = "<!---->"

_LIQUID_OPENER = r"\{%-?\s*comment\s*-?%\}"
# A word processor joins two dashes into one, and some editors escape the <.
# An arrow or an escape counts only before a mark, and with a closer on its line.
_MISTYPED_OPENER = r"< ?! ?[-–—]|(?:<|\\<!|&lt;!)--(?=[ /]*(?i:[gd]m|secret|private|hidden)\b.*--(?:>|&gt;))"
_OPENER = re.compile(rf"%%+|<!--|{_LIQUID_OPENER}|{_MISTYPED_OPENER}")
_OPENER_OR_CODE = re.compile(rf"(?P<opener>{_OPENER.pattern})|\\[\\`<]|`+")
_CLOSERS = {
    "%%": re.compile("%%(?:%(?!%))?"),  # %%% closes too, but %%%% is a closer and the next comment's opener
    "<!--": re.compile("-->"),
    "{%": re.compile(r"\{%-?\s*endcomment\s*-?%\}"),
}
_MISTYPED_CLOSER = re.compile(r"[-–—] ?(?:>|&gt;)")
_DELIMITERS = re.compile(r"&[lg]t;|[<>!%\\–—]")
# These are orders to this program or to Material, and say nothing else.
_DIRECTIVE = re.compile(r"<!--\s*(?:plain|more|material/tags(?: \{[\w\s:,\[\]]*\})?)\s*-->", re.IGNORECASE)
_PAIR_CLOSER = re.compile(r"/|^(?:end|stop)(?:\W+of)?|(?:end|stop)$")
_PAIR_OPENER = re.compile(r"^(?:begin|start)(?:\W+of)?|(?:begin|start)$")
_GONE = "\x01"  # stands for a comment until its line has been tidied
_MOST_REPARSES = 30


class Uncommented(NamedTuple):
    """A page's `text` without its `comments`.

    `secret_lines` are those between a pair. Something that opens at `unclosed_line` has taken all the text after it.
    At `unopened_line` a pair closes that never opened.
    """

    text: NumberedText
    comments: list[str]
    secret_lines: frozenset[int] = frozenset()
    unclosed_line: int = 0
    unopened_line: int = 0
    pair_count: int = 0


def cut_comments(body: NumberedText, *, keep_secrets: bool) -> Uncommented:
    """Cuts every comment that is not in code. One may open anywhere, and end in another block or never."""
    if not _OPENER.search(body.text):
        return Uncommented(body, [])
    return _CommentCutter(body, keep_secrets).cut()


def cut_comments_in_data(data: NumberedText) -> Uncommented:
    """Cuts the comments out of front matter, where every line has to keep its indent."""
    comments = list(_comments_between(data.text, 0, len(data.text)))
    edits = [edit for comment in comments for edit in _edits_keeping_lines(data.text, comment)]
    unclosed_line = data.number_at(comments[-1].start) if comments and not comments[-1].is_closed else 0
    texts = [data.text[comment.start : comment.end] for comment in comments]
    return Uncommented(data.edited(edits), texts, unclosed_line=unclosed_line)


class _Comment(NamedTuple):
    start: int
    end: int
    is_closed: bool


def _comment_at(opener: re.Match[str], limit: int) -> _Comment:
    text = opener.string
    if re.fullmatch("(%%%%)+", opener[0]):  # empty comments, unless another such run closes it
        closer_start = text.find(opener[0], opener.end(), limit)
        end = closer_start + len(opener[0]) if closer_start >= 0 else opener.end()
        return _Comment(opener.start(), end, is_closed=True)
    pattern = next((closer for sign, closer in _CLOSERS.items() if opener[0].startswith(sign)), _MISTYPED_CLOSER)
    closer = pattern.search(text, opener.start() + 2 if opener[0] == "<!--" else opener.end(), limit)
    if not closer:
        return _Comment(opener.start(), limit, is_closed=False)
    end = closer.end()
    if opener[0] == "<!--":  # HTML's comments do not nest, but people write them so
        for _ in range(text.count("<!--", opener.end(), end)):
            outer_closer = text.find("-->", end, limit)
            if outer_closer < 0 or "<!--" in text[end:outer_closer]:
                break
            end = outer_closer + len("-->")
    return _Comment(opener.start(), end, is_closed=True)


def _comments_between(text: str, position: int, limit: int) -> Iterator[_Comment]:
    while opener := _OPENER.search(text, position, limit):
        comment = _comment_at(opener, limit)
        yield comment
        position = comment.end


def _edits_keeping_lines(text: str, comment: _Comment) -> Iterator[Edit]:
    """Removes a comment line by line, and leaves the margin of each line that it runs on to."""
    for line in re.finditer(r"(\n[ \t>]*)?([^\n]*)", text[comment.start : comment.end]):
        yield Edit(comment.start + line.start(2), comment.start + line.end(2))


class _CommentCutter:
    """Cuts the comments out of one page.

    Reads a page from the top, because what is code depends on the comments before it.
    """

    def __init__(self, body: NumberedText, keep_secrets: bool) -> None:
        self.body = body
        self.keep_secrets = keep_secrets
        self.code = CodeMap(body)
        self.reparses = 0
        self.position = 0
        self.edits: list[Edit] = []
        self.comments: list[str] = []
        self.open_pairs: list[_Comment] = []
        self.secret_lines: set[int] = set()
        self.first_long_comment: int | None = None  # the number of its first line
        self.unclosed_line = 0
        self.unopened_line = 0
        self.pair_count = 0

    def cut(self) -> Uncommented:
        while found := _OPENER_OR_CODE.search(self.body.text, self.position):
            self._read(found)
        if self.open_pairs:
            end = len(self.body.text)
            self.unclosed_line = self.body.number_at(self.open_pairs[0].start)
            self._cut_pair(self.open_pairs[0], _Comment(end, end, is_closed=False))
        text = _without_placeholders(self.body.edited(self.edits))
        lines = frozenset(self.secret_lines)
        return Uncommented(text, self.comments, lines, self.unclosed_line, self.unopened_line, self.pair_count)

    def _read(self, found: re.Match[str]) -> None:
        trusts_code = self.reparses < _MOST_REPARSES
        if trusts_code and (fence := self.code.fence_at(found.start())):
            self.position = self.body.start_of(fence.end)
            if not is_shown_as_code(fence):
                content_end = self.body.start_of(fence.end - 1) if fence.has_closing_line else self.position
                self._cut_in_fence(found.start(), content_end)
        elif found["opener"]:
            self._cut_comment(_comment_at(found, len(self.body.text)))
        else:
            self.position = (trusts_code and self.code.end_of_code_span(found)) or found.end()

    def _cut_in_fence(self, start: int, end: int) -> None:
        """Cuts the comments inside a fence.

        A comment in a fence ends with it, or a stray %% there would turn the later comments inside out.
        """
        for comment in _comments_between(self.body.text, start, end):
            if not self._note_pair(comment):
                self._record(comment)
            self.edits += _edits_keeping_lines(self.body.text, comment)

    def _cut_comment(self, comment: _Comment) -> None:
        text = self.body.text
        self.position = comment.end
        if _DIRECTIVE.fullmatch(text, comment.start, comment.end):
            return
        if not self._note_pair(comment):
            self._record(comment)
        written = text[comment.start : comment.end]
        start = self._start_of_doubt(comment) if written.startswith("%%") else comment.start
        self.edits.append(self._removal(start, comment.end))
        if ("```" in written or "~~~" in written or self.code.fence_at(comment.end - 1)) and not self.open_pairs:
            self._read_again()

    def _start_of_doubt(self, comment: _Comment) -> int:
        """Where to start cutting for a %% comment.

        Both its ends look alike. So if it is never closed, an earlier one may be at fault, and what seemed to lie
        between comments was inside them. The first that runs over several lines is the likeliest.
        """
        if comment.is_closed:
            if self.first_long_comment is None and "\n" in self.body.text[comment.start : comment.end]:
                self.first_long_comment = self.body.number_at(comment.start)
            return comment.start
        first = self.body.index_at(comment.start)
        if self.first_long_comment is not None:
            first = min(first, bisect_left(self.body.numbers, self.first_long_comment))
        line = self.body.lines[first]
        return self.body.start_of(first) + max(line.find("%"), 0)

    def _removal(self, start: int, end: int) -> Edit:
        stands_alone = self.body.text.endswith("\n\n", 0, start) and self.body.text.startswith("\n\n", end)
        return Edit(start, end, LIST_SEPARATOR if stands_alone else _GONE)  # two lists must not become one

    def _record(self, comment: _Comment) -> None:
        written = self.body.text[comment.start : comment.end]
        if written.strip("<!->% \n"):
            self.comments.append(written)
        if not comment.is_closed:
            self.unclosed_line = self.body.number_at(comment.start)

    def _read_again(self) -> None:
        """A fence may have opened in the last comment, so what is code from here on has to be decided afresh."""
        if self.reparses < _MOST_REPARSES:
            left = len(self.body.text) - self.position
            self.body = self.body.edited(self.edits)
            self.position = len(self.body.text) - left
            self.edits = []
            self.code = CodeMap(self.body)
            self.reparses += 1

    def _note_pair(self, comment: _Comment) -> bool:
        """Opens or closes a secret if this comment is one of a pair, and says whether it is."""
        if self._closes_a_pair(comment):
            if not self.open_pairs:
                self.unopened_line = self.body.number_at(comment.start)
            elif len(self.open_pairs) == 1:
                self._cut_pair(self.open_pairs[0], comment)
            self.open_pairs = self.open_pairs[:-1]
            return True
        if self._opens_a_pair(comment):
            self.open_pairs.append(comment)
            return True
        return False

    def _opens_a_pair(self, comment: _Comment) -> bool:
        """Whether a comment is only a mark. One that just sounds secret, such as "spoilers", needs a closer too."""
        words = self._words_of(comment)
        if "#" in words or not comment.is_closed:
            return False
        name = _pair_name(_PAIR_OPENER.sub("", words))
        if is_mark(name) or is_misspelt_mark(name):
            return True
        later = _comments_between(self.body.text, comment.end, len(self.body.text))
        ends_it = (self._closes_a_pair(each) or self._words_of(each) == words for each in later)  # or it has no slash
        return is_secret_title(name) and any(ends_it)

    def _closes_a_pair(self, comment: _Comment) -> bool:
        """Whether a comment ends a secret. Unlike an opener, it may have more words after a colon or a bracket."""
        words = self._words_of(comment)
        if not _PAIR_CLOSER.search(words):
            return False
        name = _pair_name(re.split("[:(]", _PAIR_CLOSER.sub("", words))[0])
        return is_mark(name) or is_misspelt_mark(name) or is_secret_title(name)

    def _words_of(self, comment: _Comment) -> str:
        return _DELIMITERS.sub("", self.body.text[comment.start : comment.end].lower()).strip("- \n")

    def _cut_pair(self, opener: _Comment, closer: _Comment) -> None:
        self.comments += [tag[0] for tag in inline_tags(self.body.text[opener.end : closer.start])]
        self.pair_count += 1
        first, last = self.body.index_at(opener.end), self.body.index_at(closer.start)
        if not self.keep_secrets:
            self.edits.append(self._removal(opener.start, closer.end))
        elif first == last and not self.code.fence_at(opener.start):
            before, after = SECRET_SPAN
            self.edits += [Edit(opener.end, opener.end, before), Edit(closer.start, closer.end, after)]
        else:
            self.secret_lines.update(self.body.numbers[first : last + 1])


def _pair_name(words: str) -> str:
    return re.sub(r"\b(?:section|block|part|content)\b", "", words)


def _without_placeholders(marked: NumberedText) -> NumberedText:
    """Removes the placeholders of comments.

    A line that was only a comment goes altogether, because a blank one would end a secret callout.
    """
    edits = []
    for index, line in enumerate(marked.lines):
        if _GONE not in line:
            continue
        start = marked.start_of(index)
        if line.strip(f"> \t{_GONE}"):
            gaps = re.finditer(f"^[ \t]*({_GONE}+ ?)|{_GONE}", line)
            edits += [Edit(start + gap.start(gap.lastindex or 0), start + gap.end()) for gap in gaps]
        else:
            edits.append(Edit(start, marked.start_of(index + 1)))
    return marked.edited(edits)

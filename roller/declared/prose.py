"""Which lines of a Markdown file are prose, and the headings and block ids that a link can name there."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from roller.declared.fences import code_lines
from roller.declared.names import GitHubAnchors
from roller.declared.sentence import plain_text

MARGIN = re.compile(r"(?:[ \t]*>)*[ \t]*")
LIST_MARKER = re.compile(r"(?:[-*+]|\d{1,9}[.)])(?:[ \t]+|$)")
BLOCK_ID = re.compile(r"(?:^|(?<=[\s|]))\^([A-Za-z0-9][\w-]*)\s*$")
_HEADING = re.compile(r"#{1,6}[ \t]+(.*)")
_UNDERLINE = re.compile(r"(=+|-+)\s*")
_OWN_ID = re.compile(r"\{:?[^{}]*#([\w-]+)[^{}]*\}$")


class Heading(NamedTuple):
    """`place` is its index among the file's lines, and `own_id` what `{#id}` after it sets."""

    place: int
    text: str
    own_id: str


def split_margin(line: str) -> tuple[str, str]:
    """A line's indent and quote marks, and the rest."""
    margin = MARGIN.match(line)
    end = margin.end() if margin else 0
    return line[:end], line[end:].rstrip()


def prose_only(lines: Sequence[str]) -> list[str]:
    """The same lines, with fenced code and comments left blank."""
    code = code_lines(lines)
    return ["" if index in code else line for index, line in enumerate(lines)]


def headings(prose: Sequence[str]) -> Iterator[Heading]:
    for index, line in enumerate(prose):
        text = split_margin(line)[1]
        if text and _UNDERLINE.fullmatch("".join(prose[index + 1 : index + 2])) and not (index and prose[index - 1]):
            text = f"# {text}"
        if match := _HEADING.fullmatch(text):
            own = _OWN_ID.search(match[1])
            yield Heading(index, plain_text(_OWN_ID.sub("", match[1]).rstrip("# \t")), own[1] if own else "")


class Section(NamedTuple):
    """`anchor` is its id in the page. It takes the indexes from its heading up to the next one."""

    anchor: str
    start: int
    end: int


class Outline:
    """The places in one page that a link can name."""

    def __init__(self, lines: Sequence[str]) -> None:
        self.prose = prose_only(lines)
        self.block_ids = {named[1].lower() for line in self.prose if (named := BLOCK_ID.search(line.rstrip("| ")))}
        self._sections: dict[str, Section] = {}
        titles, anchors = list(headings(self.prose)), GitHubAnchors()
        for title, end in zip(titles, [*(each.place for each in titles[1:]), len(lines)], strict=False):
            anchor = anchors.of(title.text)
            for name in (title.own_id, anchor):
                self._sections.setdefault(_letters(name), Section(title.own_id or anchor, title.place, end))

    def section(self, fragment: str) -> Section | None:
        """Without a fragment, the whole page after its front matter."""
        if fragment:
            return self._sections.get(_letters(fragment)) if _letters(fragment) else None
        has_front = self.prose[:1] == ["---"] and "---" in self.prose[1:]
        return Section("", self.prose.index("---", 1) + 1 if has_front else 0, len(self.prose))


def _letters(text: str) -> str:
    """Each program drops other punctuation from a heading to make its anchor, so only the letters are compared."""
    return re.sub(r"[\W_]", "", text).casefold()

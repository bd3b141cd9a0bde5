"""Respaces a page's blocks from GitHub's rules to Python-Markdown's, which want four spaces and more blank lines."""

import re
from collections.abc import Sequence

from markdown.preprocessors import Preprocessor

_ITEM = re.compile(r"(?P<indent> {0,3})(?P<marker>[-*+]|\d{1,9}[.)])(?P<gap> {1,4}(?=\S)| |$)")
_QUOTE = re.compile(r" {0,3}> ?")
_RULE = re.compile(r" {0,3}([-*_])( *\1){2,} *$")
_HEADING = re.compile(r" {0,3}#{1,6}( |$)")
_STASHED = re.compile(r" {0,3}\x02wzxhzdk:\d+\x03 *$")  # a fenced block that has been put aside
_HOLDS_BLOCKS = re.compile(r"(!!!|\?\?\?\+?|===\+?|:) |\[\^[^\]]+\]:")  # an admonition, tab, definition or footnote
_VERBATIM = re.compile(r" {0,3}<(?:(pre|script|style|textarea)\b|!--)", re.IGNORECASE)
_WRAPPER = re.compile(r"<(details|div|center|section|aside|blockquote)\b(?![^<>]*\bmarkdown\b)(?=[^<>]*>)")
_DEEPEST = 30


class GitHubBlocks(Preprocessor):
    def run(self, lines: list[str]) -> list[str]:
        return [*_respaced([line if line.strip() else "" for line in lines], 0), "", ""]


def _respaced(lines: Sequence[str], depth: int, *, in_item: bool = False) -> list[str]:
    """Quotes and list items hold blocks of their own, so each is taken out, respaced and put back."""
    if depth > _DEEPEST:
        return list(lines)
    done: list[str] = []
    index, loose = 0, False
    in_list = ""  # the kind of list that the last block was an item of

    def separate() -> None:
        done.extend([""] if done and done[-1] else [])

    while index < len(lines):
        line, end = lines[index], index + 1
        item = _item(line, interrupts=bool(done and done[-1]) and not in_list)
        if item:
            end, inner = _item_lines(lines, index, item)
            # A blank line before a list that starts in an item's first paragraph would space the items out.
            if (loose or in_list != _kind(item)) if in_list else (not in_item or "" in done):
                separate()
            first, *rest = _respaced(inner, depth + 1, in_item=True) or [""]
            done += [f"{item['marker'].replace(')', '.')} {first}", *_indented(rest, "    ")]
            loose = "" in rest
        elif _QUOTE.match(line):
            while end < len(lines) and (_QUOTE.match(lines[end]) or _is_lazy(lines, end)):
                end += 1
            inner = [each[mark.end() :] if (mark := _QUOTE.match(each)) else each for each in lines[index:end]]
            separate()
            done += [*(f"> {each}".rstrip(" " * (not each)) for each in _respaced(inner, depth + 1)), ""]
        elif _HOLDS_BLOCKS.match(line):
            while end < len(lines) and (not lines[end] or lines[end].startswith("    ")):
                end += 1
            done += [line, *_indented(_respaced([each[4:] for each in lines[index + 1 : end]], depth + 1), "    ")]
            done += [""] * (not lines[end - 1])
        elif verbatim := _VERBATIM.match(line):
            closing = f"</{verbatim[1].lower()}" if verbatim[1] else "-->"
            end = next((at for at in range(index, len(lines)) if closing in lines[at].lower()), index) + 1
            done += lines[index:end]
        elif _STASHED.match(line) or _HEADING.match(line) or (_RULE.match(line) and "-" not in line):
            separate()
            done += [line.strip(), ""]
        elif line or (done and done[-1]) or not done:
            done.append(_opened(lines, index))
        index, in_list = end, _kind(item) if item else ""
    return done[:-1] if done and not done[-1] else done


def _kind(item: re.Match[str]) -> str:
    return "ol" if item["marker"][0].isdigit() else "ul"


def _item(line: str, *, interrupts: bool) -> re.Match[str] | None:
    """In the middle of a paragraph, a line that starts with "1984." is no list."""
    item = None if _RULE.match(line) else _ITEM.match(line)
    if item and interrupts and (not line[item.end() :] or item["marker"][:-1] not in ("", "1")):
        return None
    return item


def _item_lines(lines: Sequence[str], first: int, item: re.Match[str]) -> tuple[int, list[str]]:
    """Where an item ends, and its lines without its indent. Two spaces are enough to belong to it."""
    least, end = len(item["indent"]) + 2, first + 1
    for index in range(first + 1, len(lines)):
        if lines[index]:
            if _indent(lines[index]) < least and not _is_lazy(lines, index):
                break
            end = index + 1
    rest = lines[first + 1 : end]
    cut = min([max(item.end(), least + 2), *(_indent(line) for line in rest if _indent(line) >= least)])
    return end, [lines[first][item.end() :], *(line[min(cut, _indent(line)) :] for line in rest)]


def _is_lazy(lines: Sequence[str], index: int) -> bool:
    """Whether a line without the indent or quote mark of the paragraph above still belongs to it."""
    line, starts = lines[index], (_ITEM, _QUOTE, _RULE, _HEADING, _STASHED, _HOLDS_BLOCKS)
    follows_text = lines[index - 1].strip("> ") and not _STASHED.match(lines[index - 1].strip("> "))
    return bool(line and follows_text) and not line.startswith("</") and not any(s.match(line) for s in starts)


def _opened(lines: Sequence[str], index: int) -> str:
    """GitHub reads Markdown inside HTML after a blank line. Python-Markdown has to be told."""
    if wrapper := _WRAPPER.match(lines[index]):
        for at in range(index, len(lines) - 1):
            if f"</{wrapper[1]}" in lines[at]:
                break
            if not lines[at] and lines[at + 1] and not lines[at + 1].lstrip().startswith("<"):
                return f'{wrapper[0]} markdown="block"{lines[index][wrapper.end() :]}'
    return lines[index]


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip(" "))


def _indented(lines: Sequence[str], indent: str) -> list[str]:
    return [line and indent + line for line in lines]

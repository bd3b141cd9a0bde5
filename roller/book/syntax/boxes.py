"""Blocks that hold other blocks. Each program spells them differently, and all become one token: a box."""

import re
from collections.abc import Callable
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock

from roller.book.syntax.state import INTERRUPTS, line_at, line_unless_code, push, push_inline_element

_CALLOUT = re.compile(r"\[! ?([^\[\]|]+)(?:\|([^\[\]]*))?\](?![(\[])([-+]?)\s*(.*)")
_INDENTED = re.compile(r"(!!!|\?\?\?\+?|===[+!]*(?= \")) ?(?=[\w\"])([\w -]*?) *(?:\"(.*)\"|([^\w\s-].*))?")
_AD_FENCE = re.compile(r"(`{3,}|~{3,}) *ad-([\w-]+) *([^`]*)")
_AD_OPTION = re.compile(r"(title|collapse|icon|colou?r|metadata): *(.*)", re.IGNORECASE)
_HOMEBREWERY_BLOCK = re.compile(r"\{\{((?:[\w#,:%.()-]|\"[^\"]*\")*)")
_PANDOC_DIV = re.compile(r":{3,} *\{?((?:[\w.#= -]|\"[^\"]*\")+?)\}? *:*")
_ANY_WRAPPER_OPENING = re.compile(r":{3,} *[^\s:].*|\{\{(?!.*\}\}).*")
_DRAWN_AS_CALLOUTS = {"note", "descriptive", "monster", "quote", "tip", "info", "warning", "danger", "example"}
_UNTITLED = {"infobox", "no-title", "no-t", "multi-column", "column", "columns", "blank", "blank-container"}
_FOLDS = {"???": "closed", "???+": "open", "-": "closed", "+": "open"}


class Box(NamedTuple):
    """How a box is drawn."""

    kinds: list[str]
    """Its classes, such as "note" or "wide"."""
    fold: str | None = None
    """Whether it starts "open" or "closed". None if it does not fold."""
    is_bare: bool = False
    """Whether it is only a wrapper with classes, and no callout."""
    tab: str | None = None
    """The line that opens it, if it is a content tab."""


def add_boxes(md: MarkdownIt) -> None:
    for rule in (_callout, _indented_box, _ad_fence, _wrapper):
        md.block.ruler.before("fence", rule.__name__, rule, INTERRUPTS)


def _callout(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """`> [!note|wide]- Title`, which holds the rest of its quote."""
    if not (found := _CALLOUT.fullmatch(line_unless_code(state, start))):
        return False
    if ">" not in state.src[state.src.rfind("\n", 0, state.bMarks[start]) + 1 : state.bMarks[start]]:
        return False
    if not silent:
        for line in range(start + 1, end):  # as in Obsidian, a line with no > is still in it
            state.sCount[line] = max(state.sCount[line], 0)
        kinds = re.findall(r"[\w-]+", f"{found[1]} {found[2] or ''}")
        title = found[4] or (None if _UNTITLED & {*kinds} else _as_title(found[1].strip()))
        _push_box(state, start, (start + 1, end), Box(kinds, _FOLDS.get(found[3])), title)
    return True


def _indented_box(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Python-Markdown's `!!! note "Title"`, `??? note` and `=== "Tab"`, over indented lines."""
    if not (found := _INDENTED.fullmatch(line_unless_code(state, start))):
        return False
    if not silent:
        depth, outer = state.sCount[start], state.blkIndent
        filled = (line for line in range(start + 1, end) if not state.isEmpty(line))
        last = next((line for line in filled if state.sCount[line] <= depth), end)
        state.blkIndent = min([depth + 4, *(state.sCount[at] for at in range(start + 1, last) if line_at(state, at))])
        kinds = found[2].split()
        if found[3] is not None:
            title = found[3]
        elif found[4]:
            title = f"{found[2]}{found[4]}"
        else:
            title = _as_title(kinds[0])
        tab = found[0] if found[1].startswith("=") else None
        _push_box(state, start, (start + 1, last), Box(kinds, _FOLDS.get(found[1]), tab=tab), title)
        state.blkIndent = outer
    return True


def _ad_fence(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """The Admonition plugin's fence, with its options on the first lines."""
    if not (found := _AD_FENCE.fullmatch(line_unless_code(state, start))):
        return False
    if not silent:
        closes = re.compile(rf"{found[1]}{found[1][0]}*").fullmatch
        last = next((line for line in range(start + 1, end) if closes(line_at(state, line))), end)
        first, options = start + 1, {}
        while first < last and (option := _AD_OPTION.fullmatch(line_at(state, first))):
            options[option[1].lower()] = option[2]
            first += 1
        fold = {"none": None, "false": None, "open": "open"}.get(options.get("collapse", "none"), "closed")
        title = options.get("title", found[3] or _as_title(found[2]))
        _push_box(state, start, (first, last), Box([found[2]], fold), title, is_closed=last < end)
    return True


def _wrapper(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Homebrewery's `{{note,wide` up to `}}`, and Pandoc's `::: note` up to `:::`. Both nest."""
    opener = line_unless_code(state, start)
    opens = _HOMEBREWERY_BLOCK if opener.startswith("{") else _PANDOC_DIV
    if not (found := opens.fullmatch(opener)):
        return False
    if silent:
        return True
    last = closing_line(lambda line: line_at(state, line), start, end)
    kinds = re.findall(r"(?<![\w:#=-])[a-zA-Z][\w-]*(?![\w:=-])", re.sub('"[^"]*"', "", found[1]))
    box = Box(kinds, is_bare=_DRAWN_AS_CALLOUTS.isdisjoint(kinds))
    _push_box(state, start, (start + 1, last), box, None, is_closed=last < end)
    return True


def closing_line(text_at: Callable[[int], str], start: int, end: int) -> int:
    """The line that closes the `:::` or `{{` box that opens at `start`, or `end` if none does."""
    sign, closer = ("{", r"\}\}") if text_at(start).startswith("{") else (":", ":{3,}")
    depth = 1
    for line in range(start + 1, end):
        text = text_at(line)
        if text.startswith(sign) and _ANY_WRAPPER_OPENING.fullmatch(text):
            depth += 1
        elif re.fullmatch(closer, text):
            depth -= 1
        if not depth:
            return line
    return end


def _push_box(
    state: StateBlock,
    start: int,
    body: tuple[int, int],
    box: Box,
    title: str | None,
    *,
    is_closed: bool = False,
) -> None:
    """Add a box's tokens, and parse the lines of its body. With `is_closed`, a closing line follows the body."""
    token = push(state, "box_open", "div", 1, (start, start))
    token.meta = {"box": box._replace(kinds=[kind.lower() for kind in box.kinds])}
    if title:
        push_inline_element(state, "title", "p", start, title)
    outer_line_max = state.lineMax
    state.line, state.lineMax = body
    state.md.block.tokenize(state, *body)
    state.lineMax = outer_line_max
    if is_closed and state.line == body[1]:
        state.line += 1
    token.map = [start, state.line]
    state.push("box_close", "div", -1)


def _as_title(kind: str) -> str:
    """The title of a box that has only a kind, such as "Warning" or "GM only"."""
    return re.sub(r"(?i)\b[gd]m\b", lambda initials: initials[0].upper(), kind.capitalize())

"""What the block rules share."""

from markdown_it.ruler import RuleOptionsType
from markdown_it.rules_block import StateBlock
from markdown_it.token import Token

INTERRUPTS: RuleOptionsType = {"alt": ["paragraph", "reference", "blockquote", "list"]}


def line_at(state: StateBlock, line: int) -> str:
    """A line's text, without its indent or the marks of the quotes and lists that it is in."""
    return state.src[state.bMarks[line] + state.tShift[line] : state.eMarks[line]].rstrip()


def line_unless_code(state: StateBlock, line: int) -> str:
    """A line's text as `line_at` gives it, or "" if it is indented enough to be code."""
    return "" if state.is_code_block(line) else line_at(state, line)


def is_inside(state: StateBlock, line: int) -> bool:
    """Whether a line has text, and belongs to the quote or the item that is being read."""
    return not state.isEmpty(line) and state.sCount[line] >= state.blkIndent


def push(state: StateBlock, kind: str, tag: str, nesting: int, lines: tuple[int, int], content: str = "") -> Token:
    """Add a token that spans these lines."""
    token = state.push(kind, tag, nesting)  # type: ignore[arg-type]
    token.map, token.content = list(lines), content
    return token


def push_inline_element(state: StateBlock, kind: str, tag: str, line: int, words: str) -> Token:
    """An element with one line of inline Markdown in it."""
    token = push(state, f"{kind}_open", tag, 1, (line, line + 1))
    push(state, "inline", "", 0, (line, line + 1), words)
    state.push(f"{kind}_close", tag, -1)
    return token

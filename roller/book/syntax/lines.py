"""Lines that say something about other blocks, and the places where HTML and indentation would swallow a block."""

import re

from markdown_it import MarkdownIt, rules_block
from markdown_it.common.html_blocks import block_names
from markdown_it.rules_block import StateBlock

from roller.book.syntax.state import INTERRUPTS, line_at, line_unless_code, push

_NAME = r"[^\W\d][\w:.-]*"
_VALUE = r"""(?:"[^"]*"|'[^']*'|[^\s{}"']+)"""
_PART = rf"(?:[.#]{_NAME}|[\w-]+={_VALUE})"
_SURELY_AN_ATTRIBUTE = r"[.#]|(?:synonyms|width|height|align|title|target|style|class|id|lang|loading|data-[\w-]+)[= ]"
# Words in braces, as in "d6 {+2}" or "The {Colour} Beast", are not attributes.
ATTRIBUTES = (
    rf"\{{(?:: *(?>(?:(?:{_PART}|{_NAME}) *)+)|download"
    rf"| *(?={_SURELY_AN_ATTRIBUTE})(?>(?:(?:{_PART}|#\d+[^\W\d][\w-]*|#\d+-[\w-]+|[a-z-]+\b) *)+))\}}"
)
BLOCK_ID = r"\^([A-Za-z0-9][\w-]*)"

_ELEMENTS = {
    *block_names,
    *re.findall(
        r"\w+",
        "a abbr area audio b bdi bdo big br button canvas cite code data del dfn em embed font i img input ins kbd "
        "label map mark math meta meter nobr object picture pre progress q rp rt ruby s samp script select small "
        "source span strike strong style sub sup svg template textarea time tt u var video wbr "
        "circle defs ellipse g line path polygon polyline rect text tspan use",
    ),
}
_ABOUT_A_BLOCK = re.compile(rf"{ATTRIBUTES}|\{{: ?toc ?\}}")
_ABBREVIATION = re.compile(r"\*\[([^\]]+)\] ?: *(.*)")
_PRINTERS_MARK = re.compile(r"\\(page|column)(break)?(num)?\b( *\{.*\})?|\{\{(pageNumber|footnote)\b.*\}\}|:{1,9}")
_LIQUID_TAG = re.compile(r"(\{%(?:(?!%\}).)*%\} *)+|<%.*%>")
_ROLLER_FENCE = re.compile(r"(```+|~~~+) *roller", re.IGNORECASE)
_NEVER_IN_HTML = re.compile(rf"{_ROLLER_FENCE.pattern}|>[> ]*\[!|(!!!|\?\?\?\+?) \w|#+ .*\{{.*\.\w", re.IGNORECASE)
_TAG = re.compile(r"<(/?)([a-zA-Z][\w-]*)")
_DEEPEST = 80


def add_lines(md: MarkdownIt) -> None:
    md.block.ruler.before("code", "too_deep", _too_deep)
    md.block.ruler.before("code", "indented_roller", _indented_roller)
    md.block.ruler.before("fence", "marks", _marks, INTERRUPTS)
    md.block.ruler.before("fence", "block_id", _block_id)
    md.block.ruler.at("html_block", _html, {"alt": ["paragraph", "reference", "blockquote"]})


def is_element(html: str) -> bool:
    """Whether HTML starts with a real element. A placeholder such as <name> stays text, or it would be hidden."""
    return not (tag := _TAG.match(html)) or "-" in tag[2] or tag[2].lower() in _ELEMENTS


def _too_deep(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Read very deeply nested text as a paragraph, since markdown-it drops what is beyond its limit."""
    return state.level > _DEEPEST and rules_block.paragraph(state, start, end, silent)


def _indented_roller(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Read an indented `roller` fence as a fence, since nobody indents a rule to show it as code."""
    if not (state.is_code_block(start) and _ROLLER_FENCE.fullmatch(line_at(state, start))):
        return False
    outer, state.blkIndent = state.blkIndent, state.sCount[start]
    rules_block.fence(state, start, end, silent)
    state.blkIndent = outer
    return True


def _marks(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """A line that is not shown as it is: attributes, an abbreviation, a page break, or another program's tag."""
    line = line_unless_code(state, start)
    kinds = {"attributes": _ABOUT_A_BLOCK, "abbreviation": _ABBREVIATION, "unrun": _LIQUID_TAG, "": _PRINTERS_MARK}
    kind = next((kind for kind in kinds if kinds[kind].fullmatch(line)), None) if line[:1] in "{*\\:<" else None
    if kind is not None and not silent:
        state.line = start + 1
        if abbreviation := _ABBREVIATION.fullmatch(line):
            state.env.setdefault("abbreviations", {})[abbreviation[1]] = abbreviation[2]
        elif kind:
            push(state, kind, "", 0, (start, start + 1), line).info = "template"
    return kind is not None


def _block_id(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Obsidian's name for the block above."""
    line = line_unless_code(state, start)
    if found := line.startswith("^") and re.fullmatch(BLOCK_ID, line):
        push(state, "block_id", "", 0, (start, start + 1), found[1])
        state.line = start + 1
    return bool(found)


def _html(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Read a block of HTML.

    As on GitHub, HTML goes on to a blank line. But a table is taken whole, and Markdown may be meant sooner.
    """
    line = line_at(state, start)
    if not (line.startswith("<") and is_element(line) and rules_block.html_block(state, start, end, silent)):
        return False
    if silent or not (tag := _TAG.match(line)) or tag[2].lower() in ("pre", "script", "style", "textarea"):
        return True
    last, closing = state.line, f"</{tag[2].lower()}"
    if tag[0].lower() == "<table":
        last = max(last, _end_of_table(state, start, end))
    elif re.search(r"\smarkdown(=(?!.?0)|[ >])", line):  # Python-Markdown's and Jekyll's way to ask for Markdown
        last = start + 1
        state.env["has_markdown_in_html"] = True
    elif state.env.get("has_markdown_in_html"):
        last = next((at + 1 for at in range(start, last) if closing in line_at(state, at).lower()), last)
    last = next((at for at in range(start + 1, last) if _NEVER_IN_HTML.match(line_at(state, at))), last)
    state.line = last
    token = state.tokens[-1]
    token.map = [start, last]
    token.content = state.getLines(start, last, state.blkIndent, True)
    return True


def _end_of_table(state: StateBlock, start: int, end: int) -> int:
    """The line after an HTML table, or `start` if a cell has Markdown after a blank line."""
    for at in range(start, end):
        if at > start and state.isEmpty(at - 1) and line_at(state, at)[:1] not in "<":
            break
        if "</table" in line_at(state, at).lower():
            return at + 1
    return start

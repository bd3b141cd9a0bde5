"""markdown-it's tokens as a tree in which every node knows its line in the file."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from types import MappingProxyType
from typing import Any, NamedTuple

from markdown_it.token import Token

from roller.book.syntax import PARSER
from roller.book.syntax.boxes import Box
from roller.book.syntax.lines import ATTRIBUTES, BLOCK_ID
from roller.declared.inline_dice import inline_dice, wiki_words

Env = dict[str, Any]  # what markdown-it learns about a page: its link references, footnotes and abbreviations

NOT_A_HEADING = 7  # the level of any other node

_NO_ATTRIBUTES: Mapping[str, str] = MappingProxyType({})
_ATTRIBUTE = re.compile(r"""([.#])([^\s{}]+)|([\w-]+)(?:=(?:"([^"]*)"|'([^']*)'|([^\s{}]+)))?""")
_TRAILING_ATTRIBUTES = re.compile(rf"\s({ATTRIBUTES})$")
_TRAILING_CLASS = re.compile(r"\s(\{:? ?\.[a-zA-Z][\w-]* ?\})$")
_TRAILING_ID = re.compile(rf"\s{BLOCK_ID}$")
_HOMEBREWERY = re.compile(r"^(\{\{[\w,:#%-]+|\\page|\\column) *$", re.MULTILINE)
_DEEPEST_MARKUP = 40  # emphasis inside emphasis. Anything deeper stays text, since drawing it would overflow the stack


class Footnote(NamedTuple):
    """A footnote's label and its number on the page. A citation `is_repeat` if an earlier one has the same label."""

    label: str
    number: int = 0
    is_repeat: bool = False


@dataclass(slots=True, eq=False)
class PageNode:
    """A block of a page, or a piece of a sentence."""

    kind: str
    """Its markdown-it token's type, such as "paragraph", "fence" or "link"."""
    tag: str = ""
    """The HTML element that it becomes."""
    text: str = ""
    """The words of a text, the code of a fence, or the Markdown of a block that holds a sentence."""
    children: list["PageNode"] = field(default_factory=list)
    line: int = 0
    end: int = 0
    """The line after a block's last. It is 0 for a piece of a sentence."""
    attrs: Mapping[str, str] = field(default_factory=lambda: _NO_ATTRIBUTES)
    """Its HTML attributes, among them a link's `href` and a picture's `src`."""
    sentence_lines: Sequence[int] | None = None
    """The number of each line of `text`, if that is Markdown which gives the children."""
    block_id: str = ""
    """Obsidian's name for a block, without its ^."""
    block_id_line: int = 0
    """The line of that name, if it stands under the block."""
    info: str = ""
    """What follows a fence's opening backticks."""
    fence: str = ""
    """Those backticks, or tildes."""
    source: str = ""
    """A link or a picture, exactly as it was written."""
    is_tight: bool = False
    """Whether a paragraph is in a list that has no blank lines."""
    is_checked: bool | None = None
    """Whether a task is done. None for any other item."""
    has_header_row: bool = False
    """Whether a table's first row was written as its heading."""
    box: Box | None = None
    footnote: Footnote | None = None
    creature: Mapping[str, Any] | None = None
    """A stat block's properties."""

    @property
    def holds_a_sentence(self) -> bool:
        return self.kind in ("paragraph", "heading", "title", "cell", "dt")

    @property
    def has_closing_line(self) -> bool:
        """Whether a fence is closed. One that is not runs to the end of the page, or of the block that it is in."""
        content_lines = self.text.removesuffix("\n").count("\n") + 1 if self.text else 0
        return self.end - self.line > content_lines + 1

    @property
    def level(self) -> int:
        """A heading's level, from 1 to 6."""
        return int(self.tag[1]) if self.kind == "heading" else NOT_A_HEADING

    @property
    def target(self) -> str:
        """Where a link or a picture leads, as it was written."""
        return self.attrs.get("href", self.attrs.get("src", ""))

    @property
    def words(self) -> str:
        """Its text as a reader sees it, with no markup."""
        if self.kind == "code_inline":
            dice = inline_dice(self.text)
            return dice.words if dice else self.text
        if self.kind == "wiki":
            return wiki_words(self.target, self.text)
        if self.kind in ("text", "softbreak", "hardbreak"):
            return self.text or " "
        holds_blocks = self.end and not self.holds_a_sentence
        separator = " " if holds_blocks else ""
        return separator.join(child.words for child in self.children if child.kind != "image")

    def walk(self) -> Iterator["PageNode"]:
        """Every node inside it, in reading order."""
        pending = self.children[::-1]
        while pending:
            node = pending.pop()
            yield node
            pending += node.children[::-1]


def parse_blocks(text: str, numbers: Sequence[int], env: Env) -> PageNode:
    """Parses a text into blocks, and leaves their sentences unparsed. `numbers` are its lines', and one more."""
    tokens: list[Token] = []
    env["is_homebrewery"] = bool(_HOMEBREWERY.search(text))
    PARSER.block.parse(text, PARSER, env, tokens)
    stack = [PageNode("page", line=numbers[0], end=numbers[-1])]
    lines = text.split("\n")
    attributes_above = ""
    for token in tokens:
        parent = stack[-1]
        previous = parent.children[-1] if parent.children else None
        first, end = token.map or (0, 1)
        line = numbers[first]
        if token.nesting < 0:
            _finish_block(stack.pop(), stack[-1])
        elif token.type == "inline":
            parent.text = token.content
            parent.sentence_lines = numbers[first:end]
        elif token.type == "block_id":
            named = previous or parent
            named.block_id = token.content.lower()
            named.block_id_line = line
        elif token.type == "attributes" and previous and token.content.strip("{: }") == "toc":
            parent.children[-1] = PageNode("contents", line=previous.line, end=line + 1)
        elif token.type == "attributes" and previous and lines[first - 1].strip("> \t"):
            previous.attrs = _with_attributes(previous.attrs, token.content)
            previous.end = line + 1
        elif token.type == "attributes":
            attributes_above += token.content
        else:
            node = _node_of(token, line)
            node.end = numbers[max(first, end - 1)] + 1
            node.attrs = _with_attributes(node.attrs, attributes_above)
            attributes_above = ""
            parent.children.append(node)
            if token.nesting:
                stack.append(node)
    return stack[0]


def parse_inline(text: str, numbers: Sequence[int], env: Env) -> list[PageNode]:
    """Parses a sentence of Markdown. `numbers` has the number of each of its lines."""
    if text.replace(" ", "").isalnum():
        return [PageNode("text", text=text, line=numbers[0])]
    return inline_nodes(PARSER.inline.parse(text, PARSER, env, []), numbers)


def words_in(markdown: str) -> str:
    """A heading's or a title's text, without its markup."""
    return PageNode("heading", children=parse_inline(markdown, [0], {})).words


def inline_nodes(tokens: Iterable[Token], numbers: Sequence[int]) -> list[PageNode]:
    """Nests a sentence's tokens into nodes."""
    stack = [PageNode("")]
    line_breaks = 0
    depth = 0
    for token in tokens:
        siblings = stack[-1].children
        line = numbers[min(line_breaks, len(numbers) - 1)]
        line_breaks += token.meta.get("breaks", token.type.endswith("break") + token.content.count("\n"))
        is_too_deep = token.nesting and max(depth, depth + token.nesting) > _DEEPEST_MARKUP
        depth += token.nesting
        if is_too_deep:
            _append_text(siblings, token.markup, line)
        elif token.nesting < 0:
            stack.pop()
        elif token.type == "attributes" and siblings and siblings[-1].kind != "text":
            siblings[-1].attrs = _with_attributes(siblings[-1].attrs, token.content)
        elif token.type in ("text", "text_special", "attributes"):
            _append_text(siblings, token.content, line)
        else:
            node = _node_of(token, line)
            node.children = inline_nodes(token.children or (), [line])
            siblings.append(node)
            if token.nesting:
                stack.append(node)
    return stack[0].children


def _append_text(siblings: list[PageNode], text: str, line: int) -> None:
    if siblings and siblings[-1].kind == "text":
        siblings[-1].text += text
    elif text:
        siblings.append(PageNode("text", text=text, line=line))


def _node_of(token: Token, line: int) -> PageNode:
    node = PageNode(token.type.removesuffix("_open"), token.tag, token.content, line=line, is_tight=token.hidden)
    if token.attrs:
        node.attrs = {name: str(value) for name, value in token.attrs.items()}
    if node.kind in ("fence", "unrun"):
        node.info = token.info.strip()
        node.fence = token.markup
    if meta := token.meta:
        node.source = meta.get("source", "")
        node.is_checked = meta.get("checked")
        node.has_header_row = meta.get("has_header_row", False)
        node.box = meta.get("box")
    if node.kind == "footnote_reference":
        node.footnote = Footnote(meta["label"])
    elif node.kind == "footnote_ref":
        number = meta["id"] + 1
        node.footnote = Footnote(meta.get("label") or f"inline-{number}", number, bool(meta.get("subId")))
    return node


def _finish_block(node: PageNode, parent: PageNode) -> None:
    """Unwraps a callout from its quote, and takes a block's id and attributes off the end of its text."""
    if node.kind == "blockquote" and [child.kind for child in node.children] == ["box"]:
        [callout] = node.children
        callout.attrs = node.attrs
        callout.end = node.end
        parent.children[-1] = callout
    if node.kind in ("paragraph", "heading") and (block_id := _TRAILING_ID.search(node.text[-200:])):
        node.text = node.text.removesuffix(block_id[0]).rstrip()
        named = parent if parent.kind == "list_item" else node
        named.block_id = block_id[1].lower()
    pattern = _TRAILING_CLASS if node.kind in ("paragraph", "title") else _TRAILING_ATTRIBUTES
    if node.text.endswith("}") and (attributes := pattern.search(node.text)):
        node.text = node.text[: attributes.start()].rstrip().removesuffix(" " + "#" * node.level)
        node.attrs = _with_attributes(node.attrs, attributes[1])


def _with_attributes(attrs: Mapping[str, str], written: str) -> Mapping[str, str]:
    for mark, word, name, *values in _ATTRIBUTE.findall(written):
        if mark == ".":
            attrs = {**attrs, "class": f"{attrs.get('class', '')} {word}".strip()}
        elif name.lower() not in ("href", "src"):
            attrs = {**attrs, name or "id": word or "".join(values)}
    return attrs

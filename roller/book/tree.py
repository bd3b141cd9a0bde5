"""markdown-it's tokens as a tree in which every node knows its line in the file."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from types import MappingProxyType
from typing import Any

from markdown_it.token import Token

from roller.book.syntax import PARSER
from roller.book.syntax.lines import ATTRIBUTES, BLOCK_ID
from roller.declared.sentence import inline_dice, wiki_words

Env = dict[str, Any]  # what markdown-it learns about a page: its link references, footnotes and abbreviations

_NOTHING: Mapping[str, Any] = MappingProxyType({})
_ATTRIBUTE = re.compile(r"""([.#])([^\s{}]+)|([\w-]+)(?:=(?:"([^"]*)"|'([^']*)'|([^\s{}]+)))?""")
_TRAILING_ATTRIBUTES = re.compile(rf"\s({ATTRIBUTES})$")
_TRAILING_ID = re.compile(rf"\s{BLOCK_ID}$")
_BREW = re.compile(r"^(\{\{[\w,:#%-]+|\\page|\\column) *$", re.MULTILINE)


@dataclass(slots=True, eq=False)
class PageNode:
    """A block or a piece of a sentence. `kind` is its token's type, and a block ends just before the line `end`.

    `text` is the words of a text, the code of a fence, or the Markdown of a block that holds a sentence.
    """

    kind: str
    tag: str = ""
    text: str = ""
    children: list["PageNode"] = field(default_factory=list)
    line: int = 0
    end: int = 0
    attrs: Mapping[str, str] = field(default_factory=lambda: _NOTHING)
    meta: Mapping[str, Any] = field(default_factory=lambda: _NOTHING)

    @property
    def holds_a_sentence(self) -> bool:
        return self.kind in ("paragraph", "heading", "title", "cell", "dt")

    @property
    def level(self) -> int:
        """A heading's, or else a number beyond any."""
        return int(self.tag[1]) if self.kind == "heading" else 7

    @property
    def words(self) -> str:
        """As a reader sees them, with no markup."""
        if self.kind == "code_inline":
            return dice.words if (dice := inline_dice(self.text)) else self.text
        if self.kind == "wiki":
            return wiki_words(self.attrs["href"], self.text)
        if self.kind in ("text", "softbreak", "hardbreak"):
            return self.text or " "
        words = (child.words for child in self.children if child.kind != "image")
        return ("" if self.holds_a_sentence or not self.end else " ").join(words)

    def walk(self) -> Iterator["PageNode"]:
        """Everything inside it, in reading order."""
        pending = self.children[::-1]
        while pending:
            yield (node := pending.pop())
            pending += node.children[::-1]


def read_blocks(text: str, numbers: Sequence[int], env: Env) -> PageNode:
    """The blocks, with their sentences still unread. `numbers` has each line's number in the file, and one more."""
    tokens: list[Token] = []
    env["is_brew"] = bool(_BREW.search(text))
    PARSER.block.parse(text, PARSER, env, tokens)
    stack = [PageNode("page", line=numbers[0], end=numbers[-1])]
    lines, waiting = text.split("\n"), ""  # attributes may stand above their block
    for token in tokens:
        parent = stack[-1]
        first, end = token.map or (0, 1)
        line, before = numbers[first], next(reversed(parent.children), None)
        if token.nesting < 0:
            _close(stack.pop(), stack[-1])
        elif token.type == "inline":
            parent.text, parent.meta = token.content, {**parent.meta, "lines": numbers[first:end]}
        elif token.type == "block_id":
            (before or parent).meta = {**(before or parent).meta, "block_id": token.content.lower(), "id_line": line}
        elif token.type == "attributes" and before and token.content.strip("{: }") == "toc":
            parent.children[-1] = PageNode("contents", line=before.line, end=line + 1)
        elif token.type == "attributes" and before and lines[first - 1].strip("> \t"):
            before.attrs, before.end = _with_attributes(before.attrs, token.content), line + 1
        elif token.type == "attributes":
            waiting += token.content
        else:
            node = _node(token, line)
            node.end = numbers[max(first, end - 1)] + 1
            node.attrs, waiting = _with_attributes(node.attrs, waiting), ""
            parent.children.append(node)
            stack += [node] * token.nesting
    return stack[0]


def read_sentence(text: str, numbers: Sequence[int], env: Env) -> list[PageNode]:
    """`numbers` has the number of each of its lines."""
    if text.replace(" ", "").isalnum():
        return [PageNode("text", text=text, line=numbers[0])]
    return sentence_nodes(PARSER.inline.parse(text, PARSER, env, []), numbers)


def sentence_nodes(tokens: Iterable[Token], numbers: Sequence[int]) -> list[PageNode]:
    stack, breaks = [PageNode("")], 0
    for token in tokens:
        siblings, line = stack[-1].children, numbers[min(breaks, len(numbers) - 1)]
        breaks += token.meta.get("breaks", token.type.endswith("break") + token.content.count("\n"))
        if token.nesting < 0:
            stack.pop()
        elif token.type == "attributes" and siblings and siblings[-1].kind != "text":
            siblings[-1].attrs = _with_attributes(siblings[-1].attrs, token.content)
        elif token.type not in ("text", "text_special", "attributes"):
            siblings.append(node := _node(token, line))
            node.children = sentence_nodes(token.children or (), [line])
            stack += [node] * token.nesting
        elif siblings and siblings[-1].kind == "text":
            siblings[-1].text += token.content
        elif token.content:
            siblings.append(PageNode("text", text=token.content, line=line))
    return stack[0].children


def _node(token: Token, line: int) -> PageNode:
    node = PageNode(token.type.removesuffix("_open"), token.tag, token.content, line=line)
    if token.attrs:
        node.attrs = {name: str(value) for name, value in token.attrs.items()}
    if token.meta or token.hidden or token.type in ("fence", "unrun"):
        node.meta = {**token.meta, "tight": token.hidden, "info": token.info.strip(), "fence": token.markup}
    return node


def _close(node: PageNode, parent: PageNode) -> None:
    if node.kind == "blockquote" and [child.kind for child in node.children] == ["box"]:
        parent.children[-1] = node.children[0]
        node.children[0].attrs, node.children[0].end = node.attrs, node.end
    if node.kind in ("paragraph", "heading") and (named := _TRAILING_ID.search(node.text[-200:])):
        node.text = node.text.removesuffix(named[0]).rstrip()
        owner = parent if parent.kind == "list_item" else node
        owner.meta = {**owner.meta, "block_id": named[1].lower()}
    if node.kind in ("heading", "cell", "dt") and (attributes := _TRAILING_ATTRIBUTES.search(node.text)):
        node.text = node.text[: attributes.start()].rstrip().removesuffix(" " + "#" * node.level)
        node.attrs = _with_attributes(node.attrs, attributes[1])


def _with_attributes(attrs: Mapping[str, str], written: str) -> Mapping[str, str]:
    for mark, word, name, *values in _ATTRIBUTE.findall(written):
        if mark == ".":
            attrs = {**attrs, "class": f"{attrs.get('class', '')} {word}".strip()}
        elif name.lower() not in ("href", "src"):
            attrs = {**attrs, name or "id": word or "".join(values)}
    return attrs

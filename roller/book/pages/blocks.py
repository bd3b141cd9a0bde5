"""A page's `roller` blocks, and the mistakes that would leave one unread."""

import re
from collections.abc import Sequence
from contextlib import AbstractContextManager
from difflib import SequenceMatcher
from functools import cached_property
from itertools import pairwise
from typing import Any, Literal

from roller.book.diagnostics import MistakeError, mistakes_in
from roller.book.pages.fences import is_roller_block
from roller.book.pages.sentences import AddressOf, compile_block
from roller.book.pages.tree import PageNode
from roller.declared.yaml.nodes import setting_in
from roller.declared.yaml.reader import read_block
from roller.errors import RollerError, quoted

Kind = Literal["rule", "sheet", "calculator", "part"]

_KIND_BY_KEY: dict[str, Kind] = {
    "fields": "sheet",
    "moves": "sheet",
    "show": "part",
    "sheet": "sheet",
    "mechanic": "calculator",
}
_NOT_BACKTICKS = re.compile(r"(?:``|['‘’´]{3})\s*roller\s*", re.IGNORECASE)
_OUR_KEY = re.compile(r"\s*(?:roll|steps|mechanic|show|sheet):", re.IGNORECASE)
_A_WHOLE_RULE = re.compile(r"(?=.*^(roll|steps):)(?=.*^(title|name|inputs|outcomes):)(?=.*\b\d*d\d)", re.M | re.S)
_SENTENCE = re.compile(r"(?!\w+\s*:)[^\W\d]")


class Block:
    """One `roller` block of a page. `line` is that of its opening fence, and `text` what stands between the fences."""

    def __init__(self, path: str, file: str, line: int, text: str) -> None:
        self.path = path
        self.file = file
        self.line = line
        self.text = text

    @property
    def lines(self) -> range:
        """The numbers of the lines between its fences."""
        return range(self.line + 1, self.line + 2 + self.text.count("\n"))

    def located(self) -> AbstractContextManager[None]:
        """A context in which an error gains the file, and its line there."""
        return mistakes_in(self.file, self.line)

    @cached_property
    def written(self) -> Any:
        """The block's YAML, as a map."""
        with self.located():
            tree = read_block(self.text)
            if not isinstance(tree, dict):
                message = "A block must be pairs of name: value, with a space after each colon, as in roll: 2d6."
                raise RollerError(message, line=tree.line)
        return tree

    def setting(self, name: str) -> Any:
        """The value under a top-level key, or None."""
        return setting_in(self.written, name)

    @property
    def kind(self) -> Kind:
        """What the block defines. A sheet whose first line is missing or misspelt is still told apart from a rule."""
        for key, kind in _KIND_BY_KEY.items():
            if self.setting(key) is not None:
                return kind
        return "rule"

    @property
    def title(self) -> str:
        for text in map(self.setting, ("sheet", "title", "name", "roll", "mechanic", "show")):
            if text and isinstance(text, str):
                return text
        return ""

    @property
    def settings(self) -> dict[str, object]:
        """The block's YAML without a rule's examples, which only its own page needs."""
        return {key: value for key, value in self.written.items() if key.lower() != "examples"}


class CompiledBlock(Block):
    """A block whose labels and rolled texts are compiled. `address_of` resolves their links."""

    def __init__(self, block: Block, address_of: AddressOf) -> None:
        super().__init__(block.path, block.file, block.line, block.text)
        self._block = block
        self._address_of = address_of

    @cached_property
    def written(self) -> Any:
        return compile_block(self._block.written, is_sheet=self._block.kind == "sheet", address_of=self._address_of)


def check_fences(tree: PageNode, file: str, *, reject_yaml_fences: bool) -> None:
    """Raises a mistake for a block that is never closed, or that is fenced so that it would not be read."""
    nodes = [node for node in tree.walk() if node.kind in ("fence", "paragraph")]
    for position, node in enumerate(nodes):
        if node.kind == "paragraph":
            for number, line in zip(node.sentence_lines or (), node.text.splitlines(), strict=False):
                if _NOT_BACKTICKS.fullmatch(line.strip()):
                    raise MistakeError(file, number, "A block starts with three backticks. Write ```roller here.")
        elif is_roller_block(node):
            if not node.has_closing_line or _is_closed_by_a_later_block(node, nodes[position + 1 :]):
                raise MistakeError(file, node.line, f"This block is never closed. End it with a line of {node.fence}.")
        elif _is_meant_as_a_block(node, reject_yaml_fences):
            cause = f"This block is marked {quoted(node.info)}, so it would be shown as plain text."
            fix = f"Write {node.fence}roller, or {node.fence}text if it is only to be read."
            raise MistakeError(file, node.line, f"{cause} {fix}")


def _is_closed_by_a_later_block(block: PageNode, later_nodes: Sequence[PageNode]) -> bool:
    lines = block.text.splitlines()
    if any(line.startswith(block.fence) for line in lines):
        return True
    if not any(not above.strip() and _SENTENCE.match(line) for above, line in pairwise(lines)):
        return False
    next_fence = next((node for node in later_nodes if node.kind == "fence"), None)
    return next_fence is not None and not next_fence.info


def _is_meant_as_a_block(fence: PageNode, reject_yaml_fences: bool) -> bool:
    word = re.search(r"[^\W\d]+", fence.info.lower())
    if not word:
        return False
    if word[0] in ("yaml", "yml"):
        return reject_yaml_fences and bool(_A_WHOLE_RULE.match(fence.text))
    is_misspelt = SequenceMatcher(None, word[0][:20], "roller").ratio() > 0.7
    return is_misspelt and any(map(_OUR_KEY.match, fence.text.splitlines()))

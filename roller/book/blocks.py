"""A page's `roller` blocks, and the mistakes that would leave one unread."""

import re
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager
from difflib import SequenceMatcher
from functools import cached_property
from itertools import pairwise
from typing import Any, Literal

from roller.book.diagnostics import MistakeError, mistakes_in
from roller.book.tree import PageNode
from roller.declared.yaml.nodes import setting_in
from roller.declared.yaml.reader import read_block
from roller.errors import RollerError, quoted

Kind = Literal["rule", "sheet", "calculator", "part"]

_KINDS: dict[str, Kind] = {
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
        self.path, self.file, self.line, self.text = path, file, line, text

    def located(self) -> AbstractContextManager[None]:
        """A context in which a refusal gains the file, and its line there."""
        return mistakes_in(self.file, self.line)

    @cached_property
    def written(self) -> Any:
        with self.located():
            if not isinstance(tree := read_block(self.text), dict):
                message = "A block must be pairs of name: value, with a space after each colon, as in roll: 2d6."
                raise RollerError(message, line=tree.line)
        return tree

    def says(self, setting: str) -> Any:
        return setting_in(self.written, setting)

    @property
    def kind(self) -> Kind:
        """A sheet whose first line is missing or misspelt is still told apart from a rule."""
        return next((kind for key, kind in _KINDS.items() if self.says(key) is not None), "rule")

    @property
    def title(self) -> str:
        texts = map(self.says, ("sheet", "title", "name", "roll", "mechanic", "show"))
        return next((text for text in texts if text and isinstance(text, str)), "")

    @property
    def settings(self) -> dict[str, object]:
        """Without a rule's examples, which only its own page needs."""
        return {key: value for key, value in self.written.items() if key.lower() != "examples"}


def is_block(node: PageNode) -> bool:
    return node.kind == "fence" and node.meta["info"].lower() == "roller"


def blocks_in(tree: PageNode, path: str, file: str, *, minds_yaml: bool) -> Iterator[Block]:
    nodes = [node for node in tree.walk() if node.kind in ("fence", "paragraph")]
    for at, node in enumerate(nodes):
        lines, fence = node.text.splitlines(), node.meta.get("fence")
        if node.kind == "paragraph":
            for number, line in zip(node.meta.get("lines", ()), lines, strict=False):
                if _NOT_BACKTICKS.fullmatch(line.strip()):
                    raise MistakeError(file, number, "A block starts with three backticks. Write ```roller here.")
        elif is_block(node):
            if node.end - node.line < node.text.count("\n") + 2 or _runs_on(lines, str(fence), nodes[at + 1 :]):
                raise MistakeError(file, node.line, f"This block is never closed. End it with a line of {fence}.")
            yield Block(path, file, node.line, node.text.removesuffix("\n"))
        elif _is_meant_as_a_block(info := node.meta["info"], node.text, minds_yaml):
            advice = f"Write {fence}roller, or {fence}text if it is only to be read."
            raise MistakeError(
                file, node.line, f"This block is marked {quoted(info)}, so it would be shown as plain text. {advice}"
            )


def _runs_on(body: Sequence[str], fence: str, after: Sequence[PageNode]) -> bool:
    """Whether what seems to close this block really belongs to a later one."""
    if any(line.startswith(fence) for line in body):
        return True
    has_prose = any(not above.strip() and _SENTENCE.match(line) for above, line in pairwise(body))
    following = next((node for node in after if node.kind == "fence"), None) if has_prose else None
    return following is not None and not following.meta["info"]


def _is_meant_as_a_block(info: str, text: str, minds_yaml: bool) -> bool:
    word = re.search(r"[^\W\d]+", info.lower())
    if word and word[0] in ("yaml", "yml"):
        return minds_yaml and bool(_A_WHOLE_RULE.match(text))
    is_misspelt = word is not None and SequenceMatcher(None, word[0][:20], "roller").ratio() > 0.7
    return is_misspelt and any(map(_OUR_KEY.match, text.splitlines()))

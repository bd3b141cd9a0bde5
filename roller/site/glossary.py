"""A game's glossary, which gives its words their hover text on the game's other pages."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from types import MappingProxyType

from roller.book.pages.tree import PageNode

_WORD = re.compile(r"\w+")


class Glossary:
    """Terms and their meanings, which can be found in a text.

    Terms are kept under their first word, so that a long glossary costs a page no more than a short one.
    """

    def __init__(self, meanings: Mapping[str, str] = MappingProxyType({})) -> None:
        self.meanings = meanings
        self._starting_with: dict[str, list[str]] = {}
        for term in sorted(meanings, key=len, reverse=True):
            if first := _WORD.match(term):
                self._starting_with.setdefault(first[0], []).append(term)

    def split(self, text: str) -> Iterator[tuple[str, str]]:
        """The text in pieces, each with its meaning if it is a term."""
        if not self.meanings:
            yield text, ""
            return
        done = 0
        for word in _WORD.finditer(text):
            if word.start() < done:
                continue
            for term in self._starting_with.get(word[0], ()):
                end = word.start() + len(term)
                if text.startswith(term, word.start()) and not _WORD.match(text, end):
                    yield text[done : word.start()], ""
                    yield term, self.meanings[term]
                    done = end
                    break
        yield text[done:], ""


def read_glossary(page: PageNode) -> Glossary:
    """Collect the terms that a glossary page defines."""
    meanings: dict[str, str] = {}
    for parent in (page, *page.walk()):
        for terms, meaning in _definitions(parent):
            words = " ".join(meaning.split()).lstrip("-–—:. ")
            meanings |= {term: words for term in terms.strip(" .:").split(", ") if len(term) > 1 and words}
    return Glossary(meanings)


def _definitions(parent: PageNode) -> Iterator[tuple[str, str]]:
    """A definition list, a heading and its first paragraph, a row of two cells, or lines that open in bold."""
    for node, after in pairwise(parent.children):
        if (node.kind, after.kind) == ("dt", "dd") or (1 < node.level < 7 and _is_prose(after)):
            yield node.words, after.words
    if parent.kind == "table":
        rows = parent.children[1:] if parent.has_header_row else parent.children
        yield from ((row.children[0].words, row.children[1].words) for row in rows if len(row.children) == 2)
    elif parent.kind == "paragraph":
        nodes = parent.children
        starts = [at for at, node in enumerate(nodes) if _opens_a_line(nodes, at) and node.kind == "strong"]
        for start, end in pairwise([*starts, len(nodes)]):
            yield nodes[start].words, "".join(node.words for node in nodes[start + 1 : end])


def _is_prose(node: PageNode) -> bool:
    return node.kind == "paragraph" and bool(node.children) and node.children[0].kind != "strong"


def _opens_a_line(nodes: Sequence[PageNode], at: int) -> bool:
    return at == 0 or nodes[at - 1].kind.endswith("break")

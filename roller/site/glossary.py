"""A game's glossary as Markdown abbreviations, which give its words their hover text on the game's other pages."""

import re

from roller.declared.front_matter import front_matter
from roller.declared.sentence import plain_text

_SHAPES = (
    r"^([^\s#].*)\n\n?: +(.+(?:\n {2,}\S.*)*)",  # a definition list
    r"^(?:[-*+] +)?\*\*(.+?)[.:]?\*\* *[-–—:.]? *(\S.*(?:\n *[^\s*+#-].*)*)",  # **Term**: meaning
    r"^#{2,6} +(.+)\n+(?!.*\n\n?: )([^\s*+#|`>-].*(?:\n[^\s#].*)*)",  # a heading and its first paragraph
    r"^\| *([^|\n]*\w[^|\n]*)\|([^|\n]+)\| *$(?!\n[|: -]+$)",  # a row of two cells
)


def abbreviations(glossary: str) -> str:
    body, meanings = front_matter(glossary).body, {}
    for shape in reversed(_SHAPES):
        for terms, meaning in re.findall(shape, body, re.MULTILINE):
            meanings.update(dict.fromkeys(_plain(terms).split(", "), _plain(meaning)))
    usable = (term for term in meanings if re.fullmatch(r"\w[^\[\]\\]+", term))
    return "".join(f"\n*[{term}]: {meanings[term]}" for term in usable)


def _plain(markdown: str) -> str:
    return plain_text(" ".join(markdown.split()))

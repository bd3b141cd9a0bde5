"""Keeps words in braces, as in "The {Colour} {Beast}", which attr_list would take for attributes and hide."""

import re
from xml.etree.ElementTree import Element

from markdown.treeprocessors import Treeprocessor
from markdown.util import ETX, STX, AtomicString

_OPENS_WORDS = re.compile(r"\{(?=\w[^{}=#]*\})")
_ESCAPED = f"{STX}{ord('{')}{ETX}"


class WordsInBraces(Treeprocessor):
    """Attributes still work with a space, colon, dot or # after the brace, or an = inside."""

    def run(self, root: Element) -> None:
        for element in root.iter():
            if "{" in (element.text or "") and not isinstance(element.text, AtomicString):
                element.text = _OPENS_WORDS.sub(_ESCAPED, element.text or "")
            if "{" in (element.tail or "") and element.tag not in ("a", "img"):  # [Map](map.pdf){download}
                element.tail = _OPENS_WORDS.sub(_ESCAPED, element.tail or "")

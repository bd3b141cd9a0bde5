"""Everything that touches Python-Markdown while one page is drawn."""

import re
from collections.abc import Callable, Mapping
from xml.etree.ElementTree import Element, SubElement

from markdown import Markdown
from markdown.util import ETX, STX, AtomicString

MARKER = re.compile(f"{STX}roller:(\\d+){ETX}")

_ADDRESSES = {"a": "href", "img": "src"}
# Python-Markdown's own stand-ins, which it turns back once it has looked for markup.
_ESCAPES = {ord(mark): f"{STX}{ord(mark)}{ETX}" for mark in "\\`*_[]<>{}"} | {ord("&"): f"{STX}38{ETX}amp;"}
_ADDS_BLOCKS = re.compile(r"pymdownx\.(tabbed|arithmatex|blocks)")
_BUILT_IN_PATTERNS = len(Markdown().inlinePatterns)


class Canvas:
    """Adds text, HTML and links to the element tree that Python-Markdown finishes.

    The site's own extensions, such as emoji or tabs, still see the words, and the blocks that they know.
    """

    def __init__(self, md: Markdown) -> None:
        self.md = md
        self.embeds = 0
        self.aliases: list[tuple[Element, list[str]]] = []
        self._drawings: list[Callable[[Element], None]] = []
        self._addresses: list[tuple[Element, str]] = []
        self._has_delegated = False

    def marker(self, draw: Callable[[Element], None]) -> str:
        """A line of Markdown. Where it stands, `draw` is called with the element that it is in."""
        self._drawings.append(draw)
        return f"{STX}roller:{len(self._drawings) - 1}{ETX}"

    def draw(self, marker: str, parent: Element) -> None:
        self._drawings[int(marker.strip(f"\n{STX}roller:{ETX}"))](parent)

    def text(self, parent: Element, words: str) -> None:
        _append(parent, words.translate(_ESCAPES))

    def html(self, parent: Element, html: str) -> None:
        _append(parent, self.md.htmlStash.store(html))

    def html_block(self, parent: Element, html: str) -> None:
        """Add a block of raw HTML. Its tags need not pair up, since Markdown may stand between two such blocks."""
        self.html(SubElement(parent, "p"), f"<!---->{html}" if not re.match(r"<div\b", html) else html)

    def code(self, parent: Element, code: str, attrs: Mapping[str, str]) -> None:
        SubElement(parent, "code", dict(attrs)).text = AtomicString(code.replace("&", "&amp;"))

    def link_element(self, parent: Element, tag: str, address: str, attrs: Mapping[str, str]) -> Element:
        """Add a link or picture whose address is set later, by `restore_addresses`.

        The book has resolved the address already, so MkDocs must not check it again.
        """
        element = SubElement(parent, tag, {**attrs, _ADDRESSES[tag]: ""})
        self._addresses.append((element, address))
        return element

    def restore_addresses(self, _: Element) -> None:
        for element, address in self._addresses:
            element.set(_ADDRESSES[element.tag], address)

    def add_aliases(self, root: Element) -> None:
        """Give elements their extra anchors.

        The heading Arms & Armour keeps our `#arms-armour`, and answers to GitHub's `#arms--armour` too.
        """
        taken = {element.get("id") for element in root.iter()} if self.aliases else set()
        for element, names in self.aliases:
            for name in (name for name in names if name and name not in taken):
                taken.add(name)
                anchor = Element("span", {"id": name, "class": "r-anchor"})
                element.insert(0, anchor)
                anchor.tail, element.text = element.text, None

    def delegate_block(self, parent: Element, markdown: str) -> bool:
        """Lets an extension of the site's own draw a block that it claims."""
        processors = (each for each in self.md.parser.blockprocessors if _ADDS_BLOCKS.match(type(each).__module__))
        if not any(each.test(parent, markdown) for each in processors):
            return False
        self._has_delegated = True
        self.md.parser.parseBlocks(parent, [markdown])
        return True

    def highlighted(self, parent: Element, fence: str, info: str, code: str) -> bool:
        """Lets the site's own extension draw a fence, if it has one."""
        fences = self.md.preprocessors["fenced_code_block"] if "fenced_code_block" in self.md.preprocessors else None  # noqa: SIM401
        if not type(fences).__module__.startswith("pymdownx.") and "hilite" not in self.md.treeprocessors:
            return False
        drawn = "".join(fences.run([fence + info, *code.splitlines(), fence])).strip() if fences else ""
        if not drawn.startswith(STX):
            return False
        SubElement(parent, "p").text = drawn
        return True

    def finish(self) -> None:
        """Turn off Python-Markdown's inline pass if no extension needs it, since it would be half of a build."""
        if len(self.md.inlinePatterns) == _BUILT_IN_PATTERNS and not self._has_delegated:
            self.md.treeprocessors.deregister("inline", strict=False)


def _append(parent: Element, text: str) -> None:
    if len(parent):
        parent[-1].tail = (parent[-1].tail or "") + text
    else:
        parent.text = (parent.text or "") + text

"""More places for a link to land: Obsidian's `^block-ids`, and every heading under GitHub's spelling."""

import html
from collections.abc import Iterator, Sequence
from typing import Any
from xml.etree.ElementTree import Element

from markdown.treeprocessors import Treeprocessor

from roller.declared.names import GitHubAnchors
from roller.declared.prose import BLOCK_ID

_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")


class BlockIds(Treeprocessor):
    """An id ends the text that it names, or stands alone after a list or a quote."""

    def run(self, root: Element) -> None:
        for parent, element in [(each, child) for each in root.iter() for child in each]:
            text = element.text or ""
            if element.tag not in ("p", "li", *_HEADINGS) or "^" not in text or not (named := BLOCK_ID.search(text)):
                continue
            element.text, identity = text[: named.start()].rstrip(), f"^{named[1].lower()}"
            at = list(parent).index(element)
            if not element.text and element.tag == "p" and at and not parent[at - 1].get("id"):
                parent.remove(element)
                element = parent[at - 1]
            if element.tag in _HEADINGS:
                element.append(_anchor(identity))
            else:
                element.set("id", identity)


class HeadingAliases(Treeprocessor):
    """The heading Arms & Armour keeps our `#arms-armour`, and answers to GitHub's `#arms--armour` too."""

    def run(self, root: Element) -> None:
        by_id = {element.get("id"): element for element in root.iter()}
        anchors = GitHubAnchors()
        for token in _in_order(getattr(self.md, "toc_tokens", [])):
            alias = anchors.of(html.unescape(token["name"]))
            if alias and alias not in by_id and (heading := by_id.get(token["id"])) is not None:
                by_id[alias] = anchor = _anchor(alias)
                heading.insert(0, anchor)
                anchor.tail, heading.text = heading.text, None


def _in_order(tokens: Sequence[Any]) -> Iterator[Any]:
    for token in tokens:
        yield token
        yield from _in_order(token["children"])


def _anchor(identity: str) -> Element:
    return Element("span", {"id": identity, "class": "r-anchor"})

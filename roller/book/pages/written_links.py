"""Every link that a page's file holds: in its sentences, its HTML, its properties and its fences."""

import html
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from enum import Enum, auto
from typing import NamedTuple

from roller.book.pages.blocks import Block
from roller.book.pages.front_matter import Properties
from roller.book.pages.properties import as_markdown
from roller.book.pages.sentences import LABEL_KEYS, SHEET_SOURCE_KEYS
from roller.book.pages.tree import Env, PageNode, parse_inline
from roller.declared.inline_dice import inline_dice
from roller.errors import RollerError

PRIVATE_TARGET = "(private)"  # stands in for something private that a sheet or a query names
HTML_ADDRESS = re.compile(
    r"""((?:\s(?:src|href|poster|data|srcset)=["']?|url\(["']?))((?<=["'])[^"'<>]+|[^\s"'<>()]+)["']?""", re.IGNORECASE
)

_HTML_TAG = re.compile(r"<[^<>]+>")


class Place(Enum):
    """Where in a page a link is written."""

    SENTENCE = auto()
    HTML = auto()
    LABEL = auto()  # of a rule's outcome
    SHEET_SOURCE = auto()  # where a sheet takes entries from, or a table that it rolls
    DICE = auto()  # a code span that rolls a table
    UNRUN = auto()  # code for another program
    OTHER = auto()  # a property, a link's definition, or any other text of a block


class WrittenLink(NamedTuple):
    """A link, picture or embed. `source` is all of it as written, and `words` its text, if it has any of its own."""

    place: Place
    target: str
    line: int
    source: str
    words: str = ""
    is_wiki: bool = False
    is_embed: bool = False


def links_in_nodes(nodes: Iterable[PageNode], place: Place = Place.SENTENCE) -> Iterator[WrittenLink]:
    """The links in these nodes, and in all that they hold."""
    for top in nodes:
        for node in (top, *top.walk()):
            if node.kind in ("wiki", "embed"):
                yield WrittenLink(place, node.target, node.line, node.source, node.text, True, node.kind == "embed")
            elif node.kind in ("link", "image"):
                words = _label_in(node.source)
                yield WrittenLink(place, node.target, node.line, node.source, words, False, node.kind == "image")
            elif node.kind.startswith("html"):
                yield from _links_in_html(node)
            elif node.kind == "code_inline" and (dice := inline_dice(node.text)) and dice.table:
                yield WrittenLink(Place.DICE, dice.table, node.line, node.source, is_wiki=True)
            elif node.kind in ("unrun", "unrun_inline"):
                for line in node.text.split("\n"):
                    yield from _links_in_text(line.replace("`", " "), node.line, Place.UNRUN)


def links_in_properties(properties: Properties) -> Iterator[WrittenLink]:
    for entry in properties.entries:
        if "[" in entry.text or "<" in entry.text:
            yield from _links_in_text(as_markdown(entry.value), entry.line, Place.OTHER)


def links_in_definitions(env: Env) -> Iterator[WrittenLink]:
    """The addresses in lines such as `[mill]: Mill.md`."""
    for definition in env.get("references", {}).values():
        yield WrittenLink(Place.OTHER, definition["href"], 0, "")


def links_in_block(block: Block) -> Iterator[WrittenLink]:
    """The links in a block's keys and values. A block that cannot be read has none: its mistake stops the build."""
    if "[" not in block.text and "<" not in block.text:
        return
    with suppress(RollerError):
        for keys, text, line in _texts_in(block.written, ()):
            place = Place.OTHER
            if block.kind == "rule" and keys and keys[0] in LABEL_KEYS:
                place = Place.LABEL
            elif block.kind == "sheet" and "sample" not in keys and set(keys[-3:]).intersection(SHEET_SOURCE_KEYS):
                place = Place.OTHER if keys[-1] in ("hint", "label") else Place.SHEET_SOURCE
            yield from _links_in_text(text, block.line + line, place)


def _texts_in(value: object, keys: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], str, int]]:
    """Each text in a YAML tree, with the keys that lead to it and its line."""
    line = getattr(value, "line", 0)
    match value:
        case dict():
            for key, inner in value.items():
                yield from _texts_in(key, keys)
                yield from _texts_in(inner, (*keys, key.lower()))
        case [[str(target)]]:  # a [[link]] with no quotes around it
            yield keys, f"[[{target}]]", line
        case list():
            for inner in value:
                yield from _texts_in(inner, keys)
        case str():
            yield keys, value, line


def _links_in_text(markdown: str, line: int, place: Place) -> Iterator[WrittenLink]:
    if "[" not in markdown and "<" not in markdown:
        return
    for link in links_in_nodes(parse_inline(markdown, [line], {}), place):
        is_only_text = link.place is Place.HTML  # nothing draws the HTML in a value
        yield link._replace(place=Place.OTHER if is_only_text else place)


def _links_in_html(node: PageNode) -> Iterator[WrittenLink]:
    for found in HTML_ADDRESS.finditer(node.text):
        source = "" if found[1].lower().startswith("url") else found[0]
        tag = _HTML_TAG.match(node.text, max(0, node.text.rfind("<", 0, found.start())))
        if source and tag and tag[0].lower().startswith("<img"):
            source = tag[0]
        yield WrittenLink(Place.HTML, html.unescape(found[2]), node.line, source, is_embed=True)


def _label_in(source: str) -> str:
    """The Markdown between a link's square brackets."""
    inside = source.removeprefix("!")[1:]
    for label_end in ("](" if source.endswith(")") else "][", "]"):
        if label_end in inside:
            return inside.rpartition(label_end)[0]
    return ""

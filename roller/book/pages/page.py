"""One Markdown file, parsed once: its front matter, its tree, and the places in it that a link can name."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

from roller.book.diagnostics import Cause, Note
from roller.book.layout import stem_of
from roller.book.pages.blocks import Block
from roller.book.pages.fences import description_of, is_roller_block, language_of
from roller.book.pages.front_matter import Properties, split_front_matter
from roller.book.pages.numbered_text import NumberedText
from roller.book.pages.properties import PageProperties
from roller.book.pages.stat_block import base_name_of, extended, stat_block, written_values
from roller.book.pages.titles import heading_slug, letters, names_the_page, title_from_name
from roller.book.pages.tree import NOT_A_HEADING, Env, Footnote, PageNode, inline_nodes, parse_blocks, parse_inline
from roller.book.pages.written_links import (
    WrittenLink,
    links_in_block,
    links_in_definitions,
    links_in_nodes,
    links_in_properties,
)
from roller.declared.names import GitHubAnchors, UniqueNames, rule_anchor
from roller.declared.yaml.reader import MAX_CHARACTERS
from roller.errors import RollerError

_GENERIC_TITLE = re.compile(r"home|index|readme|welcome|main|start( here)?|(table of )?contents|introduction", re.I)
_HTML_ID = re.compile(r"""<[^<>]*\s(?:id|name)=["']?([^\s"'<>]+)""")
_MAY_HAVE_BLOCKS = re.compile(r"(?:```|~~~)\s*roller", re.IGNORECASE)
_CONTROL_CHARACTERS = "\x00\x01\x02\x03\ufeff"


class PageText(NamedTuple):
    """A page's Markdown. In an edition that shows secrets, `secret_lines` has the numbers of their lines."""

    front: NumberedText
    body: NumberedText
    secret_lines: frozenset[int] = frozenset()

    @classmethod
    def of(cls, source: str) -> "PageText":
        """Splits a file's text, with any kind of line ending."""
        text = source.replace("\r\n", "\n").replace("\r", "\n")
        for character in _CONTROL_CHARACTERS:
            text = text.replace(character, "")
        return cls(*split_front_matter(NumberedText.starting_at(1, text)))

    @property
    def may_have_blocks(self) -> bool:
        """A quick test that spares parsing a page with no `roller` block."""
        return bool(_MAY_HAVE_BLOCKS.search(self.body.text))


class Heading(NamedTuple):
    """One heading of a page. `anchor` is its id in the built page, and `github` the other id that it answers to."""

    node: PageNode
    parent: PageNode
    anchor: str
    github: str

    @property
    def section(self) -> list[PageNode]:
        """The heading, and all up to the next one of its level or above."""
        nodes = [self.node]
        for node in self.parent.children[self.parent.children.index(self.node) + 1 :]:
            if node.level <= self.node.level:
                break
            nodes.append(node)
        return nodes


class Page:
    """One Markdown file. `file` is what a message calls it. Each part is worked out when it is first wanted.

    `base_creatures` has, as JSON, the values of the creatures that its stat blocks are based on, by name.
    """

    def __init__(self, path: str, file: str, text: PageText, base_creatures: str = "") -> None:
        self._base_creatures = base_creatures
        self.path = path
        self.file = file
        self.text = text
        self.front = Properties(text.front)

    @property
    def tree(self) -> PageNode:
        """Its blocks and their sentences, with the footnotes moved to the end."""
        return self._parsed.tree

    @property
    def outline(self) -> PageNode:
        """Its `tree`, for a reader of blocks alone: their sentences may not have been parsed yet."""
        has_footnotes = bool(self._outline.footnotes)  # the sentences say which of those are shown
        return self.tree if has_footnotes else self._outline.tree

    @property
    def properties(self) -> PageProperties:
        return self._parsed.properties

    @property
    def abbreviations(self) -> dict[str, str]:
        return self._parsed.env.get("abbreviations", {})

    @cached_property
    def _outline(self) -> "_PageParser":
        base_creatures = json.loads(self._base_creatures) if self._base_creatures else {}
        return _PageParser(self.text.body, PageProperties(self.path, self.front), base_creatures)

    @cached_property
    def _parsed(self) -> "_PageParser":
        self._outline.parse_sentences()
        return self._outline

    @property
    def written_creatures(self) -> list[dict[str, Any]]:
        """The values of its stat blocks, as they are written."""
        return self._outline.written_creatures if "statblock" in self.text.body.text.lower() else []

    @cached_property
    def blocks(self) -> list[Block]:
        """Its `roller` blocks."""
        if not self.text.may_have_blocks:
            return []
        fences = filter(is_roller_block, self.outline.walk())
        return [Block(self.path, self.file, fence.line, fence.text.removesuffix("\n")) for fence in fences]

    @cached_property
    def links(self) -> list[WrittenLink]:
        """Every link that is written in it, whether or not it is shown."""
        return [
            *links_in_nodes(self.tree.children),
            *links_in_properties(self.front),
            *links_in_definitions(self._parsed.env),
            *(link for block in self.blocks for link in links_in_block(block)),
        ]

    @cached_property
    def headings(self) -> list[Heading]:
        parents = (self.tree, *self.tree.walk())
        found = [(node, parent) for parent in parents for node in parent.children if node.kind == "heading"]
        found.sort(key=lambda pair: pair[0].line)
        ours = UniqueNames(["", *(node.attrs.get("id", "") for node, _ in found)], first_number=1, separator="_")
        github = GitHubAnchors()
        headings = []
        # Repeated names are numbered in this order, and a public heading must have the same anchor in every edition.
        for node, parent in sorted(found, key=lambda pair: pair[0].line in self.text.secret_lines):
            anchor = node.attrs.get("id") or ours.unique(heading_slug(node.words))
            headings.append(Heading(node, parent, anchor, github.next_anchor(node.words)))
        return sorted(headings, key=lambda heading: heading.node.line)

    @cached_property
    def nodes_by_id(self) -> dict[str, PageNode]:
        """The blocks and spans that have an id of their own. Obsidian's start with ^."""
        nodes: dict[str, PageNode] = {}
        for node in self.tree.walk():
            if node.kind.startswith("html"):
                nodes |= dict.fromkeys(_HTML_ID.findall(node.text), node)
            elif node.attrs.get("id"):
                nodes[node.attrs["id"]] = node
            if node.block_id:
                nodes[f"^{node.block_id}"] = node
            if node.kind == "footnote" and node.footnote:
                nodes[f"fn:{node.footnote.label}"] = node
        return nodes

    @cached_property
    def _headings_by_name(self) -> dict[str, Heading]:
        """Each heading by its anchors, and by their letters alone, since each program drops other punctuation."""
        names = [(name, heading) for heading in self.headings[::-1] for name in (heading.github, heading.anchor)]
        return {letters(name): heading for name, heading in names if letters(name)} | dict(names)

    def heading(self, fragment: str) -> Heading | None:
        """The heading that a link's fragment names."""
        return self._headings_by_name.get(fragment) or self._headings_by_name.get(letters(fragment))

    def heading_under(self, names: Sequence[str]) -> Heading | None:
        """The heading that a link such as [[Page#Crypt#Loot]] names, in which each is under the one before."""
        candidates = self.headings
        found = None
        for name in names:
            found = next((each for each in candidates if letters(each.node.words) == letters(name)), None)
            if not found:
                return None
            section = found.section
            candidates = [each for each in candidates if section[0].line < each.node.line < section[-1].end]
        return found

    def anchor_for(self, fragment: str) -> str | None:
        """The id in the built page that a link's fragment names, "" for the top, or None if there is no such place."""
        if not fragment or fragment == "top":
            return ""
        if fragment.startswith("^"):
            return fragment.lower() if fragment.lower() in self.nodes_by_id else None
        if fragment in self.nodes_by_id:
            return fragment
        if heading := self.heading(fragment):
            if fragment == heading.anchor:
                return fragment
            return heading.node.attrs.get("id") or heading.github or heading.anchor
        if fragment.startswith("table-"):  # not checked, since tables that link to each other would wait for ever
            return fragment
        for block in self.blocks:
            with suppress(RollerError):  # reported where the block is drawn
                # A sheet or a part of the site has ids of its own.
                if block.kind != "rule" or fragment.startswith(rule_anchor(block.title)):
                    return fragment
        return None

    @cached_property
    def title_heading(self) -> PageNode | None:
        """The first heading, if it is the title. Of several at the top level, the first may be only a chapter."""
        blocks = self.tree.children
        headings = [node for node in blocks if node.level < NOT_A_HEADING]
        if not headings or headings[0].level != 1 or not headings[0].words.strip():
            return None
        first, *others = (node for node in headings if node.level == 1)
        if not others or names_the_page(first.words, self.front.text("title") or stem_of(self.path)):
            return first
        only_introduces = blocks.index(others[0]) == blocks.index(first) + 1
        return first if only_introduces and not self.front.text("title") else None

    @cached_property
    def title(self) -> str:
        name = re.sub(r"(^|/)(index|README)$", "", self.path.rpartition(".")[0]) or "Home"
        return self.front.text("title") or self._heading_title or title_from_name(name)

    @property
    def title_for_its_folder(self) -> str:
        """Its title, unless that only says that it is the front page."""
        for title in (self._heading_title, self.front.text("title")):
            if title and not _GENERIC_TITLE.fullmatch(title.strip(" !🏠")):
                return title
        return ""

    @property
    def _heading_title(self) -> str:
        return " ".join(self.title_heading.words.split()) if self.title_heading else ""

    def notes(self) -> Iterator[Note]:
        """What is wrong with its front matter."""
        for line in self.front.unreadable_lines():
            advice = "Write name: value or name: [one, two], and quote text that has a colon or starts with a symbol."
            yield Note(Cause.FRONT_MATTER, self.path, line, f"The front matter cannot be read here. {advice}")
        for entry in self.front.entries:
            if entry.is_too_long:
                message = f"This property is cut short, since the limit is {MAX_CHARACTERS:,} characters. Shorten it."
                yield Note(Cause.FRONT_MATTER, self.path, entry.line, message)


class _PageParser:
    """Parses a page's body into its `tree`: the blocks at once, and the rest in `parse_sentences`.

    That also finds the `properties` in its text, and fills the `env`.
    """

    def __init__(self, body: NumberedText, properties: PageProperties, base_creatures: dict[str, Any]) -> None:
        self.properties = properties
        self.written_creatures: list[dict[str, Any]] = []
        self._base_creatures = base_creatures
        self.env: Env = {}
        self.tree = parse_blocks(body.text, body.numbers, self.env)
        self._sentences: list[PageNode] = []
        self.footnotes = self._take_out_footnotes()

    def parse_sentences(self) -> None:
        """Finishes the tree. Call it once."""
        self._parse_sentences_in(self.tree)
        self._append_cited_footnotes()
        for sentence in self._sentences:
            self.properties.fill(sentence)

    def _take_out_footnotes(self) -> dict[str, PageNode]:
        definitions: dict[str, PageNode] = {}
        for parent in [self.tree, *self.tree.walk()]:
            if parent.children:
                definitions |= {node.footnote.label: node for node in parent.children if node.footnote}
                parent.children = [self._interpreted(node) for node in parent.children if not node.footnote]
        return definitions

    def _interpreted(self, node: PageNode) -> PageNode:
        """A stat block in place of its fence. A fence for another program becomes the kind "unrun"."""
        if node.kind != "fence":
            return node
        if language_of(node) == "statblock":
            values = written_values(node, self.properties.front)
            self.written_creatures.append(values)
            if creature := stat_block(node, extended(self._base_creatures.get(base_name_of(values), {}), values)):
                return creature
        if description_of(node):
            node.kind = "unrun"
        return node

    def _parse_sentences_in(self, parent: PageNode) -> None:
        for node in [node for node in parent.walk() if node.sentence_lines is not None]:
            text = self.properties.with_fields_shown(node.text) if node.kind in ("paragraph", "cell") else node.text
            node.children = parse_inline(text, node.sentence_lines or [node.line], self.env)
            self._sentences.append(node)

    def _append_cited_footnotes(self) -> None:
        cited = self.env.get("footnotes", {}).get("list", {})
        line = self.tree.end - 1
        number = 0
        while number < len(cited):  # a footnote may cite another
            label = cited[number].get("label")
            if label:
                children = self.footnotes[label].children
            else:
                words = inline_nodes(cited[number].get("tokens", ()), [line])
                children = [PageNode("paragraph", "p", children=words, line=line)]
            number += 1
            footnote = Footnote(label or f"inline-{number}", number)
            node = PageNode("footnote", "li", children=children, line=line, end=line, footnote=footnote)
            self._parse_sentences_in(node)
            self.tree.children.append(node)


read_page = lru_cache(maxsize=10_000)(Page)  # `mkdocs serve` reads every page again after each edit

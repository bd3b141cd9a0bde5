"""One Markdown file, read once: its front matter, its tree, and the places in it that a link can name."""

import re
from collections.abc import Iterator
from enum import Enum, auto
from functools import cached_property, lru_cache
from typing import NamedTuple
from unicodedata import normalize

from roller.book.blocks import Block, blocks_in
from roller.book.diagnostics import Cause, Note
from roller.book.front_matter import split_front_matter
from roller.book.privacy.comments import Published, as_written, without_comments
from roller.book.privacy.marks import PrivacyMarks, marks_of
from roller.book.privacy.secrets import sounds_secret, without_secrets
from roller.book.properties import PageProperties
from roller.book.stat_block import stat_block
from roller.book.tree import Env, PageNode, read_blocks, read_sentence, sentence_nodes
from roller.declared.names import GitHubAnchors, Namesakes

PAGE_ENDINGS = (".md", ".markdown", ".mdown", ".mkdn", ".mkd")
# Fences that another program would run, by what each is called.
UNRUN = {
    "dataview": "A Dataview query",
    "dataviewjs": "A Dataview script",
    "datacore(js|jsx|ts|tsx)": "A Datacore script",
    "query|tasks|base|folder-overview|ccard": "An Obsidian query",
    "leaflet|zoommap|text-mapper|mapview": "An interactive map",
    "encounter(-table)?": "An encounter for Initiative Tracker",
    "statblock": "A creature from the Fantasy Statblocks bestiary",
    r"button|meta-bind[\w-]*|js-engine|calendarium|chart|chronos|timeline[\w-]*|aat-vertical|table-of-contents|toc"
    r"|custom-frames|iron-vault[\w-]*|audio-player": "A block for an Obsidian plugin",
    "metadata|template": "A tag for another site builder",
}
_NO_TITLE = re.compile(r"home|index|readme|welcome|main|start( here)?|(table of )?contents|introduction", re.IGNORECASE)
_HTML_ID = re.compile(r"""<[^<>]*\s(?:id|name)=["']?([^\s"'<>]+)""")
_CONTROLS = dict.fromkeys([0, 1, 2, 3, 0xFEFF])


class Audience(Enum):
    PLAYERS = auto()  # nothing private
    HOST = auto()  # secrets, but no comments
    OWNER = auto()  # as it is written: a page of a site that is not ours to change


class Heading(NamedTuple):
    """One heading of a page.

    `anchor` is its id in the built page, and `github` the other spelling that it answers to.
    """

    node: PageNode
    parent: PageNode
    anchor: str
    github: str

    @property
    def section(self) -> list[PageNode]:
        """The heading, and all up to the next that is as high."""
        nodes = self.parent.children[self.parent.children.index(self.node) :]
        return nodes[: next((at for at, node in enumerate(nodes) if at and node.level <= self.node.level), None)]


class Page:
    """One Markdown file, read. `file` is what a message calls it. Each part is worked out when it is first wanted."""

    def __init__(self, path: str, file: str, source: str, audience: Audience) -> None:
        self.path, self.file, self.audience = path, file, audience
        self.source = re.sub("\r\n?", "\n", source).translate(_CONTROLS)
        self.front, self._body, self._first_line = split_front_matter(self.source)
        self.properties = PageProperties(path, self.front)
        self.env: Env = {}

    @property
    def first_line_of_text(self) -> int:
        return self._first_line + len(self._body) - len(self._body.lstrip("\n"))

    @cached_property
    def marks(self) -> PrivacyMarks:
        marks = marks_of(self.front)
        is_tagged = re.search("#(private|gm-only)", self._body, re.IGNORECASE) and self.published.has_private_tag
        return marks._replace(is_private=True) if is_tagged else marks

    @cached_property
    def published(self) -> Published:
        if self.audience is Audience.OWNER:
            return as_written(self._body, self._first_line)
        text = without_comments(self._body, self._first_line)
        return without_secrets(text) if self.audience is Audience.PLAYERS else text

    @cached_property
    def tree(self) -> PageNode:
        """Footnotes are moved to its end."""
        root = read_blocks(self.published.text, self.published.numbers, self.env)
        footnotes: dict[str, PageNode] = {}
        for parent in [root, *root.walk()]:
            footnotes |= {node.meta["label"]: node for node in parent.children if node.kind == "footnote_reference"}
            parent.children = [self._shown(node) for node in parent.children if node.kind != "footnote_reference"]
        sentences = self._read_sentences(root)
        cited = self.env.get("footnotes", {}).get("list", {})
        while (number := sum(node.kind == "footnote" for node in root.children) if cited else 0) < len(cited):
            label, line = cited[number].get("label"), root.end - 1
            words = PageNode(
                "paragraph", "p", children=sentence_nodes(cited[number].get("tokens", ()), [line]), line=line
            )
            note = PageNode(
                "footnote", "li", children=footnotes[label].children if label else [words], line=line, end=line
            )
            note.meta = {"number": number, "label": label or f"inline-{number + 1}"}
            sentences += self._read_sentences(note)
            root.children.append(note)
        for sentence in sentences:
            self.properties.fill(sentence)
        return root

    def _shown(self, node: PageNode) -> PageNode:
        info = node.meta["info"].lower() if node.kind == "fence" else ""
        if info == "statblock" and (creature := stat_block(node, self.front)):
            return creature
        if info and any(re.fullmatch(names, info) for names in UNRUN):
            node.kind = "unrun"
        return node

    def _read_sentences(self, parent: PageNode) -> list[PageNode]:
        sentences = [node for node in parent.walk() if "lines" in node.meta]
        for node in sentences:
            text = self.properties.with_fields_shown(node.text) if node.kind in ("paragraph", "cell") else node.text
            node.children = read_sentence(text, node.meta["lines"] or [node.line], self.env)
        return sentences

    @cached_property
    def blocks(self) -> list[Block]:
        """Its `roller` blocks. Raises a slip that would leave one unread."""
        if not re.search("```|~~~|roller", self._body):
            return []
        return list(blocks_in(self.tree, self.path, self.file, minds_yaml=self.audience is not Audience.OWNER))

    @cached_property
    def headings(self) -> list[Heading]:
        found = [
            (node, parent) for parent in (self.tree, *self.tree.walk()) for node in parent.children if node.level < 7
        ]
        found.sort(key=lambda pair: pair[0].line)
        ours = Namesakes(["", *(node.attrs.get("id", "") for node, _ in found)], second=1, joint="_")
        github = GitHubAnchors()
        return [
            Heading(node, parent, node.attrs.get("id") or ours.unique(_slug(node.words)), github.of(node.words))
            for node, parent in found
        ]

    @cached_property
    def named(self) -> dict[str, PageNode]:
        """The blocks and spans that have an id of their own. Obsidian's start with ^."""
        named: dict[str, PageNode] = {}
        for node in self.tree.walk():
            names = _HTML_ID.findall(node.text) if node.kind.startswith("html") else [node.attrs.get("id")]
            names += [f"^{node.meta['block_id']}"] if "block_id" in node.meta else []
            names += [f"fn:{node.meta['label']}"] if node.kind == "footnote" else []
            named |= {name: node for name in names if name}
        return named

    @cached_property
    def _headings_by_name(self) -> dict[str, Heading]:
        """Each program drops other punctuation to make an anchor, so failing an exact name, letters are compared."""
        names = [(name, heading) for heading in self.headings[::-1] for name in (heading.github, heading.anchor)]
        return {letters(name): heading for name, heading in names if letters(name)} | dict(names)

    def heading(self, fragment: str) -> Heading | None:
        return self._headings_by_name.get(fragment) or self._headings_by_name.get(letters(fragment))

    def has_cut(self, fragment: str) -> bool:
        """Whether a heading or an id that is not here was in a private part."""
        return bool(letters(fragment)) and any(letters(fragment) in letters(part) for part in self.published.cut)

    @cached_property
    def title_heading(self) -> PageNode | None:
        """The first heading, if it is the title. Of several at the top level, the first may be only a chapter."""
        tops = [node for node in self.tree.children if node.level == 1]
        if (
            not tops
            or tops[0] is not next(node for node in self.tree.children if node.level < 7)
            or not tops[0].words.strip()
        ):
            return None
        first, stem = letters(tops[0].words), self.path.rpartition("/")[2].rpartition(".")[0]
        name = letters(self.front.text("title") or stem).lstrip("0123456789")
        is_named_so = name in first or first in name or name in ("index", "readme")
        only_introduces = len(tops) > 1 and self.tree.children.index(tops[1]) == self.tree.children.index(tops[0]) + 1
        return tops[0] if len(tops) == 1 or is_named_so or (only_introduces and not self.front.text("title")) else None

    @cached_property
    def title(self) -> str:
        heading = self.title_heading and " ".join(self.title_heading.words.split())
        name = re.sub(r"(^|/)(index|README)$", "", self.path.rpartition(".")[0]) or "Home"
        return self.front.text("title") or heading or words_of(name)

    @property
    def title_for_its_folder(self) -> str:
        """Empty if it only says that it is the front page."""
        titles = (" ".join(self.title_heading.words.split()) if self.title_heading else "", self.front.text("title"))
        return next((title for title in titles if title and not _NO_TITLE.fullmatch(title.strip(" !🏠"))), "")

    def notes(self) -> Iterator[Note]:
        """Ask last, because front matter is found unreadable as it is used."""
        for line in sorted(self.front.unreadable):
            advice = "Write name: value or name: [one, two], and quote text that has a colon or starts with a symbol."
            yield Note(Cause.FRONT_MATTER, self.path, line, f"The front matter cannot be read here. {advice}")
        if line := self.published.open_comment:
            message = "This comment is never closed, so the rest of the page is kept back. End it with %% or -->."
            yield Note(Cause.OPEN_COMMENT, self.path, line, message)
        for heading in self.headings if self.audience is Audience.PLAYERS else ():
            if sounds_secret(words := heading.node.words):
                message = f'"{words}" is published. To keep that section back, put {{.secret}} after its heading.'
                yield Note(Cause.UNMARKED_SECRET, self.path, heading.node.line, message)


read_page = lru_cache(maxsize=5000)(Page)  # `mkdocs serve` reads every page again after each edit


def words_of(path: str) -> str:
    """A title from the name of a file or a folder."""
    name = re.sub("[-_]+", " ", path.rpartition("/")[2]).strip()
    return name.capitalize() if name.islower() else name


def letters(text: str) -> str:
    return re.sub(r"[\W_]", "", normalize("NFKD", text)).casefold()


def _slug(heading: str) -> str:
    """As Python-Markdown makes it."""
    plain = normalize("NFKD", heading).encode("ascii", "ignore").decode()
    return re.sub(r"[-\s]+", "-", re.sub(r"[^\w\s-]", "", plain).strip().lower())

"""The one index of a book's names: which file, heading or table a link means, and whether it may be followed."""

import re
from functools import cache, partial
from typing import Literal, NamedTuple
from urllib.parse import quote, unquote

from roller.book.file_finder import FileFinder, beside
from roller.book.page import PAGE_ENDINGS, Page
from roller.book.tables.grid import grids_in
from roller.book.tables.reading import Table, tables_of
from roller.book.tree import PageNode
from roller.book.vault import Vault
from roller.declared.names import rule_anchor
from roller.declared.sentence import WIKI_LINK, Span, inline_dice, wiki_words
from roller.declared.table.rollable import Destination, RollableTable

PICTURE = re.compile(r"\.(png|jpe?g|gif|svg|webp|avif|bmp)$", re.IGNORECASE)
_ELSEWHERE = re.compile(r"[a-z][a-z0-9+.-]*:(?! )|//", re.IGNORECASE)
_LIQUID = re.compile(r"""\{\{\s*(?:site\.\w+|["'](.*?)["'][\w |]*)\s*\}\}|\{%\s*link\s+(.*?)\s*%\}""")
_IN_A_SENTENCE = re.compile(
    rf"`(?P<code>[^`\n]+)`|(?<!\\){WIKI_LINK}|(?<!\\)(?P<picture>!?)\[(?P<words>[^\[\]]*)\]\(<?(?P<target>[^()<>]*)>?\)"
)
_LONGEST_INTRODUCTION = 2  # paragraphs between a heading and the table that it stands for
_MOST_REDIRECTS = 5


class Link(NamedTuple):
    """Where a link leads. `anchor` is an id in the page at `path`, or with no such id, what was written.

    For a link that leads elsewhere, `path` is its whole address. For no file, it is where one would be.
    """

    state: Literal["found", "elsewhere", "private", "no file", "no anchor"]
    path: str = ""
    anchor: str = ""
    query: str = ""

    @property
    def has_file(self) -> bool:
        return self.state in ("found", "no anchor")

    @property
    def is_page(self) -> bool:
        return self.has_file and self.path.endswith(PAGE_ENDINGS)


class Index:
    def __init__(self, vault: Vault) -> None:
        self.vault = vault
        self.tables_in = cache(self._tables_in)
        self.files = FileFinder(vault)

    def follow(self, target: str, here: str, *, wiki: bool = False, redirects: int = 0) -> Link:
        """As in Obsidian, letter case and .md are optional, and a name or an alias alone will do.

        Of several files, a link means the one in its own game, and a wiki link the nearest.
        """
        if not wiki and _ELSEWHERE.match(target):
            return Link("elsewhere", target)
        written, _, fragment = re.sub(r"#?\^", "#^", target, count=1).partition("#")
        written, _, query = (written, "", "") if wiki else written.partition("?")
        name, fragment = (
            _as_file(unquote(written).strip().replace("\\", "/")),
            unquote(fragment).rpartition("#")[2].strip(),
        )
        if not (path := self.files.find(name, here, wiki) if name else here):
            return Link("no file", beside(name, here))
        if path != here and not self.vault.is_published(path):
            return Link("private")
        if not path.endswith(PAGE_ENDINGS):
            return Link("found", path, fragment, query)
        page = self.vault.page(path)
        if path != here and redirects < _MOST_REDIRECTS and (moved := self.redirect(page, redirects + 1)):
            return moved
        if (anchor := self._anchor(page, fragment)) is not None:
            return Link("found", path, anchor, query)
        return Link("private") if page.has_cut(fragment) else Link("no anchor", path, fragment, query)

    def of_node(self, node: PageNode, here: str) -> Link:
        target = node.attrs.get("href", node.attrs.get("src", ""))
        return self.follow(target, here, wiki=node.kind in ("wiki", "embed"))

    def redirect(self, page: Page, redirects: int = 0) -> Link | None:
        """Where a page with Jekyll's `redirect_to` has moved."""
        target = next(iter(page.front.words("redirect_to")), "")
        link = target and self.follow(target.strip("[]"), page.path, wiki=target.startswith("[["), redirects=redirects)
        return (
            link if link and (link.path != page.path if link.has_file else re.match("https?://", link.path)) else None
        )

    def _anchor(self, page: Page, fragment: str) -> str | None:
        """None if the page has no such place."""
        if not fragment or fragment == "top":
            return ""
        if fragment.startswith("^"):
            return fragment.lower() if fragment.lower() in page.named else None
        if fragment in page.named:
            return fragment
        if heading := page.heading(fragment):
            return (
                fragment
                if fragment == heading.anchor
                else heading.node.attrs.get("id") or heading.github or heading.anchor
            )
        if fragment.startswith("table-"):  # not checked, since a table's own links would then wait for each other
            return fragment
        # What a part of the site or a sheet draws has ids of its own.
        ids = (rule_anchor(block.title) if block.kind == "rule" else "" for block in page.blocks)
        return fragment if any(map(fragment.startswith, ids)) else None

    def nodes_at(self, link: Link) -> list[PageNode]:
        """The page, the section or the block that a found link names."""
        page = self.vault.page(link.path)
        if not link.anchor:
            return [node for node in page.tree.children if node.kind != "footnote"]
        node = page.named.get(link.anchor)
        heading = (
            next((each for each in page.headings if each.node is node), None) if node else page.heading(link.anchor)
        )
        return heading.section if heading else [node] if node else []

    def tables(self, path: str) -> list[Table]:
        return self.tables_in(self.vault.page(path))

    def _tables_in(self, page: Page) -> list[Table]:
        """Able to follow their links."""
        tables = tables_of(grids_in(page.tree, partial(self.without_private_links, here=page.path)))
        for mechanic in (each for table in tables for each in table.rollables):
            mechanic.follow = partial(self.destination, page.path)
        return tables

    def table_at(self, link: Link, *, insisting: bool = False) -> RollableTable | None:
        """A heading stands for a table close under it, and a page for one that is nearly all it holds.

        With `insisting`, the first table there will do.
        """
        if link.state != "found" or not link.is_page or not (tables := self.tables(link.path)):
            return None
        for table in tables:
            for mechanic in table.rollables if insisting else table.mechanics:
                if link.anchor in (f"^{table.grid.block_id}", mechanic.anchor):
                    return mechanic
        if link.anchor.startswith("^") or not any(table.mechanics for table in tables):
            return None
        nodes = self.nodes_at(link)
        end = next((node.line for node in nodes[1:] if link.anchor and node.kind == "heading"), 10**9)
        inside = [
            each
            for each in tables
            if each.mechanics and nodes and nodes[0].line <= each.grid.line < min(end, nodes[-1].end)
        ]
        if not inside or insisting:
            return inside[0].mechanics[0] if inside else None
        grid = inside[0].grid
        paragraphs = (each for node in nodes for each in (node, *node.walk()) if each.kind == "paragraph")
        around = [
            each for each in paragraphs if each.line < grid.line or (not link.anchor and each.line >= grid.node.end)
        ]
        alone = len(inside) == len(inside[0].mechanics) == 1 and not inside[0].mechanics[0].written.get("at_random")
        return inside[0].mechanics[0] if alone and len(around) <= _LONGEST_INTRODUCTION else None

    def address(self, path: str, anchor: str = "") -> str:
        """From the site's root. Without a site, a table can only be on the page that is open."""
        page = f"/{quote(self.vault.address(path))}" if self.vault.has_site else ""
        return page + (f"#{anchor}" if anchor else "")

    def destination(self, here: str, span: Span) -> Destination:
        """Where a link in a table's cell or a rule's label leads."""
        link = self.follow(span.text, here, wiki=span.kind != "link")
        if not link.has_file:
            return Destination(link.path if link.state == "elsewhere" else "")
        if table := self.table_at(link, insisting=span.kind == "dice"):
            return Destination(self.address(link.path, table.anchor), lambda: table)
        return Destination(self.address(link.path, link.anchor if link.state == "found" else ""))

    def links_in(self, sentence: str, here: str) -> list[tuple[re.Match[str], str, Link]]:
        """Each with its match and its words."""
        links = []
        for found in _IN_A_SENTENCE.finditer(sentence):
            if found["page"]:
                words = "" if found["embed"] else wiki_words(found["page"], found["alias"])
                links.append((found, words, self.follow(found["page"], here, wiki=True)))
            elif found["target"] is not None:
                links.append((found, "" if found["picture"] else found["words"], self.follow(found["target"], here)))
            elif (dice := inline_dice(found["code"])) and dice.table:
                links.append((found, dice.words, self.follow(dice.table, here, wiki=True)))
        return links

    def without_private_links(self, sentence: str, here: str) -> str:
        """For text that reaches the browser as Markdown, where even a file's name would give something away."""
        for found, words, link in reversed(self.links_in(sentence, here)):
            if link.state == "private":
                sentence = sentence[: found.start()] + words + sentence[found.end() :]
        return sentence


def _as_file(name: str) -> str:
    """A Jekyll site links to a page by its address, as in {{ site.baseurl }}/rules/ or rules.html."""
    return _LIQUID.sub(lambda tag: f"/{(tag[1] or tag[2]).lstrip('/')}" if tag[1] or tag[2] else "", name)

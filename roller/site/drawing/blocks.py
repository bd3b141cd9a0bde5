"""Draws a page's blocks, and those of the pages that it embeds."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import groupby
from xml.etree.ElementTree import Element, SubElement

from roller.book.diagnostics import Cause
from roller.book.entries.list_block import is_list_block
from roller.book.linking.index import Link
from roller.book.pages.fences import is_base_file, is_roller_block
from roller.book.pages.page import Page, PageText
from roller.book.pages.tree import PageNode
from roller.book.syntax.boxes import Box
from roller.book.tables.reading import Table
from roller.site.drawing.canvas import Canvas
from roller.site.drawing.secrets import SECRET_BOX, SECRET_LINE, add_class, has_own_attributes, is_secret_block
from roller.site.drawing.sentences import SentenceDrawer
from roller.site.drawing.tables import TableDrawer
from roller.site.page import PageContext
from roller.site.parts.blocks import block_content
from roller.site.parts.lists import base_file_html, foreign_fence_html
from roller.views.markup import Html, h

DEEPEST_EMBED = 4
MOST_EMBEDS = 500  # on one page

# A callout that Material has no colour for takes that of the most similar one.
_CALLOUT_ALIASES = {
    "abstract": ("summary", "tldr"),
    "danger": ("caution", "error"),
    "failure": ("fail", "missing"),
    "info": ("todo",),
    "question": ("help", "faq"),
    "quote": ("cite",),
    "success": ("check", "done"),
    "tip": ("hint", "important"),
    "warning": ("attention",),
}


class BlockDrawer:
    """Turns a page's blocks into HTML. `trail` has the embeds that lead here, each as its page and anchor."""

    def __init__(self, canvas: Canvas, page: PageContext, trail: Sequence[tuple[str, str]] = ()) -> None:
        self.canvas = canvas
        self.page = page
        self.trail = trail
        self.index = page.book.index
        source = page.source
        self.blocks = {block.line: block for block in page.book.blocks(source)}
        self.headings = {heading.node: heading for heading in source.headings}
        self.tables = self.index.tables_in(source)
        self._tables_at: dict[PageNode, list[Table]] = {}
        for table in self.tables:
            self._tables_at.setdefault(table.grid.node, []).append(table)
        self.sentences = SentenceDrawer(canvas, page, is_embedded=bool(trail))
        self.table_drawer = TableDrawer(self.sentences)
        self._is_in_a_secret = False

    def draw_page(self, parent: Element) -> None:
        """Draw the whole page: its title, any redirect and facts, its blocks, and then its footnotes."""
        source, nodes = self.page.source, self.page.source.tree.children
        tops = sum(node.level == 1 for node in nodes)
        has_title = source.title_heading or tops == 1 or re.search(r"<h1\b", source.text.body.text)
        if not has_title and not source.front.flag("printed"):
            self.canvas.text(SubElement(parent, "h1", id="top"), source.title)
        opening = nodes.index(source.title_heading) + 1 if source.title_heading else 0
        self.draw_all(nodes[:opening], parent)
        self._redirect(parent)
        self._facts(parent)
        self.draw_all([node for node in nodes[opening:] if node.kind != "footnote"], parent)
        if footnotes := [node for node in nodes if node.kind == "footnote"]:
            box = SubElement(parent, "div", {"class": "footnote"})
            SubElement(box, "hr")
            self.draw_all(footnotes, SubElement(box, "ol"))
        self.canvas.finish()

    def _redirect(self, parent: Element) -> None:
        if (link := self.index.redirect(self.page.source)) and (address := self.sentences.address(link)):
            words = self.page.book.vault.page(link.path).title if link.is_page else link.path
            go = None if self.page.printed else h("meta", http_equiv="refresh", content=f"0; url={address}")
            self.canvas.html_block(
                parent, h("div", go, h("p", "This page has moved to ", h("a", words, href=address), "."))
            )

    def _facts(self, parent: Element) -> None:
        if (game := self.page.game) and (facts := list(self.page.source.properties.facts(game.facts))):
            holder = SubElement(parent, "dl", {"class": "r-facts"})
            for at in range(0, len(facts), 2):
                self.draw_all(facts[at : at + 2], SubElement(holder, "div"))

    def draw_all(self, nodes: Sequence[PageNode], parent: Element) -> None:
        """Draw blocks. In the GM's edition, each run of secret ones goes in a box that says so."""
        secret_lines = self.page.source.text.secret_lines
        if not secret_lines or self._is_in_a_secret:
            self._draw_each(nodes, parent)
            return
        for is_secret, run in groupby(nodes, partial(is_secret_block, lines=secret_lines)):
            self._is_in_a_secret = is_secret
            if is_secret and parent.tag in ("ul", "ol", "dl"):  # which can hold no box
                first_new = len(parent)
                self._draw_each(list(run), parent)
                for item in parent[first_new:]:
                    add_class(item, SECRET_LINE)
            else:
                self._draw_each(list(run), SubElement(parent, "div", {"class": SECRET_BOX}) if is_secret else parent)
            self._is_in_a_secret = False

    def _draw_each(self, nodes: Sequence[PageNode], parent: Element) -> None:
        """Draw blocks with their attributes. Embedded ones get no ids, which stay with their own page."""
        for node in nodes:
            element = self._draw(node, parent)
            if element is None:
                continue
            element.attrib |= {name: value for name, value in node.attrs.items() if name not in ("class", "id")}
            if "class" in node.attrs:
                add_class(element, node.attrs["class"])
            if self.trail:
                continue
            if "id" in node.attrs:
                element.set("id", node.attrs["id"])
            if block_id := node.block_id:
                if node.kind == "heading" or "id" in node.attrs:
                    self.canvas.aliases.append((element, [f"^{block_id}"]))
                else:
                    element.set("id", f"^{block_id}")

    def _draw(self, node: PageNode, parent: Element) -> Element | None:
        """Draw one block, and return the element that takes its attributes, if any."""
        tables = self._tables_at.get(node, ())
        if node.kind == "paragraph":
            return self._paragraph(node, parent)
        if node.kind == "heading":
            return self._heading(node, parent)
        if node.box:
            return self._box(node, node.box, parent)
        if node.kind == "table":
            return self.table_drawer.draw(tables[0], parent) if tables else None
        if node.kind == "html_block":
            if html := re.sub(r"(?s)<!--.*?-->", "", self.table_drawer.in_html(node, tables)).strip():
                self.canvas.html_block(parent, html)
        elif is_roller_block(node):
            self._roller_block(node, parent)
        elif node.kind in ("fence", "code_block"):
            self._code(node, parent)
        elif node.kind == "unrun":
            self.canvas.html_block(parent, foreign_fence_html(node, self.page))
        elif node.kind == "contents":
            SubElement(parent, "p").text = None if self.trail else "[TOC]"
        else:
            return self._ordinary_block(node, self.table_drawer.holder(tables[0], parent) if tables else parent)
        return None

    def _ordinary_block(self, node: PageNode, parent: Element) -> Element:
        """Draw a block that needs only its own tag, such as a list, an item, a quote or a footnote."""
        element = SubElement(parent, node.tag)
        if node.is_checked is not None:
            self.canvas.html(element, h("input", type="checkbox", disabled=True, checked=node.is_checked))
            self.canvas.text(element, " ")
        if node.holds_a_sentence:
            self.sentences.draw(node.children, element)
        else:
            self.draw_all(node.children, element)
        if node.footnote:
            element.set("id", f"fn:{node.footnote.label}")
            last = element[-1] if len(element) and element[-1].tag == "p" else element
            back = {"class": "footnote-backref", "title": "Back to the text"}
            self.canvas.link_element(last, "a", f"#fnref:{node.footnote.label}", back).text = "↩"
        return element

    def _paragraph(self, node: PageNode, parent: Element) -> Element | None:
        """Draw a paragraph. An embedded page is a block of its own, so it splits the paragraph that it is in."""
        if node.text == "[TOC]":
            return self._draw(PageNode("contents"), parent)
        if node.text and self.canvas.delegate_block(parent, node.text):
            return None
        element = None
        for link, run in groupby(node.children, self._embedded):
            nodes = list(run)
            if link:
                for embed in nodes:
                    self._embed(embed, link, parent)
            elif any(each.text.strip() or each.kind not in ("text", "softbreak", "hardbreak") for each in nodes):
                is_bare = node.is_tight and not (has_own_attributes(node) or node.block_id)
                element = None if is_bare else SubElement(parent, "p")
                self.sentences.draw(nodes, parent if element is None else element)
        return element

    def _heading(self, node: PageNode, parent: Element) -> Element:
        """Draw a heading. An embedded one, or a box's title, is kept out of the table of contents."""
        heading = self.headings.get(node)
        box = heading.parent.box if heading else None
        if self.trail or (box is not None and (node.level == 1 or "infobox" in box.kinds)):  # no part of the contents
            element = SubElement(parent, "p", {"class": "r-inner-heading", "role": "heading", "aria-level": "3"})
        else:
            element = SubElement(parent, node.tag)
        if heading and not self.trail:
            if self.page.source.text.secret_lines:  # Python-Markdown would number repeated names from the top
                element.set("id", heading.anchor)
            self.canvas.aliases.append((element, [heading.anchor, heading.github]))
        self.sentences.draw(node.children, element, no_buttons=True)
        return element

    def _box(self, node: PageNode, box: Box, parent: Element) -> Element | None:
        """Draw a callout, a folding box, a tab or a plain wrapper."""
        kinds, folds, is_bare, tab = box
        title = None
        body = node.children
        if body and body[0].kind == "title":
            title, *body = body
        if tab and self.canvas.delegate_block(parent, f"{tab}\n    {self.canvas.marker(partial(self.draw_all, body))}"):
            return None
        styled_as = [kind for kind, aliases in _CALLOUT_ALIASES.items() if set(aliases) & set(kinds)]
        classes = [*kinds, *styled_as]
        if not folds and not is_bare:
            classes.insert(0, "admonition")
        element = SubElement(parent, "details" if folds else "div", {"class": " ".join(classes)})
        if folds == "open":
            element.set("open", "open")
        if title:
            top = SubElement(element, "summary") if folds else SubElement(element, "p", {"class": "admonition-title"})
            self.sentences.draw(title.children, top, no_buttons=bool(folds))
        self.draw_all(body, element)
        return element

    def _code(self, node: PageNode, parent: Element) -> None:
        info = node.info
        if node.kind == "code_block" or not self.canvas.highlighted(parent, node.fence, info, node.text):
            language = {"class": f"language-{info.split()[0]}"} if info else {}
            self.canvas.code(SubElement(parent, "pre", {"class": "highlight"}), node.text, language)

    def _roller_block(self, node: PageNode, parent: Element) -> None:
        block = self.blocks[node.line]
        if self.trail and block.kind in ("sheet", "part") and not is_list_block(block):
            return  # each belongs to its own page, which the embed links to
        content = block_content(block, self.page, "embedded-" if self.trail else "")
        if isinstance(content, Html):
            self.canvas.html_block(parent, h("div", content))
        elif content:
            source = Page(self.page.path, block.file, PageText.of(content))
            BlockDrawer(self.canvas, replace(self.page, source=source), self.trail).draw_all(
                source.tree.children, parent
            )

    def _embedded(self, node: PageNode) -> Link | None:
        """The page, section, block or base that a node shows in place."""
        if node.kind != "embed":
            return None
        link = self.index.follow_node(node, self.page.path)
        if link.has_file and is_base_file(link.path):
            return link
        return link if link.state == "found" and link.is_page and self.index.nodes_at(link) else None

    def _embed(self, node: PageNode, link: Link, parent: Element) -> None:
        """Draw part of another page in place, or only a link if it would loop or pass a limit."""
        if is_base_file(link.path):
            self.canvas.html_block(parent, base_file_html(link, node.line, self.page))
            return
        source = self.page.book.vault.page(link.path)
        trail = [*self.trail, (link.path, link.anchor)]
        nodes = self.index.nodes_at(link)
        self.canvas.embeds += 1
        holds_itself = link.path == self.page.path and nodes[0].line <= node.line < nodes[-1].end
        if holds_itself or trail[-1] in self.trail or len(trail) > DEEPEST_EMBED or self.canvas.embeds > MOST_EMBEDS:
            limits = f"An embed cannot hold itself, embeds go {DEEPEST_EMBED} deep, and a page takes {MOST_EMBEDS}."
            self.page.warn(Cause.EMBED, node.line, f"This is shown as a link. {limits}")
            self.sentences.draw([node], SubElement(parent, "p"))
            return
        box = SubElement(parent, "section", {"class": "r-embed"})
        vault = self.page.book.vault
        if link.path != self.page.path and not vault.is_public(link.path):
            add_class(box, SECRET_BOX)
        if not self.trail:
            box.set("data-search-exclude", "true")
        drawer = BlockDrawer(self.canvas, replace(self.page, source=source), trail)
        drawer.draw_all(nodes, SubElement(box, "ul") if nodes[0].kind == "list_item" else box)
        origin = self.canvas.link_element(
            SubElement(box, "p", {"class": "r-origin"}), "a", drawer.sentences.address(link), {}
        )
        self.canvas.text(origin, f"From {source.title}")

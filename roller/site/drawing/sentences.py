"""Draws the words, links, pictures and HTML of a sentence."""

import html
import re
from collections.abc import Sequence
from urllib.parse import quote
from xml.etree.ElementTree import Element, SubElement

from roller.book.linking.addresses import PICTURE, is_web_address
from roller.book.linking.index import Link
from roller.book.pages.fences import is_base_file
from roller.book.pages.tree import Footnote, PageNode
from roller.book.pages.written_links import HTML_ADDRESS
from roller.declared.inline_dice import wiki_words
from roller.site.drawing.canvas import Canvas
from roller.site.drawing.dice import code_span_html
from roller.site.glossary import Glossary
from roller.site.page import PageContext
from roller.views.markup import Html, h
from roller.views.sentence import inline_button, with_plain_dice

_SIZE = re.compile(r"(\d{1,4})(?:x\d{1,4})?")
_PLACES = ("left", "right", "center")
_NO_NUMBER = ("softbreak", "hardbreak", "html_inline", "text")
_SIDES_AT_THE_START = re.compile(r"[dwt]\d\S*", re.IGNORECASE)
_UNFINISHED_ROLL = re.compile(r"\b\d*[dwt]\d+(?: ?[-+−×*] ?[\dd]+)*(?: ?[+−×*] ?|-)$", re.IGNORECASE)
_PLAYERS = {"audio": (".mp3", ".wav", ".m4a", ".ogg", ".flac"), "video": (".mp4", ".webm", ".ogv", ".mov")}
_NO_BUTTONS = r"a|button|code|kbd|pre|script|style|summary|svg|textarea|th|h[1-6]|option|label"
_HTML_PIECES = re.compile(rf"<({_NO_BUTTONS})\b.*?(?:</\1\s*>|$)|<[^<>]*>|&#?\w+;|([^<&]+)", re.IGNORECASE | re.DOTALL)
_IN_AN_ADDRESS = "%/:?#[]@!$&'()*+,;=^~"


class SentenceDrawer:
    """Turns a sentence's nodes into HTML.

    It `is_embedded` where its page is shown inside another, and then leaves every id to that one.
    """

    def __init__(self, canvas: Canvas, page: PageContext, *, is_embedded: bool) -> None:
        self.canvas = canvas
        self.page = page
        self.index = page.book.index
        self.is_embedded = is_embedded
        game = page.game
        own_terms = page.source.abbreviations
        self.taps_dice = bool(game and game.taps_dice) and not page.printed
        self.keeps_line_breaks = page.book.vault.files.keeps_line_breaks(page.path)
        self.glossary = Glossary({**page.glossary.meanings, **own_terms}) if own_terms else page.glossary

    def draw(self, nodes: Sequence[PageNode], parent: Element, *, no_buttons: bool = False) -> None:
        """Draw inline nodes. Headings and a link's words use `no_buttons`, so that their dice stay text."""
        open_tags = 0
        for at, node in enumerate(nodes):
            skips_buttons = no_buttons or open_tags > 0
            if node.kind == "text":
                follows_markup = at > 0 and nodes[at - 1].kind not in _NO_NUMBER
                precedes_markup = at + 1 < len(nodes) and nodes[at + 1].kind not in _NO_NUMBER
                self._text_between(node.text, parent, follows_markup, precedes_markup, no_buttons=skips_buttons)
            elif node.kind == "softbreak" and not self.keeps_line_breaks:
                self.canvas.text(parent, "\n")
            elif node.kind == "html_inline":
                if tag := re.match(rf"<(/?)({_NO_BUTTONS})\b", node.text, re.IGNORECASE):
                    open_tags += -1 if tag[1] else 1
                self.canvas.html(parent, self.raw(node.text))
            elif node.kind == "code_inline":
                self._code(node, parent)
            elif node.kind == "unrun_inline":
                self.canvas.html(parent, h("span.r-unrun", "…", title="Another program works this out"))
            elif node.footnote:
                self._footnote(node.footnote, parent)
            elif node.kind == "image" or (
                node.kind == "embed" and PICTURE.search(node.attrs["href"].partition("#")[0])
            ):
                self._picture(node, parent)
            elif node.kind in ("link", "wiki", "embed"):
                self._link(node, parent, no_buttons=skips_buttons)
            else:
                inner = SubElement(parent, "del" if node.tag == "s" else node.tag, dict(node.attrs))
                self.draw(node.children, inner, no_buttons=skips_buttons)

    def _text_between(
        self, text: str, parent: Element, follows_markup: bool, precedes_markup: bool, *, no_buttons: bool
    ) -> None:
        """Draw text beside markup. In **4**d6 or 2d6 + **3**, a button on the dice alone would roll too little."""
        sides = _SIDES_AT_THE_START.match(text) if follows_markup else None
        start = sides.end() if sides else 0
        unfinished = _UNFINISHED_ROLL.search(text, max(start, len(text) - 40)) if precedes_markup else None
        end = unfinished.start() if unfinished else len(text)
        for piece, is_plain in ((text[:start], True), (text[start:end], no_buttons), (text[end:], True)):
            if piece:
                self._text(piece, parent, no_buttons=is_plain)

    def _text(self, text: str, parent: Element, *, no_buttons: bool) -> None:
        pieces = with_plain_dice(text) if self.taps_dice and not no_buttons else [text]
        for piece in pieces:
            if isinstance(piece, Html):
                self.canvas.html(parent, piece)
                continue
            terms = [(piece, "")] if no_buttons or self.page.printed else self.glossary.split(piece)
            for words, meaning in terms:
                self.canvas.text(SubElement(parent, "abbr", title=meaning) if meaning else parent, words)

    def _code(self, node: PageNode, parent: Element) -> None:
        if (drawn := code_span_html(node.text.strip(), self.page, lambda: node.line)) is None:
            self.canvas.code(parent, node.text, node.attrs)
        else:
            self.canvas.html(parent, drawn)

    def _footnote(self, footnote: Footnote, parent: Element) -> None:
        label, number, again = footnote
        suffix = self.page.unique("-") if again or self.is_embedded else ""
        mark = SubElement(parent, "sup", id=f"fnref{suffix}:{label}")
        address = self.address(Link("found", self.page.path, f"fn:{label}"))
        self.canvas.link_element(mark, "a", address, {"class": "footnote-ref"}).text = str(number)

    def _picture(self, node: PageNode, parent: Element) -> None:
        """Draw a picture, with any width or side given after a bar. One that is missing leaves its description."""
        link = self.index.follow_node(node, self.page.path)
        written = node.text if node.kind == "embed" else "".join(child.words for child in node.children)
        has_options = node.kind == "embed" or "|" in written
        descriptions = []
        options = {}
        for part in map(str.strip, written.split("|")):
            if has_options and (size := _SIZE.fullmatch(part)):
                options["width"] = size[1]
            elif has_options and part.lower() in _PLACES:
                options["class"] = f"r-{part.lower()}"
            else:
                descriptions.append(part)
        words = " ".join(descriptions).strip() or node.attrs.get("href", "")
        if address := self.address(link):
            attrs = {**options, **node.attrs, "alt": node.attrs.get("alt") or words}
            attrs.pop("href", None)
            self.canvas.link_element(parent, "img", address, attrs)
        else:
            self.canvas.text(parent, words)

    def _link(self, node: PageNode, parent: Element, *, no_buttons: bool) -> None:
        """Draw a link or a media player. A link to a rollable table gains a Roll button."""
        link = self.index.follow_node(node, self.page.path)
        address = self.address(link)
        if node.kind == "embed":
            player = next((tag for tag in _PLAYERS if link.path.lower().endswith(_PLAYERS[tag])), "")
            if player and address:
                self.canvas.html(parent, h(player, controls=True, preload="none", src=address))
                return
        inner = self.canvas.link_element(parent, "a", address, node.attrs) if address else parent
        if node.kind == "link":
            self.draw(node.children, inner, no_buttons=True)
        else:
            self.canvas.text(inner, wiki_words(node.attrs["href"], node.text))
        if not (no_buttons or self.page.printed or "class" in node.attrs) and (table := self.index.table_at(link)):
            button = inline_button("Roll", table.title, data_table=self.index.address(link.path, table.anchor))
            self.canvas.html(parent, h("span.r-link-roll", " ", button))

    def address(self, link: Link) -> str:
        """A link's address from the page that is being built, or "" if it leads nowhere."""
        if link.state == "elsewhere":
            return quote(link.path, safe=_IN_AN_ADDRESS) if is_web_address(link.path) else ""
        if not link.has_file or is_base_file(link.path):  # a base is never published
            return ""
        anchor = f"#{link.anchor}" if link.anchor and link.state == "found" else ""
        if link.path == self.page.path and anchor and not (link.query or self.is_embedded):
            return anchor
        query = f"?{link.query}" if link.query else ""
        return self.page.link(link.path) + query + anchor

    def raw(self, markup: str, *, with_dice: bool = False) -> str:
        """A page's own HTML with its addresses resolved from the page's folder, as on GitHub."""

        def readdressed(found: re.Match[str]) -> str:
            link = self.index.follow(html.unescape(found[2]), self.page.path)
            if not link.has_file or found[2].startswith("#"):
                return found[0]
            return found[1] + html.escape(self.address(link)) + found[0][found.end(2) - found.start() :]

        def tappable(piece: re.Match[str]) -> str:
            return "".join(with_plain_dice(piece[2])) if piece[2] else piece[0]

        markup = re.sub(r"<[^<>]+>", lambda tag: HTML_ADDRESS.sub(readdressed, tag[0]), markup)
        return _HTML_PIECES.sub(tappable, markup) if with_dice and self.taps_dice else markup

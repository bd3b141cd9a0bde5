"""Turns wiki links, and links as GitHub and Obsidian find them, into the relative ones that MkDocs follows."""

import html
import posixpath
import re
from urllib.parse import quote
from xml.etree.ElementTree import Element

from markdown import Markdown
from markdown.inlinepatterns import InlineProcessor
from markdown.treeprocessors import Treeprocessor
from markdown.util import AtomicString

from roller.declared.sentence import WIKI_LINK, wiki_words
from roller.declared.tables.notes import PICTURE, Place
from roller.errors import quoted
from roller.site.page import PageContext
from roller.views.sentence import inline_button

_SIZE = re.compile(r"(?:^|\|)\s*(\d{1,4})(?:x\d{1,4})?\s*$")
_IN_RAW_HTML = re.compile(r"""(<(?:img|a)\b[^<>]*?\s(?:src|href)=["'])([^"'<>]+)""")
_ALREADY_AN_ID = re.compile(r"[a-z0-9_:-]*")
_NO_BUTTONS = ("a", "h1", "h2", "h3", "h4", "h5", "h6", "summary")


class WikiLinks(InlineProcessor):
    """An embedded note becomes a link to it."""

    def __init__(self, md: Markdown, page: PageContext) -> None:
        super().__init__(rf"(?<!\\){WIKI_LINK}(?!\()", md)
        self.page = page

    def handleMatch(  # type: ignore[override]  # noqa: N802
        self, m: re.Match[str], data: str
    ) -> tuple[Element | str | None, int | None, int | None]:
        target = m["page"].strip()
        place = self.page.notes.find(target, self.page.path, wiki=True)
        if not place and "wikilink" in self.md.inlinePatterns:  # the site's own extension may know it
            return None, None, None
        is_picture = bool(m["embed"] and PICTURE.search(target.partition("#")[0]))
        words = wiki_words(target, _SIZE.sub("", m["alias"] or "") if is_picture else m["alias"])
        if not place:
            kind = "picture" if is_picture else "page"
            self._warn(target, f"No {kind} is called {quoted(target.partition('#')[0])}. Add it, or correct the link.")
            element = Element("span")
        elif is_picture:
            size = _SIZE.search(m["alias"] or "")
            alt = words + (f"|{size[1]}" if size else "")
            return Element("img", src=_relative(place.path, self.page.path), alt=alt), m.start(), m.end()
        else:
            if (anchor := self.page.notes.anchor(place)) is None:
                self._warn(target, f"{place.path} has no {quoted(place.fragment)}. Check what follows the #.")
            element = Element("a", href=_href(Place(place.path, anchor or ""), self.page.path))
        element.text = words if m["alias"] else AtomicString(words)
        return element, m.start(), m.end()

    def _warn(self, target: str, message: str) -> None:
        self.page.warn(self.page.line_of(f"[[{target}"), message)


class Links(Treeprocessor):
    """A link that leads nowhere is left as it is, for the site builder to report. One to a table gains a button."""

    def __init__(self, md: Markdown, page: PageContext) -> None:
        super().__init__(md)
        self.page = page

    def run(self, root: Element) -> None:
        for picture in root.iter("img"):
            if place := self._find(picture.get("src", "")):
                picture.set("src", _href(place, self.page.path))
            if "|" in (alt := picture.get("alt", "")) and (size := _SIZE.search(alt)):
                picture.attrib |= {"alt": alt[: size.start()].strip(), "width": size[1]}
        for parent, link in [(each, child) for each in root.iter() for child in each if child.tag == "a"]:
            if not link.get("class") and (place := self._find(link.get("href", ""))):
                self._respell(link, place)
                if parent.tag not in _NO_BUTTONS:
                    self._add_button(link, place)
        stash = self.md.htmlStash.rawHtmlBlocks
        stash[:] = [_IN_RAW_HTML.sub(self._raw_link, each) if isinstance(each, str) else each for each in stash]

    def _find(self, target: str) -> Place | None:
        target = re.sub("\x02(\\d+)\x03", lambda escaped: chr(int(escaped[1])), target)
        return self.page.notes.find(target, self.page.path) if target.strip("#") else None

    def _respell(self, link: Element, place: Place) -> None:
        anchor = place.fragment
        if not _ALREADY_AN_ID.fullmatch(anchor) and not self._is_own_id(place):
            anchor = self.page.notes.anchor(place) or anchor
        link.set("href", _href(Place(place.path, anchor), self.page.path))

    def _is_own_id(self, place: Place) -> bool:
        return place.path.endswith(".md") and any(
            f'"{place.fragment}"' in line for line in self.page.notes.outline(place.path).prose
        )

    def _add_button(self, link: Element, place: Place) -> None:
        if not self.page.printed and (table := self.page.notes.table_at(place)):
            button = inline_button("Roll", table.title, data_table=self.page.notes.address(place.path, table.anchor))
            link.tail = f" {self.md.htmlStash.store(button)}{link.tail or ''}"

    def _raw_link(self, match: re.Match[str]) -> str:
        """MkDocs does not look into HTML, where GitHub still finds files from the page's own folder."""
        written = html.unescape(match[2])
        place = None if written.startswith(("#", "/")) else self._find(written)
        if not place or not self.page.files or (place.path.endswith(".md") and ".md" not in written):
            return match[0]
        return match[1] + html.escape(self.page.link(place.path) + (f"#{place.fragment}" if place.fragment else ""))


def _href(place: Place, here: str) -> str:
    fragment = f"#{place.fragment}" if place.fragment else ""
    return fragment if place.path == here and fragment else _relative(place.path, here) + fragment


def _relative(path: str, here: str) -> str:
    return quote(posixpath.relpath(f"/{path}", f"/{posixpath.dirname(here)}"))

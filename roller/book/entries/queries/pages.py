"""A book's pages as a query sees them: their properties as values, and the facts under `file`."""

import posixpath
import re
from collections.abc import Callable
from functools import cache, cached_property

from roller.book.entries.index import EntryIndex
from roller.book.entries.queries.values import File, FileLink, NotRunError, Value, number_in
from roller.book.layout import folders_above, stem_of
from roller.book.linking.index import Link
from roller.book.pages.properties import as_markdown
from roller.book.pages.written_links import Place

# There are no dates, since those of a checkout say nothing about the notes.
FILE_MEMBERS = (
    *("name", "basename", "path", "folder", "ext", "link", "aliases"),
    *("tags", "etags", "inlinks", "backlinks", "outlinks", "links"),
)

_WIKI_LINK = re.compile(r"!?\[\[([^\[\]|]*?)(?:\\?\|([^\[\]]*))?\]\]")
_WIKI_LINKS = re.compile(rf"(?:{_WIKI_LINK.pattern}, *)+{_WIKI_LINK.pattern}")
_WORDS = {"true": True, "false": False, "null": None, "~": None, "": None}


class QueryPages:
    """Answers every query of one book, so that each property and each link is read once."""

    def __init__(self, entries: EntryIndex) -> None:
        self.entries = entries
        self.vault = entries.vault
        self.link_to: Callable[[str], FileLink] = cache(self._link_to)
        self.property: Callable[[str, str], Value] = cache(self._property)
        self.outlinks: Callable[[str], list[FileLink]] = cache(self._outlinks)

    def _link_to(self, path: str) -> FileLink:
        return FileLink(Link("found", path), stem_of(path), self.vault.page(path).title)

    def follow(self, target: str, here: str) -> FileLink:
        """The link that a name or a [[link]] in the page at `here` is."""
        wiki = _WIKI_LINK.fullmatch(target)
        name, words = (wiki[1], wiki[2]) if wiki else (target, "")
        link = self.entries.links.follow(name, here, is_wiki=True)
        return FileLink(link, name, words or name.rpartition("/")[2].removesuffix(".md") or stem_of(here))

    def _property(self, path: str, name: str) -> Value:
        if name == "file":
            return File(self.link_to(path))
        value = self._value(self.entries.of_page(path).get(name), path)
        return [value] if name.lower() in ("tags", "aliases") and isinstance(value, str) else value

    def _value(self, written: object, here: str) -> Value:
        match written:
            case None:
                return None
            case [[str()]]:  # a [[link]] with no quotes around it
                return self.follow(as_markdown(written), here)
            case list():
                return [self._value(each, here) for each in written]
            case dict():
                return {str(name): self._value(each, here) for name, each in written.items()}
        text = str(written).strip()
        if text.lower() in _WORDS:
            return _WORDS[text.lower()]
        if _WIKI_LINK.fullmatch(text):
            return self.follow(text, here)
        if _WIKI_LINKS.fullmatch(text):
            return [self.follow(found[0], here) for found in _WIKI_LINK.finditer(text)]
        number = number_in(text)
        return text if number is None else number

    def file_member(self, file: File, name: str, root: str) -> Value:
        """A fact about a file, as Dataview gives it. Its path starts under `root`."""
        path = file.page.link.path
        in_vault = path.removeprefix(f"{root}/")
        match name:
            case "name" | "basename":
                return stem_of(path)
            case "path":
                return in_vault
            case "folder":
                return posixpath.dirname(in_vault)
            case "ext":
                return path.rpartition(".")[2]
            case "link":
                return self.link_to(path)
            case "aliases":
                return list(map(str, self.vault.page(path).front.words("aliases", "alias")))
            case "etags":
                return [f"#{tag}" for tag in self.entries.tags_of(path)]
            case "tags":  # with each tag that those are nested under
                tags = (each for tag in self.entries.tags_of(path) for each in folders_above(f"#{tag}/"))
                return list(dict.fromkeys(tags))
            case "outlinks" | "links":
                return self.outlinks(path)
            case "inlinks" | "backlinks":
                return list(map(self.link_to, self.linking_to(file.page)))
        raise NotRunError(f"it uses file.{name}")

    def _outlinks(self, path: str) -> list[FileLink]:
        links = {}
        for written in self.vault.page(path).links:
            link = self.entries.links.follow(written.target, path, is_wiki=written.is_wiki)
            if link.state != "elsewhere" and written.place is not Place.UNRUN:
                value = self.link_to(link.path) if link.is_page else FileLink(link, written.target, written.target)
                links[value.identity] = value
        return list(links.values())

    def linking_to(self, target: FileLink) -> list[str]:
        """The pages that link to a file, or to a name that no file has."""
        return self._inlinks.get(target.identity, [])

    @cached_property
    def _inlinks(self) -> dict[str, list[str]]:
        pages: dict[str, list[str]] = {}
        for path in self.vault.pages:
            for link in self.outlinks(path):
                pages.setdefault(link.identity, []).append(path)
        return pages

    def under(self, folder: str, here: str) -> list[str]:
        """The pages in a folder that is named from the top of the vault, which may be any folder above `here`."""
        if not folder.strip("/ "):
            return self.entries.scope(here)
        return self.entries.pages_under(folder, [self.entries.root(here), "", *folders_above(here)])

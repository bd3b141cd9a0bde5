"""Finds what a sheet names in the book: the entries under a list's `from`, and the tables that it rolls."""

from collections.abc import Sequence
from typing import NotRequired

from roller.book.diagnostics import Cause, Note
from roller.book.entries.entry import Entry
from roller.book.entries.index import EntryIndex
from roller.book.linking.index import Link
from roller.book.pages.properties import as_markdown
from roller.book.pages.sentences import compile_markdown
from roller.book.pages.written_links import PRIVATE_TARGET
from roller.declared.sheet.book import SheetBook
from roller.declared.sheet.field_reader import LONGEST_TEXT
from roller.declared.table.rollable import Destination, RollableTable, link_key, links_in
from roller.declared.yaml.nodes import mistake
from roller.errors import RollerError, quoted
from roller.mechanics.sentence import Sentence, plain_text
from roller.play.character import BookEntry


class OfferedEntry(BookEntry):
    """An entry as "Add from the book" offers it. Its `facts` are only to filter by."""

    facts: NotRequired[dict[str, str]]


class IndexedBook(SheetBook):
    """Looks up entries and tables in the book's index, for the sheet on the page at `here`.

    A `draft` is alone on the workbench, so its links are looked for in itself, and may lead nowhere.
    `used` has the entries of each list that has asked, with its fields.
    """

    def __init__(self, entries: EntryIndex, here: str, *, draft: bool = False) -> None:
        super().__init__()
        self.index, self.here, self.draft = entries.links, here, draft
        self.used: list[tuple[list[Entry], Sequence[str]]] = []
        self._entries = entries
        self.notes: list[Note] = []
        self._places: dict[RollableTable, int] = {}

    def table(self, target: str) -> Destination:
        link = self._follow(target)
        if table := self.index.table_at(link, first_table=True):
            self.written["named"][str(target)] = self._serialize(table)
        elif not self.draft:
            raise _not_found_error(
                target, "table to roll", "Link to a table's heading or its ^id, as in [[Omens#^signs]]."
            )
        return super().table(target)

    def entries(self, source: str, fields: Sequence[str]) -> list[BookEntry]:
        """The entries that a list's `from` names: a subfolder's pages, a tag's, or what is at a heading or link."""
        found = self._entries.named(source, self.here, fields)
        if self.draft and not found and "#" in source:
            found = self._entries.at(self._follow(source.strip("[]").partition("|")[0]), fields)
        if not found and not self.draft:
            fix = 'Name a subfolder or a table\'s heading, or link to one, as in from: "[[Monsters#Beasts]]".'
            raise _not_found_error(source, "entries", fix)
        self.used.append((found, fields))
        return [self._offered(entry, fields) for entry in found]

    def _follow(self, target: str) -> Link:
        link = self.index.follow(target, self.here, is_wiki=True)
        if self.draft and not link.has_file and "#" in target:
            return self.index.follow(target[target.index("#") :], self.here, is_wiki=True)
        return link

    def _serialize(self, table: RollableTable) -> int:
        """Add a table to `written`, with every table that its cells lead to, and return its index there."""
        tables, pending = self.written["tables"], list[RollableTable]()

        def place_of(each: RollableTable) -> int:
            if each not in self._places:
                self._places[each] = len(tables)
                tables.append((each.written, {}))
                pending.append(each)
            return self._places[each]

        place = place_of(table)
        for each in pending:
            further = {link_key(link): each.follow(link).table for link in links_in(each)}
            tables[self._places[each]][1].update({key: place_of(fetch()) for key, fetch in further.items() if fetch})
        return place

    def _offered(self, entry: Entry, fields: Sequence[str]) -> OfferedEntry:
        """An entry with its values for the sheet's fields. Any that is too long gets a note."""
        given = _values_of(entry, fields)
        for field in (field for field, text in given.items() if len(text) > LONGEST_TEXT):
            message = f"A sheet keeps only the first {LONGEST_TEXT:,} characters of {quoted(field)}. Shorten it."
            line = self.index.vault.page(entry.path).front.line_of(field)
            self.notes.append(Note(Cause.ENTRY, entry.path, line, message))
        address = self.index.address(entry.home.path, entry.home.anchor)
        offered: OfferedEntry = {"name": entry.name, "address": address, "fields": given}
        if facts := _values_of(entry, [fact for fact in self._entries.facts_at(entry.path) if fact not in fields]):
            offered["facts"] = facts
        if self._entries.is_secret(entry):
            offered["secret"] = True
        return offered


class PublicSheetBook(IndexedBook):
    """What a public sheet takes from the GM's book. `for_players` is what it takes from theirs.

    The whole table sees what a sheet rolls, so it rolls the players' tables, which lack any secret row or column. It
    offers the GM's entries, and marks as secret each that the players lack, or have with other values.
    """

    def __init__(self, entries: EntryIndex, here: str, for_players: IndexedBook) -> None:
        super().__init__(entries, here)
        self._for_players = for_players
        self.written = for_players.written

    def table(self, target: str) -> Destination:
        return self._for_players.table(target)

    def entries(self, source: str, fields: Sequence[str]) -> list[BookEntry]:
        public = set(map(_content_of, self._for_players.entries(source, fields)))
        offered = super().entries(source, fields)
        for entry in offered:
            if _content_of(entry) not in public:
                entry["secret"] = True
        return offered


def _content_of(entry: BookEntry) -> tuple[str, ...]:
    """All that a row would show of an entry."""
    return entry["name"], entry["address"], *(f"{name}: {value}" for name, value in entry["fields"].items())


def _values_of(entry: Entry, names: Sequence[str]) -> dict[str, str]:
    """Those of these properties that are set, as plain words."""

    def words(value: object) -> str:
        return plain_text(value if isinstance(value, Sentence) else compile_markdown(as_markdown(value)))

    texts = {str(name): words(entry.get(name)) for name in names}
    return {name: text for name, text in texts.items() if text.strip("-–— ")}


def _not_found_error(written: str, what: str, fix: str) -> RollerError:
    if PRIVATE_TARGET in written:
        return mistake(written, "What this links to is private, and a sheet is public. Publish it, or name another.")
    return mistake(written, f"{quoted(written)} leads to no {what} that players may read. {fix}")

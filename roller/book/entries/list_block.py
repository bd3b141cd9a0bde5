"""Reads a `show: list` block, and finds its entries."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from roller.book.diagnostics import Cause, Note
from roller.book.entries.entry import Entry
from roller.book.entries.index import EntryIndex
from roller.book.pages.blocks import Block
from roller.book.pages.front_matter import normal_name
from roller.declared.yaml.nodes import Text, list_of, mistake, settings_of, text_of
from roller.errors import quoted

MOST_COLUMNS = 30


class ListBlock(NamedTuple):
    """What a block lists, with a note for each source or column that gives nothing."""

    entries: list[Entry]
    columns: list[str]
    notes: list[Note]


def is_list_block(block: Block) -> bool:
    return block.setting("show") == "list"


def read_list_block(block: Block, index: EntryIndex) -> ListBlock:
    """Without `columns`, it has those of the game's `facts` that any entry has.

    A source with no entries is no mistake, since they may all be secret for now.
    """
    with block.located():
        settings = settings_of(block.written, "A list", ("show", "of", "columns"), "show: list")
        if not settings.get("of"):
            fix = 'Name a subfolder, a heading or a tag, as in of: spells. A tag needs quotes: of: "#spell".'
            raise mistake(settings.get("of", settings["show"]), f"A list needs to know what it lists. {fix}")
        sources = list(_sources(settings["of"]))
        columns = _columns(settings["columns"]) if "columns" in settings else index.facts_at(block.path)

    def note(where: object, message: str) -> Note:
        return Note(Cause.LIST, block.path, block.line + getattr(where, "line", 1), message)

    notes = []
    found: dict[object, Entry] = {}  # an entry may be in several sources
    for source in sources:
        entries = index.named(source, block.path, columns)
        if not entries and "," in source:
            entries = [entry for part in _split(source) for entry in index.named(part, block.path, columns)]
        if not entries:
            fix = 'Name a subfolder, a heading or a tag, or link to a table, as in of: "[[Monsters#Beasts]]".'
            notes.append(note(source, f"{quoted(source)} leads to no entries that players may read. {fix}"))
        found |= {entry.identity: entry for entry in entries}
    empty = [column for column in columns if not any(entry.get(column) for entry in found.values())]
    if "columns" not in settings:
        columns = [column for column in columns if column not in empty]
    elif found:
        fix = "Check its spelling, or take it from their text with read: in the game's index.md."
        notes += [note(settings["columns"], f"No entry of this list has {quoted(column)}. {fix}") for column in empty]
    return ListBlock(list(found.values()), columns, notes)


def _sources(written: Any) -> Iterator[str]:
    match written:
        case [[str(target)]]:  # a [[link]] with no quotes around it
            yield Text(f"[[{target}]]", getattr(target, "line", 1))
        case list():
            for each in written:
                yield from _sources(each)
        case _:
            yield text_of(written, "of")


def _columns(written: Any) -> list[str]:
    """The columns' names, each once. The entry's name comes first whether or not it is among them."""
    if isinstance(written, dict):
        raise mistake(written, "columns must be a list of properties, as in columns: [level, school].")
    names = _split(written) if isinstance(written, str) else [text_of(each, "A column") for each in list_of(written)]
    if len(names) > MOST_COLUMNS:
        raise mistake(written, f"A list can have {MOST_COLUMNS} columns. Remove some.")
    return list({normal_name(name): name for name in names if normal_name(name) != "name"}.values())


def _split(text: str) -> list[str]:
    return [part.strip() for part in text.split(",") if part.strip()]

"""One whole Markdown file, read into its rules, sheets and tables. It needs no Markdown library, so a browser can."""

import re
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from roller.declared.fences import FRONT_MATTER, roller_fences
from roller.declared.indentation import check_indentation
from roller.declared.names import slug
from roller.declared.reach import check_reach
from roller.declared.rule import HouseRule
from roller.declared.yaml_tree import read_block
from roller.errors import RollerError, unknown
from roller.mechanics.mechanic import Mechanic

if TYPE_CHECKING:
    from roller.declared.tables import Notes, Table

Kind = Literal["rule", "sheet", "table", "calculator", "part"]

PAGE_ENDINGS = (".md", ".markdown", ".mdown", ".mkdn", ".mkd")

_KINDS: dict[str, Kind] = {"show": "part", "sheet": "sheet", "mechanic": "calculator"}


class Entry(NamedTuple):
    """`line` is that of a block's opening fence or a table's heading. `written` is the block's tree, or the `Table`."""

    kind: Kind
    name: str
    line: int
    written: Any
    title: str = ""

    @property
    def settings(self) -> dict[str, object]:
        """A block's, without a rule's examples, which only its own page needs."""
        return {key: value for key, value in self.written.items() if key.lower() != "examples"}

    def located(self) -> AbstractContextManager[None]:
        """A context in which a mistake's line is turned from the block's into the file's."""
        return _counted_from(self.line)

    def rule(self, checked: bool = False) -> HouseRule:
        """One that is `checked` is also tried across its inputs, as the build does. That takes longer than its odds."""
        with self.located():
            check_indentation(self.written)
            rule = HouseRule(self.settings)
            if checked:
                check_reach(rule)
        return rule


def read_document(text: str, path: str = "", notes: "Notes | None" = None) -> list[Entry]:
    """Its blocks and its tables for dice, in the order written. With its `path` among `notes`, tables follow links.

    Only a mistake in a block is refused, with its line in the file.
    """
    from roller.declared.tables import read_tables  # whoever wants only a rule does not pay for this import

    every = read_tables(lines_of(text), path, notes)
    tables = (table for table in every if table.mechanics or table.problem or table.lot)
    return sorted([*read_blocks(text), *map(_table_entry, tables)], key=lambda entry: entry.line)


def read_blocks(text: str) -> list[Entry]:
    return [block_entry(fence.text, fence.first + 1) for fence in roller_fences(lines_of(text))]


def find_mechanic(
    text: str, name: str = "", path: str = "", notes: "Callable[[], Notes] | None" = None, checked: bool = False
) -> Mechanic:
    """The rule with this name, or else the table. Without a name, the first that can be rolled.

    Tables are read only if one may be meant. `notes` then gives the files that their links lead to.
    """
    rules = [entry for entry in read_blocks(text) if entry.kind == "rule"]
    rule = next((entry for entry in rules if not name or slug(entry.name) == slug(name)), None)
    if rule and (name or not any("|" in line for line in lines_of(text)[: rule.line])):
        return rule.rule(checked)
    every = read_document(text, path, notes() if notes and ("[[" in text or "](" in text) else None)
    entries = [entry for entry in every if entry.kind == "rule" or (entry.kind == "table" and not entry.written.lot)]
    if not entries:
        raise RollerError("This file has no rule or table to roll. Add a roller block, or a table headed by its dice.")
    if name:
        found = next((each for each in entries if each.kind == "table" and slug(name) in each.written.names), None)
    else:
        found = next((each for each in entries if each.kind == "rule" or each.written.mechanics), entries[0])
    if not found:
        raise unknown("rule or table", name, filter(None, (entry.name for entry in entries)))
    if found.kind == "rule":
        return found.rule(checked)
    table: Table = found.written
    if table.problem and not table.mechanics:
        raise table.problem
    return (table.names.get(slug(name)) if name else None) or table.mechanics[0]


def lines_of(text: str) -> list[str]:
    """Front matter is left as blank lines, so that every line keeps its number."""
    text = re.sub("\r\n?", "\n", text.removeprefix("\ufeff"))
    if front := FRONT_MATTER.match(text):
        text = "\n" * front[0].count("\n") + text[front.end() :]
    return text.split("\n")


def kind_of(block: object) -> Kind:
    keys = {key.lower() for key in block} if isinstance(block, dict) else set()
    if keys & {"fields", "moves"}:  # a sheet whose first line is missing or misspelt is still told apart from a rule
        return "sheet"
    return next((kind for key, kind in _KINDS.items() if key in keys), "rule")


def block_entry(text: str, line: int) -> Entry:
    """`text` is what stands between the fences, and `line` is that of the first."""
    with _counted_from(line):
        block = read_block(text)
        if not isinstance(block, dict):
            raise RollerError(
                "A block must be pairs of name: value, with a space after each colon, as in roll: 2d6.", line=block.line
            )
    texts = {key.lower(): value for key, value in block.items() if isinstance(value, str)}
    title = next(filter(None, map(texts.get, ("sheet", "title", "name", "roll", "mechanic", "show"))), "")
    return Entry(kind_of(block), texts.get("name", "").lower() or slug(title), line, block, title)


def _table_entry(table: "Table") -> Entry:
    title = table.mechanics[0].title if table.mechanics else ""
    return Entry("table", next(iter(table.names), ""), table.line, table, title)


@contextmanager
def _counted_from(line: int) -> Iterator[None]:
    try:
        yield
    except RollerError as error:
        error.line = line + (error.line or 1)
        raise

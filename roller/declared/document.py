"""One whole Markdown file, read into its rules, sheets and tables. It needs no Markdown library, so a browser can."""

import re
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import Any, Literal, NamedTuple

from roller.declared.fences import Fence, roller_fences
from roller.declared.names import slug
from roller.declared.rule import HouseRule
from roller.declared.yaml_tree import read_block
from roller.errors import RollerError, unknown
from roller.mechanics.mechanic import Mechanic

Kind = Literal["rule", "sheet", "table", "calculator", "part"]

_KINDS: dict[str, Kind] = {"show": "part", "sheet": "sheet", "mechanic": "calculator"}
_FRONT_MATTER = re.compile(r"---[ \t]*\n(?:.*\n)*?(?:---|\.\.\.)[ \t]*(?:\n|$)")


class Entry(NamedTuple):
    """A block or a table. `line` is that of its opening fence or its heading, and `written` what it says."""

    kind: Kind
    name: str
    line: int
    written: Any

    def located(self) -> AbstractContextManager[None]:
        """A context in which a mistake's line is turned from the block's into the file's."""
        return _counted_from(self.line)

    def mechanic(self) -> Mechanic:
        """A rule or a table, ready to roll."""
        with self.located():
            return HouseRule({key: value for key, value in self.written.items() if key.lower() != "examples"})


def read_document(text: str) -> list[Entry]:
    """In the order written. Only a mistake in a block is refused, with its line in the file."""
    return [_entry(fence) for fence in roller_fences(lines_of(text))]


def find_mechanic(text: str, name: str = "") -> Mechanic:
    """The rule or table with this name, or without a name the first."""
    entries = [entry for entry in read_document(text) if entry.kind in ("rule", "table")]
    if not entries:
        raise RollerError("This file has no rule or table to roll. Add a roller block, or a table headed by its dice.")
    for entry in entries:
        if not name or slug(name) == slug(entry.name):
            return entry.mechanic()
    raise unknown("rule or table", name, (entry.name for entry in entries))


def lines_of(text: str) -> list[str]:
    """Front matter is left as blank lines, so that every line keeps its number."""
    text = re.sub("\r\n?", "\n", text.removeprefix("\ufeff"))
    if front := _FRONT_MATTER.match(text):
        text = "\n" * front[0].count("\n") + text[front.end() :]
    return text.split("\n")


def kind_of(block: object) -> Kind:
    keys = {key.lower() for key in block} if isinstance(block, dict) else set()
    if keys & {"fields", "moves"}:  # a sheet whose first line is missing or misspelt is still told apart from a rule
        return "sheet"
    return next((kind for key, kind in _KINDS.items() if key in keys), "rule")


def _entry(fence: Fence) -> Entry:
    with _counted_from(line := fence.first + 1):
        block = read_block(fence.text)
        if not isinstance(block, dict):
            raise RollerError(
                "A block must be pairs of name: value, with a space after each colon, as in roll: 2d6.", line=block.line
            )
    texts = {key.lower(): value for key, value in block.items() if isinstance(value, str)}
    title = next(filter(None, map(texts.get, ("sheet", "title", "roll", "mechanic", "show"))), "")
    return Entry(kind_of(block), texts.get("name", "").lower() or slug(title), line, block)


@contextmanager
def _counted_from(line: int) -> Iterator[None]:
    try:
        yield
    except RollerError as error:
        error.line = line + (error.line or 0)
        raise

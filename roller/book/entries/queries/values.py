"""The values of a query: None, a bool, a number, text, a list, a map, a `FileLink` or a `File`."""

import re
from dataclasses import dataclass, replace
from typing import Any, Self
from urllib.parse import quote

from roller.book.layout import natural_order
from roller.book.linking.index import Link
from roller.errors import RollerError

Value = Any

LONGEST_TEXT = 100_000
ISO_DATE = re.compile(r"(?P<year>\d{4})-(?P<month>\d\d)-(?P<day>\d\d)(?:T[\d:]+)?")

_NUMBER = re.compile(r"([-+]?\d{1,15}(?:\.\d{1,15})?)(?:/([1-9]\d{0,5}))?")


class NotRunError(RollerError):
    """Why a query cannot be run whole. The message is a clause, such as "it uses moon()"."""


class Number(float):
    """A number that is shown as it was `written`, such as +4 or 1/4."""

    written: str

    def __new__(cls, value: float, written: str) -> Self:
        self = super().__new__(cls, value)
        self.written = written
        return self


@dataclass(frozen=True)
class FileLink:
    """A link as a value. `name` is its target as written, which is all that a link to no file has."""

    link: Link
    name: str
    words: str

    @property
    def identity(self) -> str:
        return self.link.path if self.link.has_file else self.name.casefold()

    def worded(self, words: str) -> "FileLink":
        return replace(self, words=words) if words else self


@dataclass(frozen=True)
class File:
    """A page's `file`, whose members are facts about the file rather than its properties."""

    page: FileLink


def number_in(text: str) -> Number | None:
    """The number that a whole text is, if it is one."""
    found = _NUMBER.fullmatch(text)
    return Number(float(found[1]) / int(found[2] or 1), text) if found else None


def is_number(value: Value) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)


def as_list(value: Value) -> list[Value]:
    if value is None:
        return []
    return value if isinstance(value, list) else [value]


def as_text(value: Value) -> str:
    """A value as Markdown."""
    match value:
        case None:
            return ""
        case bool():
            return "true" if value else "false"
        case Number():
            return value.written
        case int() | float():
            return f"{value:.12g}"
        case File():
            return as_text(value.page)
        case FileLink():
            words = re.sub(r"[\\`*_\[\]<&]", r"\\\g<0>", value.words)
            return f"[{words}](/{quote(value.link.path)})" if value.link.has_file else words
        case list():
            return limited(", ".join(map(as_text, value)))
        case dict():
            return limited(", ".join(f"{name} {as_text(inner)}" for name, inner in value.items()))
        case str():
            return value
    raise NotRunError("it shows something that is no value")


def check_length(length: int) -> None:
    """Stops a query that would make a text of this length, if it is too long."""
    if length > LONGEST_TEXT:
        raise NotRunError(f"it makes a text of over {LONGEST_TEXT:,} characters")


def limited(text: str) -> str:
    check_length(len(text))
    return text


def equal(left: Value, right: Value) -> bool:
    """Whether two values are the same. Quotes are lost when a page is read, so 3 is the same as "3"."""
    left, right = (each.page if isinstance(each, File) else each for each in (left, right))
    if isinstance(left, FileLink) and isinstance(right, FileLink):
        return left.identity == right.identity
    if isinstance(left, list) and isinstance(right, list):
        return len(left) == len(right) and all(map(equal, left, right))
    kinds = {type(left), type(right)}
    if str in kinds and kinds & {Number, bool}:
        return as_text(left) == as_text(right)
    return is_number(left) == is_number(right) and bool(left == right)


def order_of(value: Value) -> tuple[int, Any]:
    """A sort key for any value. One that is not set comes first, and values of one kind stay together."""
    match value:
        case None:
            return 0, 0
        case list():
            return 1, list(map(order_of, value))
        case bool():
            return 2, value
        case File():
            return order_of(value.page)
        case FileLink():
            return 3, natural_order(value.words)
        case int() | float():
            return 4, value
    return 5, natural_order(as_text(value))

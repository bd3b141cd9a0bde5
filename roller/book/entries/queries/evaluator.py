"""Works out the expressions of either language, from the trees that their grammars share."""

import operator
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from inspect import signature
from typing import Any, NamedTuple

from lark import Token, Tree
from lark.exceptions import UnexpectedInput

from roller.book.entries.listing import ListCell, Listing, Row, link_item, markdown_item
from roller.book.entries.queries.functions import Function
from roller.book.entries.queries.pages import FILE_MEMBERS, QueryPages
from roller.book.entries.queries.values import (
    ISO_DATE,
    File,
    FileLink,
    NotRunError,
    Number,
    Value,
    as_text,
    equal,
    is_number,
    limited,
    order_of,
)
from roller.book.pages.front_matter import normal_name
from roller.book.pages.written_links import PRIVATE_TARGET
from roller.declared.yaml.reader import MAX_CHARACTERS

Expression = Tree[Token]

# The part of the grammar that both languages have. Each adds `expression`, `postfix` and `argument`.
SHARED_GRAMMAR = r"""
?comparison: sum | comparison COMPARISON sum -> binary
?sum: product | sum (PLUS | MINUS) product -> binary
?product: unary | product TIMES unary -> binary
?unary: postfix | "!" unary -> negation | MINUS unary -> negative
?value: NUMBER -> number
    | STRING -> string
    | NAME -> name
    | NAME "(" _arguments? ")" -> call
    | "[" _arguments? "]" -> list
    | "(" expression ")"
_arguments: argument ("," argument)*
PLUS: "+"
MINUS: "-"
TIMES: /[*%]|\/(?!\/)/
NUMBER: /\d{1,15}(\.\d{1,15})?/
%ignore /\s+/
"""

_CONSTANTS = {"true": True, "false": False, "null": None}
_ORDERINGS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_DURATION = re.compile(r" *\d+ ?[a-zA-Z]+")
_MOST_STEPS = 3_000_000


def _remainder(dividend: float, divisor: float) -> float:
    """The remainder with the dividend's sign, as in JavaScript, which Dataview and Bases run on."""
    remainder = abs(dividend) % abs(divisor)
    return -remainder if dividend < 0 else remainder


_ARITHMETIC = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv, "%": _remainder}


class Record(NamedTuple):
    """A row while a query runs: the `paths` of its page or its group's, and the `names` that the query has set."""

    paths: Sequence[str]
    names: Mapping[str, Value]
    is_group: bool = False


@contextmanager
def running(text: str) -> Iterator[None]:
    """Turns whatever stops the query with this text into a `NotRunError`."""
    if len(text) > MAX_CHARACTERS:
        raise NotRunError(f"it is over {MAX_CHARACTERS:,} characters long")
    if f"[[{PRIVATE_TARGET}]]" in text:
        raise NotRunError("it links to something private")
    try:
        yield
    except UnexpectedInput as error:
        found = str(getattr(error, "token", None) or getattr(error, "char", ""))[:40]
        raise NotRunError(f'it cannot be read at "{found}"' if found else "it ends too soon") from None
    except RecursionError:
        raise NotRunError("it is nested too deeply") from None


def string_of(token: Any) -> str:
    """The text between a string's quotes."""
    return re.sub(r"""\\(["'\\])""", r"\1", token[1:-1])


class Evaluator:
    """Evaluates the expressions of one query, which stands in the page at `here`."""

    def __init__(self, pages: QueryPages, here: str, functions: Mapping[str, Function]) -> None:
        self.pages = pages
        self.here = here
        self.root = pages.entries.root(here)
        self.functions = {"link": self.link, **functions}
        self._steps = 0

    def check(self, tree: Expression) -> None:
        """Refuse what cannot be run, even if no entry would lead to it."""
        for node in tree.iter_subtrees():
            if node.data in ("call", "method"):
                self._check_call(*_name_and_arguments(node))
            elif node.data == "member" and _is_file(node.children[0]) and node.children[1] not in FILE_MEMBERS:
                raise NotRunError(f"it uses file.{node.children[1]}")

    def _check_call(self, name: str, arguments: Sequence[Any]) -> None:
        if name not in self.functions:
            raise NotRunError(f"it uses {name}()")
        if (
            name == "date"
            and arguments
            and re.fullmatch(r"today|now|tomorrow|yesterday|[se]o[wmy]", _word(arguments[0]))
        ):
            raise NotRunError("it depends on today's date")
        if self.functions[name] is not bool:  # which has no signature
            try:
                signature(self.functions[name]).bind(*arguments)
            except TypeError:
                raise NotRunError(f"{name}() is given too many values or too few") from None

    def evaluate(self, node: Any, record: Record) -> Value:
        self._steps += 1
        if self._steps > _MOST_STEPS:
            raise NotRunError("it takes too long")
        parts = node.children
        match node.data:
            case "number":
                return Number(float(parts[0]), str(parts[0]))
            case "string":
                return string_of(parts[0])
            case "date":
                return re.sub(r"[^\d-]", "", parts[0])
            case "link":
                return self.pages.follow(str(parts[0]), self.here)
            case "list":
                return [self.evaluate(part, record) for part in parts]
            case "name":
                return self.lookup(str(parts[0]), record)
            case "member":
                return self.member(self.evaluate(parts[0], record), str(parts[1]))
            case "index":
                return self._index(self.evaluate(parts[0], record), self.evaluate(parts[1], record))
            case "call" | "method":
                return self._call(*_name_and_arguments(node), record)
            case "lambda":
                name = parts[0].strip("()=> \t\n")
                return lambda value: self.evaluate(parts[1], record._replace(names={**record.names, name: value}))
            case "negation":
                return not self.evaluate(parts[0], record)
            case "negative":
                return _calculate(0, "-", self.evaluate(parts[1], record))
            case "both":
                return bool(self.evaluate(parts[0], record) and self.evaluate(parts[1], record))
            case "either":
                return bool(self.evaluate(parts[0], record) or self.evaluate(parts[1], record))
        return self.binary(self.evaluate(parts[0], record), str(parts[1]), self.evaluate(parts[2], record))

    def lookup(self, name: str, record: Record) -> Value:
        """The value of a bare name."""
        if name in record.names:
            return record.names[name]
        if name.lower() in _CONSTANTS:
            return _CONSTANTS[name.lower()]
        if name == "this":
            return self.pages.link_to(self.here)
        return None if record.is_group else self.pages.property(record.paths[0], name)

    def member(self, holder: Value, name: str) -> Value:
        """What follows a dot. On a list, it is that of each item."""
        match holder:
            case None:
                return None
            case Record():
                return self.lookup(name, holder)
            case File():
                return self.pages.file_member(holder, name, self.root)
            case FileLink():
                return self.pages.property(holder.link.path, name) if holder.link.is_page else None
            case list():
                return [self.member(each, name) for each in holder]
            case dict():
                return next((value for key, value in holder.items() if normal_name(key) == normal_name(name)), None)
        if date := ISO_DATE.fullmatch(as_text(holder)):
            if name not in date.groupdict():
                raise NotRunError(f"it uses a date's {name}")
            return int(date[name])
        return None

    def _index(self, holder: Value, key: Value) -> Value:
        if isinstance(holder, list | str) and is_number(key):
            return holder[int(key)] if 0 <= key < len(holder) else None
        return self.member(holder, as_text(key))

    def _call(self, name: str, arguments: Sequence[Any], record: Record) -> Value:
        values = [self.evaluate(argument, record) for argument in arguments]
        try:
            return self.functions[name](*values)
        except NotRunError:
            raise
        except (TypeError, ValueError, AttributeError, ArithmeticError):
            raise NotRunError(f"{name}() is given a value of the wrong kind") from None

    def link(self, target: Value, words: Value = None) -> Value:
        """A query's `link(target, words)`: a link to a file, or a list of links."""
        match target:
            case None:
                return None
            case list():
                return [self.link(each, words) for each in target]
            case File():
                return target.page.worded(as_text(words))
            case FileLink():
                return target.worded(as_text(words))
        return self.pages.follow(as_text(target), self.here).worded(as_text(words))

    def binary(self, left: Value, sign: str, right: Value) -> Value:
        if sign in ("=", "=="):
            return equal(left, right)
        if sign == "!=":
            return not equal(left, right)
        if sign in _ORDERINGS:
            return _ORDERINGS[sign](order_of(left), order_of(right))
        return _calculate(left, sign, right)

    def sorted(self, records: Iterable[Record], keys: Sequence[tuple[Expression, bool]]) -> list[Record]:
        """The records in order. Each key is an expression, and whether it is descending."""
        records = list(records)
        for expression, is_descending in reversed(keys):
            records.sort(key=self._sort_key(expression), reverse=is_descending)
        return records

    def _sort_key(self, expression: Expression) -> Callable[[Record], Any]:
        return lambda record: order_of(self.evaluate(expression, record))

    def listing(self, headings: Sequence[str], rows: Iterable[tuple[Record, Sequence[Value]]]) -> Listing:
        """The table of these records, each with its columns' values."""
        entries = self.pages.entries
        drawn = []
        for record, values in rows:
            is_secret = any(entries.is_secret(entries.of_page(path)) for path in record.paths)
            drawn.append(Row([self._cell(value, record.paths[0]) for value in values], is_secret))
        return Listing(headings, drawn)

    def _cell(self, value: Value, path: str) -> ListCell:
        match value:
            case Record():
                return self._cell(self.pages.link_to(value.paths[0]), path)
            case list():
                return [item for each in value for item in self._cell(each, path)]
            case File():
                return self._cell(value.page, path)
            case FileLink():
                return [link_item(value.link, value.words)]
        text = as_text(value)
        return [markdown_item(self.pages.entries.links, text, path)] if text else []


def _calculate(left: Value, sign: str, right: Value) -> Value:
    if is_number(left) and is_number(right):
        return None if sign in "/%" and not right else _ARITHMETIC[sign](float(left), right)
    if sign == "+" and (isinstance(left, str) or isinstance(right, str)):
        if ISO_DATE.fullmatch(as_text(left)) and _DURATION.fullmatch(as_text(right)):
            raise NotRunError("it calculates with dates")
        return limited(as_text(left) + as_text(right))
    if left is None or right is None:
        return None
    raise NotRunError(f"it uses {sign} on something that is no number")


def _name_and_arguments(node: Any) -> tuple[str, list[Any]]:
    if node.data == "method":
        receiver, name, *arguments = node.children
        return str(name), [receiver, *arguments]
    return str(node.children[0]), node.children[1:]


def _word(node: Any) -> str:
    """The text of a bare name or a string. Empty for any other expression."""
    return node.children[0].strip("\"'") if node.data in ("name", "string") else ""


def _is_file(node: Any) -> bool:
    return node.data in ("name", "member") and node.children[-1] == "file"

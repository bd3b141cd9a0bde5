"""Dataview's TABLE and LIST queries."""

import re
from functools import cache
from typing import Any

from lark import Lark

from roller.book.entries.listing import NAME, Listing
from roller.book.entries.queries import functions
from roller.book.entries.queries.evaluator import SHARED_GRAMMAR, Evaluator, Record, running, string_of
from roller.book.entries.queries.pages import QueryPages
from roller.book.entries.queries.values import NotRunError, Value, as_list, as_text, order_of
from roller.book.pages.properties import label_of

_MOST_ROWS = 50_000
# As in Dataview, `and` binds no tighter than `or`.
_GRAMMAR = r"""
query: "table"i without_id columns origin commands
    | "list"i without_id column origin commands
without_id: (WITHOUT "id"i)?
columns: (field ("," field)*)?
column: field?
field: expression ("as"i (NAME | STRING))?
origin: ("from"i source)?
commands: command*
command: "where"i expression -> where
    | "sort"i key ("," key)* -> sort
    | "limit"i NUMBER -> limit
    | "flatten"i field -> flatten
    | "group"i "by"i field -> group
key: expression (ASC | ASCENDING | DESC | DESCENDING)?

?source: one_source | source _and one_source -> both | source _or one_source -> either
?one_source: STRING -> folder
    | TAG -> tag
    | LINK -> linking_to
    | "outgoing"i "(" LINK ")" -> linked_from
    | ("-" | "!") one_source -> without
    | "(" source ")"

?expression: comparison | expression _and comparison -> both | expression _or comparison -> either
?postfix: atom | postfix "." NAME -> member | postfix "[" expression "]" -> index
?atom: value | LINK -> link | DATE -> date
?argument: expression | PARAMETER expression -> lambda
_and: "and"i | "&"
_or: "or"i | "|"

WITHOUT: "without"i
ASC: "asc"i
ASCENDING: "ascending"i
DESC: "desc"i
DESCENDING: "descending"i
COMPARISON: /[<>!]=|[<>=]/
NAME: /[^\W\d][\w-]*/i
STRING: /"(?:[^"\\]|\\.)*"/
TAG: /#[^\s,()"'!&|<>{}\[\].]+/
LINK.2: /\[\[[^\[\]]*\]\]/
DATE.2: /date\(\s*\d{4}-\d\d-\d\d\s*\)/
PARAMETER.2: /\(\s*[^\W\d]\w*\s*\)\s*=>/
%ignore /\/\/[^\n]*/
"""


@cache
def _parser() -> Lark:
    return Lark(_GRAMMAR + SHARED_GRAMMAR, start="query", parser="lalr", propagate_positions=True)


def run_dataview(text: str, pages: QueryPages, here: str) -> Listing:
    """Run a query that stands in the page at `here`, or raise a `NotRunError`."""
    with running(text):
        return _Query(text, pages, here).run()


class _DataviewEvaluator(Evaluator):
    def lookup(self, name: str, record: Record) -> Value:
        """`row["hit points"]` names a property that has a space."""
        return record if name == "row" else super().lookup(name, record)


class _Query:
    def __init__(self, text: str, pages: QueryPages, here: str) -> None:
        self.text = text
        self.pages = pages
        self.here = here
        self.evaluator = _DataviewEvaluator(pages, here, functions.DATAVIEW)
        self.first_heading = NAME

    def run(self) -> Listing:
        tree: Any = _parser().parse(self.text)
        self.evaluator.check(tree)
        without_id, columns, origin, commands = (part.children for part in tree.children)
        if not (columns or origin or commands):  # which may be all that the privacy filter has left of it
            raise NotRunError("it does not say what to list")
        paths = sorted(self._source(origin[0]) if origin else self.pages.entries.scope(self.here))
        records = [Record([path], {}) for path in paths]
        for command in commands:
            records = self._apply(command, records)
        headings = [self._heading(column) for column in columns]
        rows = [(record, [self._value(column, record) for column in columns]) for record in records]
        if not without_id or not columns:
            headings.insert(0, self.first_heading)
            for record, values in rows:
                values.insert(0, record.names["key"] if record.is_group else record)
        return self.evaluator.listing(headings, rows)

    def _source(self, node: Any) -> set[str]:
        """The pages that FROM names."""
        first = node.children[0]
        entries = self.pages.entries
        match node.data:
            case "both":
                return self._common(*node.children)
            case "either":
                return self._source(first) | self._source(node.children[1])
            case "without":
                return set(entries.scope(self.here)) - self._source(first)
            case "tag":
                return {path for path in entries.scope(self.here) if entries.has_tag(path, first)}
            case "folder":
                return self._folder(string_of(first))
        link = self.pages.follow(str(first), self.here)
        if node.data == "linking_to":
            return set(self.pages.linking_to(link))
        linked = self.pages.outlinks(link.link.path) if link.link.is_page else []
        return {
            each.link.path for each in linked if each.link.is_page and each.link.path not in entries.vault.generated
        }

    def _common(self, left: Any, right: Any) -> set[str]:
        """The pages of two sources. One that is a folder may lie outside the game, which is all that a tag covers."""
        for one, other in ((left, right), (right, left)):
            if other.data == "without":
                return self._source(one) - self._source(other.children[0])
            if other.data == "tag":
                return {path for path in self._source(one) if self.pages.entries.has_tag(path, other.children[0])}
        return self._source(left) & self._source(right)

    def _folder(self, name: str) -> set[str]:
        """The pages in a folder, or else the one page of that name."""
        if name.lower().endswith(".csv"):
            raise NotRunError("it reads a CSV file")
        if paths := self.pages.under(name, self.here):
            return set(paths)
        wanted = f"/{name.strip('/').removesuffix('.md')}.md".casefold()
        return {path for path in self.pages.entries.scope(self.here) if f"/{path}".casefold().endswith(wanted)}

    def _apply(self, command: Any, records: list[Record]) -> list[Record]:
        first = command.children[0]
        match command.data:
            case "where":
                return [record for record in records if self.evaluator.evaluate(first, record)]
            case "limit":
                return records[: int(float(first))]
            case "sort":
                keys = [key.children for key in command.children]
                return self.evaluator.sorted(records, [(key[0], _is_descending(key[1:])) for key in keys])
            case "flatten":
                return self._flattened(first, records)
        return self._grouped(first, records)

    def _flattened(self, field: Any, records: list[Record]) -> list[Record]:
        """A record for each item of a list."""
        name = self._name(field)
        if not re.fullmatch(r"[\w -]+", name):
            raise NotRunError("its FLATTEN has no AS")
        flattened = []
        for record in records:
            value = self._value(field, record)
            items = [None] if value is None else as_list(value)
            flattened += [record._replace(names={**record.names, name: item}) for item in items]
            if len(flattened) > _MOST_ROWS:
                raise NotRunError(f"it makes over {_MOST_ROWS:,} rows")
        return flattened

    def _grouped(self, field: Any, records: list[Record]) -> list[Record]:
        """A record for each value, in which `key` is that value and `rows` the records that have it."""
        self.first_heading = self._heading(field)
        groups: dict[str, tuple[Value, list[Record]]] = {}
        for record in records:
            key = self._value(field, record)
            groups.setdefault(as_text(key), (key, []))[1].append(record)
        return [
            Record(
                [path for row in rows for path in row.paths], {self._name(field): key, "key": key, "rows": rows}, True
            )
            for key, rows in sorted(groups.values(), key=lambda group: order_of(group[0]))
        ]

    def _value(self, field: Any, record: Record) -> Value:
        return self.evaluator.evaluate(field.children[0], record)

    def _name(self, field: Any) -> str:
        """What follows AS, or else the expression as it is written."""
        if len(field.children) == 1:
            return self.text[field.meta.start_pos : field.meta.end_pos]
        name = field.children[1]
        return string_of(name) if name.type == "STRING" else str(name)

    def _heading(self, field: Any) -> str:
        name = self._name(field)
        if len(field.children) > 1:
            return name
        if re.fullmatch(r"(rows\.)?file\.(link|name)|link\(file\.\w+.*", name):
            return NAME
        if re.fullmatch(r"[\w.-]+", name):
            return label_of(name.rpartition(".")[2])
        # Any other expression may name a folder or a page that the reader is not to know of.
        properties = (node.children[0] for node in field.iter_subtrees_topdown() if node.data == "name")
        return label_of(next((each for each in properties if each not in ("file", "this", "row", "rows")), "value"))


def _is_descending(direction: list[str]) -> bool:
    return any(word.lower().startswith("desc") for word in direction)

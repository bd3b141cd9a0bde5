"""Obsidian's Bases: one view of a `base` fence or a .base file."""

from collections.abc import Callable
from functools import cache, partial
from typing import Any

from lark import Lark, Token, Tree

from roller.book.entries.listing import NAME, Listing
from roller.book.entries.queries import functions
from roller.book.entries.queries.evaluator import SHARED_GRAMMAR, Evaluator, Expression, Record, running
from roller.book.entries.queries.pages import QueryPages
from roller.book.entries.queries.values import File, FileLink, NotRunError, Value, as_text, equal
from roller.book.layout import natural_order
from roller.book.pages.properties import label_of
from roller.declared.yaml.nodes import list_of
from roller.declared.yaml.reader import read_yaml
from roller.errors import RollerError

_GRAMMAR = r"""
?expression: conjunction | expression "||" conjunction -> either
?conjunction: comparison | conjunction "&&" comparison -> both
?postfix: value
    | postfix "." NAME -> member
    | postfix "." NAME "(" _arguments? ")" -> method
    | postfix "[" expression "]" -> index
?argument: expression

COMPARISON: /[<>!=]=|[<>]/
NAME: /[^\W\d]\w*/
STRING: /"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'/
"""
_FILE_NAMES = ("file.name", "file.basename", "file.file", "file")


@cache
def _parser() -> Lark:
    return Lark(_GRAMMAR + SHARED_GRAMMAR, start="expression", parser="lalr")


def run_base(text: str, pages: QueryPages, here: str, view_name: str = "") -> Listing:
    """Run a base that is shown in the page at `here`, or raise a `NotRunError`."""
    with running(text):
        try:
            base = _map(read_yaml(text))
        except RollerError:
            raise NotRunError("it is not valid YAML") from None
        return _View(base, _view_of(base, view_name), pages, here).run()


def _view_of(base: dict[str, Any], name: str) -> dict[str, Any]:
    """The view of that name, or else the first table. With no table, cards or a list are shown as one."""
    views = [_map(view) for view in list_of(base.get("views") or [])]
    if name:
        views = [view for view in views if str(view.get("name")).casefold() == name.casefold()]
    for kind in ("table", "cards", "list"):
        for view in views:
            if str(view.get("type")).lower() == kind:
                return view
    raise NotRunError("it has no such view" if name else "it has no table view")


class _BasesEvaluator(Evaluator):
    """Adds what only Bases has: formulas, a file's methods, and comparisons that fail for a missing value."""

    def __init__(self, pages: QueryPages, here: str, formulas: dict[str, Any]) -> None:
        own: dict[str, functions.Function] = {
            "hasTag": lambda file, *tags: any(pages.entries.has_tag(_path_of(file), tag) for tag in tags),
            "inFolder": lambda file, folder: _path_of(file) in self._under(folder),
            "hasLink": self._has_link,
            "linksTo": self._has_link,
            "hasProperty": lambda file, name: pages.property(_path_of(file), name) is not None,
            "asLink": self.link,
            "image": lambda picture: self.link(picture),
        }
        super().__init__(pages, here, functions.BASES | own)
        self._formulas = formulas
        self._under: Callable[[str], set[str]] = cache(lambda folder: set(pages.under(folder, here)))
        self._formula: Callable[[str], Expression] = cache(self._read_formula)

    def parse(self, text: object) -> Expression:
        if not isinstance(text, str):
            raise NotRunError("a filter or a formula is not one line of text")
        tree = _parser().parse(str(text))
        self.check(tree)
        return tree

    def check(self, tree: Expression) -> None:
        super().check(tree)
        for node in tree.iter_subtrees():
            if name := _formula_named_by(node):
                self._formula(name)

    def _read_formula(self, name: str) -> Expression:
        if name not in self._formulas:
            raise NotRunError(f"it has no formula {name}")
        return self.parse(self._formulas[name])

    def evaluate(self, node: Any, record: Record) -> Value:
        if name := _formula_named_by(node):
            return self.evaluate(self._formula(name), record)
        return super().evaluate(node, record)

    def lookup(self, name: str, record: Record) -> Value:
        return record if name == "note" else super().lookup(name, record)

    def member(self, holder: Value, name: str) -> Value:
        if name == "length" and isinstance(holder, list | str):
            return len(holder)
        return super().member(holder, "etags" if isinstance(holder, File) and name == "tags" else name)

    def binary(self, left: Value, sign: str, right: Value) -> Value:
        if sign[0] in "<>" and (left is None or right is None):
            return False
        if sign in ("==", "!=") and isinstance(left, FileLink) and isinstance(right, str):
            right = self.link(right)
        return super().binary(left, sign, right)

    def _has_link(self, file: Value, target: Value) -> bool:
        wanted = self.link(target)
        return any(equal(link, wanted) for link in self.pages.outlinks(_path_of(file)))


class _View:
    def __init__(self, base: dict[str, Any], view: dict[str, Any], pages: QueryPages, here: str) -> None:
        self.base = base
        self.view = view
        self.pages = pages
        self.here = here
        self.evaluator = _BasesEvaluator(pages, here, _map(base.get("formulas")))

    def run(self) -> Listing:
        view = self.view
        if view.get("summaries"):
            raise NotRunError("it has summaries")
        tests = [self._test(part["filters"]) for part in (self.base, view) if part.get("filters")]
        columns = [str(name) for name in list_of(view.get("order") or "file.name")]
        sorts = [_map(sort) for sort in list_of(view.get("sort") or [])]
        if group := _map(view.get("groupBy")):
            sorts.insert(0, group)
            columns = list(dict.fromkeys([*columns, _sorted_by(group)]))
        keys = [(self._property(_sorted_by(sort)), str(sort.get("direction")).upper() == "DESC") for sort in sorts]
        expressions = [None if name in _FILE_NAMES else self._property(name) for name in columns]

        paths = sorted(self.pages.entries.scope(self.here), key=lambda path: natural_order(path.rpartition("/")[2]))
        records = [Record([path], {}) for path in paths]
        records = [record for record in records if all(test(record) for test in tests)]
        records = self.evaluator.sorted(records, keys)[: self._limit()]
        rows = [
            (record, [self.evaluator.evaluate(each, record) if each else record for each in expressions])
            for record in records
        ]
        return self.evaluator.listing([self._heading(name) for name in columns], rows)

    def _test(self, written: object) -> Callable[[Record], Value]:
        """A filter, which is an expression, or `and`, `or` or `not` over a list of filters."""
        if not isinstance(written, dict):
            return partial(self.evaluator.evaluate, self.evaluator.parse(written))
        if len(written) != 1 or not {"and", "or", "not"} & set(written):
            raise NotRunError("its filters need one of and, or and not")
        [(word, inner)] = written.items()
        tests = [self._test(each) for each in list_of(inner or [])]
        if word == "not":
            return lambda record: not any(test(record) for test in tests)
        combine = any if word == "or" and tests else all
        return lambda record: combine(test(record) for test in tests)

    def _property(self, name: str) -> Expression:
        """The expression for a column's name, which unlike a filter's may have spaces."""
        holder, _, member = name.partition(".")
        if holder not in ("file", "note", "formula") or not member:
            holder, member = "note", name
        tree: Expression = Tree("member", [Tree("name", [Token("NAME", holder)]), Token("NAME", member)])
        self.evaluator.check(tree)
        return tree

    def _heading(self, name: str) -> str:
        properties = _map(self.base.get("properties"))
        short = name.removeprefix("note.")
        for key in (name, short, f"note.{short}"):
            if shown := _map(properties.get(key)).get("displayName"):
                return as_text(shown)
        return NAME if name in _FILE_NAMES else label_of(short.removeprefix("file.").removeprefix("formula.") or NAME)

    def _limit(self) -> int | None:
        limit = str(self.view.get("limit") or "0")
        if not limit.isdecimal() or len(limit) > 9:
            raise NotRunError("its limit is not a whole number")
        return int(limit) or None


def _map(written: object) -> dict[str, Any]:
    if written and not isinstance(written, dict):
        raise NotRunError("a part of it is not pairs of name: value")
    return written if isinstance(written, dict) else {}


def _sorted_by(sort: dict[str, Any]) -> str:
    name = sort.get("property") or sort.get("column")
    if not isinstance(name, str):
        raise NotRunError("it sorts by no property")
    return name


def _formula_named_by(node: Any) -> str:
    """The name in `formula.name` or `formula["name"]`. Empty for any other expression."""
    if node.data not in ("member", "index") or node.children[0].children != ["formula"]:
        return ""
    name = node.children[1]
    return str(name) if node.data == "member" else str(name.children[0]).strip("\"'")


def _path_of(file: File | FileLink) -> str:
    link = (file.page if isinstance(file, File) else file).link
    if not link.is_page:
        raise ValueError(link.path)
    return link.path

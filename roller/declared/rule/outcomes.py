"""A rule's `outcomes` and `also`: labels that go with ranges of its value, or with conditions."""

import re
from collections.abc import Callable, Collection
from math import inf

from roller.declared.rule.formula import Formula
from roller.declared.rule.ranges import Band, read_bands, read_range
from roller.declared.yaml.nodes import list_of, map_of, mistake, text_of
from roller.dice.notation.syntax import Expression, Name, Node, Operation
from roller.errors import quoted, unknown_name_error
from roller.mechanics.labels import short_names

ReadFormula = Callable[[object, str], Formula]
"""Reads what was written, which may throw no dice. The text names it in a mistake."""


class Outcomes:
    """A rule's table of outcomes.

    If every key is a range, it has `bands`. Otherwise `choice` is an expression that gives the index, in `labels`, of
    the first outcome that holds.
    """

    def __init__(self, written: object, value: Node, formula: ReadFormula, names: Collection[str]) -> None:
        rows = _rows(written, "outcomes", "7-9: Weak hit")
        for key, label in rows:
            _check_not_swapped(key, label, names)
        self.keys = [key for key, _ in rows]
        self.labels = [str(label) for _, label in rows]
        self.bands: list[Band] = []
        self.choice: Expression | None = None
        self.has_otherwise = bool(rows) and self.keys[-1].lower() == "otherwise"
        if all(map(read_range, self.keys)):
            self.bands = read_bands(rows)
            return
        tested = self.keys[:-1] if self.has_otherwise else self.keys
        conditions = tuple(_condition(key, value, formula, names) for key in tested)
        self.choice = Expression("", Operation("first", conditions), line=getattr(self.keys[0], "line", None))


def read_also(
    written: object, value: Node, formula: ReadFormula, names: Collection[str]
) -> list[tuple[str, Expression]]:
    """Read what stands under `also`, as labels with their conditions."""
    labelled = []
    for key, label in _rows(written, "also", "roll = 12: Doubles"):
        holds = Operation("or", (_condition(key, value, formula, names),))  # "or" makes any number a 1 or a 0
        labelled.append((str(label), Expression(key, holds, line=getattr(key, "line", None))))
    return labelled


def match_labels(written: object, what: str, labels: Collection[str]) -> list[str]:
    """Return the `labels` that a host has named, alone or in a list. Letter case, bold and italics do not matter."""
    if not written:
        return []
    known = {_bare(short): label for label, short in short_names(labels).items()}
    known |= {_bare(label): label for label in labels}
    found = []
    for each in list_of(written):
        label = text_of(each, what)
        if label in labels or _bare(label) in known:
            found.append(next((each for each in labels if each == label), None) or known[_bare(label)])
        elif "," in label and all(_bare(part) in known for part in label.split(",")):
            found += [known[_bare(part)] for part in label.split(",")]
        else:
            raise unknown_name_error("label" if what == "also" else "outcome", label, labels)
    return list(dict.fromkeys(found))


def _bare(label: str) -> str:
    """Return a label in lower case, without the marks of bold, italics and code."""
    return label.replace("*", "").replace("_", "").replace("`", "").strip().casefold()


def _check_not_swapped(key: str, label: str, names: Collection[str]) -> None:
    """Refuse a row such as `Weak hit: 7-9`, which has its label first."""
    is_range = read_range(label)
    if not is_range and set(label).isdisjoint("<>="):
        return
    known = {"otherwise", *map(str.lower, names)}
    if re.fullmatch(r"[^\d=<>(]+", key) and known.isdisjoint(re.findall(r"\w+", key.lower())):
        kind = "range" if is_range else "condition"
        raise mistake(key, f"The {kind} goes first and its outcome second. Write {label}: {key}.")


def _rows(written: object, what: str, example: str) -> list[tuple[str, str]]:
    return [(key, text_of(label, f"The outcome for {key}")) for key, label in map_of(written, what, example).items()]


def _condition(key: str, value: Node, formula: ReadFormula, names: Collection[str]) -> Node:
    """Parse the key of an outcome, which is a range of `value` or a condition."""
    if read_range(key):
        [band] = read_bands([(key, "")])
        return within(value, band.low, band.high)
    name = value.name if isinstance(value, Name) else "total"
    if key.lower() == "otherwise":
        raise mistake(key, "otherwise takes every roll that is left. It can only be the last of the outcomes.")
    if key.lower().startswith("if ") and "if" not in map(str.lower, names):
        raise mistake(key, f"A condition needs no if in front. Write {key[3:].strip()}.")
    if key.lower() == "wins" and "wins" not in map(str.lower, names):
        raise mistake(key, "wins is indented too far. Unindent it, so that it lines up with outcomes.")
    is_open_ended = key.startswith(("<", ">", "=")) or key.endswith(("+", "-"))
    if end := is_open_ended and re.fullmatch(r"([<>=]+)\s*(\D.*)|(\D.*?)\s*([-+])", key):
        test = f"{end[1]} {end[2]}" if end[1] else f"{'>=' if end[4] == '+' else '<='} {end[3]}"
        raise mistake(key, f"A range has only numbers. Write a condition: {name} {test}.")
    is_word = key.isalpha() and key.lower() not in map(str.lower, names)
    words = "".join(each if each.isalpha() or each == "_" else " " for each in key).split()
    if is_word or {"or", "and"}.issuperset(words):
        raise mistake(
            key,
            f"{quoted(key)} is not a range, and names no input or step. Write one range such as 7-9, 10+ (or more) "
            f"or 6- (or less), a condition such as {name} = 1 or {name} = 20, or otherwise.",
        )
    return formula(key, f"The condition {quoted(key)}").expression.as_node


def within(value: Node, low: float, high: float) -> Node:
    """Return the condition that a value lies in a range, either end of which may be open."""
    tests = []
    if low > -inf:
        tests.append(Operation(">=", (value, int(low))))
    if high < inf:
        tests.append(Operation("<=", (value, int(high))))
    return Operation("and", tuple(tests))

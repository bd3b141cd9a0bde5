"""Parses a sheet's formulas, and resolves the fields that they name."""

import re
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from roller.declared.rule.dice_names import with_dice
from roller.declared.rule.formula import Formula
from roller.declared.rule.house_rule import HouseRule
from roller.declared.sheet.field import TARGET, TOTALS, Reference, SheetFormula
from roller.declared.sheet.scope import Scope, column_of, find_field
from roller.declared.yaml.nodes import mistake, text_of
from roller.mechanics.mechanic import Mechanic

_WORD = r"[^\W\d]\w*"
_NAME_OR_TOTAL = re.compile(
    r""""[^"]*"|“[^”]*”|(?<!\w)'[^']*'|‘[^’]*’"""
    rf"|(?<!\w)(?P<total>{'|'.join(TOTALS)})\s*\(\s*(?P<rows>{_WORD})(?:\.(?P<column>{_WORD}))?\s*\)"
    rf"|(?<!\w)(?P<name>{_WORD}(?:\.{_WORD})?)",
    re.IGNORECASE,
)


class _RuleNames(NamedTuple):
    """What a roll of a move's rule leaves for a formula: all its `steps`, and those names that no field hides."""

    steps: Sequence[str]
    numbers: list[str]
    pools: list[str]
    words: dict[str, list[str]]


def read_formula(written: object, what: str, scope: Scope, rule: Mechanic | None = None) -> SheetFormula:
    """Parse a formula over the fields in `scope` and, in a move, over the inputs and steps of its `rule`.

    A field hides an input of the same name. `what` names the formula in an error.
    """
    text = text_of(written, what)
    of_rule = _rule_names(rule, hidden={name.lower() for name in scope.visible})
    known = _resolve_names(text, scope, of_rule)
    words = {
        name: reference.field.input.words
        for name, reference in known.items()
        if reference.through not in TOTALS and reference.field.input.words
    }
    numbers = [name for name, reference in known.items() if reference.field.is_number or name not in words]
    pools = [*of_rule.pools, *(name for name, reference in known.items() if reference.field.kind == "dice")]

    def parse_with_dice(notations: Mapping[str, str]) -> Formula:
        formula = with_dice(text, notations)
        return Formula(formula, [*numbers, *of_rule.numbers], pools, what, under="fields", words=words | of_rule.words)

    parsed = parse_with_dice({})
    references = {name: known[name] for name in sorted(parsed.names.difference(of_rule.numbers))}
    compared = {name: known[name] for name in sorted(parsed.compared.difference(of_rule.words))}

    used = {name.lower() for name in (*references, *compared)}
    for step in map(str.lower, of_rule.steps):
        if step in used:
            raise mistake(text, f"{step} names both a field and a step of this move's rule. Rename the step.")
    for name, (field, through) in references.items():
        if field.is_list and through != "count":
            fix = f"Write count({name}) for its rows."
            raise mistake(text, f"{field.name} is a list, and {what} needs a number. {fix}")
        if field.kind == "dice" and through in TOTALS:
            raise mistake(text, f"{field.name} holds dice, which have no total. Use a field that is a number.")
        if not field.is_list and not field.is_number and field.kind != "dice":
            raise mistake(text, f"{field.name} is text, and {what} needs a number. Use a field that is a number.")
    rule_names = parsed.names.intersection(of_rule.numbers) | parsed.compared.intersection(of_rule.words)
    return SheetFormula(text, what, parsed, references, compared, rule_names, parse_with_dice)


def _resolve_names(text: str, scope: Scope, of_rule: _RuleNames) -> dict[str, Reference]:
    """Return the fields in scope by name, with each total and dotted name in `text`, such as `sum(items.slots)`."""
    known = {name: Reference(field) for name, field in scope.visible.items()}
    plain_names = {name.lower() for name in (*known, *of_rule.numbers, *of_rule.words)}
    for found in _NAME_OR_TOTAL.finditer(text):
        if found["total"] and (found["column"] or found["rows"].lower() not in map(str.lower, of_rule.pools)):
            known[found[0]] = _total(found["total"].lower(), found["rows"], found["column"], scope, text)
        elif found["name"] and "." in found["name"]:
            known[found[0]] = scope.find(found[0], text)
        elif found["name"] and found[0].lower() not in plain_names:
            if found[0].lower() == "sum" and text[found.end() :].lstrip().startswith("("):
                fix = "as in sum(items.slots). For more, give each row a field with is, and sum that"
                raise mistake(text, f"sum takes one field of a list, {fix}.")
            scope.explain_unknown(found[0], text)
    return known


def _rule_names(rule: Mechanic | None, hidden: Collection[str]) -> _RuleNames:
    if not isinstance(rule, HouseRule):
        return _RuleNames((), [], [], {})
    inputs = (name for name, each in rule.house_inputs.items() if each.is_number)
    numbers = [name for name in (*rule.step_names, *inputs) if name.lower() not in hidden]
    words = {name: some for name, some in rule.words.items() if name.lower() not in hidden}
    return _RuleNames(rule.step_names, numbers, [name for name in rule.pool_names if name in numbers], words)


def _total(function: str, name: str, column: str | None, scope: Scope, where: object) -> Reference:
    """Resolve a total over a list, such as `sum(items.slots)` or `count(items)`."""
    if name.lower() == TARGET and column:
        raise mistake(where, f"{function} needs a list, or several numbers. Write {TARGET}.{column} by itself.")
    rows = scope.list_named(name, where)
    if not column and function != "count":
        example = next((key for key, field in rows.columns.items() if field.is_number), "weight")
        raise mistake(where, f"{function} needs one of the list's fields, as in {function}({name}.{example}).")
    return Reference(column_of(rows, column, where) if column else rows, function)


def named_field(written: object, scope: Scope) -> Reference | None:
    """Return the field that a text is the whole name of, if there is one."""
    if not isinstance(written, str):
        return None
    if re.fullmatch(rf"{TARGET}\.{_WORD}", written, re.IGNORECASE):
        return scope.find(written)
    field = find_field(written, scope.visible)
    return Reference(field) if field else None

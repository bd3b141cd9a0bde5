"""One move of a sheet: the rule that it rolls, the inputs that the character supplies, and what it then changes."""

from collections.abc import Callable, Sequence
from itertools import chain, pairwise
from typing import Any

from roller.declared.inputs import HouseInput
from roller.declared.located import map_of, mistake, settings_of, text_of
from roller.declared.outcomes import labels_among
from roller.declared.rule import HouseRule
from roller.declared.sheet.changes import Change, read_changes
from roller.declared.sheet.field import Field
from roller.declared.sheet.fields import Fields
from roller.declared.sheet.numbers import (
    Holder,
    Numbers,
    Scope,
    find_field,
    holder_of,
    named_value,
    nearest_value,
    read_formula,
    without_dice,
)
from roller.errors import quoted, unknown
from roller.mechanics.inputs import Choice, Flag, Numeric, read_number
from roller.mechanics.mechanic import Mechanic
from roller.mechanics.numbers import show
from roller.play.board import Call, Turn

SETTINGS = ("rule", "inputs", "for", "needs", "set", "after")
EACH = "each"  # in a move for the fields under a heading, the one whose tile it is

FindRule = Callable[[str], Mechanic]


class Filling:
    """What a move gives one input of its rule. It is `fixed`, a field with the `same_choices`, or a `formula`."""

    def __init__(self, name: str, written: Any, target: HouseInput, scope: Scope) -> None:
        self.target, self.scope = target, scope
        self.formula, self.fixed = None, named_value(written, target, scope)
        if self.fixed is None and isinstance(target.spec, Numeric) and read_number(written) is not None:
            self.fixed = target.spec.read(name, written)
        self.same_choices: Field | None = None
        if self.fixed is not None:
            return
        if isinstance(target.spec, Choice) and _is_word(written):
            if written.lower() not in map(str.lower, scope):
                raise unknown("choice or field", written, [*map(str, target.spec.options), *scope])
            field = find_field(written, scope)
            if isinstance(field.spec, Choice) and field.spec.options.keys() <= target.spec.options.keys():
                self.same_choices = field
                return
        self.formula = without_dice(read_formula(written, name, scope), written, f"The input {name}")
        if isinstance(target.spec, Choice) and not target.numbers:
            raise mistake(written, f"{name} takes one of its choices. Write {target.spec.accepts()}.")

    def value(self, numbers: Numbers) -> tuple[Any, str]:
        """With a remark if the rule does not reach that far."""
        if self.same_choices:
            return holder_of(self.same_choices, numbers.holder)[self.same_choices.name], ""
        if not self.formula:
            return self.fixed, ""
        spec, number = self.target.spec, numbers.value(self.formula)
        value = nearest_value(number, self.target)
        if (isinstance(spec, Numeric) or self.target.numbers) and self.target.number(value) != number:
            return (
                value,
                f"{spec.label} comes to {show(number)}, and the nearest that this rule takes is {spec.show(value)}",
            )
        return value, ""


class Move:
    """`subject` is the list that it has a tile for each row of, or else the field that it calls `each`.

    `after` pairs outcomes or labels with the changes that they bring.
    """

    def __init__(
        self, label: str, settings: dict[str, Any], fields: Fields, find_rule: FindRule, subject: Field | None
    ) -> None:
        self.label = str(label)
        self.rows = subject if subject and subject.is_list else None
        self.each = None if self.rows else subject
        self.scope = {**fields.scope(self.rows), **({EACH: self.each} if self.each else {})}
        self.needs = None
        if (needs := settings.get("needs")) is not None:
            self.needs = without_dice(read_formula(needs, "needs", self.scope), needs, "needs")
        self.rule = find_rule(text_of(settings["rule"], "rule")) if "rule" in settings else None
        self.always = read_changes(settings.get("set", ""), "set", self.scope, self.rule)
        self.fillings: dict[str, Filling] = {}
        self.after: list[tuple[set[str], list[Change]]] = []
        if self.rule:
            self._read_inputs(self.rule, settings.get("inputs", ""))
            self._read_after(self.rule, settings.get("after", ""))
        elif needs_rule := next((key for key in ("inputs", "after") if key in settings), None):
            raise mistake(label, f"{quoted(label)} has {needs_rule} but no rule. Name one, as in rule: action.")
        elif not self.always:
            raise mistake(label, f"{quoted(label)} does nothing. Indent a rule to roll or fields to set under it.")

    def obstacle(self, numbers: Numbers) -> str:
        """Why it cannot be played now, in the sheet's words and not the formula's."""
        if not self.needs or numbers.value(self.needs):
            return ""
        fields = (field for name, field in self.scope.items() if name in self.needs.names)
        states = " and ".join(f"{field.spec.label} is {numbers.shown(field)}" for field in fields)
        return f"You cannot do this while {states}." if states else "You cannot do this now."

    def charges_for(self, name: str) -> bool:
        """Whether this input is a yes or no that the move changes a field for. It must not stay ticked by accident."""
        changes = chain(self.always, *(some for _, some in self.after))
        is_flag = self.rule is not None and isinstance(self.rule.inputs[name], Flag)
        return is_flag and any(change.uses(name) for change in changes)

    def play(self, turn: Turn, holder: Holder, call: Call | None) -> None:
        table, changes, rolled = turn.table, list(self.always), {}
        if call:
            result = turn.run(call)
            rolled, labels = dict(table.named), (result.outcome, *result.also)
            changes += [each for names, some in self.after if names.intersection(labels) for each in some]
            table.prospects = lambda _: ""  # a question from here on is no part of the rule
        for change in changes:
            if effect := change.make(holder, table, rolled):
                table.say(effect)
                turn.effects.append(effect)
        if not table.steps:
            table.say("Nothing changes")

    def _read_inputs(self, rule: Mechanic, written: object) -> None:
        names = {name.lower(): name for name in rule.inputs}
        for given, formula in map_of(written, "inputs", "{stat: edge}").items():
            if not (name := names.get(given.lower())):
                raise unknown("input", given, rule.inputs)
            if name in self.fillings:
                raise mistake(given, f"{quoted(given)} is written twice here. Remove one.")
            target = rule.house_inputs[name] if isinstance(rule, HouseRule) else HouseInput(rule.inputs[name])
            self.fillings[name] = Filling(name, formula, target, self.scope)

    def _read_after(self, rule: Mechanic, written: object) -> None:
        known = {label: name for name, label in rule.outcomes.items()} | {label: label for label in rule.also}
        for given, changes in map_of(written, "after", "Miss: {health: health - 1}").items():
            if not known:
                raise mistake(given, f"The rule {quoted(rule.title)} has no outcomes. Use set, which always applies.")
            names = [given] if given in rule.outcomes else map(known.__getitem__, labels_among(given, "after", known))
            self.after.append(({*names}, read_changes(changes, given, self.scope, rule)))


def read_moves(label: str, written: object, fields: Fields, find_rule: FindRule) -> list[Move]:
    """One, unless it is for the fields under a heading."""
    if isinstance(written, str) and written:
        written = {"rule": written}
    if isinstance(written, dict):
        _check_layout(written, fields, find_rule)
    settings = settings_of(written, label, SETTINGS, "{rule: action}")
    subjects = _subjects(text_of(settings["for"], "for"), fields) if "for" in settings else [None]
    return [Move(label, settings, fields, find_rule, subject) for subject in subjects]


def _check_layout(move: dict[str, Any], fields: Fields, find_rule: FindRule) -> None:
    """Slips that would otherwise be reported as an unknown setting."""
    if "roll" in move:
        raise mistake(move["roll"], "A move rolls a rule. Put these dice in a block, and name it here with rule.")
    for (above, under), (key, _) in pairwise([("", None), *move.items()]):
        if key.lower() in SETTINGS:
            continue
        if under == "":
            raise mistake(key, f"{quoted(key)} belongs under {above}. Indent it by two more spaces.")
        is_input = isinstance(rule := move.get("rule"), str) and key in find_rule(rule).inputs
        if home := "inputs" if is_input else "set" if key in fields.named else "":
            raise mistake(key, f"{quoted(key)} belongs under {home}. Write {home}: {{{key}: …}}.")


def _subjects(name: str, fields: Fields) -> Sequence[Field]:
    """What `for` names: a list, or else a heading, which stands for its numbers."""
    known = {heading.casefold(): under for heading, under in fields.headings.items()}
    known |= {key.casefold(): [field] for key, field in fields.lists.items()}
    if (under := known.get(name.casefold())) is None:
        if name.lower() in map(str.lower, fields.named):
            raise mistake(
                name, f"{name} is not a list, so it has no rows to make tiles for. Give it rows, or remove for."
            )
        raise unknown("list or heading", name, [*fields.lists, *fields.headings])
    if len(under) == 1 and under[0].is_list:
        return under
    if any(key.lower() == EACH for key in fields.named):
        raise mistake(name, f"In a move for a heading, {EACH} is the field of each tile. Rename your field {EACH}.")
    if not (numbers := [field for field in under if field.is_number and not field.is_badge]):
        raise mistake(name, f"There is no number under {name} to make a tile for. Name a list, or another heading.")
    return numbers


def _is_word(written: object) -> bool:
    return isinstance(written, str) and written.isidentifier()

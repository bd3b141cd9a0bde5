"""One move of a sheet: the rule that it rolls, the inputs that the character supplies, and what it then changes."""

from collections.abc import Callable, Mapping, Sequence
from itertools import chain, pairwise
from typing import Any, NamedTuple

from roller.declared.rule.binding import bind_inputs
from roller.declared.rule.outcomes import match_labels
from roller.declared.sheet.book import SheetBook
from roller.declared.sheet.changes import Effect, read_effects
from roller.declared.sheet.evaluator import FieldEvaluator
from roller.declared.sheet.field import TARGET, Field, Reference, SheetFormula
from roller.declared.sheet.fields import Fields
from roller.declared.sheet.formulas import read_formula
from roller.declared.sheet.move_inputs import FieldBinding, FieldSource, references_of
from roller.declared.sheet.scope import CHARACTERS_WORD, EACH, Scope, find_field, refuse_old_name
from roller.declared.yaml.layout import MOVE_KEYS
from roller.declared.yaml.nodes import map_of, mistake, settings_of, text_of
from roller.errors import RollerError, quoted, unknown_name_error
from roller.mechanics.inputs import Flag
from roller.mechanics.mechanic import Mechanic
from roller.mechanics.tabletop import Tabletop
from roller.play.board import Call, Turn
from roller.play.character import CHARACTERS
from roller.play.private_fields import PRIVATE_CHANGE
from roller.play.rows import RowRolls
from roller.play.wording import row_name


class SheetParts(NamedTuple):
    """The parts of a sheet and its book that a move can use."""

    fields: Fields
    find_rule: Callable[[str], Mechanic]
    book: SheetBook
    rolls: RowRolls
    for_gm: bool = False


class Move:
    """A move for one `subject`: the list that it has a tile for each row of, or else the field that it calls `each`.

    `after` pairs outcomes or labels with the changes that they bring.

    Against `several` targets its rule is rolled once, unless an input comes from the target. A change is made for each
    target if it names the target or follows from that target's own roll, and otherwise once.
    """

    def __init__(self, label: str, settings: dict[str, Any], parts: SheetParts, subject: Field | None) -> None:
        self.label = str(label)
        self.parts = parts
        self.rows = subject if subject and subject.is_list else None
        self.each = None if self.rows else subject
        self.at = _target_list(text_of(settings["at"], "at"), parts.fields) if "at" in settings else None
        self.several = Flag("several").read("several", settings.get("several", "no"))
        if self.several and not self.at:
            raise mistake(label, f"{quoted(label)} has several, but no targets. Add at, with the name of a list.")
        if self.several and self.has_private_targets:
            raise mistake(label, f"{quoted(label)} has several, so the log would name private rows. Remove several.")
        if "where" in settings and not subject:
            raise mistake(label, f"{quoted(label)} has where, but no rows to pick from. Add for, or write needs.")
        if parts.for_gm:
            for field in (subject, self.at):
                if field and not field.in_scene and field in parts.fields.all:
                    cause = f"{field.name} is a character's, and the GM has no character."
                    raise mistake(label, f"{cause} Give {quoted(label)} a list of the scene, or put it under moves.")
        named = parts.fields.named
        withheld = {name: field for name, field in named.items() if parts.for_gm and not field.in_scene}
        named = {name: field for name, field in named.items() if name not in withheld}
        self.scope = Scope(named, self.rows, self.at, self.each, withheld)
        self.needs = _condition(settings, "needs", self.scope)
        self.where = _condition(settings, "where", self.scope._replace(target=None))
        self.rule = parts.find_rule(text_of(settings["rule"], "rule")) if "rule" in settings else None
        self.always = [each for key in settings if key in ("set", "add") for each in self._effects(key, settings[key])]
        self.bindings: dict[str, FieldBinding] = {}
        self.after: list[tuple[set[str], list[Effect]]] = []
        if self.rule:
            self.bindings = bind_inputs(self.rule, settings.get("inputs", ""), FieldSource(self.scope), "{stat: edge}")
            self._read_after(self.rule, settings.get("after", ""))
        elif needs_rule := next((key for key in ("inputs", "after") if key in settings), None):
            raise mistake(label, f"{quoted(label)} has {needs_rule} but no rule. Name one, as in rule: action.")
        elif not self.always:
            raise mistake(label, f"{quoted(label)} does nothing. Indent a rule to roll or fields to set under it.")

    @property
    def aimed_at(self) -> str:
        """The key of the list that it is aimed at, or CHARACTERS, or nothing."""
        if not self.at:
            return ""
        return str(self.at.name) if self.at in self.parts.fields.all else CHARACTERS

    @property
    def has_private_targets(self) -> bool:
        """Whether the names of its targets must stay out of the log, which a live table shares."""
        return self.at is not None and self.at.columns["name"].is_private

    @property
    def effects(self) -> list[Effect]:
        """Every change that it can make, whatever the outcome."""
        return [*self.always, *chain.from_iterable(some for _, some in self.after)]

    @property
    def has_private_input(self) -> bool:
        return any(each.field.is_private for binding in self.bindings.values() for each in references_of(binding))

    @property
    def shows_private_value(self) -> bool:
        """Whether its steps can show a private field's value. A change to a private field has no steps to show it."""
        shared = (value for effect in self.effects if not effect.is_private for value in effect.values)
        return self.has_private_input or any(value.reads_private_field for value in shared)

    @property
    def rolls_for_each_target(self) -> bool:
        return any(each.through == TARGET for binding in self.bindings.values() for each in references_of(binding))

    def has_tile_for(self, evaluator: FieldEvaluator) -> bool:
        """Return whether a row or field gets a tile. A foe that is out, or that lacks the dice, has no move."""
        row = evaluator.row
        if self.parts.for_gm and row:
            copied = (each.copied_from for each in self.bindings.values() if each.copied_from)
            own_dice = (
                each.field for each in copied if each.field.kind == "dice" and each.field.parent and not each.through
            )
            if row.is_out or not all(row[field.name] for field in own_dice):
                return False
        try:
            return not self.where or bool(evaluator.value(self.where))
        except RollerError:  # such as a choice that the sheet has lost, which the tile may report
            return True

    def why_unavailable(self, evaluator: FieldEvaluator) -> str:
        """Return why it cannot be played now, in the sheet's words and not the formula's, or else nothing."""
        if evaluator.row and evaluator.row.is_out:
            return f"{row_name(evaluator.row)} is out of the fight."
        if not self.needs or evaluator.value(self.needs):
            return ""

        def label(name: str, reference: Reference) -> str:
            if not reference.through:
                return reference.field.spec.label
            if evaluator.target and "(" not in name:
                return f"{row_name(evaluator.target)}'s {reference.field.spec.label}"
            return name

        used = self.needs.references | self.needs.compared
        states = " and ".join(
            f"{label(name, each)} is {evaluator.shown(each) or 'empty'}" for name, each in used.items()
        )
        return f"You cannot do this while {states}." if states else "You cannot do this now."

    def uses_up(self, name: str) -> bool:
        """Return whether an input is a yes or no that the move changes a field for, so that a tap must untick it."""
        is_flag = self.rule is not None and isinstance(self.rule.inputs[name], Flag)
        return is_flag and any(
            name in each.formula.rule_names for effect in self.effects for each in effect.values if each.formula
        )

    def play(self, turn: Turn, evaluator: FieldEvaluator, call: Call | None, *, is_first: bool = True) -> None:
        """Roll the move's rule, if it has one, and apply its changes. A further target is not `is_first`."""
        table = turn.table
        turn.is_private |= self.shows_private_value
        rolls_now = bool(call) and (is_first or self.rolls_for_each_target)
        if call and rolls_now:
            if self.several and self.rolls_for_each_target and evaluator.target:
                table.say(f"Against {row_name(evaluator.target)}")
            turn.last_roll = turn.run(call), dict(table.step_values)
            table.describe_odds = lambda _: ""  # a question from here on is no part of the rule
        effects = [each for each in self.always if is_first or each.uses_target or (rolls_now and _uses_roll(each))]
        rolled: Mapping[str, int] = {}
        if turn.last_roll:
            result, rolled = turn.last_roll
            labels = (result.outcome, *result.also)
            brought = (each for names, some in self.after if names.intersection(labels) for each in some)
            effects += [each for each in brought if rolls_now or each.uses_target]
        for effect in effects:  # each sees what those before it did
            fresh = FieldEvaluator(evaluator.row or evaluator.character, evaluator.target)
            # The steps go to the log, which a live table shares.
            if happened := effect.make(fresh, Tabletop(table.faces) if effect.is_private else table, rolled):
                table.say(PRIVATE_CHANGE if effect.is_private else happened)
                turn.effects.append(happened)
        if not table.steps:
            table.say("Nothing changes")

    def _effects(self, key: str, written: object) -> list[Effect]:
        return read_effects(key, written, self.scope, self.rule, self.parts.book, self.parts.rolls)

    def _read_after(self, rule: Mechanic, written: object) -> None:
        known = {label: name for name, label in rule.outcomes.items()} | {label: label for label in rule.also}
        for given, changes in map_of(written, "after", "Miss: {health: health - 1}").items():
            if not known:
                raise mistake(given, f"The rule {quoted(rule.title)} has no outcomes. Use set, which always applies.")
            names = [given] if given in rule.outcomes else map(known.__getitem__, match_labels(given, "after", known))
            self.after.append(({*names}, self._effects(given, changes)))


def _condition(settings: dict[str, Any], key: str, scope: Scope) -> SheetFormula | None:
    return read_formula(settings[key], key, scope).as_condition() if key in settings else None


def _uses_roll(effect: Effect) -> bool:
    return any(each.formula.rule_names for each in effect.values if each.formula)


def read_moves(label: str, written: object, parts: SheetParts) -> list[Move]:
    """Read one entry under `moves`. It gives one move, or one for each field if it is `for` a heading."""
    if isinstance(written, str) and written:
        written = {"rule": written}
    if isinstance(written, dict):
        _check_layout(written, parts)
    settings = settings_of(written, label, MOVE_KEYS, "{rule: action}")
    subjects = _subjects(text_of(settings["for"], "for"), parts.fields) if "for" in settings else [None]
    return [Move(label, settings, parts, subject) for subject in subjects]


def _check_layout(move: dict[str, Any], parts: SheetParts) -> None:
    """Refuse a line under the wrong key, which would otherwise be reported as an unknown setting."""
    if "roll" in move:
        raise mistake(move["roll"], "A move rolls a rule. Put these dice in a block, and name it here with rule.")
    for (above, under), (key, _) in pairwise([("", None), *move.items()]):
        if key.lower() in MOVE_KEYS:
            continue
        if under == "":
            raise mistake(key, f"{quoted(key)} belongs under {above}. Indent it by two more spaces.")
        rule = move.get("rule")
        if isinstance(rule, str) and key in parts.find_rule(rule).inputs:
            raise mistake(key, f"{quoted(key)} belongs under inputs. Write inputs: {{{key}: …}}.")
        if key in parts.fields.named:
            raise mistake(key, f"{quoted(key)} belongs under set. Write set: {{{key}: …}}.")


def _fields_named(name: str, fields: Fields) -> list[Field]:
    """Return the list of this name, or else the fields under every heading of this name."""
    if found := find_field(name, fields.lists):
        return [found]
    return [field for under in fields.headings for field in under if field.heading.casefold() == name.casefold()]


def _target_list(name: str, fields: Fields) -> Field:
    """Return the list that `at` names, by its own name or by its heading, or else the characters."""
    under = _fields_named(name, fields)
    if name.lower() == CHARACTERS_WORD and not any(field.is_list for field in under):
        return fields.as_targets
    return under[0] if len(under) == 1 and under[0].is_list else fields.scope().list_named(name, name)


def _subjects(name: str, fields: Fields) -> Sequence[Field]:
    """Return what `for` names: a list, or else the numbers under a heading."""
    under = _fields_named(name, fields)
    if not under:
        if find_field(name, fields.named):
            raise mistake(
                name, f"{name} is not a list, so it has no rows to make tiles for. Give it rows, or remove for."
            )
        refuse_old_name(name, fields.lists.values(), name)
        raise unknown_name_error(
            "list or heading", name, [*fields.lists, *(each[0].heading for each in fields.headings if each)]
        )
    if len(under) == 1 and under[0].is_list:
        return under
    if find_field(EACH, fields.named):
        raise mistake(name, f"In a move for a heading, {EACH} is the field of each tile. Rename your field {EACH}.")
    numbers = [field for field in under if field.is_number and not field.is_badge]
    if not numbers:
        raise mistake(name, f"There is no number under {name} to make a tile for. Name a list, or another heading.")
    return numbers

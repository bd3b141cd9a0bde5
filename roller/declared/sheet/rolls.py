"""The `roll` of a field, which fills it in a new character or a new row."""

from collections.abc import Callable, Sequence
from typing import Any

from roller.declared.sheet.book import SheetBook
from roller.declared.sheet.changes import NewValue, RowAddition
from roller.declared.sheet.evaluator import FieldEvaluator, Holder
from roller.declared.sheet.field import Field
from roller.declared.sheet.fields import Fields
from roller.declared.yaml.nodes import list_of, mistake, text_of
from roller.mechanics.inputs import Choice, Flag, Numeric
from roller.mechanics.tabletop import Tabletop
from roller.play.rows import RowRolls

FieldRoll = Callable[[Tabletop, Holder], None]

_ANY = "any"


def read_rolls(fields: Fields, book: SheetBook) -> RowRolls:
    """Read the `roll` of each field that has one, in the sheet's order, by field or "list/field"."""
    rolls: dict[str, FieldRoll] = {}
    for field in fields.all:
        if "roll" not in field.settings:
            continue
        written = field.settings["roll"]
        if field.in_scene and not field.parent:
            raise mistake(written, f"{field.name} is the scene's, so no new character rolls it. Set it with a move.")
        if field.is_list:
            rolls[field.path] = _rows_roll(field, written, fields, book, rolls)
        elif text_of(written, "roll").lower() == _ANY:
            rolls[field.path] = _any_roll(field, written)
        else:
            rolls[field.path] = _value_roll(field, written, fields, book)
        if field.is_private:
            rolls[field.path] = _unexplained(rolls[field.path])
    return rolls


def _unexplained(roll: FieldRoll) -> FieldRoll:
    """Keep a roll out of the log, which a live table shares, because it sets or reads a private field."""
    return lambda table, holder: roll(Tabletop(table.faces), holder)


def _rows_roll(field: Field, written: object, fields: Fields, book: SheetBook, rolls: RowRolls) -> FieldRoll:
    """Return the roll that fills a list with rows."""
    several = list_of(written)
    additions = [RowAddition(field, each, fields.scope(), None, book, rolls) for each in several]

    def roll(table: Tabletop, holder: Holder) -> None:
        for addition in additions:
            is_private = addition.is_private or any(value.reads_private_field for value in addition.values)
            steps = Tabletop(table.faces) if is_private else table  # a live table shares the log
            steps.say(addition.make(FieldEvaluator(holder), steps, {}))

    return roll


def _any_roll(field: Field, written: object) -> FieldRoll:
    """Return the roll that picks any of a field's values, each as likely as another."""
    spec = field.spec
    options: Sequence[Any]
    if isinstance(spec, Choice | Flag):
        options = [*spec.options] if isinstance(spec, Choice) else [False, True]
    elif isinstance(spec, Numeric) and not field.formula:
        options = range(spec.low, spec.high + 1)
    else:
        raise mistake(written, f"{field.name} has no choices to pick from. Give it dice, or a link to a table.")

    def roll(table: Tabletop, holder: Holder) -> None:
        face = table.roll(len(options), spec.label) if len(options) > 1 else 1
        holder[field.name] = options[face - 1]
        table.say(f"{spec.label}: {spec.show(holder[field.name])}")

    return roll


def _value_roll(field: Field, written: object, fields: Fields, book: SheetBook) -> FieldRoll:
    """Return the roll that fills a field from a formula or a table."""
    value = NewValue(field, written, fields.scope(field.parent), None, book)
    spec = field.spec
    if value.text and not value.text.is_rolled:
        fix = 'Link a table, as in "[[Omens#^signs]]", or put dice among words, as in "`dice: d6` coins"'
        raise mistake(written, f"{field.name} is text, and its roll has nothing to roll. {fix}.")

    def roll(table: Tabletop, holder: Holder) -> None:
        wanted = value.write(holder, FieldEvaluator(holder), table, {})
        now = holder[field.name]
        dice_show_it = isinstance(spec, Numeric) and value.formula and value.formula.parsed.has_dice and wanted == now
        if not dice_show_it:
            table.say(f"{spec.label}: {spec.show(now)}")

    return _unexplained(roll) if value.reads_private_field else roll

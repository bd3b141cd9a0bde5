"""A sheet's fields and formulas as data. Each refers to the other, so they share a module.

`field_reader` and `formulas` make them from a block, and `evaluator` works out their values for a character.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Self

from roller.declared.rule.formula import Formula
from roller.declared.rule.inputs import HouseInput
from roller.declared.yaml.nodes import list_of, mistake, text_of
from roller.mechanics.inputs import Input
from roller.play.fields import Worked

TARGET = "target"  # in an aimed move, the row or character that it is aimed at
TOTALS = ("sum", "max", "min", "count")  # the functions that go through a list's rows


@dataclass(eq=False)
class Field:
    """One field of a sheet, or of a list's rows.

    `kind` is "input" for a number or a yes or no, "choices" for words, or else "track", "is", "text", "dice", "list" or
    "rows". `formula` is what an "is" field comes to, or the length of a track.
    """

    name: str
    kind: str
    input: HouseInput
    settings: dict[str, Any]
    heading: str = ""
    in_scene: bool = False
    is_private: bool = False
    formula: "SheetFormula | None" = None
    parent: "Field | None" = None
    columns: dict[str, "Field"] = field(default_factory=dict)  # the fields of each of its rows
    # The field that each choice names, if all of them do.
    choice_fields: dict[str, "Field"] = field(default_factory=dict)

    @property
    def spec(self) -> Input:
        return self.input.spec

    @property
    def path(self) -> str:
        return f"{self.parent.name}/{self.name}" if self.parent else str(self.name)

    @property
    def was(self) -> list[str]:
        """Its earlier names, whose stored values it takes over."""
        written = self.settings.get("was", [])
        return [text_of(each, "was") for each in list_of(written)]

    @property
    def is_list(self) -> bool:
        return self.kind in ("list", "rows")

    @property
    def is_number(self) -> bool:
        return self.kind in ("input", "track", "is") or bool(self.choice_fields)

    @property
    def is_badge(self) -> bool:
        """Whether it is a character's computed yes or no, such as `hp = 0`, which shows beside the name."""
        return isinstance(self.spec, Worked) and self.spec.is_condition and not (self.parent or self.in_scene)


class Reference(NamedTuple):
    """The field that a name in a formula stands for. It is reached `through` TARGET, one of TOTALS, or directly."""

    field: Field
    through: str = ""


@dataclass(eq=False)
class SheetFormula:
    """A formula over a sheet's fields and, in a move, over the inputs and steps of the move's rule."""

    written: str
    what: str  # names it in an error
    parsed: Formula
    references: dict[str, Reference]  # the fields whose number it uses
    compared: dict[str, Reference]  # the fields whose word it compares
    rule_names: frozenset[str]  # the inputs and steps that it uses
    parse_with_dice: Callable[[Mapping[str, str]], Formula]  # given the notation that each of `dice` holds
    throws_dice: bool = True  # if not, each of `dice` is 1 if it holds any, and otherwise 0

    @property
    def dice(self) -> dict[str, Reference]:
        """The fields that it names which hold dice."""
        return {name: each for name, each in self.references.items() if each.field.kind == "dice"}

    @property
    def fields(self) -> list[Reference]:
        return [*self.references.values(), *self.compared.values()]

    def as_condition(self) -> Self:
        """Return this formula as a condition, in which a field of dice says only whether it holds any."""
        self.throws_dice = False
        return self.without_dice()

    def without_dice(self) -> Self:
        """Return this formula, or refuse it if it throws dice or asks a question."""
        if self.parsed.has_dice or (self.throws_dice and self.dice):
            message = f"{self.what} cannot throw dice or ask a question. Do that in a rule, or under set."
            raise mistake(self.written, message)
        return self

"""The names that a rule's formulas may use, which grow as its block is read from the top."""

from collections.abc import Mapping, Sequence

from roller.declared.rule.dice_names import with_dice
from roller.declared.rule.formula import Formula
from roller.declared.rule.inputs import HouseInput, check_name
from roller.declared.yaml.nodes import mistake, text_of
from roller.errors import quoted


class RuleScope:
    """The names that a rule has defined so far.

    `steps` include a contest's tallies, and `notes` are what its host should be warned of. `notations` has the dice
    that each dice input holds: the given ones, or else its default.
    """

    def __init__(self, inputs: Mapping[str, HouseInput], notations: Mapping[str, str] | None = None) -> None:
        self.inputs = dict(inputs)
        self.notations = notations or {str(name): each.spec.default for name, each in inputs.items() if each.is_dice}
        self.steps: list[str] = []
        self.pools: list[str] = []
        self.words = {str(name): each.words for name, each in inputs.items() if each.words}
        self.notes: list[str] = []

    @property
    def numbers(self) -> list[str]:
        return [*(name for name, each in self.inputs.items() if each.is_number), *self.steps]

    @property
    def names(self) -> list[str]:
        return [*self.inputs, *self.steps]

    def check_free(self, name: str, kind: str) -> None:
        """Refuse a name that is taken, or that cannot stand in a formula."""
        check_name(name, kind)
        if name.lower() in map(str.lower, self.names):
            raise mistake(
                name, f"{quoted(name)} already names an input, a tally or a step. Give this {kind} another name."
            )

    def formula(self, text: object, what: str, under: str = "", later: Sequence[str] = ()) -> Formula:
        """Parse a formula against these names, and keep its notes."""
        numbers = [*self.numbers, *self.notations]
        pools = [*self.pools, *self.notations]
        formula = Formula(text, numbers, pools, what, later=later, under=under, words=self.words)
        if formula.names.intersection(self.notations):
            thrown = with_dice(text_of(text, what), self.notations)
            formula = Formula(thrown, self.numbers, self.pools, f"{what}, as {quoted(thrown)},", words=self.words)
            formula.has_dice = True  # even where the input holds a plain number for now
        self.notes += formula.expression.notes
        return formula

    def without_dice(self, text: object, what: str) -> Formula:
        """Parse a formula that may throw no dice and ask no question."""
        formula = self.formula(text, what)
        if formula.has_dice:
            raise mistake(text, f"{what} has dice or a question. Move that to a step, and use the step's name here.")
        return formula

"""A step that runs another rule, as in {rule: action, inputs: {rating: skill + 1}}."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from typing import Any

from roller.declared.rule.binding import bind_inputs
from roller.declared.rule.formula import Formula
from roller.declared.rule.inputs import label_of, ruling_key
from roller.declared.rule.scope import RuleScope
from roller.declared.yaml.nodes import mistake, settings_of, text_of
from roller.dice.budget import OverBudgetError, cached_call
from roller.dice.notation.syntax import Name, Node, RuleCall, word_mask_name
from roller.dice.notation.words import normalise_word, word_mask
from roller.dice.odds.weights import Distribution, sum_weights
from roller.errors import RollerError, quoted
from roller.mechanics.dice_source import Result
from roller.mechanics.inputs import Values
from roller.mechanics.labels import short_names
from roller.mechanics.mechanic import Mechanic
from roller.mechanics.numbers import show
from roller.mechanics.replay import enumerate_results
from roller.mechanics.tabletop import Tabletop


class _ScopeSource:
    """A rule's inputs and steps so far, as an `InputSource`."""

    noun = "input"

    def __init__(self, scope: RuleScope) -> None:
        self.scope = scope

    @property
    def names(self) -> Collection[str]:
        return self.scope.names

    def find(self, text: str) -> str | None:
        return next((name for name in self.names if name.lower() == text.lower()), None)

    def choices(self, variable: str) -> Sequence[str]:
        return self.scope.inputs[variable].words if variable in self.scope.inputs else ()

    def is_number(self, variable: str) -> bool:
        return variable in self.scope.numbers

    def is_dice(self, variable: str) -> bool:
        return variable in self.scope.notations

    def formula(self, text: str, what: str) -> Formula:
        return self.scope.without_dice(text, what)

    def explain_unknown(self, name: str) -> None:
        """Do nothing: a rule's names have no history that could explain a mistake."""


class RuleStep:
    """A step that runs another rule, with the bindings that give that rule its inputs.

    `rulings` are the other rule's rulings that the step leaves unbound. The outer rule takes them and hands them on.
    Unless the step `is_summed`, only its outcome is used, and its value may be anything.

    The outer rule's program knows only numbers. So it calls `odds` or `play` with one argument for each input that is
    not fixed, in the order of `invocation`, and gets back the value with one bit for each of `words` that holds.
    """

    def __init__(self, name: str, written: object, scope: RuleScope, find_rule: Callable[[str], Mechanic]) -> None:
        settings = settings_of(written, f"The step {name}", ("rule", "inputs"), "{rule: action}")
        if "rule" not in settings:
            raise mistake(written, f"The step {name} names no rule. Write {{rule: action}}, or put its dice in quotes.")
        self.named = named = text_of(settings["rule"], "rule")
        try:
            self.rule = rule = find_rule(named)
        except RollerError as error:
            if hasattr(error, "file"):  # a mistake in the other rule, which has been given its own place
                raise
            raise mistake(named, str(error)) from None
        self.label = label_of(name)
        self.uses_dice = rule.uses_dice
        self.is_summed = True
        keys = [key for key, label in rule.outcomes.items() if normalise_word(key) != normalise_word(label)]
        self.words = [*rule.outcomes.values(), *keys, *rule.also]
        self._source = _ScopeSource(scope)
        self._bindings = bind_inputs(rule, settings.get("inputs", ""), self._source, "{rating: skill + 1}")
        self.rulings = {
            name: replace(spec, ruling_of=spec.ruling_of or rule.game)
            for name, spec in rule.inputs.items()
            if spec.ruling and name not in self._bindings
        }
        self._arguments: dict[str, Node] = {}
        for input_name, binding in self._bindings.items():
            if binding.copied_from and self._source.is_dice(binding.copied_from):  # this rule is compiled for them
                binding.fixed = scope.notations[binding.copied_from]
            elif binding.copied_from:
                self._arguments[input_name] = Name(word_mask_name(binding.copied_from))
            elif binding.formula:
                self._arguments[input_name] = binding.formula.expression.as_node
        self._arguments |= {ruling: Name(ruling_key(ruling)) for ruling in self.rulings}

    @property
    def invocation(self) -> RuleCall:
        """The node that stands for this step in the outer rule's program."""
        return RuleCall(self, tuple(self._arguments.values()))

    def odds(self, *arguments: int) -> Distribution:
        """Return the distribution of the other rule's value and words."""
        return cached_call(self._odds, *arguments)

    def play(self, table: Tabletop, *arguments: int) -> tuple[int, int]:
        """Roll the other rule, explain it at the table, and return its value and words."""
        rule = self.rule
        values = self._values(arguments)
        for name, number in zip(self._arguments, arguments, strict=True):
            binding = self._bindings.get(name)
            if binding and binding.formula and (remark := binding.remark(number)):
                table.say(remark)
        result = self._in_other_rule(lambda: rule.play(values, table))
        short = short_names([*rule.outcomes.values(), *rule.also])
        labels = [rule.outcomes[result.outcome]] if result.outcome else []
        said = " · ".join(short[label] for label in (*labels, *result.also))
        value = "" if result.value is None else show(result.value)
        summary = f"{said} ({value})" if said and value else said or value
        table.say(f"{self.label}: {summary}")
        return self._packed(result)

    def _odds(self, *arguments: int) -> Distribution:
        values = self._values(arguments)
        ordered = [values[name] for name in self.rule.inputs]
        weights, ways, _ = self._in_other_rule(lambda: enumerate_results(self.rule.rule, *ordered))
        results: dict[Any, int] = sum_weights((self._packed(result), weight) for result, weight in weights.items())
        return Distribution(results, ways)

    def _values(self, arguments: tuple[int, ...]) -> Values:
        """Turn the program's arguments into the other rule's inputs."""
        given = {name: binding.fixed for name, binding in self._bindings.items() if binding.fixed is not None}
        for name, argument in zip(self._arguments, arguments, strict=True):
            binding = self._bindings.get(name)
            if binding is None:  # a ruling, which is handed on as it is
                given[name] = argument
            elif binding.copied_from:  # a choice, which the program holds as one bit
                choices = self._source.choices(binding.copied_from)
                given[name] = binding.from_choice(choices[argument.bit_length() - 1])
            else:
                given[name] = binding.from_number(argument)
        return self.rule.read(given)

    def _packed(self, result: Result) -> tuple[int, int]:
        """Return a result as two numbers: its value, and a bit for each of `words` that holds."""
        if self.is_summed and (result.value or 0) % 1:
            cause = f"{quoted(self.rule.title)} can give a half, and a step is a whole number."
            raise RollerError(f"{cause} Use only its outcomes, and give this rule another value.")
        held = {result.outcome, self.rule.outcomes.get(result.outcome or ""), *result.also}
        return int(result.value or 0), word_mask(held, self.words)

    def _in_other_rule(self, run: Callable[[], Any]) -> Any:
        """Call `run`, and restate its error without the other rule's line and field, which mean nothing here."""
        try:
            return run()
        except RollerError as error:
            if error.field == "faces" or isinstance(error, OverBudgetError):
                raise
            raise RollerError(f"In {quoted(self.rule.title)}: {error}") from None

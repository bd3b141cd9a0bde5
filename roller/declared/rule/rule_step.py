"""A step that runs another rule, as in {rule: action, inputs: {rating: skill + 1}}."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

from roller.declared.rule.inputs import HouseInput, label_of, ruling_key
from roller.declared.rule.scope import RuleScope
from roller.declared.sentence import plain_text
from roller.declared.yaml.nodes import map_of, mistake, settings_of, text_of
from roller.dice.budget import OverBudgetError, remembered
from roller.dice.notation.syntax import Invocation, Name, Node, word_key
from roller.dice.notation.words import bare, bits_of
from roller.dice.odds.weights import Distribution, tally
from roller.errors import RollerError, quoted, unknown
from roller.mechanics.dice_source import Result
from roller.mechanics.inputs import Choice, Input, Numeric, Values, read_number
from roller.mechanics.labels import short_names
from roller.mechanics.mechanic import Mechanic
from roller.mechanics.numbers import show
from roller.mechanics.replay import explore
from roller.mechanics.tabletop import Tabletop


class RuleStep:
    """One such step, with what it gives each input of its rule.

    `rulings` are those that it does not fill, which the rule around it has to take and hand on.
    Unless it `is_summed`, only its outcome is used, and its value may be anything.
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
        self.label, self.uses_dice, self.is_summed = label_of(name), rule.uses_dice, True
        keys = [key for key, label in rule.outcomes.items() if bare(key) != bare(label)]
        self.words = [*rule.outcomes.values(), *keys, *rule.also]
        self._fixed: dict[str, Any] = {}
        self._filled: dict[str, tuple[Node, Callable[[Any], Any]]] = {}  # a number, and what the input makes of it
        self._numbers: dict[str, HouseInput] = {}
        names = {each.lower(): each for each in rule.inputs}
        for given, text in map_of(settings.get("inputs", ""), "inputs", "{rating: skill + 1}").items():
            if given.lower() not in names:
                raise unknown("input", given, rule.inputs)
            self._read_input(names[given.lower()], text_of(text, given), scope)
        left = {name: spec for name, spec in rule.inputs.items() if name not in self._fixed | self._filled}
        self.rulings = {
            name: replace(spec, ruling_of=spec.ruling_of or rule.game) for name, spec in left.items() if spec.ruling
        }
        self._filled |= {name: (Name(ruling_key(name)), lambda given: given) for name in self.rulings}

    @property
    def invocation(self) -> Invocation:
        return Invocation(self, tuple(node for node, _ in self._filled.values()))

    def odds(self, *arguments: int) -> Distribution:
        return remembered(self._odds, *arguments)

    def play(self, table: Tabletop, *arguments: int) -> tuple[int, int]:
        values, rule = self._values(arguments), self.rule
        for name, number in zip(self._filled, arguments, strict=True):
            if (target := self._numbers.get(name)) and target.number(values[name]) != number:
                nearest = f"the nearest that this rule takes is {target.spec.show(values[name])}"
                table.say(f"{target.spec.label} comes to {show(number)}, and {nearest}")
        result = self._blamed(lambda: rule.play(values, table))
        short = short_names([*rule.outcomes.values(), *rule.also])
        labels = [rule.outcomes[result.outcome]] if result.outcome else []
        said = " · ".join(plain_text(short[label]) for label in (*labels, *result.also))
        value = "" if result.value is None else show(result.value)
        table.say(f"{self.label}: {f'{said} ({value})' if said and value else said or value}")
        return self._packed(result)

    def _odds(self, *arguments: int) -> Distribution:
        values = self._values(arguments)
        weights, ways, _ = self._blamed(lambda: explore(self.rule.rule, *map(values.__getitem__, self.rule.inputs)))
        results: dict[Any, int] = tally((self._packed(result), weight) for result, weight in weights.items())
        return Distribution(results, ways)

    def _values(self, arguments: tuple[int, ...]) -> Values:
        filled = zip(self._filled.items(), arguments, strict=True)
        return self.rule.read(self._fixed | {name: convert(number) for (name, (_, convert)), number in filled})

    def _packed(self, result: Result) -> tuple[int, int]:
        if self.is_summed and (result.value or 0) % 1:
            cause = f"{quoted(self.rule.title)} can give a half, and a step is a whole number."
            raise RollerError(f"{cause} Use only its outcomes, and give this rule another value.")
        held = {result.outcome, self.rule.outcomes.get(result.outcome or ""), *result.also}
        return int(result.value or 0), bits_of(held, self.words)

    def _blamed(self, run: Callable[[], Any]) -> Any:
        """The other rule's lines and fields mean nothing in this block."""
        try:
            return run()
        except RollerError as error:
            if error.field == "faces" or isinstance(error, OverBudgetError):
                raise
            raise RollerError(f"In {quoted(self.rule.title)}: {error}") from None

    def _read_input(self, name: str, text: str, scope: RuleScope) -> None:
        target = _as_house_input(self.rule, name)
        spec, ours = target.spec, {each.lower(): each for each in scope.names}.get(text.lower())
        if isinstance(spec, Choice) and ours in scope.inputs and (words := scope.words.get(ours or "")):
            with suppress(RollerError):
                choices = [spec.parse(word) for word in words]
                self._filled[name] = Name(word_key(ours or "")), lambda bit: choices[bit.bit_length() - 1]
                return
            if not (target.is_number and scope.inputs[ours or ""].is_number):
                raise mistake(text, f"{ours} has choices that {name} lacks. Give it only {spec.accepts()}.")
        if not ours and (not isinstance(spec, Numeric) or read_number(text) is not None):
            try:
                self._fixed[name] = spec.read(name, text)
                return
            except RollerError:
                if not target.is_number or isinstance(spec, Numeric) or (isinstance(spec, Choice) and text.isalpha()):
                    raise
        if not target.is_number:
            raise mistake(text, f"{name} is no number. Write {spec.accepts()}, or an input with the same choices.")
        self._filled[name] = scope.without_dice(text, f"The input {name}").expression.whole, target.nearest
        if target.numbers or isinstance(spec, Numeric):
            self._numbers[name] = target


def _as_house_input(rule: Mechanic, name: str) -> HouseInput:
    written: Mapping[str, HouseInput] = getattr(rule, "house_inputs", {})
    spec: Input = rule.inputs[name]
    own = {each: each for each in spec.options if isinstance(each, int)} if isinstance(spec, Choice) else None
    return written.get(name) or HouseInput(spec, own or None)

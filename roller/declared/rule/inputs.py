"""The inputs of a house rule: numbers, yes/no, dice, and named choices, which may stand for numbers."""

import re
from collections.abc import Mapping
from math import inf
from typing import Any, NamedTuple

from roller.declared.rule.ranges import read_range
from roller.declared.yaml.layout import INPUT_KEYS
from roller.declared.yaml.nodes import map_of, mistake, settings_of, text_of
from roller.dice.notation.scanner import NOTATION_WORD
from roller.errors import RollerError, quoted
from roller.mechanics.inputs import Choice, Flag, Input, Notation, Numeric, parse_number

MAX_INPUTS = 12

_LARGEST = 10_000
_USUAL_RANGE = (0, 20)
_USUAL_DICE = "d6"


class HouseInput(NamedTuple):
    """An input, and the `numbers` that its choices stand for, if they are more than plain words."""

    spec: Input
    numbers: Mapping[Any, int] | None = None

    @property
    def is_number(self) -> bool:
        """Whether a formula can use it as a number."""
        return bool(self.numbers) or isinstance(self.spec, Numeric | Flag)

    @property
    def is_dice(self) -> bool:
        """Whether it holds notation, which is thrown each time a formula names it."""
        return isinstance(self.spec, Notation)

    @property
    def is_choice_of_dice(self) -> bool:
        """Whether its choices are d6, d8 and so on, each of which stands for its number of sides."""
        numbers = self.numbers or {}
        return bool(numbers) and all(choice.lower() == f"d{sides}" for choice, sides in numbers.items())

    @property
    def words(self) -> list[str]:
        """Its choices as text, or nothing if it is not a choice."""
        return [*map(str, self.spec.options)] if isinstance(self.spec, Choice) else []

    def nearest(self, number: int) -> Any:
        """Return the value that comes closest to a number."""
        number = int(number)  # a comparison gives True or False
        if numbers := self.numbers:
            return min(numbers, key=lambda choice: abs(numbers[choice] - number))
        if isinstance(self.spec, Numeric):
            return max(self.spec.low, min(number, self.spec.high))
        return number != 0 if isinstance(self.spec, Flag) else str(number)

    def number(self, value: Any) -> int:
        """Return what a value is worth in a formula."""
        return self.numbers[value] if self.numbers else int(value)


def read_inputs(written: object) -> dict[str, HouseInput]:
    """Read what stands under a rule's `inputs`."""
    inputs: dict[str, HouseInput] = {}
    for name, description in map_of(written, "inputs", "stat: {min: 0, max: 3, default: 1}").items():
        check_name(name, "input")
        if name.lower() in map(str.lower, inputs):
            raise mistake(name, f"There are two inputs named {quoted(name)}. Rename one.")
        if len(inputs) == MAX_INPUTS:
            raise mistake(name, f"The limit is {MAX_INPUTS} inputs. Split this into two rules.")
        inputs[name] = read_input(name, description)
    return inputs


def check_name(name: str, kind: str) -> None:
    """Refuse a name that could not stand in an expression."""
    is_one_word = name.replace("_", "a").isalnum()
    if not is_one_word or name[0].isdecimal():
        example = "_".join(re.findall(r"[^\W\d]\w*", name)).lower()[:40] or "bonus"
        fix = f"Use one word, such as {example}"
        if kind not in ("step", "tally"):
            fix += ", and put any longer name in label"
        article = "an" if kind == "input" else "a"
        raise mistake(name, f"{quoted(name)} cannot name {article} {kind}. {fix}.")
    if (name.lower() == "faces" and kind not in ("step", "tally")) or _is_notation(name.lower()):
        raise mistake(name, f"{quoted(name)} already has a meaning in a roll. Give this {kind} another name.")


def _is_notation(name: str) -> bool:
    """Return whether a name would be read as dice notation.

    A bare r is refused in notation, which frees r1. Where u is a name, it only hides that modifier.
    """
    return bool(NOTATION_WORD.fullmatch(name)) and "u" not in name and not re.fullmatch(r"r\d*", name)


def read_input(name: str, description: object) -> HouseInput:
    """Read one input from its map of settings, or from a short form such as `0-5`."""
    if description == "":
        raise mistake(name, f"{name} is empty. Write {name}: 0-5, or indent its min, max and default further under it.")
    if isinstance(description, str):
        description = _short_form(name, description)
    settings = settings_of(description, name, INPUT_KEYS, "{min: 0, max: 3, default: 1}")
    label = text_of(settings.get("label", label_of(name)), "label")
    default = settings.get("default")
    numbers = None
    spec: Input
    if "dice" in settings:
        spec = _dice_input(name, label, settings)
    elif "choices" in settings:
        if "min" in settings or "max" in settings:
            raise mistake(name, f"{name} has both choices and a min or max. Keep one kind.")
        listed = settings["choices"]
        if isinstance(listed, list) and not implied_numbers(listed):
            words = [str(text_of(each, "A choice")) for each in listed]
        else:
            choices = implied_numbers(listed) or map_of(listed, "choices", "[Calm, Risky] or {Easy: 2, Hard: -2}")
            numbers = {str(choice): _whole(choice, number) for choice, number in choices.items()}
            words = list(numbers)
        if not words:
            raise mistake(name, f"{name} has no choices. List some, as in choices: {{Easy: 2, Hard: -2}}.")
        spec = Choice(label, {word: word for word in words}, default=words[0])
    elif "min" in settings or "max" in settings or default is None or parse_number(default) is not None:
        start = 0 if default is None else _whole("default", default)
        low = _whole("min", settings["min"]) if "min" in settings else min(_USUAL_RANGE[0], start)
        high = _whole("max", settings["max"]) if "max" in settings else max(_USUAL_RANGE[1], start, low)
        if low > high:
            raise mistake(name, f"{name} has min {low} above max {high}. Swap them.")
        spec = Numeric(label, low, high, default=min(max(0, low), high))
    else:
        spec = Flag(label)
        try:
            spec.parse(default)
        except RollerError:
            fix = (
                "Write a range such as 0-5, yes or no, dice such as {dice: d6}, or choices such as {choices: [d6, d8]}"
            )
            raise mistake(default, f"{name} is neither a number nor a yes or no. {fix}.") from None
    if default is not None:
        spec.default = spec.read(name, default)
    spec.hint = text_of(settings["hint"], "hint") if "hint" in settings else ""
    spec.challenge = is_set(settings, "gm")
    spec.ruling = is_set(settings, "ruling")
    spec.once = is_set(settings, "once")
    if spec.once and (spec.challenge or spec.ruling):
        other = "gm" if spec.challenge else "ruling"
        raise mistake(name, f"{name} has both once and {other}, and only the player's own inputs reset. Remove one.")
    return HouseInput(spec, numbers)


def is_set(settings: Mapping[str, Any], key: str) -> bool:
    """Read a setting that is yes or no, and is no if it is left out."""
    return key in settings and Flag(key).read(key, settings[key])


def _dice_input(name: str, label: str, settings: Mapping[str, Any]) -> Notation:
    """Read `{dice: 2d6}`, or `{dice: yes}`, which starts as a d6."""
    if other := next((key for key in ("min", "max", "choices") if key in settings), None):
        raise mistake(name, f"{name} has both dice and {other}, which do not go together. Remove one.")
    written = text_of(settings["dice"], "dice")
    spec = Notation(label)
    spec.default = _USUAL_DICE if written.lower() in ("yes", "true") else spec.read(name, written)
    return spec


def implied_numbers(choices: object) -> dict[str, Any]:
    """Return the number that each choice in a list such as [4, 6] or [d4, d6] implies. Other lists give nothing."""
    if isinstance(choices, list) and all(re.fullmatch(r"[dD+-]?[0-9]+", str(each)) for each in choices):
        return {each: each.lstrip("dD") for each in choices}
    return {}


def ruling_key(name: str) -> str:
    """Return the name under which a program holds a ruling as it was given, to hand it on. No host can write it."""
    return f"{name} as given"


def label_of(name: str) -> str:
    """Return the default label for a name: your_hp gives "Your hp"."""
    return name[0].upper() + name[1:].replace("_", " ")


def _short_form(name: str, written: str) -> dict[str, object]:
    """Expand `stat: 1`, `stat: 0-5`, `blessed: no` or `weapon: dice` into a map of settings."""
    if written.lower() == "dice":
        return {"dice": "yes"}
    ends = read_range(written)
    if parse_number(written) is not None or not ends:
        return {"default": written}
    if inf in map(abs, ends):
        raise mistake(written, f"{name} needs both ends of its range, as in {name}: 0-5.")
    return {"min": ends[0], "max": ends[1]}


def _whole(name: str, written: object) -> int:
    return Numeric(name, -_LARGEST, _LARGEST).read(name, written)

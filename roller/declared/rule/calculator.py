"""A calculator's block: a built-in mechanic or a house rule, with examples that are replayed and checked."""

from copy import copy
from typing import Any, NamedTuple

from roller.declared.rule import house_rule
from roller.declared.rule.inputs import is_set
from roller.declared.rule.outcomes import match_labels
from roller.declared.rule.trials import check_all_inputs
from roller.declared.yaml.indentation import check_indentation
from roller.declared.yaml.layout import CALCULATOR_KEYS, CONTEST_KEYS
from roller.declared.yaml.nodes import map_of, mistake, settings_of, text_of
from roller.errors import RollerError, quoted
from roller.mechanics.faces import MAX_THROWS, FaceSource
from roller.mechanics.inputs import Rulings, Values, parse_number
from roller.mechanics.mechanic import Mechanic
from roller.mechanics.numbers import show
from roller.mechanics.tabletop import Roll, Tabletop

_EXPECTED = ("outcome", "value", "also")
_MOST_SEEDS = 2000


class Example(NamedTuple):
    """A worked example: its inputs and its roll. One that is `original` has the original game's numbers."""

    title: str
    values: Values
    roll: Roll
    original: bool = False


class Calculator(NamedTuple):
    """A mechanic with the input values that its calculator starts from, and its examples."""

    mechanic: Mechanic
    values: Values
    examples: list[Example]


def read_calculator(
    block: object, find_rule: house_rule.FindRule, rulings: Rulings, built: house_rule.HouseRule | None = None
) -> Calculator:
    """Compile and check a calculator's block. `built` is its rule, if its game has compiled that already."""
    check_indentation(block)
    settings = settings_of(block, "A block", CALCULATOR_KEYS, "roll: 2d6")
    written_examples = settings.pop("examples", "") or []
    mechanic: Mechanic
    given: Values = {}
    if "mechanic" in settings:
        for key in ("roll", "steps", *CONTEST_KEYS, "value", "outcomes", "also", "wins"):
            if key in settings:
                raise mistake(settings[key], f"A named mechanic has its own {key}. Remove either that or mechanic.")
        mechanic = find_rule(text_of(settings["mechanic"], "mechanic"))
        if "title" in settings:
            mechanic = copy(mechanic)
            mechanic.title = str(text_of(settings["title"], "title"))
        given = _inputs(mechanic, settings.get("inputs", ""))
    else:
        mechanic = built or house_rule.HouseRule(settings, find_rule=find_rule)
        check_all_inputs(mechanic)
    values = mechanic.read(given, rulings)
    if not isinstance(written_examples, list):
        raise mistake(written_examples, "examples must be a list. Start each one with a dash, as in - title: A hit.")
    return Calculator(mechanic, values, [_example(mechanic, given, each) for each in written_examples])


def _inputs(mechanic: Mechanic, written: object) -> Values:
    """Return the values under `inputs`, by their inputs' names. Names match in any letter case."""
    names = {name.lower(): name for name in mechanic.inputs}
    return {names.get(name.lower(), name): value for name, value in map_of(written, "inputs", "{bonus: 3}").items()}


def _example(mechanic: Mechanic, given: Values, written: object) -> Example:
    """Roll an example, and refuse it if it does not come out as it expects.

    An example holds under the rules that it was written for, so the group's rulings play no part in it.
    """
    settings = settings_of(written, "An example", ("title", "inputs", "faces", "expect", "original"), "title: A hit")
    title = text_of(settings.get("title", "Example"), "title")
    values = mechanic.read({**given, **_inputs(mechanic, settings.get("inputs", ""))})
    expected = settings_of(settings.get("expect", ""), "expect", _EXPECTED, "{outcome: hit, value: 12}")
    try:
        if "faces" in settings:
            roll = mechanic.roll(values, Tabletop(FaceSource(settings["faces"])))
        else:
            roll = _roll_to_show(mechanic, values, expected)
    except RollerError as error:
        raise mistake(
            settings.get("faces", written), f"The example {quoted(title)} cannot be rolled. {error}"
        ) from None
    for part, answer in expected.items():
        actual = _mismatch(mechanic, roll, part, answer)
        if actual is not None:
            fix = (
                "Correct the example or the rule." if "faces" in settings else "Add faces that give it, or correct it."
            )
            raise mistake(
                answer,
                f"The example {quoted(title)} expects the {part} {_as_text(answer)}, but the rule gives {actual} "
                f"({'; '.join(roll.steps)}). {fix}",
            )
    return Example(str(title), values, roll, is_set(settings, "original"))


def _roll_to_show(mechanic: Mechanic, values: Values, expected: Values) -> Roll:
    """Find a roll for an example that gives no dice: the first, from fixed seeds, that comes out as expected."""
    thrown = 0
    for seed in range(_MOST_SEEDS):
        roll = mechanic.roll(values, Tabletop(FaceSource(seed=seed)))
        thrown += len(roll.faces)
        as_expected = all(_mismatch(mechanic, roll, *part) is None for part in expected.items())
        if as_expected or not 0 < thrown < MAX_THROWS:
            break
    return roll


def _as_text(answer: object) -> str:
    if isinstance(answer, list):
        return ", ".join(map(str, answer)) or "nothing"
    return str(answer)


def _mismatch(mechanic: Mechanic, roll: Roll, part: str, answer: Any) -> str | None:
    """Return what the rule gave for one part of `expect`, or None if that is the expected answer."""
    if part == "also":
        return None if {*match_labels(answer, "also", mechanic.also)} == {*roll.also} else _as_text(roll.also)
    answer = text_of(answer, part)
    if part == "value":
        if roll.value is None:
            return "no value"
        return None if parse_number(answer) == roll.value else show(roll.value)
    if roll.outcome is None:
        return "no outcome"
    spellings = {word.casefold(): name for name, label in mechanic.outcomes.items() for word in (label, name)}
    name = spellings.get(answer.casefold()) or match_labels(answer, "outcome", mechanic.outcomes)[0]
    return None if roll.outcome in (answer, name) else roll.outcome

"""A house rule: a mechanic made from data. Nothing that a host writes is run as Python."""

import json
import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any

from roller.declared.formula import Formula
from roller.declared.inputs import check_name, label_of, read_inputs
from roller.declared.located import map_of, mistake, setting_in, settings_of, text_of
from roller.declared.names import slug
from roller.declared.outcomes import Outcomes, labels_among, read_also
from roller.declared.ranges import band_of
from roller.dice.program import PASSED, Definition, Program
from roller.dice.scanner import without_command
from roller.dice.syntax import (
    Expression,
    Name,
    Node,
    Operation,
    PoolTemplate,
    Read,
    is_pool,
    is_random,
    names_in,
    parts,
    walk,
)
from roller.errors import RollerError, quoted
from roller.mechanics.dice_source import Dice, Names, Result
from roller.mechanics.mechanic import PASS_OR_FAIL, Mechanic
from roller.mechanics.numbers import show

SETTINGS = ("name", "title", "inputs", "steps", "roll", "value", "outcomes", "also", "wins")
MAX_STEPS = 40
MAX_ALSO = 20

_SPACED_TRIGGER = re.compile(r"\s!=|!\s+[<>=]")


@lru_cache(maxsize=64)
def rule_from_json(text: str, game: str = "") -> "HouseRule":
    """The rule is shared, so nothing may change it."""
    return HouseRule(json.loads(text), game)


def rule_name(written: object) -> str:
    """What a block's rule is called wherever it is named: `name: Big Move` and `title: Big Move` give big-move."""
    named = _text_in(written, "name")
    return named.lower() if re.fullmatch(r"[\w-]+", named) else slug(named or _title(written))


def _title(written: object) -> str:
    named = _text_in(written, "name")
    notation = "" if setting_in(written, "steps") else without_command(_text_in(written, "roll"))
    return _text_in(written, "title") or (label_of(named) if named else notation or "House rule")


def _text_in(written: object, key: str) -> str:
    return "" if (value := setting_in(written, key)) is None else str(text_of(value, key))


class HouseRule(Mechanic):
    """`written` holds the SETTINGS. A page carries it as JSON, and the browser builds the same rule from that.

    `notation` is its roll if it has no other step, and `notes` are what its host should be warned of.
    """

    def __init__(self, written: object, game: str = "") -> None:
        self.written = settings = settings_of(written, "A house rule", SETTINGS, "roll: 2d6")
        self.house_inputs = read_inputs(settings.get("inputs", ""))
        self.step_names: list[str] = []
        self.pool_names: list[str] = []
        self.notes: list[str] = []
        steps = self._read_steps(written)
        self.notation = steps[0].expression.text if steps[0].spelled_out else ""
        compares = steps[-1].expression.comparison is not None
        value = Expression("", Name(steps[-1].name))
        if "value" in settings:
            value = self._without_dice(settings["value"], "value").as_number
        self.outcome_table = Outcomes(settings.get("outcomes", ""), value.total, self._without_dice, self._names)
        self.bands = self.outcome_table.bands
        if compares and self.outcome_table.labels:
            raise mistake(settings["roll"], "This roll has both a comparison and outcomes. Remove one of the two.")
        self._also = read_also(settings.get("also", ""), value.total, self._without_dice, self._names)
        if len(self._also) > MAX_ALSO:
            raise mistake(settings["also"], f"The limit is {MAX_ALSO} conditions under also. Remove some.")
        choice = Expression("", Name(PASSED)) if compares else self.outcome_table.choice or Expression("", 0)
        results = (value, choice, *(condition for _, condition in self._also))
        summed = {name for each in (*results, *(step.expression for step in steps)) for name in _summed(each.whole)}
        self.program = Program(tuple(step._replace(summed=step.name in summed) for step in steps), results)
        self.notes += self._unrolled_dice()
        self._prepared = lru_cache(maxsize=1)(self._prepare)  # odds run the rule again for every result

        self.name = rule_name(settings)
        outcomes = PASS_OR_FAIL if compares else {label: label for label in self.outcome_table.labels}
        is_step = isinstance(value.total, Name) and value.total.name not in ("roll", "the roll")
        super().__init__(
            id=f"{game}.{self.name}" if game else "",
            title=_title(settings),
            rule=self._rule,
            inputs={str(name): each.spec for name, each in self.house_inputs.items()},
            outcomes=outcomes,
            wins=labels_among(settings.get("wins", "success" if compares else ""), "wins", outcomes),
            value=label_of(value.total.name) if is_step and isinstance(value.total, Name) else "Total",
            uses_dice=any(is_random(step.expression.whole) for step in steps),
            also=list(dict.fromkeys(label for label, _ in self._also)),
        )

    def numbers(self, values: Sequence[Any]) -> dict[str, int]:
        pairs = zip(self.house_inputs.items(), values, strict=True)
        return {str(name): each.number(value) for (name, each), value in pairs}

    def describe(self, values: Sequence[Any]) -> str:
        return ", ".join(
            f"{each.spec.label} {each.spec.show(value)}" + (f" ({show(each.number(value))})" if each.numbers else "")
            for each, value in zip(self.house_inputs.values(), values, strict=True)
        )

    def _prepare(self, values: Sequence[Any]) -> tuple[str, Names]:
        return self.describe(values), tuple(self.numbers(values).items())

    def _rule(self, dice: Dice, *values: Any) -> Result:
        description, names = self._prepared(values)
        if description:
            dice.say(description)
        total, choice, *also = dice.work_out(self.program, names)
        outcome = self._outcome(total, choice)
        labels = (label for (label, _), holds in zip(self._also, also, strict=True) if holds)
        return Result(outcome, total, tuple(dict.fromkeys(labels)))

    def _outcome(self, total: int, choice: int) -> str | None:
        labels = self.outcome_table.labels
        if not labels:
            return ("success" if choice else "failure") if self.outcomes else None
        if band := band_of(self.bands, total):
            return str(band.label)
        if self.bands or choice == len(labels):
            raise RollerError(f"No outcome covers this roll, of {show(total)}. Add one to the rule, such as otherwise.")
        return labels[choice]

    @property
    def _names(self) -> list[str]:
        return [*self.house_inputs, *self.step_names]

    def _read_steps(self, block: object) -> list[Definition]:
        written = dict(map_of(self.written.get("steps", ""), "steps", "action: d6 + stat"))
        taken = {name.lower() for name in self.house_inputs}
        for index, name in enumerate(written):
            check_name(name, "step")
            if name.lower() in taken or (name.lower() == "roll" and "roll" in self.written):
                raise mistake(name, f"{quoted(name)} already names an input or a step. Give this step another name.")
            if index == MAX_STEPS:
                raise mistake(name, f"The limit is {MAX_STEPS} steps. Split this into two rules.")
            taken.add(name.lower())
        short = not written
        roll = "the roll" if "roll" in taken else "roll"  # an input may have that name
        if "roll" in self.written:
            written[roll] = self.written["roll"]
        if not written:
            raise mistake(block, "This block has no roll. Add one, as in roll: 2d6 + 1, or steps, or name a mechanic.")
        steps = []
        for index, (name, text) in enumerate(written.items()):
            is_roll = name == roll and "roll" in self.written
            what = "The roll" if is_roll else f"The step {name}"
            formula = self._formula(text, what, "inputs", later=[*written][index:])
            notes = formula.expression.notes
            expression = formula.expression if is_roll else formula.as_number
            # A note speaks of notation, which the players of a rule in steps never see, unless it is surely a slip.
            expression = expression._replace(notes=notes if short or _SPACED_TRIGGER.search(text) else ())
            steps.append(Definition(str(name), expression, "" if short else label_of(name), spelled_out=short))
            self.step_names.append(str(name))
            if is_pool(expression.total, self.pool_names):
                self.pool_names.append(str(name))
        return steps

    def _unrolled_dice(self) -> Iterator[str]:
        """A choice among d6, d8 and so on is only a number of sides, until some d is put before it."""
        nodes = (node for step in self.program.steps for node in walk(step.expression.whole))
        if not any(isinstance(node, PoolTemplate) and not node.die and names_in(node.numbers[1]) for node in nodes):
            for name, each in self.house_inputs.items():
                if each.numbers and all(choice.lower() == f"d{sides}" for choice, sides in each.numbers.items()):
                    yield f"{name} stands for a number of sides, and is never rolled. To roll it, write d({name})."

    def _formula(self, text: object, what: str, under: str = "", later: Sequence[str] = ()) -> Formula:
        choices = {word: number for each in self.house_inputs.values() for word, number in (each.numbers or {}).items()}
        formula = Formula(text, self._names, self.pool_names, what, later=later, under=under, choices=choices)
        self.notes += formula.expression.notes
        return formula

    def _without_dice(self, text: object, what: str) -> Formula:
        formula = self._formula(text, what)
        if formula.has_dice:
            raise mistake(text, f"{what} has dice or a question. Move that to a step, and use the step's name here.")
        return formula


def _summed(node: Node, read: bool = False) -> set[str]:
    """The names that are used as numbers, as opposed to pools that are `read` die by die."""
    if isinstance(node, Name):
        return set() if read else {node.name}
    pools = (0,) if isinstance(node, Read) else (1, 2) if read and isinstance(node, Operation) else ()
    return {name for index, part in enumerate(parts(node)) for name in _summed(part, index in pools)}

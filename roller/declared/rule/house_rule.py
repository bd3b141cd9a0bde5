"""A house rule: a mechanic made from data. Nothing that a host writes is run as Python."""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from copy import copy
from functools import cached_property, lru_cache, partial
from itertools import compress
from typing import TYPE_CHECKING, Any

from roller.declared.names import slug
from roller.declared.rule.inputs import HouseInput, label_of, read_inputs, ruling_key
from roller.declared.rule.outcomes import Outcomes, match_labels, read_also
from roller.declared.rule.ranges import band_of
from roller.declared.rule.scope import RuleScope
from roller.declared.yaml.layout import CONTEST_KEYS, RULE_KEYS
from roller.declared.yaml.nodes import map_of, mistake, setting_in, settings_of, text_of
from roller.dice.budget import OverBudgetError
from roller.dice.notation.scanner import strip_chat_command
from roller.dice.notation.syntax import (
    Expression,
    MixedPool,
    Name,
    Node,
    Operation,
    PoolCall,
    PoolTemplate,
    child_nodes,
    is_pool,
    is_random,
    names_in,
    walk,
    word_mask_name,
)
from roller.dice.notation.words import word_mask
from roller.dice.program import PASSED_NAME, ROUNDS_NAME, Contest, Program, ProgramStep
from roller.errors import RollerError, quoted
from roller.games import built_in_games
from roller.mechanics.dice_source import Dice, NamedValues, Result
from roller.mechanics.inputs import Values
from roller.mechanics.mechanic import PASS_OR_FAIL, Mechanic
from roller.mechanics.numbers import show
from roller.mechanics.odds import Odds
from roller.mechanics.sentence import sentences_in, with_sentences

if TYPE_CHECKING:
    from roller.declared.rule.rule_step import RuleStep

FindRule = Callable[[str], Mechanic]

MAX_STEPS = 40
MAX_ALSO = 20
MAX_DEPTH = 10
MAX_SIZE = 1000

_USED = "rules used"
_SENTENCES = "compiled sentences"
_SPACED_TRIGGER = re.compile(r"\s!=|!\s+[<>=]")
_unfinished: ContextVar[tuple[tuple[Values, str], ...]] = ContextVar("unfinished rules", default=())


@lru_cache(maxsize=64)
def rule_from_json(text: str, game: str = "") -> "HouseRule":
    """Rebuild a rule from its `as_json`. The rule is cached and shared, so nothing may change it."""
    written = json.loads(text)
    used = written.pop(_USED, {}) if isinstance(written, dict) else {}
    if isinstance(written, dict):
        written = with_sentences(written, written.pop(_SENTENCES, {}))
    return HouseRule(written, game, lambda name: _used_rule(used.get(name, name)))


def _used_rule(carried: str | list[str]) -> Mechanic:
    """Rebuild a rule that a step uses, from a built-in rule's id or from a house rule's block and game."""
    if isinstance(carried, str):
        return built_in_games().mechanic(carried)
    written, game = carried
    return rule_from_json(json.dumps(written), game)


def rule_name(written: object) -> str:
    """Return the name of a block's rule. Both `name: Big Move` and `title: Big Move` give big-move."""
    named = _text_in(written, "name")
    return named.lower() if named and re.fullmatch(r"[\w-]+", named) else slug(named or _title(written))


def _title(written: object) -> str:
    named = _text_in(written, "name")
    roll = setting_in(written, "roll")
    has_steps = setting_in(written, "steps") or setting_in(written, "until")
    if title := _text_in(written, "title"):
        return title
    if named:
        return label_of(named)
    notation = strip_chat_command(roll) if isinstance(roll, str) and not has_steps else ""
    return notation or "House rule"


def _text_in(written: object, key: str) -> str:
    value = setting_in(written, key)
    return "" if value is None else str(text_of(value, key))


class HouseRule(Mechanic):
    """A `Mechanic` compiled from a block. `written` holds its keys, from which the browser builds the same rule.

    `find_rule` gives the rules that its steps name. `notation` is its roll if it has no other step, and `notes` are
    what its host should be warned of. `step_names`, `pool_names` and `words` are what a roll leaves for a move to use.

    Its `program` throws the default of each dice input. For other dice it is compiled again, with those `notations`.
    """

    def __init__(
        self,
        written: object,
        game: str = "",
        find_rule: FindRule | None = None,
        notations: Mapping[str, str] | None = None,
    ) -> None:
        self.written = settings = settings_of(written, "A house rule", RULE_KEYS, "roll: 2d6")
        self.name = rule_name(settings)
        self.house_inputs = read_inputs(settings.get("inputs", ""))
        self.rule_steps: dict[str, RuleStep] = {}
        self._has_lengths_on_demand = False
        scope = RuleScope(self.house_inputs, notations)
        self._notations = tuple(scope.notations.items())
        self.notes = scope.notes
        self.pool_names = scope.pools
        self.words = scope.words
        reader = None
        if any(key in settings for key in CONTEST_KEYS):
            # A page with no contest need not wait for this import.
            from roller.declared.rule.contest import ContestReader

            reader = ContestReader(settings, scope)
        with _guard_nesting(settings, self.name):
            steps = self._read_steps(written, scope, find_rule or built_in_games().mechanic, is_round=bool(reader))
        contest = reader.finish() if reader else None
        self.step_names = reader.final_names if reader else scope.steps
        if reader:  # a contest's steps are gone when it ends
            self.pool_names = []
            self.words = {name: each for name, each in scope.words.items() if name in scope.inputs}
        self.notation = steps[0].expression.text if steps and steps[0].explain_each_pool and not self._notations else ""
        compares = not contest and steps[-1].expression.comparison is not None
        final_formula = reader.final_formula if reader else scope.without_dice
        value = Expression("", Name(ROUNDS_NAME if contest else steps[-1].name))
        if "value" in settings:
            value = final_formula(settings["value"], "value").as_number
        self.outcome_table = Outcomes(settings.get("outcomes", ""), value.total, final_formula, scope.names)
        self.bands = self.outcome_table.bands
        if compares and self.outcome_table.labels:
            raise mistake(settings["roll"], "This roll has both a comparison and outcomes. Remove one of the two.")
        also = read_also(settings.get("also", ""), value.total, final_formula, scope.names)
        self._also_labels = [label for label, _ in also]
        if len(also) > MAX_ALSO:
            raise mistake(settings["also"], f"The limit is {MAX_ALSO} conditions under also. Remove some.")
        choice = Expression("", Name(PASSED_NAME)) if compares else self.outcome_table.choice or Expression("", 0)
        self.program = self._program(steps, (value, choice, *(condition for _, condition in also)), contest)
        self.notes += self._unrolled_dice_notes()
        self._prepared = lru_cache(maxsize=1)(self._prepare)  # the odds of a choice run the rule again for every result
        self._program_with = lru_cache(maxsize=64)(self._compile_with)

        outcomes = PASS_OR_FAIL if compares else {label: label for label in self.outcome_table.labels}
        is_step = isinstance(value.total, Name) and value.total.name not in ("roll", "the roll")
        super().__init__(
            id=f"{game}.{self.name}" if game else "",
            title=_title(settings),
            rule=self._rule,
            inputs={str(name): each.spec for name, each in self.house_inputs.items()},
            outcomes=outcomes,
            wins=match_labels(settings.get("wins", "success" if compares else ""), "wins", outcomes),
            value=label_of(value.total.name) if is_step and isinstance(value.total, Name) else "Total",
            uses_dice=bool(self._notations)
            or any(is_random(step.expression.as_node) for step in self.program.all_steps),
            also=list(dict.fromkeys(self._also_labels)),
        )

    @property
    def as_json(self) -> str:
        """The rule as JSON, with the rules that it uses, so that a calculator or the log can roll it alone."""
        used: dict[str, object] = {}
        for step in self.rule_steps.values():
            if step.named not in used:
                rule = step.rule
                used[step.named] = [json.loads(rule.as_json), rule.game] if isinstance(rule, HouseRule) else rule.id
        carried = {_USED: used, _SENTENCES: sentences_in(self.written)}
        return json.dumps(self.written | {key: value for key, value in carried.items() if value})

    @cached_property
    def size(self) -> int:
        """The number of its steps, with those of the rules that it uses."""
        used = (step.rule for step in self.rule_steps.values())
        return len(self.program.steps) + sum(rule.size for rule in used if isinstance(rule, HouseRule))

    def with_lengths_on_demand(self) -> "HouseRule":
        """Return this rule or, if its value is a contest's length, a copy whose odds are `LengthOdds`.

        Those may turn out to be past the work budget only when their values are read, so a page does not use them.
        """
        value, *others = self.program.results
        if not self.program.contest or value.total != Name(ROUNDS_NAME):
            return self
        if self.bands or any(ROUNDS_NAME in names_in(each.as_node) for each in others):
            return self
        on_demand = copy(self)
        on_demand._has_lengths_on_demand = True
        return on_demand

    def odds(self, values: Values, past: Sequence[object] = ()) -> Odds:
        if past:
            return super().odds(values, past)
        program, names = self._program_for(tuple(map(values.__getitem__, self.inputs)))
        if not self._has_lengths_on_demand:
            return self._whole_roll_odds(program, names)
        from roller.mechanics.length_odds import LengthOdds  # a page never needs this import

        untimed = program._replace(results=(Expression("", 0), *program.results[1:]))
        return LengthOdds(self._whole_roll_odds(untimed, names), partial(self._whole_roll_odds, program, names))

    def _whole_roll_odds(self, program: Program, names: NamedValues) -> Odds:
        """Return the odds of a roll that has not begun. A contest that is too large says how to make it smaller."""
        try:
            return self._program_odds(program, names, self._result)
        except OverBudgetError as error:
            if not self.program.contest:
                raise
            from roller.declared.rule.contest import contest_budget_error

            raise contest_budget_error(self.program, self.inputs, getattr(error, "tallies", ())) from None

    def numbers(self, values: Sequence[Any]) -> dict[str, int]:
        """Return the numbers that its program starts from, given the values of its inputs in order."""
        names = {}
        for (name, each), value in zip(self.house_inputs.items(), values, strict=True):
            if each.is_number:
                names[str(name)] = each.number(value)
            if each.words:
                names[word_mask_name(name)] = word_mask([str(value)], each.words)
            if each.spec.ruling and self.rule_steps:
                names[ruling_key(name)] = value
        return names

    def describe(self, values: Sequence[Any]) -> str:
        """Return the values of its inputs in words, such as "Stat 2, Weapon Sword (8)"."""
        described = []
        for each, value in zip(self.house_inputs.values(), values, strict=True):
            number = f" ({show(each.number(value))})" if each.numbers else ""
            described.append(f"{each.spec.label} {each.spec.show(value)}{number}")
        return ", ".join(described)

    def _program_for(self, values: Sequence[Any]) -> tuple[Program, NamedValues]:
        """Return the program to run for these values of its inputs, and the numbers that it starts from."""
        given = zip(self.house_inputs.items(), values, strict=True)
        notations = tuple((str(name), value) for (name, each), value in given if each.is_dice)
        program = self.program if notations == self._notations else self._program_with(notations)
        return program, tuple(self.numbers(values).items())

    def _prepare(self, values: Sequence[Any]) -> tuple[str, Program, NamedValues]:
        return self.describe(values), *self._program_for(values)

    def _compile_with(self, notations: tuple[tuple[str, str], ...]) -> Program:
        """Return its program with these dice in its dice inputs."""
        used = {step.named: step.rule for step in self.rule_steps.values()}
        return HouseRule(self.written, self.game, used.__getitem__, dict(notations)).program

    def _rule(self, dice: Dice, *values: Any) -> Result:
        description, program, names = self._prepared(values)
        if description:
            dice.say(description)
        return self._result(*dice.run_program(program, names))

    def _result(self, total: int, choice: int, *also: int) -> Result:
        """Return what the program's results mean."""
        labels = tuple(dict.fromkeys(compress(self._also_labels, also))) if any(also) else ()
        return Result(self._outcome(total, choice), total, labels)

    def _outcome(self, total: int, choice: int) -> str | None:
        labels = self.outcome_table.labels
        if not self.outcomes:
            return None
        if not labels:
            return "success" if choice else "failure"
        if band := band_of(self.bands, total):
            return str(band.label)
        if self.bands or choice == len(labels):
            raise RollerError(f"No outcome covers this roll, of {show(total)}. Add one to the rule, such as otherwise.")
        return labels[choice]

    def _read_steps(self, block: object, scope: RuleScope, find_rule: FindRule, is_round: bool) -> list[ProgramStep]:
        """Compile the steps, and `roll` as the last of them. In a contest they make up one round."""
        written = dict(map_of(self.written.get("steps", ""), "steps", "action: d6 + stat"))
        for index, name in enumerate(written):
            if name.lower() == "roll" and "roll" in self.written:
                raise mistake(name, f"{quoted(name)} already names an input or a step. Give this step another name.")
            if index == MAX_STEPS:
                raise mistake(name, f"The limit is {MAX_STEPS} steps. Split this into two rules.")
        is_lone_roll = not written and not is_round
        roll = "the roll" if "roll" in map(str.lower, scope.names) else "roll"  # an input may have that name
        if "roll" in self.written:
            written[roll] = self.written["roll"]
        if not written and not is_round:
            raise mistake(block, "This block has no roll. Add one, as in roll: 2d6 + 1, or steps, or name a mechanic.")
        steps = []
        for index, (name, text) in enumerate(written.items()):
            is_roll = name == roll and "roll" in self.written
            if not is_roll:
                scope.check_free(name, "step")
            if isinstance(text, dict):
                expression = self._read_rule_step(name, text, scope, find_rule)
                is_lone_roll = False
            else:
                what = "The roll" if is_roll else f"The step {name}"
                formula = scope.formula(text, what, "inputs", later=[*written][index:])
                notes = formula.expression.notes
                expression = formula.expression if is_roll and not is_round else formula.as_number
                # A note speaks of notation, which players of a rule in steps never see, unless it is surely a mistake.
                expression = expression._replace(notes=notes if is_lone_roll or _SPACED_TRIGGER.search(text) else ())
            steps.append(
                ProgramStep(
                    str(name), expression, "" if is_lone_roll else label_of(name), explain_each_pool=is_lone_roll
                )
            )
            scope.steps.append(str(name))
            if is_pool(expression.total, scope.pools):
                scope.pools.append(str(name))
        return steps

    def _read_rule_step(self, name: str, written: object, scope: RuleScope, find_rule: FindRule) -> Expression:
        from roller.declared.rule.rule_step import RuleStep  # few pages need to wait for this import

        step = self.rule_steps[str(name)] = RuleStep(name, written, scope, find_rule)
        if sum(each.rule.size for each in self.rule_steps.values() if isinstance(each.rule, HouseRule)) > MAX_SIZE:
            raise mistake(name, f"The limit is {MAX_SIZE:,} steps in all the rules that a rule uses. Use fewer.")
        scope.words[str(name)] = step.words
        for ruling, spec in step.rulings.items():
            if not self.house_inputs.setdefault(ruling, HouseInput(spec)).spec.ruling or ruling in scope.steps:
                cause = f"{ruling} is a ruling of {quoted(step.rule.title)}, and names something else here."
                raise mistake(name, f"{cause} Rename ours, or hand it on with inputs: {{{ruling}: {ruling}}}.")
        return Expression("", step.invocation, line=getattr(name, "line", None))

    def _program(self, steps: list[ProgramStep], results: tuple[Expression, ...], contest: Contest | None) -> Program:
        """Assemble the program, and mark the steps whose value is used as a number."""
        program = Program(tuple(steps), results, contest)
        used = [*results, *(each.expression for each in program.all_steps), *([contest.until] if contest else [])]
        summed = _summed_names(each.as_node for each in used)
        for name, step in self.rule_steps.items():
            step.is_summed = name in summed
        return program._replace(steps=tuple(step._replace(show_total=step.name in summed) for step in steps))

    def _unrolled_dice_notes(self) -> Iterator[str]:
        """Yield a warning for each choice among d6, d8 and so on that is never rolled.

        Such a choice is only a number of sides, until a d is put before it.
        """
        names = [name for name, each in self.house_inputs.items() if each.is_choice_of_dice]
        if not names or self.rule_steps:
            return
        nodes = (node for step in self.program.all_steps for node in walk(step.expression.as_node))
        if not any(isinstance(node, PoolTemplate) and not node.die and names_in(node.numbers[1]) for node in nodes):
            for name in names:
                yield f"{name} stands for a number of sides, and is never rolled. To roll it, write d({name})."


@contextmanager
def _guard_nesting(settings: Values, name: str) -> Iterator[None]:
    """Refuse a rule that uses itself, or rules that are nested too deeply.

    Looking up a rule builds it, so one that reaches itself comes back here before it is finished.
    """
    chain = [*_unfinished.get(), (settings, name)]
    first_visit = [each for each, _ in chain].index(settings)
    names = [each for _, each in chain[first_visit:]]
    if len(names) > 1:
        line = getattr(settings.get("steps"), "line", None)
        cause = f"A rule cannot reach itself, as this does: {' → '.join(names)}."
        raise RollerError(f"{cause} To go on until something happens, write a contest, with until.", line=line)
    if len(chain) > MAX_DEPTH:
        raise RollerError(f"The limit is {MAX_DEPTH} rules, each inside the last. Join some of them.")
    token = _unfinished.set(tuple(chain))
    try:
        yield
    finally:
        _unfinished.reset(token)


def _summed_names(nodes: Iterable[Node]) -> set[str]:
    """Return the names that are used as numbers, as opposed to pools that are read die by die."""
    summed = set()
    pending = [(node, False) for node in nodes]
    while pending:
        node, is_read = pending.pop()
        if isinstance(node, Name):
            if not is_read:
                summed.add(node.name)
        elif not isinstance(node, int):
            pools = _parts_read_as_pools(node, is_read)
            pending += [(part, index in pools) for index, part in enumerate(child_nodes(node))]
    return summed


def _parts_read_as_pools(node: Node, is_read: bool) -> Sequence[int]:
    """Return which of a node's children are read die by die. `is_read` says whether the node itself is."""
    if isinstance(node, PoolCall):
        return range(len(node.pools))
    if isinstance(node, Operation) and is_read:
        return (1, 2)  # the branches of an if
    if isinstance(node, MixedPool) and node.pools_its_dice:
        return range(len(node.items))
    return ()

"""Rules in steps: what a roll shows and asks, and odds that agree with rolling every fall."""

from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from roller.declared.rule.house_rule import MAX_STEPS, HouseRule, rule_from_json
from roller.declared.yaml.reader import read_block
from roller.mechanics.faces import FaceSource, NeedsDiceError
from roller.mechanics.tabletop import NeedsAnswerError, Tabletop
from tests.helpers import assert_matches_brute_force, brute_force, calculator, chances_of, refusal, rule

PUSH = """\
inputs: {pool: {min: 1, max: 9, default: 2}}
steps:
  first: pool d6
  push: ask("Push the roll?", count(first = 6) = 0)
  second: (if(push, pool - count(first = 6) - count(first = 1), 0))d6
  sixes: count(first = 6) + count(second = 6)
outcomes: {1+: Success, 0: Failure}
wins: Success
"""


def rolled(block, faces, answers=None, **inputs):
    mechanic = rule(block)
    return mechanic.roll(mechanic.read(inputs), Tabletop(FaceSource(faces), answers))


@st.composite
def rules(draw):
    """Small rules in which any step may use any part of the language."""
    numbers, pools, steps = ["1", "2", "n"], [], {}
    dice = iter(range(2))  # few enough to list every fall

    def pool():
        if pools and (next(dice, None) is None or draw(st.booleans())):
            return draw(st.sampled_from(pools))
        return draw(st.sampled_from(["2d3", "d3", "0d3", "2d3kh1", "d2ro1", f"(min(max({name()}, 0), 2))d2"]))

    def name():
        return draw(st.sampled_from(numbers + pools))

    def number(depth):
        if not depth:
            return name()
        parts = {"n": lambda: number(depth - 1), "p": pool, "x": name}
        shape = draw(st.sampled_from(SHAPES))
        first, *rest = shape.split("$")
        return first + "".join(parts[each[0]]() + each[1:] for each in rest)

    for index in range(draw(st.integers(2, 4))):
        kind = draw(st.sampled_from(["pool", "either", "number", "number"])) if index else "pool"
        text = {"pool": pool, "either": lambda: f"if({number(1)}, {pool()}, {pool()})", "number": lambda: number(2)}
        steps[step := f"step_{index}"] = text[kind]()
        (numbers if kind == "number" else pools).append(step)
    outcomes = {f"{name()} > {name()} + n": "Hit", "1-": "Low", "otherwise": "Miss"}
    return {"inputs": {"n": "0-2"}, "steps": steps, "outcomes": outcomes, "also": {f"matches({pools[0]}) = 2": "Pair"}}


SHAPES = [
    *(f"($n {sign} $n)" for sign in ("+", "-", "*", ">", "=", "and", "or")),
    *("(not $n)", "min($n, $n)", "max($n, $p)", "if($n, $n, $p)", "if(n, $n / n, 0)", "($x < $p)"),
    *(
        "highest($p)",
        "lowest($p, $n)",
        "count(($p) >= $n)",
        "matches($p)",
        "score($p, $x, 0, -1)",
        'ask("Go?", $x > 1)',
    ),
]


@given(rules(), st.integers(0, 2))
@settings(max_examples=120)
def test_odds_equal_rolling_every_fall(written, n):
    assert_matches_brute_force(HouseRule(written), {"n": n}, least=0)


@given(rules(), st.integers(0, 9))
@settings(max_examples=60)
def test_the_odds_of_each_answer_equal_rolling_on_from_there(written, seed):
    steps = [*written["steps"].items()]
    steps.insert(1 + seed % 2, ("asked", 'step_0 + if(ask("Go?"), d2, 0)'))
    mechanic, values, pasts = (
        HouseRule(written | {"steps": dict(steps), "value": f"asked + {steps[-1][0]}"}),
        {"n": 1},
        [],
    )
    mechanic.describe_odds = lambda _, past: pasts.append(past)
    with pytest.raises(NeedsAnswerError):
        mechanic.roll(values, Tabletop(faces := FaceSource(seed=seed), answers=[]))
    for said, past in zip((True, False), pasts, strict=True):

        class Answered(Tabletop):
            def _choose(self, *_, said=said):
                self.answers = None
                return said

        counted, _ = brute_force(mechanic, values, 0, tuple(faces.used), lambda faces: Answered(faces, []))
        assert chances_of(mechanic.odds(values, past)) == counted


def test_players_see_names_and_dice_but_no_formula():
    block = (
        "inputs: {stat: 2}\nsteps: {action: 'min(d6 + stat, 10)', challenge: 2d10, beaten: count(challenge < action)}"
    )
    assert rolled(block, [4, 7, 1]).steps == ("Stat 2", "Action: [4] + 2 = 6", "Challenge: [7, 1]", "Beaten: 1")


def test_a_range_is_not_spelled_out_as_a_step():
    assert rolled("roll: d6\noutcomes: {1-2: Rain, 3+: Dry}", [1]).steps == ("d6: [1]",)


def test_a_question_gives_the_odds_of_each_answer_from_where_the_roll_stands():
    with pytest.raises(NeedsAnswerError) as asked:
        rolled(PUSH, [1, 3], answers=[])
    assert asked.value.question == "Push the roll?"
    assert [option.detail.split(" to ")[0] for option in asked.value.options] == ["16.7%", "0%"]


def test_an_answer_overrules_the_policy():
    assert rolled(PUSH, [1, 3], answers=[1])[:2] == ("Failure", 0)
    assert rolled(PUSH, [6, 3, 6], answers=[0])[:2] == ("Success", 2)
    with pytest.raises(NeedsDiceError, match=r"Roll 1 more d6 \(Second\)"):
        rolled(PUSH, [1, 3], answers=[0])


def test_dice_typed_past_a_question_answer_it():
    assert rolled(PUSH, [6, 3, 6], answers=[]).value == 2


def test_a_caller_who_cannot_be_asked_follows_the_policy():
    assert (rolled(PUSH, [6, 3]).value, rolled(PUSH, [2, 3, 6, 6]).value) == (1, 2)
    assert rolled('roll: if(ask("More?"), d6, 0)', [4]).value == 4


def test_only_what_is_needed_is_rolled():
    block = "steps: {a: d6, b: 'if(a > 3, d8, d4)', c: a > 5 and d10 > 5, e: a < 5 or d12 > 5}"
    assert [die.die for step in rolled(block, [2, 4]).steps for die in step.dice] == ["d6", "d4"]


def test_a_roll_that_is_compared_can_still_be_read():
    odds = rule("roll: 2d6 >= 7\nalso: {matches(roll) = 2: Doubles}").odds({})
    assert (odds.outcomes["success"], odds.also, odds.mean) == (Fraction(7, 12), {"Doubles": Fraction(1, 6)}, 7)


@pytest.mark.parametrize("name", ["count", "score", "highest", "matches", "if", "or", "not", "value", "steps", "dr"])
def test_an_input_may_have_the_name_of_a_keyword(name):
    assert rolled(f"inputs: {{{name}: 2}}\nroll: {name} d6 + {name} + count({name} d4 > 1)", [3, 4, 1, 2]).value == 10


def test_an_input_named_roll_is_not_the_roll():
    block = "inputs: {roll: 4}\nroll: d6 >= roll"
    assert (rolled(block, [3]).outcome, rule(block).odds({"roll": 4}).outcomes["success"]) == (
        "failure",
        Fraction(1, 2),
    )


def test_a_rule_as_version_1_stored_it_in_the_log():
    stored = """{"title": "Move", "inputs": {"count": {"min": "1", "max": "3"}}, "roll": "(count)d6 + 1",
        "outcomes": {"7": "Even", "8+": "Hit", "6-": "Miss"}}"""
    assert rule_from_json(stored).roll({"count": 2}, Tabletop(FaceSource([5, 2])))[:2] == ("Hit", 8)


def test_an_example_without_faces_finds_dice_that_show_it():
    block = "roll: 2d6\noutcomes: {3+: Hit, 2: Miss}\nexamples: [{title: Any}, {title: Worst, expect: {outcome: Miss}}]"
    assert calculator(block).examples[1].roll.faces == (1, 1)


def chained(first, following, steps=MAX_STEPS):
    lines = (f"  s{index}: {following.replace('$', f's{index - 1}')}" for index in range(1, steps))
    return "\n".join(["steps:", "  s: d6", f"  s0: {first}", *lines][: steps + 1])


@pytest.mark.parametrize(
    "block",
    ["steps: {a: 1000d1000, b: matches(a)}", chained("3d6", "block($, only($ > 6))"), chained("d100", "$ + $ + d100")],
    ids=["a huge pool", "pools that double", "totals that spread"],
)
def test_past_the_budget_odds_are_refused_and_rolling_still_works(block):
    mechanic = HouseRule(read_block(block))
    assert "too long to work out" in str(refusal(mechanic.odds, {}))
    assert mechanic.roll({}).value > 0


def test_steps_that_multiply_each_other_stop_at_the_limit():
    mechanic = rule(chained("d6 + 1", "$ * $"))
    assert all("The limit for a total" in str(refusal(attempt, {})) for attempt in (mechanic.roll, mechanic.odds))


MISTAKES = [
    ("roll: d20 + dex", 1, "Add it under inputs, as in dex: {min: 0, max: 5}"),
    ("roll: d20 + dr", 1, "Add it under inputs"),
    ("roll: d20 + adv", 1, "Add it under inputs"),
    ("inputs: {dexterity: 1}|roll: d20 + dex", 2, 'Did you mean "dexterity"'),
    ("steps:|  a: b + 1|  b: d6", 2, "before it is defined. Move that step above"),
    ("steps:|  a: a + 1", 2, "its own name"),
    ("steps:|  a: d6 + 1|  b: highest(a)", 3, "a is a number"),
    ("steps:|  a: 3d6|  b: higest(a)", 3, 'Did you mean "highest"'),
    ("steps:|  a: 3d6|  b: a kh1", 3, "highest(a, 2)"),
    ("steps:|  a: d4|  b: (a - 2)d6", 3, "The step b does not work. (a - 2)d6: This makes -1 dice"),
    ("inputs: {n: 0-5}|steps:|  a: (3 - n)d6", 3, "with N 5"),
    ("steps:|  a: d4|  b: d6 / (a - 1)", 3, "may be 0"),
    ('steps:|  a: ask("Go?", 0)|  b: (0 - a)d6', 3, "-1 dice"),
    ("inputs: {n: 4-8}|steps:|  a: 2d(n)|  b: score(a, 0, 0, 0, 1, 1, 2)", 4, "Add 2 more"),
    ("steps:|  a: 2d6|outcomes:|  a > 7: Hit|  a < 7: Miss", 5, "as with the dice [6, 1]"),
    ("steps:|  a: 10d10|outcomes:|  matches(a) < 10: Hit", 4, "the dice [4, 4, 4, 4, 4, 4, 4, 4, 4, 4]"),
    ("steps:|  a: 900d1000|outcomes:|  matches(a) > 5: Hit", 4, "No outcome covers"),
    ("inputs: {a: 1-99, b: 1-99}|roll: d6|outcomes: {a < 50: Low, a > 50: High}", 3, "with A 50"),
    ("roll: d6|outcomes:|  otherwise: Miss|  6: Hit", 3, "the last"),
    ("roll: d6|outcomes:|  total > 3: Hit|  otherwise: Miss", 3, "Use roll"),
    ("roll: d6|outcomes:|  d6 > 3: Hit|  otherwise: Miss", 3, "Move that to a step"),
    ("roll: d6|outcomes:|  1 or 6: Hit|  otherwise: Miss", 3, "roll = 1 or roll = 20"),
    ("roll: d6|outcomes:|  Hit: 4+|  Miss: 3-", 3, "Write 4+: Hit"),
    ("roll: d6|outcomes:|  Hit: roll > 3|  Miss: otherwise", 3, "Write roll > 3: Hit"),
    ("roll: d6|outcomes:|  if roll > 3: Hit|  otherwise: Miss", 3, "Write roll > 3."),
    ("inputs: {dc: 3}|roll: d6|outcomes:|  dc+: Hit|  otherwise: Miss", 4, "roll >= dc"),
    ("roll: d6|outcomes: {4+: Hit, 3-: Miss}|wins: [Hot]", 3, 'Did you mean "Hit"'),
    ("inputs: {edge: {choices: {Poor: 0, Good: 2}}}|roll: if(edge = Good, d8, d6)", 2, 'Write "Good"'),
    ("roll: d6|outcomes:|4+: Hit|3-: Miss", 3, "Indent it"),
    ("roll: d6|outcomes:|  4+: Hit|3-: Miss", 4, "Indent it"),
    ("roll: d6|outcomes:|  - 4+: Hit|  - 3-: Miss", 3, "takes no dash"),
    ("roll: d6|outcomes:|  1+: Hit|  wins: Hit", 4, "Unindent it"),
    ("inputs:|  stat: 0-5|  roll: 2d6 + stat", 3, "Unindent it"),
    ("inputs:|  stat:|  min: 0|roll: 2d6 + stat", 2, "indent its min"),
    ("inputs: {edge: {choices: [Poor, Good]}}|roll: d6 + edge", 2, 'edge = "Poor"'),
    ("inputs: {trait: d8}|roll: d(trait)", 1, "{choices: [d6, d8]}"),
    ("steps:|  wild die: d6", 2, "wild_die"),
    ("inputs: {a: 1}|steps:|  A: d6", 3, "another name"),
    (chained("d6", "$ + 1", MAX_STEPS + 1), MAX_STEPS + 2, f"The limit is {MAX_STEPS} steps"),
]


@pytest.mark.parametrize(("block", "line", "advice"), MISTAKES, ids=lambda value: str(value)[:30])
def test_mistakes_give_their_line_cause_and_fix(block, line, advice):
    error = refusal(rule, block.replace("|", "\n"))
    assert advice in str(error)
    assert error.line == line


@pytest.mark.parametrize(
    ("block", "advice"),
    [
        ("roll: d20|outcomes: {10+: Hit, 20: Critical, otherwise: Miss}", 'comes out as "20"'),
        ("roll: d20|outcomes: {roll > 0: Rare, otherwise: Usual}", 'comes out as "otherwise"'),
        ("roll: d20|outcomes: {roll > 20: Rare, otherwise: Usual}", 'comes out as "roll > 20"'),
        ("roll: d20|also: {roll = 1 or 20: Rare}", "in full"),
        ("inputs: {die: {choices: [d6, d8]}}|roll: die + d4", "write d(die)"),
        ("steps:|  a: d6|  b: d8|  c: highest(a, b)", "write max"),
    ],
)
def test_what_is_allowed_but_likely_a_slip_gets_a_note(block, advice):
    [note] = rule(block.replace("|", "\n")).notes
    assert advice in note


def test_an_unchanged_rule_is_checked_once_and_keeps_its_notes(monkeypatch):
    block = "roll: d7\noutcomes: {roll > 7: Rare, otherwise: Usual}"
    notes = rule(block).notes
    monkeypatch.delattr("roller.declared.rule.trials._run_trials")
    assert rule(block).notes == notes != []


@pytest.mark.parametrize("pick", ["min", "max"])
def test_a_pick_between_two_dice_that_are_also_tested_needs_no_row_for_each_pair(pick):
    def written(sides):
        steps = {"own": f"d{sides}", "wild": f"d{sides + 1}", "total": f"{pick}(own, wild) + 1"}
        return HouseRule({"steps": steps, "outcomes": {"own = 1 and wild < 3": "Fumble", "otherwise": "Usual"}})

    assert_matches_brute_force(written(30), {})
    assert written(5000).odds({}).outcomes["Fumble"] == Fraction(2, 5000 * 5001)


def test_an_input_may_be_just_its_range():
    stat = rule("inputs: {stat: 0-5}\nroll: d6 + stat").inputs["stat"]
    assert (stat.low, stat.high, stat.default) == (0, 5, 0)


def test_steps_are_forgotten_as_they_join_a_sum_or_an_extreme():
    """Listing six such steps together would take 16 million states."""
    steps = dict.fromkeys("abcefg", "4d6kh3 + 0") | {"total": "g + f + e + c + b + a"}
    odds = HouseRule({"steps": steps, "also": {"max(g, a, f, b, e, c) = 18": "Perfect"}}).odds({})
    assert (odds.mean, odds.also) == (6 * Fraction(15869, 1296), {"Perfect": 1 - Fraction(1275, 1296) ** 6})

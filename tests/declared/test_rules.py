import json
from fractions import Fraction

import icepool
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from roller import RollerError
from roller.declared.rule.house_rule import HouseRule
from roller.declared.rule.ranges import read_range
from tests.helpers import assert_matches_brute_force, calculator, cases, refusal, rule

MOVE = """\
title: Risky move
inputs:
  stat: {min: -1, max: 3, default: 1}
roll: 2d6 + stat
outcomes:
  10+: Strong hit
  7-9: Weak hit
  6-: Miss
examples:
  - title: Just enough
    faces: [3, 3]
    expect: {outcome: Weak hit, value: 7}
"""


def outcomes(text, **inputs):
    mechanic = rule(text)
    return mechanic.odds(mechanic.read(inputs)).outcomes


def test_two_dice_and_a_stat_in_three_bands():
    assert outcomes(MOVE) == {"Strong hit": Fraction(10, 36), "Weak hit": Fraction(16, 36), "Miss": Fraction(10, 36)}
    assert_matches_brute_force(rule(MOVE), {"stat": -1})


def test_the_highest_of_a_pool():
    block = "inputs: {pool: {min: 1, max: 6}}\nroll: pool d6 kh1\noutcomes: {6: Full, 4-5: Partial, 1-3: Bad}"
    assert outcomes(block, pool=3) == {"Full": Fraction(91, 216), "Partial": Fraction(98, 216), "Bad": Fraction(1, 8)}


def test_counting_successes_in_an_exploding_pool():
    block = """
inputs: {dice: {min: 0, max: 15}, target: {min: 6, max: 10, default: 8}}
roll: (dice)d10!cs>=target
outcomes: {0: Failure, 1-4: Success, 5+: Exceptional}"""
    die = icepool.Die([0] * 7 + [1, 1, 1 + icepool.Again], again_depth=12)
    found = outcomes(block, dice=6)
    assert found["Failure"] == Fraction(7, 10) ** 6
    assert float(found["Exceptional"]) == pytest.approx(float((6 @ die).probability(">=", 5)), abs=1e-9)


def test_inputs_of_each_kind_stand_anywhere_in_the_roll():
    mechanic = rule("""
inputs:
  Größe: {choices: {Yes: 4, No: 6, 010: 8}, default: 010}
  lucky: no
  keep: 1
roll: (2 + LUCKY)D größe kh keep + 10*lucky
""")
    assert list(mechanic.inputs["Größe"].options) == ["Yes", "No", "010"]
    assert mechanic.odds(mechanic.read({"Größe": "No", "lucky": "yes", "keep": 2})).values == (
        rule("roll: 3d6kh2 + 10").odds({}).values
    )


def test_labels_stay_text_and_survive_the_trip_to_the_browser():
    mechanic = rule("roll: d6\noutcomes:\n  1: Yes\n  2: No\n  3: 010\n  4: null\n  5: <b>é</b>\n  6: 12:30")
    labels = ["Yes", "No", "010", "null", "<b>é</b>", "12:30"]
    assert list(HouseRule(json.loads(json.dumps(mechanic.written))).odds({}).outcomes) == labels


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("\n", "\r\n"),
        ("7-9", "7 – 9"),
        ("2d6 + stat", "2D6+STAT"),
        ("  ", "\t"),
        ("  ", "\xa0\xa0"),
        ("roll:", "Roll:"),
    ],
)
def test_blocks_as_people_type_them(old, new):
    typed = MOVE.partition("examples")[0].replace(old, new)
    assert outcomes(typed) == outcomes(MOVE)


@pytest.mark.parametrize(
    ("written", "ends"),
    [
        ("-6", (-6, -6)),
        ("-3--1", (-3, -1)),
        ("−3 to +1", (-3, 1)),
        ("96-00", (96, 100)),
        ("01–05", (1, 5)),
        ("1 2", None),
    ],
)
def test_ranges(written, ends):
    assert read_range(written) == ends


MISTAKES = [
    ("7-9", "8-9", 7, "gap: none covers a total of 7"),
    ("7-9", "7-10", 7, "overlap at 10"),
    ("10+", "10-12", 6, "10+"),
    ("6-:", "2-6:", 8, "Stat −1"),
    ("7-9", "9-7", 7, "backwards"),
    ("7-9", "seven", 7, "not a range"),
    ("6-:", "7-9:", 8, "twice"),
    ("+ stat", "+ stats", 4, 'Did you mean "stat"'),
    ("+ stat", "+ stat >= 7", 4, "comparison and outcomes"),
    ("2d6 +", "(stat)d6 +", 4, "-1 dice"),
    ("2d6 + stat", "__import__('os')", 4, "does not work"),
    ("outcomes", "outcome", 5, 'Did you mean "outcomes"'),
    ("default: 1", "default: 9", 3, "from −1 to 3"),
    ("min: -1", "min:-1", 3, "space is missing"),
    ("default: 1}", "default: 1", 3, "never closed"),
    ("  stat:", "  faces:", 3, "another name"),
    ("Strong hit", "Hit: hard", 6, "quotes"),
    ("Strong hit", "Table #2", 6, "quotes"),
    ("Strong hit", "!!python/object x", 6, "quotes"),
    ("Strong hit", "[" * 500 + "]" * 500, 6, "nesting"),
    ("Strong hit", "", 6, "empty"),
    ("Strong hit", "a\x00", 6, "control character"),
    ("value: 7", "value: 8", 12, "the rule gives 7"),
    ("outcome: Weak hit", "outcome: Miss", 12, "the rule gives Weak hit"),
    ("outcome: Weak hit", "outcome: Week hit", 12, 'Did you mean "Weak hit"'),
    ("[3, 3]", "[3, 7]", 11, "cannot show"),
    ("Risky move", "x" * 20_001, 1, "20,000"),
]


@pytest.mark.parametrize(
    ("old", "new", "line", "advice"),
    MISTAKES,
    ids=lambda value: str(value)[:20],
)
def test_mistakes_give_their_line_and_fix(old, new, line, advice):
    error = refusal(rule, MOVE.replace(old, new, 1))
    assert advice in str(error)
    assert error.line == line


def test_a_gap_that_no_roll_can_land_in_is_fine():
    assert outcomes("roll: d2*10 + d6\noutcomes: {11-16: Low, 21-26: High}")["Low"] == Fraction(1, 2)


@given(st.data(), st.integers(0, 12), st.text(" \n:-{}[](),'\"#?|>=&*!%d1x", max_size=4))
@settings(max_examples=300)
def test_any_slip_gives_a_calculator_or_our_error(data, removed, typed):
    block = data.draw(st.sampled_from([MOVE, cases("rules")[0]["block"]]))
    at = data.draw(st.integers(0, len(block)))
    try:
        mechanic, values, _ = calculator(block[:at] + typed + block[at + removed :])
    except RollerError as error:
        assert error.line
    else:
        assert mechanic.roll(values).value in mechanic.odds(values).values


def test_a_step_or_an_input_may_be_named_like_a_foreign_die_or_a_reroll():
    block = "inputs: {w6: 2}\nsteps:\n  r1: d4\n  t1: r1 + w6\n  t2: t1 + d2\n"
    assert rule(block).odds({"w6": 2}).mean == 6
    assert rule("inputs: {pool: 2}\nroll: pool W6").odds({"pool": 2}).mean == 7
    assert 'Nothing is named "t3"' in str(refusal(rule, block + "  last: t3"))
    assert "before it is defined" in str(refusal(rule, "steps:\n  first: t2\n  t2: d6"))


def test_dice_in_words_get_our_spelling_in_a_rule_too():
    assert "Write 2d20kh1 + wits." in str(refusal(rule, "inputs: {wits: 1}\nroll: d20 + wits with advantage"))
    assert "Write 4d6dl1." in str(refusal(rule, "roll: 4d6 drop lowest"))

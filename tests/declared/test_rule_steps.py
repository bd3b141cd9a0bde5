"""Words, and rules that use rules."""

from fractions import Fraction

import pytest

from roller.declared.rule.house_rule import HouseRule, rule_name
from roller.declared.rule.trials import check_all_inputs
from roller.declared.yaml.reader import read_block
from roller.mechanics.faces import FaceSource
from roller.mechanics.tabletop import NeedsAnswerError, Tabletop
from tests.helpers import GAMES, assert_matches_brute_force, refusal

ACTION = """name: action
inputs:
  rating: {min: 1, max: 3, default: 1}
  position: {choices: [Controlled, Risky, Desperate], default: Risky}
  clean: {min: 5, max: 6, default: 6, ruling: yes}
steps:
  pool: rating d6
  best: highest(pool) - (position = "desperate")
outcomes:
  best >= clean: "**Full success.** You do it"
  4+: Partial success
  otherwise: Bad outcome
also:
  count(pool = 6) > 1: Critical
"""
PUSH = "name: push\nsteps:\n  first: d4\n  last: if(ask('Again?', first < 3), d4, first)"
RISK = """inputs:
  skill: {min: 0, max: 3, default: 1}
  position: {choices: [Controlled, Risky, Desperate], default: Risky}
steps:
  attempt: {rule: action, inputs: {rating: skill + 1, position: position}}
  harm: if(attempt = "Bad outcome", 1 + (position = "Desperate"), 0)
"""


def built(block, *others):
    blocks = {rule_name(written): written for written in map(read_block, (ACTION, PUSH, *others, block))}

    def find(name):
        return HouseRule(blocks[name], "ours", find) if name in blocks else GAMES.mechanic(name)

    check_all_inputs(mechanic := HouseRule(read_block(block), "ours", find))
    return mechanic


def mean(mechanic, rulings=None, **inputs):
    return mechanic.odds(mechanic.read(inputs, rulings)).mean


def test_a_step_runs_a_rule_and_compares_with_its_outcomes():
    risk = built(RISK)
    assert (mean(risk), mean(risk, position="desperate")) == (Fraction(1, 4), 2 * Fraction(4, 9))
    roll = risk.roll(risk.read({"skill": 3}), Tabletop(FaceSource([1, 2, 3])))
    assert "Rating comes to 4, and the nearest that this rule takes is 3" in roll.steps
    assert roll.steps[-2:] == ("Attempt: Bad outcome (3)", "Harm: 1")


@pytest.mark.parametrize(
    "block",
    [
        RISK + "outcomes:\n  attempt = 'full success': Fine\n  otherwise: Not\nalso:\n  attempt = 'Critical': Wow",
        "steps:\n  r1: {rule: push}\n  r2: {rule: action, inputs: {rating: r1 - 2, position: Risky}}\n  s: r1 + r2",
        "steps:\n  a: {rule: dread.check, inputs: {hobby: yes, equipment: missing}}\n  b: a + (a != 'failure')",
        "start: {n: 0}\nsteps:\n  a: {rule: action}\nnext:\n  n: n + (a != 'Bad outcome')\nuntil: n = 2 or rounds = 3",
        "steps:\n  a: {rule: short}\n  b: a * d2",
    ],
)
def test_odds_equal_brute_force(block):
    assert_matches_brute_force(built(block, "name: short\nsteps: {die: d3}\nuntil: die = 3 or rounds = 3"))


def test_a_ruling_of_the_rule_that_is_used_holds_in_the_one_that_uses_it():
    full = built("steps:\n  a: {rule: action}\n  full: a = 'Full success'")
    assert (mean(full), mean(full, {"ours": {"clean": 5}})) == (Fraction(1, 6), Fraction(1, 3))
    tied = built("steps:\n  a: {rule: facets.check, inputs: {tied: yes}}")
    assert mean(tied, {"facets": {"tie_bonus": "d4"}}) - mean(tied) == Fraction(3, 2)


def test_the_player_is_asked_inside_the_rule_that_is_used():
    twice = built("steps:\n  a: {rule: push}\n  b: a + d4")
    with pytest.raises(NeedsAnswerError, match="Again"):
        twice.roll({}, Tabletop(FaceSource([1, 2]), []))
    assert twice.roll({}, Tabletop(FaceSource([1, 2]), [1])).value == 3


def test_choices_that_stand_for_one_number_are_still_different_words():
    mood = built("inputs:\n  mood: {choices: {Calm: 0, Bored: 0, Glad: 1}}\nroll: mood + 10 * (mood = 'bored')")
    assert [mood.roll({"mood": word}).value for word in ("Calm", "Bored", "Glad")] == [0, 10, 1]


@pytest.mark.parametrize(
    ("block", "line", "advice"),
    [
        (RISK.replace('"Desperate"', '"Dire"'), 6, 'It can be "Controlled", "Risky" or "Desperate"'),
        (RISK.replace('"Bad outcome"', '"Miss"'), 6, '"Partial success"'),
        (RISK.replace('"Bad outcome"', "Bad outcome"), 6, 'Write "Bad outcome"'),
        (RISK.replace('position = "', 'position > "'), 6, "no order"),
        (RISK.replace('position = "', 'skill = "'), 6, "Only position or attempt"),
        (RISK.replace("rating:", "ratng:"), 5, 'Did you mean "rating"'),
        (RISK.replace("skill + 1", "d4"), 5, "Move that to a step"),
        (RISK.replace("position: position", "position: Dire"), 5, "Unknown choice"),
        ("name: me\nsteps:\n  a: {rule: me}", 3, "me → me"),
        ("name: there\nsteps:\n  a: {rule: back}", 3, "there → back → there"),
        ("steps:\n  a: {rule: flesh-and-restraint.pool}", 2, "can give a half"),
    ],
)
def test_mistakes_give_their_line_and_the_fix(block, line, advice):
    error = refusal(built, block, "name: back\nsteps:\n  b: {rule: there}")
    assert (error.line, advice in str(error)) == (line, True), str(error)


@pytest.mark.parametrize("block", ["name: Big Move\nroll: d6", "title: Big move!\nroll: d6"])
def test_a_block_has_one_name(block):
    assert rule_name(read_block(block)) == HouseRule(read_block(block)).name == "big-move"

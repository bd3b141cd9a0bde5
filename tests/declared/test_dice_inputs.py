"""Inputs that hold dice, inputs that reset, and formulas that give a choice's word."""

from fractions import Fraction

import pytest

from roller.declared.rule.house_rule import HouseRule, rule_from_json
from roller.errors import RollerError
from roller.mechanics.faces import FaceSource
from roller.mechanics.tabletop import Tabletop

BLOW = {"name": "blow", "inputs": {"weapon": "dice"}, "roll": "2 * weapon - Weapon"}
CHECK = {
    "name": "check",
    "inputs": {"edge": {"choices": ["Normal", "Good, at last", "Bad"], "once": "yes"}},
    "roll": 'if(edge = "Bad", 1, if(edge = "Normal", 2, 3))',
}


def rolled(rule, faces, **inputs):
    return rule.roll(rule.read(inputs), Tabletop(FaceSource(faces))).value


def test_dice_are_thrown_each_time_that_they_are_named():
    rule = rule_from_json(HouseRule(BLOW).as_json)
    assert rolled(rule, [6, 1]) == 11
    assert rolled(rule, [8, 7, 1, 2], weapon="2d8+3") == 2 * 18 - 6
    assert rolled(rule, [], weapon="4") == 4
    assert rule.odds(rule.read({"weapon": "2d8+3"})).average == 12


def test_dice_are_a_pool_and_are_handed_on_to_another_rule():
    best = HouseRule({"name": "best", "inputs": {"pool": {"dice": "2d6"}}, "roll": "highest(pool)"})
    steps = {"it": {"rule": "best", "inputs": {"pool": "mine"}}}
    outer = HouseRule({"inputs": {"mine": "dice"}, "steps": steps}, find_rule=lambda _: best)
    assert rolled(outer, [2, 9, 4], mine="3d10") == 9
    assert outer.odds(outer.read({"mine": "2d2"})).average == Fraction(7, 4)
    with pytest.raises(RollerError, match="highest reads the dice of a pool"):
        rolled(best, [1], pool="d6+1")


@pytest.mark.parametrize(
    ("block", "message"),
    [
        ({"inputs": {"weapon": {"dice": "3"}}, "roll": "d6", "value": "weapon"}, "value has dice"),
        ({"inputs": {"weapon": {"dice": "d6", "max": "3"}}, "roll": "weapon"}, "both dice and max"),
        ({"inputs": {"weapon": {"dice": "d6 > 3"}}, "roll": "weapon"}, "Remove the comparison"),
        ({"inputs": {"dc": {"gm": "yes", "once": "yes"}}, "roll": "d6 + dc"}, "both once and gm"),
    ],
)
def test_mistakes(block, message):
    with pytest.raises(RollerError, match=message):
        HouseRule(block)


def using_check(formula):
    steps = {"it": {"rule": "check", "inputs": {"edge": formula}}}
    return HouseRule({"inputs": {"luck": "0-2"}, "steps": steps}, find_rule=lambda _: HouseRule(CHECK))


def test_a_choice_takes_a_formula_that_gives_its_words():
    rule = using_check('if(luck = 0, "bad", if(max(luck, 1) = 1, "Normal", "Good, at last"))')
    assert [rolled(rule, [], luck=luck) for luck in range(3)] == [1, 2, 3]
    with pytest.raises(RollerError, match='Did you mean "Normal"'):
        using_check('if(luck, "Bad", "Normol")')
    with pytest.raises(RollerError, match='"7" is not one of its words'):
        using_check('if(luck, "Bad", 7)')

"""Each rule of more_games.md beside the same rule in plain Python, which is played on every fall of its dice."""

from collections import Counter
from fractions import Fraction
from math import prod
from pathlib import Path

import icepool
import pytest

from roller.declared.rule.house_rule import HouseRule, rule_name
from roller.declared.rule.trials import check_all_inputs
from roller.mechanics.faces import FaceSource
from roller.mechanics.tabletop import Tabletop
from tests.helpers import blocks_of, chances_of

BLOCKS = {
    rule_name(block.written): block.settings
    for block in blocks_of(Path(__file__).with_name("more_games.md").read_text("utf-8"))
}


def cortex(d):
    dice = d(1, 4) + d(1, 6) + d(1, 4)
    total = sum(sorted(die for die in dice if die > 1)[-2:])
    return "Botch" if dice == [1, 1, 1] else passed(total > 7), total, {"Hitch": 1 in dice}


def stunt(d):
    dice = d(3, 6)
    return passed(sum(dice) >= 11), sum(dice), {"Stunt": len(set(dice)) < 3}


def hope_and_fear(d):
    hope, fear = d(2, 12)
    total = hope + fear - sum(d(1, 6))
    return "Critical" if hope == fear else passed(total >= 12), total, {"Hope": hope >= fear, "Fear": hope < fear}


def degrees(d):
    [die] = d(1, 20)
    degree = 3 if die + 9 >= 25 else 2 if die + 9 >= 15 else 1 if die + 9 > 5 else 0
    degree = min(degree + 1, 3) if die == 20 else max(degree - 1, 0) if die == 1 else degree
    return ["Critical failure", "Failure", "Success", "Critical success"][degree], die + 9, {}


def botch(d):
    dice = d(3, 10)
    net = (hits := sum(die >= 6 for die in dice)) - dice.count(1)
    return "Botch" if 1 in dice and not hits else passed(net > 0), net, {}


def two_under(d):
    dice = d(2, 20)
    successes = sum(2 if die <= 3 else die <= 11 for die in dice)
    return passed(successes >= 2), successes, {"Complication": 20 in dice}


def stress(d):
    own, strain = d(1, 6), d(1, 6)
    if 1 not in strain and 6 not in own + strain:
        own, strain = d(1, 6), d(2, 6)
    return passed(6 in own + strain), (own + strain).count(6), {"Panic": 1 in strain}


def risk(d):
    attack, defence = sorted(d(3, 6), reverse=True), sorted(d(2, 6), reverse=True)
    return None, sum(ours > theirs for ours, theirs in zip(attack, defence, strict=False)), {}


def volley(d):
    [shot] = d(1, 6)
    [shot] = d(1, 6) if shot == 1 else [shot]
    return None, sum(d(1, 2)) if shot >= 3 and d(1, 6) >= [5] and d(1, 6) < [4] else 0, {}


def boons(d):
    total = sum(d(1, 20)) - max(d(2, 6))
    return passed(total >= 10).lower(), total, {}


def heart(d):
    low, best, _ = sorted(d(3, 10))
    labels = ["Disaster", *["Failure"] * 4, "Cost", "Cost", "Success", "Success", "Triumph"]
    return labels[best - 1], best, {"Twist": low == best}


def wild_die(d):
    *plain, wild = d(3, 6)
    return None, min(plain) if wild == 1 else sum([*plain, wild, *d(wild == 6, 6)]), {"Mishap": wild == 1}


def opposed_percentile(d):
    me, them = d(2, 100)
    lead = (6 - me // 10) - (4 - them // 10)
    return "Win" if lead >= 0 else "Lose", lead, {"Critical": me in (11, 22, 33, 44, 55)}


def beat_their_best(d):
    ours, others = d(3, 6), d(2, 6)
    victories = sum(die > max(others) for die in ours) or -sum(die > max(ours) for die in others)
    return "Win" if victories > 0 else "Lose" if victories else "Tie", victories, {}


def symbols(d):
    def face(faces, number):
        return faces.split()[number - 1]

    [yellow], [blue], [red] = d(1, 12), d(1, 6), d(1, 12)
    good = face("- s s ss ss a sa sa sa aa aa s", yellow) + face("- - s sa aa a", blue)
    bad = face("- s s ss ss a a sa sa aa aa s", red)
    net = good.count("s") - bad.count("s")
    also = {"Advantage": good.count("a") > bad.count("a"), "Triumph": yellow == 12, "Despair": red == 12}
    return passed(net > 0), net, also


def lucky(d):
    low, high = sorted(d(2, 6))
    again = low + high < 8 and low < 4
    total = high + (sum(d(1, 6)) if again else low)
    last = total in (6, 7)
    total += sum(d(last, 4))
    return passed(total >= 8), total, {"Luck spent": again or last}


def full_house(d):
    sets = sorted(Counter(d(5, 6)).values(), reverse=True)
    label = {(3, 2): "Full house", (2, 2): "Two pairs", (1, 1): "Nothing"}.get(tuple(sets[:2]), "Set")
    return label, sets[0], {}


def passed(succeeds):
    return "Success" if succeeds else "Failure"


GAMES = {
    **{game: {} for game in (cortex, stunt, risk, wild_die, opposed_percentile, beat_their_best, symbols, lucky)},
    hope_and_fear: {"edge": -1},
    degrees: {"bonus": 9},
    botch: {"pool": 3},
    two_under: {"focus": 3},
    stress: {"base": 1},
    volley: {"shots": 1},
    boons: {"boons": -2},
    heart: {"cut": 1},
    full_house: {"pool": 5},
}


def every_fall(game):
    """Each result with its faces and chance, counting through the dice like an odometer."""
    dice = []  # [face, sides]
    while True:
        used = 0

        def d(number, sides):
            nonlocal used
            used += number
            dice.extend([1, sides] for _ in range(used - len(dice)))
            return [face for face, _ in dice[used - number : used]]

        outcome, value, also = game(d)
        result = outcome, value, [label for label, holds in also.items() if holds]
        yield result, [face for face, _ in dice], Fraction(1, prod(sides for _, sides in dice))
        while dice and dice[-1][0] == dice[-1][1]:
            dice.pop()
        if not dice:
            return
        dice[-1][0] += 1


@pytest.mark.parametrize("game", GAMES, ids=lambda game: game.__name__)
def test_odds_and_rolls_equal_plain_python(game):
    mechanic = HouseRule(BLOCKS[game.__name__.replace("_", "-")])
    check_all_inputs(mechanic)
    assert not mechanic.notes
    values = mechanic.read(GAMES[game])
    chances = Counter()
    for index, (result, faces, chance) in enumerate(every_fall(game)):
        chances.update(dict.fromkeys([result[:2], *result[2]], chance))
        if index % 37 == 0:
            roll = mechanic.roll(values, Tabletop(FaceSource(faces)))
            assert (roll.outcome, roll.value, roll.also) == result
    assert chances_of(mechanic.odds(values)) == chances


def test_roll_and_keep_agrees_with_icepool():
    mechanic = HouseRule(BLOCKS["roll-and-keep"])
    expected = icepool.d10.explode(depth=10).highest(5, 3).probability(">=", 20)
    assert float(mechanic.odds(mechanic.read({})).outcomes["success"]) == pytest.approx(float(expected), abs=1e-9)

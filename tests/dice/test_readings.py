"""Readings of a pool against a plain model of dice that shares no code with the package."""

import operator
from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import product

from hypothesis import given, settings
from hypothesis import strategies as st

from roller.declared.rule.house_rule import HouseRule
from roller.mechanics.faces import FaceSource
from roller.mechanics.tabletop import Tabletop

RARE = 1e-5

KEEPS = {
    "": lambda dice: dice,
    "kh1": lambda dice: dice[-1:],
    "kh2": lambda dice: dice[-2:],
    "kl2": lambda dice: dice[:2],
    "dl1": lambda dice: dice[1:],
    "dh1": lambda dice: dice[:-1],
    "dh1dl1": lambda dice: dice[1:-1],
}
TESTS = {">=": operator.ge, "<": operator.lt, "=": operator.eq, "!=": operator.ne}
WORTHS = (2, -1, 0, 3)
READINGS = {
    "pool": sum,
    "highest(pool)": lambda dice: max(dice, default=0),
    "lowest(pool)": lambda dice: min(dice, default=0),
    "highest(pool, 2)": lambda dice: sum(dice[-2:]),
    "lowest(pool, 2)": lambda dice: sum(dice[:2]),
    "matches(pool)": lambda dice: max(Counter(dice).values(), default=0),
    "count(pool = highest(pool))": lambda dice: dice.count(max(dice, default=0)),
    "lowest(pool, count(pool > 2))": lambda dice: sum(dice[: sum(die > 2 for die in dice)]),
    "score(pool, 2, -1, 0, 3)": lambda dice: sum(WORTHS[die - 1] for die in dice),
    **{
        f"count(pool {sign} {number})": lambda dice, test=test, number=number: sum(test(die, number) for die in dice)
        for (sign, test), number in product(TESTS.items(), (1, 3))
    },
}


def one_die(sides, reroll):
    if reroll == "rr1":
        return dict.fromkeys(range(2, sides + 1), 1 / (sides - 1))
    return {face: ((face != 1 or not reroll) + bool(reroll) / sides) / sides for face in range(1, sides + 1)}


def chains(die, explosion, chance=1.0):
    """Each run of faces that one die and its explosions can show."""
    trigger = explosion and int(explosion.lstrip("!") or max(die))
    for face, each in die.items():
        if face != trigger:
            yield (face,), chance * each
        elif chance * each > RARE:
            yield from (((face, *rest), then) for rest, then in chains(die, explosion, chance * each))


@cache
def falls(size, sides, reroll, explosion):
    """The chance of each sorted set of dice."""
    if not size:
        return {(): 1.0}
    found = Counter()
    for faces, chance in chains(one_die(sides, reroll), explosion):
        for others, rest in falls(size - 1, sides, reroll, explosion).items():
            found[tuple(sorted((*others, *((sum(faces),) if "!!" in explosion else faces))))] += chance * rest
    return found


@given(
    st.integers(0, 4),
    st.integers(3, 4),
    st.sampled_from(["", "ro1", "rr1"]),
    st.sampled_from(["", "", "!", "!!", "!2", "!!2"]),
    st.sampled_from([0, 0, 2]),
    st.sampled_from(list(KEEPS)),
    st.lists(st.sampled_from(list(READINGS)), min_size=1, max_size=3),
)
@settings(max_examples=250)
def test_readings_of_one_pool_have_the_joint_odds_of_its_dice(size, sides, reroll, explosion, floor, keep, readings):
    size = min(size, 3 if explosion else 4)
    readings = [each for each in readings if not ("!!" in explosion and "score" in each)] or ["pool"]
    limit = f"min{floor}" if floor else ""
    pool = f"{size}d{sides}{reroll}{explosion}{limit}{keep}"
    packed = " + ".join(f"{1000**place} * {reading}" for place, reading in enumerate(readings))
    mechanic = HouseRule({"steps": {"pool": pool, "read": packed}})

    def read(dice):
        kept = KEEPS[keep]([max(die, floor) for die in dice])
        return sum(1000**place * READINGS[reading](kept) for place, reading in enumerate(readings))

    expected = Counter()
    for dice, chance in falls(size, sides, reroll, explosion).items():
        expected[read(dice)] += chance
    odds, unfollowed = mechanic.odds({}), 1 - sum(expected.values())
    assert unfollowed < 1e-3
    assert odds.unresolved < Fraction(1, 10**9) if explosion else odds.unresolved == 0
    for value in {*expected, *odds.values}:
        assert -1e-9 < odds.values.get(value, 0) - expected[value] < unfollowed + 1e-9, value
    if "!!" not in explosion:
        roll = mechanic.roll({}, Tabletop(FaceSource(seed=len(packed))))
        assert roll.value == read(sorted(die.face for die in roll.steps[0].dice if not die.rerolled))

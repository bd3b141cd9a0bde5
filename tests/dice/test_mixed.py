"""Pools in braces, and dice that all differ."""

from fractions import Fraction
from itertools import permutations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import roller
from roller.mechanics.mechanic import NotationMechanic
from tests.helpers import assert_matches_brute_force, cases, refusal, rule


@pytest.mark.parametrize("case", cases("mixed-dice"), ids=lambda case: case["text"])
def test_known_answers(case):
    if case.get("refused"):
        assert refusal(roller.odds, case["text"]).position == refusal(roller.roll, case["text"]).position >= 1
    else:
        odds = roller.odds(case["text"])
        assert (float(odds.mean), min(odds.values)) == (pytest.approx(case["mean"], abs=1e-8), case["lowest"])


ITEMS = st.lists(
    st.sampled_from(["d2", "d3", "2d2", "dF", "d3+1", "2", "2d3kh1", "{d2,d3}kl1"]), min_size=2, max_size=3
)
DICE = st.lists(
    st.sampled_from(["d2", "2d2", "d3", "dF", "0d6", "2d3kl1", "d3min2", "{d2,d3}"]), min_size=1, max_size=3
)
MODIFIERS = ["", "kh1", "k2", "kl2", "dl1", "dh1", "dh1dl1", "kh2kl1", "kh0", "dl9", "cs>=2", "kh2cs>1", "dl1cs=2"]
READINGS = ["%s", "highest(%s)", "lowest(%s, 2)", "count((%s) >= 2)", "matches(%s)", "%s > 3"]


@given(ITEMS.map(", ".join) | DICE.map(" + ".join), st.sampled_from(MODIFIERS), st.sampled_from(READINGS))
@settings(max_examples=120)
def test_a_mixed_pool_equals_brute_force(items, modifiers, reading):
    assert_matches_brute_force(NotationMechanic(reading % f"{{{items}}}{modifiers}"))


@pytest.mark.parametrize(
    "steps",
    [
        "pool: '{n d3 + gear d2}'\n  best: highest(pool, 2) * 10 + count(pool = 1)",
        "a: d3\n  b: n d2\n  both: '{a + b}kh(n)'\n  last: both + matches(both) * 10",
        "a: d3 + 1\n  keep: d2\n  last: '{a, d4, gear}kl(keep)'",
        "a: d2\n  pool: if(a = 1, {d2, d3}, 2d3)\n  last: lowest(pool) + pool",
        "pool: '{d2, d3}'\n  again: ask('Again?', highest(pool) < 3)\n  last: if(again, d3, lowest(pool))",
    ],
)
def test_mixed_pools_in_steps_equal_brute_force(steps):
    assert_matches_brute_force(rule(f"inputs: {{n: {{min: 0, max: 3, default: 2}}, gear: 1}}\nsteps:\n  {steps}"))


@pytest.mark.parametrize(
    ("text", "read"),
    [
        ("3d5u", sum),
        ("3d5ukh2", lambda dice: sum(sorted(dice)[1:])),
        ("3d5udl1cs>=4", lambda dice: sum(die >= 4 for die in sorted(dice)[1:])),
        ("lowest(3d5u) * 10 + matches(3d5u)", lambda dice: min(dice) * 10 + 1),
        ("{3d5u + 0d6}kl2", lambda dice: sum(sorted(dice)[:2])),
    ],
)
def test_unique_dice_make_every_set_of_faces_as_likely(text, read):
    totals = [read(dice) for dice in permutations(range(1, 6), 3)]
    assert roller.odds(text).values == {total: Fraction(totals.count(total), len(totals)) for total in totals}


def test_a_roll_shows_what_was_dropped_and_rerolled():
    assert roller.roll("{2d6, d8}kh1", faces=[2, 3, 4]).steps == ("{2d6, d8}kh1: [2, 3, 4 dropped] = 5",)
    assert roller.roll("{2d6 + d8}kh1", faces=[2, 3, 4]).value == 4
    assert roller.roll("3d8u", faces=[2, 2, 5, 5, 7]).steps == ("3d8u: [2, 2 rerolled, 5 rerolled, 7, 5] = 14",)


@pytest.mark.parametrize(
    ("text", "ours"),
    [
        ("1d6 + 1d8 k1", "{1d6, 1d8}k1"),
        ("1d6+1d8+1d12 k2", "{1d6, 1d8, 1d12}k2"),
        ("2d6 + 3d8kh3 + 1", "{2d6 + 3d8}kh3"),
        ("d6 + d8 dl1", "{d6, d8}dl1"),
        ("7d10>=8!>=9", "7d10!>=9cs>=8"),
        ("(4d6k3)!>15", "4d6!k3"),
        ("(d6+d8)k1", "{d6+d8}k1"),
        ("(2d6, d8)k2", "{d6, d8}kh1"),
        ("3d20km1", "3d20dh1dl1"),
        ("{2d6 + 3d8 + 5}kh1", "{2d6 + 3d8}kh2 + 1"),
        ("3d8uo", "3d8u"),
    ],
)
def test_a_refusal_gives_a_spelling_that_works(text, ours):
    assert ours in str(refusal(roller.roll, text))
    assert roller.odds(ours).values


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("score({d6, d8}, 1)", "mixed"),
        ("{d6, d8}!", "inside the braces"),
        ("2d6u!", "explode"),
        ("2d{1,1,2}u", "differ"),
    ],
)
def test_what_has_no_meaning_is_refused(text, cause):
    assert cause in str(refusal(roller.odds, text))


def test_a_keep_that_does_something_to_the_last_dice_stands():
    assert not roller.odds("d4 + 2d20kh1").notes
    assert "{2d6 + 2d8}k1" in roller.odds("2d6 + 2d8 k1").notes[0]

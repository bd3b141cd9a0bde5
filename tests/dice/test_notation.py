import tracemalloc
from collections import Counter
from fractions import Fraction

import pytest

import roller
from tests.helpers import cases, refusal


@pytest.mark.parametrize("case", cases("notation"), ids=lambda case: case["text"])
def test_what_other_rollers_get_wrong(case):
    if case.get("refused"):
        assert refusal(roller.odds, case["text"]).position == refusal(roller.roll, case["text"]).position >= 1
    else:
        odds = roller.odds(case["text"])
        assert (float(odds.mean), min(odds.values)) == (pytest.approx(case["mean"], abs=1e-8), case["lowest"])


SPELLINGS = [
    (" 2 D 6 K H 1\t+ 5 ", "2d6kh1+5"),
    ("d6 – 1 × 2", "d6-2"),
    ("d6\u00a0≥ 3", "d6>=3"),
    ("--d6", "d6"),
    ("2d20kh", "2d20kh1"),
    ("dFkh1", "d3-2"),
    ("(1+1)d(2*3)", "2d6"),
    ("5d6kh4kl3dl1", "5d6dl2dh1"),
    ("3d6dl9", "0"),
    ("-d3/2", "d{-2,-1,-1}"),
    ("2+3*d2-8/2/2", "3*d2"),
    ("d6/(2*d2-3)", "d6*d{-1,1}"),
    ("2d6max5min2", "2d{2,2,3,4,5,5}"),
    ("2dFrr-1", "2d{0,1}"),
    ("(" * 50 + "d6" + ")" * 50, "d6"),
    ("+".join("1" * 250), "250"),
]


@pytest.mark.parametrize(
    ("text", "same_as"),
    SPELLINGS,
)
def test_spellings(text, same_as):
    assert roller.odds(text).values == roller.odds(same_as).values


REFUSALS = [
    ("", 1, "2d6"),
    ("2d6r<3", 4, "2d6ro<3 to reroll once, or 2d6rr<3"),
    ("8d4kh4!", 4, "8d4!kh4"),
    ("4d6cs>4ro1min2", 4, "4d6ro1min2cs>4"),
    ("d6ro1ro2", 6, "ro<3"),
    ("d6ro", 5, "ro1"),
    ("d6ro<7", 3, "Every face"),
    ("d6rr6!", 6, "No face"),
    ("d{2,2}!", 7, "Every face"),
    ("d6min5max2", 7, "Swap"),
    ("d6 2", 4, "join it"),
    ("2d6x10", 4, "* to multiply"),
    ("d6*1.5", 5, "whole numbers"),
    ("d6²", 3, "cannot be read"),
    ("2d6+", 5, "A number or dice"),
    ("(d6", 4, "Add a )"),
    ("d6)", 3, "closes nothing"),
    ("d6>2>1", 5, "one comparison"),
    ("(d4)d6", 1, "no dice in it"),
    ("3d{1,", 6, "face"),
    ("d6/(d3-2)", 4, "may be 0"),
    ("d6/dF", 4, "may be 0"),
    ("d6/(d6!-500)", 4, "may be 0"),
    ("600d6+401d6", 7, "1,000"),
    ("d10001", 2, "10,000"),
    ("1" * 501, 501, "500"),
    ("(" * 51 + "1" + ")" * 51, 51, "50"),
    ("9" * 20, 1, "1,000,000,000"),
    ("999999999*999999999", 11, "total"),
]


@pytest.mark.parametrize(
    ("text", "position", "advice"),
    REFUSALS,
)
def test_refusals_point_and_advise(text, position, advice):
    error = refusal(roller.roll, text)
    assert error.position == position
    assert advice in str(error)


@pytest.mark.parametrize(("text", "advice"), [("10d6>=5", "10d6cs>=5"), ("d6! >= 4", "(d6!) >= 4"), ("2d6 d8", "+")])
def test_forms_that_tools_read_differently_carry_a_note(text, advice):
    assert advice in roller.odds(text).notes[0]
    assert roller.roll(text).notes == roller.odds(text).notes


@pytest.mark.parametrize("text", ["(d6!) >= 4", "2d20kh1 >= 15", "2d6+1 >= 8", "10d6cs>=5", "4d6!>4kh3"])
def test_plain_forms_carry_none(text):
    assert not roller.odds(text).notes


def test_a_comparison_keeps_the_total_as_its_value():
    assert roller.roll("2d6+1 >= 8", faces=[3, 4])[:2] == ("success", 8)
    assert roller.roll("2d6+1 > 8", faces=[3, 4])[:2] == ("failure", 8)
    assert roller.odds("d6 > d6").outcomes["success"] == Fraction(5, 12)


def test_dice_are_marked_by_what_happened():
    roll = roller.roll("3d6ro1!kh2", faces=[1, 6, 3, 2, 4])
    assert roll.steps[0] == "3d6ro1!kh2: [1 rerolled, 2 dropped, 6 exploded, 4, 3 dropped] = 10"
    assert roller.roll("2d6!kh1", faces=[6, 5, 2]).value == 6
    assert roller.roll("2d6!!kh1", faces=[6, 5, 2]).value == 8


@pytest.mark.parametrize("text", ["1000d10000", "d10000*d10000", "1000d6!", "d10000*d400", "500d100kh250"])
def test_past_the_budget_odds_are_refused_and_rolling_still_works(text):
    assert "work budget" in str(refusal(roller.odds, text))
    assert roller.roll(text, seed=1).value > 0


def test_a_refusal_takes_bounded_memory():
    tracemalloc.start()
    refusal(roller.odds, "(d10000*10000+d10000)*d2")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 150e6


def test_a_roll_that_would_not_end_is_refused():
    assert "100,000" in str(refusal(roller.roll, "1000d10000!>1", seed=1))


def test_unseeded_rolls_are_fair_and_differ():
    rolls = [roller.roll("1000d6").faces for _ in range(30)]
    assert len(set(rolls)) == 30
    counts = Counter(face for roll in rolls for face in roll)
    assert sum((counts[face] - 5000) ** 2 / 5000 for face in range(1, 7)) < 60  # chance exceeds this once in 1e11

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
    ("d66", "10*d6+d6"),
    ("D888", "100*d8+10*d8+d8"),
    ("d(66)", "6*d11-d6+1"),
    ("/roll 2d6 + 1", "2d6+1"),
    ("!r d20", "d20"),
    ("Roll 2d6", "2d6"),
    ("not not d2", "1"),
    ("max(d20, d20)", "2d20kh1"),
    ("min(d6 + 1, 5)", "d{2,3,4,5,5,5}"),
    ("highest(4d6, 3)", "4d6dl1"),
    ("lowest(0d6) + matches(0d6) + count(0d6 < 9)", "0"),
    ("count(10d6 >= 5)", "10d6cs>=5"),
    ("score(3d6, 0, 0, 0, 1, 1, 2)", "3d{0,0,0,1,1,2}"),
    ("if(d2 = 1, d2, 5)", "d{1,2,5,5}"),
    ("not 1 + 1 = 3 and 2 or 0 and 0", "1"),
    ("d2 = 1 or d2 = 1", "d{0,1,1,1}"),
    ("d6!=5", "d6!5"),
    ("2W6+1", "2d6+1"),
    ("T6 + 4t6kh3 - w%", "d6 + 4d6kh3 - d100"),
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
    ("8d6mi2", 4, "8d6min2"),
    ("4d6pl1 + 2", 4, "4d6dl1 + 2"),
    ("4d6-L", 4, "4d6dl"),
    ("2d20H+5", 5, "2d20kh+5"),
    ("highest(d6, d8, d10)", 1, "max(d6, d8)"),
    ("4d6e6", 4, "4d6!6"),
    ("4d6b3", 4, "4d6kh3"),
    ("6d10t8", 5, "6d10cs>=8"),
    ("5d10cs>=8df=1", 10, "count(pool = 1)"),
    ("d20 adv", 5, "2d20kh1"),
    ("4d6 drop lowest", 5, "Write 4d6dl1."),
    ("4d6, drop the lowest die + 2", 4, "Write 4d6dl1 + 2."),
    ("3d6 keep highest 2", 5, "Write 3d6kh2."),
    ("5d10 keep the two worst", 6, "Write 5d10kl2."),
    ("2d6 exploding", 5, "Write 2d6!."),
    ("1 + exploding d6", 5, "Write 1 + d6!."),
    ("5d10 explode on 9+", 6, "Write 5d10!>=9."),
    ("2d6 reroll 1s", 5, "Write 2d6ro1."),
    ("d20 + 5 vs 15", 9, "Write d20 + 5 >= 15."),
    ("d20 with advantage", 5, "Write 2d20kh1."),
    ("1d20 + 3 with disadvantage vs. DC 12", 10, "Write 2d20kl1 + 3 >= 12."),
    ("d20 + dex", 7, '"dex" means nothing'),
    ("1+" + "r" * 99 + "x", 3, "means nothing"),
    ("max(3d6)", 1, "highest(3d6)"),
    ("highest(d6, d8)", 1, "max(d6, d8)"),
    ("count(9d10! >= 8)", 17, "count((9d10!) >= 8)"),
    ("if(d6 != 1, 1, 2)", 11, "(d6) != 1"),
    ("score(3d6, 0, 1)", 1, "Add 4 more"),
]


@pytest.mark.parametrize(
    ("text", "position", "advice"),
    REFUSALS,
)
def test_refusals_point_and_advise(text, position, advice):
    error = refusal(roller.roll, text)
    assert error.position == position
    assert advice in str(error)


NOTES = [
    ("10d6>=5", "10d6cs>=5"),
    ("d6! >= 4", "(d6!) >= 4"),
    ("d6 != 4", "(d6) != 4"),
    ("2d6 d8", "+"),
    ("8d6 d4", "8d6 + d4"),
    ("2d6ro<2", "ro<=2"),
    ("4d6k>2", "cs"),
    ("d20 = 19 or 20", "not compared"),
    ("d20 = 1-5", "subtraction"),
    ("d68", "d6 * 10 + d8"),
]


@pytest.mark.parametrize(("text", "advice"), NOTES)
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


def test_an_explanation_reaches_its_result():
    assert roller.roll("2d6min2", faces=[1, 4]).steps == ("2d6min2: [1 counts as 2, 4] = 6",)
    assert roller.roll("max(d6, d8)", faces=[2, 3]).steps == ("d6: [2 dropped]", "d8: [3]")
    assert roller.roll("min(d6 + 3, 7)", faces=[6]).steps == ("d6: [6]", "Result: 7")


def test_a_d66_is_typed_as_its_number_or_as_two_dice():
    assert roller.roll("d66", faces=[35]).value == roller.roll("d66", faces=[3, 5]).value == 35
    assert "cannot show" in str(refusal(roller.roll, "d66", faces=[17]))


def test_the_higher_of_two_exploding_dice():
    assert float(roller.odds("max(d8!!, d6!!) >= 4").outcomes["success"]) == pytest.approx(1 - 3 / 8 * 3 / 6, abs=1e-9)


@pytest.mark.parametrize(("dice", "sides"), [(10, 10), (15, 10), (12, 6)])
def test_dropping_one_of_many_compounding_dice(dice, sides):
    """The lowest die is at least some number when all of them are."""
    at_least = ((sides - n % sides) / sides ** (n // sides + 1) for n in range(50))
    mean = dice * (sides + 1) / 2 * sides / (sides - 1) - sum(chance**dice for chance in at_least)
    odds = roller.odds(f"{dice}d{sides}!!dl1")
    assert float(odds.mean) == pytest.approx(mean, abs=1e-8)
    assert odds.unresolved < Fraction(1, 10**9)


@pytest.mark.parametrize("text", ["1000d10000", "d10000*d10000", "1000d6!", "d10000*d400", "500d100kh250"])
def test_past_the_budget_odds_are_refused_and_rolling_still_works(text):
    assert "too long to work out" in str(refusal(roller.odds, text))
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

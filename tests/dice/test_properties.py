import operator
from contextlib import suppress
from fractions import Fraction

import icepool
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import roller
from roller.dice.bounds import UNLIMITED, total_bounds
from roller.dice.budget import Budget
from roller.dice.notation.parser import parse
from roller.dice.notation.syntax import FUNCTIONS
from roller.dice.odds.weights import combine, convolve, power
from roller.mechanics.mechanic import NotationMechanic
from tests.helpers import assert_matches_brute_force


def is_valid(text):
    with suppress(roller.RollerError):
        return bool(parse(text))
    return False


def joined(*parts):
    return st.tuples(*(st.sampled_from(part) if isinstance(part, list) else part for part in parts)).map("".join)


KEEPS = ["", "", "kh1", "kh2", "kl1", "kl2", "dl1", "dh1", "dh1dl1", "kh2kl1"]
DICE = ["d3", "d4", "dF", "d{-2,1,1,5}"]
LIMITS, COUNTS = ["", "", "min2", "max2", "min1max3"], ["", "", "cs>=2", "cs1"]
FINITE = joined(["0", "", "2", "3"], DICE, ["", "", "ro1", "ro<3"], LIMITS, KEEPS, COUNTS).filter(is_valid)
ENDLESS_POOLS = joined(
    ["", "2"], ["d4", "d5", "d{-2,1,3,5}"], ["!", "!!", "!1", "!3", "!!3", "rr1", "rr1!"], LIMITS, KEEPS, COUNTS
).filter(is_valid)
POOLS = FINITE | ENDLESS_POOLS
SMALL = ["2", "-3", "d2", "(d2+1)", "-d3"]
WORDS = [*(f"{name}(" for name in FUNCTIONS), "2d6", "d4", "0", "3", '"Go?"', " and ", " not ", *")),,!=>-/"]
ENDINGS = ["", "", ">=3", "<d4", "=2"]


def expressions(pools):
    return joined(["(", "-("], pools, [")+", ")-", ")*", ")/"], SMALL, ENDINGS).filter(is_valid)


@given(
    st.text()
    | st.text("0123456789dDkhlrocsminaxF%!<>=+-*/(){}, ", max_size=14)
    | st.lists(st.sampled_from(WORDS), max_size=8).map("".join)
    | joined(POOLS, st.text(max_size=2))
)
@settings(max_examples=700)
def test_any_text_gives_a_result_or_our_error(text):
    for function in (roller.odds, lambda text: roller.roll(text, seed=0)):
        try:
            assert function(text) is not None
        except roller.RollerError as error:
            assert str(error)


@given(POOLS, st.integers())
def test_a_total_is_the_dice_shown_as_kept(text, seed):
    roll = roller.roll(text, seed=seed)
    dice = [die for step in roll.steps for die in step.dice]
    assert roll.value == sum(die.face if die.worth is None else die.worth for die in dice if die.kept)
    assert sorted(die.face for die in dice) == sorted(roll.faces)
    assert roller.roll(text, faces=roll.faces) == roll


@given(expressions(POOLS), st.integers())
def test_a_roll_lies_within_odds_that_sum_to_one(text, seed):
    odds, roll = roller.odds(text), roller.roll(text, seed=seed)
    assert odds.table[roll.outcome][roll.value] > 0
    assert sum(odds.values.values()) + odds.unresolved == 1
    assert 0 <= odds.unresolved < Fraction(1, 10**9)
    assert not odds.outcomes or sum(odds.outcomes.values()) + odds.unresolved == 1
    low, high = total_bounds(parse(text).total, UNLIMITED)
    assert low <= min(odds.values) <= max(odds.values) <= high


@given(FINITE | expressions(FINITE.filter(lambda text: text[0] != "3")))
def test_finite_expressions_equal_brute_force(text):
    assert_matches_brute_force(NotationMechanic(text))


@given(ENDLESS_POOLS)
@settings(max_examples=80)
def test_endless_pools_agree_with_brute_force(text):
    assert_matches_brute_force(NotationMechanic(text), least=Fraction(1, 20_000))


@given(st.integers(1, 12), st.integers(2, 12), st.integers(0, 4), st.integers(0, 4), st.booleans(), st.booleans())
def test_pools_equal_icepool(count, sides, low, high, reroll, floor):
    assume(low + high < count)
    die = icepool.d(sides).reroll([1], depth=1) if reroll else icepool.d(sides)
    die = die.map(lambda face: max(face, 2)) if floor else die
    expected = die.pool(count)[low : count - high].sum()
    odds = roller.odds(f"{count}d{sides}{'ro1' if reroll else ''}{'min2' if floor else ''}dl{low}dh{high}")
    assert odds.values == dict(zip(expected.outcomes(), expected.probabilities(), strict=True))


@given(st.integers(1, 4), st.sampled_from([4, 6, 10]), st.integers(1, 4))
@settings(max_examples=20)
def test_explosions_agree_with_icepool(count, sides, keep):
    compounded = icepool.d(sides).explode(depth=20).highest(count, min(keep, count))
    separate = icepool.d(sides).explode_to_pool(count, depth=12).highest(keep).sum()
    for text, expected in ((f"{count}d{sides}!!kh{keep}", compounded), (f"{count}d{sides}!kh{keep}", separate)):
        assert float(roller.odds(text).mean) == pytest.approx(float(expected.mean()), abs=1e-6)


WEIGHTS = st.one_of(
    st.dictionaries(st.integers(-20, 20), st.integers(1, 10**25), min_size=1, max_size=30),
    st.dictionaries(st.integers(-(10**6), 10**6), st.integers(1, 3), min_size=1, max_size=4),
    st.builds(
        lambda sides, step, weight: dict.fromkeys(range(0, sides * step, step), weight), *[st.integers(1, 9)] * 3
    ),
)


@given(WEIGHTS, WEIGHTS, st.integers(0, 7))
def test_fast_paths_equal_adding_every_pair(left, right, count):
    with Budget():
        assert convolve(left, right) == combine(left, right, operator.add)
        expected = {0: 1}
        for _ in range(count):
            expected = combine(expected, left, operator.add)
        assert power(left, count) == expected

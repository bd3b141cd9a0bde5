import pytest

import roller
from tests.helpers import refusal


@pytest.mark.parametrize(
    ("dice", "typed", "total"),
    [("3d6", "456", 15), ("3d6", "45 6", 15), ("2d6 + d20", "45 12", 21), ("d6 + d8", "47", 11), ("d6!", "663", 15)],
)
def test_small_dice_can_be_typed_without_spaces(dice, typed, total):
    assert roller.roll(dice, faces=typed).value == total


@pytest.mark.parametrize(
    ("dice", "typed", "advice"),
    [("2d6", "12", "could be a total"), ("3d6", "457", "cannot show"), ("2d10", "45", "cannot show")],
)
def test_a_run_of_digits_that_may_mean_something_else_is_refused(dice, typed, advice):
    assert advice in str(refusal(roller.roll, dice, faces=typed))

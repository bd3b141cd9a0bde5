import pytest

import roller
from tests.helpers import cases


@pytest.mark.parametrize("case", cases("rolls"), ids=lambda case: case["target"])
def test_roll(case):
    roll = roller.roll(case["target"], faces=case["faces"], **case["inputs"])
    assert (roll.outcome, roll.value) == (case["outcome"], case["value"])
    assert roll.steps


@pytest.mark.parametrize("case", cases("odds"), ids=lambda case: case["target"])
def test_odds(case):
    odds = roller.odds(case["target"], **case["inputs"])
    assert {name: float(chance) for name, chance in odds.outcomes.items()} == pytest.approx(case["outcomes"], abs=1e-9)
    if case["mean"] is not None:
        assert float(odds.mean) == pytest.approx(case["mean"], abs=1e-8)

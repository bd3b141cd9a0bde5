"""Rolls in the manner of published games, against answers that were worked out apart from this package."""

import pytest

from roller.mechanics.faces import FaceSource
from roller.mechanics.tabletop import Tabletop
from tests.helpers import cases, rule

GAMES = pytest.mark.parametrize("game", cases("rules"), ids=lambda game: game["like"])


def near(chances):
    return pytest.approx({name: float(chance) for name, chance in chances.items()}, abs=1e-9)


@GAMES
def test_odds(game):
    mechanic = rule(game["block"])
    for case in game["odds"]:
        odds = mechanic.odds(mechanic.read(case["inputs"]))
        assert case["outcomes"] == near(odds.outcomes)
        assert case["also"] == near(odds.also)
        assert case["mean"] == pytest.approx(float(odds.mean), abs=1e-7)


@GAMES
def test_typed_dice(game):
    mechanic = rule(game["block"])
    for case in game["rolls"]:
        roll = mechanic.roll(mechanic.read(case["inputs"]), Tabletop(FaceSource(case["faces"])))
        assert (roll.outcome, roll.value, roll.also) == (case["outcome"], case["value"], case["also"])

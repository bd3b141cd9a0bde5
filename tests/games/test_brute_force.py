from fractions import Fraction
from functools import cache
from itertools import product

import pytest

import roller
from tests.helpers import GAMES, assert_matches_brute_force

YES_NO = (False, True)
GRIDS = {
    "rule-of-three.attribute": {"score": (0, 3, 13, 14)},
    "rule-of-three.skill": {"attribute": (4, 9), "plusses": (0, 5)},
    "rule-of-three.result": {"bonus": (-1, 0, 9)},
    "rule-of-three.check": {"rating": (2, 9), "bonus_dice": ("d10! - d10!", "4dF")},
    "facets.check": {"modifier": (-1, 2), "tied": YES_NO, "tie_bonus": ("1", "2d4kh1")},
    "facets.tie": {"burned": YES_NO, "metacurrency": (0, 2)},
    "dread.check": {
        "attribute": (1, 4),
        "take_two": YES_NO,
        "background": YES_NO,
        "hobby": YES_NO,
        "equipment": ("proper", "missing", "overkill"),
        "reroll_up_to": (0, 2),
        "overkill_rescues": YES_NO,
    },
    "dread.charm": {"event": ("terror", "new-horror", "lost", "recovered"), "held": YES_NO},
    "flesh-and-restraint.check": {"stat": (0, 1, 4), "dc": (1.5, 11), "reading": ("sum", "successes")},
    "flesh-and-restraint.favor": {"connections": (0, 1), "favors": (0, 1)},
    "flesh-and-restraint.pool": {"count": (0, 3), "sides": (6, 8, 10, 12)},
    "flesh-and-restraint.attack": {"violence": (0, 2), "enemy_violence": (0, 1, 2), "sides": (6, 8), "wounded": YES_NO},
    "flesh-and-restraint.damage": {"current": (0, 2), "who": ("player", "enemy")},
    "flesh-and-restraint.fight": {"flesh": (1,), "violence": (1,), "enemy_flesh": (2,), "enemy_violence": (0,)},
    "flesh-and-restraint.vote": {"votes": (1, 2)},
    "elder-days.check": {"difficulty": (0, 20), "bonus": (-3, 3), "adjustment": (0, 9)},
    "elder-days.attack": {"agility": (1, 17), "bonus": (0, 3)},
}


@pytest.mark.parametrize("name", [each.id for game in GAMES.games() for each in game.mechanics.values()])
def test_odds_equal_a_count_of_every_face(name):
    for values in product(*GRIDS[name].values()):
        assert_matches_brute_force(GAMES.mechanic(name), dict(zip(GRIDS[name], values, strict=True)))


@pytest.mark.parametrize(("flesh", "enemy_flesh", "damage"), [(1, 1, 1), (4, 3, 1), (5, 6, 2)])
def test_a_fight_equals_a_count_of_every_round(flesh, enemy_flesh, damage):
    """Ties make a fight's faces endless, so each round's faces are counted and the rounds are chained by hand."""

    @cache
    def wins_and_losses(yours, theirs):
        scores = [0, 0, 1, 1, 2, 2]
        leads = [sum(faces[:yours]) - sum(faces[yours:]) for faces in product(scores, repeat=yours + theirs)]
        return sum(lead > 0 for lead in leads), sum(lead < 0 for lead in leads)

    @cache
    def victory(mine, theirs):
        wins, losses = wins_and_losses(3 - (mine * 2 <= flesh), 2 - (theirs * 2 <= enemy_flesh))
        after_win = 1 if theirs <= damage else victory(mine, theirs - damage)
        after_loss = victory(max(mine - damage, 0), theirs) if mine else 0
        return Fraction(wins * after_win + losses * after_loss, wins + losses)

    inputs = {"flesh": flesh, "enemy_flesh": enemy_flesh, "violence": 3, "enemy_violence": 2, "damage": damage}
    assert roller.odds("flesh-and-restraint.fight", **inputs).outcomes["victory"] == victory(flesh, enemy_flesh)

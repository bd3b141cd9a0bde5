import pytest

from roller.authoring import Dice, Game, Result
from roller.play.catalogue import Catalogue, GameListing
from roller.views.roll import tone
from tests.helpers import GAMES, refusal

SEA = Game("7th-sea", "The Seventh Sea")


@SEA.mechanic("Duel", outcomes={"tie": "Tied up", "free": "Free"}, wins=["tie"])
def duel(dice: Dice) -> Result:
    return Result("tie" if dice.roll(6, "Die") > 3 else "free", None)


def test_a_slug_may_start_with_a_digit_and_a_game_needs_no_check_profile_or_sheet():
    games = Catalogue({"7th-sea": GameListing(lambda: SEA)})
    assert games.target("7th-sea.duel").title == "Duel"
    assert 'Did you mean "7th-sea.duel"' in str(refusal(games.target, "7th-sea"))
    assert (SEA.check, games.has_sheet("7th-sea")) == (None, False)


def test_an_outcome_is_neutral_because_its_rule_says_so_and_not_by_its_name():
    assert tone(SEA.mechanics["duel"], "tie") == "good"
    assert tone(GAMES.mechanic("flesh-and-restraint.attack"), "tie") == "plain"


@pytest.mark.parametrize("text", ["d6", "2d6 - d4", "dFkh1", "4dF", "1.5", "max(d6, 2)"])
def test_dice_are_not_taken_for_a_name(text):
    assert not Catalogue({**GAMES.listings, "d6": GameListing(lambda: SEA)}).is_name(text)

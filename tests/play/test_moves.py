import json

import pytest

from roller.browser import handle
from roller.play.changes import new_character
from roller.play.character_records import character_record
from tests.helpers import GAMES

FLESH = "flesh-and-restraint"


class Player:
    """Plays the sample character through the worker's entry point."""

    def __init__(self, game, rulings=None, **fields):
        self.game, self.rulings = game, {game: rulings or {}}
        self.record = character_record(new_character(GAMES.sheet(game)))
        self.record["fields"] |= fields

    def __getitem__(self, path):
        return self.record["fields"].get(path)

    def do(self, action, **details):
        request = {"op": "change", "action": action, "game": self.game, "character": self.record}
        reply = json.loads(handle(json.dumps(request | {"rulings": self.rulings} | details)))
        assert "fault" not in reply
        self.record = None if "remove" in reply else reply.get("save", self.record)
        return reply

    def tap(self, move, faces="", answers=(), **settings):
        return self.do("move", move=move, faces=faces, answers=answers, settings=settings)

    def undo(self, reply):
        return self.do("undo", undo=reply["entry"]["undo"])


def test_a_skill_level_is_worked_out_and_a_bonus_can_be_typed():
    assert Player("rule-of-three").tap("skills/1", bonus="30")["value"] == 11


def test_a_pair_burns_in_either_order_and_each_facet_stays_free():
    player, hero, town = Player("facets", metacurrency=1), "Small-Town Hero", "Sleepy Factory Town"
    assert player.tap("intuition", "1", first=hero, second=town)["value"] == 6
    assert player.tap("intuition", "1", first=town, second=hero)["waiting"] == "answer"
    assert (player.tap("intuition", "1", [0], first=town, second=hero)["value"], player["metacurrency"]) == (6, 0)
    assert player.tap("intuition", "1", [0], first=town, second=hero)["value"] == 5
    assert player.tap("intuition", "1", first=town, second="Never Backs Down")["value"] == 6
    assert "second" in player.tap("intuition", first=town)["errors"]


def test_one_skill_in_three_places_has_every_benefit():
    player = Player("dread", hobby_skill="car  driving", background_skill="CAR DRIVING")
    assert player.tap("hope", answers=[0], skill="car driving")["value"] == 3
    assert "Keep the" in player.tap("hope", answers=[1], skill="car driving")["html"]
    assert player.tap("hope", "6 1", skill="car driving")["value"] == 2


def test_a_charm_lost_and_found_is_still_spent():
    player = Player("dread")
    events = ("terror", "lost", "recovered", "terror", "new-horror", "terror")
    outcomes = ["cancelled", "lost", "recovered", "not-cancelled", "refreshed", "cancelled"]
    assert ([player.tap(event)["outcome"] for event in events], player["marks"]) == (outcomes, 3)


def test_lost_attacks_wound_then_kill_at_the_groups_damage():
    player = Player(FLESH, {"damage": 2})
    player.tap("enemies/1", "1 1 1 1 6 6 6")
    player.tap("enemies/1", "1 1 1 6 6 6")
    assert (player["flesh"], player["dead"]) == (0, False)
    last = player.tap("enemies/1", "1 1 1 6 6 6")
    assert player["dead"]
    assert "is dead" in player.tap("enemies/1")["errors"][""]
    player.undo(last)
    assert not player["dead"]


def test_favor_is_spent_only_when_dice_are_rolled():
    player = Player(FLESH, **{"favors/1/count": 3})
    assert (player.tap("favors/1", "1 " * 11, [1])["value"], player["favors/1/count"]) == (11, 1)
    player.do("edit", path="connections", value="0")
    assert (player.tap("favors/1")["outcome"], player["favors/1/count"]) == ("failure", 1)


def test_undo_keeps_later_edits_and_refuses_to_overwrite_them():
    player = Player(FLESH)
    first, second = player.tap("damage/flesh"), player.tap("damage/flesh")
    player.do("edit", path="name", value="Renamed")
    assert "changed since" in player.undo(first)["errors"][""]
    player.undo(second)
    player.undo(first)
    assert (player["flesh"], player["name"]) == (4, "Renamed")


@pytest.mark.parametrize("details", [{"action": "delete"}, {"action": "remove", "path": "enemies/1"}])
def test_a_deletion_is_undone_whole(details):
    player = Player(FLESH)
    before = player.record
    reply = player.do(**details)
    assert player.record != before
    player.undo(reply)
    assert player.record == before


def test_a_refused_move_changes_nothing():
    player = Player(FLESH)
    for reply in (player.tap("enemies/1", "6 6 6 6 1 1 1 1"), player.tap("flesh", dc="x"), player.tap("enemies/9")):
        assert reply.keys() == {"errors"}

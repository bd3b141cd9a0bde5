import pytest

from tests.play.player import FLESH, Player

WIN, LOSE = "6 6 6 6 1 1 1", "1 1 1 1 6 6 6"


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
    player.tap("enemies/1", LOSE)
    player.tap("enemies/1", "1 1 1 6 6 6")
    assert (player["flesh"], player["dead"]) == (0, False)
    last = player.tap("enemies/1", "1 1 1 6 6 6")
    assert player["dead"]
    assert last["entry"]["verdict"].startswith("Odile Marsh is dead")
    assert last["html"].index("is dead") < last["html"].index("Lose")
    player.undo(last)
    assert not player["dead"]


@pytest.mark.parametrize("move", ["talent", "enemies/1", "favors/1", "hurt", "heal", "damage/flesh"])
def test_the_dead_make_no_move_and_spend_nothing(move):
    assert Player(FLESH, dead=True).tap(move) == {
        "errors": {"": "Odile Marsh is dead. Undo the last hit, or untick Dead under Condition."}
    }


def test_a_dead_characters_player_still_votes_and_rolls_dice():
    player = Player(FLESH, dead=True)
    assert player.tap("vote")["outcome"] == "done"
    assert player.tap("+dice", "3 4", **{"+dice": "2d6 + 1"})["value"] == 8
    assert player.tap("+dice", **{"+dice": "2d"})["errors"].keys() == {"+dice"}


def test_an_enemy_at_0_keeps_its_place_but_does_not_fight():
    killed, edited = Player(FLESH, {"damage": 2}), Player(FLESH)
    assert killed.tap("enemies/1", WIN)["entry"]["verdict"].startswith("Alley thug is dead")
    edited.edit("enemies/1/flesh", "0")
    for player in (killed, edited):
        assert 'data-move="attack" data-barred' in player.sees()
        assert "Alley thug is dead" in player.tap("attack")["errors"][""]
        player.do("remove", path="enemies")
        assert player.scene["fields"] == {}


def test_damage_and_healing_need_no_failed_check_and_stop_at_the_ends():
    player = Player(FLESH)
    assert (player.tap("hurt", stat="charm", amount="5")["outcome"], player["charm"]) == ("crippled", 0)
    assert player.tap("heal", stat="charm", amount="9")["entry"]["lines"] == ["CHARM 0 heals 2: now 2"]
    assert player.tap("heal", stat="charm")["errors"] == {"": "CHARM is already full."}


def test_an_offer_names_the_damage_that_it_would_do_now():
    player = Player(FLESH)
    offers = player.tap("talent", "1 1 1")["offers"]
    drawn = player.ask("sheet", characters=[player.record], offers=offers, settings={"amount": "3"})
    assert "Take 3 FLESH damage" in drawn["offers"]
    assert player.tap(offers[0], amount="3")["value"] == 1


@pytest.mark.parametrize(
    ("game", "move", "settings", "against"),
    [
        (FLESH, "talent", {"dc": "16", "amount": "2"}, "DC 16"),
        (FLESH, "favors/1", {"dc": "7"}, "DC 7"),
        (FLESH, "enemies/1", {"dc": "7"}, ""),
        ("rule-of-three", "skills/1", {"difficulty": "12"}, "Difficulty 12"),
        ("elder-days", "attacked", {"agility": "5"}, ""),
    ],
)
def test_roll_again_names_the_settings_that_it_keeps(game, move, settings, against):
    entry = Player(game).tap(move, **settings)["entry"]
    assert (entry["against"], entry["again"]["settings"], entry["game"]) == (against, settings, game)


def test_what_stands_for_one_roll_is_used_up_by_it():
    assert Player("rule-of-three").tap("willpower", bonus="-3")["resets"] == ["bonus"]
    assert Player("rule-of-three").tap("+dice", **{"bonus": "-3", "+dice": "2d6"})["resets"] == []
    tied = Player("facets").tap("brawn", first="Small-Town Hero", second="Never Backs Down", target="6")
    assert (tied["resets"], tied["entry"]["again"]["settings"]) == (["first", "second"], {"target": "6"})


def test_a_question_says_whether_dice_are_already_thrown():
    player = Player("dread")
    assert player.tap("hope", skill="wildlife hunting")["thrown"]
    assert not player.tap("hope", skill="car driving")["thrown"]


@pytest.mark.parametrize(("path", "name"), [("frame", "Small-Town Hero"), ("facets/1/name", "Sleepy Factory Town")])
@pytest.mark.parametrize("spells", [[["Renamed"]], [["", "N", "Never Backs Down", "Renamed"]], [[""], ["Renamed"]]])
def test_a_renamed_facet_stays_burned(path, name, spells):
    player = Player("facets")
    player.tap("brawn", first=name, second="Never Backs Down")
    for keystrokes in spells:
        player.edit(path, *keystrokes)
    assert "Burned" in player.tap("brawn", first="Renamed", second="Never Backs Down")["html"]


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
    before = player.record, player.scene
    reply = player.do(**details)
    assert (player.record, player.scene) != before
    player.undo(reply)
    assert (player.record, player.scene) == before


def test_a_refused_move_changes_nothing():
    player = Player(FLESH)
    for reply in (player.tap("enemies/1", "6 6 6 6 1 1 1 1"), player.tap("flesh", dc="x"), player.tap("enemies/9")):
        assert reply.keys() == {"errors"}

import json
import re

import pytest

from benchmarks.hosting import PROJECT
from tests.helpers import GAMES
from tests.play.player import FLESH, Player

VERSION_1 = json.loads((PROJECT / "tests/play/version-1.json").read_text("utf-8"))


def version_1_character(identity, enemy):
    fields = {"name": identity, "enemies/1/name": enemy, "enemies/1/flesh": 2, "enemies/1/flesh_max": 2}
    return {"version": 1, "id": identity, "game": FLESH, "fields": fields}


def test_two_characters_wear_down_one_enemy():
    first, second = Player(FLESH), Player(FLESH)
    hit = first.tap("enemies/1", "6 6 6 6 1 1 1")
    assert "save" not in hit
    second.scene = first.scene
    assert "Alley thug is dead" in second.tap("enemies/1", "6 6 6 6 1 1")["html"]
    first.scene = second.scene
    assert "changed since" in first.undo(hit)["errors"][""]


def test_a_number_of_the_scene_is_undone_by_its_difference():
    first, second = Player(FLESH, **{"enemies/1/flesh": 5, "enemies/1/flesh_max": 5}), Player(FLESH)
    hit = first.tap("attack", "6 6 6 6 1 1 1")
    assert hit["scene"] == {"enemies/1/flesh": [5, 4, 0, 5]}
    second.scene = first.scene
    second.tap("attack", "6 6 6 6 1 1 1")
    first.scene = second.scene
    first.undo(hit)
    assert first["enemies/1/flesh"] == 4


def test_the_enemies_of_every_version_1_character_join_the_first_scene_once():
    player = Player(FLESH)
    player.scene = None
    characters = [version_1_character("a", "Thug"), version_1_character("b", "Hound")]
    moved = player.keep(player.ask("sheet", characters=characters)["migrated"])
    records = [moved["save"], *moved["migrated"]]
    assert "enemies" not in str(records)
    assert player.rows("enemies").keys() == {"Thug", "Hound"}
    assert not player.ask("sheet", characters=records)["migrated"]
    player.record = records[1]
    assert player.tap("enemies/1")["entry"]["what"] == "Attack on Hound"


def test_an_old_character_brings_no_enemy_into_todays_fight_unasked():
    player = Player(FLESH)
    player.do("keep", character=None, arriving=version_1_character("a", "Thug"))
    assert "<dd>Thug</dd>" in player.sees()
    assert player.tap("attack")["entry"]["what"] == "Attack on Alley thug"
    player.undo(player.do("delete"))
    assert player.record["fields"]["enemies/1/name"] == "Thug"
    assert "Thug" not in player.scene["fields"].values()
    player.do("hand-over")
    assert "Thug" in player.scene["fields"].values()
    assert "enemies" not in str(player.record)


def test_every_change_in_a_version_1_log_can_still_be_undone():
    records = {record["id"]: record for record in VERSION_1["characters"]}
    undos = [entry["undo"] for entry in sorted(VERSION_1["log"], key=lambda e: e["id"]) if not entry["undone"]]
    scenes = {}
    for undo in filter(None, reversed(undos)):
        player = Player(undo["game"])
        player.record, player.scene = records.get(undo["character"]), scenes.get(undo["game"])
        assert "errors" not in player.do("undo", undo=undo, id=undo["character"]), undo
        records[undo["character"]], scenes[undo["game"]] = player.record, player.scene
    assert any(undos)
    assert list(records.values()) != VERSION_1["characters"]


def test_a_scene_link_sets_the_scene_and_can_be_undone():
    player = Player(FLESH)
    before = player.scene
    arriving = {"fields": {"enemies/7/name": "Hound", "name": "Not of the scene"}}
    reply = player.do("scene", character=None, for_scene=True, arriving=arriving)
    assert "save" not in reply
    assert (player["enemies/7/name"], player["enemies/1/name"], player["name"]) == ("Hound", None, "Odile Marsh")
    player.undo(reply)
    assert player.scene == before


def test_removing_a_card_leaves_its_character():
    player = Player(FLESH)
    removed = player.do("cards", character=None, for_scene=True, path=player.record["id"], value="Odile")
    assert "r-gm-card" not in (page := player.sees("screen"))
    assert "Show 1 removed card" in page
    assert "Odile Marsh" in player.sees()
    player.undo(removed)
    assert "r-gm-card" in player.sees("screen")


@pytest.mark.parametrize("game", GAMES.slugs)
def test_the_screen_has_a_card_for_each_character_of_its_game(game):
    player, other = Player(game, name="<Zoë>"), Player("dread" if game != "dread" else "facets")
    page = player.sees("screen", characters=[player.record, Player(game).record, other.record])
    assert page.count("r-gm-card") == 2
    assert "&lt;Zoë&gt;" in page
    assert "%</span>" in page


def test_a_card_shows_the_condition_and_the_chance_at_the_gms_difficulty():
    page = Player(FLESH, flesh=2).sees("screen", settings={"dc": "12"})
    assert "<strong>Wounded</strong>" in page
    assert "CHARM</bdi> <b>2</b> <span>2.8%" in page


@pytest.mark.parametrize("game", GAMES.slugs)
def test_a_guests_sheet_is_a_card_with_a_turn_and_rolls_to_ask_for(game):
    gm, guest = Player(game, name="Pasted"), Player(game, name="Live")
    guests = [{"seat": "seat", "sheet": guest.record | {"id": gm.record["id"]}}]
    reply = gm.ask("screen", characters=[gm.record, Player(game).record], guests=guests)
    assert ("Live" in reply["parts"]["cards"], "Pasted" in reply["parts"]["cards"]) == (True, False)
    assert "turn" not in reply
    gm.do("turn", turn=["seat", 0, 1])
    assert gm.ask("screen", characters=[], guests=guests)["turn"] == {"key": "seat", "name": "Live", "round": 1}
    asked = re.findall(r'data-asked="(.*?)"', reply["parts"]["asks"])
    assert asked
    assert [move for move in asked if "entry" not in Player(game).tap(move)] == []


def test_the_difficulty_that_a_table_shares_follows_the_ruling_and_leaves_out_a_mistake():
    gm = Player(FLESH, {"damage": 2})
    assert gm.ask("screen", characters=[], settings={"dc": "17"})["difficulty"]["values"] == {"dc": "17", "amount": "2"}
    assert "dc" not in gm.ask("screen", characters=[], settings={"dc": "abc"})["difficulty"]["values"]


@pytest.mark.parametrize("game", GAMES.slugs)
@pytest.mark.parametrize("odd", [None, True, -1e300, 0.25, "", "<i>" * 200])
def test_no_value_that_another_device_sends_stops_a_page(game, odd):
    player = Player(game)
    for record in (player.record, player.scene):
        record["fields"] = dict.fromkeys([*record["fields"], "a/b/c/d", "/", "enemies/1/+entry", "+round"], odd)
    guests = [{"seat": "seat", "sheet": player.record}]
    assert "<i>" not in player.sees() + player.sees("screen", characters=[], guests=guests)

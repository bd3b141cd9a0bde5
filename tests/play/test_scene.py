import json

import pytest

from benchmarks.hosting import PROJECT
from tests.helpers import GAMES
from tests.play.player import FLESH, Player

VERSION_1 = json.loads((PROJECT / "tests/play/version-1.json").read_text("utf-8"))


def released(identity, enemy):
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


def test_the_enemies_of_every_version_1_character_join_the_scene_once():
    player = Player(FLESH)
    moved = player.ask("sheet", scene=None, characters=[released("a", "Thug"), released("b", "Hound")])["moved"]
    records, scene = [each["save"] for each in moved], moved[-1]["scene"]
    assert [record["fields"] for record in records] == [{"name": "a"}, {"name": "b"}]
    assert [value for path, value in sorted(scene["fields"].items()) if path.endswith("/name")] == ["Thug", "Hound"]
    assert not player.ask("sheet", scene=scene, characters=records)["moved"]

    player.record, player.scene = records[1], scene
    again = player.do("move", move="enemies/1", settings={})
    assert again["entry"]["what"] == "Attack on Hound"


def test_keeping_both_of_a_version_1_character_does_not_double_its_enemies():
    player = Player(FLESH)
    player.record = player.scene = None
    first = player.do("keep", arriving=released("a", "Thug"))["save"]
    second = player.do("keep", arriving=released("a", "Thug"), taken=True)["save"]
    assert first["id"] != second["id"]
    assert [value for path, value in player.scene["fields"].items() if path.endswith("/name")] == ["Thug"]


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


def test_a_gm_link_sets_the_scene_and_can_be_undone():
    player = Player(FLESH)
    before = player.scene
    arriving = {"fields": {"enemies/7/name": "Hound", "name": "Not of the scene"}}
    reply = player.do("scene", character=None, for_scene=True, arriving=arriving)
    assert "save" not in reply
    assert (player["enemies/7/name"], player["enemies/1/name"], player["name"]) == ("Hound", None, "Odile Marsh")
    player.undo(reply)
    assert player.scene == before


@pytest.mark.parametrize(
    "arriving", [[], {}, {"fields": {"enemies/1/name": []}}, {"fields": {f"enemies/{n}/name": "" for n in range(101)}}]
)
def test_a_damaged_gm_link_changes_nothing(arriving):
    reply = Player(FLESH).do("scene", character=None, for_scene=True, arriving=arriving)
    assert reply.keys() == {"errors"}
    assert "Ask for a new link" in reply["errors"][""]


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

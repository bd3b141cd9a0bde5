import pytest

from tests.helpers import GAMES
from tests.play.player import FLESH, Player


def test_a_refused_number_leaves_nothing_of_itself_behind():
    player = Player(FLESH)
    before = player.record
    reply = player.edit("talent", "1", "15", "150")
    assert "from 0 to 100" in reply["errors"]["talent"]
    assert player.record == before
    assert "forget" in reply


def test_one_spell_of_typing_is_one_entry_with_one_undo():
    player = Player("elder-days")
    first = player.edit("agility", "1")
    second = player.do("edit", path="agility", value="18", amends=first["entry"])
    assert (second["entry"]["id"], second["entry"]["what"]) == (first["entry"]["id"], "AGILITY: 13 → 18")
    player.undo(second)
    assert player["agility"] == 13


@pytest.mark.parametrize("stat", ["flesh", "talent", "enemies/1/flesh"])
def test_a_number_is_never_above_its_maximum(stat):
    player = Player(FLESH)
    player.edit(stat, "6")
    assert (player[stat], player[f"{stat}_max"]) == (6, 6)
    player.edit(f"{stat}_max", "1", "12")
    assert (player[stat], player[f"{stat}_max"]) == (6, 12)
    player.edit(f"{stat}_max", "5")
    assert (player[stat], player[f"{stat}_max"]) == (5, 5)


@pytest.mark.parametrize("game", GAMES.slugs)
def test_every_field_of_every_sheet_can_be_edited_and_text_stays_text(game):
    player = Player(game)
    player.edit(player.do("add", group="+gear")["added"] + "/name", "<b>Rope</b>")
    player.edit("+notes", "\n</textarea><i>Owes Sal</i>")
    sections = [group.key for group in GAMES.sheet(game).groups] + [f"panel-{index}" for index in range(9)]
    page = player.sees(editing=sections)
    for path in player.record["fields"] | player.scene["fields"]:
        assert page.count(f'id="sheet:{path}"') == 1, path
    assert "&lt;b&gt;Rope" in page
    assert ">\n\n&lt;/textarea&gt;&lt;i&gt;Owes Sal" in page


def test_the_sample_does_not_stand_in_for_a_deleted_character():
    page = Player("dread").sees(characters=[], selected="gone")
    assert "You have no character" in page
    assert "Nick" not in page


def test_a_row_or_a_list_that_is_not_there_is_refused():
    player = Player("elder-days")
    assert "has been removed" in player.edit("traits/9/name", "Lore")["errors"][""]
    assert 'Did you mean "traits"' in player.do("add", group="trait")["errors"][""]


def test_notes_typed_past_their_limit_keep_what_fitted():
    player = Player("dread")
    assert "the limit is 5000" in player.edit("+notes", "a", "a" * 5000, "a" * 5001)["errors"]["+notes"]
    assert player["+notes"] == "a" * 5000


@pytest.mark.parametrize(
    ("path", "value", "said"),
    [
        ("traits/1/name", "Might", "Trait: Might"),
        ("traits/1/bonus", "3", "Strength, Bonus: 2 → 3"),
        ("name", "", "Name: cleared"),
        ("+notes", "One\nTwo", "Notes edited"),
    ],
)
def test_an_edit_is_logged_in_words(path, value, said):
    assert Player("elder-days").edit(path, value)["entry"]["what"] == said

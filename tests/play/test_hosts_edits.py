"""A host's edit never costs a player a character, and putting the edit back restores all."""

import json

import pytest

from roller.declared.games import games_from_json
from tests.play.player import Player

RULE = {"inputs": {"stat": {"min": "0", "max": "5", "default": "1"}}, "roll": "d6 + stat >= 5"}
EDGE = {"min": "0", "max": "4", "default": "1"}
HARM = {"min": "1", "max": "3", "default": "1"}
FIELDS = {
    "edge": EDGE,
    "iron": EDGE,
    "health": {"track": "5", "default": "5"},
    "calling": "text",
    "weapons": {"rows": {"harm": HARM}},
}
ASH = {
    "name": "Ash",
    "edge": 4,
    "iron": 3,
    "health": 4,
    "calling": "Scout",
    "weapons/1/name": "Axe",
    "weapons/1/harm": 3,
}


def site(slug="wander", **changes):
    fields = {name: field for name, field in (FIELDS | changes).items() if field}
    sheet = {"sheet": "Wanderer", "fields": {"All": fields}, "moves": {"Act": {"Try": {"rule": "act"}}}}
    return games_from_json(json.dumps({slug: {"title": "Wander", "rules": {"act": RULE}, "sheet": sheet}}))


def played_under(games):
    """Ash, after an evening on the edited site."""
    player = Player("wander", games=site(), **ASH)
    player.games = games
    assert 'value="Ash"' in player.sees()
    assert "entry" in player.tap("Act/Try")
    assert "save" in player.edit("+notes", "Still here")
    return player


@pytest.mark.parametrize(
    "edit",
    [
        {"edge": None},
        {"edge": None, "speed": EDGE},
        {"edge": None, "speed": EDGE | {"was": "edge"}},
        {"edge": EDGE | {"max": "2"}},
        {"edge": {"default": "no"}},
        {"edge": {"is": "iron + 1"}},
        {"edge": "text"},
        {"edge": "list"},
        {"health": {"track": "2"}},
        {"health": {"track": "iron"}},
        {"calling": EDGE},
        {"weapons": None},
        {"weapons": "text"},
        {"weapons": "list"},
        {"weapons": {"rows": {"harm": HARM | {"max": "2"}}}},
        {"weapons": None, "arms": {"was": "weapons", "rows": {"hurt": HARM | {"was": "harm"}}}},
    ],
    ids=str,
)
def test_putting_an_edit_back_restores_everything(edit):
    player = played_under(site(**edit))
    player.undo(player.do("delete"))
    restored = site().sheet("wander").character("a", player.record["fields"])
    assert {path: restored[path] for path in ASH} == ASH


def test_a_renamed_field_keeps_its_value_and_its_later_changes_go_back_with_the_name():
    player = played_under(site(edge=None, speed=EDGE | {"was": "edge"}))
    assert player["speed"] == 4
    player.edit("speed", "2")
    assert site().sheet("wander").character("a", player.record["fields"])["edge"] == 2


def test_a_value_that_no_longer_fits_is_shown_as_kept_and_the_nearest_is_played():
    player = played_under(site(edge=EDGE | {"max": "2"}, calling=None))
    page = player.sees()
    assert "<dt>edge</dt><dd>4</dd>" in page
    assert "<dt>calling</dt><dd>Scout</dd>" in page
    assert player.games.sheet("wander").character("a", player.record["fields"])["edge"] == 2


def test_after_a_folder_is_renamed_its_characters_are_offered_on_the_new_page():
    old = Player("wander", games=site(), **ASH).record
    stranger = Player("dread").record | {"game": "gone"}
    player = Player("roam", games=site("roam"))
    page = player.sees(characters=[old, stranger, player.record])
    assert ("Open a copy of Ash" in page, "Nick" in page) == (True, False)
    copy = player.do("keep", character=old, taken=True, arriving=old)["save"]
    assert (copy["game"], copy["id"] != old["id"], ASH.items() <= copy["fields"].items()) == ("roam", True, True)
    assert "Open a copy" not in player.sees(characters=[old, copy])
    assert "Open a copy of Ash" in Player("wander", games=site()).sees(characters=[old, copy])


def test_a_link_from_a_site_with_another_sheet_loses_nothing():
    arriving = Player("wander", games=site(), **ASH).record
    player = Player("wander", games=site(edge=None, weapons=None))
    assert ASH.items() <= player.do("keep", character=None, arriving=arriving)["save"]["fields"].items()
    assert "is for Wander" in Player("dread", games=site()).do("keep", arriving=arriving)["errors"][""]

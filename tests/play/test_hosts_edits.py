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


def site(slug="wander", moves=None, **changes):
    fields = {name: field for name, field in (FIELDS | changes).items() if field}
    sheet = {"sheet": "Wanderer", "fields": {"All": fields}, "moves": {"Act": moves or {"Try": {"rule": "act"}}}}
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


@pytest.mark.parametrize("was", ["Edge", ["speed", "edge"], ["edge", "speed"]], ids=str)
def test_an_earlier_name_is_found_in_any_case_and_among_several(was):
    assert played_under(site(edge=None, pace=EDGE | {"was": was}))["pace"] == 4


def test_a_name_that_gains_a_capital_keeps_its_value():
    assert played_under(site(edge=None, Edge=EDGE))["Edge"] == 4


def test_a_second_rename_finds_what_was_only_looked_at_after_the_first():
    player = Player("wander", games=site(), **ASH)
    for name, was in (("speed", "edge"), ("pace", "speed")):
        player.games = site(edge=None, **{name: EDGE | {"was": was}})
        player.sees()
    assert player["pace"] == 4


def test_a_character_that_missed_the_first_of_two_renames_is_told():
    player = Player("wander", games=site(), **ASH)
    player.games = site(edge=None, pace=EDGE | {"was": "speed"})
    assert "Check Pace: a field has been renamed, and this character had edge 4." in player.sees()


def skills(*choices, **changes):
    fields = {"skills": {"rows": {"uses": {"choices": choices}}}} | changes
    return site(moves={"Try": {"for": "skills", "rule": "act", "inputs": {"stat": "uses"}}}, **fields)


def test_a_choice_of_a_field_follows_it_to_its_new_name_and_back():
    player = Player("wander", games=skills("iron", "edge"), **ASH, **{"skills/1/uses": "edge"})
    for games in (skills("iron", "speed", edge=None, speed=EDGE | {"was": "edge"}), skills("iron", "edge")):
        player.games = games
        assert player.tap("Act/Try/skills/1", "1")["value"] == 5
        assert "<dt>skills uses" not in player.sees()


def test_a_choice_that_has_gone_is_never_played_as_another():
    player = Player("wander", games=skills("iron", "edge"), **ASH, **{"skills/1/uses": "edge"})
    player.games = skills("iron")
    assert 'Uses was "edge", which the sheet no longer has' in player.tap("Act/Try/skills/1")["errors"][""]
    player.edit("skills/1/uses", "iron")
    assert player.tap("Act/Try/skills/1", "1")["value"] == 4


def test_a_large_figure_is_shown_as_it_is():
    games = site(gold={"min": "0", "max": "9000"}, copper={"is": "gold * 1000"})
    assert "5000000" in Player("wander", games=games, gold=5000).sees().replace(",", "")

"""A sheet's private fields and dice, and mistakes in the keys that a fight uses."""

import pytest

from roller.errors import RollerError
from roller.play.private_fields import private_fields
from roller.play.state import PlayState
from tests.declared.sheets import Player, sheet_from

SPY = """\
sheet: Spy
fields:
  Stats:
    edge: 0-4
    doubt: {min: 0, max: 9, private: yes, was: fear}
    shaken: {is: doubt > 3}
    diary: {text: yes, was: notes}
    punch: {dice: 2d4}
    gear: {was: kit, rows: {curse: {text: yes, private: yes, was: hex}}}
scene:
  Enemies:
    foes: {rows: {hp: 0-9}}
moves:
  Act:
    Waver: {set: {doubt: doubt + d6}}
    Train: {set: {edge: punch - punch, punch: d8}}
"""


def test_a_private_field_is_private_under_every_name():
    names = {"+notes", "notes", "diary", "doubt", "fear", "shaken", "gear/curse", "gear/hex", "kit/curse", "kit/hex"}
    assert set(private_fields(sheet_from(SPY))) == names


def test_a_character_remembers_what_was_private_after_the_sheet_drops_it():
    saved = PlayState.of_sample(sheet_from(SPY), None).changed()["save"]
    later = sheet_from("sheet: Spy\nfields: {Stats: {doubt: 0-9}}")
    names = PlayState(later, saved, None).changed()["save"]["fields"]["+private"].split()
    assert ("diary" in names, "doubt" in names) == (True, False)


def test_a_change_to_a_private_field_stays_out_of_the_log():
    spy = Player(SPY)
    assert (spy.tap("Waver", [5]), spy.turn.effects) == (["A private field changes"], ["Doubt 0 → 5"])


def test_a_field_of_dice_is_thrown_each_time_that_a_change_names_it():
    spy = Player(SPY)
    spy.tap("Train", [4, 3, 2, 2])
    assert (spy["edge"], spy["punch"]) == (3, "d8")


def test_older_sheets_may_use_the_new_words_as_names():
    block = """\
sheet: Old
fields:
  Pool: {dice: 3, out: no, private: no}
scene:
  Cast: {characters: {rows: {trust: 0-5}}}
moves:
  Act:
    where: {at: characters, set: {target.trust: dice}}
"""
    assert Player(block).tile("where").at == "characters"


@pytest.mark.parametrize(
    ("more", "message"),
    [
        ("    Hit: {several: yes, set: {edge: 1}}", "has several, but no targets"),
        ("    Hit: {where: edge, set: {edge: 1}}", "has where, but no rows"),
        ("    Hit: {at: characters, set: {target.doubt: 1}}", "doubt is private"),
        ("    Hit: {rule: action, inputs: {stat: punch}}", "cannot throw dice"),
        ("gm_moves: {Act: {Hit: {set: {edge: 1}}}}", "edge is a character's, and the GM has no character"),
        ("gm_moves: {Act: {Hit: {for: gear, rule: action}}}", "gear is a character's"),
        ("gm_moves: {Act: {Hit: {at: characters, set: {edge: 1}}}}", "Write target.edge"),
        ("card: [edge, doubt]", "doubt is private"),
        ("card: [edg]", 'Did you mean "edge"'),
    ],
)
def test_mistakes(more, message):
    with pytest.raises(RollerError, match=message) as raised:
        sheet_from(f"{SPY}{more}\n")
    assert raised.value.line == SPY.count("\n") + 1

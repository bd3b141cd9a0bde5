"""What is private on a sheet stays out of the log, which a live table shares, and off the GM's cards."""

import json

import pytest

from roller.declared.games import games_from_json
from roller.declared.yaml.reader import read_block
from roller.errors import RollerError
from roller.play.private_fields import private_fields
from tests.declared.sheets import sheet_from
from tests.play.player import Player

ACTION = "inputs: {stat: 0-10}\nroll: d6 + stat\noutcomes: {7+: Hit, otherwise: Miss}"
SPY = """\
sheet: Spy
fields:
  Stats:
    power: {min: 0, max: 9, default: 7, private: yes}
    edge: {min: 0, max: 9, default: 1}
    pick: {choices: [power, edge]}
    effort: {is: pick + 1}
    mana: {track: power + 1, default: 0}
    grit: {min: 0, max: 99, roll: power + 30}
  Plots:
    plots: {private: yes, rows: {heat: 0-9}}
  Gear:
    items:
      roll: [{name: Ring, curse: d6}]
      rows: {curse: {min: 0, max: 9, private: yes}}
  Aliases:
    aliases: {rows: {name: {text: yes, private: yes}, cover: 0-9}}
moves:
  Do:
    Advance: {for: plots, set: {heat: heat + 1}}
    Rename: {for: plots, set: {name: A hushed poisoning}}
    Push: {at: plots, set: {target.heat: target.heat + 1}}
    Blow: {at: aliases, set: {target.cover: 3}}
    Try: {rule: action, inputs: {stat: edge}}
    Channel: {rule: action, inputs: {stat: effort}}
    Expose: {at: plots, rule: action, inputs: {stat: target.heat}}
    Flex: {set: {grit: power + d6}}
    Risk: {rule: action, after: {Miss: {grit: sum(plots.heat)}}}
    Grow: {set: {power: power + 1, edge: 2}}
"""


@pytest.fixture
def spy():
    game = {"title": "Spies", "rules": {"action": read_block(ACTION)}, "sheet": read_block(SPY)}
    games = games_from_json(json.dumps({"spies": game}))
    return Player("spies", games=games, **{"plots/1/name": "A hushed plot", "aliases/1/name": "Mr hushed"})


def shared_part(entry):
    return json.dumps([entry[key] for key in ("who", "what", "verdict", "lines", "dice")])


@pytest.mark.parametrize("move", ["Do/Advance/plots/1", "Do/Rename/plots/1", "Do/Push", "Do/Blow"])
def test_a_move_does_not_name_a_private_row(spy, move):
    before = spy.record
    assert "hushed" not in shared_part(spy.tap(move)["entry"])
    assert spy.record["fields"] != before["fields"]


@pytest.mark.parametrize(
    ("move", "is_private"),
    [("Channel", True), ("Expose", True), ("Flex", True), ("Risk", True), ("Try", False), ("Grow", False)],
)
def test_a_roll_that_shows_a_private_value_is_private(spy, move, is_private):
    reply = spy.tap(f"Do/{move}")
    assert (reply["entry"].get("private", False), "until you tap Send" in reply["html"]) == (is_private, is_private)
    assert "secret" not in reply["entry"]


def test_a_rolled_character_shows_no_roll_that_sets_or_reads_a_private_field(spy):
    entry = spy.do("roll", character=None, faces="6")["entry"]
    assert spy[f"{spy.rows('items')['Ring']}/curse"] == 6
    assert spy["grit"] == 37
    assert not {"6", "7"} & set(shared_part(entry))


def test_an_accepted_change_to_a_private_field_does_not_show_its_value(spy):
    offer = {"id": "p", "game": "spies", "to": spy.record["id"], "who": "", "what": "Aid", "values": {}}
    entry = spy.do("accept", proposal="p", proposals=[offer | {"by": {"power": 1}}])["entry"]
    assert (spy["power"], entry["lines"]) == (8, ["A private field changes"])


def test_whatever_follows_from_a_private_field_is_private():
    assert {"pick", "effort", "mana", "aliases/name"} <= set(private_fields(sheet_from(SPY)))


@pytest.mark.parametrize(
    ("block", "message"),
    [
        (f"{SPY}    All: {{at: plots, several: yes, set: {{target.heat: 1}}}}", "would name private rows"),
        ("sheet: S\nfields: {All: {name: {text: yes, private: yes}}}", "sees a character's name"),
        ("sheet: S\nfields: {A: {b: 0-9}}\nscene: {C: {foes: {rows: {name: {text: yes, private: yes}}}}}", "the scene"),
    ],
)
def test_what_cannot_be_private_is_refused(block, message):
    with pytest.raises(RollerError, match=message):
        sheet_from(block)

"""A step and a move give a rule its inputs in the same way."""

import pytest

from roller.declared.games import WrittenRules, game_of
from roller.declared.yaml.reader import read_block
from roller.mechanics.faces import FaceSource
from roller.mechanics.tabletop import Tabletop
from roller.play.board import Board, Turn
from tests.helpers import GAMES, refusal, sheet_for

INNER = """
inputs:
  bonus: {min: 0, max: 3}
  blessed: no
  mood: {choices: [Calm, Angry, Sad]}
  die: {choices: {Small: 4, Big: 8}}
roll: bonus + 10 * blessed + 100 * (mood = "Angry") + 1000 * die
"""
# The outer rule's inputs, and also the sheet's fields.
NAMES = """{
  first: {min: 0, max: 9, default: 5}, lucky: yes, angry: no,
  temper: {choices: [calm, angry], default: angry}, weather: {choices: [Calm, Stormy]},
  size: {choices: {Big: 1, Small: 2}}, weapon: {choices: {Knife: 3, Axe: 7}, default: Axe}}"""


def game(outer="roll: 1"):
    return game_of("Ours", WrittenRules("ours", {"inner": read_block(INNER), "outer": read_block(outer)}, GAMES))


def by_step(inputs):
    outer = game(f"inputs: {NAMES}\nsteps:\n  a: {{rule: inner, inputs: {{{inputs}}}}}").mechanics["outer"]
    roll = outer.roll(outer.read({}))
    assert outer.odds(outer.read({})).mean == roll.value
    return roll.value, [step for step in roll.steps if "comes to" in step]


def by_move(inputs):
    block = f"sheet: Hero\nfields:\n  All: {NAMES}\nmoves:\n  Act:\n    Go: {{rule: inner, inputs: {{{inputs}}}}}"
    sheet = sheet_for(game(), read_block(block))
    [tile] = Board(sheet, sheet.character("a", sheet.sample), {}, {}).moves.values()
    turn = Turn(Tabletop(FaceSource([])))
    tile.move(turn)
    return turn.verdict[1].value, [step for step in turn.table.steps if "comes to" in step]


@pytest.mark.parametrize("run", [by_step, by_move])
@pytest.mark.parametrize(
    ("inputs", "value", "remark"),
    [
        ("bonus: 2", 4002, ""),
        ("BONUS: First - 4", 4001, ""),
        ("bonus: first >= 4", 4001, ""),
        ("bonus: first < 4", 4000, ""),
        ("bonus: lucky", 4001, ""),
        ("bonus: lucky and not angry", 4001, ""),
        ("bonus: 'temper = \"angry\"'", 4001, ""),
        ("bonus: first", 4003, "Bonus comes to 5, and the nearest that this rule takes is 3"),
        ("blessed: yes", 4010, ""),
        ("blessed: no", 4000, ""),
        ("blessed: lucky", 4010, ""),
        ("blessed: first", 4010, ""),
        ("blessed: first > 5", 4000, ""),
        ("mood: Angry", 4100, ""),  # the choice, though a name differs from it only in case
        ("mood: temper", 4100, ""),
        ("die: big", 8000, ""),
        ("die: size", 8000, ""),  # by its word, and not by its number
        ("die: first + 3", 8000, ""),
        ("die: weapon", 8000, "Die comes to 7, and the nearest that this rule takes is Big"),
        ("die: first > 1", 4000, "Die comes to 1, and the nearest that this rule takes is Small"),
    ],
)
def test_each_kind_of_input_gets_its_value(run, inputs, value, remark):
    assert run(inputs) == (value, [remark] if remark else [])


@pytest.mark.parametrize("run", [by_step, by_move])
@pytest.mark.parametrize(
    ("inputs", "advice"),
    [
        ("bonus: 7", "from 0 to 3"),
        ("bonus: d4", "The input bonus"),
        ("bonsu: 1", 'Did you mean "bonus"'),
        ("bonus: 1, Bonus: 2", "written twice"),
        ("mood: Clam", 'Did you mean "Calm"'),
        ("mood: weather", "mood takes one of its choices. Write Calm, Angry or Sad"),
        ("mood: first + 1", "mood takes one of its choices"),
        ("die: weather", "die takes one of its choices"),
    ],
)
def test_each_kind_of_mistake_is_refused(run, inputs, advice):
    assert advice in str(refusal(run, inputs))

import pytest

from tests.declared.sheets import WANDERER, sheet_from
from tests.helpers import refusal

MISTAKES = [
    ("Edge: {rule: action", "Edge: {rule: acton", 16, 'Unknown rule "acton". Did you mean "action"?'),
    ("Edge: {rule: action", "Edge: {rule: dread.chek", 16, 'Did you mean "dread.check"?'),
    ("Edge: {rule: action", "Edge: {roll: 2d6", 16, "Put these dice in a block"),
    ("{stat: iron}", "{stat: irn}", 19, 'Nothing is named "irn". Did you mean "iron"?'),
    ("{stat: iron}", "{stat: luck}", 19, "Add it under fields"),
    ("{stat: iron}", "{stat: harm}", 19, "harm belongs to each row of weapons"),
    ("{stat: iron}", "{stats: iron}", 19, 'Unknown input "stats". Did you mean "stat"?'),
    ("{stat: iron}", "{stat: 9}", 19, "from 0 to 5"),
    ("{stat: iron}", "{stat: calling}", 19, "calling is text"),
    ("{stat: iron}", "{stat: d4}", 19, "cannot throw dice"),
    ("Miss: {", "Fail: {", 21, 'Unknown outcome "Fail". Use'),
    ("{health: health - 1}", "{helth: health - 1}", 21, 'Unknown field "helth". Did you mean "health"?'),
    ("{health: health - 1}", "{guard: 3}", 21, "guard is worked out"),
    ("{health: health - 1}", "{gear: 3}", 21, "a move cannot change"),
    ("{health: health - 1}", "health - 1", 21, "as in {health: health - 1}"),
    ("{health: health - 1}", "{health: -1}", 21, "health - 1"),
    ("{health: health - 1}", "{health: +1}", 21, "health + 1"),
    ("        Miss:", "      Miss:", 21, "Indent it"),
    ("for: weapons", "for: wepons", 22, 'Did you mean "weapons"?'),
    ("for: weapons", "for: edge", 22, "edge is not a list"),
    ("Rest: {set: {health: health + d4, shaken: 0}}", "Rest: {}", 24, '"Rest" does nothing'),
    ("Rest: {set:", "Rest: {after:", 24, "has after but no rule"),
    ("  Recover:\n  ", "", 23, '"Rest" has no heading'),
    ("{is: 10 + edge}", "{is: guard + 1}", 6, "guard is worked out from itself"),
    ("{is: 10 + edge}", "{is: ward}\n    ward: {is: guard}", 6, "guard is worked out from ward, which is worked out"),
    ("{is: 10 + edge}", "{is: uses}\n    uses: {choices: [edge, guard]}", 7, "uses is worked out from guard"),
    ("{is: 10 + edge}", "{is: d6}", 6, "cannot throw dice"),
    ("{is: 10 + edge}", "{is: 10, max: 3}", 6, "both is and max"),
    ("{is: 10 + edge}", "10 + edge", 6, "{is: 10 + edge}"),
    ("calling: text", "Edge: text", 11, 'two fields named "Edge"'),
    ("{stat: iron}", "{stat: might}", 19, '"might" is now iron, under Stats. Write iron'),
    ("{health: health - 1}", "{Might: 1}", 21, '"Might" is now iron'),
    ("edge: 3", "might: 3", 25, '"might" is now iron'),
    ("calling: text", "uses: {choices: [edge, might]}", 11, '"might" is now iron'),
    ("{is: 10 + edge}", "{is: sum(weapons)}", 6, "as in sum(weapons.harm)"),
    ("{is: 10 + edge}", "{is: sum(weapons.hram)}", 6, 'Did you mean "harm"?'),
    ("{is: 10 + edge}", "{is: sum(weapon.harm)}", 6, 'Did you mean "weapons"?'),
    ("{is: 10 + edge}", "{is: sum(weapons.harm * 2)}", 6, "give each row a field with is"),
    ("{is: 10 + edge}", "{is: weapons.harm}", 6, "Write sum(weapons.harm)"),
    ("{is: 10 + edge}", "{is: count(edge)}", 6, "edge is not a list"),
    ("{is: 10 + edge}", "{is: sum(weapons.name)}", 6, "name is text"),
    ("{harm: {min: 1, max: 3, default: 1}}", "{harm: {is: sum(weapons.harm)}}", 13, "harm is worked out from itself"),
    ("{stat: iron}", "{stat: target.harm}", 19, "Only an aimed move has a target"),
    ("inputs: {stat: iron}", "at: edge", 19, "edge is not a list"),
    ("inputs: {stat: iron}", "at: weapons\n      needs: harm", 20, "Write target.harm"),
    ("{set: {health: health + d4, shaken: 0}}", "{add: {gaer: Rope}}", 24, 'Did you mean "gear"?'),
    ("{set: {health: health + d4, shaken: 0}}", "{add: {weapons: {hurt: 2}}}", 24, "Unknown field"),
    ("calling: text", "calling: clock 6", 11, "calling: {clock: 6}"),
    ("calling: text", "calling: {roll: 3d6}", 11, "needs its range"),
    ("calling: text", "calling: {text: yes, roll: any}", 11, "no choices to pick from"),
    ("calling: text", "calling: {text: yes, roll: Omens}", 11, "Link a table"),
    ("calling: text", "calling: {from: bestiary}", 11, "no rows to fill"),
    ("moves:", "turns: egde\nmoves:", 14, 'Did you mean "edge"?'),
    ("moves:", "turns: calling\nmoves:", 14, "not a number"),
    ("moves:", "scene: {Danger: {edge: {clock: 4}}}\nmoves:", 14, 'two fields named "edge"'),
    ("moves:", "scene: {Danger: {alarm: {clock: 4, roll: d4}}}\nmoves:", 14, "no new character rolls it"),
    ("calling: text", "character: text", 11, "Give this field another name"),
    ("calling: text", "calling: txt", 11, 'Did you mean "text"?'),
    ("calling: text", "calling: number", 11, "write a range"),
    ("calling: text", "calling: track", 11, "calling: {track: 5}"),
    ("calling: text", "calling: track 4", 11, "calling: {track: 4}"),
    ("calling: text", "calling: {track: 0-4}", 11, "Write track: 4."),
    ("calling: text", "calling: 5/5", 11, "Write a range"),
    ("calling: text", "calling: [Scout, Healer]", 11, "calling: {choices:"),
    ("{rows: {harm: {min: 1, max: 3, default: 1}}}", "{harm: {max: 3}}", 13, "weapons: {rows: {harm:"),
    ("inputs: {stat: iron}", "stat: iron", 19, "belongs under inputs"),
    ("{set: {health: health + d4, shaken: 0}}", "{health: 5}", 24, "belongs under set"),
    ("calling: text", "hit points: 0-9", 11, "Use one word"),
    ("calling: text", "calling: {choices: []}", 11, "calling has no choices"),
    ("{track: 5, default: 5}", "{track: 5, default: 6}", 8, "from 0 to 5"),
    ("{track: 5, default: 5}", "{track: 0}", 8, "from 1 to"),
    ("calling: text", "calling: {was: might, max: 3}", 11, "Both iron and calling have was: might"),
    ("was: might", "was: edge", 5, "edge is still a field"),
    ("  Stats:\n    edge", "  edge: 0-4\n  Stats:\n    edgy", 3, '"edge" has no heading'),
    ("{harm: {min: 1, max: 3, default: 1}}", "{marks: list}", 13, "A row cannot hold a list"),
    ("sheet: Wanderer\n", "", 1, "Start it with a line such as sheet: Wanderer"),
    ("moves:", "move:", 14, 'Did you mean "moves"?'),
    ("edge: 3", "edge: 7", 25, "from 0 to 4"),
    ("edge: 3", "guard: 3", 25, "Remove it from the sample"),
    ("[Rope, Lantern]", "Rope", 25, "[Rope, Lantern]"),
]


@pytest.mark.parametrize(("old", "new", "line", "advice"), MISTAKES)
def test_a_mistake_names_its_line_and_its_fix(old, new, line, advice):
    assert old in WANDERER
    error = refusal(sheet_from, WANDERER.replace(old, new, 1))
    assert (error.line, advice in str(error)) == (line, True), error


def test_a_name_that_is_both_a_field_and_a_step_is_refused_only_where_it_is_used():
    block = WANDERER.replace("calling: text", "beaten: 0-3")
    assert "beaten" in sheet_from(block).character("a1", {}).fields
    assert "Rename the step" in str(refusal(sheet_from, block.replace("health - 1", "beaten")))


def test_limits():
    fields = "".join(f"    field_{number}: 1\n" for number in range(150))
    assert "150 fields" in str(refusal(sheet_from, WANDERER.replace("  Kit:\n", f"  Kit:\n{fields}")))
    moves = "".join(f"    Move {number}: action\n" for number in range(150))
    assert "150 moves" in str(refusal(sheet_from, WANDERER.replace("  Recover:\n", f"  Recover:\n{moves}")))

"""Blocks and fences as people mistype them."""

import pytest

from roller.declared.yaml.reader import read_block
from tests.helpers import page_of, refusal


@pytest.mark.parametrize(
    ("block", "line", "advice"),
    [
        ("inputs:\n  dark: {label: Is it dark?, default: no}", 2, 'needs quotes. Write "Is it dark?"'),
        ("inputs:\n  dark: {default: no, hint: Dark? Say so}", 2, 'Write "Dark? Say so"'),
        ("inputs:\n  stat: {label: Strength, or Dex}", 2, 'needs quotes. Write "Strength, or Dex"'),
        ("inputs:\n  stat: {min: 0, max 5}", 2, 'give "max 5" a colon'),
        ("outcomes:\n  1: see table #two", 2, '"see table #two"'),
        ("outcomes: {1: see table #two, 2: b}", 1, '"see table #two"'),
        ("roll: d6\ntitle: Rule #one", 2, '"Rule #one"'),
        ("outcomes:\n  1: Hit: hard", 2, 'Write "Hit: hard"'),
        ("outcomes:\n  1: **Hit** hard", 2, 'Write "**Hit** hard"'),
        ("outcomes:\n  1: `dice: d4` rats", 2, 'Write "`dice: d4` rats"'),
        ("outcomes:\n  1: [Rats](rats.md) appear", 2, 'Write "[Rats](rats.md) appear"'),
        ('outcomes:\n  1: "Run" he says', 2, "Write '\"Run\" he says'"),
        ("outcomes:\n  >=5: Hit", 2, 'Write ">=5"'),
        ('title: "Hit\nroll: d6', 1, "Close the quotes"),
        ("title: Hit\n  roll: d6", 2, 'Unindent it to line up with "title"'),
        ("outcomes:\n  1: a\n   2: b", 3, 'Unindent it to line up with "1"'),
        ("outcomes:\n   1: a\n  2: b", 3, 'Indent it to line up with "1", or unindent it to line up with "outcomes"'),
        (" title: Hit\nroll: d6", 1, "Unindent it"),
        ("roll: d6\noutcomes:\n4+: a\n  3-: b", 3, '"4+" belongs under "outcomes"'),
        ("inputs:\nwits: {min: 0, max: 3}\n  luck: 1", 2, '"wits" belongs under "inputs"'),
        ("inputs:\nwits: 0-3\n  luck: 1", 2, '"wits" belongs under "inputs"'),
        ("inputs:\nwits:\n    min: 1\n  luck: 1", 2, '"wits" belongs under "inputs"'),
        ("roll:2d6\ntitle: Hit", 1, "Write roll: 2d6"),
        ("title: Hit\nroll:2d6\noutcomes:", 2, "Write roll: 2d6"),
        ("title: Hit\ninputs\n  stat: 1", 2, '"inputs" has no colon'),
        ("examples:\n  - title: a\n  title: b", 3, "a dash"),
    ],
)
def test_a_slip_gets_its_line_and_the_right_fix(block, line, advice):
    error = refusal(read_block, block)
    assert advice in str(error)
    assert error.line == line


@pytest.mark.parametrize(
    ("block", "tree"),
    [
        ("roll: 2d6 #the usual", {"roll": "2d6"}),
        ("title: Hit # for now", {"title": "Hit"}),
        ('title: "Rule #1" #mine', {"title": "Rule #1"}),
        ("a: {is: max(1, min(b,c)), d: 2}", {"a": {"is": "max(1, min(b,c))", "d": "2"}}),
        ("a: {max(b, c) > 3: Hit}", {"a": {"max(b, c) > 3": "Hit"}}),
        ("a: [Rope (50 ft, hemp), Lamp]", {"a": ["Rope (50 ft, hemp)", "Lamp"]}),
        ("a: {label: 1) or (2, hint: b)}", {"a": {"label": "1) or (2", "hint": "b)"}}),
    ],
)
def test_what_is_no_slip(block, tree):
    assert read_block(block) == tree


RULE = "```roller\nroll: d6\n"


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        (f"{RULE}\nSome prose.\n", "never closed"),
        (f"{RULE}\nNote: prose.\n\n{RULE}```\n", "never closed"),
        (f"{RULE}\nSome prose.\n\n```\ncode\n```\n", "never closed"),
        (f"{RULE}``\n", "never closed"),
        ("```roler\nroll: d6\n```", 'marked "roler"'),
        ("~~~ {.Rollers}\nsheet: Hero\n~~~", "Write ~~~roller"),
        ("'''roller\nroll: d6\n'''", "three backticks"),
        ("```yaml\ntitle: Leap\nroll: 2d6\n```", "Write ```roller"),
    ],
)
def test_a_slip_in_a_fence_is_blamed_on_the_fence(text, advice):
    error = refusal(lambda: page_of(f"# Title\n\n{text}").blocks)
    assert advice in str(error)
    assert error.line == 3


@pytest.mark.parametrize(
    "text", ["```roll\n2d6\n```", "```yaml\nroll: d6\n```", f"````\n{RULE}```\n````", f"<!--\n{RULE}```\n-->"]
)
def test_other_fences_are_left_alone(text):
    assert page_of(text).blocks == []

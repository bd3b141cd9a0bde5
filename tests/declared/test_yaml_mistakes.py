"""Blocks and fences as people mistype them."""

import re
import subprocess
import sys

import pytest
import yaml

from benchmarks.hosting import PROJECT
from roller.declared.rule.house_rule import HouseRule
from roller.declared.yaml.indentation import check_indentation
from roller.declared.yaml.reader import MAX_CHARACTERS, read_block
from roller.errors import RollerError
from tests.declared.sheets import WANDERER, sheet_from
from tests.declared.typos import follow_advice, with_typos
from tests.helpers import blocks_of, refusal

GUIDE = (PROJECT / "docs/guide/starting-points.md").read_text("utf-8")
STARTING_POINTS = [block for block in re.findall(r"```roller\n(.*?)```", GUIDE, re.DOTALL) if "show:" not in block]


def read_rule(text):
    check_indentation(block := read_block(text))
    return block


@pytest.mark.parametrize(
    ("block", "line", "advice"),
    [
        ("inputs:\n  dark: {label: Is it dark?, default: no}", 2, 'Write dark: {label: "Is it dark?", default: no}'),
        ("inputs:\n  dark: {default: no, hint: Dark? Say so}", 2, 'hint: "Dark? Say so"}'),
        ("inputs:\n  mood: {choices: [Calm, Why?]}", 2, '[Calm, "Why?"]'),
        ("inputs:\n  stat: {label: Strength, or Dex}", 2, 'Write stat: {label: "Strength, or Dex"}'),
        ("inputs:\n  stat: {label: Str, Dex, or Con}", 2, '"Str, Dex, or Con"'),
        ("inputs:\n  stat: {min: 0, max 5}", 2, "Write stat: {min: 0, max: 5}"),
        ("inputs: stat: 1\nroll: d6", 1, "A new line is missing"),
        ("inputs:\n  - stat: 1\n  - luck: 2\nroll: d6", 2, "The same goes for 1 more line below. Write stat: 1"),
        ("outcomes:\n  1: see table #two", 2, '"see table #two"'),
        ("outcomes: {1: see table #two, 2: b}", 1, '"see table #two"'),
        ("roll: d6\ntitle: Rule #one", 2, '"Rule #one"'),
        ("outcomes:\n  1: Hit: hard", 2, 'Write 1: "Hit: hard"'),
        ("outcomes:\n  1: Hit: hard\n  2: Miss: badly", 2, 'The same goes for 1 more line below. Write 1: "Hit: hard"'),
        ("outcomes:\n  1: **Hit** hard", 2, 'Write 1: "**Hit** hard"'),
        ("outcomes:\n  1: `dice: d4` rats", 2, 'Write 1: "`dice: d4` rats"'),
        ("outcomes:\n  1: [Rats](rats.md) appear", 2, 'Write 1: "[Rats](rats.md) appear"'),
        ('outcomes:\n  1: "Run" he says', 2, "Write 1: '\"Run\" he says'"),
        ('outcomes:\n  1: "Up\\down"', 2, "Write 1: 'Up\\down'"),
        ("outcomes:\n  >=5: Hit", 2, 'Write ">=5": Hit'),
        ('title: "Hit\nroll: d6', 1, 'never closed. Write title: "Hit"'),
        ("title: Hit\n  roll: d6", 2, '"roll" belongs at the left margin'),
        ("outcomes:\n  1: a\n   2: b", 3, "Unindent it to 2 spaces"),
        ("outcomes:\n   1: a\n  2: b", 2, "Unindent it to 2 spaces"),
        (" title: Hit\nroll: d6", 1, "Unindent it"),
        ("roll: 2d6\noutcomes:\n  10+: Strong\n7-9: Weak\n  6-: Miss", 4, "Indent it to 2 spaces"),
        ("roll: d6\noutcomes:\n4+: a\n  3-: b", 3, '"4+" belongs under "outcomes"'),
        ("roll: d6\noutcomes:\n4+: a\n3-: b\nwins: a", 3, "Indent it to 2 spaces. Move the 1 line below it"),
        ("steps:\n  a: d6\n  outcomes:\n  1+: Hit", 3, '"outcomes" belongs at the left margin'),
        ("inputs:\nwits: {min: 0, max: 3}\n  luck: 1", 2, '"wits" belongs under "inputs"'),
        ("inputs:\nwits: 0-3\n  luck: 1", 2, '"wits" belongs under "inputs"'),
        ("inputs:\nwits:\n    min: 1\n  luck: 1", 2, '"wits" belongs under "inputs"'),
        ("roll:2d6\ntitle: Hit", 1, "Write roll: 2d6"),
        ("title: Hit\nroll:2d6\noutcomes:", 2, "Write roll: 2d6"),
        ("title: Hit\ninputs\n  stat: 1", 2, "The colon is missing. Write inputs:"),
        ("examples:\n  - title: a\n  title: b", 3, "a dash. Write - title: b"),
    ],
)
def test_a_mistake_gets_its_line_and_the_right_fix(block, line, advice):
    error = refusal(read_rule, block)
    assert advice in str(error)
    assert error.line == line


def test_no_fix_is_offered_where_no_small_edit_gives_a_valid_block():
    block = 'title: "Hit\n  roll 2d6\noutcomes: {'
    error = refusal(read_rule, block)
    assert (error.line, str(error)) == (1, "These quotes are never closed.")


@pytest.mark.parametrize(
    ("texts", "compile_block", "count"),
    [(STARTING_POINTS, lambda text: HouseRule(read_rule(text)), 30), ([WANDERER], sheet_from, 80)],
    ids=["rules", "sheet"],
)
def test_following_the_advice_gives_a_valid_block(texts, compile_block, count):
    refused = fixed = 0
    for text in (each for original in texts for each in with_typos(original, count, seed=1)):
        try:
            compile_block(text)
        except RollerError as error:
            refused += 1
            if edited := follow_advice(text.expandtabs(4), error.line or 1, str(error)):
                compile_block(edited)
                fixed += 1
    assert fixed > 0.75 * refused > 0


@pytest.mark.parametrize(("ending", "advice"), [("9999: Last\n  10000: End", "Indent it"), ('  a: {\n b: "', "")])
def test_refusing_the_longest_block_reads_it_only_a_few_times(monkeypatch, ending, advice):
    block = "roll: d1000\noutcomes:\n" + "".join(f"  {n}: Result {n}\n" for n in range(1, 1100)) + ending
    assert 0.95 * MAX_CHARACTERS < len(block) <= MAX_CHARACTERS
    reads, parse = [], yaml.parse
    monkeypatch.setattr(yaml, "parse", lambda *arguments: reads.append(1) or parse(*arguments))
    assert advice in str(refusal(read_block, block))
    assert len(reads) <= 4


def test_a_page_without_the_workbench_does_not_import_pyyaml():
    modules = "roller.declared.rule.calculator, roller.declared.sheet, roller.views.calculators.dice_page"
    program = f"import sys, {modules}; print('yaml' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", program], cwd=PROJECT, text=True).strip() == "False"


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
def test_what_is_no_mistake(block, tree):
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
def test_a_mistake_in_a_fence_is_blamed_on_the_fence(text, advice):
    error = refusal(lambda: blocks_of(f"# Title\n\n{text}"))
    assert advice in str(error)
    assert error.line == 3


@pytest.mark.parametrize(
    "text", ["```roll\n2d6\n```", "```yaml\nroll: d6\n```", f"````\n{RULE}```\n````", f"<!--\n{RULE}```\n-->"]
)
def test_other_fences_are_left_alone(text):
    assert blocks_of(f"Text.\n\n{text}") == []

import doctest
import json
import re
import shlex
from fractions import Fraction
from importlib.metadata import version

import pytest

import roller
from benchmarks.hosting import PROJECT
from roller.cli import main
from tests.sites import tiny

REFERENCE = (PROJECT / "docs/guide/python.md").read_text("utf-8")


@pytest.fixture
def run(capsys):
    return lambda line: (main(shlex.split(line)), *capsys.readouterr())


def test_the_references_python_examples():
    assert doctest.testfile(str(PROJECT / "docs/guide/python.md"), module_relative=False, encoding="utf-8")[0] == 0
    assert sorted(re.findall(r"^\| `roller\.(\w+)", REFERENCE, re.MULTILINE)) == roller.__all__


@pytest.mark.parametrize(
    ("line", "output"), re.findall(r"^\$ roller (.*)\n((?:[^$`].*\n|\n)*?)(?=\$|```)", REFERENCE, re.M)
)
def test_the_references_commands(run, line, output):
    assert run(line) == (0, output, "")


def test_version(run):
    assert run("--version") == (0, f"roller {version('roller')}\n", "")


@pytest.mark.parametrize(("dice", "mean"), [("2d4kh1", "3.13"), ("0-2d4kh1", "−3.13"), ("2d4kl1", "1.88")])
def test_a_mean_is_rounded_as_a_percentage_is(run, dice, mean):
    output = run(f"odds {dice}")[1]
    assert f"mean {mean}," in output
    assert " 6.3%" in output


def test_json(run):
    roll = json.loads(run("roll 4dF --faces -1,0,1,1 --json")[1])
    assert (roll["outcome"], roll["value"], roll["faces"]) == (None, 1, [-1, 0, 1, 1])
    odds = json.loads(run("odds -d4 + 5 '>=' 4 --json")[1])
    assert (odds["outcomes"]["success"], odds["values"]["1"], odds["exact"]["mean"]) == (0.25, 0.25, "5/2")
    assert json.loads(run("list dread --json")[1])["dread.check"]["inputs"]["attribute"]["default"] == 3


def test_a_seed_repeats_the_roll(run):
    assert run("roll 20d20 --seed 7") == run("roll 20d20 --seed 7") != run("roll 20d20 --seed 8")


def test_help_comes_from_the_inputs(run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)  # outside a rulebook, only the built-in games are listed
    assert len(run("list")[1].splitlines()) == 17
    for line in ("list dread", "roll dread.check --help"):
        assert re.search(r"attribute=3 +Attribute: a whole number from 1 to 6", run(line)[1])


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("rol d6", '"roll"'),
        ("list dred", '"dread"'),
        ("roll", "name a mechanic"),
        ("roll dread.chek", '"dread.check"'),
        ("roll dread.check 3", "NAME=VALUE"),
        ("roll dread.check hobby=no hobby=yes", "twice"),
        ("roll d6 --sead 3", '"--seed"'),
        ("roll d6 --seed x", "--seed"),
        ("odds 1000d10000", "too long to work out"),
    ],
)
def test_a_refusal_is_one_message_and_status_2(run, line, advice):
    status, output, errors = run(line)
    assert (status, output, errors.count("\n")) == (2, "", 1)
    assert advice.lower() in errors.lower()


RULES = """# Rules

```roller
title: Risky move
inputs:
  stat: {min: 0, max: 3, default: 1}
roll: 2d6 + stat
outcomes:
  2-6: Miss
  7+: Hit
```

## Weather

| d4 | Weather |
| --- | --- |
| 1-3 | Rain |
| 4 | Sun |
"""


@pytest.fixture
def book(tmp_path, monkeypatch):
    monkeypatch.chdir(tiny(tmp_path, {"7th sea/rules.md": RULES}))
    return tmp_path


@pytest.mark.parametrize("target", ["docs/7th sea/rules.md", "docs/7th sea/rules.md#risky-move", "7th-sea.risky-move"])
def test_a_hosts_rule_is_a_target(run, book, target):
    assert roller.odds(target, stat=0).outcomes["Hit"] == Fraction(7, 12)
    roll = json.loads(run(f"roll '{target}' stat=2 --faces 1,4 --json")[1])
    assert (roll["outcome"], roll["value"], roll["also"]) == ("Hit", 7, [])


def test_a_path_and_a_table_are_targets(run, book):
    assert roller.roll(book / "docs/7th sea/rules.md", faces=[1, 1]).outcome == "Miss"
    assert roller.odds("docs/7th sea/rules.md#weather").outcomes["Rain"] == Fraction(3, 4)
    assert "7th-sea.risky-move" in run("list")[1]


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("odds docs/none.md", "Cannot read docs"),
        ("odds docs/index.md", "no rule or table"),
        ("odds 'docs/7th sea/rules.md#riskymove'", '"risky-move"'),
        ("check nowhere", "nowhere"),
    ],
)
def test_a_wrong_file_or_name_is_explained(run, book, line, advice):
    status, _, errors = run(line)
    assert status == 2
    assert advice in errors


def test_check_names_the_file_and_line_of_a_mistake(run, book):
    assert run("check") == (0, "No mistakes found.\n", "")
    (book / "docs/7th sea/rules.md").write_text(RULES.replace("7+", "8+"))
    for line in ("check", "odds 'docs/7th sea/rules.md'"):
        status, _, errors = run(line)
        assert status == 2
        assert re.search(r"rules\.md, line \d+: .*7", errors)

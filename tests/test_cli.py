import doctest
import json
import re
import shlex

import pytest

import roller
from benchmarks.hosting import PROJECT
from roller.cli import main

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


def test_json(run):
    roll = json.loads(run("roll 4dF --faces -1,0,1,1 --json")[1])
    assert (roll["outcome"], roll["value"], roll["faces"]) == (None, 1, [-1, 0, 1, 1])
    odds = json.loads(run("odds -d4 + 5 '>=' 4 --json")[1])
    assert (odds["outcomes"]["success"], odds["values"]["1"], odds["exact"]["mean"]) == (0.25, 0.25, "5/2")
    assert json.loads(run("list dread --json")[1])["dread.check"]["inputs"]["attribute"]["default"] == 3


def test_a_seed_repeats_the_roll(run):
    assert run("roll 20d20 --seed 7") == run("roll 20d20 --seed 7") != run("roll 20d20 --seed 8")


def test_help_comes_from_the_inputs(run):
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
        ("odds 1000d10000", "budget"),
    ],
)
def test_a_refusal_is_one_message_and_status_2(run, line, advice):
    status, output, errors = run(line)
    assert (status, output, errors.count("\n")) == (2, "", 1)
    assert advice.lower() in errors.lower()

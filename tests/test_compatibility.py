"""What the last release documented goes on working."""

import ast
import json
import re

import pytest

from benchmarks.hosting import PROJECT
from roller import authoring
from roller.browser import handle
from tests.helpers import GAMES
from tests.released import python_in

ANSWERS = """
import json, roller, roller.cli, sys
for target in sys.argv[1:]:
    roll, odds = roller.roll(target, seed=4), roller.odds(target)
    print(json.dumps([target, roll.outcome, roll.value, roll.faces, repr(odds.outcomes), repr(odds.mean)]))
"""


def python_example(checkout):
    return re.search(r"```python\n(.*?)```", (checkout / "docs/guide/contributing.md").read_text("utf-8"), re.S)[1]


def test_what_the_released_games_and_guide_take_from_authoring_is_still_there(released):
    modules = list(released.glob("roller/games/*/[!_]*.py"))
    assert len(modules) == 10
    for source in (python_example(released), *(path.read_text("utf-8") for path in modules)):
        for node in ast.walk(ast.parse(source)):
            if isinstance(node, ast.ImportFrom) and node.module == "roller.authoring":
                assert {name.name for name in node.names} <= set(authoring.__all__)


def test_an_author_needs_one_import():
    assert all(hasattr(authoring, name) for name in authoring.__all__)
    assert re.findall(r"^from (roller\S*)", python_example(PROJECT), re.M) == ["roller.authoring"]


def test_seeded_rolls_and_odds_are_the_released_ones(released):
    targets = [each.id for game in GAMES.games() for each in game.mechanics.values()]
    targets += ["4d6kh3 + 2", "3d6ro1!>4", "2d20kl1 >= 8", "10d6cs>=5", "4dF", "d6!=5"]
    assert python_in(PROJECT, "-c", ANSWERS, *targets) == python_in(released, "-c", ANSWERS, *targets)


@pytest.mark.parametrize("command", ["list", "roll dread.check --seed 1", "odds 2d6>=7", "odds facets.check"])
def test_the_commands_json_keeps_its_fields(released, command):
    def answer(checkout):
        return json.loads(python_in(checkout, "-c", "import roller.cli as c; c.main()", *command.split(), "--json"))

    def shape(data):
        nested = {(key, *rest) for key in data for rest in shape(data[key])} if isinstance(data, dict) else set()
        return {(), *nested}

    assert shape(answer(released)) <= shape(answer(PROJECT))


def test_requests_in_a_version_1_log_replay_and_an_unknown_action_is_refused():
    saved = json.loads((PROJECT / "tests/play/version-1.json").read_text("utf-8"))
    characters = {record["id"]: record for record in saved["characters"]}
    for record in characters.values():  # the log's FAVOR was spent, and has to be there to spend again
        record["fields"] |= {path: 1 for path in record["fields"] if path.endswith("/count")}
    requests = [entry["again"] for entry in saved["log"] if entry["again"]]
    requests += [
        {"op": "roll", "dice": "2d6"},
        {"op": "roll", "mechanic": "dread.check", "inputs": {"attribute": "4", "hobby": "no"}},
        {"op": "roll", "rule": {"roll": "d6+a", "inputs": {"a": "1"}, "outcomes": {"4-": "No", "5+": "Yes"}}},
    ]
    assert len(requests) > 10
    for request in requests:
        reply = json.loads(handle(json.dumps(request | {"character": characters.get(request.get("id"))})))
        assert "errors" not in reply, request
        assert "entry" in reply or "waiting" in reply
    record = next(each for each in characters.values() if each["game"] == "elder-days")
    mistyped = {"op": "change", "action": "edti", "game": "elder-days", "character": record, "path": "weapons/1"}
    assert json.loads(handle(json.dumps(mistyped))) == {"errors": {"": 'Unknown action "edti". Did you mean "edit"?'}}
    assert "Unknown operation" in handle('{"op": "handle"}')

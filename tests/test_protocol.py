import json

from benchmarks.hosting import PROJECT
from tests.released import python_in
from tools.protocol_types import FOLDER, generated_files


def test_the_pages_generated_types_and_constants_are_current():
    committed = {path.name: path.read_text("utf-8") for path in FOLDER.iterdir()}
    assert committed == generated_files(), "Run: python -m tools.protocol_types"


def test_a_built_in_roll_imports_nothing_of_sheets_or_hosts_rules():
    script = """import sys, roller.browser, roller.declared.games as games
print(roller.browser.handle('{"op": "roll", "mechanic": "dread.check", "inputs": {}}', games.games_from_json("{}")))
print(*sys.modules)"""
    reply, modules = python_in(PROJECT, "-c", script).splitlines()
    assert "outcome" in json.loads(reply)
    assert not {"roller.play.board", "roller.play.character", "roller.declared.rule.house_rule"} & set(modules.split())

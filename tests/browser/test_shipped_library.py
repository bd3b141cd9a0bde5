"""Runs everything in the Python that really ships, so that a trimmed module cannot go missing unseen."""

import json
import re
from pathlib import Path

import pytest

from roller.browser import handle
from roller.play.board import Board
from roller.play.character_records import read_character
from tests.declared.test_rules import MISTAKES, MOVE
from tests.dice.test_notation import REFUSALS, SPELLINGS
from tests.helpers import GAMES, cases

SAVED = json.loads((Path(__file__).parent.parent / "play/version-1.json").read_text("utf-8"))


def requests():
    notation = [case["text"] for case in cases("notation")] + [text for text, *_ in (*REFUSALS, *SPELLINGS)]
    for text in (*notation, "4d6!3dh1dl1", "3d6!!kh2", "10d6>=5", "d6! >= 4", "40d6-40d6", "1000d10000", "d6 é\ud800"):
        yield {"op": "roll", "dice": text, "seed": 5, "inline": True}
        yield from ({"op": op, "inputs": {"a": text, "view": "at-most"}} for op in ("explore", "csv"))
    for case in (*cases("rolls"), *cases("odds")):
        if GAMES.is_name(case["target"]):
            yield from (
                {"op": op, "mechanic": case["target"], "inputs": case["inputs"], "seed": 5} for op in ("roll", "odds")
            )
    for mechanic in (each for game in GAMES.games() for each in game.mechanics.values()):
        request = {"mechanic": mechanic.id, "seed": 5, "inputs": {}}
        yield from (request | {"op": "roll", "faces": faces} for faces in ("", "1", "99", "x", "1 " * 50))
        yield request | {"op": "odds", "inputs": dict.fromkeys(mechanic.inputs, "?")}
        if mechanic.uses_dice and mechanic.outcomes:
            plan = {"plan-across": next(iter(mechanic.inputs)), "plan-of": mechanic.wins[0], "plan-wanted": "65"}
            yield from (request | {"op": op, "inputs": plan} for op in ("sweep", "cost"))
    yield {"op": "roll", "mechanic": "dread.chek"}
    for text in (MOVE, 'title: "\\u00e9\\x41"\nroll: d6', *(MOVE.replace(old, new, 1) for old, new, *_ in MISTAKES)):
        yield {"op": "workbench", "text": text}
    for record in SAVED["characters"]:
        game = {"game": record["game"], "character": record, "settings": {}}
        yield game | {"op": "sheet", "characters": [record], "selected": "", "rules": ""}
        yield game | {"op": "offer", "arriving": record}
        yield game | {"op": "change", "action": "delete"}
        for move in Board(GAMES.sheet(record["game"]), read_character(GAMES, record), {}, {}).moves:
            yield game | {"op": "change", "action": "move", "move": move, "seed": 5}


def comparable(reply):
    return re.sub(r'\b[0-9a-f]{19}\b|"time": \d+', "", json.dumps(reply, sort_keys=True))


@pytest.mark.both_builds
def test_pyodide_and_cpython_give_the_same_replies(reader):
    asked = list(requests())
    replies = reader.open().page.evaluate(
        """async (text) => {
          const { ask } = await import(document.querySelector('link[href$="/python.js"]').href);
          return JSON.stringify(await Promise.all(JSON.parse(text).map((request) => ask(request))));
        }""",
        json.dumps(asked),
    )
    for request, reply in zip(asked, json.loads(replies), strict=True):
        assert "fault" not in reply, request
        assert comparable(reply) == comparable(json.loads(handle(json.dumps(request | {"rulings": {}})))), request

"""Runs everything in the Python that really ships, so that a trimmed module cannot go missing unseen."""

import html
import json
import re
from pathlib import Path

import pytest

from benchmarks.hosting import PROJECT
from roller.browser import handle, operation_tables
from roller.play.board import Board
from tests.declared.test_rules import MISTAKES, MOVE
from tests.dice.test_notation import REFUSALS, SPELLINGS
from tests.helpers import GAMES, cases

SAVED = json.loads((Path(__file__).parent.parent / "play/version-1.json").read_text("utf-8"))
TABLE = (
    "| d6 | Café |\n|---|---|\n| 1\u20133 | **Wolves**: `dice: d4` &amp; [more](a%20b.md) |\n| 4+ | Rain&nbsp;<br>|\n"
)


def answer(request):
    return json.loads(handle(json.dumps(request | {"rulings": {}})))


def calculator_requests():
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


def host_requests():
    """Hosts' blocks and files on the workbench, and then whatever they make."""
    starter = "\n".join(path.read_text("utf-8") for path in sorted(PROJECT.glob("roller/starter_game/*.md")))
    mistakes = [MOVE.replace(old, new, 1) for old, new, *_ in MISTAKES]
    blocks = [MOVE, 'title: "\\u00e9\\x41"\nroll: d6', *(game["block"] for game in cases("rules"))]
    for text in (starter, TABLE, *blocks, *mistakes):
        yield (request := {"op": "workbench", "text": text})
        for kind, quoted in re.findall(r'data-(rule|rows|preview)="([^"]+)"', answer(request).get("html", "")):
            source = html.unescape(quoted)
            if kind == "rule":
                yield from ({"op": op, "rule": source, "inputs": {}, "seed": 5} for op in ("roll", "odds", "warm-up"))
            elif kind == "rows":
                yield {"op": "table", "table": "#a", "tables": {"#a": source}, "seed": 5}
            else:
                preview, game = {"op": "preview", "source": source}, {"game": "+draft", "settings": {}}
                yield (drawing := preview | {"request": game | {"op": "sheet", "characters": []}})
                for move in re.findall(r'data-move="([^"]+)"', answer(drawing)["parts"]["board"]):
                    yield preview | {"request": game | {"op": "change", "action": "move", "move": move, "seed": 5}}


def play_requests():
    for record in SAVED["characters"]:
        game = {"game": record["game"], "character": record, "settings": {}}
        yield from (game | {"op": op, "characters": [record]} for op in ("sheet", "screen"))
        yield game | {"op": "offer", "arriving": record}
        yield game | {"op": "change", "action": "delete"}
        sheet = GAMES.sheet(record["game"])
        for move in Board(sheet, sheet.character(record["id"], record["fields"]), {}, {}).moves:
            yield game | {"op": "change", "action": "move", "move": move, "seed": 5}


def comparable(reply):
    return re.sub(r'\b[0-9a-f]{19}\b|"time": \d+', "", json.dumps(reply, sort_keys=True))


@pytest.mark.both_builds
def test_pyodide_and_cpython_give_the_same_replies(reader):
    asked = [*calculator_requests(), *host_requests(), *play_requests()]
    assert {request["op"] for request in asked} == {name for table in operation_tables() for name in table}
    replies = reader.open().page.evaluate(
        """async ([module, text]) => {
          const { callPython } = await import(module);
          return JSON.stringify(await Promise.all(JSON.parse(text).map((request) => callPython(request))));
        }""",
        [reader.module("runtime/python.js"), json.dumps(asked)],
    )
    for request, reply in zip(asked, json.loads(replies), strict=True):
        assert "fault" not in reply, request
        assert comparable(reply) == comparable(answer(request)), request

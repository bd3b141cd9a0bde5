import json

from roller.browser import handle
from roller.play.changes import new_character
from roller.play.character_records import character_record
from roller.play.scene import split
from tests.helpers import GAMES

FLESH = "flesh-and-restraint"


class Player:
    """Plays the sample character through the worker's entry point, storing what a page would."""

    def __init__(self, game, rulings=None, games=GAMES, **fields):
        self.game, self.games, self.rulings = game, games, {game: rulings or {}}
        sheet = games.sheet(game)
        self.record = character_record(new_character(sheet, {**sheet.sample, **fields}))
        self.record["fields"], scene = split(sheet, self.record["fields"])
        self.scene = {"version": 2, "id": game, "fields": scene}

    def __getitem__(self, path):
        return (self.record["fields"] | self.scene["fields"]).get(path)

    def ask(self, op, **details):
        request = {"op": op, "game": self.game, "scene": self.scene, "rulings": self.rulings}
        reply = json.loads(handle(json.dumps(request | details), self.games))
        assert "fault" not in reply
        return reply

    def do(self, action, **details):
        reply = self.ask("change", action=action, **{"character": self.record} | details)
        self.record = None if "remove" in reply else reply.get("save", self.record)
        self.scene = reply.get("scene", self.scene)
        return reply

    def tap(self, move, faces="", answers=(), **settings):
        return self.do("move", move=move, faces=faces, answers=answers, settings=settings, version=2)

    def edit(self, path, *keystrokes):
        """Each is the field's text after one more key."""
        reply = {}
        for value in keystrokes:
            reply = self.do("edit", path=path, value=value, amends=reply.get("entry"))
        return reply

    def undo(self, reply):
        undo = reply["entry"]["undo"]
        return self.do("undo", undo=undo, id=undo["character"], character=self.record if undo["character"] else None)

    def sees(self, op="sheet", **details):
        return "".join(self.ask(op, **{"characters": [self.record]} | details)["parts"].values())

import json

from roller.browser import handle
from roller.play.records import new_id
from roller.play.scene import split_by_owner
from tests.helpers import GAMES

FLESH = "flesh-and-restraint"


class Player:
    """Plays the sample character through the worker's entry point, storing what a page would."""

    def __init__(self, game, rulings=None, games=GAMES, **fields):
        self.game, self.games, self.rulings = game, games, {game: rulings or {}}
        sheet = games.sheet(game)
        own, scene = split_by_owner(sheet, sheet.character("", {**sheet.sample, **fields}).stored)
        self.record = {"version": 2, "id": new_id(), "game": game, "fields": own}
        self.scene = {"version": 2, "id": game, "fields": scene}

    def __getitem__(self, path):
        return (self.record["fields"] | self.scene["fields"]).get(path)

    def ask(self, op, **details):
        request = {"op": op, "game": self.game, "scene": self.scene, "rulings": self.rulings}
        reply = json.loads(handle(json.dumps(request | details), self.games))
        assert "fault" not in reply
        return reply

    def do(self, action, **details):
        return self.keep(self.ask("change", action=action, **{"character": self.record} | details))

    def keep(self, changed):
        self.record = None if "remove" in changed else changed.get("save", self.record)
        if "scene" in changed:
            fields = (self.scene or {}).get("fields", {}) | {path: ends[1] for path, ends in changed["scene"].items()}
            kept = {path: value for path, value in fields.items() if value is not None}
            self.scene = {"version": 2, "id": self.game, "fields": kept}
        return changed

    def tap(self, move, faces="", answers=(), **settings):
        return self.do("move", move=move, faces=faces, answers=answers, settings=settings)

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
        """Like a page, it stores what drawing has brought up to date."""
        reply = self.ask(op, **{"characters": [self.record]} | details)
        self.keep(reply.get("migrated", {}))
        return "".join(reply["parts"].values())

    def rows(self, key):
        """The keys of a list's rows, by their names."""
        fields = self.record["fields"] | self.scene["fields"]
        return {name: path[:-5] for path, name in fields.items() if path.startswith(key) and path.endswith("/name")}

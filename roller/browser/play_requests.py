"""A request to change a character or a scene: the stored records that come with it, and what is sent back to store."""

from typing import Any, Literal, Required

from roller.browser.requests import RollReply, RollUnderWay, Site
from roller.errors import RollerError
from roller.mechanics.inputs import Values
from roller.play.board import Sheet
from roller.play.changes import in_scene, undo_for
from roller.play.character import Character
from roller.play.character_records import check_character, check_fields
from roller.play.records import VERSION, CharacterRecord, LogEntry, SceneRecord, Undo, check_shape, log_entry, new_id
from roller.play.scene import split
from roller.views.turn import change_html

Action = Literal["undo", "new", "keep", "replace", "move", "delete", "add", "edit", "remove", "scene"]


class ChangeRequest(RollUnderWay, total=False):
    """Each action reads only the fields it needs. `character` and `scene` are the stored ones.

    With no character a change starts from the game's sample, unless it is `for_scene` alone. `arriving` is what a link
    carried, and `amends` is the entry of an edit that is still being typed. A move with no `version` is from a log of
    version 1.
    """

    action: Required[Action]
    game: str
    id: str | None
    character: CharacterRecord | None
    scene: SceneRecord | None
    for_scene: bool
    taken: bool
    arriving: Any
    version: int
    move: str
    settings: dict[str, str]
    group: str
    path: str
    value: str
    amends: LogEntry | None
    undo: Undo


class ChangeReply(RollReply, total=False):
    """`save` and `scene` are to be stored. `remove` is the id of a character to forget, and `forget` of a log entry.

    `thrown` says that a roll which is waiting has dice on the table, so that walking away would be a free reroll.
    """

    save: CharacterRecord
    scene: SceneRecord
    remove: str
    forget: str
    added: str
    resets: list[str]
    offers: list[str]
    thrown: bool
    errors: dict[str, str]


class Change:
    """One request's character with the scene laid over it, and how both stood before."""

    def __init__(self, request: ChangeRequest, site: Site) -> None:
        self.request, self.site = request, site
        self.sheet = site.games.sheet(request.get("game") or request["undo"]["game"])
        self.record = record = request.get("character")
        self.scene = read_scene(request.get("scene"))
        if record:
            check_character(record)
            self.character = in_scene(self.sheet, record["id"], record["fields"], self.scene)
        elif request.get("for_scene") or request["action"] not in ("move", "add", "edit", "remove", "delete"):
            self.character = self.sheet.character(request.get("id") or "", self.scene)
        else:
            own, props = split(self.sheet, self.sheet.sample)
            self.character = self.sheet.character(new_id(), own | (self.scene if request.get("scene") else props))
        self.before = self.character.stored
        self.entry_id = ""  # of the log entry that this change takes the place of

    def become(self, fields: Values, identity: str = "") -> None:
        self.character = self.sheet.character(identity or self.character.id, fields)

    def stored(self) -> ChangeReply:
        """Only what differs from storage is sent back, so that a plain roll writes and redraws nothing."""
        own, scene = split(self.sheet, self.character.stored)
        reply: ChangeReply = {} if scene == self.scene else {"scene": scene_record(self.sheet, scene)}
        if self.character.id and not (self.record and self.record["fields"] == own):
            reply["save"] = {"version": VERSION, "id": self.character.id, "game": self.character.game, "fields": own}
        return reply

    def undo(self) -> Undo | None:
        return undo_for(self.sheet, self.character.id, self.before, self.character.stored)

    def logged(self, what: str, undo: Undo | None) -> ChangeReply:
        if not undo:
            return {}
        name = self.character.name
        says_who = not undo["character"] or f" {name} " in f" {what} "  # as "Deleted Ash" does
        entry = log_entry("" if says_who else name, what, undo=undo, game=undo["game"])
        entry["id"] = self.entry_id or entry["id"]
        return {"entry": entry, "html": change_html(entry)}

    def done(self, what: str) -> ChangeReply:
        return self.stored() | self.logged(what, self.undo())

    def existing(self, path: str) -> str:
        if not any(f"{known}/".startswith(f"{path}/") for known in self.character.fields):
            raise RollerError("That row has been removed, perhaps in another tab. Add it again.")
        return path


def read_scene(record: Any) -> dict[str, Any]:
    if record is None:
        return {}
    check_shape(record, {"fields": dict})
    check_fields(record["fields"])
    return record["fields"]


def scene_record(sheet: Sheet, fields: dict[str, Any]) -> SceneRecord:
    return {"version": VERSION, "id": sheet.game.slug, "fields": fields}


def read_arriving(record: Any, game: str, site: Site) -> Character:
    """A character of a game that the site lacks may be opened as one of this game."""
    try:
        check_character(record)
    except RollerError as error:
        raise RollerError(f"The character in this link cannot be read. {error} Ask for a new link.") from None
    if record["game"] != game and record["game"] in site.games.slugs:
        raise RollerError(f"This character is for {site.games.game(record['game']).title}. Open it on that play page.")
    return site.games.sheet(game).character(record["id"], record["fields"])

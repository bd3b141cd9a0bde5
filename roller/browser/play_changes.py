"""Works out every change to a character or a scene. JavaScript sends the stored records, and stores what comes back."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any, Literal, Required

from roller.browser.requests import FieldsError, RollReply, RollUnderWay, Site, at_table
from roller.errors import RollerError, unknown
from roller.mechanics.dice_source import Result
from roller.mechanics.inputs import Values, Words
from roller.mechanics.tabletop import Tabletop
from roller.play.board import Board, Sheet, Tile, Turn
from roller.play.changes import edit, in_scene, undo_for, undone
from roller.play.character import COPY_OF, Character, Row, new_id
from roller.play.character_records import check_character, check_fields, check_rows
from roller.play.opening import open_board
from roller.play.records import VERSION, CharacterRecord, LogEntry, SceneRecord, Undo, check_shape, log_entry
from roller.play.scene import row_from, split
from roller.views.markup import h
from roller.views.sheet_fields import value_text
from roller.views.text import verdict_text
from roller.views.turn import change_html, turn_html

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


class _Change:
    """One request's character with the scene laid over it, and how both stood before."""

    def __init__(self, request: ChangeRequest, site: Site) -> None:
        self.request, self.site = request, site
        self.sheet = site.games.sheet(request.get("game") or request["undo"]["game"])
        self.record = record = request.get("character")
        self.scene = read_scene(request.get("scene"))
        self.for_scene = bool(request.get("for_scene"))
        if record:
            check_character(record)
            self.character = in_scene(self.sheet, record["id"], record["fields"], self.scene)
        elif self.for_scene or request["action"] not in ("move", "add", "edit", "remove", "delete"):
            self.character = self.sheet.character(request.get("id") or "", self.scene)
        else:
            own, props = split(self.sheet, self.sheet.sample)
            self.character = self.sheet.character(new_id(), own | (self.scene if request.get("scene") else props))
        self.before = self.character.stored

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
        entry = log_entry(self.character.name if undo["character"] else "", what, undo=undo, game=undo["game"])
        if amended := self.request.get("amends"):
            entry["id"] = amended["id"]
        return {"entry": entry, "html": change_html(entry)}

    def done(self, what: str) -> ChangeReply:
        return self.stored() | self.logged(what, self.undo())

    def existing(self, path: str) -> str:
        if not any(f"{known}/".startswith(f"{path}/") for known in self.character.fields):
            raise RollerError("That row has been removed, perhaps in another tab. Add it again.")
        return path


def change(request: ChangeRequest, site: Site) -> ChangeReply:
    if request["action"] not in _ACTIONS:
        raise unknown("action", request["action"], _ACTIONS)
    return _ACTIONS[request["action"]](_Change(request, site))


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


def _undo(it: _Change) -> ChangeReply:
    undo = it.request["undo"]
    current = it.before
    if not it.record:
        current = split(it.sheet, current)[1]
        if undo["character"] and undo["changes"].get("name", [None, ""])[1] is not None:
            raise RollerError("That character has been deleted. Undo the deletion first.")
    it.become(undone(it.sheet, current, it.character.old_paths, undo), undo["character"])
    return it.stored() | {"html": h("p.r-question", "Undone.")}


def _new(it: _Change) -> ChangeReply:
    it.become({"name": "New character", **it.scene}, new_id())
    return it.stored()


def _delete(it: _Change) -> ChangeReply:
    own, _ = split(it.sheet, it.before)
    reply = it.stored() | it.logged(f"Deleted {it.character.name}", undo_for(it.sheet, it.character.id, own, {}))
    reply.pop("save", None)
    return reply | {"remove": it.character.id}


def _add(it: _Change) -> ChangeReply:
    key, lists = it.request["group"], it.character.lists
    if key not in lists:
        raise unknown("list", key, lists)
    row = it.character.add(key)
    return it.done(f"Added a row to {lists[key].title}") | {"added": row.key}


def _remove(it: _Change) -> ChangeReply:
    path = it.existing(it.request["path"])
    Row(it.character, path).remove()
    item = it.character.lists[path.partition("/")[0]].item
    return it.done(f"Removed {item} {it.before.get(f'{path}/name', '')}".strip())


def _edit(it: _Change) -> ChangeReply:
    """Each keystroke starts again from how things stood before the first, so a refused 150 leaves no 15 behind."""
    amended = it.request.pop("amends", None)
    if amended and amended["undo"]:
        with suppress(RollerError):  # something else has changed it since, so this is a new edit
            it.become(undone(it.sheet, it.before, {}, amended["undo"]))
            it.before, it.request["amends"] = it.character.stored, amended
    dropped: ChangeReply = {"forget": amended["id"]} if amended and "amends" in it.request else {}
    character, path = it.character, it.existing(it.request["path"])
    spec, was = character.spec(path), value_text(character, path)
    try:
        edit(character, path, it.request["value"])
    except RollerError as error:
        return (it.stored() | dropped if dropped else {}) | {"errors": {path: str(error)}}
    owner = it.before.get(f"{path.rpartition('/')[0]}/name") if "/" in path else None
    label = f"{owner}, {spec.label}" if owner and not isinstance(spec, Words) else spec.label
    now = value_text(character, path)
    what = f"{label}: {now[:40] or 'cleared'}" if isinstance(spec, Words) else f"{label}: {was} → {now}"
    reply = it.done(f"{label} edited" if len(now) > 40 or "\n" in now else what)
    return reply if "entry" in reply else reply | dropped


def _receive(it: _Change) -> ChangeReply:
    arriving = read_arriving(it.request["arriving"], it.sheet.game.slug, it.site)
    replacing = it.request["action"] == "replace" and it.record and it.record["game"] == arriving.game
    identity = new_id() if it.request.get("taken") and not replacing else arriving.id
    name, scene = it.character.name, split(it.sheet, it.before)[1] if replacing else it.scene
    origin = {COPY_OF: arriving.id} if it.request["arriving"]["game"] != arriving.game else {}
    it.character = in_scene(it.sheet, identity, it.request["arriving"]["fields"] | origin, scene)
    if replacing:
        return {"html": h("p.r-question", f"{name} is already up to date.")} | it.done(f"Updated {name} from a link")
    it.record = None
    return it.stored() | {"html": h("p.r-question", f"Added {arriving.name}.")}


def _scene(it: _Change) -> ChangeReply:
    """Takes the scene that a GM link carries, in place of this device's."""
    try:
        _, fields = split(it.sheet, read_scene(it.request["arriving"]))
        check_rows(fields)
    except RollerError as error:
        raise RollerError(f"The scene in this link cannot be read. {error} Ask for a new link.") from None
    it.become(fields)
    titles = " and ".join(group.title for group in it.sheet.groups if group.scene)
    scene = scene_record(it.sheet, split(it.sheet, it.character.stored)[1])  # even an empty one displaces the sample's
    return it.done(f"{titles} set by the GM's link") | {"scene": scene}


def _move(it: _Change) -> ChangeReply:
    request, character = it.request, it.character
    board = open_board(it.sheet, character, request["settings"], it.site.rulings)
    if board.errors:
        raise FieldsError(board.errors)
    handed_over = None if "version" in request else board.moves.get(row_from(character.id, request["move"]))
    if not (tile := handed_over or board.moves.get(request["move"])):
        raise RollerError("That is no longer on the sheet. Pick something that is.")
    if tile.barred:
        raise RollerError(tile.barred)
    specs = {name: spec for name, (spec, _) in board.settings.items()}
    # A number that may be left empty stands in for dice, and like typed dice it is good for one roll.
    once = [name for name, spec in specs.items() if getattr(spec, "optional", False) and request["settings"].get(name)]
    turns = []

    def play(table: Tabletop) -> ChangeReply:
        turns.append(turn := Turn(table))
        tile.move(turn)
        table.faces.check_all_used()
        mechanic, result = turn.verdict or (None, Result(None, None))
        outcome, value = result.outcome, result.value
        dice = [die for step in table.steps for die in step.dice]
        verdict = verdict_text(mechanic, outcome, value, result.also) if mechanic else ""
        used_up = [*turn.resets, *once]
        settings = {name: typed for name, typed in request["settings"].items() if name not in used_up}
        again = {"op": "change", "action": "move", "version": VERSION, "id": character.id, "game": character.game}
        entry = log_entry(
            character.name,
            tile.what,
            " · ".join(filter(None, (turn.news, verdict))),
            table.steps,
            dice,
            again=again | {"move": tile.key, "settings": settings} if dice else None,
            undo=it.undo(),
            game=character.game,
            typed=table.faces.typed,
            against=_against(board, tile, used_up),
        )
        reply: ChangeReply = {"html": turn_html(board, turn, entry), "outcome": outcome, "value": value, "entry": entry}
        return it.stored() | reply | {"resets": used_up, "offers": turn.offers}

    reply = at_table(request, play)
    if "waiting" in reply:
        it.become(it.before)  # the sample is stored now, so that the question belongs to a character
        reply |= it.stored() | {"thrown": any(step.dice for step in turns[-1].table.steps)}
    return reply


def _against(board: Board, tile: Tile, used_up: Sequence[str]) -> str:
    """The settings that Roll again would use, in words: the GM's, and any other that was changed."""
    values = tile.odds.values if tile.odds else {}
    said = []
    for name, (spec, typed) in board.settings.items():
        value = spec.parse(typed)
        is_used = name not in used_up and value is not None and values.get(name.rstrip("-")) == value
        if is_used and (spec.challenge or value != spec.default_for(board.in_force)):
            said.append(f"{spec.label} {spec.show(value)}")
    return ", ".join(said)


_ACTIONS: dict[Action, Callable[[_Change], ChangeReply]] = {
    "undo": _undo,
    "new": _new,
    "keep": _receive,
    "replace": _receive,
    "move": _move,
    "delete": _delete,
    "add": _add,
    "edit": _edit,
    "remove": _remove,
    "scene": _scene,
}

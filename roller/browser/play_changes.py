"""Works out every change to a character or a scene, from the stored records. JavaScript stores what comes back."""

from collections.abc import Callable
from contextlib import suppress

from roller.browser.play_move import play_move
from roller.browser.play_requests import (
    Action,
    Change,
    ChangeReply,
    ChangeRequest,
    read_arriving,
    read_scene,
    scene_record,
)
from roller.browser.requests import Site
from roller.errors import RollerError, unknown
from roller.play.changes import edit, in_scene, undo_for, undone
from roller.play.character import COPY_OF, Row
from roller.play.character_records import check_rows
from roller.play.fields import Passage
from roller.play.records import new_id
from roller.play.scene import split
from roller.views.markup import h
from roller.views.sheet_fields import value_text
from roller.views.turn import edit_text


def change(request: ChangeRequest, site: Site) -> ChangeReply:
    if request["action"] not in _ACTIONS:
        raise unknown("action", request["action"], _ACTIONS)
    return _ACTIONS[request["action"]](Change(request, site))


def _undo(it: Change) -> ChangeReply:
    undo = it.request["undo"]
    current = it.before
    if not it.record:
        current = split(it.sheet, current)[1]
        if undo["character"] and undo["changes"].get("name", [None, ""])[1] is not None:
            raise RollerError("That character has been deleted. Undo the deletion first.")
    it.become(undone(it.sheet, current, it.character.old_paths, undo), undo["character"])
    return it.stored() | {"html": h("p.r-question", "Undone.")}


def _new(it: Change) -> ChangeReply:
    it.become({"name": "New character", **it.scene}, new_id())
    return it.stored()


def _delete(it: Change) -> ChangeReply:
    own, _ = split(it.sheet, it.before)
    reply = it.stored() | it.logged(f"Deleted {it.character.name}", undo_for(it.sheet, it.character.id, own, {}))
    reply.pop("save", None)
    return reply | {"remove": it.character.id}


def _add(it: Change) -> ChangeReply:
    key, lists = it.request["group"], it.character.lists
    if key not in lists:
        raise unknown("list", key, lists)
    row = it.character.add(key)
    return it.done(f"Added to {lists[key].title}") | {"added": row.key}


def _remove(it: Change) -> ChangeReply:
    path = it.existing(it.request["path"])
    Row(it.character, path).remove()
    item = it.character.lists[path.partition("/")[0]].item
    return it.done(f"Removed {item} {it.before.get(f'{path}/name', '')}".strip())


def _edit(it: Change) -> ChangeReply:
    """Each keystroke starts again from how things stood before the first, so a refused 150 leaves no 15 behind."""
    amended = it.request.get("amends")
    if amended and amended["undo"]:
        with suppress(RollerError):  # something else has changed it since, so this is a new edit
            it.become(undone(it.sheet, it.before, {}, amended["undo"]))
            it.before, it.entry_id = it.character.stored, amended["id"]
    dropped: ChangeReply = {"forget": it.entry_id} if it.entry_id else {}
    character, path = it.character, it.existing(it.request["path"])
    was = value_text(character, path)
    try:
        edit(character, path, it.request["value"])
    except RollerError as error:
        goes_back = dropped and not isinstance(character.spec(path), Passage)  # notes keep as much as fitted
        return (it.stored() | dropped if goes_back else {}) | {"errors": {path: str(error)}}
    reply = it.done(edit_text(character, path, was))
    return reply if "entry" in reply else reply | dropped


def _receive(it: Change) -> ChangeReply:
    arriving = read_arriving(it.request["arriving"], it.sheet.game.slug, it.site)
    replacing = it.request["action"] == "replace" and it.record and it.record["game"] == arriving.game
    identity = new_id() if it.request.get("taken") and not replacing else arriving.id
    name, scene = it.character.name, split(it.sheet, it.before)[1] if replacing else it.scene
    origin = {COPY_OF: arriving.id} if it.request["arriving"]["game"] != arriving.game else {}
    # Under the link's own id, any rows that it hands to the scene are those that its namesake has handed over.
    it.become(in_scene(it.sheet, arriving.id, it.request["arriving"]["fields"] | origin, scene).stored, identity)
    if replacing:
        return {"html": h("p.r-question", f"{name} is already up to date.")} | it.done(f"Updated {name} from a link")
    it.record = None
    return it.stored() | {"html": h("p.r-question", f"Added {arriving.name}.")}


def _scene(it: Change) -> ChangeReply:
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


_ACTIONS: dict[Action, Callable[[Change], ChangeReply]] = {
    "undo": _undo,
    "new": _new,
    "keep": _receive,
    "replace": _receive,
    "move": play_move,
    "delete": _delete,
    "add": _add,
    "edit": _edit,
    "remove": _remove,
    "scene": _scene,
}

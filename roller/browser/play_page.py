"""Answers for the play pages. JavaScript sends stored records, and stores what comes back."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, Literal, Required, TypedDict

from roller.browser.requests import (
    FieldsError,
    Operations,
    RollReply,
    RollUnderWay,
    Site,
    at_table,
    phone_budget,
    read_fields,
)
from roller.errors import RollerError, unknown
from roller.mechanics.inputs import Values
from roller.mechanics.tabletop import Tabletop
from roller.play.board import Board, Turn
from roller.play.changes import new_character, undo_for, undone
from roller.play.character import Character, Row, new_id
from roller.play.character_records import character_record, read_character
from roller.play.records import CharacterRecord, Undo, log_entry
from roller.views.markup import h, join
from roller.views.roll import steps_html, verdict_html
from roller.views.sheet import follow_ups_html, offer_html, sheet_parts, undo_button
from roller.views.text import verdict_text

Action = Literal["undo", "new", "keep", "replace", "move", "delete", "add", "edit", "remove"]


class SheetRequest(TypedDict):
    game: str
    characters: list[CharacterRecord]
    selected: str
    settings: dict[str, str]
    rules: str


class SheetReply(TypedDict):
    parts: dict[str, str]
    character: CharacterRecord
    stored: bool
    unreadable: int
    errors: dict[str, str]


class OfferRequest(TypedDict, total=False):
    """`arriving` is whatever a link carried, and `character` the stored one with the same id."""

    game: str
    arriving: Any
    character: CharacterRecord | None


class OfferReply(TypedDict):
    html: str


class ChangeRequest(OfferRequest, RollUnderWay, total=False):
    """With no `character`, the change starts from the game's sample. Each action reads only the fields it needs."""

    action: Required[Action]
    id: str | None
    taken: bool
    move: str
    settings: dict[str, str]
    group: str
    path: str
    value: str
    undo: Undo


class ChangeReply(RollReply, total=False):
    """`save` is a character to store, and `remove` the id of one to forget."""

    save: CharacterRecord
    remove: str
    added: str
    resets: list[str]


def sheet(request: SheetRequest, site: Site) -> SheetReply:
    """The sample stands in while there are no characters. It is stored once something is done with it."""
    design = site.games.sheet(request["game"])
    stored = []
    for record in request["characters"]:
        with suppress(RollerError):  # it stays in storage, and is counted below
            stored.append(read_character(site.games, record))
    characters = stored or [new_character(design)]
    character = next((each for each in characters if each.id == request["selected"]), characters[0])
    with phone_budget():
        board = Board(design, character, request["settings"], site.rulings)
        parts = sheet_parts(design, board, characters, request["rules"])
    return {
        "parts": dict(parts),
        "character": character_record(character),
        "stored": bool(stored),
        "unreadable": len(request["characters"]) - len(stored),
        "errors": board.errors,
    }


def offer(request: OfferRequest, site: Site) -> OfferReply:
    namesake = read_character(site.games, request["character"]) if request["character"] else None
    return {"html": offer_html(_arriving(request, site), namesake)}


def change(request: ChangeRequest, site: Site) -> ChangeReply:
    if request["action"] not in _ACTIONS:
        raise unknown("action", request["action"], _ACTIONS)
    return _ACTIONS[request["action"]](request, site)


def _character(request: ChangeRequest, site: Site) -> Character:
    record = request["character"]
    return read_character(site.games, record) if record else new_character(site.games.sheet(request["game"]))


def _undo(request: ChangeRequest, site: Site) -> ChangeReply:
    character = undone(site.games, request["character"], request["undo"])
    return {"save": character_record(character), "html": h("p.r-caption", "Undone.")}


def _new(request: ChangeRequest, site: Site) -> ChangeReply:
    return {"save": character_record(new_character(site.games.sheet(request["game"]), {"name": "New character"}))}


def _delete(request: ChangeRequest, site: Site) -> ChangeReply:
    character = _character(request, site)
    return {**_undoable(character, f"Deleted {character.name}", character.fields, {}), "remove": character.id}


def _add(request: ChangeRequest, site: Site) -> ChangeReply:
    character = _character(request, site)
    return {"added": character.add(request["group"]).key, "save": character_record(character)}


def _edit(request: ChangeRequest, site: Site) -> ChangeReply:
    character = _character(request, site)
    path = _still_there(character, request["path"])
    character[path] = read_fields({path: character.spec(path)}, {path: request["value"]})[path]
    return {"save": character_record(character)}


def _remove(request: ChangeRequest, site: Site) -> ChangeReply:
    character = _character(request, site)
    path, before = _still_there(character, request["path"]), dict(character.fields)
    Row(character, path).remove()
    what = f"Removed {character.lists[path.partition('/')[0]].item} {before.get(f'{path}/name', '')}".strip()
    return {**_undoable(character, what, before, character.fields), "save": character_record(character)}


def _still_there(character: Character, path: str) -> str:
    if not any(f"{known}/".startswith(f"{path}/") for known in character.fields):
        raise RollerError("That row has been removed, perhaps in another tab. Add it again.")
    return path


def _move(request: ChangeRequest, site: Site) -> ChangeReply:
    character = _character(request, site)
    before = dict(character.fields)
    board = Board(site.games.sheet(character.game), character, request["settings"], site.rulings)
    if board.errors:
        raise FieldsError(board.errors)
    if not (tile := board.moves.get(request["move"])):
        raise RollerError("That is no longer on the sheet. Pick something that is.")
    again = {"op": "change", "id": character.id, "action": "move", "game": character.game}
    repeat = {**again, "move": request["move"], "settings": request["settings"]}

    def play(table: Tabletop) -> ChangeReply:
        turn = Turn(table)
        tile.move(turn)
        table.faces.check_all_used()
        mechanic, (outcome, value) = turn.verdict or (None, (None, None))
        dice = [die for step in table.steps for die in step.dice]
        undo = undo_for(character, before, character.fields)
        verdict = verdict_text(mechanic, outcome, value) if mechanic else ""
        entry = log_entry(
            character.name, tile.what, verdict, table.steps, dice, again=repeat if dice else None, undo=undo
        )
        html = join(
            h("p.r-caption", h("bdi", character.name), " · ", h("bdi", tile.what)),
            verdict_html(mechanic, outcome, value) if mechanic else None,
            steps_html(table.steps),
            follow_ups_html(board, turn.offers, undo=entry["id"] if undo else None),
        )
        saved = character_record(character)
        return {"html": html, "outcome": outcome, "value": value, "entry": entry, "resets": turn.resets, "save": saved}

    return at_table(request, play)


def _arriving(request: OfferRequest, site: Site) -> Character:
    try:
        character = read_character(site.games, request["arriving"])
    except RollerError as error:
        raise RollerError(f"The character in this link cannot be read. {error} Ask for a new link.") from None
    if character.game != request["game"]:
        raise RollerError(f"This character is for {site.games.game(character.game).title}. Open it on that play page.")
    return character


def _receive(request: ChangeRequest, site: Site) -> ChangeReply:
    arriving = _arriving(request, site)
    reply: ChangeReply = {}
    if request["action"] == "replace" and request["character"]:
        mine = _character(request, site)
        reply = _undoable(arriving, f"Replaced {mine.name} from a link", mine.fields, arriving.fields)
    elif request["taken"]:
        arriving.id = new_id()
    return {**reply, "save": character_record(arriving)}


def _undoable(character: Character, what: str, before: Values, after: Values) -> ChangeReply:
    entry = log_entry(character.name, what, undo=undo_for(character, before, after))
    undo = h("div.r-options", undo_button(entry["id"])) if entry["undo"] else None
    return {"entry": entry, "html": join(h("p.r-question", what), undo)}


_ACTIONS: dict[Action, Callable[[ChangeRequest, Site], ChangeReply]] = {
    "undo": _undo,
    "new": _new,
    "keep": _receive,
    "replace": _receive,
    "move": _move,
    "delete": _delete,
    "add": _add,
    "edit": _edit,
    "remove": _remove,
}
OPERATIONS: Operations = {"sheet": sheet, "offer": offer, "change": change}

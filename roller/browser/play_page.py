"""Answers for the play pages, and for export and import. JavaScript sends stored records and stores what comes back."""

from contextlib import suppress

from roller.browser.requests import FieldsError, Reply, Request, at_table, phone_budget, read_fields
from roller.errors import RollerError
from roller.mechanics.numbers import counted
from roller.mechanics.table import Table
from roller.play.backup import export, records_to_add
from roller.play.board import Board, Turn
from roller.play.changes import new_character, undo_for, undone
from roller.play.character import Character, Row, new_id
from roller.play.records import character_record, log_entry, read_character
from roller.play.sheets import sheet_for
from roller.views.markup import h, join
from roller.views.roll import steps_html, verdict_html
from roller.views.sheet import follow_ups_html, offer_html, sheet_parts, undo_button
from roller.views.text import verdict_text


def sheet(request: Request) -> Reply:
    """The sample stands in while there are no characters. It is stored once something is done with it."""
    design = sheet_for(request["game"])
    stored = []
    for record in request["characters"]:
        with suppress(RollerError):  # it stays in storage, and is counted below
            stored.append(read_character(record))
    characters = stored or [new_character(request["game"])]
    character = next((each for each in characters if each.id == request["selected"]), characters[0])
    with phone_budget():
        board = Board(design, character, request["settings"], request["rulings"])
        parts = sheet_parts(design, board, characters, request["rules"])
    return {
        "parts": parts,
        "character": character_record(character),
        "stored": bool(stored),
        "unreadable": len(request["characters"]) - len(stored),
        "errors": board.errors,
    }


def change(request: Request) -> Reply:
    """Replies with `save`, a character to store, or `remove`, an id to forget; and often a log `entry`."""
    action, record = request["action"], request["character"]
    if action == "undo":
        return {"save": character_record(undone(record, request["undo"])), "html": h("p.r-caption", "Undone.")}
    if action == "new":
        return {"save": character_record(new_character(request["game"], {"name": "New character"}))}
    if action in ("keep", "replace"):
        return _receive(request)
    character = read_character(record) if record else new_character(request["game"])
    if action == "move":
        return at_table(request, lambda table: _move(request, character, table))
    before = dict(character.fields)
    if action == "delete":
        return {"remove": character.id} | _undoable(character, f"Deleted {character.name}", before, {})
    reply: Reply = {}
    path = request.get("path", "")
    if action == "add":
        reply["added"] = character.add(request["group"]).key
    elif not any(f"{known}/".startswith(f"{path}/") for known in before):
        raise RollerError("That row has been removed, perhaps in another tab. Add it again.")
    elif action == "edit":
        character[path] = read_fields({path: character.spec(path)}, {path: request["value"]})[path]
    else:
        Row(character, path).remove()
        item = character.lists[path.partition("/")[0]].item
        reply = _undoable(
            character, f"Removed {item} {before.get(f'{path}/name', '')}".strip(), before, character.fields
        )
    return reply | {"save": character_record(character)}


def offer(request: Request) -> Reply:
    arriving = _arriving(request)
    return {"html": offer_html(arriving, read_character(request["character"]) if request["character"] else None)}


def backup(request: Request) -> Reply:
    return {"file": export(request["readable"], request["unreadable"])}


def restore(request: Request) -> Reply:
    records = records_to_add(request["file"], request["readable"], request["unreadable"])
    characters, entries = (sum(key.startswith(kind) for key in records) for kind in ("character:", "log:"))
    summary = f"Imported {counted(characters, 'character')} and {counted(entries, 'log entry', 'log entries')}."
    return {"records": records, "html": h("p.r-question", summary, " Nothing was replaced.")}


def _move(request: Request, character: Character, table: Table) -> Reply:
    before = dict(character.fields)
    board = Board(sheet_for(character.game), character, request["settings"], request["rulings"])
    if board.errors:
        raise FieldsError(board.errors)
    if not (tile := board.moves.get(request["move"])):
        raise RollerError("That is no longer on the sheet. Pick something that is.")
    turn = Turn(table)
    tile.move(turn)
    table.faces.check_all_used()
    mechanic, (outcome, value) = turn.verdict or (None, (None, None))
    dice = [die for step in table.steps for die in step.dice]
    again = {"op": "change", "id": character.id} | {key: request[key] for key in ("action", "game", "move", "settings")}
    undo = undo_for(character, before, character.fields)
    verdict = verdict_text(mechanic, outcome, value) if mechanic else ""
    entry = log_entry(character.name, tile.what, verdict, table.steps, dice, again=again if dice else None, undo=undo)
    html = join(
        h("p.r-caption", h("bdi", character.name), " · ", h("bdi", tile.what)),
        verdict_html(mechanic, outcome, value) if mechanic else None,
        steps_html(table.steps),
        follow_ups_html(board, turn.offers, undo=entry["id"] if undo else None),
    )
    reply = {"html": html, "outcome": outcome, "value": value, "entry": entry, "resets": turn.resets}
    return reply | {"save": character_record(character)}


def _arriving(request: Request) -> Character:
    try:
        character = read_character(request["arriving"])
    except RollerError as error:
        raise RollerError(f"The character in this link cannot be read. {error} Ask for a new link.") from None
    if character.game != request["game"]:
        raise RollerError(f"This character is for {sheet_for(character.game).game.title}. Open it on that play page.")
    return character


def _receive(request: Request) -> Reply:
    arriving, reply = _arriving(request), {}
    if request["action"] == "replace" and request["character"]:
        mine = read_character(request["character"])
        reply = _undoable(arriving, f"Replaced {mine.name} from a link", mine.fields, arriving.fields)
    elif request["taken"]:
        arriving.id = new_id()
    return reply | {"save": character_record(arriving)}


def _undoable(character: Character, what: str, before: Request, after: Request) -> Reply:
    entry = log_entry(character.name, what, undo=undo_for(character, before, after))
    undo = h("div.r-options", undo_button(entry["id"])) if entry["undo"] else None
    return {"entry": entry, "html": join(h("p.r-question", what), undo)}

"""Every change to a game in play that needs no dice from the player. moves.py has those that do."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, Literal, Required, TypedDict

from roller.errors import RollerError, join_names, unknown_name_error
from roller.mechanics.faces import FaceSource
from roller.mechanics.tabletop import Tabletop
from roller.play.board import Sheet
from roller.play.character import COPY_OF, BookEntry, Row, changes_between
from roller.play.edits import edit
from roller.play.fields import Passage
from roller.play.fight.proposals import apply_proposal, mark_answered, waiting_for
from roller.play.fight.turn_order import fallen
from roller.play.limits import TURN_FIELD
from roller.play.migrations import move_to_scene
from roller.play.private_fields import PRIVATE_CHANGE, private_fields
from roller.play.records import CharacterRecord, Guest, LogEntry, Proposal, SceneRecord, Undo, log_entry, new_id
from roller.play.rows import add_from_book, finish_row
from roller.play.scene import OFF_SCREEN, ROUND, TURN_SCORE, split_by_owner
from roller.play.state import PlayState, StateChanges
from roller.play.undo import revert_values, undo_change
from roller.play.wording import edit_text, row_name, value_text

_Rolling = Literal["move", "roll"]
_OnCharacters = Literal["new", "delete", "keep", "replace", "hand-over"]
_OnTheScreen = Literal["turn", "start-fight", "end-fight", "remove-fallen", "cards"]
Action = Literal[_Rolling, _OnCharacters, _OnTheScreen, "undo", "add", "edit", "remove", "scene", "accept", "dismiss"]
_ON_THE_SAMPLE = ("move", "add", "edit", "remove", "delete")


class Command(TypedDict, total=False):
    """Something to do, with the stored records that it is done to. Each action reads only the fields it needs.

    With no `character` it starts from the game's sample, unless it is `for_scene` alone. `arriving` is what a link
    carried, `taken` says that its id is in use, and `amends` is the entry of an edit that is still being typed.
    `count` is how many rows to make `from_book`.

    A move may be aimed at a live table's `guests` or at the device's `characters`, and `set_by_gm` has the GM's
    settings there. `proposals` are all that are on offer, and `proposal` is the id of the one to answer.

    Only the page reads `secret`, which it sets when a secret roll is made again.
    """

    action: Required[Action]
    game: str
    id: str | None
    character: CharacterRecord | None
    others: list[CharacterRecord]
    scene: SceneRecord | None
    for_scene: bool
    taken: bool
    arriving: Any
    move: str
    settings: dict[str, str]
    group: str
    from_book: BookEntry
    count: int
    path: str
    value: str
    amends: LogEntry | None
    undo: Undo
    turn: list[Any]
    guests: list[Guest]
    characters: list[CharacterRecord]
    set_by_gm: dict[str, str]
    proposals: list[Proposal]
    proposal: str
    secret: bool


def load_state(sheet: Sheet, command: Command) -> PlayState:
    """Load the state that a command acts on."""
    record = command.get("character")
    scene = command.get("scene")
    if not record and not command.get("for_scene") and command["action"] in _ON_THE_SAMPLE:
        return PlayState.of_sample(sheet, scene)
    return PlayState(sheet, record, scene, command.get("others", []))


def run_command(state: PlayState, command: Command) -> StateChanges:
    """Run a command, and return what to store."""
    if command["action"] not in _COMMANDS:
        raise unknown_name_error("action", command["action"], _COMMANDS)
    return _COMMANDS[command["action"]](state, command)


def _undo(state: PlayState, command: Command) -> StateChanges:
    news = "Undone."
    if names := command["undo"].get("proposed_to"):
        news += f" If the change to {join_names(map(str, names))} was accepted already, undo that on the sheet too."
    return {**undo_change(state, command["undo"]), "news": news}


def _new(state: PlayState, _: Command) -> StateChanges:
    state.load_new_character()
    return state.changed()


def _delete(state: PlayState, _: Command) -> StateChanges:
    own = split_by_owner(state.sheet, state.before)[0] | state.leftovers
    undo: Undo = {"character": state.character.id, "game": state.character.game, "changes": changes_between(own, {})}
    done: StateChanges = {
        **state.changed_with_entry(f"Deleted {state.character.name}", undo),
        "remove": state.character.id,
    }
    done.pop("save", None)
    return done


def _receive(state: PlayState, command: Command) -> StateChanges:
    """Add or update a character from a link. One of a game that the site lacks may be opened as one of this game."""
    arriving = command["arriving"]
    game = state.character.game
    name = state.character.name
    replaces = command["action"] == "replace" and state.record and state.record["game"] == game
    origin = {COPY_OF: arriving["id"]} if arriving["game"] != game else {}
    identity = new_id() if command.get("taken") and not replaces else arriving["id"]
    state.load_character(identity, arriving["fields"] | origin)
    state.character.kept.pop(OFF_SCREEN + state.character.id, None)
    if replaces:
        return {"news": f"{name} is already up to date.", **state.changed_with_entry(f"Updated {name} from a link")}
    state.record = None
    return {**state.changed(), "news": f"Added {state.character.name}."}


def _add(state: PlayState, command: Command) -> StateChanges:
    key = command["group"]
    character = state.character
    table = Tabletop(FaceSource())
    if key not in character.lists:
        raise unknown_name_error("list", key, character.lists)
    if "from_book" in command:
        entry, count = command["from_book"], max(1, command.get("count", 1))
        rows = [add_from_book(character, key, entry, state.sheet.rolls, table) for _ in range(count)]
        added = row_name(rows[0]) if count == 1 else f"{row_name(rows[0])} to {row_name(rows[-1])}"
        # A live table gets any log entry that has lines, so a list with private fields logs none.
        is_private = any(name.partition("/")[0] == key.lower() for name in private_fields(state.sheet))
        return state.changed_with_entry(f"Added {added}", lines=[] if is_private else table.steps)
    row = character.add(key)
    finish_row(row, (), state.sheet.rolls, table)
    return {**state.changed_with_entry(f"Added to {character.lists[key].title}", lines=table.steps), "added": row.key}


def _remove(state: PlayState, command: Command) -> StateChanges:
    """Remove one row or, given a list's key, all its rows."""
    character = state.character
    path = _existing(state, command["path"])
    group = character.lists[path.partition("/")[0]]
    rows = character.rows(path) or [Row(character, path)]
    names = ", ".join(map(row_name, rows))
    for row in rows:
        row.remove()
    name = state.before.get(f"{path}/name", "")
    changed = state.changed_with_entry(
        f"Cleared {group.title}" if path == group.key else f"Removed {group.item} {name}".strip()
    )
    if group.scene and character.id and "entry" in changed:  # the whole table loses them, so it is told by whom
        changed["entry"]["who"] = character.name
        changed["entry"]["lines"] = [f"Gone from the scene: {names[:250]}"]
    return changed


def _answer_proposal(state: PlayState, command: Command) -> StateChanges:
    """Accept or dismiss a proposal. Undo takes back an accepted change, and it is not offered again."""
    character = state.character
    proposals = command.get("proposals", [])
    proposal = next((each for each in waiting_for(character, proposals) if each["id"] == command["proposal"]), None)
    if not proposal:
        raise RollerError("That change has been answered already, or taken back.")
    is_accepted = command["action"] == "accept"
    lines = apply_proposal(character, proposal) if is_accepted else []
    changed_paths = {path.lower() for path in (*proposal["by"], *proposal["values"])}
    if lines and changed_paths.intersection(private_fields(state.sheet)):  # offered from an older copy of the sheet
        lines = [PRIVATE_CHANGE]
    what = f"{'Accepted' if is_accepted else 'Dismissed'} “{proposal['what']}”"
    entry = log_entry(character.name, what, "", lines or ["Nothing changes"], undo=state.undo(), game=character.game)
    mark_answered(character, proposal["id"], proposals)
    return {**state.changed(), "entry": entry}


def _edit(state: PlayState, command: Command) -> StateChanges:
    """Set a field to what was typed.

    Each keystroke starts again from how things stood before the first, so a refused 150 leaves no 15 behind.
    """
    amended = command.get("amends")
    replaced = ""  # the id of the log entry that this edit replaces
    if amended and amended["undo"]:
        with suppress(RollerError):  # something else has changed it since, so this is a new edit
            revert_values(state, amended["undo"])
            state.before = state.character.stored
            replaced = amended["id"]
    dropped: StateChanges = {"forget": replaced} if replaced else {}
    character = state.character
    path = _existing(state, command["path"])
    was = value_text(character, path)
    try:
        edit(character, path, command["value"])
    except RollerError as error:
        if dropped and not isinstance(character.spec(path), Passage):  # notes keep as much as fitted
            return {**state.changed(), **dropped, "errors": {path: str(error)}}
        return {"errors": {path: str(error)}}
    changed = state.changed_with_entry(edit_text(character, path, was))
    if "entry" not in changed:
        return {**changed, **dropped}
    changed["entry"]["id"] = replaced or changed["entry"]["id"]
    return changed


def _set_scene(state: PlayState, command: Command) -> StateChanges:
    """Replace the scene with that of a link or a file, once the player has said so."""
    state.replace_values(split_by_owner(state.sheet, command["arriving"]["fields"])[1])
    return {"scene": {}, "news": "The scene is already like that.", **state.changed_with_entry("Replaced the scene")}


def _hand_over(state: PlayState, _: Command) -> StateChanges:
    """Move a character's leftover values into the scene, after the sheet has made their fields the scene's."""
    brought = move_to_scene(state.sheet, state.character.id, state.leftovers)[1]
    state.replace_values(state.before | brought)
    state.leftovers = {}
    return {**state.changed(), "news": "Moved to the scene."}


def _turn(state: PlayState, command: Command) -> StateChanges:
    """Set whose turn it is, their score and the round."""
    _mark_turn(state, command["turn"])
    return state.changed()


def _start_fight(state: PlayState, command: Command) -> StateChanges:
    _mark_turn(state, command["turn"])
    return state.changed_with_entry("Started the fight")


def _end_fight(state: PlayState, _: Command) -> StateChanges:
    _mark_turn(state, [])
    return state.changed_with_entry("Ended the fight")


def _remove_fallen(state: PlayState, _: Command) -> StateChanges:
    rows = fallen(state.character)
    names = ", ".join(map(row_name, rows))
    for row in rows:
        row.remove()
    return {"news": "Nobody has fallen.", **state.changed_with_entry("Removed the fallen", lines=[names])}


def _mark_turn(state: PlayState, turn: list[Any]) -> None:
    """Store whose turn it is, their score and the round. With none, there is no fight."""
    marks = (TURN_FIELD, TURN_SCORE, ROUND)
    others = {path: value for path, value in state.before.items() if path not in marks}
    state.replace_values(others | dict(zip(marks, turn, strict=False)))


def _hide_or_restore_cards(state: PlayState, command: Command) -> StateChanges:
    """Take the card of the character at `path` off the GM's screen. With no path, bring all cards back."""
    if command.get("path"):
        state.character.kept[OFF_SCREEN + command["path"]] = True
        return state.changed_with_entry(f"Removed the card of {command['value']}")
    state.replace_values({path: value for path, value in state.before.items() if not path.startswith(OFF_SCREEN)})
    return state.changed()


def _existing(state: PlayState, path: str) -> str:
    """Return a path, or refuse one whose row has been removed."""
    if not any(f"{known}/".startswith(f"{path}/") for known in state.character.fields):
        raise RollerError("That row has been removed, perhaps by someone else. Add it again.")
    return path


_COMMANDS: dict[Action, Callable[[PlayState, Command], StateChanges]] = {
    "undo": _undo,
    "new": _new,
    "delete": _delete,
    "keep": _receive,
    "replace": _receive,
    "add": _add,
    "edit": _edit,
    "remove": _remove,
    "scene": _set_scene,
    "hand-over": _hand_over,
    "accept": _answer_proposal,
    "dismiss": _answer_proposal,
    "turn": _turn,
    "start-fight": _start_fight,
    "end-fight": _end_fight,
    "remove-fallen": _remove_fallen,
    "cards": _hide_or_restore_cards,
}

"""Undoes a logged change."""

from roller.errors import RollerError
from roller.play.limits import UNDO_MARK
from roller.play.migrations import migrate_changes
from roller.play.records import VERSION, Undo
from roller.play.scene import split_by_owner
from roller.play.state import PlayState, StateChanges

_CHANGED_SINCE = "The sheet has changed since then. Undo the later changes first, or edit it by hand."


def undo_change(state: PlayState, undo: Undo) -> StateChanges:
    """Undo a log entry, which may have created or deleted a character, and return what to store."""
    name_before, name_after = undo["changes"].get("name", ["", ""])
    if undo["character"] and name_after is None and not state.record:  # a deletion
        fields = {path: before for path, (before, _) in undo["changes"].items()}
        return {"save": {"version": VERSION, "id": undo["character"], "game": undo["game"], "fields": fields}}
    if undo["character"] and not state.record:
        raise RollerError("That character has been deleted. Undo the deletion first.")
    own_paths = state.record["fields"] if state.record else {}
    if name_before is None and any("/" in path and path not in undo["changes"] for path in own_paths):
        raise RollerError(_CHANGED_SINCE)
    revert_values(state, undo)
    if name_before is None:
        return {"remove": undo["character"]}
    changed = state.changed()
    for ends in changed.get("scene", {}).values():
        if len(ends) > 2:  # a number, which someone else's blow may be holding at the end of its range
            ends.append(UNDO_MARK)
    return changed


def revert_values(state: PlayState, undo: Undo) -> None:
    """Put back the values that a change replaced.

    Only the fields that the change touched go back, and only if nothing has touched them since.

    But others change the scene too, so a number there goes back by the difference. One that has reached an end of its
    range does not: a later change may have been cut short by it.
    """
    values = state.character.stored
    changes = migrate_changes(state.sheet, state.character, undo)
    shared = split_by_owner(state.sheet, changes)[1]
    for path, (before, after) in changes.items():
        now = values.get(path)
        ends = state.range_of(path) if path in shared else []
        if now == after:
            values[path] = before
        elif ends and all(isinstance(each, int | float) for each in (now, before, after)) and ends[0] < now < ends[1]:
            values[path] = max(ends[0], min(now + before - after, ends[1]))
        else:
            raise RollerError(_CHANGED_SINCE)
    state.replace_values({path: value for path, value in values.items() if value is not None})

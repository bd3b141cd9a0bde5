"""The state of one game in play: a character with the scene laid over it, and what is to be stored after a change."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any, TypedDict

from roller.errors import RollerError
from roller.mechanics.inputs import Numeric, Values
from roller.play.board import Sheet
from roller.play.character import Changes, Character, changes_between
from roller.play.migrations import initial_scene
from roller.play.private_fields import private_record
from roller.play.records import VERSION, CharacterRecord, LogEntry, Proposal, SceneRecord, Undo, log_entry, new_id
from roller.play.scene import split_by_owner


class StateChanges(TypedDict, total=False):
    """What to store after a command. `remove` is the id of a character to forget, and `forget` of a log entry.

    The `scene` is changed and never replaced, since others may be changing it too. Each path has its value before and
    after, and then a number's least and most: within those it moves by the difference, so that two hits both count.
    `migrated` are other characters that have been brought up to date. For the player there may be `news`, where there
    is no entry to show, a row that was `added` to fill in, or `errors` by field. `proposals` are for other
    characters' owners to accept.
    """

    save: CharacterRecord
    migrated: list[CharacterRecord]
    scene: dict[str, list[Any]]
    remove: str
    entry: LogEntry
    forget: str
    news: str
    added: str
    errors: dict[str, str]
    proposals: list[Proposal]


def character_in_scene(sheet: Sheet, identity: str, fields: Values, scene: Values) -> Character:
    """Return a character with the scene's values laid over its own."""
    return sheet.character(identity, split_by_owner(sheet, fields)[0] | split_by_owner(sheet, scene)[1])


class PlayState:
    """One character, or nobody, in the game's scene. A command changes `character`, and then asks what has `changed`.

    `others` are the device's other characters of the game, which matter only while it has no scene.
    """

    def __init__(
        self,
        sheet: Sheet,
        record: CharacterRecord | None,
        scene: SceneRecord | None,
        others: Sequence[CharacterRecord] = (),
    ) -> None:
        self.sheet = sheet
        self.record = record
        self._new_scene: dict[str, Any] = {}  # the values of a scene that is not stored yet
        migrated: list[CharacterRecord] = []  # the characters that those came from, now without them
        if scene:
            self.scene = scene["fields"]
        else:
            self._new_scene, migrated = initial_scene(sheet, [record, *others] if record else others)
            self.scene = self._new_scene
        identity = record["id"] if record else ""
        self._migrated = [each for each in migrated if each["id"] != identity]
        record = next((each for each in migrated if each["id"] == identity), record)
        self.load_character(identity, record["fields"] if record else {})
        self.before = self.character.stored
        self._scene_before = split_by_owner(sheet, self.before)[1]

    @classmethod
    def of_sample(cls, sheet: Sheet, scene: SceneRecord | None) -> "PlayState":
        """Start from the sample, as a new character. It brings its scene, unless there is one already."""
        own, sample_scene = split_by_owner(sheet, sheet.sample)
        state = cls(sheet, None, scene)
        if not scene:
            state.scene = state._new_scene = sample_scene
        state.load_character(new_id(), own)
        state.before = state.character.stored
        state._scene_before = split_by_owner(sheet, state.before)[1]
        return state

    def load_character(self, identity: str, fields: Values) -> None:
        """Load another character into the scene. Its `leftovers` are stored values of what is now the scene's."""
        self.leftovers = split_by_owner(self.sheet, fields)[1]
        self.character = character_in_scene(self.sheet, identity, fields, self.scene)

    def load_new_character(self) -> None:
        """Load a new character, with the rows that the sheet starts one with."""
        self.load_character(new_id(), {"name": "New character", **self.sheet.starting_rows()})

    def replace_values(self, fields: Values) -> None:
        """Replace all values, both the character's and the scene's."""
        self.character = self.sheet.character(self.character.id, fields)

    def changed(self) -> StateChanges:
        """Return what to store: only what differs, so that a plain roll writes and redraws nothing."""
        own, scene = split_by_owner(self.sheet, self.character.stored)
        own |= self.leftovers | private_record(self.sheet, self.character)
        changed: StateChanges = {"migrated": self._migrated} if self._migrated else {}
        if self.character.id and not (self.record and self.record["fields"] == own):
            changed["save"] = {"version": VERSION, "id": self.character.id, "game": self.character.game, "fields": own}
        changes = {
            path: self._scene_change(path, *ends) for path, ends in changes_between(self._scene_before, scene).items()
        }
        if changes or self._new_scene:
            changed["scene"] = changes | {path: [None, scene.get(path)] for path in self._new_scene}
        return changed

    def changes_on_opening(self) -> StateChanges:
        """Return what to store when a sheet is opened, before anything is played.

        A renamed field is saved under its new name, for the next rename to find.
        """
        stored = self.record["fields"] if self.record else {}
        own = split_by_owner(self.sheet, dict.fromkeys(self.character.new_paths.values()))[0]
        changed = self.changed() if self._new_scene or own.keys() - stored.keys() else {}
        if renamed := set(self.character.new_paths.values()) - own.keys() - self.scene.keys():
            changed["scene"] = changed.get("scene", {}) | {path: [None, self.before[path]] for path in renamed}
        return changed

    def undo(self) -> Undo | None:
        """Return what undoes everything since `before`, or None if nothing has changed."""
        return self.undo_of(changes_between(self.before, self.character.stored))

    def undo_of(self, changes: Changes) -> Undo | None:
        """Return what undoes these changes, or None if there are none."""
        own, scene = split_by_owner(self.sheet, changes)
        if not changes:
            return None
        undo: Undo = {"character": self.character.id if own else "", "game": self.character.game, "changes": own}
        if scene:
            undo["scene"] = scene
        return undo

    def changed_with_entry(self, what: str, undo: Undo | None = None, lines: Sequence[str] = ()) -> StateChanges:
        """Return what to store, with an entry for the log if anything has changed."""
        undo = undo or self.undo()
        if not undo:
            return self.changed()
        name = self.character.name
        says_who = not undo["character"] or f" {name} " in f" {what} "  # as "Deleted Ash" does
        return self.changed() | {
            "entry": log_entry("" if says_who else name, what, "", lines, undo=undo, game=undo["game"])
        }

    def range_of(self, path: str) -> list[Any]:
        """Return a number's least and most, under any of its names, or nothing for another kind of field."""
        path = self.character.new_paths.get(path, path)
        spec = self.character.find(path)
        if isinstance(spec, Numeric) and path in self.character.fields:
            with suppress(RollerError):  # its limit cannot be worked out
                return [spec.low, self.character.limit(path)]
        return []

    def _scene_change(self, path: str, before: object, after: object) -> list[Any]:
        """Return one change to the scene: the value before and after, and then a number's range."""
        if before is None or after is None:
            return [before, after]
        return [before, after, *self.range_of(path)]

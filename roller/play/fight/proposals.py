"""Changes that a move offers to another player's character, which only its owner can accept.

The ids of the answered ones are stored in the character. So a change and the record that it was made are one write,
and whoever is sent the sheet can tell which proposals it already includes.
"""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Any

from roller.errors import RollerError
from roller.mechanics.inputs import Numeric, Values, Words
from roller.mechanics.numbers import signed
from roller.play.character import Character, Group
from roller.play.limits import ANSWERED_FIELD
from roller.play.records import LogEntry, Proposal
from roller.play.renames import EarlierNames


class OtherCharacter(Character):
    """A copy of someone else's character, for a move to aim at. It notes what the move writes to it.

    A number that is `put` is noted as a difference, and any other value as it is.
    """

    def __init__(
        self, identity: str, game: str, groups: Sequence[Group], fields: Values, was: EarlierNames | None = None
    ) -> None:
        super().__init__(identity, game, groups, fields, was)
        self.by: dict[str, float] = {}
        self.values: dict[str, Any] = {}

    def __setitem__(self, path: str, value: object) -> None:
        super().__setitem__(path, value)
        self.by.pop(path, None)
        self.values[path] = self.fields[path]

    def put(self, path: str, value: Any) -> None:
        if path in self.values or not isinstance(self.spec(path), Numeric):
            super().put(path, value)
            return
        difference = self.by.get(path, 0) + value - self[path]  # in full, even where the range cuts it short
        super().put(path, value)
        self.values.pop(path, None)
        self.by[path] = difference if isinstance(difference, int) else float(difference)

    def expect(self, proposals: Iterable[Proposal]) -> None:
        """Count on its waiting proposals being accepted, so that a second blow starts from what the first left."""
        for proposal in waiting_for(self, proposals):
            apply_proposal(self, proposal)
        self.by, self.values = {}, {}

    def proposal(self, entry: LogEntry) -> Proposal | None:
        """Return what the move of this log entry has done to it, if anything."""
        by = {path: difference for path, difference in self.by.items() if difference}
        if not self.id or not (by or self.values):
            return None
        source = entry["what"].partition(" → ")[0]
        return Proposal(
            id=entry["id"], game=self.game, to=self.id, who=entry["who"], what=source, by=by, values=self.values
        )


def waiting_for(character: Character, proposals: Iterable[Proposal]) -> list[Proposal]:
    """Return the proposals that a character's owner has not answered, oldest first."""
    answered = _answered(character)
    own = {each["id"]: each for each in proposals if (each["to"], each["game"]) == (character.id, character.game)}
    return [own[identity] for identity in sorted(own) if identity not in answered]


def mark_answered(character: Character, identity: str, proposals: Iterable[Proposal]) -> None:
    """Note an answer. Earlier ones are forgotten once their senders have stopped offering them."""
    still_offered = _answered(character).intersection(each["id"] for each in proposals)
    character.kept[ANSWERED_FIELD] = " ".join(sorted({identity, *still_offered}))


def apply_proposal(character: Character, proposal: Proposal) -> list[str]:
    """Make a proposal's changes, and return them in words. One that does not fit today's sheet is left out."""
    lines = []
    for path, spec in _fields_of(character, proposal).items():
        with suppress(RollerError):
            before = character[path]
            if path in proposal["values"]:
                value = spec.parse(proposal["values"][path])
            else:
                value = before + proposal["by"][path]
            character.put(path, value)
            after = character[path]
            if after != before and isinstance(spec, Words):
                lines.append(f"{spec.label}: {after or 'cleared'}")
            elif after != before:
                lines.append(f"{spec.label} {spec.show(before)} → {spec.show(after)}")
    return lines


def proposal_text(character: Character, proposal: Proposal) -> str:
    """Describe a proposal whatever the sheet now holds, as in "Health −3, Prone: yes"."""
    parts = []
    for path, spec in _fields_of(character, proposal).items():
        with suppress(RollerError):
            if path in proposal["values"]:
                parts.append(f"{spec.label}: {spec.show(spec.parse(proposal['values'][path])) or 'cleared'}")
            else:
                parts.append(f"{spec.label} {signed(int(proposal['by'][path]))}")
    return ", ".join(parts) or "Nothing that this sheet has"


def _fields_of(character: Character, proposal: Proposal) -> dict[str, Any]:
    """Return the character's own fields that a proposal names. It can reach neither the scene nor the notes."""
    own = {
        name: spec
        for group in character.groups
        if not (group.scene or group.item)
        for name, spec in group.fields.items()
        if not name.startswith("+")
    }
    own["name"] = character.singles["name"]
    numbers = [path for path in proposal["by"] if isinstance(own.get(path), Numeric)]
    return {path: own[path] for path in (*numbers, *proposal["values"]) if path in own}


def _answered(character: Character) -> set[str]:
    return set(str(character.kept.get(ANSWERED_FIELD, "")).split())

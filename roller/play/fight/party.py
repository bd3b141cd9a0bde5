"""Who is in the party: the characters that have a card on the GM's screen, and that a move can be aimed at."""

from collections.abc import Sequence

from roller.mechanics.inputs import Values
from roller.play.board import Sheet
from roller.play.fight.proposals import OtherCharacter
from roller.play.records import CharacterRecord, Guest, Proposal
from roller.play.scene import OFF_SCREEN, split_by_owner


def everyone(guests: Sequence[Guest], stored: Sequence[CharacterRecord]) -> list[Guest]:
    """Return a live table's players, and then the device's other characters, whose seat is their id."""
    at_table = {guest["sheet"]["id"] for guest in guests}
    return [*guests, *(Guest(seat=each["id"], sheet=each) for each in stored if each["id"] not in at_table)]


def on_screen(members: Sequence[Guest], scene: Values) -> list[Guest]:
    """Leave out those whose card the GM has removed."""
    return [each for each in members if OFF_SCREEN + each["seat"] not in scene]


def as_targets(
    sheet: Sheet, members: Sequence[Guest], scene: Values, proposals: Sequence[Proposal]
) -> list[OtherCharacter]:
    """Return a copy of each character for a move to aim at. One that is open on two devices counts once."""
    shared = split_by_owner(sheet, scene)[1]
    records = {each["sheet"]["id"]: each["sheet"] for each in on_screen(members, scene)}
    targets = [
        sheet.other_character(identity, split_by_owner(sheet, record["fields"])[0] | shared)
        for identity, record in records.items()
    ]
    for target in targets:
        target.expect(proposals)
    return targets

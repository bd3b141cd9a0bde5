"""The Dread sheet: five attributes, five skills, a charm and Marks."""

from functools import partial

from roller.authoring import Board, Call, Character, Choice, Group, Option, Sheet, Turn, Words, counted, field_like
from roller.games.dread.rules import ATTRIBUTES, GAME, TAKEN_RESULT

_SKILLS = {
    "profession_skill_1": "profession",
    "profession_skill_2": "profession",
    "profession_skill_3": "profession",
    "background_skill": "background",
    "hobby_skill": "hobby",
}
_CHARM_AFTER = {
    "cancelled": ("used", True),
    "refreshed": ("used", False),
    "lost": ("held", False),
    "recovered": ("held", True),
}


def _lay_out(board: Board, character: Character) -> None:
    if character["marks"]:
        board.alerts.append(counted(character["marks"], "Mark"))
    board.panel("Checks", rule="check", edits="attributes")
    names: dict[str, str] = {}
    places: dict[str, list[str]] = {}  # one skill may fill several places
    for field, place in _SKILLS.items():
        if key := " ".join(character[field].casefold().split()):
            names.setdefault(key, character[field].strip())
            places[key] = list(dict.fromkeys([*places.get(key, []), place]))
    options = {"": "None"} | {key: f"{name} ({', '.join(places[key])})" for key, name in names.items()}
    skill = board.setting("skill", Choice("Skill", options, default=""))
    equipment = board.borrow("check", "equipment")
    benefits = places.get(skill, [])

    def check(rolled: Call, taken: Call, turn: Turn) -> None:
        takes = False
        if "profession" in benefits and not turn.table.faces.unused:
            take = Option(f"Take {TAKEN_RESULT}", taken.prospects)
            takes = turn.ask("Profession skill: choose before you roll.", take, Option("Roll", rolled.prospects)) == 0
        turn.run(taken if takes else rolled)

    for name in ATTRIBUTES:
        attribute = character[name.lower()]
        inputs = {"background": "background" in benefits, "hobby": "hobby" in benefits, "equipment": equipment}
        rolled, taken = (board.call("check", attribute=attribute, take_two=take, **inputs) for take in (False, True))
        what = f"{name} check" + (f" with {names[skill]}" if skill else "")
        board.tile(name.lower(), name, str(attribute), what, odds=rolled, move=partial(check, rolled, taken))
    _lay_out_charm(board, character)


def _lay_out_charm(board: Board, character: Character) -> None:
    def apply_event(event: str, turn: Turn) -> None:
        state = {name: character[name] for name in ("held", "used", "marks")}
        outcome, character["marks"] = turn.run(board.call("charm", event=event, **state))
        if outcome in _CHARM_AFTER:
            field, value = _CHARM_AFTER[outcome]
            character[field] = value

    board.panel("Charm and Marks", rule="charm", edits="charm")
    if not character["charm"].strip():
        board.remark("No charm item. Name one above to use it.")
        return
    if not character["held"]:
        state = "lost"
    elif character["used"]:
        state = "used against this Horror"
    else:
        state = "ready"
    board.remark(f"{character['charm']}: {state}")
    events = {"terror": "Cancel a Terror", "new-horror": "A new Horror"}
    events |= {"lost": "Lose the charm"} if character["held"] else {"recovered": "Recover the charm"}
    for event, label in events.items():
        board.tile(event, label, "", label, move=partial(apply_event, event))


SHEET = Sheet(
    GAME,
    groups=[
        Group(
            "attributes",
            "Attributes",
            {name.lower(): field_like(GAME, "check", "attribute", label=name) for name in ATTRIBUTES},
        ),
        Group(
            "skills",
            "Skills",
            {
                field: Words(field.replace("_", " ").capitalize())
                for place in ("profession", "background", "hobby")
                for field in (place, *(skill for skill, its_place in _SKILLS.items() if its_place == place))
            },
        ),
        Group(
            "charm",
            "Charm and Marks",
            {"charm": Words("Charm item")}
            | {name: field_like(GAME, "charm", name) for name in ("marks", "held", "used")},
        ),
    ],
    sample={
        "name": "Nick",
        "compassion": 3,
        "hope": 2,
        "meat": 4,
        "resolve": 4,
        "stability": 3,
        "profession": "Cop",
        "background": "From the country",
        "hobby": "Hunting",
        "charm": "His first badge",
        "profession_skill_1": "Car Driving",
        "profession_skill_2": "Police Firearms",
        "profession_skill_3": "Law Enforcement",
        "background_skill": "Wilderness Survival",
        "hobby_skill": "Wildlife Hunting",
    },
    lay_out=_lay_out,
)

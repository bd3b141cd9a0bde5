"""The Rule of Three sheet: six attributes, and skills whose levels follow from them."""

from functools import cache

from roller.authoring import Board, Character, Choice, Group, Sheet, Words, field_like
from roller.games.rule_of_three.rules import ATTRIBUTES, GAME

_ATTRIBUTES = {name.lower(): name for name in ATTRIBUTES}


def _lay_out(board: Board, character: Character) -> None:
    board.panel("Attribute checks", rule="check", edits="attributes")
    difficulty = board.borrow("check", "difficulty")
    bonus = board.borrow("result", "bonus", optional=True, default=None, hint="Leave empty to roll it")

    def check(key: str, label: str, rating: object) -> None:
        if bonus is None:
            call = board.call("check", rating=rating, difficulty=difficulty)
        else:
            call = board.call("result", rating=rating, bonus=bonus, difficulty=difficulty)
        board.tile(key, label, str(rating), f"{label} check", odds=call)

    for key, label in _ATTRIBUTES.items():
        check(key, label, character[key])
    board.panel("Skill checks", rule="skill", edits="skills")
    for skill in character.rows("skills"):
        check(skill.key, skill["name"] or "Skill", _level(character[skill["attribute"]], skill["plusses"]))


@cache
def _level(attribute: int, plusses: int) -> object:
    rule = GAME.mechanics["skill"]
    return rule.roll(rule.read({"attribute": attribute, "plusses": plusses}, {})).value


SHEET = Sheet(
    GAME,
    groups=[
        Group(
            "attributes",
            "Attributes",
            {key: field_like(GAME, "attribute", "score", label=name, presets={}) for key, name in _ATTRIBUTES.items()},
        ),
        Group(
            "skills",
            "Skills",
            {
                "name": Words("Skill"),
                "attribute": Choice("Attribute", _ATTRIBUTES, default="dexterity"),
                "plusses": field_like(GAME, "skill", "plusses", presets={}),
            },
            item="skill",
        ),
    ],
    sample={
        "name": "Mara Quill",
        "dexterity": 10,
        "strength": 7,
        "intellect": 9,
        "influence": 4,
        "willpower": 11,
        "skills/1/name": "Firearms",
        "skills/1/attribute": "dexterity",
        "skills/1/plusses": 5,
        "skills/2/name": "Charm",
        "skills/2/attribute": "influence",
        "skills/2/plusses": 1,
    },
    lay_out=_lay_out,
)

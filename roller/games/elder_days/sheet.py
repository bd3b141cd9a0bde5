"""The Elder Days sheet: AGILITY, rated traits, weapon bonuses and play-acting points."""

from roller.authoring import (
    CHARACTERS,
    GM_SETTING,
    Aimed,
    Board,
    Character,
    Choice,
    Group,
    Numeric,
    Sheet,
    Turn,
    Words,
    counted,
    field_like,
    signed,
)
from roller.games.elder_days.rules import AVERAGE_FIGHTER, GAME, TOP_RATING

_KINDS = {"attribute": "Attribute", "skill": "Skill", "power": "Power"}


def _lay_out(board: Board, character: Character) -> None:
    board.panel("Checks", rule="check", edits="traits")
    task = {name: board.borrow("check", name) for name in ("difficulty", "adjustment")}
    board.tile("check", "No bonus", signed(0), "Check", odds=board.call("check", **task))
    for trait in character.rows("traits"):
        name = trait["name"] or _KINDS[trait["kind"]]
        call = board.call("check", bonus=trait["bonus"], **task)
        board.tile(trait.key, f"{name} {trait['rating']}", signed(trait["bonus"]), f"{name} check", odds=call)

    board.panel("Attacks", rule="attack", edits="weapons")
    agility = board.borrow("attack", "agility")
    board.tile("attack", "Any weapon", signed(0), "Attack", odds=board.call("attack", agility=agility))
    for weapon in character.rows("weapons"):
        name = weapon["name"] or "Weapon"
        call = board.call("attack", agility=agility, bonus=weapon["bonus"])
        board.tile(weapon.key, name, signed(weapon["bonus"]), f"Attack with {name}", odds=call)
    call = board.call("attack", agility=character["agility"])
    board.tile("attacked", "I am attacked", "", "Attacked by an average fighter", odds=call)

    def earn(turn: Turn) -> None:
        character["points"] += 1
        turn.table.say(f"Now {counted(character['points'], 'play-acting point')}")

    board.panel("Play-acting", rule="play-acting")
    board.tile("point", "Earn a point", "", "Play-acting point", move=earn)


def _lay_out_gm_moves(board: Board, _: Character) -> None:
    board.panel("Attack a character", rule="attack")
    bonus = board.setting(f"{GM_SETTING}bonus", field_like(GAME, "attack", "bonus", label="Attacker's bonus"))

    def against(character: Character) -> Aimed:
        call = board.call("attack", agility=character["agility"], bonus=bonus)
        return Aimed(f"Attack → {character.name}", lambda turn: turn.run(call), call, signed(bonus))

    board.aimed("attack", "Attack", CHARACTERS, against)


SHEET = Sheet(
    GAME,
    groups=[
        Group(
            "basics",
            "AGILITY and points",
            {
                "agility": field_like(GAME, "attack", "agility", label="AGILITY", default=AVERAGE_FIGHTER, presets={}),
                "points": Numeric("Play-acting points", 0, 9999, default=0),
            },
        ),
        Group(
            "traits",
            "Attributes, skills and powers",
            {
                "name": Words("Name"),
                "kind": Choice("Kind", _KINDS, default="skill"),
                "rating": Numeric("Rating", 0, 5 * TOP_RATING, default=TOP_RATING // 2),
                "bonus": field_like(GAME, "check", "bonus", hint="As agreed with your Gamemaster"),
            },
            item="trait",
        ),
        Group(
            "weapons", "Weapons", {"name": Words("Weapon"), "bonus": field_like(GAME, "attack", "bonus")}, item="weapon"
        ),
    ],
    sample={
        "name": "Brannoch",
        "agility": 13,
        "weapons/1/name": "Longsword",
        "weapons/1/bonus": 3,
        "traits/1/name": "Strength",
        "traits/1/kind": "attribute",
        "traits/1/rating": 14,
        "traits/1/bonus": 2,
        "traits/2/name": "Tracking",
        "traits/2/rating": 12,
        "traits/2/bonus": 1,
    },
    lay_out=_lay_out,
    gm_moves=_lay_out_gm_moves,
    card=["agility", "points"],
)

"""The Facets sheet: attributes and sub-attributes, the Facets in play, and the pairs already Burned."""

from functools import partial

from roller.authoring import (
    Board,
    Call,
    Character,
    Choice,
    Group,
    Mention,
    Option,
    RollerError,
    Sheet,
    Turn,
    Words,
    field_like,
    show,
)
from roller.games.facets.rules import GAME, SUB_ATTRIBUTES, pair

_KINDS = {"own": "The character", "scene": "The scene"}
_FACETS = ("frame", "flaw", "facets/name")


def _lay_out(board: Board, character: Character) -> None:
    board.panel("Tie two Facets", rule="tie")
    names = [character["frame"], character["flaw"], *(facet["name"] for facet in character.rows("facets"))]
    options = {"": "None"} | {name: name for name in names if name.strip()}
    first = board.setting("first", Choice("First Facet", options, default=""))
    second = board.setting("second", Choice("Second Facet", options, default=""))
    pairs = [(row["first"], row["second"]) for row in character.rows("burned")]
    burned = any(pair(*each) == pair(first, second) for each in pairs)
    tie = board.call("tie", first=first, second=second, burned=burned, metacurrency=character["metacurrency"])
    can_tie = False
    if first and second and len(pair(first, second)) == 2:
        can_tie = tie.mechanic.roll(tie.values).outcome in tie.mechanic.wins
        again = " These chances count on spending 1 metacurrency." if can_tie else ""
        board.remark(f"This pair is Burned.{again}" if burned else "The next roll Ties this pair and Burns it.")

    def roll(plain: Call, tied: Call, turn: Turn) -> None:
        if not (first or second):
            turn.run(plain)
            return
        if not (first and second):
            raise RollerError("A Tie takes two Facets. Pick another, or none.", field="second" if first else "first")
        turn.resets += ["first", "second"]
        spend = [Option("Spend 1 metacurrency", tied.prospects)] if can_tie else []
        question = "This pair is Burned." + ("" if can_tie else " You have no metacurrency to use it again.")
        if burned and turn.ask(question, *spend, Option("Go without the Tie", plain.prospects)) == len(spend):
            turn.run(plain)
            return
        character["metacurrency"] = turn.consult(tie).value
        if not burned:
            character.add("burned", first=first, second=second)
        turn.effects.append("1 metacurrency spent" if burned else f"Burned: {first} + {second}")
        turn.run(tied)

    board.panel("Checks", rule="check")
    target = board.borrow("check", "target")
    for parent, children in SUB_ATTRIBUTES.items():
        attribute = character[parent.lower()]
        for name in (parent, *children):
            modifier = 0 if name == parent else character[name.lower()]
            plain, tied = (
                board.call("check", attribute=attribute, modifier=modifier, target=target, tied=is_tied)
                for is_tied in (False, True)
            )
            board.tile(
                name.lower(),
                name,
                show(attribute + modifier),
                f"{name} check",
                odds=tied if can_tie else plain,
                move=partial(roll, plain, tied),
                leads=name == parent,
            )


SHEET = Sheet(
    GAME,
    groups=[
        Group(
            "concept",
            "Frame, Flaw and metacurrency",
            {"frame": Words("Frame"), "flaw": Words("Flaw"), "metacurrency": field_like(GAME, "tie", "metacurrency")},
        ),
        *(
            Group(
                parent.lower(),
                parent,
                {parent.lower(): field_like(GAME, "check", "attribute", label=parent)}
                | {name.lower(): field_like(GAME, "check", "modifier", label=f"{name} modifier") for name in children},
            )
            for parent, children in SUB_ATTRIBUTES.items()
        ),
        Group(
            "facets",
            "Other and scene Facets",
            {"name": Words("Facet"), "kind": Choice("Belongs to", _KINDS, default="scene")},
            item="Facet",
        ),
        Group(
            "burned",
            "Burned pairs",
            {name: Mention(f"{name.title()} Facet", of=_FACETS) for name in ("first", "second")},
            item="pair",
        ),
    ],
    sample={
        "name": "Juniper Vale",
        "frame": "Small-Town Hero",
        "flaw": "Never Backs Down",
        "metacurrency": 2,
        "brawn": 3,
        "cunning": 1,
        "intuition": 1,
        "mechanics": 2,
        "academia": -1,
        "facets/1/name": "Sleepy Factory Town",
        "facets/2/name": "Patched-Up Hauler",
        "facets/2/kind": "own",
    },
    lay_out=_lay_out,
)

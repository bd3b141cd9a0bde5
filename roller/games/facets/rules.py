"""Facets: a d6 plus an attribute above a target, boosted by Tying two descriptions together."""

import unicodedata
from typing import Annotated

from roller.authoring import (
    PASS_OR_FAIL,
    Dice,
    Flag,
    Game,
    Notation,
    Numeric,
    Profile,
    Result,
    RollerError,
    Words,
    plus,
    show,
)

SIDES = 6
SUB_ATTRIBUTES = {
    "Agility": ("Reflexes", "Coordination", "Dexterity", "Perception"),
    "Brawn": ("Force", "Endurance", "Physique", "Intuition"),
    "Cunning": ("Academia", "Tactics", "Social", "Mechanics"),
}

Attribute = Annotated[int, Numeric("Attribute", -50, 100)]
Modifier = Annotated[int, Numeric("Sub-attribute modifier", -50, 100)]
Target = Annotated[int, Numeric("Target", -50, 200, challenge=True)]
Tied = Annotated[bool, Flag("Two Facets are Tied")]
TieBonus = Annotated[str, Notation("Tie bonus", ruling=True)]
FirstFacet = Annotated[str, Words("First Facet")]
SecondFacet = Annotated[str, Words("Second Facet")]
Burned = Annotated[bool, Flag("This pair is Burned", main=True)]
Metacurrency = Annotated[int, Numeric("Metacurrency", 0, 100, main=True)]

GAME = Game(
    "facets",
    "Facets",
    pitch="Describe people and places in a phrase, then link the phrases for an edge. One d6.",
    profile=Profile(
        resolution="Roll a d6, add an attribute, and go above the target.",
        typical="attribute 2 against target 5 (our numbers: the game gives none)",
        inputs={},
        point="attribute",
        dice=lambda dice, _: dice.roll(SIDES, ""),
    ),
)


@GAME.mechanic("Check", outcomes=PASS_OR_FAIL, wins=["success"], value="Total")
def check(
    dice: Dice,
    attribute: Attribute = 2,
    modifier: Modifier = 0,
    target: Target = 5,
    tied: Tied = False,
    tie_bonus: TieBonus = "1",
) -> Result:
    """Roll a d6 plus an attribute, a modifier and any Tie bonus. The total must be above the target."""
    face = dice.roll(SIDES, "Die")
    terms = {"attribute": attribute}
    if modifier:
        terms["modifier"] = modifier
    if tied:
        terms["for the Tie"] = dice.amount(tie_bonus, "Tie bonus")
    total = face + sum(terms.values())
    dice.say(f"{face} {' '.join(f'{plus(term)} {name}' for name, term in terms.items())} = {show(total)}")
    above = total > target
    dice.say(f"{show(total)} is {'' if above else 'not '}above target {show(target)}")
    return Result("success" if above else "failure", total)


@GAME.mechanic(
    "Tie two Facets",
    outcomes={"tied": "Tied", "tied-by-spending": "Tied by spending one", "refused": "Refused"},
    wins=["tied", "tied-by-spending"],
    value="Metacurrency left",
    uses_dice=False,
)
def tie(
    dice: Dice,
    first: FirstFacet = "Small-Town Hero",
    second: SecondFacet = "Sleepy Factory Town",
    burned: Burned = False,
    metacurrency: Metacurrency = 1,
) -> Result:
    """Tie two Facets. A pair that is already Burned costs one metacurrency."""
    for name, facet in (("first", first), ("second", second)):
        if not facet.strip():
            raise RollerError(f"The {name} Facet is empty. Enter a short description.", field=name)
    if len(pair(first, second)) == 1:
        raise RollerError("A Facet cannot be Tied to itself. Pick two different ones.", field="second")
    names = f"“{first}” and “{second}”"
    if not burned:
        dice.say(f"{names} are Tied for this roll, and the pair is now Burned")
        return Result("tied", metacurrency)
    if metacurrency == 0:
        dice.say(f"{names} are Burned, and there is no metacurrency to spend")
        return Result("refused", 0)
    dice.say(f"{names} are Burned: 1 metacurrency buys one more use")
    return Result("tied-by-spending", metacurrency - 1)


def pair(first: str, second: str) -> frozenset[str]:
    """The key under which two Facets are Burned. It ignores their order, letter case and spacing."""
    return frozenset(" ".join(unicodedata.normalize("NFC", facet).casefold().split()) for facet in (first, second))

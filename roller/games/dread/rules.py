"""Dread: a d6 at or under an attribute, where a higher face is a better success."""

from typing import Annotated

from roller.authoring import PASS_OR_FAIL, Choice, Dice, Flag, Game, Numeric, Profile, Result, counted

ATTRIBUTES = ("Compassion", "Hope", "Meat", "Resolve", "Stability")
SIDES = 6
TAKEN_RESULT = 2
BACKGROUND_BONUS = 1
EQUIPMENT_LIMIT = 1  # the most without proper equipment, and the least with overkill
MARKS_FOR_LOSS = 3

_EVENTS = {"terror": "A Terror", "new-horror": "A new Horror", "lost": "It is lost", "recovered": "It is recovered"}

Attribute = Annotated[int, Numeric("Attribute", 1, SIDES)]
TakeTwo = Annotated[bool, Flag(f"Profession skill: take {TAKEN_RESULT}")]
Background = Annotated[bool, Flag("Background skill")]
Hobby = Annotated[bool, Flag("Hobby skill")]
Equipment = Annotated[
    str, Choice("Equipment", {"proper": "Proper", "missing": "Missing", "overkill": "Overkill"}, challenge=True)
]
RerollUpTo = Annotated[
    int,
    Numeric(
        "Hobby skill: reroll low successes",
        0,
        SIDES,
        hint="For the odds only. At 2, you reroll a 1 or a 2. At 0, you reroll only failures",
    ),
]
OverkillRescues = Annotated[bool, Flag("Overkill rescues a failure", ruling=True)]
Event = Annotated[str, Choice("What happens", _EVENTS, challenge=True)]
Held = Annotated[bool, Flag("You have the charm")]
Used = Annotated[bool, Flag("Used against this Horror")]
Marks = Annotated[int, Numeric("Marks", 0, 999)]

GAME = Game(
    "dread",
    "Dread",
    pitch="Ordinary people in a horror story. One d6, five skills, and a keepsake you dare not lose.",
    profile=Profile(
        resolution="Roll a d6 and stay at or under an attribute. The face is how well you did.",
        typical="attribute 3 (our number: the game gives none)",
        inputs={},
        point="attribute",
        dice=lambda dice, _: dice.roll(SIDES, ""),
    ),
)
GAME.figures = {
    "taken-result": TAKEN_RESULT,
    "background-bonus": BACKGROUND_BONUS,
    "equipment-limit": EQUIPMENT_LIMIT,
    "marks-for-loss": MARKS_FOR_LOSS,
}


@GAME.mechanic("Check", outcomes=PASS_OR_FAIL, wins=["success"], value="Check result")
def check(
    dice: Dice,
    attribute: Attribute = 3,
    take_two: TakeTwo = False,
    background: Background = False,
    hobby: Hobby = False,
    equipment: Equipment = "proper",
    reroll_up_to: RerollUpTo = 0,
    overkill_rescues: OverkillRescues = True,
) -> Result:
    """Roll a d6 at or under an attribute, with the effects of skills and equipment."""
    if take_two:
        score = TAKEN_RESULT
        dice.say(f"Profession skill: take {score} without rolling")
    else:
        score = dice.roll(SIDES, "Die")
        worth_rerolling = score > attribute or score <= reroll_up_to
        question = "Hobby skill: reroll? The second die stands, even if it is worse."
        if hobby and dice.decide(question, "Reroll", f"Keep the {score}", policy=worth_rerolling):
            score = dice.reroll(SIDES, "Hobby reroll")
        if score > attribute:
            dice.say(f"{score} is above attribute {attribute}")
            if equipment == "overkill" and overkill_rescues:
                dice.say(f"Overkill item: the failure becomes a result of {EQUIPMENT_LIMIT}")
                return Result("success", EQUIPMENT_LIMIT)
            return Result("failure", 0)
        dice.say(f"{score} is not above attribute {attribute}")
    if background:
        dice.say(f"Background skill: {score} + {BACKGROUND_BONUS} = {score + BACKGROUND_BONUS}")
        score += BACKGROUND_BONUS
    if equipment == "missing":
        dice.say(f"Without proper equipment the result is at most {EQUIPMENT_LIMIT}")
        score = min(score, EQUIPMENT_LIMIT)
    return Result("success", score)


@GAME.mechanic(
    "Charm item",
    outcomes={
        "cancelled": "Terror cancelled",
        "not-cancelled": "The Terror stands",
        "refreshed": "Unused again",
        "lost": "Charm lost",
        "recovered": "Charm recovered",
        "no-change": "Nothing changes",
    },
    value="Marks",
    uses_dice=False,
)
def charm(dice: Dice, event: Event = "terror", held: Held = True, used: Used = False, marks: Marks = 0) -> Result:
    """Apply an event to the charm item. The value is the character's Marks afterwards."""
    if event == "terror":
        if held and not used:
            dice.say("The charm cancels this Terror, and is spent until the next Horror")
            return Result("cancelled", marks)
        dice.say("The charm has already cancelled a Terror in this Horror" if held else "You do not have the charm")
        return Result("not-cancelled", marks)
    if event == "new-horror":
        dice.say(f"A new Horror: the charm can cancel one Terror{'' if held else ', once you have it back'}")
        return Result("refreshed", marks)
    if event == "lost" and held:
        dice.say(f"Losing the charm: {marks} + {MARKS_FOR_LOSS} = {counted(marks + MARKS_FOR_LOSS, 'Mark')}")
        return Result("lost", marks + MARKS_FOR_LOSS)
    if event == "recovered" and not held:
        dice.say("The charm is back, and the Marks stay")
        return Result("recovered", marks)
    dice.say("You have the charm already" if held else "The charm is lost already")
    return Result("no-change", marks)

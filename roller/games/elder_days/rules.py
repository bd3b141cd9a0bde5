"""Elder Days: a d20 against a difficulty, with a second die on a natural 1 or 20."""

from typing import Annotated

from roller.authoring import PASS_OR_FAIL, Dice, Game, Numeric, Profile, Result, plus, show

AVERAGE_FIGHTER = 10
TOP_RATING = 20

_DIFFICULTIES = {"Lowest": 0, "Average": AVERAGE_FIGHTER, "Even chance": 11, "Highest": TOP_RATING}
_AGILITIES = {"Lowest": 1, "Average": AVERAGE_FIGHTER, "Highest": TOP_RATING}

Difficulty = Annotated[int, Numeric("Difficulty", -50, 100, _DIFFICULTIES, challenge=True)]
Agility = Annotated[int, Numeric("Target's AGILITY", 0, 100, _AGILITIES, challenge=True)]
Bonus = Annotated[int, Numeric("Bonus", -100, 100)]
Adjustment = Annotated[int, Numeric("Adjustment", -100, 100, hint="Added to the difficulty", challenge=True)]

GAME = Game(
    "elder-days",
    "Elder Days",
    pitch="Story-first adventure. One d20, with wild swings on a 1 or a 20.",
    profile=Profile(
        resolution="Roll a d20, add a bonus, and meet the difficulty.",
        typical="no bonus against an average fighter",
        inputs={},
        point="bonus",
        dice=lambda dice, _: _roll_d20(dice),
    ),
)
GAME.figures = {"average-fighter": AVERAGE_FIGHTER, "top-rating": TOP_RATING}


@GAME.mechanic("Check", outcomes=PASS_OR_FAIL, wins=["success"], value="Score")
def check(dice: Dice, difficulty: Difficulty = AVERAGE_FIGHTER, bonus: Bonus = 0, adjustment: Adjustment = 0) -> Result:
    """Roll a d20 plus a bonus against a difficulty."""
    if adjustment:
        dice.say(f"Difficulty {show(difficulty)} {plus(adjustment)} = {show(difficulty + adjustment)}")
    score, met = _roll_against(dice, bonus, difficulty + adjustment, "difficulty")
    return Result("success" if met else "failure", score)


@GAME.mechanic("Attack", outcomes={"hit": "Hit", "miss": "Miss"}, wins=["hit"], value="Score")
def attack(dice: Dice, agility: Agility = AVERAGE_FIGHTER, bonus: Bonus = 0) -> Result:
    """Roll a d20 plus a bonus against the target's AGILITY."""
    score, met = _roll_against(dice, bonus, agility, "AGILITY")
    return Result("hit" if met else "miss", score)


def _roll_against(dice: Dice, bonus: int, target: int, target_name: str) -> tuple[int, bool]:
    rolled = _roll_d20(dice)
    score = rolled + bonus
    if bonus:
        dice.say(f"{show(rolled)} {plus(bonus)} bonus = {show(score)}")
    met = score >= target
    dice.say(f"{show(score)} {'reaches' if met else 'falls short of'} {target_name} {show(target)}")
    return score, met


def _roll_d20(dice: Dice) -> int:
    """Roll a d20. A natural 1 becomes minus a second d20, and a natural 20 adds one."""
    score = dice.roll(20, "First die")
    if score == 1:
        score = -dice.roll(20, "Natural 1, second die")
        dice.say(f"The second die counts as negative: {show(score)}")
    elif score == 20:
        second = dice.roll(20, "Natural 20, second die")
        score += second
        dice.say(f"20 + {second} = {score}")
    return score

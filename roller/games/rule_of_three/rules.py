"""Rule of Three: skill plus a Bonus Number against a difficulty, measured in threes."""

from typing import Annotated

from roller.authoring import Dice, Game, Notation, Numeric, Profile, Result, counted, plus, show

ATTRIBUTES = ("Dexterity", "Strength", "Endurance", "Intellect", "Influence", "Willpower")
GRADES = {
    "deficient": range(3, 4),
    "weak": range(4, 7),
    "average": range(7, 10),
    "good": range(10, 13),
    "exceptional": range(13, 14),
}
DIFFICULTIES = {"Trivial": 2, "Average": 8, "Nearly impossible": 26}
HOT_AND_COLD = "d10! - d10!"
DEGREES = {"superior": 4, "solid": 2, "basic": 1}  # the fewest Success Levels that earn each

_GRADE_PRESETS = {grade.title(): scores[len(scores) // 2] for grade, scores in GRADES.items()}
_OUTCOMES = {degree: f"{degree.title()} success" for degree in DEGREES} | {"failure": "Failure"}

Attribute = Annotated[int, Numeric("Attribute", 0, 100, _GRADE_PRESETS)]
Plusses = Annotated[int, Numeric("Plusses", 0, 100, {"Untrained": 0})]
Rating = Annotated[int, Numeric("Skill or attribute", 0, 200)]
Bonus = Annotated[int, Numeric("Bonus Number", -200, 200)]
Difficulty = Annotated[int, Numeric("Difficulty", 0, 200, DIFFICULTIES, challenge=True)]
BonusDice = Annotated[str, Notation("Bonus dice", ruling=True)]

GAME = Game(
    "rule-of-three",
    "Rule of Three",
    pitch="Classic attributes and skills for any setting. Tells you how well you did, in threes.",
    profile=Profile(
        resolution="Add a Bonus Number to a skill, beat the difficulty, and count the margin in threes.",
        typical="an average attribute against an average difficulty",
        inputs={"rating": _GRADE_PRESETS["Average"]},
        point="rating",
        dice=lambda dice, values: dice.amount(values["bonus_dice"], ""),
    ),
)


def threes(points: int) -> int:
    """Divide by three and round up, which is the only usual rounding that fits all the original's examples."""
    return -(-points // 3)


@GAME.mechanic(
    "Attribute",
    outcomes={grade: grade.title() for grade in GRADES} | {"outside-human-range": "Outside the human range"},
    value="Base skill",
    uses_dice=False,
)
def attribute(dice: Dice, score: Attribute = 8) -> Result:
    """Give an attribute's grade and its base skill."""
    grade = next((grade for grade, scores in GRADES.items() if score in scores), "outside-human-range")
    return Result(grade, _base_skill(dice, score))


@GAME.mechanic("Skill level", value="Skill level", uses_dice=False)
def skill(dice: Dice, attribute: Attribute = 8, plusses: Plusses = 0) -> Result:
    """Give a skill's level: the attribute's base skill plus the plusses."""
    base = _base_skill(dice, attribute)
    dice.say(f"Base {base} + {counted(plusses, 'plus', 'plusses')} = {base + plusses}")
    return Result(None, base + plusses)


@GAME.mechanic("Result", outcomes=_OUTCOMES, wins=list(DEGREES), value="Success Levels", uses_dice=False)
def result(dice: Dice, rating: Rating = 9, bonus: Bonus = 3, difficulty: Difficulty = 8) -> Result:
    """Give the Success Levels for a Bonus Number that is already known."""
    total = rating + bonus
    margin = total - difficulty
    dice.say(f"Rating {rating} {plus(bonus)} Bonus = Total {show(total)}")
    dice.say(f"Total {show(total)} − Difficulty {difficulty} = Result {show(margin)}")
    if margin <= 0:
        dice.say("A Result of 0 or less fails")
        return Result("failure", 0)
    levels = threes(margin)
    dice.say(f"{margin} ÷ 3, rounded up = {counted(levels, 'Success Level')}")
    return Result(next(degree for degree, fewest in DEGREES.items() if levels >= fewest), levels)


@GAME.mechanic("Check", outcomes=_OUTCOMES, wins=list(DEGREES), value="Success Levels")
def check(dice: Dice, rating: Rating = 9, difficulty: Difficulty = 8, bonus_dice: BonusDice = HOT_AND_COLD) -> Result:
    """Roll the Bonus Number, and give the Success Levels."""
    is_hot_and_cold = "".join(bonus_dice.lower().split()) == HOT_AND_COLD.replace(" ", "")
    pools = ("Hot die", "Cold die") if is_hot_and_cold else ()
    return result(dice, rating, dice.amount(bonus_dice, "Bonus", pools), difficulty)


def _base_skill(dice: Dice, score: int) -> int:
    dice.say(f"Attribute {score} ÷ 3, rounded up = base skill {threes(score)}")
    return threes(score)


def _span(low: int, high: int | None) -> str:
    if high is None:
        return f"{low} or more"
    return str(low) if low == high else f"{low}–{high}"


def _degree_rows() -> list[tuple[str, str, str]]:
    rows = [("0 or less", "none", _OUTCOMES["failure"])]
    starts = sorted(DEGREES.items(), key=lambda degree: degree[1])
    for (degree, fewest), most in zip(starts, [*(levels - 1 for _, levels in starts[1:]), None], strict=True):
        results = [margin for margin in range(1, 100) if fewest <= threes(margin) <= (most or fewest)]
        rows.append((_span(results[0], most and results[-1]), _span(fewest, most), _OUTCOMES[degree]))
    return rows


GAME.tables = {
    "grades": [
        ("Score", "Grade", "Base skill"),
        *((_span(scores[0], scores[-1]), grade.title(), str(threes(scores[0]))) for grade, scores in GRADES.items()),
    ],
    "difficulties": [("Task", "Difficulty"), *((name, str(number)) for name, number in DIFFICULTIES.items())],
    "degrees": [("Result", "Success Levels", "Outcome"), *_degree_rows()],
}

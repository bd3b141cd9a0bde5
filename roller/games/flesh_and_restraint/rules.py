"""Flesh & Restraint: pools of d6, read against a DC or against an enemy's pool."""

from itertools import groupby
from typing import Annotated, Any

from roller.authoring import (
    PASS_OR_FAIL,
    Choice,
    Dice,
    Flag,
    Game,
    Hand,
    Number,
    Numeric,
    Profile,
    Result,
    RollerError,
    counted,
    show,
)

STATS = ("FLESH", "RESTRAINT", "WILLPOWER", "VIOLENCE", "TALENT", "CHARM", "CONNECTIONS", "COGNIZANCE")
NORMAL = 3
FAVOR_DICE = 4
DAMAGE_PER_HIT = 1
WOUND_PENALTY = 1
SUCCESSES = (0, 0, 0.5, 0.5, 1, 1, 2, 2, 3, 3, 4, 4)  # for faces 1 to 12
LEVELS = ("Very Easy", "Easy", "Medium", "Moderate", "Challenging", "Risky", "Very Hard/Impossible")
LADDERS: dict[str, dict[str, Number]] = {
    "sum": dict(zip(LEVELS, (5, 7, 9, 11, 13, 16, 19), strict=True)),
    "successes": dict(zip(LEVELS, (0.5, 1, 1.5, 2, 2.5, 3, 4), strict=True)),
}

_NORMAL = {"Normal": NORMAL}
_SIZES = {sides: f"d{sides}" for sides in (6, 8, 10, 12)}
_DC = Numeric(
    "DC",
    0,
    1200,
    presets_by=("reading", LADDERS),
    halves=True,
    challenge=True,
    default_under=lambda rulings: LADDERS[rulings["reading"]]["Moderate"],
)
_AMOUNT = Numeric("Damage", 0, 100, challenge=True, default_under=lambda rulings: rulings.get("damage", DAMAGE_PER_HIT))

Stat = Annotated[int, Numeric("Stat", 0, 100, _NORMAL)]
Dc = Annotated[Number, _DC]
Reading = Annotated[
    str, Choice("How to read the dice", {"sum": "Add the dice", "successes": "Count successes"}, ruling=True)
]
Connections = Annotated[int, Numeric("CONNECTIONS", 0, 100, _NORMAL)]
Favors = Annotated[int, Numeric("FAVORs spent", 0, 25, main=True)]
Count = Annotated[int, Numeric("Dice", 0, 100, _NORMAL)]
Sides = Annotated[int, Choice("Your dice", _SIZES)]
EnemySides = Annotated[int, Choice("Enemy dice", _SIZES, challenge=True)]
Violence = Annotated[int, Numeric("Your VIOLENCE", 0, 100, _NORMAL)]
EnemyViolence = Annotated[int, Numeric("Enemy VIOLENCE", 0, 100, _NORMAL, challenge=True)]
Flesh = Annotated[int, Numeric("Your FLESH", 1, 50, _NORMAL)]
EnemyFlesh = Annotated[int, Numeric("Enemy FLESH", 1, 50, _NORMAL, challenge=True)]
Wounded = Annotated[bool, Flag("You are wounded")]
EnemyWounded = Annotated[bool, Flag("The enemy is wounded", challenge=True)]
WoundPenalty = Annotated[int, Numeric("Dice lost when wounded", 0, 100, ruling=True)]
DamagePerHit = Annotated[int, Numeric("Damage per hit", 1, 50, ruling=True)]
Damaged = Annotated[str, Choice("Stat", {"flesh": "FLESH", "restraint": "RESTRAINT", "other": "Another stat"})]
Who = Annotated[str, Choice("Who is hit", {"player": "A player", "enemy": "An enemy"})]
Current = Annotated[int, Numeric("Points now", 0, 100, main=True)]
Maximum = Annotated[int, Numeric("Points when unhurt", 0, 100)]
Amount = Annotated[int, _AMOUNT]
Players = Annotated[int, Numeric("Players", 1, 1000)]
Votes = Annotated[int, Numeric("Votes for", 0, 1000)]

GAME = Game(
    "flesh-and-restraint",
    "Flesh & Restraint",
    pitch="Blood, sanity and corporate favours in a strange City. Handfuls of d6, and full combat rules.",
    profile=Profile(
        resolution="Roll a d6 for each point of a stat, and meet the DC.",
        typical="a normal stat against a Moderate DC",
        inputs={},
        point="stat",
        dice=lambda dice, values: dice.total(_check_hand(values["stat"], values["reading"])),
    ),
)


def successes(face: int) -> Number:
    """How many successes one face is worth."""
    return SUCCESSES[face - 1]


def is_wounded(flesh: int, maximum: Number) -> bool:
    return 2 * flesh <= maximum


@GAME.mechanic("Check", outcomes=PASS_OR_FAIL, wins=["success"], value="Total")
def check(dice: Dice, stat: Stat = NORMAL, dc: Dc = 11, reading: Reading = "sum") -> Result:
    """Roll a d6 for each point of a stat, against a DC."""
    if stat == 0:
        dice.say("A stat at 0 fails without rolling")
        return Result("failure", 0)
    total = dice.total(_check_hand(stat, reading))
    dice.say(f"{show(total)} {'reaches' if total >= dc else 'falls short of'} DC {show(dc)}")
    return Result("success" if total >= dc else "failure", total)


@GAME.mechanic("Spend FAVOR", outcomes=PASS_OR_FAIL, wins=["success"], value="Total")
def favor(
    dice: Dice, connections: Connections = NORMAL, favors: Favors = 1, dc: Dc = 11, reading: Reading = "sum"
) -> Result:
    """Make a CONNECTIONS check, with extra dice for each FAVOR spent."""
    extra = favors * FAVOR_DICE if connections else 0
    if extra:
        dice.say(f"CONNECTIONS {connections} + {extra} from {counted(favors, 'FAVOR')} = {connections + extra} dice")
    return check(dice, connections + extra, dc, reading)


@GAME.mechanic("Count successes", value="Successes")
def pool(dice: Dice, count: Count = NORMAL, sides: Sides = 6) -> Result:
    """Roll some dice and count their successes."""
    if count == 0:
        dice.say("No dice, so no successes")
    return Result(None, dice.total(Hand(count, sides, f"{count}d{sides}", successes)))


@GAME.mechanic(
    "Attack", outcomes={"win": "Win", "tie": "Tie", "lose": "Lose"}, wins=["win"], neutral=["tie"], value="Margin"
)
def attack(
    dice: Dice,
    violence: Violence = NORMAL,
    enemy_violence: EnemyViolence = NORMAL,
    sides: Sides = 6,
    enemy_sides: EnemySides = 6,
    wounded: Wounded = False,
    enemy_wounded: EnemyWounded = False,
    wound_penalty: WoundPenalty = WOUND_PENALTY,
) -> Result:
    """Roll VIOLENCE against the enemy's. The side with more successes wins."""
    yours = _after_wound(dice, "You are", violence, wound_penalty) if wounded else violence
    theirs = _after_wound(dice, "The enemy is", enemy_violence, wound_penalty) if enemy_wounded else enemy_violence
    margin = dice.margin(Hand(yours, sides, "You", successes), Hand(theirs, enemy_sides, "Enemy", successes))
    if not (violence and enemy_violence):
        dice.say("VIOLENCE 0 loses, whatever is rolled" if violence or enemy_violence else "Both have VIOLENCE 0")
        lead: Number = violence - enemy_violence
    else:
        lead = margin
        if lead:
            dice.say("You have more successes" if lead > 0 else "The enemy has more successes")
        else:
            dice.say("Nobody leads")
    if lead == 0:
        return Result("tie", margin)
    return Result("win" if lead > 0 else "lose", margin)


@GAME.mechanic(
    "Damage",
    outcomes={
        "standing": "Still standing",
        "wounded": "Wounded",
        "critical": "Critical",
        "crippled": "Crippled",
        "breakdown": "Breakdown",
        "dead": "Dead",
    },
    value="Points left",
    uses_dice=False,
)
def damage(
    dice: Dice,
    stat: Damaged = "flesh",
    who: Who = "player",
    current: Current = NORMAL,
    maximum: Maximum = NORMAL,
    amount: Amount = DAMAGE_PER_HIT,
) -> Result:
    """Take damage from a stat, and give the condition that results."""
    if current > maximum:
        raise RollerError(
            f"{current} is above the maximum of {maximum}. Lower it, or raise the points when unhurt.", field="current"
        )
    left = max(current - amount, 0)
    name = "Stat" if stat == "other" else stat.upper()
    dice.say(f"{'Enemy ' if who == 'enemy' else ''}{name} {current} takes {amount} damage: {left} left")
    if left:
        return Result("wounded" if stat == "flesh" and is_wounded(left, maximum) else "standing", left)
    if stat == "other":
        dice.say("At 0, every roll of this stat fails")
        return Result("crippled", 0)
    if stat == "flesh" and who == "enemy":
        dice.say("An enemy at 0 FLESH dies")
        return Result("dead", 0)
    if current == 0 and amount:
        dice.say(f"A hit while critical {'kills' if stat == 'flesh' else 'causes a breakdown'}")
        return Result("dead" if stat == "flesh" else "breakdown", 0)
    dice.say(f"Critical: one more hit {'kills' if stat == 'flesh' else 'causes a breakdown'}")
    return Result("critical", 0)


@GAME.mechanic("Fight", outcomes={"victory": "Victory", "defeat": "Defeat"}, wins=["victory"], value="FLESH left")
def fight(
    dice: Dice,
    flesh: Flesh = NORMAL,
    enemy_flesh: EnemyFlesh = NORMAL,
    violence: Violence = NORMAL,
    enemy_violence: EnemyViolence = NORMAL,
    sides: Sides = 6,
    enemy_sides: EnemySides = 6,
    wound_penalty: WoundPenalty = WOUND_PENALTY,
    damage: DamagePerHit = DAMAGE_PER_HIT,
) -> Result:
    """Repeat attacks until one side is dead."""
    if not (violence or enemy_violence):
        raise RollerError("With both at VIOLENCE 0, every attack ties for ever. Raise one of them.", field="violence")

    def play_round(dice: Dice, state: _FightState) -> _FightState:
        yours, theirs, _ = state
        wounds = is_wounded(yours, flesh), is_wounded(theirs, enemy_flesh)
        outcome = dice.apply(_attack_outcome, violence, enemy_violence, sides, enemy_sides, *wounds, wound_penalty)
        if outcome == "win":
            theirs, dead = _wound(dice, "enemy", theirs, enemy_flesh, damage)
            return yours, theirs, "victory" if dead else None
        if outcome == "lose":
            yours, dead = _wound(dice, "player", yours, flesh, damage)
            return yours, theirs, "defeat" if dead else None
        return state

    start: _FightState = (flesh, enemy_flesh, None)
    left, _, ending = dice.repeat(play_round, start, lambda state: state[2] is not None, _summarise_round)
    return Result(ending, left)


@GAME.mechanic("Vote", outcomes={"done": "Done", "skipped": "Skipped"}, wins=["done"], uses_dice=False)
def vote(dice: Dice, players: Players = 4, votes: Votes = 2) -> Result:
    """Count a vote, which passes with at least half of the players."""
    if votes > players:
        raise RollerError(f"{votes} votes are more than the {players} players. Lower the votes.", field="votes")
    passes = 2 * votes >= players
    dice.say(f"{votes} of {players} is {'at least' if passes else 'less than'} half of the players")
    return Result("done" if passes else "skipped", None)


_FightState = tuple[int, int, str | None]  # your FLESH, theirs, and how it ended


def _summarise_round(before: _FightState, after: _FightState) -> str:
    if before == after:
        return "a tie"
    if before[1] != after[1]:
        return f"you hit, enemy {before[1]} → {after[1]}"
    return "you are hit while critical" if after[2] else f"you are hit, {before[0]} → {after[0]}"


def _check_hand(size: int, reading: str) -> Hand:
    return Hand(size, 6, f"{size}d6", successes if reading == "successes" else None)


def _after_wound(dice: Dice, subject: str, violence: int, penalty: int) -> int:
    left = max(violence - penalty, min(violence, 1))
    dice.say(f"{subject} wounded: {left} of {violence} dice")
    return left


def _attack_outcome(dice: Dice, *inputs: Any) -> str | None:
    """Who wins one attack. Leaving out the margin keeps a fight's odds to three branches a round."""
    return attack(dice, *inputs).outcome


def _wound(dice: Dice, who: str, current: int, maximum: int, amount: int) -> tuple[int, bool]:
    condition, left = damage(dice, "flesh", who, current, maximum, amount)
    return int(left or 0), condition == "dead"


_FACE_RUNS = [list(faces) for _, faces in groupby(range(1, len(SUCCESSES) + 1), successes)]
GAME.figures = {"normal": NORMAL, "favor-dice": FAVOR_DICE}
GAME.tables = {
    "successes": [("Face", "Successes"), *((f"{run[0]}–{run[-1]}", show(successes(run[0]))) for run in _FACE_RUNS)],
    "ladder": [
        ("Challenge", "DC when adding", "DC in successes"),
        *((level, *(show(ladder[level]) for ladder in LADDERS.values())) for level in LEVELS),
    ],
}

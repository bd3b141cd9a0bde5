"""The rules of tests/cases/rules.json as icepool programs. Each gives a die of (outcome, value, *labels that hold).

They are written as someone who knows icepool would: dice become vectors of what matters before they are summed.
"""

from collections.abc import Callable
from typing import Any

import icepool
from icepool import Die, Vector, d, d6, d10, d20


def ironsworn(stat: int, momentum: int) -> Any:
    def result(rolled: int, challenge: tuple[int, int]) -> Any:
        burn = sum(die < momentum for die in challenge) > sum(die < rolled for die in challenge)
        action = momentum if burn else rolled
        outcome = ("Miss", "Weak hit", "Strong hit")[sum(die < action for die in challenge)]
        return outcome, action, challenge[0] == challenge[1], burn

    return icepool.map(result, (d6 + stat).clip(max_outcome=10), d10.pool(2))


def blades(rating: int) -> Any:
    def result(second: int, best: int) -> Any:
        if best == 6:
            return "Critical" if second == 6 else "Success", best
        return "Partial success" if best > 3 else "Bad outcome", best

    return d6.pool(rating).highest(2).expand().map(result)


def savage_worlds(trait: str, modifier: int) -> Any:
    def result(best: int) -> Any:
        total = best + modifier
        if best == 1:
            return "Critical failure", total
        if total > 7:
            return "Raise", total
        return "Success" if total > 3 else "Failure", total

    return icepool.highest(d(int(trait[1:])).explode(depth=9), d6.explode(depth=12)).map(result)


def attack_and_damage(bonus: int, armour: int, edge: str, dice: int) -> Any:
    damage, doubled = dice @ d6 + 3, (2 * dice) @ d6 + 3

    def result(natural: int) -> Any:
        if natural == 20:
            return doubled.map(lambda total: ("Critical hit", total))
        return damage.map(lambda total: ("Hit", total)) if natural > 1 and natural + bonus >= armour else ("Miss", 0)

    return {"Disadvantage": d20.lowest(2), "Normal": d20, "Advantage": d20.highest(2)}[edge].map(result)


def vampire(pool: int, hunger: int, difficulty: int) -> Any:
    def result(hits: int, tens: int, messy: int, bestial: int) -> Any:
        successes = hits + tens // 2 * 2
        if successes < difficulty:
            return "Bestial failure" if bestial else "Failure", successes
        return "Success" if tens < 2 else "Messy critical" if messy else "Critical", successes

    plain = d10.map(lambda face: Vector((face >= 6, face == 10, 0, 0)))
    hungry = d10.map(lambda face: Vector((face >= 6, face == 10, face == 10, face == 1)))
    return ((pool - hunger) @ plain + hunger @ hungry).map(result)


def year_zero(pool: int) -> Any:
    die = d6.map(lambda face: Vector((int(face == 6), int(face == 1))))

    def result(sixes: int, ones: int) -> Any:
        if sixes or ones == pool:
            return "Success" if sixes else "Failure", sixes, not sixes
        return ((pool - ones) @ die).map(lambda more, banes: ("Success" if more else "Failure", more, ones + banes > 0))

    return (pool @ die).map(result)


def cthulhu(skill: int, extra: int) -> Any:
    def with_units(units: int) -> Any:
        roll = d10.map(lambda tens: 10 * (tens % 10) + units or 100)
        return roll.highest(1 - extra) if extra < 0 else roll.lowest(1 + extra)

    def result(roll: int) -> Any:
        fumble = roll == 100 or (skill < 50 and roll >= 96)
        level = sum(roll <= skill // part for part in (1, 2, 5))
        outcome = ("Failure", "Success", "Hard success", "Extreme success")[level]
        return "Critical" if roll == 1 else "Fumble" if fumble else outcome, roll

    return (d10 - 1).map(with_units).map(result)


def shadowrun(pool: int, against: int) -> Any:
    def result(mine: tuple[int, bool], theirs: int) -> Any:
        return "Success" if mine[0] > theirs else "Failure", mine[0] - theirs, mine[1]

    mine = (pool @ d6.map(lambda face: Vector((face >= 5, face == 1)))).map(lambda hits, ones: (hits, 2 * ones > pool))
    return icepool.map(result, mine, against @ (d6 >= 5))


def one_roll_engine(pool: int) -> Any:
    widths = d10.pool(pool).largest_count()
    return widths.map(lambda width: ("Wide match" if width > 2 else "Match" if width == 2 else "No match", width))


def genesys(ability: int, difficulty: int) -> Any:
    good = Die([Vector(face) for face in zip((0, 1, 1, 2, 0, 0, 1, 0), (0, 0, 0, 0, 1, 1, 1, 2), strict=True)])
    bad = Die([Vector(face) for face in zip((0, 1, 2, 0, 0, 0, 0, 1), (0, 0, 0, 1, 1, 1, 2, 1), strict=True)])
    net = ability @ good - difficulty @ bad
    return net.map(lambda hits, edge: ("Success" if hits > 0 else "Failure", hits, edge > 0, edge < 0))


PROGRAMS: dict[str, Callable[..., Any]] = {
    "Ironsworn": ironsworn,
    "Blades in the Dark": blades,
    "Savage Worlds": savage_worlds,
    "D&D 5e": attack_and_damage,
    "Vampire: The Masquerade 5e": vampire,
    "Year Zero": year_zero,
    "Call of Cthulhu 7e": cthulhu,
    "Shadowrun 5e": shadowrun,
    "One Roll Engine": one_roll_engine,
    "Genesys": genesys,
}

import pytest

from roller.mechanics.sweep import sweep
from tests.helpers import GAMES


@pytest.mark.parametrize(
    ("name", "inputs", "across"),
    [
        ("elder-days.check", {"bonus": 3}, "difficulty"),
        ("elder-days.check", {"bonus": 40}, "difficulty"),
        ("elder-days.check", {"difficulty": 60}, "bonus"),
        ("dread.check", {}, "attribute"),
        ("flesh-and-restraint.check", {"dc": 200}, "stat"),
        ("flesh-and-restraint.fight", {"flesh": 1, "enemy_flesh": 1}, "enemy_violence"),
    ],
)
def test_the_closest_value_is_the_best_of_the_whole_range(name, inputs, across):
    mechanic = GAMES.mechanic(name)
    values, spec = mechanic.read(inputs), mechanic.inputs[across]

    def miss(value):
        odds = mechanic.odds({**values, across: value})
        return abs(odds.weight_of(mechanic.wins) / odds.ways - 0.65)

    rows, closest, _ = sweep(mechanic, values, across, mechanic.wins, 0.65)
    assert miss(closest) == min(map(miss, range(spec.low, spec.high + 1)))
    assert {closest, values[across]} <= rows.keys()


def test_successes_are_swept_in_halves():
    check = GAMES.mechanic("flesh-and-restraint.check")
    assert sweep(check, check.read({"reading": "successes"}), "dc", ["success"], 0.65).closest == 1.5

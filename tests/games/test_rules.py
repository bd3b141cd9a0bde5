import pytest

import roller
from tests.helpers import refusal

FLESH = "flesh-and-restraint"


@pytest.mark.parametrize(
    ("target", "inputs", "expected"),
    [
        ("rule-of-three.attribute", {"score": 2}, ("outside-human-range", 1)),
        ("rule-of-three.attribute", {"score": 13}, ("exceptional", 5)),
        ("facets.tie", {"metacurrency": 0}, ("tied", 0)),
        ("facets.tie", {"burned": True, "metacurrency": 2}, ("tied-by-spending", 1)),
        ("facets.tie", {"burned": True, "metacurrency": 0}, ("refused", 0)),
        ("dread.charm", {"held": False}, ("not-cancelled", 0)),
        ("dread.charm", {"event": "lost", "marks": 1}, ("lost", 4)),
        ("dread.charm", {"event": "lost", "held": False, "marks": 3}, ("no-change", 3)),
        ("dread.charm", {"event": "new-horror", "used": True}, ("refreshed", 0)),
        (f"{FLESH}.damage", {"current": 3, "maximum": 4}, ("wounded", 2)),
        (f"{FLESH}.damage", {"current": 4, "maximum": 5}, ("standing", 3)),
        (f"{FLESH}.damage", {"amount": 9}, ("critical", 0)),
        (f"{FLESH}.damage", {"amount": 9, "who": "enemy"}, ("dead", 0)),
        (f"{FLESH}.damage", {"current": 0, "amount": 0}, ("critical", 0)),
        (f"{FLESH}.damage", {"current": 0, "stat": "restraint"}, ("breakdown", 0)),
        (f"{FLESH}.damage", {"current": 0, "stat": "other"}, ("crippled", 0)),
        (f"{FLESH}.attack", {"violence": 0, "enemy_violence": 0}, ("tie", 0)),
    ],
)
def test_rules_without_dice(target, inputs, expected):
    assert roller.roll(target, faces=[], **inputs)[:2] == expected


def test_no_violence_loses_even_to_no_successes():
    assert roller.odds(f"{FLESH}.attack", violence=0, enemy_violence=1).outcomes == {"lose": 1}


def test_a_wound_never_takes_the_last_die():
    assert roller.roll(f"{FLESH}.attack", wounded=True, wound_penalty=9, enemy_violence=1, faces=[6, 1]).value == 1


def test_the_default_dc_follows_the_reading():
    assert roller.odds(f"{FLESH}.check", reading="successes").outcomes == (
        roller.odds(f"{FLESH}.check", reading="successes", dc=2).outcomes
    )


def test_the_largest_fight_is_within_the_budget():
    inputs = {"flesh": 50, "enemy_flesh": 50, "violence": 100, "enemy_violence": 99, "sides": 12, "enemy_sides": 12}
    odds = roller.odds(f"{FLESH}.fight", **inputs)
    assert odds.resolved == odds.ways
    assert roller.roll(f"{FLESH}.fight", seed=1, **inputs).outcome in odds.table


@pytest.mark.parametrize(
    ("target", "inputs", "field"),
    [
        (f"{FLESH}.fight", {"violence": 0, "enemy_violence": 0}, "violence"),
        (f"{FLESH}.vote", {"votes": 5}, "votes"),
        (f"{FLESH}.damage", {"current": 4}, "current"),
        ("facets.tie", {"first": "Café", "second": " CAFE\u0301 "}, "second"),
        ("facets.tie", {"first": " "}, "first"),
    ],
)
def test_impossible_situations_name_their_field(target, inputs, field):
    assert refusal(roller.roll, target, **inputs).field == field

"""The functions of pools and cards, against a plain model of them that shares no code with the package."""

import operator
from collections import Counter
from fractions import Fraction
from itertools import combinations, product
from math import prod
from random import Random

import icepool
import pytest

import roller
from roller.declared.rule.house_rule import HouseRule
from roller.dice.budget import WORK_LIMIT, Budget, OverBudgetError, remaining
from roller.mechanics.faces import FaceSource
from roller.mechanics.tabletop import Tabletop
from tests.helpers import assert_matches_brute_force, cases, refusal, rule

TESTS = {">=": operator.ge, "<=": operator.le, ">": operator.gt, "<": operator.lt, "=": operator.eq, "!=": operator.ne}
KEEPS = {
    "": lambda dice: dice,
    "kh2": lambda dice: dice[-2:],
    "kl1": lambda dice: dice[:1],
    "dl1": lambda dice: dice[1:],
    "dh1": lambda dice: dice[:-1],
    "dh1dl1": lambda dice: dice[1:-1],
    "kl3kh2": lambda dice: dice[:3][-2:],
}


def chances(rolls):
    """The chance of each sorted set of dice, among equally likely rolls."""
    counts = Counter(tuple(sorted(roll)) for roll in rolls)
    return {dice: Fraction(count, counts.total()) for dice, count in counts.items()}


def dice_of(*kinds, then=lambda dice: dice):
    return chances(then(sorted(roll)) for roll in product(*kinds))


D2, D3, D4 = (range(1, sides + 1) for sides in (2, 3, 4))
THROWS = {
    "0d4": dice_of(),
    "d4": dice_of(D4),
    "2d4": dice_of(D4, D4),
    "3d3": dice_of(D3, D3, D3),
    "4d2": dice_of(D2, D2, D2, D2),
    "2dF": dice_of(*[(-1, 0, 1)] * 2),
    "3d{0,2,2,3}": dice_of(*[(0, 2, 2, 3)] * 3),
    "3d4kh2": dice_of(D4, D4, D4, then=KEEPS["kh2"]),
    "3d3dh1": dice_of(D3, D3, D3, then=KEEPS["dh1"]),
    "2d4rr1": dice_of(D4[1:], D4[1:]),
    "2d2ro1": dice_of(*[(1, 2, 2, 2)] * 2),
    "3d4min2max3": dice_of(*[(2, 2, 3, 3)] * 3),
    "3d4u": chances(combinations(D4, 3)),
    "{2d2 + d4}": dice_of(D2, D2, D4),
    "{d2 + d3 + d4}dl1": dice_of(D2, D3, D4, then=KEEPS["dl1"]),
    "{2d2, d3, 3}": dice_of((2, 3, 3, 4), D3, [3]),
    "draw(3, d3, 2)": chances(combinations([*D3] * 2, 3)),
    "draw(2, d{0,1,1,4})": chances(combinations((0, 1, 1, 4), 2)),
}


def cancel(ours, theirs):
    return sorted((Counter(ours) - Counter(theirs)).elements())


def block(ours, theirs):
    left = list(ours)
    for blocker in reversed(theirs):
        if stopped := [die for die in left if die <= blocker]:
            left.remove(max(stopped))
    return left


def straight(dice):
    runs = (length for length in range(1, 9) for die in dice if {*range(die, die + length)} <= {*dice})
    return max(runs, default=0)


def random_pool(random, depth):
    """A pool's text, and a function from the named dice to its sorted dice."""
    if not depth or random.random() < 0.25:
        name = random.choice("abe")
        return name, lambda named: list(named[name])
    (x, first), (y, second) = random_pool(random, depth - 1), random_pool(random, depth - 1)
    sign, number, keep = random.choice([*TESTS]), random.randint(1, 3), random.choice([*KEEPS])
    options = {
        f"only({x} {sign} {number})": lambda n: [die for die in first(n) if TESTS[sign](die, number)],
        f"only({x} < highest({y}))": lambda n: [die for die in first(n) if die < max(second(n), default=0)],
        f"cancel({x}, {y})": lambda n: cancel(first(n), second(n)),
        f"cancel_all({x}, {y})": lambda n: [die for die in first(n) if die not in second(n)],
        f"block({x}, {y})": lambda n: block(first(n), second(n)),
        f"{{{x} + {y}}}{keep}": lambda n: KEEPS[keep](sorted(first(n) + second(n))),
        f"{{{x}, {y}, 2}}{keep}": lambda n: KEEPS[keep](sorted([sum(first(n)), sum(second(n)), 2])),
        f"if(matches(a) > 1, {x}, {y})": lambda n: first(n) if len({*n["a"]}) < len(n["a"]) else second(n),
    }
    return random.choice([*options.items()])


def random_reading(random, depth):
    (x, first), (y, second) = random_pool(random, depth), random_pool(random, 1)
    sign, number = random.choice([*TESTS]), random.randint(1, 3)
    options = {
        x: lambda n: sum(first(n)),
        f"highest({x}, {number})": lambda n: sum(first(n)[-number:]),
        f"lowest({x}, {number})": lambda n: sum(first(n)[:number]),
        f"nth({x}, {number})": lambda n: [0, 0, 0, *first(n)][-number],
        f"count({x} {sign} {number})": lambda n: sum(TESTS[sign](die, number) for die in first(n)),
        f"matches({x})": lambda n: max(Counter(first(n)).values(), default=0),
        f"sets({x}, {number})": lambda n: sum(count >= number for count in Counter(first(n)).values()),
        f"straight({x})": lambda n: straight(first(n)),
        f"pairs({x} {sign} {y})": lambda n: sum(map(TESTS[sign], first(n)[::-1], second(n)[::-1])),
    }
    return random.choice([*options.items()])


def random_rule(random, throws, depth=2):
    """A rule that packs several readings of some named throws, and a function that gives its value."""
    readings = [random_reading(random, depth) for _ in range(random.randint(1, 3))]
    steps = dict(zip("abe", throws, strict=True))
    steps |= {f"read_{place}": text for place, (text, _) in enumerate(readings)}
    steps["packed"] = " + ".join(f"{1000**place} * read_{place}" for place in range(len(readings)))

    def value(*dice):
        named = dict(zip("abe", dice, strict=True))
        return sum(1000**place * read(named) for place, (_, read) in enumerate(readings))

    return HouseRule({"steps": steps}), value


@pytest.mark.parametrize("seed", range(150))
def test_random_compositions_equal_brute_force(seed):
    random = Random(seed)
    throws = random.choices([*THROWS], k=3)
    mechanic, value = random_rule(random, throws)
    expected = Counter()
    for falls in product(*(THROWS[throw].items() for throw in throws)):
        expected[value(*(dice for dice, _ in falls))] += prod(chance for _, chance in falls)
    assert mechanic.odds({}).values == expected, mechanic.written
    for each in range(5):
        table = Tabletop(FaceSource(seed=each))
        roll = mechanic.roll({}, table)
        assert roll.value == value(*(table.step_values[name].rolled.kept.dice for name in "abe"))
        assert mechanic.roll({}, Tabletop(FaceSource(roll.faces))).steps == roll.steps


def exploded(sides, compound, depth=9):
    """The chance of each set of dice that one exploding die gives."""
    runs = [(*[sides] * count, last) for count in range(depth) for last in range(1, sides)]
    return {(sum(run),) if compound else run: sides ** -len(run) for run in runs}


@pytest.mark.parametrize("seed", range(30))
def test_random_compositions_of_exploding_dice_are_close_to_brute_force(seed):
    random = Random(seed)
    first = random.choice(["!", "!!"])
    mechanic, value = random_rule(random, [f"d4{first}", "d3!", "2d2"], depth=1)
    expected = Counter()
    for falls in product(exploded(4, first == "!!").items(), exploded(3, False).items(), dice_of(D2, D2).items()):
        expected[value(*(sorted(dice) for dice, _ in falls))] += prod(chance for _, chance in falls)
    odds, unfollowed = mechanic.odds({}), 1 - sum(expected.values())
    assert odds.unresolved < 1e-9
    for each in {*expected, *odds.values}:
        assert -1e-9 < odds.values.get(each, 0) - expected[each] < unfollowed + 1e-9, mechanic.written


@pytest.mark.parametrize("case", cases("pools"), ids=lambda case: case["like"])
def test_known_answers(case):
    mechanic = rule(case["block"])
    found = {str(value): float(chance) for value, chance in mechanic.odds({}).values.items()}
    assert found == pytest.approx(case["values"], abs=1e-12)
    assert mechanic.roll({}, Tabletop(FaceSource(case["roll"]["faces"]))).value == case["roll"]["value"]


@pytest.mark.parametrize(
    "steps",
    [
        "a: 3d3\n  b: (count(a = 3)) d3\n  last: highest(cancel(a, b)) * 10 + b",
        "a: 3d3\n  n: d3\n  last: nth(a, n - 1) * 100 + sets(a, n - 1) * 10 + only(a >= n)",
        "a: 2d3\n  go: ask('Go on?', straight(a) < 2)\n  b: if(go, 2d3, 0d3)\n  last: pairs(a >= b) + block(a, b)",
        "a: 3d3cs>=2\n  last: a * 100 + only(a >= 2) * 10 + {cancel(a, d3)}cs=1",
        "a: 3d3\n  last: score(cancel(a, 2d3), 5, -1, 2)",
        "block: 2d3\n  draw: d3\n  pairs: pairs(block > draw)\n  only: block(block, draw)\nvalue: only + pairs",
    ],
)
def test_steps_that_depend_on_each_other_equal_brute_force(steps):
    assert_matches_brute_force(rule(f"steps:\n  {steps}"))


def test_a_contest_can_pair_and_cancel_in_each_round():
    block = """start: {you: 3, foe: 2}
steps:
  attack: (min(2, you))d2
  defence: foe d3
next:
  foe: foe - pairs(attack >= defence)
  you: you - pairs(attack < defence) - (highest(cancel(defence, attack)) = 3)
until: you <= 0 or foe = 0
value: you - foe"""
    assert_matches_brute_force(rule(block))


def test_a_hand_can_take_its_numbers_from_inputs_and_steps():
    mechanic = rule(
        "inputs: {suits: 2-3, top: 3-4}\nsteps:\n  cards: d2\n  hand: draw(cards, d(top), suits)\nvalue: matches(hand)"
    )
    assert mechanic.odds(mechanic.read({})).values == {1: Fraction(9, 10), 2: Fraction(1, 10)}


def test_a_step_that_is_named_like_a_function_is_missed_like_any_other():
    assert "before it is defined" in str(refusal(rule, "steps:\n  harm: d8 - block\n  block: d4"))


def test_poker_hands_have_their_known_chances():
    hands = roller.odds("matches(draw(5, d13, 4))").values
    assert (hands[4], hands[1]) == (Fraction(624, 2598960), Fraction(1317888, 2598960))


@pytest.mark.parametrize(
    "text",
    [
        "lowest({100d6 + 100d8 + 100d10})",
        "highest(only(5d20 <= 13)) > highest(only(5d20 <= 11))",
        "{5d6 + 5d8 + 5d12}dh1dl1",
        "10d100dh2dl2",
        "50d20dh1dl1",
        "cancel(12d6, 12d6)",
        "lowest(block(10d6, 10d6))",
        "pairs(10d10 > 10d10)",
        "straight(20d20)",
        "sets(30d12, 3)",
        "draw(13, d13, 4)",
        "highest(cancel(5d6!, 5d6!))",
        "pairs((4d10!!) > 4d10!!)",
        "{10d6!! + 10d8!!}kh3",
        "pairs({4d6kh3, 4d6kh3, 4d6kh3, 4d6kh3, 4d6kh3, 4d6kh3} >= {15, 14, 13, 12, 10, 8})",
    ],
)
def test_large_pools_fit_the_budget(text):
    assert roller.odds(text).unresolved < 1e-9


@pytest.mark.parametrize(("dice", "sides", "low", "high"), [(6, 30, 1, 2), (6, 6, 1, 2), (4, 30, 3, 0), (4, 30, 0, 3)])
def test_each_way_to_sum_some_ranks_agrees_with_icepool(dice, sides, low, high):
    expected = icepool.d(sides).pool(dice)[low : dice - high].sum()
    found = roller.odds(f"{dice}d{sides}dl{low}dh{high}").values
    assert found == dict(zip(expected, expected.probabilities(), strict=True))


@pytest.mark.parametrize("text", ["cancel(100d6, 100d6)", "straight(100d100)", "draw(500, d1000)", "300d20dh9dl9"])
def test_a_hopeless_question_is_refused_before_much_work_is_done(text):
    with Budget():
        with pytest.raises(OverBudgetError):
            roller.odds(text)
        assert remaining() > 0.8 * WORK_LIMIT


@pytest.mark.parametrize(
    ("text", "faces", "lines"),
    [
        (
            "cancel(3d6, 2d6)",
            [2, 5, 2, 2, 6],
            ["3d6: [2, 5, 2]", "2d6: [2, 6]", "3d6 against 2d6: [5, 2 cancelled, 2] = 7"],
        ),
        ("block(2d6, d6)", [6, 3, 4], ["2d6: [6, 3]", "d6: [4]", "2d6 against d6: [6, 3 blocked] = 6"]),
        (
            "pairs(3d6 > 2d6)",
            [1, 4, 4, 5, 1],
            [
                "3d6: [1, 4, 4]",
                "2d6: [5, 1]",
                "3d6 against 2d6: [4 against 5 counts 0, 4 against 1 counts 1, 1 unpaired] → 1",
            ],
        ),
        ("sets(4d6, 2)", [3, 1, 3, 6], ["4d6: [3, 1, 3, 6]", "Sets of 2 in 4d6: [6, 3 counted, 3 counted, 1] → 1"]),
        ("straight(4d6)", [3, 2, 3, 6], ["4d6: [3, 2, 3, 6]", "Longest run in 4d6: [6, 3 counted, 3, 2 counted] → 2"]),
        ("nth(3d6, 2)", [3, 2, 6], ["3d6: [3, 2 dropped, 6 dropped] = 3"]),
        ("only(3d6 >= 3)", [3, 2, 6], ["3d6: [3, 2, 6]", "3d6 (3 or more): [6, 3, 2 dropped] = 9"]),
        ("draw(2, d13, 4)", [12, 12], ["draw(2, d13, 4): [12, 12] = 24"]),
    ],
)
def test_a_roll_shows_what_became_of_each_die(text, faces, lines):
    assert list(roller.roll(text, faces=faces).steps) == lines


def test_a_step_is_explained_without_changing_the_steps_that_it_reads():
    mechanic = rule("steps:\n  action: 2d6\n  danger: d6\n  left: cancel(action, danger)\n  run: straight(action)")
    steps = mechanic.roll({}, Tabletop(FaceSource([4, 5, 4]))).steps
    assert list(steps) == ["Action: [4, 5]", "Danger: [4]", "Left: [5, 4 cancelled]", "Run: [5 counted, 4 counted] → 2"]
    assert not any(die.marks for die in steps[0].dice)


@pytest.mark.parametrize(
    ("faces", "message"),
    [([1, 1, 1], "only 2 cards of value 1"), ([1, 9, 2], "Enter 1 to 4"), ([1], "Draw 2 more cards")],
)
def test_typed_cards_must_be_in_the_deck(faces, message):
    assert message in str(refusal(roller.roll, "draw(3, d4, 2)", faces=faces))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("highest({a - b})", "use cancel"),
        ("highest({a * 2})", "use cancel"),
        ("highest({-a})", "use cancel"),
        ("highest({a + b - d6})", "use cancel"),
        ("highest(a - b)", "use cancel"),
        ("a - block", "If block is a number of your own, add it under inputs"),
        ("cancel(a)", "cancel(4d6, 3d6)"),
        ("cancel(a, 3)", "this is a number"),
        ("pairs(a, b)", "a pool on each side"),
        ("pairs(a > 3)", "this is a number"),
        ("only(a)", "only(5d6 >= 4)"),
        ("only(3d6! >= 4)", "only((3d6!) >= 4)"),
        ("sets(a)", "sets(7d6, 3)"),
        ("draw(5, d4)", "5 cards from a deck of 4"),
        ("draw(2, 3d6)", "one plain die"),
        ("draw(2, d6, 0)", "from 1 to 1,000 cards"),
        ("draw(d4, d6)", "no dice in it"),
        ("cancel(a, b)kh1", "{cancel(a, b)}kh1"),
    ],
)
def test_a_mistake_names_its_fix(text, message):
    assert message in str(refusal(rule, f"steps:\n  a: 4d6\n  b: 3d6\n  last: '{text}'"))

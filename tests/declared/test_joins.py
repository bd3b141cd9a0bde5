"""Pools that are each read in several ways, and then meet in sums, differences, a min or a max."""

from collections import Counter
from fractions import Fraction
from itertools import product

import pytest

from roller.declared.rule.house_rule import HouseRule
from roller.declared.yaml.reader import read_block

RULE = """
steps:
  a: 3d6
  b: 3d4
  first: {}
  second: {}
value: 100 * first + second
also:
  count(a = 1) > 1: Glitch
"""


def count(dice, face):
    return sum(die >= face for die in dice)


@pytest.mark.parametrize(
    ("first", "second", "by_hand"),
    [
        ("a - b", "count(a >= 4) + count(b >= 3)", lambda a, b: (sum(a) - sum(b), count(a, 4) + count(b, 3))),
        ("b - a", "highest(a) - lowest(b)", lambda a, b: (sum(b) - sum(a), max(a) - min(b))),
        (
            "-2 * a + b",
            "(highest(a) > 4) - (lowest(b) > 1)",
            lambda a, b: (sum(b) - 2 * sum(a), (max(a) > 4) - (min(b) > 1)),
        ),
        ("a + b", "count(b >= 4) > 0", lambda a, b: (sum(a) + sum(b), count(b, 4) > 0)),
        ("max(a, b)", "count(b >= 4) > 0", lambda a, b: (max(sum(a), sum(b)), count(b, 4) > 0)),
        ("a + b", "a - b", lambda a, b: (sum(a) + sum(b), sum(a) - sum(b))),
    ],
)
def test_the_odds_are_those_of_listing_every_roll(first, second, by_hand):
    rolls = list(product(product(range(1, 7), repeat=3), product(range(1, 5), repeat=3)))
    values = Counter(100 * one + two for one, two in (by_hand(a, b) for a, b in rolls))
    odds = HouseRule(read_block(RULE.format(first, second))).odds({})
    assert odds.values == {value: Fraction(ways, len(rolls)) for value, ways in values.items()}
    assert odds.also == {"Glitch": Fraction(sum(a.count(1) > 1 for a, _ in rolls), len(rolls))}


def test_two_large_pools_with_two_symbols_each_fit_the_budget():
    block = """
    steps:
      good: 40d8
      bad: 40d8
      edge: score(good, 0, 0, 0, 0, 1, 1, 1, 2) - score(bad, 0, 0, 0, 0, 1, 1, 1, 2)
      net: score(good, 0, 1, 1, 2, 0, 0, 1, 0) - score(bad, 0, 1, 1, 2, 0, 0, 1, 0)
    also: {edge > 0: Ahead, edge < 0: Behind}
    """
    odds = HouseRule(read_block(block)).odds({})
    assert odds.mean == 0
    assert Fraction(2, 5) < odds.also["Ahead"] == odds.also["Behind"] < Fraction(1, 2)

"""A contest whose value is its length works out the chance of each length only when it is asked for."""

from fractions import Fraction

import pytest

import roller
from tests.helpers import refusal

CHASE = """start: {{lead: {lead}}}
steps:
  gain: 2 * d2 - 3
next:
  lead: lead + gain
until: lead = 0 or lead = {goal}
outcomes:
  lead > 0: Away
  otherwise: Caught
"""


@pytest.fixture
def odds_of(tmp_path):
    def odds(block):
        file = tmp_path / "rules.md"
        file.write_text(f"```roller\n{block}```\n", "utf-8")
        return roller.odds(file)

    return odds


def test_outcomes_and_the_mean_are_exact_and_agree_with_the_lengths(odds_of):
    odds = odds_of(CHASE.format(lead=2, goal=6))
    assert (odds.outcomes, odds.mean) == ({"Away": Fraction(1, 3), "Caught": Fraction(2, 3)}, 8)
    assert odds.values[2] == Fraction(1, 4)
    assert sum(odds.values.values()) + odds.unresolved == 1
    assert sum(length * chance for length, chance in odds.values.items()) == pytest.approx(8, abs=1e-6)


def test_only_the_lengths_of_a_very_long_contest_are_refused(odds_of):
    odds = odds_of(CHASE.format(lead=100, goal=300))
    assert (odds.outcomes["Away"], odds.mean) == (Fraction(1, 3), 100 * 200)
    assert "Rolling still works" in str(refusal(getattr, odds, "values"))


def test_the_mean_counts_rounds_that_are_played_in_phases(odds_of):
    block = """start: {you: 4, foe: d3 + 2}
steps:
  dealt: d3 - 1
  taken: if(dealt < foe, d2 - 1, 0)
next:
  foe: max(0, foe - dealt)
  you: you - taken
until: you = 0 or foe = 0
"""
    odds = odds_of(block)
    assert odds.mean == pytest.approx(sum(length * chance for length, chance in odds.values.items()), abs=1e-8)


def test_outcomes_that_depend_on_the_length_still_get_it(odds_of):
    assert odds_of("steps: {die: d2}\nuntil: die = 1\noutcomes: {1: Quick, 2+: Slow}\n").outcomes["Quick"] == 0.5

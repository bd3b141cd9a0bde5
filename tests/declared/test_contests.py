"""Rules that go on until they end."""

from collections import Counter
from fractions import Fraction

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import roller
from roller.declared.rule.house_rule import HouseRule
from roller.declared.yaml.reader import read_block
from roller.dice.budget import Budget, OverBudgetError
from roller.dice.contests.state_graph import NeverEndsError, StateGraph
from roller.mechanics.faces import FaceSource
from roller.mechanics.tabletop import NeedsAnswerError, Tabletop
from roller.views.odds import odds_html
from roller.views.roll import roll_html
from tests.helpers import assert_matches_brute_force, cases, refusal, rule

CONTESTS = cases("contests")
DUEL = CONTESTS[0]["block"]


def unchecked(block):
    return HouseRule(read_block(block))


def odds_of(block, **inputs):
    mechanic = unchecked(block)
    return mechanic.odds(mechanic.read(inputs))


@pytest.mark.parametrize("case", CONTESTS, ids=lambda case: case["like"])
def test_known_answers(case, tmp_path):
    (file := tmp_path / "rules.md").write_text(f"```roller\n{case['block']}```\n", "utf-8")
    for known in case["odds"]:
        odds = roller.odds(file, **known["inputs"])
        assert odds.outcomes == pytest.approx(known["outcomes"], abs=1e-9)
        assert odds.also == pytest.approx(known["also"], abs=1e-9)
        assert float(odds.mean) == pytest.approx(known["mean"], abs=1e-8)
        assert sum(odds.values.values()) + odds.unresolved == 1
        assert odds.unresolved < 1e-9 if "Chase" in case["block"] else odds.unresolved == 0
    for known in case["rolls"]:
        roll = roller.roll(file, faces=known["faces"], **known["inputs"])
        assert (roll.outcome, roll.value, roll.also) == (known["outcome"], known["value"], known["also"])


STEPS = [
    "x: d2\n  y: if(x < b, d2, 0)",
    "x: (min(a, 2))d2\n  y: count(x = 2)",
    "x: d2 + (rounds = 1)\n  y: d2 > a",
    "x: d2\n  y: ask('On?', a > 1) and d2 = 1",
    "x: '{d2, b}kl1'\n  y: d2 - 1",
]
NEXTS = ["b: max(0, b - x)\n  a: max(0, a - y)", "a: max(0, a - y)\n  b: min(3, a + b - x)", "b: b - (y > 0)"]


@given(
    st.sampled_from(["2", "d2 + 1"]),
    st.sampled_from(STEPS),
    st.sampled_from(NEXTS),
    st.sampled_from(["a = 0 or b <= 0 or rounds = 3", "x = 2 or rounds >= 3"]),
    st.sampled_from(["rounds", "a - b", "10 * rounds + a"]),
)
@settings(max_examples=60)
def test_a_short_contest_equals_brute_force(first, steps, following, until, value):
    start = f"start:\n  a: {first}\n  b: a + 1"
    ending = f"value: {value}\noutcomes:\n  a > b: Ahead\n  otherwise: Behind\nalso:\n  rounds = 2: Two"
    assert_matches_brute_force(unchecked(f"{start}\nsteps:\n  {steps}\nnext:\n  {following}\nuntil: {until}\n{ending}"))


def by_fractions(moves, start):
    """Removes one state after another, handing its chances on to those that lead to it."""
    chances = {state: {to: Fraction(w, sum(row.values())) for to, w in row.items()} for state, row in moves.items()}
    chances["start"] = {start: 1}
    for state in moves:
        row = chances.pop(state)
        leaves = 1 - row.pop(state, 0)
        for other in chances.values():
            if share := other.pop(state, 0):
                other.update({to: other.get(to, 0) + share * chance / leaves for to, chance in row.items()})
    return chances["start"]


ROWS = st.dictionaries(st.integers(-2, 7), st.integers(1, 9), min_size=1, max_size=4)


@given(st.lists(ROWS, min_size=8, max_size=8))
def test_any_graph_is_solved_exactly_and_followed_to_the_same_odds(rows):
    moves = dict(enumerate(rows))
    graph = StateGraph(({0: 1}, 1), [lambda states: [(moves[s], sum(moves[s].values())) for s in states]], (0).__gt__)
    way_out = {-1, -2}
    for _ in moves:
        way_out |= {state for state, row in moves.items() if way_out & row.keys()}
    try:
        with Budget():
            weights, ways = graph.endings()
    except NeverEndsError as error:
        assert error.state not in way_out
        return
    expected = by_fractions({state: row for state, row in moves.items() if state in way_out}, 0)
    assert {state: Fraction(weight, ways) for (state, _), weight in weights.items()} == expected
    assume(all(max(row.values()) < 6 for row in rows))
    with Budget():
        weights, ways = graph.endings(timed=True)
    followed = Counter()
    for (state, _), weight in weights.items():
        followed[state] += Fraction(weight, ways)
    assert all(0 <= chance - followed[state] < 1e-9 for state, chance in expected.items())


def test_healing_is_exact_and_equals_the_chain_written_out():
    moves = {(you, foe): Counter() for you in range(1, 6) for foe in range(1, 5)}
    for (you, foe), row in moves.items():
        for dealt, taken, healed in ((a, b, c) for a in (0, 1, 2) for b in (0, 1, 2, 3) for c in (0, 1)):
            hurt = max(0, you - taken)
            row[min(5, hurt + healed) if hurt else 0, max(0, foe - dealt)] += 1
    expected = Counter()
    for (you, _), chance in by_fractions(moves, (5, 4)).items():
        expected[you] += chance
    block = """start: {you: 5, foe: 4}
steps: {dealt: d3 - 1, taken: d4 - 1, healed: d2 - 1}
next:
  foe: max(0, foe - dealt)
  you: if(you > taken, min(5, you - taken + healed), 0)
until: you = 0 or foe = 0
value: you"""
    assert odds_of(block).values == expected


def test_a_length_or_a_tally_with_no_upper_end_is_followed_like_an_explosion():
    waiting = odds_of("steps: {die: d6}\nuntil: die = 6")
    assert [waiting.values[1], waiting.values[3]] == [Fraction(1, 6), Fraction(25, 216)]
    hoard = odds_of("start: {gold: 0}\nsteps: {die: d6}\nnext: {gold: gold + die}\nuntil: die = 1\nvalue: gold")
    assert (float(waiting.mean), float(hoard.mean)) == pytest.approx((6, 21), abs=1e-8)
    assert 0 < max(waiting.unresolved, hoard.unresolved) < 1e-9


def test_a_first_round_that_differs_is_still_exact():
    block = "start: {hp: 2}\nsteps: {hit: d4 <= 1 + (rounds = 1)}\nnext: {hp: hp - hit}\nuntil: hp = 0\nvalue: hp"
    assert odds_of(block).values == {0: 1}


COUNT = "start: {n: 0}\nsteps: {die: d6}\n"


@pytest.mark.parametrize(
    ("block", "line", "advice"),
    [
        (COUNT + "next: {n: 'min(5, n + die)'}\nuntil: n = 4", 4, "can never end once it is at N 5"),
        (COUNT + "next: {n: n + die}\nuntil: n < 0", 4, "n grows without bound"),
        (COUNT + "next: {n: n + die}\nuntil: n = 10", 4, "n grows without bound"),
        (COUNT + "next: {n: n * 10 + 1}\nuntil: n < 0", 4, "n grows without bound"),
        ("steps: {die: d6}\nuntil: die > 6 + rounds", 2, "can never end"),
        (COUNT + "next: {n: n + die}", 3, "until: you = 0"),
        (COUNT + "next: {n: n + d6}\nuntil: n > 9", 3, "Move that to a step"),
        (COUNT + "next: {m: 1}\nuntil: n > 9", 3, "under start"),
        (COUNT + "next:\n  n: n + 1\n  until: n > 9", 5, "Unindent it"),
        (COUNT + "until: die = 6\nvalue: die", 4, "Keep it in a tally"),
        (COUNT + "until: die = 6\noutcomes:\n  1-3: Quick", 5, "above 3"),
        ("inputs: {rounds: 3}\nsteps: {die: d6}\nuntil: die = 6", 1, "another name"),
        ("inputs: {mail: 0-6}\n" + COUNT + "until: die > mail", 4, "with Mail 6"),
    ],
)
def test_mistakes_give_their_line_their_state_and_the_fix(block, line, advice):
    error = refusal(rule, block)
    assert (error.line, advice in str(error)) == (line, True), str(error)


def test_past_the_budget_it_names_what_to_make_smaller_and_still_rolls():
    mechanic = unchecked(DUEL.replace("max: 60", "max: 900"))
    values = mechanic.read({"your_hp": 900, "their_hp": 900})
    budget = Budget()
    budget.left /= 10
    with budget, pytest.raises(OverBudgetError, match=r"Make Your hp or Their hp smaller.*10,000 rounds"):
        mechanic.odds(values)
    assert mechanic.roll(values).outcome in mechanic.outcomes


def test_the_page_asks_in_any_round_and_typed_dice_do_not_answer_for_the_player():
    mechanic = rule(
        "start: {gold: 0}\nsteps:\n  die: d6\n  stop: die = 1 or ask('Stop?', gold > 4)\n"
        "next: {gold: 'min(20, gold + die)'}\nuntil: stop\nvalue: gold"
    )
    assert mechanic.roll({}, Tabletop(FaceSource([3, 4]), [1, 0])).value == 7
    with pytest.raises(NeedsAnswerError):
        mechanic.roll({}, Tabletop(FaceSource([3, 4]), [1]))
    assert "Die in round 2" in str(refusal(mechanic.roll, {}, Tabletop(FaceSource([3]))))


def test_the_calculator_shows_the_length_and_what_is_left_and_a_roll_has_a_line_a_round():
    mechanic = unchecked(DUEL)
    values = mechanic.read({})
    html = odds_html(mechanic, mechanic.odds(values))
    assert "<span>Rounds</span> <b>2.7</b>" in html
    assert "<span>You</span> <b>8.2</b>" in html
    story = roll_html(mechanic, mechanic.roll(values, Tabletop(FaceSource([13, 2, 20, 4, 13, 7]))))
    assert "<span>Round 1</span> You 12 → 7, Foe 9 → 5</summary>" in story.replace("\xa0", " ")
    assert story.count("<details") == 2

import csv
import re

import pytest

import roller
from roller.mechanics.percent import format_chance
from roller.views.calculators.dice_page import csv_lines, overlay_html
from roller.views.calculators.faces_hint import faces_hint
from roller.views.calculators.gm_tools import rulings_comparison_html
from roller.views.chart import bar_chart
from roller.views.roll import steps_html
from tests.helpers import GAMES


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("d3>=3", "33.3%"),
        ("d6>=1", "100%"),
        ("d6>6", "0%"),
        ("d10000=1", "<0.1%"),
        ("d10000>1", ">99.9%"),
        ("(d6!)>500", "<0.1%"),
    ],
)
def test_only_certainty_reads_as_0_or_100(text, shown):
    assert format_chance(roller.odds(text), ["success"]) == shown


@pytest.mark.parametrize("text", ["5", "d2", "1000d6", "d6!", "d{0,999999999}", "d100*d100", "-d6*1000>-3000"])
def test_any_shape_charts_in_bounded_markup(text):
    odds = roller.odds(text)
    overlay, table = overlay_html({"a": (text, odds)}, "at-least").split("<table")
    assert table.count("<tr") <= 151
    for chart in (bar_chart(odds, "Total"), overlay):
        assert "<path" in chart
        assert len(chart) < 9000
        assert not re.search(r"\b(nan|inf)\b", chart)


def test_the_csv_has_every_total_and_no_formula():
    heading, *rows = csv.reader(csv_lines({"a": ("-d2", roller.odds("-d2")), "b": ("d{1,2}!", roller.odds("d2!"))}))
    assert heading[:5] == ["Total", "Exactly -d2", "At least -d2", "At most -d2", "Exactly d{1,2}!"]
    assert [*map(float, rows[0])] == pytest.approx([-2, 0.5, 1, 0.5, 0, 1, 0], abs=1e-9)
    assert rows[-1][0] == "Unresolved"
    assert sum(float(row[4]) for row in rows) == pytest.approx(1)


def test_a_rulings_cost_compares_the_same_named_level():
    check = GAMES.mechanic("flesh-and-restraint.check")
    table = rulings_comparison_html(check, check.read({"reading": "successes", "dc": 2}), {})
    assert "<td>11</td><td>2</td>" in table
    assert "<td><b>50.0%</b></td><td><b>37.0%</b></td>" in table


@pytest.mark.parametrize(
    ("name", "inputs", "advice"),
    [
        ("flesh-and-restraint.check", {"reading": "successes", "dc": 10}, "Pick the DC by name"),
        ("flesh-and-restraint.check", {}, "Change a ruling above"),
        ("facets.check", {"tie_bonus": "3"}, "Tick “Two Facets are Tied” to compare"),
        ("dread.check", {"overkill_rescues": False}, "Set Equipment to Overkill to compare"),
        ("flesh-and-restraint.attack", {"wound_penalty": 2}, "Tick “The enemy is wounded” to compare"),
    ],
)
def test_rulings_that_cannot_be_compared_say_what_to_set(name, inputs, advice):
    mechanic = GAMES.mechanic(name)
    html = rulings_comparison_html(mechanic, mechanic.read(inputs), {})
    assert advice in html
    assert "%" not in html


@pytest.mark.parametrize("pair", [("2d100", "2*d100"), ("3*d100", "3*d100+1"), ("10*d1000", "d20"), ("d6", "2d6")])
def test_the_dice_table_accounts_for_every_roll_of_each_expression(pair):
    html = overlay_html({slot: (text, roller.odds(text)) for slot, text in zip("ab", pair, strict=True)}, "exactly")
    cells = [0 if "&lt;" in cell else float(cell) for cell in re.findall("<td>(.*?)%</td>", html)]
    assert (sum(cells[0::2]), sum(cells[1::2])) == pytest.approx((100, 100), abs=4)


def test_users_text_stays_text():
    steps = steps_html(roller.roll("facets.tie", first="<img src=x>").steps)
    assert "&lt;img src=x&gt;" in steps


def test_a_total_that_exploding_dice_skip_has_no_chance_and_the_line_dips_there():
    charted = {slot: (text, roller.odds(text)) for slot, text in (("a", "d6!"), ("b", "2d6"))}
    html = overlay_html(charted, "exactly")
    assert all(f">{total}</th><td>0%</td>" in html for total in (6, 12))
    assert re.search(r'class="r-curve" d="([^"]*)"', html)[1].split("L")[5].endswith(" 100.00")
    assert ">1</th><td>100%</td>" in overlay_html(charted, "at-least")


def test_the_hot_die_and_the_cold_one_are_named_in_the_roll_and_in_the_hint():
    check = GAMES.mechanic("rule-of-three.check")
    assert roller.roll(check.id, faces=[7, 4]).steps[:2] == ("Hot die, d10!: [7]", "Cold die, d10!: [4]")
    assert faces_hint(check, check.read({})).order == "In this order: Hot die (1d10), Cold die (1d10)."


def test_a_counted_die_has_a_tick_and_tells_screen_readers_why():
    steps = steps_html(roller.roll("straight(4d6)", faces=[1, 2, 3, 6]).steps)
    assert steps.count("<small>✓</small>") == len(re.findall('aria-label="[^"]*counted"', steps)) == 3

"""Hosts' rules in steps, as their players meet them."""

import re

import pytest
from playwright.sync_api import expect

from roller.declared.rule.house_rule import HouseRule
from roller.views.calculators.calculator import calculator_html
from roller.views.markup import h
from tests.browser.calculator_actions import fill, finished_result, result_of
from tests.helpers import cases, rule

GAMES = {case["like"]: case for case in cases("rules")}
WORDS = "Some rather long words that a host might write and then go on with for a while"
_ENTER = """(calculator, values) => {
  for (const name in values) calculator.querySelector(`[name="${name}"]`).value = values[name];
  calculator.querySelector(".r-primary").click();
}"""


def show(reader, *mechanics, **around):
    calculators = (calculator_html(f"own-{n}", each, each.read({})) for n, each in enumerate(mechanics))
    return reader.show(h("div", calculators, **around))


def test_ten_games_start_compact_and_judge_real_dice(reader):
    calculators = show(reader, *(rule(case["block"]) for case in GAMES.values()))
    for calculator, case in zip(calculators, GAMES.values(), strict=True):
        assert calculator.bounding_box()["height"] <= 400
        roll = case["rolls"][0]
        calculator.evaluate(_ENTER, roll["inputs"] | {"faces": " ".join(map(str, roll["faces"]))})
        status = finished_result(calculator)
        assert result_of(status) == (roll["outcome"], roll["value"])
        assert status.locator(".r-die").evaluate_all("(dice) => dice.map((die) => +die.dataset.face)") == roll["faces"]
        expect(status.locator(".r-also")).to_have_text(roll["also"])


@pytest.mark.parametrize("start", ["d20", "20"])
def test_the_wordiest_rule_starts_compact(reader, start):
    number = {"label": WORDS, "hint": WORDS * 2, "min": "0", "max": "9", "default": "0"}
    menu = {"label": WORDS, "hint": WORDS, "choices": {WORDS: "1", "Short": "0"}, "gm": "yes"}
    outcomes = {str(total): f"{total} {WORDS}" for total in range(1, 30)}
    wordy = {
        "title": WORDS * 2,
        "inputs": {"first": number, "second": menu, "third": number},
        "steps": {f"step{n}": f"{start if n == 20 else n} + first" for n in range(21)},
        "outcomes": outcomes,
        "also": {"1+": WORDS},
        "wins": list(outcomes.values())[:9],
    }
    [calculator] = show(reader, HouseRule(wordy))
    assert calculator.bounding_box()["height"] <= 400
    assert reader.page.evaluate("document.documentElement.scrollWidth") == 390


def test_a_question_gives_each_answers_odds_and_keeps_its_dice(reader):
    [action] = show(reader, rule(GAMES["Ironsworn"]["block"]))
    status = reader.roll(action, momentum=7, faces="3 2 6")
    answers = status.get_by_role("button")
    expect(answers).to_have_text([re.compile("^Yes.*Strong hit 100%"), re.compile("^No.*Weak hit 100%")])
    fill(action, stat=0, momentum=9)
    expect(answers.first).to_contain_text("action 9")
    answers.first.press("Enter")
    assert result_of(finished_result(action)) == ("Strong hit", 9)
    expect(status.locator(".r-also")).to_have_text("Momentum burned")


def test_outcomes_are_tried_in_the_order_written(reader):
    [calculator] = show(reader, rule("steps: {a: d6}\noutcomes: {a > 3: High, 5: Five, 2: Two, 1-3: Low}"))
    assert result_of(reader.roll(calculator, faces=5)) == ("High", 5)


def test_a_label_has_its_links_and_dice_and_its_html_stays_text(reader):
    label = "**Miss.** Lose `dice: d1+4` <b>hp</b>, and [pay](/dread/rules/#pay) or [run](javascript:flee)."
    [calculator] = show(reader, rule(f"roll: d6\noutcomes:\n  1+: '{label}'"))
    status = reader.roll(calculator)
    expect(status).to_contain_text("<b>hp</b>")
    expect(status.get_by_role("link")).to_have_attribute("href", f"{reader.site}dread/rules/#pay")
    reader.click("Roll d1+4", status)
    expect(status.locator("roller-inline .r-result")).to_have_attribute("data-value", "5")

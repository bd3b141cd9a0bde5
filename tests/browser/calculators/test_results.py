"""A result belongs to the inputs on screen, and a tap counts once."""

import pytest
from playwright.sync_api import expect

from roller.views.calculators.calculator import calculator_html
from tests.browser.calculator_actions import fill, finished_result, result_of
from tests.helpers import GAMES

_LOGGED = "Object.values(localStorage).filter((record) => record.includes('\"verdict\"')).length"


@pytest.fixture
def check(reader):
    return reader.open("elder-days/rules/").calculator("elder-days.check")


def come_back(reader):
    reader.follow("dice/")
    reader.follow("elder-days/rules/")


def centre(button):
    button.scroll_into_view_if_needed()
    box = button.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def test_an_example_is_not_logged_and_is_cleared_with_its_inputs(reader, check):
    status = reader.try_example(check, 1)
    assert result_of(status) == ("failure", 14)
    expect(check.locator('[name="adjustment"]')).to_be_visible()
    expect(check.locator('[name="faces"]')).to_have_value("")
    assert reader.page.evaluate(_LOGGED) == 0
    reader.try_example(check, 0)
    expect(check.locator('[name="adjustment"]')).to_be_hidden()
    fill(check, difficulty=17)
    expect(status).to_be_empty()
    assert result_of(status) == (None, None)
    reader.roll(check)
    assert reader.page.evaluate(_LOGGED) == 1


def test_a_roll_that_waits_for_a_die_is_judged_by_the_new_inputs(reader, check):
    status = reader.roll(check, faces=20)
    fill(check, difficulty="")
    expect(status).to_contain_text("empty")
    fill(check, difficulty=25)
    status.get_by_role("textbox").press_sequentially("2\n")
    assert result_of(finished_result(check)) == ("failure", 22)


def test_an_open_question_keeps_its_die_and_follows_the_inputs(reader):
    check = reader.open("dread/rules/").calculator("dread.check")
    status = reader.roll(check, hobby=True, attribute=1)
    face = int(status.locator(".r-die").text_content())
    for _ in range(5):
        assert int(reader.roll(check).locator(".r-die").text_content()) == face
    fill(check, attribute=6)
    expect(status.get_by_role("button", name="Reroll")).to_contain_text("100%")
    status.get_by_role("button", name="Keep").press("Enter")
    assert result_of(finished_result(check)) == ("success", face)


def test_only_a_value_that_fits_is_remembered(reader, check):
    bonus = check.locator('[name="bonus"]')
    for typed, chance in (("", "75.0%"), ("150", "75.0%")):
        fill(check, bonus=4)
        expect(check.locator(".r-chances")).to_contain_text(chance)
        bonus.blur()
        bonus.fill("")
        bonus.press_sequentially(typed, delay=60)
        expect(bonus).to_have_attribute("aria-invalid", "true")
        expect(check.locator(".r-chances")).to_be_hidden()
        come_back(reader)
        expect(bonus).to_have_value("4")


@pytest.mark.parametrize(
    ("mechanic", "name", "kept", "usual"),
    [("elder-days.check", "bonus", "", "0"), ("flesh-and-restraint.pool", "sides", "renamed", "6")],
)
def test_a_remembered_value_that_is_invalid_is_dropped(reader, mechanic, name, kept, usual):
    reader.remember(mechanic, **{name: kept})
    calculator = reader.open(f"{mechanic.partition('.')[0]}/rules/").calculator(mechanic)
    expect(calculator.locator(f'[name="{name}"]')).to_have_value(usual)
    expect(calculator.locator(".r-odds > *").first).to_be_visible()


def test_a_number_that_the_page_sets_is_not_the_players(reader):
    reader.remember("dread.check", attribute="5", hobby="yes")
    mechanic = GAMES.mechanic("dread.check")
    [monster] = reader.show(calculator_html("monster", mechanic, mechanic.read({"attribute": 1})))
    expect(monster.locator('[name="hobby"]')).to_be_checked()
    expect(monster.locator('[name="attribute"]')).to_have_value("1")
    reader.roll(monster, attribute=2)
    reader.follow("dread/rules/")
    expect(reader.calculator("dread.check").locator('[name="attribute"]')).to_have_value("5")


def test_the_control_in_use_stays_put_when_the_result_above_it_goes(reader, check):
    reader.roll(check, adjustment=1, faces="20, 20")
    raise_it = check.locator(".r-field", has=reader.page.locator('[name="adjustment"]')).get_by_label("Raise")
    place = centre(raise_it)
    reader.separate_taps()
    for _ in range(3):
        reader.page.mouse.click(*place)
    expect(check.locator('[name="adjustment"]')).to_have_value("4")


def test_a_double_tap_is_one_roll_and_two_taps_are_two(reader, check):
    roll = check.get_by_role("button", name="Roll", exact=True)
    x, y = centre(roll)
    session = reader.page.context.new_cdp_session(reader.page)
    start = reader.page.evaluate("Date.now() / 1000")
    # The taps carry their own times, so a busy machine cannot stretch the gap between them.
    for seconds, rolls in ((0, 1), (0.3, 1), (0.9, 2), (1.05, 2)):
        for kind in ("mousePressed", "mouseReleased"):
            tap = {"type": kind, "x": x, "y": y, "button": "left", "clickCount": 1, "timestamp": start + seconds}
            session.send("Input.dispatchMouseEvent", tap)
        finished_result(check)
        assert reader.page.evaluate(_LOGGED) == rolls


def test_of_the_taps_made_while_python_loads_the_last_is_played_once(new_reader):
    reader = new_reader()
    held = []
    reader.page.context.route("**/*.wasm*", lambda route: held.append(route))
    reader.open("elder-days/rules/", wait=False)
    check, attack = reader.calculator("elder-days.check"), reader.calculator("elder-days.attack")
    expect(check).to_have_attribute("data-state", "loading")
    for calculator in (check, attack, attack):
        reader.click("Roll", calculator)
    fill(attack, agility=15, faces=14)
    reader.page.context.unroute_all()
    reader.wait_for_python()
    assert result_of(finished_result(attack)) == ("miss", 14)
    expect(finished_result(check)).to_be_empty()
    assert reader.page.evaluate(_LOGGED) == 1


def test_inputs_a_result_and_a_question_survive_a_link_to_the_same_page_and_back(new_reader):
    reader = new_reader().open("dread/rules/")
    page, check = reader.page, reader.calculator("dread.check").first
    question = reader.roll(check, attribute=2, hobby=True, faces="5").text_content()
    page.locator('article a[href*="dread/rules/#"]:visible').last.click()
    page.wait_for_load_state("networkidle")
    reader.follow("dice/")
    fill(page.locator("roller-dice"), b="3d4")
    total = reader.roll(page.locator("roller-dice")).text_content()
    reader.follow("elder-days/rules/")
    page.go_back()
    expect(page.locator('[name="b"]')).to_have_value("3d4")
    expect(page.locator("roller-dice").get_by_role("status")).to_have_text(total)
    page.go_back()
    expect(check.get_by_role("status")).to_have_text(question)
    expect(check.locator('[name="hobby"]')).to_be_checked()
    reader.separate_taps()
    check.locator('[data-action="answer"]').last.click()
    expect(check.get_by_role("status")).to_have_attribute("data-outcome", "failure")


def test_a_mistake_reveals_the_collapsed_field_that_it_names(reader):
    damage = reader.open("flesh-and-restraint/rules/").calculator("flesh-and-restraint.damage").first
    damage.locator('[name="current"]').fill("5")
    expect(damage.locator('[name="maximum"]')).to_be_visible()

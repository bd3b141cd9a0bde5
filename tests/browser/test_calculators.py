import json
import re

import pytest
from playwright.sync_api import expect

import roller
from tests.browser.calculating import answered, fill, result_of
from tests.helpers import GAMES


@pytest.mark.parametrize("game", GAMES.games(), ids=lambda game: game.slug)
def test_every_calculator_and_example_agrees_with_cpython(reader, game):
    reader.open(f"{game.slug}/rules/")
    for mechanic in game.mechanics.values():
        calculator = reader.calculator(mechanic.id)
        outcome, value = result_of(reader.roll(calculator))
        assert value in roller.odds(mechanic.id).table[outcome]
        seeded = roller.roll(mechanic.id, seed=3)
        typed = {"faces": " ".join(map(str, seeded.faces))} if mechanic.uses_dice else {}
        assert result_of(reader.roll(calculator, **typed)) == seeded[:2]
        examples = calculator.locator('[data-action="example"]').all()
        assert examples, mechanic.id
        for example in examples:
            example.click()
            inputs = json.loads(example.get_attribute("data-inputs"))
            assert result_of(answered(calculator)) == roller.roll(mechanic.id, **inputs)[:2]


def test_the_home_page_rolls_on_a_phones_first_screen(reader):
    check = reader.open().calculator("elder-days.check")
    expect(check.get_by_role("button", name="Roll", exact=True)).to_be_in_viewport(ratio=1)
    assert result_of(reader.roll(check, faces=12)) == ("success", 12)


def test_odds_follow_inputs_presets_and_rulings(reader):
    check = reader.open("flesh-and-restraint/").calculator("flesh-and-restraint.check")
    success = check.locator(".r-chances li").first
    check.get_by_role("combobox", name="Presets: DC").select_option(label="Risky (16)")
    expect(success).to_contain_text("4.6%")
    fill(check, reading="successes")
    expect(check.locator('[name="dc"]')).to_have_value("3")
    expect(success).to_contain_text("3.7%")
    check.get_by_role("button", name="Raise").first.click()
    expect(success).to_contain_text("18.5%")


def test_a_wrong_input_is_named_at_its_field_and_the_rest_stay(reader):
    check = reader.open("dread/").calculator("dread.check")
    fill(check, background=True)
    for name, typed, message in [
        ("attribute", "", "empty"),
        ("attribute", "<b>x</b>", '"<b>x</b>" does not fit'),
        ("attribute", "9", "from 1 to 6"),
        ("faces", "7", "A d6 cannot show"),
        ("faces", "1 2", "Too many faces"),
    ]:
        assert result_of(reader.roll(check, **{"attribute": 3, name: typed})) == (None, None)
        expect(check.locator(f'[name="{name}"]')).to_have_accessible_description(re.compile(re.escape(message)))
        expect(check.locator("[aria-invalid]")).to_have_count(1)
    assert result_of(reader.roll(check, faces=3)) == ("success", 4)
    expect(check.locator("[aria-invalid]")).to_have_count(0)


def test_it_asks_for_the_next_die_by_keyboard_alone(reader):
    check = reader.open("elder-days/").calculator("elder-days.check")
    check.locator('[name="faces"]').press_sequentially("20\n")
    expect(answered(check)).to_contain_text("Roll 1 more d20")
    reader.page.keyboard.type("7\n")
    assert result_of(answered(check)) == ("success", 27)
    expect(check.locator('[name="faces"]')).to_have_value("20, 7")


def test_the_hobby_reroll_is_asked_after_the_die_with_both_odds(reader):
    check = reader.open("dread/").calculator("dread.check")
    status = reader.roll(check, hobby=True, faces=1)
    expect(status.get_by_role("button")).to_have_text([re.compile("Reroll 50.0%"), re.compile("Keep the 1 100%")])
    status.get_by_role("button", name="Reroll").click()
    assert result_of(reader.roll(check, faces="1, 6")) == ("failure", 0)
    expect(status.get_by_role("img").first).to_have_accessible_name("d6: 1 rerolled")
    face = reader.roll(check, faces="", attribute=6).locator(".r-die").text_content()
    status.get_by_role("button", name="Keep").click()
    assert result_of(answered(check)) == ("success", int(face))


def test_planning_folds(reader):
    check = reader.open("facets/").calculator("facets.check")
    check.get_by_text("Chance by Target").click()
    expect(check.locator(".r-answer")).to_have_text("Closest to 65%: Target 4, at 66.7%.")
    fill(check, tied=True, tie_bonus="3", **{"plan-wanted": 15})
    expect(check.locator(".r-answer")).to_have_text("Closest to 15%: Target 10, at 16.7%.")
    check.get_by_text("What a ruling costs").click()
    expect(check.locator('[data-tool="cost"] tr', has_text="Success")).to_have_text("Success66.7%100%")


def test_links_carry_a_set_up_and_a_gms_leaves_stats_alone(reader, new_reader):
    gm, player = reader.open("elder-days/"), new_reader().open("elder-days/")
    fill(gm.calculator("elder-days.check"), difficulty=12, bonus=-2)
    fill(check := player.calculator("elder-days.check"), bonus=5)
    for button, bonus, chance in (("Copy GM link", "5", "70.0%"), ("Copy link", "-2", "35.0%")):
        gm.click(button)
        player.open(gm.clipboard())
        expect(check.locator('[name="difficulty"]')).to_have_value("12")
        expect(check.locator('[name="bonus"]')).to_have_value(bonus)
        expect(check.locator(".r-chances")).to_contain_text(f"Success{chance}")


def test_the_dice_page(reader):
    dice = reader.open("dice/").page.locator("roller-dice")
    fill(dice, a="d4+1", b="2d6r1", c="d6!", view="at-least")
    expect(dice.locator('[name="b"]')).to_have_accessible_description(re.compile("2d6ro1"))
    expect(dice.locator(".r-line")).to_have_count(2)
    fill(dice, b="2d6", d="1000d10000")
    expect(dice.locator('[name="d"]')).to_have_accessible_description(re.compile("work budget"))
    fill(dice, d="d%")
    expect(dice.locator(".r-line")).to_have_count(4)
    reader.open(reader.page.url)
    expect(dice.locator(".r-legend code")).to_have_text(["d4+1", "2d6", "d6!", "d%"])
    expect(dice.locator("tbody tr").nth(2)).to_have_text("375.0%97.2%66.7%98.0%")
    assert reader.download("Download CSV").decode("utf-8-sig").splitlines()[2].startswith("2,0.25,1.0,0.25,")
    assert result_of(reader.roll(dice, faces=4)) == (None, 5)
    inlines = reader.page.locator("roller-inline").all()
    assert len(inlines) > 20
    for inline in inlines:
        inline.get_by_role("button").click()
        assert result_of(answered(inline))[1] in roller.odds(inline.get_attribute("dice")).values


def test_a_link_that_sets_only_the_view_redraws_the_chart(reader):
    chart = reader.open("dice/?view=at-least").page.locator(".r-chart")
    expect(chart).to_have_accessible_name("Chance of rolling at least each total")


def test_a_link_with_an_unknown_view_still_charts_its_dice(reader):
    expect(reader.open("dice/?a=d12&view=nope").page.locator(".r-legend code")).to_have_text("d12")


def test_unseeded_rolls_differ_on_every_load(reader):
    dice = reader.page.locator("roller-dice")
    assert len({reader.open("dice/").roll(dice, a="20d100").text_content() for _ in range(2)}) == 2

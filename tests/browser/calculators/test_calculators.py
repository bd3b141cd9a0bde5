import re

import pytest
from playwright.sync_api import expect

import roller
from tests.browser.calculator_actions import fill, finished_result, result_of
from tests.helpers import GAMES

_PLAY_EVERYTHING = """async (seeded) => {
  const played = [];
  for (const widget of document.querySelectorAll("roller-widget[mechanic]")) {
    const [mechanic, result] = [widget.getAttribute("mechanic"), widget.querySelector("[role=status]")];
    const tap = async (button, inputs) => {
      button.click();
      while (result.ariaBusy) await new Promise((resolve) => setTimeout(resolve));
      played.push([mechanic, inputs, result.dataset.outcome ?? null, result.dataset.value ?? null]);
    };
    const roll = widget.querySelector(".r-primary");
    if (roll) {
      const faces = (widget.querySelector("[name=faces]").value = seeded[mechanic]);
      await tap(roll, { faces });
    }
    for (const example of widget.querySelectorAll("[data-action=example]")) {
      await tap(example, JSON.parse(example.dataset.inputs));
    }
  }
  return played;
}"""
_HEIGHTS = "(widgets) => widgets.map((widget) => widget.offsetHeight)"


@pytest.mark.parametrize("game", GAMES.games(), ids=lambda game: game.slug)
def test_every_calculator_starts_compact_and_agrees_with_cpython(reader, game):
    reader.page.set_viewport_size({"width": 390, "height": 844})
    reader.open(f"{game.slug}/rules/")
    assert max(reader.page.locator("roller-widget").evaluate_all(_HEIGHTS)) <= 400
    mechanics = game.mechanics.values()
    expect(reader.page.locator("roller-widget[mechanic] .r-primary")).to_have_count(sum(m.uses_dice for m in mechanics))
    seeded = {each.id: " ".join(map(str, roller.roll(each.id, seed=3).faces)) for each in mechanics}
    played = reader.page.evaluate(_PLAY_EVERYTHING, seeded)
    assert {mechanic for mechanic, *_ in played} == seeded.keys()
    for mechanic, inputs, outcome, value in played:
        assert (outcome, value and float(value)) == roller.roll(mechanic, **inputs)[:2]


def test_a_rule_without_dice_answers_as_you_type(reader):
    vote = reader.open("flesh-and-restraint/rules/").calculator("flesh-and-restraint.vote")
    expect(vote.get_by_role("status")).to_have_attribute("data-outcome", "done")
    fill(vote, players=5)
    assert result_of(finished_result(vote)) == ("skipped", None)
    fill(vote, votes=6)
    assert result_of(finished_result(vote)) == (None, None)


def test_odds_follow_inputs_presets_and_rulings(reader):
    check = reader.open("flesh-and-restraint/rules/").calculator("flesh-and-restraint.check")
    success = check.locator(".r-chances li").first
    check.get_by_role("combobox", name="Presets: DC").select_option(label="Risky (16)")
    expect(success).to_contain_text("4.6%")
    fill(check, reading="successes")
    expect(check.locator('[name="dc"]')).to_have_value("3")
    expect(success).to_contain_text("3.7%")
    check.get_by_role("button", name="Raise").first.click()
    expect(success).to_contain_text("18.5%")


def test_a_wrong_input_is_named_at_its_field_and_the_rest_stay(reader):
    check = reader.open("dread/rules/").calculator("dread.check")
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
    check = reader.open("elder-days/rules/").calculator("elder-days.check")
    reader.unfold(check, "More")
    check.locator('[name="faces"]').press_sequentially("20\n")
    expect(finished_result(check)).to_contain_text("Roll 1 more d20")
    reader.page.keyboard.type("7\n")
    assert result_of(finished_result(check)) == ("success", 27)
    expect(check.locator('[name="faces"]')).to_have_value("20, 7")


def test_the_hobby_reroll_is_asked_after_the_die_with_both_odds(reader):
    check = reader.open("dread/rules/").calculator("dread.check")
    status = reader.roll(check, hobby=True, faces=1)
    expect(status.get_by_role("button")).to_have_text([re.compile("Reroll 50.0%"), re.compile("Keep the 1 100%")])
    reader.separate_taps()
    status.get_by_role("button", name="Reroll").click()
    assert result_of(reader.roll(check, faces="1, 6")) == ("failure", 0)
    expect(status.get_by_role("img").first).to_have_accessible_name("d6: 1 rerolled")
    face = reader.roll(check, faces="", attribute=6).locator(".r-die").text_content()
    reader.separate_taps()
    status.get_by_role("button", name="Keep").click()
    assert result_of(finished_result(check)) == ("success", int(face))


def test_planning_folds(reader):
    check = reader.open("facets/rules/").calculator("facets.check")
    reader.unfold(check, "More")
    reader.unfold(check, "Find a difficulty")
    expect(check.locator(".r-answer")).to_have_text("Closest to 65%: Target 4, at 66.7%.")
    fill(check, tied=True, tie_bonus="3", **{"plan-wanted": "15%"})
    expect(check.locator(".r-answer")).to_have_text("Closest to 15%: Target 10, at 16.7%.")
    check.locator('[name="plan-wanted"]').press("Enter")
    expect(check.get_by_role("status")).not_to_have_attribute("aria-busy", "true")
    expect(check.get_by_role("status")).to_be_empty()
    reader.unfold(check, "two rulings")
    expect(check.locator('[data-tool="cost"] tr', has_text="Success")).to_have_text("Success66.7%100%")


def test_links_carry_a_set_up_and_a_gms_leaves_stats_alone(reader):
    check = reader.open("elder-days/rules/").calculator("elder-days.check")
    fill(check, difficulty=10, bonus=-2, adjustment=2)
    links = []
    for button in ("Copy GM link", "Copy link"):
        reader.click(button, check)
        links.append(reader.clipboard().removeprefix(reader.site))
    fill(check, bonus=5)
    expect(check.locator(".r-chances")).to_contain_text("Success70.0%")
    for link, bonus, chance in zip(links, ("5", "-2"), ("70.0%", "35.0%"), strict=True):
        reader.follow("dice/")
        reader.follow(link)
        expect(check.locator('[name="adjustment"]')).to_be_visible()
        expect(check.locator('[name="bonus"]')).to_have_value(bonus)
        expect(check.locator(".r-chances")).to_contain_text(f"Success{chance}")
        expect(check.get_by_role("status")).to_be_empty()
    fill(check, difficulty=15)
    expect(reader.page).to_have_url(re.compile("difficulty=15"))


def test_a_set_up_outlasts_another_page_and_travels_in_a_link(reader):
    check = reader.open("facets/rules/").calculator("facets.check")
    fill(check, target=7, faces=4, **{"plan-wanted": "15"})
    reader.follow("facets/play/")
    reader.follow("facets/rules/")
    expect(check.locator('[name="target"]')).to_have_value("7")
    reader.click("Copy link", check)
    link = reader.clipboard().removeprefix(reader.site)
    reader.follow("dice/")
    reader.page.evaluate("sessionStorage.clear()")
    reader.follow(link)
    expect(check.get_by_text("Closest to 15%")).to_be_visible()
    expect(check.locator('[name="faces"]')).to_have_value("4")
    expect(check.locator('[name="faces"]')).to_be_visible()


def test_a_stat_changed_on_another_page_wins_over_the_one_left_behind(reader):
    check = reader.open("facets/rules/").calculator("facets.check")
    fill(check, target=7, attribute=1)
    reader.follow("dice/")
    reader.remember("facets.check", attribute="3")
    reader.follow("facets/rules/")
    expect(check.locator('[name="attribute"]')).to_have_value("3")
    expect(check.locator('[name="target"]')).to_have_value("7")


def test_a_contest_and_a_before_and_after_answer_in_the_page(reader):
    page = reader.open("guide/starting-points/").page
    duel = page.locator("roller-widget", has_text="Fight to the finish")
    assert duel.bounding_box()["height"] < 740 / 2
    fill(duel, your_hp=40, their_hp=60)
    expect(duel.locator(".r-chances")).to_contain_text("You win76.4%")
    story = reader.roll(duel, their_hp=9, faces="13 2 20 4 13 7")
    expect(story.locator("summary")).to_have_text(["Round 1 You 40 → 35, Foe 9 → 5", "Round 2 Foe 5 → 0"])
    both = page.locator(".r-versus")
    fill(both, stat=0)
    expect(both.locator("tbody tr").first).to_have_text("It works16.7%35.6%+19.0")

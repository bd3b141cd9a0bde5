import re

from playwright.sync_api import expect

import roller
from tests.browser.calculator_actions import fill, result_of

_ROLL_EACH = """async (inlines) => {
  const rolled = [];
  for (const inline of inlines) {
    const result = inline.querySelector("[role=status]");
    inline.querySelector("button").click();
    while (result.ariaBusy) await new Promise((resolve) => setTimeout(resolve));
    rolled.push([inline.getAttribute("dice"), Number(result.dataset.value)]);
  }
  return rolled;
}"""
_TAP_LINK = """(href) => {
  const link = document.querySelector("article").appendChild(document.createElement("a"));
  link.href = new URL(href, location).href;
  link.click();
}"""
_IS_BUSY_AFTER_TYPING = """(box, text) => {
  box.value = text;
  box.dispatchEvent(new Event("input", { bubbles: true }));
  return document.querySelector(".r-odds").ariaBusy;
}"""


def test_four_expressions_are_charted_linked_and_downloaded(reader):
    dice = reader.open("dice/").page.locator("roller-dice")
    fill(dice, a="d4+1", b="2d6r1", c="d6!", view="at-least")
    expect(dice.locator('[name="b"]')).to_have_accessible_description(re.compile("2d6ro1"))
    expect(dice.locator(".r-curve")).to_have_count(2)
    fill(dice, b="2d6", d="1000d10000")
    expect(dice.locator('[name="d"]')).to_have_accessible_description(re.compile("too long to work out"))
    fill(dice, d="d%")
    expect(dice.locator(".r-curve")).to_have_count(4)
    fill(dice, a="20d100")
    first_rolls = [reader.open(reader.page.url).roll(dice).text_content() for _ in range(2)]
    assert first_rolls[0] != first_rolls[1], "each load has to seed its dice afresh"
    fill(dice, a="d4+1")
    expect(dice.locator(".r-legend code")).to_have_text(["d4+1", "2d6", "d6!", "d%"])
    expect(dice.locator("tbody tr").nth(2)).to_have_text("375.0%97.2%66.7%98.0%")
    assert reader.download("Download CSV").decode("utf-8-sig").splitlines()[2].startswith("2,0.25,1.0,0.25,")


def test_every_inline_example_rolls(reader):
    rolled = reader.open("dice/").page.locator("roller-inline").evaluate_all(_ROLL_EACH)
    assert len(rolled) > 20
    for notation, value in rolled:
        assert value in roller.odds(notation).values


def test_a_roll_leaves_other_boxes_marked_and_goes_with_its_dice(reader):
    dice = reader.open("dice/").page.locator("roller-dice")
    status = reader.roll(dice, a="3d6min2", b="2d", faces="1 3 4")
    assert result_of(status) == (None, 9)
    expect(status.get_by_role("img").first).to_have_text("1counts as 2")
    expect(dice.locator('[name="b"]')).to_have_attribute("aria-invalid", "true")
    fill(dice, b="d8")
    assert result_of(status) == (None, 9)
    fill(dice, a="d20")
    expect(status).to_be_empty()
    expect(dice.locator('[name="faces"]')).to_have_attribute("placeholder", re.compile(r"e\.g\. \d+$"))


def test_a_link_that_sets_only_the_view_redraws_the_chart(reader):
    chart = reader.open("dice/?view=at-least").page.locator(".r-chart")
    expect(chart).to_have_accessible_name("Chance of rolling at least each total")


def test_a_link_with_an_unknown_view_still_charts_its_dice(reader):
    expect(reader.open("dice/?a=d12&view=nope").page.locator(".r-legend code")).to_have_text("d12")


def test_the_address_and_the_boxes_agree_after_a_heading_a_search_hit_and_back(reader):
    page = reader.open("dice/").page
    dice = page.locator("roller-dice")
    fill(dice, a="3d8", faces="1 2 3")
    page.locator(".md-nav--secondary a").last.evaluate("(link) => link.click()")
    expect(page).to_have_url(re.compile(r"\?a=3d8&faces=1\+2\+3&view=exactly#."))
    fill(dice, a="4d8")
    page.go_back()
    expect(dice.locator('[name="a"]')).to_have_value("3d8")
    page.evaluate(_TAP_LINK, "?h=explode#limits")
    expect(page).to_have_url(re.compile(r"a=3d8.*#limits"))
    expect(dice.locator(".r-legend code")).to_have_text("3d8")


def test_old_odds_are_marked_busy_until_the_new_ones_arrive(reader):
    dice = reader.open("dice/").page.locator("roller-dice")
    assert dice.locator('[name="a"]').evaluate(_IS_BUSY_AFTER_TYPING, "3d8") == "true"
    expect(dice.locator(".r-legend code")).to_have_text("3d8")
    expect(dice.locator(".r-odds")).not_to_have_attribute("aria-busy", "true")

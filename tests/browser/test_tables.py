from playwright.sync_api import expect

from tests.browser.calculating import result_of


def test_house_rules_and_tables_roll_and_are_logged(reader):
    widget = reader.open("house-rules/risky-move/").page.locator("roller-widget")
    assert result_of(reader.roll(widget, stat=3, helped=True, faces="3 3")) == ("Strong hit", 10)
    reader.follow("house-rules/on-the-road/")
    reader.roll(widget, faces="4 5")
    expect(reader.page.locator("tr[aria-current]")).to_contain_text("A traveller with news")
    reader.follow("log/")
    reader.click("Roll again")
    expect(reader.page.locator('[data-slot="what"]')).to_have_text(["The day brings (2d6)"] * 2 + ["Risky move"])

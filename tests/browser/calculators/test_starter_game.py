"""The guide's three files, built as a host's game and played."""

from playwright.sync_api import expect

from tests.browser.calculator_actions import result_of
from tests.site.test_own_game import starter_game_pages
from tests.sites import build, tiny


def test_the_starter_game_is_read_and_played(new_reader, host, tmp_path):
    site = f"{host.url}starter/"
    build(tiny(tmp_path, starter_game_pages("my-game")), host.folder / "starter", site)
    reader = new_reader(site).open("my-game/play/")
    sheet = reader.page.locator("roller-sheet")
    condition, legs = sheet.locator(".r-alerts"), reader.tile("Checks/Check/legs")

    expect(legs).to_contain_text("72.2%")
    expect(reader.tap("Rest/Refill the lantern")).to_contain_text("while Oil is 4")
    assert result_of(reader.tap("Checks/Check/legs", "6 3")) == ("In style", 11)
    reader.click("Oil 1")
    result = reader.tap("Checks/Check/nerve", "2 2")
    expect(result.get_by_text("You meet someone")).to_be_visible()
    expect(result.get_by_text("Oil 1 → 0").first).to_be_visible()
    expect(condition).to_contain_text("Gloom")
    expect(legs).to_contain_text("58.3%")
    reader.choose("Undo")
    expect(condition).to_have_text("Oil 1/4")
    reader.tap("Rest/Refill the lantern", "2")
    expect(condition).to_have_text("Oil 3/4")

    reader.click("Add from the book")
    reader.page.keyboard.type("wo")
    foes = sheet.locator('section[data-group="foes"] .r-summary-row')
    sheet.locator(".r-book-entries button").dblclick()
    expect(foes.get_by_role("link")).to_have_text(["Wolf 1", "Wolf 2"])
    expect(foes.get_by_role("link").first).to_have_attribute("href", f"{site}my-game/rules/#foes")
    reader.tap("Fight/Drive off", "45")
    expect(reader.choose("Wolf 2")).to_contain_text("Wolf 2: Grit 2 → 1")
    reader.unfold(reader.page, "The evening's luck")
    expect(reader.page.locator(".r-luck tbody :is(th, td)")).to_have_text(["Wren", "2", "2", "1.1"])

    reader.open("my-game/rules/")
    names = reader.page.locator(".r-chances span")
    assert names.evaluate_all("(names) => names.map((name) => name.scrollWidth <= name.clientWidth)") == [True] * 5
    assert result_of(reader.roll(reader.calculator("my-game.check"), faces="4 3")) == ("You get by", 8)
    reader.page.go_back()
    expect(condition).to_have_text("Oil 3/4")

from playwright.sync_api import expect

from tests.browser.calculator_actions import fill, finished_result, result_of
from tests.sites import RULEBOOK, build, tiny

ROAD = """# Road

| d20 | Meet | Mood |
|--|--|--|
| 1-10 | `dice: 2d6` **wolves** | calm |
| 11-19 | `dice: [[Beasts#^wild]]` | sly |
| 20 | A [friend](Deep%20Wood/Beasts.md#friends) | glad |

| 2d6+STR | Blow | 2d6+STR | Blow |
|--|--|--|--|
| 6- | Miss | 10+ | Hit |
| 7-9 | Graze |

Or roll on [[Beasts#Wild]] after 1d4 hours.

## Moods

| | |
|-|-|
| 1 | Glum |
| 2 | Glad |

## Smells (d3)

1. Smoke
2. 2d4 eels
3. Tar

^smells

The wind brings `dice: [[#^smells]]`.
"""
BEASTS = "# Beasts\n## Friends\n## Wild\n| d2 | Beast |\n|--|--|\n| 1 | Boar |\n| 2 | Wyrm |\n^wild\n"


def test_house_rules_and_tables_roll_and_are_logged(reader):
    widget = reader.open("house-rules/risky-move/").page.locator("roller-widget")
    assert result_of(reader.roll(widget, stat=3, helped=True, faces="3 3")) == ("Strong hit", 10)
    reader.follow("house-rules/on-the-road/")
    reader.roll(widget, faces="4 5")
    expect(reader.page.locator("tr[aria-current]")).to_contain_text("A traveller with news")
    reader.follow("log/")
    reader.click("Roll again")
    expect(reader.page.locator('[data-slot="what"]')).to_have_text(
        ["The day brings (2d6)"] * 2 + ["House rules: Risky move"]
    )


def test_a_table_marks_its_row_and_rolls_what_it_leads_to(new_reader, host, tmp_path):
    site = f"{host.url}vault/"
    build(tiny(tmp_path, {"v/Road.md": ROAD, "v/Deep Wood/Beasts.md": BEASTS}, RULEBOOK), host.folder / "vault", site)
    reader = new_reader(site).open("v/Road/")
    meet, blow, moods, _ = reader.page.locator(".r-rollable").all()
    table, marked = meet.locator("roller-widget"), meet.locator("tr[aria-current] td:first-child")

    expect(reader.roll(table, faces="3 5 6")).to_contain_text("Meet: 11 wolves Mood: calm")
    expect(reader.roll(table, faces="13 2")).to_contain_text("Wyrm")
    expect(marked).to_have_text("11-19")

    reader.roll(table, faces="13")  # a real die is asked for when the second table needs it
    table.locator(".r-next").fill("1")
    reader.click("Go on")
    expect(table.get_by_role("status")).to_contain_text("Boar")

    friend = reader.roll(table, faces="20").get_by_role("link", name="friend")
    expect(friend).to_have_attribute("href", f"{site}v/Deep%20Wood/Beasts/#friends")
    fill(table, **{"each-column": True})
    expect(marked).to_have_count(0)
    reader.roll(table, faces="1 1 1 20")
    expect(meet.locator("[data-rolled]")).to_contain_text(["wolves", "glad"])

    assert result_of(reader.roll(blow.locator("roller-widget"), str=3, faces="3 4")) == ("Hit", 10)
    expect(blow.locator("[data-rolled]")).to_have_text(["10+", "Hit"])

    reader.click("Roll Beast (d2)", sentence := reader.page.locator(".r-link-roll > roller-inline").first)
    assert finished_result(sentence).inner_text() in ("Boar", "Wyrm")

    reader.click("Roll 1d4", sentence := reader.page.locator("p > .r-plain-dice"))
    assert finished_result(sentence).inner_text()[-1] in "1234"

    reader.click("Pick a row at random")
    expect(moods.locator("tr[aria-current]")).to_contain_text("Gl")
    expect(moods).not_to_contain_text("d2")

    smells = reader.page.locator(".r-rollable").last
    fill(smells.locator("roller-widget"), faces="2")
    reader.click("Roll d3")
    expect(smells.locator("li[aria-current]")).to_contain_text("eels")
    reader.click("Roll 2d4", smells.locator(".r-drawn"))
    expect(smells.locator(".r-drawn roller-inline .r-die")).to_have_count(2)

    fill(smells.locator("roller-widget"), faces="", **{"no-repeats": True})
    drawn = set()
    for left in (2, 1, 0):
        reader.click("Roll d3")
        expect(smells.locator("roller-deck")).to_contain_text(f"{left} left")
        drawn.add(smells.locator("li[aria-current]").inner_text())
        if left == 2:
            reader.page.reload()
    assert len(drawn) == 3
    reader.click("Roll d3")
    expect(smells).to_contain_text("Every row has been drawn")
    reader.click("Shuffle")
    expect(smells.locator("[data-dealt]")).to_have_count(0)
    wind = reader.page.locator("p", has_text="The wind brings").get_by_role("button").first
    for left in (2, 1, 0):
        reader.separate_taps()
        wind.click()
        expect(smells.locator("roller-deck")).to_contain_text(f"{left} left")

import json
import re

from playwright.sync_api import expect

from tests.browser.calculating import answered, fill, result_of
from tests.helpers import GAMES

ODD_NAME = '<img src=x onerror=alert(1)> "*Zoë*" 🎲 مرحبا @everyone'


def choose(reader, label):
    sheet = reader.page.locator("roller-sheet")
    sheet.get_by_role("status").get_by_role("button", name=label).click()
    return answered(sheet)


def tile(reader, move):
    return reader.page.locator(f'[data-move="{move}"]')


def play_rule_of_three(reader):
    reader.edit("attributes", name=ODD_NAME, dexterity=13)
    expect(tile(reader, "skills/1")).to_contain_text("Firearms 10")
    assert result_of(reader.tap("skills/1", "7 4", difficulty=8)) == ("solid", 2)
    assert result_of(reader.tap("willpower", bonus=-3)) == ("failure", 0)


def play_facets(reader):
    reader.edit("facets")
    reader.click("Add Facet")
    expect(reader.page.locator(".r-rows input:focus")).to_have_count(1)
    reader.page.keyboard.type("Rain & <Fog>")
    pair = {"first": "Small-Town Hero", "second": "Rain & <Fog>"}
    assert result_of(reader.tap("intuition", "1", **pair)) == ("success", 6)
    expect(reader.page.locator(".r-board")).to_contain_text("Burned: Small-Town Hero + Rain & <Fog>")
    reader.tap("intuition", "1", **pair)
    assert result_of(choose(reader, "Spend 1")) == ("success", 6)
    expect(reader.page.locator(".r-board")).to_contain_text("Metacurrency: 1")


def play_dread(reader):
    reader.tap("hope", skill="car driving")
    assert result_of(choose(reader, "Take 2")) == ("success", 2)
    reader.tap("meat", "6", skill="wildlife hunting")
    choose(reader, "Reroll").get_by_role("textbox").fill("4")
    assert result_of(choose(reader, "Go on")) == ("success", 4)
    events = ("terror", "terror", "new-horror", "lost")
    assert [result_of(reader.tap(event))[0] for event in events] == ["cancelled", "not-cancelled", "refreshed", "lost"]
    expect(reader.page.locator('[data-part="board"]')).to_contain_text("3 Marks")


def play_flesh_and_restraint(reader):
    assert result_of(reader.tap("talent", "1 1 2")) == ("failure", 4)
    assert result_of(choose(reader, "RESTRAINT damage")) == ("standing", 2)
    reader.tap("enemies/1", "6 6 6 6 1 1 1")
    expect(tile(reader, "enemies/1")).to_contain_text("wounded")
    reader.tap("enemies/1", "6 6 6 6 1 1")
    expect(tile(reader, "enemies/1")).to_have_count(0)
    choose(reader, "Undo")
    expect(tile(reader, "enemies/1")).to_contain_text("FLESH 1/2")
    assert result_of(reader.tap("favors/1", "2 " * 7)) == ("success", 14)
    expect(tile(reader, "favors/1")).to_contain_text("0 held")
    assert result_of(reader.tap("vote", players=5, votes=2)) == ("skipped", None)


def play_elder_days(reader):
    assert result_of(reader.tap("weapons/1", "9", agility=12)) == ("hit", 12)
    assert result_of(reader.tap("traits/1", "20 5")) == ("success", 27)
    reader.tap("point")
    reader.click("New character")
    expect(reader.page.locator('[id="sheet:name"]')).to_be_focused()
    reader.page.keyboard.type("Second")
    expect(reader.page.locator('[name="character"] option')).to_have_text(["Brannoch", "Second"])


def everything_shown(reader):
    shown = []
    for slug in GAMES.slugs:
        reader.follow(f"{slug}/play/")
        expect(reader.page.locator("roller-sheet[data-waiting]")).to_have_count(0)
        shown.append(
            reader.page.locator("article").evaluate(
                "(page) => [page.textContent, ...[...page.querySelectorAll('[name]')].map((control) => control.value)]"
            )
        )
    return shown


def test_an_evening_survives_a_reload_and_a_move_to_another_phone(new_reader):
    reader = new_reader(has_touch=True).open()
    for scene in (play_rule_of_three, play_facets, play_dread, play_flesh_and_restraint, play_elder_days):
        reader.follow(f"{scene.__name__.removeprefix('play_').replace('_', '-')}/play/")
        scene(reader)
    reader.follow("log/")
    before = everything_shown(reader)
    assert ODD_NAME in before[-1]
    assert everything_shown(reader.open()) == before
    file = reader.download("Export everything")

    other = new_reader().open("log/")
    expect(other.import_file(file)).to_contain_text("Imported 6 characters")
    assert everything_shown(other) == before
    assert other.export() == json.loads(file)


def test_the_log_rolls_again_copies_as_text_and_undoes_a_deletion(reader):
    reader.open("elder-days/play/").edit("basics", name=ODD_NAME)
    reader.tap("weapons/1", "9")
    reader.click("Delete character")
    expect(reader.page.locator('[name="character"] option')).to_have_text(["Brannoch"])
    reader.follow("log/")
    log = reader.page.locator("roller-log")
    reader.click("Roll again")
    expect(answered(log)).to_contain_text("has been deleted")
    reader.click("Undo")
    expect(log.locator(".r-entry").first).to_contain_text("(undone)")
    reader.click("Copy as text", log.locator(".r-entry").last)
    assert reader.clipboard().splitlines() == [
        '**\\<img src=x onerror=alert(1)\\> "\\*Zoë\\*" 🎲 مرحبا @\u200beveryone**'
        " · Attack with Longsword: **Hit (Score: 12)**",
        "> First die: [9]",
        "> 9 + 3 bonus = 12",
        "> 12 reaches AGILITY 10",
    ]
    reader.click("Roll again")
    expect(log.locator('[data-slot="who"]')).to_have_text([ODD_NAME] * 3)
    expect(log.locator("img")).to_have_count(0)


def test_a_character_link_never_overwrites_without_asking(new_reader):
    sender, receiver = new_reader().open("dread/play/"), new_reader()
    sender.edit("attributes", name=ODD_NAME)
    expect(sender.page.locator('[name="character"]')).to_have_text(ODD_NAME)
    sender.click("Copy character link")
    link = sender.clipboard()
    names = receiver.page.locator('[name="character"] option')
    receiver.open(link).click("Add to my characters")
    expect(names).to_have_text([ODD_NAME])
    receiver.edit("attributes", name="Mine")
    for answer, expected in (("No thanks", ["Mine"]), ("Replace mine", [ODD_NAME])):
        receiver.open(link).click(answer)
        expect(names).to_have_text(expected)
    choose(receiver, "Undo")
    receiver.open(link).click("Keep both")
    expect(names).to_have_text(["Mine", ODD_NAME])
    expect(receiver.open(link[:-9]).page.locator(".r-offer")).to_contain_text("cut short")


def test_a_wrong_field_keeps_its_text_and_the_stored_value(reader):
    reader.open("dread/play/").edit("attributes", meat=9, hope=5)
    expect(tile(reader, "hope")).to_contain_text("5")
    meat = reader.page.locator('[name="meat"]')
    expect(meat).to_have_value("9")
    expect(meat).to_have_accessible_description(re.compile("from 1 to 6"))
    expect(tile(reader, "meat")).to_contain_text("4")
    fill(reader.page, meat=6)
    expect(tile(reader, "meat")).to_contain_text("100%")

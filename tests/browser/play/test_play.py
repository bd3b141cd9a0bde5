import json

from playwright.sync_api import expect

from tests.browser.calculator_actions import result_of
from tests.helpers import GAMES

ODD_NAME = '<img src=x onerror=alert(1)> "*Zoë*" 🎲 مرحبا @everyone'


def play_rule_of_three(reader):
    reader.edit("attributes", name=ODD_NAME, dexterity=13)
    expect(reader.tile("skills/1")).to_contain_text("Firearms 10")
    assert result_of(reader.tap("skills/1", "7 4", difficulty=8)) == ("solid", 2)
    assert result_of(reader.tap("willpower", bonus=-3)) == ("failure", 0)


def play_facets(reader):
    reader.click("Add Facet")
    expect(reader.page.locator(".r-rows input:focus")).to_have_count(1)
    reader.page.keyboard.type("Rain & <Fog>")
    pair = {"first": "Small-Town Hero", "second": "Rain & <Fog>"}
    assert result_of(reader.tap("intuition", "1", **pair)) == ("success", 6)
    expect(reader.page.locator('section[data-group="burned"]')).to_contain_text("Small-Town Hero + Rain & <Fog>")
    reader.tap("intuition", "1", **pair)
    assert result_of(reader.choose("Spend 1")) == ("success", 6)
    expect(reader.field("metacurrency")).to_have_value("1")
    reader.click("Done: Other and scene Facets")


def play_dread(reader):
    reader.tap("hope", skill="car driving")
    assert result_of(reader.choose("Take 2")) == ("success", 2)
    reader.tap("meat", "6", skill="wildlife hunting")
    reader.choose("Reroll").get_by_role("textbox").fill("4")
    assert result_of(reader.choose("Go on")) == ("success", 4)
    events = ("terror", "terror", "new-horror", "lost")
    assert [result_of(reader.tap(event))[0] for event in events] == ["cancelled", "not-cancelled", "refreshed", "lost"]
    expect(reader.page.locator(".r-who")).to_contain_text("3 Marks")


def play_flesh_and_restraint(reader):
    assert result_of(reader.tap("talent", "1 1 2")) == ("failure", 4)
    assert result_of(reader.choose("RESTRAINT damage")) == ("standing", 2)
    enemies = reader.page.locator('section[data-group="enemies"]')
    reader.tap("attack", "6 6 6 6 1 1 1")
    expect(enemies).to_contain_text("Wounded")
    expect(reader.tap("attack", "6 6 6 6 1 1")).to_contain_text("Alley thug is dead")
    expect(enemies).to_contain_text("Dead")
    reader.choose("Undo")
    expect(enemies).to_contain_text("FLESH 1/2")
    assert result_of(reader.tap("favors/1", "2 " * 7)) == ("success", 14)
    expect(reader.tile("favors/1")).to_contain_text("0 held")
    assert result_of(reader.tap("vote", players=5, votes=2)) == ("skipped", None)


def play_elder_days(reader):
    assert result_of(reader.tap("weapons/1", "9", agility=12)) == ("hit", 12)
    assert result_of(reader.tap("traits/1", "20 5")) == ("success", 27)
    reader.tap("point")
    reader.click("Add item")
    expect(reader.page.locator(".r-line input")).to_be_focused()
    reader.page.keyboard.type("Rope")
    reader.edit(**{"+notes": "Owes Sal\n<b>six</b> coins"})
    assert result_of(reader.tap("+dice", "3 4", **{"+dice": "2d6 + 1"})) == (None, 8)
    reader.click("New character")
    expect(reader.page.locator('[id="sheet:name"]')).to_be_focused()
    reader.page.keyboard.type("Second")
    expect(reader.page.locator('[name="character"] option')).to_have_text(["Brannoch", "Second"])
    reader.page.locator('[name="character"]').select_option(label="Brannoch")
    expect(reader.field("name")).to_have_value("Brannoch")
    reader.page.locator('[name="character"]').select_option(label="Second")
    expect(reader.field("name")).to_have_value("Second")


def everything_shown(reader):
    """Each sheet's own values. Its settings, such as the difficulty, stay on the device."""
    shown = []
    for slug in GAMES.slugs:
        reader.follow(f"{slug}/play/")
        reader.wait_for_python()
        expect(reader.page.locator(".r-sample, .r-board > .r-plain")).to_have_count(0)
        for group in GAMES.sheet(slug).groups:
            reader.edit(group.key)
        shown.append(reader.page.locator('[name][id^="sheet:"]').evaluate_all("all => all.map((each) => each.value)"))
    return shown


def test_an_evening_survives_a_reload_and_a_move_to_another_phone(reader):
    reader.open()
    for scene in (play_rule_of_three, play_facets, play_dread, play_flesh_and_restraint, play_elder_days):
        reader.follow(f"{scene.__name__.removeprefix('play_').replace('_', '-')}/play/")
        scene(reader)
    reader.follow("log/")
    before = everything_shown(reader)
    assert ODD_NAME in before[-1]
    assert everything_shown(reader.open()) == before
    reader.follow("log/")
    file = reader.download("Export everything")

    reader.reset()
    expect(reader.open("log/").import_file(file)).to_contain_text("Imported 6 characters")
    assert everything_shown(reader) == before
    reader.follow("log/")
    assert reader.export() == json.loads(file)


def test_the_log_rolls_again_copies_as_text_and_undoes_a_deletion(reader):
    reader.open("elder-days/play/").edit("basics", name=ODD_NAME)
    reader.tap("weapons/1", "9")
    reader.click("Delete character")
    expect(reader.page.locator(".r-paper")).to_contain_text("You have no character")
    reader.follow("log/")
    log = reader.page.locator("roller-log")
    again = log.get_by_role("button", name="Roll again")
    again.click()
    expect(log).to_contain_text("has been deleted")
    reader.click("Undo")
    expect(log.locator(".r-entry").first).to_contain_text("(undone)")
    reader.click("Copy", log.locator(".r-entry", has_text="Longsword"))
    assert reader.clipboard().splitlines() == [
        '**\\<img src=x onerror=alert(1)\\> "\\*Zoë\\*" 🎲 مرحبا @\u200beveryone**'
        " · Attack with Longsword: **Hit (Score: 12)** (typed dice)",
        "> First die: [9]",
        "> 9 + 3 bonus = 12",
        "> 12 reaches AGILITY 10",
    ]
    reader.separate_taps()
    again.click()
    expect(log.locator(".r-entry-head", has_text=ODD_NAME)).to_have_count(4)
    expect(log.locator("img")).to_have_count(0)


def test_a_character_link_leaves_out_notes_unless_asked_and_never_erases_them(reader):
    notes = reader.open("dread/play/").field("+notes")
    reader.edit(name="Ash", **{"+notes": "I am the mole"})
    reader.click("Copy character link")
    expect(reader.notice("copy")).to_contain_text("leaves out your notes")
    public = reader.page.evaluate("navigator.clipboard.readText()")
    reader.click("Copy with them, for my other device")
    whole = reader.clipboard()
    reader.edit(name="Mine")
    reader.open(public).click("Replace mine")
    expect(reader.field("name")).to_have_value("Ash")
    expect(notes).to_have_value("I am the mole")
    for link, expected in ((public, ""), (whole, "I am the mole")):
        reader.reset()
        reader.open(link).click("Add to my characters")
        expect(reader.field("name")).to_have_value("Ash")
        expect(notes).to_have_value(expected)


def test_a_character_link_never_overwrites_without_asking(reader):
    reader.open("dread/play/").edit(name=ODD_NAME)
    reader.click("Copy character link")
    link = reader.clipboard()
    reader.reset()
    names = reader.page.locator('[name="character"] option')
    reader.open(link).click("Add to my characters")
    expect(names).to_have_text([ODD_NAME])
    reader.edit("attributes", name="Mine")
    for answer, expected in (("No thanks", ["Mine"]), ("Replace mine", [ODD_NAME])):
        reader.open(link).click(answer)
        expect(names).to_have_text(expected)
    reader.choose("Undo")
    reader.open(link).click("Keep both")
    expect(names).to_have_text(["Mine", ODD_NAME])
    expect(reader.open(link[:-9]).page.locator(".r-offer")).to_contain_text("cut short")


def test_name_condition_and_result_stay_in_view_on_a_phone_and_the_log_stands_beside_on_a_desktop(reader):
    page = reader.open("flesh-and-restraint/play/").page
    reader.edit("health", flesh=0)
    status = reader.tap("attack", "1 1 1 6 6 6")
    for place in ("talent", "vote"):
        reader.tile(place).scroll_into_view_if_needed()
        for shown in (reader.field("name"), page.locator(".r-who strong"), *status.get_by_role("button").all()):
            expect(shown).to_be_in_viewport(ratio=1)
    expect(page.locator(".r-who strong")).to_have_text("Dead")
    expect(status.get_by_role("button")).to_have_text(["Undo", "Copy"])
    page.set_viewport_size({"width": 1440, "height": 900})
    paper, log = page.locator(".r-paper").bounding_box(), page.locator("roller-log").bounding_box()
    assert paper["x"] + paper["width"] < log["x"]
    expect(reader.entries.first).to_be_in_viewport()

import base64
import json
import re

from playwright.sync_api import expect

from tests.browser.calculating import fill

GAME = "flesh-and-restraint"


def link_to(identity, copied=None, **fields):
    record = {"version": 1, "id": identity, "game": GAME, "fields": fields} | ({"copied": copied} if copied else {})
    return (
        f"https://group.example/{GAME}/play/#character={base64.urlsafe_b64encode(json.dumps(record).encode()).decode()}"
    )


def carried(link):
    return json.loads(base64.urlsafe_b64decode(link.rpartition("=")[2] + "=="))


def test_links_make_and_update_cards_that_follow_the_difficulty(reader):
    page = reader.open(f"{GAME}/gm-screen/").page
    cards = page.locator(".r-gm-card")
    for count, link in enumerate((link_to("a", name="Wren", charm=2), f"Mine: <{link_to('b', name='<i>Ivo')}>"), 1):
        fill(page, link=link)
        expect(cards).to_have_count(count)
    fill(page, link=link_to("a", copied=20, name="Wren", charm=2, flesh=1), dc=12)
    expect(page.locator('[name="link"]')).to_have_value("")
    fill(page, link=link_to("a", copied=10, name="Wren"))
    expect(page.locator('[name="link"]')).to_have_accessible_description(re.compile("older than the card"))
    expect(cards).to_have_text([re.compile("Wren.*Wounded.*CHARM 2/3 2.8%"), re.compile("<i>Ivo")])
    fill(page, link="hello", notes="Ivo is the mole")
    expect(page.locator('[name="link"]')).to_have_accessible_description(re.compile("not a character link"))
    reader.click("Remove Wren")
    expect(cards).to_have_count(1)
    reader.click("Undo", page.locator("roller-screen"))
    expect(cards).to_have_count(2)
    reader.follow(f"{GAME}/")
    reader.follow(f"{GAME}/gm-screen/")
    expect(page.locator('[name="notes"]')).to_have_value("Ivo is the mole")
    expect(page.locator("article")).to_contain_text("Very Hard/Impossible")


def test_the_gm_link_carries_the_enemies_and_a_character_link_does_not(reader):
    page = reader.open(f"{GAME}/gm-screen/").page
    reader.click("Add enemy")
    expect(page.locator(".r-row input").first).to_be_focused()
    page.keyboard.type("Hound")
    expect(reader.entries.first).to_contain_text("Hound")
    fill(page.locator("roller-screen"), dc=16, notes="Secret")
    reader.click("Copy GM link")
    link = reader.clipboard()
    assert "Secret" not in link + str(carried(link))
    assert not reader.stored("character:")

    reader.start_over()
    reader.open(link)
    hound = page.get_by_role("button", name="Hound FLESH")
    expect(page.locator('[name="dc"]')).to_have_value("16")
    fill(page, faces="6 6 6 6 1 1 1")
    hound.click()
    expect(hound).to_contain_text("2/3")
    assert page.url.endswith("/play/")
    reader.click("New character")
    expect(reader.field("name")).to_have_value("New character")
    expect(hound).to_contain_text("2/3")
    reader.click("Copy character link")
    assert "Hound" not in str(carried(reader.clipboard()))


def test_enemies_stored_by_version_1_move_to_the_scene(reader):
    def released(identity, enemy):
        return {"version": 1, "id": identity, "game": GAME, "fields": {"name": identity, "enemies/1/name": enemy}}

    reader.store({"character:a": released("a", "Thug"), "character:b": released("b", "Hound")})
    reader.open(f"{GAME}/play/")
    expect(reader.page.locator('[data-group="enemies"] .r-tile span')).to_have_text(["Thug", "Hound"])
    assert "enemies" not in str(reader.stored("character:"))
    assert set(re.findall("Thug|Hound", str(reader.stored("scene:")))) == {"Thug", "Hound"}

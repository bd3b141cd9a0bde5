import base64
import json
import re

from playwright.sync_api import expect

from tests.browser.calculator_actions import fill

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
    cards.first.locator("summary").click()
    reader.click("Remove Wren")
    expect(cards).to_have_count(1)
    reader.click("Undo", page.locator("roller-screen"))
    expect(cards).to_have_count(2)
    reader.follow(f"{GAME}/")
    reader.follow(f"{GAME}/gm-screen/")
    expect(page.locator('[name="notes"]')).to_have_value("Ivo is the mole")
    expect(page.locator("article")).to_contain_text("Very Hard/Impossible")


def test_a_pasted_link_never_overwrites_or_deletes_what_was_played_here(reader):
    wren, ivo = link_to("a", copied=5, name="Wren"), link_to("b", copied=5, name="Ivo")
    page = reader.open(f"{GAME}/gm-screen/").page
    cards = page.locator(".r-gm-card")
    fill(page, link=wren + ivo)
    expect(cards).to_have_count(2)
    reader.follow(f"{GAME}/play/")
    reader.edit("state", dead=True)
    reader.follow(f"{GAME}/gm-screen/")
    fill(page, link=wren)
    expect(page.locator(".r-offer")).to_contain_text("Your copy differs")
    reader.click("No thanks")
    expect(cards.first).to_contain_text("Dead")
    for name in ("Wren", "Ivo"):
        cards.filter(has_text=name).locator("summary").click()
        reader.click(f"Remove {name}")
    expect(cards).to_have_count(0)
    assert reader.stored("character:").keys() == {"character:a"}
    reader.click("Show 1 removed card")
    expect(cards).to_have_count(1)


def test_links_from_the_sample_are_all_one_characters(reader):
    reader.open(f"{GAME}/play/")
    expect(reader.page.locator(".r-sample")).to_be_visible()
    reader.page.locator("roller-sheet").evaluate("(page) => page.settled()")
    reader.click("Copy character link")
    first = carried(reader.clipboard())
    reader.edit(name="Odile")
    reader.click("Copy character link")
    later = carried(reader.clipboard())
    assert (later["id"], later["fields"]["name"]) == (first["id"], "Odile")
    assert "thug" not in str(later)


def test_a_gm_link_carries_only_what_was_set_and_a_scene_link_asks(reader):
    page = reader.open(f"{GAME}/gm-screen/").page
    reader.click("Add enemy")
    expect(page.locator(".r-row input").first).to_be_focused()
    page.keyboard.type("Hound")
    expect(reader.entries.first).to_contain_text("Hound")
    fill(page.locator("roller-screen"), dc="abc", notes="Secret")
    reader.click("Copy GM link")
    expect(page.locator(".r-dock")).to_contain_text("No link was copied")
    fill(page.locator("roller-screen"), dc=17)
    reader.click("Copy GM link")
    link = reader.clipboard()
    assert link.endswith("/play/?play.dc=17#play")
    reader.click("Copy scene link")
    scene = reader.clipboard()
    assert "Secret" not in str(carried(scene))
    assert not reader.stored("character:")

    reader.reset()
    reader.open(f"{GAME}/play/").tap("attack", "6 6 6 6 1 1 1")
    for each in (link, scene):
        reader.follow(f"{GAME}/")
        reader.follow(each.removeprefix(reader.site))
    reader.click("Keep mine")
    expect(page.locator('[name="dc"]')).to_have_value("17")
    expect(page.locator('section[data-group="enemies"]')).to_contain_text(re.compile("Alley thug.*1/2"))
    page.evaluate("(link) => { location.href = link; }", scene)
    reader.click("Replace my scene")
    expect(reader.tile("attack")).to_contain_text("Hound")
    assert page.url.endswith("/play/")


def test_enemies_stored_by_version_1_move_to_the_scene(reader):
    def version_1_character(identity, enemy):
        return {"version": 1, "id": identity, "game": GAME, "fields": {"name": identity, "enemies/1/name": enemy}}

    reader.store({"character:a": version_1_character("a", "Thug"), "character:b": version_1_character("b", "Hound")})
    reader.open(f"{GAME}/play/")
    expect(reader.page.locator('[data-group="enemies"] .r-row-words > bdi')).to_have_text(["Thug", "Hound"])
    assert "enemies" not in str(reader.stored("character:"))
    assert set(re.findall("Thug|Hound", str(reader.stored("scene:")))) == {"Thug", "Hound"}

"""Hasty taps, half-typed values and interruptions on a play page."""

import json
import re

from playwright.sync_api import expect

from tests.browser.calculator_actions import fill, finished_result, result_of

FLESH = "flesh-and-restraint/play/"


def stored_fields(reader):
    (text,) = reader.stored("character:").values()
    return json.loads(text)["fields"]


def test_a_double_tap_is_one_move_and_keeps_its_typed_dice(reader):
    sheet = reader.open(FLESH).page.locator("roller-sheet")
    fill(sheet, faces="6 6 6 6")
    reader.tile("violence").dblclick(delay=90)
    assert result_of(finished_result(sheet)) == ("success", 24)
    expect(reader.entries).to_have_count(1)


def test_a_track_is_tapped_and_undone(reader):
    page = reader.open(FLESH).page
    full = page.get_by_role("group", name="FLESH", exact=True).get_by_role("button", pressed=True)
    reader.click("FLESH 2")
    expect(full).to_have_count(2)
    expect(page.locator(".r-who")).to_contain_text("Wounded")
    reader.click("FLESH 2")
    expect(full).to_have_count(1)
    reader.click("Undo", reader.entries.first)
    expect(full).to_have_count(2)
    expect(page.locator("roller-sheet").get_by_role("status")).to_have_text("Undone.")


def test_a_refused_number_keeps_its_text_and_stores_nothing_of_it(reader):
    reader.open(FLESH).edit("stats", charm=5)
    talent = reader.field("talent")
    talent.select_text()
    talent.press_sequentially("150")
    expect(talent).to_have_accessible_description(re.compile("from 0 to 100"))
    expect(talent).to_have_value("150")
    assert (stored_fields(reader)["talent"], stored_fields(reader)["talent_max"]) == (3, 3)
    expect(reader.entries).to_have_count(1)
    talent.press("Backspace")
    expect(reader.entries.first).to_contain_text("TALENT: 3/3 → 15/15")
    reader.choose("Undo")
    expect(talent).to_have_value("3")
    assert stored_fields(reader)["charm"] == 5


def test_typing_goes_on_while_the_sample_becomes_a_character(reader):
    name = reader.open("dread/play/").field("name")
    name.select_text()
    reader.page.keyboard.type("W")
    expect(reader.page.locator(".r-sample")).to_have_count(0)
    reader.page.keyboard.type("ren")
    expect(reader.entries).to_contain_text(["Name: Wren"])


def test_the_difficulty_and_pending_damage_outlast_the_page_and_a_gm_link_applies_once(reader):
    page = reader.open(f"{FLESH}?play.dc=16#play").page
    dc, status = page.locator('roller-sheet [name="dc"]'), page.locator("roller-sheet").get_by_role("status")
    expect(dc).to_have_value("16")
    reader.tap("talent", "1 1 1", dc=13)
    page.get_by_role("link", name="Rule: Checks").click()
    expect(page.locator("roller-sheet")).to_have_count(0)
    page.go_back()
    expect(dc).to_have_value("13")
    expect(status).to_contain_text("Take 1 FLESH damage")
    page.reload()
    expect(dc).to_have_value("13")
    reader.wait_for_python()
    fill(page, amount=3)
    assert result_of(reader.choose("Take 3 FLESH damage")) == ("wounded", 1)
    expect(status.locator(".r-offers button")).to_have_count(0)
    reader.choose("Undo")
    fill(page, amount=1)
    reader.edit(name="Odile")
    assert result_of(reader.choose("Take 1 RESTRAINT damage")) == ("standing", 2)


def test_half_typed_dice_and_a_typed_bonus_serve_one_roll(reader):
    page = reader.open("rule-of-three/play/").page
    expect(reader.tap("strength", "7")).to_contain_text("enter what you get")
    expect(page.locator('[name="faces"]')).to_have_value("")
    reader.tap("strength", bonus=30)
    expect(page.locator('[name="bonus"]')).to_have_value("")
    reader.tap("intellect")
    expect(reader.entries.first.locator(".r-die").first).to_be_visible()
    expect(reader.entries.first).not_to_contain_text("typed")


def test_a_question_about_rolled_dice_has_to_be_answered(reader):
    question = reader.open("dread/play/").tap("meat", skill="wildlife hunting").locator(".r-step-dice")
    face = question.locator(".r-die").inner_text()
    reader.edit(name="Nicky")
    reader.follow("dread/")
    reader.follow("dread/play/")
    expect(reader.tap("hope", skill="")).to_contain_text("Answer this first")
    expect(question.locator(".r-die")).to_have_text(face)
    reader.choose("Keep")
    expect(reader.entries.first).to_contain_text("Meat check with Wildlife Hunting")
    expect(reader.entries.first.locator(".r-die")).to_have_text(face)


def test_a_roll_that_waits_for_a_die_or_an_answer_follows_the_settings(reader):
    page = reader.open("elder-days/play/").page
    status = reader.tap("traits/1", "20")
    fill(page, difficulty=25)
    page.wait_for_function("""Object.values(localStorage).some((kept) => /"25".*"waiting"/.test(kept))""")
    expect(page.locator('[name="difficulty"]')).to_be_focused()
    status.get_by_role("textbox").fill("2")
    expect(reader.choose("Go on")).to_contain_text("Difficulty 25")
    assert result_of(status) == ("failure", 24)
    reader.follow("dread/play/")
    expect(reader.tap("hope", "6", skill="wildlife hunting")).to_contain_text("33.3%")
    reader.edit("attributes", hope=3)
    expect(status).to_contain_text("50.0%")


def test_a_returning_player_sees_their_own_sheet_and_one_early_tap_counts_without_python(new_reader, host):
    reader = new_reader().open("dread/play/")
    page = reader.page
    reader.edit(name="Wren", marks=7)
    expect(page.locator(".r-who")).to_contain_text("7 Marks")
    waiting = []
    page.context.route("**/worker.js", lambda route: waiting.append(route))
    page.context.route("**/main.js", lambda route: waiting.append(route), times=1)
    page.reload(wait_until="commit")
    expect(reader.field("name")).to_have_value("Nick")
    expect(reader.field("name")).to_be_hidden()
    reader.wait_until(lambda: any(route.request.url.endswith("main.js") for route in waiting))
    next(route for route in waiting if route.request.url.endswith("main.js")).continue_()
    expect(reader.field("name")).to_have_value("Wren")
    reader.field("charm").fill("A coin")
    page.reload()
    expect(reader.field("charm")).to_have_value("A coin")
    for move in ("hope", "meat", "lost"):
        reader.separate_taps()
        reader.tile(move).click()
    expect(page.locator("roller-sheet")).to_have_attribute("data-state", "loading")
    waiting.pop().continue_()
    expect(page.locator(".r-who")).to_contain_text("10 Marks")
    expect(reader.entries).to_have_count(4)  # with the three edits
    assert stored_fields(reader)["charm"] == "A coin"

    page.context.route("**/worker.js*", lambda route: route.abort())
    reader.store(
        {"character:a": {"version": 1, "id": "a", "game": "dread", "fields": {"name": "Ivo", "hobby": "Chess"}}}
    )
    page.reload()
    expect(page.locator("roller-sheet")).to_have_attribute("data-state", "failed")
    expect(page.locator(".r-paper")).to_contain_text(re.compile("Wren.*Ivo.*Chess"))


def test_the_log_page_gives_no_free_reroll_either(reader):
    reader.open("dread/play/").tap("meat", skill="wildlife hunting")
    reader.choose("Keep")
    reader.tap("hope")
    reader.follow("log/")
    reader.page.get_by_role("button", name="Roll again").click()
    expect(reader.entries).to_contain_text(["Answer the question on its sheet first"])


def test_a_mistaken_move_is_undone_with_its_offers(reader):
    reader.open(FLESH).tap("talent", "1 1 1")
    expect(reader.choose("Undo")).to_have_text("Undone.")
    expect(reader.entries).to_contain_text(["(undone)"])

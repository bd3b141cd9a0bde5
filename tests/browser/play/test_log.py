import time

from playwright.sync_api import expect

from tests.browser.storage_actions import character, entry


def store_log(reader, entries):
    reader.store({f"log:{each['id']}": each for each in entries})


def entry_titles(reader):
    return reader.entries.locator('[data-slot="what"]')


def test_the_log_shows_before_python_starts_with_this_games_entries_first(new_reader, host):
    reader = new_reader().open("guide/performance/", wait=False)
    store_log(reader, [entry("a", 1, game="dread"), entry("b", 2, game="dread"), entry("c", 3, game="facets")])
    host.fault = lambda path: "held" if path.endswith(".wasm") else None
    expect(entry_titles(reader.open("dread/play/", wait=False))).to_have_text(["b", "a", "c"])
    expect(reader.entries.last.get_by_text("Other rolls")).to_be_visible()
    expect(reader.page.locator("roller-log")).to_have_attribute("data-state", "loading")
    reader.follow("log/")
    expect(entry_titles(reader)).to_have_text(["c", "b", "a"])


def test_a_calculators_roll_counts_as_its_games_and_roll_again_names_the_difficulty(reader):
    store_log(reader, [entry("later", time.time() * 1000 + 60_000, game="facets")])
    reader.roll(reader.open("elder-days/").calculator("elder-days.check"), difficulty=17, faces=9)
    reader.follow("elder-days/play/")
    expect(reader.entries.first).to_contain_text("typed dice")
    reader.separate_taps()
    reader.entries.first.get_by_role("button", name="17").click()
    expect(reader.entries).to_have_count(3)
    expect(reader.entries.nth(1).get_by_role("status")).to_contain_text("17")


def test_clearing_the_log_can_be_taken_back_and_spares_a_deleted_character(reader):
    reader.open("dread/play/").tap("hope", "1")
    reader.click("Delete character")
    expect(reader.entries).to_have_count(2)
    reader.click("Clear log")
    expect(reader.entries).to_have_count(1)
    reader.click("Put them back")
    expect(reader.entries).to_have_count(2)
    for left in (1, 0):
        reader.click("Clear log")
        expect(reader.entries).to_have_count(left)
    assert not reader.stored("log:")


def test_a_deletion_can_be_undone_behind_entries_from_the_future_and_after_a_full_log(reader):
    ahead = int(time.time() * 1000) + 600_000
    store_log(reader, [entry(f"e{number}", ahead + number) for number in range(200)])
    reader.store({"character:a": character("a", meat=5)})
    reader.open("dread/play/").click("Delete character")
    expect(entry_titles(reader).first).to_contain_text("Deleted")
    assert (len(reader.stored("log:")), reader.stored("character:")) == (200, {})
    later = [entry(f"f{number}", number) for number in range(201)]
    reader.run("storage/records.js", "({ addToLog }, all) => all.forEach((each) => addToLog(each))", later)
    reader.click("Undo", reader.entries.filter(has_text="Deleted"))
    expect(reader.page.locator(".r-entry[data-undone]")).to_have_count(1)
    assert reader.export()["characters"][0]["fields"]["meat"] == 5


def test_a_refused_undo_explains_itself_at_its_entry(reader):
    stale = {"character": "a", "game": "dread", "changes": {"meat": [1, 2]}}
    store_log(reader, [entry("a", 0, undo=stale), *(entry(f"e{number}", number + 1) for number in range(30))])
    reader.store({"character:a": character("a", meat=5)})
    reader.open("log/").click("Show older")
    reader.click("Undo")
    expect(reader.entries.last.locator(".r-error")).to_be_in_viewport()


def test_an_edit_that_is_typed_further_is_one_entry_with_its_last_value(reader):
    name = reader.open("dread/play/").field("name")
    name.focus()
    name.press("End")
    for letter, so_far in ("y", "Nicky"), ("!", "Nicky!"):
        name.press(letter)
        expect(reader.entries).to_contain_text([so_far])
    expect(reader.entries).to_have_count(1)

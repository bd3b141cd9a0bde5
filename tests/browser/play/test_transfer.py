"""Export and import, and what the first release stored."""

import json
import re
from pathlib import Path

from playwright.sync_api import expect

from tests.browser.storage_actions import character, export_of
from tests.released import python_in

VERSION_1 = (Path(__file__).parents[2] / "play/version-1.json").read_bytes()


def holds(now, before):
    """Whether every record is still there, with all that it had but its version."""
    by_id = {record["id"]: record for record in now}
    return all((record | {"version": 2}).items() <= by_id[record["id"]].items() for record in before)


def test_a_version_1_file_opens_whole_however_it_was_saved(reader):
    before = json.loads(VERSION_1)
    damaged = VERSION_1.replace(b'"version": 1,', b'"version": 1,,', 1)
    expect(reader.open("log/").import_file(damaged)).to_contain_text("JSON at line 3")
    reader.import_file(b"\xef\xbb\xbf" + VERSION_1.replace(b"\n", b"\r\n"))
    now = reader.export()
    assert now["version"] == 2
    for section in ("characters", "log", "preferences"):
        assert len(now[section]) == len(before[section])
        assert holds(now[section], before[section])
    assert {each["game"] for each in now["log"]} >= {each["game"] for each in before["characters"]}
    expect(reader.import_file(VERSION_1)).to_contain_text("Imported 0 characters and 0 log entries")


def test_an_import_replaces_nothing(reader):
    def scene(**fields):
        return {"version": 2, "id": "dread", "fields": fields}

    def note(text):
        return {"version": 2, "id": "dread", "text": text}

    reader.open("log/").import_file(export_of(characters=[character("a")], scenes=[scene(a=1)], notes=[note("Mine")]))
    theirs = export_of(characters=[character("a", meat=6)], scenes=[scene(a=2, b=2)], notes=[note("Theirs")])
    for _ in range(2):
        reader.import_file(theirs)
    now = reader.export()
    assert sorted(each["fields"].get("meat", 0) for each in now["characters"]) == [0, 6]
    assert (now["scenes"], now["notes"]) == ([scene(a=1)], [note("Mine\n\nTheirs")])


def test_an_old_backups_enemies_join_todays_fight_only_when_asked_for(reader):
    old = {"version": 2, "id": "flesh-and-restraint", "fields": {"enemies/9/name": "Hound"}}
    reader.open("flesh-and-restraint/play/").click("Remove Alley thug")
    enemies = reader.page.locator('[data-group="enemies"] .r-row-words > bdi')
    expect(enemies).to_have_count(0)
    expect(reader.import_file(export_of(scenes=[old]))).to_contain_text("Yours stays as it is")
    assert "Hound" not in str(reader.stored())
    reader.click("Use the file's scene")
    expect(enemies).to_have_text(["Hound"])


def test_a_file_that_does_not_fit_leaves_everything_as_it_was(reader):
    def notes(*sizes):
        return [{"version": 2, "id": f"game-{at}", "text": "x" * size} for at, size in enumerate(sizes)]

    reader.open("log/").import_file(export_of(notes=notes(10)))
    before = reader.stored()
    refused = reader.import_file(export_of(characters=[character("a")], notes=notes(3_000_000, 3_000_000)))
    expect(refused).to_contain_text("Nothing was imported. There is no room")
    assert reader.stored() == before
    expect(reader.import_file(export_of(notes=notes(10, 5_000_000)))).to_contain_text("1 note")


def test_a_game_or_a_field_that_this_site_lacks_loses_nothing(reader):
    stranger = character("b", "our-own-game", edge=3, **{"gear/1/name": "Rope"})
    winged = character("a", charm="Coin", wings=2, hope=99, **{"spells/1/name": "Fly"})
    reader.open("dread/play/").import_file(export_of(characters=[winged, stranger]))
    expect(reader.page.locator('roller-sheet [name="name"]')).to_have_value("A")
    reader.tap("lost")
    played, untouched = reader.export()["characters"]
    assert (winged["fields"] | {"marks": 3}).items() <= played["fields"].items()
    assert untouched == stranger


def test_a_reader_of_the_last_release_gets_this_one_and_keeps_everything(new_reader, host, released, tmp_path):
    python_in(released, "-m", "mkdocs", "build", "-d", tmp_path / "repo")
    today, host.folder = host.folder, tmp_path
    try:
        reader = new_reader(service_workers="allow").open("flesh-and-restraint/play/")
        page = reader.page
        expect(reader.import_file(VERSION_1)).to_contain_text("Imported 6")
        page.locator("roller-sheet").evaluate("(sheet) => sheet.settled()")  # the file's enemies move to the scene
        reader.tap("violence")
        expect(page.locator("roller-sheet").get_by_role("status")).to_have_attribute("data-outcome", re.compile("."))
        before = reader.export()
        expect(page.locator("roller-offline")).to_have_text("Ready offline")
    finally:
        host.folder = today

    page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    expect(page.get_by_text("The rules have changed.")).to_be_visible()
    reader.open("log/", wait=False)
    with page.expect_event("load"):
        reader.click("Get the new rules")
    expect(page.locator("roller-discord")).to_be_visible()
    expect(page.locator("roller-offline")).to_have_text("Ready offline")
    now = reader.export()
    assert all(holds(now[section], before[section]) for section in ("characters", "scenes", "log", "preferences"))
    assert now["unreadable"] == {}

    host.down = True
    reader.click("Undo", reader.entries.filter(has=page.get_by_role("button", name="Undo")).first)
    expect(page.locator(".r-entry[data-undone]")).not_to_have_count(0)
    reader.open("flesh-and-restraint/play/")
    names = [name for scene in before["scenes"] for path, name in scene["fields"].items() if path.endswith("/name")]
    expect(page.locator('section[data-group="enemies"] bdi')).to_have_count(len(names))
    assert names == ["Alley thug"]  # the one enemy in the file

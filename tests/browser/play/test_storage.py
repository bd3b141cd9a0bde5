"""Each way in which a character could be lost while it is in the browser."""

import json
from contextlib import contextmanager

from playwright.sync_api import expect

from tests.browser.calculator_actions import result_of
from tests.browser.reader import Reader
from tests.browser.storage_actions import character, export_of

FILL = "for (let n = 2 ** 22, i = 0; n >= 1; i++) try { localStorage[`x${i}`] = 'x'.repeat(n); } catch { n /= 2; }"
FREE = "for (const key of Object.keys(localStorage)) if (key.startsWith('x')) localStorage.removeItem(key);"
BLOCK = "Object.defineProperty(window, 'localStorage', { get() { throw new DOMException('on purpose'); } });"
CHANGE_FIELDS = """({ read, write }, fields) => {
  const record = read("character:a");
  write("character:a", { ...record, fields: { ...record.fields, ...fields } });
}"""
HIT = """({ changeScene }, left) => changeScene("delve", { "foes/1/hp": [9, left, 0, 99] })"""
# It runs before the page's scripts, so that its listener comes first.
HOLD_EVENTS = """addEventListener("storage", (event) => {
  if (!window.heldEvents) return;
  event.stopImmediatePropagation();
  heldEvents.push(event);
});"""
# Until `reconnect()`, this tab sees only its own writes, gets no storage events, and its timers stand still.
ISOLATE = """() => {
  const [frozen, events, timers] = [{ ...localStorage }, [], []];
  const [{ getItem, setItem }, realTimeout] = [Storage.prototype, setTimeout];
  Storage.prototype.getItem = (key) => frozen[key] ?? null;
  Storage.prototype.setItem = (key, text) => {
    frozen[key] = text;
    setItem.call(localStorage, key, text);
  };
  window.setTimeout = (...timer) => void timers.push(timer);
  window.heldEvents = events;
  window.hasHeldEvent = (key) => events.some((event) => event.key.endsWith(key));
  window.reconnect = () => {
    Object.assign(Storage.prototype, { getItem, setItem });
    window.setTimeout = realTimeout;
    window.heldEvents = null;
    for (const timer of timers) setTimeout(...timer);
    for (const { key, newValue } of events) dispatchEvent(new StorageEvent("storage", { key, newValue }));
  };
}"""
HAS_FIELDS = """(wanted) => {
  const { fields } = JSON.parse(localStorage["roller:/repo/:character:a"]);
  return Object.entries(wanted).every(([name, value]) => fields[name] === value);
}"""


def plain_tab(reader):
    """Another tab, on a page that starts no Python."""
    page = reader.page.context.new_page()
    page.add_init_script(HOLD_EVENTS)
    return Reader(page, reader.site).open("guide/performance/", wait=False)


def change_fields(reader, **fields):
    reader.run("storage/store.js", CHANGE_FIELDS, fields)


@contextmanager
def overwriting(first, second, key):
    """Neither tab sees the other's write until the block ends. Yields a reader of what the other tab stored."""
    for tab in (first, second):
        tab.page.evaluate(ISOLATE)

    def fields_seen_by(tab):
        tab.page.wait_for_function("(key) => hasHeldEvent(key)", arg=key)
        return json.loads(tab.stored(key)[key])["fields"]

    try:
        yield fields_seen_by
    finally:
        for tab in (first, second):
            tab.page.evaluate("reconnect()")


def warns_on_leaving(reader):
    return reader.page.evaluate("!dispatchEvent(new Event('beforeunload', { cancelable: true }))")


def test_two_tabs_keep_each_others_changes(reader):
    reader.open("dread/play/").tap("hope", "1")
    other = reader.new_tab("dread/play/")
    reader.edit("attributes", meat=6)
    expect(other.page.locator('[data-move="meat"]')).to_contain_text("100%")
    other.edit("attributes", hope=5)
    other.tap("lost")
    expect(reader.entries).to_have_count(4)
    [found] = reader.export()["characters"]
    assert [found["fields"][name] for name in ("meat", "hope", "marks")] == [6, 5, 3]


def test_two_tabs_that_change_different_fields_at_once_keep_both(reader):
    reader.store({"character:a": character("a", meat=1, hope=1)})
    first, second = plain_tab(reader), plain_tab(reader)
    with overwriting(first, second, "character:a") as fields_seen_by:
        change_fields(first, meat=4)
        assert fields_seen_by(second)["meat"] == 4
        change_fields(second, hope=5)
        assert fields_seen_by(first) == {"name": "A", "meat": 1, "hope": 5}  # the first change is overwritten
    for tab in (first, second):
        tab.page.wait_for_function(HAS_FIELDS, arg={"meat": 4, "hope": 5})


def test_two_tabs_that_hit_one_enemy_at_once_both_count(reader):
    reader.store({"scene:delve": {"version": 2, "id": "delve", "fields": {"foes/1/hp": 9}}})
    first, second = plain_tab(reader), plain_tab(reader)
    with overwriting(first, second, "scene:delve") as fields_seen_by:
        first.run("storage/scenes.js", HIT, 7)
        assert fields_seen_by(second) == {"foes/1/hp": 7}
        second.run("storage/scenes.js", HIT, 6)
        assert fields_seen_by(first) == {"foes/1/hp": 6}  # the first hit is overwritten
    for tab in (first, second):
        tab.page.wait_for_function("JSON.parse(localStorage['roller:/repo/:scene:delve']).fields['foes/1/hp'] === 4")


def test_changes_held_while_storage_is_full_are_warned_of_and_saved_later(reader):
    six = [character(name, charm="Coin") for name in "uvwxyz"]
    reader.open("dread/play/").page.evaluate(FILL)
    reader.run(
        "storage/store.js", "({ write }, all) => all.forEach((each) => write(`character:${each.id}`, each))", six
    )
    expect(reader.notice("storage")).to_contain_text("is full")
    assert json.loads(reader.download("Export now"))["characters"] == six
    reader.click("Dismiss")
    assert result_of(reader.tap("lost")) == ("lost", 3)
    assert not reader.stored("character:")
    assert warns_on_leaving(reader)

    reader.page.evaluate(FREE)
    reader.click("Dismiss")
    reader.tap("hope", "1")
    assert not warns_on_leaving(reader)
    kept = [json.loads(text)["fields"] for text in reader.stored("character:").values()]
    assert [fields["name"] for fields in kept] == [*"UVWXYZ"]
    assert [fields.get("marks") for fields in kept].count(3) == 1


def test_a_held_change_gives_way_to_another_tabs_newer_one(reader):
    reader.store({"character:a": character("a", meat=1, hope=1) | {"revision": 5}})
    other = plain_tab(reader)
    reader.page.evaluate(FILL)
    change_fields(reader, name="A much longer name", meat=2)
    expect(reader.notice("storage")).to_be_visible()
    change_fields(other, meat=6, hope=5)  # the record does not grow, so this fits
    reader.page.wait_for_function(HAS_FIELDS, arg={"hope": 5})
    reader.page.evaluate(FREE)
    reader.page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    other.page.wait_for_function(HAS_FIELDS, arg={"name": "A much longer name", "meat": 6, "hope": 5})
    expect(reader.notice("storage")).to_have_count(0)


def test_the_warning_goes_when_the_next_change_saves_the_held_one(reader):
    reader.store({"character:a": character("a")})
    reader.page.evaluate(FILL)
    change_fields(reader, name="A much longer name")
    expect(reader.notice("storage")).to_be_visible()
    reader.page.evaluate(FREE)
    change_fields(reader, meat=2)
    reader.page.wait_for_function(HAS_FIELDS, arg={"name": "A much longer name", "meat": 2})
    expect(reader.notice("storage")).to_have_count(0)


def test_blocked_storage_is_reported_and_play_goes_on(reader):
    blocked = Reader(reader.page.context.new_page(), reader.site)
    blocked.page.add_init_script(BLOCK)
    assert result_of(blocked.open("dread/play/").tap("lost")) == ("lost", 3)
    expect(blocked.notice("storage")).to_contain_text("is blocked")
    assert json.loads(blocked.download("Export now"))["characters"][0]["fields"]["marks"] == 3


def test_unreadable_and_newer_data_is_kept(reader):
    foreign = {
        "character:a": "{broken",
        "character:b": '{"version": 3, "id": "b", "game": "dread", "fields": {}}',
        "log:d": "[" * 5000 + "]" * 5000,
        "preference:selected": '{"version": 3, "id": "selected"}',
        "spell:e": '{"version": 2, "id": "e"}',
    }
    reader.store(foreign)
    reader.open("dread/play/").tap("lost")
    expect(reader.notice("unreadable")).to_contain_text("kept")
    reader.click("Dismiss")
    exported = reader.export()
    assert exported["unreadable"] == foreign
    assert foreign.items() <= reader.stored().items()
    reader.page.evaluate("localStorage.clear()")
    reader.import_file(exported)
    assert foreign.items() <= reader.stored().items()


def test_a_character_can_be_read_and_exported_with_no_python(new_reader, host):
    ash = character("ash", "lost-game", name="<b>Ash</b>", hit_points=7, **{"gear/1/name": "Rope", "gear/1/uses": 2})
    host.fault = lambda path: "missing" if "/pyodide/" in path else None
    reader = new_reader().open("log/", wait=False)
    expect(reader.page.locator("roller-log")).to_have_attribute("data-state", "failed")
    reader.import_file(export_of(characters=[ash, character("bo", meat=5)]))
    reader.unfold(reader.page, "Read your stored characters")
    shown = reader.page.locator(".r-plain").first
    expect(shown.locator("p, dt, dd")).to_have_text(
        ["<b>Ash</b> · Lost game", "Hit points", "7", "Gear", "Rope, uses 2"]
    )
    sheet = reader.open("dread/play/", wait=False).page.locator("roller-sheet")
    expect(sheet).to_have_attribute("data-state", "failed")
    expect(sheet.get_by_text("Bo", exact=True)).to_be_visible()
    assert reader.export()["characters"] == [ash, character("bo", meat=5)]


def test_a_player_with_much_unexported_work_is_reminded_once(reader):
    backup = reader.open("log/").open_backup()
    expect(backup).to_contain_text("seven days")
    expect(backup).to_contain_text("export first")
    work = """async ({ setNote }, count) => {
      for (let turn = 0; turn < count; turn++) await setNote("dread", `${Math.random()}`);
    }"""
    reader.run("storage/records.js", work, 49)
    expect(reader.notice("export")).to_have_count(0)
    reader.run("storage/records.js", work, 1)
    reader.click("Dismiss", reader.notice("export"))
    reader.run("storage/records.js", work, 5)
    expect(reader.notice("export")).to_have_count(0)
    reader.export()
    expect(backup).to_contain_text("0 changes since")

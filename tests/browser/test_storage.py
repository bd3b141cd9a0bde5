import json
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser.calculating import result_of

VERSION_1 = (Path(__file__).parent.parent / "play/version-1.json").read_bytes()


def test_two_tabs_keep_each_others_changes(reader):
    reader.open("dread/play/").tap("hope", "1")
    other = reader.new_tab("dread/play/")
    reader.edit("attributes", meat=6)
    expect(other.page.locator('[data-move="meat"]')).to_contain_text("100%")
    other.edit("attributes", hope=5)
    other.tap("lost")
    expect(reader.page.locator(".r-entry")).to_have_count(2)
    [character] = reader.export()["characters"]
    assert [character["fields"][name] for name in ("meat", "hope", "marks")] == [6, 5, 3]


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        (
            "for (let n = 2 ** 22, i = 0; n >= 1; i++) try { localStorage[i] = 'x'.repeat(n); } catch { n /= 2; }",
            "is full",
        ),
        (
            "Object.defineProperty(window, 'localStorage', { get() { throw new DOMException('on purpose'); } });",
            "is blocked",
        ),
    ],
)
def test_full_or_blocked_storage_is_reported_and_play_goes_on(new_reader, script, cause):
    reader = new_reader()
    reader.page.add_init_script(script)
    assert result_of(reader.open("dread/play/").tap("lost")) == ("lost", 3)
    expect(reader.page.locator('[data-topic="storage"]')).to_contain_text(cause)
    reader.click("Dismiss")
    assert reader.export()["characters"][0]["fields"]["marks"] == 3


def test_unreadable_and_newer_data_is_kept(new_reader):
    reader = new_reader()
    foreign = {
        "character:a": "{broken",
        "character:b": '{"version": 2, "id": "b", "game": "dread"}',
        "character:c": '{"version": 1, "id": "c", "game": "dread", "fields": {"wings": 2}}',
        "log:d": "[" * 5000 + "]" * 5000,
        "preference:selected": '{"version": 2, "id": "selected"}',
    }
    store = "(all) => { for (const key in all) localStorage[`roller:/repo/:${key}`] = all[key]; }"
    reader.open().page.evaluate(store, foreign)
    reader.open("dread/play/").tap("lost")
    expect(reader.page.locator('[data-topic="unreadable"]')).to_contain_text("kept")
    reader.click("Dismiss")
    assert reader.export()["unreadable"] == foreign
    assert reader.page.evaluate("(keys) => keys.map((key) => localStorage[`roller:/repo/:${key}`])", [*foreign]) == [
        *foreign.values()
    ]


def test_a_bad_file_is_refused_whole_and_a_version_1_file_opens(reader):
    half_good = json.loads(VERSION_1)
    half_good["characters"][-1]["fields"]["name"] = 7
    reader.open("log/")
    for content, cause in [
        (b"", "not complete JSON"),
        (VERSION_1[:900], "not complete JSON"),
        (b"[" * 3000 + b"]" * 3000, "nested too deeply"),
        (b" " * 10_000_001, "10 MB"),
        (VERSION_1.decode().encode("utf-16"), "not UTF-8"),
        (b"null", "not a rulebook export"),
        (json.dumps(half_good).encode(), 'Item 6 of "characters"'),
    ]:
        expect(reader.import_file(content)).to_contain_text(cause)
    assert reader.page.evaluate("Object.keys(localStorage).filter((key) => key.startsWith('roller'))") == []
    reader.import_file(b"\xef\xbb\xbf" + VERSION_1.replace(b"\n", b"\r\n"))
    assert reader.export() == json.loads(VERSION_1)

import pytest
from playwright.sync_api import expect

from tests.browser.reader import PHONE
from tests.sites import RULEBOOK, build, tiny

SETTINGS = RULEBOOK.replace("font: false", "font: false, features: [navigation.instant]").replace(
    "yes", "no, relays: []"
)
BEASTS = {"Ant": ("1/8", "Bug"), "Bat": ("1/2", "Beast"), "Cat": ("1/4", "Beast"), "Drake": ("10", "Dragon")}
BEASTS |= {f"Wolf {number}": ("2", "Beast") for number in range(70)}
SHEET = (
    "sheet: Hero\nfields:\n  Stats:\n    grit: 1\n"
    "scene:\n  Enemies:\n    foes: {from: beasts, rows: {hp: {max: 99, label: Hits}}}"
)
FILES = {
    "g/index.md": '---\nfacts: [cr, kind, lair, hp]\nread: {hp: "# HP"}\n---\n# Game',
    "g/play.md": f"```roller\n{SHEET}\n```",
} | {
    f"g/beasts/{name}.md": f"---\ncr: {cr}\nkind: {kind}\nlair: [Undermountainside, Overcloudcitadel]\n---\n7 HP"
    for name, (cr, kind) in BEASTS.items()
}


@pytest.fixture(scope="module")
def site(_site, tmp_path_factory):
    build(tiny(tmp_path_factory.mktemp("lists"), FILES, SETTINGS), _site.folder / "lists", f"{_site.url}lists/")
    return f"{_site.url}lists/"


def test_a_list_sorts_and_filters_without_python_and_back_returns_to_it(new_reader, site, host):
    host.fault = lambda path: "missing" if "pyodide" in path else None
    page = new_reader(site).open("g/beasts/", wait=False).page
    names = page.locator(".r-list tbody th")
    expect(names).to_have_count(50)
    assert page.locator(".r-list").bounding_box()["width"] < PHONE["width"]
    page.get_by_role("button", name="Show all 74").click()
    expect(names).to_have_count(74)

    page.locator("thead").get_by_role("button", name="CR").click()
    page.get_by_label("CR to").fill("1/2")
    expect(names).to_have_text(["Ant", "Cat", "Bat"])
    page.get_by_role("button", name="Beast").click()
    expect(names).to_have_text(["Cat", "Bat"])
    page.get_by_role("link", name="Cat").last.click()
    expect(page.locator("h1")).to_have_text("Cat")
    page.go_back()
    expect(names).to_have_text(["Cat", "Bat"])
    page.reload()
    expect(page.get_by_role("button", name="Beast")).to_have_attribute("aria-pressed", "true")

    page.get_by_label("Search this list").fill("BAT")
    page.get_by_role("button", name="Random").click()
    expect(page.locator(".r-list [aria-current] th")).to_have_text("Bat")
    page.locator("roller-list").get_by_role("button", name="Clear").click()
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    expect(names).to_have_count(74)


def test_add_from_the_book_filters_and_adds_several(new_reader, site):
    reader = new_reader(site).open("g/play/")
    reader.click("Add from the book")
    reader.click("Filters")
    reader.click("Dragon")
    expect(reader.page.locator(".r-book-entries small")).to_contain_text("Hits 7 · CR 10 · Kind Dragon")
    reader.page.get_by_label("How many to add").select_option("3")
    reader.separate_taps()
    reader.page.locator(".r-book-entries button").click()
    foes = reader.page.locator('section[data-group="foes"] .r-summary-row')
    expect(foes.get_by_role("link")).to_have_text(["Drake 1", "Drake 2", "Drake 3"])
    reader.choose("Undo")
    expect(foes).to_have_count(0)

import re

from playwright.sync_api import expect

from tests.browser.calculator_actions import fill, result_of

TOSS = "title: Toss\nroll: d2\noutcomes:\n  1: No\n  2+: Yes"


def workbench_of(reader, path="guide/workbench/"):
    return reader.open(path).page.locator("roller-workbench")


def test_a_block_is_checked_tried_and_kept(new_reader, host):
    reader = new_reader()
    reader.roll(reader.open("dread/").calculator("dread.check"))
    assert not any(path.endswith(("sheets.zip", "workbench.zip")) for path, _ in host.sent)
    bench = workbench_of(reader)
    fill(bench, block=TOSS.replace("2+", "1+"))
    expect(bench.locator("#block")).to_have_accessible_description(re.compile("Line 5: .* overlap"))
    reader.click("Go to the mistake")
    assert bench.locator("#block").evaluate("(e) => e.value.slice(e.selectionStart, e.selectionEnd)") == "1+: Yes"
    fill(bench, block=TOSS)
    expect(bench.locator(".r-trial")).to_contain_text("Toss")
    assert result_of(reader.roll(bench.locator("roller-widget"), faces=1)) == ("No", 1)
    reader.follow("guide/starting-points/")
    reader.follow("guide/workbench/")
    reader.click("Copy the file")
    assert reader.clipboard() == f"# Toss\n\n```roller\n{TOSS}\n```\n"


def test_a_whole_file_is_rolled_and_copied_whole(reader):
    table = "| d4 | Weather |\n| --- | --- |\n| 1-3 | Dry |\n| 4 | Rain |\n"
    text = f"# Odds and ends\n\nSome prose.\n\n```roller\n{TOSS}\n```\n\n{table}\n```roller\nroll: d6 + 10\n```\n"
    bench = workbench_of(reader)
    fill(bench, block=text)
    expect(bench.locator("roller-widget")).to_have_count(3)
    reader.roll(bench.locator(".r-rollable roller-widget"), faces=4)
    expect(bench.locator("tr[aria-current]")).to_contain_text("Rain")
    assert result_of(reader.roll(bench.locator("roller-widget").last, faces=2)) == (None, 12)
    assert reader.download("Download the file").decode() == text


def test_a_starting_point_never_loses_a_draft(reader):
    bench = workbench_of(reader)
    fill(bench, block=TOSS)
    reader.follow("guide/starting-points/")
    reader.page.get_by_role("link", name="Change it on the workbench").first.click()
    expect(bench.locator(".r-trial")).to_contain_text("Take a chance")
    fill(bench, block=(changed := bench.locator("#block").input_value().replace("Take a", "Take one")))
    fill(bench, start="matching-dice")
    expect(bench.locator(".r-trial")).to_contain_text("Weave a spell")
    reader.click("Back to my draft")
    expect(bench.locator("#block")).to_have_value(TOSS)
    reader.click("Back to my draft")
    expect(bench.locator("#block")).to_have_value(changed)


def test_a_sheet_is_played_and_stores_nothing(reader):
    fill(workbench_of(reader), start="a-character-sheet")
    sheet, stored = reader.page.locator("roller-sheet"), "JSON.stringify(localStorage)"
    expect(sheet).to_have_attribute("data-state", "ready")
    before = reader.page.evaluate(stored)
    assert result_of(reader.tap("Checks/Check/legs", "1 2")) == ("Setback", 5)
    expect(sheet.locator(".r-alerts")).to_contain_text("Oil 3/4")
    reader.choose("Undo")
    expect(sheet.locator(".r-alerts")).to_contain_text("Oil 4/4")
    assert reader.page.evaluate(stored) == before


def test_a_link_carries_the_draft_and_sets_the_readers_own_aside(reader):
    bench = workbench_of(reader)
    draft = "title: Café\ninputs: {edge: 0-3}\nroll: d6 + edge >= 6"
    fill(bench, block=draft)
    expect(bench.locator(".r-trial")).to_contain_text("Café")
    fill(bench, edge=2, faces=4)
    reader.click("Copy link")
    link = reader.clipboard().removeprefix(reader.site)
    fill(bench, block=TOSS)
    reader.follow("guide/performance/")
    reader.follow(link)
    expect(bench.locator("#block")).to_have_value(draft)
    expect(bench.locator(".r-chances")).to_contain_text("Success50.0%")
    assert result_of(reader.roll(bench.locator("roller-widget"))) == ("success", 6)
    reader.click("Back to my draft")
    expect(bench.locator("#block")).to_have_value(TOSS)
    expect(reader.page).to_have_url(f"{reader.site}guide/workbench/")
    reader.page.evaluate("(link) => { location.hash = link.split('#')[1].slice(0, -9) }", link)
    expect(reader.page.locator(".r-notice")).to_contain_text("cut short")
    expect(bench.locator("#block")).to_have_value(TOSS)


def test_the_gms_edition_asks_before_it_puts_a_draft_in_a_link(reader):
    workbench_of(reader)
    reader.page.evaluate("navigator.clipboard.writeText('')")
    pretend = "({ site }, isGmEdition) => { site.isGmEdition = isGmEdition }"
    reader.run("runtime/site.js", pretend, True)
    try:
        reader.click("Copy a link to it")
    finally:
        reader.run("runtime/site.js", pretend, False)
    expect(reader.page.locator(".r-notice")).to_contain_text("with any secrets in it")
    assert not reader.page.evaluate("navigator.clipboard.readText()")
    reader.click("Copy the link anyway")
    assert "#draft=" in reader.clipboard()

import re

from playwright.sync_api import expect

from tests.browser.calculating import fill, result_of


def test_the_workbench(new_reader, host):
    reader = new_reader()
    reader.roll(reader.open("dread/").calculator("dread.check"))
    assert not any("workbench.zip" in path for path, _ in host.sent)
    bench = reader.open("guide/workbench/").page.locator("roller-workbench")
    fill(bench, block="title: Toss\nroll: d2\noutcomes:\n  1: No\n  1+: Yes")
    expect(bench.locator("textarea")).to_have_accessible_description(re.compile("Line 5: .* overlap"))
    block = "title: Toss\nroll: d2\noutcomes:\n  1: No\n  2+: Yes"
    fill(bench, block=block)
    expect(bench.locator(".r-title")).to_have_text("Toss")
    assert result_of(reader.roll(bench.locator("roller-widget"), faces=1)) == ("No", 1)
    reader.open("guide/workbench/").click("Copy the file")
    assert reader.clipboard() == f"# Toss\n\n```roller\n{block}\n```\n"

import shutil

from playwright.sync_api import expect

from benchmarks.hosting import PROJECT
from tests.browser.calculator_actions import result_of
from tests.sites import build, tiny

GAME = """\
# Rules

```roller
name: check
inputs:
  grit: {min: 0, max: 3, default: 1}
roll: DIE + grit >= 6
```
"""
SHEET = """\
# Play

```roller
sheet: Sailor
fields: {Stats: {grit: {min: 0, max: 3, default: 2}}}
moves: {Act: {Haul: {rule: check, inputs: {grit: grit}}}}
sample: {name: Bo}
```
"""


def test_two_folders_each_play_their_own_check_offline(new_reader, host, tmp_path):
    pages = {
        "index.md": "# Home\n\n```roller\nshow: games\n```\n",
        "Été #2/rules.md": GAME.replace("DIE", "d20"),
        "Été #2/play.md": SHEET,
        "moth/deep/rules.md": GAME.replace("DIE", "d4"),
    }
    tiny(tmp_path, pages, (PROJECT / "mkdocs.yml").read_text("utf-8"))
    shutil.copytree(PROJECT / "overrides", tmp_path / "overrides")
    build(tmp_path, host.folder / "own", site := f"{host.url}own/")
    reader = new_reader(site, service_workers="allow").open("moth/deep/rules/")
    page = reader.page
    assert result_of(reader.roll(page.locator('[mechanic="moth.check"]'), faces="4")) == ("failure", 5)
    expect(page.locator("roller-offline")).to_contain_text("Ready offline")
    host.down = True

    reader.open("", wait=False)
    page.locator("article").get_by_role("link", name="Été #2").click()
    page.locator("article").get_by_role("link", name="Rules", exact=True).click()
    expect(page.locator('[mechanic="été-2.check"]')).to_contain_text("80.0%")
    reader.open("%C3%89t%C3%A9%20%232/play/")
    page.locator('roller-sheet [name="faces"]').fill("17")
    page.locator("roller-sheet").get_by_role("button", name="Haul").click()
    expect(page.locator('roller-sheet [role="status"]').first).to_have_attribute("data-value", "19")
    page.locator(".game-pages").get_by_role("link", name="GM's screen").click()
    expect(page.locator("roller-screen")).to_have_attribute("data-state", "ready")

import re
import shutil

import pytest
from playwright.sync_api import expect

from benchmarks.hosting import Host
from tests.browser.calculator_actions import fill, result_of
from tests.browser.storage_actions import character
from tests.helpers import edit
from tests.sites import build, tiny

SETTINGS = """site_name: Tiny
theme: {name: material, font: false, features: [navigation.instant]}
plugins:
  - roller:
      offline: yes
      rulings: {facets.tie_bonus: 1}
"""
PAGES = {
    "rules.md": "# Old rules\n",
    "check.md": "# Check\n```roller\nmechanic: facets.check\n```\n",
    "play.md": "# Play\n```roller\nshow: play\nof: facets\n```\n",
    "data.md": "# Data\n```roller\nshow: backup\n```\n",
}


@pytest.fixture
def project(tmp_path):
    return tiny(tmp_path / "project", PAGES, SETTINGS)


@pytest.fixture
def deploy(tmp_path, project):
    """Publishes the project under a path of a server that is this test's own."""
    with Host(tmp_path / "www") as server:

        def publish(path="repo/"):
            build(project, server.folder / path, server.url + path)
            return server.url + path

        publish.server = server
        yield publish


def saved(reader):
    expect(reader.page.locator("roller-offline")).to_have_text("Ready offline")
    return reader


def go_offline(reader, server):
    server.down = True
    reader.page.context.new_cdp_session(reader.page).send("Network.clearBrowserCache")


def look_for_update(reader):
    reader.page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")


def test_after_one_visit_everything_works_with_the_server_gone(new_reader, host):
    reader = saved(new_reader(service_workers="allow").open())
    manifest = reader.page.context.new_cdp_session(reader.page).send("Page.getAppManifest")
    assert (manifest["errors"], manifest["manifest"]["scope"]) == ([], reader.site)
    go_offline(reader, host)
    page = reader.page
    site = host.folder / "repo"
    paths = [file.parent.relative_to(site).as_posix() for file in site.rglob("index.html")]
    assert page.evaluate("(paths) => Promise.all(paths.map(async (path) => (await fetch(`${path}/`)).ok))", paths) == (
        [True] * len(paths)
    )
    check = saved(reader.open("dread/rules?x=1")).calculator("dread.check")
    assert result_of(reader.roll(check, faces=2)) == ("success", 2)
    page.get_by_role("link", name="play page").hover()
    expect(page.locator("#link-preview")).to_contain_text("Play")
    fill(reader.open("guide/workbench/").page.locator("roller-workbench"), block="title: Offline\nroll: d6")
    expect(page.locator(".r-title")).to_have_text("Offline")
    page.locator('.md-header__button[for="__search"]').click()
    page.get_by_role("textbox", name="Search").press_sequentially("metacurrency")
    expect(page.locator(".md-search-result__item").first).to_contain_text("Facets")
    expect(reader.open("nowhere/", wait=False).page.locator("h1")).to_have_text("No such page")


def test_a_new_deployment_is_offered_whole_and_reuses_the_runtime(new_reader, deploy, project):
    reader = saved(new_reader(deploy(), service_workers="allow").open("check/"))
    other_tab = reader.new_tab("check/")
    tie_bonus = reader.calculator("facets.check").locator('[name="tie_bonus"]')
    edit(project / "mkdocs.yml", "tie_bonus: 1", "tie_bonus: 3")
    deploy()
    deploy.server.sent.clear()
    look_for_update(reader)
    expect(reader.page.get_by_text("The rules have changed.")).to_be_visible()
    tied = {"first": "Small-Town Hero", "second": "Never Backs Down"}
    assert result_of(reader.open("play/").tap("agility", "1", **tied))[1] == 4
    reader.follow("check/")
    expect(tie_bonus).to_have_value("1")
    reader.click("Get the new rules")
    expect(tie_bonus).to_have_value("3")
    saved(reader)
    assert not [path for path, _ in deploy.server.sent if "/pyodide/" in path]

    other_tab.page.locator('a[href$="play/"]').first.dispatch_event("click")
    expect(other_tab.page.locator("roller-sheet")).to_have_attribute("data-state", "ready")
    assert result_of(other_tab.tap("agility", "1", first="Small-Town Hero", second="Sleepy Factory Town"))[1] == 6


@pytest.mark.parametrize("can_be_saved", [True, False])
def test_what_has_left_the_site_is_gone_after_getting_the_new_rules(new_reader, deploy, project, can_be_saved):
    """The server sends max-age=600, so saving the offline copy has put every file in the HTTP cache too."""
    plot = "# Plot\nThe butler did it. ![Map](map.png) [Letter](letter.pdf)\n"
    rulebook = f"{SETTINGS}      games: {{}}\n"  # only a rulebook has privacy marks
    tiny(project, {"plot.md": plot, "map.png": b"map", "letter.pdf": b"letter"}, rulebook)
    reader = new_reader(deploy(), service_workers="allow").open("rules/", wait=False)
    page = reader.page
    reader.click("Save everything (0.1 MB)")
    statuses = "(paths) => Promise.all(paths.map(async (path) => (await fetch(`../${path}`)).status))"
    paths = ["plot/", "map.png", "letter.pdf"]
    assert saved(reader).page.evaluate(statuses, paths) == [200, 200, 200]

    edit(project / "docs/plot.md", "# Plot", "---\npublish: false\n---\n# Plot")
    edit(project / "docs/rules.md", "Old", "New")
    deploy()
    if not can_be_saved:
        deploy.server.fault = lambda path: "cut" if path.endswith("/data/") else None
    look_for_update(reader)
    reader.click("Get the new rules")
    expect(page.locator("h1")).to_have_text("New rules")
    assert page.evaluate(statuses, paths) == [404, 404, 404]
    assert page.goto(f"{reader.site}plot/").status == 404
    deploy.server.down = True
    assert "butler" not in page.goto(f"{reader.site}plot/").text()


def test_a_broken_update_never_loses_the_offline_copy(new_reader, deploy, project):
    reader = saved(new_reader(deploy(), service_workers="allow").open("rules/", wait=False))
    server, heading = deploy.server, reader.page.locator("h1")
    edit(project / "docs/rules.md", "Old", "New")
    edit(project / "docs/data.md", "Data", "Your data")
    deploy()
    server.fault = lambda path: "cut" if path.endswith("/data/") else None
    reader.page.reload()
    expect(reader.notice("update")).to_contain_text("The rules have changed.")

    go_offline(reader, server)
    reader.click("Get the new rules")
    expect(reader.notice("update")).to_contain_text("need a connection")
    expect(reader.open("data/", wait=False).page.locator("h1")).to_have_text("Data")

    server.down = False
    reader.open("rules/", wait=False).click("Get the new rules")
    expect(heading).to_have_text("New rules")
    expect(reader.page.locator("roller-offline")).to_contain_text("could not be saved")
    expect(reader.open("data/", wait=False).page.locator("h1")).to_have_text("Data")
    server.fault = lambda _: "missing"  # as when the whole site has gone
    expect(reader.open("rules/", wait=False).page.locator("h1")).to_have_text("Old rules")
    go_offline(reader, server)
    reader.open("rules/", wait=False)
    expect(heading).to_have_text("Old rules")

    server.down, server.fault = False, lambda _: None
    look_for_update(reader)
    reader.click("Get the new rules")
    expect(heading).to_have_text("New rules")
    go_offline(saved(reader), server)
    reader.open("data/", wait=False)
    expect(heading).to_have_text("Your data")


def test_a_site_that_has_gone_or_moved_says_so_and_offers_the_export(new_reader, deploy, project, tmp_path):
    reader = saved(new_reader(deploy(), service_workers="allow").open("data/", wait=False))
    server, notice = deploy.server, reader.notice("departure")
    reader.store({"character:a": character("a")})
    go_offline(reader, server)
    saved(reader.open("data/", wait=False))
    assert reader.run("runtime/deployment.js", "({ checkDeployment }) => checkDeployment()") == "unknown"
    expect(notice).to_have_count(0)

    server.down = False
    (server.folder / "repo").rename(server.folder / "renamed")
    reader.page.reload()
    expect(notice).to_contain_text("has gone from this address")
    expect(reader.page.locator("roller-offline")).to_contain_text("old copy")
    (server.folder / "renamed").rename(server.folder / "repo")
    look_for_update(reader)
    expect(saved(reader).notice("departure")).to_have_count(0)

    with Host(tmp_path / "domain") as domain:
        shutil.copytree(server.folder, domain.folder)
        server.moved_to = domain.url
        reader.page.reload()
        expect(notice).to_contain_text("has moved")
        exported = reader.download("Export now")
        reader.click("Go to the new address")
        reader.page.wait_for_url(f"{domain.url}repo/data/")
        expect(reader.import_file(exported)).to_contain_text("Imported 1 character")


def test_two_rulebooks_on_one_host_keep_apart(new_reader, deploy, project):
    top, inner = deploy(""), deploy("other/")
    reader = saved(new_reader(top, service_workers="allow").open("play/"))
    reader.edit(name="Ash")
    expect(reader.entries).to_have_count(1)
    assert saved(reader.open(f"{inner}data/", wait=False)).export()["log"] == []
    edit(project / "mkdocs.yml", "offline: yes", "offline: no")
    deploy("other/")
    look_for_update(reader)
    expect(reader.page.locator("roller-offline")).to_have_count(0)
    assert reader.page.evaluate("caches.keys()") == [f"roller:{top}"]
    go_offline(reader, deploy.server)
    expect(saved(reader.open("play/")).entries).to_have_count(1)


def test_a_full_cache_or_an_eviction_is_reported_and_the_calculators_still_work(new_reader, deploy):
    reader = new_reader(deploy(), service_workers="allow")
    tools, origin = reader.page.context.new_cdp_session(reader.page), {"origin": deploy.server.url.rstrip("/")}
    tools.send("Storage.overrideQuotaForOrigin", origin | {"quotaSize": 500_000})
    expect(reader.open("check/").page.locator("roller-offline")).to_contain_text("full or blocked")
    expect(reader.roll(reader.calculator("facets.check"))).to_have_attribute("data-outcome", re.compile("."))
    tools.send("Storage.overrideQuotaForOrigin", origin)
    reader.click("Save again")

    go_offline(saved(reader), deploy.server)
    reader.page.evaluate("async () => caches.delete((await caches.keys())[0])")
    look_for_update(reader)
    expect(reader.page.locator("roller-offline")).to_contain_text("Not saved")


def test_a_large_file_is_kept_once_it_is_opened_or_when_everything_is_asked_for(new_reader, deploy, project):
    files = {"a.pdf": b"a" * 900_000, "b.pdf": b"b" * 600_000, "map.png": b"c" * 400_000, "icon.png": b"d" * 1000}
    tiny(project, files | {"files.md": " ".join(f"[{name}]({name})" for name in files)}, SETTINGS)
    reader = new_reader(deploy(), service_workers="allow").open("rules/", wait=False)
    foot = reader.page.locator("roller-offline")
    expect(foot).to_contain_text("except for 3 large files, each kept once you open it.Save everything (1.9 MB)")
    assert [
        path for path, _ in deploy.server.sent if path.endswith((".pdf", "map.png")) or "/live-table/" in path
    ] == []
    reader.page.evaluate("fetch('../a.pdf').then((response) => response.blob())")
    expect(foot).to_contain_text("2 large files")
    go_offline(reader, deploy.server)
    sizes = "(all) => Promise.all(all.map((n) => fetch(`../${n}`).then(async (r) => (await r.blob()).size, () => 0)))"
    assert reader.page.evaluate(sizes, list(files)) == [900_000, 0, 0, 1000]
    deploy.server.down = False
    reader.click("Save everything (1.0 MB)")
    go_offline(saved(reader), deploy.server)
    assert reader.page.evaluate(sizes, list(files)) == [len(content) for content in files.values()]


def test_a_blocked_cache_is_reported(reader):
    expect(reader.open().page.locator("roller-offline")).to_contain_text("full or blocked")

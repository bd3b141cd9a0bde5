import pytest
from playwright.sync_api import expect

from benchmarks.hosting import Host
from tests.browser.calculating import fill, result_of
from tests.helpers import edit
from tests.sites import build


@pytest.fixture
def deploy(tmp_path, project):
    """Publishes the host's project under a path of a server that is this test's own."""
    with Host(tmp_path / "www") as server:

        def publish(path="repo/"):
            build(project, server.folder / path, server.url + path)
            return server.url + path

        publish.server = server
        yield publish


def saved(reader):
    expect(reader.page.locator("roller-offline")).to_have_text("Ready offline")
    return reader


def cut_off(reader, server):
    server.down = True
    reader.page.context.new_cdp_session(reader.page).send("Network.clearBrowserCache")


def look_for_update(reader):
    reader.page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")


def test_after_one_visit_everything_works_with_the_server_gone(new_reader, host):
    reader = saved(new_reader(service_workers="allow").open())
    manifest = reader.page.context.new_cdp_session(reader.page).send("Page.getAppManifest")
    assert (manifest["errors"], manifest["manifest"]["scope"]) == ([], reader.site)
    cut_off(reader, host)
    page = reader.page
    paths = [file.parent.relative_to(host.folder / "repo").as_posix() for file in host.folder.rglob("index.html")]
    assert page.evaluate("(paths) => Promise.all(paths.map(async (path) => (await fetch(`${path}/`)).ok))", paths) == (
        [True] * len(paths)
    )
    check = saved(reader.open("dread/rules?x=1")).calculator("dread.check")
    assert result_of(reader.roll(check, faces=2)) == ("success", 2)
    fill(reader.open("guide/workbench/").page.locator("roller-workbench"), block="title: Offline\nroll: d6")
    expect(page.locator(".r-title")).to_have_text("Offline")
    page.locator('.md-header__button[for="__search"]').click()
    page.get_by_role("textbox", name="Search").press_sequentially("metacurrency")
    expect(page.locator(".md-search-result__item").first).to_contain_text("Facets")
    expect(reader.open("nowhere/", wait=False).page.locator("h1")).to_have_text("No such page")


def test_a_new_deployment_is_offered_whole_and_reuses_the_runtime(new_reader, deploy, project):
    reader = saved(new_reader(deploy(), service_workers="allow").open("facets/"))
    other_tab = reader.new_tab("dread/")
    check = reader.calculator("facets.check")
    edit(project / "mkdocs.yml", "# facets.tie_bonus: d4", "facets.tie_bonus: 3")
    deploy()
    deploy.server.sent.clear()
    look_for_update(reader)
    expect(reader.page.get_by_text("The rules have changed.")).to_be_visible()
    assert (
        reader.open("facets/play/")
        .tap("agility", "1", first="Small-Town Hero", second="Never Backs Down")
        .get_attribute("data-value")
        == "4"
    )
    reader.follow("facets/")
    expect(check.locator('[name="tie_bonus"]')).to_have_value("1")
    reader.click("Get the new rules")
    expect(check.locator('[name="tie_bonus"]')).to_have_value("3")
    saved(reader)
    assert not [path for path, _ in deploy.server.sent if "/pyodide/" in path]

    other_tab.page.locator('a[href$="facets/play/"]').dispatch_event("click")
    expect(other_tab.page.locator("roller-sheet")).to_have_attribute("data-state", "ready")
    status = other_tab.tap("agility", "1", first="Small-Town Hero", second="Sleepy Factory Town")
    assert result_of(status) == ("success", 6)


def test_two_rulebooks_on_one_host_keep_apart(new_reader, deploy, project):
    top, inner = deploy(""), deploy("other/")
    reader = saved(new_reader(top, service_workers="allow").open("dread/play/"))
    reader.tap("meat")
    expect(saved(reader.open(f"{inner}dread/play/")).page.locator(".r-entry")).to_have_count(0)
    edit(project / "mkdocs.yml", "offline: yes", "offline: no")
    deploy("other/")
    look_for_update(reader)
    expect(reader.page.locator("roller-offline")).to_have_count(0)
    assert reader.page.evaluate("caches.keys()") == [f"roller:{top}"]
    cut_off(reader, deploy.server)
    expect(saved(reader.open("dread/play/")).page.locator(".r-entry")).to_have_count(1)


def test_a_full_cache_is_reported_and_the_calculators_still_work(new_reader, host):
    reader = new_reader(service_workers="allow")
    tools = reader.page.context.new_cdp_session(reader.page)
    tools.send("Storage.overrideQuotaForOrigin", {"origin": host.url.rstrip("/"), "quotaSize": 500_000})
    expect(reader.open("dread/").page.locator("roller-offline")).to_contain_text("full or blocked")
    assert result_of(reader.roll(reader.calculator("dread.check"), faces=2)) == ("success", 2)
    tools.send("Storage.overrideQuotaForOrigin", {"origin": host.url.rstrip("/")})
    reader.click("Save again")
    saved(reader)


def test_a_blocked_cache_is_reported(new_reader):
    reader = new_reader()
    expect(reader.open().page.locator("roller-offline")).to_contain_text("full or blocked")


def test_ready_offline_is_not_claimed_after_an_eviction(new_reader, host):
    reader = saved(new_reader(service_workers="allow").open())
    cut_off(reader, host)
    reader.page.evaluate("async () => caches.delete((await caches.keys())[0])")
    look_for_update(reader)
    expect(reader.page.locator("roller-offline")).to_contain_text("Not saved")
